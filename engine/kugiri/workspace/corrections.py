"""The corrected layer among a workspace's others. It is made from the log, so it need not be saved at each change."""

import hashlib
from collections.abc import Mapping

import numpy as np

from kugiri.corpus.layer import Layer
from kugiri.project.review_settings import BASE, LAYER, SAVED_FROM
from kugiri.review.corrected import corrected
from kugiri.review.suggested import Suggested
from kugiri.review.tags import renamed
from kugiri.workspace.journal import Journal

NO_WORDS = Layer(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(1, np.int32))


def base_name(layers: Mapping[str, Layer], journal: Journal) -> str:
    """Return the layer that was last reviewed, or else the newest, or nothing."""
    names = [name for name in layers if name != journal.recall(LAYER, None)]
    return name if (name := journal.recall(BASE, "")) in names else "".join(names[-1:])


def fingerprint(layer: Layer) -> str:
    return hashlib.sha256(np.ascontiguousarray(layer.starts, "<i4").data).hexdigest()[:16]


def latest_suggestions(journal: Journal, base: Layer) -> Suggested:
    """Return the saved suggestions if they were retrained from this base, and otherwise the base."""
    saved = journal.saved_suggestions
    if saved and journal.recall(SAVED_FROM, "") == fingerprint(base):
        return Suggested(renamed(saved, base), under=base)
    return Suggested(base)


def carry_suggestions(old: Mapping[str, Layer], layers: dict[str, Layer], journal: Journal) -> None:
    """Keep the retrained words when documents leave or return, which moves the base's words and so its fingerprint."""
    name, saved = base_name(layers, journal), journal.saved_suggestions
    if saved is not None and name in old and journal.recall(SAVED_FROM, "") == fingerprint(old[name]):
        journal.remember(SAVED_FROM, fingerprint(layers[name]))
        layers[journal.recall(LAYER, "")] = corrected(journal.ledger, latest_suggestions(journal, layers[name]))


def restore_corrected(layers: dict[str, Layer], journal: Journal) -> None:
    """Show the corrected layer of a project that has just been opened, with all that was decided since it was saved."""
    if (name := journal.recall(LAYER, "")) and journal.ledger.version:
        journal.saved_suggestions = layers.pop(name, None)
        base = layers.get(base_name(layers, journal), NO_WORDS)
        layers[name] = corrected(journal.ledger, latest_suggestions(journal, base))
