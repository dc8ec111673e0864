#include "fixture.h"

/* One line each: what, function, name, location, and the two values with "-" for an absent one. */
static void print_difference(void *lines, const struct sprof42_difference *d) {
    blob_print(lines, "%s|%s|%s|", d->what, d->function, d->name);
    if (d->has_location)
        blob_print(lines, "%" PRIu32 ".%" PRIu32, d->location.line, d->location.discriminator);
    for (int side = 0; side < 2; side++) {
        if (d->present[side])
            blob_print(lines, "|%" PRIu64, d->value[side]);
        else
            blob_print(lines, "|-");
    }
    blob_print(lines, "\n");
}

/* Frees both. The other way round, and without a callback, the count must be the same. */
static void expect_diff(const char *row, struct sprof42_profile *a, struct sprof42_profile *b,
                        uint32_t ignore, const char *expected) {
    struct blob lines = {0};
    uint64_t count, reverse, wanted = 0;
    options.context = &lines;
    expect_status(row, sprof42_diff(a, b, ignore, &options, print_difference, &count), SPROF42_OK);
    expect_status(row, sprof42_diff(b, a, ignore, NULL, NULL, &reverse), SPROF42_OK);
    blob_add(&lines, "", 1);
    expect_text(row, (const char *)lines.data, expected);
    for (const char *at = expected; *at; at++)
        wanted += *at == '\n';
    expect_number(row, count, wanted);
    expect_number(row, reverse, wanted);
    options.context = NULL;
    free(lines.data);
    sprof42_profile_free(a);
    sprof42_profile_free(b);
}

static void each_kind_of_difference_is_told(void **state) {
    (void)state;
    static const struct {
        const char *name, *a, *b, *differences;
        uint32_t hidden_by; /* the feature that, if ignored, leaves none */
    } cases[] = {
        {"equal", EXAMPLE, EXAMPLE, "", 0},
        {"order and repeats", "g:1:0\nf:3:0\n 2: 1 b:1 a:1\n 1: 1\n 1: 1\n",
         "f:3:0\n 1: 2\n 2: 1 a:1 b:1\ng:1:0\n", "", 0},
        {"functions", "a:1:0\nc:3:0\n", "b:2:0\nc:3:0\nd:4:0\n",
         "function|a|||1|-\nfunction|b|||-|2\nfunction|d|||-|4\n", 0},
        {"head", "f:1:2\n", "f:1:3\n", "head|f|||2|3\n", 0},
        {"total", "f:1:0\n", "f:2:0\n", "total|f|||1|2\n", SPROF42_TOTALS},
        {"records", "f:1:0\n 1: 5\n 2.1: 0\n", "f:1:0\n 1: 6\n 2: 7\n",
         "record|f||1.0|5|6\nrecord|f||2.0|-|7\nrecord|f||2.1|0|-\n", 0},
        {"targets", "f:1:0\n 1: 1 b:2 a:1\n", "f:1:0\n 1: 1 c:4 b:3\n",
         "target|f|a|1.0|1|-\ntarget|f|b|1.0|2|3\ntarget|f|c|1.0|-|4\n", 0},
        {"inlinees", "f:1:0\n 1: g:1\n 2: h:2\n  1: 2\n", "f:1:0\n 1: h:3\n 3: h:2\n",
         "inlinee|f|g|1.0|1|-\ninlinee|f|h|1.0|-|3\ninlinee|f|h|2.0|2|-\ninlinee|f|h|3.0|-|2\n", 0},
        {"within an inlinee, and after it", "f:1:0\n 1.2: g:1\n  3: h:1\n   4: 5\n 2: i:1\n",
         "f:1:0\n 1.2: g:1\n  3: h:1\n   4: 6\n 2: i:2\n",
         "record|f:1.2 > g:3 > h||4.0|5|6\ntotal|f:2 > i|||1|2\n", 0},
        {"checksum", "f:1:0\n !CFGChecksum: 5\n", "f:1:0\n !CFGChecksum: 6\n", "checksum|f|||5|6\n",
         SPROF42_PROBES},
        {"probes and lines", "f:1:0\n !CFGChecksum: 5\n", "f:1:0\n",
         "feature||probes||0|-\nchecksum|f|||5|0\n", SPROF42_PROBES},
        {"attributes", "f:1:0\n !Attributes: 1\n", "f:1:0\n", "attributes|f|||1|0\n",
         SPROF42_ATTRIBUTES},
        {"vtables", "f:1:0\n 1: vtables a:1 \n 2: vtables \n", "f:1:0\n 1: vtables a:2 \n",
         "vtable|f|a|1.0|1|2\nvtable-site|f||2.0|0|-\n", SPROF42_VTABLES},
        {"contexts", "[a:1 @ f]:1:0\n[a:2 @ f]:2:0\n", "[a:2 @ f]:3:0\n",
         "function|[a:1 @ f]|||1|-\ntotal|[a:2 @ f]|||2|3\n", SPROF42_CONTEXTS},
        {"contexts and plain", "[f]:1:0\n", "f:1:0\n",
         "feature||contexts||0|-\nfunction|f|||-|1\nfunction|[f]|||1|-\n", SPROF42_CONTEXTS},
        {"a wide discriminator", "f:1:0\n 1.65537: 1\n", "f:1:0\n 1.1: 1\n",
         "record|f||1.1|-|1\nrecord|f||1.65537|1|-\n", SPROF42_WIDE_DISCRIMINATORS},
        {"a wide call", "f:1:0\n 1.65536: g:1\n", "f:1:0\n 1: g:1\n",
         "inlinee|f|g|1.0|-|1\ninlinee|f|g|1.65536|1|-\n", SPROF42_WIDE_DISCRIMINATORS},
        {"inlinees within one that is missing", "f:1:0\n 1: g:1\n  1: h:1\n 2: g:2\n 3: g:3\n",
         "f:1:0\n 2: g:2\n 2: h:4\n  1: h:1\n 3: g:5\n",
         "inlinee|f|g|1.0|1|-\ninlinee|f|h|2.0|-|4\ntotal|f:3 > g|||3|5\n", 0},
        {"pre-inlined", "f:1:0\n !Attributes: 2\n", "f:1:0\n",
         "feature||preinlined||0|-\nattributes|f|||2|0\n", SPROF42_PREINLINED | SPROF42_ATTRIBUTES},
        {"a hash in decimal", "main:1:0\n", MAIN_DECIMAL ":1:0\n",
         "function|" MAIN_DECIMAL "|||-|1\nfunction|main|||1|-\n", SPROF42_HASHED},
        {"an odd name is escaped", "f:1:0\n 1: 1 \x1b:1\n", "f:1:0\n 1: 1\n",
         "target|f|\\x1b|1.0|1|-\n", 0},
    };
    EACH (i, cases) {
        expect_diff(cases[i].name, parse(cases[i].a), parse(cases[i].b), 0, cases[i].differences);
        if (cases[i].hidden_by)
            expect_diff(cases[i].name, parse(cases[i].a), parse(cases[i].b), cases[i].hidden_by,
                        "");
    }
}

static struct sprof42_profile *hashed(const char *text) {
    return through(parse(text), SPROF42_EXT103, SPROF42_ENCODE_MD5);
}

static struct sprof42_profile *with_symbol(struct sprof42_profile *p, const char *symbol) {
    expect_status(symbol, sprof42_profile_add_symbol(p, NAME(symbol)), SPROF42_OK);
    return p;
}

static void a_hash_matches_its_name(void **state) {
    (void)state;
    expect_diff("equal", hashed(EXAMPLE), parse(EXAMPLE), 0, "");
    expect_diff("the real name is shown", hashed("main:1:0\n"), parse("main:2:0\n"), 0,
                "total|main|||1|2\n");
    expect_diff("or else the hash", hashed("main:1:0\n"), hashed("main:2:0\n"), 0,
                "total|" MAIN_DECIMAL "|||1|2\n");
    expect_diff("beside a symbol of that name", with_symbol(hashed("main:1:0\n"), "main"),
                with_symbol(parse("main:1:0\n"), "main"), 0, "");
    expect_diff("in decimal", hashed("main:1:0\n"), parse(MAIN_DECIMAL ":1:0\n"), SPROF42_HASHED,
                "");
    expect_diff("but only if asked", hashed("main:1:0\n"), parse(MAIN_DECIMAL ":2:0\n"), 0,
                "function|" MAIN_DECIMAL "|||1|-\nfunction|" MAIN_DECIMAL "|||-|2\n");
    expect_diff("2^64 more is another name", hashed("main:1:0\n"),
                parse("34269407126521501178:1:0\n"), SPROF42_HASHED,
                "function|" MAIN_DECIMAL "|||1|-\nfunction|34269407126521501178|||-|1\n");
}

static void flags_and_symbols_are_compared(void **state) {
    (void)state;
    const uint32_t flags = SPROF42_ENCODE_FS | SPROF42_ENCODE_PARTIAL;
    expect_diff("flags", through(parse(EXAMPLE), SPROF42_EXT103, flags), parse(EXAMPLE), 0,
                "feature||fs||0|-\nfeature||partial||0|-\n");
    expect_diff("one ignored", through(parse(EXAMPLE), SPROF42_EXT103, flags), parse(EXAMPLE),
                SPROF42_FS, "feature||partial||0|-\n");
    expect_diff("symbols", with_symbol(with_symbol(parse(EXAMPLE), "c"), "b"),
                with_symbol(with_symbol(parse(EXAMPLE), "b"), "a"), 0,
                "symbol||a||-|0\nsymbol||c||0|-\n");
    expect_diff("symbols ignored", with_symbol(parse(EXAMPLE), "a"), parse(EXAMPLE),
                SPROF42_SYMBOLS, "");
    expect_diff("nothing", finish(sprof42_builder_new(NULL)), parse("f:1:0\n"), 0,
                "function|f|||-|1\n");
}

static void ignoring_one_feature_hides_nothing_else(void **state) {
    (void)state;
    static const char full[] = "[f]:1:0\n 1.65535: 1\n 1: vtables \n !CFGChecksum: 5\n"
                               " !Attributes: 1\n";
    static const char other[] = "[f]:2:0\n 1.255: 1\n !CFGChecksum: 6\n";
    static const struct {
        uint32_t feature;
        const char *line;
    } differences[] = {{SPROF42_TOTALS, "total|[f]|||1|2\n"},
                       {SPROF42_PROBES, "checksum|[f]|||5|6\n"},
                       {SPROF42_ATTRIBUTES, "attributes|[f]|||1|0\n"},
                       {0, "record|[f]||1.255|-|1\nrecord|[f]||1.65535|1|-\n"},
                       {SPROF42_VTABLES, "vtable-site|[f]||1.0|0|-\n"}};
    for (uint32_t ignore = SPROF42_PROBES; sprof42_feature_name(ignore); ignore *= 2) {
        struct blob lines = {0};
        EACH (i, differences)
            blob_print(&lines, "%s", differences[i].feature == ignore ? "" : differences[i].line);
        blob_add(&lines, "", 1);
        expect_diff(sprof42_feature_name(ignore), parse(full), parse(other), ignore,
                    (const char *)lines.data);
        free(lines.data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_kind_of_difference_is_told),
        TEST(a_hash_matches_its_name),
        TEST(flags_and_symbols_are_compared),
        TEST(ignoring_one_feature_hides_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
