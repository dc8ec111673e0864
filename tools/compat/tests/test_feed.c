/* Which inputs `compat` lists for a small suite, and in which formats. */
#include "parts.h"

#include "compat/feed.h"
#include "runner/stored/ids.h"

#include <fnmatch.h>

#define VECTOR(id, rule, format, kind, features, since)                                            \
    {                                                                                              \
        id, rule, id ".bin", VECTOR_##kind < VECTOR_MALFORMED ? "meaning" : NULL,                  \
            SPROF42_##format, VECTOR_##kind, features, since                                       \
    }

static struct vector vectors[] = {
    VECTOR("ext103/a-late", "-", EXT103, VALID, SPROF42_FS, 2),
    VECTOR("ext103/b-odd", "-", EXT103, SUSPICIOUS, SPROF42_FS, 1),
    VECTOR("ext103/c-first", "-", EXT103, VALID, SPROF42_FS, 1),
    VECTOR("ext103/d-second", "-", EXT103, VALID, SPROF42_FS, 1),
    VECTOR("ext103/e-more", "-", EXT103, VALID, SPROF42_FS | SPROF42_PARTIAL, 3),
    VECTOR("ext103/example", "-", EXT103, VALID, 0, 1),
    VECTOR("ext103/layout", "SECTION-LAYOUT", EXT103, NONCANONICAL, 0, 1),
    VECTOR("ext103/minimal", "-", EXT103, VALID, 0, 1),
    VECTOR("ext103/order", "SECTION-ORDER", EXT103, INVALID, 0, 1),
    VECTOR("ext103/padded", "NUM-PADDED", EXT103, NONCANONICAL, SPROF42_HASHED, 1),
    VECTOR("ext103/plain", "-", EXT103, VALID, 0, 1),
    VECTOR("ext103/short", "FILE-TRUNCATED", EXT103, MALFORMED, 0, 1),
    VECTOR("ext103/type", "SECTION-TYPE", EXT103, UNSUPPORTED, 0, 1),
    VECTOR("ext104/fs", "-", EXT104, VALID, SPROF42_FS, 2),
    VECTOR("raw103/minimal", "-", RAW103, VALID, 0, 1),
    VECTOR("text/minimal", "-", TEXT, VALID, 0, 1),
    VECTOR("text/twice", "DUP-FUNCTION", TEXT, INVALID, 0, 1),
    VECTOR("unknown/junk", "FILE-FORMAT", FORMAT_UNKNOWN, MALFORMED, 0, 1),
    VECTOR("ext104/not-in-the-suite", "-", EXT104, VALID, SPROF42_FS, 1),
};

static void list(unsigned suite, unsigned generated) {
    start_run();
    settings.generated = generated;
    run.manifest = (struct manifest){suite, vectors, ARRAY_SIZE(vectors) - 1};
    assert_int_equal(feed_list(&run), 0);
    run.trials = run.listed.items;
    run.count = run.listed.count;
    assert_null(sort_by_id(run.trials, run.count, sizeof *run.trials));
}

static char *ids(const char *pattern) {
    char *text = pool_allocate(scope, 2000, 1);
    for (size_t i = 0; i < run.count; i++)
        if (run.trials[i].selected && !fnmatch(pattern, run.trials[i].id, 0))
            append(text, 2000, "%s%s", *text ? " " : "", run.trials[i].id);
    return text;
}

static struct trial *trial_named(const char *id) {
    struct trial *trial = find_by_id(id, run.trials, run.count, sizeof *trial);
    assert_non_null(trial);
    return trial;
}

TEST(other_formats_add_their_sections_and_each_set_of_features) {
    list(4, 0);
    assert_string_equal(
        ids("*"), "damaged/corrupt damaged/cut damaged/cut-metadata ext103/c-first ext103/e-more "
                  "ext103/example ext103/layout ext103/minimal ext103/short ext104/fs "
                  "raw103/minimal text/minimal text/twice");
    assert_int_equal(trial_named("ext103/minimal")->since, 4);
    assert_int_equal(trial_named("ext103/short")->since, 3);
    assert_int_equal(trial_named("damaged/corrupt")->since, 4);
    assert_int_equal(trial_named("text/twice")->since, 1);
}

TEST(an_earlier_suite_has_no_sizes_damage_or_other_formats) {
    list(3, 2);
    assert_string_equal(
        ids("*"),
        "ext103/short generated/1 generated/2 shuffled/1 shuffled/2 text/minimal text/twice");
}

TEST(each_other_writable_format_gets_a_tenth_of_the_generated_profiles) {
    list(4, 29);
    assert_string_equal(ids("generated/*-[!1]*"),
                        "generated/ext103-2 generated/ext104-2 generated/gcov1-2 generated/gcov2-2 "
                        "generated/gcov3-2 generated/raw102-2 generated/raw103-2");
    assert_string_equal(
        ids("*/gcov2*"),
        "generated/gcov2-1 generated/gcov2-2 size/gcov2-functions-256 size/gcov2-inlinees-66000");
}

TEST(each_size_comes_at_128_at_256_and_past_its_last_boundary) {
    list(4, 1);
    assert_string_equal(ids("size/records*"),
                        "size/records-128 size/records-256 size/records-66000");
    assert_string_equal(ids("size/*-1*000"),
                        "size/checksums-17000 size/contexts-17000 size/depth-1000 "
                        "size/ext103-packed-17000 size/frames-1000");
    assert_string_equal(ids("size/ext103-*-128"), "size/ext103-packed-128 size/ext103-symbols-128");
}

TEST(an_input_needs_its_features_and_a_format_that_holds_them) {
    list(4, 1);
    struct file_meaning fed =
        meaning_read(feed_input(&run, trial_named("size/gcov2-functions-256")));
    assert_int_equal(fed.info.format, SPROF42_GCOV2);
    assert_int_equal(fed.info.functions, 256);
    struct trial *trial = trial_named("damaged/cut-metadata");
    assert_non_null(feed_input(&run, trial).data);
    assert_string_equal(trial->result.message, "");
    settings.feed = SPROF42_RAW103;
    assert_null(feed_input(&run, trial).data);
    assert_string_equal(trial->result.message, "the format of --feed cannot hold it");
    settings.features = SPROF42_CONTEXTS;
    assert_null(feed_input(&run, trial).data);
    assert_string_equal(trial->result.message, "--features lacks probes");
}

TEST(narrowing_keeps_the_format_of_feed_and_selects_nothing_new) {
    list(4, 1);
    run.count--; /* so that the last lies past the end */
    run.trials[run.count].format = SPROF42_GCOV1;
    run.trials[run.count].selected = true;
    trial_named("shuffled/1")->selected = false;
    feed_narrow(&run, 1 << SPROF42_RAW103);
    assert_string_equal(ids("*/minimal"), "raw103/minimal text/minimal");
    assert_string_equal(ids("*functions-256"), "size/functions-256 size/raw103-functions-256");
    assert_string_equal(ids("shuffled/*"), "");
    assert_true(run.trials[run.count].selected);
}

/* ---- The formats that a command reads ---- */

static uint32_t tried, readable;

int run_here(size_t, unsigned, void (*)(void *, size_t), void *, const char *)
    STANDS_IN_FOR(workers_run);
int run_here(size_t count, unsigned workers, void (*job)(void *, size_t), void *context,
             const char *label) {
    (void)workers, (void)label;
    for (size_t i = 0; i < count; i++)
        job(context, i);
    return 0;
}

struct attempt read_some(const struct words *, const struct limits *, struct input)
    STANDS_IN_FOR(subject_run);
struct attempt read_some(const struct words *words, const struct limits *limits, struct input in) {
    (void)words, (void)limits;
    uint32_t format = 1U << meaning_read(in).info.format;
    tried |= format;
    return (struct attempt){.output = format & readable ? in : (struct input){0}};
}

TEST(only_the_formats_of_selected_inputs_are_tried) {
    enum {
        EXT = 1 << SPROF42_EXT103,
        RAW = 1 << SPROF42_RAW103
    };
    static const struct {
        uint32_t selected, readable, tried;
    } rows[] = {{UINT32_MAX, EXT | RAW, EXT | RAW},
                {UINT32_MAX, RAW, EXT | RAW},
                {EXT, EXT | RAW, EXT},
                {1 << SPROF42_TEXT, EXT, 0}};
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        list(4, 1);
        for (size_t k = 0; k < run.count; k++)
            run.trials[k].selected = rows[i].selected >> run.trials[k].format & 1;
        uint32_t formats = tried = 0;
        readable = rows[i].readable;
        assert_int_equal(feed_probe(&run, &gate.old, &formats), 0);
        assert_int_equal(tried, rows[i].tried);
        assert_int_equal(formats, rows[i].tried & readable);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_formats_add_their_sections_and_each_set_of_features),
        cmocka_unit_test(an_earlier_suite_has_no_sizes_damage_or_other_formats),
        cmocka_unit_test(each_other_writable_format_gets_a_tenth_of_the_generated_profiles),
        cmocka_unit_test(each_size_comes_at_128_at_256_and_past_its_last_boundary),
        cmocka_unit_test(an_input_needs_its_features_and_a_format_that_holds_them),
        cmocka_unit_test(narrowing_keeps_the_format_of_feed_and_selects_nothing_new),
        cmocka_unit_test(only_the_formats_of_selected_inputs_are_tried),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
