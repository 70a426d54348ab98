"""A small model-written treebank, and pairs for compression, from one regular grammar."""

import json
import random

QUICK = {"epochs": 3, "global_epochs": 1, "width": 16, "beam": 2}
QUICK_OPTIONS = "--epochs 3 --global-epochs 1 --width 16 --beam 2"

_ANIMALS, _FOODS = ["cat", "dog", "gull", "crab", "seal"], ["fish", "rice", "bread", "kelp"]
_ADJECTIVES, _VERBS = ["old", "red", "big", "wet"], {"eats": "eat", "ate": "eat", "likes": "like", "found": "find"}


def conllu(*sentences):
    """A sentence is its words with spaces between: `form/UPOS/head/deprel[/lemma]`, or `1-2/form` for a range."""
    lines = []
    for sentence in sentences:
        number = 0
        for word in sentence.split():
            if word[0].isdigit() and "-" in word:
                lines.append(word.replace("/", "\t") + "\t_" * 8)
            else:
                form, upos, head, deprel, *lemma = word.split("/")
                number += 1
                lines.append("\t".join([str(number), form, *(lemma or "_"), upos, "_", "_", head, deprel, "_", "_"]))
        lines.append("")
    return "\n".join(lines) + "\n"


def clauses(count, seed):
    generator = random.Random(seed)
    return [[generator.choice(list(kind)) for kind in (_ADJECTIVES, _ANIMALS, _VERBS, _FOODS)] for _ in range(count)]


def treebank(count=60, seed=0):
    return conllu(
        *(
            f"The/DET/3/det/the {adjective}/ADJ/3/amod {animal}/NOUN/4/nsubj {verb}/VERB/0/root/{_VERBS[verb]} "
            f"{food}/NOUN/4/obj ./PUNCT/4/punct"
            for adjective, animal, verb, food in clauses(count, seed)
        )
    )


def pairs(count=60):
    records = ({"text": f"The {' '.join(c)}.", "compression": f"The {' '.join(c[1:])} ."} for c in clauses(count, 0))
    return "".join(json.dumps(record) + "\n" for record in records)
