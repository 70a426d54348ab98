"""The spans that source files mark."""

from kugiri.corpus.carried_spans import carried_spans
from kugiri.corpus.spans import Spans
from kugiri.monitor import Monitor
from kugiri.workspace.workspace import IMPORTED, Workspace


def spans_of(workspace: Workspace) -> Spans | None:
    """Return the spans that came with the source files, if they are of a kind that marks any."""
    words = workspace.layers.get(IMPORTED)
    return workspace.where().computed(
        "imported spans", words, lambda: carried_spans(words) if words else None, Monitor()
    )
