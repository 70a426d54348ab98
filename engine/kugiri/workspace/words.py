"""Learning the words of a workspace, reading them, and scoring them against a reference."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kugiri.corpus.alignment import Solid, align
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.documents import assemble
from kugiri.corpus.layer import Layer
from kugiri.corpus.scores import WordScores, score_words
from kugiri.errors import InputError
from kugiri.formats.export import write_layer
from kugiri.formats.reading import read_words
from kugiri.lexicon.vocabulary import Vocabulary
from kugiri.messages import _
from kugiri.model import Model
from kugiri.monitor import Monitor
from kugiri.project.run import Run
from kugiri.segmentation import analysis
from kugiri.segmentation.settings import SegmentationSettings
from kugiri.segmentation.spacing import ScriptSpacing, script_spacing
from kugiri.workspace.documents import AnyPath
from kugiri.workspace.workspace import Analysis, Workspace

WORDS = Analysis("words", analysis.learn, analysis.apply)


def segment(
    workspace: Workspace,
    *,
    model: Model | None = None,
    reference: Layer | None = None,
    monitor: Monitor | None = None,
    **settings: Any,
) -> Run:
    """Cut the corpus into words, learning them unless given a model. The settings are `SegmentationSettings`.

    A reference only adds a curve of F1.
    """
    return workspace.run(WORDS, model or SegmentationSettings(**settings), monitor or Monitor(), reference)


def spacing(workspace: Workspace, settings: SegmentationSettings | None = None) -> list[ScriptSpacing]:
    """Return which scripts count as spacing their words already, and why."""
    return script_spacing(workspace.corpus, settings or SegmentationSettings())


def vocabulary(workspace: Workspace, layer: Layer, monitor: Monitor | None = None) -> Vocabulary:
    """Return the distinct words of a layer in the selected documents."""
    watcher = monitor or Monitor()

    def collect() -> Vocabulary:
        index = workspace.index(watcher.part(0, 0.6))
        return Vocabulary.of(index, layer, workspace.selected, watcher.part(0.6, 1, _("Counting words")))

    return workspace.computed("vocabulary", layer, collect, watcher)


def sentences(workspace: Workspace, layer: Layer) -> Iterator[list[str]]:
    """Yield the words of each sentence in the selected documents."""
    layer = layer.within(workspace.corpus, workspace.selected)
    surface = layer.surface
    for tokens in map(slice, layer.sentences[:-1], layer.sentences[1:]):
        yield workspace.corpus.extract_all(layer.starts[tokens][surface[tokens]], layer.ends[tokens][surface[tokens]])


def export_words(workspace: Workspace, layer: Layer, path: AnyPath, monitor: Monitor | None = None) -> None:
    """Write the selected documents' words, in the format that the extension names."""
    write_layer(workspace.corpus, layer, Path(path), monitor or Monitor(), workspace.selected)


def read_reference(
    workspace: Workspace, path: AnyPath, *, encoding: str = "", monitor: Monitor | None = None
) -> tuple[Layer, int]:
    """Read segmented text or CoNLL-U as a layer over the corpus. Also return how many of its sentences it lacks."""
    monitor = monitor or Monitor()
    corpus, given = _read(path, encoding, monitor.part(0, 0.7, _("Reading")))
    layer = align(given, corpus, workspace.corpus, monitor)
    if not len(layer):
        raise InputError("No sentence of {file} is in the corpus. Choose a segmentation of this same text.", file=path)
    return layer, given.sentence_count - layer.sentence_count


def score(workspace: Workspace, reference: Layer, layer: Layer) -> WordScores:
    """Score a layer's words against a reference's, in the selected documents."""
    return score_words(reference.within(workspace.corpus, workspace.selected), layer)


def score_files(gold: AnyPath, predicted: AnyPath, *, encoding: str = "", monitor: Monitor | None = None) -> WordScores:
    """Score one file of segmented text or CoNLL-U against another. Every gold sentence must have been predicted."""
    monitor = monitor or Monitor()
    gold_corpus, gold_words = _read(gold, encoding, monitor.part(0, 0.5, _("Reading")))
    corpus, words = _read(predicted, encoding, monitor.part(0.5, 1, _("Reading")))
    reference = align(gold_words, gold_corpus, corpus, monitor)
    if reference.sentence_count < gold_words.sentence_count:
        solid = Solid.of(gold_corpus)
        same = len(os.path.commonprefix([solid.text, Solid.of(corpus).text]))  # noqa: RUF071
        place = solid.positions[min(same, len(solid.text) - 1)]
        raise InputError(
            "{predicted} and {gold} differ in more than spaces, first in sentence {number} at “{text}”.",
            predicted=predicted,
            gold=gold,
            number=gold_words.sentence_spans[0].searchsorted(place, "right"),
            text=solid.text[max(same - 5, 0) : same + 10],
        )
    return score_words(reference, words)


def _read(path: AnyPath, encoding: str, monitor: Monitor) -> tuple[Corpus, Layer]:
    corpus, words = assemble([read_words(Path(path), encoding, monitor)], monitor.part(1, 1))
    assert words is not None
    return corpus, words
