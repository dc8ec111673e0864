"""`check --samples` on the independent producer's profiles, and what profiles contradict without a recording."""
import collections
import random
from typing import Any, Callable

import cli
import producer
from counting_cases import timer
from producer import GCC, LINES, PROBES, Profile, Recording, produce, program, recording
from support import Word


def scaled(profile: Profile, scale: float) -> Profile:
    def scaling(counts: dict[Any, int]) -> dict[Any, int]:
        return {key: int(count * scale) for key, count in counts.items()}
    return Profile(scaling(profile.records), scaling(profile.targets), scaling(profile.heads), profile.checksums)


def keeping(profile: Profile, keeps: Callable[[producer.Place], bool]) -> Profile:
    return profile._replace(records={place: count for place, count in profile.records.items() if keeps(place)})


class Case(cli.Case):
    def causes(self, built: producer.Program, text: str, profile: Profile, *expected: str) -> None:
        """Requires exactly those errors."""
        rules = self.rules(1 if expected else 0, self.file("profile", profile.text()), "--binary", built.path,
                           "--samples", self.file("recording", text), "--for", "llvm-22", "--min-usable", 0)
        rules = {rule: severity for rule, severity in rules.items() if rule.startswith("SAMPLES-")}
        self.assertEqual(set(rules), {f"SAMPLES-{rule}" for rule in ("SHARE", *expected)})


class WithBranchRecords(Case):
    def test_each_mistake_fails_with_its_cause_at_any_scale(self) -> None:
        for command, mistakes, cause in (
                (LINES, ["swap sum and greatest"], "SUMMED"), (GCC, ["swap sum and greatest"], "SUMMED"),
                (PROBES, ["swap sum and greatest", "not raised"], "PROBE-COPIES"),
                (LINES, ["no factor", "not raised"], "FACTOR"), (LINES, ["return address"], "TARGETS"),
                (LINES, ["last call wins"], "TARGETS")):
            built = program(*command)
            for seed, scale in ((1, 1), (2, 250), (3, 0.1)):
                with self.subTest(mistakes=mistakes, command=command, seed=seed):
                    recorded = recording(built, seed)
                    self.causes(built, recorded.lists(), scaled(produce(built, recorded, *mistakes), scale), cause)

    def test_a_missing_factor_fails_even_where_it_does_little_harm(self) -> None:
        built = program(*LINES)
        recorded = recording(built)
        recorded.ranges.update({key: 10**7 for key in recording(built, functions=["other"]).ranges})
        self.causes(built, recorded.lists(), produce(built, recorded, "no factor", "not raised"), "FACTOR")

    def test_lost_functions_and_samples(self) -> None:
        for built in (program(*LINES), program(*PROBES)):
            recorded, second = recording(built), recording(built, 2, ["branchy"])
            right = produce(built, recorded)
            self.causes(built, recorded.lists(), keeping(right, lambda place: place[0][0] != "other"), "LOST-FUNCTIONS")
            self.causes(built, recorded.lists(), keeping(right, lambda place: len(place) == 1), "LOST")
            self.causes(built, recorded.lists() + second.lists(), right, "LOST")
            self.causes(built, recorded.lists() + recording(built, 2, producer.FUNCTIONS[:-1]).lists(), right, "LOST")

    def test_heads_targets_and_other_counts(self) -> None:
        built = program(*LINES)
        recorded = recording(built)
        right, text = produce(built, recorded), recorded.lists()
        self.causes(built, text, right._replace(heads={}), "HEADS")
        self.causes(built, text, right._replace(heads={**right.heads, "leaf": right.heads["leaf"] * 11 // 10}), "HEADS")
        self.causes(built, text, right._replace(targets={}), "TARGETS")
        self.causes(built, text, produce(built, recording(built, 2)), "UNEXPLAINED")
        self.causes(built, text, right._replace(records={**right.records, (("stranger", 1, 0),): 10**5}), "UNEXPLAINED")

    def test_the_choices_of_right_producers_pass(self) -> None:
        built = program(*LINES)
        recorded = recording(built)
        recorded.ranges.update({key: 2 for key in recording(built, functions=["other"]).ranges})
        right = produce(built, recorded)
        for profile in (right, scaled(right, 1000), scaled(right, 0.37), produce(built, recorded, "not raised"),
                        keeping(right, lambda place: place[-1][1] < 1000),
                        keeping(right, lambda place: place[0][0] != "other")):
            self.causes(built, recorded.lists(), profile)
        entered = recorded._replace(branches={**recorded.branches, (1, built.entries["leaf"]): 10**5})
        self.causes(built, entered.lists(), right)
        self.causes(built, entered.lists(), produce(built, entered))

    def test_doubtful_ranges_may_be_kept_or_dropped(self) -> None:
        built = program(*LINES)
        recorded = recording(built)
        main = [item.address for item in built.code if item.function == "main"]
        for doubtful in ((built.entries["leaf"], built.entries["spin"]), (main[0], main[-1])):
            more = recorded._replace(ranges={**recorded.ranges, doubtful: 50000})
            self.causes(built, more.lists(), produce(built, recorded))
            self.causes(built, more.lists(), produce(built, more))

    def test_samples_may_count_as_their_periods(self) -> None:
        built = program(*LINES, "-no-pie")
        inner = {key: count for key, count in recording(built).ranges.items() if key[0] not in built.entries.values()}
        text = "".join(f" 1 {period} cycles: 1 {last:#x}/0x1/P 0x1/{first:#x}/P\n" * 11
                       for (first, last), period in inner.items())
        self.causes(built, text, produce(built, Recording(inner, {})))

    def test_a_body_may_stand_under_each_alias(self) -> None:
        built = program(*LINES, source=producer.SOURCE + 'unsigned twin(unsigned) __attribute__((alias("other")));')
        recorded = recording(built)
        right = produce(built, recorded)
        right.records.update({(("twin", *place[0][1:]),): count for place, count in right.records.items()
                              if place[0][0] == "other"})
        right.heads["twin"] = right.heads["other"]
        self.causes(built, recorded.lists(), right)

    def test_what_cannot_be_compared_has_no_verdict(self) -> None:
        built = program(*LINES)
        for profile, text in (("[main:1 @ leaf]:5:5\n 1: 5\n", recording(built).lists()), ("leaf:5:5\n 1: 5\n", "")):
            rules = self.rules(3, self.file("profile", profile), "--binary", built.path, "--samples",
                               self.file("recording", text), "--only", "SAMPLES-UNKNOWN", "--min-usable", 0)
            self.assertIn("SAMPLES-UNKNOWN", rules)
        self.assertIn("needs one --binary", self.exits(2, "check", cli.CLEAN, "--samples", cli.CLEAN)[1])


class WithoutBranchRecords(Case):
    def samples(self, built: producer.Program) -> dict[int, int]:
        chance = random.Random(1)
        return collections.Counter(chance.choices([item.address for item in built.code],
                                                  [chance.random() ** 4 for _ in built.code], k=20000))

    def at_addresses(self, built: producer.Program, *choices: str) -> Profile:
        return produce(built, Recording({(at, at): count for at, count in self.samples(built).items()}, {}), *choices)

    def test_each_way_of_spreading_a_sample_passes(self) -> None:
        for built in (program(*LINES), program(*PROBES), program(*GCC)):
            samples = self.samples(built)
            blocks = {(block[0].address, block[-1].address): sum(samples[item.address] for item in block)
                      for block in built.blocks}
            by_bytes = {(first, last): count // (last - first + 1) for (first, last), count in blocks.items()}
            for profile in (self.at_addresses(built), self.at_addresses(built, "swap sum and greatest"),
                            produce(built, Recording(blocks, {})), produce(built, Recording(by_bytes, {}))):
                self.causes(built, timer(samples), profile)

    def test_mistakes_fail(self) -> None:
        built = program(*LINES)
        samples, right = self.samples(built), self.at_addresses(built)
        text = timer(samples)
        self.causes(built, text, keeping(right, lambda place: place[0][0] != "branchy"), "LOST-FUNCTIONS")
        self.causes(built, text, keeping(right, lambda place: len(place) == 1), "LOST")
        self.causes(built, text, self.at_addresses(built, "no factor"), "FACTOR")
        self.causes(built, timer({built.entries["leaf"]: 3}), Profile({(("leaf", 1, 0),): 0}, {}, {}, {}),
                    "LOST-FUNCTIONS")
        self.causes(built, text, right._replace(heads={"branchy": 10**6}), "HEADS")
        self.causes(built, text, right._replace(records={**right.records, (("leaf", 1, 0),): 10**6}), "UNEXPLAINED")
        self.causes(built, timer({at: count for at, count in samples.items() if at < built.entries["other"]}), right,
                    "UNEXPLAINED")


class Contradictions(cli.Case):
    def found(self, profile: str, *options: Word) -> set[str]:
        done = self.exits(1 if "expected" in profile else 0, "check", self.file("profile", profile), "--only",
                          "CALLS-ABOVE-RECORD,CALLS-ABOVE-ENTRIES,CALLS-MISPLACED", "--error", "suspicious", *options)
        return {line.rpartition("[")[2][:-1] for line in done[0].splitlines() if "[CALLS-" in line}

    def test_gross_contradictions_are_found(self) -> None:
        for profile, rule in (("f:9:1\n 1: 50000 g:50000\ng:25:10\n 1: 10\n", "CALLS-ABOVE-ENTRIES"),
                              ("f:9:1\n 1: 50000 g:50000\ng:25:10\n 1: 50000\n", "CALLS-ABOVE-ENTRIES"),
                              ("f:9:1\n 1: 50000 g:50000\ng:25:0\n 1: 10\n", "CALLS-ABOVE-ENTRIES"),
                              ("f:9:1\n 1: h:9\n  2: 40 g:30000 k:20000\n", "CALLS-ABOVE-RECORD")):
            self.assertEqual(self.found("# expected\n" + profile), {rule})

    def test_noise_and_dropped_functions_are_not(self) -> None:
        for profile in ("f:9:1\n 1: 50000 g:200000\ng:25:49000\n 1: 49000\n", "f:9:1\n 1: 0 g:90\ng:1:1\n 1: 1\n",
                        "f:9:1\n 1: 50000 g:50000\n", "f:9:1\n 1: 50000 g:50000\ng:25:0\n 1: 49000\n",
                        "f:9:1\n 1: 0 g:500\n 2: 90000 h:90000\n", "f:9:1\n 1: 0 __prefetch_nta_0:4096\n"):
            self.assertEqual(self.found(profile), set())

    def test_a_call_where_the_program_has_none(self) -> None:
        for command, right, wrong in ((LINES, 4, 5), (GCC, 4, 5)):
            options = ("--binary", program(*command).path, "--for", "llvm-22", "--min-usable", 0)
            self.assertEqual(self.found(f"branchy:9:1\n {right}: 500 leaf:500\n", *options), set())
            self.assertEqual(self.found(f"# expected\nbranchy:9:1\n {wrong}: 500 leaf:500\n", *options),
                             {"CALLS-MISPLACED"})
