"""CBOW beside gensim, and randomized SVD beside scikit-learn."""

import itertools
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.utils.extmath import randomized_svd as peer_svd

from benchmarks.corpora import texts
from benchmarks.figures import Figure, Race, command, print_figures, print_races, print_table, seconds
from benchmarks.vector_sets import scored, text_of
from kugiri.embeddings.analysis import cbow_recipe, learn_cbow
from kugiri.embeddings.cbow import Recipe
from kugiri.embeddings.settings import EmbeddingSettings
from kugiri.embeddings.text import Text
from kugiri.embeddings.vectors import Vectors
from kugiri.learning.svd import randomized_svd
from kugiri.monitor import Monitor
from kugiri.threads import thread_count

GENSIM = Recipe(dimensions=100, window=5, negatives=5, epochs=5, rate=0.025, subsampling=1e-3)
"""Its defaults."""
RANK = 100


def run(data: Path) -> None:
    cbow(text_of(data / "enwiki"), data)
    svd(data)
    print_figures(_command(data))


def cbow(text: Text, data: Path) -> None:
    """Both get the same tokens and threads. gensim reads a file, its quickest way, and its counting is not timed."""
    ball = cbow_recipe(text, EmbeddingSettings(method="poincare"))
    recipes = {"Euclidean CBOW": GENSIM, "Poincaré CBOW": GENSIM._replace(rate=ball.rate, reach=ball.reach)}
    learn_cbow(text, GENSIM._replace(dimensions=1, epochs=1), 1, (), Monitor())  # loads the kernel
    peer_seconds, peer_vectors = _gensim(text)
    learned = {"gensim": peer_vectors}

    def races() -> Iterator[Race]:
        for (name, recipe), target in zip(recipes.items(), (2, 1), strict=True):
            start = time.perf_counter()
            learned[name] = learn_cbow(text, recipe, 1, (), Monitor())
            yield Race(f"{name}, gensim's settings", time.perf_counter() - start, "gensim", peer_seconds, target)

    print_races(races())
    tests = scored(data)
    print_table(
        ["Spearman with those settings", *(test.name for test in tests)],
        (
            [name, *(f"{test.measures(vectors, Monitor())['spearman']:.3f}" for test in tests)]
            for name, vectors in learned.items()
        ),
    )


def svd(data: Path) -> None:
    """The matrix is float32 tf-idf of 20 Newsgroups. The peer runs by default, and with as few power steps as ours."""
    matrix = csr_array(TfidfVectorizer(dtype=np.float32).fit_transform(texts(data / "20newsgroups")))
    ours = seconds(lambda: randomized_svd(matrix, RANK, Monitor()))
    left, values, right = randomized_svd(matrix, RANK, Monitor())
    error, races, figures = _error(matrix, left * values, right), [], []
    for peer, steps in ("scikit-learn", "auto"), ("scikit-learn, 4 steps", 4):
        start = time.perf_counter()
        left, values, right = peer_svd(matrix, RANK, n_iter=steps, random_state=1)
        races.append(Race(f"SVD of rank {RANK}", ours, peer, time.perf_counter() - start, 2))
        excess = 100 * (error / _error(matrix, left * values, right.T) - 1)
        figures.append(Figure(f"Reconstruction error above that of {peer}", excess, 1, "%"))
    print_races(races)
    print_figures(figures)


def _error(matrix: csr_array, left: np.ndarray, right: np.ndarray) -> float:
    """Return the Frobenius norm of `matrix - left @ right.T`, without making that."""
    matrix, left, right = (each.astype(float) for each in (matrix, left, right))
    square = matrix.power(2).sum() - 2 * np.sum(left * (matrix @ right)) + np.sum((left.T @ left) * (right.T @ right))
    return float(np.sqrt(square))


def _gensim(text: Text) -> tuple[float, Vectors]:
    names = np.array(list(map(str, range(len(text.words)))), object)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tokens.txt")
        with path.open("w") as file:
            for start, stop in itertools.pairwise(text.sentences.tolist()):
                file.write(" ".join(names[text.tokens[start:stop]]) + "\n")
        model = Word2Vec(min_count=1, workers=thread_count())
        model.build_vocab(corpus_file=str(path))
        start = time.perf_counter()
        model.train(corpus_file=str(path), total_words=len(text.tokens), epochs=model.epochs)
    return time.perf_counter() - start, Vectors(text.words, model.wv[list(names)], "euclidean", text.counts)


def _command(data: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        for name, source, repeats in (
            ("Kokoro", data / "aozora-original" / "kokoro.txt", 2),
            ("enwiki", data / "enwiki", 1),
        ):
            process = command("embed", source, "--out", Path(folder, "words.vec"), repeats=repeats)
            yield Figure(f"`kugiri embed` on {name}, from raw text to the file", process.seconds, unit="s")
            yield Figure("Its peak memory", process.peak_bytes / 2**20, unit="MiB")
