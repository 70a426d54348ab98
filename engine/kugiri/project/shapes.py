"""Checks JSON from a project, which may be somebody else's, against the shape that it should have."""

from typing import Any


def fits(value: Any, shape: Any) -> bool:
    """A shape is a type, `[shape]` for any number of it, a tuple of shapes, or a dictionary of them.

    `{str: shape}` allows any keys, and `object` any value. An `int` fits 31 bits.
    """
    match shape:
        case list():
            return isinstance(value, list) and all(fits(item, shape[0]) for item in value)
        case tuple():
            return isinstance(value, list) and len(value) == len(shape) and all(map(fits, value, shape))
        case dict() if str in shape:
            return isinstance(value, dict) and all(fits(item, shape[str]) for item in value.values())
        case dict():
            return isinstance(value, dict) and all(fits(value.get(key), inner) for key, inner in shape.items())
    return shape is object or (type(value) is shape and (shape is not int or 0 <= value < 2**31))
