/* Decodes every prefix and single-byte changes of the small vectors.
 * The environment variable SPROF42_DAMAGE says how many:
 *   light   the valid vectors; one other value for each byte
 *   (unset) every vector, 3 other values for each byte; all 255 for each format's minimal vector
 *   all     every vector, all 255 other values; takes minutes */
#include "model.h"

enum {
    SMALL = 512,      /* bytes */
    SMALL_GCC = 2560, /* which ends in 1544 bytes of working set */
};

static enum {
    LIGHT,
    USUAL,
    ALL
} effort = USUAL;

static uint64_t inputs_tried;

struct outcome {
    size_t size;
    uint64_t digest;
    unsigned classes; /* bit `1 << class` */
    bool misplaced;
};

static void digest_finding(void *context, const struct sprof42_finding *f) {
    struct outcome *o = context;
    o->digest = next_random(&o->digest) ^ (uintptr_t)f->rule ^ f->offset << 20 ^ f->line << 30 ^
                f->column << 40 ^ f->count << 50;
    o->classes |= 1U << f->rule->rule_class;
    o->misplaced |= f->place == SPROF42_PLACE_OFFSET && f->offset > o->size;
}

static bool explains(unsigned classes, enum sprof42_status status) {
    if (classes >> SPROF42_CLASS_MALFORMED & 1)
        return status == SPROF42_MALFORMED;
    if (classes >> SPROF42_CLASS_INVALID & 1)
        return status == SPROF42_INVALID;
    if (classes >> SPROF42_CLASS_UNSUPPORTED & 1)
        return status == SPROF42_UNSUPPORTED || status == SPROF42_LIMIT;
    return status == SPROF42_OK;
}

/* What is wrong with how the codec takes this input, or NULL. */
static const char *judge(struct blob input, enum sprof42_status *verdict) {
    struct outcome checked = {.size = input.size}, decoded = checked;
    struct sprof42_profile *profile;
    inputs_tried++;
    heap.peak = 0;
    options.on_finding = digest_finding;
    options.max_inflated = 1 << 12;
    options.context = &checked;
    *verdict = sprof42_check(input.data, input.size, &options, NULL);
    options.context = &decoded;
    enum sprof42_status status = sprof42_decode(input.data, input.size, &options, NULL, &profile);
    sprof42_profile_free(profile);
    options.context = NULL;
    if (status != *verdict || checked.digest != decoded.digest)
        return "checking and decoding disagree";
    if (!explains(checked.classes, status))
        return "the verdict does not follow from the findings";
    if (checked.misplaced)
        return "a finding lies outside the file";
    if (heap.peak > SPROF42_MEMORY_BOUND(input.size + options.max_inflated))
        return "memory is above the bound";
    return heap.bytes ? "memory leaks" : NULL;
}

static bool has_format(const struct vector *vector, const char *prefix) {
    return strncmp(vector->id, prefix, strlen(prefix)) == 0;
}

/* How many bytes to damage. Of the working set, which is all alike, only the start is taken. */
static size_t extent(const struct vector *vector) {
    size_t size = vector->file.size;
    if (effort == LIGHT && strcmp(vector->verdict, "valid") != 0)
        return 0;
    /* Version 104 differs from 103 in its number alone. */
    if (effort != ALL && strstr(vector->id, "104/") && !strstr(vector->id, "/minimal"))
        return 0;
    if (size <= SMALL)
        return size;
    return has_format(vector, "gcov") && size > 1544 ? size - 1512 : 0;
}

static void try_prefixes(const struct vector *vector) {
    /* These formats say how much they hold, so a cut cannot go unseen. */
    bool counted = strcmp(vector->verdict, "valid") == 0 &&
                   (has_format(vector, "ext") || has_format(vector, "raw103/") ||
                    has_format(vector, "raw104/") || has_format(vector, "compact/"));
    for (size_t size = 0; size < extent(vector); size++) {
        struct blob prefix = {0};
        enum sprof42_status verdict;
        blob_add(&prefix, vector->file.data, size);
        const char *fault = judge(prefix, &verdict);
        require(!fault, "%s, cut to %zu bytes: %s", vector->id, size, fault);
        require(!counted || verdict != SPROF42_OK, "%s, cut to %zu bytes, conforms", vector->id,
                size);
        free(prefix.data);
    }
}

static void try_changes(const struct vector *vector) {
    const char *name = strchr(vector->id, '/');
    bool all = effort == ALL || (effort == USUAL && name && strcmp(name, "/minimal") == 0);
    unsigned tries = all ? 255 : effort == USUAL ? 3 : 1;
    for (size_t at = 0; at < extent(vector); at++) {
        uint8_t *byte = &vector->file.data[at], original = *byte;
        /* A seeded change, the lowest bit, and the bit that continues a number. */
        uint64_t seed = at + SMALL_GCC * vector->file.size;
        const uint8_t masks[] = {(uint8_t)(1 + next_random(&seed) % 255), 0x01, 0x80};
        for (unsigned i = 0; i < tries; i++) {
            enum sprof42_status verdict;
            *byte = (uint8_t)(original ^ (all ? i + 1 : masks[i]));
            const char *fault = judge(vector->file, &verdict);
            require(!fault, "%s, with 0x%02x at 0x%zx: %s", vector->id, *byte, at, fault);
        }
        *byte = original;
    }
}

static void every_prefix_is_judged_soundly(void **state) {
    (void)state;
    each_vector(SMALL_GCC, try_prefixes);
}

static void every_changed_byte_is_judged_soundly(void **state) {
    (void)state;
    each_vector(SMALL_GCC, try_changes);
}

int main(void) {
    const char *wanted = getenv("SPROF42_DAMAGE");
    if (wanted)
        effort = strcmp(wanted, "all") == 0 ? ALL : LIGHT;
    if (wanted && effort == LIGHT && strcmp(wanted, "light") != 0) {
        fprintf(stderr, "SPROF42_DAMAGE is \"%s\", expected light or all\n", wanted);
        return 2;
    }
    const struct CMUnitTest tests[] = {
        TEST(every_prefix_is_judged_soundly),
        TEST(every_changed_byte_is_judged_soundly),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    printf("%" PRIu64 " inputs were tried\n", inputs_tried);
    return failures;
}
