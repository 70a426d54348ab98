"""Counts the meetings of every two of a few words, in one pass."""

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.collocations.contexts import Contexts
from kugiri.collocations.measures import Bonds, jaccard
from kugiri.collocations.settings import MOST_WORDS, WIDEST_SPAN, NetworkSettings
from kugiri.intrinsics import unsigned
from kugiri.jit import kernel
from kugiri.learning.tally import Stretches
from kugiri.monitor import Monitor
from kugiri.threads import in_parallel

_COUNT, _PARTS, _LAST_PART = range(3)
_RECENT = 1 << max(MOST_WORDS, WIDEST_SPAN).bit_length()
"""More than the words that can be in reach at once."""


def pair_bonds(contexts: Contexts, words: Array, settings: NetworkSettings, monitor: Monitor) -> tuple[Array, Bonds]:
    """Return each pair of places in `words`, the earlier first, and what `Collocates` would measure for it."""
    vocabulary, span = contexts.vocabulary, settings.span * contexts.windowed
    vertex_of = np.full(len(vocabulary), -1, np.int32)
    vertex_of[words] = np.arange(len(words))

    def count(run: Stretches) -> Ints:
        cells, recent = np.zeros((len(words), len(words), 3), np.int32), np.zeros((_RECENT, 2), np.int32)
        _count_pairs(vocabulary.words, vertex_of, run, span, np.full(len(words), -1, np.int32), recent, cells)
        return cells

    first, second = np.triu_indices(len(words), 1)
    cells = np.sum(in_parallel(count, contexts.units.runs(len(words)), monitor), axis=0)[first, second]
    parts, frequencies = contexts.part_counts[words], contexts.frequencies[words]
    shared = jaccard(cells[:, _PARTS], parts[first], parts[second])
    width = settings.meeting.width
    bonds = Bonds.of(cells[:, _COUNT], frequencies[first], frequencies[second], contexts.total, width, shared)
    return np.column_stack([first, second]), bonds


@kernel
def _count_pairs(
    words: Ints, vertex_of: Ints, units: Stretches, span: int, last_units: Ints, recent: Ints, cells: Ints
) -> None:
    """With a span of 0, a unit's words all meet, once. `recent` is a ring of the unit's vertices with their tokens."""
    for unit, part in enumerate(units.parts):
        seen = 0
        for token in range(units.firsts[unit], units.stops[unit]):
            vertex = vertex_of[unsigned(words[unsigned(token)])]
            if vertex < 0 or (span == 0 and last_units[vertex] == unit):
                continue
            for earlier in range(seen - 1, -1, -1):
                other, place = recent[earlier % _RECENT, 0], recent[earlier % _RECENT, 1]
                if span and token - place > span:
                    break
                low, high = unsigned(min(vertex, other)), unsigned(max(vertex, other))
                cells[low, high, _COUNT] += 1
                cells[low, high, _PARTS] += cells[low, high, _LAST_PART] != part + 1
                cells[low, high, _LAST_PART] = part + 1
            last_units[vertex], recent[seen % _RECENT, 0], recent[seen % _RECENT, 1] = unit, vertex, token
            seen += 1
