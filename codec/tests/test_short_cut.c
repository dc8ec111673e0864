/* The short cut through text takes the lines that it promises. If it left them all to the grammar,
 * no result would show it, so this test has its own copy of text_fast.c and a table that is a stub.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>

#include "formats/text/text_fast.h"

#define REST "the_rest_of_the_file"

enum {
    SEED = 1000
};

uint32_t table_hash(uint64_t seed, struct sprof42_name name) {
    return (uint32_t)(seed + name.size);
}

uint32_t table_peek(const struct table *t, struct sprof42_name name, uint32_t hash) {
    (void)t;
    (void)name;
    return hash;
}

static struct line_batch batch;
static char text[8192];

/* Gives the bytes that were cut. */
static size_t cut(void) {
    memset(&batch, 0, sizeof batch);
    size_t size = (size_t)(batch_cut(&batch, SEED, text, text + strlen(text)) - text);
    batch_find_names(&batch, &(struct table){0});
    return size;
}

static void print_items(char *out, const struct line_item *items, size_t count, bool counts) {
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(items[i].id, SEED + items[i].name.size);
        out += sprintf(out, " %.*s", (int)items[i].name.size, items[i].name.text);
        if (counts)
            out += sprintf(out, ":%" PRIu64, items[i].count);
    }
}

/* A line that is taken must come back when it is printed. Another line with a name precedes it. */
static void expect_taken(const char *line, bool taken) {
    snprintf(text, sizeof text, " 1: g:1\n%s\n" REST, line);
    assert_int_equal(cut(), strlen(text));
    assert_int_equal(batch.line_count, 3);
    assert_ptr_equal(batch.lines[1].start, text + 8);
    assert_ptr_equal(batch.lines[1].feed, text + 8 + strlen(line));
    if (batch.lines[1].parsed != taken)
        fail_msg("\"%s\" is %s", line, taken ? "left" : "taken");
    if (!taken)
        return;
    const struct line *l = &batch.lines[1].line;
    char printed[sizeof text], *at = printed + sprintf(printed, "%*s", (int)l->depth, "");
    if (l->kind == LINE_CHECKSUM)
        at += sprintf(at, "!CFGChecksum:");
    else if (l->location.discriminator)
        at += sprintf(at, "%" PRIu32 ".%" PRIu32 ":", l->location.line, l->location.discriminator);
    else
        at += sprintf(at, "%" PRIu32 ":", l->location.line);
    if (l->kind != LINE_INLINEE)
        at += sprintf(at, " %" PRIu64, l->number);
    print_items(at, l->items, l->item_count, true);
    assert_string_equal(printed, line);
}

static void indents_numbers_and_names_of_every_length_are_taken(void **state) {
    (void)state;
    static const char digits[] = "98765432109876543219",
                      name[] = "_Z\x80\xff!;9.name_of_some_length";
    for (int size = 1; size <= 20; size++) {
        char line[128];
        snprintf(line, sizeof line, "%*s1: 2 %.*s:3 h:4", size, "", size, name);
        expect_taken(line, true);
        snprintf(line, sizeof line, " 1: %.*s:%.*s", size, name, size, digits);
        expect_taken(line, size < 20);
        snprintf(line, sizeof line, " !CFGChecksum: %.*s", size, digits);
        expect_taken(line, size < 20);
    }
}

static void only_the_plainest_spelling_is_taken(void **state) {
    (void)state;
    static const char *const taken[] = {" 0: 0", " 65535.4294967295: 10", " 1.1: vtables:0"};
    static const char *const left[] = {"",
                                       "f:1:1",
                                       " 65536: 1",
                                       " 1.4294967296: 1",
                                       " 1.0: 1",
                                       " 1.: 1",
                                       " 01: 1",
                                       " 1: 01",
                                       " 1:1",
                                       " 1: -1:1",
                                       " 1: +1:1",
                                       " 1: :1",
                                       " 1: 1 ",
                                       " 1: 1\r",
                                       " 1: 1  g:1",
                                       " 1: 1 a::b:1",
                                       " 1: a b:1",
                                       " 1: g:1 h:1",
                                       " !Attributes: 1",
                                       " !CFGChecksum:1",
                                       " !CFGChecksum:\t1"};
    for (size_t i = 0; i < ARRAY_SIZE(taken); i++)
        expect_taken(taken[i], true);
    for (size_t i = 0; i < ARRAY_SIZE(left); i++)
        expect_taken(left[i], false);
}

static void the_last_number_needs_more_than_eight_bytes_before_the_end(void **state) {
    (void)state;
    for (int after = 6; after <= 7; after++) {
        snprintf(text, sizeof text, " 1: 2\n%.*s", after, REST);
        cut();
        assert_int_equal(batch.lines[0].parsed, after == 7);
    }
}

static void the_names_of_a_header_are_looked_up_ahead(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"main:1:1", " main"}, {"[a:1 @ bc:2.1 @ d]:1:1", " a bc d"},
        {"[a:1 @", " a"},      {"[a:1 @ ", " a"},
        {"[a:1 @ b", " a b"},  {"[", ""},
        {":1:1", ""}};
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        char names[64] = "";
        snprintf(text, sizeof text, "%s\n:@ " REST, rows[i][0]);
        cut();
        print_items(names, batch.items, batch.item_count, false);
        assert_string_equal(names, rows[i][1]);
    }
}

static void repeat(const char *start, const char *unit, size_t times) {
    char *at = text + sprintf(text, "%s", start);
    for (size_t i = 0; i < times; i++)
        at += sprintf(at, "%s", unit);
    sprintf(at, "\n" REST);
}

static void a_batch_ends_when_its_lines_or_half_its_names_are_used(void **state) {
    (void)state;
    repeat("", " 1: 1\n", 2 * BATCH_LINES);
    assert_int_equal(cut(), 6 * BATCH_LINES);
    repeat("", " 1: g:1\n", 2 * BATCH_LINES);
    assert_int_equal(cut(), 8 * BATCH_NAMES / 2);
    for (size_t names = BATCH_NAMES; names <= BATCH_NAMES + 1; names++) {
        repeat(" 1: 1", " g:1", names);
        cut();
        assert_int_equal(batch.lines[0].parsed, names == BATCH_NAMES);
        repeat("[", "g:1 @ ", names);
        cut();
        assert_int_equal(batch.item_count, BATCH_NAMES);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(indents_numbers_and_names_of_every_length_are_taken),
        cmocka_unit_test(only_the_plainest_spelling_is_taken),
        cmocka_unit_test(the_last_number_needs_more_than_eight_bytes_before_the_end),
        cmocka_unit_test(the_names_of_a_header_are_looked_up_ahead),
        cmocka_unit_test(a_batch_ends_when_its_lines_or_half_its_names_are_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
