"""What a user can choose when a labeller is learned."""

from dataclasses import dataclass

from kugiri.messages import N_
from kugiri.settings import Settings, setting

LEARNERS = {"crf": N_("Conditional random field"), "perceptron": N_("Averaged perceptron")}
UNITS = {"": N_("Automatic"), "words": N_("Words"), "characters": N_("Characters")}
PIPELINES = {
    "m1": N_("The best guess (M1)"),
    "m2": N_("The probability of every tag (M2)"),
    "m3": N_("The best guess and its confidence (M3)"),
}
SELF_TRAINING = {
    "none": N_("None"),
    "plain": N_("Plain"),
    "one-sided": N_("Constrained, one-sided"),
    "two-sided": N_("Constrained, two-sided"),
}


@dataclass(frozen=True, kw_only=True)
class MarkSettings(Settings):
    learner: str = setting(
        "crf",
        "Learner",
        "The perceptron learns sooner, and its confidence is rougher.",
        choices=LEARNERS,
        advanced=True,
    )
    unit: str = setting(
        "",
        "Label by",
        "Automatic labels characters if the marks often begin or end inside a word.",
        choices=UNITS,
        advanced=True,
    )
    word_classes: bool = setting(
        True, "Learn word classes", "Group words by their neighbours in the text, marked or not.", advanced=True
    )
    l1: float = setting(0.0, "L1 penalty", "More makes a smaller model.", minimum=0, maximum=1000, advanced=True)
    l2: float = setting(0.5, "L2 penalty", "More trusts each example less.", minimum=0, maximum=1000, advanced=True)
    iterations: int = setting(
        100, "Iterations", "The most steps that the conditional random field takes.", minimum=1, advanced=True
    )
    passes: int = setting(8, "Passes", "How often the perceptron reads the examples.", minimum=1, advanced=True)
    pipeline: str = setting(
        "m3", "From an earlier stage", "What the labeller sees of its tags.", choices=PIPELINES, advanced=True
    )
    self_training: str = setting(
        "none",
        "Self-training",
        "Learn also from unmarked sentences, as the labeller marks them.",
        choices=SELF_TRAINING,
        advanced=True,
    )
    rounds: int = setting(2, "Rounds", "How often self-training adds sentences.", minimum=1, advanced=True)
    joining: int = setting(
        500, "Sentences a round", "The most that a round of self-training adds.", minimum=1, advanced=True
    )
    least_confidence: float = setting(
        0.5,
        "Least confidence",
        "Self-training adds a sentence only if each of its tags is this likely.",
        minimum=0,
        maximum=1,
        advanced=True,
    )
    seed: int = setting(1, "Seed", "The same seed gives the same result.", minimum=0, advanced=True)
