"""Sentence compression on Google's pairs: 8,000 to train on, 1,000 to choose the epoch on, and 1,000 to score.

Token F1 is of the places kept, over all sentences together. As bags of words, it is of the spellings kept, and the mean
over sentences. Words are cut at spaces and punctuation. The trees come from a parser trained on English EWT.
"""

import gzip
import json
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.figures import Figure, print_figures, print_table
from benchmarks.syntax_accuracy import treebank
from kugiri.monitor import Monitor
from kugiri.syntax.analysis import Annotated, apply_syntax, learn_syntax
from kugiri.syntax.compression import compress, learn_compressor
from kugiri.syntax.pairs import aligned_pairs
from kugiri.syntax.settings import CompressionSettings, SyntaxSettings


def google(data: Path) -> list:
    """Return the sentences and the kept words of the train, dev and test parts."""
    lines = gzip.decompress((data / "sentence-compression" / "google.jsonl.gz").read_bytes()).splitlines()
    rows, parts = list(map(json.loads, lines)), []
    for split in "train", "dev", "test":
        pairs = [(row["text"], row["compression"]) for row in rows if row["split"] == split]
        sentences, kept, unusable = aligned_pairs(*zip(*pairs, strict=True))
        print(f"{unusable} of the {split} pairs are not made by deleting words, and are left out.")
        parts.append((sentences, kept))
    return parts


def parsed(parts: list, parser) -> list:
    return [(Annotated(each.corpus, apply_syntax(parser, *each, Monitor())), kept) for each, kept in parts]


def f1(found, right) -> float:
    return 2 * (found & right).sum() / (found.sum() + right.sum())


def report(title: str, parts: list, target: float | None = None) -> None:
    train, dev, ((corpus, words), right) = parts
    bests = []
    best = learn_compressor(*train, CompressionSettings(), Monitor(), development=dev, keep=bests.append)
    local = [model for model in bests if model.details["normalised"]][-1]
    stage = "Local still the best" if best.details["normalised"] else "Global"
    rows = {
        "Local, greedy": compress(local, corpus, words, Monitor(), beam=1),
        "Local, with the beam": compress(local, corpus, words, Monitor()),
        f"{stage}, with the beam": (final := compress(best, corpus, words, Monitor())),
        f"{stage}, asked for 40%": compress(best, corpus, words, Monitor(), share=0.4),
        "The first 40% of each sentence": np.concatenate([np.arange(n) < 0.4 * n for n in np.diff(words.sentences)]),
    }
    spelt = corpus.symbols_matching(r"[\p{L}\p{N}]")[corpus.symbols[words.starts]]
    forms = np.array(corpus.extract_all(words.starts, words.ends), object)

    def as_bags(found) -> float:
        sentences = zip(*(np.split(each, words.sentences[1:-1]) for each in (forms, found, right)), strict=True)
        bags = [(Counter(own[ours]), Counter(own[gold])) for own, ours, gold in sentences]
        return np.mean([2 * (ours & gold).total() / (ours + gold).total() for ours, gold in bags])

    def cells(name: str, found) -> list[str]:
        figures = f1(found, right), f1(found[spelt], right[spelt]), as_bags(found), found.mean()
        return [name, *(f"{figure:.3f}" for figure in figures)]

    header = [title, "Token F1", "Without punctuation", "As bags of words", f"Share kept (gold {right.mean():.3f})"]
    print_table(header, map(cells, rows, rows.values()))
    print_figures([Figure(f"{title}: token F1", f1(final, right), target)])


def run(data: Path) -> None:
    parts = google(data)
    report("Words alone", parts, 0.78)
    train, dev = (treebank(data / "ud-english-ewt", part) for part in ("train", "dev"))
    report("With trees", parsed(parts, learn_syntax(train, SyntaxSettings(), Monitor(), development=dev)))
