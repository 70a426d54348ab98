"""Learning and cutting, beside SentencePiece's unigram training (8,000 pieces, every core), nhpylm and SudachiPy."""

import io
import multiprocessing
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import sentencepiece
import sudachipy

import kugiri
from benchmarks import corpora
from benchmarks.figures import Figure, Race, command, print_figures, print_races, python, seconds
from benchmarks.word_accuracy import workspace_of
from kugiri.corpus.inputs import Inputs
from kugiri.monitor import Monitor
from kugiri.segmentation import preparation, rounds
from kugiri.segmentation.methods import npylm
from kugiri.segmentation.settings import SegmentationSettings
from kugiri.threads import thread_count
from kugiri_resources import SAMPLE

_CHARACTERS = 2_000_000
_PATIENCE = 2
"""On all of Aozora, SentencePiece gets this many times Kugiri's time."""
_NHPYLM = """
import time
from nhpylm.models import NHPYLMModel
lines = open(sys.argv[1], encoding="utf-8").read().split()
def train(epochs):
    start = time.perf_counter()
    NHPYLMModel(8).train(lines, [], epochs, False, False, epochs + 1)
    return time.perf_counter() - start
print(train(2) - train(1))
"""


def run(data: Path) -> None:
    aozora = [line for text in corpora.texts(data / "aozora") for line in text.split("\n") if line]
    texts = {
        "Chinese": _first(corpora.Gold(corpora.peoples_daily(data), corpora.TEST["PKU"](data).scored).lines),
        "Japanese": _first(aozora),
        "Thai": _first(corpora.Gold(corpora.segmented(data / "best-thai" / "news.txt.gz"), []).lines),
    }
    costs: list[Figure] = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text.txt")
        races = [race for name, lines in texts.items() for race in _learning(name, lines, path, costs)]
        races += _sweeps(corpora.TEST["PKU"](data).lines, path)
        races.append(_everything(aozora, path, costs))
    costs.append(Figure("`kugiri segment` on the sample", command("segment", SAMPLE).seconds, unit="s"))
    print_races([*races, _cutting(texts["Japanese"], _first(aozora[::-1]))])
    print_figures(costs)


def _learning(name: str, lines: list[str], path: Path, costs: list[Figure]) -> Iterator[Race]:
    _write(lines, path)
    alone = seconds(lambda: kugiri.segment(kugiri.open(path), classes=0), repeats=2)
    yield Race(
        f"Learn and cut 2M characters, {name}", alone, "SentencePiece", seconds(lambda: _sentencepiece(path), 2), 2
    )
    with_classes = seconds(lambda: kugiri.segment(kugiri.open(path)), repeats=2)
    peak = command("segment", path, repeats=1).peak_bytes
    costs.append(Figure(f"With classes, {name}", with_classes / alone, 3, "× words alone"))
    costs.append(Figure(f"Peak memory of the command, {name}", peak / _CHARACTERS, 400, "B a character"))


def _everything(lines: list[str], path: Path, costs: list[Figure]) -> Race:
    _write(lines, path)
    whole = command("segment", path, "--out", path.with_name("cut.txt"), repeats=1)
    costs.append(Figure("Peak memory for all of Aozora", whole.peak_bytes / 1e9, 4, "GB"))
    peer = multiprocessing.Process(target=_sentencepiece, args=(path,))
    waited = seconds(lambda: (peer.start(), peer.join(_PATIENCE * whole.seconds)), repeats=1)
    name = "SentencePiece, stopped unfinished at" if peer.is_alive() else "SentencePiece"
    peer.kill()
    return Race("`kugiri segment`, all of Aozora, start to exit", whole.seconds, name, waited, 1)


def _sweeps(lines: list[str], path: Path) -> Iterator[Race]:
    """nhpylm's second sweep of 30 lines, with no hyperparameters learned, is scaled to all of PKU.

    Ours includes the work between sweeps.
    """
    _write(lines[:30], path)
    peer = float(python(_NHPYLM, path, repeats=1, PYTHONPATH=str(Path(sys.prefix, "nhpylm"))).output)
    peer *= len("".join(lines)) / len("".join(lines[:30]))
    inputs, generator = Inputs(workspace_of(lines).corpus), np.random.default_rng(0)
    sample = preparation.prepare(
        inputs, preparation.choose_rules(inputs, SegmentationSettings()), generator, Monitor()
    ).sample
    settings = SegmentationSettings(sweeps=10)
    for name, method in ("the default", rounds.estimates), ("npylm", npylm.estimates):
        ours = seconds(lambda: list(method(sample, settings, generator, Monitor())), 2) / settings.sweeps  # noqa: B023
        yield Race(f"A sweep of PKU, {name}", ours, "nhpylm", peer, 50)


def _cutting(learned_from: list[str], unseen: list[str]) -> Race:
    model = kugiri.segment(workspace_of(learned_from), classes=0).model
    tokenizer = sudachipy.Dictionary(dict="core").tokenizer()
    pieces = [line[start : start + 10_000] for line in unseen for start in range(0, len(line), 10_000)]
    ours = seconds(lambda: kugiri.segment(workspace_of(unseen), model=model))
    theirs = seconds(lambda: sum(len(tokenizer.tokenize(piece)) for piece in pieces))
    return Race("Cut 2M unseen characters with a saved model", ours, "SudachiPy", theirs, 2)


def _sentencepiece(path: Path) -> None:
    sentencepiece.SentencePieceTrainer.train(
        input=path,
        model_writer=io.BytesIO(),
        model_type="unigram",
        vocab_size=8000,
        num_threads=thread_count(),
        max_sentence_length=1 << 20,
        minloglevel=2,
    )


def _first(lines: list[str]) -> list[str]:
    return "\n".join(lines)[:_CHARACTERS].split("\n")


def _write(lines: list[str], path: Path) -> None:
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
