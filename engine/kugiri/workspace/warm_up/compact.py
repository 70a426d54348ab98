"""The kernels that make and search a compact index."""

from kugiri.corpus.index import Index
from kugiri.monitor import Monitor
from kugiri.structures.fm_index import FMIndex
from kugiri.workspace.warm_up.samples import sample


def run() -> None:
    index = Index(sample()[0].corpus)
    compact = FMIndex.of(index.copy.symbols, index.suffixes, len(index.copy.alphabet), Monitor())
    compact.is_sound()
    compact.locate(compact.rows([2]), Monitor())
