"""Shrinks a disagreement, and writes it to a folder that shows it without the generator."""
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Optional

import asking
import builds
import judging
import profiles
from comparison import Subject, Trial
from generator import Plan

DEBUG_FLAGS = ("-g", "-g1", "-gline-tables-only", "-gdwarf-4", "split-dwarf")


def simpler(plan: Plan) -> Iterator[Plan]:
    """Each has fewer features, or is nearer to the usual build: -O2 -g, and for clang `profiling` or `probes`."""
    if len(plan.features) > 1:
        yield from (plan._replace(features=(name,)) for name in plan.features)
    if plan.form not in ("text", "gcov") and "flow-sensitive" not in plan.flags:
        yield plan._replace(form="text")
    for at, flag in enumerate(plan.flags):
        usual = ("-O2",) if flag.startswith("-O") else ("-g",) if flag in DEBUG_FLAGS else ()
        needed = flag in ("profiling", "probes") or flag == "lld" and {"lto", "thin-lto"} & set(plan.flags)
        if (flag,) != usual and not needed:
            yield plan._replace(flags=plan.flags[:at] + usual + plan.flags[at + 1:])


def showing(plan: Plan, name: str, fault: str, cache: Path) -> Optional[Trial]:
    try:
        subject = Subject(plan, cache)
    except builds.Refused:
        return None
    profile = subject.profile(name)
    trial = subject.trial(name, profile) if profile else None
    return trial if trial and fault in trial.faults() else None


def shrunk(trial: Trial, fault: str, cache: Path) -> Trial:
    while smaller := next(filter(None, (showing(plan, trial.name, fault, cache)
                                        for plan in simpler(trial.build.plan))), None):
        trial = smaller
    return trial


def record_lines(trial: Trial) -> Iterator[str]:
    yield "compiler sprof42 record"
    for stack in sorted(trial.profile.counts):
        theirs = "applied" if stack in trial.applied else "lost" if stack in trial.lost else "idle"
        shares = judging.shares(trial.build, trial.profile, {stack})._asdict() if theirs != "idle" else {"-": 1}
        ours = max(shares, key=shares.__getitem__)
        differs = (theirs, ours) in (("applied", "miss"), ("lost", "hit"))
        yield f"{theirs:8} {ours:7} {profiles.spelled(stack)}" + "   <- differs" * differs


def save(trial: Trial, fault: str, folder: Path) -> None:
    build = trial.build
    folder.mkdir(parents=True, exist_ok=True)
    for source in (*build.units, *(path.name for path in build.folder.glob("*.h"))):
        shutil.copy(build.folder / source, folder)
    asking.store(build.plan, trial.profile, folder / "profile")
    (folder / "profile.txt").write_text(profiles.write(trial.profile))
    compiler = shlex.join([*build.compiler.command, *build.arguments, *build.units, "-lm"])
    use = "-fauto-profile=profile -fdump-ipa-afdo-details" if build.plan.gcc else \
        "-fprofile-sample-use=profile -Rpass-analysis=sample-profile"
    (folder / "run.sh").write_text(f"{compiler} -o app\n{compiler} -o with-profile {use}\n"
                                   "sprof42 check profile --binary app\n")
    (folder / "records.txt").write_text("\n".join([
        f"{fault}: {trial.name} in {build.plan}",
        f"The compiler loses {trial.cost:.0%}. {trial.failure}",
        f"The gate ends with {trial.verdict.status}. {' '.join(trial.verdict.findings)}", *record_lines(trial), ""]))
