"""`diff`, without --similarity."""
import cli
import support
from cli import CASES, CLEAN, EXAMPLE, EXAMPLE_102


class Diff(cli.Case):
    def test_equal_across_formats_and_hashing(self):
        path = self.file("a.prof", EXAMPLE)
        for other in (EXAMPLE_102, self.convert(path, "ext103", "--md5", "--compress")):
            self.assertEqual(self.exits(0, "diff", path, "-", stdin=other), ("", ""))
        self.assertEqual(self.json("diff", path, path),
                         {"a": str(path), "b": str(path), "equal": True, "differences": []})

    def test_each_difference_has_its_place(self):
        path = self.file("a.prof", EXAMPLE)
        other = b"main:100:2\n 1: 10\n 2.1: 20 bar:15\n 3: foo:70\n  1: 71\n"
        lines = self.exits(1, "diff", path, "-", stdin=other)[0].splitlines()
        self.assertEqual(lines[:2] + lines[-1:], [f"A: {path}", "B: -", "4 differences"])
        self.assertCountEqual(lines[2:-1], ["bar: function: 15 in A, absent in B", "main: head: 1 in A, 2 in B",
                                            "main: target baz at 2.1: 5 in A, absent in B",
                                            "main:3 > foo: record at 1: 70 in A, 71 in B"])

    def test_features_count_unless_ignored(self):
        partial = self.convert(CLEAN, "ext103", "--partial")
        result = self.json("diff", CLEAN, "-", stdin=partial, status=1)
        self.assertEqual((result["equal"], result["differences"]),
                         (False, [{"what": "feature", "name": "partial", "a": None, "b": True}]))
        self.exits(0, "diff", CLEAN, "-", "--ignore", "symbols,partial", stdin=partial)

    def test_inputs_that_do_not_conform(self):
        self.assertIn("does not conform", self.exits(0, "diff", CLEAN, CASES / "text/bom.prof")[1])
        for status, name in ((1, "text/tabs.prof"), (2, "absent"), (3, "binary/ext-v105.afdo")):
            self.assertEqual(self.exits(status, "diff", CASES / name, CLEAN)[0], "")


if __name__ == "__main__":
    support.main()
