"""`rules`."""
import re

import cli
import support


class Rules(cli.Case):
    def test_the_list_is_the_rule_table(self):
        ids = re.findall(r'^RULE\(\w+, "([^"]+)"', (support.ROOT / "codec/core/rules.def").read_text(), re.M)
        self.assertEqual([line.split()[0] for line in self.exits(0, "rules")[0].splitlines()], ids)
        self.assertEqual([rule["id"] for rule in self.json("rules")["rules"]], ids)

    def test_one_rule_or_class(self):
        self.assertRegex(self.exits(0, "rules", "dup-function")[0], r"(?s)^DUP-FUNCTION \(invalid\).*Why:.*--lossy")
        self.assertEqual([rule["id"] for rule in self.json("rules", "portability")["rules"]],
                         ["PORT-FORMAT", "PORT-FEATURE"])


if __name__ == "__main__":
    support.main()
