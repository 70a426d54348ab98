import random
from dataclasses import replace

import numpy as np
import pytest
from lxml import etree

from kugiri.corpus.corpus import Corpus
from kugiri.corpus.documents import assemble
from kugiri.corpus.layer import Layer
from kugiri.errors import InputError
from kugiri.formats.export import LAYER_FORMATS, holds_unknown_gaps, losses, write_layer
from kugiri.formats.reading import read_words
from kugiri.labels import Labels
from kugiri.monitor import Monitor

SPECIAL = "ab海𠮷น้́1_#=<>\"'@.?-|/&\\"
SPACES = " 　\t\xa0\u2028"
FIELDWORK = """<ANNOTATION_DOCUMENT><HEADER>
<MEDIA_DESCRIPTOR MEDIA_URL="file:///a&amp;b.wav" MIME_TYPE="audio/x-wav" TIME_ORIGIN="40"/></HEADER><TIME_ORDER>
<TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="1234"/><TIME_SLOT TIME_SLOT_ID="b" TIME_VALUE="4007"/></TIME_ORDER>
<TIER TIER_ID="tx@A" PARTICIPANT="Ai"><ANNOTATION>
 <ALIGNABLE_ANNOTATION ANNOTATION_ID="1" TIME_SLOT_REF1="a" TIME_SLOT_REF2="b">
 <ANNOTATION_VALUE>sea, blue.</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="wd@A" PARENT_REF="tx@A" LINGUISTIC_TYPE_REF="part">
 <ANNOTATION><REF_ANNOTATION ANNOTATION_ID="3" ANNOTATION_REF="1" PREVIOUS_ANNOTATION="2">
 <ANNOTATION_VALUE>blue</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>
 <ANNOTATION><REF_ANNOTATION ANNOTATION_ID="2" ANNOTATION_REF="1">
 <ANNOTATION_VALUE>sea</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="ge@A" PARENT_REF="wd@A"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="4" ANNOTATION_REF="2">
 <ANNOTATION_VALUE>海</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="ps@A" PARENT_REF="wd@A"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="5" ANNOTATION_REF="3">
 <ANNOTATION_VALUE>adj</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="part" CONSTRAINTS="Symbolic_Subdivision"/></ANNOTATION_DOCUMENT>"""


def cells(layer):
    return {name: labels.strings() for name, labels in layer.columns.items() if any(labels.strings())}


def annotation(corpus, layer):
    """What a round trip must keep."""
    tags = {name: column for name, column in cells(layer).items() if name.startswith(("class", "gap"))}
    return corpus.extract_all(layer.starts, layer.ends), layer.sentences.tolist(), tags


def imported(path, **options):
    return assemble([read_words(path, "", Monitor(), **options)], Monitor())


@pytest.fixture
def export(tmp_path):
    def export(opened, extension, **options):
        write_layer(opened.corpus, opened.layer, path := tmp_path / f"out{extension}", Monitor(), **options)
        return path.read_bytes().decode()

    return export


def random_annotation(rng):
    def piece(inside):
        middle = rng.choices(SPECIAL + inside, k=rng.randrange(3))
        return "".join([rng.choice(SPECIAL), *middle, rng.choice(SPECIAL)] if middle else rng.choice(SPECIAL))

    inside, texts, spans, firsts = rng.choice(["\ufeff", SPACES]), [], [], [0]
    for _ in range(rng.randrange(1, 4)):
        text, offset = "", sum(len(text) + 1 for text in texts)
        for _ in range(rng.randrange(1, 5)):
            text += rng.choice(["", "", rng.choice(SPACES), "  "]) if text else ""
            spans.append((offset + len(text), offset + len(text := text + piece(inside))))
        texts.append(text)
        firsts.append(len(spans))
    columns = {}
    for name in rng.choice([[], ["class"], ["class"], ["class", "class3"]]):
        columns[name] = [rng.choice(["", piece(" ")]) for _ in spans]
        if rng.random() < 0.2:
            columns[f"{name}_alternatives"] = [tag and f"{piece(' ')}\n{piece('')}" for tag in columns[name]]
    if rng.random() < 0.4:
        columns["gap"] = ["" if at in firsts else rng.choice(["", "?"]) for at in range(len(spans))]
    starts, ends = np.array(spans, np.int32).T
    labels = {name: Labels.of(column) for name, column in columns.items()}
    return Corpus.from_texts(texts), Layer(starts, ends, np.array(firsts, np.int32), labels)


@pytest.mark.parametrize("extension", LAYER_FORMATS)
def test_an_export_comes_back_the_same_unless_a_loss_was_told(tmp_path, extension):
    rng, path, same = random.Random(0), tmp_path / f"a{extension}", 0
    for _ in range(150):
        corpus, layer = random_annotation(rng)
        write_layer(corpus, layer, path, Monitor())
        again = imported(path)
        told = [loss for loss in losses(corpus, layer, path) if not any(map(loss.count, ["NFC", "heads", "time"]))]
        if told:
            assert annotation(*again) != annotation(corpus, layer), told
        else:
            assert annotation(*again) == annotation(corpus, layer)
            same += 1
        if extension in (".full", ".part", ".eaf"):
            assert "\n".join(again[0].texts()).removesuffix("\n") == "\n".join(corpus.texts())
    assert same > 10


def test_tagged_text(read, export):
    opened = read("a.pos", "1/2/NUM //PUNCT / New\\ York/N\\/P  C:\\x a/\r\n\r\n海/名詞 が")
    assert opened.texts == ["1/2 / / New York C:\\x a\n\n海が"]
    assert cells(opened.layer) == {"class": ["NUM", "PUNCT", "", "N/P", "", "", "名詞", ""]}
    assert export(opened, ".tagged") == "1\\/2/NUM \\//PUNCT \\/ New\\ York/N\\/P C:\\\\x a\n海/名詞 が\n"


@pytest.mark.parametrize(
    ("name", "line", "words", "columns"),
    [
        ("a.full", "海/名詞/うみ が/助詞/が", ["海", "が"], {"class": ["名詞", "助詞"], "class2": ["うみ", "が"]}),
        ("a.full", "海//うみ 青　い", ["海", "青　い"], {"class2": ["うみ", ""]}),
        ("a.full", "今日//きょう&こんにち", ["今日"], {"class2": ["きょう"], "class2_alternatives": ["こんにち"]}),
        ("a.full", r"1\/2/数 \  R\&D/名詞", ["1/2", "R&D"], {"class": ["数", "名詞"]}),
        ("a.part", "沖-縄/名詞|海 が", ["沖縄", "海", "が"], {"class": ["名詞", "", ""], "gap": ["", "", "?"]}),
        ("a.part", "น-้-ำ|ด-ี", ["น้ำ", "ดี"], {}),
        ("a.part", r"W-i-\--F-i/名詞|\ |1-\/-2|\?", ["Wi-Fi", "1/2", "?"], {"class": ["名詞", "", ""]}),
    ],
)
def test_kytea(read, export, name, line, words, columns):
    opened = read(name, line)
    assert (opened.words, cells(opened.layer)) == (words, columns)
    assert export(opened, name[1:]) == line + "\n"


def test_a_skipped_gap_is_unknown_and_a_tag_runs_to_the_next_cut(read):
    opened = read("a.part", "が?青-い/形 容|海\r\n")
    assert cells(opened.layer) == {"class": ["", "形 容", ""], "gap": ["", "?", ""]}


@pytest.mark.parametrize(
    ("name", "line", "column"),
    [
        ("a.full", "海 R&D", 4),
        ("a.full", "海 /名詞", 3),
        ("a.full", "海/名\\", 4),
        ("a.part", "海|が青", 4),
        ("a.part", "i---F", 3),
        ("a.part", "|海", 1),
        ("a.part", "海||が", 3),
        ("a.part", "海|が|", 4),
        ("a.part", "海/名\\", 4),
    ],
)
def test_an_error_names_its_line_and_column(refusal, name, line, column):
    assert f"line 3, column {column}:" in refusal(name, f"空\n\n{line}\n", split="line")


@pytest.mark.parametrize("extension", LAYER_FORMATS)
def test_sentences_with_unknown_gaps_can_be_skipped(read, tmp_path, extension):
    opened, path = read("a.part", "海 が\n空|も\n"), tmp_path / f"b{extension}"
    write_layer(opened.corpus, opened.layer, path, Monitor(), skip_unknown=True)
    held = extension in (".part", ".eaf")
    assert annotation(*imported(path))[0] == ["海", "が"] * held + ["空", "も"]
    assert (
        holds_unknown_gaps(path) == held != any("unknown" in loss for loss in losses(opened.corpus, opened.layer, path))
    )


def test_text_that_nobody_annotated_is_not_exported_as_a_word(read, export):
    opened = read("a.seg", "海 が\n空 も\n")
    opened.layer = opened.layer.take_sentences(np.array([1]))
    assert export(opened, ".seg") == "空 も\n"


def test_losses_are_those_of_the_selected_documents(read, tmp_path):
    opened = read("a.part", "e-\u0301/N/x|a-\\ -b\n海|が", split="line")
    assert losses(opened.corpus, opened.layer, tmp_path / "a.seg") == [
        "The tag of 1 word is left out.",
        "The column class2 is left out.",
        "1 word has a space in it, and will be read back as several.",
    ]
    _columns, nfc, heads = losses(opened.corpus, opened.layer, tmp_path / "a.conllu")
    assert ("NFC, which would change 1 sentence" in nfc, "heads" in heads) == (True, True)
    assert losses(opened.corpus, opened.layer, tmp_path / "a.conllu", np.array([False, True])) == [heads]
    assert losses(opened.corpus, opened.layer, tmp_path / "a.xlsx") == []


@pytest.mark.parametrize("extension", LAYER_FORMATS)
def test_an_empty_selection(read, export, tmp_path, extension):
    opened, nothing = read("a.seg", "海 が"), np.array([False])
    assert losses(opened.corpus, opened.layer, tmp_path / f"a{extension}", nothing) == []
    assert "海" not in export(opened, extension, selected=nothing)


def test_a_multiword_token_is_one_word_outside_conllu(read, export, tmp_path):
    lines = ["1-2|al|_|_", "1|a|_|ADP", "2|el|_|DET", "3|mar|_|NOUN"]
    opened = read("a.conllu", "".join((line + "|_" * 6 + "\n").replace("|", "\t") for line in lines))
    assert export(opened, ".tagged") == "al/ADP mar/NOUN\n"
    assert losses(opened.corpus, opened.layer, tmp_path / "a.tagged") == [
        "1 token of several words is written as one word."
    ]


def test_only_universal_tags_go_in_upos(read, export):
    assert "\tNOUN\tNOUN\t" in export(read("a.tagged", "海/NOUN が"), ".conllu")
    assert "\t_\tNOUN\t" in export(read("a.tagged", "海/NOUN が/助詞"), ".conllu")


def test_the_format_can_be_named(save):
    assert annotation(*imported(save("a.txt", "海/名詞"), format="kytea"))[2] == {"class": ["名詞"]}
    with pytest.raises(InputError, match="marks no words"):
        imported(save("a.eaf", FIELDWORK.replace("Symbolic_Subdivision", "")))


def test_an_elan_export_is_valid(read, export):
    root = etree.fromstring(export(read("a.full", "a</x b\\&c/<\n海/名詞 が/助詞 青い"), ".eaf").encode())
    order = ["HEADER", "TIME_ORDER", "TIER", "LINGUISTIC_TYPE", "CONSTRAINT"]
    assert [child.tag for child in root] == sorted((child.tag for child in root), key=order.index)
    assert root.xpath("//ALIGNABLE_ANNOTATION/*/text()") == ["a<b&c", "海が青い"]
    ids = root.xpath("//@ANNOTATION_ID")
    assert len(set(ids)) == len(ids)
    assert root.xpath("//PROPERTY[@NAME='lastUsedAnnotationId']/text()") == [str(max(int(id[1:]) for id in ids))]
    for references, targets in {
        "//@ANNOTATION_REF | //@PREVIOUS_ANNOTATION": "//@ANNOTATION_ID",
        "//@TIME_SLOT_REF1 | //@TIME_SLOT_REF2": "//@TIME_SLOT_ID",
        "//@PARENT_REF": "//@TIER_ID",
        "//@LINGUISTIC_TYPE_REF": "//@LINGUISTIC_TYPE_ID",
        "//@CONSTRAINTS": "//@STEREOTYPE",
    }.items():
        assert set() < set(root.xpath(references)) <= set(root.xpath(targets))
    assert root.xpath("//@TIME_VALUE") == ["0", "2000", "2000", "4000"]
    assert root.xpath("//TIER[@TIER_ID='timing@text']//ANNOTATION_VALUE/text()") == ["placeholder"] * 2


def test_placeholders_stay_labelled(read, export):
    opened = read("a.eaf", export(read("a.seg", "海 が"), ".eaf"))
    assert "placeholder" in export(opened, ".eaf")


def test_elan_words_and_tags(read, refusal):
    opened = read("a.eaf", FIELDWORK, split="line")
    assert opened.words == ["sea", ",", "blue", "."]
    assert cells(opened.layer) == {"ge": ["海", "", "", ""], "class": ["", "", "adj", ""]}
    assert "second 1.234" in read("a.eaf", FIELDWORK.replace("sea,", "sky,")).notes
    assert "line 5" in refusal("a.eaf", FIELDWORK.replace('REF2="b"', 'REF2="c"'))


@pytest.mark.parametrize("source", ["layer", "corpus"])
def test_elan_times_and_media_are_kept(read, export, source):
    opened = read("a.eaf", FIELDWORK)
    if source == "layer":
        opened.corpus = replace(opened.corpus, metadata={})
    else:
        opened.layer = replace(opened.layer, sentence_columns={})
    root = etree.fromstring((text := export(opened, ".eaf")).encode())
    assert root.xpath("//@TIME_VALUE") == ["1234", "4007"]
    assert root.xpath("//MEDIA_DESCRIPTOR/@*") == ["file:///a&b.wav", "audio/x-wav", "40"]
    assert root.xpath("//TIER[not(@PARENT_REF)]/@*") == ["tx@A", "sentence", "Ai"]
    assert "placeholder" not in text
    assert cells(read("b.eaf", text).layer) == cells(opened.layer)


def test_overlapping_sentences_get_tiers_of_their_own(save, open_paths, export, tmp_path):
    opened = open_paths(
        save("a.eaf", FIELDWORK), save("b.eaf", FIELDWORK.replace("1234", "2000").replace("wav", "mp3"))
    )
    root = etree.fromstring(export(opened, ".eaf").encode())
    assert root.xpath("//TIER[not(@PARENT_REF)]/@TIER_ID") == ["tx@A", "tx@A-2"]
    assert "Several recordings" in losses(opened.corpus, opened.layer, tmp_path / "c.eaf")[0]


def test_subtitles_give_their_times_to_elan(read, export):
    opened = read("a.srt", "1\n01:00:01,000 --> 01:00:02,500\n海\n", split="line")
    opened.layer = Layer.by_line(opened.corpus, np.array([0], np.int32), np.array([1], np.int32))
    assert etree.fromstring(export(opened, ".eaf").encode()).xpath("//@TIME_VALUE") == ["3601000", "3602500"]
