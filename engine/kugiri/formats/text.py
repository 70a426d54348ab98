"""Plain text, with KH Coder's or Markdown's headings or Aozora Bunko's markup if it has them."""

from kugiri.corpus.documents import Documents
from kugiri.formats.open_file import OpenFile
from kugiri.formats.outline import pieces


def read_text(file: OpenFile) -> Documents:
    return Documents(pieces(file.text(), file.settings.split))
