"""The mutator's shared library, and shrinking with its help."""
import ctypes
import itertools
import time
from pathlib import Path
from typing import Callable, Iterable, Iterator

from .project import PAIR_SEPARATOR

CAPACITY = 4 << 20  # SPROF42_MUTATOR_MAX_SIZE
BATCH = 32


class Mutator:
    """For one thread at a time. A result is empty where the C function returns 0."""

    def __init__(self, library: Path) -> None:
        self.library = ctypes.CDLL(str(library))
        self.library.sprof42_mutator_new.restype = ctypes.c_void_p
        self.state = ctypes.c_void_p(self.library.sprof42_mutator_new(None))
        self.out = ctypes.create_string_buffer(CAPACITY)

    def __del__(self) -> None:
        self.library.sprof42_mutator_free(self.state)

    def call(self, name: str, data: bytes, *more: ctypes.c_uint64 | ctypes.c_size_t) -> bytes:
        function = self.library[name]
        function.restype = ctypes.c_size_t
        size = function(self.state, data, ctypes.c_size_t(len(data)), self.out, ctypes.c_size_t(CAPACITY), *more)
        return ctypes.string_at(self.out, size)

    def mutate(self, data: bytes, seed: int) -> bytes:
        return self.call("sprof42_mutate", data, ctypes.c_uint64(seed))

    def repair(self, data: bytes) -> bytes:
        return self.call("sprof42_repair", data)

    def without_items(self, data: bytes, start: int) -> Iterator[bytes]:
        first, separator, second = data.partition(PAIR_SEPARATOR)
        for part, before, after in [(first, b"", separator + second), (second, first + separator, b"")]:
            nth = start
            while smaller := self.call("sprof42_shrink", part, ctypes.c_size_t(nth)):
                yield before + smaller + after
                nth += 1


def without_lines(data: bytes, start: int) -> Iterator[bytes]:
    lines = data.splitlines(keepends=True)
    for index in range(start, len(lines)):
        yield b"".join(lines[:index] + lines[index + 1:])


def without_bytes(width: int) -> Callable[[bytes, int], Iterator[bytes]]:
    return lambda data, start: (data[:at] + data[at + width:] for at in range(start * width, len(data), width))


def shrink(data: bytes, fail: Callable[[list[bytes]], Iterable[bool]], mutator: Mutator, seconds: float) -> bytes:
    """Takes out items, then lines, then bytes, for as long as the input still fails and time is left.
    `fail` judges a batch of candidates in order, and is not asked beyond the first that fails."""
    deadline = time.monotonic() + seconds
    # Sizes are not compared: with one item less, a file may compress worse than it did.
    tried, before = {data}, None
    while data != before:
        before = data
        for candidates in [mutator.without_items, without_lines, *map(without_bytes, [512, 64, 8, 2, 1])]:
            remaining = enumerate(candidates(data, 0))
            while batch := list(itertools.islice((entry for entry in remaining if entry[1] not in tried), BATCH)):
                for (index, candidate), fails in zip(batch, fail([candidate for _, candidate in batch])):
                    tried.add(candidate)
                    if fails:
                        data, remaining = candidate, enumerate(candidates(candidate, index), index)
                    if time.monotonic() > deadline:
                        return data
                    if fails:
                        break
    return data
