"""How a summary is chosen. It imports nothing heavy, so forms and options are quick to make."""

from dataclasses import dataclass

from kugiri.messages import N_
from kugiri.settings import setting
from kugiri.similarity.settings import SimilaritySettings

RANKINGS = {
    "lexrank": N_("LexRank"),
    "edges": N_("Weights on the edges (Wan)"),
    "teleport": N_("Weights on the teleport"),
}


@dataclass(frozen=True, kw_only=True)
class SummarySettings(SimilaritySettings):
    sentences: int = setting(5, "Sentences", "How many sentences to pick.", minimum=1, maximum=1000)
    ranking: str = setting(
        "teleport",
        "Ranking",
        "LexRank, or LexRank that favours typical documents and their first sentences, in one of two ways.",
        choices=RANKINGS,
        advanced=True,
    )
    brevity: float = setting(
        0.3, "Brevity", "How much shorter sentences are preferred; 0 not at all.", minimum=0, maximum=1, advanced=True
    )
    variety: float = setting(
        0.6,
        "Variety",
        "How much a sentence loses by resembling one that is picked already.",
        minimum=0,
        maximum=1,
        advanced=True,
    )
    sample: int = setting(
        500_000,
        "Sample, sentences",
        "Of more sentences than this, use a random sample; 0 uses them all.",
        minimum=0,
        advanced=True,
    )
    seed: int = setting(0, "Seed", "The sample's.", minimum=0, advanced=True)
