"""What the tests of fit share. Their profiles are written from the line numbers of the sources here."""
import functools
import tempfile
from pathlib import Path
from typing import Any, NamedTuple, Union

import support
import cli
from support import Word

LINES = ("-gline-tables-only", "-fdebug-info-for-profiling")
PROBES = ("-g", "-fpseudo-probe-for-profiling")
BUILDS = tempfile.TemporaryDirectory(prefix="sprof42-builds-")

# mix starts on line 21, step on 26, other on 31, work on 35 and last on 48.
SOURCE = "\n" * 18 + """\
volatile int sink;
#define KEPT __attribute__((noinline))
static inline int mix(int x) {
    sink = x;

    return sink = 7;
}
static inline int step(int x) {
    sink = 1;
    sink = 2;
    return mix(x);
}
KEPT int other(int x) {
    sink = x;
    return sink;
}
KEPT int work(int n) {
    sink = 0;


    if (n > 5 && sink)
        sink = other(n);


    sink = step(n);

    sink = 9;
    return sink;
}
KEPT int last(int x) {
    sink = -x;
    return sink;
}
int main(int argc, char **argv) { return work(argc) + last(argc); }
"""

# Record counts add up to 1000.
RIGHT = """\
work:900:10
 1: 100
 4: 100
 5: 100
 10: 100
 8: step:500
  1: 100
  2: 100
  3: mix:300
   1: 200
   3: 100
other:50:10
 1: 50
last:50:10
 1: 50
"""


@functools.lru_cache(maxsize=None)
def build(compiler: str, *flags: str, source: str = SOURCE, name: str = "app.c") -> Path:
    """Each build is made once, in a folder of its own."""
    folder = Path(tempfile.mkdtemp(dir=BUILDS.name))
    (folder / name).write_text(source)
    done = support.run(cli.tool(compiler), "-O2", "-w", folder / name, *flags, "-o", folder / "app")
    if done.returncode:
        raise RuntimeError(done.stderr.decode())
    return folder / "app"


class Result(NamedTuple):
    usable: Any
    match: float
    warnings: dict[str, str]  # the message of each rule about fit
    report: Any


class Case(cli.Case):
    def fit(self, profile: Union[str, bytes], program: Path, *options: Word, status: int = 0) -> Result:
        """Only reports, unless the options have a floor. Text stands in for the format of any compiler."""
        floor = [] if "--min-usable" in options else ["--min-usable=0"]
        return self.gate(profile, program, *floor, "--ignore", "PORT-FORMAT", *options, status=status)

    def gate(self, profile: Union[str, bytes], program: Path, *options: Word, status: int = 0) -> Result:
        content = profile.encode() if isinstance(profile, str) else profile
        report = self.report(status, "-", "--binary", program, *options, stdin=content)
        return Result(report["usable"]["percent"], report["match"]["percent"],
                      {item["rule"]: item["message"] for item in report["findings"]
                       if item["rule"].startswith(("FIT-", "MATCH-", "GATE-CAUSE", "GATE-BUILD"))
                       and item["severity"] != "note"}, report)

    def fits(self, profile: Union[str, bytes], program: Path, *options: Word) -> None:
        result = self.fit(profile, program, "--min-usable", 100, "--min-match", 100, *options)
        self.assertEqual((result.usable, result.warnings), (100, {}))

    def cause(self, profile: Union[str, bytes], program: Path, usable: float, rule: str, *options: Word,
              also: tuple[str, ...] = ()) -> str:
        """Requires that share and exactly that cause, and returns its message."""
        result = self.fit(profile, program, "--min-usable", 95, *options, status=1)
        self.assertEqual((result.usable, set(result.warnings)), (usable, {rule, *also}), result.warnings)
        return result.warnings[rule]

    def undecided(self, profile: Union[str, bytes], program: Path, reason: str, *options: Word) -> None:
        result = self.fit(profile, program, "--min-usable", 95, *options, status=3)
        self.assertEqual(list(result.warnings), ["MATCH-UNKNOWN"])
        self.assertRegex(result.warnings["MATCH-UNKNOWN"], reason)
        self.assertRegex(result.report["usable"]["unknown_reason"], reason)
