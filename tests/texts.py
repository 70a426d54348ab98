"""Small texts, and the slow and obvious answers about them."""

import random

import numpy as np
from hypothesis import strategies as st

from kugiri.corpus.corpus import Corpus
from kugiri.corpus.index import Index
from kugiri.corpus.layer import Layer


def documents(alphabet="ab海𠮷\0\n", max_size=24):
    """Lists of documents, some of them highly repetitive."""
    text = st.builds(str.__mul__, st.text(alphabet, max_size=max_size), st.sampled_from([1, 1, 1, 3]))
    return st.lists(text | st.text(alphabet[:2], max_size=max_size), min_size=1, max_size=4)


def index_of(texts, **options):
    return Index.build(Corpus.from_texts(texts), **options)


def everything(index):
    return np.ones(len(index.corpus), bool)


def occurrences(text, phrase):
    return [start for start in range(len(text)) if text.startswith(phrase, start)]


def cut_text(*documents):
    """Return the corpus and the layer of documents in which `|` or white space stands between words."""
    corpus = Corpus.from_texts([document.replace("|", "") for document in documents])
    starts, ends, position = [], [], 0
    for piece in "\n".join(documents).split("|"):
        offset = 0
        for word in piece.split():
            offset = piece.index(word, offset) + len(word)
            starts.append(position + offset - len(word))
            ends.append(position + offset)
        position += len(piece)
    return corpus, Layer.by_line(corpus, np.array(starts, np.int32), np.array(ends, np.int32))


def invented_language(sentences, seed=0):
    """Return sentences, as lists of words, of a language with Zipf's law, three word classes and particles."""
    chance = random.Random(0)
    letters = [chr(0x4E00 + 7 * number) for number in range(400)]
    classes = [["".join(chance.choices(letters, k=chance.choice([2, 2, 3]))) for _ in range(80)] for _ in range(3)]
    weights = [1 / rank for rank in range(2, 82)]
    chance.seed(seed)
    return [
        [word for words in classes for word in (*chance.choices(words, weights), chance.choice("はがをにのも"))]
        + ["。"]
        for _ in range(sentences)
    ]
