"""Maxima and the exponential, on lanes."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from kugiri.jit import inline
from kugiri.learning.lanes import LANES, spread

_intrinsic: Callable[[Any], Callable[..., Any]] = intrinsic

LEAST_EXPONENT = -30.0
"""A product of two such chances is still a normal float32."""


@_intrinsic
def larger(typing_context: Any, one: Any, other: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments), *arguments)

    return one(one, other), generate


@_intrinsic
def largest(typing_context: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.FloatType(), [arguments[0].type])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fmax.v{LANES}f32")
        return builder.call(function, arguments, fastmath=("nnan",))

    return types.float32(lanes), generate


@inline
def exponential(lanes: Any) -> Any:
    """For exponents up to 0: Taylor's series at a 32nd of each, squared five times. Good to five digits."""
    small, result = larger(lanes, spread(LEAST_EXPONENT)) * spread(1 / 32), spread(1)
    for term in range(8, 0, -1):
        result = spread(1) + small * spread(1 / term) * result
    for _squaring in range(5):
        result = result * result
    return result
