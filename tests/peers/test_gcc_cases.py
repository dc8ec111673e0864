"""What each GCC does with a profile, block by block, and that `check --for` and `convert --for` agree with it."""
import struct

import support
from peers import gcc, gcovfile, meaning, peer, predictions
from support import SPROF42

PROGRAM = """\
#line 1 "src/route.c"
void sprof42_mark(int);
static inline void mix(int value) {
    if (value & 1)
        sprof42_mark(11);
    else
        sprof42_mark(12);
}
void route(int value) {
    sprof42_mark(1);
    if (value > 10)
        sprof42_mark(2);
    else
        sprof42_mark(3);
    mix(value);
    sprof42_mark(4);
}
"""
ROUTE = b"""\
route:6000:1000
 1: 1000
 2: 1000
 3: 900
 5: 100
 7: 1000
 6: mix:2000
  1: 1000
  2: 250
  4: 750
"""
RIGHT = {1: 1000, 2: 900, 3: 100, 11: 250, 12: 750, 4: 1000}
OTHER = b"other:5:1\n 1: 5\n"
WORKING_SET_BYTES, MODULES_BYTES = 8 + 128 * 12, 12


class Cases(peer.Case):
    release: int

    def setUp(self):
        super().setUp()
        self.gcc = gcc.Gcc(f"gcc-{self.release}")
        self.version = 1 if self.release <= 11 else 2 if self.release <= 15 else 3

    def written(self, text, **layout):
        return self.put("given.afdo", gcovfile.write(meaning.parse(text), self.version, **layout))

    def test_a_short_working_set_is_read_and_converted(self):
        body = self.written(ROUTE).read_bytes()[:-WORKING_SET_BYTES]
        for length, size, conforms in (4, 4, True), (1, 4, True), (0, 0, True), (384, 100, False):
            with self.subTest(length=length):
                short = self.put("short.afdo", body + struct.pack("<II", 0xaf000000, length) + bytes(size))
                self.assertEqual((self.counts(short), self.passes(short)), (RIGHT, conforms))
                self.assertEqual(self.counts(self.ours(short, f"gcov{self.version}")), RIGHT)

    def counts(self, profile):
        return self.gcc.block_counts(profile, PROGRAM)

    def passes(self, profile):
        done = support.sprof42("check", "--for", self.gcc.name, profile)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return done.returncode == 0

    def assert_judged_and_mended(self, profile, misread, right=RIGHT):
        """GCC misreads the file exactly if `check` fails it, and reads rightly what `convert` makes of it."""
        self.assertEqual(self.counts(profile) != right, misread)
        self.assertEqual(self.passes(profile), not misread)
        mended = self.tmp / "mended.afdo"
        done = support.sprof42("convert", profile, "--for", self.gcc.name, "-o", mended)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(self.counts(mended), right)
        self.assertTrue(self.passes(mended))
        return done.stderr

    def test_a_branch_gets_its_counts_from_what_convert_writes(self):
        out = self.tmp / "route.afdo"
        self.ok(SPROF42, "convert", self.put("route.prof", ROUTE), "--for", self.gcc.name, "-o", out)
        self.ok(SPROF42, "check", "--strict", "--format", f"gcov{self.version}", out)
        self.assertEqual(self.counts(out), RIGHT)

    def test_other_versions_are_refused(self):
        for version in {gcovfile.VERSION_704, 1, 2, 3} - {self.version}:
            with self.subTest(version):
                profile = self.put("other.afdo", gcovfile.write(meaning.parse(ROUTE), version))
                self.assertIsNone(self.counts(profile))
                self.assertFalse(self.passes(profile))

    def test_the_trailer_may_be_left_out(self):
        whole = self.written(ROUTE).read_bytes()
        for cut, read in (WORKING_SET_BYTES, True), (WORKING_SET_BYTES + MODULES_BYTES, self.release <= 15):
            profile = self.put("cut.afdo", whole[:-cut])
            self.assertEqual((self.counts(profile), self.passes(profile)), (RIGHT if read else None, read))

    def test_a_line_whose_last_record_is_not_its_greatest(self):
        profile = self.written(ROUTE.replace(b" 3: 900\n", b" 3: 900\n 3.1: 300\n"))
        warnings = self.assert_judged_and_mended(profile, misread=self.release <= 12)
        self.assertEqual(b"PORT-ADAPTED" in warnings, self.release <= 12)

    def test_a_line_whose_last_record_is_its_greatest(self):
        profile = self.written(ROUTE.replace(b" 3: 900\n", b" 3.1: 300\n 3: 900\n"))
        self.assert_judged_and_mended(profile, misread=False)

    def test_a_clone_hides_its_function(self):
        profile = self.written(ROUTE.replace(b"3: 900", b"3: 870") + b"route.part.0:30:0\n 3: 30\n")
        warnings = self.assert_judged_and_mended(profile, misread=self.release <= 15)
        self.assertEqual(b"PORT-ADAPTED" in warnings, self.release <= 15)

    def test_a_call_target_hides_a_function_or_an_inlinee(self):
        for name in b"route", b"mix":
            with self.subTest(name):
                text = ROUTE.replace(b" 7: 1000", b" 7: 1000 %s.constprop.0:5" % name)
                self.assert_judged_and_mended(self.written(text, listed=[name]), misread=self.release <= 15)

    def test_a_clone_that_is_listed_first_hides_nothing(self):
        text = ROUTE.replace(b" 7: 1000", b" 7: 1000 route.constprop.0:5")
        self.assert_judged_and_mended(self.written(text, listed=[b"route.constprop.0"]), misread=False)

    def test_a_name_that_is_listed_twice_hides_itself(self):
        self.assert_judged_and_mended(self.written(ROUTE, listed=[b"route"] * 2), misread=self.release <= 15)

    def test_huge_counts(self):
        for count, read in (2**59, True), (2**62, False):
            profile = self.written(ROUTE.replace(b"1000", b"%d" % count).replace(b"900", b"%d" % (count - 100)))
            self.assertEqual((self.counts(profile)[2] == count - 100, self.passes(profile)), (read, read))

    def test_a_low_head_count(self):
        for head in 0, 100:
            counts = self.counts(self.written(ROUTE.replace(b":6000:1000", b":6000:%d" % head)))
            scaled = {mark: count * head // 1000 for mark, count in RIGHT.items()}
            self.assertEqual(counts, scaled if self.release == 12 else RIGHT)

    def test_predictions(self):
        self.assertEqual(predictions.quick_failures(self.gcc.name, self.tmp), [])


class Version3Cases(Cases):
    def test_a_function_counts_only_under_the_name_of_its_file(self):
        for path, applied in (b"route.c", True), (b"/other/route.c", True), (b"mix.c", False), (b"", False):
            with self.subTest(path):
                converted = self.ours(self.written(ROUTE, files={b"route": path}), "gcov3")
                self.assertEqual(self.counts(converted) == RIGHT, applied)

    def test_a_path_hides_an_earlier_one_with_its_base_name(self):
        profile = self.written(ROUTE + OTHER, files={b"route": b"src/route.c", b"other": b"test/route.c"})
        self.assertIn(b"PORT-ADAPTED", self.assert_judged_and_mended(profile, misread=True))

    def test_the_file_of_an_inlinee_does_not_matter(self):
        profile = self.written(ROUTE, files={b"mix": b"a/route.c", b"route": b"b/route.c"})
        self.assertEqual(self.assert_judged_and_mended(profile, misread=False), b"")

    def test_timestamps_order_the_functions(self):
        program = b"void sink(int);\nvoid route(void) {\n sink(1); }\nvoid other(void) {\n sink(2); }\n"
        text = b"route:5:5\n 1: 5\nother:5:5\n 1: 5\n"
        for order in (b"route", b"other"), (b"other", b"route"):
            profile = self.ours(self.written(text, timestamps=dict(zip(order, (100, 200)))), "gcov3")
            code = self.ok(self.gcc.tool, "-O2", "-g", f"-fauto-profile={profile}", "-fprofile-reorder-functions",
                           "-S", "-xc", "-", "-o", "-", stdin=program)
            self.assertLess(code.index(b"\n%s:" % order[0]), code.index(b"\n%s:" % order[1]))

    def test_the_layout_without_timestamps_is_not_read(self):
        head = struct.pack("<QQ", 1000, 77)
        older = self.written(ROUTE, timestamps={b"route": 77}).read_bytes().replace(head, head[:8])
        profile = self.put("older.afdo", older)
        self.assertIsNone(self.counts(profile))
        self.assertIn(b"FILE-MISLABELLED", support.sprof42("check", profile).stdout)
