import pytest

from kugiri.corpus.documents import assemble
from kugiri.formats.reading import read_sources
from kugiri.formats.settings import ReadSettings
from kugiri.monitor import Monitor


class Opened:
    """A reading, with its documents as plain lists."""

    def __init__(self, reading):
        self.reading = reading
        self.corpus, self.layer = assemble([source.documents for source in reading.sources], Monitor())
        self.texts = list(self.corpus.texts())
        self.metadata = {name: labels.strings() for name, labels in self.corpus.metadata.items()}
        self.notes = " ".join(reading.notes)
        self.failures = list(map(str, reading.failures))

    @property
    def words(self):
        return self.corpus.extract_all(self.layer.starts, self.layer.ends)


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def open_paths():
    return lambda *paths, **settings: Opened(read_sources(paths, ReadSettings(**settings), Monitor()))


@pytest.fixture
def read(save, open_paths):
    """Save a file and read it, which must succeed."""

    def read(name, content, **settings):
        opened = open_paths(save(name, content), **settings)
        assert opened.failures == []
        return opened

    return read


@pytest.fixture
def refusal(save, open_paths):
    """Save a file and return the one message that refuses it, which must name it."""

    def refusal(name, content, **settings):
        opened = open_paths(save(name, content), **settings)
        (message,) = opened.failures
        assert name in message
        assert opened.texts == []
        return message

    return refusal
