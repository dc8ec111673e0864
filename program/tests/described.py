"""Checks small profiles against programs that are described in words. One process, described.c, serves all tests.

A program is "NAME WORD...; NAME WORD...". A function has a symbol and full debug information, and starts at line 100
of src/a.c, unless its words say otherwise:

    3  3.1  -3  1..8    code at these offsets; p3 is a probe, and i3 a line of something that it has inlined
    3:g  3>g  3>?       a call that was inlined, one that was not, and an indirect one
    @20  @20,2,b.h      a definition: its start line, unit and file (? if unknown)
    #7                  a checksum
    +zero  -start       a flag of program/read/program.h
    gcc=12  short=g  alias=g
    rows=500  !stripped  !fs  !incomplete  !unreadable    of the whole program

A profile is "f{1 2.1=30 4=9>g 3:g{1..4} #7} [f:3@g]{1 total=0 head=0}". A count is 100 unless it is given.
"""
import itertools
import json
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Iterator, NamedTuple, Optional, Union

import cli
import support
from support import Word

Profile = Union[str, bytes]
Row = tuple[Any, ...]


def expanded(word: str) -> list[str]:
    """Spells out a range of offsets, and stores negative ones modulo 65536."""
    found = re.fullmatch(r"([pi]?)(-?\d+)(?:\.\.(\d+))?(.*)", word)
    if not found:
        return [word]
    return [f"{found[1]}{line % 65536}{found[4]}" for line in range(int(found[2]), int(found[3] or found[2]) + 1)]


def with_defaults(program: str, release: str) -> str:
    functions = []
    for name, *words in map(str.split, program.split(";")):
        start = [] if "-lines" in words or any(word[0] == "@" for word in words) else ["@100"]
        flags = [] if "-lines" in words else ["+lines", "+start", "+discriminators", "+calls"]
        functions.append(" ".join([name, release.replace("-", "="), "+symbol", *flags, *start,
                                   *itertools.chain(*map(expanded, words))]))
    return ";".join(functions)


def body(opening: str, words: Iterator[str], depth: int) -> tuple[str, int]:
    """The text of one body, and the sum of its counts."""
    indent, text, checksum, counts, given = " " * (depth + 1), "", "", 0, {}
    for word in itertools.takewhile(lambda word: word != "}", words):
        if word.endswith("{"):
            inner, count = body(expanded(word)[0].replace(":", ": ", 1), words, depth + 1)
            text, counts = text + indent + inner, counts + count
        elif word.startswith("#"):
            checksum = f"{indent}!CFGChecksum: {word[1:]}\n"
        elif word.startswith(("total=", "head=")):
            given[word.split("=")[0]] = word.split("=")[1]
        else:
            for record, *targets in (item.split(">") for item in expanded(word)):
                location, _, number = record.partition("=")
                text += f"{indent}{location}: {number or 100}{''.join(f' {name}:1' for name in targets)}\n"
                counts += int(number or 100)
    head = "" if depth else f":{given.get('head', 1)}"
    return f"{opening[:-1].replace('@', ' @ ')}:{given.get('total', counts)}{head}\n{text}{checksum}", counts


def as_text(profile: str) -> str:
    words = iter(re.findall(r"[^\s{}]+\{?|\}", profile))
    return "".join(body(opening, words, 0)[0] for opening in words)


class Checked(NamedTuple):
    status: int
    report: Any

    def said(self, rule: str) -> list[str]:
        return [item["message"] for item in self.report["findings"] if item["rule"] == rule]

    @property
    def share(self) -> str:
        """The usable share of what is known, then "?" and the unknown share. Just "?" if nothing is known."""
        known, unknown = self.report["usable"]["percent"], self.report["usable"]["unknown_percent"]
        return "?" if known is None else f"{known:g} ?{unknown:g}" if unknown else f"{known:g}"

    @property
    def causes(self) -> str:
        """That, and each warning's rule and share, as in "50 FIT-UNIQ=30 FIT-UNEXPLAINED=20"."""
        return " ".join([self.share, *(f"{item['rule']}={float(item['message'].split('%')[0]):g}"
                                       for item in self.report["findings"]
                                       if item["rule"].startswith("FIT-") and item["severity"] == "warning")])


class Case(cli.Case):
    process: "subprocess.Popen[str]"
    folder: "tempfile.TemporaryDirectory[str]"

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = tempfile.TemporaryDirectory(prefix="sprof42-test-")
        cls.process = subprocess.Popen([support.BUILD / "test-bin/test_fit_described"], text=True,
                                       stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    @classmethod
    def tearDownClass(cls) -> None:
        cls.process.communicate()
        cls.folder.cleanup()
        assert cls.process.returncode == 0, cls.process.returncode

    def printed(self, program: str, profile: Profile, *options: Word, built_by: str = "llvm-22") -> tuple[int, str]:
        """The exit status and the output, in which the profile's path is "P"."""
        path = Path(self.folder.name, "profile")
        path.unlink(missing_ok=True)
        path.write_bytes(as_text(profile).encode() if isinstance(profile, str) else profile)
        words = ("check", path, "--binary", with_defaults(program, built_by), *options)
        assert self.process.stdin and self.process.stdout
        print(*words, sep="\t", file=self.process.stdin, flush=True)
        output = ""
        for line in self.process.stdout:
            if line.startswith("\f"):
                return int(line[1:]), output.replace(str(path), "P")
            output += line
        self.fail(f"the check ended early: {output}")

    def check(self, program: str, profile: Profile, *options: Word, release: Optional[str] = None) -> Checked:
        """Text stands in for the format of any compiler."""
        named = ("--for", release) if release else ()
        status, output = self.printed(program, profile, "--report=json", "--ignore=portability", *named, *options,
                                      built_by=release or "llvm-22")
        return Checked(status, json.loads(output)["files"][0])

    def table(self, what: str, rows: tuple[Row, ...], release: str, floor: float) -> None:
        for program, profile, expected, *phrases in rows:
            with self.subTest(program=program[:200], profile=profile[:200], release=release):
                checked = self.check(program, profile, "--min-usable", str(floor), release=release)
                self.assertEqual(getattr(checked, what), expected)
                for phrase in phrases:
                    self.assertIn(phrase, "\n".join(item["message"] for item in checked.report["findings"]))

    def shares(self, *rows: Row, release: str = "llvm-22") -> None:
        """A row has a program, a profile, their Checked.share, and any phrases that the findings must have."""
        self.table("share", rows, release, 0)

    def causes(self, *rows: Row, release: str = "llvm-22", floor: float = 0) -> None:
        """The same with Checked.causes."""
        self.table("causes", rows, release, floor)

    def hashed(self, profile: str) -> bytes:
        return self.ext(as_text(profile), "--md5")
