"""Learns from gold: a classifier of gaps, stacked on the cuts that were learned without it.

It sees the strings round a gap, as KyTea does (Neubig, Nakata and Mori 2011), and also what the unsupervised
method made of them. So a few gold sentences teach it where that method and the gold differ in kind.
"""

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.intrinsics import wide
from kugiri.jit import inline, kernel
from kugiri.learning import logistic
from kugiri.monitor import Monitor
from kugiri.segmentation.characters import KIND_COUNT
from kugiri.segmentation.clauses import Clauses
from kugiri.segmentation.gap_features import DENSE_COUNT
from kugiri.segmentation.lattice import LONGEST_WORD, UNIQUE, Lattice
from kugiri.segmentation.method import UNKNOWN, Sample
from kugiri.segmentation.pieces import pieces_at, string_uses
from kugiri.structures.span_table import mix
from kugiri.threads import blocks, over_blocks

_FEATURES = 1 << 22
_SPARSE_SLOTS = 38
_MORE_DENSE = 16
_ANCHORS = 150
"""Gaps labelled by the unsupervised cuts, without which one gold sentence makes the whole text worse."""
_PASSES = 5
_RATE = 0.12
_GAPS_AT_ONCE = 1 << 15


def corrected_shares(
    sample: Sample,
    gaps: Ints,
    examples: logistic.Examples,
    shares: Floats,
    generator: np.random.Generator,
    monitor: Monitor,
) -> Floats:
    """Return each gap's probability of a cut, given the gold. `examples` describe `gaps` as the rounds saw them."""
    clauses, lattice, known = sample.clauses, sample.lattice, sample.known_cuts
    cuts = (shares > 0.5).astype(np.uint8)
    uses, gold_words = string_uses(lattice, cuts), np.zeros((len(lattice.counts) + 1, 2), np.int32)
    _count_gold(clauses, lattice.strings, known, gold_words)

    def describe(chosen: Array) -> logistic.Examples:
        dense = np.zeros((len(chosen), DENSE_COUNT + _MORE_DENSE), np.float32)
        dense[:, _MORE_DENSE:] = examples.dense[chosen]
        described = logistic.Examples(np.empty((len(chosen), _SPARSE_SLOTS), np.int32), dense)
        _describe(clauses, lattice, uses, gold_words, known, shares, cuts, gaps[chosen], described)
        return described

    labelled, unlabelled = np.flatnonzero(known[gaps] != UNKNOWN), np.flatnonzero(known[gaps] == UNKNOWN)
    anchors = generator.choice(unlabelled, min(_ANCHORS, len(unlabelled)), replace=False)
    training = describe(np.concatenate([labelled, anchors]))
    targets = np.concatenate([known[gaps[labelled]], cuts[gaps[anchors]]]).astype(np.float32)
    weights = logistic.untrained(_FEATURES, DENSE_COUNT + _MORE_DENSE)
    for done in range(_PASSES):
        order = generator.permutation(len(targets)).astype(np.int32)
        for start, stop in blocks(len(order), _GAPS_AT_ONCE):
            monitor.progress(0.6 * done / _PASSES)
            logistic.train(weights, training, targets, order[start:stop], _RATE)

    corrected = shares.copy()
    corrected[gaps[labelled]] = targets[: len(labelled)]

    def predict(start: int, stop: int) -> None:
        logits = np.empty(stop - start, np.float32)
        logistic.predict(weights, describe(unlabelled[start:stop]), 0, len(logits), logits)
        corrected[gaps[unlabelled[start:stop]]] = (1 + np.tanh(logits / 2)) / 2

    over_blocks(predict, len(unlabelled), monitor.part(0.6, 1), _GAPS_AT_ONCE)
    return corrected


@inline
def _is_gold_word(units: Ints, known: Array, start: int, end: int) -> bool:
    whole = known[start] == 1 and (known[end] == 1 or units[end] == 0)
    for gap in range(start + 1, end):
        whole = whole and known[gap] == 0
    return whole


@kernel
def _count_gold(clauses: Clauses, strings: Ints, known: Array, gold_words: Ints) -> None:
    """Count how often each string is a gold word, and how often it occurs in gold at all."""
    for start in range(len(known)):
        for last in range(LONGEST_WORD):
            string = strings[start, last]
            if string == UNIQUE or known[start + last] == UNKNOWN:
                break
            gold_words[string, 0] += _is_gold_word(clauses.units, known, start, start + last + 1)
            gold_words[string, 1] += 1


@inline
def _gold_rate(units: Ints, strings: Ints, gold_words: Ints, known: Array, start: int, end: int) -> float:
    """Return the share of a string's occurrences in gold, this one apart, in which it is a word."""
    string = strings[start, end - start - 1]
    words, seen = gold_words[string, 0], gold_words[string, 1]
    if words and known[start] != UNKNOWN:
        words, seen = words - _is_gold_word(units, known, start, end), seen - 1
    return words / (seen + 0.5)


@inline
def _feature(slot: int, one: int, other: int, third: int) -> int:
    return mix(mix(mix(mix(0, slot), one), other), third) >> 40 & (_FEATURES - 1)


@kernel
def _describe(
    clauses: Clauses,
    lattice: Lattice,
    uses: Ints,
    gold_words: Ints,
    known: Array,
    shares: Floats,
    cuts: Array,
    gaps: Ints,
    examples: logistic.Examples,
) -> None:
    units, kinds, strings = clauses.units, clauses.kinds, lattice.strings
    for example, gap in enumerate(gaps):
        sparse, dense = examples.sparse[example], examples.dense[example]
        first, stop = gap - 1, gap + 1  # the clause's edges, if they are within reach
        while units[first] != 0 and gap - first <= LONGEST_WORD:
            first -= 1
        while units[stop] != 0 and stop - gap < LONGEST_WORD:
            stop += 1

        slot = 0
        for length in range(1, 4):
            for start in range(gap - 3, gap + 4 - length):
                inside = first <= start and start + length - 1 <= stop
                sparse[slot] = _feature(slot, strings[start, length - 1] if inside else UNIQUE - 1, 0, 0)
                slot += 1
        pattern = 0
        for position in range(gap - 3, gap + 3):
            pattern = pattern * KIND_COUNT + kinds[min(max(position, first), stop)]
        pair_of_kinds = pattern >> 6 & 63

        # The longest words of the gold that end at the gap, begin at it, and span it.
        ending = beginning = spanning = 0
        for start in range(first + 1, gap + 1):
            for end in range(max(start + 1, gap), min(start + LONGEST_WORD, stop) + 1):
                if strings[start, end - start - 1] == UNIQUE:
                    break
                rate = _gold_rate(units, strings, gold_words, known, start, end)
                side = 0 if end == gap else 1 if start == gap else 2
                dense[side] = max(dense[side], rate * min(end - start, 4) / 2)
                if rate > 0.25:
                    ending = max(ending, end - start) if side == 0 else ending
                    beginning = max(beginning, end - start) if side == 1 else beginning
                    spanning = max(spanning, end - start) if side == 2 else spanning

        pieces, cut = pieces_at(strings, uses, cuts, gap), wide(cuts[gap])
        left, right = min(pieces.left_length, 6), min(pieces.right_length, 6)
        left_class, right_class = int(np.log2(pieces.left_words + 1) / 2), int(np.log2(pieces.right_words + 1) / 2)
        for one, other, third in (
            (pair_of_kinds, 0, 0),
            (pattern >> 3 & 4095, 0, 0),
            (pattern >> 6, 0, 0),
            (pattern & 4095, 0, 0),
            (wide(units[gap - 1]), pattern >> 6 & 7, 0),
            (wide(units[gap]), pattern >> 9 & 7, 0),
            (int(shares[gap] * 4 + 0.5), pair_of_kinds, 0),
            (pieces.left, left, cut),
            (pieces.right, right, cut),
            (pieces.joined, left, cut),
            (pieces.left, right, pair_of_kinds),
            (pieces.right, left, pair_of_kinds),
            (left * 8 + right, pair_of_kinds, cut),
            (wide(units[gap]), right, cut),
            (wide(units[gap - 1]), left, cut),
            (wide(units[gap]), left, cut),
            (wide(units[gap - 1]), right, cut),
            (int(np.log2(pieces.pairings)), left * 8 + right, cut),
            (left_class * 16 + right_class, min(left, 3) * 4 + min(right, 3), cut),
            (int(pieces.left_freedom * 4) * 8 + int(pieces.right_freedom * 4), min(left, 2) * 4 + min(right, 2), cut),
            (min(ending, 4), min(beginning, 4), min(spanning, 4)),
            (spanning, cut, 0),
            (min(ending, 3) * 4 + min(beginning, 3), cut, pair_of_kinds),
        ):
            sparse[slot] = _feature(slot, one, other, third)
            slot += 1

        dense[3], dense[4], dense[5] = 2 * shares[gap] - 1, shares[gap - 1] - 0.5, shares[gap + 1] - 0.5
        dense[6], dense[7] = np.sqrt(pieces.left_freedom) * 2 - 1, np.sqrt(pieces.right_freedom) * 2 - 1
        dense[8] = 2 * pieces.pairings / (pieces.left_words + pieces.pairings + 1) - 0.6
        dense[9] = 2 * pieces.pairings / (pieces.right_words + pieces.pairings + 1) - 0.6
        for column, string in enumerate((pieces.left, pieces.right, pieces.joined)):
            if string != UNIQUE:
                dense[10 + 2 * column] = lattice.left_entropies[string] / 3
                dense[11 + 2 * column] = lattice.right_entropies[string] / 3
