"""Model-written documents whose classes a few strings give away."""

import csv
import io
import random

TOPICS = {
    "sea": ["青い海", "砂浜", "珊瑚礁", "波の音"],
    "food": ["朝食", "沖縄そば", "泡盛の味", "果物"],
    "road": ["渋滞", "駐車場", "レンタカー", "高速道路"],
}
_FILLERS = ["とても", "家族と", "二日目は", "𠮷田さんと", "また", "初めて", "夕方に", "😀", "少し", "友人と"]


def rows(count, seed=0):
    """Return a topic, a source and a text for each document. No two texts are the same."""
    chance = random.Random(seed)

    def text(topic, number):
        return "".join(chance.choice(_FILLERS) + word + "。" for word in chance.sample(TOPICS[topic], 3)) + str(number)

    topics = [list(TOPICS)[number % 3] for number in range(count)]
    return [[topic, ("web", "post")[number % 2], text(topic, number)] for number, topic in enumerate(topics)]


def as_csv(rows):
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n").writerows([["topic", "source", "text"], *rows])
    return stream.getvalue()


def topic_of(text):
    return next(topic for topic, words in TOPICS.items() if any(word in text for word in words))
