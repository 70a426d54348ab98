"""Tagging and parsing gold words: trained on a treebank's train part, the epoch chosen on dev, scored on test.

The local rows are the parser as the first stage left it, beside the same tagger. `KUGIRI_TREEBANKS=English,Chinese`
limits the languages.
"""

import os
import tempfile
from pathlib import Path

import numpy as np

import kugiri
from benchmarks.figures import Figure, print_figures, print_table, python
from kugiri.monitor import Monitor
from kugiri.project.models import load_model, save_model
from kugiri.syntax.analysis import Annotated, apply_syntax, learn_syntax
from kugiri.syntax.settings import SyntaxSettings

TREEBANKS = {
    "English": ("ud-english-ewt", (0.95, 0.855, 0.825)),
    "Japanese": ("ud-japanese-gsd", (0.97, 0.925, 0.905)),
    "Chinese": ("ud-chinese-gsd-v1", (0.93, 0.77, 0.72)),
}
_LEARN = "from benchmarks.syntax_accuracy import learn; learn(*sys.argv[1:])"


def treebank(folder: Path, part: str) -> Annotated:
    workspace = kugiri.open(folder / f"{part}.conllu.gz")
    (words,) = workspace.layers.values()
    return Annotated(workspace.corpus, words)


def learn(folder: str, into: str) -> None:
    """Save the best model of the local stage, and the best of all."""

    def keep(model):
        if model.details["parser"]["normalised"]:
            save_model(model, Path(into, "local"))

    train, dev = (treebank(Path(folder), part) for part in ("train", "dev"))
    save_model(learn_syntax(train, SyntaxSettings(), Monitor(), development=dev, keep=keep), Path(into, "global"))


def scores(model, gold: Annotated, beam: int | None = None) -> list[float]:
    """Return UPOS, XPOS, UAS and LAS as CoNLL 2018 defines them: punctuation counts, and subtypes do not."""
    parsed = apply_syntax(model, *gold, Monitor(), beam=beam)

    def right(name, plain=str):
        ours, theirs = (np.array(list(map(plain, each.columns[name].strings()))) for each in (parsed, gold.layer))
        return ours == theirs

    labelled = right("head") & right("deprel", lambda relation: relation.partition(":")[0])
    return [each.mean() for each in (right("upos"), right("xpos"), right("head"), labelled)]


def run(data: Path) -> None:
    for language in os.environ.get("KUGIRI_TREEBANKS", ",".join(TREEBANKS)).split(","):
        with tempfile.TemporaryDirectory() as models:
            process = python(_LEARN, data / TREEBANKS[language][0], models, repeats=1)
            report(data, language, Path(models))
        minutes, gigabytes = (15, 2) if language == "English" else (None, None)
        print_figures(
            [
                Figure(f"{language}: reading and training", process.seconds / 60, minutes, "min"),
                Figure(f"{language}: peak memory", process.peak_bytes / 1e9, gigabytes, "GB"),
            ]
        )


def report(data: Path, language: str, models: Path) -> None:
    folder, targets = TREEBANKS[language]
    test, local, best = treebank(data / folder, "test"), load_model(models / "local"), load_model(models / "global")
    stage = "Local still the best" if best.details["parser"]["normalised"] else "Global"
    rows = {
        "Local, greedy": scores(local, test, 1),
        "Local, with the beam": scores(local, test),
        f"{stage}, greedy": scores(best, test, 1),
        f"{stage}, with the beam": (final := scores(best, test)),
    }
    cells = ([name, *(f"{100 * score:.2f}" for score in row)] for name, row in rows.items())
    print_table([language, "UPOS", "XPOS", "UAS", "LAS"], cells)
    upos, _xpos, uas, las = final
    print_figures(map(Figure, (f"{language}: {name}" for name in ("UPOS", "UAS", "LAS")), (upos, uas, las), targets))
