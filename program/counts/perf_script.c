/* The output of `perf script`. A sample is one line, whose fields come in this order:
 *
 *     [COMMAND] [PID[/TID]] [[CPU]] [TIME:] [PERIOD] [EVENT:] ADDRESS [SYMBOL] [(FILE)] [BRANCH]...
 *
 * With call chains, the frames take the place of the address, each on a line that starts with a
 * tab, and the branches follow on a line of their own. */
#include "program/counts/mappings.h"

#include <string.h>

enum {
    MOST_NUMBERS = 3, /* process, period and address */
};

/* The fields before the branches. One that is absent has no `at`. */
struct fields {
    struct text pid, period, address;
    bool is_labelled; /* by a time or an event */
};

/* A sample is counted once the next line shows whether a call chain belongs to it. */
struct sample {
    bool is_open, has_address, has_chain;
    uint64_t address, line;
    uint32_t mappings, chain_mappings;
    struct weight weight;
};

struct script {
    struct reading *reading;
    struct mappings mappings;
    struct sample sample;
    uint64_t repeats; /* of the next sample */
    bool has_repeats;
};

/* ---- Fields ---- */

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_branch(struct text word) {
    return text_skip(&word, "0x") && memchr(word.at, '/', (size_t)(word.end - word.at));
}

/* Also "812/813", but not a symbol such as "add". */
static bool is_number(struct text word) {
    uint64_t number;
    bool has_digit = false;
    for (const char *at = word.at; at < word.end && !has_digit; at++)
        has_digit = is_digit(*at);
    text_skip(&word, "-");
    if (!has_digit || !text_number(&word, 16, &number))
        return false;
    return word.at == word.end || *word.at == '/';
}

/* Gives the last numbers their meaning, from the right. */
static void assign(const struct text *numbers, size_t count, struct fields *fields) {
    if (count == 2 || (count == 1 && fields->pid.at))
        fields->period = numbers[--count];
    if (count == 1 && !fields->pid.at)
        fields->pid = numbers[0];
}

/* Leaves the line at its first branch or at an event's "PERF_RECORD_". */
static bool take_fields(struct text *line, struct fields *fields) {
    struct text numbers[MOST_NUMBERS], word;
    size_t count = 0;
    bool has_event = false, after_word = false, starts_with_word = false;
    for (struct text rest = *line; text_word(&rest, &word); *line = rest) {
        if (is_branch(word) || text_skip(&(struct text){word.at, word.end}, "PERF_RECORD_"))
            break;
        if (has_event) {
            fields->address = fields->address.at ? fields->address : word;
        } else if (word.end[-1] == ':') {
            has_event = !is_digit(*word.at) || !memchr(word.at, '.', (size_t)(word.end - word.at));
            if (has_event)
                assign(numbers, count, fields);
            else if (count)
                fields->pid = numbers[count - 1];
            fields->is_labelled = true;
            count = after_word = 0;
        } else if (is_number(word)) {
            count = after_word || count == MOST_NUMBERS ? 0 : count;
            numbers[count++] = word;
            starts_with_word |= after_word;
            after_word = false;
        } else if (*word.at != '[') {
            after_word = true;
        }
    }
    if (count) {
        fields->address = numbers[count - 1];
        assign(numbers, count - 1, fields);
    }
    return fields->is_labelled || (!starts_with_word && (count || !after_word));
}

static uint32_t mappings_for(const struct script *script, struct text pid) {
    uint64_t id;
    return mappings_of(&script->mappings, pid.at && text_number(&pid, 10, &id) ? &id : NULL);
}

/* ---- Samples ---- */

static void open_sample(struct script *script, struct fields fields) {
    struct sample *sample = &script->sample;
    uint64_t repeats = script->has_repeats ? script->repeats : 1, period = 1;
    if (fields.period.at && text_number(&fields.period, 10, &period))
        script->reading->recording->has_periods = true;
    *sample = (struct sample){.is_open = true,
                              .line = script->reading->line,
                              .mappings = mappings_for(script, fields.pid),
                              .weight = {{repeats, repeats * period}}};
    /* Before a call chain, what looks like an address is the process. */
    sample->chain_mappings =
        fields.pid.at ? sample->mappings : mappings_for(script, fields.address);
    script->has_repeats = false;
    if (!fields.address.at)
        return;
    struct text rest = fields.address;
    sample->has_address = text_number(&rest, 16, &sample->address) && rest.at == rest.end;
    if (!sample->has_address)
        reading_expected(script->reading, fields.address, "a hexadecimal address");
}

/* Counts the open sample, which has no branch records, at its address. */
static void close_sample(struct script *script) {
    struct reading *reading = script->reading;
    struct sample *sample = &script->sample;
    if (!sample->is_open)
        return;
    sample->is_open = false;
    uint64_t address = OUTSIDE;
    if (sample->has_address && !sample->has_chain) {
        address = mappings_translate(&script->mappings, sample->mappings, sample->address);
    } else if (!reading->has_branch_records) {
        reading->line = sample->line;
        reading_fail(reading, "%s",
                     sample->has_chain
                         ? "the sample has a call chain, whose addresses perf may "
                           "print as offsets in unknown files; run perf script with -G"
                         : "the sample has no address; add ip to perf script's -F");
    }
    recording_add(reading, ADDRESSES, (struct pair){address, address}, sample->weight);
}

/* Branches come newest first. The code from where one branch led, up to the source of the next
 * newer branch, ran once. The sample's own address plays no part. */
static void count_branches(struct script *script, struct text line) {
    struct sample *sample = &script->sample;
    uint32_t chain = sample->has_chain ? sample->chain_mappings : sample->mappings;
    uint64_t newer_from = OUTSIDE;
    struct text word;
    sample->is_open = false;
    for (bool is_newest = true; text_word(&line, &word); is_newest = false) {
        struct text rest = word;
        uint64_t from, to;
        if (!text_number(&rest, 16, &from) || !text_skip(&rest, "/") ||
            !text_number(&rest, 16, &to) || !text_skip(&rest, "/")) {
            reading_expected(script->reading, word, "a branch, as 0xFROM/0xTO/FLAGS");
            return;
        }
        from = mappings_translate(&script->mappings, chain, from);
        to = mappings_translate(&script->mappings, chain, to);
        recording_add(script->reading, BRANCHES, (struct pair){from, to}, sample->weight);
        if (!is_newest)
            recording_add(script->reading, RANGES, (struct pair){to, newer_from}, sample->weight);
        newer_from = from;
    }
}

/* ---- Lines ---- */

static void read_sample_or_event(struct script *script, struct text line) {
    struct fields fields = {0};
    struct text rest = line;
    bool is_sample = take_fields(&rest, &fields);
    while (text_skip(&rest, " "))
        continue;
    bool ends_chain = script->sample.is_open && script->sample.has_chain && !fields.address.at &&
                      !fields.is_labelled && is_branch(rest);
    if (!ends_chain)
        close_sample(script);
    if (text_skip(&rest, "PERF_RECORD_")) {
        mappings_follow(&script->mappings, rest);
    } else if (!is_sample) {
        reading_expected(script->reading, line,
                         "a list of ranges, or a line of `perf script -G --show-mmap-events "
                         "--show-task-events -F pid,period,event,ip,brstack`");
    } else if (script->has_repeats && *line.at != ' ' && rest.at == rest.end) {
        /* Addresses that lost their indentation must not be taken for numbers of repeats. */
        reading_expected(script->reading, line, "an indented sample after a number of repeats");
    } else {
        if (!ends_chain)
            open_sample(script, fields);
        if (rest.at != rest.end)
            count_branches(script, rest);
    }
}

void perf_script_read(struct reading *reading, const uint64_t *count, struct text line) {
    struct script script = {.reading = reading,
                            .mappings = mappings_new(reading),
                            .repeats = count ? *count : 0,
                            .has_repeats = count};
    do {
        if (*line.at == '\t') {
            if (!script.sample.is_open)
                open_sample(&script, (struct fields){0});
            script.sample.has_chain = true;
        } else if (!script.has_repeats && text_is_count(line, &script.repeats)) {
            close_sample(&script);
            script.has_repeats = true;
        } else {
            read_sample_or_event(&script, line);
        }
    } while (reading_line(reading, &line));
    close_sample(&script);
    if (script.has_repeats)
        reading_fail(reading, "the file ends after a number of repeats, expected a sample");
    mappings_finish(&script.mappings);
}
