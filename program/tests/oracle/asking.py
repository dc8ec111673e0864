"""Asks the compiler which records of a profile it applies."""
import collections
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import compilers
import support
import gcov
import profiles
from builds import Build, run
from generator import Plan
from profiles import Profile, Stack

# Compilers add up the records of one line of a function, as when they do not inline a call that the profile has
# inlined. So a count is UNIT, plus the number of its group of such records, plus one bit for its place in the group.
# Any sum within a group then shows its parts, and all counts are nearly equal.
UNIT = 1 << 35
GROUP_SIZE = 16
UNUSED_LINE = 30000
# GCC has no option to stop after a pass, but it stops at a dump that it cannot open. That saves most of its time.
NO_DUMP = "/dev/null/stop"


class Answer(NamedTuple):
    failure: str  # the compiler's words, if it stops the build
    applied: set[Stack]


def with_own_counts(profile: Profile) -> Profile:
    """The records of a group beyond GROUP_SIZE are left out."""
    groups = collections.defaultdict(list)
    for stack in sorted(profile.counts):
        groups[stack[-1].name.partition(".")[0], stack[-1].line].append(stack)
    counts = {stack: UNIT + (number << GROUP_SIZE) + (1 << place) for number, group in enumerate(groups.values())
              for place, stack in enumerate(group[:GROUP_SIZE])}
    return Profile(counts, {stack[0].name: UNIT for stack in counts}, profile.checksums,
                   {stack: dict.fromkeys(targets, UNIT // len(targets)) for stack, targets in profile.targets.items()
                    if stack in counts})


def parts(sums: Iterable[int]) -> set[int]:
    found: set[int] = set()
    for whole in sums:
        bits = [1 << place for place in range(GROUP_SIZE) if whole >> place & 1]
        if bits and (whole - sum(bits)) % len(bits) == 0:
            found.update((whole - sum(bits)) // len(bits) + bit for bit in bits)
    return found


def store(plan: Plan, profile: Profile, path: Path) -> Path:
    """For clang's binary forms sprof42 only encodes: the compiler and the check then read the same file."""
    if plan.gcc:
        path.write_bytes(gcov.write(profile, 3 if plan.release >= 16 else 2))
    elif plan.form in ("text", "contexts"):
        path.write_text(profiles.write(profile) if plan.form == "text" else profiles.write_contexts(profile))
    else:
        options = ["--md5"] * (plan.form == "md5") + ["--fs"] * ("flow-sensitive" in plan.flags)
        run(support.SPROF42, "convert", "-", "--to", "ext103", "--lossy", *options, "-o", path,
            stdin=profiles.write(profile))
    return path


def stages(build: Build) -> list[list[str]]:
    """The compilations that read the profile. GCC reads it only before the link, even with link-time optimisation."""
    if not build.plan.gcc and {"lto", "thin-lto"} & set(build.plan.flags):
        return [[*build.units, "-lm"]]
    late = build.plan.gcc or "flow-sensitive" in build.plan.flags
    return [[unit, "-S"] if late else [unit, "-S", "-emit-llvm"] for unit in build.units]


def without_salvage(plan: Plan) -> list[str]:
    """From release 19, clang guesses where the counts of a stale or renamed function with probes belong."""
    if plan.gcc or plan.release < 19 or "probes" not in plan.flags:
        return []
    options = ("-salvage-stale-profile=false", "-salvage-unused-profile=false")
    at_link = [f"-Wl,-mllvm,{option}" for option in options if {"lto", "thin-lto"} & set(plan.flags)]
    return [word for option in options for word in ("-mllvm", option)] + at_link


def compiled(build: Build, profile: Profile, stage: list[str]) -> compilers.Outcome:
    with tempfile.TemporaryDirectory(prefix="sprof42-oracle-") as scratch:
        path = store(build.plan, profile, Path(scratch) / "profile")
        arguments = [word for word in build.arguments if word != "-gsplit-dwarf"]  # it would replace the .dwo files
        return compilers.compile_with(build.compiler, path, [*arguments, *without_salvage(build.plan), *stage],
                                      build.folder)


def capped(profile: Profile, seen: set[int]) -> Profile:
    """Lifts the counts not yet seen above GCC's cap. A record on an unused line keeps each total from overflowing."""
    counts = {stack: count if count in seen else count + compilers.GCC_CAPPED
              for stack, count in profile.counts.items()}
    for body in profiles.bodies(profiles.functions(profile)):
        if body.records:
            *calls, last = body.records[0]
            counts[(*calls, last._replace(line=UNUSED_LINE))] = \
                ((1 << 50) - sum(counts[stack] for stack in body.records)) % (1 << 64)
    return profile._replace(counts=counts)


def peeled(build: Build, profile: Profile, stage: list[str]) -> tuple[compilers.Outcome, set[int]]:
    """GCC 15 and older show the greatest count of each block. Lower those, and ask again until no new one shows."""
    seen: set[int] = set()
    while True:
        outcome = compiled(build, capped(profile, seen), [*stage, f"-fdump-ipa-whole-program={NO_DUMP}"])
        new = {count - compilers.GCC_CAPPED for count in outcome.counts} & set(profile.counts.values()) - seen
        if not new:
            return outcome._replace(failure="") if NO_DUMP in outcome.messages else outcome, seen
        seen |= new


def ask(build: Build, profile: Profile) -> Answer:
    """The profile must have counts of its own."""
    def answer() -> tuple[str, list[int]]:
        seen: set[int] = set()
        for stage in stages(build):
            if build.plan.gcc and build.plan.release < 16:
                outcome, counts = peeled(build, profile, stage)
            else:
                outcome = compiled(build, profile, stage)
                counts = parts(outcome.counts)
            if outcome.failure:
                errors = [line for line in outcome.messages.splitlines() if "error" in line.lower()]
                return f"{outcome.failure}: {errors[:1]}", []
            seen |= counts
        return "", sorted(seen)
    question = "applied", build.plan.form, profiles.write(profile), *without_salvage(build.plan)
    failure, counts = build.remembered(question, answer)
    seen = set(counts)
    return Answer(failure, {stack for stack, count in profile.counts.items() if count in seen})
