/* The rules about meaning: what each finding says, and what a check learns about a profile. */
#include "fixture.h"

#define BEFORE "z:99999:0\n 1: 1 a:2 b:1\n 2: g:1\n  1: 1\n" /* four lines that break no rule */
#define CHECKSUM " !CFGChecksum: 5\n"

/* A check drops each function and decoding keeps it, so their items have other indices. */
static void expect_judged(const char *text, const char *prefix, const char *messages) {
    struct sprof42_info info;
    struct sprof42_profile *p;
    enum sprof42_status verdict = check(blob_text(text), NULL);
    expect_messages(text, prefix, messages);
    expect_status(text, sprof42_decode(text, strlen(text), &options, &info, &p), verdict);
    expect_messages(text, prefix, messages);
    sprof42_profile_free(p);
}

static void a_repeat_or_disorder_names_both_items(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {BEFORE "f:9:0\n 1: 1\n 3.1: 1\n 2: 1\n 4: 1\n 2: 1\n",
         "ORDER-RECORDS@8:2 in f: the record at location 2 follows that at 3.1, expected it first\n"
         "ORDER-RECORDS@10:2 in f: the record at location 2 follows that at 4, expected it first\n"
         "DUP-RECORD@10:2 in f: a second record at location 2, expected only the one at line 8\n"},
        {BEFORE "f:9:0\n 1: 1\n 1: 1\n 2: 1\n",
         "DUP-RECORD@7:2 in f: a second record at location 1, expected only the one at line 6\n"},
        {BEFORE "f:9:0\n 1: 1 a:3 b:2 c:4 d:5\n 2: 1 a:1 c:1 b:1\n",
         "ORDER-TARGETS@6:15 in f: call targets at location 1 are not sorted: b:2 precedes c:4\n"
         "ORDER-TARGETS@7:15 in f: call targets at location 2 are not sorted: c:1 precedes b:1\n"},
        {BEFORE "f:9:0\n 1: 1 b:3 a:2 b:1\n 2: 1 a:1 a:2\n 3: 1 a:1 b:2\n",
         "DUP-TARGET@6:15 in f: call target b is repeated at location 1, expected it once\n"
         "DUP-TARGET@7:11 in f: call target a is repeated at location 2, expected it once\n"
         "ORDER-TARGETS@8:11 in f: call targets at location 3 are not sorted: a:1 precedes b:2\n"},
        {BEFORE "f:9:0\n 1: vtables a:1 c:2 b:1 a:1 \n 1: vtables \n",
         "ORDER-VTABLES@6:21 in f: vtables at location 1 are not sorted: c:2 precedes b:1\n"
         "DUP-VTABLE@6:25 in f: vtable a is repeated at location 1, expected it once\n"
         "DUP-VTABLE@7:2 in f: a second vtable site at location 1, expected only the one at line "
         "6\n"},
        {BEFORE "f:9:0\n 1: h:1\n 1: g:1\n 3: g:1\n 1: h:1\n",
         "ORDER-INLINEES@7:2 in f: inlinee g at location 1 follows h at 1, expected it first\n"
         "ORDER-INLINEES@9:2 in f: inlinee h at location 1 follows g at 3, expected it first\n"
         "DUP-INLINEE@9:2 in f: a second inlinee h at location 1, expected only the one at line "
         "6\n"},
        {BEFORE "f:9:0\n 1: g:1\n 1: h:2\n  2: i:1\n  2: i:1\n",
         "DUP-INLINEE@9:3 in f:1 > h: a second inlinee i at location 2, expected only the one at "
         "line 8\n"},
        {BEFORE "f:9:0\ng:9:0\nh:10:0\ne:10:0\n",
         "ORDER-FUNCTIONS@7:1 in h: this function, with total 10, follows g with total 9, expected "
         "it first\n"
         "ORDER-FUNCTIONS@8:1 in e: this function, with total 10, follows h with total 10, "
         "expected it first\n"},
        {BEFORE "f:8:0\nf:9:0\n",
         "DUP-FUNCTION@6:1 in f: the function at line 5 is repeated at line 6, expected it once: "
         "LLVM up to 17 keeps the last, 18 and later add them\n"},
        {"[a:2 @ f]:1:0\n[b:1 @ e]:1:0\n[a:3 @ e]:1:0\n",
         "ORDER-FUNCTIONS@3:1 in [a:3 @ e]: this function, with total 1, follows e with total 1, "
         "expected it first\n"},
        {"f:1:0\n[f]:1:0\n[g]:1:0\nh:1:0\n",
         "CONTEXT-MIXED@2:1*2 in [f]: a context among plain functions, expected one kind only: "
         "clang applies nothing from such a mix\n"},
        {"[g]:1:0\nf:1:0\n[e]:1:0\n",
         "ORDER-FUNCTIONS@2:1 in f: this function, with total 1, follows g with total 1, expected "
         "it first\n"
         "ORDER-FUNCTIONS@3:1 in [e]: this function, with total 1, follows f with total 1, "
         "expected it first\n"
         "CONTEXT-MIXED@2:1 in f: a plain function among contexts, expected one kind only: clang "
         "applies nothing from such a mix\n"},
    };
    EACH (i, cases)
        expect_judged(cases[i][0], "", cases[i][1]);
}

static void a_vtable_line_has_one_place_in_its_body(void **state) {
    (void)state;
    static const char *const lines[] = {
        "1: 1", "1: vtables ", "1.1: 1", "1.2: vtables ", "1.3: 1",      "2: vtables ", "3: 1",
        "6: 1", "6: vtables ", "4: g:1", "4: h:1",        "4: vtables ", "5: g:1",      "6: g:1"};
    for (size_t early = 1; early <= COUNT(lines); early++) { /* the last round moves no line */
        struct blob text = blob_text(BEFORE "f:9:0\n");
        char expected[200] = "";
        bool moves = early < COUNT(lines);
        EACH (i, lines)
            blob_print(&text, " %s\n", lines[moves ? i + (i + 1 == early) - (i == early) : i]);
        blob_add(&text, "", 1);
        if (moves && (strchr(lines[early], 'v') || strchr(lines[early - 1], 'v')))
            snprintf(expected, sizeof expected,
                     "ORDER-VTABLES@%zu:2 in f: this line follows line %zu, expected it first: a "
                     "vtable line follows the record at its location, or else the inlinees there\n",
                     early + 6, early + 5);
        expect_judged((const char *)text.data, "ORDER-VTABLES", expected);
        free(text.data);
    }
}

static void each_suspicion_starts_at_its_threshold(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"f:9:0\n 1: 2\n 2: 3\n 3: g:3\n 4: g:1\n", ""},
        {"f:8:0\n 1: 2\n 2: 3\n 3: g:3\n 4: g:1\n", "TOTAL-BELOW-SUM@1:1"},
        {"f:0:0\n 1: 0 t:5\n 2: g:0\n  1: 1\n", "TOTAL-ZERO@3:2"},
        {"f:4294967295:0\n 1: 4294967295 a:4294967295\n 1: vtables v:4294967296 \n", ""},
        {"f:4294967296:0\n 1: 4294967296\n", "COUNT-WIDE@2:2"},
        {"f:1:0\n 1: 1 a:4294967296 b:4294967296 c:1\n", "COUNT-WIDE@2:7*2"},
        {"a:4:0\nb::f:3:0\nc:2:0\nd():2:0\ne():1:0\n", ""},
        {"a:4:0\nb::f:3:0\nc:2:0\nd():2:0\ne():2:0\n", "NAME-DEMANGLED@2:1*3"},
        {"f:9:0\n 0.65535: 1\n 1.65535: g:1\n", ""},
        {"f:9:0\n 1.65536: 1\n 1.65536: vtables \n 1.65536: g:1\n", "DISC-WIDE@2:2*3"},
        {"[a:1.65535 @ b:1.65536 @ c:1.65537 @ f]:1:0\n[g]:1:0\n", "DISC-WIDE@1:1*2"},
        /* Packed probes: a direct and an indirect call, then one field at a time out of range. */
        {"f:9:0\n 1.186646559: 1\n 2.119537711: 1\n", "PROBE-PACKED@2:2*2"},
        {"f:9:0\n 1.186646559: 1\n 2.65536: 1\n", "DISC-WIDE@2:2*2"},
        {"f:9:0\n 1.186646535: 1\n", "DISC-WIDE@2:2"}, /* index 0 */
        {"f:9:0\n 1.187170847: 1\n", "DISC-WIDE@2:2"}, /* factor 101 */
        {"f:9:0\n 1.52428831: 1\n", "DISC-WIDE@2:2"},  /* type 0 */
        {"f:9:0\n 1.253755423: 1\n", "DISC-WIDE@2:2"}, /* type 3 */
        {"f:9:0\n 1: 1\n 1: g:1\n" CHECKSUM, ""},
        {"f:9:0\n 0: 1\n 0: vtables \n 0: g:1\n" CHECKSUM, "PROBE-INDEX-ZERO@2:2*3"},
        {"e:9:0\nf:9:0\n" CHECKSUM "g:9:0\n", "PROBE-CHECKSUM@1:1*2"},
        {"f:9:0\n 1: g:1\n " CHECKSUM " 2: g:1\n", "PROBE-INLINEE-ONLY@2:2"},
        {"e:9:0\n 1: g:1\n " CHECKSUM "f:9:0\n" CHECKSUM, "PROBE-CHECKSUM@1:1"},
        /* What is missing from a damaged file might have settled these. */
        {"e:9:0\nf:9:0\n" CHECKSUM "g:9:0\n x\n", "TEXT-SYNTAX@5:2"},
        {"f():9:0\n 1: g:1\n " CHECKSUM "g:1:0\n x\n", "TEXT-SYNTAX@5:2"},
    };
    EACH (i, cases) {
        expect_status(cases[i][0], check(blob_text(cases[i][0]), NULL),
                      strstr(cases[i][1], "SYNTAX") ? SPROF42_MALFORMED : SPROF42_OK);
        expect_findings(cases[i][0], cases[i][1]);
    }
    expect_judged("f:8:0\n 1: 2\n 2: 3\n 3: g:3\n 4: g:1\n", "",
                  "TOTAL-BELOW-SUM@1:1 in f: the total is 8, but the records and inlinees add up "
                  "to 9\n");
}

static void a_check_counts_the_items_of_all_functions(void **state) {
    (void)state;
    struct sprof42_info info;
    expect_status("check",
                  check(blob_text("f:99:7\n 1: 1 a:1 b:1\n 1: vtables v:9 \n 2: 2 a:1\n 3: g:20\n"
                                  "  1: 4\n  2: h:8\n   1: 8\n 4: g:0\n"
                                  "g:50:0\n 1: 16 b:1\n 2: 32\n 3: h:0\n"),
                        &info),
                  SPROF42_OK);
    expect_number("functions", info.functions, 2);
    expect_number("inlinees", info.inlinees, 4);
    expect_number("records", info.records, 6);
    expect_number("targets", info.targets, 4);
    expect_number("names", info.names, 6);
    expect_number("samples", info.samples, 63);
    expect_number("depth", info.depth, 2);
}

/* The reader finds them, a merge unites them, and adding up finds them anew. */
static void features_follow_from_the_bodies(void **state) {
    (void)state;
    static const struct {
        const char *text;
        uint32_t features;
    } cases[] = {
        {"f:7:0\n 1.65535: 1\n 2: 2\n 3.65535: g:1\n  1: 1\n 4: g:3\n  1: 3\n", 0},
        {"f:1:0\ng:0:0\n", SPROF42_TOTALS},
        {"f:0:0\n 1.65536: 0\n 2: 0\ng:0:0\n", SPROF42_WIDE_DISCRIMINATORS},
        {"f:0:0\n 1.65536: g:0\n  1: 0\n", SPROF42_WIDE_DISCRIMINATORS},
        {"f:0:0\n 1: 0\n 2.65536: vtables \n", SPROF42_VTABLES | SPROF42_WIDE_DISCRIMINATORS},
        {"f:1:0\n" CHECKSUM " !Attributes: 1\n",
         SPROF42_TOTALS | SPROF42_PROBES | SPROF42_ATTRIBUTES},
        {"f:0:0\n 1: g:0\n " CHECKSUM, 0},
        {"f:1:0\n 1: g:1\n  !Attributes: 2\n",
         SPROF42_TOTALS | SPROF42_ATTRIBUTES | SPROF42_PREINLINED},
    };
    EACH (i, cases) {
        struct sprof42_profile *p = parse(cases[i].text), *sum = finish(sprof42_builder_new(NULL));
        expect_number(cases[i].text, sprof42_profile_view(p).features, cases[i].features);
        expect_status("merge", sprof42_merge(sum, p, 1, NULL), SPROF42_OK);
        sprof42_profile_free(p);
        p = finish(sprof42_builder_new(NULL));
        expect_status("merge nothing", sprof42_merge(sum, p, 1, NULL), SPROF42_OK);
        expect_number(cases[i].text, sprof42_profile_view(sum).features, cases[i].features);
        expect_status("normalize", sprof42_normalize(sum, NULL), SPROF42_OK);
        expect_number(cases[i].text, sprof42_profile_view(sum).features, cases[i].features);
        sprof42_profile_free(p);
        sprof42_profile_free(sum);
    }
    struct sprof42_profile *p = parse("f:2:0\nf:0:0\n 1: 2\n");
    expect_number("as given", sprof42_profile_view(p).features, SPROF42_TOTALS);
    expect_status("normalize", sprof42_normalize(p, NULL), SPROF42_OK);
    expect_number("added up", sprof42_profile_view(p).features, 0);
    sprof42_profile_free(p);
}

static void one_item_out_of_order_is_enough_to_sort(void **state) {
    (void)state;
    static const char *const cases[] = {"f:9:0\n 1: 1 a:1 b:2\n 2: 1 a:1 b:1\n",
                                        "f:9:0\n 2: 1 a:1 b:1\n 1: 1 b:2 a:1\n"};
    EACH (i, cases)
        expect_profile(cases[i], parse(cases[i]), "f:9:0\n 1: 1 b:2 a:1\n 2: 1 a:1 b:1\n");
}

static size_t readers_of(struct blob file) {
    struct sprof42_info info;
    size_t count = 0;
    expect_status("check", check(file, &info), SPROF42_OK);
    for (size_t i = 0; sprof42_consumer_at(i); i++)
        count += sprof42_consumer_reads(sprof42_consumer_at(i), &info);
    return count;
}

/* Old releases keep one inlinee for each location, and some take "[" for the start of a context. */
static void what_a_release_misreads_counts_wherever_it_stands(void **state) {
    (void)state;
    size_t all = readers_of(blob_text("f:9:0\n 2: g:1\n 1: g:1\n 3: g:1\n"));
    size_t some = readers_of(blob_text("f:9:0\n 1: g:1\n 1: h:1\n"));
    assert_in_range(some, 1, all - 1);
    expect_number("in order", readers_of(blob_text("f:9:0\n 1: g:1\n 2: g:1\n")), all);
    expect_number("first", readers_of(blob_text("f:9:0\n 1: g:1\n 1: h:1\n 2: g:1\n")), some);
    expect_number("last", readers_of(blob_text("f:9:0\n 2: g:1\n 1: g:1\n 2: h:1\n")), some);

    size_t readers[3];
    EACH (bracket, readers) {
        struct sprof42_builder *b = sprof42_builder_new(NULL);
        sprof42_builder_function(b, NAME(bracket == 1 ? "[" : "f"), 2, 0);
        sprof42_builder_function(b, NAME(bracket == 2 ? "[g]" : "g[]"), 1, 0);
        struct sprof42_profile *p = finish(b);
        readers[bracket] = readers_of(encoded(p, SPROF42_RAW103, 0));
        sprof42_profile_free(p);
    }
    assert_true(readers[1] < readers[0]);
    expect_number("in the last name", readers[2], readers[1]);
}

static void inlinees_keep_their_checksums_only_among_probes(void **state) {
    (void)state;
    for (int probes = 0; probes < 2; probes++) {
        struct blob text = blob_text("f:9:0\n 1: g:1\n " CHECKSUM " 2: g:1\n " CHECKSUM);
        blob_print(&text, "%s", probes ? CHECKSUM : "");
        struct sprof42_profile *p = decode(text);
        for (size_t i = 0; i < 3; i++)
            expect_number("checksum", sprof42_profile_view(p).instances[i].checksum,
                          probes ? 5 : 0);
        expect_status("a format without checksums", encode(p, SPROF42_RAW103, 0, &text),
                      probes ? SPROF42_REFUSED : SPROF42_OK);
        free(text.data);
        sprof42_profile_free(p);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_repeat_or_disorder_names_both_items),
        TEST(a_vtable_line_has_one_place_in_its_body),
        TEST(each_suspicion_starts_at_its_threshold),
        TEST(a_check_counts_the_items_of_all_functions),
        TEST(features_follow_from_the_bodies),
        TEST(one_item_out_of_order_is_enough_to_sort),
        TEST(what_a_release_misreads_counts_wherever_it_stands),
        TEST(inlinees_keep_their_checksums_only_among_probes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
