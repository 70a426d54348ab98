"""Works a condition out for every unit at once."""

from collections.abc import Callable, Mapping

import numpy as np

from kugiri.arrays import Array, Mask
from kugiri.codes.syntax import Node, Number, Operation, Term
from kugiri.codes.terms import Counted

_LOGIC = {"and": np.logical_and, "or": np.logical_or}
_OPERATORS: dict[str, Callable[[Array, Array], Array]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": lambda a, b: np.where(b == 0, np.nan, np.divide(a, b)),
    ">": np.greater,
    ">=": np.greater_equal,
    "<": np.less,
    "<=": np.less_equal,
    "==": np.equal,
    "!=": lambda a, b: np.less(a, b) | np.greater(a, b),
}
"""What is divided by zero is undefined: it is not true, and no comparison with it is."""


def holds(node: Node, terms: Mapping[Term, Counted], size: int) -> Mask:
    """Return in which of `size` units a condition is true. Logic alone needs no counts, and is spared them."""
    if isinstance(node, Operation) and node.operators == ("not",):
        return ~holds(node.operands[0], terms, size)
    if isinstance(node, Operation) and set(node.operators) <= _LOGIC.keys():
        result = holds(node.operands[0], terms, size)
        for operator, operand in zip(node.operators, node.operands[1:], strict=True):
            _LOGIC[operator](result, holds(operand, terms, size), out=result)
        return result
    if isinstance(node, Operation | Number):
        with np.errstate(all="ignore"):
            value = np.broadcast_to(_value(node, terms, size), size)
        return value.copy() if value.dtype == bool else np.abs(value) > 0
    result = np.zeros(size, bool)
    result[terms[node].units] = True
    return result


def _value(node: Node, terms: Mapping[Term, Counted], size: int) -> Array:
    if isinstance(node, Number):
        return np.array(node.value)
    if not isinstance(node, Operation):
        counted, result = terms[node], np.zeros(size)
        np.add.at(result, counted.units, 1.0 if counted.values is None else counted.values.astype(float))
        return result
    if not set(node.operators) <= _OPERATORS.keys():
        return holds(node, terms, size)
    result = _value(node.operands[0], terms, size)
    for operator, operand in zip(node.operators, node.operands[1:], strict=True):
        result = _OPERATORS[operator](np.asarray(result, float), _value(operand, terms, size))
    return result
