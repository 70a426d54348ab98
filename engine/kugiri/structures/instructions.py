"""Vector steps for the integer codes and the trie. They are plain LLVM, so any processor gets the best that it has."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from kugiri.arrays import Array

Words = NDArray[np.uint32]

FIELDS = 8
BLOCK = 128
COMPARED = 32
AHEAD = 256
"""How far ahead a decoder fetches the values that it will overwrite."""
DAMAGED = -1
"""What a decoder returns in the place of a count or a position."""

_intrinsic: Callable[[Any], Callable[..., Any]] = intrinsic
_WORD, _LONG = ir.IntType(32), ir.IntType(64)


def field_table(layouts: Sequence[Sequence[int]], dtype: type, rows_each: int = 1) -> Array:
    """Return rows of `FIELDS` shifts and then masks, which cut a word into fields of these widths, lowest first."""
    widths = np.array([[*layout, *[0] * (FIELDS * rows_each - len(layout))] for layout in layouts])
    shifts = (np.cumsum(widths, axis=1) - widths) * (widths > 0)
    return np.hstack([shifts.reshape(-1, FIELDS), (1 << widths.reshape(-1, FIELDS)) - 1]).astype(dtype).ravel()


@_intrinsic
def store_fields(typing_context: Any, values: Any, place: Any, word: Any, table: Any, row: Any) -> Any:
    """Cut a word by a row of a `field_table`, and store all its fields from a place on."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.mul(arguments[4], _LONG(2 * FIELDS))
        shifts, masks = (
            builder.load(_lanes(context, builder, table, arguments[3], place, FIELDS), align=1)
            for place in (first, builder.add(first, _LONG(FIELDS)))
        )
        fields = builder.and_(builder.lshr(_spread(builder, arguments[2], shifts.type), shifts), masks)
        narrow = builder.trunc(fields, ir.VectorType(_WORD, FIELDS))
        builder.store(narrow, _lanes(context, builder, values, arguments[0], arguments[1], FIELDS), align=1)
        return context.get_dummy_value()

    return types.void(values, types.int64, types.int64, table, types.int64), generate


@_intrinsic
def store_block(typing_context: Any, values: Any, place: Any, words: Any, first: Any, width: Any) -> Any:
    """Unpack `BLOCK` fields of one width. Eight begin on a whole byte, so the same shuffle serves every eight."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, size = ir.VectorType(_WORD, FIELDS), arguments[4]
        bits = builder.mul(_spread(builder, size, vector), vector(list(range(FIELDS))))
        homes = builder.lshr(bits, vector([5] * FIELDS))
        nexts = builder.and_(builder.add(homes, vector([1] * FIELDS)), vector([FIELDS - 1] * FIELDS))
        masks = _spread(builder, builder.sub(builder.shl(_LONG(1), size), _LONG(1)), vector)
        kind = ir.FunctionType(vector, [vector] * 3)
        funnel = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fshr.v{FIELDS}i32")
        reach = builder.add(builder.mul(size, _LONG(BLOCK // 32)), _LONG(FIELDS))
        source = builder.bitcast(
            _address(context, builder, words, arguments[2], arguments[3], reach), cgutils.voidptr_t
        )
        target = _address(context, builder, values, arguments[0], arguments[1], _LONG(BLOCK))
        target = builder.bitcast(target, vector.as_pointer())
        for step in map(_LONG, range(BLOCK // FIELDS)):
            eight = builder.bitcast(builder.gep(source, [builder.mul(step, size)]), vector.as_pointer())
            loaded = builder.load(eight, align=1)
            fields = builder.call(funnel, [_shuffled(builder, loaded, nexts), _shuffled(builder, loaded, homes), bits])
            builder.store(builder.and_(fields, masks), builder.gep(target, [step]), align=1)
        return context.get_dummy_value()

    return types.void(values, types.int64, words, types.int64, types.int64), generate


@_intrinsic
def first_equal(typing_context: Any, array: Any, place: Any, wanted: Any) -> Any:
    """Return how many of the `COMPARED` elements from a place on come before one that is equal to `wanted`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = builder.load(_lanes(context, builder, array, arguments[0], arguments[1], COMPARED), align=1)
        equal = builder.icmp_unsigned("==", lanes, _spread(builder, arguments[2], lanes.type))
        return builder.zext(builder.cttz(builder.bitcast(equal, ir.IntType(COMPARED)), cgutils.false_bit), _LONG)

    return types.int64(array, types.int64, types.int64), generate


@_intrinsic
def bit_length(typing_context: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sub(_LONG(64), builder.ctlz(arguments[0], cgutils.false_bit))

    return types.int64(types.int64), generate


def _address(context: Any, builder: Any, kind: Any, value: Any, place: Any, count: Any) -> Any:
    array = context.make_array(kind)(context, builder, value)
    if context.enable_boundscheck:
        for index in place, builder.sub(builder.add(place, count), _LONG(1)):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    return builder.gep(array.data, [place])


def _lanes(context: Any, builder: Any, kind: Any, value: Any, place: Any, count: int) -> Any:
    vector = ir.VectorType(context.get_data_type(kind.dtype), count)
    return builder.bitcast(_address(context, builder, kind, value, place, _LONG(count)), vector.as_pointer())


def _shuffled(builder: Any, lanes: Any, places: Any) -> Any:
    """LLVM has no shuffle by a variable, but knows this for one."""
    result = lanes.type(None)
    for lane in map(_WORD, range(lanes.type.count)):
        taken = builder.extract_element(lanes, builder.extract_element(places, lane))
        result = builder.insert_element(result, taken, lane)
    return result


def _spread(builder: Any, number: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(None), builder.trunc(number, vector.element), _WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_WORD, vector.count)(None))
