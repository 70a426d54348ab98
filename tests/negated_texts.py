"""Small model-written examples of negation."""

import itertools
import json
import re

SUBJECTS = ["room", "pool", "staff", "beach"]
QUALITIES = ["clean", "kind", "tidy", "safe"]


def english():
    """Return sentences with each cue in <> and each piece of scope in []."""
    lines = []
    for subject, quality in itertools.product(SUBJECTS, QUALITIES):
        lines += [
            f"the {subject} is <not> [{quality}] , but we stayed .",
            f"the {subject} was <un>[{quality}] .",
            f"we saw <no> [{subject} there] , and it is {quality} .",
            f"it is <neither> [{quality}] <nor> [big] .",
            f"the {subject} is {quality} under the sun .",
        ]
    return lines


def japanese():
    things, states = ["海", "部屋", "ホテル", "道"], ["高", "青", "広", "悪"]
    patterns = [
        "[{}は{}く]<ない>。",
        "昨日は雨で、[{}が{}く]<ない>が、また行く。",
        "{}が少ないし、{}い。",
        "{}は{}い。",
    ]
    return [pattern.format(*each) for each in itertools.product(things, states) for pattern in patterns]


def unmarked(line):
    """Return a line's text and its spans."""
    text, spans = "", []
    for cue, scope, other in re.findall(r"<(.*?)>|\[(.*?)\]|([^<\[]+)", line):
        if not other:
            spans.append([len(text), len(text) + len(cue + scope), "cue" if cue else "scope"])
        text += cue + scope + other
    return text, spans


def span_lines(lines):
    return "".join(json.dumps({"text": text, "spans": spans}) + "\n" for text, spans in map(unmarked, lines))


def starsem(lines):
    """Each line has at most one negation. A word's tag is its first letter, and the parse is flat."""
    sentences = []
    for number, line in enumerate(lines):
        words, rows = re.sub(r"\[(\w+) (\w+)\]", r"[\1] [\2]", line).split(), []
        for place, marked in enumerate(words):
            word, parse = unmarked(marked)[0], "(S" * (place == 0) + "(X*)" + ")" * (place == len(words) - 1)
            parts = [found[1] if (found := re.search(each, marked)) else "_" for each in (r"<(.*)>", r"\[(.*)\]")]
            annotation = [*parts, "_"] if "<" in line else ["***"]
            rows.append("\t".join(["story", str(number), str(place), word, word, word[0], parse, *annotation]))
        sentences.append("\n".join(rows) + "\n\n")
    return "".join(sentences)
