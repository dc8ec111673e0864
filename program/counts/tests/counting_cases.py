"""How samples become records."""
import re

import cli
import producer
from producer import FLOW_SENSITIVE, GCC, LINES, PROBES, Recording, program, recording
from support import Word


class Case(cli.Case):
    def produced(self, built: producer.Program, text: str, *options: Word) -> str:
        """The profile, as text."""
        made = self.tmp / "made"
        self.said = self.exits(0, "produce", "--binary", built.path, self.file("recording", text), "-o", made,
                               *options)[1]
        return self.exits(0, "convert", made, "--to", "text", "--lossy")[0]

    def assert_same(self, found: str, expected: producer.Profile) -> None:
        self.exits(0, "diff", self.file("found", found), self.file("expected", expected.text()), "--ignore", "totals")

    def refused(self, status: int, built: producer.Program, text: str, message: str, *options: Word) -> None:
        errors = self.exits(status, "produce", "--binary", built.path, self.file("recording", text), "-o",
                            self.tmp / "refused", *options)[1]
        self.assertRegex(errors, message)
        self.assertFalse((self.tmp / "refused").exists())


def timer(samples: dict[int, int]) -> str:
    return Recording({(address, address): count for address, count in samples.items()}, {}).lists()


class Counting(Case):
    def test_each_kind_agrees_with_an_independent_producer_and_passes_the_gate(self) -> None:
        for command, kind in ((LINES, "line"), (FLOW_SENSITIVE, "flow-sensitive line"), (PROBES, "probe")):
            built = program(*command)
            for seed, functions in ((1, producer.FUNCTIONS), (2, ("leaf", "branchy"))):
                with self.subTest(kind=kind, seed=seed):
                    recorded = recording(built, seed, functions)
                    self.assert_same(self.produced(built, recorded.lists()), producer.produce(built, recorded))
                    self.assertRegex(self.said, f"wrote a {kind} profile .* as ext103 for llvm-22")
                    self.exits(0, "check", self.tmp / "made", "--binary", built.path, "--error", "suspicious",
                               "--min-usable", 100, "--samples", self.tmp / "recording")

    def test_gcc_gets_its_release_and_heads_of_at_least_the_first_block(self) -> None:
        built = program(*GCC)
        recorded = recording(built)
        expected = producer.produce(built, recorded)
        for (first, _), count in recorded.ranges.items():
            for name in (name for name, entry in built.entries.items() if entry == first):
                expected.heads[name] = max(expected.heads[name], count)
        for options, written in (((), "gcov2 for gcc-12"), (("--for", "gcc-10"), "gcov1 for gcc-10"),
                                 (("--to", "gcov3"), "gcov3 for gcc-16")):
            self.assert_same(self.produced(built, recorded.lists(), *options), expected)
            self.assertIn(written, self.said)
            self.exits(0, "check", self.tmp / "made", "--binary", built.path, "--samples", self.tmp / "recording",
                       "--for", written.split()[-1])

    def test_an_inlinee_that_gcc_would_lose_becomes_a_function(self) -> None:
        body = "    sink = leaf(sink + x);\n" * 9
        built = program("g++-12", "-gdwarf-4", source=f"""volatile unsigned sink;
            extern "C" __attribute__((noinline)) unsigned leaf(unsigned x) {{ return sink * x; }}
            static void mix(unsigned x) {{\n{body}}}
            extern "C" void other(unsigned x) {{\n sink = 1;\n mix(x);\n sink = 2;\n}}
            int main() {{}}""")
        recorded = recording(built)
        self.assertRegex(self.produced(built, recorded.lists(), "--for", "gcc-16"), r"\n \d+: mix:")
        made = self.produced(built, recorded.lists())
        self.assertRegex(made, r"(?m)^mix:\d+:[1-9]\d+$")
        self.assertNotIn(": mix:", made)
        check = ("--binary", built.path, "--samples", self.tmp / "recording")
        self.exits(0, "check", self.tmp / "made", *check, "--min-usable", 100)
        self.produced(built, recorded.lists(), "--for", "gcc-16")
        self.exits(0, "convert", self.tmp / "made", "--for", "gcc-12", "--lossy", "-o", self.tmp / "nested")
        self.assertRegex("".join(self.exits(1, "check", self.tmp / "nested", *check, "--min-usable", 100)),
                         r"(?s)100.00% [^\n]* call targets were compared too.*FIT-COMPILER")

    def test_each_folded_function_has_the_calls(self) -> None:
        twins = "".join(f"KEPT unsigned {name}(unsigned x) {{\n return leaf(x) + 9;\n}}\n" for name in ("one", "two"))
        built = program(*LINES, "-ffunction-sections", "-fuse-ld=gold", "-Wl,--icf=all",
                        "-fno-asynchronous-unwind-tables", source=producer.SOURCE + twins)
        listing = producer.output("objdump", "-d", "--no-show-raw-insn", built.path)
        entry, call = (int(at, 16) for at in re.findall(r"(\w+) <(?:one|two)>:\n(?:.*\n)*? +(\w+):\tcall", listing)[0])
        recorded = Recording({(entry, call): 7}, {(call, built.entries["leaf"]): 7})
        made = self.produced(built, recorded.lists(), "--addresses", "virtual")
        self.assertEqual(made.count(" 1: 7 leaf:7\n"), 2)
        self.assertRegex(made, r"(?m)^leaf:\d+:7$")

    def test_overlapping_ranges_add_up_and_impossible_ones_are_dropped(self) -> None:
        built = program(*LINES)
        leaf = [item.address for item in built.code if item.function == "leaf"]
        right = Recording({(leaf[0], leaf[-1]): 10, (leaf[1], leaf[-1]): 5}, {})
        doubtful = {(leaf[-1], leaf[0]): 100, (leaf[0], built.entries["spin"]): 200}
        self.assert_same(self.produced(built, Recording({**right.ranges, **doubtful}, {}).lists()),
                         producer.produce(built, right))
        self.assertIn("315 ranges: 15 in the program, 0 elsewhere, 0 without a location, 300 dropped", self.said)

    def test_a_sample_counts_for_the_probes_of_its_block(self) -> None:
        built = program(*PROBES)
        last = [item.address for item in built.code if item.function == "leaf"][-1]
        self.assertEqual(built.sites[last], [])
        self.assertRegex(self.produced(built, timer({last: 50})), r"^leaf:50:50\n 1: 50\n !CFG")

    def test_a_sample_counts_for_the_lines_nearby_in_its_function(self) -> None:
        built = program(*LINES)
        text = self.produced(built, timer({built.entries["leaf"]: 50, built.entries["_start"]: 7}))
        self.assertRegex(text, r"^leaf:\d+:50\n( [012]: 50\n)+$")
        self.assertIn(" 2: 50", text)
        self.assertIn("57 samples without branch records: 50 in the program, 0 elsewhere, 7 without a", self.said)

    def test_a_head_is_at_least_1_without_branch_records(self) -> None:
        built = program(*GCC)
        last = [item.address for item in built.code if item.function == "branchy"][-1]
        self.assertRegex(self.produced(built, timer({last: 50})), r"^branchy:\d+:1\n")

    def test_text_cannot_say_flow_sensitive(self) -> None:
        built = program(*FLOW_SENSITIVE)
        self.produced(built, recording(built).lists(), "--to", "text")
        self.assertIn("-profile-isfs", self.said)

    def test_an_empty_profile_is_explained_and_not_written(self) -> None:
        built = program(*LINES, "-no-pie")
        leaf = built.entries["leaf"]
        for text, reason in (("", "has no samples"), ("  7f0000001000\n", "no sample lies in the program"),
                             (timer({built.entries["_start"]: 1}), "no debug information"),
                             (f" 0x1/{leaf:#x}/P\n", "needs two branch records"),
                             (f" {leaf:#x}/0x1/P 0x1/{leaf + 6:#x}/P\n", "no range lies within a function")):
            self.refused(1, built, text, reason)
        self.refused(3, program("gcc-12"), "", "gives no sample a location")

    def test_code_and_ranges_without_probes_are_explained(self) -> None:
        built = program(*PROBES)
        last = [item.address for item in built.code if item.function == "leaf"][-1]
        self.refused(1, built, Recording({(last, last): 5}, {(last, last): 5}).lists(), "no range holds a probe")
        self.produced(built, timer({last: 5, built.entries["_start"]: 5}))
        self.assertIn("warning: sampled code has no probes", self.said)
