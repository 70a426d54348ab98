"""The corpora of chunks and names, as lists of words and as examples."""

import gzip
import itertools
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.corpus.span_tags import spans_of_tags
from kugiri.labels import Labels
from kugiri.marks.labeller import Marked, Text, apply_labeller
from kugiri.marks.scores import score_spans
from kugiri.model import Model
from kugiri.monitor import Monitor

Sentence = list[tuple[str, str, str]]
"""The word, the part of speech and the mark of each token."""


def _rows(path: Path) -> list[list[list[str]]]:
    blocks = gzip.decompress(path.read_bytes()).decode().split("\n\n")
    lines = (
        [line for line in block.split("\n") if line and not re.match("-DOCSTART-|# [a-z_ ]+ =", line)]
        for block in blocks
    )
    return [[line.split("\t" if "\t" in line else None) for line in block] for block in lines if block]


def columns(data: Path, name: str, split: str) -> list[Sentence]:
    sentences = _rows(data / name / f"{split}.txt.gz")
    return [[(row[0], row[1] if row[2:] else "", row[-1]) for row in rows] for rows in sentences]


def treebank(data: Path, name: str, split: str) -> list[Sentence]:
    def mark(misc: str) -> str:
        return found[1] if (found := re.search(r"NE=([^|]+)", misc)) else "O"

    sentences = _rows(data / name / f"{split}.conllu.gz")
    return [[(row[1], row[3], mark(row[9])) for row in rows if row[0].isdigit()] for rows in sentences]


def english_names(data: Path, split: str) -> list[Sentence]:
    """Universal NER's names, with the parts of speech of the treebank's sentences that have the same words."""
    tagged = {tuple(token[0] for token in sentence): sentence for sentence in treebank(data, "ud-english-ewt", split)}
    sentences = []
    for rows in _rows(data / "uner-english-ewt" / f"{split}.iob2.gz"):
        if own := tagged.get(tuple(row[1] for row in rows)):
            sentences.append([(row[1], token[1], row[2]) for token, row in zip(own, rows, strict=True)])
    return sentences


def unmarked(sentences: Sequence[Sentence], between: str = " ") -> Text:
    """Return a document for each sentence. The parts of speech are the column `class`."""
    corpus = Corpus.from_texts([between.join(token[0] for token in sentence) for sentence in sentences])
    tokens = list(itertools.chain.from_iterable(sentences))
    classes = Labels.of([token[1] for token in tokens])
    lengths, firsts = np.array([len(token[0]) for token in tokens]), np.cumsum([0, *map(len, sentences)])
    steps = lengths + len(between)
    steps[firsts[1:] - 1] += 1 - len(between)
    starts = (np.cumsum(steps) - steps).astype(np.int32)
    layer = Layer(starts, (starts + lengths).astype(np.int32), firsts.astype(np.int32), {"class": classes})
    return Text(corpus, layer)


def marked(sentences: Sequence[Sentence], between: str = " ") -> Marked:
    corpus, words = unmarked(sentences, between)
    return Marked(corpus, words, spans_of_tags(words, Labels.of(token[2] for each in sentences for token in each)))


def text_of(examples: Marked) -> Text:
    return Text(examples.corpus, examples.words)


def f1(model: Model, gold: Marked) -> float:
    return 100 * score_spans(gold.spans, apply_labeller(model, gold.corpus, gold.words, Monitor()).spans).f1
