"""What the aligner has learned, as a model that can be saved."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple, Self

import numpy as np

from kugiri.arrays import Array, Ints
from kugiri.errors import InputError
from kugiri.learning.ibm import JUMPS
from kugiri.learning.ibm_training import Counts
from kugiri.model import Model
from kugiri.parallel.pairs import Bitext
from kugiri.parallel.settings import ALIGNER, AlignSettings

_NEGLIGIBLE = 1e-3
"""A model leaves out the couples that were linked less often."""


class Aligner(NamedTuple):
    settings: AlignSettings
    forms: Sequence[Sequence[str]]
    """Each side's distinct words."""
    frequencies: Sequence[Array]
    couples: Ints
    counts: Counts

    def facing(self, bitext: Bitext) -> "Aligner":
        """Return this aligner the way round in which it knows more of the pairs' distinct words."""
        source, target = (set(side.forms.values) for side in (bitext.source, bitext.target))
        as_it_is, turned = (
            len(source.intersection(one)) + len(target.intersection(other))
            for one, other in (self.forms, self.forms[::-1])
        )
        if as_it_is >= turned:
            return self
        counts = Counts(self.counts.links, self.counts.jumps[::-1])
        return Aligner(self.settings, self.forms[::-1], self.frequencies[::-1], self.couples[::-1], counts)

    def as_model(self) -> Model:
        kept = self.counts.links > _NEGLIGIBLE
        arrays = {
            "couples": np.ascontiguousarray(self.couples[:, kept]),
            "links": self.counts.links[kept],
            "jumps": self.counts.jumps.astype(np.float32),
            "frequencies": np.concatenate(self.frequencies).astype(np.int32),
        }
        return Model(ALIGNER, {"settings": asdict(self.settings), "forms": list(map(list, self.forms))}, arrays)

    @classmethod
    def of(cls, model: Model) -> Self:
        if model.kind != ALIGNER:
            raise InputError("This model does not align words. Choose one that kugiri align saved.")
        try:
            settings, (sources, targets) = AlignSettings.from_mapping(model.details["settings"]), model.details["forms"]
            arrays = [model.arrays[name] for name in ("couples", "links", "jumps", "frequencies")]
            couples, links, jumps, frequencies = arrays
            sound = (
                all(set(map(type, forms)) == {str} and len(set(forms)) == len(forms) for forms in (sources, targets))
                and couples.dtype == np.int32
                and (couples.shape, links.ndim) == ((2, len(links)), 1)
                and (jumps.shape, frequencies.shape) == ((2, JUMPS), (len(sources) + len(targets),))
                and all(((array >= 0) & (array < 2**31)).all() for array in arrays)
                and (couples < [[len(sources)], [len(targets)]]).all()
            )
        except (KeyError, TypeError, ValueError):
            sound = False
        if not sound:
            raise InputError("The aligner is damaged. Train it again.")
        forms = list(sources), list(targets)
        return cls(settings, forms, np.split(frequencies, [len(sources)]), couples, Counts(links, jumps))
