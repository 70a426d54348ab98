"""How vectors are learned."""

from dataclasses import dataclass

from kugiri.corpus.sample_settings import sample_setting
from kugiri.messages import N_
from kugiri.settings import Settings, setting

LOSS = N_("Loss")
"""The name of the training curve."""

METHODS = {
    "": N_("Automatic"),
    "poincare": N_("Poincaré CBOW"),
    "cbow": N_("Euclidean CBOW"),
    "svd": N_("Counts and SVD"),
}
GEOMETRIES = ("euclidean", "poincare")
MODEL_NAMES = {"words": "word vectors", "documents": "document vectors", "pairs": "pair vectors"}
"""What a workspace calls its latest vectors of each kind."""

BRANCH_DEPTHS = range(3, 8)
BRANCH_WORDS = 20
"""The same-branch test compares the branches that have this many words, of the nodes at those depths."""


@dataclass(frozen=True, kw_only=True)
class EmbeddingSettings(Settings):
    """A number left at 0 is chosen for the method and the size of the corpus."""

    method: str = setting("", "Method", "How the vectors of words are learned.", choices=METHODS)
    dimensions: int = setting(
        0, "Dimensions", "The numbers in a vector. With 0, Kugiri chooses.", minimum=0, maximum=1000
    )
    window: int = setting(
        0,
        "Window",
        "How many words on each side are a word's context. With 0, each method takes its usual number.",
        minimum=0,
        maximum=50,
        advanced=True,
    )
    min_count: int = setting(
        0,
        "Minimum count",
        "Leave out words seen fewer times than this. With 0, it is 5, or less in a small corpus.",
        minimum=0,
        maximum=10**9,
        advanced=True,
    )
    epochs: int = setting(
        0,
        "Epochs",
        "How often training goes over the text or the pairs. With 0, Kugiri chooses.",
        minimum=0,
        maximum=100_000,
        advanced=True,
    )
    negatives: int = setting(
        0,
        "Negative samples",
        "How many wrong answers each right one is set against. With 0, it is 5 for words and 10 for pairs.",
        minimum=0,
        maximum=100,
        advanced=True,
    )
    sample: int = sample_setting()
    seed: int = setting(1, "Seed", "Another seed gives other vectors.", minimum=0, maximum=2**31 - 1, advanced=True)
