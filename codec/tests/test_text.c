/* The text reader and writer. */
#include "fixture.h"

static void a_fault_has_its_place_and_cause(void **state) {
    (void)state;
    static const struct {
        const char *text, *findings, *mention;
    } cases[] = {
        {"f:1:2\ng:1\n", "TEXT-SYNTAX@2:1", "lacks its head count"},
        {"f:1:2\nn::g:1\n", "TEXT-SYNTAX@2:1", "lacks its head count"},
        {"f:1:2\nn:_g:1\n", "TEXT-SYNTAX@2:1", "lacks its head count"},
        {"f:1:2\ntitle: 12:x\n", "TEXT-SYNTAX@2:1", "# before a title"},
        {"f:1:2\n1: 3\n", "TEXT-SYNTAX@2:1", "indented by a space"},
        {"f:1:2\n1:3\n", "TEXT-SYNTAX@2:1", "lacks its head count"},
        {"f:1:2\n1:\n", "TEXT-SYNTAX@2:1", "name:total:head"},
        {"f:1:2\n1:", "TEXT-SYNTAX@2:1 TEXT-FINAL-NEWLINE@2:3", "name:total:head"},
        {"f:1:2\n12\n", "TEXT-SYNTAX@2:1", "name:total:head"},
        {"f:1:2\n 1:35\n", "TEXT-SYNTAX@2:4", "a space after the colon"},
        {"f:1:2\n 12\n", "TEXT-SYNTAX@2:4", "found nothing more"},
        {"f:1:2\n 1: 3 # c\n", "TEXT-SYNTAX@2:7", "a line of its own"},
        {"f:1:2\n 1: 3x\n", "TEXT-SYNTAX@2:5", "a decimal count"},
        {"f:1:2\n 1: 3~\n", "TEXT-SYNTAX@2:6", "a space or the end"},
        {"f:1:2\n 1: +3 g:1\n", "TEXT-SYNTAX@2:5", "a decimal count"},
        {"f:1:2\n -x: 3\n", "TEXT-SYNTAX@2:2", "a decimal line offset"},
        {"f:1:2\n -1: 3\n", "LINE-RANGE@2:2", "write 65535"},
        {"f:1:2\n -99999999999999999999: 3\n", "NUM-OVERFLOW@2:3", "64 bits"},
        {"f:1:2\n 65536.1: 3\n", "LINE-RANGE@2:2", "65536 is above"},
        {"f:1:2\n 1.4294967296: 3\n", "NUM-RANGE@2:4", "4294967296 is above"},
        {"f:18446744073709551616:2\n", "NUM-OVERFLOW@1:3", "18446744073709551616"},
        {"f:1:2\n\t1: 3\n", "TEXT-TAB@2:1", "tab"},
        {"f:1:2\n 1: 1\r 2: 1\n", "TEXT-LINE-END@2:6", "carriage return"},
        {"[n::a:1 @ b]:1:2\n", "CONTEXT-SYNTAX@1:4", "line offset"},
        {"[:1:2\n", "CONTEXT-SYNTAX@1:1", "in brackets"},
        {"[a:1 x @ b]:1:2\n", "CONTEXT-SYNTAX@1:5", "closing bracket"},
        {"# nothing\n\n", "FILE-EMPTY TEXT-COMMENT@1:1*2", "empty"},
    };
    EACH (i, cases) {
        expect_status(cases[i].text, check(blob_text(cases[i].text), NULL), SPROF42_MALFORMED);
        expect_findings(cases[i].text, cases[i].findings);
        expect_mention(cases[i].text, seen[0].message, cases[i].mention);
    }
}

static void a_sign_or_a_space_before_a_count_is_taken_for_a_typing_error(void **state) {
    (void)state;
    static const char *const texts[] = {"f:3:2\n 1: 3 g: 1 h:2\n", "f:3:2\n 1: 3 g:-1 h:2\n",
                                        "f:3:2\n 1: 3 g:+1 h:2\n"};
    EACH (i, texts) {
        expect_status(texts[i], check(blob_text(texts[i]), NULL), SPROF42_OK);
        expect_findings(texts[i], "NAME-ODD@2:7");
        expect_mention(texts[i], seen[0].message, "mistyped count");
    }
}

static void reading_goes_on_after_a_bad_line(void **state) {
    (void)state;
    struct sprof42_info info;
    /* The bodies of a bad inlinee and of a bad header must not be credited to their neighbours. */
    check(blob_text("f:9:0\n 1: 1\n x: g:1\n  1: 100\n 2: 2\nbad\n 1: 100\nh:4:0\n 1: 4\n"), &info);
    expect_findings("two faults", "TEXT-SYNTAX@3:2 TEXT-SYNTAX@6:1");
    expect_text("the first", seen[0].function, "f");
    expect_text("the second", seen[1].function, "");
    expect_number("functions", info.functions, 2);
    expect_number("samples", info.samples, 7);
}

static void info_counts_what_the_file_holds(void **state) {
    (void)state;
    struct sprof42_info info;
    expect_status("example", check(blob_text(EXAMPLE " 0: vtables v:9 \n"), &info), SPROF42_OK);
    const uint64_t found[] = {info.format,  info.version, info.functions, info.inlinees,
                              info.records, info.targets, info.names,     info.symbols,
                              info.samples, info.depth,   info.features};
    const uint64_t expected[] = {SPROF42_TEXT, 0, 2, 1, 4, 2, 5, 0, 115, 1, SPROF42_VTABLES};
    EACH (i, found)
        require(found[i] == expected[i], "member %zu is %" PRIu64, i, found[i]);
    check(blob_text("f:1:0\n 1: " MAX64 "\n 2: 1\n"), &info);
    expect_number("samples saturate", info.samples, UINT64_MAX);
}

static void vtable_lines_follow_their_record_or_inlinees(void **state) {
    (void)state;
    static const char canonical[] = "f:9:0\n 1: vtables a:1 \n 2: 1\n 2: vtables b:1 \n 5: 1\n"
                                    " 7: vtables \n 2: g:1\n 3: g:1\n 3: h:1\n  1: i:1\n"
                                    "  1: vtables c:1 \n 3: vtables d:1 \n 6: g:1\n"
                                    " 6: vtables e:1 \n";
    expect_status("canonical", check(blob_text(canonical), NULL), SPROF42_OK);
    expect_findings("canonical", "");
    expect_profile("each is written once", through(parse(canonical), SPROF42_EXT103, 0), canonical);
}

static struct sprof42_profile *with_name(struct sprof42_name name, char role) {
    struct sprof42_builder *b = sprof42_builder_new(NULL);
    if (role == 'c')
        sprof42_builder_caller(b, name, AT(1, 0));
    sprof42_builder_function(b, role == 'f' || role == 'c' ? name : NAME("f"), 1, 0);
    if (role == 'i')
        sprof42_builder_enter(b, AT(1, 0), name, 1);
    if (role == 'v')
        sprof42_builder_vtable_site(b, AT(1, 0));
    else
        sprof42_builder_record(b, AT(1, 0), 1);
    if (role == 't' || role == 'v') {
        sprof42_builder_target(b, name, 2);
        sprof42_builder_target(b, NAME("z"), 1);
    }
    return finish(b);
}

/* Whether text takes the name in that role. If so, it must read back as the same profile. */
static bool is_spelt(const char *name, char role) {
    struct sprof42_profile *p = with_name(NAME(name), role), *back;
    struct blob file;
    uint64_t differences = 0;
    enum sprof42_status status = encode(p, SPROF42_TEXT, 0, &file);
    expect_findings(name, status ? "LOSS-UNWRITABLE" : "");
    if (!status) {
        require(!sprof42_decode(file.data, file.size, NULL, NULL, &back) &&
                    !sprof42_diff(p, back, 0, NULL, NULL, &differences) && differences == 0,
                "\"%s\" in role %c does not come back", name, role);
        sprof42_profile_free(back);
    }
    free(file.data);
    sprof42_profile_free(p);
    return !status;
}

static void names_that_text_cannot_spell_are_refused(void **state) {
    (void)state;
    static const struct {
        const char *name;
        const char *refused_as; /* function, context frame, inlinee, target, vtable */
    } cases[] = {
        {"a b", ""},
        {"a\nb", "fcitv"},
        {"a\r", "fcitv"},
        {"", "ctv"},
        {" a", "ftv"},
        {"\ta", "f"},
        {"#a", "f"},
        {"# a", "ft"},
        {"[a]", "f"},
        {"2g", "i"},
        {"-2", "i"},
        {"+2", "i"},
        {"-a", ""},
        {" 2", "fitv"},
        {"vtables a", "i"},
        {"vtables", ""},
        {"a::b", "cv"},
        {":a", "ctv"},
        {"a:1", "cv"},
        {"a:1b", "cv"},
        {"a:1 b", "ctv"},
        {"a @ b", "c"},
        {"\xff\xe5\xd0\xb1\xf4\xc9\x94\xa8S", "f"},
        {"adcg*704", ""},
        {"adcg", ""},
        {"\xef\xbb\xbfz", "f"},
        {"\xc2\xa0z", "f"},
        {"{", ""},
        {"!Flat", ""},
    };
    EACH (i, cases)
        for (const char *role = "fcitv"; *role; role++)
            require(is_spelt(cases[i].name, *role) == !strchr(cases[i].refused_as, *role),
                    "\"%s\" in role %c", cases[i].name, *role);
}

static void every_short_name_is_refused_or_comes_back(void **state) {
    (void)state;
    static const char alphabet[] = "a1 :@#[]-\t";
    const unsigned letters = sizeof alphabet; /* with the NUL, for the shorter names */
    for (unsigned number = 0; number < letters * letters * letters; number++) {
        const char name[] = {alphabet[number % letters], alphabet[number / letters % letters],
                             alphabet[number / letters / letters], '\0'};
        for (const char *role = "fcitv"; *role; role++)
            is_spelt(name, *role);
    }
}

/* What a text gives: its status, its findings but TEXT-CRLF, and the profile as it was read. */
static struct blob outcome_of(struct blob text) {
    struct blob outcome = {0};
    struct sprof42_profile *p;
    fixture_reset();
    options.tolerance = SPROF42_LOSSY;
    blob_print(&outcome, "%d\n", sprof42_decode(text.data, text.size, &options, NULL, &p));
    for (size_t i = 0; i < seen_count; i++)
        if (strcmp(seen[i].finding.rule->id, "TEXT-CRLF") != 0)
            blob_print(&outcome, "%s %s\n", seen[i].label, seen[i].message);
    if (p) {
        struct blob written;
        (void)encode(p, SPROF42_EXT103, SPROF42_ENCODE_PRESERVE, &written);
        blob_add(&outcome, written.data, written.size);
        free(written.data);
    }
    sprof42_profile_free(p);
    free(text.data);
    return outcome;
}

/* A line that ends with CRLF is always left to the grammar. */
static void expect_the_grammars_outcome(const char *line) {
    struct blob texts[2] = {{0}};
    EACH (crlf, texts)
        blob_print(&texts[crlf], "known_name:9:9\n%s%s\n 7: 7\nthe_last_function:1:1\n", line,
                   crlf ? "\r" : "");
    struct blob found = outcome_of(texts[0]);
    expect_bytes(line, found, outcome_of(texts[1]));
}

static void the_short_cut_reads_lines_as_the_grammar_does(void **state) {
    (void)state;
    static const char *const lines[] = {
        " 1: 20",
        " 65535.4294967295: 12345678",
        "         3.1: 9999999999999999999",
        " 2: 1234567890123456 known_name:10 a_name_of_16byte:5",
        " 6553: known_name:0",
        " 4: vtables:7",
        " !CFGChecksum: 562954248388607",
    };
    static const char bytes[] = " \t:.019/;!#+-@a\x01\x7f\x80\xba\xff";
    EACH (i, lines) {
        expect_the_grammars_outcome(lines[i]);
        for (int at = 0, size = (int)strlen(lines[i]); at <= size; at++) {
            char line[128];
            const char *rest = lines[i] + at, *after = at < size ? rest + 1 : rest;
            snprintf(line, sizeof line, "%.*s%s", at, lines[i], after);
            expect_the_grammars_outcome(line);
            for (const char *byte = bytes; *byte; byte++) {
                snprintf(line, sizeof line, "%.*s%c%s", at, lines[i], *byte, rest);
                expect_the_grammars_outcome(line);
                snprintf(line, sizeof line, "%.*s%c%s", at, lines[i], *byte, after);
                expect_the_grammars_outcome(line);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_short_cut_reads_lines_as_the_grammar_does),
        TEST(a_fault_has_its_place_and_cause),
        TEST(a_sign_or_a_space_before_a_count_is_taken_for_a_typing_error),
        TEST(reading_goes_on_after_a_bad_line),
        TEST(info_counts_what_the_file_holds),
        TEST(vtable_lines_follow_their_record_or_inlinees),
        TEST(names_that_text_cannot_spell_are_refused),
        TEST(every_short_name_is_refused_or_comes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
