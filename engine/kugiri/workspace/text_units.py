"""A workspace's sentences, paragraphs, documents and chapters."""

import re

from kugiri.corpus import filters
from kugiri.corpus.text_units import TextUnits
from kugiri.errors import InputError
from kugiri.monitor import Monitor
from kugiri.workspace.workspace import Workspace

_HEADING = re.compile(r"heading[1-9]")


def text_units(workspace: Workspace, unit: str, monitor: Monitor | None = None) -> TextUnits:
    """Return the units of the whole corpus, whatever the filter: `TextUnits.selected` applies that.

    `unit` is `sentence`, `paragraph`, `document`, or a column, whose runs of one value are then the units.
    """
    watcher = monitor or Monitor()
    index = workspace.index(watcher)

    def find() -> TextUnits:
        if unit == "sentence":
            return TextUnits.of_sentences(index, watcher)
        if unit == "paragraph":
            return TextUnits.of_paragraphs(index, watcher)
        if unit == "document":
            return TextUnits.of_documents(index)
        return TextUnits.of_runs(index, [workspace.corpus.metadata[name].codes for name in path_of(workspace, unit)])

    return workspace.where().computed(f"units: {unit}", index, find, watcher)


def path_of(workspace: Workspace, column: str) -> list[str]:
    """Return the columns that identify a run: a heading needs those above it, as chapter 1 is in every part."""
    try:
        [column] = filters.resolve(workspace.corpus, {column: []})
    except InputError:
        raise InputError(
            "There is no unit {name}. Choose one of: {units}.",
            name=column,
            units=", ".join(["sentence", "paragraph", "document", *workspace.corpus.metadata]),
        ) from None
    if not _HEADING.fullmatch(column):
        return [column]
    return sorted(name for name in workspace.corpus.metadata if _HEADING.fullmatch(name) and name <= column)
