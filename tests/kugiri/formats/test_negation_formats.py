import gzip

import pytest

import kugiri
from kugiri.corpus.carried_spans import carried_spans
from kugiri.corpus.corpus import Corpus
from kugiri.corpus.plain_words import plain_words
from kugiri.formats.negation_files import negation_format

STARSEM = """\
a\t0\t0\tIt\tit\tPRP\t(S(NP*)\t_\tIt\t_\t_\tIt\t_
a\t0\t1\tis\tbe\tVBZ\t(VP*\t_\tis\t_\t_\tis\t_
a\t0\t2\tnot\tnot\tRB\t*\tnot\t_\t_\t_\t_\t_
a\t0\t3\tinfinite\tinfinite\tJJ\t*))\t_\tinfinite\t_\tin\tfinite\tfinite

b\t0\t0\tYes\tyes\tUH\t(S*)\t***"""
BIOSCOPE = """<?xml version="1.0"?>
<!DOCTYPE Annotation PUBLIC "-//BIOSCOPE//DTD  SCOPE ANNOTATION 1.0//EN" "BioScope.dtd">
<Annotation><DocumentSet><Document><DocID>7</DocID><sentence>𠮷 &amp; B.</sentence>
<sentence>It <xcope id="b"><cue type="speculation" ref="b">may</cue> <xcope id="a"><cue type="negation" ref="a">neither
</cue>bind <cue type="negation" ref="a">nor</cue> cut</xcope></xcope>.</sentence></Document></DocumentSet></Annotation>
"""


def read(path, format):
    workspace = kugiri.open(path, format=format)
    spans, groups = carried_spans(workspace.layer("imported")), {}
    for text, label, group in zip(
        workspace.corpus.extract_all(spans.starts, spans.ends), spans.labels.strings(), spans.groups, strict=True
    ):
        groups.setdefault(group, []).append(f"{label}: {text}")
    return workspace, sorted(map(sorted, groups.values()))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_starsem_has_affixes_and_broken_scopes(tmp_path, encoding):
    (path := tmp_path / "a.txt.gz").write_bytes(gzip.compress(STARSEM.replace("\n", "\r\n").encode(encoding)))
    workspace, groups = read(path, negation_format(path))
    assert list(workspace.corpus.texts()) == ["It is not infinite", "Yes"]
    assert groups == [
        ["cue: in", "event: finite", "scope: It is", "scope: finite"],
        ["cue: not", "scope: It is", "scope: infinite"],
    ]
    assert workspace.layer("imported").columns["xpos"].strings() == ["PRP", "VBZ", "RB", "JJ", "UH"]


def test_bioscope_has_nested_scopes_and_cues_in_two_pieces(tmp_path):
    (path := tmp_path / "a.xml").write_text(BIOSCOPE, "utf-8")
    workspace, groups = read(path, negation_format(path))
    assert list(workspace.corpus.texts()) == ["𠮷 & B.\nIt may neither bind nor cut."]
    assert groups == [
        ["cue: neither", "cue: nor", "scope: neither bind nor cut"],
        ["speculation cue: may", "speculation scope: may neither bind nor cut"],
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.starsem", STARSEM.replace("\tnot\t_\t_", "\tnot\t_"), "format at line 3"),
        ("a.starsem", STARSEM.replace("\n\n", "\n"), "line 5 has other columns"),
        ("a.bioscope", BIOSCOPE.replace('ref="b"', 'ref="c"'), "cue at line 4"),
        ("a.bioscope", BIOSCOPE.replace("cut</xcope>", "cut"), "line 5"),
        ("a.bioscope", "<a>text</a>", "no <sentence>"),
    ],
)
def test_an_error_names_its_line(tmp_path, name, text, message):
    (tmp_path / name).write_text(text, "utf-8")
    with pytest.raises(kugiri.InputError, match=message):
        kugiri.open(tmp_path / name)


def test_other_files_are_not_taken_for_them(tmp_path):
    for text in "He 1 2 said so to her\n", "<doc><sentence>a</sentence></doc>", "":
        (tmp_path / "a.txt").write_text(text)
        assert negation_format(tmp_path / "a.txt") == ""


def test_plain_words():
    corpus = Corpus.from_texts(["Don't re-use 3.5 mg--(no).", "　", "ホテルは高くない", "नहीं है น้ำดี"])
    words = plain_words(corpus, corpus.starts[:-1], corpus.starts[1:] - 1)
    assert " ".join(corpus.extract_all(words.starts, words.ends)) == (
        "Don't re-use 3.5 mg -- ( no ) . ホテル は 高 く な い नहीं है น้ ำ ดี"
    )
    assert words.sentences.tolist() == [0, 9, 15, 20]
