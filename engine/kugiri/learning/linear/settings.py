"""The learners, and how one is trained."""

from dataclasses import dataclass
from typing import NamedTuple

from kugiri.messages import N_
from kugiri.settings import Settings, setting


class Learner(NamedTuple):
    label: str
    function: str
    """`module.function` in this package. It takes a `Task`, and is imported only when chosen."""
    epochs: int
    strength: float = 0.0
    """The usual one, for rows of length 1. It is 0 if the learner has none."""


REGISTERED = {
    "svm": Learner(N_("Support vector machine"), "svm.learn", 20, 0.5),
    "perceptron": Learner(N_("Perceptron"), "perceptron.plain", 10),
    "averaged-perceptron": Learner(N_("Averaged perceptron"), "perceptron.averaged", 10),
    "pa": Learner(N_("Passive-aggressive (PA)"), "passive_aggressive.plain", 5),
    "pa1": Learner(N_("PA-I"), "passive_aggressive.first", 5, 3.0),
    "pa2": Learner(N_("PA-II"), "passive_aggressive.second", 5, 1.0),
    "cw": Learner(N_("Confidence-weighted (CW)"), "confidence.cw", 3),
    "arow": Learner(N_("AROW"), "confidence.arow", 5, 2.0),
    "sgd-hinge": Learner(N_("SGD with hinge loss"), "sgd.hinge", 10, 0.5),
    "sgd-log": Learner(N_("SGD with log loss"), "sgd.log", 10, 0.02),
    "sgd-exponential": Learner(N_("SGD with exponential loss"), "sgd.exponential", 10, 0.02),
    "fobos-l1": Learner(N_("FOBOS with L1"), "fobos.l1", 15, 0.05),
    "fobos-l2": Learner(N_("FOBOS with L2"), "fobos.l2", 10, 0.05),
    "fobos-berhu": Learner(N_("FOBOS with Berhu"), "fobos.berhu", 15, 0.05),
    "cumulative-l1": Learner(N_("SGD with cumulative L1"), "cumulative_l1.learn", 15, 0.05),
    "adagrad": Learner(N_("Logistic regression by AdaGrad"), "adagrad.learn", 10),
    "logistic": Learner(N_("Logistic regression by L-BFGS"), "batch.l2", 60, 0.01),
    "logistic-l1": Learner(N_("L1 logistic regression by OWL-QN"), "batch.l1", 100, 0.01),
}
LEARNERS = {name: learner.label for name, learner in REGISTERED.items()}


@dataclass(frozen=True, kw_only=True)
class LearnerSettings(Settings):
    learner: str = setting("svm", "Learner", "How the weights are learned.", choices=LEARNERS, advanced=True)
    epochs: int = setting(
        0,
        "Epochs",
        "The most passes over the documents. With 0, each learner takes its usual number.",
        minimum=0,
        maximum=10_000,
        advanced=True,
    )
    strength: float = setting(
        0.0,
        "Regularisation",
        "More keeps the weights smaller, and suits noisy labels. With 0, each learner takes its usual strength.",
        minimum=0,
        maximum=1_000_000,
        advanced=True,
    )
    step: float = setting(
        0.0,
        "Step size",
        "The first step of a learner that follows gradients. With 0, Kugiri chooses one.",
        minimum=0,
        maximum=1_000,
        advanced=True,
    )
    confidence: float = setting(
        0.8,
        "Confidence",
        "How likely CW is to be right about a document after learning from it.",
        minimum=0.51,
        maximum=0.999,
        advanced=True,
    )
    top_k: int = setting(
        3,
        "Rivals",
        "How many of the best wrong classes CW and AROW learn against for each document.",
        minimum=1,
        advanced=True,
    )
    seed: int = setting(0, "Seed", "Another seed gives another order of learning.", minimum=0, advanced=True)
