"""The kernels of the index, of searches and of the table of phrases."""

from kugiri.corpus.corpus import Corpus
from kugiri.corpus.index import Index
from kugiri.corpus.occurrences import Occurrences
from kugiri.monitor import Monitor
from kugiri.workspace.phrases import phrases, search
from kugiri.workspace.warm_up.samples import sample


def run() -> None:
    Index.build(Corpus.from_texts(["海と空と海と山" * 500]))  # Only long repeats reach the recursion.
    workspace = sample()[0].where(half="a")
    list(phrases(workspace))
    list(phrases(workspace, contains="海", starts_with="海", ends_with="い", script="Han"))
    list(search(workspace, "青").concordance().containing("海"))
    list(search(workspace, "青").extensions("left"))
    Occurrences(workspace.index(), "青", workspace.selected, Monitor()).around(0, 0)
