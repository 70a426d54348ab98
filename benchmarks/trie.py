"""The LOUDS trie beside marisa-trie, on the vocabularies of real text. One thread."""

import gzip
import os
import random
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import marisa_trie
import regex

from benchmarks import corpora
from benchmarks.figures import Figure, Race, print_figures, print_races, seconds
from kugiri.structures.louds import Trie

_LOOK_UPS = 300_000


def run(data: Path) -> None:
    figures, races = list[Figure](), list[Race]()
    for name, words in _vocabularies(data):
        keys = sorted(words)
        ours, theirs = Trie.of(keys), marisa_trie.Trie(keys)
        shape = 8 * ours.louds.shape.nbytes / len(ours.louds.labels)
        figures += [
            Figure(f"{name}, {len(keys):,} words: size", ours.nbytes / len(keys), unit="bytes a word"),
            Figure(f"{name}: size beside marisa-trie's", ours.nbytes / len(theirs.tobytes()), 1.5, "×"),
            Figure(f"{name}: the shape with its index", shape, unit="bits a node"),
        ]
        with patch.dict(os.environ, KUGIRI_THREADS="1"):
            races += _races(name, keys, ours, theirs)
    print_figures(figures)
    print_races(races)


def _races(name: str, keys: list[str], ours: Trie, theirs: marisa_trie.Trie) -> list[Race]:
    choose = random.Random(0)
    asked = [key + "s" * (choose.random() < 0.1) for key in choose.choices(keys, k=_LOOK_UPS)]
    assert (ours.ids(asked) >= 0).tolist() == [key in theirs for key in asked]
    ids = choose.choices(range(len(keys)), k=_LOOK_UPS)
    jobs = [
        (f"{_LOOK_UPS:,} look-ups", lambda: ours.ids(asked), lambda: list(map(theirs.get, asked)), 2),
        ("as many words from ids", lambda: ours.keys(ids), lambda: list(map(theirs.restore_key, ids)), None),
        ("building", lambda: Trie.of(keys), lambda: marisa_trie.Trie(keys), None),
    ]
    return [Race(f"{name}: {job}", seconds(own), "marisa-trie", seconds(peer), goal) for job, own, peer, goal in jobs]


def _vocabularies(data: Path) -> Iterator[tuple[str, set[str]]]:
    yield "English", {word for text in corpora.texts(data / "enwiki") for word in regex.findall(r"\w+", text.lower())}
    yield (
        "Chinese",
        set(gzip.decompress((data / "sighan2005" / "msr_training_words.txt.gz").read_bytes()).decode().split()),
    )
    japanese = corpora.treebank(data / "kwdlc", "train") + corpora.treebank(data / "ud-japanese-gsd", "train")
    yield "Japanese", {word for words in japanese for word in words}
    yield "Thai", {word for words in corpora.segmented(data / "best-thai" / "news.txt.gz") for word in words}
