"""Writes rules for people to read.

`(x1:det) (old) *:NN` is a dependent that is left open, one that is spelt out, and a head of that tag.
`…` is a head that the rule does not cover.
"""

from kugiri.translation.translator import Translator
from kugiri.translation.trees import BITS, NONE, Trees

NOTHING = "∅"


def source_side(translator: Translator, rule: int) -> str:
    trees, inventory, rules = translator.trees, translator.inventory, translator.rules
    node, names, parts = int(rules.nodes[rule]), iter(_variable_names(translator, rule)), []
    covered, variables = BITS[rules.covered[rule]].tolist(), BITS[rules.variables[rule]].tolist()
    for unit, is_covered, is_variable in zip(trees.units[node].tolist(), covered, variables, strict=True):
        if is_variable and unit == node:
            parts.append(f"{next(names)}:{inventory.tags[trees.tags[unit]]}")
        elif is_variable:
            parts.append(f"({next(names)}:{inventory.relations[trees.relations[unit]]})")
        elif unit == node:
            parts.append(inventory.words[trees.words[unit]] if is_covered else "…")
        elif is_covered:
            parts.append(f"({' '.join(inventory.words[trees.words[word]] for word in words_under(trees, unit))})")
    return " ".join(parts)


def target_side(translator: Translator, rule: int) -> str:
    names, (first, stop) = _variable_names(translator, rule), translator.rules.token_firsts[rule : rule + 2]
    symbols = translator.symbols[first:stop].tolist()
    return " ".join(names[~symbol] if symbol < 0 else translator.vocabulary[symbol] for symbol in symbols) or NOTHING


def words_under(trees: Trees, top: int) -> list[int]:
    words = [top]
    for word in words:
        words += [unit for unit in trees.units[word].tolist() if unit not in (word, NONE)]
    return sorted(words)


def covered_words(trees: Trees, node: int, covered: int) -> list[int]:
    units = trees.units[node][BITS[covered]].tolist()
    return sorted(word for unit in units for word in ([unit] if unit == node else words_under(trees, unit)))


def _variable_names(translator: Translator, rule: int) -> list[str]:
    node, numbers = translator.rules.nodes[rule], iter(range(1, BITS.shape[1] + 1))
    units = translator.trees.units[node][BITS[translator.rules.variables[rule]]]
    return ["*" if unit == node else f"x{next(numbers)}" for unit in units.tolist()]
