/* The binary readers: numbers, the trace of fields, progress, and telling formats apart. */
#include "fixture.h"

static void numbers_of_every_length_are_read_and_written(void **state) {
    (void)state;
    static const struct {
        const char *hex;
        uint64_t value;
        const char *findings;
    } cases[] = {
        {"00", 0, ""},
        {"7f", 127, ""},
        {"8001", 128, ""},
        {"ff7f", 16383, ""},
        {"808001", 16384, ""},
        {"ffff7f", 2097151, ""},
        {"80808001", 2097152, ""},
        {"ffffffffffffffff7f", INT64_MAX, ""},
        {"ffffffffffffffffff01", UINT64_MAX, ""},
        {"8900", 9, "NUM-PADDED@0xf"},
        {"898100", 137, "NUM-PADDED@0xf"},
        {"89808080808080808000", 9, "NUM-PADDED@0xf"},
    };
    EACH (i, cases) {
        char hex[128];
        struct sprof42_profile *p;
        snprintf(hex, sizeof hex, RAW102_F "00 00 %s 00 00", cases[i].hex);
        expect_status(hex, check(blob_hex(hex), NULL), SPROF42_OK);
        expect_findings(hex, cases[i].findings);
        if (*cases[i].findings) {
            char length[64];
            snprintf(length, sizeof length, "padded to %zu bytes", strlen(cases[i].hex) / 2);
            expect_mention(hex, seen[0].message, length);
        }
        p = decode(blob_hex(hex));
        struct sprof42_view view = sprof42_profile_view(p);
        expect_number(hex, view.instances[view.functions[0].instance].total, cases[i].value);
        if (!*cases[i].findings)
            expect_bytes(hex, encoded(p, SPROF42_RAW102, 0), blob_hex(hex));
        sprof42_profile_free(p);
    }
}

static void a_fault_has_its_place_and_values(void **state) {
    (void)state;
    static const struct {
        const char *name, *hex, *findings, *mention;
    } cases[] = {
        {"bit 64", RAW102_F "00 00 89808080808080808002 00 00", "NUM-OVERFLOW@0xf", "0x02"},
        {"eleven bytes", RAW102_F "00 00 8980808080808080808000 00 00", "NUM-OVERFLOW@0xf", "0x80"},
        {"cut in a number", RAW102_F "00 00 8080", "FILE-TRUNCATED@0xf", "inside the field total"},
        {"cut before one", RAW102_F "00 00", "FILE-TRUNCATED@0xf", "before the field total"},
        {"records", RAW102_F "00 00 09 02 01 00 01 00 00", "FILE-TRUNCATED@0x10", "at most 1"},
        {"index", RAW102_F "01 01 09 00 00", "NAME-INDEX@0xe", "is 1, expected less than 1"},
        {"reading goes on", RAW102_F "00 00 09 02 808004 00 01 00  01 8080808010 01 00 00",
         "LINE-RANGE@0x11 NUM-RANGE@0x18", "65536"},
        {"101 labelled 102", RAW102_F "00 09 05 00 00", "NAME-INDEX@0xe FILE-MISLABELLED@0x9",
         "is 9"},
        {"cut magic", "84 e4 d0", "FILE-TRUNCATED@0x0", "magic"},
        {"bit 63 of the magic", "ff e5 d0 b1 f4 c9 94 a8 d3 01 66", "FILE-FORMAT@0x0", "bit 63"},
        {"cut GCC version", "'adcg' 02", "FILE-TRUNCATED@0x4", "version"},
        {"coverage data", "'adcg*22B' 00000000", "FILE-FORMAT@0x0", ".gcda"},
        {"address counts", "'1' 0a '10-20:7' 0a '0' 0a", "FILE-FORMAT@0x0", "create_llvm_prof"},
        {"instrumentation text",
         "'main' 0a '# Func Hash:' 0a '10' 0a '# Num Counters:' 0a '1' 0a '7' 0a",
         "FILE-FORMAT@0x0", "an instrumentation profile"},
        {"the same, from the front end", "':fe' 0d0a 'a.c:1' 0d0a '0x1f' 0d0a '1' 0d0a",
         "FILE-FORMAT@0x0", "an instrumentation profile"},
        {"a word and one number", "'main' 0a '10' 0a", "FILE-FORMAT@0x0", "starts with"},
        {"Propeller 1", "'v1' 0a 'm a.c' 0a 'f main' 0a 'c 0 2' 0a 'g 0:10,1:5' 0a",
         "FILE-FORMAT@0x0", "Propeller"},
        {"Propeller 0", "'#module a.c' 0a '!cold' 0a '!main' 0a '!!0 2 1' 0a", "FILE-FORMAT@0x0",
         "Propeller"},
        {"Propeller 1 without a module", "'v1' 0a 'f main' 0a", "FILE-FORMAT@0x0", "Propeller"},
        {"a version and prose", "'v1' 0a 'notes' 0a", "FILE-FORMAT@0x0", "starts with"},
        {"exclamations and prose", "'!a' 0a 'notes' 0a '!!0' 0a", "FILE-FORMAT@0x0", "starts with"},
        {"a cluster cut short", "'!a' 0a '!!'", "FILE-FORMAT@0x0", "starts with"},
        {"a version alone", "'v1' 0a", "FILE-FORMAT@0x0", "starts with"},
        {"exclamations", "'!a' 0a '!!b' 0a", "FILE-FORMAT@0x0", "starts with"},
        {"a number", "'12'", "FILE-FORMAT@0x0", "starts with \"12\""},
        {"a number and prose", "'12' 0a 'monkeys'", "FILE-FORMAT@0x0", "starts with \"12\\x0a"},
        {"a number and a NUL", "'12' 0a 0a 00", "FILE-FORMAT@0x0", "starts with"},
        {"UTF-16, big-endian", "00 'f' 00 ':' 00 '1'", "TEXT-ENCODING@1:1", "UTF-16"},
        {"UTF-32, big-endian", "0000feff 000000 'f'", "TEXT-ENCODING@1:1", "UTF-32"},
    };
    EACH (i, cases) {
        expect_status(cases[i].name, check(blob_hex(cases[i].hex), NULL), SPROF42_MALFORMED);
        expect_findings(cases[i].name, cases[i].findings);
        expect_mention(cases[i].name, seen[0].message, cases[i].mention);
    }
}

static void an_unknown_version_is_named(void **state) {
    (void)state;
    static const struct {
        const char *hex;
        uint64_t version;
        const char *finding, *mention;
    } cases[] = {
        {RAW_MAGIC "64", 100, "FILE-VERSION@0x9", "raw binary version 100"},
        {COMPACT_MAGIC "66", 102, "FILE-VERSION@0x9", "compact binary version 102"},
        {EXT_MAGIC "69", 105, "FILE-VERSION@0x9", "expected 103 or 104: 105 is that of composite"},
        {COMPACT_MAGIC "68", 104, "FILE-VERSION@0x9", "compact binary version 104"},
        {"'adcg' 04000000", 4, "FILE-VERSION@0x4",
         "version 4 is not supported, expected *704, 1, 2 or 3"},
        {"'adcg' 00310000", 0x3100, "FILE-VERSION@0x4", "version 12544"},
    };
    EACH (i, cases) {
        struct sprof42_info info;
        expect_status(cases[i].hex, check(blob_hex(cases[i].hex), &info), SPROF42_UNSUPPORTED);
        expect_findings(cases[i].hex, cases[i].finding);
        expect_mention(cases[i].hex, seen[0].message, cases[i].mention);
        expect_number(cases[i].hex, info.version, cases[i].version);
    }
}

static void print_field(void *lines, const struct sprof42_field *f) {
    blob_print(lines, "%" PRIx64 "+%" PRIu64 " %*s%s=%" PRIu64 "%.*s\n", f->offset, f->size,
               (int)f->depth, "", f->name, f->value, f->meaning ? (int)f->meaning->size : 0,
               f->meaning ? f->meaning->text : "");
}

static void the_trace_gives_each_field(void **state) {
    (void)state;
    struct blob lines = {0};
    options.on_field = print_field;
    options.context = &lines;
    expect_status("trace", check(blob_hex(RAW102_F "05 00 8001 00 01  03 04 00 07 00 00"), NULL),
                  SPROF42_OK);
    blob_add(&lines, "", 1);
    expect_text("trace", (const char *)lines.data,
                "0+9 magic=6003388803718591231\n9+1 version=102\na+1 name_count=1\nb+2 name=0\n"
                "d+1 head=5\ne+1 name_index=0f\nf+2 total=128\n11+1 record_count=0\n"
                "12+1 inlinee_count=1\n13+1  line=3\n14+1  discriminator=4\n15+1  name_index=0f\n"
                "16+1  total=7\n17+1  record_count=0\n18+1  inlinee_count=0\n");
    free(lines.data);
}

struct progress {
    uint64_t calls, done, total;
};

static void note_progress(void *context, uint64_t done, uint64_t total) {
    struct progress *p = context;
    require(done > p->done && done <= total, "progress goes to %" PRIu64 " of %" PRIu64, done,
            total);
    *p = (struct progress){p->calls + 1, done, total};
}

static void progress_rises_towards_the_total(void **state) {
    (void)state;
    enum {
        FUNCTIONS = 9000,
        RECORDS = 30
    };
    static const enum sprof42_format formats[] = {SPROF42_TEXT, SPROF42_RAW102, SPROF42_EXT103,
                                                  SPROF42_GCOV2};
    struct sprof42_builder *b = sprof42_builder_new(NULL);
    for (unsigned f = 0; f < FUNCTIONS; f++) {
        char name[16];
        snprintf(name, sizeof name, "f%u", f);
        sprof42_builder_function(b, NAME(name), 1000 * RECORDS, 0);
        for (uint32_t line = 1; line <= RECORDS; line++)
            sprof42_builder_record(b, AT(line, 0), 1000);
    }
    struct sprof42_profile *p = finish(b);
    struct progress progress;
    options.on_progress = note_progress;
    options.context = &progress;
    EACH (i, formats) {
        const char *row = sprof42_format_facts(formats[i])->name;
        struct blob file;
        progress = (struct progress){0};
        expect_status(row, encode(p, formats[i], 0, &file), SPROF42_OK);
        expect_number(row, progress.total, FUNCTIONS);
        progress = (struct progress){0};
        expect_status(row, check(file, NULL), SPROF42_OK);
        expect_number(row, progress.total, file.size);
        assert_in_range(progress.calls, 1, 10);
    }
    sprof42_profile_free(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(numbers_of_every_length_are_read_and_written),
        TEST(a_fault_has_its_place_and_values),
        TEST(an_unknown_version_is_named),
        TEST(the_trace_gives_each_field),
        TEST(progress_rises_towards_the_total),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
