#!/usr/bin/env python3
"""Runs the commands on inputs that are built to be slow, at sizes n and 10n, and prints how user CPU
time and peak memory grow beside the bytes of input plus output. Exits 1 if either grows more than
twice as fast as those bytes, which leaves room for n log n and for caches, but not for n^1.5.
Short times are noisy, so a steep one is judged by the instructions that valgrind counts.
It measures, so no gate runs it.

usage: codec/tests/scaling.py PATH-OF-SPROF42 [CASE...]
"""
import hashlib
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable, Iterable, NamedTuple

from wire import EMPTY_SUMMARY, extensible, name_table, nest, raw102, uleb

MIN_SECONDS = 0.2  # short runs are repeated until they add up to this


def shuffled(n: int) -> list[int]:
    return random.Random(n).sample(range(n), n)


def lines(texts: Iterable[str]) -> bytes:
    return "".join(text + "\n" for text in texts).encode()


def location(i: int) -> str:
    return f"{i >> 8}.{1 + (i & 255)}"


def colliding_names(n: int) -> bytes:
    """All have one value under h * 33 + byte, the hash of LLVM's older tables."""
    return lines("".join("Ez" if i >> bit & 1 else "FY" for bit in range(20)) + ":1:0" for i in shuffled(n))


def colliding_hashes(n: int) -> bytes:
    """MD5 names that agree in their low 40 bits."""
    names = uleb(n) + b"".join((i + 1 << 40).to_bytes(8, "little") for i in shuffled(n))
    bodies = b"".join(uleb(0, i, 1, 0, 0) for i in range(n))
    return extensible((1, 0, EMPTY_SUMMARY), (2, 3 << 32, names), (32, 0, bodies))


def one_long_name(n: int) -> bytes:
    """Two names of n bytes, which differ in the last, are the targets of each of n records."""
    records = b"".join(uleb(i >> 8, i & 255, 2, 2, 1, 1, 0, 1) for i in range(n))
    return raw102([b"x" * n + b"a", b"x" * n + b"b"], uleb(0, 0, 2 * n, n) + records + uleb(0))


def shuffled_metadata(n: int) -> bytes:
    body = uleb(0, 0, 0, 0, n) + b"".join(uleb(1, i, 0, 0, 0, 0) for i in range(n))
    metadata = uleb(0, 1, n) + b"".join(uleb(1, i, 0, 1, 0) for i in shuffled(n))
    return extensible((1, 0, EMPTY_SUMMARY), (2, 0, name_table([b"f"])), (6, 0, uleb(0)), (32, 0, body),
                      (5, 1 << 32, metadata))


def many_sections(n: int) -> bytes:
    names = name_table([b"f%07d" % i for i in range(n)])
    pairs = [section for i in range(n) for section in ((4, 0, uleb(1, i, 0)), (32, 0, uleb(0, i, 1, 0, 0)))]
    return extensible((1, 0, EMPTY_SUMMARY), (2, 0, names), *pairs)


def small_input(i: int) -> bytes:
    return lines(f"f{i}_{j}:1:1\n 1: 1" for j in range(10))


def lossy_input(i: int) -> bytes:
    """Each adds records to one function, repeats one, saturates a count and brings a conflicting checksum."""
    return lines([f"f:{2 ** 63}:0", *(f" {i + 1}.{j % 9 + 1}: 1" for j in range(10)), " 1: g:1",
                  f"  !CFGChecksum: {i + 1}", " !CFGChecksum: 1"])


def small_hashed_input(i: int) -> bytes:
    names = uleb(10) + b"".join(hashlib.md5(b"%d_%d" % (i, j)).digest()[:8] for j in range(10))
    bodies = b"".join(uleb(1, j, 1, 0, 0) for j in range(10))
    return extensible((1, 0, EMPTY_SUMMARY), (2, 3 << 32, names), (32, 0, bodies))


# The smaller size, and what makes the file.
FILES: dict[str, tuple[int, Callable[[int], bytes]]] = {
    "records": (100_000, lambda n: lines([f"f:{n}:0", *(f" {location(i)}: 1" for i in shuffled(n))])),
    "targets": (100_000, lambda n: lines(["f:1:0", " 1: 1" + "".join(f" t{i}:1" for i in shuffled(n))])),
    "inlinees": (100_000, lambda n: lines([f"f:{n}:0", *(f" 1: g{i}:1" for i in shuffled(n))])),
    "colliding-names": (50_000, colliding_names),
    "colliding-hashes": (50_000, colliding_hashes),
    "shared-prefix": (2_000, lambda n: lines(f"{'x' * 1000}{i}:1:0" for i in shuffled(n))),
    "one-long-name": (20_000, one_long_name),
    "shared-context": (500, lambda n: lines(f"[{'a:1 @ ' * 900}b:{i} @ f]:1:0" for i in shuffled(n))),
    "findings": (100_000, lambda n: b"f:1:0\n" + b" 1: 1\n" * n),
    "bad-lines": (100_000, lambda n: b"f:1:0\n" + b" x\n" * n),
    "deep-findings": (50, lambda n: raw102([b"x" * 1000], nest(1000).replace(b"\1\1\0", b"\1\x81\0\0") * n)),
    "metadata": (50_000, shuffled_metadata),
    "sections": (10_000, many_sections),
}
# The smaller number of inputs to one merge, and what makes each.
MERGES: dict[str, tuple[int, Callable[[int], bytes]]] = {
    "many-inputs": (2_000, small_input),
    "many-hashed-inputs": (2_000, small_hashed_input),
    "many-inputs-one-function": (2_000, lambda i: lines(["f:1:0", *(f" {i}.{j + 1}: 1" for j in range(10))])),
    "many-inputs-one-line": (2_000, lambda i: lines(["f:1:0", " 1: 1" + "".join(f" t{i}_{j}:1" for j in range(10))])),
    "many-inputs-one-inlinee": (2_000, lambda i: lines(["f:1:0", " 1: g:1", *(f"  1: h{i}_{j}:1" for j in range(10))])),
    "many-inputs-with-losses": (2_000, lossy_input),
}
WRITE = ["--lossy", "--to", "ext103"]


class Cost(NamedTuple):
    size: float
    seconds: float
    memory: float


def measure(program: str, arguments: list[str], input_size: int, folder: Path) -> Cost:
    """GNU time starts the program, since a child of this process would inherit its peak memory."""
    output, memory = folder / "output", folder / "memory"
    argv = ["time", "-q", "-f", "%M", "-o", str(memory), program, *arguments]
    actions = [(os.POSIX_SPAWN_OPEN, 1, str(output), os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600),
               (os.POSIX_SPAWN_DUP2, 1, 2)]
    runs, seconds = 0, 0.0
    while seconds < MIN_SECONDS and runs < 30:
        _, status, usage = os.wait4(os.posix_spawnp("time", argv, os.environ, file_actions=actions), 0)
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            sys.exit(f"sprof42 {arguments[0]} gave no verdict: {output.read_bytes()[-300:]!r}")
        runs, seconds = runs + 1, seconds + usage.ru_utime
    return Cost(input_size + output.stat().st_size, seconds / runs, 1024 * int(memory.read_text()))


def instructions(program: str, arguments: list[str]) -> int:
    with tempfile.NamedTemporaryFile() as counts:
        subprocess.run(["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={counts.name}",
                        program, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        return int(counts.read().rpartition(b"summary:")[2])


def prepare(case: str, scale: int, folder: Path) -> tuple[int, dict[str, list[str]]]:
    """Writes the inputs, and returns their size and the arguments of each command."""
    folder.mkdir()
    if case in MERGES:
        n, make = MERGES[case]
        size = sum((folder / str(i)).write_bytes(make(i)) for i in range(n * scale))
        (folder / "list").write_bytes(lines(str(folder / str(i)) for i in range(n * scale)))
        return size, {"merge": ["merge", "--input-files", str(folder / "list"), *WRITE]}
    n, make = FILES[case]
    file = str(folder / "input")
    commands = {"check": [file], "convert": [file, *WRITE], "merge": [file, file, *WRITE], "diff": [file, file],
                "dump": [file]}
    if case.endswith(("findings", "lines")):
        commands["check"] += ["--max-repeats", "100000000"]
    return Path(file).write_bytes(make(n * scale)), {name: [name, *words] for name, words in commands.items()}


def steep_commands(program: str, case: str, folder: Path) -> int:
    (small_size, small), (large_size, large) = (prepare(case, scale, folder / str(scale)) for scale in (1, 10))
    failures = 0
    for command in large:
        before = measure(program, small[command], small_size, folder)
        cost = measure(program, large[command], large_size, folder)
        growth = Cost(*(after / first for first, after in zip(before, cost)))
        work, remark = growth.seconds, ""
        if work > 2 * growth.size:
            work = instructions(program, large[command]) / instructions(program, small[command])
            remark = f"  instructions {work:.1f}"
        steep = max(work, growth.memory) > 2 * growth.size
        failures += steep
        print(f"{case:26}{command:8}{cost.size / 1e6:8.1f}{cost.seconds:9.3f}{cost.memory / 1e6:9.1f}"
              f"{growth.size:8.1f}{growth.seconds:8.1f}{growth.memory:8.1f}{remark}{'  STEEP' * steep}", flush=True)
    return failures


def main() -> int:
    cases = sys.argv[2:] or [*FILES, *MERGES]
    if len(sys.argv) < 2 or not os.path.isfile(sys.argv[1]) or set(cases) - {*FILES, *MERGES}:
        print(f"{__doc__}cases: {' '.join([*FILES, *MERGES])}", file=sys.stderr)
        return 2
    print(f"{'':34}{'at 10n':^26}{'growth from n':^24}")
    print(f"{'case':26}{'command':8}{'MB':>8}{'seconds':>9}{'peak MB':>9}{'bytes':>8}{'time':>8}{'memory':>8}")
    failures = 0
    for case in cases:
        with tempfile.TemporaryDirectory(prefix="sprof42-scaling-") as folder:
            failures += steep_commands(sys.argv[1], case, Path(folder))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
