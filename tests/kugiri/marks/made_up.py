"""Made-up sentences, written as `word/TAG`, with `[LABEL ... ]` round each span."""

import numpy as np

from kugiri.corpus.corpus import Corpus
from kugiri.corpus.layer import Layer
from kugiri.corpus.spans import Spans
from kugiri.labels import Labels
from kugiri.marks.labeller import Marked


def marked(lines, between=" "):
    texts, words, tags, spans, firsts, origin = [], [], [], [], [0], 0
    for line in lines:
        text = ""
        for item in line.split():
            if item.startswith("["):
                label, first = item[1:], len(words)
            elif item == "]":
                spans.append((words[first][0], words[-1][1], label))
            else:
                word, _, tag = item.partition("/")
                text += between * bool(text) + word
                words.append((origin + len(text) - len(word), origin + len(text)))
                tags.append(tag)
        texts.append(text)
        firsts.append(len(words))
        origin += len(text) + 1
    starts, ends = np.array(words, np.int32).reshape(-1, 2).T.copy()
    layer = Layer(starts, ends, np.array(firsts, np.int32), {"class": Labels.of(tags)})
    return Marked(Corpus.from_texts(texts), layer, spans_of(spans))


def spans_of(rows):
    starts, ends = np.array([row[:2] for row in rows], np.int32).reshape(-1, 2).T
    return Spans.of(starts, ends, Labels.of(row[2] for row in rows))


def rows_of(spans):
    return list(zip(spans.starts.tolist(), spans.ends.tolist(), spans.labels.strings(), strict=True))


def words(generator, count):
    return ["".join(generator.choice(list("abdeiklmnorstu"), 6)) for _word in range(count)]


def journeys(seed, count):
    """Names that are new in every sentence, and that their neighbours give away."""
    generator, lines = np.random.default_rng(seed), []
    for _line in range(count):
        one, two, three, four = (word.title() for word in words(generator, 4))
        person = f"[PER {one}/NAME {two}/NAME ]" if generator.random() < 0.5 else f"[PER {one}/NAME ]"
        ending = [f"went/VERB to/PREP [LOC {three}/NAME ]", f"read/VERB {four}/TITLE", "slept/VERB"]
        lines.append(f"then/ADV {person} {generator.choice(ending)} ./STOP")
    return lines
