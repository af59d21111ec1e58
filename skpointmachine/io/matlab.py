"""Load MATLAB files."""

import math
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skpointmachine.io.limits import MAX_BYTES, check_size

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_ELEMENT_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, _MATRIX, _COMPRESSED, 16, 17, 18}


def load_mat(path: Path) -> dict[str, NDArray[Any]]:
    """Return the variables of a MAT file of version 4 to 7."""
    from scipy.io import loadmat, whosmat
    from scipy.io.matlab import matfile_version

    with path.open("rb") as file:
        version = matfile_version(file)[0]
        if version == 2:
            raise ValueError("version 7.3 is not supported; save it with -v7")
        check_size(path, n_samples=sum(math.prod(shape) for _, shape, _ in whosmat(file)))
        if version == 1:
            _check_types(path)
        content = loadmat(file)
    return {name: value for name, value in content.items() if isinstance(value, np.ndarray)}


def _check_types(path: Path) -> None:
    """Refuse an element of unknown type, on which SciPy crashes the interpreter."""
    whole = memoryview(path.read_bytes())
    byte_order = "<" if whole[_HEADER_BYTES - 2 : _HEADER_BYTES] == b"IM" else ">"

    def check(elements: memoryview) -> None:
        at = 0
        while at + 8 <= len(elements):
            kind, size = struct.unpack_from(f"{byte_order}II", elements, at)
            if kind >> 16:  # A small element keeps its size and its data inside the tag.
                kind, size = kind & 0xFFFF, 0
            if kind not in _ELEMENT_TYPES:
                raise ValueError("it is damaged")
            body = elements[at + 8 : at + 8 + size]
            if kind == _MATRIX:
                check(body)
            elif kind == _COMPRESSED:
                unpacked = zlib.decompressobj().decompress(body, MAX_BYTES + 1)
                check_size(path, n_bytes=len(unpacked))
                check(memoryview(unpacked))
            at += 8 + size + (0 if kind == _COMPRESSED else -size % 8)

    check(whole[_HEADER_BYTES:])
