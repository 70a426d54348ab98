"""The words that a cue could take in, read outwards from it, and the spans that cues and scopes make."""

from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Ints, Mask, ranges
from kugiri.corpus.spans import Spans
from kugiri.labels import Labels
from kugiri.negation.annotations import CUE, LABELS, SCOPE
from kugiri.negation.cues import Cues
from kugiri.negation.words import Words

REACH = 60
"""How many words a scope can have on each side of its cue."""


class Chains(NamedTuple):
    """For each cue, the words before it from the nearest on, and then those after it. A link is one such word."""

    bounds: Ints
    """The first link of each chain that has any, then the number of links."""
    cues: Ints
    sides: Ints
    """-1 before the cue, and 1 after it."""
    distances: Ints
    """From 1."""
    tokens: Ints

    @classmethod
    def of(cls, words: Words, cues: Cues) -> Self:
        origins = np.column_stack([cues.tokens[:, 0], cues.first_run_ends])
        firsts, stops = words.sentences_at(origins[:, 0])
        lengths = np.minimum(np.column_stack([origins[:, 0] - firsts, stops - 1 - origins[:, 1]]), REACH).ravel()
        chains = np.repeat(np.arange(len(lengths)), lengths)
        distances, sides = ranges(np.ones_like(lengths), lengths + 1), chains % 2 * 2 - 1
        bounds = np.append(0, np.cumsum(lengths[lengths > 0]))
        parts = bounds, chains // 2, sides, distances, origins.ravel()[chains] + sides * distances
        return cls(*(part.astype(np.int32) for part in parts))

    @property
    def openings(self) -> Array:
        """The first link of each link's chain."""
        return np.arange(len(self.tokens)) - self.distances + 1

    def in_cue(self, cues: Cues) -> Mask:
        """Which links are later words of their own cue, as "nor" is."""
        return (cues.tokens[self.cues] == self.tokens[:, None]).any(1)

    def passed(self, values: Array) -> Array:
        """Return the sum of the values of the links between each one and its cue."""
        before = np.cumsum(values.astype(np.int64)) - values
        return before - before[self.openings]

    def last_passed(self, chosen: Mask) -> Array:
        """Return the token of the nearest chosen link on the way back to the cue, or -1."""
        links = np.roll(np.maximum.accumulate(np.where(chosen, np.arange(len(chosen)), -1)), 1)
        return np.where((links >= self.openings) & (self.distances > 1), self.tokens[links], -1)

    def next_ahead(self, chosen: Mask) -> Array:
        """Return the token of the nearest chosen link further out, or -1."""
        count = len(chosen)
        links = np.roll(np.minimum.accumulate(np.where(chosen, np.arange(count), count)[::-1])[::-1], -1)
        own = (links > np.arange(count)) & (np.append(self.openings, -1)[links] == self.openings)
        return np.where(own, self.tokens.take(links, mode="clip"), -1)


def negation_spans_of(words: Words, cues: Cues, chains: Chains, inside: Mask, *, covers_cue: bool) -> Spans:
    """Return cues with their scopes. An affix always negates its stem. A group is the position of its cue."""
    starts, ends = words.layer.starts, words.layer.ends
    numbers, places = np.nonzero(np.diff(cues.tokens, prepend=-1))
    tokens, affixes, is_affix = cues.tokens[numbers, places], cues.affixes[numbers], cues.is_affix[numbers]
    cue_starts = np.minimum(starts[tokens] + affixes[:, 0], ends[tokens] - 1)
    cue_ends = np.where(is_affix, np.minimum(starts[tokens] + affixes[:, 1], ends[tokens]), ends[tokens])
    inside = inside & ~chains.in_cue(cues)
    own = np.stack([numbers, tokens, starts[tokens], ends[tokens]])
    if not covers_cue:
        leads = cue_starts == starts[tokens]
        own[2:] = np.where(leads, [cue_ends, ends[tokens]], [starts[tokens], cue_starts])
    others = np.stack([chains.cues, chains.tokens, starts[chains.tokens], ends[chains.tokens]])[:, inside]
    marked = _runs(words, np.stack([numbers, tokens, cue_starts, cue_ends]))
    scopes = _runs(words, np.hstack([own[:, own[3] > own[2]], others]))
    owners, span_starts, span_ends = np.hstack([marked, scopes])
    labels = Labels(LABELS, np.repeat(np.array([CUE, SCOPE], np.int32), [marked.shape[1], scopes.shape[1]]))
    return Spans.of(span_starts, span_ends, labels, cue_starts[places == 0][owners])


def _runs(words: Words, pieces: Array) -> Array:
    """Join pieces of words (rows: cue, token, start, end) that follow one another. Return rows: cue, start, end."""
    cues, tokens, starts, ends = pieces[:, np.lexsort(pieces[1::-1])]
    opens = np.ones(len(cues), bool)
    opens[1:] = (np.diff(cues) != 0) | (np.diff(tokens) != 1) | (ends != words.layer.ends[tokens])[:-1]
    opens |= starts != words.layer.starts[tokens]
    return np.stack([cues[opens], starts[opens], ends[np.roll(opens, -1)]])
