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

    def test_json_has_only_the_members_that_apply(self):
        result = self.json("diff", self.file("a", "f:9:1\n 2.1: 20 g:5\n"), "-", stdin=b"f:9:2\n 2.1: 20\n", status=1)
        self.assertCountEqual(result["differences"], [
            {"what": "head", "function": "f", "a": "1", "b": "2"},
            {"what": "target", "function": "f", "name": "g", "line": 2, "discriminator": 1, "a": "5", "b": None}])

    def test_a_feature_has_no_count_and_each_ignore_adds_to_the_others(self):
        paths = self.file("a", "f:1:0\n"), self.file("b", self.ext("f:2:0\n", "--partial"))
        self.assertEqual(self.exits(1, "diff", *paths, "--ignore", "totals")[0].splitlines()[2:],
                         ["feature partial: absent in A, present in B", "1 difference"])
        self.exits(0, "diff", *paths, "--ignore", "totals", "--ignore", "partial")

    def test_inputs_that_do_not_conform(self):
        self.assertIn("does not conform", self.exits(0, "diff", CLEAN, CASES / "text/bom.prof")[1])
        for status, name in ((1, "text/tabs.prof"), (2, "absent"), (3, "binary/ext-v105.afdo")):
            self.assertEqual(self.exits(status, "diff", CASES / name, CLEAN)[0], "")


if __name__ == "__main__":
    support.main()
