"""What the tests with a compiler share: a profile for route.c, and a reader of LLVM's IR."""
import json
import re
from pathlib import Path
from typing import Any

import support
from peers import peer
from support import SPROF42, Word

SOURCE = peer.HERE / "route.c"

# The totals are the sums, so that the GCC format holds it too.
LINES = b"""\
route:5000:1000
 2: 1000
 3: 900 work:900
 5: 100 rare:100
 6: 1000 work:700 rare:300
 7: mix:2000
  1: 1000
  2: 250 work:250
  3: 750 rare:750
"""


def node(ir: str, instruction: str, kind: str) -> str:
    """The metadata of that kind on the one line that matches the pattern `instruction`."""
    number, = re.findall(rf"(?m)^.*{instruction}.*!{kind} (!\d+)", ir)
    return str(re.findall(rf"(?m)^{number} = (.*)", ir)[0])


def numbers(ir: str, instruction: str) -> list[int]:
    """The integers of its profile annotation, unsigned."""
    return [int(value) % 2**64 for value in re.findall(r"i(?:32|64) (-?\d+)", node(ir, instruction, "prof"))]


class Case(peer.Case):
    release: int  # of clang

    def ir(self, *options: Word, source: Path = SOURCE) -> str:
        done = support.run(peer.compiler(f"clang-{self.release}"), "-O2", "-gline-tables-only", "-S", "-emit-llvm",
                           "-fno-discard-value-names", "-fno-unique-internal-linkage-names", source, "-o", "-",
                           *options)
        self.assertEqual((done.returncode, done.stderr), (0, b""))
        return done.stdout.decode()

    def call_probes(self) -> list[tuple[int, int]]:
        """Index and type of the calls of `route`, from the discriminators that this clang emits."""
        release = self.release
        ir = self.ir("-fpseudo-probe-for-profiling", "-fno-inline")
        ir = re.sub(r"(?ms)^define internal.*?^}", "", ir)
        probes = []
        for call in r"= .*call .*@work\(", r"= .*call .*@rare\(", r"= .*call .*%next\(", r"= .*call .*@mix\(":
            scope = re.findall(r"scope: (!\d+)", node(ir, call, "dbg"))[0]
            value, = re.findall(rf"(?m)^{scope} = .*discriminator: (\d+)", ir)
            probe: Any = json.loads(self.ok(SPROF42, "probe", "decode", value, "--for", f"llvm-{release}", "--json"))
            self.assertEqual((probe["kind"], probe["factor"], probe["attributes"]), ("probe", 100, 0))
            again = self.ok(SPROF42, "probe", "encode", "--for", f"llvm-{release}", "--index", probe["index"], "--type",
                            ("block", "indirect", "direct")[probe["type"]], *["--base", "0"] * (release >= 19))
            self.assertEqual(int(again), int(value))
            probes.append((probe["index"], probe["type"]))
        return probes
