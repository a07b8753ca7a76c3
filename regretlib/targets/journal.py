"""The call in progress, kept in a memory-mapped file that outlives a crash or a hang."""

import marshal
import math
import mmap
import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..reference.fields import Case

_HEADER = struct.Struct("<QQ?")  # calls begun, bytes of description, whether a call is running
_RUNNING = _HEADER.size - 1
_SIZE = 2**25  # holds the largest call in range


class Position(NamedTuple):
    calls: int
    running: bool


class Journal:
    def __init__(self, path: Path, create: bool = False) -> None:
        with path.open("w+b" if create else "r+b") as file:
            if create:
                file.truncate(_SIZE)
            self._map = mmap.mmap(file.fileno(), _SIZE)
        self._calls = 0

    def begin(self, slot: str, inputs: Case) -> None:
        """Arrays must be contiguous."""
        described = marshal.dumps(
            (
                slot,
                [
                    (n, v if type(v) is float else (v.dtype.char, v.shape))
                    for n, v in inputs.items()
                ],
            )
        )
        _HEADER.pack_into(self._map, 0, self._calls, 0, False)
        self._map.seek(_HEADER.size)
        self._map.write(described)
        for value in inputs.values():
            if type(value) is not float:
                self._map.write(value)
        self._calls += 1
        _HEADER.pack_into(self._map, 0, self._calls, len(described), True)

    def end(self) -> None:
        self._map[_RUNNING] = False

    def position(self) -> Position:
        calls, _, running = _HEADER.unpack_from(self._map)
        return Position(calls, running)

    def last_call(self) -> tuple[str, Case] | None:
        _, length, _ = _HEADER.unpack_from(self._map)
        if not length:
            return None
        self._map.seek(_HEADER.size)
        slot, described = marshal.loads(self._map.read(length))
        inputs = dict(described)
        for name, value in described:
            if type(value) is not float:
                dtype, shape = np.dtype(value[0]), value[1]
                data = self._map.read(dtype.itemsize * math.prod(shape))
                inputs[name] = np.frombuffer(data, dtype).reshape(shape)
        return slot, inputs
