"""A tiny analysis, and ways to write sources and to read a workspace back, for the tests of projects."""

import csv
import re
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from kugiri.corpus.layer import Layer
from kugiri.labels import Labels
from kugiri.model import Model
from kugiri.monitor import Monitor
from kugiri.settings import Settings, setting
from kugiri.workspace.workspace import Analysis

ROOT = Path(__file__).parents[3]


@dataclass(frozen=True, kw_only=True)
class PieceSettings(Settings):
    width: int = setting(2, "Width", "Characters in a piece.")
    seed: int = setting(7, "Seed", "Only recorded.")


def pieces(corpus, width=2):
    """Cut the text into pieces of one width, each labelled with its own text, so that a moved one shows."""
    found = list(re.finditer(rf"\S{{1,{width}}}", corpus.extract(0, len(corpus.symbols))))
    starts, ends = np.array([each.span() for each in found], np.int32).reshape(-1, 2).T.copy()
    return replace(Layer.by_line(corpus, starts, ends), columns={"form": Labels.of(each[0] for each in found)})


def _learn(inputs, settings, monitor):
    for step in range(3):
        monitor.point("Loss", step, 1 / 2**step)
    return Model("pieces", {"width": settings.width}, {"letters": inputs.corpus.alphabet[1:]})


PIECES = Analysis("pieces", _learn, lambda model, inputs, monitor: pieces(inputs.corpus, model.details["width"]))


def run_pieces(workspace, width=2):
    return workspace.run(PIECES, PieceSettings(width=width), Monitor())


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def write_table(path, rows, header=("who", "text")):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([header, *rows])
    return path


def texts(workspace):
    return dict(zip(workspace.corpus.ids.tolist(), workspace.corpus.texts(), strict=True))


def metadata(workspace):
    return {name: labels.strings() for name, labels in workspace.corpus.metadata.items()}


def tokens(workspace, name):
    layer = workspace.layers[name]
    return workspace.corpus.extract_all(layer.starts, layer.ends)


def contents(workspace):
    """Return all that a workspace holds, as values that compare."""
    layers = {
        name: [
            tokens(workspace, name),
            layer.starts.tolist(),
            layer.sentences.tolist(),
            {column: labels.strings() for column, labels in [*layer.columns.items(), *layer.sentence_columns.items()]},
        ]
        for name, layer in workspace.layers.items()
    }
    runs = {
        name: [run.settings, run.curves, run.model.details, run.model.arrays["letters"].tolist(), run.out_of_date]
        for name, run in workspace.runs.items()
    }
    return list(texts(workspace).items()), metadata(workspace), layers, runs


def files_below(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def start(script, *arguments):
    """Run a script in a process of its own, with `kugiri` and everything here imported."""
    prelude = "import os, sys, kugiri, kugiri.workspace.projects\nfrom tests.kugiri.project.samples import *\n"
    command = [sys.executable, "-u", "-c", prelude + script, *map(str, arguments)]
    return subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")


def output_of(script, *arguments):
    with start(script, *arguments) as process:
        output, _errors = process.communicate()
    assert process.returncode == 0
    return output
