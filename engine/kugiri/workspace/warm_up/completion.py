"""The kernels that complete a word."""

from kugiri.workspace.completions import complete
from kugiri.workspace.warm_up.samples import sample


def run() -> None:
    workspace, lines = sample()
    list(complete(workspace, "青", lines))
