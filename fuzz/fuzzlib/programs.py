"""Seeds for the `program` target: tiny ELF files and symbol lists, each with profiles to match."""
import subprocess
import tempfile
from pathlib import Path

SOURCE = """
static int mix(int x) { return x * 3; }
inline int once(int x) { return x + 7; }
static __attribute__((noinline)) int local(int x) { return x > 5 ? x : mix(x); }
int work(int x) { return local(once(x)); }
"""
LINKED = ["-g", "-fdebug-compilation-dir=.", "-nostdlib", "-static", "-Wl,-N,--build-id=none,-e,0"]
PROBES = ["-fpseudo-probe-for-profiling", "-funique-internal-linkage-names"]
BUILDS = [
    ["-xc", "-c"],
    ["-xc", "-c", *PROBES],
    ["-xc", "-c", "--target=powerpc-linux-gnu", *PROBES],  # big-endian, and 32 bits
    ["-xc", *LINKED, "-Wl,-s"],
    ["-xc", *LINKED, "-gdwarf-4"],
    ["-xc++", *LINKED, "-gdwarf-3"],
    ["-xc++", *LINKED, "-gdwarf-5"],
    ["-xc", *LINKED, *PROBES, "-gline-tables-only"],
    ["-xc", *LINKED, "-gline-tables-only", "-fdebug-info-for-profiling", "-mllvm", "-enable-fs-discriminator"],
    ["-xc", "-c", "-gline-tables-only", "-fdebug-info-for-profiling", "-fdebug-compilation-dir=."],
]
LISTS = [b"work\nlocal.__uniq.12\nmix.cold\n", b"0000000000001139 T _Z4worki\n0000000000001150 t _ZN2ns3mixEi\n",
         b"ns::work(int)\n", b"a.o: __Z4worki T 0 1c\nlib.a:b.o:00000010 T _main\n00000000 T ?mix@@YAHH@Z\n",
         bytes(8) + b"\x02\x01\x00\x20" + bytes(8) + b"\x01\xc2\x7f\x05\x03" + bytes(10)]  # a .pseudo_probe
PROFILES = [
    b"work:9:1\n 1: 4\n 2: mix:5\n  1: 5\nlocal.__uniq.12:3:1\n 1: 3\n_ZL3mixi:0:0\n 1: 2\nmix.cold:1:0\n",
    b"work:9:1\n 1: 4\n 2: mix:5\n  1: 5\n  !CFGChecksum: 7\n !CFGChecksum: 4294967295\n",
    b"work:9:1\n 5: 4\n 0.2: once(int):5\n  3: 5\n_Z4workl:1:0\n 0: 1\nlocal:3:1\n 4: 3\n 4: mix:1\n  2: 1\n",
    b"[work:0 @ local:0.1 @ mix]:9:1\n 0: 4\n 65534: 1\n",
]


def compiled(flags: list[str]) -> bytes:
    with tempfile.TemporaryDirectory(prefix="sprof42-seed-") as folder:
        command = ["clang", "-O1", "-w", "-fno-ident", "-fno-asynchronous-unwind-tables", *flags, "-", "-o", "out"]
        subprocess.run(command, input=SOURCE, cwd=folder, check=True, capture_output=True, text=True)
        return Path(folder, "out").read_bytes()


def pairs() -> list[tuple[bytes, bytes]]:
    return [(program, profile) for program in [*map(compiled, BUILDS), *LISTS] for profile in PROFILES]
