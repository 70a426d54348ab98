"""A corpus beside its translations: opening the two, pairing their sentences and aligning their words."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from kugiri.arrays import Array, Mask, ranges
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer, line_ends
from kugiri.errors import InputError
from kugiri.formats.pair_files import line_pairs
from kugiri.formats.settings import ReadSettings
from kugiri.labels import Labels
from kugiri.messages import _
from kugiri.model import Model
from kugiri.monitor import Monitor
from kugiri.parallel.alignment import align, learn_aligner
from kugiri.parallel.links import Alignment
from kugiri.parallel.pairs import Bitext, Side
from kugiri.parallel.settings import AlignSettings, PairSettings
from kugiri.workspace.documents import AnyPath
from kugiri.workspace.parallel_choice import (
    Choice,
    choose_translations,
    column_named,
    prose_columns,
    translation_choice,
    translation_texts,
    translations_key,
)
from kugiri.workspace.parallel_choice import has_translations as has_translations
from kugiri.workspace.parallel_words import corpus_words, translation_words
from kugiri.workspace.workspace import IMPORTED, Workspace

_TRANSLATION = "translation"


def open_pairs(*sources: AnyPath, translation: str = "", monitor: Monitor | None = None, **settings: Any) -> Workspace:
    """Open sentences with their translations. The settings are those of `ReadSettings`.

    Two text files pair up line by line, and so do the halves of lines with one tab each. Other sources open as
    usual, but the text of a table is its first column of sentences that is not the `translation`.
    """
    paths, how, monitor = list(map(Path, sources)), ReadSettings(**settings), monitor or Monitor()
    if not how.text and not translation and (sides := line_pairs(paths, how, monitor.part(0, 1, _("Reading")))):
        workspace = Workspace(Corpus.from_texts(sides[0], {_TRANSLATION: Labels.of(sides[1])}))
        choose_translations(workspace, _TRANSLATION)
        return workspace
    workspace = Workspace.open(paths, how, monitor)
    if workspace.reading and workspace.reading.failures:
        raise workspace.reading.failures[0]
    if workspace.reading and not how.text:
        found = next(outcome.found for outcome in workspace.reading.outcomes if outcome.source)
        usable = {found.text_column, *prose_columns(workspace.corpus)}
        texts = [name for name in found.columns if name in usable and name.casefold() != translation.casefold()]
        named = found.format == "tmx" or found.text_column.casefold() == "text"
        if texts and not (named and found.text_column in texts):
            return Workspace.open(paths, replace(how, text=texts[0]), monitor)
    return workspace


def read_pairs(
    path: AnyPath, second: AnyPath | None = None, *, encoding: str = "", monitor: Monitor | None = None
) -> Bitext:
    """Read pairs whose words are parted by spaces: two files, a table with no header, or TMX."""
    workspace = open_pairs(*filter(None, [path, second]), encoding=encoding, header="none", monitor=monitor)
    choice = translation_choice(workspace)
    if not (columns := [choice.column] if choice else prose_columns(workspace.corpus)):
        raise InputError("{file} has no pairs. Put a tab between each sentence and its translation.", file=path)
    return Bitext.of_lines(list(workspace.corpus.texts()), translation_texts(workspace, columns[0]))


def bitext_of(
    workspace: Workspace,
    layer: Layer | str | None = None,
    monitor: Monitor | None = None,
    *,
    translation: str = "",
    words: str = "",
) -> Bitext:
    """Return the whole corpus beside its translations: those of a column, or else those that were chosen."""
    watcher, whole, choice = monitor or Monitor(), workspace.where(), _choice(workspace, translation, words)
    named = (
        workspace.layer(layer) if isinstance(layer, str) else workspace.layers.get(IMPORTED) if layer is None else layer
    )
    own = corpus_words(workspace, watcher.part(0, 0.5)) if named is None else named

    def translated() -> Side:
        corpus = Corpus.from_texts(translation_texts(workspace, choice.column), ids=workspace.corpus.ids)
        return Side(corpus, translation_words(corpus, choice.words, watcher.part(0.5, 1)))

    key = translations_key(workspace, choice.column), choice.words
    target = whole.computed("translations", key, translated, watcher)
    return whole.computed("bitext", (own, target), lambda: _paired(Side(workspace.corpus, own), target), watcher)


def align_words(
    workspace: Workspace,
    layer: Layer | str | None = None,
    *,
    translation: str = "",
    words: str = "",
    model: Model | None = None,
    more: Bitext | None = None,
    monitor: Monitor | None = None,
    **settings: Any,
) -> Alignment:
    """Link the words of the whole corpus to those of its translations. The settings are those of `AlignSettings`.

    The aligner learns from these pairs and any `more`, unless a `model` is given.
    """
    watcher, how = monitor or Monitor(), AlignSettings(**settings)
    bitext = bitext_of(workspace, layer, watcher.part(0, 0.3), translation=translation, words=words)

    def aligned() -> Alignment:
        aligner = model or learn_aligner(bitext, how, watcher.part(0.3, 0.85), more)
        return Alignment(bitext, align(aligner, bitext, watcher.part(0.85, 1), settings.get("symmetrise", "")), aligner)

    key = bitext, how, model, more, bool(model) and "symmetrise" in settings
    return workspace.where().computed("alignment", key, aligned, watcher)


def selected_pairs(workspace: Workspace, bitext: Bitext) -> Mask:
    """Return which of the corpus's pairs pass the filter."""
    return workspace.selected[bitext.documents]


def _choice(workspace: Workspace, column: str, words: str) -> Choice:
    chosen, words = translation_choice(workspace), PairSettings(words=words).words
    if column:
        return Choice(column_named(workspace.corpus, column), words)
    if chosen:
        return Choice(chosen.column, words or chosen.words)
    if columns := prose_columns(workspace.corpus):
        raise InputError("Choose the column that holds the translations: {columns}.", columns=", ".join(columns))
    raise InputError("The corpus has no translations. Put them in a column beside the text, or attach a file of them.")


def _paired(source: Side, target: Side) -> Bitext:
    """A document pairs up line by line if its translation has as many lines, and else as a whole."""
    (starts, firsts), (other_starts, other_firsts) = _lines(source.corpus), _lines(target.corpus)
    counts = np.where(np.diff(firsts) == np.diff(other_firsts), np.diff(firsts), 1)
    rows, other_rows = (ranges(each[:-1], each[:-1] + counts) for each in (firsts, other_firsts))
    return Bitext.of_rows(source, starts[rows], target, other_starts[other_rows])


def _lines(corpus: Corpus) -> tuple[Array, Array]:
    """Return where each line starts, and each document's first line. A final line feed starts no line."""
    starts = np.append(0, line_ends(corpus) + 1)[:-1]
    documents = corpus.documents_at(starts)
    starts = starts[(starts == corpus.starts[documents]) | (starts < corpus.starts[documents + 1] - 1)]
    return starts, starts.searchsorted(corpus.starts)
