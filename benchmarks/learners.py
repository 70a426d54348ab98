"""The linear learners on ready matrices: an epoch beside scikit-learn's, their accuracy, and the papers' claims.

Whatever is tuned is tuned on the last quarter of the training rows, over grids of one size, and then learned from all.
"""

import gzip
import json
import statistics
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse
from sklearn.feature_extraction.text import HashingVectorizer, TfidfVectorizer
from sklearn.linear_model import SGDClassifier

from benchmarks.figures import Race, print_races, print_table, seconds
from kugiri.learning.linear.combining import combine, for_domain
from kugiri.learning.linear.model import Linear
from kugiri.learning.linear.settings import LEARNERS, LearnerSettings
from kugiri.learning.linear.training import train
from kugiri.monitor import Monitor
from kugiri.structures.sparse import SparseRows

_DOMAINS = "books", "dvd", "electronics", "kitchen"
_STRENGTHS = {
    "logistic": (0.001, 0.005, 0.02, 0.1),
    "logistic-l1": (0.001, 0.005, 0.02, 0.1),
    "cumulative-l1": (0.005, 0.02, 0.1, 0.2),
    "fobos-l1": (0.02, 0.1, 0.5, 2.5),
}
_CONFIDENCES = 0.52, 0.6, 0.8, 0.95, 0.999
_AROW_STRENGTHS = 0.5, 2, 8, 32, 128
_NOISY_EPOCHS = 5


class Task(NamedTuple):
    matrix: Any
    labels: np.ndarray
    training: np.ndarray
    test: np.ndarray

    @property
    def rows(self) -> SparseRows:
        return SparseRows(self.matrix.indptr, self.matrix.indices, self.matrix.data, self.matrix.shape[1])

    @property
    def development(self) -> "Task":
        training, test = np.split(self.training, [len(self.training) * 3 // 4])
        return self._replace(training=training, test=test)

    def fit(self, after_epoch: Callable[[Linear], None] | None = None, **options: Any) -> Linear:
        classes, settings = self.labels.max() + 1, LearnerSettings(**options)
        return train(
            self.rows, self.labels, classes, settings, Monitor(), chosen=self.training, after_epoch=after_epoch
        )

    def accuracy(self, model: Linear) -> float:
        return 100 * (model.scores(self.rows, self.test).argmax(axis=1) == self.labels[self.test]).mean()


def run(data: Path) -> None:
    news, domains = newsgroups(data), reviews(data)
    print_races(races(news))
    sizes = ["Accuracy", "Non-zero weights", "Features kept"]
    print_table(
        ["Learner", *sizes], ([label, *_cells(news, news.fit(learner=name))] for name, label in LEARNERS.items())
    )
    print_table(["Penalty", "Limit on development rows", *sizes], sparsity(news))
    noisy = {"20newsgroups": news, "multi-domain": _pooled(domains, domains[0])._replace(test=_joined(domains, "test"))}
    print_table(["Data", "Wrong labels", "CW", "AROW"], noise(noisy))
    print_table(["Model", "Unseen domain", "Known domain"], combined(domains))


def newsgroups(data: Path) -> Task:
    (training, _), (test, _) = parts = [_read(data / "20newsgroups" / f"{part}.jsonl.gz") for part in ("train", "test")]
    words = TfidfVectorizer(sublinear_tf=True, dtype=np.float32)
    matrix = scipy.sparse.vstack([words.fit_transform(training), words.transform(test)], "csr")
    labels = np.unique([label for _, labels in parts for label in labels], return_inverse=True)[1]
    return Task(matrix, labels, *np.split(np.arange(len(labels)), [len(training)]))


def reviews(data: Path) -> list[Task]:
    """Return a task for each domain over one matrix. Nothing in it is fitted, so an unseen domain stays unseen."""
    parts = [_read(data / "multi-domain-sentiment" / f"{domain}.jsonl.gz") for domain in _DOMAINS]
    hashing = HashingVectorizer(ngram_range=(1, 2), binary=True, alternate_sign=False, dtype=np.float32)
    matrix = hashing.transform(text for texts, _ in parts for text in texts)
    labels = np.array([label == "pos" for _, labels in parts for label in labels], int)
    return [Task(matrix, labels, *np.split(rows, [1600])) for rows in np.split(np.arange(len(labels)), len(parts))]


def races(news: Task) -> Iterator[Race]:
    matrix, peer = news.matrix[news.training], SGDClassifier(max_iter=1, tol=None, n_jobs=-1)
    for classes in 20, 2:
        task = news._replace(matrix=matrix, labels=news.labels[news.training] * classes // 20)
        peer_seconds = seconds(partial(peer.fit, matrix, task.labels), 7)
        for step, what, target in (1.0, "", 2), (0.0, ", with the search for a step size", None):
            own = seconds(partial(task.fit, learner="sgd-hinge", epochs=1, step=step), 7)
            yield Race(f"An epoch of SGD, {classes} classes{what}", own, "scikit-learn", peer_seconds, target)


def sparsity(task: Task) -> Iterator[list[str]]:
    """Test each penalty's most accurate strength, and the most accurate of those that keep at most a twentieth."""
    for learner, strengths in _STRENGTHS.items():
        tried = {s: _measures(task.development, task.development.fit(learner=learner, strength=s)) for s in strengths}
        tested: dict[float, list[str]] = {}
        for limit, (weights, features) in {
            "none": (1, 1),
            "5% of weights": (0.05, 1),
            "5% of features": (1, 0.05),
        }.items():
            if allowed := [s for s in strengths if tried[s][1] <= weights and tried[s][2] <= features]:
                best = max(allowed, key=tried.__getitem__)
                tested[best] = tested.get(best) or _cells(task, task.fit(learner=learner, strength=best))
                yield [f"{LEARNERS[learner]}, strength {best:g}", limit, *tested[best]]


def noise(tasks: dict[str, Task]) -> Iterator[list[str]]:
    """The development labels are as wrong as the training labels, as a user's would be."""
    grids = (
        [{"learner": "cw", "confidence": confidence} for confidence in _CONFIDENCES],
        [{"learner": "arow", "strength": strength} for strength in _AROW_STRENGTHS],
    )
    for name, task in tasks.items():
        for share in 0, 0.1, 0.3:
            generator, labels, classes = np.random.default_rng(0), task.labels.copy(), task.labels.max() + 1
            wrong = generator.choice(task.training, int(share * len(task.training)), replace=False)
            labels[wrong] = (labels[wrong] + generator.integers(1, classes, len(wrong))) % classes
            noisy = task._replace(labels=labels, training=generator.permutation(task.training))
            yield [name, f"{share:.0%}", *(f"{noisy.accuracy(noisy.fit(**_tuned(noisy, grid))):.1f}" for grid in grids)]


def combined(domains: list[Task]) -> Iterator[list[str]]:
    """Each figure is the mean over the four domains, with its own best confidence."""
    tried = {confidence: _by_domain([task.development for task in domains], confidence) for confidence in _CONFIDENCES}
    tested: dict[float, dict[tuple[str, bool], float]] = {}
    for name in dict.fromkeys(name for name, _known in tried[_CONFIDENCES[0]]):
        cells = [name]
        for key in (name, False), (name, True):
            best = max(tried, key=lambda confidence, key=key: tried[confidence][key])
            tested[best] = tested.get(best) or _by_domain(domains, best)
            cells.append(f"{tested[best][key]:.1f}")
        yield cells


def _by_domain(domains: list[Task], confidence: float) -> dict[tuple[str, bool], float]:
    """Return the mean accuracy by model, and by whether the domain tested is among those learned from."""
    cw = {"learner": "cw", "confidence": confidence}
    models, found = [task.fit(**cw) for task in domains], {}
    everything = _pooled(domains, domains[0]).fit(**cw)
    for number, task in enumerate(domains):
        others, sources = domains[:number] + domains[number + 1 :], models[:number] + models[number + 1 :]
        singles, own = [task.accuracy(model) for model in sources], task.accuracy(models[number])
        pairs = {"One domain, mean": (statistics.mean(singles), own), "One domain, the best": (max(singles), own)}
        for method in "l2", "kl":
            for weighted in False, True:
                pairs[f"{method.upper()}, {'weighted' if weighted else 'uniform'}"] = (
                    task.accuracy(combine(sources, method, weighted=weighted)),
                    task.accuracy(for_domain(models, number, method, weighted=weighted)),
                )
        pairs["All domains as one"] = task.accuracy(_pooled(others, task).fit(**cw)), task.accuracy(everything)
        for name, pair in pairs.items():
            for known in False, True:
                found[name, known] = found.get((name, known), 0) + pair[known] / len(domains)
    return found


def _tuned(task: Task, grid: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Return the best of the settings, with its best number of epochs."""
    development, accuracies = task.development, []
    for options in grid:
        development.fit(lambda model: accuracies.append(development.accuracy(model)), epochs=_NOISY_EPOCHS, **options)
    best, epoch = divmod(int(np.argmax(accuracies)), _NOISY_EPOCHS)
    return grid[best] | {"epochs": epoch + 1}


def _pooled(sources: list[Task], target: Task) -> Task:
    return target._replace(training=_joined(sources, "training"))


def _joined(tasks: list[Task], part: str) -> np.ndarray:
    return np.concatenate([getattr(task, part) for task in tasks])


def _measures(task: Task, model: Linear) -> tuple[float, float, float]:
    return task.accuracy(model), (model.weights != 0).mean(), model.weights.any(axis=1).mean()


def _cells(task: Task, model: Linear) -> list[str]:
    accuracy, weights, features = _measures(task, model)
    return [f"{accuracy:.1f}", f"{np.count_nonzero(model.weights):,} ({weights:.1%})", f"{features:.1%}"]


def _read(path: Path) -> tuple[list[str], list[str]]:
    records = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
    return [record["text"] for record in records], [record["label"] for record in records]
