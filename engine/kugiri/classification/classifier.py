"""Learns a classifier: counts features once, and then fits features and weights to any choice of the documents."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.classification.families import Text, gram_families
from kugiri.classification.features import Features
from kugiri.classification.fitted import Classifier, Prepared
from kugiri.classification.grafting import STRENGTH, graft
from kugiri.classification.settings import ClassifierSettings
from kugiri.classification.tally import tally
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.corpus.search_copy import SearchCopy
from kugiri.corpus.variables import Variable
from kugiri.learning.linear.combining import combine, for_domain
from kugiri.learning.linear.model import Linear
from kugiri.learning.linear.settings import LearnerSettings
from kugiri.learning.linear.training import train
from kugiri.monitor import Monitor
from kugiri.structures.sparse import SparseRows

__all__ = ["Classifier", "Prepared", "learn", "prepare"]

_SVM_EPOCHS = 6


def prepare(corpus: Corpus, words: Layer | None, settings: ClassifierSettings, monitor: Monitor) -> Prepared:
    """Only `features`, `longest`, `hash_bits` and `fold_case` of the settings matter here."""
    copy = SearchCopy.of(corpus, fold_case=settings.fold_case, monitor=monitor.part(0, 0.1))
    text, families = Text(copy, words), gram_families(settings)
    return Prepared(text, families, tally(text, families, monitor.part(0.1, 1)))


def learn(
    prepared: Prepared,
    chosen: Array,
    labels: Array,
    class_names: Sequence[str],
    settings: ClassifierSettings,
    monitor: Monitor,
    *,
    domains: Variable | None = None,
    after_epoch: Callable[[Classifier], None] | None = None,
) -> Classifier:
    """Learn from the documents numbered in `chosen`. Nothing depends on any other document.

    `labels` has the class of each chosen document, in the same order. `domains` covers the whole corpus. The next epoch
    may overwrite the classifier that `after_epoch` is given; with domains it is given the one so far after each domain.
    """
    chosen = np.arange(len(prepared.counted.lengths), dtype=np.int32)[chosen]
    labels, count = np.asarray(labels, np.int32), len(class_names)
    if count < 2 or len(labels) != len(chosen) or not len(labels) or labels.min() < 0 or labels.max() >= count:
        raise ValueError(f"each of {len(chosen)} documents needs a label from two or more classes, below {count}")
    grafted = None
    if prepared.families:
        fitting, learning = monitor.part(0, 0.3), (0.3, 1)
        features, rows = Features.fit(
            prepared.families, prepared.counted, chosen, labels, count, settings.counts, fitting
        )
    else:
        strength = STRENGTH if settings.learner or domains else settings.strength or STRENGTH
        text, learning = prepared.text.of_documents(chosen), (0.9, 1)
        features, rows, grafted = graft(text, labels, count, monitor.part(0, 0.9), strength=strength)

    def classifier(general: Linear, by_domain: Mapping[str, Linear] | None = None) -> Classifier:
        source = prepared.text, chosen
        return Classifier(
            list(class_names), prepared.text.copy.fold_case, features, general, by_domain or {}, None, source
        )

    report = (lambda model: after_epoch(classifier(model))) if after_epoch else None
    monitor = monitor.part(*learning)
    if domains:
        own = Variable(domains.name, domains.values, domains.groups[chosen])
        return classifier(*_by_domain(rows, labels, count, own, settings, monitor, report))
    if grafted and not settings.learner:
        if report:
            report(grafted)
        return classifier(grafted)
    return classifier(train(rows, labels, count, _learner(settings, "svm"), monitor, after_epoch=report))


def _learner(settings: ClassifierSettings, usual: str) -> LearnerSettings:
    name = settings.learner or usual
    epochs = settings.epochs or (_SVM_EPOCHS if name == "svm" else 0)
    return LearnerSettings.from_mapping(dataclasses.asdict(settings) | {"learner": name, "epochs": epochs})


def _by_domain(
    rows: SparseRows,
    labels: Ints,
    class_count: int,
    domains: Variable,
    settings: ClassifierSettings,
    monitor: Monitor,
    report: Callable[[Linear], None] | None,
) -> tuple[Linear, dict[str, Linear]]:
    """Learn a model for each domain, and combine them (Dredze and Crammer 2008). Rows in no domain make one more."""
    groups, learner, models = sorted(set(domains.groups.tolist())), _learner(settings, "cw"), list[Linear]()
    for done, group in enumerate(groups):
        part, own = monitor.part(done / len(groups), (done + 1) / len(groups)), np.flatnonzero(domains.groups == group)
        models.append(train(rows, labels, class_count, learner, part, chosen=own))
        if report:
            report(combine(models, settings.combination))
    known = {
        domains.values[group]: _means(for_domain(models, number, settings.combination))
        for number, group in enumerate(groups)
        if group >= 0
    }
    return _means(combine(models, settings.combination)), known


def _means(model: Linear) -> Linear:
    return Linear(model.weights, model.bias)
