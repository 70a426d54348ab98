import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kugiri
from kugiri.errors import InputError
from tests.texts import documents

FILTERS = [{}, {}, {"min_length": 2}, {"ends_with": "b", "max_length": 3}, {"script": "Han"}, {"min_count": 4}]


def write(folder, files):
    for number, texts in enumerate(files):
        records = [{"side": "xy"[place % 2], "text": text} for place, text in enumerate(texts)]
        (folder / f"{number}.jsonl").write_text("\n".join(map(json.dumps, records)))
    return folder


@settings(max_examples=40)
@given(
    st.lists(documents("ab海𠮷\n", max_size=12), min_size=1, max_size=4),
    st.sampled_from([1, 3, 200]),
    st.sampled_from(FILTERS),
    st.sampled_from([{}, {"side": "x"}]),
)
def test_shards_count_as_the_whole_does(tmp_path_factory, files, top, which, where):
    folder = write(tmp_path_factory.mktemp("files"), files)
    whole = kugiri.open(folder, text="text").where(where)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kugiri.cluster.shards.SHARD_SIZE", 1)
        with kugiri.open_shards(folder, where=where, text="text") as corpus:
            assert len(corpus.shards) == len(files)
            expected = kugiri.phrases(whole, sort="count", top=top, repeats=3, **which)
            assert list(corpus.most_frequent(top, repeats=3, **which)) == [row[:-1] for row in expected]
            assert list(corpus.count(["a", "海"])) == list(kugiri.count(whole, ["a", "海"]))
            lines = kugiri.concordance(whole, kugiri.search(whole, "a"), columns=["side"])
            assert list(corpus.concordance("a", columns=["side"])) == list(lines)


def test_a_phrase_that_no_shard_finds_maximal_or_even_repeated_is_found(tmp_path):
    with kugiri.open_shards(write(tmp_path, [["1海の家2。1海の家2"], ["3海の家4", "。"]])) as corpus:
        assert [row[:3] for row in corpus.most_frequent(1)] == [("海の家", 3, 2)]


def test_a_file_that_changes_between_the_passes_is_refused(tmp_path):
    with kugiri.open_shards(write(tmp_path, [["海", "空"], ["山", "川"]])) as corpus:
        write(tmp_path, [["海海", "空"]])
        with pytest.raises(InputError, match="jsonl, or a file after it, has changed"):
            corpus.count("海")


def test_rare_phrases_come_from_the_documents_that_hold_them_if_those_are_few(tmp_path, monkeypatch):
    monkeypatch.setattr("kugiri.cluster.frequent._MOST_CHARACTERS", 30)
    folder = write(
        tmp_path, [["冬の温泉に行く", "あいうえおかきくけこ" * 3], ["夏の温泉に入る", "さしすせそたちつてと" * 3]]
    )
    with kugiri.open_shards(folder) as corpus:
        assert [row[:3] for row in corpus.most_frequent(contains="温泉")] == [("の温泉に", 2, 2)]
        with pytest.raises(InputError, match="too rare"):
            corpus.most_frequent()
