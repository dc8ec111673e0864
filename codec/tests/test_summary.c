/* The summary, against the steps of SPEC.md section 5 taken one by one. */
#include "model.h"

enum method {
    TOP_LEVEL,
    CANONICAL,
    ALL
};

enum {
    MAX_COUNTS = 512,
    MAX_SECTIONS = 8
};

static int descending(const void *a, const void *b) {
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x < y) - (x > y);
}

static void print_uleb(struct blob *hex, uint64_t value) {
    for (; value >= 128; value /= 128)
        blob_print(hex, "%02x", (unsigned)(value % 128 + 128));
    blob_print(hex, "%02x ", (unsigned)value);
}

static size_t list_counts(struct sprof42_view view, enum method method, uint64_t *counts) {
    size_t length = 0;
    for (size_t f = 0; f < view.function_count; f++) {
        const struct sprof42_instance *root = &view.instances[view.functions[f].instance];
        for (const struct sprof42_instance *body = root; body < root + root->extent;) {
            if (body > root && (method == TOP_LEVEL || (method != ALL && body->attributes & 4))) {
                body += body->extent;
                continue;
            }
            require(length + body->record_count <= MAX_COUNTS, "too many records");
            for (uint32_t r = 0; r < body->record_count; r++)
                counts[length++] = view.records[body->first_record + r].count;
            body++;
        }
    }
    qsort(counts, length, sizeof *counts, descending);
    return length;
}

/* In hexadecimal, of a normalized profile without contexts. Free it. */
static char *summary_of(const struct sprof42_profile *p, enum method method) {
    static const uint64_t cutoffs[] = {10000,  100000, 200000, 300000, 400000, 500000,
                                       600000, 700000, 800000, 900000, 950000, 990000,
                                       999000, 999900, 999990, 999999};
    struct sprof42_view view = sprof42_profile_view(p);
    struct blob hex = {0};
    uint64_t counts[MAX_COUNTS] = {0}, total = 0, max_head = 0;
    size_t length = list_counts(view, method, counts);
    for (size_t i = 0; i < length; i++)
        total += counts[i];
    for (size_t f = 0; f < view.function_count; f++)
        max_head = view.functions[f].head > max_head ? view.functions[f].head : max_head;
    const uint64_t fields[] = {total, counts[0], max_head, length, view.function_count, 16};
    EACH (i, fields)
        print_uleb(&hex, fields[i]);
    EACH (i, cutoffs) {
        __extension__ uint64_t wanted = (uint64_t)((unsigned __int128)total * cutoffs[i] / 1000000);
        size_t reached = 0;
        for (uint64_t covered = 0; covered < wanted || (reached > 0 && reached < length &&
                                                        counts[reached] == counts[reached - 1]);)
            covered += counts[reached++];
        print_uleb(&hex, cutoffs[i]);
        print_uleb(&hex, reached ? counts[reached - 1] : 0);
        print_uleb(&hex, reached);
    }
    blob_add(&hex, "", 1);
    return (char *)hex.data;
}

/* Writes an extensible file, puts that summary into it, and gives the rule that the summary breaks.
 */
static const char *judge(struct sprof42_profile *p, const char *summary) {
    struct blob file = encoded(p, SPROF42_EXT103, 0), hex[MAX_SECTIONS] = {{0}};
    struct sprof42_profile *read = decode(blob_copy(file));
    struct sprof42_view view = sprof42_profile_view(read);
    struct piece pieces[MAX_SECTIONS] = {{0}};
    require(view.section_count < MAX_SECTIONS, "too many sections");
    for (size_t i = 0; i < view.section_count; i++) {
        struct sprof42_section s = view.sections[i];
        for (uint64_t at = s.offset; at < s.offset + s.size; at++)
            blob_print(&hex[i], "%02x", file.data[at]);
        blob_add(&hex[i], "", 1);
        pieces[i] = (struct piece){s.type, s.flags, s.type == 1 ? summary : (char *)hex[i].data};
    }
    seen_count = 0;
    assert_int_not_equal(check(blob_sections(pieces), NULL), SPROF42_MALFORMED);
    EACH (i, hex)
        free(hex[i].data);
    free(file.data);
    sprof42_profile_free(read);
    for (size_t i = 0; i < seen_count; i++)
        if (strncmp(seen[i].label, "SUMMARY", 7) == 0)
            return seen[i].finding.rule->id;
    return "";
}

static void expect_each_method_known(const char *row, struct sprof42_profile *p) {
    expect_status(row, sprof42_normalize(p, NULL), SPROF42_OK);
    char *canonical = summary_of(p, CANONICAL);
    for (enum method method = TOP_LEVEL; method <= ALL; method++) {
        char *summary = summary_of(p, method);
        expect_text(row, judge(p, summary), strcmp(summary, canonical) ? "SUMMARY-OLD" : "");
        free(summary);
    }
    free(canonical);
    sprof42_profile_free(p);
}

static void each_method_counts_its_records(void **state) {
    (void)state;
    static const char nested[] =
        "f:0:0\n 1: 1\n 1: vtables v:9 \n 2: a:0\n  1: 5000\n  2: b:0\n   1: 3\n   !Attributes: 4\n"
        "  3: c:0\n   1: 7\n  !Attributes: 4\n 3: d:0\n  1: 5000\n  !Attributes: 4\n 4: e:0\n"
        "  1: 5000\n  1: vtables \n  2: e:0\n   1: 3\n  !Attributes: 3\n !Attributes: 4\n";
    static const char *const texts[] = {
        "f:0:0\n",
        "f:0:0\n 1: 0\n 2: 0\n",
        "f:0:3\n 1: 4095\n 2: 4096\n 3: 4097\n 4: 4096\n 5: 4095\n 6: 0\ng:0:2\n",
        "f:0:0\n 1: 50\n 2: 30\n 3: 10\n 4: 5\n 5: 4\n 6: 1\n", /* cutoffs are met exactly */
        "f:0:0\n 1: 18000000000000000000\n 2: 400000000000000001\n 3: 999999\n",
        nested,
    };
    EACH (i, texts)
        expect_each_method_known(texts[i], parse(texts[i]));
    for (unsigned seed = 1; seed <= 12; seed++) {
        struct recipe recipe = {seed, SPROF42_ATTRIBUTES | SPROF42_VTABLES, 6};
        expect_each_method_known("seeded", model_profile(recipe, 1, NULL));
    }
}

static void expect_summed_as(const char *contexts, const char *plain, const char *rule) {
    struct sprof42_profile *p = parse(contexts), *sum = parse(plain);
    char *summary = summary_of(sum, ALL);
    expect_text(contexts, judge(p, summary), rule);
    free(summary);
    sprof42_profile_free(p);
    sprof42_profile_free(sum);
}

static void the_contexts_of_a_function_count_as_their_sum(void **state) {
    (void)state;
    expect_summed_as("[a:1 @ f]:9:1\n 1: 1\n 2: g:0\n  1: 2\n[h]:8:5\n 1: 4\n[f]:7:2\n 1: 8\n"
                     "[a:1 @ g]:6:0\n 1: 9\n[g]:5:0\n 2: 1\n[a:2 @ f]:4:4\n 2: g:0\n  1: 16\n",
                     "f:0:7\n 1: 9\n 2: g:0\n  1: 18\ng:0:0\n 1: 9\n 2: 1\nh:0:5\n 1: 4\n", "");
}

static void only_differing_checksums_excuse_a_smaller_sum(void **state) {
    (void)state;
    for (int odd = 0; odd <= 5; odd++) { /* the last round has none */
        static const char *const keys[] = {"f", "a:1 @ f", "a:2 @ f", "g", "a:1 @ g"};
        struct blob text = {0};
        for (int i = 0; i < 5; i++)
            blob_print(&text, "[%s]:1:0\n 1: 1\n !CFGChecksum: %d\n", keys[i],
                       i == odd ? 9 : 5 + i / 3);
        blob_add(&text, "", 1);
        expect_summed_as((const char *)text.data, "f:0:0\n 1: 2\ng:0:0\n 1: 2\n",
                         odd < 5 ? "SUMMARY-OLD" : "SUMMARY-MISMATCH");
        free(text.data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_method_counts_its_records),
        TEST(the_contexts_of_a_function_count_as_their_sum),
        TEST(only_differing_checksums_excuse_a_smaller_sum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
