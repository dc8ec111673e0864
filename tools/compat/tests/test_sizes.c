/* The large inputs, against a model that writes them as text. Records find an input by its digest,
 * so every name and count is promised. */
#include "parts.h"

#include "compat/sizes.h"

#include <inttypes.h>

/* The first number of SplitMix64 from that seed, brought into 1 to `bound` - 1. */
static uint64_t drawn(uint64_t seed, uint64_t bound) {
    uint64_t z = seed + UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return (z ^ z >> 31) % (bound - 1) + 1;
}

static const char *name_at(unsigned index) {
    return pool_format(scope, "f%016" PRIx64, drawn(index, UINT64_MAX));
}

static void print_function(FILE *text, const char *kind, unsigned i) {
    bool plain = !strcmp(kind, "functions");
    uint64_t count = drawn(i, plain ? UINT64_C(1) << 47 : 4096);
    if (!strcmp(kind, "contexts"))
        fprintf(text, "[main:%u @ %s]", i + 1, name_at(i));
    else
        fputs(name_at(i), text);
    fprintf(text, ":%" PRIu64 ":%" PRIu64 "\n %s: %" PRIu64 "\n", count, count,
            plain ? "65535.32768" : "1", count);
    if (!strcmp(kind, "checksums"))
        fprintf(text, " !CFGChecksum: %" PRIu64 "\n", drawn(i, UINT64_MAX));
}

static void print_model(FILE *text, const char *kind, unsigned size) {
    if (!strcmp(kind, "records")) {
        fprintf(text, "main:%u:1\n", size * (size + 1) / 2);
        for (unsigned i = 1; i <= size; i++)
            fprintf(text, " %u: %u\n", i, i);
    } else if (!strcmp(kind, "inlinees") || !strcmp(kind, "depth")) {
        fprintf(text, "main:%u:1\n", size);
        for (unsigned i = 0; i < size; i++) {
            int depth = *kind == 'd' ? (int)i + 1 : 1;
            fprintf(text, "%*s%u: %s:%u\n%*s 1: 1\n", depth, "", i + 1, name_at(i),
                    *kind == 'd' ? size - i : 1, depth, "");
        }
    } else if (strstr("targets vtables symbols", kind)) {
        fprintf(text, "main:%u:1\n 1: %u%s", size, size, *kind == 'v' ? "\n 1: vtables" : "");
        for (unsigned i = 0; i < size && *kind != 's'; i++)
            fprintf(text, " %s:%u", name_at(i), i + 1);
        fputs("\n", text);
    } else if (!strcmp(kind, "name")) {
        fputs("main:1:1\n 1: 1 ", text);
        for (unsigned i = 0; i < size; i++)
            fputc('a' + (int)drawn(i, 26), text);
        fputs(":1\n", text);
    } else if (!strcmp(kind, "frames")) {
        fputs("[", text);
        for (unsigned i = 1; i < size; i++)
            fprintf(text, "%s:%u @ ", name_at(i), i + 1);
        fputs("main]:1:1\n 1: 1\n", text);
    } else {
        for (unsigned i = 0; i < size; i++)
            print_function(text, kind, i);
    }
}

TEST(each_kind_is_what_the_model_gives) {
    enum {
        SIZE = 128
    };
    for (const struct size_kind *kind = size_kinds; kind->name; kind++) {
        struct text_buffer text;
        print_model(text_open(&text), kind->name, SIZE);
        struct sprof42_profile *model = meaning_read(file_from(scoped_text(&text))).profile;
        assert_non_null(model);
        for (unsigned i = 0; i < SIZE && !strcmp(kind->name, "symbols"); i++)
            assert_int_equal(sprof42_profile_add_symbol(model, sprof42_name_of(name_at(i))),
                             SPROF42_OK);
        uint32_t flags =
            strcmp(kind->name, "packed") ? 0 : SPROF42_ENCODE_MD5 | SPROF42_ENCODE_COMPRESS;
        struct input found = sized_profile(kind, SIZE, SPROF42_EXT103);
        if (first_difference(found, meaning_write(model, SPROF42_EXT103, flags, SPROF42_EXACT)) !=
            SIZE_MAX)
            fail_msg("%s differs", kind->name);
        assert_int_equal(kind->features, (meaning_read(found).info.features & FEATURES_ALL) |
                                             (flags ? FEATURE_COMPRESSION : 0));
    }
}

TEST(records_past_the_last_line_take_a_discriminator) {
    const struct size_kind *records = &size_kinds[2];
    struct input file = sized_profile(records, 65537, SPROF42_TEXT);
    char *text = pool_text(scope, file.data, file.size);
    assert_has(text, "main:2147581953:1\n 1: 1\n 1.2: 65536\n 2: 2\n 2.2: 65537\n 3: 3\n");
    assert_has(text, "\n 65535: 65535\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_is_what_the_model_gives),
        cmocka_unit_test(records_past_the_last_line_take_a_discriminator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
