/* What each verdict means. */
#include "program/fit/judge.h"

static const char unexplained[] =
    "are at locations or in inlinees that the program does not have, for no cause that was tried";
static const char shared_name_fix[] =
    "No name in the profile helps. Move the hot code into a function that has no other versions "
    "and no parallel region, or use clang 23 for OpenMP and clang 22 for coroutines.";

static const char flatten_fix[] =
    "Give the counts to the functions themselves, as `convert --flatten` does.";
static const char gcc_fix[] = "Use GCC 16. For this one, `convert --flatten` saves the counts of "
                              "large functions, and loses those of small ones.";
static const char too_deep[] =
    "are under three or more large inlinees, and this GCC inlines only two levels for a profile";
static const char plain_inlinees[] =
    "are in C++ inlinees under plain names, for which this GCC does not inline";
static const char plain_inlinee_fix[] = "Write the mangled name.";
static const char nameless[] =
    "are in constructors, destructors or local C++ functions, which this GCC inlines for a profile "
    "only under a symbol that its debug information lacks";
static const char unless_forced[] =
    "GCC before 16 keeps some large inlinees only if it inlines them anyway, as with "
    "always_inline, which the program does not show";

const struct verdict_row verdict_rows[VERDICT_COUNT] = {
    [USABLE] = {.is_placed = true},

    /* The reason for these two is that of the program. The name may be inlined everywhere. */
    [UNKNOWN_NAME] = {.unknowable = NULL},
    [UNKNOWN_BODY] = {.unknowable = NULL},
    [UNKNOWN_START] = {.unknowable = "the debug information has no start lines; clang writes them "
                                     "with -fdebug-info-for-profiling, and rustc with "
                                     "-Cdebuginfo=1"},
    [UNKNOWN_DISCRIMINATOR] = {.unknowable = "the debug information has no discriminators, as "
                                             "without -fdebug-info-for-profiling",
                               .is_placed = true},
    [UNKNOWN_CHECKSUM] = {.cause.fix = "Give --binary a build that has .pseudo_probe_desc, or the "
                                       "object file with the function.",
                          .unknowable = "the program lacks the checksums of some functions: "
                                        ".pseudo_probe_desc was removed, or the linker kept that "
                                        "of a weak definition",
                          .is_placed = true},
    [UNKNOWN_HEAD_ZERO] =
        {.cause = {"FIT-HEAD-ZERO", FIT_PRODUCER, "are in functions whose head is 0",
                   "Record with branch records, and write how often the function was entered."},
         .unknowable = "GCC 12 keeps the counts of a function whose head is 0 only if all are "
                       "in loops",
         .is_placed = true},
    [UNKNOWN_SHARED_NAME] =
        {.cause = {"FIT-COMPILER", FIT_COMPILER,
                   "are in functions that this clang may skip, as their other versions, "
                   "parallel regions or await wrappers have the same name up to a dot",
                   shared_name_fix},
         .unknowable = "of the functions that share a name up to a dot, the order of a hash "
                       "table in clang decides whether any gets its counts; "
                       "-Rpass-analysis=sample-profile shows it",
         .is_placed = true},
    [UNKNOWN_PLAIN_INLINEE] = {{"FIT-INLINEE-NAME", FIT_PRODUCER, plain_inlinees,
                                plain_inlinee_fix},
                               unless_forced,
                               .is_placed = true},
    [UNKNOWN_NAMELESS] = {{"FIT-COMPILER", FIT_COMPILER, nameless, gcc_fix},
                          unless_forced,
                          .is_placed = true},
    [UNKNOWN_CALL] = {.cause = {"FIT-COMPILER", FIT_COMPILER,
                                "are in inlinees whose call may have a discriminator, for which "
                                "this GCC does not inline",
                                gcc_fix},
                      .unknowable = "GCC 13 to 15 look an inlinee up with its call's "
                                    "discriminator, and leave that out of the debug information",
                      .is_placed = true},
    [UNKNOWN_DEPTH] = {{"FIT-COMPILER", FIT_COMPILER, too_deep, gcc_fix},
                       unless_forced,
                       .is_placed = true},
    [UNKNOWN_VANISHED] = {.cause.fix = "Keep the inlinees in the profile.",
                          .unknowable = "GCC inlines small functions before it reads the profile, "
                                        "and then finds their counts only in inlinees",
                          .is_placed = true},
    [UNKNOWN_FORCED] = {.cause.fix = "Use GCC 16, and keep the inlinees in the profile.",
                        .unknowable = "GCC loses the top-level counts of an inline function if it "
                                      "is always_inline, which the program does not show",
                        .is_placed = true},

    [MISS_FUNCTION] = {.cause = {"MATCH-MISSING", FIT_UNCLEAR,
                                 "are in functions that the program lacks", NULL},
                       .is_open = true,
                       .is_about_name = true},
    [MISS_SUFFIX] = {.cause = {"FIT-SUFFIX", FIT_PRODUCER,
                               "are under suffixed names that this compiler never looks up", NULL},
                     .is_about_name = true},
    [MISS_SHARED_NAME] =
        {.cause = {"FIT-COMPILER", FIT_COMPILER,
                   "are in functions that share their name up to the first dot, of which "
                   "this clang finds none",
                   shared_name_fix},
         .is_about_name = true},
    [MISS_VERSIONS] = {.cause = {"FIT-SUFFIX", FIT_PRODUCER,
                                 "are under the name that the versions of a function share",
                                 "Keep the suffix of each version, such as .avx2 or .default."},
                       .is_about_name = true},
    [MISS_RUST_DOTS] =
        {.cause = {"FIT-SUFFIX", FIT_BUILD,
                   "are under Rust names with dots, which rustc never looks up",
                   "Build with -Csymbol-mangling-version=v0, and record the profile again."},
         .is_about_name = true},
    [MISS_OUTLINED_PART] =
        {.cause = {"FIT-SUFFIX", FIT_BUILD,
                   "are in parts that clang outlined from their functions, which it "
                   "never looks up and which have no start line",
                   "Profile a build without partial inlining and -fsplit-cold-code. "
                   "Renaming does not help, as these records hold line numbers."},
         .is_about_name = true},
    [MISS_UNIQ_FLAG] =
        {.cause = {"FIT-UNIQ", FIT_PRODUCER,
                   "are under .__uniq. names, which clang does not look up in an extensible "
                   "profile without the uniq flag",
                   "Set the uniq flag in the names section, as `convert --to ext103` does."},
         .is_about_name = true},
    [MISS_VARIANT] = {.cause = {"FIT-SIGNATURE", FIT_PRODUCER,
                                "are under a variant of a constructor or destructor that this "
                                "compiler does not look up",
                                "Write the variant that has the code, usually C2 or D2. Nothing "
                                "helps for a small one that GCC 16 inlines."}},
    [MISS_INLINEE] = {.cause = {"FIT-UNEXPLAINED", FIT_UNCLEAR, unexplained, NULL},
                      .is_open = true,
                      .is_about_name = true},
    [MISS_WRAPPER] =
        {.cause = {"FIT-COMPILER", FIT_COMPILER,
                   "are inlined under a coroutine's await wrapper, where clang applies nothing",
                   flatten_fix}},
    [MISS_ALIAS] = {.cause = {"FIT-COMPILER", FIT_COMPILER,
                              "are in constructors or destructors that are called through an "
                              "alias, which clang does not inline for a profile",
                              flatten_fix}},
    [MISS_OTHER_UNIT] = {.cause = {"FIT-COMPILER", FIT_COMPILER,
                                   "are in inlinees from another source file, which this GCC has "
                                   "not inlined when it reads the profile",
                                   gcc_fix}},
    [MISS_IN_ITSELF] = {.cause = {"FIT-COMPILER", FIT_COMPILER,
                                  "are in functions that are inlined into themselves, which this "
                                  "GCC does only after it has read the profile",
                                  gcc_fix}},
    [MISS_TOO_DEEP] = {.cause = {"FIT-COMPILER", FIT_COMPILER, too_deep, gcc_fix}},
    [MISS_PLAIN_INLINEE] = {.cause = {"FIT-INLINEE-NAME", FIT_PRODUCER, plain_inlinees,
                                      plain_inlinee_fix}},
    [MISS_NAMELESS] = {.cause = {"FIT-COMPILER", FIT_COMPILER, nameless, gcc_fix}},
    [MISS_STALE] = {.cause = {"MATCH-STALE", FIT_BUILD, "are in functions that have changed", NULL},
                    .is_about_name = true},
    [MISS_NO_PROBES] = {.cause = {"FIT-PROBE-KIND", FIT_BUILD,
                                  "are at probes of functions that were built without "
                                  "-fpseudo-probe-for-profiling",
                                  NULL},
                        .is_open = true},
    [MISS_PROBE_BUILD] =
        {.cause = {"FIT-PROBE-KIND", FIT_BUILD,
                   "are at discriminators, which this build lacks because it has probes",
                   "Build without -fpseudo-probe-for-profiling. From clang 19, adding "
                   "-fdebug-info-for-profiling does too."},
         .is_open = true},
    [MISS_TOTAL_ZERO] = {.cause = {"FIT-TOTAL-ZERO", FIT_PRODUCER, "are in bodies whose total is 0",
                                   NULL}},
    [MISS_GCC_NAME] =
        {.cause = {"FIT-GCC-NAMES", FIT_PRODUCER,
                   "are under names that this GCC confuses, as it cuts each at its first dot",
                   NULL}},
    [MISS_GCC_RECORD] = {.cause = {"FIT-GCC-RECORDS", FIT_PRODUCER,
                                   "are replaced by a smaller record of the same line", NULL}},
    [MISS_FILE_NAME] = {.cause = {"FIT-FILE-NAME", FIT_PRODUCER,
                                  "are in functions that the profile puts in another source file",
                                  NULL}},
    [MISS_NO_STARTS] = {.cause = {"FIT-BUILD", FIT_BUILD,
                                  "are at line numbers, as the profiled build has no start lines",
                                  NULL}},
    [MISS_PLACE] = {.cause = {"FIT-UNEXPLAINED", FIT_UNCLEAR, unexplained, NULL}, .is_open = true},
};
