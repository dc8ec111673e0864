"""`diff --similarity`."""
import re

import support
import cli
from cli import CASES, EXAMPLE, EXAMPLE_102, UNIQ, functions, spread


class Case(cli.Case):
    def drift(self, a, b, *options, status=0):
        return self.json("diff", self.file("a", a), self.file("b", b), "--similarity", *options, status=status)

    def causes(self, a, b):
        return {cause["kind"]: cause["message"] for cause in self.drift(a, b)["causes"]}


class Similarity(Case):
    def test_the_formula_by_hand(self):
        # f: 75% alike, with shares of 0.8 and 0.4, gives 0.75 * (1 - 0.4) * 0.6.
        result = self.drift("f:0:0\n 1: 40\n 2: i:0\n  1: 40\n" + functions(old=20),
                            "f:0:0\n 1: 10\n 2: i:0\n  1: 30\n" + functions(new=60))
        self.assertEqual(result["similarity"], 27)
        self.assertEqual([result[change]["functions"] for change in ("vanished", "appeared", "moved")],
                         [[{"function": "old", "cost": 10, "a": 20, "b": 0}],
                          [{"function": "new", "cost": 30, "a": 0, "b": 60}],
                          [{"function": "f", "cost": 33, "a": 80, "b": 40, "alike": 75}]])

    def test_an_inlinee_of_one_side_does_not_hide_those_after_it(self):
        plain, longer = "f:0:0\n 2: h:0\n  1: 50\n", "f:0:0\n 1: g:0\n  1: 50\n 2: h:0\n  1: 50\n"
        self.assertEqual([self.drift(*pair)["similarity"] for pair in ((plain, longer), (longer, plain))], [50, 50])

    def test_equal_profiles_meet_any_minimum_in_any_format(self):
        siblings = "f:0:0\n" + "".join(f" 1: g{n}:0\n  1: {n}\n" for n in range(30))
        contexts = "[a:1 @ f]:0:0\n 1: 3\n[a:1.1 @ f]:0:0\n 1: 5\n[b:1 @ f]:0:0\n 2: 7\n"
        for a, b in ((EXAMPLE, EXAMPLE_102), (siblings, self.ext(siblings, "--md5")),
                     (self.ext(contexts, "--md5", "--compress"), contexts),
                     (functions(f=2**64 - 1, g=2**64 - 1) + " 2: 7\n",) * 2):
            result = self.drift(a, b, "--min-similarity", "100")
            self.assertEqual((result["similarity"], result["causes"], result["moved"]["count"]), (100, [], 0))

    def test_a_place_is_its_whole_chain(self):
        for a, b in (("f:0:0\n 1: g:0\n  1: 5\n", "f:0:0\n 1: h:0\n  1: 5\n"),
                     ("f:0:0\n 1: g:0\n  1: 5\n", "f:0:0\n 1.1: g:0\n  1: 5\n"),
                     ("[a:1 @ f]:0:0\n 1: 5\n", "[a:2 @ f]:0:0\n 1: 5\n"),
                     ("[a:1 @ b:1 @ f]:0:0\n 1: 5\n", "[b:1 @ a:1 @ f]:0:0\n 1: 5\n")):
            self.assertEqual(self.drift(a, b)["similarity"], 0)

    def test_contexts_and_inlinees_are_compared_flat(self):
        result = self.drift("[main]:0:0\n 1: 10\n 3: 30 f:30\n[main:3 @ f]:0:0\n 1: 30\n",
                            "main:0:0\n 1: 10\n 3: f:30\n  1: 30\n")
        self.assertEqual((result["similarity"], result["flattened"]), (100, True))

    def test_exit_1_means_only_that_the_minimum_was_missed(self):
        a, b = self.file("a", "f:0:0\n 1: 1\n"), self.file("b", "f:0:0\n 1: 1\n 2: 1\n")
        self.exits(0, "diff", a, b, "--similarity")
        self.assertIn("similarity: 50.000%, which meets", self.exits(0, "diff", a, b, "--min-similarity", "50%")[0])
        self.assertIn("is below the minimum of 50.001%", self.exits(1, "diff", a, b, "--min-similarity", "50.001")[0])
        for other in (CASES / "text/tabs.prof", CASES / "lookalike/empty", self.tmp / "absent"):
            self.assertEqual(self.exits(2, "diff", a, other, "--min-similarity", "1")[0], "")
        self.exits(3, "diff", a, b, "--similarity", "--max-input", "1")
        for options in (["--min-similarity", "101"], ["--min-similarity", "nan"], ["--top", "1"],
                        ["--similarity", "--ignore", "totals"]):
            self.exits(2, "diff", a, b, *options)

    def test_a_file_that_does_not_conform_is_added_up_with_a_warning(self):
        repeated = b"f:2:0\n 2: 1\n 1: 1\nf:2:0\n 1: 2\n"
        tidy = self.file("tidy", "f:4:0\n 1: 3\n 2: 1\n")
        for paths in (("-", tidy), (tidy, "-")):
            errors = self.exits(0, "diff", *paths, "--min-similarity", "100", stdin=repeated)[1]
            self.assertEqual(errors.count("- does not conform"), 1)

    def test_a_collapse_fails_at_any_similarity(self):
        for old, new, passed in (100000, 1000, False), (100000, 1001, True), (1000, 100000, True):
            result = self.drift(functions(f=old), functions(f=new), "--min-similarity", "80", status=int(not passed))
            self.assertEqual((result["similarity"], result["passed"]), (100, passed))
        old, new = self.file("old", functions(f=100000)), self.file("new", functions(f=10))
        self.assertIn("a hundredth", self.exits(1, "diff", old, new, "--min-similarity", "80")[0])
        self.exits(0, "diff", old, new, "--similarity")

    def test_profiles_without_samples_never_pass(self):
        result = self.drift(functions(f=0), functions(f=0), "--min-similarity", "1", status=1)
        self.assertEqual((result["passed"], result["causes"][0]["message"]),
                         (False, "both profiles have 0 counts in all"))

    def test_the_report_fits_a_screen_and_lists_the_most_costly_first(self):
        def week(prefix, shift):
            return functions(**{f"{prefix}{n}{'x' * 500}": n + 1 for n in range(50)},
                             **{f"f{n}": n + shift for n in range(50)})
        a, b = self.file("a", week("old", 0)), self.file("b", week("new", 9))
        lines = self.exits(0, "diff", a, b, "--similarity")[0].splitlines()
        self.assertLessEqual(len(lines), 20)
        self.assertLess(max(map(len, lines)), 140)
        listed = self.json("diff", a, b, "--similarity", "--top", "2")["appeared"]
        self.assertEqual((listed["count"], [item["function"] for item in listed["functions"]]),
                         (51, [f"new{n}{'x' * 500}" for n in (49, 48)]))

    def test_a_hash_is_shown_by_the_other_profiles_name(self):
        result = self.drift(self.ext(functions(f=1, g=9), "--md5"), functions(f=9, g=1))
        self.assertCountEqual([item["function"] for item in result["moved"]["functions"]], ["f", "g"])

    def test_the_verdict_follows_the_printed_figure(self):
        result = self.drift("f:0:0\n 1: 2\n 2: 1\n", functions(f=3), "--min-similarity", "66.667")
        self.assertEqual(result["similarity"], 66.667)

    def test_a_function_without_counts_is_half_alike_but_a_profile_without_any_is_not(self):
        # As in llvm-profdata: g adds 1 * 0.5 * 0.75, and f adds 0.5 * 0.5 * 0.25.
        idle, busy = functions(f=0, g=1, h=0), functions(f=1, g=1, h=0)
        for pair, change in ((idle, busy), "appeared"), ((busy, idle), "vanished"):
            result = self.drift(*pair)
            self.assertEqual((result["similarity"], result[change]["count"], result["moved"]["count"]), (43.75, 1, 1))
        for pair in (functions(f=0), busy), (busy, functions(f=0)), (busy, busy + " !CFGChecksum: 7\n"):
            self.assertEqual(self.drift(*pair)["similarity"], 0)

    def test_equal_costs_keep_the_order_of_the_profiles(self):
        result = self.drift("".join(f"{name}:{9 - n}:0\n 1: 1\n" for n, name in enumerate("cabzxy")),
                            "".join(f"{name}:{9 - n}:0\n 2: 1\n" for n, name in enumerate("xyzfde")))
        self.assertEqual(["".join(item["function"] for item in result[change]["functions"])
                          for change in ("vanished", "appeared", "moved")], ["cab", "fde", "zxy"])

    def test_each_caller_and_its_location_tell_contexts_apart(self):
        week = "[a:1 @ b:{} @ f]:0:0\n 1: 5\n[{}:1 @ f]:0:0\n 1: 5\n"
        for other in week.format(3, "c"), week.format(2, "d"):
            self.assertEqual(self.drift(week.format(2, "c"), other)["appeared"]["count"], 1)


class Text(Case):
    HEADING = ["", "  cost       in A     in B  alike  function"]

    def lines(self, a, b, *options, status=0):
        output = self.exits(status, "diff", self.file("a", a), self.file("b", b), "--similarity", *options)[0]
        return output.replace(f"{self.tmp}/", "").splitlines()

    def test_contexts_are_called_so(self):
        self.assertEqual(self.lines("[f]:0:0\n 1: 1\n", "[f]:0:0\n 1: 1\n[f:1 @ g]:0:0\n 1: 1\n"), [
            "A: a (text, 1 context, counts that add up to 1)", "B: b (text, 2 contexts, counts that add up to 2)",
            "similarity: 37.500%", *self.HEADING, " 25.00  appeared: 1 context",
            " 25.00      0.00%   50.00%      -  f:1 @ g", " 37.50  moved: 1 context",
            " 37.50    100.00%   50.00%   100%  f"])

    def test_the_heading_needs_one_list(self):
        one, none = functions(f=1), functions(f=0)
        self.assertEqual(self.lines("[f]:0:0\n 1: 1\n", one)[2:],
                         ["similarity: 100.000% (both were flattened, because only one has contexts)"])
        self.assertEqual(self.lines(one, "f:0:0\n 2: 1\n")[4:7], [*self.HEADING, "100.00  moved: 1 function"])
        self.assertEqual(self.lines(one, none)[4:7], [*self.HEADING, " 50.00  vanished: 1 function"])
        self.assertEqual(self.lines(none, one)[4:7], [*self.HEADING, " 50.00  appeared: 1 function"])
        self.assertEqual(self.lines(none, none, "--min-similarity", 0)[2:],
                         ["similarity: 0.000%, which meets the minimum of 0%",
                          "cause: both profiles have 0 counts in all"])


class Causes(Case):
    def test_renamed(self):
        plain, unique = functions(f=90, g=10), functions(**{"f" + UNIQ: 90, "g": 10})
        self.assertEqual(self.causes(plain, unique), {
            "renamed": f"90.0% of the counts of B are in renamed functions: f has no suffix in A, and {UNIQ} in B"})
        hashed = self.ext(plain, "--md5")
        self.assertIn(f"f has {UNIQ} in A, and no suffix in B", self.causes(unique, hashed)["renamed"])
        self.assertIn("and .__uniq.9 in B", self.causes(unique, unique.replace("123", "9"))["renamed"])
        inlined = "f:0:0\n 1: 1\n 2: g%s:0\n  1: 3\n"
        self.assertIn("75.0%", self.causes(inlined % "", inlined % ".llvm.7")["renamed"])

    def test_a_second_static_function_of_one_name_is_no_renaming(self):
        self.assertEqual(self.causes(functions(**{"f" + UNIQ: 50}), functions(**{"f" + UNIQ: 50, "f.__uniq.9": 9})), {})

    def test_discriminators(self):
        flow = spread("f", 0x101, 5)
        self.assertRegex(self.causes(spread(), flow)["discriminators"], r"20\.0% .* in B, and 0\.0% in A")
        self.assertIn("flow-sensitive in A, and not in B",
                      self.causes(self.ext(spread(), "--fs"), self.ext(spread()))["discriminators"])
        self.assertEqual(self.causes(flow, self.ext(flow, "--fs")), {})  # text has no flag
        self.assertEqual(self.causes(spread(), spread("f", 0x101, 100)), {})

    def test_probes_and_checksums(self):
        probes = functions(f=5) + " !CFGChecksum: 7\n"
        self.assertEqual(list(self.causes(functions(f=5), probes)), ["probes"])
        self.assertIn("100.0%", self.causes(probes, probes.replace("7", "8"))["checksums"])

    def test_call_targets_and_heads(self):
        def week(targets="g:60 h:40", head=100, scale=1):
            text = f"main:0:{head}\n 1: 900\n 2: i:0\n  3: 100 {targets}\nidle:0:100\n 1: 0 g:100\nf:0:0\n 1: 7\n"
            return re.sub(r"(?<=[: ])(?<!\n )(?<!\n  )\d+", lambda number: str(scale * int(number[0])), text)

        def alike(other):
            result = self.drift(week(), other)
            self.assertEqual(result["similarity"], 100)
            return {cause["kind"]: re.search(r"([\d.]+)% alike, and differ most in main$", cause["message"])[1]
                    for cause in result["causes"]}
        for same in week(), week(scale=3), week("h:40 g:60"), self.ext(week(), "--md5"):
            self.assertEqual(alike(same), {})
        for targets, percent in ("g:40 h:60", "90.0"), ("", "50.0"), ("x:60 h:40", "70.0"), ("g:660 h:40", "25.0"):
            self.assertEqual(alike(week(targets)), {"targets": percent})
        self.assertEqual(alike(week(head=0)), {"heads": "50.0"})
        self.assertEqual(alike(week("", head=700)), {"targets": "50.0", "heads": "25.0"})

    def test_calls_that_only_follow_the_counts_are_no_cause(self):
        week = "f:0:{0}\n 1: {0} g:{0}\ng:0:{1}\n 1: {1} f:{1}\n"
        self.assertEqual(self.causes(week.format(60, 40), week.format(40, 60)), {})

    def test_shifted_lines(self):
        self.assertEqual(list(self.causes(spread(), spread(first=200))), ["locations"])

    def test_far_fewer(self):
        self.assertEqual(self.causes(functions(f=1000), functions(f=10)),
                         {"samples": "B has far fewer counts in all than A: 10 against 1000"})
        self.assertEqual(self.causes(functions(f=1000), functions(f=400)), {})
        whole = functions(**{f"f{n}": 1 for n in range(183)}, hot=1000)
        self.assertEqual(self.causes(whole, functions(hot=1000)),
                         {"functions": "B has far fewer functions than A: 1 against 184"})

    def test_far_fewer_is_a_fifth(self):
        self.assertEqual(self.causes(functions(f=200), functions(f=1000)),
                         {"samples": "A has far fewer counts in all than B: 200 against 1000"})
        self.assertEqual(self.causes(functions(f=201), functions(f=1000)), {})

    def test_the_side_with_probes_is_named(self):
        lines, probes = functions(f=5), functions(f=5) + " !CFGChecksum: 7\n"
        for pair, side in ((lines, probes), "B"), ((probes, lines), "A"):
            self.assertEqual(self.causes(*pair),
                             {"probes": f"only {side} is probe-based, so no location means the same in both"})

    def test_checksums_count_from_one_percent_and_only_where_both_have_one(self):
        def week(*rows):
            return "".join(f"{name}:0:0\n 1: {count}\n !CFGChecksum: {checksum}\n" for name, count, checksum in rows)
        old = week(("f", 50, 1), ("g", 50, 1), ("h", 100, 0), ("i", 100, 1), ("j", 500, 1), ("old", 1, 1))
        for count, expected in (4, {"checksums"}), (3, set()):
            causes = self.causes(old, week(("f", 4, 2), ("g", count, 2), ("h", 100, 2), ("i", 100, 0), ("j", 492, 1),
                                           ("new", 100, 2)))
            self.assertEqual(causes.keys(), expected)

    def test_locations_count_from_30_points_if_nothing_else_explains_them(self):
        def week(same, line, tail=""):
            return f"f:0:0\n 1: {same}\n {line}: {100 - same}\n{tail}"
        self.assertRegex(self.causes(week(70, 2), week(70, 3))["locations"], r"^100\.0% of the counts fall on the same")
        self.assertEqual(self.causes(week(71, 2), week(71, 3)), {})
        self.assertEqual(list(self.causes(week(9, 2, " !CFGChecksum: 1\n"), week(9, 3, " !CFGChecksum: 2\n"))),
                         ["checksums"])

    def test_heads_count_from_twice_the_distance_of_the_records(self):
        for line, head, expected in (2, 9991, []), (2, 9989, ["heads"]), (3, 7995, []), (3, 7985, ["heads"]):
            self.assertEqual(list(self.causes("f:0:10000\n 1: 90\n 2: 10\n", f"f:0:{head}\n 1: 90\n {line}: 10\n")),
                             expected)
        self.assertEqual(self.causes("[f]:0:900\n 1: 5\n", "f:0:1\n 1: 5\n"), {})

    def test_of_two_functions_whose_heads_differ_alike_the_first_is_named(self):
        week = "f:2:{0}\n 1: 1\ng:1:{0}\n 1: 1\n"
        self.assertRegex(self.causes(week.format(1), week.format(2))["heads"], "most in f$")


if __name__ == "__main__":
    support.main()
