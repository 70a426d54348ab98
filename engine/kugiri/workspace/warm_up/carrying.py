"""Carrying marks has no kernels of its own. It runs those of marking, and its jobs need its modules."""

from kugiri.workspace import carrying as carrying
from kugiri.workspace.warm_up import marking


def run() -> None:
    marking.run()
