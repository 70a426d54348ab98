"""Sixteen float32 numbers that a kernel holds in registers, and adds, subtracts and multiplies as one value.

A loop over short rows that LLVM vectorises by itself spends as long on its checks for overlap and its remainder as on
the row. Rows that are padded to whole lanes need neither.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from kugiri.arrays import Floats

LANES = 16
"""One cache line."""

_intrinsic: Callable[[Any], Callable[..., Any]] = intrinsic
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_PLACES = ir.VectorType(ir.IntType(32), LANES)
_FAST = ("reassoc", "contract")


class _Lanes(types.Type):
    pass


_LANES = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def padded(rows: int, width: int) -> Floats:
    """Return zeros in rows of at least `width` that are whole lanes long and start on cache lines."""
    width += -width % LANES
    room = np.zeros(rows * width + LANES, np.float32)
    start = -room.ctypes.data // 4 % LANES
    return room[start : start + rows * width].reshape(rows, width)


@_intrinsic
def load(typing_context: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Return the lanes of a contiguous float32 matrix that start at a row and column."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, matrix, *arguments), align=4)

    return _LANES(matrix, types.int64, types.int64), generate


@_intrinsic
def store(typing_context: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[3], _address(context, builder, matrix, *arguments[:3]), align=4)
        return context.get_dummy_value()

    return types.void(matrix, types.int64, types.int64, _LANES), generate


@_intrinsic
def spread(typing_context: Any, number: Any) -> Any:
    """Return a number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, _PLACES(None))

    return _LANES(types.float32), generate


@_intrinsic
def total(typing_context: Any, lanes: Any) -> Any:
    """Return the sum of the lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _VECTOR])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{LANES}f32")
        return builder.call(function, [ir.FloatType()(-0.0), arguments[0]], fastmath=_FAST)

    return types.float32(_LANES), generate


def _address(context: Any, builder: Any, kind: Any, matrix: Any, row: Any, column: Any) -> Any:
    assert (kind.dtype, kind.ndim, kind.layout) == (types.float32, 2, "C")
    array = context.make_array(kind)(context, builder, matrix)
    height, width = cgutils.unpack_tuple(builder, array.shape)
    if context.enable_boundscheck:
        for index, limit in (row, height), (column, width), (builder.add(column, column.type(LANES - 1)), width):
            cgutils.do_boundscheck(context, builder, index, limit)
    first = builder.gep(array.data, [builder.add(builder.mul(row, width), column)])
    return builder.bitcast(first, _VECTOR.as_pointer())


def _define(symbol: Any, instruction: str) -> None:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments, flags=_FAST)

    type_callable(symbol)(lambda context: lambda left, right: _LANES if left == right == _LANES else None)
    lower_builtin(symbol, _Lanes, _Lanes)(generate)


_define(operator.add, "fadd")
_define(operator.iadd, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
