/* Names and contexts: when two are one, and their order. */
#include "model.h"

static struct sprof42_builder *open_record(void) {
    struct sprof42_builder *b = sprof42_builder_new(&options);
    sprof42_builder_function(b, NAME("f"), 1, 0);
    sprof42_builder_record(b, AT(1, 0), 1);
    return b;
}

static size_t distinct_targets(struct sprof42_builder *b) {
    struct sprof42_profile *p = finish(b);
    expect_status("normalize", sprof42_normalize(p, NULL), SPROF42_OK);
    size_t count = sprof42_profile_view(p).records[0].target_count;
    sprof42_profile_free(p);
    return count;
}

static void names_with_one_hash_stay_apart(void **state) {
    (void)state;
    uint64_t same_bytes;
    memcpy(&same_bytes, "abcdefgh", sizeof same_bytes);
    /* All but the last share the low 32 bits of XXH3 with seed 1, as the table of names takes it.
     * The last is the MD5 collision in plain text that Marc Stevens found. */
    const struct sprof42_name pairs[][2] = {
        {NAME("g36188"), NAME("g98590")},
        {NAME("g4932"), NAME("g129857")},
        {HASH(158485), HASH(237718)},
        {NAME("abcdefgh"), HASH(same_bytes)},
        {NAME("TEXTCOLLBYfGiJUETHQ4hAcKSMd5zYpgqf1YRDhkmxHkhPWptrkoyz28wnI9V0aHeAuaKnak"),
         NAME("TEXTCOLLBYfGiJUETHQ4hEcKSMd5zYpgqf1YRDhkmxHkhPWptrkoyz28wnI9V0aHeAuaKnak")},
    };
    expect_number("MD5", sprof42_name_md5(pairs[4][0]), sprof42_name_md5(pairs[4][1]));
    options.hash_seed = 1;
    EACH (i, pairs) {
        for (size_t first = 0; first < 2; first++) {
            struct sprof42_builder *b = open_record();
            sprof42_builder_target(b, HASH(1), 1);
            for (size_t n = first; n < first + 4; n++)
                sprof42_builder_target(b, pairs[i][n % 2], 1);
            expect_number("targets", distinct_targets(b), 3);
        }
    }
}

static void any_number_of_hashes_may_get_their_names(void **state) {
    (void)state;
    for (unsigned count = 1; count <= 33; count++) {
        struct sprof42_builder *b = open_record();
        for (unsigned round = 0; round < 3; round++) {
            for (unsigned i = 0; i < (round < 2 ? count : 3 * count); i++) {
                char text[16];
                snprintf(text, sizeof text, "g%u", i);
                sprof42_builder_target(b, round ? NAME(text) : HASH(sprof42_name_md5(NAME(text))),
                                       1);
            }
        }
        expect_number("targets", distinct_targets(b), 3 * (size_t)count);
    }
}

static void an_odd_name_is_told_once_in_any_spelling(void **state) {
    (void)state;
    struct sprof42_builder *b = open_record();
    sprof42_builder_target(b, HASH(sprof42_name_md5(NAME(" a"))), 1);
    for (int round = 0; round < 2; round++) {
        sprof42_builder_target(b, NAME(" a"), 1);
        sprof42_builder_target(b, NAME("b "), 1);
        sprof42_builder_target(b, NAME("c d"), 1);
        sprof42_builder_target(b, NAME(""), 1);
    }
    expect_number("targets", distinct_targets(b), 4);
    expect_findings("odd", "NAME-ODD NAME-ODD NAME-EMPTY");
}

static void shuffle(size_t *order, size_t count, uint64_t seed) {
    for (size_t i = 0; i < count; i++) {
        size_t other = (size_t)(next_random(&seed) % (i + 1));
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
}

/* Gives functions with these keys in many orders, and with every few left out. */
static void expect_ascending(const char *const *keys, size_t count) {
    for (size_t seed = 0; seed < 40; seed++) {
        struct blob given = {0}, sorted = {0};
        size_t order[32], omitted = 2 + seed % 20;
        shuffle(order, count, seed);
        for (size_t i = 0; i < count; i++) {
            if ((order[i] + 1) % omitted)
                blob_print(&given, "%s:1:0\n", keys[order[i]]);
            if ((i + 1) % omitted)
                blob_print(&sorted, "%s:1:0\n", keys[i]);
        }
        expect_status("sorted", check(blob_copy(sorted), NULL), SPROF42_OK);
        expect_findings("sorted", "");
        blob_add(&sorted, "", 1);
        expect_profile("shuffled", decode(given), (const char *)sorted.data);
        free(sorted.data);
    }
}

#define TWELVE "abcdefghijkl" /* names are sorted by so many bytes at a time */

static void names_ascend_by_bytes_at_any_length(void **state) {
    (void)state;
    static const char *const names[] = {"a",
                                        "abcdefgh",
                                        "abcdefghi",
                                        "abcdefghijk",
                                        TWELVE,
                                        TWELVE "a",
                                        TWELVE TWELVE,
                                        TWELVE TWELVE "a",
                                        TWELVE TWELVE TWELVE "a",
                                        TWELVE TWELVE TWELVE "b",
                                        TWELVE TWELVE "b",
                                        TWELVE "b",
                                        "abcdefghijkm",
                                        "abcdefghijkm0",
                                        "abcdefghijkm1",
                                        "abcdefgh\xc3\xa9",
                                        "abcdefgi",
                                        "b",
                                        "\xc3\xa9"};
    expect_ascending(names, COUNT(names));
}

static void contexts_ascend_frame_by_frame(void **state) {
    (void)state;
    static const char *const contexts[] = {"[a]",
                                           "[a:0 @ a]",
                                           "[a:0 @ a:0 @ a]",
                                           "[a:0 @ a:0 @ b]",
                                           "[a:0 @ a:1 @ a]",
                                           "[a:0 @ b]",
                                           "[a:0.1 @ a]",
                                           "[a:0.2 @ a]",
                                           "[a:1 @ b]",
                                           "[a:1 @ b:0 @ a]",
                                           "[a:1 @ b:0 @ c]",
                                           "[a:65535 @ a]",
                                           "[b]",
                                           "[b:0 @ a]",
                                           "[c:1 @ a]"};
    expect_ascending(contexts, COUNT(contexts));
}

/* The table has [a], [b] and [c] in any order, and so have the functions. */
static void the_order_of_a_context_table_is_not_that_of_its_contexts(void **state) {
    (void)state;
    static const char *const orders[] = {"012", "021", "102", "120", "201", "210"};
    EACH (t, orders) {
        EACH (f, orders) {
            char table[64], bodies[64], keys[4] = "";
            const char *at = orders[t], *ids = orders[f];
            snprintf(table, sizeof table, "03 010%c0000 010%c0000 010%c0000", at[0], at[1], at[2]);
            snprintf(bodies, sizeof bodies, "000%c000000 000%c000000 000%c000000", ids[0], ids[1],
                     ids[2]);
            struct blob file =
                blob_sections((struct piece[]){{1, HIGH(2), "0000000003 01 bf843d0000"},
                                               {2, 0, "03 'a' 00 'b' 00 'c' 00"},
                                               {6, 0, table},
                                               {32, 0, bodies},
                                               {0}});
            size_t misplaced = 0;
            for (size_t i = 0; i < 3; i++)
                keys[i] = at[ids[i] - '0'];
            assert_int_not_equal(check(blob_copy(file), NULL), SPROF42_MALFORMED);
            for (; seen_count > 0; seen_count--)
                misplaced += !strcmp(seen[seen_count - 1].finding.rule->id, "ORDER-FUNCTIONS");
            expect_number(keys, misplaced, (size_t)(keys[0] > keys[1]) + (keys[1] > keys[2]));
            expect_profile(keys, decode(file), "[a]:0:0\n[b]:0:0\n[c]:0:0\n");
        }
    }
}

/* Only the first `size` bytes are the name. */
static void a_name_looks_demangled_by_its_own_bytes(void **state) {
    (void)state;
    static const struct {
        const char *text;
        size_t size;
        bool demangled;
    } cases[] = {{"f(", 2, true},  {"f(", 1, false},    {"(f", 2, false},  {"::", 2, true},
                 {"::", 1, false}, {"a:b:c", 5, false}, {"a(.b", 4, true}, {"a.(b", 4, false},
                 {"_f(", 3, true}, {"+f(", 3, true},    {"a_Z(", 4, true}, {"", 0, false}};
    EACH (i, cases)
        expect_number(
            cases[i].text,
            sprof42_name_looks_demangled((struct sprof42_name){cases[i].text, cases[i].size, 0}),
            cases[i].demangled);
}

static void the_uniq_flag_needs_the_whole_marker(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {".__uniq.", ""},    {"f.__uniq.1", ""}, {"f.a..__uniq.", ""}, {"f.__uniq", ".1"},
        {"f.a.__uniq", "."}, {"f.", "__uniq."},  {"f", ".__uniq."},    {"f__uniq.1", ""}};
    EACH (i, cases) { /* the second name is stored just behind the first */
        struct sprof42_builder *b = sprof42_builder_new(NULL);
        sprof42_builder_function(b, NAME(cases[i][0]), 1, 0);
        sprof42_builder_file(b, NAME(cases[i][1]), NAME("unused.c"));
        struct sprof42_profile *p = through(finish(b), SPROF42_EXT103, 0);
        struct sprof42_section names = sprof42_profile_view(p).sections[1];
        expect_number("type", names.type, SPROF42_SECTION_NAMES);
        expect_number(cases[i][0], names.flags, strstr(cases[i][0], ".__uniq.") ? HIGH(4) : 0);
        sprof42_profile_free(p);
    }
}

static void a_hash_and_its_name_change_no_other_feature(void **state) {
    (void)state;
    for (int named = 0; named < 2; named++) {
        struct sprof42_builder *b = sprof42_builder_new(&options);
        sprof42_builder_function(b, NAME("f"), 1, 0);
        sprof42_builder_function(b, HASH(MAIN_MD5), 0, 0);
        sprof42_builder_function(b, NAME(named ? "main" : "g"), 0, 0);
        struct sprof42_profile *p = finish(b);
        expect_number("features", sprof42_profile_view(p).features,
                      SPROF42_TOTALS | (named ? 0 : SPROF42_HASHED));
        sprof42_profile_free(p);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(names_with_one_hash_stay_apart),
        TEST(any_number_of_hashes_may_get_their_names),
        TEST(an_odd_name_is_told_once_in_any_spelling),
        TEST(names_ascend_by_bytes_at_any_length),
        TEST(contexts_ascend_frame_by_frame),
        TEST(the_order_of_a_context_table_is_not_that_of_its_contexts),
        TEST(a_name_looks_demangled_by_its_own_bytes),
        TEST(the_uniq_flag_needs_the_whole_marker),
        TEST(a_hash_and_its_name_change_no_other_feature),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
