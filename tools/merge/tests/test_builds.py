"""What `merge` says about inputs that do not belong together."""
import itertools

import cli
import support
from cli import UNIQ, functions, spread


class Builds(cli.Case):
    def warnings(self, *inputs, options=()):
        paths = [self.file(f"input{n}", content) for n, content in enumerate(inputs)]
        words = ("merge", *paths, "--to", "ext103", "-o", self.tmp / "sum", *options)
        errors = self.exits(0, *words, "--lossy")[1]
        self.exits(int("LOSS-BUILD" in errors), *words)
        return errors.replace(f"{self.tmp}/", "").splitlines()

    def test_a_renamed_function_is_told_once(self):
        old, new = functions(f=90, g=10), functions(**{"f" + UNIQ: 90, "g": 10})
        (warning,) = self.warnings(old, old, new, new)
        self.assertRegex(warning, f"input2: warning: .* 90.0% .* f has no suffix in the earlier inputs, and {UNIQ}")
        self.assertIn("renamed", self.warnings(new, self.ext(old, "--md5"), options=["--md5"])[0])

    def test_shards_may_each_have_another_local_function_of_one_name(self):
        shards = (functions(**{"main_loop" + UNIQ: 90, f"init.__uniq.{unit}": 10}) for unit in (1, 2))
        self.assertEqual(self.warnings(*shards), [])

    def test_another_kind_of_discriminator(self):
        for a, b in ((spread(), spread("f", 0x4001, 4)), (self.ext(spread()), self.ext(spread(), "--fs"))):
            for inputs in ((a, b), (b, a)):
                (warning,) = self.warnings(*inputs)
                self.assertRegex(warning, "input1: .* another kind of discriminator.* input0")

    def test_hashed_and_real_names_are_compared_in_either_order(self):
        for a, b in (spread("f", 0x101, 4), spread()), (functions(**{"f" + UNIQ: 9}), functions(f=9)):
            for inputs in itertools.permutations([a, self.ext(b, "--md5")]):
                self.assertIn("LOSS-BUILD", self.warnings(*inputs)[0])

    def test_a_piece_of_a_function_is_no_other_build_of_it(self):
        self.assertEqual(self.warnings(functions(f=90), functions(**{"f.part.0": 90})), [])

    def test_far_fewer_samples(self):
        self.assertEqual(self.warnings(functions(f=5000), functions(f=2), functions(f=6000)),
                         ["sprof42: warning: input1 has far fewer counts in all than most inputs: 2 against 5000"])

    def test_far_fewer_is_a_hundredth_of_the_median(self):
        told = "sprof42: warning: input{} has far fewer counts in all than most inputs: {} against {}{}"
        for counts, expected in (((100, 1), (1, 1, 100, "")), ((99, 0), None), ((2, 199), None),
                                 ((900, 2, 2, 300, 200), (1, 2, 200, " (and 1 more input like it)")),
                                 ((3, 2, 400, 1, 300, 500), (3, 1, 300, " (and 2 more inputs like it)"))):
            paths = [self.file(f"input{n}", functions(f=count)) for n, count in enumerate(counts)]
            errors = self.exits(0, "merge", *reversed(paths), "--to", "text")[1].replace(f"{self.tmp}/", "")
            self.assertEqual(errors.splitlines(), [told.format(*expected)] if expected else [])

    def test_shards_of_one_build_and_other_programs_get_no_warning(self):
        flow = spread("f", 0x101, 10)
        self.assertEqual(self.warnings(flow, "f:300:0\n 2.1: 300\n", spread("other"), self.ext(flow, "--fs")), [])


if __name__ == "__main__":
    support.main()
