"""An index that stands in for both a text and its suffix array (Ferragina and Manzini 2000).

It keeps the Burrows-Wheeler transform in a wavelet tree, and steps from a suffix to the one a symbol longer by rank.
Every 16th position of the text is kept under its row, and the row of every 64th.
"""

from collections.abc import Iterator, Mapping
from typing import Self

import numpy as np

from kugiri.arrays import Array, Ints, Symbols
from kugiri.intrinsics import prefetch
from kugiri.jit import kernel
from kugiri.monitor import Monitor
from kugiri.structures.rank_select import LINE_BITS, Lines, line_start, lines_of, ranked_bit
from kugiri.structures.wavelet_tree import WaveletTree, is_sound, look_up, rank_of, stored_tree, wavelet_tree
from kugiri.threads import blocks, over_blocks

_LOCATED, _EXTRACTED = 16, 64
_ROWS_AT_ONCE = 1 << 15
_AHEAD = 16


def burrows_wheeler(text: Symbols, suffixes: Ints) -> Symbols:
    """Return the symbol before each of these suffixes, reading the text as a ring (Burrows and Wheeler 1994)."""
    return text.take(suffixes - 1)


class FMIndex:
    """A `TextIndex` in the text's entropy and a seventh, plus 3.7 bits a symbol."""

    def __init__(self, counts: Ints, tree: WaveletTree, marks: Lines, positions: Ints, entries: Ints) -> None:
        self._counts, self._tree = counts, tree
        self._marks, self._positions = marks, positions
        """Which rows have their position kept, and those positions."""
        self._entries = entries
        """The row of every 64th position."""
        self._firsts = np.append(0, np.cumsum(counts, dtype=np.int64))

    @classmethod
    def of(cls, text: Symbols, suffixes: Ints, alphabet_size: int, monitor: Monitor) -> Self:
        entries = np.empty(-(-len(text) // _EXTRACTED), np.int32)

        def sample(start: int, stop: int) -> tuple[Array, Array, Ints]:
            marked = suffixes[start:stop] % _LOCATED == 0
            rows = np.flatnonzero(marked) + start
            positions = suffixes[rows]
            entered = positions % _EXTRACTED == 0
            entries[positions[entered] // _EXTRACTED] = rows[entered]
            counts = np.bincount(text[start:stop], minlength=max(alphabet_size, 2))
            return counts, np.packbits(marked, bitorder="little"), positions

        def transformed(writing: Monitor) -> Iterator[Ints]:
            for start, stop in blocks(len(text)):
                writing.progress(start / len(text))
                yield burrows_wheeler(text, suffixes[start:stop]).astype(np.int32)

        samples = over_blocks(sample, len(text), monitor.part(0, 0.15))
        tallies, marked, positions = zip(sample(0, 0), *samples, strict=True)
        counts = np.sum(tallies, axis=0).astype(np.int32)
        tree = wavelet_tree(counts, transformed(monitor.part(0.15, 1)))
        return cls(counts, tree, lines_of(np.concatenate(marked)), np.concatenate(positions), entries)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        counts, *samples = (arrays[name] for name in ("counts", "marks", "positions", "entries"))
        return cls(counts, stored_tree(counts, arrays["tree"]), *samples)

    @property
    def arrays(self) -> dict[str, Array]:
        sampled: dict[str, Array] = {"marks": self._marks, "positions": self._positions, "entries": self._entries}
        return {"counts": self._counts, "tree": self._tree.lines, **sampled}

    def __len__(self) -> int:
        return int(self._firsts[-1])

    def is_sound(self) -> bool:
        """Tell whether arrays from a file can lead no kernel out of bounds. This reads them all."""
        return bool(
            all(array.ndim == 1 and array.dtype == np.int32 for array in (self._counts, self._positions, self._entries))
            and all(map(_counts_its_bits, (self._marks, self._tree.lines)))
            and len(self._marks) > len(self) // LINE_BITS * 8
            and len(self._entries) == -(-len(self) // _EXTRACTED)
            and all(((array >= 0) & (array < len(self))).all() for array in (self._positions, self._entries))
            and self._counts.min() >= 0
            and is_sound(self._tree)
            and len(self._positions) == np.bitwise_count(self._marks.view(np.uint64).reshape(-1, 8)[:, 1:]).sum()
        )

    def rows(self, pattern: list[int]) -> range:
        first, stop = 0, len(self)
        for symbol in reversed(pattern):
            first, stop = (int(self._firsts[symbol]) + rank_of(self._tree, symbol, row) for row in (first, stop))
            if first == stop:
                break
        return range(first, stop)

    def locate(self, rows: range, monitor: Monitor) -> Ints:
        found = np.zeros(len(rows), np.int32)

        def walk(start: int, stop: int) -> None:
            here, slots = rows.start + np.arange(start, stop), np.arange(start, stop)
            for steps in range(_LOCATED):
                count = _settle(self._marks, self._positions, steps, len(self) - 1, here, slots, found)
                here, slots = self._step_back(here[:count])[1], slots[:count]

        over_blocks(walk, len(rows), monitor, _ROWS_AT_ONCE)
        return found

    def extract(self, start: int, end: int) -> Symbols:
        """Read backwards from every kept row at once. The text is a ring, so its last stretch begins at position 0."""
        first, stop = start // _EXTRACTED, -(-end // _EXTRACTED)
        rows = self._entries.take(np.arange(first, stop) + 1, mode="wrap")
        stretches = np.empty((len(rows), _EXTRACTED), np.int32)
        for place in reversed(range(_EXTRACTED)):
            stretches[:, place], rows = self._step_back(rows)
        if stop == len(self._entries):
            stretches[-1:] = np.roll(stretches[-1:], len(self) % _EXTRACTED)
        return stretches.ravel()[start - first * _EXTRACTED : end - first * _EXTRACTED]

    def _step_back(self, rows: Array) -> tuple[Array, Array]:
        """Return the symbol before each row's suffix, and the row of the suffix that begins with that symbol.

        The text's last symbol is the first row, wherever the whole text's row falls among those after a document's end.
        """
        symbols, ranks = look_up(self._tree, rows)
        earlier, ends, whole = self._firsts[symbols] + ranks, np.flatnonzero(symbols == 0), self._entries[:1]
        earlier[ends] = np.where(rows[ends] == whole, 0, earlier[ends] + (rows[ends] < whole))
        return symbols, np.minimum(earlier, len(self) - 1)


def _counts_its_bits(lines: Lines) -> bool:
    if lines.dtype != np.int64 or lines.ndim != 1 or len(lines) % 8:
        return False
    bits = np.ascontiguousarray(lines.reshape(-1, 8)[:, 1:]).view(np.uint8).ravel()
    return np.array_equal(lines_of(bits)[: len(lines)], lines)


@kernel
def _settle(marks: Lines, positions: Ints, steps: int, last: int, rows: Array, slots: Array, found: Ints) -> int:
    """Note the position of each row that is marked, `steps` back from where it began. Keep and count the rest."""
    count = 0
    for lane in range(len(rows)):
        prefetch(marks, line_start(rows[min(lane + _AHEAD, len(rows) - 1)]))
        marked, before = ranked_bit(marks, rows[lane])
        if marked:
            found[slots[lane]] = min(positions[before] + steps, last)
        else:
            rows[count], slots[count] = rows[lane], slots[lane]
            count += 1
    return count
