"""What the tests of reading share. They write small programs byte by byte, and compare all that is read of them."""
import hashlib
import json
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Optional, Union

import support
import dwarf
import images
from dwarf import sleb, uleb

SHOW = support.BUILD / "test-bin" / "show_program"
BLOCK, INDIRECT, DIRECT, SENTINEL = 0, 1, 2, 0x20


def guid(name: str) -> bytes:
    return hashlib.md5(name.encode()).digest()[:8]


def descriptor(name: str, calls: int = 0, edges: int = 0) -> bytes:
    """SPEC.md says what a checksum counts, and docs/producers.md has the layout of both sections."""
    return guid(name) + struct.pack("<IHH", 7, 4 * edges, calls) + uleb(len(name)) + name.encode()


def probe(number: int, kind: int = BLOCK, delta: int = 0, discriminator: int = 0, value: bytes = b"") -> bytes:
    return (uleb(number) + bytes([kind | 0x40 * bool(discriminator) | 0x80 * (not value)]) + (value or sleb(delta))
            + uleb(discriminator) * bool(discriminator))


def node(name: str, *probes: bytes, inlined: Sequence[tuple[int, bytes]] = ()) -> bytes:
    return (guid(name) + uleb(len(probes)) + uleb(len(inlined)) + b"".join(probes)
            + b"".join(uleb(call) + inner for call, inner in inlined))


def each(program: Any, member: str) -> dict[str, Any]:
    """That member of every function for which it is not empty."""
    return {name: function[member] for name, function in program["functions"].items() if function[member]}


def having(program: Any, flag: str) -> set[str]:
    return {name for name, flags in each(program, "flags").items() if flag in flags.split()}


def places(program: Any, kind: str = "line_spans") -> list[str]:
    return [place for _, _, place in program[kind]]


class Case(support.Case):
    maxDiff = None

    def file(self, name: str, content: bytes) -> Path:
        path = self.tmp / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def show(self, *words: Union[bytes, str, Path]) -> Any:
        """The output of show_program.c. Bytes stand for a file, and the first is called 0."""
        paths = [self.file(str(n), word) if isinstance(word, bytes) else word for n, word in enumerate(words)]
        output = self.ok(SHOW, *paths).decode().replace(f"{self.tmp}/", "")
        whole, without_addresses = map(json.loads, output.splitlines())
        self.assertEqual(without_addresses, whole if "error" in whole else dict(whole, line_spans=[], probe_spans=[]))
        return whole

    def read(self, *units: dwarf.Unit, symbols: Sequence[images.Symbol] = (),
             more: Optional[images.Sections] = None) -> Any:
        return self.show(images.elf({**dwarf.sections(*units), **(more or {})}, symbols))

    def damaged(self, program: Any, reason: str = ".+") -> None:
        self.assertRegex(program["incomplete"], rf"^the debug information of 0 cannot all be read \({reason}.*\)$")
        self.assertTrue(program["unreadable"])
