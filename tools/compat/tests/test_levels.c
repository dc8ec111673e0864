/* The verdict of `compat`, on readings that no program made. */
#include "parts.h"

#include "compat/bytes.h"
#include "compat/levels.h"

enum {
    DECODER = true,
    NONE = false,
};

/* NULL stands for a refusal, or a reading that is not needed. */
struct side_row {
    bool decodes;
    const char *output, *own, *other, *rewritten;
};

/* The input is always WHOLE. */
static const struct row {
    const char *name;
    uint32_t levels;
    struct side_row old, new;
    uint32_t held, broken;
    const char *cause; /* the gravest */
} rows[] = {
    /* clang-format off */
    {"no change", ALL_LEVELS, {NONE, WHOLE, WHOLE, NULL, NULL}, {NONE, WHOLE, WHOLE, NULL, NULL},
     ALL_LEVELS, 0, NULL},
    {"other bytes", ALL_LEVELS, {NONE, WHOLE, WHOLE, WHOLE, NULL}, {NONE, RESPELT, RESPELT, RESPELT, NULL},
     MEANING | READING_LEVELS, BYTES, "only the new output breaks TEXT-COMMENT"},
    {"a loss fails at any level", BYTES, {NONE, WHOLE, NULL, NULL, NULL}, {NONE, LESS, NULL, NULL, NULL},
     0, MEANING | BYTES, "the new side changes call targets"},
    {"a shared loss", ALL_LEVELS, {NONE, LESS, LESS, NULL, NULL}, {NONE, LESS, LESS, NULL, NULL},
     ALL_LEVELS, 0, NULL},
    {"a mended loss", MEANING, {NONE, LESS, NULL, NULL, NULL}, {NONE, WHOLE, NULL, NULL, NULL},
     0, MEANING, "the new side is truer to the input in call targets"},
    {"a mended loss breaks no reading", READING_LEVELS, {DECODER, LESS, LESS, WHOLE, NULL}, {DECODER, WHOLE, WHOLE, LESS, NULL},
     MEANING | READING_LEVELS, 0, NULL},
    {"a new refusal", ALL_LEVELS, {NONE, WHOLE, NULL, NULL, NULL}, {NONE, NULL, NULL, NULL, NULL},
     0, INPUT, "only the new side refuses the input"},
    {"an old refusal", ALL_LEVELS, {NONE, NULL, NULL, NULL, NULL}, {NONE, WHOLE, NULL, NULL, NULL},
     0, 0, NULL},
    {"a repeated function", MEANING, {NONE, WHOLE, NULL, NULL, NULL}, {NONE, REPEATED, NULL, NULL, NULL},
     MEANING, CONFORMANCE, "the new output does not conform (DUP-FUNCTION)"},
    {"a new format", ALL_LEVELS, {DECODER, WHOLE, WHOLE, NULL, NULL}, {DECODER, FOREIGN, WHOLE, WHOLE, NULL},
     MEANING | NEW_READS, OLD_READS | BYTES, "the old side refuses the new output"},
    {"a new format forgets the old", NEW_READS, {DECODER, WHOLE, WHOLE, NULL, NULL}, {DECODER, FOREIGN, WHOLE, NULL, NULL},
     MEANING, NEW_READS, "the new side refuses the old output"},
    {"a new format loses", NEW_READS, {DECODER, WHOLE, WHOLE, NULL, NULL}, {DECODER, FOREIGN, LESS, WHOLE, NULL},
     NEW_READS, MEANING, "the new side changes call targets"},
    {"no decoder", MEANING, {NONE, FOREIGN, FOREIGN, NULL, NULL}, {NONE, FOREIGN_TOO, FOREIGN_TOO, NULL, NULL},
     0, UNJUDGED, "without --new-decode, sprof42 cannot read what the new side writes"},
    {"a reader's fault", READING_LEVELS, {DECODER, WHOLE, WHOLE, NULL, NULL}, {DECODER, WHOLE, OTHER, NULL, NULL},
     OLD_READS, MEANING | NEW_READS, "the new side misreads its own records"},
    {"faults that may cancel", NEW_READS, {NONE, WHOLE, WHOLE, NULL, NULL}, {NONE, OTHER, OTHER, WHOLE, NULL},
     0, MEANING, "the new side changes records"},
    {"an old side that only writes", READING_LEVELS, {NONE, WHOLE, NULL, NULL, NULL}, {NONE, WHOLE, NULL, NULL, NULL},
     MEANING, 0, NULL},
    {"both converters lose alike", NEW_READS, {DECODER, WHOLE, WHOLE, NULL, LESS}, {NONE, WHOLE, LESS, NULL, NULL},
     MEANING | NEW_READS, 0, NULL},
    {"reading or writing", MEANING, {NONE, WHOLE, LESS, NULL, NULL}, {DECODER, WHOLE, OTHER, NULL, LESS},
     MEANING, UNJUDGED, "without --old-decode, the old side's reading cannot be told from its writing"},
    /* clang-format on */
};

static struct compat_side side_of(struct side_row row) {
    return (struct compat_side){.converts = true,
                                .can_read = true,
                                .decodes = row.decodes,
                                .output = reading_from(row.output, false),
                                .own = reading_from(row.own, row.decodes),
                                .other = reading_from(row.other, row.decodes),
                                .rewritten = reading_from(row.rewritten, false)};
}

TEST(each_row_has_its_verdict) {
    for (const struct row *row = rows; row < rows + ARRAY_SIZE(rows); row++) {
        struct compat_change change = {.levels = row->levels,
                                       .input = reading_from(WHOLE, false),
                                       .old = side_of(row->old),
                                       .new = side_of(row->new)};
        struct compat_verdict verdict = {0};
        levels_decide(&change, &verdict);
        const char *cause = verdict.broken ? verdict.faults[gravest_of(verdict.broken)].cause : "";
        if (verdict.held != row->held || verdict.broken != row->broken ||
            strcmp(cause, row->cause ? row->cause : "") != 0)
            fail_msg("%s: held %#x, broken %#x, \"%s\"", row->name, verdict.held, verdict.broken,
                     cause);
    }
}

/* ---- Files that sprof42 cannot read, and readings that cannot be made ---- */

#define RAW "raw103|"
#define BUMPED "raw103 bump|"
#define CUT "raw103 cut|"
#define PARTIAL "ext103 partial|"
#define NO_OLD_DECODER "without --old-decode, sprof42 cannot read what the old side writes"
#define NO_NEW_DECODER "without --new-decode, sprof42 cannot read what the new side writes"
#define BLIND "a decoder writes a format that lacks partial"
#define NEW_LAYOUT "the layout of raw103 changed, but not its version number"
#define BY(decodes, output, own, other)                                                            \
    { decodes, output, own, other, NULL }

static const struct hard_row {
    const char *name, *input;
    uint32_t levels;
    struct side_row old, new;
    uint32_t held, obscured;
    const char *causes;
} hard_rows[] = {
    /* clang-format off */
    {"two decoders are compared with each other", WHOLE, NEW_READS, BY(DECODER, OTHER, WHOLE, NULL), BY(DECODER, FOREIGN, WHOLE, OTHER),
     MEANING, CONFORMANCE, "the new side misreads the old output"},
    {"a converter may agree with the old output", WHOLE, NEW_READS, BY(DECODER, OTHER, WHOLE, NULL), BY(NONE, OTHER, OTHER, NULL),
     MEANING | NEW_READS, 0, ""},
    {"so may a lone decoder", WHOLE, NEW_READS, BY(NONE, OTHER, WHOLE, NULL), BY(DECODER, OTHER, OTHER, NULL),
     MEANING | NEW_READS, 0, ""},
    {"an old decoder that fails", WHOLE, NEW_READS, BY(DECODER, WHOLE, NULL, NULL), BY(DECODER, WHOLE, WHOLE, NULL),
     MEANING | NEW_READS, 0, ""},
    {"the new converter refuses its output", WHOLE, OLD_READS, BY(NONE, WHOLE, WHOLE, WHOLE), BY(NONE, RESPELT, NULL, NULL),
     OLD_READS, 0, "the new side refuses its own output"},
    {"the same bytes are not read twice", WHOLE, OLD_READS, BY(NONE, WHOLE, WHOLE, NULL), BY(NONE, WHOLE, NULL, NULL),
     MEANING | OLD_READS, 0, ""},
    {"nor are others, unless a level asks", WHOLE, MEANING, BY(NONE, WHOLE, WHOLE, NULL), BY(NONE, RESPELT, NULL, NULL),
     MEANING, 0, ""},

    {"an unknown old output", WHOLE, MEANING, BY(NONE, FOREIGN, NULL, NULL), BY(NONE, REPEATED, NULL, NULL),
     0, MEANING, NO_OLD_DECODER},
    {"an unknown old reading", WHOLE, MEANING, BY(DECODER, FOREIGN, FOREIGN_TOO, NULL), BY(NONE, WHOLE, NULL, NULL),
     0, MEANING, "sprof42 cannot read what --old-decode writes for the old side"},
    {"an unknown old version excuses no broken rule", WHOLE, MEANING, BY(DECODER, BUMPED WHOLE, WHOLE, NULL), BY(NONE, REPEATED, NULL, NULL),
     MEANING, 0, "the new output does not conform (DUP-FUNCTION)"},
    {"a rule that both break", WHOLE, MEANING, BY(NONE, REPEATED, NULL, NULL), BY(NONE, REPEATED "#\n", NULL, NULL),
     MEANING, 0, ""},
    {"a milder rule hides none", WHOLE, MEANING, BY(NONE, WHOLE " 2: 0\n", NULL, NULL), BY(NONE, "f:9:1\n 2: 0\n 1: 9 g:4\nf:0:0\n", NULL, NULL),
     MEANING, 0, "the new output does not conform (DUP-FUNCTION)"},
    {"a known output needs no known reading", WHOLE, MEANING, BY(DECODER, WHOLE, WHOLE, NULL), BY(DECODER, WHOLE, FOREIGN, NULL),
     MEANING, 0, ""},
    {"reading or writing hides both levels", WHOLE, NEW_READS, BY(NONE, WHOLE, LESS, NULL), {DECODER, WHOLE, OTHER, NULL, LESS},
     MEANING, MEANING | NEW_READS, "without --old-decode, the old side's reading cannot be told from its writing"},
    {"a broken file of a known format", WHOLE, MEANING, BY(NONE, WHOLE, WHOLE, NULL), BY(NONE, CUT WHOLE, NULL, NULL),
     0, MEANING, "the new output does not conform (FILE-TRUNCATED)"},
    {"a file of no format", WHOLE, MEANING, BY(NONE, WHOLE, WHOLE, NULL), BY(NONE, FOREIGN, NULL, NULL),
     0, MEANING, "the new output does not conform (FILE-FORMAT); " NO_NEW_DECODER},
    {"the old side breaks its own format", WHOLE, MEANING, BY(NONE, CUT WHOLE, NULL, NULL), BY(NONE, RAW WHOLE, NULL, NULL),
     0, 0, ""},
    {"or another", WHOLE, MEANING, BY(NONE, "ext103 cut|" WHOLE, NULL, NULL), BY(NONE, RAW WHOLE, NULL, NULL),
     0, MEANING, NO_OLD_DECODER},

    {"a new version", WHOLE, MEANING, BY(NONE, RAW WHOLE, RAW WHOLE, NULL), BY(NONE, BUMPED WHOLE, NULL, NULL),
     0, MEANING, NO_NEW_DECODER},
    {"with a loss", WHOLE, MEANING, BY(NONE, RAW WHOLE, RAW WHOLE, NULL), BY(NONE, BUMPED LESS, NULL, NULL),
     0, MEANING | CONFORMANCE, NO_NEW_DECODER "; read as the old version, it has other call targets"},
    {"with a decoder that does not help", WHOLE, MEANING, BY(NONE, RAW WHOLE, RAW WHOLE, NULL), BY(DECODER, BUMPED LESS, FOREIGN, NULL),
     0, MEANING | CONFORMANCE, "sprof42 cannot read what --new-decode writes for the new side"},
    {"on both sides", WHOLE, MEANING, BY(NONE, BUMPED WHOLE, NULL, NULL), BY(NONE, BUMPED WHOLE, NULL, NULL),
     MEANING, 0, ""},
    {"with a wrong summary, which comes first", WHOLE, MEANING, BY(DECODER, RAW WHOLE, WHOLE, NULL), BY(DECODER, "raw103 bump max_head=7|" WHOLE, REPEATED, NULL),
     MEANING, 0, "the new output, read as the old version, does not conform (SUMMARY-MISMATCH)"},
    {"whose decoder repeats", WHOLE, MEANING, BY(DECODER, RAW WHOLE, WHOLE, NULL), BY(DECODER, BUMPED WHOLE, REPEATED, NULL),
     MEANING, 0, "the new output, as decoded, does not conform (DUP-FUNCTION)"},
    {"that needs both decoders", WHOLE, MEANING, BY(NONE, RAW WHOLE, WHOLE, NULL), BY(DECODER, BUMPED WHOLE, REPEATED, NULL),
     MEANING, 0, ""},
    {"and an unknown version", WHOLE, MEANING, BY(DECODER, RAW WHOLE, WHOLE, NULL), BY(DECODER, RAW WHOLE, REPEATED, NULL),
     MEANING, 0, ""},
    {"a new version that loses a flag", WHOLE, MEANING, BY(DECODER, "ext103 with-uniq|" WHOLE, WHOLE, NULL), BY(DECODER, "ext103 bump|" WHOLE, WHOLE, NULL),
     0, 0, "the new side is truer to the input in the flag for unique names"},
    {"a loss is named before a flag", WHOLE, MEANING, BY(DECODER, "ext103|" WHOLE, WHOLE, WHOLE), BY(DECODER, "ext103 with-uniq|" WHOLE, LESS, NULL),
     0, 0, "the new side misreads its own call targets"},

    {"text hides a flag of the old output", PARTIAL WHOLE, MEANING, BY(NONE, PARTIAL WHOLE, NULL, NULL), BY(DECODER, FOREIGN, WHOLE, NULL),
     0, MEANING | CONFORMANCE, BLIND},
    {"or of the input", PARTIAL WHOLE, MEANING, BY(DECODER, FOREIGN, WHOLE, NULL), BY(DECODER, FOREIGN_TOO, PARTIAL WHOLE, NULL),
     0, MEANING | CONFORMANCE, BLIND},
    {"but no loss of counts", PARTIAL WHOLE, MEANING, BY(NONE, PARTIAL WHOLE, NULL, NULL), BY(DECODER, FOREIGN, LESS, NULL),
     0, CONFORMANCE, "the new side changes call targets"},
    {"a flag that the input cannot have", WHOLE, MEANING, BY(NONE, PARTIAL WHOLE, NULL, NULL), BY(DECODER, FOREIGN, WHOLE, NULL),
     MEANING, CONFORMANCE, ""},
    {"hashes show as digits", "ext103|" WHOLE, MEANING, BY(NONE, "ext103 md5|" WHOLE, NULL, NULL), BY(DECODER, FOREIGN, WHOLE, NULL),
     MEANING, CONFORMANCE, ""},
    {"an unknown input", FOREIGN, MEANING, BY(DECODER, FOREIGN, WHOLE, NULL), BY(DECODER, FOREIGN_TOO, WHOLE, NULL),
     MEANING, CONFORMANCE, ""},

    {"a decoder reads only the old output", WHOLE, MEANING, BY(NONE, WHOLE, NULL, NULL), BY(DECODER, FOREIGN, NULL, WHOLE),
     0, CONFORMANCE, "the new side refuses its own output"},
    {"or neither", WHOLE, MEANING, BY(NONE, WHOLE, NULL, NULL), BY(DECODER, FOREIGN, NULL, NULL),
     0, CONFORMANCE, ""},
    {"the old decoder fails too", WHOLE, MEANING, BY(DECODER, WHOLE, NULL, NULL), BY(DECODER, FOREIGN, NULL, WHOLE),
     0, CONFORMANCE, ""},
    {"neither converter reads its own", WHOLE, NEW_READS, BY(NONE, WHOLE, NULL, NULL), BY(NONE, RESPELT, NULL, WHOLE),
     MEANING | NEW_READS, 0, ""},
    {"the new one reads only its own", WHOLE, READING_LEVELS, BY(NONE, WHOLE, NULL, NULL), BY(NONE, RESPELT, WHOLE, NULL),
     MEANING, 0, "the new side refuses the old output"},
    {"which is right if the old output is invalid", WHOLE, NEW_READS, BY(NONE, REPEATED, NULL, NULL), BY(NONE, WHOLE, WHOLE, NULL),
     MEANING, 0, ""},
    {"it writes what nothing can read", WHOLE, NEW_READS, BY(NONE, WHOLE, NULL, NULL), BY(NONE, RESPELT, WHOLE, FOREIGN),
     MEANING, 0, ""},
    {"errors may cancel", WHOLE, READING_LEVELS, BY(NONE, WHOLE, WHOLE, WHOLE), BY(NONE, "raw103|" OTHER, NULL, WHOLE),
     OLD_READS, NEW_READS, "the new side changes records"},

    {"the old reader vouches", WHOLE, OLD_READS, BY(NONE, FOREIGN, WHOLE, WHOLE), BY(NONE, FOREIGN_TOO, NULL, NULL),
     OLD_READS, 0, ""},
    {"only if it reads the file", WHOLE, OLD_READS, BY(NONE, FOREIGN, WHOLE, NULL), BY(NONE, FOREIGN_TOO, NULL, NULL),
     0, MEANING, NO_NEW_DECODER "; the old side refuses the new output"},
    {"and not for the meaning", WHOLE, OLD_READS | MEANING, BY(NONE, FOREIGN, WHOLE, WHOLE), BY(NONE, FOREIGN_TOO, NULL, NULL),
     OLD_READS, MEANING, NO_NEW_DECODER},
    {"or for the new reader", WHOLE, READING_LEVELS, BY(NONE, FOREIGN, WHOLE, WHOLE), BY(NONE, FOREIGN_TOO, NULL, WHOLE),
     OLD_READS, MEANING | NEW_READS, NO_NEW_DECODER},
    {"bytes need no reader", WHOLE, BYTES, BY(NONE, FOREIGN, NULL, NULL), BY(NONE, FOREIGN_TOO, NULL, NULL),
     0, 0, "the bytes differ"},
    {"but a decoder is heard", WHOLE, BYTES, BY(DECODER, FOREIGN, WHOLE, NULL), BY(DECODER, FOREIGN, LESS, NULL),
     BYTES, 0, "the new side misreads its own call targets"},

    {"a new layout that only its converter reads", WHOLE, MEANING, BY(NONE, RAW WHOLE, RAW WHOLE, NULL), BY(NONE, CUT WHOLE, CUT WHOLE, NULL),
     0, MEANING, NEW_LAYOUT},
    {"or its decoder", WHOLE, MEANING, BY(NONE, RAW WHOLE, RAW WHOLE, NULL), BY(DECODER, RAW OTHER, WHOLE, NULL),
     0, 0, NEW_LAYOUT},
    {"not if the old side reads it too", WHOLE, MEANING, BY(DECODER, RAW WHOLE, WHOLE, WHOLE), BY(DECODER, RAW OTHER, WHOLE, NULL),
     0, 0, "the new side changes records"},
    {"or in another format", WHOLE, MEANING, BY(DECODER, RAW WHOLE, WHOLE, NULL), BY(DECODER, "ext103|" OTHER, WHOLE, NULL),
     0, 0, "the new side changes records"},
    {"or if it only mends", WHOLE, MEANING, BY(DECODER, RAW LESS, WHOLE, NULL), BY(DECODER, RAW WHOLE, WHOLE, NULL),
     0, 0, "the new side is truer to the input in call targets"},
    {"or if its converter changes it again", WHOLE, MEANING, BY(NONE, RAW WHOLE, RAW WHOLE, NULL), BY(NONE, CUT WHOLE, CUT LESS, NULL),
     0, MEANING, "the new output does not conform (FILE-TRUNCATED)"},
    {"or if the old output is broken too", WHOLE, MEANING, BY(DECODER, CUT WHOLE, WHOLE, NULL), BY(DECODER, RAW WHOLE, WHOLE, NULL),
     MEANING, 0, ""},
    /* clang-format on */
};

/* The old side writes raw 103 for the simplest input. */
static struct compat_verdict verdict_on(const struct hard_row *row) {
    struct compat_change change = {row->levels, SPROF42_RAW103,
                                   .input = reading_from(row->input, false),
                                   .old = side_of(row->old), .new = side_of(row->new)};
    bytes_relabel(&change.old.output, &change.new.output, &change.relabelled);
    struct compat_verdict verdict = {0};
    levels_decide(&change, &verdict);
    return verdict;
}

TEST(each_hard_row_has_its_verdict) {
    for (const struct hard_row *row = hard_rows; row < hard_rows + ARRAY_SIZE(hard_rows); row++) {
        struct compat_verdict verdict = verdict_on(row);
        if (verdict.held != row->held || verdict.obscured != row->obscured ||
            strcmp(causes_of(&verdict), row->causes) != 0)
            fail_msg("%s: held %#x, obscured %#x, \"%s\"", row->name, verdict.held,
                     verdict.obscured, causes_of(&verdict));
    }
}

TEST(a_change_of_meaning_has_its_detail_and_its_effect) {
    struct hard_row row = {"", PARTIAL WHOLE, OLD_READS,
                           .old = BY(NONE, PARTIAL WHOLE, PARTIAL OTHER, "ext103|" WHOLE),
                           .new = BY(NONE, "ext103|" WHOLE, NULL, NULL)};
    struct compat_verdict verdict = verdict_on(&row);
    assert_has(verdict.faults[ASPECT_MEANING].effect, "partial");
    assert_null(verdict.faults[ASPECT_OLD_READS_NEW].effect);
    assert_string_equal(verdict.faults[ASPECT_OLD_READS_NEW].detail,
                        "feature partial: old present, new absent");
}

TEST(the_old_side_is_lossy_if_what_it_keeps_is_not_the_input) {
    static const struct {
        const char *input;
        struct side_row side;
        bool is_lossy;
    } losses[] = {{WHOLE, BY(NONE, LESS, WHOLE, NULL), true},
                  {WHOLE, BY(NONE, WHOLE, LESS, NULL), false},
                  {WHOLE, BY(DECODER, WHOLE, LESS, NULL), true},
                  {WHOLE, BY(NONE, FOREIGN, NULL, NULL), false},
                  {FOREIGN, BY(NONE, WHOLE, NULL, NULL), false}};
    for (size_t i = 0; i < ARRAY_SIZE(losses); i++) {
        struct hard_row row = {"", losses[i].input, BYTES, .old = losses[i].side,
                               .new = losses[i].side};
        assert_int_equal(verdict_on(&row).old_is_lossy, losses[i].is_lossy);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_row_has_its_verdict),
        cmocka_unit_test(each_hard_row_has_its_verdict),
        cmocka_unit_test(a_change_of_meaning_has_its_detail_and_its_effect),
        cmocka_unit_test(the_old_side_is_lossy_if_what_it_keeps_is_not_the_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
