"""What vectors are learned from and scored on. Settings are chosen on `development` alone."""

import functools
import gzip
import random
import re
from collections import Counter
from pathlib import Path

import numpy as np

import kugiri
from benchmarks.wordnet import FOLDER, nouns
from kugiri.embeddings.quality import SimilarityTest
from kugiri.embeddings.text import Text, common_words

JAPANESE = ("ja-noun", "ja-verb", "ja-adj", "ja-adv")


@functools.cache
def text_of(folder: Path) -> Text:
    """Return a corpus as `kugiri embed` sees it by default."""
    workspace = kugiri.open(folder)
    words = kugiri.vocabulary(workspace, kugiri.segment(workspace, classes=0).layer)
    return common_words(words, 0, words.sentences)


def beginning(text: Text, size: int) -> Text:
    """Return the first sentences, with about this many words, less the words that are rare in them."""
    sentences = text.sentences[: np.searchsorted(text.sentences, size) + 1]
    tokens = text.tokens[: sentences[-1]]
    counts = np.bincount(tokens)
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= 5)]
    rows = np.full(len(counts), -1, np.int32)
    rows[order] = np.arange(len(order))
    kept = rows[tokens] >= 0
    places = np.append(0, np.cumsum(kept)).astype(np.int32)
    return Text([text.words[word] for word in order], counts[order], rows[tokens][kept], places[sentences])


def similarity(data: Path, name: str) -> SimilarityTest:
    with gzip.open(data / "word-similarity" / f"{name}.tsv.gz", "rt", encoding="utf-8") as lines:
        rows = [line.rstrip("\n").split("\t") for line in lines]
    return SimilarityTest(name, [(row[0], row[1]) for row in rows], np.array([float(row[2]) for row in rows]))


def scored(data: Path) -> list[SimilarityTest]:
    """Return MEN without its development third, WS353 and SimLex."""
    return [_men(data, development=False), similarity(data, "ws353"), similarity(data, "simlex999")]


def development(data: Path) -> list[SimilarityTest]:
    """Return every third pair of MEN, and a test of likeness made from WordNet. Neither has a pair that is scored."""
    taken = {frozenset(map(str.lower, pair)) for test in scored(data) for pair in test.pairs}
    tests = []
    for test in _men(data, development=True), _likeness():
        kept = [place for place, pair in enumerate(test.pairs) if frozenset(pair) not in taken]
        tests.append(SimilarityTest(test.name, [test.pairs[place] for place in kept], test.scores[kept]))
    return tests


def _men(data: Path, *, development: bool) -> SimilarityTest:
    men = similarity(data, "men")
    places = [place for place in range(len(men.pairs)) if (place % 3 == 0) == development]
    name = "men, development third" if development else "men, held out"
    return SimilarityTest(name, [men.pairs[place] for place in places], men.scores[places])


def _likeness() -> SimilarityTest:
    """Grade pairs of everyday nouns: synonyms 3, child and parent 2, siblings 1, a word and one in its gloss 0."""
    wordnet, uses = nouns(), Counter()
    for key, _sense, count in map(str.split, (FOLDER / "cntlist.rev").read_text().splitlines()):
        uses[key.partition(":")[0]] += int(count)
    senses = {word: synset for word, synset in wordnet.first_sense.items() if uses[f"{word}%1"] >= 3 and word.isalpha()}
    words: dict[str, list[str]] = {}
    for word, synset in senses.items():
        words.setdefault(synset, []).append(word)
    grades = {}
    for word, synset in senses.items():
        parents = wordnet.parents[synset]
        related = [
            [other for other in re.findall("[a-z]+", wordnet.glosses[synset]) if other in senses],
            [other for parent in parents for sibling in wordnet.children[parent] for other in words.get(sibling, ())],
            [other for parent in parents for other in words.get(parent, ())],
            words[synset],
        ]
        for grade, others in enumerate(related):
            for pair in (tuple(sorted([word, other])) for other in others if other != word):
                grades[pair] = max(grade, grades.get(pair, 0))
    by_grade = [sorted(pair for pair in grades if grades[pair] == grade) for grade in range(4)]
    pairs = [pair for each in by_grade for pair in random.Random(0).sample(each, min(len(each), 1000))]
    return SimilarityTest("WordNet likeness", pairs, np.array([grades[pair] for pair in pairs], float))
