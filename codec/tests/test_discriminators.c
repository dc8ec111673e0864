#include "fixture.h"

#include <math.h>

static void expect_probe(const char *row, struct sprof42_probe found, struct sprof42_probe wanted) {
    expect_number(row, found.index, wanted.index);
    expect_number(row, found.type, wanted.type);
    expect_number(row, found.attributes, wanted.attributes);
    expect_number(row, found.factor, wanted.factor);
    expect_number(row, found.has_base, wanted.has_base);
    expect_number(row, found.base, wanted.base);
}

static void probes_pack_both_ways(void **state) {
    (void)state;
    static const struct {
        const char *name;
        uint32_t value;
        unsigned first, last;       /* releases */
        struct sprof42_probe probe; /* index, type, attributes, factor, has_base, base */
    } cases[] = {
        {"direct call 3", 186646559, 12, 22, {3, 2, 0, 100, false, 0}},
        {"direct call 4", 186646567, 12, 22, {4, 2, 0, 100, false, 0}},
        {"indirect call 5", 119537711, 12, 22, {5, 1, 0, 100, false, 0}},
        {"stored base 0", 455082015, 19, 22, {3, 2, 0, 100, true, 0}},
        {"stored base 3", 388169767, 19, 22, {4, 1, 0, 100, true, 3}},
        {"the least", 15, 12, 22, {1, 0, 0, 0, false, 0}},
        {"the widest index", 0x7ffff, 12, 22, {65535, 0, 0, 0, false, 0}},
        {"the widest index with a base", 0x1007ffff, 19, 22, {8191, 0, 0, 0, true, 7}},
        {"every attribute", 0xe000000f, 12, 22, {1, 0, 7, 0, false, 0}},
    };
    EACH (i, cases) {
        for (unsigned release = cases[i].first; release <= cases[i].last; release++) {
            struct sprof42_probe probe = {0};
            uint32_t value = 0;
            require(sprof42_probe_decode(cases[i].value, release, &probe), "%s", cases[i].name);
            expect_probe(cases[i].name, probe, cases[i].probe);
            require(!sprof42_probe_encode(&cases[i].probe, release, &value), "%s", cases[i].name);
            expect_number(cases[i].name, value, cases[i].value);
        }
    }
}

static void decoding_gives_fields_as_stored(void **state) {
    (void)state;
    struct sprof42_probe probe = {0};
    assert_true(sprof42_probe_decode(388169767, 18, &probe));
    expect_probe("a base read by 18", probe, (struct sprof42_probe){0x6004, 5, 0, 100, false, 0});
    assert_true(sprof42_probe_decode(UINT32_MAX, 19, &probe));
    expect_probe("all bits", probe, (struct sprof42_probe){8191, 3, 7, 127, true, 7});
    static const uint32_t ordinary[] = {0, 2, 4, 7, 8, 11, 0xfffffffe, 0xfffffffb};
    EACH (i, ordinary)
        require(!sprof42_probe_decode(ordinary[i], 22, &probe), "%" PRIu32, ordinary[i]);
    assert_false(sprof42_probe_decode(186646559, 11, &probe));
}

static void a_field_out_of_range_is_named(void **state) {
    (void)state;
    static const struct {
        const char *mention;
        unsigned release;
        struct sprof42_probe probe;
    } cases[] = {
        {"LLVM 12", 11, {.index = 1}},
        {"index must be from 1 to 65535", 22, {.index = 0}},
        {"index must be from 1 to 65535", 12, {.index = 65536}},
        {"type", 22, {.index = 1, .type = 3}},
        {"attributes", 22, {.index = 1, .attributes = 8}},
        {"factor", 22, {.index = 1, .factor = 101}},
        {"LLVM 19", 18, {.index = 1, .has_base = true}},
        {"base must be from 0 to 7", 19, {.index = 1, .has_base = true, .base = 8}},
        {"8191", 19, {.index = 8192, .has_base = true}},
    };
    EACH (i, cases) {
        uint32_t value = 42;
        expect_mention("fault", sprof42_probe_encode(&cases[i].probe, cases[i].release, &value),
                       cases[i].mention);
        expect_number(cases[i].mention, value, 42);
    }
}

static void the_base_of_a_probe_follows_the_release(void **state) {
    (void)state;
    static const struct {
        const char *name;
        unsigned release;
        bool has_base;
        uint32_t base;
    } cases[] = {
        {"12", 12, false, 0},
        {"17", 17, false, 0},
        {"18: the index", 18, false, 4},
        {"18 knows no stored base", 18, true, 4},
        {"19: the index", 19, false, 4},
        {"19: the stored base", 19, true, 3},
    };
    EACH (i, cases) {
        struct sprof42_probe probe = {.index = 4, .has_base = cases[i].has_base, .base = 3};
        expect_number(cases[i].name, sprof42_probe_base(&probe, cases[i].release), cases[i].base);
    }
}

static void factors_are_formed_in_single_precision(void **state) {
    (void)state;
    static const struct {
        const char *name;
        float share;
        uint32_t call;
        uint64_t block;
    } cases[] = {
        {"0", 0, 0, 0},
        {"0.3", 0.3F, 30, UINT64_C(5534023442015191040)},
        {"0.5", 0.5F, 50, UINT64_C(9223372036854775808)},
        {"just below 1", 0x1.fffffep-1F, 99, UINT64_C(0xffffff0000000000)},
        {"1", 1, 100, UINT64_MAX},
    };
    EACH (i, cases) {
        uint32_t value = UINT32_MAX;
        uint64_t block = 1;
        require(!sprof42_probe_set_factor(&value, cases[i].share), "%s", cases[i].name);
        expect_number(cases[i].name, value, 0xfc07ffff | cases[i].call << 19);
        require(!sprof42_probe_block_factor(cases[i].share, &block), "%s", cases[i].name);
        expect_number(cases[i].name, block, cases[i].block);
    }
    uint32_t value = 186646559;
    assert_null(sprof42_probe_set_factor(&value, 0.009F));
    expect_number("0.009", value, 0x0800001f);
    for (uint32_t factor = 0; factor <= 100; factor++) {
        assert_null(sprof42_probe_set_factor(&value, (float)factor / 100.0F));
        expect_number("stored again", value >> 19 & 0x7f, factor - (factor == 53 || factor == 59));
    }
}

static void a_bad_share_changes_nothing(void **state) {
    (void)state;
    const float shares[] = {-0.001F, 1.001F, NAN, INFINITY};
    uint32_t value = 186646559, ordinary = 8;
    uint64_t block = 42;
    EACH (i, shares) {
        expect_mention("call", sprof42_probe_set_factor(&value, shares[i]), "from 0 to 1");
        expect_mention("block", sprof42_probe_block_factor(shares[i], &block), "from 0 to 1");
    }
    expect_mention("ordinary", sprof42_probe_set_factor(&ordinary, 0.5F), "not a probe");
    assert_true(value == 186646559 && ordinary == 8 && block == 42);
}

static void the_ordinary_encoding_packs_three_components(void **state) {
    (void)state;
    static const struct {
        struct sprof42_ordinary fields;
        uint32_t value;
        const char *fault;
    } cases[] = {
        {{0, 0, 0}, 0, NULL},
        {{1, 0, 0}, 2, NULL},
        {{4, 0, 0}, 8, NULL},
        {{31, 0, 0}, 62, NULL},
        {{32, 0, 0}, 192, NULL},
        {{4095, 0, 0}, 16382, NULL},
        {{0, 1, 0}, 5, NULL},
        {{0, 2, 0}, 9, NULL},
        {{1, 2, 0}, 514, NULL},
        {{0, 0, 1}, 11, NULL},
        {{1, 2, 3}, 98818, NULL},
        {{1, 1, 4095}, 268402946, NULL},
        {{32, 32, 7}, 3761242304, NULL},
        {{4096, 0, 0}, 0, "the base must"},
        {{0, 4096, 0}, 0, "the duplication factor must"},
        {{0, 0, 4096}, 0, "the copy id must"},
        {{32, 32, 8}, 0, "32 bits"},
        {{4095, 4095, 4095}, 0, "32 bits"},
    };
    EACH (i, cases) {
        struct sprof42_ordinary fields = cases[i].fields;
        char row[48];
        snprintf(row, sizeof row, "(%" PRIu32 ", %" PRIu32 ", %" PRIu32 ")", fields.base,
                 fields.duplication, fields.copy);
        uint32_t value = 0;
        const char *fault = sprof42_ordinary_encode(fields, &value);
        expect_number(row, value, cases[i].value);
        if (cases[i].fault) {
            expect_mention(row, fault, cases[i].fault);
            continue;
        }
        struct sprof42_ordinary back = sprof42_ordinary_decode(cases[i].value);
        require(!fault && memcmp(&back, &fields, sizeof back) == 0, "%s does not come back", row);
    }
}

static void each_flow_sensitive_pass_has_its_bits(void **state) {
    (void)state;
    const uint32_t value = 0xa5U | 0x21U << 8 | 0x32U << 14 | 0x23U << 20 | 0x34U << 26;
    static const struct {
        const char *name;
        enum sprof42_fs_pass pass;
        uint32_t mask, field;
    } cases[] = {
        {"base", SPROF42_FS_BASE, 0xff, 0xa5},
        {"pass 1", SPROF42_FS_PASS1, 0x3fff, 0x21},
        {"pass 2", SPROF42_FS_PASS2, 0xfffff, 0x32},
        {"pass 3", SPROF42_FS_PASS3, 0x3ffffff, 0x23},
        {"last", SPROF42_FS_LAST, 0xffffffff, 0x34},
        {"past the last", SPROF42_FS_LAST + 1, 0xffffffff, 0},
    };
    EACH (i, cases) {
        expect_number(cases[i].name, sprof42_fs_mask(cases[i].pass), cases[i].mask);
        expect_number(cases[i].name, sprof42_fs_field(value, cases[i].pass), cases[i].field);
    }
}

static void gcc_has_a_copy_id_and_a_factor_from_release_16(void **state) {
    (void)state;
    const struct sprof42_ordinary fields[] = {{.base = 1, .duplication = 2},
                                              {.base = 1, .copy = 2}};
    EACH (i, fields) {
        uint32_t value;
        assert_non_null(sprof42_gcc_discriminator_encode(fields[i], 15, &value));
        assert_null(sprof42_gcc_discriminator_encode(fields[i], 16, &value));
    }
}

static void gcc_packs_8_7_and_11_bits(void **state) {
    (void)state;
    static const struct {
        unsigned release;
        struct sprof42_ordinary fields;
        uint32_t value;
        const char *fault;
    } cases[] = {
        {15, {UINT32_MAX, 0, 0}, UINT32_MAX, NULL},
        {16, {1, 2, 3}, 1 + 2 * 256 + 3 * 32768, NULL},
        {16, {255, 127, 2047}, 0x3ffffff, NULL},
        {16, {256, 0, 0}, 0, "base must be from 0 to 255"},
        {16, {0, 128, 0}, 0, "factor must be from 0 to 127"},
        {16, {0, 0, 2048}, 0, "id must be from 0 to 2047"},
    };
    EACH (i, cases) {
        uint32_t value = 0;
        const char *fault =
            sprof42_gcc_discriminator_encode(cases[i].fields, cases[i].release, &value);
        struct sprof42_ordinary back = sprof42_gcc_discriminator_decode(value, cases[i].release);
        expect_number("value", value, cases[i].value);
        if (cases[i].fault)
            expect_mention("fault", fault, cases[i].fault);
        else
            require(!fault && memcmp(&back, &cases[i].fields, sizeof back) == 0, "row %zu", i);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(gcc_has_a_copy_id_and_a_factor_from_release_16),
        TEST(probes_pack_both_ways),
        TEST(decoding_gives_fields_as_stored),
        TEST(a_field_out_of_range_is_named),
        TEST(the_base_of_a_probe_follows_the_release),
        TEST(factors_are_formed_in_single_precision),
        TEST(a_bad_share_changes_nothing),
        TEST(the_ordinary_encoding_packs_three_components),
        TEST(each_flow_sensitive_pass_has_its_bits),
        TEST(gcc_packs_8_7_and_11_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
