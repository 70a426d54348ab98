"""A layer as it is stored: by document id and offsets, so that it stays on its text when the corpus changes."""

from dataclasses import replace

import numpy as np

from kugiri.arrays import Array
from kugiri.corpus.layer import Layer
from kugiri.corpus.layout import Layout
from kugiri.project.bundle import Bundle, require
from kugiri.project.labels import columns_of, ints, with_columns
from kugiri.threads import blocks


def stored_layer(layer: Layer, layout: Layout) -> Bundle:
    """Return the bundle of a layer. One that does not fit the corpus raises one of `DAMAGE`."""
    numbers = np.searchsorted(layout.starts, layer.sentence_spans[0], "right") - 1
    local = _shifted(layer, -layout.starts[numbers])
    bundle = _bundle_of(local, layout.ids[numbers])
    _present(bundle, layout)  # never save what could not be loaded
    require(_ascends(layer.starts))
    return bundle


def joined_bundles(first: Bundle, second: Bundle) -> Bundle:
    """Return the stored layer that has the sentences of two, which are on different documents."""
    documents = np.append(first.arrays["documents"], second.arrays["documents"])
    return _bundle_of(Layer.joined([_local_layer(first), _local_layer(second)]), documents)


def placed_layer(bundle: Bundle, layout: Layout) -> Layer:
    """Return a stored layer at its positions in a corpus, less its part on documents that the corpus lacks."""
    local, numbers = _present(bundle, layout)
    layer = _shifted(local, layout.starts[numbers])
    require(_ascends(layer.starts))
    return layer


def _present(bundle: Bundle, layout: Layout) -> tuple[Layer, Array]:
    """Return the sentences whose documents the corpus has, with offsets for positions, and those documents."""
    local = _local_layer(bundle)
    numbers = layout.numbers(ints(bundle.arrays["documents"], local.sentence_count))
    if not _ascends(np.append(0, numbers)):
        present = np.flatnonzero(numbers >= 0)
        chosen = present[np.argsort(numbers[present], kind="stable")]
        local, numbers = local.take_sentences(chosen), numbers[chosen]
    lengths = layout.starts[numbers + 1] - layout.starts[numbers] - 1
    require((np.maximum.reduceat(local.ends, local.sentences[:-1]) <= lengths).all())
    return local, numbers


def _shifted(layer: Layer, by: Array) -> Layer:
    """Move each sentence by its own amount. `np.repeat` holds the GIL, so it gets few at a time."""
    starts, ends = np.empty((2, len(layer)), np.int32)
    for first, stop in blocks(layer.sentence_count, 1 << 13):
        bounds = layer.sentences[first : stop + 1]
        tokens, shifts = slice(bounds[0], bounds[-1]), np.repeat(by[first:stop], np.diff(bounds))
        starts[tokens], ends[tokens] = layer.starts[tokens] + shifts, layer.ends[tokens] + shifts
    return replace(layer, starts=starts, ends=ends)


def _bundle_of(local: Layer, documents: Array) -> Bundle:
    arrays = {"documents": documents, "sentences": local.sentences, "starts": local.starts, "ends": local.ends}
    bundle = Bundle("layer", {}, {name: array.astype(np.int32, copy=False) for name, array in arrays.items()})
    return with_columns(with_columns(bundle, "columns", local.columns), "sentence_columns", local.sentence_columns)


def _local_layer(bundle: Bundle) -> Layer:
    """Return the layer with offsets for positions. Kernels index with it unchecked, so it is checked here."""
    starts, sentences = ints(bundle.arrays["starts"]), ints(bundle.arrays["sentences"])
    layer = Layer(starts, ints(bundle.arrays["ends"], len(starts)), sentences)
    require(sentences[0] == 0 and sentences[-1] == len(layer) and (sentences[:-1] < sentences[1:]).all())
    require(starts.min(initial=0) == 0 and (starts <= layer.ends).all())
    return replace(
        layer,
        columns=columns_of(bundle, "columns", len(layer)),
        sentence_columns=columns_of(bundle, "sentence_columns", layer.sentence_count),
    )


def _ascends(values: Array) -> bool:
    return bool((values[:-1] <= values[1:]).all())
