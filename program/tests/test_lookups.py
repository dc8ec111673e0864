"""What each compiler does with a name, a location and a call, as docs/fit.md states it. See described.py."""
import described
import support
from described import as_text
from peers import gcovfile, meaning

LOST, MAY_BE_LOST = "0 FIT-COMPILER=100", "? FIT-COMPILER=100"


class Locations(described.Case):
    def test_a_body_needs_lines_and_a_start(self):
        self.shares(("f 1 3", "f{1..4}", "50"),
                    ("f -lines; g 1", "f{1}", "?", "no debug information for some functions"),
                    ("f -lines !incomplete; g 1", "f{1}", "?", "unknown: it is incomplete"),
                    ("f -lines", "f{1} gone{1}", "?", "neither lines nor .pseudo_probe"),
                    ("f -lines p1", "f{1}", "?", "has probes, and no line table"),
                    ("f 1 -start", "f{7}", "?", "no start lines"),
                    ("f 1", "gone{1}", "0"), ("f 1 !incomplete", "gone{1}", "?"))

    def test_the_reason_is_that_of_the_most_unknown_counts(self):
        self.shares(("f -lines; g 1 -start", "f{1} g{7}", "?", "no debug information for some"),
                    ("f -lines; g 1 -start", "f{1} g{7=101}", "?", "no start lines"))

    def test_probes(self):
        other = "; g p1 #8"
        self.shares(("f p1 #7", "f{1 2 #7}", "50"), ("f p1", "f{1 #7}", "?", "lacks the checksums"),
                    ("f #7" + other, "f{1 #7}", "0"), ("f 1 #7", "f{1 #7}", "?", ".pseudo_probe was removed"),
                    ("f 1" + other, "f{1 #7}", "0"), ("f 1 +packed" + other, "f{1 #7}", "?"),
                    ("f -lines" + other, "f{1 #7}", "?"), ("f 1 !unreadable" + other, "f{1 #7}", "?"))

    def test_checksums(self):
        one_edge = 4 << 32
        self.shares(("f p1 #7", "f{1 #9}", "0"), ("f p1 #7 #9", "f{1 #9}", "100"), ("f 1 p1 #7", "f{1}", "100"),
                    ("f p1 #7; g p1 #8", "f{1} g{1 #8}", "50"),
                    ("f p1:g #7; g p1 #8", "f{1:g{1} #7}", "100"), ("f p1:g #7; g p1 #8", "f{1:g{1 #9} #7}", "0"),
                    ("f p1 p2 #7", f"f{{1 #{one_edge}}}", "100"), ("f p1 p2 #7", "f{1 #9}", "?"))

    def test_discriminators_of_clang(self):
        self.causes(("f 1.2", "f{1.2 1.4=50 1=50}", "50 FIT-UNEXPLAINED=50"),
                    ("f 1 -discriminators rows=499", "f{1 1.1}", "100 ?50", "has no discriminators"),
                    ("f 1 -discriminators rows=500; g 1", "f{1 1.1}", "100 ?50"),
                    ("f 1 -discriminators rows=500", "f{1 1.1}", "?"),
                    ("f 1 -discriminators rows=500", "f{1}", "? FIT-BUILD=100"),
                    ("f 1 -discriminators rows=500", "gone{1}", "0"),
                    ("f 1 gcc=13", "f{1 1.1}", "100 ?50", "another compiler"),
                    ("f 1 gcc=13 rows=500", "f{1}", "?"),
                    ("f 1 gcc=13; g 1 -discriminators", "f{1.1} g{1.1}", "?", "another compiler"),
                    ("g 1 gcc=13; f 1 -discriminators", "f{1.1} g{1.1}", "?", "another compiler"),
                    ("f 1 gcc=13; g 1 -discriminators", "f{1} g{1.1}", "100 ?50", "has no discriminators"))

    def test_discriminators_of_gcc(self):
        self.shares(("f 1 -discriminators", "f{1 1.1}", "50"),
                    ("f 1 llvm=22 -discriminators rows=500", "f{1 1.1}", "100 ?50", "another compiler"),
                    release="gcc-13")
        self.shares(("f 1:g; g 5", "f{1:g{5.2}}", "100"), ("f 1:g; g 5", "f{1.2:g{5}}", "0"),
                    ("f 1 2", "f{1.1=3 1.2=1 2=4}", "62.5"), ("f 1", "f{1.1 1.2}", "100"),
                    ("f 1", "f{1 -100.1=6 -100.2=4}", "100"), release="gcc-12")

    def test_probes_take_the_place_of_discriminators(self):
        for probes in "+packed", "#7":
            self.causes((f"f 1 {probes} -discriminators", "f{1=50 1.2=30 9.2=20}",
                         "50 FIT-PROBE-KIND=30 FIT-UNEXPLAINED=20"))
        for release, at_a_call in ("llvm-18", "0 FIT-PROBE-KIND=100"), ("llvm-19", "0 FIT-UNEXPLAINED=100"):
            self.causes(("f 1:g +packed; g 5", "f{1.2:g{5}}", at_a_call),
                        ("f 1 +packed", "f{1.2}", "0 FIT-UNEXPLAINED=100"), release=release)

    def test_line_0_is_left_out_within_bounds(self):
        self.causes(("f 1 +zero", "f{1 -100=50}", "100", "left out 33.33% at source line 0"),
                    ("f 1 +zero", "f{1 -100=51}", "99 FIT-UNEXPLAINED=0.99"),
                    ("f 1", "f{1 -100=10}", "100"), ("f 1", "f{1 -100=11}", "99 FIT-UNEXPLAINED=0.99"),
                    ("f 1 +zero; g 1 @7 @9", "f{1 -100=50} g{-7=5 -9=5}", "100", "left out 37.50%"),
                    ("f 1 +zero -discriminators", "f{1=50 1.2=50 -100=50}", "100 ?50"),
                    ("f 1 +zero", "f{1 -100=55 700=5}", "90.9"),
                    ("f 1 +zero", "f{1 -100=56 700=5}", "90.09 FIT-UNEXPLAINED=5.4"))

    def test_the_only_unknown_offset_above_the_start_is_taken_for_line_0(self):
        program = "f 1 -3 1:g +zero; g 5 -9:h; h 5"
        self.shares(*((program, profile, "100") for profile in (
            "f{1 -3 -7=10}", "f{1 32768=10}", "f{1 -7=5 -7.1=5}", "f{1 -7=5 -7:g{5=5}}",
            "f{1 1:g{-9:h{5}} -7:g{5=10}}")))
        self.shares(*((program, profile, "90.9") for profile in (
            "f{1 32767=10}", "f{1 -7=5 -8:g{5=5}}", "f{1 -7=10 0:g{5=10}}", "g{5 -7=10}")))


class Calls(described.Case):
    def test_which_sites_stand_for_a_callee(self):
        self.shares(*((program, "f{1:g{5}}", share) for program, share in (
            ("f 1:g; g 5", "100"), ("f 1>g; g 5", "100"), ("f 1; g 5", "0"), ("f 2:g; g 5", "0"),
            ("f 1>h; g 5; h 5", "0"), ("f 1:h; g 5; h 5", "0"), ("f 1 1:h 1:g 1:k; g 5; h 5; k 5", "100"),
            ("f 1>?; g 5", "100"), ("f 1>? 1:h; g 5; h 5", "100"),
            ("f 1>?; g 5 -symbol", "0"), ("f 1>?; g 5 -symbol !stripped", "100"), ("f 1>? !stripped", "0"),
            ("f 1 -calls; g 5", "100"), ("f 2 -calls; g 5", "0"), ("f 1 -calls; g 5 -symbol", "0"),
            ("f 1 2:g -calls; g 5", "0"), ("f 1 -calls", "0"),
            ("f 1>g", "?"), ("f 1>h 2>g", "0"), ("f 1>? 2>g", "0"),
            ("f -lines; h 1", "?"), ("f 1 -start", "?"))))
        self.shares(("f p1>? #7; g p5 #8", "f{1:g{5 #8} #7}", "100"),
                    ("f p1 #7 -calls; g p5 #8", "f{1:g{5 #8} #7}", "0"))

    def test_a_crowded_line(self):
        def crowd(site, count=70):
            return " ".join(f"{site}h{n}" for n in range(count))

        self.shares(*((f"f 1 {sites}; g 5", "f{1:g{5}}", share) for sites, share in (
            (crowd("1>") + " 1:g", "100"), (crowd("1>") + " 1>?", "100"), (crowd("1>") + " 1.1:g 2:g", "0"))))
        self.shares((f"f {crowd('1>')} 1>g", "f{1:g{5}}", "?"),
                    (f"f {crowd('1.2>')} 1.2:g -discriminators; g 5", "f{1:g{5}}", "100"),
                    (f"f {crowd('p1>')} p1:g #7; g p5 #8", "f{1:g{5 #8} #7}", "100"))
        # Only the first 64 sites are compared with a name that is not exactly theirs.
        self.shares(*((f"f {crowd('1>', count)} 1:operator(); operator() 5 +unmangled", "f{1:_ZN1SclEv{5}}", share)
                      for count, share in ((63, "100"), (64, "0"))))

    def test_a_callee_without_a_linkage_name(self):
        self.shares(*((f"f 1:{callee}; {callee} 5 +unmangled", f"f{{1:{name}{{5}}}}", share)
                      for callee, name, share in (
            ("g", "_ZN2ns1gEv", "100"), ("g<int>", "_ZN1SIiE1gEv", "100"), ("g", "_Z1hv", "0"), ("g", "big", "0"),
            ("~S", "_ZN1TD2Ev", "100"), ("__dt_base", "_ZN1TD2Ev", "100"), ("operator()", "h", "0"))))
        both = "; g 5 +unmangled; _Z1gv 6"
        self.shares(("f 1:g; g 5", "f{1:_Z1gv{5}}", "0"), ("g 5 +unmangled", "_Z1gv{5}", "100"),
                    ("f 1:g; g 5 +unmangled", self.hashed("f{1:_Z1gv{5}}"), "100"),
                    ("f 1:g" + both, "f{1:_Z1gv{5}}", "100"), ("f 1>g" + both, "f{1:_Z1gv{6}}", "100"),
                    ("f 1:g 1:_Z1gv" + both, "f{1:_Z1gv{6}}", "100"), ("f 1:_Z1gv 1:g" + both, "f{1:_Z1gv{6}}", "100"))

    def test_a_context_goes_to_its_last_function(self):
        program, misplaced = "f 1 3:g; g 5 6:h; h 5", "100 FIT-UNEXPLAINED=100"
        self.causes((program, "[f:3@g:6@h]{5 6:g{5=0}}", "100"), (program, "[f:1@g]{5}", "100"),
                    (program, "[f:9@g]{5}", misplaced), (program, "[f:9@g:6@h]{5}", misplaced),
                    (program, "[f:3@g]{6:h{5}}", "100"), (program, "[f:9@gone]{5}", "0"),
                    (program, "[gone:1@g]{5}", misplaced), (program + " !incomplete", "[gone:1@g]{5}", "100"))


class Clang(described.Case):
    def test_functions_that_share_a_name_up_to_a_dot(self):
        self.causes(*((program, "f{1}", result) for program, result in (
            ("f.a 1", "100"), ("f.a 1; f.a.cold 1", "100"), ("f 1; f.cold 1", "100"), ("f 1; f.1 1", "100"),
            ("f.a 1; f.b 1", LOST), ("f.a 1; f.b 1; f.b.cold 1", LOST), ("f 1; f.a 1", MAY_BE_LOST),
            ("f 1; f.default 1", "100"), ("f 1; f.default 1; f.avx2 1", LOST))))

    def test_coroutines_have_await_wrappers_from_19_to_21(self):
        for release, result in ("llvm-18", "100"), ("llvm-19", MAY_BE_LOST), ("llvm-22", "100"):
            self.causes(("f 1; f.resume 1", "f{1}", result), ("f 1; f.cold 1", "f{1}", "100"),
                        ("f.__uniq.1 1; f.__uniq.1.resume 1", "f.__uniq.1{1}", "100"), release=release)

    def test_suffixed_names(self):
        self.causes(("f.a 1", "f.a{1}", "0 FIT-SUFFIX=100", "never looks up"), ("f.a 1; f.b 1", "f.a{1}", LOST),
                    ("f..a 1", "f..a{1}", "0 FIT-SUFFIX=100", "suffixed names"),
                    ("_Z1fv.a 1", "_Z1fv.a{1}", "0 FIT-SUFFIX=100", "suffixed names"),
                    ("f 1; f.1.if 101 @0", "f.1.if{101}", "0 FIT-SUFFIX=100", "clang outlined"),
                    ("f 1; f.a 1", "[f]{1} [f.a]{1}", "100 ?50 FIT-COMPILER=50"),
                    ("f 1; f.a 1", "f{1} f.a{1}", "0 ?50 FIT-COMPILER=50 FIT-COMPILER=50"),
                    ("f 1; f.cold 1", "[f]{1} [f.cold]{1}", "50 FIT-SUFFIX=50"),
                    ("g 1; f.a 1", "[g]{1} [f.a]{1}", "50 FIT-SUFFIX=50"))
        self.causes((".omp_outlined. 1", "[.omp_outlined.]{1}", MAY_BE_LOST),
                    (".omp_outlined. 1", ".omp_outlined.{1}", LOST), release="llvm-14")
        self.causes(("f.a 1", "f.a{1}", "100"), release="llvm-4")

    def test_an_extensible_profile_keeps_uniq_only_with_its_flag(self):
        flagged = self.ext(as_text("f.__uniq.1{1}"), "--md5")
        self.causes(("f.__uniq.1 1", flagged, "100"),
                    ("f.__uniq.1 1", meaning.without_uniq_flag(flagged), "0 FIT-UNIQ=100", "without the uniq flag"))

    def test_an_inlinee_keeps_most_suffixes(self):
        self.shares(("f 1:g.a; g.a 5", "f{1:g.a{5}}", "100"), ("f 1:g.a; g.a 5", "f{1:g{5}}", "0"),
                    ("f 1:g; g.llvm.1 5", "f{1:g.llvm.1{5}}", "0", "never looks up"))

    def test_only_a_flow_sensitive_profile_applies_under_an_await_wrapper(self):
        name = "w.__await_suspend_wrapper__await"
        program, profile = f"f 1:{name}; {name} 5", f"f{{1:{name}{{5}}}}"
        self.causes((program, profile, LOST, "await wrapper"), (program, self.ext(as_text(profile), "--fs"), "100"))

    def test_constructors_and_their_aliases(self):
        called = " 1>_ZN1TC2Ev; _ZN1TC2Ev 5 +aliased"
        self.causes(("f" + called, "f{1:_ZN1TC2Ev{5}}", LOST),
                    ("_ZN1UC2Ev" + called, "_ZN1UC2Ev{1:_ZN1TC2Ev{5}}", "100"),
                    ("_ZN1TC2Ev 1; _ZN1TC1Ev -lines alias=_ZN1TC2Ev", "_ZN1TC1Ev{1}", "0 FIT-SIGNATURE=100"),
                    ("_ZN1TC2Ev 1; _ZN1TC1Ev 1 alias=_ZN1TC2Ev", "_ZN1TC1Ev{1}", "100"),
                    ("f 1; g -lines alias=f", "g{1}", "?"))


class Gcc(described.Case):
    LARGE = "1..8 +undeclared"

    def test_small_functions_are_inlined_before_the_profile_is_read(self):
        small = ("g 1..7", "g 2 3 -calls", "g 3 3>h", "g 1..3 4:h; h 1..3", "g 3 4:h 5:k; h 1 2; k 1 2")
        large = ("g 1..8", "g 1..3 -calls", "g 3 4>h", "g 1..3 4:h; h 1..4", "g 3 4:h 5:k; h 1..3; k 1 2",
                 "g 3 4:h; h 5>k")
        for programs, share in (small, "?"), (large, "100"):
            self.shares(*(("g -symbol +undeclared" + program[1:], "g{3}", share) for program in programs),
                        release="gcc-13")
        self.shares(("g 4 4>h -symbol +undeclared", "g{4}", "100"), ("g 3", "g{3}", "100"),
                    ("g 1..8 -symbol", "g{3}", "?", "always_inline"),
                    (f"_ZN1SC4Ev {self.LARGE} -symbol", "_ZN1SC4Ev{3}", "?"), release="gcc-13")
        self.shares(("g 3 -symbol", "g{3}", "100"))

    def test_inlinees_of_another_file_or_of_the_function_itself(self):
        self.causes(*((program, "f{1:g{5}}", result) for program, result in (
            ("f 1:g; g 5 @9,2", LOST), ("f 1:g; g 5 @9,2,b.h", "100"), ("f 1:g; g 5 @9,2 @9,1", "100"),
            ("f 1:g @9 @19; g 5 @9,2", "100"), ("f 1:g @9,0; g 5 @9,2", "100"), ("f 1:g; g -lines", "?"))),
            ("f 1:f 5", "f{1:f{5}}", LOST, "into themselves"), ("g 5 !incomplete", "gone{1:g{5}}", "?"),
            release="gcc-15")
        self.causes(("f 1:g; g 5 @9,2", "f{1:g{5}}", "100"), ("f 1:f 5", "f{1:f{5}}", "100"), release="gcc-16")

    def test_two_levels_of_large_inlinees(self):
        profile = "f{9:a{1=50 9:b{1=30 9:c{1=20}}}}"
        self.causes(*((f"f 9:a; a 9:b {a}; b 9:c {self.LARGE}; c {c}", profile, result) for a, c, result in (
            (self.LARGE, self.LARGE, "80 FIT-COMPILER=20"), (self.LARGE, "1 +undeclared", "100"),
            (self.LARGE, "1..8", "100 ?20 FIT-COMPILER=20"), ("1..8", self.LARGE, "100 ?20 FIT-COMPILER=20"))),
            release="gcc-15")

    def test_a_large_inlinee_needs_its_symbol(self):
        for declared, share in ("+undeclared", "0"), ("", "?"):
            self.causes(*((f"f 9:{callee}; {callee} 1..8 {declared} {words}", f"f{{9:{name}{{1}}}}", result)
                          for callee, words, name, result in (
                ("_Z1gv", "short=g", "g", f"{share} FIT-INLINEE-NAME=100"), ("_Z1gv", "short=g", "_Z1gv", "100"),
                ("g", "+unmangled", "g", f"{share} FIT-COMPILER=100"), ("g", "+unmangled", "_Z1gv", "100"),
                ("_ZN1SC4Ev", "", "_ZN1SC4Ev", f"{share} FIT-COMPILER=100"), ("g", "", "g", "100"))), release="gcc-15")

    def test_a_call_that_may_have_a_discriminator(self):
        first = ("9:g", "8>h 9:g", "9:g 9.1", "9 9:g 9.1", "9 9:g -discriminators")
        later = ("9 9:g", "9>h 9:g", "9:g 9.2", "9 9>h 9:g 9.1")
        for release, sites, result in (13, first, "100"), (13, later, MAY_BE_LOST), (12, later, "100"):
            self.causes(*((f"f {words}; g {self.LARGE}", "f{9:g{1}}", result) for words in sites),
                        release=f"gcc-{release}")
        self.causes((f"f 9.2:g; g {self.LARGE}", "f{9.2:g{1}}", "100"), release="gcc-13")

    def test_the_names_of_an_inlinee(self):
        overloads = "f 1:_Z1gv; _Z1gv 5 short=g; _Z1gi 6 short=g"
        for release, share in ("gcc-15", "100"), ("llvm-22", "0"):
            self.shares(("f 1:g.a; g.a 5", "f{1:g{5}}", share), (overloads, "f{1:g{5}}", share),
                        (overloads, "f{1:h{5}}", "0"), ("f 1:_ZN1SC2Ev; _ZN1SC2Ev 5", "f{1:_ZN1SC4Ev{5}}", share),
                        ("f 1:_ZN1SC2Ev; _ZN1SC2Ev 5", "f{1:_ZN1SC1Ev{5}}", "0"), release=release)
        self.shares(("f 1:g; g 5; h 5", self.hashed("f{1:g{5} 1:h{5}} gone{1=200}"), "25"), release="gcc-15")

    def test_plain_names(self):
        self.shares(*((program, "g{1}", share) for program, share in (
            ("_Z1hv 2 short=h; _Z1gv 1 short=g", "100"), ("_Z1gv 1 short=g; _Z1gv.isra.0 1 short=g", "100"),
            ("_Z1gv 1 short=g; _Z1gi 1 short=g", "?"), ("_Z1gv 1", "100"), ("_Z1gv 1; _Z1gi 1", "?"),
            ("_Z1gIiEvv 1 short=g<int>", "0"))), release="gcc-15")

    def test_the_names_of_16(self):
        self.causes(("f 1", "f.llvm.7{1}", "0 FIT-SUFFIX=100"), ("f 1", "gone.llvm.7{1}", "0"),
                    ("f 1", "f.__uniq.2{1}", "0"), ("f.avx2 1", "f{1}", "100"),
                    ("f.default 1; f.avx2 1", "f{1}", "0 FIT-SUFFIX=100"), release="gcc-16")
        self.shares(*((f"f 1:_ZN1SC4Ev; _ZN1SC4Ev {size} short=S", f"f{{1:{name}{{1}}}}", share)
                      for size, name, share in (("1..8", "_ZN1SC2Ev", "100"), ("1", "_ZN1SC2Ev", "0"),
                                                ("1..8", "S", "0"), ("1..8", "_ZN1SC4Ev", "0"))),
                    ("f 1:_Z1gv; _Z1gv 5 short=g", "f{1:g{5}}", "100"), release="gcc-16")

    def test_16_gives_a_misplaced_inlinee_to_its_function(self):
        self.shares(*((f"f 1; {callee}", "f{2:g{5}}", share) for callee, share in (
            ("g 5", "100"), (f"g {self.LARGE} -symbol", "100"), ("g 1..8 -symbol", "100"), ("g 5 -symbol", "0"),
            ("h 5", "0"))), ("f 2:g; g 1..8 -symbol", "f{2:g{5}}", "100"), release="gcc-16")
        self.shares(("f 1; g 5", "f{2:g{5}}", "0"), release="gcc-15")

    def test_16_compares_the_file_names_that_it_knows(self):
        profile = gcovfile.write(meaning.parse(as_text("f{1}").encode()), 3, files={b"f": b"lib/b.c"})
        self.shares(*((program, profile, share) for program, share in (
            ("f 1", "0"), ("f 1 @9 @9,2,b.c", "100"), ("f 1 @9,1,?", "100"), ("f -lines; g 1", "?"), ("g 1", "0"))),
            release="gcc-16")


if __name__ == "__main__":
    support.main()
