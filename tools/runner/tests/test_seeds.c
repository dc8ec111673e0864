/* Baselines, records and approvals name inputs by seed, so a seed keeps its bytes. The digests come
 * from this file, linked with the generator, the shuffle and the codec of release 1.1.0. Never take
 * them from a later release. */
#include "runner/profiles/meaning.h"
#include "runner/profiles/random.h"
#include "runner/stored/manifest.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    FIRST_SECTION_FLAGS = 26,
    COMPRESSED = 1,
};

static const struct row {
    enum sprof42_format format;
    uint32_t features, functions;
    bool shuffled;
    uint64_t seeds, digest;
} rows[] = {
    {SPROF42_TEXT, FEATURES_ALL, 0, false, 100, 0x59744c0f3340146d},
    {SPROF42_TEXT, 0, 0, false, 10, 0xf7c7948d673f3dee},
    {SPROF42_TEXT, SPROF42_PREINLINED, 0, false, 20, 0xaf66559ed0daeb96},
    {SPROF42_TEXT, FEATURES_ALL, 400, false, 10, 0x82dc64c0a8785ff7},
    {SPROF42_TEXT, FEATURES_ALL, 0, true, 20, 0xba890c48b7c655b3},
    {SPROF42_RAW102, FEATURES_ALL, 0, false, 10, 0x4ff43dd5a51ca1bd},
    {SPROF42_RAW103, FEATURES_ALL, 0, false, 10, 0xd0c26e914e0d5a4b},
    {SPROF42_EXT103, FEATURES_ALL, 0, false, 100, 0x4d7e66a081b34736},
    {SPROF42_EXT103, SPROF42_PREINLINED | SPROF42_FS, 0, false, 20, 0x7be08f81824a055b},
    {SPROF42_EXT104, FEATURES_ALL, 0, false, 20, 0x54ba770ca67a334c},
    {SPROF42_GCOV1, FEATURES_ALL, 0, false, 10, 0x6ce4c9ae8df5055d},
    {SPROF42_GCOV2, FEATURES_ALL, 0, false, 10, 0x102a186aada40025},
    {SPROF42_GCOV3, FEATURES_ALL, 0, false, 20, 0xb352b90f08e69064},
    {SPROF42_GCOV3, SPROF42_FILES, 0, false, 5, 0x0907272c3ebd1e4f},
    {SPROF42_GCOV3, SPROF42_TIMESTAMPS, 0, false, 5, 0x1a3cb459b61414b7},
};

/* FNV-1a. The bytes of a deflate stream are not promised, so such a file counts only up to the flag
 * that says so. */
static uint64_t add_file(uint64_t digest, struct input file, enum sprof42_format format) {
    bool is_ext = sprof42_format_family_of(format) == SPROF42_FAMILY_EXT;
    if (is_ext && file.data[FIRST_SECTION_FLAGS] & COMPRESSED)
        file.size = FIRST_SECTION_FLAGS + 1;
    for (size_t i = 0; i < file.size; i++)
        digest = (digest ^ (unsigned char)file.data[i]) * UINT64_C(0x100000001b3);
    return digest;
}

static uint64_t digest_of_row(const struct row *row) {
    uint64_t digest = UINT64_C(0xcbf29ce484222325);
    for (uint64_t seed = 1; seed <= row->seeds; seed++) {
        struct recipe recipe = {seed, row->format, row->features, row->functions};
        void *data;
        size_t size;
        assert_int_equal(random_profile(recipe, &data, &size), SPROF42_OK);
        struct input file = {.data = data, .size = size};
        digest =
            add_file(digest, row->shuffled ? file_shuffled(file, row->format) : file, row->format);
        free(data);
    }
    return digest;
}

static void each_seed_gives_the_bytes_of_release_1_1(void **state) {
    (void)state;
    for (const struct row *row = rows; row < rows + ARRAY_SIZE(rows); row++)
        assert_int_equal(digest_of_row(row), row->digest);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_seed_gives_the_bytes_of_release_1_1)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
