"""Tables and figures of drafts, and of the rules that made them."""

from collections.abc import Callable
from functools import partial

import numpy as np

from kugiri.messages import _
from kugiri.parallel.diagram import LinkDiagram
from kugiri.table import Table, number_column, text_column
from kugiri.translation.drafts import Drafts
from kugiri.translation.notation import covered_words, source_side, target_side
from kugiri.translation.translator import PASS, Translator
from kugiri.translation.views import PASSED, kind_column, lazy_column, marked_diagram


def use_table(drafts: Drafts, sentence: int | None = None) -> Table:
    """Return the rules that made a draft, or all the drafts. A row's number is its place in `drafts.uses`."""
    translator, (rules, nodes, covered), spelt = drafts.translator, drafts.uses, drafts.bitext.source.spelt
    first, stop = (
        (0, len(rules)) if sentence is None else nodes.searchsorted(drafts.trees.pairs[sentence : sentence + 2])
    )
    known = rules != PASS
    kinds, counts = np.full(len(rules), PASSED), np.zeros(len(rules), np.int32)
    kinds[known] = translator.rules.fragments.take(rules[known]).kinds(translator.trees)
    counts[known] = translator.rules.counts(rules[known])

    def side(write: Callable[[Translator, int], str], use: int) -> str:
        return write(translator, rules[use]) if known[use] else spelt[nodes[use]]

    def words(use: int) -> str:
        return " ".join(spelt[word] for word in covered_words(drafts.trees, nodes[use], covered[use]))

    columns = [
        number_column("sentence", _("Sentence"), drafts.trees.pairs_of(nodes) + 1),
        lazy_column("words", _("Words"), words),
        kind_column(kinds),
        lazy_column("source", _("Source side"), partial(side, source_side)),
        lazy_column("target", _("Target side"), partial(side, target_side)),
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
    return marked_diagram(
        bitext.source.sentence(sentence), bitext.target.sentence(sentence), links, [w - first for w in words]
    )
