import os
import pickle
import struct
import zlib

import numpy as np
import pytest

from kugiri.errors import InputError
from kugiri.model import Model
from kugiri.project.bundle import Bundle, to_bytes
from kugiri.project.models import MAX_MODEL_BYTES, load_model, save_model

ARRAYS = {
    "strided": np.arange(12, dtype=np.int32).reshape(3, 4).T[::2],
    "big-endian": np.array([1.5, -np.inf], ">f8"),
    "read only": np.frombuffer(b"abc", np.uint8),
    "../空": np.zeros((0, 3), np.float32),
    "scalar": np.array(2**63, np.uint64),
    "mask": np.array([True, False]),
}


@pytest.fixture
def saved(tmp_path):
    save_model(Model("words", {"text": "海\0\ud800", "rate": np.float32(0.5)}, ARRAYS), tmp_path / "a.model")
    return tmp_path / "a.model"


def test_a_model_comes_back_as_kernels_want_it(saved):
    model = load_model(str(saved))
    assert (model.kind, model.details) == ("words", {"text": "海\0\ud800", "rate": 0.5})
    assert list(model.arrays) == list(ARRAYS)
    for name, array in model.arrays.items():
        assert array.dtype.name == ARRAYS[name].dtype.name and np.array_equal(array, ARRAYS[name])
        assert type(array) is np.ndarray and array.dtype.byteorder in "=|"
        assert array.flags.c_contiguous and array.flags.writeable and array.flags.aligned


def test_every_truncation_and_every_changed_byte_is_refused(saved):
    data = saved.read_bytes()
    flipped = [data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :] for at in range(len(data))]
    for damaged in [*(data[:length] for length in range(len(data))), *flipped, data + b"\0"]:
        saved.write_bytes(damaged)
        with pytest.raises(InputError, match=r"a\.model"):
            load_model(saved)


@pytest.mark.parametrize(
    "old, new", [(b'"uint8", [3]', b'"uint8",[-3]'), (b"[0, 3]", b"[9999]"), (b'"uint64"', b'"object"')]
)
def test_a_header_that_lies_is_refused_although_its_checksum_is_right(saved, old, new):
    data = saved.read_bytes()[:-4].replace(old, new)
    saved.write_bytes(data + struct.pack("<I", zlib.crc32(data)))
    with pytest.raises(InputError, match="damaged"):
        load_model(saved)


@pytest.mark.parametrize("data", [b"", b"text", pickle.dumps({}), to_bytes(Bundle("layer", {}, {}))])
def test_another_kind_of_file_is_named_as_such(saved, data):
    saved.write_bytes(data)
    with pytest.raises(InputError, match="not a Kugiri model"):
        load_model(saved)


def test_missing_newer_and_oversized_files_each_have_their_message(saved):
    with pytest.raises(InputError, match="no model file"):
        load_model(saved.with_name("none"))
    with pytest.raises(InputError, match="not a Kugiri model"):
        load_model(saved.parent)
    saved.write_bytes(saved.read_bytes().replace(b"\r\n\1", b"\r\n\2", 1))
    with pytest.raises(InputError, match="newer Kugiri"):
        load_model(saved)
    os.truncate(saved, MAX_MODEL_BYTES + 1)
    with pytest.raises(InputError, match="larger than"):
        load_model(saved)
    saved.unlink()


def test_a_failed_save_leaves_the_earlier_model(saved):
    with pytest.raises(TypeError):
        save_model(Model("words", {}, {"objects": np.array([{}])}), saved)
    assert list(saved.parent.iterdir()) == [saved] and list(load_model(saved).arrays) == list(ARRAYS)
