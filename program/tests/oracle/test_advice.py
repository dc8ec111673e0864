"""Follows each `fix:` of the fit check: the compiler loses counts before, and applies them afterwards."""
import re
import tempfile
from pathlib import Path

import asking
import comparison
import compilers
import gcov
import judging
import mistakes
import profiles
import support
from generator import Plan

CACHE = tempfile.TemporaryDirectory(prefix="sprof42-advice-")
LINES = "clang-22 c++ text 1 forced,nested -O2 -g profiling"
PROBES = "clang-22 c text 1 forced,local -O2 -g probes"

# The producer made the mistake, and the fix tells it to do what a faithful producer does.
PRODUCER_FIXES = (
    ("FIT-ABSOLUTE-LINES", "Subtract", LINES, "absolute_lines"),
    ("FIT-START-LINE", "Count from DW_AT_decl_line", LINES, "start_one_line_late"),
    ("FIT-SOURCE-MOVED", "Record the profile again", LINES, "source_moved"),
    ("FIT-DISC-ENCODED", "Decode", LINES, "discriminators_encoded"),
    ("FIT-DISC-DROPPED", "Keep the discriminators", LINES, "discriminators_dropped"),
    ("FIT-STACK-REVERSED", "outermost frame", LINES, "stacks_reversed"),
    ("FIT-STACK-IGNORED", "inlinee for each frame", LINES, "stacks_ignored"),
    ("FIT-CALLEE-LINE", "DW_AT_call_line", LINES, "keyed_by_callee_line"),
    ("FIT-INLINEE-NAME", "DW_AT_linkage_name", LINES, "short_inlinee_names"),
    ("FIT-INLINEE-NAME", "mangled name", "gcc-12 c++ gcov 1 templates -O2 -g", "short_inlinee_names"),
    ("FIT-PROBE-IDS", "Ids start at 1", PROBES, "probe_ids_from_0"),
    ("FIT-PROBE-PACKED", "index as the line", PROBES, "call_probes_packed"),
    ("FIT-PROBE-KIND", "with checksums", PROBES, "checksums_left_out"),
    ("FIT-UNIQ", "same source paths", "clang-22 c text 1 local -O2 -g profiling unique-names", "other_source_path"),
    ("FIT-SUFFIX", "without that suffix", "gcc-16 c gcov 1 unlikely -O2 -g", "suffixes_kept"),
    ("MATCH-STALE", "Record the profile again", "clang-14 c text 1 plain -O2 -g probes", "checksum_stale"),
)
# The profile is of the first build and is used in the second. The fix asks for the third in both roles.
BUILD_FIXES = (
    ("FIT-BUILD", "Build with -fdebug-info-for-profiling", "clang-22 c text 1 forced -O2 -gline-tables-only",
     "clang-22 c text 1 forced -O2 -gline-tables-only", "clang-22 c text 1 forced -O2 -gline-tables-only profiling"),
    ("FIT-PROBE-KIND", "in both builds", PROBES, PROBES.replace("probes", "profiling unique-names"), PROBES),
    ("FIT-SUFFIX", "without partial inlining", "clang-22 c text 1 partial -O2 -g profiling partial-inlining",
     "clang-22 c text 1 partial -O2 -g profiling partial-inlining", "clang-22 c text 1 partial -O2 -g profiling"),
    ("FIT-COMPILER", "clang 23 for OpenMP", "clang-22 c text 1 openmp -O2 -g profiling",
     "clang-22 c text 1 openmp -O2 -g profiling", "clang-23 c text 1 openmp -O2 -g profiling"),
)
# The compiler loses inlinees of a faithful profile, and the fix is `convert --flatten`.
FLATTENING_FIXES = (
    "clang-22 c++ text 1 coroutine -O2 -g profiling",
    "gcc-12 c gcov 1 apart -O2 -g lto",
    "gcc-15 c gcov 1 apart -O2 -g lto",
    "gcc-15 c gcov 89 nested -O2 -g",
    "clang-22 c++ text 93 methods -O2 -g profiling",
)
# These fixes are not about what the compiler looks up, name no change to follow, or need rustc (see test_verdicts.py).
NOT_FOLLOWED = {"FIT-FEW-SAMPLES", "FIT-START-UP", "FIT-UNEXPLAINED", "FIT-RUST-HASH"}


def subject_of(line):
    return comparison.Subject(Plan.parse(line), Path(CACHE.name))


class Advice(support.Case):
    def advised(self, subject, profile, rule, words):
        """The profile may also be the bytes of a file."""
        findings = [finding for finding in judging.report(subject.build, profile)[1]["findings"]
                    if finding["rule"] == rule]
        self.assertIn(words, " ".join(finding["fix"] for finding in findings), rule)

    def helps(self, before, after):
        self.assertLess(after.cost, before.cost - 0.05)
        self.assertEqual(after.verdict.status, 0, after.verdict.findings)
        self.assertLess(after.cost, 0.1)

    def converted(self, subject, profile, *options):
        stored = asking.store(subject.plan, profile, self.tmp / "stored")
        done = self.ok(support.SPROF42, "convert", stored, "--lossy", *options)
        return profiles.parse(self.ok(support.SPROF42, "convert", "-", "--lossy", "--to", "text", stdin=done).decode())

    def test_fixes_for_the_producer(self):
        for rule, words, line, mistake in PRODUCER_FIXES:
            with self.subTest(rule=rule, plan=line):
                subject = subject_of(line)
                before = subject.trial(mistake, subject.profile(mistake))
                self.advised(subject, before.profile, rule, words)
                self.helps(before, subject.trial("fixed", subject.facts.profile))

    def test_fixes_for_the_build(self):
        for rule, words, *lines in BUILD_FIXES:
            with self.subTest(rule=rule, plan=lines[0]):
                profiled, used, fixed = map(subject_of, lines)
                before = used.trial("given", profiled.facts.profile)
                self.advised(used, before.profile, rule, words)
                self.helps(before, fixed.trial("fixed", fixed.facts.profile))

    def test_flattening(self):
        for line in FLATTENING_FIXES:
            with self.subTest(plan=line):
                subject = subject_of(line)
                before = subject.trial("given", subject.facts.profile)
                self.advised(subject, before.profile, "FIT-COMPILER", "convert --flatten")
                flat = asking.with_own_counts(self.converted(subject, before.profile, "--to", "text", "--flatten"))
                regained = {stack[-1] for stack in asking.ask(subject.build, flat).applied}
                lost = {stack[-1] for stack in before.lost if len(stack) > 1}
                self.assertGreater(len(lost & regained), len(lost) / 2, lost - regained)

    def test_remapping(self):
        subject = subject_of(LINES)
        before = subject.trial("given", subject.profile("signature_changed"))
        self.advised(subject, before.profile, "FIT-SIGNATURE", "convert --remap")
        name = mistakes.hottest(subject.facts.profile)
        (self.tmp / "names").write_text(f"{name}i {name}\n")
        fixed = self.converted(subject, before.profile, "--to", "text", "--remap", self.tmp / "names")
        self.helps(before, subject.trial("fixed", fixed))

    def test_converting_names_for_gcc(self):
        subject = subject_of("gcc-12 c gcov 1 plain -O2 -g")
        right = subject.facts.profile
        before = subject.trial("given", right._replace(counts={**right.counts,
                                                               (profiles.Frame("f_plain.part.0", 1, 0),): 1}))
        self.advised(subject, before.profile, "FIT-GCC-NAMES", "--for")
        self.helps(before, subject.trial("fixed", self.converted(subject, before.profile, "--for", "gcc-12")))

    # ---- Faults in what a file holds besides the names and places of its records ----

    def counts_of(self, subject, content):
        (self.tmp / "file").write_bytes(content)
        arguments = [*subject.build.arguments, subject.build.units[0], "-S"]
        return compilers.compile_with(subject.build.compiler, self.tmp / "file", arguments, subject.build.folder).counts

    def regains(self, subject, rule, words, before, after):
        self.advised(subject, before, rule, words)
        own = set(subject.facts.profile.counts.values())
        self.assertLess(own & self.counts_of(subject, before), own & self.counts_of(subject, after))

    def test_totals(self):
        subject = subject_of(LINES)
        right = profiles.write(subject.facts.profile)
        self.regains(subject, "FIT-TOTAL-ZERO", "at least the sum",
                     re.sub(r"(?m)^(\S+):\d+:", r"\1:0:", right).encode(), right.encode())

    def test_the_flow_sensitive_flag(self):
        subject = subject_of("clang-22 c binary 3 plain,forced -O2 -g profiling flow-sensitive")
        text = profiles.write(subject.facts.profile).encode()
        self.regains(subject, "FIT-DISC-FLAG", "--to ext103 --fs", text,
                     self.ok(support.SPROF42, "convert", "-", "--to", "ext103", "--fs", stdin=text))

    def test_heads(self):
        subject = subject_of("gcc-12 c gcov 1 exported -O2 -g")
        right = subject.facts.profile
        heads = (dict.fromkeys(right.heads, head) for head in (0, asking.UNIT))
        before, after = (gcov.write(right._replace(heads=some), 2) for some in heads)
        self.advised(subject, before, "FIT-HEAD-ZERO", "how often the function was entered")
        self.assertEqual(self.counts_of(subject, before), {0})
        self.assertGreater(max(self.counts_of(subject, after)), asking.UNIT / 2)

    def test_the_records_of_a_line(self):
        subject = subject_of("gcc-12 c gcov 1 exported -O2 -g")
        right = subject.facts.profile
        right = right._replace(heads=dict.fromkeys(right.heads, 2 * asking.UNIT))  # so that GCC scales no block
        later = {(*stack[:-1], stack[-1]._replace(discriminator=1)): 1 for stack in right.counts}
        before = gcov.write(right._replace(counts={**right.counts, **later}), 2)
        self.regains(subject, "FIT-GCC-RECORDS", "--for", before,
                     self.ok(support.SPROF42, "convert", "-", "--for", "gcc-12", "--lossy", stdin=before))

    def test_file_names(self):
        subject = subject_of("gcc-16 c gcov 1 plain -O2 -g")
        self.regains(subject, "FIT-FILE-NAME", "the file that defines",
                     *(gcov.write(subject.facts.profile, 3, path) for path in ("other.c", "first.c")))

    def test_each_rule_of_the_fit_check_is_here(self):
        rules = set(re.findall(r"^FIT-[A-Z-]+", self.ok(support.SPROF42, "rules").decode(), re.M))
        self.assertEqual(set(re.findall(r'"(FIT-[A-Z-]+)"', Path(__file__).read_text())) | NOT_FOLLOWED, rules)


if __name__ == "__main__":
    support.main()
