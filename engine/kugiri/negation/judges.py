"""Learners that give the chance of a yes along chains: of the words beside a cue, or each of one possible cue."""

from typing import Any, NamedTuple

import numpy as np

from kugiri.arrays import Array, Floats, Ints, Mask
from kugiri.learning.crf.chain import Chain, ChainSettings
from kugiri.learning.crf.decoding import marginals
from kugiri.learning.crf.fitting import fit_chain
from kugiri.learning.memory_based import Memory, Neighbours
from kugiri.model import Model
from kugiri.monitor import Monitor
from kugiri.structures.key_table import number_keys
from kugiri.structures.sparse import SparseRows

_NEGLIGIBLE = 0.03
_MOST_DISTANCES = 1000

Learned = tuple[dict[str, Any], dict[str, Array]]
"""The details and the arrays of a model."""


class Task(NamedTuple):
    """The features that each learner reads, as templates for `features.selected`, and how it weighs them."""

    name: str
    knn: list[str]
    k: int
    value_difference: bool
    crf: list[str]
    l2: float


class NearestJudge:
    """Keeps the examples that follow a yes apart from those that follow a no, and carries the odds along a chain."""

    @staticmethod
    def learn(task: Task, rows: Ints, bounds: Ints, answers: Mask, monitor: Monitor) -> Learned:
        before, arrays = _answers_before(answers, bounds), dict[str, Array]()
        for state in np.unique(before).tolist():
            memory = Memory.of(rows[before == state], answers[before == state], 2)
            arrays |= {f"{name} {state:d}": array for name, array in memory._asdict().items()}
        return {"k": task.k, "value_difference": task.value_difference}, arrays

    def __init__(self, model: Model) -> None:
        self._k, self._neighbours, widths = int(model.details["k"]), {}, (len(model.details["templates"]), 2)
        for state in (state for state in (0, 1) if f"counts {state}" in model.arrays):
            memory = Memory(*(model.arrays[f"{name} {state}"] for name in Memory._fields))
            if not (
                memory.is_sound and tuple(each.shape[1] for each in memory) == widths and 0 < self._k < _MOST_DISTANCES
            ):
                raise ValueError("the memory does not fit its features")
            self._neighbours[state] = Neighbours(memory, value_difference=bool(model.details["value_difference"]))

    def __call__(self, rows: Ints, bounds: Ints, monitor: Monitor) -> Floats:
        chances, links, stops = np.zeros(len(rows)), bounds[:-1], bounds[1:]
        before = np.ones(len(links))
        while len(links):
            for state, neighbours in self._neighbours.items():
                share = before if state else 1 - before
                if len(asked := np.flatnonzero(share > _NEGLIGIBLE)):
                    chances[links[asked]] += share[asked] * neighbours.votes(rows[links[asked]], self._k, monitor)[:, 1]
            going = links + 1 < stops
            before, links, stops = chances[links[going]], links[going] + 1, stops[going]
        return chances


class ChainJudge:
    """A CRF whose tag is an answer with the one before it, so that features weigh on where a scope stops."""

    @staticmethod
    def learn(task: Task, rows: Ints, bounds: Ints, answers: Mask, monitor: Monitor) -> Learned:
        keys = _keys(rows)
        numbers, firsts = number_keys(lambda start, stop: keys[start:stop], len(keys), Monitor())
        features, tags = (
            _known(numbers.reshape(rows.shape), len(firsts)),
            2 * _answers_before(answers, bounds) + answers,
        )
        last_answers = np.array([0, 1, 0, 1, 1])  # of each tag, and of the edge
        allowed = np.column_stack([last_answers[:, None] == [0, 0, 1, 1], np.ones(5, bool)])
        settings = ChainSettings(l2=task.l2, tolerance=2e-3, common=12)
        chain = fit_chain(features, bounds, tags, 4, settings, monitor, allowed=allowed)
        return {}, {"keys": keys[firsts], **chain._asdict()}

    def __init__(self, model: Model) -> None:
        self._chain, self._keys = Chain.from_arrays(model.arrays), model.arrays["keys"].astype(np.int64)
        if self._keys.shape != (len(self._chain.places),) or self._chain.tag_count != 4:
            raise ValueError("the chain does not fit its features")

    def __call__(self, rows: Ints, bounds: Ints, monitor: Monitor) -> Floats:
        keys = np.append(self._keys, _keys(rows))  # The known come first, and so keep their numbers.
        numbers = number_keys(lambda start, stop: keys[start:stop], len(keys), monitor)[0][len(self._keys) :]
        return marginals(self._chain, _known(numbers.reshape(rows.shape), len(self._keys)), bounds)[:, 1::2].sum(1)


JUDGES: dict[str, type[NearestJudge] | type[ChainJudge]] = {"knn": NearestJudge, "crf": ChainJudge}


def _answers_before(answers: Mask, bounds: Ints) -> Mask:
    """A chain begins at its cue, which counts as yes."""
    before = np.roll(answers, 1)
    before[bounds[:-1]] = True
    return before


def _keys(rows: Ints) -> Array:
    return (rows + (np.arange(rows.shape[1], dtype=np.int64) << 32)).ravel()


def _known(numbers: Ints, count: int) -> SparseRows:
    known = numbers < count
    columns = numbers[known]
    return SparseRows(np.append(0, np.cumsum(known.sum(1))), columns, np.ones(len(columns), np.float32), count)
