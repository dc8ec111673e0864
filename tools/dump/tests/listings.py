"""The vectors, and the listings of many files at once."""
import struct
import subprocess
import sys

import support

sys.path.append(str(support.ROOT / "tools/support/listing"))
from sprof42_asm import assemble  # noqa: E402

VECTORS = support.ROOT / "conformance" / "vectors"
ROWS = [line.split("\t") for line in (VECTORS / "manifest.tsv").read_text().splitlines()[2:]]


def listings(files: list[bytes]) -> list[bytes]:
    given = b"".join(struct.pack("=I", len(data)) + data for data in files)
    return subprocess.check_output([support.BUILD / "test-bin" / "lister"], input=given).split(b"\0")[:-1]


def assembled(listing: bytes) -> bytes:
    return assemble(listing).data
