"""The command line: commands, options and their values."""
import json
import re
import subprocess

import cli
import support
from cli import CLEAN, EXAMPLE
from support import SPROF42


class Usage(cli.Case):
    def test_help_has_several_spellings(self):
        whole = self.exits(0, "--help")[0]
        commands = re.findall(r"int command_(\w+)\(", (support.ROOT / "tools/support/commands.h").read_text())
        self.assertCountEqual(re.findall(r"(?m)^  ([a-z]+)  ", whole), commands)
        for words in ["help"], ["-h"], ["help", "show", "info"], ["--help", "show"]:
            self.assertEqual(self.exits(0, *words), (whole, ""))
        self.assertEqual(self.exits(2), ("", whole))
        self.assertRegex(self.exits(0, "help", "show")[0], r"^usage: sprof42 show (?!(?s:.*)Features)")
        self.assertRegex(self.exits(0, "convert", "-h")[0], r"\nFeatures: contexts, probes, .*, timestamps\n$")

    def test_a_mistake_is_named(self):
        writing = ("convert", "a", "--to=ext103")
        for message, *words in (
                ("unknown option --tops", "show", "a", "--tops"),
                ("unknown option -x", "show", "a", "-x"),
                ("unknown option -j", "show", "a", "-j"),
                ("unknown option -j", "show", "--json", "-jx"),
                ("unknown option -j", "show", "-j=1"),
                ("unknown option -t", "show", "--top=1", "-tx"),
                ("unknown option -x", "show", "--top=1", "-xy"),
                ("--json takes no value", "show", "a", "--json=1"),
                ("--help takes no value", "show", "a", "--help=1"),
                ("--top needs a value", "show", "a", "--top"),
                ("expected one FILE", "show", "--json"),
                ("unexpected argument b; expected one FILE", "show", "a", "b", "c"),
                ("unexpected argument b; expected one RULE", "rules", "a", "b"),
                ("give one --binary or one --symbols", "show", "a", "--binary=b", "--symbols=c"),
                ("give one --binary or one --symbols", "show", "a", "--symbols=b", "--binary=c"),
                ("--find may be given only once", "show", "a", "--find=b", "--find=c"),
                ("--remap may be given only once", *writing, "--remap=b", "--remap=c"),
                ("--symbol-list may be given only once", *writing, "--symbol-list=b", "--symbol-list=c"),
                ("--preserve keeps", *writing, "--preserve", "--remap=b"),
                ("--preserve keeps", *writing, "--preserve", "--drop=fs"),
                ("--preserve keeps", *writing, "--preserve", "--no-function=f"),
                ("--md5, --compress", "convert", "a", "--to=text", "--symbol-list=b"),
                ("--drop: found 'x', expected one of targets, contexts, probes, ", *writing, "--drop=fs,x"),
                ("--ignore: found 'targets', expected one of contexts, probes, ", "diff", "--ignore=targets"),
                ("--to: cannot write the format 'compact', expected one of text, raw102, ", "convert", "--to=compact"),
                ("--format: unknown format 'x', expected one of text, raw101, ", "check", "--format=compact,x"),
                ("--for: found 'icc-1', expected llvm-N or gcc-N", "convert", "--for=icc-1"),
                ("expected both --seed and --to", "generate", "--seed=1"),
                ("expected both --seed and --to", "generate", "--to=text")):
            self.assertRegex(self.exits(2, *words)[1],
                             rf"^sprof42: {re.escape(message)}.*\nTry `sprof42 {words[0]} --help`.\n$")

    def test_an_unknown_release_gets_the_list_of_known_ones(self):
        self.assertRegex(self.exits(3, "convert", "--for=gcc-99")[1], r"known releases are llvm-3\.\d, llvm-.*, gcc-16")

    def test_a_closed_stream_stays_unusable_and_harms_no_other(self):
        for closing, status, source, said in (("<&-", 2, "-", b"cannot read -"), ("<&-", 0, CLEAN, b""),
                                              (">&-", 2, CLEAN, b"cannot write standard output")):
            done = support.run("sh", "-c", f'"$@" {closing}', "sh", SPROF42, "info", source)
            self.assertEqual((done.returncode, said in done.stderr), (status, True), done.stderr)

    def test_output_that_was_lost_before_the_end_is_a_failure(self):
        for words in ["--help"], [CLEAN, "--find", "absent"]:
            with open("/dev/full", "wb") as full:
                self.assertEqual(subprocess.call([SPROF42, "show", *words], stdout=full, stderr=subprocess.DEVNULL), 2)


class Values(cli.Case):
    def test_each_kind_of_number_has_its_range(self):
        for words, good, bad in (
                (["info", "--jobs"], ["1", "1024", "0X400"], ["0", "1025", "0x401", "2x", "+2", "", "9" * 20]),
                (["info", "--max-name"], ["4294967295", "4194303k", "4095M", "3G"],
                 ["4294967296", "4194304k", "4096M", "4G", "0", "0K", "9T", "9KB", "K", "-9"]),
                (["diff", CLEAN, "--min-similarity"], ["0", "100", "99.5%", ".5"],
                 ["100.01", "-1", "1e1", "5%%", "5x", "%", "", "1.2.3"])):
            for value in good:
                self.exits(0, *words, value, CLEAN)
            for value in bad:
                self.assertRegex(self.exits(2, *words, value, CLEAN)[1],
                                 f"^sprof42: {words[-1]}: expected .*, found '{re.escape(value)}'\n")

    def test_an_input_may_have_exactly_the_size_of_the_limit(self):
        whole = EXAMPLE.ljust(2047, b"#") + b"\n"
        self.exits(0, "info", "--max-input=2K", "-", stdin=whole)
        self.assertIn("the limit of 2048 bytes", self.exits(3, "info", "--max-input=2K", "-", stdin=b"\n" + whole)[1])

    def test_a_limit_is_no_other_option(self):
        for command in "info", "show", "dump":
            self.assertEqual(self.exits(0, command, CLEAN, "--max-depth=9"), self.exits(0, command, CLEAN))
        self.assertEqual(self.json("info", CLEAN, "--max-depth=9"),
                         json.loads(self.exits(0, "info", "--json", CLEAN, "--max-depth=9")[0]))


if __name__ == "__main__":
    support.main()
