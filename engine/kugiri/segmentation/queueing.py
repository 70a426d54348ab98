"""Chooses the sentences that will teach the most for the characters that must be read."""

import heapq

import numpy as np

from kugiri.arrays import Array, Floats, Ints

_OVERHEAD = 5
"""What it costs to turn to another sentence, in characters."""
_SPREAD = 0.3
_REPEAT = 0.3
"""What is left of a lesson once a chosen sentence teaches it."""
_SHORTLIST = 20


def best_sentences(doubts: Floats, lessons: Ints, starts: Array, ends: Array, count: int) -> Ints:
    """Return the numbers of up to `count` spans, best first.

    Each position has a doubt and the number of its lesson, which like gaps share. A doubt is worth more if
    its lesson is doubted all over the text, and less each time that a sentence with that lesson is chosen.
    """
    worth = ((1 + np.bincount(lessons, doubts)) ** _SPREAD).astype(np.float32)
    costs = ends - starts + _OVERHEAD
    totals = np.append(0, np.cumsum(doubts * worth[lessons], dtype=float))
    bounds = (totals[ends] - totals[starts]) / costs
    heap = [(-bounds[span], span) for span in np.argsort(-bounds, kind="stable")[: _SHORTLIST * count].tolist()]

    # Worth only falls, so an old gain is a bound, and only the top need be looked at again (Minoux 1978).
    chosen: list[int] = []
    while heap and len(chosen) < count:
        span = heapq.heappop(heap)[1]
        own = slice(starts[span], ends[span])
        distinct, firsts = np.unique(lessons[own], return_index=True)
        entry = -float(doubts[own][firsts] @ worth[distinct]) / costs[span], span
        if heap and entry > heap[0]:
            heapq.heappush(heap, entry)
        else:
            chosen.append(span)
            worth[distinct] *= _REPEAT
    return np.array(chosen, np.int32)
