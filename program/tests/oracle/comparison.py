"""Puts the compiler's treatment of each record beside sprof42's verdict, for a faithful profile and for mistakes.

The compiler applies a record or loses it, or the record is idle. An idle record is true of the program, and lies in a
body that the compiler found, but the compiler never asks for it: it is that of a prologue, of a jump, or of code that
a later pass made. Nothing is lost with it, so it is left out of every share, and so are records at line 0.
"""
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Optional

import asking
import builds
import judging
import mistakes
import producer
import profiles
from generator import Plan
from profiles import Body, Frame, Profile, Stack

FAITHFUL = "faithful"
RIGHT = 0.02  # a faithful profile that loses no more than this must pass
COSTLY = 0.20  # a profile that loses this much must not pass
BEFORE_THE_START = 32768  # an offset from here on is negative, as that of line 0 is
SMALL_BODY = 2  # a body with so few records may have nothing but idle ones


class Trial(NamedTuple):
    """One profile for one build."""
    build: builds.Build
    name: str  # FAITHFUL, or that of a mistake
    profile: Profile
    failure: str
    applied: set[Stack]
    lost: set[Stack]
    cost: float  # the share of the counts that the compiler does not get
    verdict: judging.Verdict
    false_misses: float  # this and the next two are numbers of records
    false_hits: float
    unknown: float

    @property
    def right(self) -> bool:
        return self.name == FAITHFUL and self.cost <= RIGHT

    def faults(self) -> Iterator[str]:
        if self.right and self.verdict.status:
            yield "no verdict" if self.verdict.status == 3 else "false alarm"
        if self.cost >= COSTLY and not self.verdict.status:
            yield "wrong pass"
        if self.false_misses >= 0.5:
            yield "false miss"
        if self.false_hits >= 0.5:
            yield "false hit"


def place(stack: Stack) -> Frame:
    """The place in the source, whichever way the profile leads to it."""
    return stack[-1]._replace(name=stack[-1].name.partition(".")[0])


def records_at_line_0(profile: Profile) -> Iterator[Stack]:
    """A body with several lines before its start has another cause, such as the lines of a function folded into it."""
    for body in profiles.bodies(profiles.functions(profile)):
        before = [stack for stack in body.records if stack[-1].line >= BEFORE_THE_START]
        if len({stack[-1].line for stack in before}) == 1:
            yield from before


def idle_records(body: Body, applied: set[Stack], caller_found: bool = False) -> Iterator[Stack]:
    """An inlinee's counts can reach its function's own body, so they show little about the caller."""
    stacks = set(body.stacks())
    reached = bool(stacks & applied) or caller_found and len(stacks) <= SMALL_BODY
    found = not applied.isdisjoint(body.records) or reached and len(body.records) <= SMALL_BODY
    yield from (stack for stack in body.records if found and stack not in applied)
    for inlinee in body.inlinees.values():
        yield from idle_records(inlinee, applied, found)


class Subject:
    """A plan, built, with its faithful profile and the compiler's answer to that."""

    def __init__(self, plan: Plan, cache: Path) -> None:
        self.plan, self.cache = plan, cache
        self.build = builds.build(plan, cache)
        facts = producer.facts(self.build)
        if not facts.profile.counts:
            raise builds.Refused("the producer wrote an empty profile")
        if "probes" in plan.flags and not facts.profile.checksums:
            raise builds.Refused("the linker dropped the probes, so the producer wrote no faithful profile")
        self.facts = facts._replace(profile=asking.with_own_counts(facts.profile))
        applied = asking.ask(self.build, self.facts.profile).applied
        self.idle = {stack for function in profiles.functions(self.facts.profile)
                     for stack in idle_records(function, applied)}
        self.idle_places = set(map(place, self.idle)) - set(map(place, applied))
        at_line_0 = set(records_at_line_0(self.facts.profile))
        self.counts_at_line_0 = {self.facts.profile.counts[stack] for stack in at_line_0}
        self.applied = applied - at_line_0

    def profile(self, name: str) -> Optional[Profile]:
        """None for a mistake that changes nothing here."""
        if name == FAITHFUL:
            return self.facts.profile
        planted = mistakes.planted(self.plan, self.facts, name)
        return None if planted == self.facts.profile else planted

    def trial(self, name: str, made: Profile) -> Trial:
        profile = asking.with_own_counts(made)
        failure, applied = asking.ask(self.build, profile)
        compared = {stack for stack in profile.counts
                    if not failure and made.counts[stack] not in self.counts_at_line_0}
        applied &= compared
        lost = {stack for stack in compared - applied - self.idle if place(stack) not in self.idle_places}
        cost = 1 - len(applied) / max(len(applied) + len(lost), len(self.applied), 1)
        of_applied, of_lost = (judging.shares(self.build, profile, stacks) if stacks else judging.Shares(0, 0, 0)
                               for stacks in (applied, lost))
        return Trial(self.build, name, profile, failure, applied, lost, cost, judging.verdict(self.build, profile),
                     of_applied.miss * len(applied), of_lost.hit * len(lost),
                     of_applied.unknown * len(applied) + of_lost.unknown * len(lost))

    def trials(self, mistake_count: int) -> Iterator[Trial]:
        """The faithful profile, and so many of the mistakes that can be made here, chosen by the plan's seed."""
        names = random.Random(self.plan.seed).sample(sorted(mistakes.MISTAKES), len(mistakes.MISTAKES))
        for name in (FAITHFUL, *names):
            if mistake_count >= 0 and (profile := self.profile(name)):
                mistake_count -= 1
                yield self.trial(name, profile)
