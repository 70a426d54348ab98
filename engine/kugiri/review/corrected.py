"""Lays decisions over a model's words, which they always overrule."""

import numpy as np

from kugiri.arrays import Array
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.decisions import JOIN
from kugiri.corpus.layer import Layer
from kugiri.corpus.tag_scores import CLASS
from kugiri.labels import Labels
from kugiri.review.marks import GAP, layer_marks, words_of
from kugiri.review.readings import Reading, Tags
from kugiri.review.tags import carried, tag_name, tagged_tokens, with_tags

_UNIVERSAL_TAGS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905


def corrected(corpus: Corpus, words: Layer, reading: Reading, source: Layer | None = None) -> Layer:
    """Return the words of the whole corpus under a reading of it.

    A sentence of `source` that is still cut as it came keeps all its columns, such as lemmas and heads.
    """
    cuts, breaks = np.append(words.starts, words.ends), (source or words).sentence_spans
    layer = carried(words_of(corpus, reading.marks, cuts, np.append(*breaks)), words)
    layer = with_tags(layer, *tagged_tokens(layer, reading.tags))
    return _keeping(source, layer, reading.tags, len(corpus.symbols)) if source else layer


def _keeping(source: Layer, layer: Layer, tags: Tags, length: int) -> Layer:
    columns = {name: labels for name, labels in source.columns.items() if name != GAP}
    source = Layer(source.starts, source.ends, source.sentences, columns, source.sentence_columns)
    before, now = layer_marks(source, 0, length), layer_marks(layer, 0, length)
    changed = np.flatnonzero((before == JOIN) != (now == JOIN))
    starts, ends = source.sentence_spans
    same = np.searchsorted(changed, starts) == np.searchsorted(changed, ends, "right")
    kept = _retagged(source.take_sentences(np.flatnonzero(same)), tags)

    firsts = layer.sentence_spans[0]
    elsewhere = np.searchsorted(starts[same], firsts, "right") == np.searchsorted(ends[same], firsts, "right")
    rest = layer.take_sentences(np.flatnonzero(elsewhere))
    if not len(rest):
        return kept
    named = {tag_name(source): rest.columns[CLASS]} if CLASS in rest.columns else {}
    both = Layer.joined([kept, Layer(rest.starts, rest.ends, rest.sentences, named)])
    return both.take_sentences(np.argsort(both.sentence_spans[0], kind="stable"))


def _retagged(layer: Layer, tags: Tags) -> Layer:
    """A universal tag goes into UPOS where the file has that column, and any other where the file's tags are."""
    tokens, given = tagged_tokens(layer, tags)
    universal, column = _among(given, _UNIVERSAL_TAGS) & ("upos" in layer.columns), tag_name(layer)
    layer = with_tags(layer, tokens[universal], given.take(universal), "upos")
    return with_tags(layer, tokens[~universal], given.take(~universal), column)


def _among(labels: Labels, values: list[str]) -> Array:
    return np.array([value in values for value in labels.values], bool)[labels.codes]
