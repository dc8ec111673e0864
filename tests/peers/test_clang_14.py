"""The probe layout and numbering of LLVM 12 to 18, and a profile converted for clang 14."""
import support
from peers import compilers


class Clang14(compilers.Case):
    release = 14

    def test_calls_are_numbered_after_all_four_blocks(self):
        self.assertEqual(self.call_probes(), [(5, 2), (6, 2), (7, 1), (8, 2)])

    def test_line_based(self):
        for to in "text", "raw103", "ext103":
            with self.subTest(to):
                profile = self.ours(self.put("route.prof", compilers.LINES), to, "--for", "llvm-14")
                ir = self.ir(f"-fprofile-sample-use={profile}")
                # This release adds 1 to the entry count and to each weight.
                self.assertEqual(compilers.numbers(ir, r"define .*@route\("), [1001])
                self.assertEqual(compilers.numbers(ir, r"br i1 %cmp,"), [901, 101])


support.main()
