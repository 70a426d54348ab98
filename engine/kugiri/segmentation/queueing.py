"""Chooses the sentences that will teach the most for the characters that must be read."""

import heapq

import numpy as np

from kugiri.arrays import Array, Floats, Ints

_OVERHEAD = 15
"""What it costs to turn to another sentence, in characters."""
_LEAST_REACH = 0.05
"""What a lesson is worth if nothing else in the text depends on it."""
_REPEAT = 0.3
"""What is left of a lesson once a chosen sentence teaches it."""
_SHORTLIST = 20


def best_sentences(doubts: Floats, lessons: Ints, decided: Ints, starts: Array, ends: Array, count: int) -> Ints:
    """Return the numbers of up to `count` spans, best first.

    Each position has a doubt and the number of its lesson, which like gaps share. A lesson is worth the doubt
    that it has all over the text, and less the more often it has been taught by a decided or a chosen gap.
    """
    worth = (np.bincount(lessons, doubts) + _LEAST_REACH).astype(np.float32)
    taught, times = np.unique(lessons[decided], return_counts=True)
    worth[taught] /= np.sqrt(1 + times)
    # The root favours mild doubts: the greatest are often oddities, and the classifier is surer than it should be.
    chances, costs = np.sqrt(doubts), ends - starts + _OVERHEAD
    totals = np.zeros(len(lessons) + 1)
    np.cumsum((chances * worth[lessons]).astype(float), out=totals[1:])  # Converting as it sums would hold the GIL.
    bounds = (totals[ends] - totals[starts]) / costs
    heap = [(-bounds[span], span) for span in np.argsort(-bounds, kind="stable")[: _SHORTLIST * count].tolist()]

    # Worth only falls, so an old gain is a bound, and only the top need be looked at again (Minoux 1978).
    chosen: list[int] = []
    while heap and len(chosen) < count:
        span = heapq.heappop(heap)[1]
        own = slice(starts[span], ends[span])
        distinct, firsts = np.unique(lessons[own], return_index=True)
        entry = -float(chances[own][firsts] @ worth[distinct]) / costs[span], span
        if heap and entry > heap[0]:
            heapq.heappush(heap, entry)
        else:
            chosen.append(span)
            worth[distinct] *= _REPEAT
    return np.array(chosen, np.int32)
