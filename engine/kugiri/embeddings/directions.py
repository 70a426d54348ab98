"""The direction of each row of a dense matrix, and the main directions of them all."""

import numpy as np

from kugiri.arrays import Floats


def unit_rows(rows: Floats) -> Floats:
    """A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    return rows / np.where(lengths > 1e-12, lengths, np.inf)


def along_main_axes(rows: Floats, count: int) -> Floats:
    """Return the rows in the `count` dimensions that keep most of their squared length."""
    axes = np.linalg.eigh((rows.T @ rows).astype(float))[1][:, ::-1][:, :count]
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), range(axes.shape[1])])  # the same way up on any computer
    return rows @ axes.astype(rows.dtype)
