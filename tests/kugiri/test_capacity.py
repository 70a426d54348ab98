import pytest

import kugiri
from kugiri import capacity
from kugiri.corpus.corpus import Corpus
from kugiri.errors import InputError
from kugiri.workspace.phrases import all_phrases


def test_cached_results_make_room_before_a_job_is_refused(monkeypatch):
    workspace = kugiri.Workspace(Corpus.from_texts(["海と空と海"]))
    index, phrases = workspace.index(), all_phrases(workspace)
    monkeypatch.setattr(capacity, "available_memory", lambda: 2e9)
    capacity.require_memory(1e9, "A job")
    assert all_phrases(workspace) is phrases
    with pytest.raises(InputError, match=r"A job: this needs about 3\.0 GB of memory, and 2\.0 GB is free"):
        capacity.require_memory(3e9, "A job")
    assert all_phrases(workspace) is not phrases and workspace.index() is index
