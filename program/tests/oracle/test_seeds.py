"""The verdict agrees with Debian's clang and GCC on two generated programs."""
import builds
import comparison
import generator
import support
import table

SLACK = 2  # the bounds on shares are for hundreds of seeds, and among a few one program weighs much


class Case(support.Case):
    def within_bounds(self, plans, mistake_count):
        trials = []
        for plan in plans:
            with self.subTest(plan=str(plan)):
                try:
                    trials += comparison.Subject(plan, self.tmp).trials(mistake_count)
                except builds.Refused as refusal:
                    print(f"not compared: '{plan}': {refusal}")
        row = table.Row(trials)
        faults = [(str(trial.build.plan), trial.name, fault) for trial in trials for fault in trial.faults()]
        self.assertEqual(list(row.broken_bounds(SLACK)), [], faults)
        self.assertTrue(row.right and row.costly, "too few profiles were compared")


class Few(Case):
    def test_two_seeds(self):
        self.within_bounds([generator.plan(23), generator.plan(25)], 2)


if __name__ == "__main__":
    support.main()
