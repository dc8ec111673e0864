"""The compiler as a second oracle: it loads functions through tables that llvm-profdata never reads."""
import re

import support
from peers import compilers, meaning, peer
from peers.compilers import numbers

PROBE = "-fpseudo-probe-for-profiling"
EXTENSIBLE = [[], ["--md5"], ["--compress"], ["--partial"], ["--symbol-list", peer.INPUTS / "symbols.txt"],
              ["--md5", "--compress"]]

# Probes 1, 2, 4 and 6 of `route` are its blocks, and 3, 5, 7 and 8 its calls.
ROUTE = """\
 1: 1000
 2: 900
 3: 900 work:900
 4: 100
 5: 100 rare:100
 6: 1000
 7: 1000 work:700 rare:300
"""
MIX = " 1: 1000\n 2: 250\n 3: 250 work:250\n 4: 750\n 5: 750 rare:750\n 6: 1000\n !CFGChecksum: {mix}\n"
PROBES = ("route:9000:1000\n" + ROUTE + " 8: mix:4000\n" + MIX.replace("\n ", "\n  ").replace(" 1:", "  1:", 1)
          + " !CFGChecksum: {route}\n")
CONTEXTS = ("[route]:6000:1000\n" + ROUTE + " 8: 1000 mix:1000\n !CFGChecksum: {route}\n"
            + "[route:8 @ mix]:4000:1000\n" + MIX + " !Attributes: 2\n")
# Functions that the program lacks come first, so that a wrong offset table would show.
OTHERS = "{}other{}:900000:5\n 1: 300\n"


class Cases(compilers.Case):
    formats = ["ext103"]

    def assert_applied(self, profile, *options):
        ir = self.ir(f"-fprofile-sample-use={profile}", *options)
        self.assertEqual(numbers(ir, r"define .*@route\("), [1000])
        self.assertEqual(numbers(ir, r"br i1 %cmp,"), [900, 100])
        self.assertEqual(numbers(ir, r"br i1 %tobool"), [750, 250])
        self.assertEqual(numbers(ir, r"call .*%next\("),
                         [0, 1000, meaning.md5(b"work"), 700, meaning.md5(b"rare"), 300])

    def extensible(self, *more):
        return [(to, flags) for to in self.formats for flags in [*EXTENSIBLE, *more]]

    def checksums(self):
        found = re.findall(r'= !{i64 -?\d+, i64 (\d+), !"(\w+)"}', self.ir(PROBE))
        return {name: checksum for checksum, name in found}

    def assert_each_applied(self, text, outputs, *options):
        source = self.put("route.prof", text)
        for to, flags in outputs:
            with self.subTest(to, flags=flags):
                self.assert_applied(self.ours(source, to, "--for", f"llvm-{self.release}", *flags), *options)

    def test_no_counts_appear_without_a_profile(self):
        self.assertNotIn("!prof", self.ir())

    def test_line_based(self):
        outputs = [("text", []), ("raw103", []), *self.extensible(["--split"])]
        self.assert_each_applied(OTHERS.format("", "").encode() + compilers.LINES, outputs)

    def test_probe_based(self):
        text = OTHERS.format("", "") + " !CFGChecksum: 1\n" + PROBES.format(**self.checksums())
        outputs = [("text", []), *self.extensible(["--split"])]
        self.assert_each_applied(text.encode(), outputs, PROBE)

    def test_probe_based_with_contexts(self):
        text = OTHERS.format("[", "]") + " !CFGChecksum: 1\n" + CONTEXTS.format(**self.checksums())
        self.assert_each_applied(text.encode(), [("text", []), *self.extensible()], PROBE)

    def test_unique_names_need_their_flag(self):
        unique = "-funique-internal-linkage-names", "-fno-inline"
        name, = set(re.findall(r"@(\w+\.__uniq\.\d+)", self.ir(*unique)))
        flagged = self.ours(self.put("mix.prof", f"{name}:1000:1000\n 1: 1000\n".encode()), "ext103")
        data = bytearray(flagged.read_bytes())
        data[18 + 32 + 12] = 0  # the high half of the name table's flags
        for profile, applied in (flagged, True), (self.put("unflagged", data), False):
            ir = self.ir(*unique, f"-fprofile-sample-use={profile}")
            self.assertEqual('"function_entry_count", i64 1000' in ir, applied)
            done = support.sprof42("check", "--for", f"llvm-{self.release}", profile)
            self.assertEqual(done.returncode == 0, applied)

    def test_hashed_unique_names_are_found(self):
        unique = "-funique-internal-linkage-names", "-fno-inline"
        name, = set(re.findall(r"@(\w+\.__uniq\.\d+)", self.ir(*unique)))
        ours = self.ours(self.put("mix.prof", f"{name}:1000:1000\n 1: 1000\n".encode()), "ext103", "--md5")
        for profile, applied in (ours, True), (self.put("llvm", meaning.without_uniq_flag(ours.read_bytes())), False):
            ir = self.ir(*unique, f"-fprofile-sample-use={profile}")
            self.assertEqual('"function_entry_count", i64 1000' in ir, applied)

    def test_a_name_with_a_dot_is_never_looked_up(self):
        """The symbol is pkg.route, but clang looks for pkg."""
        source = self.put("dotted.c", b'int route(int, int (*)(int)) __asm__("pkg.route");\n#include "route.c"\n')
        for name, applied in (b"pkg.route", False), (b"pkg", True):
            profile = self.put("dotted.prof", compilers.LINES.replace(b"route", name))
            ir = self.ir(f"-I{peer.HERE}", f"-fprofile-sample-use={profile}", source=source)
            self.assertEqual('"function_entry_count", i64 1000' in ir, applied)
            done = support.sprof42("check", "--for", f"llvm-{self.release}", profile)
            self.assertEqual((done.returncode, b"PORT-LOOKUP" in done.stdout), (0, False) if applied else (1, True))

    def test_calls_are_numbered_among_their_blocks(self):
        self.assertEqual(self.call_probes(), [(3, 2), (5, 2), (7, 1), (8, 2)])
