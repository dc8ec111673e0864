#include "support/lists.h"

#include <string.h>

static size_t span_size(struct span span) {
    return (size_t)(span.end - span.at);
}

/* Moves past the leading bytes that are in `set`, and returns how many there were. */
static size_t skip(struct span *span, const char *set) {
    const char *start = span->at;
    while (span->at < span->end && *span->at && strchr(set, *span->at))
        span->at++;
    return (size_t)(span->at - start);
}

static void cut_at(struct span *span, char c) {
    const char *found = memchr(span->at, c, span_size(*span));
    if (found)
        span->end = found;
}

/* Takes the next line that says something. False at the end, or with error->message set. */
static bool next_line(struct span *rest, struct span *line, struct parse_error *error) {
    while (line_take(rest, line, &error->place)) {
        if (span_size(*line) >= 3 && memcmp(line->at, "\xef\xbb\xbf", 3) == 0)
            line->at += 3;
        skip(line, " \t\r");
        if (memchr(line->at, '\0', span_size(*line)))
            return parse_fail(
                error, error->place,
                "found a NUL byte, as in UTF-16 or a binary file; expected UTF-8 text");
        if (memchr(line->at, '\r', span_size(*line)))
            return parse_fail(
                error, error->place,
                "found a carriage return within a line; expected LF or CRLF line ends");
        if (line->at < line->end && *line->at != '#')
            return true;
    }
    return false;
}

/* If the line is nm's "[ADDRESS [SIZE]] TYPE NAME", leaves the name and returns the type. */
static char take_nm_columns(struct span *line) {
    enum {
        SHORTEST_ADDRESS = 8
    };
    struct span rest = *line;
    for (struct span ahead = rest;
         skip(&ahead, "0123456789abcdefABCDEF") >= SHORTEST_ADDRESS && skip(&ahead, " \t");)
        rest = ahead;
    if (span_size(rest) < 3)
        return '\0';
    bool has_address = rest.at > line->at;
    char type = *rest.at++;
    if (!skip(&rest, " \t") || !(has_address || strchr("Uvw", type)))
        return '\0';
    cut_at(&rest, '\t'); /* a kernel module, or a source line */
    cut_at(&rest, '@');  /* a symbol version */
    *line = rest;
    return type;
}

bool symbol_list_parse(const char *bytes, size_t size,
                       void (*on_symbol)(void *context, struct sprof42_name name), void *context,
                       struct parse_error *error) {
    struct span rest = {bytes, bytes + size}, line;
    *error = (struct parse_error){0};
    while (next_line(&rest, &line, error)) {
        char type = take_nm_columns(&line);
        if ((!type || strchr("TtWi", type)) && line.at < line.end)
            on_symbol(context, (struct sprof42_name){.text = line.at, .size = span_size(line)});
    }
    return !*error->message;
}

const char *weighted_path_parse(const char *bytes, size_t size, struct weighted_path *out) {
    struct span rest = {bytes, bytes + size};
    *out = (struct weighted_path){.weight = 1, .path = bytes, .size = size};
    size_t digits = skip(&rest, "0123456789");
    skip(&rest, " \t");
    if (!digits || rest.at == rest.end || *rest.at++ != ',')
        return NULL;
    skip(&rest, " \t");
    *out = (struct weighted_path){.path = rest.at, .size = span_size(rest)};
    for (size_t i = 0; i < digits; i++)
        if (__builtin_mul_overflow(out->weight, 10, &out->weight) ||
            __builtin_add_overflow(out->weight, bytes[i] - '0', &out->weight))
            return "the weight does not fit 64 bits";
    if (!out->weight)
        return "found weight 0; expected at least 1";
    return out->size ? NULL : "expected a path after the weight";
}

bool input_list_parse(const char *bytes, size_t size,
                      void (*on_input)(void *context, struct weighted_path input), void *context,
                      struct parse_error *error) {
    struct span rest = {bytes, bytes + size}, line;
    *error = (struct parse_error){0};
    while (next_line(&rest, &line, error)) {
        struct weighted_path input;
        const char *fault = weighted_path_parse(line.at, span_size(line), &input);
        if (fault)
            return parse_fail(error, error->place, "%s", fault);
        on_input(context, input);
    }
    return !*error->message;
}

static bool take_u64(struct span *rest, bool big_endian, uint64_t *value) {
    if (span_size(*rest) < 8)
        return false;
    *value = 0;
    for (int i = 0; i < 8; i++)
        *value = *value << 8 | (uint8_t)rest->at[big_endian ? i : 7 - i];
    rest->at += 8;
    return true;
}

static bool take_uleb(struct span *rest, uint64_t *value) {
    *value = 0;
    for (int shift = 0; shift < 63 && rest->at < rest->end; shift += 7) {
        uint8_t byte = (uint8_t)*rest->at++;
        *value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

bool probe_descriptors_parse(const char *bytes, size_t size, bool big_endian,
                             void (*on_descriptor)(void *context, struct probe_descriptor found),
                             void *context, struct parse_error *error) {
    struct span rest = {bytes, bytes + size};
    *error = (struct parse_error){0};
    while (rest.at < rest.end) {
        struct probe_descriptor found = {0};
        uint64_t length;
        size_t offset = (size_t)(rest.at - bytes);
        if (!take_u64(&rest, big_endian, &found.guid) ||
            !take_u64(&rest, big_endian, &found.checksum) || !take_uleb(&rest, &length) ||
            length > span_size(rest))
            return parse_fail(error, offset, "a descriptor runs past the end of the section");
        found.name = (struct sprof42_name){.text = rest.at, .size = (size_t)length};
        rest.at += length;
        on_descriptor(context, found);
    }
    return true;
}
