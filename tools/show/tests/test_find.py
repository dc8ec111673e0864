"""`show --find`, the names of hashes, and names that must stay inert in a log."""
import re
import resource
import subprocess

import support
import cli
from cli import MD5_OF_MAIN
from support import ROOT, SPROF42

# Of 2,000,000 samples, 99% are reached at the count 99,000 and 99.9999% at the count 5.
PROFILE = b"""\
main:1999000:1
 1: 1700000
 2: 99000 step:40 leaf:7
 3: run:200000
  4.1: step:200000
   1: 100000
   2: step:100000
    1: 100000
step:993:40
 1: 993
rare:7:1
 1: 5
 2: 1
 3: 1
"""


class Find(cli.Case):
    def found(self, glob, *options, source=PROFILE):
        result = self.json("show", "-", "--find", glob, *options, stdin=source)
        return {function["name"]: function for function in result["functions"]}

    def test_the_whole_answer(self):
        self.assertEqual(self.exits(0, "show", "-", "--find", "st?p", stdin=PROFILE)[0], """\
thresholds: hot from 99000, cold up to 5
symbol list: none

function: step
  10.05% of the counts; its largest count, 100000, is hot
   10.00%  inlined    main:3 > run:4.1 > step
    5.00%  inlined    main:3 > run:4.1 > step:2 > step
    0.05%  top-level  step
  called 40 times from main:2
""")

    def test_json(self):
        found = self.found("*")
        self.assertEqual({name: function["heat"] for name, function in found.items()},
                         {"main": "hot", "step": "hot", "run": "hot", "rare": "cold", "leaf": None})
        self.assertEqual(found["run"]["bodies"],
                         [{"kind": "inlined", "chain": "main:3 > run", "share": 10, "total": "200000"}])
        self.assertEqual(found["leaf"]["calls"], [{"chain": "main", "line": 2, "discriminator": 0, "count": "7"}])

    def test_top_limits_functions_and_places(self):
        found = self.found("*", "--top", "2")
        self.assertEqual((list(found), len(found["step"]["bodies"]), found["step"]["body_count"]),
                         (["main", "step"], 2, 3))
        text = self.exits(0, "show", "-", "--find", "*", "--top", "2", stdin=PROFILE)[0]
        self.assertRegex(text, "(?s)and 1 more place;.*and 3 more functions;")

    def test_contexts(self):
        source = b"[main:3 @ f]:30:0\n 1: 30\n[f]:10:0\n 1: 10\n[main]:60:0\n 1: 60\n"
        found = self.found("f", source=source)["f"]
        self.assertEqual((found["share"], [(body["kind"], body["chain"]) for body in found["bodies"]]),
                         (40, [("context", "main:3 @ f"), ("context", "f")]))

    def test_the_symbol_list(self):
        for options in ([], ["--md5"]):
            source = self.convert(PROFILE, "ext103", "--symbol-list", self.file("list", "rare\nrusty\n"), *options)
            found = self.found("r[au][rs]*", source=source)
            self.assertEqual({name: (item["in_symbol_list"], item["body_count"]) for name, item in found.items()},
                             {"rare": (True, 1), "rusty": (True, 0)})
            self.assertIn("never run", self.exits(0, "show", "-", "--find", "rusty", stdin=source)[0])
            self.assertIn("not in the symbol list", self.exits(0, "show", "-", "--find", "run", stdin=source)[0])

    def test_the_answer_with_ties_lists_and_leftovers(self):
        source = b"a:1000:0\n 1: 1000\nb:9:0\n 1: 0 c:1\n 2: 0 c:1\n 3: 0 c:1\n 4: 0 c:1\n 5: 0 c:1\n"
        source = self.convert(source, "ext103", "--symbol-list", self.file("list", "b\nd\n"))
        self.assertEqual(self.exits(0, "show", "-", "--find", "[b-d]", "--top", 3, stdin=source)[0], """\
thresholds: hot from 1000, cold up to 1000
symbol list: 2 names

function: b
  no counts
  in the symbol list
    0.00%  top-level  b

function: c
  no counts
  not in the symbol list
  called 1 time from b:1
  called 1 time from b:2
  called 1 time from b:3
  and 2 more callers; --top N shows more

function: d
  no counts
  in the symbol list only, so clang takes it as never run
""")

    def test_the_empty_name_of_a_gcc_file_is_no_function(self):
        self.assertCountEqual(self.found("*", source=self.convert(PROFILE, "gcov2")), self.found("*"))

    def test_no_match(self):
        self.assertIn("matches 'ste'", self.exits(1, "show", "-", "--find", "ste", stdin=PROFILE)[1])
        self.exits(2, "show", "-", "--find", "a", "--function", "a")

    def test_the_thresholds_are_those_that_the_file_stores(self):
        self.assertEqual(self.json("info", "-", stdin=PROFILE)["thresholds"], {"hot": "99000", "cold": "5"})
        # LLVM 8 left inlinees out of the summary, and the compiler believes it.
        text = b"f:1000:0\n 1: 3\n 2: g:997\n  1: 997\n"
        old = self.convert(b"f:3:0\n 1: 3\n", "raw103").split(b"\1f\0")[0]
        new = self.convert(text, "raw103")
        stored = old + new[new.index(b"\2f\0g\0"):]
        self.assertEqual([self.json("info", "-", stdin=source)["thresholds"]["hot"] for source in (new, stored)],
                         ["997", "3"])
        self.assertIn("thresholds hot from 3, cold up to 3\n", self.exits(0, "info", "-", stdin=stored)[0])


class Hashes(cli.Case):
    def setUp(self):
        super().setUp()
        self.hashed = self.file("hashed", self.convert(PROFILE, "ext103", "--md5"))

    def test_symbols_name_them_in_every_form(self):
        symbols, real = self.file("symbols", "main\nstep\nrun\nrare\nleaf\nother\n"), self.file("real", PROFILE)
        for options in ([], ["--top", "3"], ["--function", "step"], ["--find", "s*"]):
            self.assertEqual(self.exits(0, "show", self.hashed, "--symbols", symbols, *options),
                             self.exits(0, "show", real, *options))

    def test_a_program_names_those_that_it_has(self):
        names = [function["name"] for function in self.json("show", self.hashed, "--binary", SPROF42)["functions"]]
        self.assertEqual((names[0], names[1].isdigit()), ("main", True))
        self.assertEqual(self.json("show", self.hashed)["functions"][0]["name"], MD5_OF_MAIN)
        self.exits(2, "show", self.hashed, "--binary", self.hashed)

    def test_a_full_name_finds_its_hash_and_a_wildcard_says_that_it_cannot(self):
        self.assertIn("function: run\n  10.00%", self.exits(0, "show", self.hashed, "--find", "run")[0])
        self.assertIn("wildcards cannot match the 5 names", self.exits(1, "show", self.hashed, "--find", "r*")[1])

    def test_the_warning_counts_the_hashes_that_are_left(self):
        symbols = self.file("symbols", "run\nrun\nother\nrare\n")
        self.assertIn("the 3 names known", self.exits(0, "show", self.hashed, "--symbols", symbols, "--find", "r*")[1])
        self.assertEqual(self.exits(0, "show", self.hashed, "--find", "run")[1], "")

    def test_the_symbol_list_names_every_hash_that_it_can(self):
        source = self.convert(PROFILE, "ext103", "--md5", "--symbol-list", self.file("list", "main\nrun\n"))
        self.assertIn("  main:3 > run:4.1 > step\n", self.exits(0, "show", "-", "--find", "step", stdin=source)[0])

    def test_a_long_name_in_many_contexts_is_hashed_once(self):
        def limit():  # hashing it for each context took minutes
            resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
        for options in (["--function", "123"], ["--function", "123:1 @ 456"], ["--find", "123"], ["--find", "*z*z"]):
            done = subprocess.run([SPROF42, "show", ROOT / "tools/show/tests/contexts-long-name.afdo", *options],
                                  capture_output=True, preexec_fn=limit)
            self.assertEqual(done.returncode, 1, options)


def raw102(name):
    """One function with one sample, which also calls itself."""
    return bytes.fromhex("ffe5d0b1f4c994a853 66 01") + name + bytes.fromhex("00 00 00 01 01 01000101 0001 00")


class Logs(cli.Case):
    def test_no_command_lets_a_name_or_a_path_speak_to_ci_or_to_a_terminal(self):
        for name in (b"::error::x", b"  ::error::x", "\u3000::error::x".encode(), b":", b"a\n::error::x",
                     b"a\r::error::x", b"\x1b[31mx", b"a##[error]x", b"a##vso[task.complete]x"):
            path = name.decode()
            self.file(path, raw102(name))
            for words in (["show"], ["show", "--top", "1"], ["show", "--find", "*"], ["show", "--json"], ["info"],
                          ["check"], ["check", "--report", "json"], ["check", "--report", "junit"], ["dump"],
                          ["check", "--symbols", self.file("symbols", "main")],
                          ["diff", cli.CLEAN], ["diff", cli.CLEAN, "--similarity"],
                          ["convert", "--to", "gcov2", "--for", "llvm-22", "-o", "/dev/null"]):
                done = subprocess.run([SPROF42, *words, "--", path], cwd=self.tmp, capture_output=True)
                output = (done.stdout + done.stderr).decode()
                self.assertIsNone(re.search(r"(?m)^\s*::|[\x1b\r]|##[a-z]*\[", output), (name, words, output))
                self.assertIn(done.returncode, (0, 1), output)

    def test_ordinary_names_keep_their_bytes(self):
        for name in ("ns::f(int) const", "größe", "a\\b", "julia_##f#1[x]", "-[Class method:]"):
            self.assertIn(f"Function: {name}: 1,", self.exits(0, "show", "-", stdin=raw102(name.encode()))[0])


if __name__ == "__main__":
    support.main()
