"""Compares the verdict of `sprof42 check --binary` with what the compilers do.

Prints each disagreement and a table. The exit status is 1 if a right profile fails, a costly one passes, 1% of the
counts are misjudged or 5% are unknown. It is 77 if none of that happened but a tool is missing.
"""
import argparse
import os
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path

import agreement
import builds
import generator
import shrinking
import table
from comparison import Subject, Trial
from generator import Plan


def options() -> argparse.Namespace:
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "sprof42/oracle"
    parser = argparse.ArgumentParser("ci/oracle", description=__doc__)
    parser.add_argument("what", nargs="+", help="a seed, a span such as 0-299, `real`, or a plan as it is printed")
    parser.add_argument("--only", default="", metavar="WORD", help="only the plans that contain this, such as gcc-16")
    parser.add_argument("--mistakes", type=int, default=3, metavar="N", help="to plant in each program (3)")
    parser.add_argument("--shrink", type=Path, metavar="FOLDER", help="shrink each disagreement into a folder here")
    parser.add_argument("--produce", action="store_true", help="compare `sprof42 produce` with llvm-profgen instead")
    parser.add_argument("--cache", type=Path, default=cache, metavar="FOLDER",
                        help="keeps the builds and the compilers' answers (%(default)s)")
    return parser.parse_args()


def plans(word: str) -> list[Plan]:
    if word == "real":
        return [Plan(compiler, language, "gcov" if "gcc" in compiler else "text", seed, (name,),
                     ("-O2", "-g") if "gcc" in compiler else ("-O2", "-g", "probes" if seed % 2 else "profiling"))
                for first, (name, language) in enumerate((("images", "c"), ("documents", "c++")))
                for seed, compiler in enumerate(generator.COMPILERS, first)]
    if " " in word:
        return [Plan.parse(word)]
    first, _, last = word.partition("-")
    return [generator.plan(seed) for seed in range(int(first), int(last or first) + 1)]


def show(trial: Trial, chosen: argparse.Namespace) -> None:
    faults = list(trial.faults())
    if faults:
        print(f"{', '.join(faults)}: {trial.name} in '{trial.build.plan}': the compiler loses {trial.cost:.0%}; "
              f"{trial.false_misses:.0f} false misses and {trial.false_hits:.0f} false hits in "
              f"{len(trial.applied) + len(trial.lost)} records", *trial.verdict.findings, trial.failure, flush=True)
    if faults and chosen.shrink:
        small = shrinking.shrunk(trial, faults[0], chosen.cache)
        plan = small.build.plan
        folder = chosen.shrink / "_".join([*faults[0].split(), small.name, plan.compiler, *plan.features, *plan.flags])
        shrinking.save(small, faults[0], folder)
        print(f"  shrunk to {folder}", flush=True)


def compare_verdicts(plan: Plan, chosen: argparse.Namespace) -> Iterator[Trial]:
    for trial in Subject(plan, chosen.cache.absolute()).trials(chosen.mistakes):
        show(trial, chosen)
        yield trial


def compare_producers(plan: Plan, chosen: argparse.Namespace) -> tuple[int, int]:
    build = builds.build(plan, chosen.cache.absolute())
    count, differences = agreement.differences(build)
    if differences:
        print(f"{len(differences)} differences in '{plan}', {build.folder}:", *differences[:5], sep="\n  ", flush=True)
    return count, len(differences)


def main() -> int:
    chosen = options()
    trials: list[Trial] = []
    counts, skipped = [], False
    for plan in (plan for word in chosen.what for plan in plans(word) if chosen.only in str(plan)):
        try:
            if not chosen.produce:
                trials += compare_verdicts(plan, chosen)
            elif agreement.applies_to(plan):
                counts.append(compare_producers(plan, chosen))
        except (builds.Refused, unittest.SkipTest) as reason:
            print(f"not compared: '{plan}': {str(reason).splitlines()[0]}", flush=True)
            skipped |= isinstance(reason, unittest.SkipTest)
    differing = sum(different for _, different in counts)
    broken = list(table.Row(trials).broken_bounds())
    if chosen.produce:
        print(f"{differing} of {sum(count for count, _ in counts)} items differ, in {len(counts)} programs")
    else:
        print("", *table.lines(trials), "", *broken, sep="\n")
    return 1 if broken or differing else 77 if skipped or not (trials or counts) else 0


if __name__ == "__main__":
    sys.exit(main())
