"""Tables of a translator's rules and of their examples."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from kugiri.arrays import Array, Ints, Mask, distinct
from kugiri.corpus.search_copy import folded
from kugiri.labels import Labels
from kugiri.messages import _
from kugiri.parallel.diagram import LinkDiagram
from kugiri.table import Column, Table, number_column
from kugiri.translation import rules as features
from kugiri.translation.fragments import TREELET, every_set, fragments_of
from kugiri.translation.notation import covered_words, source_side, target_side
from kugiri.translation.settings import RuleChoice
from kugiri.translation.translator import Translator
from kugiri.translation.trees import NONE, masks_of
from kugiri.translation.views import kind_column, lazy_column, marked_diagram, not_searched


def rule_table(translator: Translator, choice: RuleChoice) -> Table:
    """Return rules, the commonest first. A row's number is its rule's."""
    rules = translator.rules
    kinds, counts = rules.fragments.kinds(translator.trees), np.diff(rules.example_firsts)
    inserted, deleted = rules.features[:, [features.INSERTED, features.DELETED]].T.astype(np.int32)
    general = (kinds != TREELET) | (np.diff(rules.token_firsts) == 0)
    wanted = {
        "all": counts > 0,
        "treelets": kinds == TREELET,
        "templates": kinds != TREELET,
        "inserting": general & (inserted > 0),
        "deleting": general & (deleted > 0),
    }[choice.rules]
    probabilities = np.exp(rules.features[:, features.DIRECT].astype(np.float32))
    columns = [
        kind_column(kinds),
        *_side_columns(translator),
        number_column("count", _("Count"), counts, _("How often the training pairs have the rule.")),
        number_column(
            "probability", _("Probability"), probabilities, _("Of the target side, given the source side."), 3
        ),
        number_column("inserted", _("Inserted"), inserted, _("Target words that translate no source word.")),
        number_column("deleted", _("Deleted"), deleted, _("Source words that no target word translates.")),
    ]
    table = Table(columns, np.flatnonzero(wanted).astype(np.int32))
    return (table.containing(choice.find) if choice.find.strip() else table).ranked_by("count")


def example_table(translator: Translator, rule: int) -> Table:
    """Return the training pairs that have a rule. A row's number is its pair's."""
    trees, targets, rules = translator.trees, translator.targets, translator.rules
    columns = [
        _sentence_column("source", _("Text"), Labels(translator.inventory.words, trees.words), trees.pairs),
        _sentence_column("target", _("Translation"), Labels(translator.vocabulary, targets.words), targets.pairs),
    ]
    return Table(columns, distinct(rules.examples[slice(*rules.example_firsts[rule : rule + 2])]))


def example_diagram(translator: Translator, rule: int, pair: int) -> LinkDiagram:
    """Draw a training pair's links, with the words that a rule covers marked."""
    trees, targets = translator.trees.part(pair, pair + 1), translator.targets
    own = slice(*targets.pairs[pair : pair + 2])
    sources = targets.sources[own] - translator.trees.pairs[pair]
    links = [(word, place) for place, word in enumerate(sources.tolist()) if 0 <= word < len(trees)]
    found = fragments_of(trees, *every_set(trees), translator.inventory.frequent, translator.settings.treelet_words)[1]
    nodes, covered, _variables = found.take(np.flatnonzero(found.keys(trees) == translator.rules.keys[rule])[:1])
    source, target = Labels(translator.inventory.words, trees.words), Labels(translator.vocabulary, targets.words)
    marked = covered_words(trees, nodes[0], covered[0]) if len(nodes) else []
    return marked_diagram(source.strings(), target.strings(own), links, marked)


def _sentence_column(name: str, title: str, words: Labels, firsts: Ints) -> Column:
    return lazy_column(name, title, lambda pair: " ".join(words.strings(slice(*firsts[pair : pair + 2]))))


def _side_columns(translator: Translator) -> list[Column]:
    """There are too many rules to write them all, so they are sorted and searched by their words' numbers."""
    trees, inventory, rules = translator.trees, translator.inventory, translator.rules

    def source_has(term: str) -> Mask:
        spelt = masks_of(trees.over_units(np.maximum, _matching(inventory.words, term)[trees.words], False))
        tags, relations = (np.array([each.casefold() == term for each in names], bool) for names in inventory[1:3])
        variables = masks_of(trees.by_unit(tags[trees.tags], relations[trees.relations], False))
        return spelt[rules.nodes] & rules.fragments.spelt | variables[rules.nodes] & rules.variables > 0

    def target_has(term: str) -> Mask:
        symbols, words = translator.symbols[: len(rules.tokens)], _matching(translator.vocabulary, term)
        return np.diff(np.flatnonzero(words[symbols.clip(min=0)]).searchsorted(rules.token_firsts)) > 0

    def contains(rows: Ints, text: str) -> Mask:
        terms = folded(text, fold_case=True).split()
        return np.all(
            [np.ones(len(rows), bool), *((source_has(each) | target_has(each))[rows] for each in terms)], axis=0
        )

    def source_ranks(rows: Ints) -> Array:
        nodes = rules.nodes[rows]
        spelt = rules.fragments.spelt[rows] & trees.head_masks[nodes] > 0
        return np.where(spelt, _ranks(inventory.words)[trees.words[nodes]], NONE)

    def target_ranks(rows: Ints) -> Array:
        first = translator.symbols[rules.token_firsts[rows]] * (np.diff(rules.token_firsts)[rows] > 0)
        return _ranks(translator.vocabulary)[first.clip(min=0)]

    def cells(write: Callable[[Translator, int], str], rows: Ints) -> list[str]:
        return [write(translator, rule) for rule in rows.tolist()]

    help = _(
        "Dependents are in brackets. x1 is any dependent with that relation, * any head with that tag, "
        "and … a head that the rule leaves out. It sorts by the head."
    )
    return [
        Column(
            "source",
            _("Source side"),
            partial(cells, source_side),
            [source_ranks, lambda rows: rules.keys[rows] >> 1],
            contains,
            help,
        ),
        Column(
            "target",
            _("Target side"),
            partial(cells, target_side),
            [target_ranks],
            not_searched,
        ),
    ]


def _matching(words: Sequence[str], term: str) -> Mask:
    """Return the words that are a term, or if none is, those that hold it."""
    forms = [folded(word, fold_case=True) for word in words]
    return np.array([term == form for form in forms] if term in forms else [term in form for form in forms], bool)


def _ranks(words: Sequence[str]) -> Array:
    return np.argsort(sorted(range(len(words)), key=words.__getitem__))
