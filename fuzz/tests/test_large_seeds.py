"""A profile of production size is a useful seed."""
import sys

import support

sys.path.insert(0, str(support.ROOT / "fuzz"))
from fuzzlib.mutator import Mutator  # noqa: E402

MUTANTS = 40


class LargeSeedTest(support.Case):
    def test_a_fifth_of_the_mutants_of_a_megabyte_differ_and_conform(self):
        mutator = Mutator(support.BUILD / "fuzz" / "libsprof42-mutator-afl.so")
        for name, functions in [("text", 700), ("raw103", 2800), ("ext103", 2800), ("gcov3", 1000)]:
            with self.subTest(name):
                text = self.ok(sys.executable, support.ROOT / "bench" / "make-profile", functions)
                seed = self.ok(support.SPROF42, "convert", "-", "--lossy", "--to", name, stdin=text)
                self.assertGreater(len(seed), 1 << 20)
                mutants = (mutator.mutate(seed, number) for number in range(MUTANTS))
                conforming = sum(support.sprof42("check", "-", stdin=mutant).returncode == 0
                                 for mutant in mutants if mutant not in [b"", seed])
                print(f"{name}: {conforming} of {MUTANTS} mutants of {len(seed):,} bytes differ and conform")
                self.assertGreaterEqual(conforming, MUTANTS / 5)


if __name__ == "__main__":
    support.main()
