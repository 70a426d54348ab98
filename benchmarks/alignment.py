"""Aligning the 50,000 training pairs of parallel-en-ja, beside NLTK's IBM 1.

Kugiri goes from lines of text to links: both directions, four passes of IBM 1 and four of the HMM, then symmetrising.
NLTK is given lists of words, and makes five passes of IBM 1 in one direction before it aligns each pair.
"""

import gzip
from pathlib import Path

from nltk.translate import AlignedSent, IBMModel1

from benchmarks.figures import Figure, Race, command, print_figures, print_races, seconds
from kugiri.monitor import Monitor
from kugiri.parallel.alignment import align, learn_aligner
from kugiri.parallel.pairs import Bitext
from kugiri.parallel.settings import AlignSettings


def run(data: Path) -> None:
    path = data / "parallel-en-ja" / "train.tsv.gz"
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        english, japanese = zip(*(line.rstrip("\n").split("\t") for line in lines), strict=True)
    sentences = [AlignedSent(other.split(), one.split()) for one, other in zip(english, japanese, strict=True)]
    peer = "NLTK's IBM 1", seconds(lambda: IBMModel1(sentences, 5), repeats=1)
    whole = command("align", path, repeats=2)
    print_races(
        [
            Race(f"{len(english):,} pairs", seconds(lambda: _align(english, japanese)), *peer, 20),
            Race("The same as a command, from start to exit", whole.seconds, *peer),
        ]
    )
    tenfold = seconds(lambda: _align(english * 10, japanese * 10), repeats=1)
    memory = Figure("Peak memory of the command", whole.peak_bytes / 1e6, unit="MB")
    print_figures([memory, Figure("The pairs ten times over", tenfold, unit="s")])


def _align(sources: tuple[str, ...], targets: tuple[str, ...]) -> None:
    bitext = Bitext.of_lines(sources, targets)
    align(learn_aligner(bitext, AlignSettings(), Monitor()), bitext, Monitor())
