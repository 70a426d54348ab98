"""A made-up corpus whose kinds of word are known, for maps and for growing lists."""

import random

KINDS = {
    "animals": ["cat", "dog", "fox", "wolf", "bear", "deer", "hare", "otter"],
    "fruit": ["apple", "pear", "plum", "fig", "lime", "peach", "melon", "grape"],
    "towns": ["Naha", "Kobe", "Nara", "Kyoto", "Osaka", "Sendai", "Akita", "Nagoya"],
    "tools": ["saw", "drill", "file", "plane", "chisel", "hammer", "wrench", "rasp"],
}
_FRAMES = {
    "animals": ["a wild {} ran away", "we fed the {} meat", "one furry {} growled"],
    "fruit": ["a ripe {} fell down", "we ate the {} raw", "one juicy {} rotted"],
    "towns": ["trains from {} arrive late", "we flew to {} yesterday", "central {} station closed"],
    "tools": ["a sharp {} cuts wood", "we oiled the {} blade", "one steel {} rusted"],
}


def themed_csv(documents=120):
    """Each document speaks of one kind, which its column `theme` names."""
    generator, rows = random.Random(0), ["theme,text"]
    for number in range(documents):
        kind = list(KINDS)[number % len(KINDS)]
        said = [generator.choice(_FRAMES[kind]).format(generator.choice(KINDS[kind])) + "." for _sentence in range(8)]
        rows.append(f"{kind},{' '.join(said)}")
    return "\n".join(rows) + "\n"
