"""What a campaign reads from its engines and its ledger, and what it says about them."""
import sys

import support

sys.path.insert(0, str(support.ROOT / "fuzz"))
from fuzzlib import coverage, engines, report  # noqa: E402
from fuzzlib.ledger import Ledger, Turn  # noqa: E402
from fuzzlib.project import Trouble  # noqa: E402

RELEASED_TABLE = """# sprof42 fuzz runs 1
ended\ttarget\tengine\twall\tcpu\texecutions\tedges\tfindings
1970-01-01T00:01:40Z\text\tafl\t50.0\t49.5\t1000\t70\t1
"""


def turn(time, curve, code="new"):
    return Turn(time, "ext", "address,undefined", code, f"r-{code}", "libfuzzer", 60, 59, 600, curve[-1][1], 0, curve)


class RecordTest(support.Case):
    def test_the_columns_of_afl_are_read_by_name(self):
        row = engines.afl_last_row("# time, edges_found, total_execs, total_crashes\n", "1, 2, 3, 4\n5, 6, 7, 8\n9, 1")
        self.assertEqual((row["edges_found"], row["total_execs"]), ("6", "7"))

    def test_loading_the_corpus_again_finds_no_new_edge(self):
        turns = [turn(60, [(1, 10), (30, 20)]), turn(1060, [(1, 5), (2, 20)])]
        self.assertEqual(report.table(turns).splitlines()[1].split(),
                         ["ext", "libfuzzer", "120", "118", "1,200", "10", "20", "1970-01-01T00:00:30Z"])

    def test_runs_of_other_code_are_not_added(self):
        turns = [turn(60, [(1, 9)]), turn(120, [(1, 9)], code="old")]
        self.assertEqual(report.of_one_code(turns, "new"),
                         ("Runs of revision r-new. Runs of other code, left out: 1.", turns[:1]))

    def test_the_released_table_of_runs_is_read(self):
        (self.tmp / "runs-host.tsv").write_text(RELEASED_TABLE)
        self.assertEqual(Ledger(self.tmp).turns(),
                         [Turn(100, "ext", "address,undefined", "unknown", "unknown", "afl", 50, 49.5, 1000, 70, 1)])

    def test_a_cut_last_line_is_passed_over_and_any_other_damage_is_named(self):
        ledger = Ledger(self.tmp)
        ledger.append(turn(1, [(1, 1)]))
        path = next(self.tmp.iterdir())
        path.write_text(path.read_text() + '{"kind": "Tu')
        self.assertEqual([entry.time for entry in ledger.turns()], [1])
        ledger.append(turn(2, [(1, 1)]))
        self.assertEqual([entry.time for entry in ledger.turns()], [1, 2])
        path.write_text(path.read_text() + "[]\n")
        self.assertRaisesRegex(Trouble, r"jsonl:3: ", ledger.turns)

    def test_a_finding_stays_text_in_a_terminal_and_in_a_log(self):
        self.assertEqual(report.printable("a\x1b[2J\r##[error]é"), "a?[2J?#?[error]é")

    def test_a_finding_stays_text_on_the_page(self):
        page = coverage.page([], "", [turn(60, [(1, 10), (30, 20)])], ["ext: a <script> b"])
        self.assertIn("a &lt;script&gt; b", page)
        self.assertEqual(page.count("<svg"), 1)


if __name__ == "__main__":
    support.main()
