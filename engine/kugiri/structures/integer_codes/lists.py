"""Lists of 32-bit unsigned integers as bytes, in any of the codes. `docs/structures.md` gives the layout."""

import struct
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kugiri.arrays import Array
from kugiri.capacity import require_memory
from kugiri.errors import InputError
from kugiri.intrinsics import unsigned, wide
from kugiri.jit import kernel
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.structures.instructions import Words
from kugiri.structures.integer_codes.stream import CODES, MOST_IN_A_WORD, PADDING, decode_stream, encode_stream
from kugiri.structures.sparse import read_only
from kugiri.threads import in_parallel, over_blocks

_SIGNATURE = b"KGI1"
_HEADER = struct.Struct("<4sHhQQ")  # the signature, the code, the least gap, and the numbers of lists and of values
_UNSORTED = -1
_PART = 1 << 20
"""So many values are coded, checked and decoded apart from the rest, on any core."""


class IntegerLists(NamedTuple):
    values: Words
    starts: Array
    """Where each list begins in `values`, and then where the last one ends."""


def encode_integers(
    values: ArrayLike, code: str = "newpfor", *, starts: ArrayLike | None = None, monitor: Monitor | None = None
) -> bytes:
    """Code one list, or many that begin at `starts`. If every list ascends, the gaps are coded."""
    if code not in CODES:
        raise InputError("There is no code {name}. There are: {names}.", name=code, names=", ".join(CODES))
    monitor, number, (flat, bounds) = monitor or Monitor(), CODES.index(code), _checked(values, starts)
    lengths = np.diff(bounds).astype(np.uint32)
    steps = over_blocks(lambda start, stop: _least_step(flat, bounds, start, stop), len(flat), Monitor(), _PART)
    step = min(steps, default=_UNSORTED)

    def encode_values(start: int, stop: int) -> Words:
        part = flat[start:stop].copy()
        if step != _UNSORTED:
            _convert_gaps(part, _within(bounds, start, stop), step, False)
        return encode_stream(part, number)

    parts = over_blocks(lambda start, stop: encode_stream(lengths[start:stop], number), len(lengths), Monitor(), _PART)
    parts += over_blocks(encode_values, len(flat), monitor, _PART)
    listing = np.array([(len(part), _checksum(read_only(part, np.uint32))) for part in parts], np.uint32)
    front = _HEADER.pack(_SIGNATURE, number, step, len(lengths), len(flat)) + listing.tobytes()
    seal = struct.pack("<I", _checksum(np.frombuffer(front, np.uint32)))
    return b"".join([front, seal, *(part.data for part in parts), bytes(4 * PADDING)])


def decode_integers(
    data: bytes | memoryview, *, out: Words | None = None, monitor: Monitor | None = None
) -> IntegerLists:
    """Return what `encode_integers` was given, in `out` if that is given. Damaged data is an `InputError`."""
    _require(len(data) % 4 == 0 and len(data) > _HEADER.size + 4 * PADDING)
    words = read_only(np.require(np.frombuffer(data, np.uint32), requirements="A"), np.uint32)
    signature, code, step, list_count, count = _HEADER.unpack_from(data)
    list_parts = -(-list_count // _PART)
    seal = _HEADER.size // 4 + 2 * (list_parts + -(-count // _PART))
    _require(signature == _SIGNATURE and seal < len(words) and words[seal] == _checksum(words[:seal]))
    _require(code < len(CODES) and _UNSORTED <= step <= 1 and list_count + count <= MOST_IN_A_WORD * len(words))
    sizes, checksums = words[_HEADER.size // 4 : seal].reshape(-1, 2).T
    bounds = np.append(0, np.cumsum(sizes, dtype=np.int64)) + seal + 1
    _require(bounds[-1] + PADDING == len(words) and not words[-PADDING:].any())
    require_memory(12 * list_count + 4 * count * (out is None), _("Decoding integers"))
    if out is not None and not (out.dtype == np.uint32 and out.shape == (count,) and out.flags.carray):
        raise InputError("The array to decode into must be {count} adjacent, writable uint32 values.", count=count)
    lengths, values = np.empty(list_count, np.uint32), np.empty(count, np.uint32) if out is None else out

    def decode_part(part: int, into: Words) -> None:
        padded = words[bounds[part] : bounds[part + 1] + PADDING]
        _require(_checksum(padded[:-PADDING]) == checksums[part] and decode_stream(padded, code, into))

    def decode_values(start: int, stop: int) -> None:
        decode_part(list_parts + start // _PART, values[start:stop])
        if step != _UNSORTED:
            _convert_gaps(values[start:stop], _within(starts, start, stop), step, True)

    in_parallel(lambda part: decode_part(part, lengths[part * _PART :][:_PART]), range(list_parts), Monitor())
    starts = np.cumsum(np.append(0, lengths), dtype=np.int64)
    _require(starts[-1] == count)
    over_blocks(decode_values, count, monitor or Monitor(), _PART)
    return IntegerLists(values, starts)


def _require(condition: object) -> None:
    if not condition:
        raise InputError("The coded integers are cut short or damaged.")


def _checked(values: ArrayLike, starts: ArrayLike | None) -> IntegerLists:
    flat = np.asarray(values)
    if flat.ndim != 1 or (len(flat) and (flat.dtype.kind not in "iu" or flat.min() < 0 or flat.max() >= 1 << 32)):
        raise InputError("Only a flat list of whole numbers from 0 to 4,294,967,295 can be coded.")
    bounds = np.asarray([0, len(flat)] if starts is None else starts)
    flat_and_whole = bounds.ndim == 1 and len(bounds) and bounds.dtype.kind in "iu"
    if not flat_and_whole or bounds[0] != 0 or bounds[-1] != len(flat) or (bounds[1:] < bounds[:-1]).any():
        raise InputError("The starts of the lists must ascend from 0 to the number of values.")
    flat = flat.view(np.uint32) if flat.dtype == np.int32 else flat
    return IntegerLists(read_only(flat, np.uint32), bounds.astype(np.int64))


def _within(starts: Array, start: int, stop: int) -> Array:
    """Return the bounds of the lists in a part, counted from its start. A list that goes on begins anew there."""
    first, last = np.searchsorted(starts, [start + 1, stop])
    return starts[first - 1 : last + 1].clip(start, stop) - start


def _least_step(values: Words, starts: Array, start: int, stop: int) -> int:
    """Return 1 if each list of a part rises throughout, 0 if some only never fall, and else `_UNSORTED`."""
    steps = np.diff(values[start:stop].astype(np.int64), prepend=0)
    steps[_within(starts, start, stop)[:-1]] = 1
    return max(int(steps.min()), _UNSORTED)


@kernel
def _convert_gaps(values: Words, starts: Array, step: int, back: bool) -> None:
    """Turn lists into their gaps less `step`, or back."""
    for number in range(len(starts) - 1):
        last = -step
        for place in range(starts[number], starts[number + 1]):
            value = wide(values[unsigned(place)])
            values[unsigned(place)] = last + step + value if back else value - last - step
            last = last + (step + value) if back else value


@kernel
def _checksum(words: Words) -> int:
    """Any change to one word changes it. A CRC would take longer than the decoding."""
    total, factor = np.uint32(0), np.uint32(0x9E3779B1)
    for place in range(len(words)):
        mixed = np.uint32(words[place] * factor)
        total, factor = np.uint32(total + (mixed ^ (mixed >> 15))), np.uint32(factor + 2)
    return total  # type: ignore[return-value]
