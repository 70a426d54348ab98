"""Word classes as a `Model`, and the checks that one from a file must pass."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats
from kugiri.classes.tagger import Tagger
from kugiri.errors import InputError
from kugiri.model import Model

KIND = "classes"

_LARGEST_COUNT = 2.0**32


class Classes(NamedTuple):
    names: Sequence[str]
    """Of the stacked classifier's tags if there is one, and else of the tagger's classes."""
    tagger: Tagger
    stacked: Floats | None = None


def to_model(classes: Classes) -> Model:
    stacked = {} if classes.stacked is None else {"stacked": classes.stacked.astype(np.float16)}
    return Model(KIND, {"class_names": list(classes.names)}, classes.tagger._asdict() | stacked)


def from_model(model: Model) -> Classes:
    if model.kind != KIND:
        raise InputError(
            "This is a model of {kind}, not of word classes. Choose one that was saved with classes.", kind=model.kind
        )
    try:
        tagger = Tagger(*(_array(model, name) for name in Tagger._fields))
        stacked = _array(model, "stacked") if "stacked" in model.arrays else None
        classes = Classes(model.details["class_names"], tagger, stacked)
        whole = _whole_tagger(tagger) and _fits_names(classes)
    except (KeyError, IndexError, TypeError, ValueError):
        whole = False
    if not whole:
        raise InputError("The model of word classes is damaged. Learn and save it again.")
    return classes


def _array(model: Model, name: str) -> Array:
    return model.arrays[name].astype(np.int64 if name.endswith("keys") else np.float32, "C", "safe")


def _whole_tagger(tagger: Tagger) -> bool:
    count = tagger.class_count
    tables = (tagger.word_keys, tagger.word_counts), (tagger.feature_keys, tagger.feature_counts)
    return (
        tagger.transitions.shape == (count + 1, count + 1)
        and all(keys.ndim == 1 and counts.shape == (len(keys), count) for keys, counts in tables)
        and all((keys[1:] > keys[:-1]).all() for keys, _counts in tables)
        and all(
            counts.min() >= 0 and counts.max() < _LARGEST_COUNT
            for counts in (tagger.transitions, tagger.word_counts, tagger.feature_counts)
        )
    )


def _fits_names(classes: Classes) -> bool:
    names, tagger, stacked = classes
    if not isinstance(names, list) or len({name for name in names if isinstance(name, str)}) != len(names):
        return False
    if stacked is None:
        return len(names) == tagger.class_count
    rows, tags = stacked.shape
    return len(names) == tags > 0 and rows.bit_count() == 1 and bool(np.isfinite(stacked).all())
