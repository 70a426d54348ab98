"""Gives a run's layer words on the documents that came after it. Those that it has are never touched."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.corpus.layout import Layout
from kugiri.corpus.splicing import spliced
from kugiri.errors import InputError
from kugiri.formats.atomic import atomic_write
from kugiri.model import Model
from kugiri.monitor import Monitor
from kugiri.project.bundle import DAMAGE, Bundle, pieces, read_bundle
from kugiri.project.cache import Cache
from kugiri.project.database import transaction
from kugiri.project.layers import joined_bundles, stored_layer
from kugiri.project.models import load_model
from kugiri.project.results import fingerprint, load_result, result_rows, run_paths
from kugiri.project.run import Run
from kugiri.project.sources import check_descent

Apply = Callable[[Model, Corpus, Monitor], Layer]


def extend_run(cache: Cache, name: str, corpus: Corpus, apply: Apply, monitor: Monitor) -> Run | None:
    """Return the run as it then is, or None if another program has changed it meanwhile.

    This works on the stored layer, which still has the words of removed documents and the classes' first names.
    """
    with transaction(cache.project, monitor) as database:
        row = next((row for row in result_rows(database) if row.name == name and row.tokens is None), None)
    if not row:
        return None
    try:
        model_file, layer_file = run_paths(cache.project, row.files)
        longer = _extended(layer_file, load_model(model_file), corpus, apply, monitor)
    except (OSError, *DAMAGE):
        return None
    with transaction(cache.project, monitor, write=True) as database:
        check_descent(database, cache.project, cache.revision)
        change = [fingerprint(corpus.ids), row.files, row.documents]
        if not database.execute("UPDATE runs SET documents = ? WHERE files = ? AND documents = ?", change).rowcount:
            return None
        if longer:  # After a kill here the run is still out of date, and has words on more documents.
            with atomic_write(layer_file) as stream:
                stream.writelines(pieces(longer))
        [row] = (each for each in result_rows(database) if each.files == row.files)
    run = load_result(cache, row, Layout(corpus.ids, corpus.starts))
    if isinstance(run, InputError):
        raise run
    return run if isinstance(run, Run) and run.name == name else None


def _extended(file: Path, model: Model, corpus: Corpus, apply: Apply, monitor: Monitor) -> Bundle | None:
    stored = read_bundle(file, "layer")
    lacking = corpus.ids[~np.isin(corpus.ids, stored.arrays["documents"]) & (corpus.lengths > 0)]
    if not len(lacking):
        return None
    added = spliced([corpus], lacking, {}, monitor.part(0, 0.05))
    words = apply(model, added, monitor.part(0.05, 0.9))
    return joined_bundles(stored, stored_layer(words, Layout(added.ids, added.starts))) if len(words) else None
