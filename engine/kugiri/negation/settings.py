"""How negation is learned, and which hits count."""

from dataclasses import dataclass

from kugiri.messages import N_
from kugiri.settings import Settings, setting

KIND = "negation"
"""Of the model. It also names the stage of kernels, and a change of the model in the window."""
LEARNERS = {"both": N_("CRF with nearest neighbours"), "crf": N_("CRF"), "knn": N_("Nearest neighbours")}
SIDES = {"after": N_("After the cue"), "before": N_("Before the cue"), "both": N_("On both sides")}


@dataclass(frozen=True, kw_only=True)
class NegationSettings(Settings):
    learner: str = setting(
        "both",
        "Learner",
        "What learns cues and scopes. With both, the neighbours have a say in the scopes that the CRF is unsure of.",
        choices=LEARNERS,
        advanced=True,
    )
    cue_label: str = setting("cue", "Label of cues", "The label of the marks that are cues, such as “not”.")
    scope_label: str = setting("scope", "Label of scopes", "The label of the marks that show what a cue negates.")
