"""A model in one file."""

import os
from pathlib import Path

from kugiri.errors import InputError
from kugiri.formats.atomic import atomic_write
from kugiri.formats.open_file import cannot_open
from kugiri.model import Model
from kugiri.project.bundle import DAMAGE, Bundle, Foreign, Newer, pieces, read_bundle, require

MAX_MODEL_BYTES = 8 * 10**9


def save_model(model: Model, path: str | os.PathLike[str]) -> None:
    """Write a model whole, or leave the file as it was."""
    bundle = Bundle("model", {"kind": model.kind, "details": dict(model.details)}, model.arrays)
    with atomic_write(Path(path)) as stream:
        stream.writelines(pieces(bundle))
        _check_size(path, stream.tell())


def load_model(path: str | os.PathLike[str]) -> Model:
    """Read a model. Nothing in the file is ever run."""
    try:
        _check_size(path, Path(path).stat().st_size)
        bundle = read_bundle(Path(path), "model")
        kind, details = bundle.details["kind"], bundle.details["details"]
        require(isinstance(kind, str) and isinstance(details, dict))
    except FileNotFoundError:
        raise InputError("There is no model file {file}. Check its name.", file=path) from None
    except OSError as error:
        raise cannot_open(path, error) from None
    except Foreign:
        raise InputError("{file} is not a Kugiri model. Choose a file that Kugiri saved as one.", file=path) from None
    except Newer:
        raise InputError("{file} was saved by a newer Kugiri. Update Kugiri to open it.", file=path) from None
    except DAMAGE:
        raise InputError("The model {file} is damaged or incomplete. Copy or save it again.", file=path) from None
    return Model(kind, details, bundle.arrays)


def _check_size(path: str | os.PathLike[str], size: int) -> None:
    if size > MAX_MODEL_BYTES:
        raise InputError(
            "{file} is larger than {limit} MB, the most that a Kugiri model may be.",
            file=path,
            limit=f"{MAX_MODEL_BYTES // 10**6:,}",
        )
