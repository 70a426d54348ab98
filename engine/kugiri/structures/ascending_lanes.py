"""Searches the head of an ascending array with one vector comparison."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

LANES = 16

_intrinsic: Callable[[Any], Callable[..., Any]] = intrinsic


@_intrinsic
def leading_at_most(typing_context: Any, array: Any, value: Any) -> Any:
    """Count the int32 elements before the first greater one, up to `LANES`. The array must have that many."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        vector = ir.VectorType(ir.IntType(32), LANES)
        first = builder.insert_element(vector(None), builder.trunc(arguments[1], vector.element), vector.element(0))
        head = builder.load(builder.bitcast(data, vector.as_pointer()), align=4)
        greater = builder.icmp_signed(">", head, builder.shuffle_vector(first, first, vector(None)))
        count = builder.cttz(builder.bitcast(greater, ir.IntType(LANES)), cgutils.false_bit)
        return builder.zext(count, ir.IntType(64))

    return types.int64(array, types.int64), generate
