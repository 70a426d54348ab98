"""The keys and shapes of what a review keeps beside its decisions. `docs/projects.md` describes them."""

from typing import Any

from kugiri.project.bundle import require

TAGS, GUIDELINES, SET_ASIDE, CURVE = "tags", "guidelines", "set_aside", "curve"
BASE, LAYER, SAVED_FROM = "base", "layer", "saved_from"
PACKET, FIRST, HANDED_OUT = "packet", "first", "handed_out"

_PLACES = [(int, int)]
_SHAPES = {
    TAGS: [(str, str, str)],
    SET_ASIDE: _PLACES,
    FIRST: _PLACES,
    CURVE: (int, float),
    HANDED_OUT: [str],
    PACKET: {"name": str, "annotator": str, "shown": str, "base": str, "documents": int, "homes": _PLACES},
}
"""Any other setting is a string."""


def check_setting(key: str, value: Any) -> Any:
    """Return a stored setting, or raise one of `DAMAGE`."""
    require(_fits(value, _SHAPES.get(key, str)))
    return value


def _fits(value: Any, shape: Any) -> bool:
    match shape:
        case list():
            return isinstance(value, list) and all(_fits(item, shape[0]) for item in value)
        case tuple():
            return isinstance(value, list) and len(value) == len(shape) and all(map(_fits, value, shape))
        case dict():
            return isinstance(value, dict) and all(_fits(value.get(key), inner) for key, inner in shape.items())
    return type(value) is shape and (shape is not int or 0 <= value < 2**31)
