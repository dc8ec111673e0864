"""`produce` agrees with llvm-profgen on generated programs, and passes the cases of `conform --producer`."""
import shlex

import agreement
import builds
import support
from generator import Plan

PLANS = (
    "clang-22 c text 1 nested,indirect,unlikely -O3 -g profiling",
    "clang-22 c++ binary 2 templates,exceptions,closure -O2 -gline-tables-only profiling flow-sensitive lld",
    "clang-22 c++ text 3 methods,twins,recursive -O2 -g probes no-pie",
)


class Agreement(support.Case):
    def test_lines_flow_sensitive_discriminators_and_probes(self):
        for line in PLANS:
            with self.subTest(plan=line):
                count, differences = agreement.differences(builds.build(Plan.parse(line), self.tmp))
                self.assertEqual(differences, [])
                self.assertGreater(count, 50)

    def test_the_cases_for_producers(self):
        command = f"{shlex.quote(str(support.SPROF42))} produce --binary {{binary}} {{samples}} -o {{out}}"
        self.assertRegex(self.ok(support.SPROF42, "conform", "--producer", command), rb" passed, 0 failed\n$")


if __name__ == "__main__":
    support.main()
