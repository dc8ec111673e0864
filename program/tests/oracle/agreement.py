"""Gives the same ranges and branches to `sprof42 produce` and to llvm-profgen, and compares all but the totals."""
import collections
import random
import re
from collections.abc import Iterator

import asking
import producer
import profiles
import support
from builds import Build
from generator import Plan
from producer import Instruction
from profiles import Profile, Stack

LEAVES = re.compile(r"(notrack |repz )?(call|jmp|ret|ud2|hlt)")
DIRECT = re.compile(r"(?:call|j\w+) +([0-9a-f]+) <")


def applies_to(plan: Plan) -> bool:
    return not plan.gcc and bool({"profiling", "probes"} & set(plan.flags))


def runs(code: list[Instruction], chance: random.Random) -> Iterator[tuple[Instruction, Instruction]]:
    """Pieces of code that can run between two taken branches. They overlap, and a fifth of them never run."""
    targets = {int(found[1], 16) for one in code if (found := DIRECT.match(one.text))}
    for index, start in enumerate(code):
        before = code[index - 1]
        if start.address in targets or before.symbol != start.symbol or before.text.startswith("call"):
            for end in code[index:]:
                if end.symbol != start.symbol:
                    break
                if (LEAVES.match(end.text) or DIRECT.match(end.text)) and chance.random() < 0.8:
                    yield start, end
                if LEAVES.match(end.text):
                    break


def recording(code: list[Instruction], chance: random.Random) -> str:
    addresses = {one.address for one in code}
    entries = sorted({one.symbol: one.address for one in reversed(code)}.values())
    ranges: collections.Counter[str] = collections.Counter()
    branches: collections.Counter[str] = collections.Counter()
    for start, end in runs(code, chance):
        count = chance.randint(1, 10000)
        ranges[f"{start.address:x}-{end.address:x}"] += count
        direct = DIRECT.match(end.text)
        target = int(direct[1], 16) if direct else chance.choice(entries) if end.text.startswith("call") else None
        if target in addresses:
            branches[f"{end.address:x}->{target:x}"] += count
    return "".join(f"{len(counts)}\n" + "".join(f"{item}:{count}\n" for item, count in counts.items())
                   for counts in (ranges, branches))


def items(profile: Profile) -> dict[str, int]:
    return {**{profiles.spelled(stack): count for stack, count in profile.counts.items()},
            **{f"target {name} at {profiles.spelled(stack)}": count for stack, targets in profile.targets.items()
               for name, count in targets.items()},
            **{f"head of {name}": head for name, head in profile.heads.items()},
            **{f"checksum of {name}": checksum for name, checksum in profile.checksums.items()}}


def applied(build: Build, profile: Profile) -> set[Stack]:
    sampled = profile._replace(counts={stack: count for stack, count in profile.counts.items() if count})
    return asking.ask(build, asking.with_own_counts(sampled)).applied


def without(profile: Profile, names: set[str]) -> Profile:
    def rest(table: dict[str, int]) -> dict[str, int]:
        return {name: number for name, number in table.items() if name not in names}
    return Profile({stack: count for stack, count in profile.counts.items() if stack[0].name not in names},
                   rest(profile.heads), rest(profile.checksums),
                   {stack: rest(targets) for stack, targets in profile.targets.items() if stack[0].name not in names})


def excused(build: Build, ours: Profile, theirs: Profile) -> set[str]:
    """The functions about which `produce` may differ.

    llvm-profgen writes names such as `f.resume` and `f.cold.1`. If the compiler applies nothing under such a name,
    `produce` may leave it out. It may put the counts under `f` if the compiler then applies more. Of functions that
    the linker folded into one, llvm-profgen writes one and `produce` all.
    """
    names = ours.heads.keys() - theirs.heads.keys() if "icf" in build.plan.flags else set()
    if suffixed := {name for name in theirs.heads.keys() - ours.heads.keys() if "." in name}:
        their_hits = applied(build, theirs)
        names |= suffixed - {stack[0].name for stack in their_hits}
        if len(applied(build, ours)) > len(their_hits):
            names |= {name.partition(".")[0] for name in suffixed}
    return names


def differences(build: Build) -> tuple[int, list[str]]:
    """How many items are compared, and each about which `produce` differs."""
    ranges = build.folder / "random.ranges"

    def ask_profgen() -> str:
        ranges.write_text(recording(producer.disassembly(build.program), random.Random(build.plan.seed)))
        return producer.profgen(build.program, ranges)
    theirs = profiles.parse(build.remembered("random ranges", ask_profgen))
    done = support.sprof42("produce", "--binary", build.program, ranges, "--addresses", "virtual", "--to", "ext103")
    if done.returncode:
        return 0, [f"produce ends with {done.returncode}: {done.stderr.decode()}"]
    ours = profiles.parse(support.sprof42("convert", "-", "--to", "text", "--lossy", stdin=done.stdout).stdout.decode())
    names = excused(build, ours, theirs)
    found, expected = items(without(ours, names)), items(without(theirs, names))
    return len(expected), [f"{item}: found {found.get(item)}, expected {expected.get(item)}"
                           for item in sorted(found.keys() | expected.keys()) if found.get(item) != expected.get(item)]
