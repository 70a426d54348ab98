"""Labels for documents from a classifier, the reasons for them, and the documents worth a person's time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from kugiri.arrays import Floats, Ints
from kugiri.classification.calibrated import Calibrated
from kugiri.classification.labelling import Labelling
from kugiri.classification.usefulness import doubt, most_useful
from kugiri.corpus.columns import document_column, label_column, metadata_columns
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.inputs import Inputs
from kugiri.corpus.layer import Layer
from kugiri.corpus.variables import MISSING, Variable
from kugiri.errors import InputError
from kugiri.labels import Labels
from kugiri.messages import _
from kugiri.model import Model
from kugiri.monitor import Monitor
from kugiri.table import Column, Table, number_column
from kugiri.workspace.classification import Classification
from kugiri.workspace.classify_settings import ClassifySettings
from kugiri.workspace.classifying import digests, examples_of, set_up, words_for
from kugiri.workspace.document_labels import labelling, named_column
from kugiri.workspace.documents import documents
from kugiri.workspace.variables import variable, variable_names
from kugiri.workspace.workspace import IMPORTED, Workspace


@dataclass(frozen=True, eq=False)
class Predictions:
    """For every document of a corpus. The rows of its tables are document numbers."""

    workspace: Workspace
    calibrated: Calibrated
    words: Layer | None
    probabilities: Floats
    """A column for each class."""
    domains: Variable | None = None
    given: Labelling | None = None

    @property
    def corpus(self) -> Corpus:
        return self.workspace.corpus

    @property
    def names(self) -> Sequence[str]:
        return self.calibrated.names

    @cached_property
    def classes(self) -> Ints:
        return np.asarray(self.probabilities.argmax(axis=1), np.int32)

    def reasons(self, document: int, class_number: int) -> Floats:
        """Return what each code point of a document adds to a class's score."""
        domain = [*self.domains.values, ""][self.domains.groups[document]] if self.domains else ""
        return self.calibrated.classifier.contributions(self.corpus, document, class_number, self.words, domain)

    def table(self) -> Table:
        """Return `document label probability` for the selected documents, in order."""
        columns = [document_column(self.corpus), *self._predicted("label", _("Label"))]
        return Table.of(columns, len(self.corpus)).where(self.workspace.selected)

    def rest(self) -> Table:
        """Return the rows of `table` for the documents that have no label."""
        table = self.table()
        return table.where(self.given.classes[table.rows] == MISSING) if self.given else table

    def agreement(self) -> tuple[int, int]:
        """Return how many selected labels in the classifier's column are predicted, and how many there are."""
        if not (column := named_column(self.workspace, self.calibrated.label)):
            return 0, 0
        given = labelling(self.workspace, column)
        labelled = self.workspace.selected & (given.classes != MISSING)
        return int(np.count_nonzero(labelled & (given.among(self.names) == self.classes))), int(labelled.sum())

    def listed(self, chosen: Ints) -> Table:
        """Return `document given predicted probability text` for some documents."""
        given = [label_column("given", _("Given"), _labels(self.given))] if self.given else []
        predicted = self._predicted("predicted", _("Predicted"))
        return Table([document_column(self.corpus), *given, *predicted, _text(self.workspace)], chosen)

    def completed(self) -> Table:
        """Return each selected document in order, with its own columns and `label probability basis`.

        A given label stands, and its probability is the classifier's. `basis` is given, decided or predicted.
        """
        labels, chances = Labels(self.names, self.classes), self.probabilities.max(axis=1)
        bases = np.zeros(len(chances), np.int32)
        if given := self.given:
            known, places = np.flatnonzero(given.classes != MISSING), given.among(self.names)
            rows = np.arange(len(chances))
            chances[known] = np.where(places == MISSING, np.nan, self.probabilities[rows, places])[known]
            bases[known] = 1 + given.decided[known]
            labels = Labels.joined([labels, _labels(given)]).take(rows + len(rows) * (bases > 0))
        columns = [
            document_column(self.corpus),
            *metadata_columns(self.corpus, {"document", "text", "label", "probability", "basis"}),
            _text(self.workspace),
            label_column("label", _("Label"), labels),
            number_column("probability", _("Probability"), chances),
            label_column("basis", _("Basis"), Labels(["predicted", "given", "decided"], bases)),
        ]
        return Table.of(columns, len(chances)).where(self.workspace.selected)

    def _predicted(self, name: str, title: str) -> list[Column]:
        chances = number_column("probability", _("Probability"), self.probabilities.max(axis=1))
        return [label_column(name, title, Labels(self.names, self.classes)), chances]


class Offer(NamedTuple):
    documents: Ints
    predictions: Predictions | None
    """None while there are too few labels to learn from."""


def apply_classifier(
    workspace: Workspace,
    classifier: Classification | Calibrated | Model,
    *,
    layer: Layer | str | None = None,
    monitor: Monitor | None = None,
) -> Predictions:
    """Label every document of any corpus. One without the classifier's domain column counts as an unseen domain."""
    if isinstance(classifier, Classification):
        classifier = classifier.calibrated
    calibrated = Calibrated.from_model(classifier) if isinstance(classifier, Model) else classifier
    monitor, words = monitor or Monitor(), None
    if calibrated.classifier.needs_words:
        words = _words_like(calibrated.segmenter, workspace, layer, monitor.part(0, 0.5))
    domains = variable(workspace, calibrated.domain) if calibrated.domain in variable_names(workspace) else None
    applying = monitor.part(0.5 * bool(words), 1, _("Classifying"))
    scores = calibrated.classifier.apply(workspace.corpus, words, applying, domains=domains)
    probabilities = calibrated.probabilities(scores, digests(workspace, monitor))
    return Predictions(workspace, calibrated, words, probabilities, domains)


def predictions(workspace: Workspace, result: Classification, monitor: Monitor | None = None) -> Predictions:
    """Return predictions for the corpus that a classifier was tested on. Those of tested documents are held-out."""
    watcher, name = monitor or Monitor(), result.record.get("layer")

    def predict() -> Predictions:
        layer = None if result.documents_changed else workspace.layers.get(str(name))
        found, present = apply_classifier(workspace, result, layer=layer, monitor=watcher), result.documents != MISSING
        found.probabilities[result.documents[present]] = result.evaluation.probabilities[present]
        return found

    found = workspace.where().computed("predictions", result, predict, watcher)
    return replace(found, workspace=workspace, given=labelling(workspace, result.calibrated.label))


def mislabelled(workspace: Workspace, result: Classification, monitor: Monitor | None = None) -> Table:
    """Return the selected documents whose labels are likely to be wrong, the most clearly first."""
    found = predictions(workspace, result, monitor)
    suspects = result.suspects(labelling(workspace, result.calibrated.label))
    return found.listed(suspects[workspace.selected[suspects]])


def useful_documents(workspace: Workspace, label: str, count: int = 100, **arguments: Any) -> Table:
    """Return the unlabelled documents that a classifier would learn most from, with its predictions if it has any."""
    chosen, found = offer(workspace, label, count, **arguments)
    return found.listed(chosen) if found else Table([document_column(workspace.corpus), _text(workspace)], chosen)


def offer(
    workspace: Workspace,
    label: str,
    count: int,
    *,
    passed_over: Sequence[int] = (),
    layer: Layer | str | None = None,
    monitor: Monitor | None = None,
    **settings: Any,
) -> Offer:
    """Learn from the labels so far, and choose documents by number. Those `passed_over` are not offered."""
    monitor, chosen = monitor or Monitor(), ClassifySettings(**settings)
    labelled, texts = labelling(workspace, label).classes != MISSING, digests(workspace, monitor)
    open_to, doubts, found = workspace.selected & ~labelled, np.ones(len(labelled)), None
    open_to[list(passed_over)] = False
    try:
        examples = examples_of(workspace, label, "", chosen, monitor)
    except InputError:  # too few labels so far
        examples = None
    if examples and open_to.any():
        setup = set_up(workspace, examples, layer, chosen, monitor.part(0, 0.4))
        calibrated = setup.trial.calibrated(monitor.part(0.4, 0.7, _("Learning")))
        scores = setup.trial.every_score(calibrated.classifier, len(labelled), monitor.part(0.7, 0.8))
        found = Predictions(workspace, calibrated, setup.words, calibrated.probabilities(scores, texts))
        doubts = doubt(found.probabilities)
    choosing = monitor.part(0.8, 1, _("Choosing documents"))
    return Offer(most_useful(workspace.corpus, texts, open_to, labelled, doubts, count, chosen.seed, choosing), found)


def _words_like(segmenter: Model | None, workspace: Workspace, layer: Layer | str | None, monitor: Monitor) -> Layer:
    """Return the words asked for, or else those most like the ones that a classifier was learned from."""
    if layer is None and segmenter:
        from kugiri.workspace.word_analysis import WORDS

        return WORDS.apply(segmenter, Inputs(workspace.corpus), monitor)
    return words_for(workspace, workspace.layers.get(IMPORTED) if layer is None else layer, monitor)


def _labels(given: Labelling) -> Labels:
    return Labels(["", *given.names], given.classes - MISSING)


def _text(workspace: Workspace) -> Column:
    return documents(workspace).column("text")
