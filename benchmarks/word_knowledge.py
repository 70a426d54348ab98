"""Word F1 with more text, with little text, and with gold sentences drawn from outside the scored text."""

import itertools
import random
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import kugiri
from benchmarks import corpora
from benchmarks.corpora import Gold, Sentences
from benchmarks.figures import Figure, print_figures
from benchmarks.word_accuracy import f1, workspace_of

_GOLD_TARGETS = {
    "KWDLC": {1: None, 100: 0.89, 1000: 0.935, 10_000: 0.97},
    "PKU": {1: None, 100: 0.87, 1000: 0.91},
    "BEST novel": {1: None, 100: 0.90, 1000: 0.94},
}
_DRAWS = 3


def run(data: Path) -> None:
    print_figures(itertools.chain(_more_text(data), _little_text(data), _with_gold(data)))


def _more_text(data: Path) -> Iterator[Figure]:
    daily, pku, novel = corpora.peoples_daily(data), corpora.TEST["PKU"](data), corpora.TEST["BEST novel"](data)
    helped = f1(pku, background=workspace_of(Gold(daily, []).lines))
    yield Figure("PKU with People's Daily as background", helped, 0.85)
    yield Figure("PKU: gain from that elevenfold text", helped - f1(pku), -0.005)
    everything = corpora.best("novel", 50_000)(data)
    tenfold = Gold(everything.unscored[:4000] + everything.unscored[5000:] + everything.scored, novel.scored)
    yield Figure("BEST novel: gain from ten times the text", f1(tenfold) - f1(novel), -0.005)


def _little_text(data: Path) -> Iterator[Figure]:
    little = Gold([], _first(corpora.TEST["KWDLC"](data).scored, 20_000))
    news = workspace_of(["\n".join(corpora.texts(data / "livedoor"))[:500_000]])
    yield Figure("20,000 characters of KWDLC alone", f1(little))
    yield Figure("The same with 500,000 characters of livedoor as background", f1(little, background=news))
    yield Figure("The same, starting from a model of those", f1(little, start=kugiri.segment(news, classes=0).model))


def _with_gold(data: Path) -> Iterator[Figure]:
    """For PKU the pool is People's Daily, cut at sentence ends, and a million characters of it are raw text too."""
    for name, targets in _GOLD_TARGETS.items():
        gold = corpora.TEST[name](data)
        if name == "PKU":
            gold = gold._replace(unscored=_sentences(corpora.peoples_daily(data)[:9000]))
        for size, target in targets.items():
            scores = [_from_gold(gold, random.Random(draw).sample(gold.unscored, size)) for draw in range(_DRAWS)]
            yield Figure(f"{name}, gold sentences: {size:,}", statistics.mean(scores), target)


def _from_gold(gold: Gold, given: Sentences) -> float:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "gold.txt")
        path.write_text("".join(" ".join(words) + "\n" for words in given), encoding="utf-8")
        return f1(gold, gold=path)


def _first(sentences: Sentences, characters: int) -> Sentences:
    sizes = itertools.accumulate(len("".join(words)) for words in sentences)
    return [words for words, size in zip(sentences, sizes, strict=True) if size <= characters]


def _sentences(paragraphs: Sentences) -> Sentences:
    sentences = []
    for words in paragraphs:
        ends = [end for end, word in enumerate(words, 1) if word in "。！？" or end == len(words)]
        sentences += [words[start:end] for start, end in itertools.pairwise([0, *ends])]
    return sentences
