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

    def test_a_rule_names_its_formats_and_only_an_invalid_one_its_repair(self):
        for rule, ending in (("TEXT-TAB", r"Formats: text\n"), ("LOSS-SATURATED", r"Fix: .*\n"),
                             ("DUP-RECORD", r"Repair:  .* repair it, with a warning.\n"),
                             ("ZLIB-STREAM", r"Formats: ext103, ext104\n")):
            self.assertRegex(self.exits(0, "rules", rule)[0], f"\n{ending}$")
        self.assertEqual([rule["formats"] for rule in self.json("rules", "TEXT-TAB")["rules"]], [["text"]])
        self.assertIn("unknown rule or class 'TEXT'", self.exits(2, "rules", "TEXT")[1])


if __name__ == "__main__":
    support.main()
