/* Folding, verdicts, tolerances, the chain that a finding names, and the public tables. */
#include "fixture.h"

static void repeats_fold_into_one_finding(void **state) {
    (void)state;
    static const char six_faults[] = "f:9:0\n x\n x\n x\n x\n x\n x\n";
    static const struct {
        const char *name, *text;
        uint64_t max_repeats;
        const char *findings;
    } cases[] = {
        {"three by default", six_faults, 0,
         "TEXT-SYNTAX@2:2 TEXT-SYNTAX@3:2 TEXT-SYNTAX@4:2 TEXT-SYNTAX@5:2*3"},
        {"one", six_faults, 1, "TEXT-SYNTAX@2:2 TEXT-SYNTAX@3:2*5"},
        {"a fold of one", "f:9:0\n x\n x\n", 1, "TEXT-SYNTAX@2:2 TEXT-SYNTAX@3:2"},
        {"no limit", six_faults, UINT64_MAX,
         "TEXT-SYNTAX@2:2 TEXT-SYNTAX@3:2 TEXT-SYNTAX@4:2 TEXT-SYNTAX@5:2 TEXT-SYNTAX@6:2 "
         "TEXT-SYNTAX@7:2"},
        {"each rule on its own", "f:9:0\n x\n 70000: 1\n x\n 70000: 1\n x\n", 1,
         "TEXT-SYNTAX@2:2 LINE-RANGE@3:2 TEXT-SYNTAX@4:2*2 LINE-RANGE@5:2"},
        {"a rule about the whole file", "f:9:0\r\n 1: 1\r\n x\r\n", UINT64_MAX,
         "TEXT-CRLF@1:6*3 TEXT-SYNTAX@3:2"},
    };
    EACH (i, cases) {
        options.max_repeats = cases[i].max_repeats;
        expect_status(cases[i].name, check(blob_text(cases[i].text), NULL), SPROF42_MALFORMED);
        expect_findings(cases[i].name, cases[i].findings);
    }
}

static void tolerance_changes_decoding_but_no_verdict(void **state) {
    (void)state;
    static const struct {
        const char *name, *text;
        enum sprof42_status verdict;
        int least; /* the first tolerance that decodes it */
    } cases[] = {
        {"non-canonical", "f:09:0\n", SPROF42_OK, SPROF42_EXACT},
        {"suspicious", "f:9:0\n 1: 9", SPROF42_OK, SPROF42_EXACT},
        {"repairable", "f:9:0\n 1: 1\n 1: 1\n", SPROF42_INVALID, SPROF42_REPAIR},
        {"not repairable", "f:9:0\nf:9:0\n", SPROF42_INVALID, SPROF42_LOSSY},
        {"malformed outranks invalid", "f:9:0\nf:9:0\n x\n", SPROF42_MALFORMED, 3},
        {"malformed outranks a limit", "f:9:0\n x\nlong_name:1:0\n", SPROF42_MALFORMED, 3},
        {"a limit alone", "long_name:1:0\n", SPROF42_LIMIT, 3},
    };
    options.on_finding = NULL;
    options.max_name = 4;
    EACH (i, cases) {
        for (int tolerance = SPROF42_EXACT; tolerance <= SPROF42_LOSSY; tolerance++) {
            struct sprof42_info info;
            struct sprof42_profile *p;
            options.tolerance = (enum sprof42_tolerance)tolerance;
            expect_status(cases[i].name, check(blob_text(cases[i].text), NULL), cases[i].verdict);
            expect_status(cases[i].name,
                          sprof42_decode(cases[i].text, strlen(cases[i].text), &options, &info, &p),
                          tolerance >= cases[i].least ? SPROF42_OK : cases[i].verdict);
            expect_status(cases[i].name, info.verdict, cases[i].verdict);
            expect_number(cases[i].name, p != NULL, tolerance >= cases[i].least);
            sprof42_profile_free(p);
        }
    }
}

static void a_finding_names_its_inline_chain(void **state) {
    (void)state;
    static const struct {
        const char *header;
        int depth;
        const char *chain;
    } cases[] = {
        {"main", 0, "main"},
        {"main", 1, "main:1.5 > i1"},
        {"main", 4, "main:1.5 > i1:2.5 > i2:3.5 > i3:4.5 > i4"},
        {"main", 5, "main:1.5 > ... i2:3.5 > i3:4.5 > i4:5.5 > i5"},
        {"[main]", 0, "[main]"},
        {"[a:1 @ b:2.3 @ c]", 1, "[a:1 @ b:2.3 @ c]:1.5 > i1"},
        {"[main]", 5, "[main]:1.5 > ... i2:3.5 > i3:4.5 > i4:5.5 > i5"},
        {"[a:1 @ b:2 @ c]", 3, "[a:1 @ ... c]:1.5 > i1:2.5 > i2:3.5 > i3"},
        {"[a:1 @ b:2 @ c]", 4, "[a:1 @ ...] ... i1:2.5 > i2:3.5 > i3:4.5 > i4"},
        {"[a:1 @ b:2 @ c:3 @ d:4 @ e:5 @ f]", 0, "[a:1 @ ... c:3 @ d:4 @ e:5 @ f]"},
    };
    EACH (i, cases) {
        struct blob text = {0};
        blob_print(&text, "%s:9:0\n", cases[i].header);
        for (int depth = 1; depth <= cases[i].depth; depth++)
            blob_print(&text, "%*s%d.5: i%d:9\n", depth, "", depth, depth);
        blob_print(&text, "%*s1: 01\n", cases[i].depth + 1, "");
        expect_status(cases[i].chain, check(text, NULL), SPROF42_OK);
        expect_number(cases[i].chain, seen_count, 1);
        expect_text("chain", seen[0].function, cases[i].chain);
        fixture_reset();
    }
}

static void long_names_are_shortened(void **state) {
    (void)state;
    struct blob text = {0};
    for (int depth = 0; depth < 8; depth++)
        blob_print(&text, "%*s%sn%01500d:9%s\n", depth, "", depth ? "1: " : "", depth,
                   depth ? "" : ":0");
    blob_print(&text, "%8s1: 2 t%0900d:1 t%0900d:1\n", "", 0, 0);
    expect_status("long names", check(text, NULL), SPROF42_INVALID);
    expect_findings("long names", "DUP-TARGET@9:918");
    expect_mention("message", seen[0].message, "000... is repeated at location 1");
    expect_mention("chain", seen[0].function, "000...:1 > ... n000");
    assert_in_range(strlen(seen[0].function), 500, 1000);
    assert_string_equal(strrchr(seen[0].function, '0'), "0...");
}

static void options_of_another_size_are_understood(void **state) {
    (void)state;
    struct {
        struct sprof42_options known;
        uint64_t later;
    } newer = {options, UINT64_MAX};
    newer.known.struct_size = sizeof newer;
    newer.known.max_name = 1;
    expect_status("newer", sprof42_check("fg:1:0\n", 7, &newer.known, NULL), SPROF42_LIMIT);
    newer.known.struct_size = offsetof(struct sprof42_options, max_name);
    expect_status("older", sprof42_check("fg:1:0\n", 7, &newer.known, NULL), SPROF42_OK);
    expect_status("none", sprof42_check("fg:1:0\n", 7, NULL, NULL), SPROF42_OK);
    expect_status("no data", sprof42_check(NULL, 0, NULL, NULL), SPROF42_MALFORMED);
}

static void tables_can_be_walked_and_searched(void **state) {
    (void)state;
    static const char *const formats[] = {"unknown", "text",   "raw101",  "raw102", "raw103",
                                          "compact", "ext103", "gcov704", "gcov1",  "gcov2",
                                          "ext104",  "gcov3",  "raw104"};
    EACH (i, formats) {
        expect_text("format", sprof42_format_facts((enum sprof42_format)i)->name, formats[i]);
        expect_number(formats[i], sprof42_format_find(formats[i]), i);
    }
    assert_null(sprof42_format_facts(SPROF42_RAW104 + 1));
    assert_int_equal(sprof42_format_find("raw"), SPROF42_FORMAT_UNKNOWN);

    for (size_t i = 0; sprof42_rule_at(i); i++)
        assert_ptr_equal(sprof42_rule_find(sprof42_rule_at(i)->id), sprof42_rule_at(i));
    assert_null(sprof42_rule_find("order-targets"));
    expect_text("class", sprof42_class_name(sprof42_rule_find("ORDER-TARGETS")->rule_class),
                "non-canonical");
    expect_text("last class", sprof42_class_name(SPROF42_CLASS_GATE), "gate");
    assert_null(sprof42_class_name(SPROF42_CLASS_GATE + 1));

    expect_text("first feature", sprof42_feature_name(SPROF42_CONTEXTS), "contexts");
    expect_text("last", sprof42_feature_name(SPROF42_WIDE_DISCRIMINATORS), "wide-discriminators");
    assert_null(sprof42_feature_name(0));
    assert_null(sprof42_feature_name(SPROF42_CONTEXTS | SPROF42_PROBES));

    expect_text("status", sprof42_status_text(SPROF42_NO_MEMORY), "out of memory");
    expect_mention("last status", sprof42_status_text(SPROF42_MISUSE), "argument");
    expect_mention("no status", sprof42_status_text(SPROF42_MISUSE + 1), "unknown");
    expect_text("version", sprof42_version(), SPROF42_VERSION);
}

static void at_least_16_lost_features_are_told_one_by_one(void **state) {
    (void)state;
    static const uint64_t cases[][2] = {{1, 16}, {15, 16}, {17, 17}}; /* max_repeats, told */
    EACH (i, cases) {
        struct blob text = {0};
        for (int body = 0; body <= 20; body++)
            blob_print(&text, "f:1:0\n !Attributes: %d\n", body % 2 ? 1 : 4);
        struct sprof42_profile *p = decode(text);
        options.max_repeats = cases[i][0];
        expect_status("normalize", sprof42_normalize(p, &options), SPROF42_REFUSED);
        expect_number("findings", seen_count, cases[i][1] + 1);
        expect_number("folded", seen[seen_count - 1].finding.count, 20 - cases[i][1]);
        fixture_reset();
        sprof42_profile_free(p);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(repeats_fold_into_one_finding),
        TEST(tolerance_changes_decoding_but_no_verdict),
        TEST(a_finding_names_its_inline_chain),
        TEST(long_names_are_shortened),
        TEST(options_of_another_size_are_understood),
        TEST(tables_can_be_walked_and_searched),
        TEST(at_least_16_lost_features_are_told_one_by_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
