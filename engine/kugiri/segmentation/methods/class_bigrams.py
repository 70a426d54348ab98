"""Class bigrams: a Pitman-Yor restaurant labelled with each previous class, over one parent with a uniform base.

Among `count` classes, a clause begins after the class numbered `count`.
"""

from kugiri.arrays import Floats
from kugiri.intrinsics import wide
from kugiri.jit import kernel
from kugiri.learning.random import RandomState
from kugiri.learning.seating import ALL, Seating, collect_flow, divide_flow, first_tally, predict, seat, unseat

_UNIGRAM, _BIGRAM = range(2)


@kernel
def add_transition(classes: Seating, count: int, previous: int, label: int, random: RandomState) -> None:
    unigram = predict(classes, wide(_UNIGRAM), wide(0), wide(0), label, 1 / count)
    if seat(classes, wide(_BIGRAM), wide(0), previous, label, unigram, random):
        seat(classes, wide(_UNIGRAM), wide(0), wide(0), label, 1 / count, random)


@kernel
def remove_transition(classes: Seating, previous: int, label: int, random: RandomState) -> None:
    if unseat(classes, wide(_BIGRAM), wide(0), previous, label, random):
        unseat(classes, wide(_UNIGRAM), wide(0), wide(0), label, random)


@kernel
def fill_transitions(classes: Seating, transitions: Floats, backing_off: Floats, per_weight: Floats) -> None:
    """Set `transitions[class, previous class]`. The other two arrays are scratch, as long as its rows."""
    count, level = len(transitions), wide(_BIGRAM)
    for previous in range(count + 1):
        backing_off[previous] = 1
    divide_flow(classes, level, first_tally(classes, level, wide(0), wide(ALL)), backing_off, per_weight)
    for label in range(count):
        unigram = predict(classes, wide(_UNIGRAM), wide(0), wide(0), label, 1 / count)
        for previous in range(count + 1):
            transitions[label, previous] = backing_off[previous] * unigram
        collect_flow(classes, level, first_tally(classes, level, wide(0), label), per_weight, transitions[label])
