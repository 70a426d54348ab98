"""The base measure of NPYLM: hierarchical Pitman-Yor trigrams of units (Mochihashi, Yamada and Ueda 2009).

Unit 0 stands before and after each word. The context of a trigram is the row of its first two units' tally,
which lives exactly as long as the trigram's restaurant has customers.
"""

from typing import NamedTuple

from kugiri.arrays import Floats, Ints
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import inline, kernel
from kugiri.learning.random import RandomState
from kugiri.learning.seating import Seating, first_tally, predict, seat, unseat
from kugiri.segmentation.clauses import Clauses
from kugiri.segmentation.lattice import LONGEST_WORD

UNIGRAM, BIGRAM, TRIGRAM = range(3)
# A unit's chance as a word's first, second or later one, and that of the end after it as the only or a later one.
_FIRST, _SECOND, _LATER, _END_ALONE, _END_LATER = range(5)
STEP_COUNT = 5


class Speller(NamedTuple):
    seating: Seating
    unit_count: int
    lengths: Ints
    """How many of the words spelt have each kind of first unit and each length, less one."""
    corrections: Floats
    """What to multiply by, for the same."""


@kernel
def add_spelling(speller: Speller, clauses: Clauses, start: int, end: int, random: RandomState) -> None:
    seating, label, base = speller.seating, wide(0), 1 / speller.unit_count
    speller.lengths[clauses.kinds[start], end - start - 1] += 1
    previous, pair = wide(0), wide(0)
    for position in range(start, end + 1):
        unit = wide(clauses.units[position]) if position < end else 0
        unigram = predict(seating, wide(UNIGRAM), wide(0), label, unit, base)
        bigram = predict(seating, wide(BIGRAM), previous, label, unit, unigram)
        for level, context, parent in (TRIGRAM, pair, bigram), (BIGRAM, previous, unigram), (UNIGRAM, 0, base):
            if (level != TRIGRAM or position > start) and not seat(
                seating, level, context, label, unit, parent, random
            ):
                break
        previous, pair = unit, _pair(seating, previous, unit)


@kernel
def remove_spelling(speller: Speller, clauses: Clauses, start: int, end: int, random: RandomState) -> None:
    seating, units = speller.seating, clauses.units
    speller.lengths[clauses.kinds[start], end - start - 1] -= 1
    for position in range(end, start - 1, -1):  # From the right, so that each context outlives its use.
        unit = wide(units[position]) if position < end else 0
        previous = wide(units[position - 1]) if position > start else 0
        pair = _pair(seating, wide(units[position - 2]) if position > start + 1 else 0, previous)
        for level, context in (TRIGRAM, pair), (BIGRAM, previous), (UNIGRAM, 0):
            if (level != TRIGRAM or position > start) and not unseat(seating, level, context, wide(0), unit, random):
                break


@kernel
def spell_clause(speller: Speller, clauses: Clauses, first: int, stop: int, steps: Floats, spelt: Floats) -> None:
    """Set `spelt[end, length - 1]` for each word of the units from `first` to `stop`, with `end` counted from `first`.

    All the words are products of five probabilities at each unit, which are looked up once and kept in `steps`.
    """
    _find_steps(speller, clauses.units, first, stop, steps)
    for start in range(stop - first):
        kind, probability = unsigned(clauses.kinds[unsigned(first + start)]), 1.0
        for last in range(min(LONGEST_WORD, stop - first - start)):
            probability *= steps[unsigned(start + last), unsigned(min(last, _LATER))]
            ending = steps[unsigned(start + last), _END_LATER if last else _END_ALONE]
            spelt[unsigned(start + last + 1), last] = probability * ending * speller.corrections[kind, last]


@kernel
def _find_steps(speller: Speller, units: Ints, first: int, stop: int, steps: Floats) -> None:
    seating, base, none = speller.seating, 1 / speller.unit_count, wide(0)
    any_end = predict(seating, wide(UNIGRAM), none, none, none, base)
    previous, opening, pair = none, none, none
    for place in range(stop - first):
        unit = wide(units[unsigned(first + place)])
        unigram = predict(seating, wide(UNIGRAM), none, none, unit, base)
        bigram = predict(seating, wide(BIGRAM), previous, none, unit, unigram)
        steps[place, _FIRST] = predict(seating, wide(BIGRAM), none, none, unit, unigram)
        steps[place, _SECOND] = predict(seating, wide(TRIGRAM), opening, none, unit, bigram)
        steps[place, _LATER] = predict(seating, wide(TRIGRAM), pair, none, unit, bigram)
        previous, opening, pair = unit, _pair(seating, none, unit), _pair(seating, previous, unit)
        end = predict(seating, wide(BIGRAM), unit, none, none, any_end)
        steps[place, _END_ALONE] = predict(seating, wide(TRIGRAM), opening, none, none, end)
        steps[place, _END_LATER] = predict(seating, wide(TRIGRAM), pair, none, none, end)


@inline
def _pair(seating: Seating, previous: int, unit: int) -> int:
    """Return the context that two units make. That of an unseen pair, 0, never has customers."""
    return first_tally(seating, wide(BIGRAM), previous, unit)
