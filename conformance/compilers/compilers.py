"""Compiles sources with a sample profile, and reads back what the compiler applied.

Give each record a count that no other has, and look for it in `Outcome.counts`. What is there depends on the compiler:

- Clang reports each record that it applies to an instruction or a probe. It asks for none at a jump or in a prologue.
- GCC 16 reports each record that it finds for a statement.
- GCC 15 and older report only each block's final count, in which the greatest record hides the others. Put one record
  in each arm of a branch, and give the function a head that is at least the count of its first block. A count of
  GCC_CAPPED or more shows wherever it is the greatest of its block, since GCC reports that it caps it.
"""
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

TIME_LIMIT = 120  # seconds; some releases hang on ordinary profiles
GCC_CAPPED = 1 << 61

REMARK = re.compile(r"Applied (\d+) samples from profile \((?:offset: |ProbeId=)(\d+)(?:.*OriginalSamples=(\d+))?")
GCC_LOOKUP = re.compile(r"^ +(?:count|(?:goto location|phi op) of edge \S+ with count) (\d+)", re.M)
GCC_BLOCK = re.compile(r"(?:^Capping gcov count|^ +<bb \d+> \[count:) (\d+)", re.M)


class Unusable(Exception):
    """The command cannot be run, or is neither clang nor GCC."""


class Compiler(NamedTuple):
    command: tuple[str, ...]
    family: str  # "clang" or "gcc"
    release: int


class Outcome(NamedTuple):
    failure: str  # empty if the compiler succeeded, and otherwise how it ended
    messages: str  # its errors, warnings and remarks
    listing: str  # clang's output, or GCC's dump of the pass that applies the profile
    counts: frozenset[int]  # as the profile has them, before any scaling

    def entry_counts(self) -> dict[str, int]:
        """Of the functions in clang's IR that have one. It is -1 where the profile says nothing about the function."""
        nodes = dict(re.findall(r'^!(\d+) = !\{!"function_entry_count", i64 (-?\d+)', self.listing, re.M))
        functions = re.findall(r'^define [^@]*@"?([^("]+)"?\(.* !prof !(\d+)', self.listing, re.M)
        return {name: int(nodes[node]) for name, node in functions}


def execute(words: Sequence[str], folder: Path, time_limit: float) -> tuple[str, str]:
    """Returns how the command failed, if it did, and all that it printed."""
    try:
        done = subprocess.run(words, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, errors="replace", timeout=time_limit)
    except subprocess.TimeoutExpired:
        return f"no end after {time_limit:g} seconds", ""
    except OSError as error:
        raise Unusable(f"cannot run {words[0]}: {error.strerror}") from error
    status = done.returncode
    return "" if not status else f"exit status {status}" if status > 0 else f"signal {-status}", done.stdout


def identify(*command: str) -> Compiler:
    """Asks the preprocessor, so that a wrapper or a compiler in a build tree is known by what it is."""
    if "/" in command[0]:
        command = (str(Path(command[0]).absolute()), *command[1:])
    _, macros = execute([*command, "-E", "-dM", "-xc", "/dev/null"], Path.cwd(), TIME_LIMIT)
    for family, macro in (("clang", "__clang_major__"), ("gcc", "__GNUC__")):
        if found := re.search(rf"^#define {macro} (\d+)$", macros, re.M):
            return Compiler(command, family, int(found[1]))
    raise Unusable(f"{command[0]} is neither clang nor GCC: with -E -dM it defines no __clang_major__ or __GNUC__")


def remarked_counts(messages: str) -> frozenset[int]:
    """A probe that was copied gets a part of its record's count, and the remark has the whole too."""
    return frozenset(int(whole or applied) for applied, _, whole in REMARK.findall(messages))


def compile_with(compiler: Compiler, profile: Path, arguments: Sequence[str], folder: Path,
                 time_limit: float = TIME_LIMIT) -> Outcome:
    """Runs the compiler in the folder, and leaves nothing there.

    The arguments name the sources, the flags and the last stage, but no output: `-S -emit-llvm` for clang's IR, `-S`
    where its late loaders of flow-sensitive profiles must run, and `-S` for GCC. Without a stage the sources are
    linked, and the outcome includes what is applied at link time.
    """
    with tempfile.TemporaryDirectory(prefix="sprof42-compile-") as scratch:
        output = Path(scratch) / "output"
        if compiler.family == "clang":
            use = [f"-fprofile-sample-use={profile.absolute()}", "-Rpass-analysis=sample-profile|fs-profile-loader",
                   "-fno-caret-diagnostics", "-fno-color-diagnostics"]
        else:
            use = [f"-fauto-profile={profile.absolute()}", "-dumpdir", f"{scratch}/",
                   "-fdump-ipa-afdo-details" if compiler.release >= 16 else "-fdump-ipa-afdo"]
        failure, messages = execute([*compiler.command, *arguments, *use, "-o", str(output)], folder, time_limit)
        if compiler.family == "clang":
            listing = output.read_text(errors="replace") if "-S" in arguments and output.exists() else ""
            return Outcome(failure, messages, listing, remarked_counts(messages))
        listing = "".join(dump.read_text(errors="replace") for dump in sorted(Path(scratch).glob("*.afdo")))
        pattern = GCC_LOOKUP if compiler.release >= 16 else GCC_BLOCK
        return Outcome(failure, messages, listing, frozenset(map(int, pattern.findall(listing))))
