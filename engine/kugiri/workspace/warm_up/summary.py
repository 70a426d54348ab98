"""The kernels of summaries, by characters and by words."""

from kugiri.workspace.summaries import summarize
from kugiri.workspace.warm_up.samples import sample


def run() -> None:
    workspace, words = sample()
    summarize(workspace)
    summarize(workspace, layer=words)
