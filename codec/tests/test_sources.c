/* The source files of names and the timestamps of functions, through the builder and merges. */
#include "fixture.h"

static struct sprof42_profile *function_in(const char *name, const char *path, uint64_t timestamp) {
    struct sprof42_builder *b = sprof42_builder_new(&options);
    sprof42_builder_function(b, NAME(name), 1, 0);
    sprof42_builder_timestamp(b, timestamp);
    if (path)
        sprof42_builder_file(b, NAME(name), NAME(path));
    return finish(b);
}

/* Frees `from`. */
static struct sprof42_profile *plus(struct sprof42_profile *sum, struct sprof42_profile *from) {
    expect_status("merge", sprof42_merge(sum, from, 1, NULL), SPROF42_OK);
    sprof42_profile_free(from);
    return sum;
}

/* Lists "name=path " for each name that has a file, and frees the profile. */
static void expect_files(struct sprof42_profile *p, const char *expected) {
    struct sprof42_view view = sprof42_profile_view(p);
    struct blob found = {0};
    for (uint32_t id = 0; id < view.name_count; id++) {
        struct sprof42_name name = sprof42_profile_name(p, id), path = sprof42_profile_file(p, id);
        if (path.text)
            blob_print(&found, "%.*s=%.*s ", (int)name.size, name.text, (int)path.size, path.text);
    }
    blob_add(&found, "", 1);
    expect_text("files", (const char *)found.data, expected);
    expect_number("the feature", view.features & SPROF42_FILES, *expected ? SPROF42_FILES : 0);
    free(found.data);
    sprof42_profile_free(p);
}

static void only_names_in_use_keep_their_last_file(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"c", "c=c1 "}, {"f", "f=f1 "}, {"t", "t=t1 "},   {"v", "v=v1 "},        {"i", "i=i1 "},
        {"x", ""},      {"xxyy", ""},   {"fxf", "f=f3 "}, {"xiyt", "t=t4 i=i2 "}};
    EACH (row, cases) {
        struct sprof42_builder *b = sprof42_builder_new(&options);
        sprof42_builder_caller(b, NAME("c"), AT(1, 0));
        sprof42_builder_function(b, NAME("f"), 1, 0);
        sprof42_builder_record(b, AT(1, 0), 0);
        sprof42_builder_target(b, NAME("t"), 1);
        sprof42_builder_vtable_site(b, AT(1, 0));
        sprof42_builder_target(b, NAME("v"), 1);
        sprof42_builder_enter(b, AT(1, 0), NAME("i"), 1);
        for (const char *name = cases[row][0]; *name; name++) {
            const char path[] = {*name, (char)('1' + (name - cases[row][0])), '\0'};
            sprof42_builder_file(b, (struct sprof42_name){name, 1, 0}, NAME(path));
        }
        expect_files(finish(b), cases[row][1]);
    }
}

static void two_paths_conflict_unless_their_base_names_agree(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"a/f.c", "a/f.c", NULL},         {"a/f.c", "bb/f.c", "LOSS-DETAIL"},
        {"f.c", "/f.c", "LOSS-DETAIL"},   {"a/b/f.c", "f.c", "LOSS-DETAIL"},
        {"a/f.c", "a/g.c", "LOSS-FILE"},  {"f.c", "g.c", "LOSS-FILE"},
        {"a/f.c", "a/f.cc", "LOSS-FILE"}, {"a/xf.c", "a/f.c", "LOSS-FILE"}};
    EACH (i, cases) {
        for (int listening = 0; listening < 2; listening++) {
            const char *rule = cases[i][2];
            bool refused = rule && strcmp(rule, "LOSS-FILE") == 0;
            struct sprof42_profile *sum = function_in("f", cases[i][0], 0);
            struct sprof42_profile *more =
                plus(function_in("e", NULL, 0), function_in("f", cases[i][1], 0));
            char expected[200] = "";
            if (rule && listening)
                snprintf(expected, sizeof expected,
                         "%s: the file of f is %s here, but %s in an earlier profile: only the "
                         "earlier %s kept\n",
                         rule, cases[i][1], cases[i][0], refused ? "would be" : "is");
            expect_status(cases[i][1], sprof42_merge(sum, more, 1, listening ? &options : NULL),
                          refused ? SPROF42_REFUSED : SPROF42_OK);
            expect_messages(cases[i][1], "", expected);
            sprof42_profile_free(sum);
            sprof42_profile_free(more);
        }
    }
}

static void the_earliest_timestamp_holds(void **state) {
    (void)state;
    static const uint64_t cases[][3] = {{0, 0, 0}, {0, 5, 5}, {5, 0, 5}, {5, 6, 5}, {6, 5, 5}};
    EACH (i, cases) {
        struct sprof42_profile *p =
            plus(function_in("f", NULL, cases[i][0]),
                 plus(function_in("g", NULL, 0), function_in("f", NULL, cases[i][1])));
        expect_status("normalize", sprof42_normalize(p, NULL), SPROF42_OK);
        expect_number("f", sprof42_profile_timestamp(p, 0), cases[i][2]);
        expect_number("g", sprof42_profile_timestamp(p, 1), 0);
        expect_number("the feature", sprof42_profile_view(p).features & SPROF42_TIMESTAMPS,
                      cases[i][2] ? SPROF42_TIMESTAMPS : 0);
        sprof42_profile_free(p);
    }
}

static void print_file(void *lines, const struct sprof42_difference *d) {
    if (d->kind == SPROF42_DIFFERENT_FILE)
        blob_print(lines, "%s=%s%s%s ", d->function, d->name, d->present[0] ? "<" : "",
                   d->present[1] ? ">" : "");
}

/* Frees both. */
static void expect_file_diff(struct sprof42_profile *a, struct sprof42_profile *b, uint32_t ignore,
                             const char *files, uint64_t count) {
    struct blob found = {0};
    uint64_t differences;
    struct sprof42_options printing = options;
    printing.context = &found;
    expect_status(files, sprof42_diff(a, b, ignore, &printing, print_file, &differences),
                  SPROF42_OK);
    expect_bytes(files, found, blob_text(files));
    expect_number(files, differences, count);
    sprof42_profile_free(a);
    sprof42_profile_free(b);
}

static void files_differ_only_for_names_of_both_sides(void **state) {
    (void)state;
    expect_file_diff(function_in("f", "a.c", 0), function_in("f", NULL, 0), 0, "f=a.c< ", 1);
    expect_file_diff(function_in("f", NULL, 0), function_in("f", "a.c", 0), 0, "f=a.c> ", 1);
    expect_file_diff(function_in("f", "a.c", 0), function_in("g", "b.c", 0), 0, "", 2);
    expect_file_diff(plus(function_in("g", "a.c", 1), function_in("f", "b.c", 0)),
                     plus(function_in("g", "b.c", 2), function_in("f", "c.c", 0)), 0,
                     "f=b.c< f=c.c> g=a.c< g=b.c> ", 5);
    expect_file_diff(function_in("f", "a.c", 1), function_in("f", "b.c", 2), SPROF42_FILES, "", 1);
    /* Two spellings of one name, of which the first has its file. The total differs. */
    expect_file_diff(function_in("main", "a.c", 0),
                     plus(function_in("main", "a.c", 0), function_in(MAIN_DECIMAL, "b.c", 0)),
                     SPROF42_HASHED, "", 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(only_names_in_use_keep_their_last_file),
        TEST(two_paths_conflict_unless_their_base_names_agree),
        TEST(the_earliest_timestamp_holds),
        TEST(files_differ_only_for_names_of_both_sides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
