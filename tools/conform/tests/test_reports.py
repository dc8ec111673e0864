"""Each form of report, on one run with every standing."""
import xml.etree.ElementTree as ElementTree

import support
from fixtures import command
from scripted import KILLED, ScriptedCase, Vector, put

UNNAMED = "wrong-rule: it does not name the rule [TEXT-TAB]"
LAX = "wrong-verdict: expected exit 1 (nonconforming), found exit 0"
# id: the vector, its status, its outcome, the label of its line, and its message
RUN = {
    "raw102/minimal": (Vector("exit 3"), "skipped", "not-implemented", "SKIP", "not-implemented: exit 3"),
    "raw102/other": (Vector(), "skipped", "skipped", "", "skipped: the simplest input failed or was skipped"),
    "text/crash": (Vector(KILLED, "malformed", "TEXT-SYNTAX"), "failed", "crash", "FAIL",
                   "crash: died of signal 9 (Killed) [TEXT-SYNTAX]; the baseline expects pass,hang"),
    "text/known": (Vector("", "invalid", "DUP-RECORD"), "known", "wrong-verdict", "", LAX + " [DUP-RECORD]"),
    "text/lax1": (Vector("", "invalid", "DUP-NAME"), "failed", "wrong-verdict", "FAIL", LAX + " [DUP-NAME]"),
    "text/lax2": (Vector("", "invalid", "DUP-NAME"), "failed", "wrong-verdict", "FAIL", LAX + " [DUP-NAME]"),
    "text/mended": (Vector(rule="DUP-TARGET"), "failed", "pass", "FAIL",
                    "pass [DUP-TARGET]; the baseline expects crash"),
    "text/minimal": (Vector(), "passed", "pass", "", "pass"),
    "text/new": (Vector("", "invalid", "DUP-FILE", since=2), "newer", "wrong-verdict", "NEWER", LAX + " [DUP-FILE]"),
    **{f"text/note{number}": (Vector("exit 1", "malformed", "TEXT-TAB"), "passed", "pass", "NOTE" * (number < 4),
                              UNNAMED)
       for number in (1, 2, 3, 4)},
    "text/strict": (Vector("exit 1"), "failed", "wrong-verdict", "FAIL",
                    "wrong-verdict: expected exit 0 (conforms), found exit 1"),
}
BASELINE = """# sprof42 baseline 1
suite 1
mode checker
raw102/minimal not-implemented
text/crash hang,pass
text/known wrong-verdict
text/mended crash
gone/1 crash
gone/2 crash
"""
GONE = {name: "the baseline lists it, but no input has this id" for name in ("gone/1", "gone/2")}
SUMMARY = """rules of the failures: DUP-NAME (2), TEXT-SYNTAX (1)
4 passed that would fail with --strict
if these changes are intended, run this again with --update-baseline
sh: fails (suite 2): 5 passed, 7 failed (1 crash, 3 wrong-verdict), 1 known, 1 newer, 2 skipped
"""
NOTHING = "nothing was tested: every input was skipped, or the simplest failed"


class EveryStanding(ScriptedCase):
    def setUp(self):
        super().setUp()
        self.vectors({**{name: row[0] for name, row in RUN.items()}, "text/left-out": Vector(KILLED)}, version=2)
        self.words = ("conform", "--feed", "text", "--checker", "/bin/sh {in}", "--ignore", "text/left-out", "-j", 2,
                      "--baseline", put(self.tmp / "known", BASELINE))
        self.again = command(support.SPROF42, "conform", "--suite", self.suite, "--max-memory", "none",
                             "--timeout", 60, *self.words[1:5])

    def details(self, name):
        if RUN[name][1] not in ("failed", "newer"):
            return ""
        return f"  reproduce: {self.again} --only {name}\n  or directly: /bin/sh {command(self.suite / name)}\n"

    def test_text_is_also_printed_when_another_form_goes_to_a_file(self):
        text = "".join(f"{label} {name}: {message}\n{self.details(name)}"
                       for name, (*_, label, message) in RUN.items() if label)
        text += "".join(f"FAIL {name}: {message}\n" for name, message in GONE.items()) + SUMMARY
        self.assertEqual(self.runner(1, *self.words, "-o", "-", "--name", ""), text)
        self.assertEqual(self.runner(1, *self.words, "--report", "tsv", "-o", self.tmp / "run"), text)
        self.assertEqual((self.tmp / "run").read_text(), "# sprof42 results 1\nid\tclass\trule\tsh checker\n" + "".join(
            f"{name}\t{vector.kind}\t{vector.rule}\t{outcome.replace('skipped', '-')}\n"
            for name, (vector, _, outcome, *_) in RUN.items()))

    def test_github(self):
        levels = {"failed": "error", "newer": "warning"}
        lines = [f"::{levels[status]} title={name}::" + f"{message}\n{self.details(name)}"[:-1].replace("\n", "%0A")
                 for name, (_, status, *_, message) in RUN.items() if status in levels]
        lines += [f"::error title={name}::{message}" for name, message in GONE.items()]
        self.assertEqual(self.runner(1, *self.words, "--report", "github"), "\n".join([*lines, SUMMARY]))

    def test_json(self):
        results = []
        for name, (vector, status, outcome, _, message) in RUN.items():
            result = {"id": name, "status": status, "outcome": outcome, "format": name.split("/")[0],
                      "class": vector.kind, "message": message}
            if vector.rule != "-":
                result["rule"] = vector.rule
            if message == UNNAMED:
                result["note"] = "wrong-rule"
            if status in ("failed", "known", "newer"):
                result.update(reproduce=f"{self.again} --only {name}", command=command("/bin/sh", self.suite / name))
            results.append(result)
        self.assertEqual(self.report(1, *self.words), {
            "command": self.again, "name": "sh", "mode": "checker", "suite": 2, "passed": False, "results": results,
            "totals": {"passed": 5, "failed": 5, "known": 1, "newer": 1, "skipped": 2}, "unknown_ids": list(GONE)})

    def test_junit(self):
        (suite,) = ElementTree.fromstring(self.runner(1, *self.words, "--report", "junit"))
        self.assertEqual({case.get("classname") for case in suite}, {"sprof42.checker"})
        self.assertEqual(
            {case.get("name"): [(part.tag, part.get("message"), part.text or "") for part in case] for case in suite},
            {**{name: [("failure" if status == "failed" else "skipped", message, self.details(name))]
                * (status != "passed")
                for name, (_, status, *_, message) in RUN.items()},
             **{name: [("failure", message, "")] for name, message in GONE.items()}})


class Summary(ScriptedCase):
    def test_it_says_only_what_applies(self):
        self.vectors({"text/a": Vector()})
        known = "--baseline", put(self.tmp / "known", "# sprof42 baseline 1\nsuite 1\nmode checker\n")
        passes = "sh: passes (suite 1): 1 passed, 0 failed\n"
        self.assertEqual(self.runner(0, "conform", "--checker", "sh {in}", *known), passes)
        self.assertEqual(self.runner(0, "conform", "--reader", "sh {in}"),
                         "the command has no {out}, so what it read in the files was not compared\n" + passes)
        self.assertEqual(self.runner(1, "conform", "--checker", "false {in}").splitlines()[3:],
                         ["false: fails (suite 1): 0 passed, 1 failed (1 wrong-verdict)"])

    def test_an_objection_is_in_each_form(self):
        self.vectors({"text/a": Vector(features="fs")})
        words = "conform", "--reader", "sh {in} {out}", "--features", "none"
        self.assertEqual(self.runner(1, *words), NOTHING + "\nsh: fails (suite 1): 0 passed, 0 failed, 1 skipped\n")
        self.assertEqual(self.report(1, *words)["objection"], NOTHING)
        failure = ElementTree.fromstring(self.runner(1, *words, "--report", "junit")).find("*/*[@name='run']/failure")
        self.assertEqual(failure.get("message"), NOTHING)

    def test_a_report_replaces_no_input(self):
        self.vectors({"text/a": Vector(), "text/b": Vector(), "text/c": Vector()})
        script = put(self.tmp / "script", "exit 0")
        for path in script, self.suite / "text/c":
            self.runner(2, "conform", "--reader", command("sh", script, "{in}"), "-o", path)
            self.assertEqual(path.read_text(), "exit 0")


support.main()
