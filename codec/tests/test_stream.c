/* When a reader asks for a thread, and that it then reads a sound file only once. */
#include "ext_file.h"

enum {
#ifdef SPROF42_TIGHT_ARRAYS
    TASK = 32,
#else
    TASK = 1 << 17, /* the bytes that are worth a thread */
#endif
    LEAST_SECTION = 4 * TASK,
    LARGEST_FUNCTION = 2 * TASK, /* that is sure to have arrived whole */
    LEAST_TEXT = 8 * TASK,
};

enum lender {
    NOBODY,
    BUSY,
    AT_ONCE,     /* the task is done before the reader goes on */
    WHEN_WAITED, /* it does nothing until the reader waits for it */
};

struct run {
    enum lender lender;
    void (*task)(void *argument);
    void *argument;
    size_t tasks, passes;
    struct blob said;
    struct sprof42_info info;
};

static void *start(void *threads, void (*task)(void *argument), void *argument) {
    struct run *run = threads;
    require(!run->task, "a task was never finished");
    run->tasks++;
    if (run->lender == BUSY)
        return NULL;
    run->task = task;
    run->argument = argument;
    if (run->lender == AT_ONCE)
        task(argument);
    return run;
}

static void wait_for(void *threads, void *started) {
    struct run *run = started;
    (void)threads;
    if (run->lender == WHEN_WAITED)
        run->task(run->argument);
    run->task = NULL;
}

/* Each pass over the file starts with an empty heap. */
static void *count_passes(void *run, void *block, size_t old_size, size_t new_size) {
    ((struct run *)run)->passes += heap.bytes == 0 && new_size > 0;
    return options.reallocate(options.allocator, block, old_size, new_size);
}

static void note_finding(void *run, const struct sprof42_finding *f) {
    blob_print(&((struct run *)run)->said,
               "%d %" PRIu32 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %s\n", f->place, f->section,
               f->offset, f->line, f->count, f->message);
}

static struct run run_with(enum lender lender, struct blob file) {
    struct run run = {.lender = lender};
    struct sprof42_options own = options;
    own.context = own.threads = own.allocator = &run;
    own.reallocate = count_passes;
    own.on_finding = note_finding;
    own.start_task = lender == NOBODY ? NULL : start;
    own.finish_task = wait_for;
    enum sprof42_status verdict = sprof42_check(file.data, file.size, &own, &run.info);
    blob_print(&run.said, "%d: %" PRIu64 " functions\n", verdict, run.info.functions);
    require(!run.task, "a task was left running");
    return run;
}

/* The passes with a thread that is quick and with one that is slow, or 0 if none is asked for.
 * Frees the file, and gives what a run without threads learns. */
static struct sprof42_info expect_passes(const char *row, struct blob file, size_t quick,
                                         size_t slow) {
    struct run plain = run_with(NOBODY, file);
    for (enum lender lender = quick ? BUSY : AT_ONCE; lender <= (quick ? WHEN_WAITED : AT_ONCE);
         lender++) {
        struct run run = run_with(lender, file);
        expect_bytes(row, run.said, blob_copy(plain.said));
        require((run.tasks > 0) == (quick > 0), "%s: %zu tasks", row, run.tasks);
        expect_number(row, run.passes,
                      lender == BUSY || !quick ? 1
                      : lender == AT_ONCE      ? quick
                                               : slow);
    }
    free(plain.said.data);
    free(file.data);
    return plain.info;
}

/* Appends the function f in so many bytes, at least 11. Its head count takes the odd ones. */
static void add_function(struct blob *bodies, size_t size) {
    size_t targets = (size - 11) / 10, head = size - 10 - 10 * targets;
    uint8_t *at = malloc(size), *start = at;
    require(at, "out of memory");
    memset(at, 0x81, size);
    at[head - 1] = 1;
    const uint8_t fields[] = {0,
                              0,
                              1,
                              1,
                              0,
                              0,
                              (uint8_t)(targets | 0x80),
                              (uint8_t)(targets >> 7 | 0x80),
                              (uint8_t)(targets >> 14)};
    at = (uint8_t *)memcpy(at + head, fields, sizeof fields) + sizeof fields;
    for (; targets > 0; targets--, at += 10) {
        at[0] = 0;
        at[9] = 1;
    }
    *at = 0;
    blob_add(bodies, start, size);
    free(start);
}

/* Functions of at most `each` bytes that fill `size`, the first taking the rest. */
static struct blob bodies_of(size_t size, size_t each) {
    struct blob bodies = {0};
    if (size % each > 0)
        add_function(&bodies, size % each);
    while (bodies.size < size)
        add_function(&bodies, each);
    return bodies;
}

static struct blob file_with(struct blob packed) {
    struct blob file =
        ext_bytes(&(struct ext_file){.with = {{'s', 1, NULL}, {'b', 1, ""}}, .bodies = packed});
    free(packed.data);
    return file;
}

static struct blob stored(size_t size, size_t each) {
    return file_with(blob_packed(bodies_of(size, each), 0));
}

static void ignore_field(void *context, const struct sprof42_field *field) {
    (void)context;
    (void)field;
}

static void a_large_section_is_inflated_beside_the_reader(void **state) {
    (void)state;
    expect_passes("one byte too small", stored(LEAST_SECTION - 1, TASK), 0, 0);
    expect_number("the least",
                  expect_passes("the least", stored(LEAST_SECTION, TASK), 1, 1).functions, 4);
    expect_number("many", expect_passes("many", stored(9 * TASK + 11, TASK), 1, 1).functions, 10);
    expect_number(
        "large functions",
        expect_passes("large functions", stored(9 * TASK - 1, LARGEST_FUNCTION), 1, 1).functions,
        5);
    expect_number("a huge function",
                  expect_passes("a huge function", stored(7 * TASK, 7 * TASK), 1, 2).functions, 1);
    struct blob packed = blob_packed(bodies_of(LEAST_SECTION, TASK), 0);
    expect_passes("a stream without the flag", ext_bytes(&(struct ext_file){.bodies = packed}), 0,
                  0);
    free(packed.data);
}

static void some_options_keep_the_work_on_one_thread(void **state) {
    (void)state;
    options.max_repeats = 101;
    expect_passes("too many findings would wait", stored(LEAST_SECTION, TASK), 0, 0);
    options.max_repeats = 100;
    options.max_inflated = LEAST_SECTION + 85;
    expect_passes("at both limits", stored(LEAST_SECTION, TASK), 1, 1);
    options.max_inflated = LEAST_SECTION;
    expect_status(
        "the summary counts too",
        expect_passes("the summary counts too", stored(LEAST_SECTION, TASK), 1, 1).verdict,
        SPROF42_LIMIT);
    options.max_inflated = LEAST_SECTION - 1;
    expect_passes("above the limit", stored(LEAST_SECTION, TASK), 0, 0);
    options.max_inflated = 0;
    options.on_field = ignore_field;
    expect_passes("a trace", stored(LEAST_SECTION, TASK), 0, 0);
}

static size_t after_number(const uint8_t *bytes, size_t at) {
    while (bytes[at] >= 0x80)
        at++;
    return at + 1;
}

/* The stream alone, of so many bytes of functions. */
static struct blob stream_of(size_t size) {
    struct blob section = blob_packed(bodies_of(size, TASK), 0), stream = {0};
    size_t at = after_number(section.data, after_number(section.data, 0));
    blob_add(&stream, section.data + at, section.size - at);
    free(section.data);
    return stream;
}

/* Frees the stream. The size with the index `padded`, if any, gets a byte too many. */
static struct blob claiming(uint64_t plain, struct blob stream, size_t padded) {
    const uint64_t sizes[] = {plain, stream.size};
    struct blob section = {0};
    EACH (i, sizes) {
        blob_uleb(&section, sizes[i]);
        if (i != padded)
            continue;
        section.data[section.size - 1] |= 0x80;
        blob_add(&section, "", 1);
    }
    blob_add(&section, stream.data, stream.size);
    free(stream.data);
    return file_with(section);
}

static void expect_a_second_pass(const char *row, uint64_t plain, struct blob stream) {
    expect_status(row, expect_passes(row, claiming(plain, stream, SIZE_MAX), 2, 2).verdict,
                  SPROF42_MALFORMED);
}

static void a_stream_that_goes_wrong_is_read_again_in_the_plain_way(void **state) {
    (void)state;
    enum {
        SIZE = 6 * TASK
    };
    expect_a_second_pass("longer than claimed", SIZE - 1, stream_of(SIZE));
    expect_a_second_pass("longer by a function", SIZE - TASK, stream_of(SIZE));
    expect_a_second_pass("shorter than claimed", SIZE + 1, stream_of(SIZE));
    struct blob stream = stream_of(SIZE);
    stream.data[stream.size - 1] ^= 1;
    expect_a_second_pass("a wrong checksum", SIZE, stream);
    stream = stream_of(SIZE);
    stream.size--;
    expect_a_second_pass("cut short", SIZE, stream);
    stream = stream_of(SIZE);
    blob_add(&stream, "", 1);
    expect_a_second_pass("a byte after its end", SIZE, stream);
}

static void an_unlikely_claim_gets_no_thread(void **state) {
    (void)state;
    struct blob stream = stream_of(TASK);
    uint64_t eightfold = 8 * stream.size;
    expect_a_second_pass("within eight times the stream", eightfold + 7, stream);
    expect_passes("above that", claiming(eightfold + 8, stream_of(TASK), SIZE_MAX), 0, 0);
    for (size_t padded = 0; padded < 2; padded++)
        expect_passes("a padded size", claiming(LEAST_SECTION, stream_of(LEAST_SECTION), padded), 0,
                      0);
}

static void a_long_text_is_cut_into_lines_beside_the_reader(void **state) {
    (void)state;
    for (size_t shared = 0; shared < 2; shared++) {
        size_t size = LEAST_TEXT - 1 + shared - 7 /* the last line */;
        struct blob text = {malloc(size), size};
        require(text.data, "out of memory");
        memset(text.data, '#', size);
        for (size_t at = 0; at < size; at += 1 + TASK / 2048)
            text.data[at] = '\n';
        blob_print(&text, "\nf:0:0\n");
        expect_number("functions", expect_passes("text", text, shared, shared).functions, 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_large_section_is_inflated_beside_the_reader),
        TEST(some_options_keep_the_work_on_one_thread),
        TEST(a_stream_that_goes_wrong_is_read_again_in_the_plain_way),
        TEST(an_unlikely_claim_gets_no_thread),
        TEST(a_long_text_is_cut_into_lines_beside_the_reader),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
