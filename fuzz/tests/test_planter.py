"""The planter changes operators, and nothing that only looks like one."""
import sys

import support

sys.path.insert(0, str(support.ROOT / "fuzz"))
from fuzzlib.operators import FOLDERS, all_changes, changes_in  # noqa: E402


def variants(text):
    return [change.apply(text) for change in changes_in("a.c", text)]


class OperatorTest(support.Case):
    def test_each_change_replaces_one_operator(self):
        self.assertEqual(variants("if (!a &&\n    b <= c->d[i++])"),
                         ["if (a &&\n    b <= c->d[i++])", "if (!a ||\n    b <= c->d[i++])",
                          "if (!a &&\n    b < c->d[i++])", "if (!a &&\n    b <= c->d[i--])"])
        self.assertEqual(variants("a += b >> 1;"), ["a -= b >> 1;", "a = b >> 1;", "a += b << 1;"])

    def test_what_is_no_operator_of_the_program_stays(self):
        for text in ["/* a < b\n * c + d */", '"a \\" + b --x"', "'!'", "#if A && \\\n    B > 1", "char *a = &b, **c;",
                     "x = -1;", "assert(a < b &&\n       c);", "#include <a.h>", "a <<= 1;"]:
            with self.subTest(text):
                self.assertEqual(variants(text), [])

    def test_a_change_is_named_by_its_place(self):
        self.assertEqual([change.name for change in changes_in("a.c", "/* é */\nx = a == b;")], ["a.c:2:7:==:!="])

    def test_the_whole_product_is_changed_and_no_test(self):
        files = {change.file for change in all_changes(support.ROOT, FOLDERS)}
        self.assertLessEqual({"codec/core", "program/read", "program/fit", "tools/check"},
                             {file.rpartition("/")[0] for file in files})
        self.assertEqual([file for file in files if "/tests/" in file], [])

    def test_an_unknown_change_is_refused_before_any_build(self):
        done = support.run(sys.executable, "-B", support.ROOT / "fuzz/plant", "--work", self.tmp, "--change", "a.c:1")
        self.assertEqual((done.returncode, list(self.tmp.iterdir())), (2, []))


if __name__ == "__main__":
    support.main()
