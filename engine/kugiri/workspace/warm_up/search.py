"""The kernels that sort a concordance, list its matches and measure its spread."""

from kugiri.searching.forms import matches
from kugiri.workspace.concordance import concordance, containing_strings, trend
from kugiri.workspace.phrases import search
from kugiri.workspace.warm_up.samples import sample


def run() -> None:
    workspace, lines = sample()
    hits = search(workspace, "青.", mode="regex")
    list(concordance(workspace, hits, sort=["L1", "match"], layer=lines))
    list(containing_strings(workspace, hits, layer=lines))
    list(matches(hits).containing("い"))
    trend(workspace, hits, "half").notes()
