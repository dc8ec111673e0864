/* Hands a recording to the parser of its format. */
#include "program/counts/recording.h"

#include <string.h>

/* Lists start with their length. So may the output of perf script, with a number of repeats, but
 * what follows that is neither a range nor another number. */
static void read_by_format(struct reading *reading, struct text line) {
    uint64_t count, number;
    if (text_skip(&(struct text){line.at, line.end}, "[")) {
        reading_fail(reading, "found a calling context, which is not supported; make the ranges "
                              "with llvm-profgen --ignore-stack-samples");
    } else if (!text_is_count(line, &count)) {
        perf_script_read(reading, NULL, line);
    } else if (!reading_line(reading, &line)) {
        reading_fail(reading, "the file ends after its first number");
    } else {
        struct text rest = line, word;
        text_word(&rest, &word);

        if (!count || (text_number(&word, 16, &number) && text_skip(&word, "-")))
            lists_read(reading, count, line);
        else
            perf_script_read(reading, &count, line);
    }
}

static void note_starts(struct recording *recording) {
    const struct program *program = recording->program;
    for (size_t i = 0; i < program->layout.symbols.count; i++)
        key_table_add(&recording->pool, &recording->starts,
                      program->layout.symbols.items[i].address);
    for (size_t i = 0; i < program->copies.count; i++)
        key_table_add(&recording->pool, &recording->starts, program->copies.items[i].entry);
}

static void read_file(void *context) {
    struct reading *reading = context;
    struct recording *recording = reading->recording;
    bool is_first = !recording->files++;
    if (is_first)
        note_starts(recording);
    reading->pool = pool_within(&recording->pool);
    reading->buffer = pool_allocate(reading->pool, reading->capacity, 1);
    reading->unread = (struct text){reading->buffer, reading->buffer};
    reading_refill(reading);
    text_skip(&reading->unread, "\xef\xbb\xbf");

    struct text line = reading->unread;
    if (text_skip(&line, "PERFILE2"))
        reading_fail(reading, "found perf.data in a pipe, expected a file that perf can open");
    else if (memchr(line.at, '\0', (size_t)(line.end - line.at)))
        reading_fail(reading, "found NUL bytes, as in UTF-16 or compressed data; expected "
                              "perf.data, or text in UTF-8");
    else if (reading_line(reading, &line))
        read_by_format(reading, line);
    recording_flush(reading);

    reading->line = 0;
    if (!is_first && reading->has_branch_records != recording->has_branch_records)
        reading_fail(reading,
                     "it has %s branch records, unlike the recording before it; their counts "
                     "measure different things, and cannot be added",
                     reading->has_branch_records ? "some" : "no");
    recording->has_branch_records = reading->has_branch_records;
    pool_release(reading->pool);
}

enum sprof42_status recording_read(struct recording *recording,
                                   const struct recording_source *source,
                                   struct program_error *error) {
    struct reading reading = {
        .recording = recording, .source = source, .error = error, .capacity = 1 << 16};
    return pool_try(&recording->pool, read_file, &reading) ? reading.status : SPROF42_NO_MEMORY;
}

struct recording *recording_new(const struct program *program, enum address_base base) {
    struct recording *recording = calloc(1, sizeof *recording);
    if (recording)
        *recording = (struct recording){.program = program, .base = base};
    return recording;
}

void recording_free(struct recording *recording) {
    if (recording)
        pool_empty(&recording->pool);
    free(recording);
}
