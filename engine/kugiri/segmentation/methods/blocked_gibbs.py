"""Blocked Gibbs sampling of NPYLM and PYHSMM: each clause is forgotten, drawn again and learned again."""

from collections.abc import Iterator

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.intrinsics import wide
from kugiri.jit import kernel
from kugiri.learning.random import RandomState, random_state
from kugiri.monitor import Monitor
from kugiri.segmentation.clauses import LONGEST_CLAUSE, Clauses
from kugiri.segmentation.method import Sample
from kugiri.segmentation.methods.class_bigrams import fill_transitions
from kugiri.segmentation.methods.forward_backward import Guide, Trellis, filter_forwards, sample_backwards, trellis
from kugiri.segmentation.methods.nested_model import (
    NestedModel,
    Path,
    add_clause,
    empty_model,
    remove_clause,
    resample_hyperparameters,
    with_room_for,
)
from kugiri.segmentation.methods.sweeps import clause_blocks
from kugiri.segmentation.methods.unit_trigrams import STEP_COUNT, spell_clause
from kugiri.segmentation.methods.word_bigrams import EDGE_PROBABILITY


class Chain:
    """A model and the path that it has counted, which each sweep changes in place."""

    def __init__(self, sample: Sample, guide: Guide, path: Path, class_count: int, generator: np.random.Generator):
        self.path = path
        self.model = empty_model(len(sample.clauses.keys), class_count)
        self._sample, self._guide, self._generator = sample, guide, generator
        self._scratch = trellis(class_count), np.zeros((LONGEST_CLAUSE, STEP_COUNT)), random_state(generator)

    def run(self, sweeps: int, monitor: Monitor) -> Iterator[float]:
        """Count the path, and then yield after each sweep the log probability of the clauses, each given the rest."""
        self._pass(False, monitor.part(0, 0.5 / (sweeps + 0.5)))
        for sweep in range(sweeps):
            resample_hyperparameters(self.model, self._generator)
            yield self._pass(True, monitor.part((sweep + 0.5) / (sweeps + 0.5), (sweep + 1.5) / (sweeps + 0.5)))

    def _pass(self, draw: bool, monitor: Monitor) -> float:
        clauses, strings = self._sample.clauses, self._sample.lattice.strings
        log_probability = 0.0
        for edges in clause_blocks(clauses.edges, monitor):
            self.model = with_room_for(self.model, int(edges[-1] - edges[0]))
            log_probability += _visit(self.model, clauses, strings, edges, self._guide, self.path, draw, *self._scratch)
        return log_probability


@kernel
def _visit(
    model: NestedModel,
    clauses: Clauses,
    strings: Ints,
    edges: Ints,
    guide: Guide,
    path: Path,
    draw: bool,
    scratch: Trellis,
    steps: Floats,
    random: RandomState,
) -> float:
    """Seat each clause between `edges`; with `draw`, unseat it and draw it anew first."""
    log_probability = 0.0
    for clause in range(len(edges) - 1):
        first, last = wide(edges[clause]) + 1, wide(edges[clause + 1])
        if draw:
            remove_clause(model, clauses, strings, path, first, last, random)
        spell_clause(model.speller, clauses, first, last, steps, scratch.spelt)
        scratch.spelt[last - first + 1, 0] = EDGE_PROBABILITY
        if draw:
            fill_transitions(model.classes, scratch.transitions, scratch.vectors[0], scratch.vectors[1])
            log_probability += filter_forwards(model.words, strings, guide, first, last, scratch)
            sample_backwards(model.words, strings, first, last, scratch, path, random)
        add_clause(model, clauses, strings, path, first, last, scratch.spelt, random)
    return log_probability
