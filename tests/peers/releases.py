"""Asks a real LLVM release whether it reads a file as the reference does."""
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

import support
from peers import meaning, peer
from support import Word

SYMBOL_LIST = b"======== Dump profile symbol list ========\n"
# How `show -show-sec-info-only` names the flags that change what the compiler does.
FLAG_WORDS = {"partial": rb"partial", "fs": rb"fs-discriminator", "preinlined": rb"preInlined|context-nested"}


@dataclass(frozen=True)
class Witness:
    """A function that a compiler must annotate if it is given code at `line`, or that probe."""
    name: bytes
    line: int
    checksum: int
    entry_counts: Optional[frozenset[int]]  # None if any will do


@dataclass
class Reading:
    """What the reference finds in a file."""
    path: Path
    format: str
    features: tuple[str, ...]
    symbols: int
    shown: bytes
    attributes: tuple[int, ...]
    witnesses: list[Witness]


def unordered(shown: bytes) -> list[list[list[bytes]]]:
    """The output of `show` without what differs between releases: the order, and the indentation of braces."""
    return sorted(sorted(sorted(line.split(b" ")) for line in function.splitlines() if line.strip() != b"}")
                  for function in re.split(rb"(?m)^Function: ", shown))


def attempt(*words: Word, stdin: bytes = b"") -> Optional[bytes]:
    """The output, or None if the program fails, crashes or hangs."""
    try:
        done = support.run(*words, stdin=stdin, timeout=60)
    except subprocess.TimeoutExpired:
        return None
    return None if done.returncode else done.stdout


def module(witnesses: list[Witness], release: str, probes: bool) -> bytes:
    """IR with a function for each witness, in a syntax that this release parses."""
    lines, descriptors = [], []
    for serial, witness in enumerate(witnesses):
        name, scope, guid = witness.name.decode(), 10 + 3 * serial, meaning.md5(witness.name)
        probe = f"call void @llvm.pseudoprobe(i64 {guid}, i64 {witness.line}, i32 0, i64 -1), !dbg !{scope + 1}"
        lines += [f'define void @"{name}"() #0 !dbg !{scope} {{', probe * probes, f"ret void, !dbg !{scope + 1}", "}",
                  f'!{scope} = distinct !DISubprogram(name: "{name}", scope: !1, file: !1, line: 1, type: !3, '
                  f'isDefinition: true{"" if release == "3.8" else ", unit: !0"})',
                  f"!{scope + 1} = !DILocation(line: {1 + witness.line}, scope: !{scope})",
                  f'!{scope + 2} = !{{i64 {guid}, i64 {witness.checksum}, !"{name}"}}']
        descriptors.append(f"!{scope + 2}")
    scopes = ", ".join(f"!{10 + 3 * serial}" for serial in range(len(witnesses)))
    listed = f", subprograms: !{{{scopes}}}" if release == "3.8" else ""
    if probes:
        lines += ["declare void @llvm.pseudoprobe(i64, i64, i32, i64)",
                  f"!llvm.pseudo_probe_desc = !{{{', '.join(descriptors)}}}"]
    lines += ['attributes #0 = { "use-sample-profile" }', "!llvm.dbg.cu = !{!0}", "!llvm.module.flags = !{!2}",
              f"!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: 1{listed})",
              '!1 = !DIFile(filename: "a.c", directory: "/")', '!2 = !{i32 2, !"Debug Info Version", i32 3}',
              "!3 = !DISubroutineType(types: !{})", ""]
    return "\n".join(lines).encode()


class Llvm:
    def __init__(self, release: str) -> None:
        self.name, self.release = f"llvm-{release}", release
        self.tool = peer.profdata_23() if release == "23" else Path(support.llvm_profdata(release))

    def loader(self, profile: Path) -> list[Word]:
        """A command that applies the profile to the IR on its standard input. Release 23 has a clang, but no opt."""
        if self.release == "23":
            return [peer.compiler("clang-23"), "-O1", "-S", "-emit-llvm", f"-fprofile-sample-use={profile}",
                    "-xir", "-", "-o", "-"]
        return [self.tool.with_name("opt"), "-S", f"-sample-profile-file={profile}",
                "-passes=sample-profile" if float(self.release) >= 13 else "-sample-profile"]

    def compares(self, ours: Reading) -> bool:
        """llvm-profdata prints the whole profile, so there is always something to compare."""
        return True

    def fault(self, ours: Reading, compiler: bool) -> str:
        """How it departs from the reference, or "" if it does not."""
        return self.profdata_fault(ours) or (self.compiler_fault(ours) if compiler else "")

    def profdata_fault(self, ours: Reading) -> str:
        shown = attempt(self.tool, "show", "-sample", *["-show-prof-sym-list"] * (ours.symbols > 0), ours.path)
        if shown is None:
            return "llvm-profdata fails"
        shown, _, symbols = shown.partition(SYMBOL_LIST)
        same = shown == ours.shown or unordered(shown) == unordered(ours.shown)
        if not same or symbols.count(b"\n") < ours.symbols:
            return "llvm-profdata shows another profile"
        checksums = ours.format == "text" and "probes" in ours.features and b"CFG checksum" in ours.shown
        if ours.attributes or checksums:
            text = attempt(self.tool, "merge", "-sample", "-text", ours.path, "-o", "-") or b""
            if checksums and b"!CFGChecksum" not in text:
                return "llvm-profdata does not take the profile for probe-based"
            if sorted(int(n) for n in re.findall(rb"(?m)^ +!Attributes: ([1-9]\d*)$", text)) != [*ours.attributes]:
                return "llvm-profdata loses attributes"
        flags = [flag for flag in FLAG_WORDS if flag in ours.features and ours.format.startswith("ext")]
        if self.release == "13" and any(attributes & 2 for attributes in ours.attributes):
            flags = [flag for flag in flags if flag != "preinlined"]  # it goes by the attributes alone
        if flags:
            table = attempt(self.tool, "show", "-sample", "-show-sec-info-only", ours.path) or b""
            if not all(re.search(FLAG_WORDS[flag], table) for flag in flags):
                return "llvm-profdata does not know a flag"
        return ""

    def compiler_fault(self, ours: Reading) -> str:
        ir = attempt(*self.loader(ours.path), stdin=module(ours.witnesses, self.release, "probes" in ours.features))
        if ir is None:
            return "the compiler fails"
        counts = dict(re.findall(rb'(?m)^(!\d+) = !{!"function_entry_count", i64 (-?\d+)', ir))
        nodes = dict(re.findall(rb"(?m)^define void @(\w+)\(.* !prof (!\d+)", ir))
        for witness in ours.witnesses:
            count = int(counts.get(nodes.get(witness.name), -1))
            if count not in (witness.entry_counts or range(1, 2**63)):
                return f"the compiler gives {witness.name.decode()} the entry count {count}"
        return ""
