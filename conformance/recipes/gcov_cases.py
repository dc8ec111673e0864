"""The GCC container, and what only its version 3 holds: source files and timestamps."""
from profiles import MAX32, MAX64
from vector import GCOV, GCOV3, MINIMAL, ONE_OF_EACH, PADDED_GCOV, bad, good, slug

good(GCOV, "every-tag-and-kind", "GCOV-TAG", ONE_OF_EACH)
for part in ("names", "functions", "modules", "working_set"):
    bad(GCOV, f"{slug(part)}-tag-wrong", "GCOV-TAG", f"{part}_tag", put={f"{part}_tag": "0xab000000"})
    bad(GCOV, f"{slug(part)}-length-max", "GCOV-LAYOUT", f"{part}_length", put={f"{part}_length": MAX32})
bad(GCOV, "target-kind-6", "GCOV-TAG", "target.target_kind", ONE_OF_EACH, put={"target.target_kind": 6})
good(GCOV, "names-of-each-padding", "GCOV-STRING", "a:10:1| 1: 10 ab:1 abc:2 abcd:3 abcde:4")
bad(GCOV, "name-without-nul", "GCOV-STRING", "name_length#1", put={"name#1": b"main"})
bad(GCOV, "name-with-inner-nul", "GCOV-STRING", "name_length#1", put={"name#1": b"f\0g\0"})
bad(PADDED_GCOV, "name-with-5-nuls", "GCOV-STRING", "name_length#1", put={"name#1": b"foo" + bytes(5)})
bad(["gcov2"] + GCOV3, "name-with-2-nuls", "GCOV-STRING", "name_length#1", put={"name#1": b"f\0\0"})
bad(GCOV, "name-length-0", "GCOV-STRING", "name_length", put={"name": b""})
good(GCOV, "no-modules", "GCOV-MODULES", "f:3:1| 1: 3")
bad(GCOV, "one-module", "GCOV-MODULES", "module_count", put={"module_count": 1})
good(GCOV, "working-set-max", "GCOV-LAYOUT", put={"counter_count": MAX32, "min_counter": MAX64})
bad(GCOV, "stamp-1", "GCOV-LAYOUT", "stamp", put={"stamp": 1})
bad(GCOV, "name-0-not-empty", "GCOV-LAYOUT", "name:f", names=["f"])
bad(GCOV, "name-repeated", "GCOV-LAYOUT", "name:g#1", "f:20:1| 1: 10 g:10| 2: 10 g:5", names=["", "f", "g", "g"])
bad(PADDED_GCOV + ["gcov2"], "ends-after-functions", "GCOV-LAYOUT", "modules_tag", cut="modules_tag")
bad(GCOV, "ends-after-modules", "GCOV-LAYOUT", "working_set_tag", cut="working_set_tag")
good(GCOV, "working-set-whole", "GCOV-CUT", "f:4:1| 1: 4", since=4)
bad(GCOV, "cut-inside-working-set", "GCOV-CUT", "working_set_tag", cut="min_counter",
    put={"working_set_length": 384}, since=4)
bad(["gcov2"], "cut-before-working-set-length", "GCOV-CUT", "working_set_tag", cut="working_set_length", since=4)
for unit, length in ("bytes", 4), ("words", 1):  # perf-gcov writes the first
    bad(["gcov2"] + GCOV3, f"working-set-short-in-{unit}", "GCOV-LAYOUT", "working_set_length", cut="min_counter",
        put={"working_set_length": length}, since=4)

# The parts of version 3
bad(GCOV3, "summary-tag-wrong", "GCOV-TAG", "summary_tag", put={"summary_tag": "0xab000000"})
bad(GCOV3, "ends-after-functions", "FILE-TRUNCATED", "modules_tag", cut="modules_tag")
bad(GCOV3, "cutoff-2p31-above", "SUMMARY-CUTOFFS", "cutoff#15", put={"cutoff#15": 2**31 + 999999})
bad(GCOV3, "cut-inside-summary", "FILE-TRUNCATED", "max_head", cut="max_head")
bad(GCOV3, "functions-length-counts-timestamps", "GCOV-LAYOUT", "functions_length",
    put={"functions_length": "words(functions)"})

# Timestamps
good(GCOV3, "timestamps", "-", "f:10:1| 1: 10| !Timestamp: 9|g:3:1| 1: 3| !Timestamp: 4|h:1:1| 1: 1")
good(GCOV3, "timestamp-max", "-", f"{MINIMAL}| !Timestamp: {MAX64}")
bad(GCOV3, "repeats-keep-least-timestamp", "DUP-FUNCTION", "function#1", "f:1:1| !Timestamp: 9|f:1:1| !Timestamp: 4")
bad(GCOV3, "repeat-without-timestamp", "DUP-FUNCTION", "function#1", "f:1:1| !Timestamp: 9|f:1:1")

# Files
ONE_FILE = "@f=a.c|" + MINIMAL
TWO_FILES = "@f=src/z.c|@g=a.c|f:10:1| 1: 10 g:10"
good(GCOV3, "everything", "-", "@f=a.c|@g=b.h|@h=c.c|f:30:1| 1.1: 10 h:6 i:4| 2: g:20|  1: 20| !Timestamp: 7")
good(GCOV3, "last-file-in-use", "NAME-INDEX", TWO_FILES)
good(GCOV3, "names-share-a-file", "DUP-FILE", "@f=a.c|@g=a.c|f:10:1| 1: 10 g:10")
good(GCOV3, "path-empty", "NAME-EMPTY", "@f=|" + MINIMAL)
good(GCOV3, "path-not-utf8", "NAME-ODD", "@f=my \xe4.c|" + MINIMAL)
bad(GCOV3, "file-of-unused-name", "NAME-UNUSED", "name:g", "@g=a.c|" + MINIMAL, names=["", "f", "g"])
bad(GCOV3, "file-index-past-table", "NAME-INDEX", "file_index#1", ONE_FILE, put={"file_index#1": 1})
bad(GCOV3, "file-index-below-unknown", "NAME-INDEX", "file_index#1", put={"file_index#1": MAX32 - 1})
bad(GCOV3, "path-without-nul", "GCOV-STRING", "path_length", ONE_FILE, put={"path": b"a.c"})
bad(GCOV3, "path-padded", "GCOV-STRING", "path_length", ONE_FILE, put={"path": b"a\0\0\0"})
bad(GCOV3, "paths-unsorted", "GCOV-LAYOUT", "path:a.c", TWO_FILES, paths=["src/z.c", "a.c"])
bad(GCOV3, "path-repeated", "GCOV-LAYOUT", "path:a.c#1", "@f=a.c|@g=a.c|f:10:1| 1: 10 g:10", paths=["a.c", "a.c"],
    put={"file_index#2": 1})
bad(GCOV3, "path-unused", "GCOV-LAYOUT", "path:b.c", ONE_FILE, paths=["a.c", "b.c"])
bad(GCOV3, "file-of-empty-name-0", "GCOV-LAYOUT", "name:", ONE_FILE, put={"file_index": 0})
TWICE = "f:20:1| 1: 10 g:10| 2: 10 g:5"
bad(GCOV3, "name-in-two-files", "DUP-FILE", "file_index#3", "@g=b.c|" + TWICE, names=["", "f", "g", "g"],
    paths=["a.c", "b.c"], put={"file_index#2": 0})
bad(GCOV3, "name-in-file-then-unknown", "DUP-FILE", "file_index#3", TWICE, names=["", "f", "g", "g"], paths=["a.c"],
    put={"file_index#2": 0})
