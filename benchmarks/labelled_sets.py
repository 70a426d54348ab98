"""The four labelled sets, with the splits on which the peers were measured."""

import gzip
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

DOMAINS = "books", "dvd", "electronics", "kitchen"


class Split(NamedTuple):
    training: list[str]
    training_labels: list[int]
    test: list[str]
    test_labels: list[int]

    @property
    def class_count(self) -> int:
        return max(self.training_labels) + 1

    def accuracy(self, guesses: Any) -> float:
        return 100 * sum(guess == label for guess, label in zip(guesses, self.test_labels, strict=True)) / len(guesses)


def _records(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def _split(*parts: list[dict[str, Any]]) -> Split:
    names = sorted({record["label"] for record in parts[0]})
    (training, test), (known, wanted) = (
        [[record["text"] for record in part] for part in parts],
        [[names.index(record["label"]) for record in part] for part in parts],
    )
    return Split(training, known, test, wanted)


def _newsgroups(data: Path) -> list[Split]:
    return [_split(*(_records(data / "20newsgroups" / f"{part}.jsonl.gz") for part in ("train", "test")))]


def _movies(data: Path) -> list[Split]:
    records = _records(data / "movie-reviews" / "polarity-v2.jsonl.gz")
    return [
        _split(*([record for record in records if (record["fold"] == fold) == tested] for tested in (False, True)))
        for fold in range(10)
    ]


def _livedoor(data: Path) -> list[Split]:
    records = _records(data / "livedoor" / "livedoor.jsonl.gz")
    return [_split(records[: len(records) * 4 // 5], records[len(records) * 4 // 5 :])]


def _domains(data: Path) -> list[Split]:
    parts = (_records(data / "multi-domain-sentiment" / f"{domain}.jsonl.gz") for domain in DOMAINS)
    return [_split(records[:1600], records[1600:]) for records in parts]


SETS: dict[str, Callable[[Path], list[Split]]] = {
    "20newsgroups": _newsgroups,
    "movie reviews": _movies,
    "livedoor": _livedoor,
    "multi-domain": _domains,
}
"""A set's accuracy is the mean over its splits, which are of one size."""
