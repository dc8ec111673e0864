/* The public builder, and the view of what it made. */
#include "fixture.h"

/* Runs one call for each letter. */
static void run_calls(struct sprof42_builder *b, const char *script) {
    struct sprof42_location location = AT(1, 0);
    struct sprof42_name name = NAME("f");
    for (const char *at = script; *at; at++) {
        switch (*at) {
        case 'c':
            sprof42_builder_caller(b, name, location);
            break;
        case 'f':
            sprof42_builder_function(b, name, 9, 0);
            break;
        case '(':
            sprof42_builder_enter(b, location, name, 1);
            break;
        case ')':
            sprof42_builder_leave(b);
            break;
        case 'r':
            sprof42_builder_record(b, location, 1);
            break;
        case 'v':
            sprof42_builder_vtable_site(b, location);
            break;
        case 't':
            sprof42_builder_target(b, name, 1);
            break;
        case 'm':
            sprof42_builder_metadata(b, 0, 1);
            break;
        case 'x':
            sprof42_builder_features(b, SPROF42_CONTEXTS);
            break;
        /* The rest change the arguments of later calls. */
        case 'M':
        case 'L':
            location.line = *at == 'M' ? 65535 : 65536;
            break;
        case 'N':
            name = (struct sprof42_name){"a\0b", 3, 0};
            break;
        case 'Z':
            name = HASH(0);
            break;
        default:
            name = NAME(*at == '4' ? "four" : "fives");
        }
    }
}

static enum sprof42_status run_script(struct sprof42_builder *b, const char *script,
                                      struct sprof42_profile **out) {
    run_calls(b, script);
    return sprof42_builder_finish(b, out);
}

static void the_first_failure_is_the_result(void **state) {
    (void)state;
    static const struct {
        const char *name, *script;
        enum sprof42_status status;
        const char *findings;
    } cases[] = {
        {"nothing", "", SPROF42_OK, ""},
        {"everything", "cfrttvt(r)m", SPROF42_OK, ""},
        {"bodies left open", "f((", SPROF42_OK, ""},
        {"record without a function", "r", SPROF42_MISUSE, "BUILDER-CALL"},
        {"site without a function", "v", SPROF42_MISUSE, "BUILDER-CALL"},
        {"inlinee without a function", "(", SPROF42_MISUSE, "BUILDER-CALL"},
        {"metadata without a function", "m", SPROF42_MISUSE, "BUILDER-CALL"},
        {"leaving a function", "f)", SPROF42_MISUSE, "BUILDER-CALL"},
        {"leaving twice", "f())", SPROF42_MISUSE, "BUILDER-CALL"},
        {"target without a record", "ft", SPROF42_MISUSE, "BUILDER-CALL"},
        {"target after entering", "fr(t", SPROF42_MISUSE, "BUILDER-CALL"},
        {"target after leaving", "f(r)t", SPROF42_MISUSE, "BUILDER-CALL"},
        {"target in the next function", "frft", SPROF42_MISUSE, "BUILDER-CALL"},
        {"caller without a function", "fc", SPROF42_MISUSE, "BUILDER-CALL"},
        {"line 65535", "Mcfrv(", SPROF42_OK, ""},
        {"site at 65536", "fLv", SPROF42_MISUSE, "LINE-RANGE"},
        {"record at 65536", "fLr", SPROF42_MISUSE, "LINE-RANGE"},
        {"inlinee at 65536", "fL(", SPROF42_MISUSE, "LINE-RANGE"},
        {"caller at 65536", "Lcf", SPROF42_MISUSE, "LINE-RANGE"},
        {"NUL in a function", "Nf", SPROF42_MISUSE, "BUILDER-CALL"},
        {"NUL in a caller", "Ncf", SPROF42_MISUSE, "BUILDER-CALL"},
        {"NUL in an inlinee", "fN(", SPROF42_MISUSE, "BUILDER-CALL"},
        {"target with hash 0", "frZt", SPROF42_MISUSE, "BUILDER-CALL"},
        {"name at the limit", "4f", SPROF42_OK, ""},
        {"name above it", "5f", SPROF42_LIMIT, "LIMIT-NAME"},
        {"inlinees above the limit", "f(((", SPROF42_LIMIT, "LIMIT-DEPTH"},
        {"frames above the limit", "ccf", SPROF42_LIMIT, "LIMIT-DEPTH"},
        {"misuse after a limit", "5f)tLr", SPROF42_LIMIT, "LIMIT-NAME"},
        {"all calls after a misuse", ")5cfrtv(m)x", SPROF42_MISUSE, "BUILDER-CALL"},
    };
    options.max_name = 4;
    options.max_depth = 2;
    EACH (i, cases) {
        struct sprof42_profile *p;
        expect_status(cases[i].name, run_script(sprof42_builder_new(&options), cases[i].script, &p),
                      cases[i].status);
        expect_number(cases[i].name, p != NULL, cases[i].status == SPROF42_OK);
        expect_findings(cases[i].name, cases[i].findings);
        sprof42_profile_free(p);
    }
    struct sprof42_profile *p;
    expect_status("no builder", run_script(NULL, "xcfrtv(m)", &p), SPROF42_NO_MEMORY);
    assert_null(p);
}

static void calls_make_the_profile(void **state) {
    (void)state;
    static const struct {
        const char *name, *script, *text;
    } cases[] = {
        {"repeats add", "frttr((r))(fr", "f:18:0\n 1: 3 f:2\n 1: f:2\n  1: f:1\n   1: 1\n"},
        {"a record after an inlinee", "f(r)r", "f:9:0\n 1: 1\n 1: f:1\n  1: 1\n"},
        {"metadata of the open body", "f(m)", "f:9:0\n 1: f:1\n  !Attributes: 1\n"},
        {"a site before its record", "fvtr", "f:9:0\n 1: 1\n 1: vtables f:1 \n"},
        {"callers serve one function", "cff", "[f]:9:0\n[f:1 @ f]:9:0\n"},
        {"a plain function before contexts", "fcff", "[f]:18:0\n[f:1 @ f]:9:0\n"},
        {"several of them", "4f5fcf", "[fives]:9:0\n[fives:1 @ fives]:9:0\n[four]:9:0\n"},
        {"contexts declared", "xf", "[f]:9:0\n"},
        {"contexts declared late", "fx", "[f]:9:0\n"},
    };
    EACH (i, cases) {
        struct sprof42_profile *p;
        expect_status(cases[i].name, run_script(sprof42_builder_new(NULL), cases[i].script, &p),
                      SPROF42_OK);
        expect_profile(cases[i].name, p, cases[i].text);
    }
}

static void items_stay_in_the_order_given_until_normalized(void **state) {
    (void)state;
    struct sprof42_builder *b = sprof42_builder_new(&options);
    sprof42_builder_function(b, NAME("cold"), 1, 0);
    sprof42_builder_function(b, NAME("hot"), 50, 7);
    sprof42_builder_record(b, AT(9, 0), 2);
    sprof42_builder_record(b, AT(1, 4), 3);
    struct sprof42_profile *p = finish(b);
    for (unsigned normalized = 0; normalized < 2; normalized++) {
        struct sprof42_view view = sprof42_profile_view(p);
        struct sprof42_function hot = view.functions[!normalized];
        const struct sprof42_instance *body = &view.instances[hot.instance];
        expect_number("functions", view.function_count, 2);
        expect_number("head", hot.head, 7);
        expect_number("context", hot.context, SPROF42_NONE);
        expect_number("first line", view.records[body->first_record].location.line,
                      normalized ? 1 : 9);
        expect_status("normalize", sprof42_normalize(p, &options), SPROF42_OK);
    }
    expect_findings("disorder is allowed", "");
    sprof42_profile_free(p);
}

static void hashes_sort_before_real_names(void **state) {
    (void)state;
    struct sprof42_builder *b = sprof42_builder_new(&options);
    sprof42_builder_function(b, NAME("f"), 1, 0);
    sprof42_builder_record(b, AT(1, 0), 1);
    sprof42_builder_target(b, HASH(UINT64_MAX), 1);
    sprof42_builder_target(b, NAME("a"), 1);
    sprof42_builder_target(b, HASH(1), 1);
    expect_profile("targets", finish(b), "f:1:0\n 1: 1 1:1 " MAX64 ":1 a:1\n");
}

static void a_producer_hears_what_is_suspicious(void **state) {
    (void)state;
    struct sprof42_builder *b = sprof42_builder_new(&options);
    sprof42_builder_function(b, NAME("f "), 0, 0);
    sprof42_builder_metadata(b, 5, 0);
    sprof42_builder_record(b, AT(0, 0), 1);
    sprof42_builder_record(b, AT(1, 65536), 1);
    sprof42_builder_features(b, UINT32_MAX & ~(uint32_t)SPROF42_CONTEXTS);
    struct sprof42_profile *p = finish(b);
    expect_findings("suspicious", "NAME-ODD TOTAL-ZERO PROBE-INDEX-ZERO");
    expect_number("features", sprof42_profile_view(p).features,
                  SPROF42_PROBES | SPROF42_FS | SPROF42_PARTIAL | SPROF42_PREINLINED |
                      SPROF42_TOTALS | SPROF42_WIDE_DISCRIMINATORS);
    sprof42_profile_free(p);
}

static void symbols_are_a_sorted_set_of_real_names(void **state) {
    (void)state;
    static const char *const added[] = {"b", "f", "a", "b"}, *const listed[] = {"a", "b", "f"};
    struct sprof42_profile *p = through(parse("f:1:0\n"), SPROF42_EXT103, 0);
    EACH (i, added)
        expect_status(added[i], sprof42_profile_add_symbol(p, NAME(added[i])), SPROF42_OK);
    expect_status("hash", sprof42_profile_add_symbol(p, HASH(1)), SPROF42_MISUSE);
    expect_status("NUL", sprof42_profile_add_symbol(p, (struct sprof42_name){"a\0b", 3, 0}),
                  SPROF42_MISUSE);
    expect_status("4 GiB", sprof42_profile_add_symbol(p, (struct sprof42_name){"a", HIGH(1), 0}),
                  SPROF42_MISUSE);
    p = through(p, SPROF42_EXT103, SPROF42_ENCODE_MD5);
    expect_number("count", sprof42_profile_view(p).symbol_count, COUNT(listed));
    EACH (i, listed) {
        struct sprof42_name symbol = sprof42_profile_symbol(p, i);
        require(symbol.size == 1 && *symbol.text == *listed[i], "expected %s", listed[i]);
    }
    sprof42_profile_free(p);
}

static void a_hash_is_the_first_half_of_the_digest(void **state) {
    (void)state;
    expect_number("main", sprof42_name_md5(NAME("main")), MAIN_MD5);
    expect_number("empty: d41d8cd98f00b204", sprof42_name_md5(NAME("")), 0x04b2008fd98c1dd4);
    expect_number("only `size` bytes", sprof42_name_md5((struct sprof42_name){"mainly", 4, 1}),
                  MAIN_MD5);
    expect_number("a hash", sprof42_name_md5(HASH(42)), 42);
}

static void symbols_with_colons_or_brackets_do_not_look_demangled(void **state) {
    (void)state;
    static const char *const symbols[] = {"main", "_Z1fv(", "-[A(B) c::]", "+[A(B) c::]",
                                          "a.(*T).f"};
    static const char *const demangled[] = {"n::f", "f(int)", "-n::f"};
    EACH (i, symbols)
        require(!sprof42_name_looks_demangled(NAME(symbols[i])), "%s is a symbol", symbols[i]);
    EACH (i, demangled)
        require(sprof42_name_looks_demangled(NAME(demangled[i])), "%s is demangled", demangled[i]);
}

static void a_wrong_call_is_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"r", "sprof42_builder_record() was called with no function open"},
        {"v", "sprof42_builder_vtable_site()"},
        {"(", "sprof42_builder_enter()"},
        {"m", "sprof42_builder_metadata()"},
        {"f)", "sprof42_builder_leave() was called with no inlinee open"},
        {"fr(t", "sprof42_builder_target() was called out of order"},
        {"fc", "sprof42_builder_finish() was called after sprof42_builder_caller()"},
        {"frNt", "sprof42_builder_target() was called with a NUL"},
        {"Nc", "sprof42_builder_caller() was called with a NUL"},
        {"Zf", "sprof42_builder_function() was called with a hash of 0"},
    };
    EACH (i, cases) {
        struct sprof42_profile *p;
        expect_status(cases[i][0], run_script(sprof42_builder_new(&options), cases[i][0], &p),
                      SPROF42_MISUSE);
        expect_findings(cases[i][0], "BUILDER-CALL");
        expect_mention(cases[i][0], seen[0].message, cases[i][1]);
        expect_status("with no listener", run_script(sprof42_builder_new(NULL), cases[i][0], &p),
                      SPROF42_MISUSE);
    }
}

static void a_name_and_its_hash_are_one(void **state) {
    (void)state;
    const struct sprof42_name spellings[] = {NAME("main"), HASH(MAIN_MD5), NAME("main")};
    for (size_t first = 0; first < 2; first++) {
        struct sprof42_builder *b = sprof42_builder_new(&options);
        sprof42_builder_function(b, NAME("f"), 2, 0);
        sprof42_builder_record(b, AT(1, 0), 2);
        sprof42_builder_target(b, spellings[first], 1);
        sprof42_builder_target(b, NAME("a"), 1);
        sprof42_builder_function(b, spellings[first], 1, 1);
        sprof42_builder_function(b, spellings[first + 1], 2, 1);
        sprof42_builder_function(b, spellings[first], 4, 1);
        struct sprof42_profile *p = finish(b);
        expect_number("hashed", sprof42_profile_view(p).features & SPROF42_HASHED, 0);
        expect_profile("the real name stays", p, "main:7:3\nf:2:0\n 1: 2 a:1 main:1\n");
    }
}

static void repeat(struct sprof42_builder *b, const char *script, size_t times) {
    for (size_t i = 0; i < times; i++)
        run_calls(b, script);
}

static void memory_follows_the_distinct_items(void **state) {
    (void)state;
    static const struct {
        const char *before, *repeated, *after, *text;
    } cases[] = {
        {"", "fr", "", "f:450000:0\n 1: 50000\n"},
        {"", "cf(rt)m", "",
         "[f:1 @ f]:450000:0\n 1: f:50000\n  1: 50000 f:50000\n !Attributes: 1\n"},
        {"4fr", "cf", "", "[f:1 @ f]:450000:0\n[four]:9:0\n 1: 1\n"},
        {"fm", "r", "", "f:9:0\n 1: 50000\n !Attributes: 1\n"},
        {"fr", "t", "", "f:9:0\n 1: 1 f:50000\n"},
        {"frv", "t", "r", "f:9:0\n 1: 2\n 1: vtables f:50000 \n"},
        {"f", "((r)m)vtr", "",
         "f:9:0\n 1: 50000\n 1: vtables f:50000 \n 1: f:50000\n  1: f:50000\n   1: 50000\n  "
         "!Attributes: 1\n"},
        {"f(r)4(r)", "r", "", "f:9:0\n 1: 50000\n 1: f:1\n  1: 1\n 1: four:1\n  1: 1\n"},
        {"frtfrt((", "rt", ")r)r",
         "f:18:0\n 1: 3 f:2\n 1: f:1\n  1: 1\n  1: f:1\n   1: 50000 f:50000\n"},
    };
    EACH (i, cases) {
        struct sprof42_builder *b = sprof42_builder_new(&options);
        heap.peak = 0;
        run_calls(b, cases[i].before);
        repeat(b, cases[i].repeated, 17000); /* enough to be added up once */
        size_t early_peak = heap.peak;
        repeat(b, cases[i].repeated, 50000 - 17000);
        run_calls(b, cases[i].after);
        struct sprof42_profile *p = finish(b);
        require(heap.peak < 5 << 20 && heap.peak < early_peak + early_peak / 4, "%s: %zu bytes",
                cases[i].repeated, heap.peak);
        expect_profile(cases[i].repeated, p, cases[i].text);
    }
}

static void an_empty_range_of_records_or_targets_has_an_address(void **state) {
    (void)state;
    struct sprof42_profile *p = parse("f:0:0\n");
    assert_non_null(sprof42_profile_view(p).records);
    assert_non_null(sprof42_profile_view(p).targets);
    sprof42_profile_free(p);
}

static void many_distinct_items_keep_their_order(void **state) {
    (void)state;
    struct sprof42_builder *b = sprof42_builder_new(&options);
    sprof42_builder_function(b, NAME("f"), 50000, 0);
    for (uint32_t line = 50000; line > 0; line--)
        sprof42_builder_record(b, AT(line, 0), 1);
    struct sprof42_profile *p = finish(b);
    struct sprof42_view view = sprof42_profile_view(p);
    for (uint32_t i = 0; i < 50000; i++)
        expect_number("line", view.records[view.instances[0].first_record + i].location.line,
                      50000 - i);
    sprof42_profile_free(p);
}

static void adding_up_early_hides_no_loss(void **state) {
    (void)state;
    static const char *const repeated[] = {"r", "fr"};
    EACH (i, repeated) {
        struct sprof42_builder *b = sprof42_builder_new(&options);
        sprof42_builder_function(b, NAME("f"), 0, 0);
        sprof42_builder_record(b, AT(1, 0), UINT64_MAX);
        repeat(b, repeated[i], 40000);
        struct sprof42_profile *p = finish(b);
        seen_count = 0;
        expect_status(repeated[i], sprof42_normalize(p, &options), SPROF42_REFUSED);
        expect_findings(repeated[i], "LOSS-SATURATED");
        sprof42_profile_free(p);
    }
}

static void adding_up_early_survives_each_failed_allocation(void **state) {
    (void)state;
    options.on_finding = NULL;
    for (bool failed = true; failed; heap.failed = false) {
        struct sprof42_profile *p;
        heap.calls = 0;
        heap.fail_at++;
        struct sprof42_builder *b = sprof42_builder_new(&options);
        run_calls(b, "f");
        repeat(b, "(rt)", 5500);
        repeat(b, "frt", 5500);
        enum sprof42_status status = sprof42_builder_finish(b, &p);
        failed = heap.failed;
        expect_status("finish", status, failed ? SPROF42_NO_MEMORY : SPROF42_OK);
        sprof42_profile_free(p);
        expect_number("bytes held", heap.bytes, 0);
    }
}

static void preserving_keeps_the_order_unless_there_are_repeats(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"fMrfr", "f:18:0\n 65535: 2\n"},
        {"fMrr", "f:9:0\n 65535: 2\n"},
        {"fr4t5ttMr", "f:9:0\n 1: 1 fives:2 four:1\n 65535: 1\n"},
        {"fr4t5tMrtt", "f:9:0\n 1: 1 fives:1 four:1\n 65535: 1 fives:2\n"},
        {"fr4t5t", "f:9:0\n 1: 1 four:1 fives:1\n"},
    };
    EACH (i, cases) {
        struct sprof42_profile *p;
        expect_status(cases[i][0], run_script(sprof42_builder_new(NULL), cases[i][0], &p),
                      SPROF42_OK);
        expect_bytes(cases[i][0], encoded(p, SPROF42_TEXT, SPROF42_ENCODE_PRESERVE),
                     blob_text(cases[i][1]));
        sprof42_profile_free(p);
    }
}

static void a_failed_builder_judges_no_whole_profile(void **state) {
    (void)state;
    for (int fails = 0; fails < 2; fails++) {
        struct sprof42_profile *p;
        struct sprof42_builder *b = sprof42_builder_new(&options);
        sprof42_builder_features(b, SPROF42_PROBES);
        sprof42_builder_features(b, SPROF42_FS);
        expect_status("finish", run_script(b, fails ? "ff)" : "f", &p),
                      fails ? SPROF42_MISUSE : SPROF42_OK);
        expect_findings("no checksum", fails ? "BUILDER-CALL" : "PROBE-CHECKSUM");
        sprof42_profile_free(p);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(symbols_with_colons_or_brackets_do_not_look_demangled),
        TEST(a_wrong_call_is_named),
        TEST(a_name_and_its_hash_are_one),
        TEST(memory_follows_the_distinct_items),
        TEST(many_distinct_items_keep_their_order),
        TEST(an_empty_range_of_records_or_targets_has_an_address),
        TEST(adding_up_early_hides_no_loss),
        TEST(adding_up_early_survives_each_failed_allocation),
        TEST(the_first_failure_is_the_result),
        TEST(calls_make_the_profile),
        TEST(items_stay_in_the_order_given_until_normalized),
        TEST(hashes_sort_before_real_names),
        TEST(a_producer_hears_what_is_suspicious),
        TEST(symbols_are_a_sorted_set_of_real_names),
        TEST(a_hash_is_the_first_half_of_the_digest),
        TEST(preserving_keeps_the_order_unless_there_are_repeats),
        TEST(a_failed_builder_judges_no_whole_profile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
