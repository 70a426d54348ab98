"""Reads a translator from a model, which may come from anybody. No kernel sees an array that is not checked here."""

from dataclasses import fields
from typing import Any

import numpy as np

from kugiri.arrays import Array
from kugiri.errors import InputError
from kugiri.model import Model
from kugiri.translation.language_model import Grams
from kugiri.translation.rules import FEATURES, KEPT_FEATURES, MOST_TARGET_WORDS, Rules
from kugiri.translation.settings import LONGEST_GRAM, LONGEST_PAIR, TranslateSettings
from kugiri.translation.translator import Targets, Translator
from kugiri.translation.trees import NONE, WIDEST, Inventory, Trees

_TYPES = {
    "rules_keys": np.int64,
    "rules_covered": np.uint8,
    "rules_variables": np.uint8,
    "rules_features": np.float16,
    "grams_probabilities": np.float32,
    "grams_backoffs": np.float32,
    "order_weights": np.float16,
}
"""The others are 32-bit integers."""
_LARGEST = 1e4


def translator_of(model: Model) -> Translator:
    def array(name: str) -> Any:
        found = model.arrays[name]
        _require(found.dtype == _TYPES.get(name, np.int32) and found.ndim == 1 + (name == "rules_features"))
        _require(found.dtype.kind != "f" or (abs(found) < _LARGEST).all())
        return np.require(found, requirements=["C", "A", "W"])

    def part(kind: Any) -> Any:
        return kind(*(array(f"{kind.__name__.lower()}_{field.name}") for field in fields(kind)))

    try:
        details = model.details
        translator = Translator(
            TranslateSettings.from_mapping(details["settings"]),
            Inventory(**details["source"]),
            details["target"],
            part(Trees),
            part(Targets),
            part(Rules),
            Grams(*(array(f"grams_{name}") for name in Grams._fields)),
            array("order_weights"),
            np.array([float(details["weights"][name]) for name in FEATURES]),
        )
        _check(translator)
    except (LookupError, TypeError, ValueError, OverflowError, InputError):
        raise damaged() from None
    return translator


def damaged() -> InputError:
    return InputError("The translator is damaged. Train and save it again.")


def _check(translator: Translator) -> None:
    inventory, trees, targets, grams = translator.inventory, translator.trees, translator.targets, translator.grams
    for strings in *inventory[:3], translator.vocabulary:
        _require(isinstance(strings, list) and set(map(type, strings)) <= {str} and len(set(strings)) == len(strings))
    _require(type(inventory.frequent) is int and translator.vocabulary[0] == "")
    _require((abs(translator.weights) < _LARGEST).all() and np.bitwise_count(len(translator.order_weights)) == 1)

    for numbers, strings in zip((trees.words, trees.tags, trees.relations), inventory[:3], strict=True):
        _within(numbers, len(trees), 0, len(strings))
    _check_firsts(trees.pairs, len(trees.pairs) - 1, len(trees), 1, LONGEST_PAIR)
    _within(trees.heads, len(trees), NONE, len(trees))
    _check_heads(trees)

    _within(targets.words, len(targets.words), 1, len(translator.vocabulary))
    _within(targets.sources, len(targets.words), NONE, len(trees))
    _check_firsts(targets.pairs, len(trees.pairs) - 1, len(targets.words), 1, LONGEST_PAIR)
    _check_rules(translator.rules, trees, targets)

    states = len(grams.words)
    _require(states > 1 and {len(each) for each in grams[:-1]} == {states} and grams.counts[0] == 1)
    _within(grams.counts, LONGEST_GRAM + 1, 1, states + 1)
    _within(grams.shorter, states, 0, np.arange(states).clip(min=1))


def _check_heads(trees: Trees) -> None:
    dependents = np.flatnonzero(trees.heads != NONE)
    _require(np.array_equal(trees.pairs_of(dependents), trees.pairs_of(trees.heads[dependents])))
    _require(np.bincount(trees.heads[dependents]).max(initial=0) < WIDEST)
    above = np.append(trees.heads, NONE)
    for _doubling in range(LONGEST_PAIR.bit_length()):
        above = above[above]
    _require((above == NONE).all())


def _check_rules(rules: Rules, trees: Trees, targets: Targets) -> None:
    _require(rules.features.shape == (len(rules), KEPT_FEATURES) and (rules.keys[1:] >= rules.keys[:-1]).all())
    _within(rules.nodes, len(rules), 0, len(trees))
    _require(len(rules.covered) == len(rules.variables) == len(rules))
    _require(not (rules.covered & ~trees.full_masks[rules.nodes] | rules.variables & ~rules.covered).any())
    _within(rules.examples, len(rules.examples), 0, len(trees.pairs) - 1)
    _check_firsts(rules.example_firsts, len(rules), len(rules.examples), 1, len(rules.examples))
    _within(rules.tokens, len(rules.tokens), -WIDEST, len(targets.words))
    _check_firsts(rules.token_firsts, len(rules), len(rules.tokens), 0, MOST_TARGET_WORDS + WIDEST)
    # Each variable stands once on the target side.
    places, counts = np.flatnonzero(rules.tokens < 0), np.bitwise_count(rules.variables).astype(np.int64)
    firsts = places.searchsorted(rules.token_firsts)
    sums = np.append(0, np.cumsum(1 << ~rules.tokens[places]))[firsts]
    _require(np.array_equal(np.diff(firsts), counts) and np.array_equal(np.diff(sums), (1 << counts) - 1))


def _check_firsts(firsts: Array, count: int, total: int, shortest: int, longest: int) -> None:
    _within(np.diff(firsts.astype(np.int64)), count, shortest, longest + 1)
    _require(firsts[0] == 0 and firsts[-1] == total)


def _within(numbers: Array, length: int, least: int, limit: int | Array) -> None:
    _require(len(numbers) == length and ((numbers >= least) & (numbers < limit)).all())


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("the model is unsound")
