"""Learning words anew in a workspace that has decisions: they are learned from, and stand over the result."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from kugiri.corpus.inputs import Inputs
from kugiri.corpus.layer import Layer
from kugiri.model import Model
from kugiri.monitor import Monitor
from kugiri.project.review_settings import SET_ASIDE
from kugiri.review.corrected import corrected
from kugiri.review.exchange import decided_words
from kugiri.review.marks import is_known
from kugiri.review.readings import Reading, Readings
from kugiri.review.sentences import Sentences
from kugiri.segmentation import analysis as segmentation
from kugiri.segmentation.saved import KIND as CUTS
from kugiri.workspace.word_analysis import WORDS
from kugiri.workspace.word_settings import WordSettings
from kugiri.workspace.workspace import Analysis, Workspace

_DECIDED_GAPS = "decided_gaps"


@dataclass(frozen=True, eq=False)
class Decided:
    reading: Reading
    lesson: Layer
    """The decided words outside the set-aside sample."""

    @classmethod
    def of(cls, workspace: Workspace) -> Self | None:
        """The words that source files mark are left out, so that a learned layer can be scored against them."""
        ledger = workspace.journal.ledger
        if not ledger.annotators():
            return None
        reading, sentences = Readings(ledger).logged, Sentences.of(workspace.corpus)
        sample = sentences.found(ledger, workspace.journal.recall(SET_ASIDE, []))
        return cls(reading, decided_words(sentences, reading.without(sentences.starts[sample], sentences.ends[sample])))

    @property
    def analysis(self) -> Analysis[WordSettings]:
        return Analysis(WORDS.name, self._learn, self._apply)

    @property
    def record(self) -> dict[str, int]:
        return {_DECIDED_GAPS: int(np.count_nonzero(is_known(self.reading.marks)))}

    def _learn(self, inputs: Inputs, settings: WordSettings, monitor: Monitor) -> Model:
        if self.lesson and not inputs.gold and settings.method != "sudachi":
            inputs = replace(inputs, gold=self.lesson)
        return WORDS.learn(inputs, settings, monitor)

    def _apply(self, model: Model, inputs: Inputs, monitor: Monitor) -> Layer:
        return corrected(inputs.corpus, WORDS.apply(model, inputs, monitor), self.reading)


def before_decisions(workspace: Workspace, name: str, monitor: Monitor) -> Layer | None:
    """Return a run's words as its model alone cuts them, if decisions were laid over them or documents came later.

    Retraining starts from these, since the run's layer has the set-aside sample's answers, or lacks those documents.
    """
    run = workspace.runs.get(name)
    if run and (run.out_of_date or run.settings.get(_DECIDED_GAPS)) and (cuts := run.model.part(CUTS)):
        return segmentation.apply(cuts, Inputs(workspace.corpus), monitor)
    return None
