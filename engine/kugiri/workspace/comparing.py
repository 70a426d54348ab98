"""Comparing the words of two layers or two files."""

from kugiri.corpus.alignment import align
from kugiri.corpus.differences import Differences
from kugiri.corpus.layer import Layer
from kugiri.errors import InputError
from kugiri.messages import _
from kugiri.monitor import Monitor
from kugiri.workspace.documents import AnyPath
from kugiri.workspace.scoring import read_layer
from kugiri.workspace.workspace import Workspace


def differences(workspace: Workspace, first: Layer, second: Layer, monitor: Monitor | None = None) -> Differences:
    """Return where two layers cut the selected documents differently."""
    watcher, corpus = monitor or Monitor(), workspace.corpus

    def compare() -> Differences:
        one, other = (layer.within(corpus, workspace.selected) for layer in (first, second))
        return Differences.of(corpus, one, other, watcher.part(0, 1, _("Comparing")))

    return workspace.computed("differences", (first, second), compare, watcher)


def file_differences(
    first: AnyPath, second: AnyPath, *, encoding: str = "", monitor: Monitor | None = None
) -> tuple[Differences, int]:
    """Compare two files of segmented text or CoNLL-U. Also return how many sentences of the second the first lacks."""
    monitor = monitor or Monitor()
    corpus, words = read_layer(first, encoding, monitor.part(0, 0.4, _("Reading")))
    other_corpus, given = read_layer(second, encoding, monitor.part(0.4, 0.8, _("Reading")))
    other = align(given, other_corpus, corpus, monitor)
    if not len(other):
        raise InputError(
            "{first} and {second} share no sentence. Choose two cuts of one text.", first=first, second=second
        )
    found = Differences.of(corpus, words, other, monitor.part(0.8, 1, _("Comparing")))
    return found, given.sentence_count - other.sentence_count
