"""What a classifier sees of a document, and how it learns."""

from dataclasses import dataclass

from kugiri.learning.linear.settings import LEARNERS, LearnerSettings
from kugiri.messages import N_
from kugiri.settings import setting

FEATURES = {
    "n-grams": N_("N-grams, for any script"),
    "fast": N_("Fast, with fewer n-grams"),
    "characters": N_("Character n-grams"),
    "words": N_("Words of a layer"),
    "substrings": N_("All substrings"),
}
COUNTS = {"presence": N_("Once"), "logarithm": N_("By the logarithm of its count")}
COMBINATIONS = {"l2": N_("L2: average the weights"), "kl": N_("KL: trust the surer domain")}
MOST_BITS, LONGEST_GRAM = 26, 8


@dataclass(frozen=True, kw_only=True)
class ClassifierSettings(LearnerSettings):
    learner: str = setting(
        "",
        "Learner",
        "How the weights are learned. The usual one is AROW; for all substrings it is L1 logistic regression, and with"
        " domains it is CW.",
        choices={"": N_("The usual one")} | LEARNERS,
        advanced=True,
    )
    features: str = setting(
        "n-grams", "Features", "What the classifier sees of a document. Only words need a layer.", choices=FEATURES
    )
    longest: int = setting(
        0,
        "Longest n-gram",
        "The most words in a feature, or for character n-grams the most characters. With 0, it is the usual number.",
        minimum=0,
        maximum=LONGEST_GRAM,
        advanced=True,
    )
    counts: str = setting(
        "presence", "Repeats", "How an n-gram counts in a document that repeats it.", choices=COUNTS, advanced=True
    )
    hash_bits: int = setting(
        24,
        "Hash bits",
        "N-grams are hashed into 2 to this power of buckets. Fewer make a smaller model, and blur its reasons.",
        minimum=4,
        maximum=MOST_BITS,
        advanced=True,
    )
    fold_case: bool = setting(True, "Ignore case", "Count capital and small letters as the same.", advanced=True)
    combination: str = setting(
        "l2", "Combine domains", "How the domains' classifiers become one.", choices=COMBINATIONS, advanced=True
    )

    @property
    def needs_words(self) -> bool:
        return self.features == "words"
