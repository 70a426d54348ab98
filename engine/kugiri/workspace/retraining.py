"""The suggestions of a review as they follow its decisions."""

import math
import threading
from typing import TYPE_CHECKING

import numpy as np

from kugiri.arrays import Array, Mask, distinct
from kugiri.corpus.decisions import CUT
from kugiri.corpus.layer import Layer
from kugiri.errors import InputError
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.project.layers import Layout
from kugiri.project.results import Destination, NamedLayer, save_result
from kugiri.project.review_settings import BASE, CURVE, LAYER, PACKET, SAVED_FROM
from kugiri.project.revising import delete_replaced
from kugiri.review import tags
from kugiri.review.agreement import word_agreement
from kugiri.review.marks import gaps_within, is_known, layer_marks, undecided
from kugiri.review.readings import Reading, Readings
from kugiri.review.sentences import Sentences
from kugiri.review.shown import Retraining
from kugiri.review.view import Suggested
from kugiri.threads import sparing_a_core
from kugiri.workspace.corrections import NO_WORDS, base_name, fingerprint, latest_suggestions, under_decisions
from kugiri.workspace.workspace import Workspace, holding

if TYPE_CHECKING:
    from kugiri.segmentation.relearning import Relearner, Suggestions

CORRECTED = "corrected"


class Trainer:
    def __init__(self, workspace: Workspace, sentences: Sentences, base: str) -> None:
        self._workspace, self._journal, self._sentences = workspace, workspace.journal, sentences
        self.layer_name: str = self._journal.recall(LAYER, "") or workspace.free_name(CORRECTED)
        self.base = base if base and base != self.layer_name else base_name(workspace.layers, self._journal)
        self._base = workspace.layer(self.base) if self.base else NO_WORDS
        self._own_fingerprint = fingerprint(self._base)
        packet = self._journal.recall(PACKET, {})
        self.fingerprint: str = (
            packet["shown"] if packet.get("base") == self._own_fingerprint else self._own_fingerprint
        )
        """Of the suggestions that the review began from: in a packet, of the lead's whole layer."""
        self._suggested = Suggested(latest_suggestions(self._journal, self._base))
        self._relearner: Relearner | None = None
        self._learned: Suggestions | None = None
        self._is_saved = True
        self._training, self._publishing = threading.Lock(), threading.Lock()

    @property
    def suggested(self) -> Suggested:
        base = self._workspace.layers.get(self.base, self._base)
        if base is not self._base and base.starts is self._base.starts:  # Its classes were named.
            self._base, self._suggested = (
                base,
                self._suggested._replace(layer=tags.renamed(self._suggested.layer, base)),
            )
        return self._suggested

    @property
    def settings(self) -> list[tuple[str, str]]:
        """What is saved with a decision so that the review can be taken up again, if it is not saved already."""
        wanted = [(BASE, self.base), (LAYER, self.layer_name)]
        return [(key, value) for key, value in wanted if self._journal.recall(key, None) != value]

    def ranked(self, candidates: Array, count: int) -> list[int]:
        if not self._learned or not len(candidates):
            return candidates[:count].tolist()
        starts, ends = self._sentences.starts[candidates], self._sentences.ends[candidates]
        return candidates[self._learned.queue(starts, ends, count)].tolist()

    def retrain(self, reviewed: Mask, sample: Array, monitor: Monitor) -> Retraining:
        if not len(self._sentences):
            raise InputError("There is no text to learn from.")
        with holding(self._training, monitor):
            corpus, share = self._workspace.corpus, 0.0 if self._relearner else 0.7
            relearner = self._prepared(monitor.part(0, share, _("Preparing to learn from corrections")))
            monitor = monitor.part(share, 1, _("Learning from corrections"))
            result, before = Readings(self._journal.ledger).result, self.suggested.layer
            lesson = result.without(self._sentences.starts[sample], self._sentences.ends[sample])
            positions = np.flatnonzero(is_known(lesson.marks) & ~self._sentences.white).astype(np.int32)
            with sparing_a_core():
                learned = relearner.update(positions, lesson.marks[positions] == CUT, monitor.part(0, 0.8))
            words = Layer(learned.layer.starts, learned.layer.ends, learned.layer.sentences)
            layer, taught = tags.suggest(corpus, words, self._base, lesson.tags, monitor.part(0.8, 0.9))
            tested = sample[reviewed[sample]]
            earlier = self._learned.layer if self._learned else relearner.base
            scores = [self._score(each, result, tested) for each in (earlier, layer)]
            cuts, joins = _changes(before, layer, result.marks)
            monitor.check()
            if scores[1] is not None:
                self._journal.remember(CURVE, [int(reviewed.sum()) - len(tested), round(scores[1], 4)])
            self._learned, self._suggested, self._is_saved = learned, Suggested(layer, learned.doubts, taught), False
            if self._journal.ledger.version:
                self.corrected()
            changed = distinct(self._sentences.holding(np.append(cuts, joins))).tolist()
            return Retraining(len(positions), len(cuts), len(joins), changed, *scores)

    def corrected(self) -> Layer:
        with self._publishing:
            version = self._journal.ledger.version
            layer = under_decisions(self._journal, self.suggested.layer)
            if version:
                self._workspace.layers[self.layer_name] = layer
            self._journal.corrected_at = version
            return layer

    def save(self, monitor: Monitor) -> None:
        project = self._workspace.project
        if self._is_saved or not self._journal.ledger.version:
            return
        corpus, result = self._workspace.corpus, NamedLayer(self.layer_name, self.suggested.layer)
        if project and self._journal.is_saved:
            to = Destination(project.path, project.revision, Layout(corpus.ids, corpus.starts))
            save_result(to, result, {self.layer_name}, monitor)
            delete_replaced(project.path, self.layer_name)
        else:  # It waits for `save_as`, as the decisions do.
            unsaved = self._workspace.unsaved
            unsaved[:] = [*(each for each in unsaved if each.name != self.layer_name), result]
        self._journal.saved_suggestions = result.layer
        self._journal.append([], [*self.settings, (SAVED_FROM, self._own_fingerprint)])
        self._is_saved = True

    def _prepared(self, monitor: Monitor) -> "Relearner":
        from kugiri.segmentation.relearning import Relearner  # These import numba, which deciding does not need.
        from kugiri.workspace.decided import before_decisions

        if not self._relearner:
            base = before_decisions(self._workspace, self.base, monitor.part(0, 0.1)) or self._base
            self._relearner = Relearner.prepare(self._workspace.corpus, base, monitor.part(0.1, 1))
        return self._relearner

    def _score(self, layer: Layer, answers: Reading, tested: Array) -> float | None:
        if not len(tested):
            return None
        corpus, tested = self._workspace.corpus, np.sort(tested)
        starts, ends = self._sentences.starts[tested], self._sentences.ends[tested]
        guesses = undecided(len(corpus.symbols))
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
            guesses[start:end] = layer_marks(layer, start, end)
        f1 = word_agreement(self._sentences, tested, gaps_within(corpus, starts, ends), answers.marks, guesses).f1
        return None if math.isnan(f1) else f1


def _changes(before: Layer, after: Layer, marks: Array) -> tuple[Array, Array]:
    """Return the undecided gaps that are newly cut, and those that are newly joined."""
    old, new = np.zeros((2, len(marks)), bool)
    old[before.starts] = new[after.starts] = True
    changed = np.flatnonzero((old != new) & ~is_known(marks))
    return changed[new[changed]], changed[old[changed]]
