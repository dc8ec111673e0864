/* Numbers of every length, written and read, up to the last byte of a file. */
#include "fixture.h"

/* `length` may be more than the value needs. */
static void add_uleb(struct blob *file, uint64_t value, unsigned length) {
    for (unsigned i = 1; i <= length; i++, value /= 128)
        blob_add(file, &(uint8_t){(uint8_t)(value % 128 + (i < length ? 128 : 0))}, 1);
}

static struct blob with_head(uint64_t head, unsigned length) {
    struct blob file = blob_hex(RAW102_F);
    add_uleb(&file, head, length);
    blob_add(&file, "\0\0\0", 4);
    return file;
}

static void expect_spellings(uint64_t head) {
    char text[32];
    unsigned length = 1;
    for (uint64_t rest = head / 128; rest > 0; rest /= 128)
        length++;
    snprintf(text, sizeof text, "f:0:%" PRIu64 "\n", head);
    struct sprof42_profile *p = decode(with_head(head, length));
    expect_bytes(text, encoded(p, SPROF42_RAW102, 0), with_head(head, length));
    expect_profile(text, p, text);
}

static void a_number_takes_the_fewest_digits_and_bytes(void **state) {
    (void)state;
    for (uint64_t below = 0; below < 2; below++) {
        for (unsigned bit = 0; bit < 64; bit++)
            expect_spellings((UINT64_C(1) << bit) - below);
        for (uint64_t power = 1; power <= UINT64_MAX / 10; power *= 10)
            expect_spellings(10 * power - below);
    }
    expect_spellings(UINT64_MAX);
}

static void a_padded_number_is_told_with_its_length(void **state) {
    (void)state;
    for (unsigned length = 2; length <= 10; length++) {
        char expected[100];
        snprintf(expected, sizeof expected,
                 "NUM-PADDED@0xd: head 5 is padded to %u bytes, expected its shortest form\n",
                 length);
        expect_status("padded", check(with_head(5, length), NULL), SPROF42_OK);
        expect_messages("padded", "", expected);
    }
}

/* The byte that would end the number lies just past the input. */
static void no_byte_past_the_end_completes_a_number(void **state) {
    (void)state;
    for (unsigned length = 2; length <= 10; length++) {
        struct blob file = with_head(UINT64_C(1) << 7 * (length - 1), length);
        expect_status("cut", sprof42_check(file.data, file.size - 5, &options, NULL),
                      SPROF42_MALFORMED);
        expect_messages(
            "cut", "",
            "FILE-TRUNCATED@0xd: the file is truncated: it ends inside the field head\n");
        free(file.data);
    }
}

static void a_cut_says_what_is_missing(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {RAW102_F "00", "FILE-TRUNCATED@0xe: the file is truncated: it ends before the field "
                        "name_index\n"},
        {RAW_MAGIC "66 01 'f'",
         "FILE-TRUNCATED@0xb: the file is truncated: it ends inside the field name\n"},
        {RAW102_F "00 00 00 03 01000000 02000000 00 00 00",
         "FILE-TRUNCATED@0x10 in f: the file is truncated: record_count is 3, but the 11 bytes "
         "left hold at most 2\n"},
    };
    EACH (i, cases) {
        expect_status(cases[i][0], check(blob_hex(cases[i][0]), NULL), SPROF42_MALFORMED);
        expect_messages(cases[i][0], "", cases[i][1]);
    }
    expect_status("section", check(blob_sections((struct piece[]){{2, 0, "01 'f'"}, {0}}), NULL),
                  SPROF42_MALFORMED);
    expect_messages(
        "section", "FILE-", /* after 18 bytes of header and an entry of 32 */
        "FILE-TRUNCATED@0x33: the section is truncated: it ends inside the field name\n");
}

static void expect_field_in_file(void *file, const struct sprof42_field *field) {
    require(!field->in_inflated && field->bytes == ((struct blob *)file)->data + field->offset,
            "%s is misplaced", field->name);
}

static void the_fields_of_a_raw_file_lie_in_the_file(void **state) {
    (void)state;
    struct blob file = with_head(300, 2);
    options.context = &file;
    options.on_field = expect_field_in_file;
    expect_status("trace", check(file, NULL), SPROF42_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_number_takes_the_fewest_digits_and_bytes),
        TEST(a_padded_number_is_told_with_its_length),
        TEST(no_byte_past_the_end_completes_a_number),
        TEST(a_cut_says_what_is_missing),
        TEST(the_fields_of_a_raw_file_lie_in_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
