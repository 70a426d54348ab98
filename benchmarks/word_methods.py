"""Word F1 of the published methods as Kugiri implements them, and in brackets as Uchiumi et al. (2015) report it."""

from pathlib import Path

from benchmarks import corpora
from benchmarks.figures import print_table
from benchmarks.word_accuracy import f1

_METHODS = ["npylm", "pyhsmm", "be-mdl", "hdp-hmm"]
_PUBLISHED = {
    "PKU": {"pyhsmm": 0.816, "be-mdl": 0.808, "hdp-hmm": 0.811},
    "MSR": {"npylm": 0.802, "pyhsmm": 0.829, "be-mdl": 0.782, "hdp-hmm": 0.817},
    "CityU": {"npylm": 0.824, "pyhsmm": 0.817, "be-mdl": 0.787},
    "KWDLC": {"npylm": 0.621, "pyhsmm": 0.715, "be-mdl": 0.713},  # on the Kyoto corpus
    "BEST novel": {"pyhsmm": 0.821, "be-mdl": 0.821},
}


def run(data: Path) -> None:
    print_table(["Corpus", "default", *_METHODS], (_row(name, load(data)) for name, load in corpora.TEST.items()))


def _row(name: str, gold: corpora.Gold) -> list[str]:
    cells = [name, f"{f1(gold):.3f}"]
    for method in _METHODS:
        published = _PUBLISHED.get(name, {}).get(method)
        score = f1(gold, method=method, classes=20 if method == "pyhsmm" else 0)
        cells.append(f"{score:.3f}" + (f" ({published:.3f})" if published else ""))
    return cells
