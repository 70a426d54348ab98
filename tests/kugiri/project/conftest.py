import pytest

import kugiri
from tests.kugiri.project.samples import pieces, run_pieces, write, write_table


@pytest.fixture
def project(tmp_path):
    """The folder of a project with a table, imported words, a run and an added layer."""
    table = write_table(tmp_path / "survey.csv", [["a", "海が青い"], ["b", "空も青い"], ["c", "Sea 𠮷"]])
    workspace = kugiri.import_files(tmp_path / "p.kugiri", [table, write(tmp_path / "gold.seg", "風 が 強い\n")])
    run_pieces(workspace)
    workspace.add_layer("letters", pieces(workspace.corpus, 1))
    return workspace.project.path
