"""The two innermost loops, with all the classes of a feature in vector registers. Only kernels can call them.

A compiler that does not know the number of classes spends longer entering the loop over them than in it. Here two
vectors, one from each end, cover any number up to twice their size, and where they overlap they hold the same.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic as _untyped_intrinsic

_intrinsic: Callable[[Any], Callable[..., Any]] = _untyped_intrinsic

MOST_CLASSES = 32
_SHAPES = {1: (1, 1), 2: (2, 1), 4: (2, 2), 8: (4, 2), 16: (8, 2), MOST_CLASSES: (16, 2)}
"""Up to so many classes: the size of a vector, and how many there are."""
_UNFUSED = "reassoc", "nsz"
"""A sum of fused multiplications would wait for each in turn."""


@_intrinsic
def sum_rows(typing_context: Any, weights: Any, columns: Any, values: Any, scores: Any, first: Any) -> Any:
    """scores[k] = sum of values[i] * weights[columns[i], k], for up to `MOST_CLASSES` classes from `first`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        for lanes in _each_size(context, builder, signature, arguments):
            sums = [cgutils.alloca_once_value(builder, lanes.vector(None)) for _offset in lanes.offsets]
            for value, ends in lanes.entries():
                for total, end in zip(sums, ends, strict=True):
                    term = builder.fmul(value, builder.load(end, align=4), flags=_UNFUSED)
                    builder.store(builder.fadd(builder.load(total), term, flags=_UNFUSED), total)
            for total, end in zip(sums, lanes.ends(lanes.by_class.data), strict=True):
                builder.store(builder.load(total), end, align=4)
        return context.get_dummy_value()

    return types.void(weights, columns, values, scores, types.int64), generate


@_intrinsic
def add_to_rows(typing_context: Any, weights: Any, columns: Any, values: Any, steps: Any, first: Any) -> Any:
    """weights[columns[i], k] += values[i] * steps[k], for the same classes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        for lanes in _each_size(context, builder, signature, arguments):
            by_end = [builder.load(end, align=4) for end in lanes.ends(lanes.by_class.data)]
            for value, ends in lanes.entries():
                before = [builder.load(end, align=4) for end in ends]
                for old, step, end in zip(before, by_end, ends, strict=True):
                    builder.store(builder.fadd(old, builder.fmul(value, step)), end, align=4)
        return context.get_dummy_value()

    return types.void(weights, columns, values, steps, types.int64), generate


class _Lanes(NamedTuple):
    """Writes instructions for one size of vector. `values` may be None."""

    context: Any
    builder: Any
    weights: Any
    columns: Any
    values: Any
    by_class: Any
    vector: Any
    offsets: list[Any]

    def ends(self, classes: Any) -> list[Any]:
        """Return the addresses of the vectors among the classes that begin at an address."""
        return [self.builder.bitcast(self.builder.gep(classes, [at]), self.vector.as_pointer()) for at in self.offsets]

    def entries(self) -> Iterator[tuple[Any, list[Any]]]:
        """Loop over the row, giving the body each value in every lane, and the addresses of its weights."""
        builder = self.builder
        features, classes = cgutils.unpack_tuple(builder, self.weights.shape)
        with cgutils.for_range(builder, self.columns.nitems) as loop:
            column = builder.zext(builder.load(builder.gep(self.columns.data, [loop.index])), cgutils.intp_t)
            if self.context.enable_boundscheck:
                cgutils.do_boundscheck(self.context, builder, column, features)
            value = self.vector(1.0)
            if self.values is not None:
                number = builder.load(builder.gep(self.values.data, [loop.index]))
                for lane in range(self.vector.count):
                    value = builder.insert_element(value, number, cgutils.int32_t(lane))
            yield value, self.ends(builder.gep(self.weights.data, [builder.mul(column, classes)]))


def _each_size(context: Any, builder: Any, signature: Any, arguments: Any) -> Iterator[_Lanes]:
    """Write a branch for each size of vector, of which the smallest that covers the classes is taken."""
    for kind, dtype in zip(signature.args, (types.float32, types.int32, types.float32, types.float32), strict=False):
        if kind != types.none and (kind.layout, kind.dtype) != ("C", dtype):
            raise TypeError(f"a contiguous array of {dtype} is needed, not {kind}")
    arrays: list[Any] = [
        None if kind == types.none else context.make_array(kind)(context, builder, argument)
        for kind, argument in zip(signature.args[:4], arguments[:4], strict=True)
    ]
    weights, columns, values, by_class = arrays
    first, whole = arguments[4], cgutils.intp_t
    left = builder.sub(by_class.nitems, first)
    count = builder.select(builder.icmp_signed("<", left, whole(MOST_CLASSES)), left, whole(MOST_CLASSES))
    for most, (size, vectors) in _SHAPES.items():
        above = builder.icmp_signed(">", count, whole(most // 2))
        with builder.if_then(builder.and_(above, builder.icmp_signed("<=", count, whole(most)))):
            offsets = [first, builder.add(first, builder.sub(count, whole(size)))][:vectors]
            vector = ir.VectorType(ir.FloatType(), size)
            yield _Lanes(context, builder, weights, columns, values, by_class, vector, offsets)
