"""Learns from some of the examples and scores others: cross-validation, and the calibration that rests on it."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from kugiri.arrays import Floats, Ints, Mask
from kugiri.classification.calibrated import Calibrated
from kugiri.classification.calibration import Calibration
from kugiri.classification.classifier import Classifier, Prepared, learn
from kugiri.classification.evaluation import Evaluation
from kugiri.classification.examples import Examples
from kugiri.classification.folds import enough
from kugiri.classification.settings import ClassifierSettings
from kugiri.messages import N_
from kugiri.monitor import Monitor
from kugiri.threads import in_parallel, over_blocks

TRAINING_CURVE, HELD_OUT_CURVE = N_("Training accuracy by epoch"), N_("Held-out accuracy by epoch")
FOLD_CURVE = N_("Accuracy by fold")

_TO_CALIBRATE = 300
"""So many held-out documents settle the two numbers of a calibration. More would cost another training."""
_MOST_CELLS = 1 << 20
"""Of scores to fit a calibration to."""
_CURVE_DOCUMENTS, _DOCUMENTS_AT_ONCE = 1000, 2048

_Result = TypeVar("_Result")


@dataclass(frozen=True, eq=False)
class Trial:
    """Every mask here is over the examples."""

    prepared: Prepared
    examples: Examples
    settings: ClassifierSettings

    def learn(
        self, rows: Mask, monitor: Monitor, after_epoch: Callable[[Classifier], None] | None = None
    ) -> Classifier:
        examples = self.examples
        chosen, labels = examples.documents[rows], examples.labels[rows]
        return learn(
            self.prepared,
            chosen,
            labels,
            examples.names,
            self.settings,
            monitor,
            domains=examples.domains,
            after_epoch=after_epoch,
        )

    def scores(self, classifier: Classifier, rows: Mask) -> Floats:
        return classifier.scores(self.prepared, self.examples.documents[rows], domains=self.examples.domains)

    def every_score(self, classifier: Classifier, documents: int, monitor: Monitor) -> Floats:
        """Return the scores of the whole corpus, holding the features of one block at a time."""

        def score(start: int, stop: int) -> Floats:
            return classifier.scores(self.prepared, np.arange(start, stop, dtype=np.int32), self.examples.domains)

        return np.vstack(over_blocks(score, documents, monitor, _DOCUMENTS_AT_ONCE))

    def watching(self, rows: Mask) -> Callable[[Classifier], float]:
        """Return what measures accuracy on some rows after each epoch of one learning, which share their features."""
        documents, features = self.examples.documents[rows], []

        def accuracy(classifier: Classifier) -> float:
            if not features:
                features.append(classifier.rows(self.prepared, documents))
            scores = classifier.scores_of_rows(features[0], documents, self.examples.domains)
            return float(np.mean(scores.argmax(axis=1) == self.examples.labels[rows]))

        return accuracy

    def calibrated(self, monitor: Monitor) -> Calibrated:
        """Learn from every example, and calibrate on no more folds than that takes: one, on a large corpus."""
        folds = self.examples.folds
        held_out = list(enough(folds, _TO_CALIBRATE))
        tasks = [self._learning_all, *(self.holding_out([fold]) for fold in held_out)]
        classifier, *scores = side_by_side(tasks, monitor)
        return self._named(classifier, self._calibration(dict(zip(held_out, scores, strict=True))))

    def cross_validated(self, ids: Ints, monitor: Monitor) -> tuple[Calibrated, Evaluation]:
        """Test on each fold in turn, and learn from every example. `ids` are the corpus's.

        A fold's calibration comes from classifiers that left out that fold and one more, which they then scored.
        """
        examples, folds = self.examples, range(self.examples.fold_count)
        partners = [list(enough(examples.folds, _TO_CALIBRATE, without=fold)) for fold in folds]
        pairs = list({frozenset([fold, other]): None for fold in folds for other in partners[fold]})
        curves = _Curves(self, monitor)
        tasks = [*map(curves.testing, folds), self._learning_all, *map(self.holding_out, map(list, pairs))]
        results = side_by_side(tasks, monitor)
        outer, classifier = dict(zip(folds, results, strict=False)), results[len(folds)]
        inner = dict(zip(pairs, results[len(folds) + 1 :], strict=True))

        probabilities = np.zeros((len(examples.labels), len(examples.names)), np.float32)
        for fold in folds:
            others = {other: inner[frozenset([fold, other])] for other in partners[fold]}
            calibration = self._calibration(others, examples.folds != fold)
            probabilities[examples.folds == fold] = calibration.probabilities(outer[fold][fold])
        tested = examples.tested
        arrays = ids[examples.documents], examples.labels, examples.folds, probabilities
        evaluation = Evaluation(examples.names, *(each[tested] for each in arrays), examples.account, examples.notes)
        return self._named(classifier, self._calibration(outer)), evaluation

    def _named(self, classifier: Classifier, calibration: Calibration) -> Calibrated:
        domains = self.examples.domains
        return Calibrated(classifier, calibration, self.examples.column, domains.name if domains else "")

    def _learning_all(self, monitor: Monitor) -> Classifier:
        return self.learn(np.ones(len(self.examples.labels), bool), monitor)

    def holding_out(
        self, held_out: Sequence[int], after_epoch: Callable[[Classifier], None] | None = None
    ) -> Callable[[Monitor], dict[int, Floats]]:
        """Return a task that learns without some folds, and gives the scores of each."""

        def task(monitor: Monitor) -> dict[int, Floats]:
            folds = self.examples.folds
            classifier = self.learn((folds != held_out[0]) & (folds != held_out[-1]), monitor, after_epoch)
            return {fold: self.scores(classifier, folds == fold) for fold in held_out}

        return task

    def _calibration(self, found: dict[int, dict[int, Floats]], known: Mask | slice = slice(None)) -> Calibration:
        """Fit to each fold's scores, from the results of the task that held it out."""
        examples = self.examples
        scores = np.vstack([result[fold] for fold, result in found.items()])
        labels = np.concatenate([examples.labels[examples.folds == fold] for fold in found])
        step = scores.size // _MOST_CELLS + 1
        sizes = np.bincount(examples.labels[known], minlength=len(examples.names))
        return Calibration.fitted(scores[::step], labels[::step], sizes)


class _Curves:
    """Draws the first fold's epochs, and each fold's accuracy in order, whichever thread ends first."""

    def __init__(self, trial: Trial, monitor: Monitor) -> None:
        self._trial, self._monitor, self._lock = trial, monitor, threading.Lock()
        self._accuracies: dict[int, float] = {}
        self._epoch = self._folds_drawn = 0
        first = trial.examples.folds == 0
        self._watched = {
            curve: trial.watching(thinned(rows, _CURVE_DOCUMENTS))
            for curve, rows in ((TRAINING_CURVE, ~first), (HELD_OUT_CURVE, first))
        }

    def testing(self, fold: int) -> Callable[[Monitor], dict[int, Floats]]:
        def task(monitor: Monitor) -> dict[int, Floats]:
            examples = self._trial.examples
            found = self._trial.holding_out([fold], None if fold or examples.domains else self._draw_epoch)(monitor)
            with self._lock:
                self._accuracies[fold] = np.mean(found[fold].argmax(axis=1) == examples.labels[examples.folds == fold])
                while self._folds_drawn in self._accuracies:
                    self._monitor.point(FOLD_CURVE, self._folds_drawn + 1, self._accuracies[self._folds_drawn])
                    self._folds_drawn += 1
            return found

        return task

    def _draw_epoch(self, classifier: Classifier) -> None:
        self._epoch += 1
        for curve, accuracy in self._watched.items():
            self._monitor.point(curve, self._epoch, accuracy(classifier))


def thinned(rows: Mask, most: int) -> Mask:
    """Keep at most so many of some rows, evenly spread."""
    kept = np.zeros_like(rows)
    kept[np.flatnonzero(rows)[:: (np.count_nonzero(rows) - 1) // most + 1]] = True
    return kept


class _Beside(Monitor):
    """The monitor of one of several tasks that run at once."""

    def __init__(self, whole: Monitor, on_progress: Callable[[float, str], None] | None = None) -> None:
        super().__init__(on_progress)
        self._whole = whole

    def check(self) -> None:
        self._whole.check()


def side_by_side(tasks: Sequence[Callable[[Monitor], _Result]], monitor: Monitor) -> list[_Result]:
    """Run tasks on every core, with their mean progress as the monitor's."""
    done = [0.0] * len(tasks)

    def run(number: int) -> _Result:
        def report(fraction: float, step: str) -> None:
            done[number] = fraction
            monitor.progress(sum(done) / len(done))

        result = tasks[number](_Beside(monitor, report))
        report(1, "")
        return result

    return in_parallel(run, range(len(tasks)), _Beside(monitor))
