"""Suites whose vectors are shell scripts. The subject runs each, so a test states beside a vector what comes of it."""
import shlex
import shutil
from pathlib import Path
from typing import Any, Dict, NamedTuple, Union
from unittest import mock

import support
from fixtures import MINIMAL, RunnerCase

OBEY = "sh {in} {out}"
HEADER = "id\tformat\tclass\trule\tplace\tfile\texpected\tfeatures\tsince\torigin\n"
KILLED = "kill -9 $$"


class Vector(NamedTuple):
    content: Union[str, bytes] = "exit 0"
    kind: str = "valid"
    rule: str = "-"
    meaning: bytes = MINIMAL
    features: str = "-"
    since: int = 1
    suffix: str = ""


def writes(content: Union[str, bytes]) -> str:
    """A script that writes this to its first argument."""
    data = content.encode() if isinstance(content, str) else content
    spelt = "".join(chr(byte) if 32 <= byte < 127 and byte not in b"%\\-" else f"\\{byte:03o}" for byte in data)
    return f'printf {shlex.quote(spelt)} >"$1"'


def put(path: Path, content: Union[str, bytes]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


class ScriptedCase(RunnerCase):
    def setUp(self) -> None:
        support.Case.setUp(self)
        self.suite = self.tmp / "suite"
        self.vectors({})

    def vectors(self, vectors: Dict[str, Vector], version: int = 1) -> None:
        """Replaces the suite. The file of a vector has its id, and the format is the start of that."""
        meanings: Dict[bytes, Path] = {}
        rows = f"# sprof42 suite {version}\n{HEADER}"
        for name, vector in vectors.items():
            put(self.suite / (name + vector.suffix), vector.content)
            if vector.meaning not in meanings:
                meanings[vector.meaning] = put(self.suite / f"meaning-{len(meanings)}.prof", vector.meaning)
            rows += "\t".join([name, name.split("/")[0], vector.kind, vector.rule, "-", name + vector.suffix,
                               meanings[vector.meaning].name, vector.features, str(vector.since), "spec\n"])
        put(self.suite / "manifest.tsv", rows)

    def results(self, status: int, *words: support.Word, member: str = "message") -> Dict[str, Any]:
        """That member of each result of `conform`, by id."""
        return {row["id"]: row.get(member) for row in self.report(status, "conform", *words)["results"]}

    def install(self) -> Path:
        """Makes the test run a copy of the command, and returns the empty folder where that looks for its data."""
        prefix = self.tmp / "a [prefix]"
        (prefix / "bin").mkdir(parents=True)
        patch = mock.patch.object(support, "SPROF42", Path(shutil.copy(support.SPROF42, prefix / "bin")))
        patch.start()
        self.addCleanup(patch.stop)
        (prefix / "share/sprof42").mkdir(parents=True)
        return prefix / "share/sprof42"
