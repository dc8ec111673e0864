"""Similarity, flattening and the thresholds equal those of llvm-profdata 22.

To compare on profiles of your own too, name their folder in SPROF42_PROFILES.
"""
import itertools
import json
import os
import random
import re
from pathlib import Path

import support
from peers import meaning, peer, randomtext
from support import SPROF42

FLAT = "-convert-sample-profile-layout=flat"


def next_week(text, seed):
    """The same program with other counts, and without some records and functions."""
    chance, lines, dropped = random.Random(seed), [], False
    for line in text.splitlines(keepends=True):
        if not line.startswith(b" "):
            dropped = bool(lines) and chance.random() < 0.1
        record = re.fullmatch(rb"( +[\d.]+: )(\d+)((?: .*)?\n)", line)
        if record and chance.random() < 0.5:
            line = b"%s%d%s" % (record[1], int(record[2]) * chance.choice((0, 0.5, 1.1, 3)), record[3])
        if not dropped and not (record and chance.random() < 0.1):
            lines.append(line)
    return b"".join(lines)


def levelled(text):
    """With counts of similar size, so that every function matters to the result."""
    return re.sub(rb"(?m)^( +[\d.]+: )(\d+)(?= |$)", lambda m: b"%s%d" % (m[1], int(m[2]) % 1009), text)


class Case(peer.Case):
    def setUp(self):
        super().setUp()
        self.tool = support.llvm_profdata("22")

    def their_similarity(self, a, b):
        """None where LLVM gives no figure."""
        found = re.search(rb"profile similarity: ([\d.]+)%", support.run(self.tool, "overlap", "-sample", a, b).stdout)
        return found and float(found[1])

    def our_similarity(self, a, b):
        return json.loads(self.ok(SPROF42, "diff", a, b, "--similarity", "--json"))["similarity"]

    def assert_similarity(self, a, b):
        # Both round to three decimals, and a tie may go either way.
        self.assertAlmostEqual(self.our_similarity(a, b), self.their_similarity(a, b), delta=0.0011, msg=(a, b))

    def their_flat(self, path):
        return self.theirs(self.tool, path, "-text", FLAT).read_bytes()

    def our_flat(self, path, *options):
        return self.ours(path, "text", "--flatten", *options).read_bytes()

    def assert_thresholds(self, path):
        shown = self.ok(self.tool, "show", "-sample", "-detailed-summary", "-function=none", path).decode()
        counts = {share: count for count, share in re.findall(r"count >= (\d+) account for ([\d.]+)", shown)}
        ours = json.loads(support.sprof42("show", path, "--find", "none", "--json").stdout)["thresholds"]
        self.assertEqual(ours, {"hot": counts["99"], "cold": counts["99.9999"]}, path)


class Generated(Case):
    def sources(self, seeds, kinds=randomtext.KINDS):
        for kind, seed in itertools.product(kinds, range(seeds)):
            yield self.put(f"{kind}-{seed}", levelled(randomtext.profile(seed, kind)))

    def test_similarity(self):
        for a in self.sources(3):
            b = self.put(f"{a.name}-next", next_week(a.read_bytes(), a.name))
            self.assertTrue(20 < self.their_similarity(a, b) < 99)
            self.assert_similarity(a, b)
            self.assert_similarity(self.ours(b, "ext103", "--md5", "--lossy"),
                                   self.ours(a, "ext103", "--md5", "--lossy"))

    def test_a_function_without_samples_on_one_side_is_half_alike(self):
        self.assert_similarity(self.put("a", b"f:1:0\n 1: 0\ng:5:0\n 1: 5\n"),
                               self.put("b", b"f:5:0\n 1: 5\ng:5:0\n 1: 5\n"))

    def test_flattening(self):
        for source in self.sources(3, [kind for kind in randomtext.KINDS if kind != "vtables"]):
            with self.subTest(source.name):
                self.assertEqual(self.our_flat(source), self.their_flat(source))

    def test_flattening_hashed_names(self):
        for source in self.sources(1, ("classic", "probes", "contexts")):
            hashed = self.ours(source, "ext103", "--md5")
            self.assertEqual(meaning.parse(self.our_flat(hashed, "--drop", "hashed")),
                             meaning.parse(self.their_flat(hashed)))

    def test_thresholds(self):
        for source in self.sources(1):
            self.assert_thresholds(source)
            self.assert_thresholds(self.ours(source, "ext103"))
        self.assert_thresholds(self.put("attribute-4", b"f:9:0\n 1: 5\n 2: g:900\n  1: 900\n  !Attributes: 4\n"))

    def test_a_name_that_only_the_symbol_list_has_is_taken_as_never_run(self):
        names = ("listed", "called", "trimmed", "unknown")
        profile = self.ours(self.put("p", b"main:9:1\n 1: 9 called:9\ntrimmed:1:1\n 1: 1\n"), "ext103",
                            "--keep-top", "1", "--symbol-list", self.put("symbols", b"listed\ncalled\ntrimmed\n"))
        module = "".join(f'define void @{name}() "use-sample-profile" {{ ret void }}\n' for name in names)
        compiled = self.ok(peer.need("opt-22"), "-S", "-passes=sample-profile", f"-sample-profile-file={profile}",
                           stdin=module.encode()).decode()
        for name in names:
            node = re.search(rf"@{name}\(.* !prof (!\d+)", compiled)[1]
            said = support.sprof42("show", profile, "--find", name).stdout
            self.assertEqual(b"never run" in said, f'{node} = !{{!"function_entry_count", i64 0}}' in compiled, name)
            self.assertEqual(b"never run" in said, name == "listed")


class Errata(Case):
    """Where LLVM 22 is wrong or gives no answer. docs/weekly.md lists these."""

    def test_it_does_not_match_real_names_with_their_hashes(self):
        real = self.put("real", b"f:9:0\n 1: 1\n 2: g:9\n  1: 9\n")
        hashed = self.ours(real, "ext103", "--md5")
        self.assertEqual((self.our_similarity(real, hashed), self.their_similarity(real, hashed)), (100, 0))

    def test_it_gives_no_similarity_without_samples_or_across_kinds(self):
        plain = self.put("plain", b"f:1:0\n 1: 1\n")
        for text, ours in ((b"f:0:0\n 1: 0\n", 0), (b"[f]:1:0\n 1: 1\n", 100),
                           (b"f:1:0\n 1: 1\n !CFGChecksum: 1\n", 0)):
            other = self.put("other", text)
            self.assertEqual((self.our_similarity(plain, other), self.their_similarity(plain, other)), (ours, None))

    def test_it_flattens_a_duplicated_body_twice(self):
        contexts = self.put("contexts", b"[main:2 @ foo]:1000:1000\n 1: 1000\n[main]:100:1\n 1: 100\n")
        nested = self.theirs(self.tool, contexts, "-text", "-convert-sample-profile-layout=nest",
                             "-generate-merged-base-profiles")
        self.assertIn(b"foo:1000:1000\n 1: 1000\n", self.our_flat(nested))
        self.assertIn(b"foo:2000:2000\n 1: 2000\n", self.their_flat(nested))

    def test_it_leaves_the_inlinees_of_contexts(self):
        source = self.put("nested", b"[f]:2:1\n 1: g:2\n  1: 2\n")
        self.assertEqual([b"\n  1: 2\n" in text for text in (self.our_flat(source), self.their_flat(source))],
                         [False, True])

    def test_it_flattens_only_one_bodys_vtable_counts(self):
        source = self.put("vtables", b"f:4:0\n 1: g:2\n  1: 2\n  1: vtables A:1\n 2: g:2\n  1: 2\n  1: vtables A:1\n")
        self.assertIn(b"vtables A:2", self.our_flat(source))
        self.assertIn(b"vtables A:1", self.their_flat(source))

    def test_it_flattens_bodies_with_different_checksums_into_one(self):
        source = self.put("stale", b"f:4:0\n 1: g:2\n  1: 2\n  !CFGChecksum: 7\n !CFGChecksum: 1\n"
                                   b"g:3:0\n 1: 3\n !CFGChecksum: 8\n")
        self.assertIn(b"g:5:5\n", self.their_flat(source))
        self.assertIn(b"LOSS-CHECKSUM", support.sprof42("convert", source, "--to", "text", "--flatten").stderr)


class Given(Case):
    """The golden inputs, and the profiles in SPROF42_PROFILES."""

    def setUp(self):
        super().setUp()
        folders = [peer.INPUTS, *map(Path, filter(None, [os.environ.get("SPROF42_PROFILES")]))]
        files = sorted(path for folder in folders for path in folder.rglob("*") if path.is_file())
        self.profiles = {}
        for path in files:
            done = support.sprof42("info", path, "--json")
            info = json.loads(done.stdout)
            if info["verdict"] == "conforms" and "llvm-22" in info["readers"] and 0 < int(info["samples"]) < 2**63:
                self.profiles[path] = info
        self.assertGreater(len(self.profiles), 3)

    def test_similarity_with_a_changed_copy_and_with_the_next_file(self):
        compared = 0
        for path, info in self.profiles.items():
            text = support.sprof42("convert", path, "--to", "text", "--lossy").stdout
            changed = self.put("changed", next_week(text, 1))
            if "hashed" in info["features"]:
                path = self.put("decimal", text)
            if self.their_similarity(path, changed) is not None:  # a tiny one may have lost all its samples
                self.assert_similarity(path, changed)
                compared += 1
        self.assertGreater(compared, 0.8 * len(self.profiles))
        for a, b in itertools.pairwise(self.profiles):
            kinds = [{"contexts", "probes", "hashed"} & set(self.profiles[path]["features"]) for path in (a, b)]
            if kinds[0] == kinds[1]:
                self.assert_similarity(a, b)

    def test_flattening(self):
        for path, info in self.profiles.items():
            duplicates = re.search(rb'"attributes": [4-7]', support.sprof42("show", path, "--json").stdout)
            nested_contexts = "contexts" in info["features"] and info["inlinees"]
            if "vtables" not in info["features"] and not duplicates and not nested_contexts:
                with self.subTest(path):
                    texts = [self.our_flat(path, "--lossy"), self.their_flat(path)]
                    if info["inlinees"]:  # LLVM takes those of the body that its hash table has first
                        texts = map(meaning.without_attributes, texts)
                    self.assertEqual(*map(meaning.parse, texts))

    def test_thresholds(self):
        for path in self.profiles:
            self.assert_thresholds(path)


support.main()
