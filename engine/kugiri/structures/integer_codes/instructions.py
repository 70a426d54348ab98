"""Vector steps that decoders are made of. They are plain LLVM, so any processor gets the best that it has."""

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
COLUMNS = 4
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
        builder.store(narrow, _lanes(context, builder, values, *arguments[:2], FIELDS), align=1)
        return context.get_dummy_value()

    return types.void(values, types.int64, types.int64, table, types.int64), generate


@_intrinsic
def store_row(typing_context: Any, values: Any, place: Any, words: Any, first: Any, shift: Any, mask: Any) -> Any:
    """Store a field from each of `COLUMNS` words. Each field may run on into the word `COLUMNS` further."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        low, high = (
            builder.load(_lanes(context, builder, words, arguments[2], place, COLUMNS), align=1)
            for place in (arguments[3], builder.add(arguments[3], _LONG(COLUMNS)))
        )
        shifts, masks = (_spread(builder, number, low.type) for number in arguments[4:])
        kind = ir.FunctionType(low.type, [low.type] * 3)
        funnel = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fshr.v{COLUMNS}i32")
        fields = builder.and_(builder.call(funnel, [high, low, shifts]), masks)
        builder.store(fields, _lanes(context, builder, values, *arguments[:2], COLUMNS), align=1)
        return context.get_dummy_value()

    return types.void(values, types.int64, words, types.int64, types.int64, types.int64), generate


@_intrinsic
def bit_length(typing_context: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sub(_LONG(64), builder.ctlz(arguments[0], cgutils.false_bit))

    return types.int64(types.int64), generate


def _lanes(context: Any, builder: Any, kind: Any, value: Any, place: Any, count: int) -> Any:
    array = context.make_array(kind)(context, builder, value)
    if context.enable_boundscheck:
        for index in place, builder.add(place, _LONG(count - 1)):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    vector = ir.VectorType(context.get_data_type(kind.dtype), count)
    return builder.bitcast(builder.gep(array.data, [place]), vector.as_pointer())


def _spread(builder: Any, number: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(None), builder.trunc(number, vector.element), _WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_WORD, vector.count)(None))
