"""From raw text to predictions, beside scikit-learn's character SVM and Vowpal Wabbit, each in a process of its own.

The clock starts with the texts in memory and the libraries imported, and the memory is the whole process's peak. Time
and accuracy are means over a set's first four splits.
"""

import mmap
import re
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.figures import Race, print_races, print_table, python
from benchmarks.labelled_sets import SETS, Split

_System = Callable[[Split], Sequence[int]]
_PASSES, _SPLITS = 5, 4
_TOKEN = re.compile(r"[\u3000-\u9fff]|[^\W\u3000-\u9fff]+|[^\w\s|:]")
"""A word, a mark, or one Japanese character. Vowpal Wabbit reserves the bar and the colon."""


class Result(NamedTuple):
    seconds: float
    accuracy: float
    first_bytes: float
    """Resident when the clock started."""
    peak_bytes: float

    def __str__(self) -> str:
        return f"{self.accuracy:.1f}%, {self.first_bytes / 2**20:,.0f} to {self.peak_bytes / 2**20:,.0f} MiB"


def run(data: Path, names: Sequence[str] = tuple(SETS)) -> None:
    results = {(name, system): _measured(data, name, system) for name in names for system in _SYSTEMS}
    print_races(
        Race(f"{name}, {own}", results[name, own].seconds, peer, results[name, peer].seconds, target)
        for own, peer, target in (("default", "character SVM", 5), ("fast", "Vowpal Wabbit", 2))
        for name in names
    )

    def row(name: str) -> list[str]:
        default, fast, svm, wabbit = each = [results[name, system] for system in _SYSTEMS]
        share, lead = default.peak_bytes / svm.peak_bytes, fast.accuracy - wabbit.accuracy
        verdicts = f"{share:.2f}" + " **missed**" * (share > 0.5), f"{lead:+.1f}" + " **missed**" * (lead < 0)
        return [name, *map(str, each), *verdicts]

    print_table(
        ["Set", *_SYSTEMS, "Peak beside the SVM's (0.5)", "Fast's lead over Vowpal Wabbit (0)"], map(row, names)
    )


def _measured(data: Path, name: str, system: str) -> Result:
    program = "from benchmarks.classification_speed import measure; measure(*sys.argv[1:])"
    process = python(program, data, name, system, repeats=2 if system in ("default", "fast") else 1)
    return Result(*map(float, process.output.split()), process.peak_bytes)


def measure(data: str, name: str, system: str) -> None:
    splits, predict = SETS[name](Path(data))[:_SPLITS], _SYSTEMS[system]()
    resident = int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE
    start = time.perf_counter()
    accuracy = statistics.fmean(split.accuracy(predict(split)) for split in splits)
    print((time.perf_counter() - start) / len(splits), accuracy, resident)


def _kugiri(features: str) -> _System:
    from benchmarks.classification import predictions
    from kugiri.classification.settings import ClassifierSettings

    return lambda split: predictions(split, ClassifierSettings(features=features))


def _character_svm() -> _System:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    pipeline = make_pipeline(TfidfVectorizer(analyzer="char", ngram_range=(1, 4), sublinear_tf=True), LinearSVC())
    return lambda split: pipeline.fit(split.training, split.training_labels).predict(split.test)


def _vowpal_wabbit() -> _System:
    from vowpalwabbit import Workspace

    def predict(split: Split) -> list[int]:
        def line(text: str) -> str:
            return f"| {' '.join(_TOKEN.findall(text.lower()))}\n"

        with tempfile.TemporaryDirectory() as folder:
            examples = Path(folder, "examples")
            with examples.open("w", encoding="utf-8") as stream:
                pairs = zip(split.training_labels, split.training, strict=True)
                stream.writelines(f"{label + 1} {line(text)}" for label, text in pairs)
            options = (
                f"--oaa {split.class_count} --ngram 2 -b 22 --passes {_PASSES} --holdout_off --loss_function logistic"
            )
            wabbit = Workspace(arg_list=[*options.split(), "--quiet", "--cache", "--data", str(examples)])
            guesses = [wabbit.predict(line(text)) - 1 for text in split.test]
            wabbit.finish()
        return guesses

    return predict


_SYSTEMS: dict[str, Callable[[], _System]] = {
    "default": lambda: _kugiri("n-grams"),
    "fast": lambda: _kugiri("fast"),
    "character SVM": _character_svm,
    "Vowpal Wabbit": _vowpal_wabbit,
}
