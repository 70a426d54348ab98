"""A classifier's parts as a `Model`, and the checks that one from a file must pass."""

import math
import sys
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from kugiri.arrays import Array
from kugiri.classification.automaton import Automaton
from kugiri.classification.columns import Columns
from kugiri.classification.families import Grams
from kugiri.classification.features import VALUES, Features
from kugiri.classification.reasons import Reason
from kugiri.classification.settings import LONGEST_GRAM, MOST_BITS
from kugiri.errors import InputError
from kugiri.learning.linear.model import Linear
from kugiri.model import Model

KIND = "classifier"

_MOST_FAMILIES = 4
_LARGEST = 1e30


class Parts(NamedTuple):
    class_names: Sequence[str]
    fold_case: bool
    features: Features
    general: Linear
    by_domain: Mapping[str, Linear]
    reasons: Sequence[Sequence[Reason]]


def to_model(parts: Parts) -> Model:
    features, linears = parts.features, [parts.general, *parts.by_domain.values()]
    arrays: dict[str, Array] = {"bias": np.stack([linear.bias for linear in linears])}
    arrays |= {f"weights{number}": linear.weights for number, linear in enumerate(linears)}
    if strings := features.strings:
        arrays |= {"code_points": strings.code_points, "lengths": strings.lengths}
    else:
        arrays["scales"] = features.scales
        arrays |= {f"buckets{number}": own.buckets() for number, own in enumerate(features.columns)}
    details = {
        "class_names": list(parts.class_names),
        "domains": list(parts.by_domain),
        "fold_case": parts.fold_case,
        "counts": features.counts,
        "n_grams": [family._asdict() for family in features.families if isinstance(family, Grams)],
        "reasons": [list(map(list, own)) for own in parts.reasons],
    }
    return Model(KIND, details, arrays)


def from_model(model: Model) -> Parts:
    if model.kind != KIND:
        raise InputError("This is a model of {kind}, not a classifier. Choose a saved classifier.", kind=model.kind)
    try:
        return _parts(model)
    except (KeyError, IndexError, TypeError, ValueError, OverflowError):
        raise InputError("The classifier is damaged. Learn and save it again.") from None


def _parts(model: Model) -> Parts:
    names, domains = _names(model.details["class_names"]), _names(model.details["domains"])
    features = _grams(model) if model.details["n_grams"] else _strings(model)
    bias = _numbers(model, "bias", (len(domains) + 1, len(names)))
    shape = len(features.scales), len(names)
    general, *others = (Linear(_numbers(model, f"weights{number}", shape), own) for number, own in enumerate(bias))
    reasons = [[Reason(string, float(weight)) for string, weight in own] for own in model.details["reasons"]]
    _require(len(reasons) == len(names) > 1)
    _require(all(isinstance(string, str) and math.isfinite(weight) for own in reasons for string, weight in own))
    return Parts(
        names, bool(model.details["fold_case"]), features, general, dict(zip(domains, others, strict=True)), reasons
    )


def _grams(model: Model) -> Features:
    families, columns, size = [Grams(**family) for family in model.details["n_grams"]], [], 0
    _require(len(families) <= _MOST_FAMILIES and model.details["counts"] in VALUES)
    for number, (unit, shortest, longest, bits) in enumerate(families):
        _require(unit in ("characters", "runs", "words") and {type(shortest), type(longest), type(bits)} == {int})
        _require(1 <= shortest <= longest <= LONGEST_GRAM and 1 <= bits <= MOST_BITS)
        buckets = _integers(model, f"buckets{number}", 0, (1 << bits) - 1)
        _require((np.diff(buckets) > 0).all())
        columns.append(Columns.at(buckets, bits, size))
        size += len(buckets)
    return Features(families, columns, _numbers(model, "scales", (size,)), model.details["counts"])


def _strings(model: Model) -> Features:
    code_points = _integers(model, "code_points", 0, sys.maxunicode)
    lengths = _integers(model, "lengths", 1, len(code_points))
    _require(lengths.sum(dtype=np.int64) == len(code_points) < 1 << MOST_BITS)
    return Features.of_strings(Automaton.of(code_points, lengths))


def _names(names: Any) -> list[str]:
    _require(isinstance(names, list) and len({name for name in names if isinstance(name, str)}) == len(names))
    return list(names)


def _integers(model: Model, name: str, least: int, most: int) -> Array:
    array = model.arrays[name].astype(np.int32, "C", "safe")
    _require(array.ndim == 1 and array.min(initial=least) >= least and array.max(initial=most) <= most)
    return array


def _numbers(model: Model, name: str, shape: tuple[int, ...]) -> Array:
    array = model.arrays[name].astype(np.float32, "C", "safe")
    _require(array.shape == shape and array.min(initial=0) > -_LARGEST and array.max(initial=0) < _LARGEST)
    return array


def _require(sound: Any) -> None:
    if not sound:
        raise ValueError
