"""Summaries of two sentences on Opinosis, beside sumy's LexRank. Settings were chosen on every other topic."""

import gzip
import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words

import kugiri
from benchmarks import corpora
from benchmarks.figures import Figure, Race, print_figures, print_races, print_table, seconds
from kugiri.corpus.corpus import Corpus
from kugiri.summary.settings import RANKINGS

_Summariser = Callable[[Sequence[str]], list[str]]


class _Words:
    """sumy's own tokeniser needs data from the network."""

    to_words = staticmethod(re.compile(r"[^\W\d_](?:[^\W\d_]|['-])*").findall)


def run(data: Path) -> None:
    with gzip.open(data / "opinosis" / "opinosis.jsonl.gz") as lines:
        topics = list(map(json.loads, lines))
    systems: dict[str, _Summariser] = {"sumy, with its stemmer and stop words": _sumy}
    systems |= {ranking: partial(_ours, ranking=ranking) for ranking in RANKINGS}
    systems |= {"teleport, by words": partial(_ours, over="words"), "teleport, no brevity": partial(_ours, brevity=0)}
    header = ["System", "ROUGE-1", "ROUGE-2", "ROUGE-1, unseen topics", "ROUGE-2, unseen topics"]
    print_table(header, ([name, *_scores(system, topics)] for name, system in systems.items()))

    thousand = [sentence for topic in topics for sentence in topic["sentences"]][:1000]
    times = seconds(lambda: _ours(thousand)), "sumy", seconds(lambda: _sumy(thousand), repeats=1)
    print_races([Race("1,000 sentences", *times, 50)])
    print_figures(_large(data, source, count) for source in ("aozora", "enwiki") for count in (100_000, 1_000_000))


def _ours(sentences: Sequence[str], **settings: object) -> list[str]:
    return kugiri.summarize(kugiri.Workspace(Corpus.from_texts(sentences)), sentences=2, **settings).texts


def _sumy(sentences: Sequence[str]) -> list[str]:
    summariser = LexRankSummarizer(Stemmer("english"))
    summariser.stop_words = get_stop_words("english")
    return list(map(str, summariser(ObjectDocumentModel([Paragraph([Sentence(s, _Words) for s in sentences])]), 2)))


def _scores(system: _Summariser, topics: list[dict[str, list[str]]]) -> list[str]:
    """F1 with stemming, averaged over each topic's references."""
    scorer, rows = RougeScorer(["rouge1", "rouge2"], use_stemmer=True), []
    for topic in topics:
        picked = " ".join(system(topic["sentences"]))
        found = [[each.fmeasure for each in scorer.score(gold, picked).values()] for gold in topic["summaries"]]
        rows.append(np.mean(found, axis=0))
    return [f"{value:.3f}" for part in (rows, rows[1::2]) for value in np.mean(part, axis=0)]


def _large(data: Path, source: str, count: int) -> Figure:
    corpus, summaries = Corpus.from_texts(corpora.texts(data / source)), []
    taken = seconds(lambda: summaries.append(kugiri.summarize(kugiri.Workspace(corpus), sample=count)), repeats=1)
    return Figure(f"{len(summaries[0].sentences):,} sentences of {source}", taken, unit="s")
