"""Asks sprof42 what it makes of a profile."""
import json
import tempfile
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple, Union

import support
import asking
from builds import Build
from profiles import Profile, Stack


class Verdict(NamedTuple):
    status: int  # of the default gate
    findings: dict[str, dict[str, Any]]  # the warnings and errors about fit, by rule


class Shares(NamedTuple):
    hit: float
    miss: float
    unknown: float


def report(build: Build, profile: Union[Profile, bytes]) -> tuple[int, dict[str, Any]]:
    """The compiler is not named, so sprof42 must tell it from the program."""
    with tempfile.TemporaryDirectory(prefix="sprof42-oracle-") as scratch:
        path = Path(scratch) / "profile"
        if isinstance(profile, bytes):
            path.write_bytes(profile)
        else:
            asking.store(build.plan, profile, path)
        done = support.sprof42("check", path, "--binary", build.program, "--report", "json")
    files = json.loads(done.stdout)["files"] if done.stdout else []
    return done.returncode, files[0] if files else {"findings": []}


def verdict(build: Build, profile: Profile) -> Verdict:
    status, found = report(build, profile)
    return Verdict(status, {one["rule"]: one for one in found["findings"]
                            if one["severity"] != "note" and one["rule"].startswith(("FIT-", "MATCH-", "GATE-"))})


def shares(build: Build, profile: Profile, stacks: Collection[Stack]) -> Shares:
    """How these records are judged. The report has only shares of the whole, so they get nearly all of its counts."""
    counts = {stack: count if stack in stacks else count >> 20 for stack, count in profile.counts.items()}
    usable = report(build, profile._replace(counts=counts))[1].get("usable") or {}
    if usable.get("percent") is None:
        return Shares(0, 0, 1)
    known = 1 - usable["unknown_percent"] / 100
    return Shares(known * usable["percent"] / 100, known * (1 - usable["percent"] / 100), 1 - known)
