"""Faults that begin at a boundary of the encodings, planted around sprof42's converter and around llvm-profdata."""
import json

import support
from fixtures import command
from test_compat_effects import READERS, SOUND, spoiling

# Each awk program loses what lies past a limit, in the text that the converter is given.
LIMITS = {
    "functions": "/^[^ ]/ { n++ } n <= limit",
    "records": "/^[^ ]/ || ++n <= limit",
    "inlinees": "/^ [^ ]/ { n++ } n <= limit",
    "targets": "NF > limit + 2 { NF--; $0 = \" \" $0 } 1",
    "vtables": "/vtables/ && NF > limit + 2 { NF--; $0 = \" \" $0 \" \" } 1",
    "depth": "match($0, /[^ ]/) <= limit + 1",
    "name": "{ sub(/[a-z]+:1$/, substr($3, 1, length($3) - 2 > limit ? limit : length($3) - 2) \":1\") } 1",
    "checksums": "!/CFGChecksum/ || ++n <= limit",
    "contexts": "/^[^ ]/ { n++ } n <= limit",
    "frames": "gsub(/ @ /, \" @ \") >= limit { sub(/[^[]* @ /, \"\") } 1",
}


class Sizes(support.Case):
    def causes(self, old, new, only, *options):
        done = support.run(support.SPROF42, "compat", "--old", old, "--new", new, "--only", only, "--timeout", 100,
                           "--report", "json", *(options or ("--shrink", 0, "--level", "meaning")))
        self.assertIn(done.returncode, (0, 1), done)
        return json.loads(done.stdout)["causes"]

    def limited(self, kind, limit):
        script = 'awk -v limit="$3" "$4" "$1" | "$0" convert --lossy --to ext103 - -o "$2"'
        return command("sh", "-c", script, support.SPROF42, "{in}", "{out}", limit, LIMITS[kind])

    def test_each_kind_has_its_onset(self):
        for kind in LIMITS:
            with self.subTest(kind):
                causes = self.causes(SOUND, self.limited(kind, 127), f"size/{kind}-256", "--level", "meaning")
                self.assertTrue(causes)
                self.assertLessEqual({cause["onset"] for cause in causes}, {127, 128})

    def test_each_kind_crosses_its_last_boundary(self):
        for kind, limit in [("records", 65535), ("inlinees", 65535), ("targets", 65535), ("vtables", 65535),
                            ("name", 65535), ("checksums", 16383), ("contexts", 16383), ("depth", 512),
                            ("frames", 512)]:
            with self.subTest(kind):
                self.assertTrue(self.causes(SOUND, self.limited(kind, limit), f"size/{kind}-????*"))
        for fault, only in [("offsets-of-14-bits", "size/checksums-17000"),
                            ("offsets-of-21-bits", "size/functions-66000"),
                            ("symbols-to-65535", "size/ext103-symbols-66000")]:
            with self.subTest(fault):
                self.assertTrue(self.causes(SOUND, spoiling(fault), only))

    def test_around_llvm_profdata(self):
        merge = command(support.llvm_profdata("22"), "merge", "--sample", "{in}", "-o", "{out}")
        plain, packed = merge + " --extbinary", merge + " --extbinary --compress-all-sections"
        for old, new, only, said in [
                (plain, plain + " --drop-profile-symbol-list", "ext103/symbol-list", "symbols"),
                (packed, spoiling("streams-to-64-kib", packed), "size/inlinees-66000", "does not conform"),
                (plain, spoiling("names-wrap", plain), "size/inlinees-66000", "DUP-NAME"),
                (plain, spoiling("no-uniq-flag", plain), "*uniq*", "the flag for unique names"),
                (plain, spoiling("offsets-to-127", plain), "size/functions-128", "the offset table")]:
            options = "--old-decode", merge + " --text", "--new-decode", merge + " --text", *READERS, "--shrink", 0
            with self.subTest(said):
                self.assertIn(said, " ".join(cause["cause"] for cause in self.causes(old, new, only, *options)))
                self.assertEqual(self.causes(old, spoiling("none", old), only, *options), [])


support.main()
