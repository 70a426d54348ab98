"""Learns the words of a corpus, and cuts any corpus with what was learned."""

import numpy as np

from kugiri.arrays import Ints
from kugiri.corpus.inputs import Inputs
from kugiri.corpus.layer import Layer
from kugiri.corpus.search_copy import SearchCopy
from kugiri.messages import _
from kugiri.model import Model
from kugiri.monitor import Monitor
from kugiri.segmentation.characters import Rules
from kugiri.segmentation.clauses import distinct_clauses
from kugiri.segmentation.cutter import cut_logits, distil, trie_table
from kugiri.segmentation.lattice import build_lattice
from kugiri.segmentation.rounds import rounds
from kugiri.segmentation.saved import from_model, to_model
from kugiri.segmentation.settings import F1, LIKELIHOOD, VOCABULARY_SIZE, SegmentationSettings
from kugiri.segmentation.spacing import script_spacing
from kugiri.segmentation.units import Units, over_units
from kugiri.segmentation.word_layer import ReferenceScorer, word_spans

MOST_UNITS = 2_000_000


def learn(inputs: Inputs, settings: SegmentationSettings, monitor: Monitor) -> Model:
    generator = np.random.default_rng(settings.seed)
    preparing = monitor.part(0, 0.12, _("Finding repeated strings"))
    rules = Rules.of(script_spacing(inputs.corpus, settings))
    copy = SearchCopy.of(inputs.corpus, fold_case=False, monitor=preparing.part(0, 0.1))
    parts = over_units(copy, rules, lambda units: units, preparing.part(0.1, 0.3))
    units = Units(*map(np.concatenate, zip(*parts, strict=True)))
    clauses, origins = distinct_clauses(units, MOST_UNITS, generator, preparing.part(0.3, 0.5))
    scorer = ReferenceScorer(inputs.reference, copy, units, origins) if inputs.reference else None
    del parts, units, origins
    lattice = build_lattice(clauses, preparing.part(0.5, 1))

    for number, latest in enumerate(
        rounds(clauses, lattice, settings, generator, monitor.part(0.12, 0.92, _("Learning words")))
    ):
        monitor.point(LIKELIHOOD, number, latest.log_likelihood / len(clauses.units))
        monitor.point(VOCABULARY_SIZE, number, latest.vocabulary_size)
        if scorer and not np.isnan(f1 := scorer.f1(latest.shares > 0.5)):
            monitor.point(F1, number, f1)
    return to_model(rules, distil(clauses, lattice, latest.shares, monitor.part(0.92, 1, _("Making the model"))))


def apply(model: Model, inputs: Inputs, monitor: Monitor) -> Layer:
    rules, cutter = from_model(model)
    copy = SearchCopy.of(inputs.corpus, fold_case=False, monitor=monitor.part(0, 0.1, _("Cutting the text")))
    trie = trie_table(cutter)

    def cut(units: Units) -> tuple[Ints, Ints]:
        return word_spans(copy, units.starts, units.ends, cut_logits(cutter, trie, units) > 0)

    parts = over_units(copy, rules, cut, monitor.part(0.1, 1, _("Cutting the text")))
    starts, ends = map(np.concatenate, zip(*parts, strict=True))
    return Layer.by_line(inputs.corpus, starts, ends)
