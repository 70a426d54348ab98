"""Which features decide what. They were chosen on *SEM's development story and BioScope's full papers."""

from kugiri.negation.judges import Task


def _templates(text: str) -> list[str]:
    return [template.strip() for template in text.split(",")]


_AROUND = "word-1, word+1, kind-1, kind+1, kind-2, kind+2, tag, tag-1, tag+1, width, shape"
WORD_CUES = Task(
    "word cues",
    knn=_templates(f"cue, {_AROUND}"),
    k=7,
    value_difference=True,
    crf=["", "cue", *(f"cue {name}" for name in _templates(_AROUND)), "word-1", "word+1", "word-1 word+1"],
    l2=1.0,
)

_OF_WORD = "known_stem, known_beginning, length, stem1, stem2, stem3, stem5, ending2, ending3, ending4, shape, tag"
AFFIX_CUES = Task(
    "affix cues",
    knn=_templates(f"cue, word, {_OF_WORD}"),
    k=7,
    value_difference=False,
    crf=["", "cue", "word", *_templates(_OF_WORD), *(f"cue {name}" for name in _templates(_OF_WORD))],
    l2=0.1,
)

SCOPES = Task(
    "scopes",
    knn=_templates(
        """cue, distance, in_cue, signs, brackets, word+0, kind+0, kind-1, kind+1, kind+2, after_sign, to_sign,
        cue_kind-1, cue_kind+1, tag+0, tag-1, tag+1, cue_tag, top cue_branch, top branch enters, up_path, ups,
        joint closed opened, following"""
    ),
    k=15,
    value_difference=True,
    crf=_templates(
        """, cue, distance, cue distance, in_cue, signs, last_sign, brackets, brackets kind+0, shape,
        word+0, word-1, word+1, kind+0, kind-1, kind+1, kind-2, kind+2, kind+3,
        kind-1 kind+0, kind+0 kind+1, kind+1 kind+2, kind+0 kind+2, kind+0 kind+3, kind+0 kind+1 kind+2,
        cue kind+0, cue kind-1, affix kind+0, distance kind+0, signs kind+0, last_sign kind+0, echo kind+0,
        next_sign to_sign, kind+0 to_sign, kind+0 next_sign after_sign,
        cue cue_kind-1, cue cue_kind+1, cue cue_word+1, cue_kind-1 cue_kind+1, cue_kind-1 cue_kind+2,
        cue_kind-1 kind+0, cue_kind+1 kind+0, cue_kind+1 distance, cue_kind-1 distance, cue_kind-2 cue_kind-1,
        tag+0, tag-1, tag+1, tag-1 tag+0, tag+0 tag+1, tag-1 tag+0 tag+1, tag+0 tag+1 tag+2, cue tag+0, affix tag+0,
        kind+0 tag+1, kind+0 tag+2, cue_tag, cue_tag tag+0, cue cue_tag-1, cue cue_tag+1, cue_tag-1 cue_tag+1,
        top, top cue_branch, top branch, top cue_branch branch, top branch enters, top branch_word,
        top branch_word enters, up_path, up_path top, up_path top branch, up_path top branch enters, cue up_path top,
        ups, ups downs, ups enters, down_path, top down_path, parent, cue_parent cue, cue_parent top,
        joint closed opened, joint opened, opened, opened kind+0, following, following kind+0, top following kind+0"""
    ),
    l2=2.0,
)
SECOND_OPINION = SCOPES._replace(name="second opinion")
