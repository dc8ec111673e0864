"""Plants a fault in an extensible profile, as a writer's or a reader's mistake would.

usage: spoil.py FAULT IN OUT      any other file is copied as it is
"""
import struct
import sys
from typing import Callable, Dict, List, Tuple

SUMMARY, NAMES, SYMBOLS, OFFSETS, METADATA, CONTEXTS, BODIES = 1, 2, 3, 4, 5, 6, 32
MAGIC = bytes.fromhex("84e4d0b1f4c994a853")
Section = Tuple[int, bytes]  # its flags and its content
Fault = Callable[[int, int, bytes], Section]


def uleb(data: bytes, at: int) -> Tuple[int, int]:
    value = shift = 0
    while True:
        value |= (data[at] & 127) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 128:
            return value, at


def pack(*values: int) -> bytes:
    out = bytearray()
    for value in values:
        while value > 127:
            out.append(value & 127 | 128)
            value >>= 7
        out.append(value)
    return bytes(out)


def numbers(data: bytes) -> List[int]:
    found, at = [], 0
    while at < len(data):
        value, at = uleb(data, at)
        found.append(value)
    return found


def in_numbers(wanted: int, change: Callable[[List[int]], List[int]]) -> Fault:
    return lambda kind, flags, data: (flags, pack(*change(numbers(data))) if kind == wanted and not flags & 1 else data)


def without_flag(wanted: int, bit: int) -> Fault:
    return lambda kind, flags, data: (flags & ~(1 << bit) if kind == wanted else flags, data)


def cut_streams(kind: int, flags: int, data: bytes) -> Section:
    if not flags & 1:
        return flags, data
    plain, at = uleb(data, 0)
    stream = data[uleb(data, at)[1]:][:65536]
    return flags, pack(plain, len(stream)) + stream


def wrap_names(kind: int, flags: int, data: bytes) -> Section:
    if kind != NAMES or flags & (1 << 32 | 1):
        return flags, data
    count, at = uleb(data, 0)
    names = data[at:].split(b"\0")
    return flags, data[:at] + b"".join(names[index & 0xffff] + b"\0" for index in range(count))


def other_hashes(kind: int, flags: int, data: bytes) -> Section:
    if kind != NAMES or not flags >> 32 & 1 or flags & 1:
        return flags, data
    return flags, data[:1] + bytes(byte ^ 1 for byte in data[1:])


def keep_symbols(most: int) -> Fault:
    return lambda kind, flags, data: (
        flags, b"".join(name + b"\0" for name in data.split(b"\0")[:-1][:most]) if kind == SYMBOLS and not flags & 1
        else data)


FAULTS: Dict[str, Fault] = {
    "none": lambda kind, flags, data: (flags, data),
    "streams-to-64-kib": cut_streams,
    "names-wrap": wrap_names,
    "other-hashes": other_hashes,
    "no-symbols": keep_symbols(0),
    "symbols-to-65535": keep_symbols(65535),
    "no-offsets": in_numbers(OFFSETS, lambda table: [0]),
    "offsets-to-127": in_numbers(OFFSETS, lambda table: [min(table[0], 127), *table[1:255]]),
    "offsets-of-14-bits": in_numbers(OFFSETS, lambda table: [
        value % (1 << 14) if index and index % 2 == 0 else value for index, value in enumerate(table)]),
    "offsets-of-21-bits": in_numbers(OFFSETS, lambda table: [value % (1 << 21) for value in table]),
    "last-cutoff-only": in_numbers(SUMMARY, lambda summary: [*summary[:5], 1, *summary[-3:]]),
    "no-uniq-flag": without_flag(NAMES, 34),
    "no-partial-flag": without_flag(SUMMARY, 32),
    "no-fs-flag": without_flag(SUMMARY, 34),
    "no-preinlined-flag": without_flag(SUMMARY, 36),
    "no-ordered-flag": without_flag(OFFSETS, 32),
}


def spoil(fault: Fault, data: bytes) -> bytes:
    if not data.startswith(MAGIC):
        return data
    table = [list(struct.unpack_from("<4Q", data, 18 + 32 * index)) for index in range(data[10])]
    rest = b""
    for entry in sorted(table, key=lambda entry: entry[2:]):
        content = data[entry[2]:entry[2] + entry[3]]
        if content:
            entry[1], content = fault(entry[0], entry[1], content)
        entry[2:] = 18 + 32 * len(table) + len(rest), len(content)
        rest += content
    return data[:18] + b"".join(struct.pack("<4Q", *entry) for entry in table) + rest


if __name__ == "__main__":
    with open(sys.argv[2], "rb") as given:
        spoilt = spoil(FAULTS[sys.argv[1]], given.read())
    with open(sys.argv[3], "wb") as out:
        out.write(spoilt)
