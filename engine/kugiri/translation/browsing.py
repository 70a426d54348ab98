"""Tables of a translator's rules, of a rule's examples, and of the rules that made a draft."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from kugiri.arrays import Array, Ints, Mask, distinct
from kugiri.corpus.search_copy import folded
from kugiri.labels import Labels
from kugiri.messages import N_, _
from kugiri.parallel.diagram import LinkDiagram
from kugiri.table import Column, Table, number_column, text_column
from kugiri.translation import rules as features
from kugiri.translation.drafts import Drafts
from kugiri.translation.fragments import TREELET, every_set, fragments_of
from kugiri.translation.notation import covered_words, source_side, target_side
from kugiri.translation.settings import RuleChoice
from kugiri.translation.translator import PASS, Translator
from kugiri.translation.trees import NONE, masks_of

_KINDS = N_("treelet"), N_("template"), N_("anchored template")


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
        _kind_column(kinds),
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
    return _diagram(source.strings(), target.strings(own), links, marked)


def use_table(drafts: Drafts, sentence: int | None = None) -> Table:
    """Return the rules that made a draft, or all the drafts. A row's number is its place in `drafts.uses`."""
    translator, (rules, nodes, covered), spelt = drafts.translator, drafts.uses, drafts.bitext.source.spelt
    first, stop = (
        (0, len(rules)) if sentence is None else nodes.searchsorted(drafts.trees.pairs[sentence : sentence + 2])
    )
    known = rules != PASS
    kinds, counts = np.full(len(rules), len(_KINDS)), np.zeros(len(rules), np.int32)
    kinds[known] = translator.rules.fragments.take(rules[known]).kinds(translator.trees)
    counts[known] = translator.rules.counts(rules[known])

    def side(write: Callable[[Translator, int], str], use: int) -> str:
        return write(translator, rules[use]) if known[use] else spelt[nodes[use]]

    def words(use: int) -> str:
        return " ".join(spelt[word] for word in covered_words(drafts.trees, nodes[use], covered[use]))

    columns = [
        number_column("sentence", _("Sentence"), drafts.trees.pairs_of(nodes) + 1),
        _lazy_column("words", _("Words"), words),
        _kind_column(kinds),
        _lazy_column("source", _("Source side"), partial(side, source_side)),
        _lazy_column("target", _("Target side"), partial(side, target_side)),
        number_column("count", _("Count"), counts, _("How often the training pairs have the rule.")),
    ]
    return Table(columns[sentence is not None :], np.arange(first, stop, dtype=np.int32))


def draft_table(drafts: Drafts) -> Table:
    """Return each sentence with its draft."""
    corpus, (starts, ends) = drafts.bitext.source.corpus, drafts.bitext.source.words.sentence_spans
    columns = [
        number_column("document", _("Document"), corpus.ids[corpus.documents_at(starts)]),
        text_column("text", _("Text"), corpus.extract_all(starts, ends)),
        text_column("draft", _("Draft"), list(drafts)),
    ]
    return Table.of(columns, len(drafts))


def draft_diagram(drafts: Drafts, sentence: int, use: int | None = None) -> LinkDiagram:
    """Draw a draft's links, with the words that one use of a rule covers marked."""
    bitext, first = drafts.bitext, drafts.trees.pairs[sentence]
    words = [] if use is None else covered_words(drafts.trees, drafts.uses.nodes[use], drafts.uses.covered[use])
    links = drafts.links.of_pair(bitext, sentence)
    return _diagram(
        bitext.source.sentence(sentence), bitext.target.sentence(sentence), links, [w - first for w in words]
    )


def _diagram(source: list[str], target: list[str], links: list[tuple[int, int]], words: list[int]) -> LinkDiagram:
    marked = frozenset([*words, *(len(source) + other for word, other in links if word in words)])
    return LinkDiagram(source, target, [(word, other, 1.0) for word, other in links], marked=marked)


def _kind_column(kinds: Array) -> Column:
    labels = Labels([*map(_, _KINDS), _("passed through")], kinds)
    return Column("kind", _("Kind"), labels.strings, [kinds.take], lambda rows, text: np.zeros(len(rows), bool))


def _lazy_column(name: str, title: str, cell: Callable[[int], str]) -> Column:
    """Return a column of text that is written only for the rows asked for."""

    def made(rows: Ints) -> tuple[Column, Ints]:
        return text_column(name, title, list(map(cell, rows.tolist()))), np.arange(len(rows), dtype=np.int32)

    def ranks(rows: Ints) -> Array:
        column, own = made(rows)
        return column.keys[0](own)

    def contains(rows: Ints, text: str) -> Mask:
        return np.array([text.casefold() in cell(row).casefold() for row in rows.tolist()], bool)

    return Column(name, title, lambda rows: list(map(cell, rows.tolist())), [ranks], contains)


def _sentence_column(name: str, title: str, words: Labels, firsts: Ints) -> Column:
    return _lazy_column(name, title, lambda pair: " ".join(words.strings(slice(*firsts[pair : pair + 2]))))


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
            lambda rows, text: np.zeros(len(rows), bool),
        ),
    ]


def _matching(words: Sequence[str], term: str) -> Mask:
    """Return the words that are a term, or if none is, those that hold it."""
    forms = [folded(word, fold_case=True) for word in words]
    return np.array([term == form for form in forms] if term in forms else [term in form for form in forms], bool)


def _ranks(words: Sequence[str]) -> Array:
    return np.argsort(sorted(range(len(words)), key=words.__getitem__))
