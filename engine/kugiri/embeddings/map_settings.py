"""How a map is laid out, and how a list is grown."""

import re
from dataclasses import dataclass

from kugiri.messages import N_
from kugiri.settings import Settings, setting

SHAPES = {"disk": N_("Poincaré disk"), "tsne": N_("Flat, by t-SNE"), "pca": N_("Flat, by PCA")}
COLOURS = {"cluster": N_("Cluster"), "frequency": N_("Frequency"), "class": N_("Class"), "groups": N_("Word groups")}
COMMAS = re.compile(r"[,;、，；]")
"""What parts seed words as they are typed."""


@dataclass(frozen=True, kw_only=True)
class MapSettings(Settings):
    shape: str = setting("disk", "Shape", "The hyperbolic disk, or a flat map.", choices=SHAPES)
    clusters: int = setting(
        9, "Clusters", "How many clusters to colour the map by.", minimum=1, maximum=9, advanced=True
    )
    layout_seed: int = setting(
        1, "Layout seed", "Another seed arranges the same vectors anew.", minimum=0, maximum=2**31 - 1, advanced=True
    )
