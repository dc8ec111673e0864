"""The three formats of recordings, and where their addresses lie."""
import re

import producer
from counting_cases import Case, timer
from producer import LINES, Recording, output, program, recording


def mapping(pid: int, start: int, path: object, file: str = "fe:00 11 0", permissions: str = "r-xp") -> str:
    """Of the page at file offset 0x1000, where GNU ld puts a small program's code."""
    return f"{pid} PERF_RECORD_MMAP2 {pid}/{pid}: [{start:#x}(0x1000) @ 0x1000 {file}]: {permissions} {path}\n"


class Script(Case):
    def setUp(self) -> None:
        super().setUp()
        self.built = program(*LINES)
        self.leaf = self.built.entries["leaf"] - 0x1000
        self.mapped = mapping(812, 0x5000_0000, self.built.path)

    def sample(self, pid: int, start: int) -> str:
        return f"{pid:5}     250000 cpu-clock:  {start + self.leaf:16x}\n"

    def counts(self, samples: int, text: str, elsewhere: int = 0) -> None:
        self.assertRegex(self.produced(self.built, text), rf"^leaf:\d+:{samples}\n")
        self.assertIn(f": {samples} in the program, {elsewhere} elsewhere", self.said)

    def test_every_choice_of_fields(self) -> None:
        at = f"{0x5000_0000 + self.leaf:x}"
        for line in (f"  {at}", f"  812 {at}", f"  812/813 1000 {at}", f"  812 cycles:u: {at}", f"  {at} add (/a/app)",
                     f"  my app 7   812 [003]  9.25:   1000 cpu-clock:  {at} std::f<a: 3>+0x1 (/a/app)",
                     f"  812 9.25: {at}", f"  0x{at}"):
            with self.subTest(line):
                self.counts(2, "\ufeff# header\r\n" + mapping(7, 0x5000_0000, "/bin/sh") + self.mapped
                            + f"{line}\r\n\n{line}")

    def test_processes_keep_their_own_mappings(self) -> None:
        self.counts(2, self.mapped + mapping(900, 0x6000_0000, self.built.path) + mapping(901, 0x5000_0000, "/bin/sh")
                    + self.sample(812, 0x5000_0000) + self.sample(900, 0x6000_0000)
                    + self.sample(900, 0x5000_0000) + self.sample(901, 0x5000_0000), elsewhere=2)

    def test_children_and_threads_inherit_until_exec(self) -> None:
        self.counts(3, "812 PERF_RECORD_FORK(812:820):(812:812)\n" + self.mapped
                    + "812 PERF_RECORD_FORK(813:813):(812:812)\n" + self.sample(813, 0x5000_0000)
                    + "813 PERF_RECORD_COMM exec: a:b:813/813\n" + self.sample(813, 0x5000_0000)
                    + self.sample(820, 0x5000_0000) + "812 PERF_RECORD_EXIT(813:813):(812:812)\n"
                    + self.sample(812, 0x5000_0000), elsewhere=1)

    def test_a_later_mapping_of_code_replaces_the_program(self) -> None:
        sample = self.sample(812, 0x5000_0000)
        self.counts(1, "0 PERF_RECORD_MMAP -1/0: [0xffffffff81000000(0x1000) @ 0]: x [kernel.kallsyms]_text\n"
                    + self.mapped + mapping(812, 0x5000_0000, "/a/data", permissions="rw-p") + sample
                    + mapping(812, 0x5000_0000, "/lib/other.so") + sample, elsewhere=1)

    def test_the_build_id_outranks_the_name(self) -> None:
        own = re.findall(r"Build ID: (\w+)", output("readelf", "-n", self.built.path))[0]
        sample = self.sample(812, 0x5000_0000)
        self.counts(1, mapping(812, 0x5000_0000, "/srv/renamed", f"<{own}00>") + sample)
        self.counts(1, mapping(812, 0x5000_0000, "/my files/app (deleted)") + sample)
        self.refused(2, self.built, mapping(812, 0x5000_0000, self.built.path, "<12ab>") + sample,
                     f"another build: its build id is 12ab, and .* has {own}")
        self.refused(2, self.built, self.mapped + mapping(9, 0x1000, "/other/app"),
                     ":2: both .* have the program's name")
        self.refused(2, self.built, mapping(812, 0x5000_0000, "/srv/renamed") + sample, "no process in it maps")
        self.refused(2, self.built, sample, "--show-mmap-events")

    def test_branch_records_are_newest_first(self) -> None:
        recorded = recording(self.built, functions=["leaf"])
        ((first, last),) = recorded.ranges
        call = next(source for source, entry in recording(self.built).branches if entry == first)
        at = {address: f"{address - 0x1000 + 0x5000_0000:#x}" for address in (first, last, call)}
        branches = f"{at[last]}/0x7f00/P/-/-/0  {at[call]}/{at[first]}/M/-/-/3/CALL/-\n"
        expected = self.produced(self.built, Recording({(first, last): 3}, {(call, first): 3}).lists())
        self.assertRegex(expected, r"leaf:\d+:3\n(.*\n)* \d\S*: 3 leaf:3\n")
        for samples in (f" 812 7f00 {branches}" * 3, f"3\n 7f00 {branches}",
                        f"  812 \n\t  10\n\t  20\n {branches}\n" * 3,
                        f"3\n\t  10\n {branches}", f" {branches}" * 3 + " 7f00\n"):
            with self.subTest(samples):
                self.assertEqual(self.produced(self.built, self.mapped + samples), expected)
        self.assertIn("left out 1 sample without branch records", self.said)

    def test_a_line_may_be_longer_than_the_buffer(self) -> None:
        at = f"{0x5000_0000 + self.leaf:#x}"
        self.counts(5000, self.mapped + f" {at}/0x1/P" + f" 0x1/{at}/P {at}/0x1/P" * 4999 + f" 0x1/{at}/P\n", 4999)

    def test_several_recordings_add_up_if_they_are_of_one_kind(self) -> None:
        first = self.file("first", mapping(812, 0x6000_0000, "/old/app") + self.sample(812, 0x6000_0000))
        self.assertRegex(self.produced(self.built, self.mapped + self.sample(812, 0x5000_0000), first),
                         r"^leaf:\d+:2\n")
        self.refused(2, self.built, recording(self.built).lists(), "cannot be added", first)

    def test_bad_lines_are_named(self) -> None:
        for line, message in (("Processed 12 events", "found 'Processed 12 events', expected a list of ranges, or"),
                              (" 1 0x10/0x2g/P", "expected a branch"), (" 1 cycles: 12x", "expected a hexadecimal"),
                              (" 1 cycles:", "has no address"), ("  812\n\t 10c9", "run perf script with -G"),
                              ("12", "ends after a number of repeats"),
                              ("PERF_RECORD_MMAP2 1/1: [0x", "expected MMAP2"),
                              ("PERF_RECORD_FORK(1", "expected FORK"), ("PERF_RECORD_COMM exec: a", "expected COMM")):
            with self.subTest(line):
                self.refused(2, self.built, f"{self.mapped}{line}", f"recording:2: .*{re.escape(message)}")
        self.refused(2, self.built, "401172\n40118a\n", "recording:2: .*an indented sample")
        self.refused(2, self.built, "a\0b\0", "UTF-16")
        self.refused(2, self.built, "[main:1 @ leaf]\n", "calling context")


class Lists(Case):
    def test_the_base_is_inferred(self) -> None:
        built = program(*LINES, "-no-pie")
        recorded = recording(built)
        recorded.branches[1, built.entries["main"]] = 1
        expected = producer.produce(built, recorded)
        for text in (recorded.lists(), recorded.lists(0x401000), recorded.lists(0x400000, autofdo=True)):
            self.assert_same(self.produced(built, text), expected)
        self.refused(2, built, recorded.lists(0x100), "do not fit the code of")

    def test_two_readings_need_the_option(self) -> None:
        fill = '__asm__ volatile(".fill 3000, 1, 0x90");\n'
        built = program(*LINES, source=f"int main(void) {{\n{fill * 3}}}")
        text = timer({built.entries["main"] + 10: 5})
        self.refused(2, built, text, "--addresses virtual or --addresses code")
        self.assertRegex(self.produced(built, text, "--addresses", "virtual"), " 1: 5\n 2: 0\n")
        self.assertRegex(self.produced(built, text, "--addresses", "code"), " 1: 0\n 2: 5\n")

    def test_further_lists_add_up(self) -> None:
        built = program(*LINES)
        recorded = recording(built)
        doubled = Recording(*({key: 2 * count for key, count in items.items()} for items in recorded))
        for autofdo in (False, True):
            self.assert_same(self.produced(built, recorded.lists(autofdo=autofdo) * 2),
                             producer.produce(built, doubled))

    def test_single_addresses_serve_only_without_ranges(self) -> None:
        built = program(*LINES)
        leaf, other = built.entries["leaf"], built.entries["other"]
        self.assertRegex(self.produced(built, f"0\n1\n{other:x}:9\n0\n"), r"^other:\d+:9\n")
        self.assertNotIn("other", self.produced(built, f"1\n{leaf:x}-{leaf + 6:x}:9\n1\n{other:x}:9\n0\n"))

    def test_bad_lines_are_named(self) -> None:
        for text, message in (("2\n10-20:1\n", "ends after 1 of a list's 2"), ("1\n10-20:1\n", "before the length"),
                              ("1\n10-20:-1\n0\n", ":2: found '10-20:-1', expected a range"), ("7\n", "first number"),
                              ("1\n10-20:1\n10-20:1\n0\n", ":3: .* the length of the next list"),
                              (f"2\n1-2:{2**63}\n2-3:{2**63}\n0\n", ":3: .*more than 64 bits")):
            with self.subTest(text):
                self.refused(2, program(*LINES), text, message)
