"""What a format cannot hold of a layer. Each check yields a sentence for the user, or nothing, and writes nothing."""

import unicodedata
from collections.abc import Callable, Iterator

import numpy as np

from kugiri.arrays import Array, Mask
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import WHITE_SPACE, Layer
from kugiri.corpus.tag_scores import CLASS
from kugiri.corpus.unknown_gaps import GAP
from kugiri.formats.annotation import (
    BOOKKEEPING,
    LEVEL,
    filled,
    sentences_with,
    tag_source,
    tokens_where,
    unknown_gaps,
)
from kugiri.formats.conllu import FIELDS
from kugiri.formats.eaf_writer import NOT_IN_XML, recordings, time_spans
from kugiri.formats.open_file import listed
from kugiri.messages import _, ngettext

Check = Callable[[Corpus, Layer], Iterator[str]]


def gaps(_corpus: Corpus, layer: Layer) -> Iterator[str]:
    if count := _count(sentences_with(layer, unknown_gaps(layer))):
        yield ngettext(
            "{count} sentence has unknown gaps, which this format cannot hold. It is skipped, or written as it is cut.",
            "{count} sentences have unknown gaps, which this format cannot hold. "
            "They are skipped, or written as they are cut.",
            count,
        ).format(count=count)


def tags(_corpus: Corpus, layer: Layer) -> Iterator[str]:
    if count := _count(filled(layer, tag_source(layer))):
        message = ngettext("The tag of {count} word is left out.", "The tags of {count} words are left out.", count)
        yield message.format(count=count)


def tags_before_unknown_gaps(_corpus: Corpus, layer: Layer) -> Iterator[str]:
    levels = [filled(layer, name) for name in (tag_source(layer), *filter(LEVEL.fullmatch, layer.columns))]
    if count := _count(np.any(levels, axis=0)[:-1] & unknown_gaps(layer)[1:]):
        yield ngettext(
            "The tag of {count} word is left out, since an unknown gap follows it.",
            "The tags of {count} words are left out, since an unknown gap follows them.",
            count,
        ).format(count=count)


def columns_but_the_tag(_corpus: Corpus, layer: Layer) -> Iterator[str]:
    return _columns(layer, lambda _name: False)


def columns_but_levels(_corpus: Corpus, layer: Layer) -> Iterator[str]:
    return _columns(layer, LEVEL.fullmatch)


def columns_but_fields(_corpus: Corpus, layer: Layer) -> Iterator[str]:
    return _columns(layer, FIELDS.__contains__)


def _columns(layer: Layer, holds: Callable[[str], object]) -> Iterator[str]:
    told = (*BOOKKEEPING, GAP, tag_source(layer))
    if names := [name for name in layer.columns if name not in told and not holds(name) and filled(layer, name).any()]:
        message = ngettext("The column {names} is left out.", "The columns {names} are left out.", len(names))
        yield message.format(names=listed(names))


def multiword_tokens(_corpus: Corpus, layer: Layer) -> Iterator[str]:
    if count := _count(np.diff(layer.surface.astype(np.int8)) < 0):
        yield ngettext(
            "{count} token of several words is written as one word.",
            "{count} tokens of several words are written as one word each.",
            count,
        ).format(count=count)


def spaced_words(corpus: Corpus, layer: Layer) -> Iterator[str]:
    if count := _count(_holding(corpus, WHITE_SPACE, layer.starts, layer.ends)):
        yield ngettext(
            "{count} word has a space in it, and will be read back as several.",
            "{count} words have spaces in them, and will be read back as several.",
            count,
        ).format(count=count)


def broken_words(corpus: Corpus, layer: Layer) -> Iterator[str]:
    if count := _count(_holding(corpus, r"[\t\n]", layer.starts, layer.ends)):
        yield ngettext(
            "{count} word has a tab or a line break in it, which becomes a space.",
            "{count} words have tabs or line breaks in them, which become spaces.",
            count,
        ).format(count=count)


def blank_tags(_corpus: Corpus, layer: Layer) -> Iterator[str]:
    if tokens_where(layer, CLASS, "_".__eq__).any():
        yield _("The tag “_” means no tag in CoNLL-U.")


def unnormalized(corpus: Corpus, layer: Layer) -> Iterator[str]:
    starts, ends = layer.sentence_spans
    suspect = _holding(corpus, r"[\P{NFC_Quick_Check=Yes}\P{Canonical_Combining_Class=0}]", starts, ends)
    texts = corpus.extract_all(starts[suspect], ends[suspect])
    if count := sum(not unicodedata.is_normalized("NFC", text) for text in texts):
        yield ngettext(
            "CoNLL-U asks for NFC, which would change {count} sentence. Its text is written unchanged.",
            "CoNLL-U asks for NFC, which would change {count} sentences. Their text is written unchanged.",
            count,
        ).format(count=count)


def no_heads(_corpus: Corpus, layer: Layer) -> Iterator[str]:
    if not filled(layer, "head").all():
        yield _("Words have no heads, so the file is not a valid Universal Dependencies treebank.")


def control_characters(corpus: Corpus, layer: Layer) -> Iterator[str]:
    if count := _count(_holding(corpus, NOT_IN_XML, *layer.sentence_spans)):
        yield ngettext(
            "{count} sentence has control characters, which XML cannot hold. They become U+FFFD.",
            "{count} sentences have control characters, which XML cannot hold. They become U+FFFD.",
            count,
        ).format(count=count)


def times(corpus: Corpus, layer: Layer) -> Iterator[str]:
    if count := sum(span.invented for span in time_spans(corpus, layer)):
        yield ngettext(
            "{count} sentence has no time of its own, and gets one that is labelled as a placeholder.",
            "{count} sentences have no times of their own, and get ones that are labelled as placeholders.",
            count,
        ).format(count=count)
    if len(recordings(corpus, layer)) > 1:
        yield _("Several recordings will share one time line. Filter by file to export them one by one.")


def _holding(corpus: Corpus, pattern: str, starts: Array, ends: Array) -> Mask:
    """Return which spans hold a character of a class. The text is scanned only if its alphabet has one."""
    symbols = corpus.symbols_matching(pattern)
    if not symbols.any() or not len(starts):
        return np.zeros(len(starts), bool)
    places = np.flatnonzero(symbols[corpus.symbols[starts[0] : ends[-1]]]) + starts[0]
    return np.searchsorted(places, starts) < np.searchsorted(places, ends)


def _count(mask: Mask) -> int:
    return int(np.count_nonzero(mask))
