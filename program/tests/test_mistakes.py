"""Which mistake is named for a profile's misses, on both sides of each threshold. See described.py."""
import described
import support

UNEXPLAINED, MOVED = "0 FIT-UNEXPLAINED=100", "0 FIT-SOURCE-MOVED=100"


def rust(name, digit):
    return f"_ZN1{name}17h{digit * 16}E"


class Thresholds(described.Case):
    PROGRAM = "f 1 2; g 1 2; u.__uniq.1 1; bare -lines"

    def rows(self, *rows, floor=0):
        self.causes(*((self.PROGRAM, *row) for row in rows), floor=floor)

    def test_a_cause_needs_1_percent_and_what_is_unexplained_5(self):
        self.rows(("f{1=99} g{1=1 total=0}", "99 FIT-TOTAL-ZERO=1"), ("f{1=100} g{1=1 total=0}", "99"),
                  ("f{1=99} u.__uniq.2{1=1}", "99 FIT-UNIQ=1"), ("f{1=100} u.__uniq.2{1=1}", "99"),
                  ("f{1=99 700=1} u.__uniq.2{1=1}", "98.01"),
                  ("f{1=95 700=5}", "95 FIT-UNEXPLAINED=5"), ("f{1=96 700=5}", "95.04"),
                  ("f{1=94 700=3 1:lost{1=3}}", "94 FIT-UNEXPLAINED=6"))

    def test_below_the_floor_a_tenth_of_the_loss_is_enough(self):
        self.rows(("f{1=490 700=9} g{1=1 total=0} bare{1=500}", "98 ?50 FIT-UNEXPLAINED=0.9 FIT-TOTAL-ZERO=0.1"),
                  ("f{1=489 700=10} g{1=1 total=0} bare{1=500}", "97.8 ?50 FIT-UNEXPLAINED=1"),
                  ("f{1=499 700=1} bare{1=500}", "99.8 ?50"), floor=99.9)

    def test_a_mistake_may_lose_a_quarter_of_what_it_gains(self):
        self.rows(("f{101=60} u.__uniq.1{101=40} g{1=12 2=13}", "20 FIT-ABSOLUTE-LINES=80", "20.00% go to the wrong"),
                  ("f{101} g{1=13 2=13}", "20.63 FIT-UNEXPLAINED=79.36"),
                  ("f{101} bare{1}", "0 ?50 FIT-ABSOLUTE-LINES=50"))

    def test_a_habit_must_explain_a_quarter_of_the_misses(self):
        self.rows(("f{101=25 700=75}", "0 FIT-ABSOLUTE-LINES=25 FIT-UNEXPLAINED=75"), ("f{101=24 700=76}", UNEXPLAINED),
                  ("f{101=29 700=71} g{1=4}", "3.84 FIT-ABSOLUTE-LINES=27.88 FIT-UNEXPLAINED=68.26"),
                  ("f{101=28 700=72} g{1=4}", "3.84 FIT-UNEXPLAINED=96.15"),
                  ("f{700=90} u.__uniq.2{1=10}", "0 FIT-UNIQ=10 FIT-UNEXPLAINED=90"))

    def test_the_next_mistake_is_tried_on_top_of_the_first(self):
        self.rows(("f{101=80} u.__uniq.2{101=20}", "0 FIT-ABSOLUTE-LINES=80 FIT-UNIQ=20"),
                  ("f{101=10 700=20 900=20} u.__uniq.2{1=50}", "0 FIT-UNIQ=50 FIT-UNEXPLAINED=50"))
        self.causes(("f 1 1.1 1.3 2; g 1 2", "f{1.2=20 1.6=50} g{11=15 12=15}",
                     "0 FIT-DISC-ENCODED=70 FIT-SOURCE-MOVED=30"),
                    ("f 1.3 2 3; u.__uniq.1 1", "f{1.6=10 2=20 700=35 900=35} u.__uniq.2{1}",
                     "10 FIT-UNIQ=50 FIT-DISC-ENCODED=5 FIT-UNEXPLAINED=35"))

    def test_a_more_general_mistake_must_explain_a_quarter_more(self):
        self.rows(("f{101=50 102=50} g{11=12 12=13} gone{1=75}", "0 FIT-ABSOLUTE-LINES=50 FIT-UNEXPLAINED=12.5"),
                  ("f{101=50 102=50} g{11=13 12=13} gone{1=74}", "0 FIT-SOURCE-MOVED=63"))

    def test_one_record_shows_encoded_discriminators(self):
        """The numbers 2, 4 and 6 encode the bases 1, 2 and 3. No base is encoded as 1."""
        program = "f 1 1.1 1.2 1.3 2:g 2.1:g 2.3:g 3 4.2; g 5"
        self.causes(*((program, *row) for row in (
            ("f{1.2=499 1.6=1 3=500}", "99.9 FIT-DISC-ENCODED=0.1", "49.90% go to the wrong code"),
            ("f{3=999 2.6:g{5=1}}", "99.9 FIT-DISC-ENCODED=0.1"),
            ("f{1.1=999 1.6=1}", "99.9"), ("f{1.6=1 2.1:g{5=999}}", "99.9"), ("f{1.6=4 3=995 4.2=1}", "99.6"))))

    def test_all_that_is_under_a_moved_call_goes_to_the_wrong_code(self):
        self.causes(("f 1.1:g 1.2:g 2.3; g 5:h; h 6", "f{1.2:g{5:h{6=90}} 2.6=10}", "90 FIT-DISC-ENCODED=10",
                     "90.00% go to the wrong code"))


class Places(described.Case):
    def test_flow_sensitive_bits_come_only_from_such_a_build(self):
        self.causes(("f 1 !fs", "f{1.5120}", "0 FIT-DISC-FLAG=100"), ("f 1", "f{1.5120}", "0 FIT-DISC-ENCODED=100"))

    def test_dropped_discriminators(self):
        blocks = "f 0 0.1 1..3 1..3.1 4.1 5.1:g 6; g 5"
        self.causes(*((blocks, *row) for row in (
            ("f{0..3}", "100 FIT-DISC-DROPPED=75"), ("f{0..2 6}", "100"), ("f{1..3}", "100"),
            ("f{0 0.1 1..3}", "100"), ("f{0..3 5.1:g{5}}", "100"), ("f{0.1 4}", "50 FIT-UNEXPLAINED=50"),
            ("f{0..3 700}", "80 FIT-UNEXPLAINED=20 FIT-DISC-DROPPED=60"),
            ("f{1..4 6}", "80 FIT-DISC-DROPPED=20", "60.00% go to the wrong code"),
            ("f{0..4}", "80 FIT-DISC-DROPPED=20"))),
            (blocks + "; u.__uniq.1 1", "f{0..4} u.__uniq.2{1=500}", "40 FIT-UNIQ=50 FIT-DISC-DROPPED=10"),
            ("f 1.1 2:g 2.1; g 5", "f{1 2:g{5}}", "50 FIT-DISC-DROPPED=50", "has none; the loss"))
        self.causes((blocks, "f{0..3}", "100"), release="gcc-12")

    def test_eight_starts_of_one_name_are_tried(self):
        program = "f 1 " + " ".join(f"@{n}00" for n in range(1, 10))
        self.causes((program, "f{101 801}", "0 FIT-ABSOLUTE-LINES=100"), (program, "f{901}", UNEXPLAINED))

    def test_an_ignored_stack(self):
        program = "f 1 2:g i20.1; g 5"
        self.causes((program, "f{1 20}", "50 FIT-STACK-IGNORED=50"),
                    (program, "f{20 2:g{5}}", "50 FIT-UNEXPLAINED=50"),
                    (program + "; z 1", "f{20 2:g{5}} z{1} g{5}", "75 FIT-UNEXPLAINED=25"))

    def test_an_inlinee_at_a_line_of_the_callee(self):
        """Its start and its line 3, as offsets in either function, and its line 0."""
        program = "f 1 7.2:g; g 3 @30"
        self.causes(*((program, f"f{{1 {line}:g{{3}}}}", "50 FIT-CALLEE-LINE=50") for line in (0, 3, -70, -67, -30)),
                    (program, "f{9:g{3}}", UNEXPLAINED), ("f 7; g 3", "f{3:g{3}}", UNEXPLAINED),
                    ("f 7:g; g -lines", "f{9:g{3}}", UNEXPLAINED),
                    ("f 7:g p7:g #7; g 3 p3 #8", "f{3:g{3 #8} #7}", UNEXPLAINED))

    def test_a_reversed_stack_spoils_what_gcc_16_rescues(self):
        self.causes(("f 1:g; g 5", "g{5:f{1}}", "100 FIT-STACK-REVERSED=100",
                     "; 100.00% go to the wrong code; the compiler still gives 100.00%"),
                    ("f 1:g 1..8 -symbol; g 5", "g{5:f{1}}", "100 FIT-STACK-REVERSED=100",
                     "; 100.00% go to the wrong code; the loss"),
                    release="gcc-16")

    def test_probe_ids(self):
        self.causes(("f p1..4 #7", "f{2..5 #7}", "75 FIT-PROBE-IDS=25", "1 lower; 75.00% go to the wrong code"),
                    ("f p2..5 #7", "f{1..4 #7}", "75 FIT-PROBE-IDS=25", "1 higher"),
                    ("f 1", "f{1 #7}", "0 FIT-PROBE-KIND=100", "were built without"),
                    ("f 1 2 p1 p2 #7", "f{11 12 #7}", UNEXPLAINED))

    def test_probe_ids_without_checksums_where_lines_are_unknown(self):
        self.causes(("f -lines p1..21", "f{1..21}", "? FIT-PROBE-KIND=100"), ("f -lines p1..21", "f{1..20}", "?"),
                    ("f -lines p1..33", "f{1..33=3 40=1}", "? FIT-PROBE-KIND=99"), ("f -lines p1..49", "f{1..50}", "?"),
                    ("f -lines p1..20; g 1 p1", "f{1..20=5} g{1}", "100 ?50"),
                    ("f -lines p1..20; g 1 p1", "f{1..20=5} g{1=99}", "100 ?50.25 FIT-PROBE-KIND=100"),
                    ("f -lines p1..20; g -start p1", "f{1..20=5} g{1}", "? FIT-PROBE-KIND=100"))

    def test_a_profile_of_a_build_without_start_lines(self):
        """As line numbers, over half of it must fit and at most a quarter miss."""
        program = "f 1 -start; g 1"
        self.causes(*((program, *row) for row in (
            ("f{1=75 7=25}", "0 FIT-BUILD=100"), ("f{1=74 7=26}", "?"),
            ("f{1=75} gone{1=25}", "0 FIT-BUILD=100"), ("f{1=74} gone{1=26}", "0 ?74"),
            ("f{1=75 7=25} g{1=60 700=40}", "30 FIT-BUILD=50 FIT-UNEXPLAINED=20"),
            ("f{1=74 7=26} g{1=60 700=40}", "60 ?50 FIT-UNEXPLAINED=20"))))
        self.causes((program + " !incomplete", "f{1=51} gone{1=49} g{1}", "50 FIT-BUILD=50"),
                    (program + " !incomplete", "f{1=50} gone{1=50} g{1}", "100 ?50"),
                    ("_Z1fv 1 -start", "f{1}", "0 FIT-BUILD=100"), ("_Z1fv 1", "f{1}", "0"))


class Shifts(described.Case):
    def test_two_lines_below_the_start_must_bear_an_edit_out(self):
        self.causes(("f 1 2", "f{11 12}", MOVED, "function; the loss"), ("f 1 2", "f{11}", UNEXPLAINED),
                    ("f 1 1.1", "f{11 11.1}", UNEXPLAINED), ("f 10 11", "f{0 1}", MOVED),
                    ("f 10 11", "f{-1 0}", UNEXPLAINED),
                    ("f 1 -9 13 14", "f{-9 1 3 4}", "50 FIT-SOURCE-MOVED=50", "f:3 (a.c:113, offset +10, count 100)"),
                    ("f 1 3 13..17", "f{1 3..7}", "33.33 FIT-SOURCE-MOVED=66.66", "function; the loss"),
                    ("f 1 12 12.1 12.2 13", "f{1=400 2 2.1 2.2 3}", "50 FIT-SOURCE-MOVED=50"),
                    ("f 1..40 141..200", "f{1..100}", "40 FIT-SOURCE-MOVED=60", "offset +100"))

    def test_up_to_1000_lines(self):
        self.causes(("f 1001 1002", "f{1 2}", MOVED), ("f 1002 1003", "f{1 2}", UNEXPLAINED),
                    ("f 1 2", "f{1001 1002}", MOVED), ("f 1 2", "f{1002 1003}", UNEXPLAINED),
                    ("f 0; g 0; h 0", "f{-1000} g{-1000} h{-1000}", "0 FIT-START-LINE=100"),
                    ("f -1; g -1; h -1", "f{-1001} g{-1001} h{-1001}", UNEXPLAINED))

    def test_a_shift_may_leave_a_quarter_of_the_distinct_places(self):
        mostly = "0 FIT-SOURCE-MOVED=75 FIT-UNEXPLAINED=25"
        self.causes(("f 1..3", "f{11..13 500}", mostly), ("f 21..23", "f{1 511..513}", mostly),
                    ("f 1..3", "f{11 12 500}", UNEXPLAINED), ("f 1 2 @5", "f{5 11 12}", UNEXPLAINED),
                    ("f 1 2 2.1", "f{11 12 12.1 500}", mostly), ("f 1 2 2:g; g 5", "f{11 12 12:g{5} 500}", mostly),
                    ("f 1..3; a 1:f", "f{11..13 500=50} a{1:f{500=50}}", mostly),
                    ("f 1 2", "f{11=150 12=150 500:lost{1}}", mostly),
                    ("f 1 2 +zero; g 1", "f{11 12 -100} g{1=800}", "80 FIT-SOURCE-MOVED=20"))

    def test_the_best_shift_leaves_least_then_moves_the_whole_function_then_is_shortest(self):
        self.causes(*((program, profile, result, f"offset {by:+}, ") for program, profile, result, by in (
            ("f 11..13 31..34", "f{1..4}", MOVED, 30), ("f 1..4 21..23", "f{31..34}", MOVED, -30),
            ("f 1 12 13 31..33", "f{1..3}", "33.33 FIT-SOURCE-MOVED=66.66", 30),
            ("f 11..13 41 52 53", "f{41..43}", "33.33 FIT-SOURCE-MOVED=66.66", -30),
            ("f 1 2 31 32", "f{11 12}", MOVED, -10), ("f 1 2 31 32", "f{21 22}", MOVED, 10),
            ("f 1 2 21 22", "f{11 12}", MOVED, -10))))

    def test_a_wrong_start_line_shows_in_three_functions_and_a_fifth_of_all(self):
        program = "; ".join(f"f{n} 1" for n in range(16))
        self.causes(*((program, " ".join(f"f{n}{{{11 if n < wrong else '1=0'}}}" for n in range(sampled)), result)
                      for wrong, sampled, result in ((2, 2, UNEXPLAINED), (3, 15, "0 FIT-START-LINE=100"),
                                                     (3, 16, UNEXPLAINED))),
                    ("f 1 12; g 1 12; h 1 12", "f{1 2} g{1 2} h{1 2}", "50 FIT-UNEXPLAINED=50"))


class Names(described.Case):
    def test_what_counts_as_a_changed_signature(self):
        changed = (("_Z1fi", "_Z1fl"), ("_Z1fi", "_Z1fil"), ("_Z1fil", "_Z1fi"), ("_Z1fi", "_Z1fl.cold"),
                   ("_ZN1S1fEi", "_ZN1S1fEl"), ("_ZN2af1fEi", "_ZN2af1fEl"), ("_ZN1SC2Ei short=S", "_ZN1SC2El"))
        other = (("_Z1fi", "_Z1gi"), ("_Z1fi", "_Z1fi.cold"), ("_ZN1S1fEi", "_ZN1S1fIiEEv"), ("_Zplii", "_Zplil"),
                 ("_ZN1SC2Ei short=S", "_ZN1S3getEv"), ("_ZN2af1fEi", "_ZN2af1gEi"), ("a1fi short=f", "a1fl"),
                 ("_ZN1aI2xfE1fEi short=f", "_ZN1aI2xfE1gEi"))
        for pairs, result in (changed, "0 FIT-SIGNATURE=100"), (other, "0"):
            self.causes(*((f"{function} 1", name + "{1}", result) for function, name in pairs))

    def test_the_namesake_is_the_closest_that_has_no_body_in_the_profile(self):
        twelve = "; ".join(f"_Z1f{letter} 1" for letter in "lkjihgfedcba")
        self.causes(("_Z1fi 1", "_Z1fi{1} _Z1fl{1}", "50"),
                    ("_Z1fi 1; g 1", "g{1>_Z1fi} _Z1fl{1}", "50 FIT-SIGNATURE=50"),
                    ("_Z1fa 1; _Z1fii 1; _Z1fl 1", "_Z1fil{1}", "0 FIT-SIGNATURE=100", "has _Z1fii,"),
                    (twelve, "_Z1fz{1}", "0 FIT-SIGNATURE=100", "has _Z1fe,"),  # the first of eight neighbours
                    ("; ".join(["_Z1fi 1", *(f"_Z1fi.part.{n} 1" for n in range(9))]), "_Z1fl{1}",
                     "0 FIT-SIGNATURE=100", "has _Z1fi,"),
                    (twelve + "; _Z1gi 1", "_Z1gl{1}", "0 FIT-SIGNATURE=100", "has _Z1gi,"),
                    ("f 1:_Z1gi; _Z1gi 5; _Z1gl 5", "f{1:_Z1gl{5}}", UNEXPLAINED),
                    ("f 1:_Z1gi; _Z1gi 5", "f{1:_Z1gl{5}} _Z1gi{5}", "50 FIT-SIGNATURE=50"))

    def test_rust_hashes(self):
        old, new, twin, other = rust("g", "0"), rust("g", "1"), rust("g", "2"), rust("h", "0")
        self.causes((f"{other} 5; {new} 1; {twin} 2", old + "{1}", "0 FIT-RUST-HASH=100", f"has {new},"),
                    (f"{other} 1", old + "{1}", "0"),
                    (f"{twin} 6; f 1:{new}; {new} 5", f"f{{1:{old}{{5}}}}", "0 FIT-RUST-HASH=100"),
                    (f"{new} 5; f 1:{other}; {other} 5", f"f{{1:{old}{{5}}}}", UNEXPLAINED),
                    ("f 1:g; g 5", "f{1:h{5}}", UNEXPLAINED))

    def test_uniq(self):
        uniq = "0 FIT-UNIQ=100"
        self.causes(("f.__uniq.1 1", "f.__uniq.2{1}", uniq, "has f.__uniq.1,"),
                    ("f 1", "f.__uniq.2{1}", uniq, "has f,"),
                    ("f.__uniq.1 1; f 1", "f.__uniq.2{1}", uniq, "has f,"), ("f.__uniq.1 1", "f{1}", uniq),
                    ("_ZL1fi.__uniq.1 1", "f{1}", uniq, "of -funique-internal-linkage-names; the program has _Z"),
                    ("_Z1fi.__uniq.1 1", "f{1}", "0"), ("_ZL1fi 1", "f{1}", "0"),
                    ("f 1:g.__uniq.1; g.__uniq.1 5", "f{1:g.__uniq.3{5}}", uniq),
                    ("g.__uniq.1 5; f 1:h.__uniq.2; h.__uniq.2 5", "f{1:g.__uniq.3{5}}", UNEXPLAINED),
                    ("_ZL1gi.__uniq.1 6; f 1:_ZL1gl.__uniq.2; _ZL1gl.__uniq.2 5", "f{1:g{5}}", uniq),
                    ("_ZL1gi.__uniq.1 6; f 1:_Z1gl; _Z1gl 5", "f{1:g{5}}", "0 FIT-INLINEE-NAME=100"))

    def test_a_hashed_short_name(self):
        profile = self.hashed("f{1:g{5}}")
        self.causes(("f 1:_Z1gv; _Z1gv 5 short=g", profile, "0 FIT-INLINEE-NAME=100"),
                    ("f 1:_Z1hv; _Z1hv 5 short=h", profile, UNEXPLAINED), ("f 1:_Z1hv; _Z1hv 5", profile, UNEXPLAINED))

    def test_a_mangled_name_is_no_short_name(self):
        self.causes(("f 1:g; g 5", "f{1:_Z1hv{5}}", UNEXPLAINED))


if __name__ == "__main__":
    support.main()
