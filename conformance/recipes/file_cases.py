"""The file as a whole: what it is, its version, where it ends, and the compact container."""
from layouts import MAGIC
from profiles import MAX64
from vector import (BINARY, COMPACT, EXT, GCOV, GCOV3, LLVM_BINARY, ONE_OF_EACH, PADDED_GCOV, RAW, TWO, VECTORS, bad,
                    good, literal)

# Other files, and other versions
good(["raw102"], "text-in-a-name", "FILE-FORMAT", rename={"f": "f:1:2"})
for label, start in {
    "gzip": bytes.fromhex("1f8b0800000000000003" "03000000000000000000"),
    "zip": b"PK\x05\x06" + bytes(18),
    "elf": b"\x7fELF\x02\x01\x01" + bytes(57),
    "perf-data": b"PERFILE2" + (104).to_bytes(8, "little") + bytes(88),
    "instrumentation-profile": b"\xfflprofi\x81" + (7).to_bytes(8, "little") + bytes(24),
    "git-lfs-pointer": b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"0" * 64 + b"\nsize 1\n",
    "coverage-data": b"adcg*22B" + bytes(8) + b"\0\0\0\xa1\x08\0\0\0" + bytes(12),
}.items():
    literal(f"unknown/{label}", "FILE-FORMAT", start, "0x0")
literal("unknown/coverage-data-of-gcc-4.8", "FILE-FORMAT", b"adcg*804" + bytes(4), "0x0", since=3)
literal("unknown/one-word", "FILE-FORMAT", b"f\n", "0x0", since=3)
bad(["raw103"], "magic-with-bit-63", "FILE-FORMAT", "magic", folder="unknown", put={"magic": MAGIC | 0xff | 1 << 63},
    since=3)
bad(["gcov2"], "gcov-version-4", "FILE-VERSION", "version", folder="unknown", put={"version": 4}, since=3)
bad(["raw103"], "magic-one-bit-off", "FILE-FORMAT", "magic", folder="unknown", put={"magic": (MAGIC | 0xff) ^ 1 << 30})
good(["raw103"], "newest-raw-version", "FILE-VERSION", TWO)
good(["raw101"], "oldest-raw-version", "FILE-VERSION", TWO)
for layout, family, versions in (("raw101", "raw", (0, 100)), ("raw103", "raw", (MAX64,)),
                                 ("compact", "compact", (102, 104)), ("ext103", "ext", (102, 105)),
                                 ("gcov2", "gcov", (0,))):
    for version in versions:
        bad([layout], f"{family}-version-{version}", "FILE-VERSION", "version", folder="unknown",
            put={"version": version})
bad(["raw103"], "raw-version-105", "FILE-VERSION", "version", folder="unknown", put={"version": 105}, since=3)
# Suite 2 knew none of these three versions. Baselines name the vectors, so their ids stay.
good(["raw104"], "raw-version-104", "FILE-VERSION", folder="unknown")
good(["ext104"], "ext-version-104", "FILE-VERSION", folder="unknown")
bad(GCOV3, "gcov-version-3", "FILE-MISLABELLED", "version", folder="unknown", laid_out_as="gcov2")
for name, layout in (("raw-version-104", "raw104"), ("ext-version-104", "ext104"), ("gcov-version-3", "gcov3")):
    VECTORS[f"unknown/{name}"].format = layout
literal("unknown/magic-cut", "FILE-TRUNCATED", bytes.fromhex("ffe5d0b1"), "0x0", since=3)
literal("unknown/gcov-version-cut", "FILE-TRUNCATED", b"adcg\2", "0x4", since=3)
literal("unknown/magic-runs-into-header", "NUM-OVERFLOW", bytes.fromhex("ffe5d0b1f4c994a8d3") + b"f:1:1\n", "0x0",
        since=3)
literal("unknown/gcov-big-endian", "FILE-VERSION", b"gcda407*" + bytes(4) + b"\xaa\0\0\0", "0x0")

good(RAW, "same-bytes-in-101-and-102", "FILE-MISLABELLED", "f:0:0")
for label in RAW:
    for layout in (other for other in RAW if other != label):
        bad([label], f"laid-out-as-{layout[3:]}", "FILE-MISLABELLED", "version",
            "main:100:9| 1: 10| 2: g:90|  1: 90", laid_out_as=layout)
good(GCOV, "names-that-need-no-padding", "FILE-MISLABELLED", "foo:10:1| 1: 10 bar:3")
bad(PADDED_GCOV, "laid-out-as-version-2", "FILE-MISLABELLED", "version", laid_out_as="gcov2")
bad(["gcov2"] + GCOV3, "laid-out-as-version-1", "FILE-MISLABELLED", "version", laid_out_as="gcov1")
bad(["gcov2"], "laid-out-as-version-3", "FILE-MISLABELLED", "version", laid_out_as="gcov3", since=3)
for label, parts in (("timestamps", "timestamps"), ("summary-and-timestamps", "summary timestamps")):
    bad(GCOV3, f"laid-out-without-{label}", "FILE-MISLABELLED", "version", "@f=a.c|" + TWO, without=parts)

# Cut files
good(BINARY, "lists-of-smallest-items", "FILE-TRUNCATED", "f:0:0| 0: 0| 1: 0 f:0| 0: f:0| 1: f:0")
bad(RAW + EXT, "cut-before-inlinee-count", "FILE-TRUNCATED", "inlinee_count", cut="inlinee_count")
bad(RAW + EXT, "cut-inside-number", "FILE-TRUNCATED", "inlinee_count", put={"inlinee_count": b"\x80"})
bad(RAW + EXT, "cut-inside-name", "FILE-TRUNCATED", "name", put={"name": b"main"}, cut="name:g", names=["f", "g"])
bad(LLVM_BINARY, "cut-before-names", "FILE-TRUNCATED", "name_count", put={"name_count": b"\x80"}, cut="name:f")
bad(RAW[1:], "stray-last-byte", "FILE-TRUNCATED", "function.name_index#1", "f:10:1| 1: 10|f:0:0",
    cut="function.name_index#1")
bad(COMPACT, "cut-inside-table", "FILE-TRUNCATED", "offset.function_offset", put={"offset.function_offset": b"\x80"})
bad(GCOV, "cut-before-functions", "FILE-TRUNCATED", "functions_tag", cut="functions_tag")
good(COMPACT + EXT + GCOV, "no-byte-to-spare", "FILE-SPARE-BYTES", TWO)
bad(COMPACT + EXT + GCOV, "byte-after-the-end", "FILE-SPARE-BYTES", "after:file", after={"file": b"\0"})

# The offset table, in both formats that have one
TABLED = COMPACT + EXT
good(TABLED, "offsets-in-body-order", "ORDER-OFFSETS", "z:20:1| 1: 20|a:10:1| 1: 10")
bad(TABLED, "offsets-unsorted", "ORDER-OFFSETS", "offset#1", TWO, offsets=[1, 0])
good(TABLED, "offset-of-empty-function", "OFFSETS-MISSING", "f:10:1| 1: 10|g:0:0")
bad(TABLED, "offset-missing", "OFFSETS-MISSING", "function#1", TWO, offsets=[0])
good(TABLED, "offsets-above-127", "OFFSETS-WRONG", "f:40:1" + "".join(f"| {n}: 1" for n in range(40)) + "|g:0:0")
bad(TABLED, "offset-of-unused-name", "OFFSETS-WRONG", "offset#1", names=["f", "g"], offsets=[0, 0],
    put={"offset.name_index#1": 1}, also=("NAME-UNUSED",), since=3)
bad(TABLED, "offset-repeated", "OFFSETS-WRONG", "offset#2", TWO, offsets=[0, 1, 1])
for layout, base in (("compact", ""), ("ext103", " - bodies")):
    for label, offset in (("inside-function", f"function_1{base} + 1"), ("of-other-function", f"function_0{base}"),
                          ("max", str(MAX64))):
        bad([layout], f"offset-{label}", "OFFSETS-WRONG", "offset.function_offset#1", TWO,
            put={"offset.function_offset#1": offset})

# Compact
good(COMPACT, "table-after-bodies", "SECTION-BOUNDS", ONE_OF_EACH)
good(COMPACT, "layout-with-table", "SECTION-LAYOUT", "b:10:1| 1: 10 a:1")
bad(COMPACT, "layout-without-table", "SECTION-LAYOUT", "function", ONE_OF_EACH, release=7, method=22)
bad(COMPACT, "no-table-and-no-functions", "PROFILE-EMPTY", "", "", release=7)
for label, position in (("0", 0), ("past-file", 4096), ("max", MAX64)):
    bad(COMPACT, f"table-position-{label}", "SECTION-BOUNDS", "table_position", put={"table_position": position})
good(COMPACT + EXT, "hashes-in-any-order", "-", ONE_OF_EACH, reverse="names", md5="fixed")
