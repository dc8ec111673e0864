"""Faults in a writer of extensible files that leave the counts alone, and in files that only binary inputs have."""
import json
import sys
from pathlib import Path

import support
from fixtures import command, converter

SPOIL = Path(__file__).resolve().with_name("spoil.py")
SOUND = converter("--lossy", "--to", "ext103")
READERS = "--level", "meaning,old-reads-new,new-reads-old"


def spoiling(fault, writer=SOUND):
    script = f'"$@" && exec {command(sys.executable, "-IS", SPOIL, fault)} "$0" "$0"'
    return command("sh", "-c", script, "{out}") + " " + writer


class Effects(support.Case):
    def report(self, status, old, new, only, *options):
        done = support.sprof42("compat", "--old", old, "--new", new, "--only", only, "--max-memory", "none",
                               "--timeout", 60, "--report", "json", *options)
        self.assertEqual(done.returncode, status, done)
        return json.loads(done.stdout)

    def test_each_is_a_change_of_meaning_with_its_effect(self):
        for fault, only, items, effect in [
                ("no-uniq-flag", "ext103/unique-suffix-with-flag", "the flag for unique names", "applies nothing"),
                ("no-preinlined-flag", "text/preinlined", "the flag for pre-inlining", "inlining"),
                ("no-ordered-flag", "text/contexts", "the flag for ordered contexts", "clang 14"),
                ("no-partial-flag", "ext103/partial", "features", "marked as partial"),
                ("no-fs-flag", "ext103/discriminator-65536-with-flag", "features", "flow-sensitive"),
                ("no-symbols", "ext103/symbol-list", "symbols", "for cold"),
                ("no-offsets", "text/example", "the offset table", "silently applies nothing"),
                ("last-cutoff-only", "text/example", "the summary", "hot or cold")]:
            with self.subTest(fault):
                causes = self.report(1, SOUND, spoiling(fault), only, "--level", "meaning", "--shrink", 0)["causes"]
                [cause] = [cause for cause in causes if cause["outcome"] == "meaning"]
                self.assertEqual(cause["cause"], f"the new side changes {items}")
                self.assertIn(effect, cause["effect"])

    def test_mending_one_breaks_only_the_level_meaning(self):
        for fault, only in ("no-uniq-flag", "ext103/unique-suffix-with-flag"), ("last-cutoff-only", "text/example"):
            self.report(0, spoiling(fault), SOUND, only, "--level", "old-reads-new,new-reads-old")
            [cause] = self.report(1, spoiling(fault), SOUND, only, "--level", "meaning", "--shrink", 0)["causes"]
            self.assertIn("truer to the input", cause["cause"])

    def test_another_layout_or_format_has_the_same_meaning(self):
        for options in ("ext103", "--compress"), ("ext103", "--split"), ("ext104",), ("raw103",), ("text",):
            self.report(0, SOUND, converter("--to", *options), "text/example,ext103/unique-suffix-with-flag", *READERS)

    def test_refusing_compressed_files(self):
        picky = command("sh", "-c", '! "$0" info "$2" | grep -q compressed && exec "$0" "$@"') + " " + SOUND
        report = self.report(1, SOUND, picky, "ext103/*compress*,ext103/minimal", "--ignore", "malformed",
                             "--shrink", 0)
        self.assertEqual([cause["cause"] for cause in report["causes"]], ["only the new side refuses the input"])

    def test_only_formats_that_the_old_side_reads_are_fed(self):
        text_only = command("sh", "-c", 'grep -qI . "$2" && exec "$0" "$@"') + " " + SOUND
        results = self.report(0, text_only, SOUND, "*/minimal", "--level", "bytes")["results"]
        self.assertEqual([row["id"] for row in results], ["text/minimal"])
        record = self.tmp / "record"
        self.ok(support.SPROF42, "compat", "--new", SOUND, "--record", record, "--only", "ext103/symbol-list",
                "--max-memory", "none")
        done = support.sprof42("compat", "--against", record, "--new", spoiling("no-symbols"), "--max-memory", "none",
                               "--only", "ext103/symbol-list")
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"changes symbols", done.stdout)
        self.assertIn(b"formats of the valid inputs: ext103\n", done.stdout)

    def test_the_size_at_which_a_fault_begins(self):
        report = self.report(1, SOUND, spoiling("offsets-to-127"), "size/functions-128", "--level", "meaning")
        self.assertEqual({cause["onset"] for cause in report["causes"]}, {128})

    def test_a_fault_of_any_size_is_shrunk_as_usual(self):
        report = self.report(1, SOUND, spoiling("no-offsets"), "size/records-128", "--level", "meaning")
        self.assertEqual({(cause.get("onset"), cause["shrunk"]) for cause in report["causes"]}, {(None, "main:1:1\n")})


if __name__ == "__main__":
    support.main()
