"""The comparison itself: it reads the compilers rightly, and it notices a verdict that is wrong."""
from unittest import mock

import asking
import builds
import comparison
import judging
import profiles
import shrinking
import support
from generator import Plan

SOURCE = """\
volatile int sink;
static inline void step(void) {
    sink = 1;
    sink = 2;
}
__attribute__((noinline)) void kept(void) {
    sink = 3;
}
int main(void) {
    sink = 4;
    sink = 5;
    step();
    kept();
}
"""
PROFILE = """\
main:1:1
 1: 1
 2: 1
 30: 1
 3: step:1
  1: 1
  2: 1
  20: 1
 4: kept:1
  1: 1
kept:1:1
 1: 1
gone:1:1
 1: 1
"""
APPLIED = {"main:1", "main:2", "main:3 @ step:1", "main:3 @ step:2", "kept:1"}


class Method(support.Case):
    def applied(self, line):
        with mock.patch("generator.sources", return_value={"app.c": SOURCE}):
            build = builds.build(Plan.parse(line), self.tmp)
        answer = asking.ask(build, asking.with_own_counts(profiles.parse(PROFILE)))
        self.assertEqual(answer.failure, "")
        return set(map(profiles.spelled, answer.applied))

    def test_gcc_12_shows_each_record_of_a_block(self):
        self.assertEqual(self.applied("gcc-12 c gcov 0 plain -O2 -g"), APPLIED)

    def test_a_sum_of_clang_shows_its_parts(self):
        """Clang adds the inlinee that it cannot inline to the function's own body."""
        self.assertEqual(self.applied("clang-22 c text 0 plain -O2 -g profiling"), APPLIED | {"main:4 @ kept:1"})

    def test_wrong_verdicts_are_noticed_and_shrunk(self):
        subject = comparison.Subject(Plan.parse("clang-22 c text 0 plain,local -O2 -g profiling no-pie"), self.tmp)
        for name, status, percent, faults in (("absolute_lines", 0, 100, ["wrong pass", "false hit"]),
                                              ("faithful", 1, 0, ["false alarm", "false miss"])):
            report = {"findings": [], "usable": {"percent": percent, "unknown_percent": 0}}
            with mock.patch.object(judging, "report", return_value=(status, report)):
                trial = subject.trial(name, subject.profile(name))
                self.assertEqual(list(trial.faults()), faults)
        with mock.patch.object(judging, "report", return_value=(status, report)):
            self.assertEqual(str(shrinking.shrunk(trial, "false alarm", self.tmp).build.plan),
                             "clang-22 c text 0 plain -O2 -g profiling")


if __name__ == "__main__":
    support.main()
