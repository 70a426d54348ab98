"""The kernels that find similar documents and near-duplicates, and code their posting lists."""

from kugiri.monitor import Monitor
from kugiri.structures.integer_codes.lists import decode_integers, encode_integers
from kugiri.workspace.similarity import document_vectors, near_duplicates, similar_documents
from kugiri.workspace.warm_up.samples import sample


def run() -> None:
    workspace, lines = sample()
    for layer in None, lines:
        list(similar_documents(workspace, 1, layer=layer))
        list(similar_documents(workspace, "青い海と青い空。", layer=layer))
    matrix = document_vectors(workspace, None, Monitor()).matrix
    matrix.nearest(matrix.row(0), method="inverted")
    list(near_duplicates(workspace))
    decode_integers(encode_integers([1, 2]))
