"""What was carried, as tables: each mark beside its original, and the counts by label."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Mask
from kugiri.corpus.columns import label_column
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.spans import Spans
from kugiri.labels import Labels
from kugiri.messages import N_, _
from kugiri.parallel.carrying import Carried, pairs_at
from kugiri.parallel.pairs import Side
from kugiri.table import Table, number_column, text_column
from kugiri.threads import blocks

TRANSLATIONS, DRAFTS, PAIRS, FORWARDS = N_("Translations"), N_("Drafts"), N_("Other pairs"), N_("Forwards")
OF_THE_CORPUS = TRANSLATIONS, DRAFTS
_COUNTS = {
    "found": (N_("Found"), N_("Marks in the other language.")),
    "carried": (N_("Carried"), N_("Those that reached some words.")),
    "sure": (N_("Sure"), N_("Those that are sure enough to train on.")),
    "marks": (N_("Marks"), N_("What the corpus has in the end, with people's own marks.")),
}
_SPANS_AT_ONCE = 50_000


class ShownMark(NamedTuple):
    """Offsets count code points in its sentence."""

    start: int
    end: int
    label: str
    confidence: float
    chosen: bool


class ShownSide(NamedTuple):
    text: str
    marks: list[ShownMark]


@dataclass(frozen=True, eq=False)
class Journeys:
    """Each mark of the other language, and what became of it. Their numbers run through one route after another."""

    parts: Mapping[str, Carried]

    @cached_property
    def labels(self) -> Labels:
        return Labels.joined(part.originals.labels for part in self.parts.values())

    @cached_property
    def confidence(self) -> Floats:
        return np.concatenate([part.arrivals for part in self.parts.values()])

    def table(self, selected: Mask) -> Table:
        """Return `label original text confidence route pair`. A mark that was lost has no text."""
        parts = self.parts.values()
        originals = (_texts(part.bitext.target.corpus, part.originals.starts, part.originals.ends) for part in parts)
        texts = (_texts(part.bitext.source.corpus, *_landings(part)) for part in parts)
        routes = (Labels.repeated(_(route), len(part.originals)) for route, part in self.parts.items())
        pairs = [part.bitext.rows[pairs_at(part.bitext.target, part.originals.starts)] + 1 for part in parts]
        help = _("That of the other language's labeller, lowered by weak or missing links.")
        columns = [
            label_column("label", _("Label"), self.labels),
            label_column("original", _("Original"), Labels.joined(originals)),
            label_column("text", _("Carried to"), Labels.joined(texts)),
            number_column("confidence", _("Confidence"), self.confidence, help, 2),
            label_column("route", _("Route"), Labels.joined(routes)),
            number_column("pair", _("Pair"), np.concatenate(pairs)),
        ]
        return Table.of(columns, len(self.labels)).where(self._within(selected))

    def counted(self, least_trust: float) -> dict[str, Mask]:
        """Return which marks each count by label takes in."""
        arrived = self.confidence > 0
        return {"found": np.ones_like(arrived), "carried": arrived, "sure": arrived & (self.confidence >= least_trust)}

    def by_label(self, selected: Mask, least_trust: float, result: Labels) -> Table:
        """Return `label found carried sure marks`, given the labels of the marks that the corpus has in the end."""
        labels, within = Labels.joined([self.labels, result]), self._within(selected)
        own, final = np.split(labels.codes, [len(self.labels)])
        counted = {name: own[within & among] for name, among in self.counted(least_trust).items()} | {"marks": final}
        counts = {name: np.bincount(codes, minlength=len(labels.values)) for name, codes in counted.items()}
        columns = [number_column(name, _(title), counts[name], _(help)) for name, (title, help) in _COUNTS.items()]
        table = Table.of([text_column("label", _("Label"), labels.values), *columns], len(labels.values))
        return table.where(counts["found"] + counts["marks"] > 0).sorted_by("label")

    def pair(self, number: int) -> tuple[ShownSide, ShownSide]:
        """Return the sentence and the translation that a mark is in, with all their marks."""
        part, original = self._place(number)
        pair = int(pairs_at(part.bitext.target, part.originals.starts[original]))
        return (
            _shown(part.bitext.source, pair, part.spans, part.spans.groups == original),
            _shown(part.bitext.target, pair, part.originals, np.arange(len(part.originals)) == original),
        )

    def stretch(self, number: int, corpus: Corpus) -> tuple[int, int] | None:
        """Return where a mark landed in a corpus, or if it was lost, its sentence. It may not be of that corpus."""
        part, original = self._place(number)
        side, own = part.bitext.source, part.spans.take(part.spans.groups == original)
        if side.corpus is not corpus:
            return None
        if own:
            return int(own.starts[0]), int(own.ends[0])
        return _sentence(side, int(pairs_at(part.bitext.target, part.originals.starts[original])))

    def _place(self, number: int) -> tuple[Carried, int]:
        for part in self.parts.values():
            if number < len(part.originals):
                return part, number
            number -= len(part.originals)
        raise IndexError(number)

    def _within(self, selected: Mask) -> Mask:
        """The filter has no hold on text from elsewhere."""

        def within(route: str, part: Carried) -> Mask:
            if route not in OF_THE_CORPUS:
                return np.ones(len(part.originals), bool)
            return selected[part.bitext.documents[pairs_at(part.bitext.target, part.originals.starts)]]

        return np.concatenate([within(*each) for each in self.parts.items()])


def _landings(part: Carried) -> Array:
    edges = np.zeros((2, len(part.originals)), np.int32)
    edges[:, part.spans.groups] = part.spans.starts, part.spans.ends
    return edges


def _texts(corpus: Corpus, starts: Array, ends: Array) -> Labels:
    parts = (slice(*block) for block in blocks(len(starts), _SPANS_AT_ONCE))
    return Labels.joined(Labels.of(corpus.extract_all(starts[part], ends[part])) for part in parts)


def _sentence(side: Side, pair: int) -> tuple[int, int]:
    words = side.words
    return int(words.starts[words.sentences[pair]]), int(words.ends[words.sentences[pair + 1] - 1])


def _shown(side: Side, pair: int, spans: Spans, chosen: Mask) -> ShownSide:
    start, end = _sentence(side, pair)
    rows = slice(*spans.starts.searchsorted(np.array([start, end], np.int32)))
    own = spans.take(rows)
    edges = (own.starts - start).tolist(), (own.ends.clip(max=end) - start).tolist()
    marks = map(ShownMark, *edges, own.labels.strings(), own.confidence.tolist(), chosen[rows].tolist())
    return ShownSide(side.corpus.extract(start, end), list(marks))
