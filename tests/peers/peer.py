"""What the tests against other programs share."""
import functools
import os
import shutil
import unittest
from collections.abc import Iterator
from pathlib import Path

import support
from peers import meaning, randomtext
from support import SPROF42, Word

HERE = Path(__file__).resolve().parent
INPUTS = support.ROOT / "golden" / "inputs"


def need(program: str) -> str:
    """The path of an installed program. Skips the test without it."""
    path = shutil.which(program)
    if not path:
        raise unittest.SkipTest(f"{program} is not installed")
    return path


@functools.cache
def compiler(name: str) -> str:
    """The path of a compiler such as "gcc-16": the system's, or else that of ci/compiler-release. Skips without."""
    found = shutil.which(name) or support.run(support.ROOT / "ci" / "compiler-release", "--no-install",
                                              name).stdout.decode().strip()
    if not found:
        raise unittest.SkipTest(f"{name} is not installed; ci/packages.txt or ci/compiler-release has it")
    return found


@functools.cache
def profdata_23() -> Path:
    """Builds the stand-in for llvm-profdata 23, against the library that clang 23 came with."""
    library = Path(compiler("clang-23")).resolve().parent.parent / "lib" / "libLLVM.so.23.1"
    program = support.BUILD / "test-bin" / "profdata_23"
    program.parent.mkdir(parents=True, exist_ok=True)
    fresh = program.with_suffix(f".{os.getpid()}")
    support.run("cc", HERE / "profdata_23.c", library, f"-Wl,-rpath,{library.parent}", "-o", fresh).check_returncode()
    return fresh.replace(program)


class Case(support.Case):
    def put(self, name: str, data: bytes) -> Path:
        (self.tmp / name).write_bytes(data)
        return self.tmp / name

    def random_profiles(self, kind: str, seeds: int) -> Iterator[Path]:
        for seed in range(seeds):
            yield self.put(f"{kind}-{seed}.prof", randomtext.profile(seed, kind))

    def ours(self, path: Path, to: str, *options: Word) -> Path:
        out = self.tmp / f"{path.name}.ours.{to}"
        self.ok(SPROF42, "convert", path, "--to", to, "-o", out, *options)
        return out

    def theirs(self, tool: str, path: Path, *options: Word) -> Path:
        out = self.tmp / f"{path.name}.theirs"
        self.ok(tool, "merge", "-sample", *options, path, "-o", out)
        return out

    def assert_shows(self, tool: Word, path: Path, source: Path, hashed: bool = False) -> None:
        """`tool` finds in `path` the meaning of the text profile `source`."""
        text = source.read_bytes()
        shown = self.ok(tool, "show", *([] if tool == SPROF42 else ["-sample"]), path)
        self.assertEqual(meaning.from_show(shown, contexts=text.startswith(b"[")),
                         meaning.parse(meaning.without_attributes(text), hashed))

    def exchange_extensible(self, release: str, source: Path, their_option: str = "", our_option: str = "") -> None:
        """We read that release's extensible file and can give it back, and it reads ours."""
        tool, hashed = support.llvm_profdata(release), our_option == "--md5"
        theirs = self.theirs(tool, source, "-extbinary", *their_option.split())
        self.ok(SPROF42, "check", "--format", "ext103", theirs)
        self.assert_shows(SPROF42, theirs, source, hashed)
        again = self.ours(theirs, "ext103", "--preserve").read_bytes()
        self.assertEqual(meaning.sections(again), meaning.sections(theirs.read_bytes()))
        if our_option != "--compress":
            self.assertEqual(again, theirs.read_bytes())
        self.assert_shows(tool, self.ours(source, "ext103", "--for", f"llvm-{release}", *our_option.split()),
                          source, hashed)

    def read_compact(self, release: str) -> None:
        for source in self.random_profiles("classic", 4):
            with self.subTest(source.name):
                theirs = self.theirs(support.llvm_profdata(release), source, "-compbinary")
                self.ok(SPROF42, "check", "--format", "compact", theirs)
                self.assert_shows(SPROF42, theirs, source, hashed=True)
