"""The verdict agrees with every compiler on generated programs, and with clang 22 on the real ones."""
import generator
import oracle
import support
import test_seeds


class Many(test_seeds.Case):
    def test_five_seeds_for_each_compiler(self):
        self.within_bounds(map(generator.plan, range(35)), 3)

    def test_the_real_programs(self):
        self.within_bounds([plan for plan in oracle.plans("real") if plan.compiler == "clang-22"], 1)


if __name__ == "__main__":
    support.main()
