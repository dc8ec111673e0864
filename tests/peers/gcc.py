"""Asks a real GCC which count it gives to each block. GCC cannot print a profile, so no more can be seen."""
import itertools
import json
import re
import struct
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, Optional

import support
from peers import peer, releases

MOST_FUNCTIONS, MOST_LINES = 50, 40
PLAIN_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)

sys.setrecursionlimit(10000)  # for the JSON of inlinees that are 1000 deep


class Function(NamedTuple):
    name: str
    file: str
    counts: dict[int, int]  # by line offset
    spare_line: int  # an offset without samples


def body_names(body: Any) -> Iterator[str]:
    yield body["name"]
    for inlinee in body["inlinees"]:
        yield from body_names(inlinee)


def source(functions: list[Function]) -> str:
    """C in which each sampled line is a block of its own, whose only statement calls sprof42_mark."""
    out, marks = ["void sprof42_mark(int); int sprof42_pick(void);"], itertools.count()
    for function in functions:
        spare = f"#line {1 + function.spare_line}"
        out += [f'#line 1 "{function.file}"', f"void {function.name}(void) {{", spare, "switch (sprof42_pick()) {"]
        for line in function.counts:
            out += [spare, f"case {line}:", f"#line {1 + line}", f"sprof42_mark({next(marks)});", spare, "break;"]
        out += [spare, "case -1: sprof42_pick(); }}"]
    return "\n".join(out) + "\n"


class Gcc:
    def __init__(self, name: str) -> None:
        self.name, self.release, self.tool = name, int(name.removeprefix("gcc-")), peer.compiler(name)
        self.known: dict[Path, list[Function]] = {}

    def scale(self, profile: Path) -> int:
        """From release 16, every count is multiplied so that the summary's max_count comes near 2^50."""
        max_count: int = struct.unpack_from("<Q", profile.read_bytes(), 24)[0] if self.release >= 16 else 2**50
        return max(1, 2**50 // max(1, max_count))

    def block_counts(self, profile: Path, program: str) -> Optional[dict[int, int]]:
        """The count of the block of each call sprof42_mark(N) that has one, or None if the compiler fails."""
        with tempfile.NamedTemporaryFile() as dump:
            # A wrong layout can make GCC 16 loop. Unlike a time-out, this limit also ends the driver's child.
            if releases.attempt("prlimit", "--cpu=5", "--core=0", self.tool, "-O2", "-g", "-w", "-fno-builtin", "-S",
                                f"-fauto-profile={profile}", f"-fdump-ipa-afdo={dump.name}", "-xc", "-", "-o", "-",
                                stdin=program.encode()) is None:
                return None
            blocks = re.findall(rb"(?m)^  <bb \d+> \[count: (\d+)\]:\n((?:.+\n)*)", Path(dump.name).read_bytes())
        scale = self.scale(profile)
        return {int(mark): int(count) // scale for count, statements in blocks
                for mark in re.findall(rb"sprof42_mark \((\d+)\)", statements)}

    def line_counts(self, records: list[Any]) -> dict[int, int]:
        """Up to release 12 a line is one location, which should get the greatest count among its discriminators."""
        counts: dict[int, int] = {}
        for record in records:
            if int(record["count"]) and (self.release <= 12 or record["discriminator"] == 0):
                counts[record["line"]] = max(counts.get(record["line"], 0), int(record["count"]))
        return dict(itertools.islice(counts.items(), MOST_LINES))

    def functions(self, path: Path) -> Iterator[Function]:
        """Those whose counts a C program can show."""
        shown = json.loads(support.sprof42("show", "--json", path).stdout)["functions"]
        bodies = Counter(name.partition(".")[0] for function in shown for name in body_names(function))
        for function in shown:
            name, counts, file = function["name"], self.line_counts(function["records"]), function.get("file", "a.c")
            adds_copies = self.release >= 16 and bodies[name] > 1  # its clones, and inlinees that it did not inline
            zeroes_all = self.release == 12 and function["head"] == "0"  # the erratum gcc-low-head
            taken = {item["line"] for item in function["records"] + function["inlinees"]}
            spare = next((line for line in range(1, 2**15) if line not in taken), None)
            nameable = PLAIN_NAME.fullmatch(name) and re.fullmatch(r"[\w/. -]*\w", file, re.ASCII)
            if nameable and counts and spare and not adds_copies and not zeroes_all:
                yield Function(name, file, counts, spare)

    def witnesses(self, path: Path) -> list[Function]:
        if path not in self.known:
            self.known[path] = list(itertools.islice(self.functions(path), MOST_FUNCTIONS))
        return self.known[path]

    def compares(self, ours: releases.Reading) -> bool:
        return bool(self.witnesses(ours.path))

    def fault(self, ours: releases.Reading, compiler: bool) -> str:
        functions = self.witnesses(ours.path)
        found = self.block_counts(ours.path, source(functions))
        if found is None:
            return "the compiler fails"
        expected = [(function.name, *item) for function in functions for item in function.counts.items()]
        return next((f"the compiler gives line {line} of {name} the count {found.get(mark)}, not {count}"
                     for mark, (name, line, count) in enumerate(expected) if found.get(mark) != count), "")
