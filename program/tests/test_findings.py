"""The figures and words in which `check` reports a fit, and what its gate makes of them. See described.py."""
import cli
import described
import support
from described import as_text

EXIST = "% of the totals are in functions that exist in the program"


class Match(described.Case):
    def test_the_share_and_its_parts(self):
        probes = "f p1 p2:g #7 #6; g p1 #8"
        for program, profile, expected in (
            ("f 1", "f{1}", f"100.00{EXIST} (1 of 1 function)"),
            ("f 1; g 1", "f{1=40} g{1=30} a{1=20} b{1=10} c{1=0}", f"70.00{EXIST} (2 of 4 functions)"),
            ("f 1", "[f]{1=30} [a:1@f]{1=30} [a]{1=15} [f:1@a]{1=25}", f"60.00{EXIST} (1 of 2 functions)"),
            ("f 1", "f{1=70 1:a{1=5 2:c{1=15}} 2:b{1=10}}",
             f"70.00{EXIST} (1 of 1 function); 30.00% are in inlinees that it lacks"),
            ("f 1; g 1", "f{1:a{1=15} 2:b{1=15} total=20} g{1=80}",
             f"80.00{EXIST} (2 of 2 functions); 20.00% are in inlinees that it lacks"),
            ("f 1", "f{1=60} a{1=10 2=10 1:b{1=5 2=15} total=0}", f"60.00{EXIST} (1 of 2 functions)"),
            ("f 1; g.a 1; h.a 1", "f{1=70} g.a{1=20} h.a{1=10}", f"100.00{EXIST} (3 of 3 functions); 30.00% are under "
             "suffixed names that the compiler does not look up, which --for lists"),
            (probes, "f{1=50 2:g{1=20 #9} #7} g{1=10 #9} a{1=20 #7}",
             f"80.00{EXIST} (2 of 3 functions), and 50.00% in those that are not stale"),
            ("f 1 !incomplete", "f{1=60>a>b} a{1=15} b{1=5} c{1=20}", f"75.00{EXIST}; that leaves out 20.00% whose "
             "functions it may have inlined, as it is incomplete"),
            ("f 1 !unreadable", "a{1}", "no function of the profile has a symbol in the program; that leaves out "
             "100.00% whose functions it may have inlined, as it is unreadable"),
            ("f p1", "f{1 #7}", f"100.00{EXIST} (1 of 1 function); checksums were not compared, which needs a --binary "
             "with .pseudo_probe_desc"),
        ):
            self.assertEqual(self.check(program, profile).said("MATCH-SHARE"), [expected], profile)

    def test_a_function_that_is_called_anywhere_may_have_been_inlined(self):
        for profile in "f{1:a{1}} a{1}", "f{1:z{1}} z{1}", "f{1=50 2=50>a} a{1}", "f{1=50 2:f{1=50>z}} z{1}":
            self.assertEqual(self.check("f -lines !incomplete", profile).report["match"],
                             {"percent": 100, "missing_functions": 0, "stale_functions": 0, "unknown_percent": 50})
        self.assertEqual(self.check("f -lines !incomplete", "f{1} a{1}").report["match"],
                         {"percent": 50, "missing_functions": 1, "stale_functions": 0})

    def test_an_inlinee_is_missing_only_if_its_caller_would_show_it(self):
        for program, profile, percent in (
                ("f 1", "f{1:a{1}}", 0), ("f 1 !incomplete", "f{1:a{1}}", 0), ("f 1 !unreadable", "f{1:a{1}}", 100),
                ("f 1 -start", "f{1:a{1}}", 100), ("f -lines p1 #7", "f{1:a{1} #7}", 0), ("f 1>a", "f{1:a{1}}", 100),
                ("f 1 +unmangled-callee", "f{1:_Z1av{1}}", 100), ("f 1 +unmangled-callee", "f{1:a{1}}", 0),
                ("f 1>a", "f{1:a{1:b{1}}}", 0), ("f 1>a !incomplete", "f{1:a{1:b{1}}}", 100),
                ("f 1:g; g.llvm.1 1", "f{1:g.llvm.1{1}}", 100)):
            self.assertEqual(self.check(program, profile).report["match"]["percent"], percent, (program, profile))
        named = self.check("f 1:g; g.llvm.1 1", "f{1:g.llvm.1{1}}", release="llvm-22")
        self.assertEqual(named.report["match"]["percent"], 0)

    def absentees(self, *arguments):
        return [(item["rule"], item["severity"], item["function"], item["count"], item["message"])
                for item in self.check(*arguments).report["findings"]
                if item["rule"] in ("MATCH-MISSING", "MATCH-STALE")]

    def test_the_missing_and_the_stale_are_listed_apart(self):
        missing = ("% of the totals, but no function of the program matches; likely cause: the profile is of a "
                   "different binary or version")
        stale = "% of the totals, but stale: the checksum is 9, and in the program "
        self.assertEqual(
            self.absentees("f p1 #7; g p1 #8", "[f]{1=15 #9} [a:1@f]{1=25 #9} [a]{1=10 #1} [f:1@a]{1=20 #1} "
                           "[g]{1=20 #9} [b]{1=10 #1}"),
            [("MATCH-MISSING", "warning", "a", 1, "30.00" + missing),
             ("MATCH-MISSING", "warning", "b", 1, "10.00" + missing),
             ("MATCH-STALE", "warning", "f", 1, f"40.00{stale}7"),
             ("MATCH-STALE", "warning", "g", 1, f"20.00{stale}8")])

    def test_ten_are_listed_and_under_1_percent_in_all_as_notes(self):
        listed = self.absentees("f 1", " ".join(f"a{n}{{1={n}}}" for n in range(1, 15)))
        self.assertEqual([item[2:4] for item in listed], [(f"a{n}", 1) for n in range(14, 4, -1)] + [("a4", 4)])
        for rest, severity in (198, "warning"), (199, "note"):
            listed = self.absentees("f 1", f"f{{1={rest}}} a{{1=1}} b{{1=1}}")
            self.assertEqual([item[1] for item in listed], [severity] * 2)

    def test_likely_causes(self):
        for program, profile, cause in (
                ("f.a 1; f.b 1", "f{1}", "the compiler cuts its name at the first dot, and then does not find it"),
                ("f 1 !stripped", "a{1}", "the binary is stripped"),
                ("f 1 !incomplete", "a{1}", "the profile is of a different binary or version"),
                ("f 1", "f{1} a{1}", "the profile is of a different binary or version"),
                ("f 1 !incomplete", "f{1} a{1}", "which only --binary with debug information can show"),
                ("_Z1fi 1", "_Z1fl{1}", "its signature has changed; the program has _Z1fi"),
                ("_Z1fi 1", self.hashed("f{1}"), "the name is demangled; the program has _Z1fi")):
            (message,) = self.check(program, profile, release="llvm-22").said("MATCH-MISSING")
            self.assertTrue(message.endswith(cause), message)

    def test_only_a_mangled_name_blames_a_demangled_list(self):
        symbols = self.file("symbols", "g(int)\n")
        for profile, blamed in (b"f:1:1\n", False), (b"_Z1fi:1:1\n", True), (self.hashed("f{1}"), True):
            output, _ = self.exits(1, "check", "-", "--symbols", symbols, stdin=profile)
            self.assertEqual("nm without -C" in output, blamed)


class Usable(described.Case):
    def test_the_share_and_its_parts(self):
        lines, built = "compared names, inline paths and line offsets", "llvm-22, which built the program"
        for program, profile, release, expected in (
            ("f 1", "f{1=2 9=1}", None, f"66.66% of the record counts are usable by {built}; {lines}"),
            ("f p1 #7", "f{1 #7}", "llvm-14", "100.00% of the record counts are usable by llvm-14; compared names, "
             "inline paths, probe ids and checksums"),
            ("f 1", "f{1 #7}", "llvm-14", "0.00% of the record counts are usable by llvm-14; compared names, and "
             "whether the build has probes"),
            ("f 1 +zero; g -lines !incomplete", "f{1=45 9=15 -100=20} g{1=20}", None,
             f"75.00% of the record counts that could be judged are usable by {built}; {lines}; left out 20.00% at "
             "source line 0; 25.00% could not be judged: it is incomplete"),
            ("f -lines !incomplete", "f{1}", "gcc-13",
             "the share that is usable by gcc-13 is unknown: it is incomplete"),
            ("f -lines !incomplete; g 1", "f{1}", None,
             f"the share that is usable by {built}, is unknown: it is incomplete"),
        ):
            self.assertEqual(self.check(program, profile, release=release).said("MATCH-USABLE"), [expected])

    def test_the_compiler_is_that_of_the_greatest_totals(self):
        program = "a 1 llvm=14; b 1 llvm=14; c 1 gcc=14; d 1 llvm=19; e 1..9 llvm=18; bare -lines gcc=12"
        for profile, compiler in (("a{1=3} b{1=3} c{1=5} bare{1}", "llvm-14"), ("a{1=3} b{1=3} c{1=7}", "gcc-14"),
                                  ("a{1=3} c{1=3} d{1=4}", "llvm-19"), ("a{1=0}", "llvm-18"), ("gone{1}", "llvm-18")):
            self.assertEqual(self.check(program, profile).report["usable"]["compiler"], compiler, profile)

    def test_otherwise_it_is_one_that_reads_the_format(self):
        for to, compiler in ("gcov2", "gcc-12"), ("gcov3", "gcc-16"), ("ext103", "llvm-23"):
            usable = self.check("f 1 llvm=99", self.convert(as_text("f{1}").encode(), to)).report["usable"]
            self.assertEqual(usable, {"percent": 100, "unknown_percent": 0, "compared": "lines", "compiler": compiler,
                                      "compiler_from": "assumption"})

    def test_an_example_names_the_first_wrong_step_of_its_path(self):
        program = "f 1 2:g -3:g; g 1 @50,1,b.h; n 1 @0,1,n.c; u 1 @9,1,?; bare 1:g -lines"
        for profile, example in (
                ("f{7.2}", "f:7.2 (a.c:107, count 100)"), ("f{-9}", "f:65527 (a.c:91, count 100)"),
                ("f{7.2:g{9}}", "f:7.2 > g (a.c:107, count 100)"), ("f{-3:g{9}}", "g:9 (b.h:59, count 100)"),
                ("f{2:g{9:f{1}}}", "g:9 > f (b.h:59, count 100)"), ("u{7}", "u:7 (count 100)"),
                ("n{-9}", "n:65527 (n.c, count 100)"), ("f{1 total=0}", "f (a.c:100, count 100)"),
                ("n{1 total=0}", "n (n.c, count 100)"), ("f{2:g{1 total=0}}", "f:2 > g (a.c:102, count 100)"),
                ("[gone:1@g]{1}", "gone (count 100)")):
            self.shares((program, profile, "100" if "gone" in profile else "0", f"; hottest: {example}"))
        self.shares(("f p1 #7", "f{9 #7}", "0", "; hottest: f:9 (a.c:100, count 100)"))

    def test_the_three_hottest_functions_give_one_example_each(self):
        program = "; ".join(f"{name} 1 @0,1,?" for name in "abcde")
        for profile, examples in (
                ("a{300=1 600=9 900=9} b{700=8}", "a:600 (count 9), b:700 (count 8)"),
                ("a{700=1 1=90} b{700=2 1=70} c{700=3 1=50} d{700=4 1=30} e{700=2 1=10}",
                 "d:700 (count 4), c:700 (count 3), b:700 (count 2)"),
                ("a{700=5 1=90} b{700=5 1=70} c{700=5 1=50} d{700=5 1=30}",
                 "a:700 (count 5), b:700 (count 5), c:700 (count 5)")):
            (message,) = self.check(program, profile, "--min-usable=100").said("FIT-UNEXPLAINED")
            self.assertEqual(message.partition("; hottest: ")[2], examples)
        (message,) = self.check(program, self.hashed("a{300=1 600=9} b{700=8}")).said("FIT-UNEXPLAINED")
        self.assertRegex(message, r"hottest: \d+:600 \(count 9\), \d+:700 \(count 8\)$")

    def test_a_cause_says_whose_the_loss_is_and_what_becomes_of_the_counts(self):
        for program, profile, rule, expected in (
            ("f 1; g 1", "[f]{1=50} [f:9@g]{1=20} [g:9@f]{1=10} [g]{700=20}", "FIT-UNEXPLAINED",
             "for no cause that was tried; the compiler still gives 30.00% to the last function's own body; hottest"),
            ("f 0..3 1..3.1", "f{0..3}", "FIT-DISC-DROPPED", "has no discriminator; the loss is the producer's"),
            ("f 1 1.3", "f{1=99999 1.6=1}", "FIT-DISC-ENCODED", "under 0.01% of the record counts fit only if"),
        ):
            self.assertIn(expected, *self.check(program, profile).said(rule))

    def test_each_function_has_the_cause_of_its_hottest_loss(self):
        def listed(program, profile):
            return [tuple(item.values()) for item in
                    self.check(program, profile, "--by-function").report["usable"]["by_function"]]

        program = "f 1 2:g 3:g -discriminators +zero; g 1; h 1"
        for lost, cause in (19, "FIT-UNEXPLAINED"), (20, "FIT-UNEXPLAINED"), (21, "FIT-TOTAL-ZERO"):
            self.assertEqual(
                listed(program, f"f{{1=90 1.1=30 1.2=30 -100=9 2:g{{700=20}} 3:g{{1={lost} total=0}}}} h{{1=0}} "
                                f"g{{1={60 - lost} 1>h}}"),
                [("g", "180", int((160 - lost) / 180 * 10000) / 100, 0, cause), ("f", "150", 100, 40, None)])
        self.assertEqual(listed("f -lines", "f{1} gone{1=9}"),
                         [("f", "100", None, 100, None), ("gone", "9", None, 100, None)])
        most = 2**64 - 1
        self.assertEqual(listed("main 1 2", self.hashed(f"main{{1={most} 2=9 total=1}}")),
                         [(cli.MD5_OF_MAIN, str(most), 100, 0, None)])

    def test_each_function_in_each_form(self):
        lines = ["P: function f: count 200, 50.00% usable, 25.00% unknown [FIT-UNEXPLAINED]",
                 "P: function g: count 100, 100.00% usable, 0.00% unknown"]
        for form, expected in ("text", lines), ("github", ["::notice::" + line.replace("%", "%25") for line in lines]):
            _, output = self.printed("f 1 -discriminators; g 1", "f{1 1.1=50 700=50} g{1}", "--by-function",
                                     "--report", form)
            self.assertEqual(output.splitlines()[-3:-1], expected)


class Content(described.Case):
    def severities(self, rule, *arguments, **release):
        return {item["severity"] for item in self.check(*arguments, **release).report["findings"]
                if item["rule"] == rule}

    def test_start_up_code(self):
        checked = self.check("f 1", "_start{1=20 2=10 3:f{1=20}} _dl_a{1=40} _star{1=10}")
        self.assertEqual(checked.said("FIT-START-UP"),
                         ["90.00% of the record counts are in start-up code, which runs before main"])

    def test_totals_of_0_are_a_note_below_1_percent(self):
        """Each profile has 4 counts in or under such bodies."""
        for zero in ("1:g{1=4 total=0}", "1:g{1=1 total=0} 2:g{1=3 total=0}",
                     "1:g{1=1 1:g{1=1 total=0} 2:g{1=2} total=0}"):
            for rest, severity in (296, "warning"), (297, "note"):
                profile = f"f{{1={rest} {zero} 3:g{{1}}}}"
                self.assertEqual(self.severities("TOTAL-ZERO", "f 1", profile), {severity}, profile)

    def test_names_that_are_never_looked_up_count_only_where_the_share_is_unknown(self):
        profile = "f{1=95} g.cfi{1=3} h.cfi{1=2}"
        for program, severity, costs in ("f 1", "note", []), ("f -lines", "warning", ["PORT-LOOKUP costs 5.00%"]):
            self.assertEqual(self.severities("PORT-LOOKUP", program, profile, release="llvm-22"), {severity})
            said = self.check(program, profile, release="llvm-22").said("GATE-CAUSE")
            self.assertEqual([message.partition(" of the")[0] for message in said], costs)
        for floor in "--min-match=1", "--min-usable=1":
            self.assertEqual(self.check("f -lines", profile, floor, release="llvm-22").said("GATE-CAUSE"), [])

    def test_a_release_that_is_only_assumed_need_not_read_the_file(self):
        for release, severities in (22, {"note"}), (99, set()):
            self.assertEqual(self.severities("PORT-LOOKUP", f"f 1 llvm={release}", "f{1} g.cfi{1}"), severities)

    def test_a_report_only_warns_of_a_format_that_the_builder_cannot_read(self):
        for options, status in ("--min-usable=0", 0), ("--min-usable=1", 1), ("--min-usable=0 --for=gcc-13", 1):
            self.assertEqual(self.printed("f 1", "f{1}", *options.split(), built_by="gcc-13")[0], status, options)


class Gate(described.Case):
    def gates(self, *rows, release=None):
        """A row has a program, a profile, options, the exit status, and the start of each finding of the gate."""
        for program, profile, options, status, *starts in rows:
            with self.subTest(program=program[:80], profile=profile[:80], options=options):
                checked = self.check(program, profile, *options.split(), release=release)
                said = [item["message"] for item in checked.report["findings"]
                        if item["class"] in ("gate", "unsupported")]
                self.assertEqual((checked.status, len(said)), (status, len(starts)), said)
                self.assertEqual([message[:len(start)] for message, start in zip(said, starts)], starts)

    def test_a_floor_is_decided_only_if_the_unknown_counts_cannot_change_it(self):
        usable = "f 1; g -lines !incomplete", "f{1=60 700=20} g{1=20}"
        undecided = "% of the record counts are usable cannot be decided, as 20.00% cannot be judged: it is incomplete"
        self.gates((*usable, "--min-usable 60", 0), (*usable, "--min-usable 60.01", 3, "whether 60.01" + undecided),
                   (*usable, "--min-usable 80", 3, "whether 80" + undecided),
                   (*usable, "--min-usable 80.01", 1,
                    "75.00% of the record counts are usable, expected at least 80.01%"))
        match = "f -lines !incomplete", "f{1=60>a} a{1=20} b{1=20}"
        self.gates((*match, "--min-match 60", 0), (*match, "--min-match 80", 3, "--min-match cannot be decided: it is"),
                   (*match, "--min-match 80.01", 1, "75.00% of the totals match the program, expected at least 80.01%"))

    def test_beside_min_match_the_gate_covers_the_rest(self):
        program = "f 1; g.a 1; u.__uniq.1 1"
        self.gates((program, "f{1=85 700=15} gone{1} g.a{1}", "--min-match 1", 0),
                   (program, "f{1=84 700=16} gone{1}", "--min-match 1", 1, "42.00% of the record counts are usable"),
                   (program, "gone{1}", "--min-match 0", 0),
                   (program, "f{1} gone{1}", "--min-match 1 --min-usable 51", 1, "50.00% of the record counts"),
                   (program, "f{1=90} u.__uniq.2{1=10}", "--min-match 1", 0),
                   (program, "f{1=90} u.__uniq.2{1=10}", "", 1, "FIT-UNIQ costs 10.00%"),
                   (program, "f{1=90} u.__uniq.1{1=10 total=0}", "--min-match 1", 1, "FIT-TOTAL-ZERO costs 10.00%"))

    def test_a_cause_costs_what_is_lost_or_misplaced(self):
        program, costs = "f 1 1.1 1.2 1.3 2", "FIT-DISC-ENCODED costs 5.00% of the record counts, expected less than 5%"
        self.gates((program, "f{1=95 1.2=2 1.4=1 1.6=2}", "", 1, costs), (program, "f{1=96 1.2=2 1.4=1 1.6=2}", "", 0),
                   (program, "f{1=95 1.6=3 2.64=2}", "", 1, costs),
                   (program, "f{1=90} gone{1=10}", "", 0), (program, "f{1=50 1.6=50}", "", 1, "50.00% of the record"))

    def test_a_cost_may_be_undecided(self):
        """GCC 16 gives a misplaced inlinee to its function, unless that is always_inline."""
        program = "f 1 7:g 8:h 9:k; g 1..8 -symbol; h 1 -symbol; k 1..8 -symbol; bare -lines"
        between = "FIT-CALLEE-LINE costs between 2.00% and 5.00% of the record counts, expected less than 5%: the progr"
        self.gates((program, "f{1=95 0:g{1=1} 0:k{1=2} 0:h{1=2}}", "", 3, between),
                   (program, "f{1=96 0:g{1=3} 0:h{1=2}}", "", 0),
                   (program, "f{1=92 0:g{1=3} 0:h{1=5}}", "", 1, "FIT-CALLEE-LINE costs 5.00%"),
                   (program, "f{1=80 0:g{1=20}}", "", 3, "FIT-CALLEE-LINE costs between 0.00% and 20.00%"),
                   release="gcc-16")

    def test_only_the_default_gate_needs_a_measured_release(self):
        self.gates(("f 1 llvm=99", "f{1}", "", 3, "the program does not name"),
                   ("f -lines", "f{1}", "", 3, "whether 85%"),
                   ("f 1 llvm=99", "f{1}", "--min-match 1", 0), ("f 1 llvm=99", "f{1}", "--min-usable 1", 0))

    def test_stale_functions_stop_the_build_from_40_of_50_in_one_unit(self):
        def row(stale, fresh, words="", program="", profile=""):
            return ("; ".join(f"f{n} p1 #7 {words}" for n in range(stale + fresh)) + program + "; z p1 #7",
                    " ".join(f"f{n}{{1 #{9 if n < stale else 7}}}" for n in range(stale + fresh)) + profile
                    + " z{1=1 #7}", "--min-usable 0.01")

        def stops(stale, hot, file):
            return 1, f"llvm-22 would stop the build with an error: {stale} of the {hot} hot functions of {file} are"

        self.gates((*row(40, 10), *stops(40, 50, "src/a.c")), (*row(40, 11), 0), (*row(49, 0), 0),
                   (*row(40, 10, "@9,2,b.h @9,2,b.c @9,2,c.h"), *stops(40, 50, "b.h")), (*row(25, 0, "@1 @2"), 0),
                   (*row(40, 9, "@9,2,b.h", "; m p1 #7 @9,2,b.c", " m{1 #7}"), *stops(40, 50, "b.c")),
                   (*row(40, 10, "", "; m p1 #7 @9,1,b.h", " m{1 #9}"), *stops(41, 51, "src/a.c")),
                   (*row(50, 0, "@9,2,?"), *stops(50, 50, "a file")), (*row(50, 0, "@9,0"), 3, "50 hot functions"),
                   (*row(40, 10, "", "; m 1; n p1 #7", " m{1 #7} n{1=99 #7}"), *stops(40, 50, "src/a.c")),
                   (*row(39, 11, "", "; n p1 #7", " n{1=99 #9}"), 0),
                   (*row(40, 0, "-lines"), 3, "40 hot functions are stale"), (*row(39, 9, "-lines"), 0),
                   (*row(40, 0, "-lines")[:2], "--min-usable 0", 0))

    def test_each_context_of_a_stale_function_counts(self):
        program = "; ".join(f"f{n} p1 #7" for n in range(25))
        profile = " ".join(f"[f{n}]{{1 total=999 #9}} [m:1@f{n}]{{1 total=999 #9}}" for n in range(25))
        self.gates((program, profile, "--min-usable 0", 0, "llvm-22 would stop the build with an error: 50 of the 50"))


if __name__ == "__main__":
    support.main()
