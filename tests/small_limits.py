"""Makes a corpus of some kilobytes count as a large one."""

from kugiri.corpus import excerpt, layer_parts, sampling


def shrink_limits(monkeypatch, megabyte=100):
    monkeypatch.setattr(sampling, "MEGABYTE", megabyte)
    monkeypatch.setattr(excerpt, "BATCH", 3000)
    monkeypatch.setattr(excerpt, "PIECE", 64)
    monkeypatch.setattr(layer_parts, "TOKENS_AT_ONCE", 2000)


def spelt(layer):
    """Return all that a layer says, in a form that compares."""
    columns = {name: labels.strings() for name, labels in [*layer.columns.items(), *layer.sentence_columns.items()]}
    return layer.starts.tolist(), layer.ends.tolist(), layer.sentences.tolist(), columns
