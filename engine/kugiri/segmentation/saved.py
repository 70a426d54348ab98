"""A word model as a `Model`, and the checks that one from a file must pass."""

import numpy as np

from kugiri.errors import InputError
from kugiri.model import Model
from kugiri.segmentation.characters import Rules
from kugiri.segmentation.cutter import KIND_PATTERNS, VOTES, Cutter

KIND = "cuts"


def to_model(rules: Rules, cutter: Cutter) -> Model:
    details = {
        "learned_scripts": list(rules.learned),
        "transcribed": rules.transcribed,
        "whole_katakana": rules.whole_katakana,
        "listed_words": list(rules.listed),
    }
    return Model(KIND, details, cutter._asdict() | {"votes": cutter.votes.astype(np.float16)})


def from_model(model: Model) -> tuple[Rules, Cutter]:
    try:
        learned, listed = (tuple(map(str, model.details[name])) for name in ("learned_scripts", "listed_words"))
        rules = Rules(learned, bool(model.details["transcribed"]), bool(model.details["whole_katakana"]), listed)
        parents, keys = (model.arrays[name].astype(np.int32, casting="safe") for name in ("parents", "keys"))
        votes = np.ascontiguousarray(model.arrays["votes"], np.float32)
        whole = parents.shape == keys.shape == (len(keys),) and votes.shape == (KIND_PATTERNS + len(keys), VOTES)
    except (KeyError, TypeError, ValueError):
        whole = False
    if not whole or not np.isfinite(votes).all() or ((parents < -1) | (parents >= np.arange(len(parents)))).any():
        raise InputError("The model of words is damaged. Learn and save it again.")
    return rules, Cutter(parents, keys, votes)
