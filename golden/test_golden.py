"""The codec against files that named tools wrote from our inputs. No other program is needed."""
import csv

import support
from peers import meaning
from support import SPROF42

GOLDEN = support.ROOT / "golden"
with open(GOLDEN / "MANIFEST.tsv", newline="") as manifest:
    ROWS = list(csv.DictReader(manifest, delimiter="\t"))
PROFILES = [row for row in ROWS if row["format"] != "-"]

# llvm-profdata's options in our words. We always write vtable counts.
OPTIONS = {
    "merge": [], "-sample": [], "-text": [], "-binary": [], "-extbinary": [], "-extbinary-write-vtable-type-prof": [],
    "-sample-profile-format-version=104": [],
    "-use-md5": ["--md5"], "-compress-all-sections": ["--compress"], "-gen-partial-profile": ["--partial"],
    "-split-layout": ["--split"], "-profile-isfs": ["--fs"],
    "-prof-sym-list=symbols.txt": ["--symbol-list", GOLDEN / "inputs" / "symbols.txt"],
}


def source(row):
    return GOLDEN / "inputs" / row["input"]


def is_hashed(row):
    return row["format"] == "compact" or "-use-md5" in row["arguments"]


class Golden(support.Case):
    def each(self, rows, check):
        self.assertTrue(rows)
        for row in rows:
            with self.subTest(row["file"]):
                check(row, GOLDEN / row["file"])

    def convert(self, path, to, *options, stdin=b""):
        return self.ok(SPROF42, "convert", path, "--to", to, "-o", "-", *options, stdin=stdin)

    def unmended(self, path, to):
        """summed.prof has a line that every reader of gcov1 misreads, which only --preserve lets through."""
        if to != "gcov1":
            return self.convert(path, to)
        return self.convert("-", to, "--preserve", stdin=self.convert(path, "gcov2"))

    def test_manifest_lists_every_file(self):
        present = {str(path.relative_to(GOLDEN)) for path in GOLDEN.glob("*/*") if path.parent.name != "inputs"}
        self.assertEqual(present, {row["file"] for row in ROWS})
        self.assertEqual(set(GOLDEN.glob("inputs/*.prof")), {source(row) for row in ROWS})

    def test_every_file_conforms_in_its_format(self):
        def check(row, path):
            canonical = row["file"].startswith(("llvm-22/", "llvm-23/", "sprof42/"))
            report = self.ok(SPROF42, "check", "--format", row["format"], *["--strict"] * canonical, path)
            self.assertNotIn(b"warning", report)
        self.each(PROFILES, check)

    def test_every_file_means_its_input(self):
        def check(row, path):
            text = source(row).read_bytes()
            shown = meaning.from_show(self.ok(SPROF42, "show", path), contexts=text.startswith(b"["))
            self.assertEqual(shown, meaning.parse(meaning.without_attributes(text), is_hashed(row)))
        self.each(PROFILES, check)

    def test_binary_to_model_to_binary(self):
        def check(row, path):
            view = meaning.sections if "-compress" in row["arguments"] else bytes
            self.assertEqual(view(self.convert(path, row["format"], "--preserve")), view(path.read_bytes()))
        self.each([row for row in PROFILES if row["format"] not in ("text", "compact", "gcov704")], check)

    def test_real_names_convert_back_to_the_input(self):
        def check(row, path):
            flagged = any(word in row["arguments"] for word in ("-sym-list", "-partial", "-isfs"))
            self.assertEqual(self.convert(path, "text", *["--lossy"] * flagged), source(row).read_bytes())
        self.each([row for row in PROFILES if not is_hashed(row) and row["format"][:4] != "gcov"], check)

    def test_text_to_binary_to_text(self):
        for path in sorted(GOLDEN.glob("inputs/*.prof")):
            line_based = path.stem in ("example", "classic", "names", "summed", "fs")
            summed = path.stem in ("example", "summed")
            for to in ["ext103", "ext104"] + ["raw102", "raw103"] * line_based + ["gcov1", "gcov2", "gcov3"] * summed:
                with self.subTest(path.name, to=to):
                    self.assertEqual(self.convert("-", "text", stdin=self.unmended(path, to)), path.read_bytes())

    def test_we_write_what_llvm_22_and_23_wrote(self):
        def check(row, path):
            options = [option for word in row["arguments"].split() for option in OPTIONS[word]]
            ours, theirs = self.convert(source(row), row["format"], *options), path.read_bytes()
            if "--md5" in options:
                ours = meaning.without_uniq_flag(ours)
            if row["format"].startswith("ext") and ("--compress" in options or meaning.sections(theirs)[-1][2]):
                ours, theirs = meaning.sections(ours), meaning.sections(theirs)
            self.assertEqual(ours, theirs)
        self.each([row for row in PROFILES if row["file"].startswith(("llvm-22/", "llvm-23/"))], check)

    def test_we_show_what_llvm_22_showed(self):
        self.each([row for row in ROWS if row["format"] == "-"],
                  lambda row, path: self.assertEqual(self.ok(SPROF42, "show", source(row)), path.read_bytes()))

    def test_we_still_write_what_our_earlier_releases_wrote(self):
        """This guards against change alone. The other tests say that these files are right."""
        self.each([row for row in ROWS if row["writer"] == "sprof42" and "SEED" not in row["arguments"]],
                  lambda row, path: self.assertEqual(self.unmended(source(row), row["format"]), path.read_bytes()))

    def test_our_version_1_is_that_of_autofdo_without_its_working_set(self):
        for stem in "example", "summed":
            theirs = (GOLDEN / "autofdo" / f"{stem}.gcov1").read_bytes()
            self.assertEqual((GOLDEN / "sprof42" / f"{stem}.gcov1").read_bytes(), theirs[:-128 * 12] + bytes(128 * 12))


support.main()
