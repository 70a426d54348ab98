"""Model-written sentences in which people go to places, with model-made tags."""

import random

PEOPLE = ["Mei Sato", "Ken", "Ana Ruiz", "Tom", "Yui", "Omar Said"]
PLACES = ["Naha", "Nago", "New York", "Lima", "Oslo", "San Juan"]
FRAMES = ["PER went to LOC .", "in LOC we met PER .", "PER likes the sea .", "it rains in LOC .", "the sky is blue ."]


def tagged_sentences(count, seed=0):
    """Return rows of a word, its part of speech, its chunk tag and its name tag."""
    chance, sentences = random.Random(seed), []
    for number in range(count):
        sentences.append([])
        for word in FRAMES[number % len(FRAMES)].split():
            if word not in ("PER", "LOC"):
                sentences[-1].append((word, "W" if word.isalpha() else "P", "O", "O"))
                continue
            parts = chance.choice(PEOPLE if word == "PER" else PLACES).split()
            sentences[-1] += [(part, "N", f"{'BI'[at]}-NP", f"{'BI'[at]}-{word}") for at, part in enumerate(parts)]
    return sentences


def columns(sentences, kept=(0, 1, 3), separator=" "):
    return "".join("".join(separator.join(row[at] for at in kept) + "\n" for row in rows) + "\n" for rows in sentences)


def prose(sentences):
    return "\n".join(" ".join(row[0] for row in rows) for rows in sentences)
