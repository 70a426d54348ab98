"""The marked sentences of `marked_texts` in a made-up language, which runs backwards and spells names its own way."""

from tests.marked_texts import tagged_sentences

_GREEK = str.maketrans("abcdefghijklmnopqrstuvwxyz", "αβψδεφγηιξκλμνοπϙρστθωϝχυζ")


def word_for(word):
    return word.lower().translate(_GREEK)


def paired(count=60, seed=1):
    """Return each sentence, its English, and the names that it holds as (label, text)."""
    made = []
    for rows in tagged_sentences(count, seed):
        names = []
        for word, _class, _chunk, tag in rows:
            if tag != "O":
                earlier = [names.pop()[1]] if tag.startswith("I") else []
                names.append((tag[2:], " ".join([word_for(word), *earlier])))
        words = [row[0] for row in rows]
        made.append((" ".join(map(word_for, [*words[-2::-1], "."])), " ".join(words), names[::-1]))
    return made


def names_in(made):
    return [name for _text, _english, names in made for name in names]


def table(made):
    return "part,text,english\n" + "".join(
        f"{'ab'[row % 2]},{one},{other}\n" for row, (one, other, _) in enumerate(made)
    )
