"""What cross-validation found: each tested document's probabilities, and the scores that follow."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from kugiri.arrays import Floats, Ints, Mask
from kugiri.classification.calibration import BINS, Reliability
from kugiri.classification.confusion import Confusion
from kugiri.classification.curves import Lines
from kugiri.classification.examples import Account
from kugiri.errors import InputError
from kugiri.figures.axes import Axis
from kugiri.messages import _, pgettext
from kugiri.model import Model
from kugiri.table import Cell, Column, Table, number_column, text_column

KIND = "evaluation"
_SIGNIFICANT = 0.05


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Rows are the tested documents. No row's probabilities owe anything to a label in its own fold."""

    names: Sequence[str]
    ids: Ints
    """Permanent ids."""
    labels: Ints
    folds: Ints
    originals: Mask
    """The copies of a text are right or wrong together, so only these count as evidence."""
    probabilities: Floats
    account: Account
    notes: Sequence[str]

    @cached_property
    def predicted(self) -> Ints:
        return np.asarray(self.probabilities.argmax(axis=1), np.int32)

    @cached_property
    def confusion(self) -> Confusion:
        return Confusion.of(self.names, self.labels, self.predicted)

    @cached_property
    def reliability(self) -> Reliability:
        return Reliability.of(self.probabilities, self.labels)

    @property
    def interval(self) -> tuple[float, float]:
        return self.confusion.interval(int(self.originals.sum()))

    @cached_property
    def p_against_baseline(self) -> float:
        independent = Confusion.of(self.names, self.labels[self.originals], self.predicted[self.originals])
        return independent.p_against(self.confusion.majority)

    @property
    def beats_baseline(self) -> bool:
        return self.p_against_baseline < _SIGNIFICANT

    @property
    def verdict(self) -> str:
        """The accuracy beside the baseline, in a sentence or two."""
        found, baseline = self.confusion, self.confusion.baseline
        if self.beats_baseline:
            template = _("Accuracy {accuracy} beats the {baseline:.1%} of always answering “{name}”.")
        elif found.accuracy > baseline.accuracy:
            template = _("Accuracy {accuracy} does not clearly beat the {baseline:.1%} of always answering “{name}”.")
        else:
            template = _("Accuracy {accuracy} does not beat the {baseline:.1%} of always answering “{name}”.")
        low, high = self.interval
        accuracy = _("{value:.1%} (95% interval {low:.1%} to {high:.1%})").format(
            value=found.accuracy, low=low, high=high
        )
        return template.format(accuracy=accuracy, baseline=baseline.accuracy, name=self.names[found.majority][:40])

    def scores(self) -> Table:
        """Return `measure value`: the scores over all classes, then `precision:CLASS`, `recall:CLASS`, `f1:CLASS`."""
        found, by_class = self.confusion, self.confusion.by_class()
        shares = {
            "accuracy": found.accuracy,
            "accuracy_low": self.interval[0],
            "accuracy_high": self.interval[1],
            "baseline_accuracy": found.baseline.accuracy,
            "p_against_baseline": self.p_against_baseline,
            "macro_f1": found.macro_f1,
            "baseline_macro_f1": found.baseline.macro_f1,
            "calibration_error": self.reliability.error,
        }
        values: dict[str, Cell] = {name: round(value, 4) for name, value in shares.items()}
        values |= {"documents": found.total, "folds": int(self.folds.max()) + 1}
        for name, _documents, precision, recall, f1, _baseline in by_class:
            values |= {f"precision:{name}": precision, f"recall:{name}": recall, f"f1:{name}": f1}
        cells = list(values.values())
        value = Column("value", _("Value"), lambda rows: [cells[row] for row in rows], [np.array(cells, float).take])
        return Table.of([text_column("measure", _("Measure"), list(values)), value], len(values))

    def reliability_figure(self) -> Lines:
        """Return the share right against the probability claimed. Items are the bins that hold a document."""
        found = self.reliability
        bins = np.flatnonzero(found.counts)
        least = max(np.floor(min(found.claimed[bins].min(), found.right[bins].min()) * 5) / 5, 0)
        columns = [
            number_column("from", pgettext("range", "From"), bins / BINS),
            number_column("to", pgettext("range", "To"), (bins + 1) / BINS),
            number_column("documents", _("Documents"), found.counts[bins]),
            number_column("probability", _("Probability"), found.claimed[bins]),
            number_column("right", pgettext("correct", "Right"), found.right[bins]),
        ]

        def details(item: int) -> str:
            template = _("Documents: {count:,}. Mean probability {claimed:.1%}, right in {right:.1%}.")
            at = bins[item]
            return template.format(count=found.counts[at], claimed=found.claimed[at], right=found.right[at])

        return Lines(
            title=_("Calibration error {error:.1%}").format(error=found.error),
            lines=[100 * np.column_stack([found.claimed[bins], found.right[bins]])],
            sizes=np.sqrt(found.counts[bins] / found.counts.max()),
            ideal=100 * np.array([[least, least], [1, 1]]),
            level=Axis(_("Probability given, %"), 100 * least - 4, 104),
            upright=Axis(_("Right, %"), 100 * least - 4, 104),
            details=details,
            data=lambda: Table.of(columns, len(bins)),
        )

    def to_model(self) -> Model:
        arrays = {"ids": self.ids, "labels": self.labels, "folds": self.folds, "probabilities": self.probabilities}
        arrays["originals"] = self.originals.astype(np.uint8)
        return Model(KIND, {"account": list(self.account), "notes": list(self.notes)}, arrays)

    @classmethod
    def from_model(cls, model: Model | None, names: Sequence[str]) -> Self:
        try:
            assert model
            ids, labels, folds = (model.arrays[name].astype(np.int32).ravel() for name in ("ids", "labels", "folds"))
            probabilities = model.arrays["probabilities"].astype(np.float32).reshape(len(ids), len(names))
            originals = model.arrays["originals"].astype(bool).reshape(len(ids))
            account, notes = Account(*map(int, model.details["account"])), list(map(str, model.details["notes"]))
            assert len(ids) == len(labels) == len(folds) and 0 <= labels.min() <= labels.max() < len(names)
            assert 0 <= probabilities.min() <= probabilities.max() <= 1 and originals.any()
        except (AssertionError, KeyError, TypeError, ValueError):
            raise InputError("The scores kept with this classifier are damaged. Test it again.") from None
        return cls(names, ids, labels, folds, originals, probabilities, account, notes)
