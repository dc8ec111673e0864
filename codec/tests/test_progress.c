/* What a caller is told along the way: progress, and the fields of a binary file. */
#include "ext_file.h"

enum {
    MIB = 1 << 20
};

static void note_progress(void *told, uint64_t done, uint64_t total) {
    blob_print(told, "%" PRIu64 "/%" PRIu64 " ", done, total);
}

static void expect_told(const char *row, struct blob *told, const char *expected) {
    blob_add(told, "", 1);
    expect_text(row, (const char *)told->data, expected);
    free(told->data);
    *told = (struct blob){0};
}

static void reading_tells_of_each_mebibyte_at_the_end_of_a_function(void **state) {
    (void)state;
    static const size_t headers[] = {0, MIB - 7, MIB, MIB + 7, 2 * MIB - 1, 2 * MIB + 6};
    struct blob text = {malloc(2 * MIB + 12), 2 * MIB + 12}, told = {0};
    require(text.data, "out of memory");
    memset(text.data, '#', text.size);
    EACH (i, headers) {
        const uint8_t header[] = {(uint8_t)('a' + i), ':', '0', ':', '0', '\n'};
        memcpy(text.data + headers[i], header, sizeof header);
        if (i > 0)
            text.data[headers[i] - 1] = '\n';
    }
    options.on_progress = note_progress;
    options.context = &told;
    expect_status("text", check(text, NULL), SPROF42_OK);
    expect_told("text", &told, "1048576/2097164 2097158/2097164 ");
}

/* A symbol puts the bodies 6 bytes before the first mebibyte ends. Their 10 bytes take 23 when they
 * are compressed, so the second function then counts from byte 11. */
static void a_compressed_function_counts_by_its_share_of_the_section(void **state) {
    (void)state;
    enum {
        BEFORE = 242 + 13 + 85 + 5 + 1 /* the table, the packed summary, the names, the contexts */
    };
    static char symbol[MIB];
    size_t size = MIB - 6 - BEFORE - 1;
    symbol[0] = '\'';
    memset(symbol + 1, 'x', size);
    memcpy(symbol + 1 + size, "'00", 4);
    struct blob told = {0};
    options.on_progress = note_progress;
    options.context = &told;
    for (uint64_t compressed = 0; compressed < 2; compressed++) {
        struct ext_file file = {.with = {{'s', 1, SUMMARY_OF("02")},
                                         {'n', 0, "02 'f' 00 'g' 00"},
                                         {'y', 0, symbol},
                                         {'b', compressed, BODY_OF("00") BODY_OF("01")},
                                         {'o', 0, "02 00 00 01 05"}},
                                .bytes = "sncybom"};
        expect_status("bodies", check(ext_bytes(&file), NULL), SPROF42_OK);
        expect_told("bodies", &told, compressed ? "1048581/1048598 " : "");
    }
}

static void writing_tells_of_each_4096_functions(void **state) {
    (void)state;
    struct sprof42_builder *b = sprof42_builder_new(NULL);
    for (unsigned f = 0; f < 8193; f++)
        sprof42_builder_function(b, HASH(1 + f), 0, 0);
    struct sprof42_profile *p = finish(b);
    struct blob told = {0}, file;
    options.on_progress = note_progress;
    options.context = &told;
    expect_status("writing", encode(p, SPROF42_EXT103, 0, &file), SPROF42_OK);
    expect_told("writing", &told, "4096/8193 8192/8193 ");
    free(file.data);
    sprof42_profile_free(p);
}

static void note_field(void *told, const struct sprof42_field *f) {
    if (f->section != SPROF42_NONE && f->section > 1)
        blob_print(told, "%.*s%s%.*s ", (int)f->depth, ">>>", f->name,
                   f->meaning ? (int)f->meaning->size : 0, f->meaning ? f->meaning->text : "");
}

static void the_fields_of_sections_have_their_names_and_depths(void **state) {
    (void)state;
    struct blob told = {0};
    options.on_field = note_field;
    options.context = &told;
    check(ext_bytes(&(struct ext_file){
              .with = {{'s', HIGH(32), NULL},
                       {'n', 0, "01 '=f' 00"},
                       {'b', 0, "00 00 00 00 01  01 00 00 00 00 00 00  01 02 00 01 00 03"},
                       {'m', HIGH(1), "00 05 01  01 00 00 06 00"}}}),
          NULL);
    expect_told("nested", &told,
                "context_count name_index=f checksum nested_count >line >discriminator "
                ">name_index=f >checksum >nested_count "
                "head name_index=f total record_count inlinee_count >line >discriminator "
                ">name_index=f >total >record_count "
                ">inlinee_count >vtable_site_count vtable_site_count line discriminator "
                "vtable_count name_index=f count "
                "offset_count name_index=f function_offset ");
    check(ext_bytes(&(struct ext_file){.with = {{'s', HIGH(2), NULL},
                                                {'n', 0, "01 '=f' 00"},
                                                {'c', 0, "01 01 00 00 00"},
                                                {'m', HIGH(2) | 1, "00 00"}}}),
          NULL);
    expect_told("contexts", &told,
                "context_count frame_count name_index=f line discriminator plain_size packed_size "
                "zlib_stream context_index attributes "
                "head context_index total record_count inlinee_count offset_count context_index "
                "function_offset ");
}

static void cover_field(void *covered, const struct sprof42_field *f) {
    const struct blob *bytes = covered;
    if (f->in_inflated)
        return;
    require((f->size > 0 || strcmp(f->name, "working_set") == 0) &&
                f->offset + f->size <= bytes->size,
            "%s at 0x%" PRIx64, f->name, f->offset);
    for (uint64_t at = f->offset; at < f->offset + f->size; at++)
        bytes->data[at]++;
}

static void expect_tiling(const struct vector *vector) {
    if (strcmp(vector->verdict, "valid") != 0 || strncmp(vector->id, "text/", 5) == 0)
        return;
    struct blob covered = {calloc(vector->file.size, 1), vector->file.size};
    require(covered.data, "out of memory");
    options.context = &covered;
    expect_status(vector->id, check(blob_copy(vector->file), NULL), SPROF42_OK);
    for (size_t at = 0; at < covered.size; at++)
        require(covered.data[at] == 1, "%s: byte 0x%zx is in %d fields", vector->id, at,
                covered.data[at]);
    free(covered.data);
}

static void each_byte_of_a_valid_file_is_in_one_field(void **state) {
    (void)state;
    options.on_field = cover_field;
    each_vector(4096, expect_tiling);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(reading_tells_of_each_mebibyte_at_the_end_of_a_function),
        TEST(a_compressed_function_counts_by_its_share_of_the_section),
        TEST(writing_tells_of_each_4096_functions),
        TEST(the_fields_of_sections_have_their_names_and_depths),
        TEST(each_byte_of_a_valid_file_is_in_one_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
