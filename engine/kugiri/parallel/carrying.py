"""Carries spans from sentences to their translations, over links that may be missing or wrong.

A span lands on the run of words with the best total score. A word gains by its links into the span, and loses by its
links elsewhere. It also gains if links from spans often reach it, or words of its script, in the other pairs (a type
constraint, after Täckström et al. 2013). So a stray link is left out, and an unlinked part of a name is taken in.
"""

import unicodedata
from dataclasses import dataclass

import numpy as np

from kugiri.arrays import Array, Floats, Mask, ranges
from kugiri.corpus.span_tags import flattened
from kugiri.corpus.spans import Spans
from kugiri.labels import Labels
from kugiri.monitor import Monitor
from kugiri.parallel.links import Links
from kugiri.parallel.pairs import Bitext, Side
from kugiri.threads import over_blocks

WORD_COST = 0.15
REACH = 3
"""How many words a span may take in beyond its first and last links."""
_SPANS_AT_ONCE = 1 << 14


@dataclass(frozen=True, eq=False)
class Carried:
    """What became of the spans of a bitext's target, which is the language that has marks."""

    bitext: Bitext
    originals: Spans
    """On the target. None overlaps another."""
    spans: Spans
    """On the source. The group of each is the number of its original."""
    doubts: Floats
    """For each pair, the chance that the originals are wrong somewhere."""

    @property
    def arrivals(self) -> Floats:
        """The confidence that each original arrived with, or 0 if it was lost."""
        confidence = np.zeros(len(self.originals), np.float32)
        confidence[self.spans.groups] = self.spans.confidence
        return confidence

    def trust(self) -> Floats:
        """Return, for each pair, the confidence of its weakest part. It is 0 if an original was lost."""
        trust = 1 - self.doubts
        np.minimum.at(trust, pairs_at(self.bitext.target, self.originals.starts), self.arrivals)
        return trust


def pairs_at(side: Side, positions: Array) -> Array:
    return side.words.sentence_spans[1].searchsorted(positions, "right")


def carry_spans(bitext: Bitext, links: Links, marks: Spans, doubts: Floats, monitor: Monitor) -> Carried:
    """Carry spans from the target to the source. Of nested ones the outer goes, and of two that collide the surer.

    A span's confidence is its original's, times the geometric mean of how well each of the two is linked to the other.
    """
    words, back = bitext.source.words, links.swapped()
    firsts, stops, kept = flattened(bitext.target.words, marks)
    originals, bounds = marks.take(kept), back.source.searchsorted(np.stack([firsts, stops]))
    linked = np.flatnonzero(bounds[1] > bounds[0])
    if not len(linked):
        return Carried(bitext, originals, originals.take(linked), doubts)
    inside = ranges(*bounds)
    mass = _link_mass(back.target, back.probability, len(words))
    affinity = affinities(bitext.source, _link_mass(back.target[inside], back.probability[inside], len(words)))

    def land(start: int, stop: int) -> tuple[Array, ...]:
        some = linked[start:stop]
        return _landings(bitext.source, back, bounds[:, some], (stops - firsts)[some], mass, affinity)

    begins, ends, fits = map(np.concatenate, zip(*over_blocks(land, len(linked), monitor, _SPANS_AT_ONCE), strict=True))
    starts, confidence = words.starts[begins], originals.confidence[linked] * fits
    limits = np.where(fits > 0, words.ends[ends - 1], starts)
    rows = _surest(starts, limits, confidence)
    spans = Spans.of(starts[rows], limits[rows], originals.labels.take(linked[rows]), linked[rows], confidence[rows])
    return Carried(bitext, originals, spans, doubts)


def affinities(side: Side, marked: Floats) -> Floats:
    """Return how much more often than the average word, at 0.5, each token's word is marked in its other places."""
    scripts = Labels.of(map(_script, side.forms.values)).codes[side.forms.codes]
    capitals = np.array([value[:1].isupper() for value in side.spelt.values])[side.spelt.codes]
    kinds, forms = 2 * scripts + capitals, side.forms.codes
    usual = (np.bincount(kinds, marked) / (np.bincount(kinds) + 1))[kinds]
    rates = (np.bincount(forms, marked)[forms] - marked + usual) / np.bincount(forms)[forms]
    affinity: Floats = rates / np.maximum(rates + marked.mean(), 1e-9)
    return affinity


def best_runs(scores: Floats, lengths: Array) -> tuple[Array, Array]:
    """Return the start and the end of the run with the highest sum in each of some stretches, laid end to end."""
    origins, places = np.cumsum(lengths) - lengths, np.arange(len(scores))
    steps = np.round(scores * 1024).astype(np.int64)
    walls = np.zeros(len(steps), np.int64)
    walls[origins[1:]] = np.add.reduceat(np.abs(steps), origins)[:-1]  # No run gains by crossing one.
    before = np.cumsum(steps - walls) - steps
    lowest = np.minimum.accumulate(before)
    sums = before + steps - lowest
    is_best = sums == np.repeat(np.maximum.reduceat(sums, origins), lengths)
    lasts = np.minimum.reduceat(np.where(is_best, places, len(places)), origins)
    return np.maximum.accumulate(np.where(before == lowest, places, 0))[lasts], lasts + 1


def _landings(
    side: Side, links: Links, bounds: Array, sizes: Array, mass: Floats, affinity: Floats
) -> tuple[Array, Array, Floats]:
    """Return the first word, the word after the last, and the fit of spans that have these links and sizes."""
    counts, own = bounds[1] - bounds[0], ranges(*bounds)
    heads, owners = np.cumsum(counts) - counts, np.repeat(np.arange(len(counts)), counts)
    tokens, chances, sentences = links.target[own], links.probability[own], side.words.sentences
    pairs = side.pairs_of(tokens[heads])
    lows = np.maximum(np.minimum.reduceat(tokens, heads) - REACH, sentences[pairs])
    highs = np.minimum(np.maximum.reduceat(tokens, heads) + 1 + REACH, sentences[pairs + 1])

    near = ranges(lows, highs)
    shifts = np.cumsum(highs - lows) - highs
    within = _link_mass(tokens + shifts[owners], chances, len(near))
    scores = 2 * affinity[near] * within - (mass[near] - within) + (affinity[near] - 0.5) - WORD_COST
    begins, ends = best_runs(scores, highs - lows)

    filled = np.diff(np.append(0, np.cumsum(within))[np.stack([begins, ends])], axis=0)[0] / (ends - begins)
    begins, ends = begins - shifts, ends - shifts
    landed = chances * ((begins[owners] <= tokens) & (tokens < ends[owners]))
    word_heads = np.flatnonzero(np.diff(links.source[own], prepend=-1))
    covered = np.bincount(owners[word_heads], np.minimum(np.add.reduceat(landed, word_heads), 1)) / sizes
    return begins, ends, np.sqrt((filled * covered).clip(0, 1))


def _link_mass(tokens: Array, chances: Floats, count: int) -> Floats:
    mass: Floats = np.minimum(np.bincount(tokens, chances, count), 1)
    return mass


def _surest(starts: Array, ends: Array, confidence: Floats) -> Mask:
    """Return which spans are not empty, and overlap none that is surer."""
    ranks, lengths = np.argsort(np.argsort(-confidence, kind="stable")), ends - starts
    owners, positions = np.repeat(np.arange(len(ranks)), lengths), ranges(starts, ends)
    best = np.full(ends.max(), len(ranks), np.int32)
    np.minimum.at(best, positions, ranks[owners].astype(np.int32))
    beaten = np.bincount(owners, best[positions] < ranks[owners], len(ranks)) > 0
    surest: Mask = (lengths > 0) & ~beaten
    return surest


def _script(word: str) -> str:
    letter = word[:1] or " "
    return unicodedata.name(letter, "").partition(" ")[0] if letter.isalpha() else unicodedata.category(letter)[0]
