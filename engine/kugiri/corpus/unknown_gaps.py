"""Layers in which some gaps are unknown, as in a partial annotation."""

import numpy as np

from kugiri.corpus.layer import Layer

GAP, UNKNOWN_GAP = "gap", "?"
"""The column, and its value, by which a layer says that the gap before a token is unknown."""


def known_words(layer: Layer) -> Layer:
    """Return the words of which both ends are known. Each unbroken stretch of them is a sentence."""
    gaps = layer.columns.get(GAP)
    if gaps is None or UNKNOWN_GAP not in gaps.values:
        return layer
    opens = np.zeros(len(layer) + 1, bool)
    opens[layer.sentences] = True
    unknown = np.append(gaps.codes == gaps.values.index(UNKNOWN_GAP), False) & ~opens
    kept = np.flatnonzero(~unknown[:-1] & ~unknown[1:])
    firsts = np.flatnonzero(opens[kept] | (np.diff(kept, prepend=-2) > 1))
    columns = {name: labels.take(kept) for name, labels in layer.columns.items() if name != GAP}
    return Layer(layer.starts[kept], layer.ends[kept], np.append(firsts, len(kept)).astype(np.int32), columns)
