"""The words that meet a node, and the lines in which they do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from kugiri.arrays import Array, Ints, ranges
from kugiri.capacity import require_memory
from kugiri.collocations.contexts import Contexts, Node
from kugiri.collocations.measures import Bonds, jaccard
from kugiri.collocations.settings import CollocationSettings
from kugiri.corpus.columns import label_column
from kugiri.corpus.hits import Hits
from kugiri.learning.tally import Stretches, Tally, tally
from kugiri.lexicon.list_settings import WordFilter
from kugiri.lexicon.word_filter import Hidden, by_kind, by_size
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.structures.ascending import places_among
from kugiri.table import Table, number_column

_BYTES_AN_OCCURRENCE = 90
_PLACES_AT_ONCE = 1 << 27


@dataclass(frozen=True, eq=False)
class Collocates:
    """The arrays, and the rows of the table, are by the vocabulary's word numbers."""

    contexts: Contexts
    node: Node
    settings: CollocationSettings
    node_frequency: int
    """Its occurrences, or the units that hold it."""
    left: Array
    right: Array
    parts: Array
    """The documents, or else the units, in which each word meets the node."""
    bonds: Bonds
    hidden: Hidden

    @classmethod
    def of(cls, contexts: Contexts, node: Node, settings: CollocationSettings, monitor: Monitor) -> Self:
        """In windows each pair of tokens counts, and otherwise each unit counts once."""
        words, word_count = contexts.vocabulary.words, len(contexts.vocabulary)
        require_memory(_BYTES_AN_OCCURRENCE * len(node), _("Counting collocates"))
        before, after = contexts.around(node, settings)
        last_in_part = before.parts != np.append(before.parts[1:], np.int32(-1))
        node_parts = int(np.count_nonzero(last_in_part))
        on_left = _tally(words, before, word_count, monitor.part(0, 0.3))
        # In a unit, the stretch after one occurrence is that before the next.
        rest = after if contexts.windowed else after._replace(stops=np.where(last_in_part, after.stops, after.firsts))
        both = _tally(words, _interleaved(before, rest), word_count, monitor.part(0.3, 0.7))
        if contexts.windowed:
            frequency, together, left, right = len(node), both.counts, on_left.counts, both.counts - on_left.counts
        else:
            frequency, together, left = node_parts, both.parts, on_left.parts
            right = _tally(words, after, word_count, monitor.part(0.7, 1)).parts
        shared = jaccard(both.parts, node_parts, contexts.part_counts)
        bonds = Bonds.of(together, frequency, contexts.frequencies, contexts.total, settings.width, shared)
        bonds.mi[together < settings.min_for_mi] = np.nan
        return cls(contexts, node, settings, frequency, left, right, both.parts, bonds, Hidden({}, together > 0))

    def filtered(self, where: WordFilter, stop_words: Sequence[str] = ()) -> Self:
        """The filter's counts are of meetings with the node."""
        vocabulary = self.contexts.vocabulary
        starts, ends = vocabulary.spans
        reasons = dict(by_kind(vocabulary, where, stop_words)) | dict(by_size(ends - starts, self.bonds.count, where))
        return replace(self, hidden=replace(self.hidden, reasons=reasons))

    def table(self) -> Table:
        """Return `word count left right frequency` and the measures, by logDice. Windows add `documents`."""
        contexts, vocabulary = self.contexts, self.contexts.vocabulary
        columns = [
            vocabulary.word_column(),
            number_column("count", _("Count"), self.bonds.count, _("How often it meets the node: o.")),
            number_column("left", _("Left"), self.left, _("How often it stands before the node.")),
            number_column("right", _("Right"), self.right, _("How often it stands after the node.")),
            number_column("frequency", _("Anywhere"), contexts.frequencies, _("With or without the node: fy.")),
            *self.bonds.columns(),
        ]
        if contexts.windowed:
            columns.append(number_column("documents", _("Documents"), self.parts, _("Documents in which they meet.")))
        if vocabulary.classes is not None:
            columns.append(label_column("class", _("Class"), vocabulary.usual["class"]))
        return Table(columns, np.flatnonzero(self.hidden.shown).astype(np.int32)).ranked_by("log_dice")

    def summary(self) -> str:
        """Return what the measures were computed from, and what was left out."""
        template = {
            "window": _("fx = {fx:,} of N = {total:,} words; w = {width}."),
            "sentence": _("fx = {fx:,} of N = {total:,} sentences; w = {width}."),
            "paragraph": _("fx = {fx:,} of N = {total:,} paragraphs; w = {width}."),
            "document": _("fx = {fx:,} of N = {total:,} documents with words; w = {width}."),
        }[self.contexts.within]
        uncounted = _("Hits outside any word, or twice in one: {count:,}.").format(count=self.node.uncounted)
        sentences = (
            template.format(fx=self.node_frequency, total=self.contexts.total, width=self.settings.width),
            uncounted if self.node.uncounted else "",
            self.hidden.summary(),
        )
        return " ".join(filter(None, sentences))

    def hits(self, word: str, side: str = "") -> Hits:
        """Return where a word meets the node, or only where it stands to the `left` or `right`."""
        return meetings(self.contexts, self.node, self.settings, word, side)


def meetings(contexts: Contexts, node: Node, settings: CollocationSettings, word: str, side: str = "") -> Hits:
    """For windows, return a span from one of the two to the other for each pair. For units, return both of them."""
    before, after = contexts.around(node, settings)
    stretches = {"left": before, "right": after}.get(side) or _interleaved(before, after)
    places = np.flatnonzero(contexts.vocabulary.words == contexts.vocabulary.find_all([word])[0]).astype(np.int32)
    lows, highs = places_among(places, stretches.firsts), places_among(places, stretches.stops)
    firsts: Array = places[ranges(lows, highs)]
    if contexts.windowed:
        owners = np.searchsorted(np.cumsum((highs - lows).astype(np.int64)), np.arange(len(firsts)), "right")
        owners //= 1 if side else 2
        firsts, stops = np.minimum(firsts, node.firsts[owners]), np.maximum(firsts + 1, node.stops[owners])
    else:
        shared = np.zeros(contexts.total, bool)
        shared[stretches.parts[highs > lows]] = True
        met = shared[before.parts]
        firsts, stops = np.append(firsts, node.firsts[met]), np.append(firsts + 1, node.stops[met])
    spans, tokens = np.sort(firsts.astype(np.int64) << 32 | stops), contexts.vocabulary.tokens
    if not contexts.windowed:  # A word between two occurrences is after one and before the other.
        spans = spans[np.diff(spans, prepend=-1) > 0]
    return Hits(tokens.index, tokens.starts[spans >> 32], tokens.ends[(spans & 0xFFFFFFFF) - 1])


def _tally(words: Ints, within: Stretches, word_count: int, monitor: Monitor) -> Tally:
    """Windows overlap, so a common node's can hold more places than 32 bits count. Their tallies are summed in 64."""
    count = within.length // _PLACES_AT_ONCE + 1
    if count == 1:
        return tally(words, within, word_count, monitor)
    opening = within.parts[np.arange(count) * len(within.parts) // count]
    cuts, sums = [*within.parts.searchsorted(opening).tolist(), len(within.parts)], np.zeros((3, word_count), np.int64)
    for number, run in enumerate(map(slice, cuts, cuts[1:])):
        sums += tally(words, within.take(run), word_count, monitor.part(number / count, (number + 1) / count))
    return Tally(*sums)


def _interleaved(before: Stretches, after: Stretches) -> Stretches:
    return Stretches(*(np.column_stack(pair).ravel() for pair in zip(before, after, strict=True)))
