"""Small reviews, and ways to read them back."""

import kugiri
from kugiri.corpus.corpus import Corpus
from tests.kugiri.project.samples import pieces

TAXI = "国際通りでタクシーに乗った"


def workspace_of(*texts, project=None, width=2):
    """The suggestions cut every `width` characters."""
    workspace = kugiri.Workspace(Corpus.from_texts(texts))
    layer = pieces(workspace.corpus, width)
    workspace.add_layer("pieces", type(layer)(layer.starts, layer.ends, layer.sentences))
    return kugiri.save_as(workspace, project) if project else workspace


def review_of(*texts, who="A", **options):
    return kugiri.Review(workspace_of(*texts, **options), who)


def decide(review, sentence, reading):
    """Give a sentence a reading such as `国際|通り?で`, key by key, and accept it."""
    marks, offset = {}, 0
    for letter in reading:
        if letter in "|?":
            marks[offset] = letter
        else:
            offset += 1
    for gap in review.view(sentence).gaps:
        if (mark := marks.get(gap.offset)) == "?":
            review.leave_unknown(sentence, gap.offset)
        elif gap.cut != (mark == "|"):
            (review.cut if mark else review.join)(sentence, gap.offset)
    return review.accept(sentence)


def shown(view):
    return "|".join(view.text[word.start : word.end] for word in view.words)


def lines(workspace, layer):
    return ["|".join(words) for words in kugiri.sentences(workspace, layer)]


def corrected(review):
    return lines(review.workspace, review.corrected())
