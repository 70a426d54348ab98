"""The kernels that learn words and classes in the default way, and that count them."""

from kugiri.workspace.classes import transitions, word_classes
from kugiri.workspace.comparing import differences
from kugiri.workspace.warm_up.samples import sample
from kugiri.workspace.words import segment, vocabulary


def run() -> None:
    workspace, lines = sample()
    layer = segment(workspace, reference=lines, classes=2).layer  # With so few, some classes must merge.
    list(vocabulary(workspace, layer).table().containing("海"))
    list(word_classes(workspace, layer).table())
    list(transitions(workspace, layer))
    list(differences(workspace, layer, lines).table())
