"""Generated profiles, converted by sprof42 and by llvm-profdata 22, must give the same bytes."""
import os
import re
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Dict, List, Optional, Set

from peers.meaning import Section, stored_sections, uleb

ROUTES = [("text", "text"), ("raw103", "text"), ("raw103", "raw103"), ("text", "ext103"), ("ext103", "ext103")]
LLVM_FORMAT = {"text": "-text", "raw103": "-binary", "ext103": "-extbinary"}
SUMMARY, NAMES, METADATA = 1, 2, 5
COMPRESSED, FLAT = 1, 2
PARTIAL, CONTEXTS, PREINLINED, VTABLES = 1 << 32, 1 << 33, 1 << 36, 1 << 37  # of the summary
HASHED, UNIQUE = 1 << 32, 1 << 34  # of the names
CHECKSUMS, ATTRIBUTES = 1 << 32, 1 << 33  # of the metadata
# Our option, LLVM's, and the section and flag that show it in a file.
LAYOUTS = [("--md5", "-use-md5", NAMES, HASHED), ("--compress", "-compress-all-sections", SUMMARY, COMPRESSED),
           ("--partial", "-gen-partial-profile", SUMMARY, PARTIAL), ("--split", "-split-layout", 32, FLAT)]


def flags_of(file: bytes) -> Dict[int, int]:
    return {section.kind: section.flags for section in stored_sections(file)}


def sort_metadata(section: Section, nested: bool) -> Section:
    def skip_entry(at: int) -> int:
        for _ in range(1 + bool(section.flags & CHECKSUMS) + bool(section.flags & ATTRIBUTES)):
            at = uleb(section.payload, at)[1]
        count, at = uleb(section.payload, at) if nested else (0, at)
        for _ in range(count):
            at = skip_entry(uleb(section.payload, uleb(section.payload, at)[1])[1])
        return at

    entries, start = [], 0
    while start < len(section.payload):
        end = skip_entry(start)
        entries.append(section.payload[start:end])
        start = end
    return section._replace(payload=b"".join(sorted(entries)))


def comparable(file: bytes, form: str) -> object:
    """The file itself, or its sections inflated and with the metadata entries as a set."""
    if form != "ext103":
        return file
    nested = not flags_of(file)[SUMMARY] & CONTEXTS
    return file[:18], [sort_metadata(s, nested) if s.kind == METADATA else s for s in stored_sections(file)]


def repeats_vtables(text: bytes) -> bool:
    """Whether some location has a record, an inlinee and vtable counts."""
    bodies: List[Dict[bytes, Set[str]]] = []
    for line in text.splitlines():
        item = re.match(rb"( +)([\d.]+): (\d|vtables |)", line)
        if not line.startswith(b" "):
            bodies = [{}]
        elif item:
            del bodies[len(item[1]):]
            kinds = bodies[-1].setdefault(item[2], set())
            kinds.add("record" if item[3].isdigit() else item[3].decode())
            if len(kinds) == 3:
                return True
            bodies += [{}] * (not item[3])
    return False


def erratum_of(ours: bytes, form: str) -> Optional[str]:
    """The erratum that release 22 must hit in writing this, judged without its output."""
    if form == "ext103":
        flags = flags_of(ours)
        if flags[METADATA] & ATTRIBUTES and not flags[SUMMARY] & (CONTEXTS | PREINLINED):
            return "attributes-dropped"
        if flags[NAMES] & HASHED and flags[NAMES] & UNIQUE:
            return "md5-uniq-flag"
    elif form == "text":
        if ours.startswith(b"[") and re.search(rb"^ +[\d.]+: (?!\d|vtables )", ours, re.MULTILINE):
            return "context-inlinee-brackets"
        if repeats_vtables(ours):
            return "vtables-doubled"
    return None


def output_of(*words: object) -> bytes:
    done = subprocess.run(list(map(str, words)), capture_output=True, timeout=60)
    if done.returncode:
        raise RuntimeError(f"{done.args} failed: {done.stderr!r}")
    return done.stdout


def compare(sprof42: str, llvm: str, seed: int, folder: str) -> str:
    """Returns "same", "differs" or the id of an erratum."""
    source, form = ROUTES[seed % len(ROUTES)]
    given, theirs = Path(folder, f"{seed}.in"), Path(folder, f"{seed}.out")
    data = output_of(sprof42, "generate", "--seed", seed, "--to", source)
    given.write_bytes(data)
    layouts = []
    if source == "ext103":
        layouts = [layout for layout in LAYOUTS if flags_of(data)[layout[2]] & layout[3]]
    elif form == "ext103":  # contexts cannot be split
        layouts = [layout for bit, layout in enumerate(LAYOUTS[:3 if data.startswith(b"[") else 4]) if seed >> bit & 1]
    our_options = ["--to", form, *(layout[0] for layout in layouts)]
    ours = output_of(sprof42, "convert", given, *our_options)
    erratum = erratum_of(ours, form)
    if erratum:
        return erratum
    options = [LLVM_FORMAT[form], *(layout[1] for layout in layouts)]
    if form == "ext103" and flags_of(ours)[SUMMARY] & VTABLES:
        options.append("-extbinary-write-vtable-type-prof")
    output_of(llvm, "merge", "-sample", *options, given, "-o", theirs)
    if comparable(ours, form) == comparable(theirs.read_bytes(), form):
        return "same"
    print(f"FAIL: sprof42 generate --seed {seed} --to {source} | sprof42 convert -", *our_options,
          "differs from llvm-profdata merge -sample", *options)
    return "differs"


def run(sprof42: str, llvm: str, wanted: int) -> bool:
    """Takes seeds from 1 on until `wanted` profiles have been compared."""
    tally: "Counter[str]" = Counter()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        while (missing := wanted - tally["same"] - tally["differs"]) > 0:
            first = 1 + sum(tally.values())
            tally.update(pool.map(lambda seed: compare(sprof42, llvm, seed, folder), range(first, first + missing)))
    same, differs = tally.pop("same", 0), tally.pop("differs", 0)
    left_out = ", ".join(f"{count} for {erratum}" for erratum, count in sorted(tally.items()))
    print(f"generated profiles against 22: {same} the same, {differs} differ; left out: {left_out or 'none'}")
    return not differs
