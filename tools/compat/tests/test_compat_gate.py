"""`compat` as a maintainer meets it: the ways to fool it, its report, and approvals."""
import os
import pty
import re
import subprocess
import sys

import support
from builds import CONVERTER, BuildsCase, build, sides
from fixtures import command


class FileCase(BuildsCase):
    """Feeds one small file only."""
    inputs = "file/*"
    content = "main:30:1\n 1.1: 10 a:6 b:4\n 2: 20\n"

    def compat(self, status, *words):
        (self.tmp / "mine").write_text(self.content)
        return super().compat(status, *words, self.tmp / "mine")


class Soundness(FileCase):
    def test_loss_under_an_unknown_version(self):
        level = "--level", "new-reads-old"
        self.assertIn("new-reads-old: holds", self.compat(0, *sides("none", "bump"), *level))
        self.assertIn("main: target a at 1.1: old 6, new absent",
                      self.compat(1, *sides("none", "bump,drop-targets"), *level, "--shrink", 0))

    def test_what_cannot_be_read_neither_holds_nor_changes_the_meaning(self):
        report = self.report(1, *sides("none", "bump", decoders=False))
        self.assertEqual(report["results"][0]["outcome"], "unjudged")
        for level in "meaning", "new-reads-old":
            self.assertEqual(report["levels"][level], {"held": 0, "broken": 0, "unjudged": 1})
        report = self.report(1, *sides("none", "bump", decoders=False), "--level", "meaning")
        self.assertEqual(report["levels"]["meaning"], {"held": 0, "broken": 0, "unjudged": 1})
        self.assertIn("read as the old version, it has other call targets",
                      self.compat(1, *sides("none", "bump,drop-targets", decoders=False)))

    def test_error_that_cancels(self):
        levels = self.report(1, *sides("none", "repack"))["levels"]
        self.assertEqual([levels[level]["broken"] for level in ("new-reads-old", "old-reads-new")], [1, 1])
        self.assertNotIn("holds", self.compat(1, *sides("none", "repack", decoders=False)))

    def test_nonconforming_output_fails_at_every_level(self):
        for level in "meaning", "old-reads-new", "new-reads-old":
            report = self.report(1, *sides("none", "zero-thresholds", decoders=False), "--level", level, "--shrink", 0)
            self.assertEqual(report["results"][0]["outcome"], "nonconforming")

    def test_mending_breaks_only_the_level_meaning(self):
        old, readers = "drop-heads,drop-targets", ("--level", "new-reads-old,old-reads-new")
        self.assertIn("the old side itself changes 1 input", self.compat(0, *sides(old, "drop-heads"), *readers))
        self.assertIn("truer to the input in call targets", self.compat(1, *sides(old, "drop-heads")))
        self.compat(1, *sides("drop-targets", "drop-heads"), *readers)

    def test_shuffled_inputs(self):
        self.inputs = "generated/3,shuffled/3"
        results = self.report(1, *sides("none", "assume-sorted"), "--shrink", 0)["results"]
        self.assertEqual({row["id"]: row["status"] for row in results},
                         {"generated/3": "passed", "shuffled/3": "failed"})

    def test_malformed_input_that_only_the_new_side_accepts(self):
        self.content = "main:30:1\n 1: x\n"
        self.assertIn("accepts a malformed input", self.compat(1, *sides("none", "lenient-text")))
        self.inputs = "malformed"
        results = self.report(1, *sides("none", "lenient-binary"), "--ignore", "text,file/*")["results"]
        self.assertEqual({(row["format"], row["outcome"]) for row in results if row["status"] == "failed"},
                         {("raw103", "accepted")})

    def test_decoder_cannot_vouch_for_what_its_format_lacks(self):
        convert = command(support.SPROF42, "convert", "--lossy", "--to", "ext103", "{in}", "-o", "{out}")
        relabel = command("sh", "-c", 'LC_ALL=C sed "1s/$1/$2/" "$0" >"$3"')
        profile = self.tmp / "partial"
        self.ok(support.SPROF42, "convert", "--to", "ext103", "--partial", "-", "-o", profile, stdin=b"f:1:1\n")
        decode = command("sh", "-c", 'LC_ALL=C sed 1s/[ST]x/Sg/ "$1" | "$0" convert --lossy --to "$3" - -o "$2"',
                         support.SPROF42, "{in}", "{out}")
        words = "--old", convert, "--new", relabel + " {in} Sg Tx {out}", "--feed", "ext103", "--level", "meaning"
        self.assertIn("a decoder writes a format that lacks partial",
                      BuildsCase.compat(self, 1, *words, "--new-decode", decode + " text", "--shrink", 0, profile))
        BuildsCase.compat(self, 0, *words, "--new-decode", decode + " ext103", profile)
        # Under another version number alone, sprof42 sees for itself that the flag is kept.
        words = (word.replace("Tx", "Sx") for word in words)
        BuildsCase.compat(self, 0, *words, "--new-decode", decode + " text", profile)

    def test_decoders_that_leave_something_out(self):
        def decoder(changes):
            return command("sh", "-c", '"$0" "$1" text "$2" "$3" && sed -i "s/ a:6 b:4//" "$3"',
                           CONVERTER, changes, "{in}", "{out}")
        for status, new in (0, "bump"), (0, "bump,repack-new"), (1, "bump,drop-targets"):
            text = self.compat(status, *sides("none", new, decoders=False), "--level", "meaning", "--shrink", 0,
                               "--old-decode", decoder("none"), "--new-decode", decoder(new))
        self.assertIn("unseen by the decoders, the new side changes call targets", text)

    def test_one_decoder_raises_no_false_alarm(self):
        for changes in "repack", "read-lines-off", "drop-heads":
            for option in "--old-decode", "--new-decode":
                self.compat(0, *sides(changes, changes, decoders=False), option, build(changes, "text"))

    def test_shared_faults_in_reading_and_writing_need_the_old_decoder(self):
        both = "repack,read-lines-off"
        report = self.report(1, *sides(both, both, decoders=False), "--new-decode", build(both, "text"))
        self.assertEqual(report["results"][0]["outcome"], "unjudged")
        for level in "meaning", "new-reads-old":
            self.assertEqual(report["levels"][level], {"held": 0, "broken": 0, "unjudged": 1})
        self.compat(0, *sides(both, both, decoders=False), "--old-decode", build(both, "text"))
        self.compat(0, *sides(both, both))

    def test_old_side_that_only_writes(self):
        self.inputs = "file/*,text/minimal"
        for status, new in (0, "none"), (1, "read-lines-off"), (1, "bump,forget-old"):
            levels = self.report(status, *sides("forget-old", new, decoders=False), "--new-decode", build(new, "text"),
                                 "--level", "new-reads-old", "--shrink", 0)["levels"]
            self.assertEqual(levels["new-reads-old"]["broken"], 2 * status)

    def test_swallowed_error(self):
        self.content, self.inputs = "main:30:1\n 1: x\n", "file/*,text/minimal"
        swallows = command("sh", "-c", '"$@"; true') + " sh " + build("none")
        self.assertIn("accepts a malformed input", self.compat(1, "--old", build("none"), "--new", swallows))

    def test_decoder_that_does_not_decode(self):
        words = sides("none", "bump", decoders=False)
        self.assertIn("cannot read what --new-decode writes", self.compat(1, *words, "--new-decode", build("bump")))
        self.assertIn("refuses its own output", self.compat(1, *words, "--new-decode", "false {in} {out}"))
        self.assertIn("--old-decode gives no profile", self.compat(2, *words, "--old-decode", "false {in} {out}"))

    def test_record_with_a_decoder(self):
        record = self.tmp / "record"
        self.compat(0, "--new", build("bump"), "--new-decode", build("bump", "text"), "--record", record)
        for status, change in (0, "bump,keep-order"), (1, "bump,drop-targets"), (1, "bump,repack"):
            self.compat(status, "--against", record, "--new", build(change), "--new-decode", build(change, "text"),
                        "--level", "meaning,new-reads-old")


class Damage(BuildsCase):
    inputs = "damaged/cut"
    ship = "--level", "meaning,new-reads-old"

    def test_cut_file_of_a_new_version(self):
        for layout in "bump", "bump,longer-header":
            self.assertIn("no worse than the old", self.compat(0, *sides("none", layout), *self.ship))
            self.assertIn("only the new side accepts its own output when that is cut",
                          self.compat(1, *sides("none", f"{layout},lenient-new"), *self.ship))

    def test_crash_on_a_corrupt_file(self):
        self.inputs = "damaged/corrupt"
        crashes = "bump,crash-damaged"
        self.assertIn("crashes on its own output when that is corrupt",
                      self.compat(1, *sides("none", crashes), *self.ship, "--keep", self.tmp))
        [kept] = self.tmp.glob("*.damaged")
        self.assertLess(support.run(CONVERTER, crashes, "text", kept, self.tmp / "out").returncode, 0)
        self.assertIn("as the old side does", self.compat(0, *sides(crashes, crashes + ",chatter")))


class Report(FileCase):
    def test_new_layout_under_the_old_version(self):
        for change, decoders in ("longer-header", True), ("longer-header", False), ("repack", True):
            text = self.compat(1, *sides("none", change, decoders), "--shrink", 0)
            self.assertIn("the layout of raw103 changed, but not its version number", text)
            self.assertNotIn("does not conform", text)
        for change in "drop-targets", "pad", "bump,longer-header":
            self.assertNotIn("the layout of", self.compat(1, *sides("none", change), "--shrink", 0))

    def test_each_broken_rule_says_what_was_found(self):
        def appending(lines):
            return command("sh", "-c", f'{{ cat "$0"; printf "{lines}"; }} >"$1"', "{in}", "{out}")
        text = self.compat(1, "--old", appending(" 2: 0\\n"), "--new", appending(" 2: 0\\nmain:0:0\\n"), "--shrink", 0)
        self.assertRegex(text, r"nonconforming: .*repeated at line 5.* \[DUP-FUNCTION\]")

    def test_rare_reasons_for_skipping(self):
        self.inputs = "text/contexts,profile/compact/hash-1,text/minimal,raw103/cut*,text/cut*"
        self.content = "[a:1 @ b]:1:1\n"
        text = self.compat(0, *sides("lenient-binary", "lenient-binary,accept-more"),
                           "--only", "file/*,profile/*/name-w*")
        self.assertRegex(text, r"\nskipped \d+( \(1 of your files\))?: \w")

    def test_listings_side_by_side(self):
        text = self.compat(1, *sides("none", "repack"))
        self.assertRegex(text, r"\n +old +\| new\n +line uleb 1 +\| line uleb 1\n"
                               r" +> discriminator uleb 1 +\| discriminator uleb 2\n")
        self.assertIn("    | main:30:1\n    |  1.1: 10\n  meaning", text)

    def test_many_causes_fit_a_screen(self):
        self.inputs = "generated/?,shuffled/?,text/tab*"
        words = *sides("drop-heads", "bump,keep-order,drop-zeros,cut-suffixes,lenient-text,forget-old"), "--shrink", 0
        self.assertLessEqual(self.compat(1, *words).count("\n"), 40)
        annotations = self.compat(1, *words, "--report", "github").splitlines()
        self.assertIn(len(annotations), range(3, 11))
        self.assertTrue(all(line.startswith("::error title=") for line in annotations))

    def test_skips_are_explained(self):
        self.content, self.inputs = "[a:1 @ b]:1:1\n", "file/*,text/minimal"
        self.assertRegex(self.compat(0, *sides("none", "none")),
                         r"skipped 1 \(1 of your files\), such as file/.*: both sides fail on it: .*unknown feature")

    def test_progress_on_a_terminal(self):
        slow = command(sys.executable, "-c", "import shutil, sys, time; time.sleep(0.8); shutil.copy(*sys.argv[1:])",
                       "{in}", "{out}")
        screen, terminal = pty.openpty()
        subprocess.run([support.SPROF42, "compat", "--old", "cp {in} {out}", "--new", slow, "--level", "bytes",
                        "--only", "text/minimal", "--timeout", "60"], stdout=terminal, stderr=terminal, check=True)
        self.assertRegex(os.read(screen, 1 << 16), rb"compat: \d+%")
        os.close(screen)
        os.close(terminal)


class Approvals(FileCase):
    def gate(self, status, old, new, *options, decoders=True):
        return self.compat(status, *sides(old, new, decoders), "--approvals", self.tmp / "approved", *options)

    def test_one_line_approves_one_change(self):
        self.assertIn("an empty file will do", self.gate(2, "none", "bump"))
        (self.tmp / "approved").write_text("")
        [line] = re.findall(r"^  (.* \[\w{16}\])$", self.gate(1, "none", "bump"), re.M)
        self.assertTrue(line.startswith("the old side refuses the new output; version 103 became 120 ["))
        (self.tmp / "approved").write_bytes(f"\ufeff# Changes\r\n\r\n  {line}  # to make room".encode())
        self.assertIn("this change is approved", self.gate(0, "none", "bump"))
        self.gate(1, "none", "bump,drop-targets")
        self.gate(0, "bump", "bump")
        self.gate(1, "bump", "bump,drop-targets")
        self.gate(0, "bump", "bump,drop-targets", "--approve")
        self.gate(0, "bump", "bump,drop-targets")
        self.gate(0, "none", "bump")

    def test_the_same_words_do_not_approve_another_loss(self):
        self.content = "main:30:1\n 1: 10 a:4 b:3 c:2 d:1\n"
        self.gate(0, "none", "three-targets", "--approve", "--level", "meaning")
        self.assertIn("another digest", self.gate(1, "none", "drop-targets", "--level", "meaning"))

    def test_a_line_cannot_understate_its_change(self):
        self.gate(0, "none", "bump,drop-targets", "--approve")
        file = self.tmp / "approved"
        file.write_text(file.read_text().replace("the new side changes call targets; ", ""))
        self.gate(1, "none", "bump,drop-targets")

    def test_what_was_not_judged_cannot_be_approved(self):
        self.assertIn("cannot be approved", self.gate(1, "none", "bump", "--approve", decoders=False))
        self.assertFalse((self.tmp / "approved").exists())

    def test_bad_input(self):
        (self.tmp / "approved").write_text("# fine\nall of it\n")
        self.assertIn('approved:2: found "all of it", expected a line as compat prints', self.gate(2, "none", "none"))
        self.assertIn("not both", self.gate(2, "none", "none", "--baseline", "known"))
        self.assertIn("needs --approvals", self.compat(2, *sides("none", "none"), "--approve"))


support.main()
