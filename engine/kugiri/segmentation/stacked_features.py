"""What the stacked classifier sees of a gap.

It sees the strings round the gap, as KyTea does (Neubig, Nakata and Mori 2011), what the base cuts made of
them, their statistics in the raw text, and the words of the gold.
"""

from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import prefetch, unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.learning.linear.slot_rows import SlotRows
from kugiri.segmentation.characters import KIND_COUNT
from kugiri.segmentation.gold_words import GoldWords, gold_rate
from kugiri.segmentation.lattice import LONGEST_WORD, UNIQUE, Lattice
from kugiri.segmentation.method import UNKNOWN
from kugiri.segmentation.pieces import Pieces, pieces_at
from kugiri.structures.span_table import mix

FEATURES = 1 << 22
SPARSE_SLOTS = 38
DENSE_COUNT = 30
PRIOR = 0
"""The dense column of the gap's log odds before any gold."""
_LEFT_ENTROPY, _RIGHT_ENTROPY, _LOG_COUNT = range(3)

_GRAMS, _KINDS, _PIECES, _GOLD = 0, 15, 21, 35
"""Where each group of sparse slots begins."""
_PIECE_COLUMNS, _STRING_COLUMNS, _GOLD_COLUMNS, _BIAS = 3, 13, 26, 29
_CENTRING_GAPS = 10_000
_AHEAD = 8


class Evidence(NamedTuple):
    """All that is known of some clauses without gold."""

    units: Ints
    kinds: Array
    strings: Ints
    facts: Floats
    """For each string, its branching entropies and log count. The last row is that of UNIQUE."""
    cuts: Array
    uses: Ints
    """What `string_uses` counts under the cuts."""
    priors: Floats
    """For each gap, the log odds of a cut. Their signs are the cuts."""
    centre: Floats
    """What is taken from each dense column."""


def string_facts(lattice: Lattice) -> Floats:
    facts = np.zeros((len(lattice.counts) + 1, 4), np.float32)
    facts[:-1, _LEFT_ENTROPY], facts[:-1, _RIGHT_ENTROPY] = lattice.left_entropies, lattice.right_entropies
    facts[:-1, _LOG_COUNT] = np.log(lattice.counts, dtype=np.float32)
    return facts


def centred(evidence: Evidence, gaps: Ints) -> Evidence:
    """Return the evidence with the means of its statistics as their centre."""
    unknown = np.full(len(evidence.units), UNKNOWN, np.int8)
    no_gold = GoldWords(unknown, np.zeros((len(evidence.facts), 2), np.int32))
    dense = describe(evidence, no_gold, gaps[:: len(gaps) // _CENTRING_GAPS + 1].copy()).dense
    centre = dense.sum(axis=0) / np.float32(max(len(dense), 1))
    centre[[PRIOR, _BIAS]] = 0
    return evidence._replace(centre=centre)


def describe(evidence: Evidence, gold: GoldWords, gaps: Ints) -> SlotRows:
    examples = SlotRows(np.empty((len(gaps), SPARSE_SLOTS), np.int32), np.zeros((len(gaps), DENSE_COUNT), np.float32))
    _describe(evidence, gold, gaps, examples)
    return examples


@inline
def feature(slot: int, one: int, other: int) -> int:
    return mix(mix(wide(slot) << 32, wide(one)), wide(other)) >> 40 & (FEATURES - 1)


@kernel
def _describe(evidence: Evidence, gold: GoldWords, gaps: Ints, examples: SlotRows) -> None:
    units = evidence.units
    for example in range(len(gaps)):
        gap, sparse, dense = wide(gaps[example]), examples.sparse[example], examples.dense[example]
        _fetch(evidence, gold, min(gap + _AHEAD, len(units) - 1))
        first, stop = gap - 1, gap + 1  # the clause's edges, if they are within reach
        while units[unsigned(first)] != 0 and gap - first <= LONGEST_WORD:
            first -= 1
        while units[unsigned(stop)] != 0 and stop - gap < LONGEST_WORD:
            stop += 1
        pieces = pieces_at(evidence.strings, evidence.uses, evidence.cuts, gap)
        _grams(evidence.strings, first, gap, stop, sparse)
        kinds = _kinds(evidence, first, gap, stop, sparse)
        _piece_features(evidence, pieces, gap, kinds, sparse)
        _piece_statistics(evidence, pieces, gap, dense)
        _string_statistics(evidence, first, gap, stop, dense)
        _gold_words(evidence, gold, first, gap, stop, kinds, sparse, dense)
        dense[_BIAS] = 1
        for column in range(DENSE_COUNT):
            dense[column] -= evidence.centre[column]


@inline
def _fetch(evidence: Evidence, gold: GoldWords, position: int) -> None:
    for last in range(1, 4):
        string = wide(evidence.strings[unsigned(position), last])
        prefetch(evidence.facts, 4 * string)
        prefetch(evidence.uses, 4 * string)
        prefetch(gold.counts, 2 * string)


@inline
def _grams(strings: Ints, first: int, gap: int, stop: int, sparse: Ints) -> None:
    slot = _GRAMS
    for length in range(1, 4):
        for start in range(gap - 3, gap + 4 - length):
            inside = first <= start and start + length - 1 <= stop
            sparse[slot] = feature(slot, wide(strings[unsigned(start), length - 1]) if inside else UNIQUE - 1, 0)
            slot += 1


@inline
def _kinds(evidence: Evidence, first: int, gap: int, stop: int, sparse: Ints) -> int:
    """Also return the pair of kinds beside the gap. A kind takes three bits."""
    pattern = 0
    for position in range(gap - 3, gap + 3):
        pattern = pattern * KIND_COUNT + evidence.kinds[unsigned(min(max(position, first), stop))]
    for slot, (one, other) in enumerate(
        (
            (pattern >> 6 & 63, 0),
            (pattern >> 3 & 4095, 0),
            (pattern >> 6, 0),
            (pattern & 4095, 0),
            (wide(evidence.units[unsigned(gap - 1)]), pattern >> 6 & 7),
            (wide(evidence.units[unsigned(gap)]), pattern >> 9 & 7),
        ),
        _KINDS,
    ):
        sparse[slot] = feature(slot, one, other)
    return pattern >> 6 & 63


@inline
def _octaves(count: float) -> int:
    return int(np.log2(np.float32(count)))


@inline
def _piece_features(evidence: Evidence, pieces: Pieces, gap: int, kinds: int, sparse: Ints) -> None:
    cut, before, after = wide(evidence.cuts[gap]), wide(evidence.units[gap - 1]), wide(evidence.units[gap])
    left, right = min(pieces.left_length, 6), min(pieces.right_length, 6)
    lengths, short_lengths = left * 8 + right, min(left, 3) * 4 + min(right, 3)
    frequencies = _octaves(pieces.left_words + 1) // 2 * 16 + _octaves(pieces.right_words + 1) // 2
    freedoms = int(pieces.left_freedom * 4) * 8 + int(pieces.right_freedom * 4)
    for slot, (one, other) in enumerate(
        (
            (int(np.floor(evidence.priors[gap] / 2)), kinds),
            (pieces.left, left * 2 + cut),
            (pieces.right, right * 2 + cut),
            (pieces.joined, left * 2 + cut),
            (pieces.left, right * 64 + kinds),
            (pieces.right, left * 64 + kinds),
            (lengths, kinds * 2 + cut),
            (after, right * 2 + cut),
            (before, left * 2 + cut),
            (after, left * 2 + cut),
            (before, right * 2 + cut),
            (_octaves(pieces.pairings), lengths * 2 + cut),
            (frequencies, short_lengths * 2 + cut),
            (freedoms, (min(left, 2) * 4 + min(right, 2)) * 2 + cut),
        ),
        _PIECES,
    ):
        sparse[slot] = feature(slot, one, other)


@inline
def _piece_statistics(evidence: Evidence, pieces: Pieces, gap: int, dense: Floats) -> None:
    priors = evidence.priors
    dense[PRIOR], dense[1], dense[2] = priors[gap] / 4, priors[gap - 1] / 8, priors[gap + 1] / 8
    own = dense[_PIECE_COLUMNS:]
    own[0], own[1] = np.sqrt(pieces.left_freedom) * 2 - 1, np.sqrt(pieces.right_freedom) * 2 - 1
    own[2] = 2 * pieces.pairings / (pieces.left_words + pieces.pairings + 1) - 0.6
    own[3] = 2 * pieces.pairings / (pieces.right_words + pieces.pairings + 1) - 0.6
    for side, string in enumerate((pieces.left, pieces.right, pieces.joined)):
        own[4 + 2 * side] = evidence.facts[string, _LEFT_ENTROPY] / 3
        own[5 + 2 * side] = evidence.facts[string, _RIGHT_ENTROPY] / 3


@inline
def _string_statistics(evidence: Evidence, first: int, gap: int, stop: int, dense: Floats) -> None:
    """The mutual information across the gap, and the count and the entropy towards it of the strings beside it."""
    strings, facts, own = evidence.strings, evidence.facts, dense[_STRING_COLUMNS:]
    for last in range(3):
        before = strings[gap - 1 - last, last] if gap - 1 - last > first else UNIQUE
        after = strings[gap, last] if gap + last < stop else UNIQUE
        own[1 + 4 * last], own[2 + 4 * last] = facts[before, _RIGHT_ENTROPY] / 2, facts[before, _LOG_COUNT] / 4
        own[3 + 4 * last], own[4 + 4 * last] = facts[after, _LEFT_ENTROPY] / 2, facts[after, _LOG_COUNT] / 4
    own[0] = facts[strings[gap - 1, 1], _LOG_COUNT] / 2 - 2 * (own[2] + own[4])


@inline
def _gold_words(
    evidence: Evidence, gold: GoldWords, first: int, gap: int, stop: int, kinds: int, sparse: Ints, dense: Floats
) -> None:
    """The longest words of the gold that end at the gap, begin at it, and span it."""
    ending = beginning = spanning = 0
    for start in range(first + 1, gap + 1):
        for end in range(max(start + 1, gap), min(start + LONGEST_WORD, stop) + 1):
            string = evidence.strings[unsigned(start), unsigned(end - start - 1)]
            if string == UNIQUE or gold.counts[unsigned(string), 1] == 0:
                break
            rate = gold_rate(gold, evidence.units, string, start, end)
            column = _GOLD_COLUMNS + (0 if end == gap else 1 if start == gap else 2)
            dense[column] = max(dense[column], rate * min(end - start, 4) / 2)
            if rate > 0.25:
                ending = max(ending, end - start) if end == gap else ending
                beginning = max(beginning, end - start) if start == gap else beginning
                spanning = max(spanning, end - start) if start < gap < end else spanning
    cut = wide(evidence.cuts[gap])
    sparse[_GOLD] = feature(_GOLD, min(ending, 4) * 8 + min(beginning, 4), min(spanning, 4))
    sparse[_GOLD + 1] = feature(_GOLD + 1, spanning, cut)
    sparse[_GOLD + 2] = feature(_GOLD + 2, min(ending, 3) * 4 + min(beginning, 3), kinds * 2 + cut)
