"""Works a condition out for every unit at once."""

from collections.abc import Mapping

import numpy as np

from kugiri.arrays import Array, Mask
from kugiri.codes.syntax import Node, Number, Operation, Term
from kugiri.codes.terms import Counted

_LOGIC = {"and": np.logical_and, "or": np.logical_or}
_OPERATORS = {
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
            return np.broadcast_to(np.abs(_value(node, terms, size)), size) > 0
    result = np.zeros(size, bool)
    result[terms[node].units] = True
    return result


def _value(node: Node, terms: Mapping[Term, Counted], size: int) -> Array:
    if isinstance(node, Number):
        return np.array(node.value)
    if not isinstance(node, Operation):
        return np.bincount(terms[node].units, terms[node].values, size).astype(float, copy=False)
    if not set(node.operators) <= _OPERATORS.keys():
        return holds(node, terms, size).astype(float)
    result = _value(node.operands[0], terms, size)
    for operator, operand in zip(node.operators, node.operands[1:], strict=True):
        result = np.asarray(_OPERATORS[operator](result, _value(operand, terms, size)), float)
    return result
