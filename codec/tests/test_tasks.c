/* Threads that a caller lends change no finding and no profile, also when the file is damaged. */
#include "model.h"

enum {
#ifdef SPROF42_TIGHT_ARRAYS /* there a few bytes make a task */
    FUNCTIONS = 40,
    DAMAGES = 400,
#else
    FUNCTIONS = 30000,
    DAMAGES = 3,
#endif
};

static bool digest_bytes(void *digest, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        *(uint64_t *)digest = *(uint64_t *)digest * 131 + ((const uint8_t *)bytes)[i];
    return true;
}

static void digest_numbers(uint64_t *digest, const uint64_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        *digest = *digest * 131 + numbers[i];
}

static void digest_finding(void *digest, const struct sprof42_finding *f) {
    uint64_t numbers[] = {f->offset, f->line, f->column, f->section, f->count};
    digest_numbers(digest, numbers, COUNT(numbers));
    digest_bytes(digest, f->message, strlen(f->message));
    digest_bytes(digest, f->function, strlen(f->function));
}

static uint64_t outcome(struct blob file, bool lends, uint64_t max_repeats) {
    uint64_t digest = 0;
    struct sprof42_options own = options;
    own.context = &digest;
    own.on_finding = digest_finding;
    own.tolerance = SPROF42_LOSSY;
    own.max_repeats = max_repeats;
    own.start_task = lends ? options.start_task : NULL;
    struct sprof42_info info;
    struct sprof42_profile *p;
    enum sprof42_status status = sprof42_decode(file.data, file.size, &own, &info, &p);
    if (p)
        status = sprof42_encode_to(p, SPROF42_EXT103, SPROF42_ENCODE_PRESERVE, &own, digest_bytes,
                                   &digest);
    sprof42_profile_free(p);
    uint64_t numbers[] = {status,       info.verdict, info.functions,
                          info.records, info.names,   info.samples};
    digest_numbers(&digest, numbers, COUNT(numbers));
    return digest;
}

/* Every 13th function breaks a rule of meaning. */
static struct blob many_functions(void) {
    struct blob text = {0};
    uint64_t random = 1;
    for (unsigned i = 0; i < FUNCTIONS; i++) {
        unsigned count = (unsigned)(next_random(&random) % 100000);
        blob_print(&text, "f%u:%u:1\n 1: %u f%u:3\n 2: g%u:%u\n  1.2: 5\n", i,
                   i % 13 ? 1000000 - i : 1, count, i / 2, i % 7, count + 5);
    }
    return text;
}

static void lent_threads_change_nothing(void **state) {
    (void)state;
    static const struct {
        enum sprof42_format format;
        uint32_t flags;
    } forms[] = {{SPROF42_TEXT, 0},
                 {SPROF42_EXT103, SPROF42_ENCODE_COMPRESS},
                 {SPROF42_EXT103, SPROF42_ENCODE_COMPRESS | SPROF42_ENCODE_SPLIT}};
    struct sprof42_profile *p = decode(many_functions());
    uint64_t random = 2;
    EACH (i, forms) {
        struct blob file = encoded(p, forms[i].format, forms[i].flags);
        heap.tasks = 0;
        expect_number("the whole file", outcome(file, true, 3), outcome(file, false, 3));
        require(heap.tasks > 0, "form %zu is not shared out", i);
        expect_number("with many repeats", outcome(file, true, 1000), outcome(file, false, 1000));
        for (int turn = 0; turn < DAMAGES; turn++) {
            size_t at = next_random(&random) % file.size;
            uint8_t change = (uint8_t)(1U << next_random(&random) % 8);
            file.data[at] ^= change;
            require(outcome(file, true, 3) == outcome(file, false, 3),
                    "form %zu differs with byte %zu changed by %u", i, at, change);
            file.data[at] ^= change;
        }
        free(file.data);
    }
    sprof42_profile_free(p);
}

static void expect_refused_alike(const char *row, struct blob file) {
    require(sprof42_check(file.data, file.size, &options, NULL) == SPROF42_MALFORMED,
            "%s: not malformed", row);
    expect_number(row, outcome(file, true, 3), outcome(file, false, 3));
}

/* The bodies read well as they arrive, and only the end of the stream shows the fault. */
static void a_stream_that_ends_badly_is_refused(void **state) {
    (void)state;
    struct sprof42_profile *p = decode(many_functions());
    struct blob file = encoded(p, SPROF42_EXT103, SPROF42_ENCODE_COMPRESS);
    sprof42_profile_free(p);
    p = decode(blob_copy(file));
    const struct sprof42_section *sections = sprof42_profile_view(p).sections;
    size_t entry = 0;
    while (sections[entry].type != SPROF42_SECTION_BODIES)
        entry++;
    size_t start = sections[entry].offset, end = start + sections[entry].size;
    sprof42_profile_free(p);

    file.data[end - 1] ^= 1;
    expect_refused_alike("a wrong checksum", file);
    file.data[end - 1] ^= 1;

    uint8_t low_bits_of_size = file.data[start];
    for (int change = -1; change <= 1; change += 2) {
        file.data[start] = (uint8_t)(0x80 | (low_bits_of_size + change));
        expect_refused_alike(change < 0 ? "longer than claimed" : "shorter than claimed", file);
    }
    free(file.data);
}

static void a_small_compressed_file_needs_no_thread(void **state) {
    (void)state;
    struct blob text = {0};
    blob_print(&text, "f:1:1\n 1: 1\n");
    struct sprof42_profile *p = decode(text);
    struct blob file = encoded(p, SPROF42_EXT103, SPROF42_ENCODE_COMPRESS);
    heap.tasks = 0;
    expect_number("the outcome", outcome(file, true, 3), outcome(file, false, 3));
    expect_number("tasks", heap.tasks, 0);
    free(file.data);
    sprof42_profile_free(p);
}

/* Large sections are packed by another library than the one that gives LLVM's bytes. */
static void a_large_compressed_section_reads_back(void **state) {
    (void)state;
    struct blob text = {0};
    blob_print(&text, "f:1000000:1\n");
    for (unsigned line = 1; line < 30000; line++)
        blob_print(&text, " %u: %u\n", line, line % 29);
    struct sprof42_profile *p = decode(blob_copy(text));
    p = through(p, SPROF42_EXT103, SPROF42_ENCODE_COMPRESS);
    expect_bytes("after the trip", encoded(p, SPROF42_TEXT, 0), text);
    sprof42_profile_free(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(lent_threads_change_nothing), TEST(a_stream_that_ends_badly_is_refused),
        TEST(a_small_compressed_file_needs_no_thread), TEST(a_large_compressed_section_reads_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
