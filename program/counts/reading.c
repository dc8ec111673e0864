/* What the parsers of recordings share: lines, words, failures and tallies. */
#include "program/counts/recording.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_LINE = 1 << 28, /* an exact recording can be one sample with millions of branches */
};

/* ---- Failures ---- */

void reading_fail(struct reading *reading, const char *format, ...) {
    if (reading->status)
        return;
    reading->status = SPROF42_MALFORMED;
    char *message = reading->error->message, what[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    const char *name = reading->source->name;
    if (reading->line)
        snprintf(message, sizeof reading->error->message, "%s:%" PRIu64 ": %s", name, reading->line,
                 what);
    else
        snprintf(message, sizeof reading->error->message, "%s: %s", name, what);
}

void reading_expected(struct reading *reading, struct text found, const char *expected) {
    char shown[64];
    sprof42_escape(found.at, (size_t)(found.end - found.at), shown, sizeof shown);
    reading_fail(reading, "found '%s', expected %s", shown, expected);
}

/* ---- Lines and words ---- */

static bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\r';
}

void reading_refill(struct reading *reading) {
    size_t kept = (size_t)(reading->unread.end - reading->unread.at);
    memmove(reading->buffer, reading->unread.at, kept);
    if (kept == reading->capacity) {
        reading->capacity *= 2;
        reading->buffer = pool_resize(reading->pool, reading->buffer, reading->capacity, 1);
    }
    const struct recording_source *source = reading->source;
    size_t got = source->read(source->context, reading->buffer + kept, reading->capacity - kept);
    reading->unread = (struct text){reading->buffer, reading->buffer + kept + got};
    reading->at_end = kept + got < reading->capacity;
}

static struct text take_line(struct reading *reading) {
    struct text *unread = &reading->unread;
    const char *end;
    while (!(end = memchr(unread->at, '\n', (size_t)(unread->end - unread->at))) &&
           !reading->at_end && unread->end - unread->at < LONGEST_LINE)
        reading_refill(reading);
    struct text line = {unread->at, end ? end : unread->end};
    unread->at = end ? end + 1 : unread->end;
    reading->line++;
    if (line.end - line.at >= LONGEST_LINE)
        reading_fail(reading, "the line is longer than the limit of %d bytes", LONGEST_LINE);
    return line;
}

bool reading_line(struct reading *reading, struct text *line) {
    while (!reading->status && !(reading->at_end && reading->unread.at == reading->unread.end)) {
        *line = take_line(reading);
        while (line->at < line->end && is_space(line->end[-1]))
            line->end--;
        if (line->at < line->end && *line->at != '#')
            return !reading->status;
    }
    return false;
}

bool text_word(struct text *text, struct text *word) {
    const char *at = text->at;
    while (at < text->end && is_space(*at))
        at++;
    word->at = at;
    while (at < text->end && !is_space(*at))
        at++;
    text->at = word->end = at;
    return word->at < at;
}

bool text_number(struct text *text, unsigned radix, uint64_t *number) {
    static const uint8_t digits_plus_1[256] = {
        /* clang-format off */
        ['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
        ['a'] = 11, 12, 13, 14, 15, 16,
        ['A'] = 11, 12, 13, 14, 15, 16,
        /* clang-format on */
    };
    if (radix == 16)
        text_skip(text, "0x");
    const char *at = text->at;
    uint64_t value = 0;
    for (; at < text->end; at++) {
        /* A table, as a test for letters would be mispredicted at every other digit. */
        unsigned digit = digits_plus_1[(unsigned char)*at] - 1U;
        if (digit >= radix)
            break;
        if (__builtin_mul_overflow(value, radix, &value) ||
            __builtin_add_overflow(value, digit, &value))
            return false;
    }
    if (at == text->at)
        return false;
    text->at = at;
    *number = value;
    return true;
}

bool text_skip(struct text *text, const char *prefix) {
    const char *at = text->at;
    for (; *prefix; prefix++, at++)
        if (at == text->end || *at != *prefix)
            return false;
    text->at = at;
    return true;
}

bool text_is_count(struct text text, uint64_t *count) {
    return text_number(&text, 10, count) && text.at == text.end;
}

/* ---- Adding up ---- */

void reading_sum(struct reading *reading, uint64_t *sum, uint64_t count) {
    if (__builtin_add_overflow(*sum, count, sum))
        reading_fail(reading, "the counts add up to more than 64 bits hold");
}

void recording_flush(struct reading *reading) {
    struct recording *recording = reading->recording;
    for (size_t i = 0; i < reading->pending_count; i++) {
        enum tally_kind kind = reading->pending[i].kind;
        const struct tallied *item = &reading->pending[i].item;
        bool matters = kind == BRANCHES
                           ? key_table_find(&recording->starts, item->pair.second) != SPROF42_NONE
                           : item->pair.first != OUTSIDE;
        if (matters && item->weight.by[BY_SAMPLES])
            tally_add(&recording->pool, &recording->tallies[kind], item->pair, item->weight);
    }
    reading->pending_count = 0;
}

void recording_add(struct reading *reading, enum tally_kind kind, struct pair pair,
                   struct weight weight) {
    reading_sum(reading, &reading->recording->seen[kind], weight.by[BY_SAMPLES]);
    reading->pending[reading->pending_count++] = (struct pending){kind, {pair, weight}};
    if (reading->pending_count == ARRAY_SIZE(reading->pending))
        recording_flush(reading);
    reading->has_branch_records |= kind != ADDRESSES;
}
