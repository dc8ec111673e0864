"""Every recorded failure is an erratum, and the baselines say what the matrix says."""
import errata
import releases
import support


class Errata(support.Case):
    def test_page_and_matrix_agree(self):
        self.assertEqual(list(errata.problems()), [])

    def test_new_failure_is_noticed(self):
        changed = self.tmp / "matrix.tsv"
        row = "\ntext/minimal\tvalid\t-\t"
        changed.write_text(releases.MATRIX.read_text().replace(row + "pass", row + "crash"))
        self.assertEqual(list(errata.problems(changed)), ["no erratum explains text/minimal 3.8 reader crash"])

    def test_baselines_follow_the_matrix(self):
        matrix = errata.read_table(releases.MATRIX)
        for release, roles in releases.GATED.items():
            for role in roles:
                lines = releases.baseline(release, role).read_text().splitlines()[3:]
                listed = {line.split()[0]: line.split()[1].split(",") for line in lines if not line.startswith("#")}
                for row in matrix:
                    self.assertIn(row[f"{release} {role}"], listed.get(row["id"], ["pass", "-"]), (release, row["id"]))


support.main()
