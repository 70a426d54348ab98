"""How another language's marks are put to use."""

from collections.abc import Collection
from dataclasses import dataclass

from kugiri.errors import InputError
from kugiri.messages import N_
from kugiri.settings import Settings, setting

WAYS = {
    "carry": N_("Carry the marks over"),
    "features": N_("Use them as evidence for my own"),
    "train": N_("Learn a labeller from them"),
}


@dataclass(frozen=True, kw_only=True)
class CarrySettings(Settings):
    way: str = setting(
        "carry",
        "Way",
        "Take the carried marks as they are, show them to a labeller that learns from your marks, or train on them.",
        choices=WAYS,
    )
    rename: str = setting(
        "",
        "Rename labels",
        "Your names for the other language's labels, as in “PER=Person, MISC=”. One with no new name is not carried.",
        advanced=True,
    )
    least_trust: float = setting(
        0.4,
        "Least trust",
        "Training takes a carried mark only if it has this confidence, and a whole sentence only if all its marks do.",
        minimum=0,
        maximum=1,
        advanced=True,
    )
    own_weight: int = setting(
        5,
        "Weight of own examples",
        "In training, one of your own sentences counts as this many carried ones.",
        minimum=1,
        maximum=20,
        advanced=True,
    )

    def new_names(self, labels: Collection[str]) -> dict[str, str]:
        """Return what each of the other language's labels becomes."""
        names = {label: label for label in labels}
        for entry in filter(str.strip, self.rename.replace("、", ",").split(",")):
            old, equals, new = (" ".join(part.split()) for part in entry.partition("="))
            if not equals or old not in names:
                raise InputError(
                    "“{entry}” renames no label. Write OLD=NEW, where OLD is one of {labels}.",
                    entry=entry.strip(),
                    labels=", ".join(sorted(labels)),
                )
            names[old] = new
        if not any(names.values()):
            raise InputError("The renaming leaves no label to carry. Give one a new name, or leave it as it is.")
        return names
