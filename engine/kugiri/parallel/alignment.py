"""Learns which words translate which, and links them."""

import unicodedata
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from kugiri.arrays import Array, Floats, Ints
from kugiri.errors import InputError
from kugiri.labels import Labels
from kugiri.learning.ibm import JUMPS, expected
from kugiri.learning.ibm_grids import Grids
from kugiri.learning.ibm_lexicon import Lexicon
from kugiri.learning.ibm_training import Counts, passes, tables_of
from kugiri.learning.sequences import Sequences
from kugiri.messages import N_, _
from kugiri.model import Model
from kugiri.monitor import Monitor
from kugiri.parallel.links import Links
from kugiri.parallel.pairs import Bitext, Side
from kugiri.parallel.settings import AlignSettings
from kugiri.parallel.symmetrising import kept_cells
from kugiri.structures.key_table import number_keys
from kugiri.threads import in_parallel

ALIGNER = "aligner"

_STEM = 4
"""The letters that make a word's beginning."""
_NEGLIGIBLE = 1e-3
"""A model leaves out the couples that were linked less often."""


def learn_aligner(bitext: Bitext, settings: AlignSettings, monitor: Monitor, more: Bitext | None = None) -> Model:
    """Return a model of both directions. `more` is further pairs of the same two languages."""
    parts = [bitext, more] if more else [bitext]
    if not sum(map(len, parts)):
        raise InputError("No row has words on both sides, so there is nothing to align.")
    monitor = monitor.part(0, 1, _("Aligning words"))
    (sources, source), (targets, target) = (
        _joined([each.source for each in parts]),
        _joined([each.target for each in parts]),
    )
    grids = Grids.of(source, target, monitor.part(0, 0.15))
    frequencies = (
        np.bincount(source.symbols, minlength=len(sources)),
        np.bincount(target.symbols, minlength=len(targets)),
    )
    lexicon = Lexicon(grids.couples, frequencies, _stems(sources, targets, settings))
    steps = passes(grids, lexicon, settings.ibm_passes, settings.hmm_passes, monitor.part(0.15, 1))
    for number, (counts, log_likelihood) in enumerate(steps, 1):  # noqa: B007 (the last counts are the model)
        monitor.point(N_("Log likelihood per word"), number, log_likelihood / sum(map(len, grids.words)))
    kept = counts.links > _NEGLIGIBLE
    arrays = {
        "couples": np.ascontiguousarray(grids.couples[:, kept]),
        "links": counts.links[kept],
        "jumps": counts.jumps.astype(np.float32),
        "frequencies": np.concatenate(frequencies).astype(np.int32),
    }
    return Model(ALIGNER, {"settings": asdict(settings), "source": list(sources), "target": list(targets)}, arrays)


def align(model: Model, bitext: Bitext, monitor: Monitor, symmetrise: str = "") -> Links:
    """Link the words of any pairs. By default the directions are joined as the model's settings say."""
    settings, known_sources, known_targets = _checked(model)
    way = AlignSettings(symmetrise=symmetrise or settings.symmetrise).symmetrise
    monitor = monitor.part(0, 1, _("Aligning words"))
    (sources, source), (targets, target) = (
        _joined([bitext.source], known_sources),
        _joined([bitext.target], known_targets),
    )
    grids, arrays = Grids.of(source, target, monitor.part(0, 0.5)), model.arrays

    couples, known = np.hstack([arrays["couples"], grids.couples]), len(arrays["links"])
    keys = couples[0].astype(np.int64) << 32 | couples[1]
    numbers, firsts = number_keys(lambda start, stop: keys[start:stop], len(keys), monitor.part(0.5, 0.6))
    links = np.bincount(numbers[:known], arrays["links"], len(firsts)).astype(np.float32)
    seen = np.split(arrays["frequencies"], [len(known_sources)])
    frequencies = np.pad(seen[0], (0, len(sources) - len(seen[0]))), np.pad(seen[1], (0, len(targets) - len(seen[1])))
    lexicon = Lexicon(couples[:, firsts], frequencies, _stems(sources, targets, settings))
    tables = tables_of(lexicon, Counts(links, arrays["jumps"]), ordered=settings.hmm_passes > 0)
    tables = tables._replace(translations=tables.translations[numbers[known:]])

    def link(block: tuple[int, int]) -> tuple[Array, Floats]:
        posteriors = expected(grids, tables, *block).posteriors
        cells = kept_cells(grids, *block, posteriors, way)
        return cells + grids.offsets[block[0]], posteriors[cells].mean(axis=1)

    found = [(np.empty(0, np.int64), np.empty(0, np.float32)), *in_parallel(link, grids.blocks(), monitor.part(0.6, 1))]
    cells, probabilities = map(np.concatenate, zip(*found, strict=True))
    source_tokens, target_tokens = grids.tokens(cells)
    bounds = source_tokens.searchsorted(bitext.source.words.sentences).astype(np.int32)
    return Links(source_tokens, target_tokens, np.minimum(probabilities, 1), bounds)


def _joined(sides: Sequence[Side], known: Sequence[str] = ()) -> tuple[Sequence[str], Sequences]:
    """Return the distinct words, the known ones first, and the sentences as their numbers."""
    forms = Labels.joined([Labels(known, np.empty(0, np.int32)), *(side.forms for side in sides)])
    firsts = np.cumsum(np.concatenate([[0], *(side.lengths for side in sides)]))
    return forms.values, Sequences(forms.codes, firsts.astype(np.int32))


def _stems(sources: Sequence[str], targets: Sequence[str], settings: AlignSettings) -> tuple[Ints, Ints]:
    words = [*sources, *targets]
    stems = Labels.of(map(_stem, words)).codes if settings.spelling else np.arange(len(words), dtype=np.int32)
    return stems[: len(sources)], stems[len(sources) :]


def _stem(word: str) -> str:
    """Return a word's first letters, without the accents of Latin, Greek and Cyrillic, or all a number's digits."""
    if word[:1].isdecimal():
        return "".join(str(int(character)) for character in word if character.isdecimal())
    return unicodedata.normalize("NFD", word[:_STEM]).translate(_WITHOUT_ACCENTS)


_WITHOUT_ACCENTS = dict.fromkeys(range(0x300, 0x370))


def _checked(model: Model) -> tuple[AlignSettings, list[str], list[str]]:
    if model.kind != ALIGNER:
        raise InputError("This model does not align words. Choose one that kugiri align saved.")
    try:
        settings = AlignSettings.from_mapping(model.details["settings"])
        sources, targets = model.details["source"], model.details["target"]
        couples, links, jumps, frequencies = (
            model.arrays[name] for name in ("couples", "links", "jumps", "frequencies")
        )
        sound = (
            all(isinstance(words, list) and set(map(type, words)) == {str} for words in (sources, targets))
            and len(set(sources)) + len(set(targets)) == len(sources) + len(targets)
            and (couples.dtype, couples.shape, links.ndim) == (np.int32, (2, len(links)), 1)
            and (jumps.shape, frequencies.shape) == ((2, JUMPS), (len(sources) + len(targets),))
            and all(((array >= 0) & (array < 2**31)).all() for array in (couples, links, jumps, frequencies))
            and (couples < [[len(sources)], [len(targets)]]).all()
        )
    except (KeyError, TypeError):
        sound = False
    if not sound:
        raise InputError("The aligner is damaged. Train it again.")
    return settings, sources, targets
