"""The value of each term in each unit."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from kugiri.arrays import Array, Ints, Mask
from kugiri.codes.findings import CannotRun, Found, Status, some
from kugiri.codes.layer_words import LayerWords
from kugiri.codes.polarity import Polarity
from kugiri.codes.sequences import Reach, adjacent, near
from kugiri.codes.syntax import Measure, Near, Phrase, Reference, Term, Text, Value, Word
from kugiri.codes.values import Lacking, Target, Values
from kugiri.codes.words import WordFinder
from kugiri.corpus.hits import Hits
from kugiri.corpus.text_units import TextUnits
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.searching.settings import ALL, NEGATED, left_out_note


@dataclass(frozen=True, eq=False)
class Counted:
    """A term over the selected units. It has `hits`, or `values`, or cannot run."""

    status: Status
    reason: str
    units: Ints = field(default_factory=lambda: np.empty(0, np.int32))
    """Ascending: the unit of each time that it counts, or else of each of the `values`."""
    hits: Hits | None = None
    values: Array | None = None
    lacking: bool = False
    """Whether a mapping could mend it."""
    mapped: Target | None = None
    """What a mapping has made of it."""
    every: Hits | None = None
    """With the hits that were left out for being negated, or for being affirmed, if the term leaves any out."""

    @classmethod
    def of_values(cls, values: Array, reason: str = "", status: Status = Status.EXACT) -> "Counted":
        units = np.flatnonzero(values).astype(np.int32)
        return cls(status, reason, units, values=values[units])

    @cached_property
    def unit_count(self) -> int:
        return int(np.count_nonzero(np.diff(self.units, prepend=np.int32(-1))))

    @property
    def left_out(self) -> int | None:
        return None if self.every is None or self.hits is None else len(self.every) - len(self.hits)

    @property
    def is_absent(self) -> bool:
        return self.status is not Status.CANNOT_RUN and not len(self.units)


class TermCounter:
    """Counts terms under one filter, layer and unit, and remembers them: a keystroke costs only the term it changes."""

    def __init__(
        self,
        units: TextUnits,
        smaller: Callable[[str], TextUnits],
        finder: WordFinder,
        values: Values,
        polarity: Polarity,
    ) -> None:
        """`smaller` gives the sentences or the paragraphs."""
        self.units, self.values, self._smaller, self._finder = units, values, smaller, finder
        self.polarity = polarity
        self.documents = finder.strings.selected
        self.selected: Mask = units.selected(self.documents)
        self.known: dict[Term, Counted] = {}

    def count(self, term: Term, monitor: Monitor) -> Counted:
        monitor.check()
        if (counted := self.known.get(term)) is None:
            try:
                counted = self._count(term, monitor)
            except CannotRun as cause:
                counted = Counted(Status.CANNOT_RUN, str(cause), lacking=isinstance(cause, Lacking))
            self.known[term] = counted
        return counted

    def _count(self, term: Term, monitor: Monitor) -> Counted:
        assert not isinstance(term, Reference)
        match term:
            case Word():
                return self._sifted(term, self._placed(self._finder.find(term, monitor)), monitor)
            case Phrase():
                return self._sifted(term, self._placed(self._phrase(term, monitor)), monitor)
            case Near():
                return self._sifted(term, self._placed(self._near(term, monitor)), monitor)
            case Text():
                return self._once_a_sentence(self._sifted(term, self._placed(self._text(term)), monitor))
            case Value():
                return self._value(term)
            case Measure():
                return self._measure(term.name)

    def _placed(self, found: Found) -> Counted:
        units = self.units.holding(found.hits.starts)
        hits = found.hits.where(units >= 0)
        return Counted(found.status, " ".join(found.reasons), units[units >= 0], hits)

    def _sifted(self, term: Term, counted: Counted, monitor: Monitor) -> Counted:
        """Leave out the negated hits, or the others, if the term or the whole coding asks for that."""
        wanted, hits = term.polarity or self.polarity.usual, counted.hits
        if wanted == ALL or hits is None:
            return counted
        words = self._words(term, monitor)[0] if isinstance(term, Near) else []
        keep = self.polarity.negated(hits, words, monitor) == (wanted == NEGATED)
        reason = f"{counted.reason} {left_out_note(wanted, len(hits) - int(keep.sum()))}".strip()
        return replace(counted, reason=reason, units=counted.units[keep], hits=hits.where(keep), every=hits)

    def _words(self, term: Phrase | Near, monitor: Monitor) -> tuple[list[Hits], list[str]]:
        """Return the hits of each of a term's words, and those of the words that are approximate."""
        counted = [self.count(word, monitor) for word in term.words]
        if failed := next((each for each in counted if each.hits is None), None):
            raise CannotRun(failed.reason)
        doubted = [word.text for word, each in zip(term.words, counted, strict=True) if each.status]
        every = (each.hits if each.every is None else each.every for each in counted)
        return [hits for hits in every if hits is not None], list(dict.fromkeys(doubted))

    def _phrase(self, term: Phrase, monitor: Monitor) -> Found:
        (hits, *others), doubted = self._words(term, monitor)
        for following in others:
            hits = adjacent(hits, following)
        found, layer = _inheriting(Found(hits), doubted), self._finder.layer
        if len(hits) or not (layer and layer.has_lemmas) or any(word != Word(word.lemma) for word in term.words):
            return found
        if len(joined := self._finder.strings.whole("".join(word.lemma for word in term.words))):
            return Found(joined).doubting(
                _("The layer does not cut it into these words, so it is matched as a string.")
            )
        return found

    def _near(self, term: Near, monitor: Monitor) -> Found:
        words, doubted = self._words(term, monitor)
        within = [self.units, *([self._smaller(term.within)] if term.within else [])]
        layer = self._layer() if term.distance else None
        reach = Reach(within, term.distance, layer.holding if layer else None)
        found = _inheriting(Found(near(words, reach, monitor, ordered=term.ordered)), doubted)
        return found.doubting(doubt) if layer and (doubt := _doubt_of_counting(layer)) else found

    def _text(self, term: Text) -> Found:
        everywhere, sentences = self._finder.strings.anywhere(term.string), self._smaller("sentence")
        holding = sentences.holding(everywhere.starts)
        fits = everywhere.ends <= np.append(sentences.ends, np.int32(0))[holding]
        found, reason = (
            Found(everywhere.where(fits)),
            _("Hits left out because they run past the end of a sentence: {count:,}."),
        )
        return found if fits.all() else found.noting(reason.format(count=len(everywhere) - len(found.hits)))

    def _once_a_sentence(self, counted: Counted) -> Counted:
        assert counted.hits is not None
        sentences = self._smaller("sentence").holding(counted.hits.starts)
        return replace(counted, units=counted.units[np.diff(sentences, prepend=np.int32(-1)) > 0])

    def _value(self, term: Value) -> Counted:
        target = self.values.resolve(term)
        counted = Counted.of_values(self.units.selected(self.values.documents(target) & self.documents))
        if self.values.known(term.variable, term.value):
            return counted
        reason = _("Mapped to {name} = {value}.").format(name=target.variable, value=target.value)
        return replace(counted, reason=reason, mapped=target)

    def _measure(self, name: str) -> Counted:
        if name == "No.":
            return Counted.of_values(np.arange(1, len(self.units) + 1, dtype=np.int32) * self.selected)
        # A chapter is measured by its documents, since the filter may leave out some of them.
        runs = bool((self.units.document_stops > self.units.documents + 1).any())
        pieces, doubt = TextUnits.of_documents(self.units.index) if runs else self.units, ""
        if name == "lw":
            layer = self._layer()
            sizes, doubt = layer.count_within(pieces.starts, pieces.ends), _doubt_of_counting(layer)
        else:
            breaks = np.sort(pieces.index.locate("\n")[0])
            sizes = (
                pieces.ends - pieces.starts - (breaks.searchsorted(pieces.ends) - breaks.searchsorted(pieces.starts))
            )
        sizes = sizes * self.documents[pieces.documents]
        totals = np.add.reduceat(sizes, self.units.documents) if runs else sizes
        return Counted.of_values(totals, doubt, Status.APPROXIMATE if doubt else Status.EXACT)

    def _layer(self) -> LayerWords:
        if not self._finder.layer:
            raise CannotRun(_("This counts words, and none have been learned yet."))
        return self._finder.layer


def counts_words(term: Term) -> bool:
    """Return whether a term needs a layer."""
    return term == Measure("lw") or (isinstance(term, Near) and term.distance > 0)


def _inheriting(found: Found, doubted: list[str]) -> Found:
    return found.doubting(_("These words are approximate: {words}.").format(words=some(doubted))) if doubted else found


def _doubt_of_counting(layer: LayerWords) -> str:
    if layer.is_partial:
        return _("The layer leaves out some documents.")
    return "" if layer.has_lemmas else _("It counts the layer's words, which a dictionary might cut otherwise.")
