"""Gives one case of cases.tsv to a compiler, for `sprof42 conform --compiler` and `sprof42 compat`.

usage: try_case.py SPROF42 IN OUT KEEP COMPILER...
IN holds the id of the case. OUT gets the outcome, the cause and each finding, one on a line. The files of a failure are
saved in the folder KEEP, unless that is empty.
"""
import csv
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import compilers
from programs import PROGRAMS, Program, Setting, Unbuildable

CASES = {row["name"]: row for row in csv.DictReader(
    Path(__file__).with_name("cases.tsv").read_text().splitlines()[1:], delimiter="\t")}
FIRST_WITH_EVERY_FLAG = 14  # the oldest clang that was seen to take the flags for probes and unique names
OFFSET_TABLE = "does not find functions through the offset table"
CRASH = re.compile(r"^signal|PLEASE submit|internal compiler error")


class Answer(NamedTuple):
    outcome: str
    cause: str = ""
    findings: tuple[str, ...] = ()


def uleb(value: int) -> bytes:
    return bytes([value & 127 | 128]) + uleb(value >> 7) if value > 127 else bytes([value])


def ulebs(data: bytes) -> list[int]:
    return [sum((byte & 127) << 7 * place for place, byte in enumerate(number))
            for number in re.findall(rb"[\x80-\xff]*[\0-\x7f]", data)]


def compact_from(hashed: bytes) -> bytes:
    """A compact file has the summary, hashes, bodies and offsets of an extensible one, without a table of sections."""
    table = struct.iter_unpack("<4Q", hashed[18:18 + 32 * hashed[10]])
    sections = {kind: hashed[offset:offset + size] for kind, _, offset, size in table}
    names, bodies, (count, *entries) = sections[2], sections[32], ulebs(sections[4])
    start = len(uleb(ulebs(names)[0]))
    head = (b"\x82" + hashed[1:10] + sections[1] + names[:start]
            + b"".join(uleb(md5) for md5, in struct.iter_unpack("<Q", names[start:])))
    first = len(head) + 8
    return (head + struct.pack("<Q", first + len(bodies)) + bodies + uleb(count)
            + b"".join(uleb(name) + uleb(first + offset) for name, offset in zip(entries[::2], entries[1::2])))


def encode(sprof42: str, form: str, options: list[str], folder: Path) -> bytes:
    """sprof42 reads three formats that it does not write, so these are made from their nearest kin."""
    kin = {"raw104": ["raw103"], "gcov704": ["gcov1"], "compact": ["ext103", "--md5"]}.get(form, [form])
    data = subprocess.run([sprof42, "convert", "case.prof", "--to", *kin, *options], cwd=folder, check=True,
                          capture_output=True).stdout
    if form == "raw104":
        return data[:9] + bytes([104]) + data[10:]
    if form == "gcov704":
        return data[:4] + b"*704" + data[8:]
    return compact_from(data) if form == "compact" else data


def should_read(sprof42: str, compiler: compilers.Compiler, data: bytes) -> bool:
    """Whether this release is known to read the file. A newer one should read what the newest known one does."""
    family = "llvm" if compiler.family == "clang" else "gcc"
    report = subprocess.run([sprof42, "info", "--json", "-"], input=data, capture_output=True, check=True).stdout
    readers = [int(release) for release in re.findall(rf'"{family}-(\d+)', report.decode())]
    if not readers or compiler.release <= max(readers):
        return compiler.release in readers
    is_next_known = [sprof42, "check", "-", f"--for={family}-{max(readers) + 1}"]
    return subprocess.run(is_next_known, input=data, capture_output=True).returncode == 3


def findings_of(program: Program, outcome: compilers.Outcome) -> Iterator[str]:
    yield from (f"the count {count} was not applied" for count in program.applied if count not in outcome.counts)
    yield from (f"the count {count} was wrongly applied" for count in program.unapplied if count in outcome.counts)
    for name, expected in program.entries:
        if (found := outcome.entry_counts().get(name)) != expected:
            yield f"the entry count of {name} is {found}, expected {expected}"
    for what, pattern in program.shows:
        if not re.search(pattern, outcome.messages + outcome.listing):
            yield f"the output does not show {what}"


def try_case(sprof42: str, compiler: compilers.Compiler, form: str, name: str, keep: str = "") -> Answer:
    case = CASES[name]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        try:
            program = PROGRAMS[case["program"]](Setting(compiler, folder))
        except Unbuildable as error:
            return Answer("rejected" if compiler.release >= FIRST_WITH_EVERY_FLAG else "unsupported",
                          "the compiler refuses the flags of this case", (str(error),))
        (folder / "case.c").write_text(program.source)
        (folder / "case.prof").write_text(program.profile)
        data = encode(sprof42, form, [case["options"]] * (case["options"] != "-"), folder)
        (folder / "case.afdo").write_bytes(data)
        stage = ["-emit-llvm", "-fno-crash-diagnostics"] if compiler.family == "clang" else []
        arguments = ["-O2", "-g", "-S", *stage, *program.flags]
        # It runs in the user's folder, where the relative paths of its command hold.
        outcome = compilers.compile_with(compiler, folder / "case.afdo", [*arguments, f"{folder}/case.c"], Path.cwd())
        findings = tuple(findings_of(program, outcome))
        if outcome.failure:
            said = re.search(r"error: .*|", outcome.messages.replace(scratch + "/", ""))
            findings = (f"{outcome.failure}: {said and said[0]}",)
        if not findings:
            return Answer("pass")
        if not should_read(sprof42, compiler, data):
            return Answer("unsupported", "this release is not known to read the file", findings)
        if keep:
            (folder / "arguments").write_text(" ".join(arguments) + "\n")
            shutil.copytree(folder, keep, dirs_exist_ok=True)
    kind = "crash" if CRASH.search(outcome.failure + outcome.messages) else "rejected" if outcome.failure else "misread"
    return Answer(kind, "the compiler " + cause_of(sprof42, compiler, form, name), findings)


def cause_of(sprof42: str, compiler: compilers.Compiler, form: str, name: str) -> str:
    """A case adds one thing to those that it builds on. That thing is the cause only if they pass."""
    bases = [(form, base) for base in CASES[name]["builds on"].split() if base != "-"]
    seeks = form in ("ext103", "ext104", "compact") and name in ("minimal", "few-functions")
    for base in bases + [("text", name)] * seeks:
        if (answer := try_case(sprof42, compiler, *base)).outcome not in ("pass", "unsupported"):
            return answer.cause.removeprefix("the compiler ")
    return OFFSET_TABLE if seeks else CASES[name]["cause"]


def main(sprof42: str, question: str, out: str, keep: str, *command: str) -> None:
    form, name = Path(question).read_text().split("/")
    try:
        answer = try_case(sprof42, compilers.identify(*command), form, name, keep)
    except compilers.Unusable as error:
        sys.exit(str(error))
    Path(out).write_text("".join(f"{line}\n" for line in (answer.outcome, answer.cause, *answer.findings)))


if __name__ == "__main__":
    main(*sys.argv[1:])
