#include "support/lines.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool parse_fail(struct parse_error *error, size_t place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->place = place;
    return false;
}

int parse_complain(const char *path, const struct parse_error *error) {
    if (error->place)
        return complain(EXIT_TROUBLE, "%s:%zu: %s", path, error->place, error->message);
    return complain(EXIT_TROUBLE, "%s: %s", path, error->message);
}

bool line_take(struct span *rest, struct span *line, size_t *number) {
    while (rest->at) {
        const char *feed = memchr(rest->at, '\n', (size_t)(rest->end - rest->at));
        *line = (struct span){rest->at, feed ? feed : rest->end};
        rest->at = feed ? feed + 1 : NULL;
        *number += 1;
        while (line->end > line->at && line->end[-1] && strchr(" \t\r", line->end[-1]))
            line->end--;
        if (line->end > line->at)
            return true;
    }
    return false;
}

bool lines_open(struct lines *lines, const char *bytes, size_t size, struct parse_error *error) {
    *lines = (struct lines){.count = 1, .error = error};
    size_t start = size >= 3 && !memcmp(bytes, "\xef\xbb\xbf", 3) ? 3 : 0;
    for (size_t i = start; i < size; i++) {
        if (!bytes[i])
            return parse_fail(error, lines->count, "found a NUL byte, expected UTF-8 text");
        lines->count += bytes[i] == '\n';
    }
    lines->text = strndup(size ? bytes + start : "", size - start);
    if (!lines->text)
        return parse_fail(error, 0, "out of memory");
    lines->rest = (struct span){lines->text, lines->text + (size - start)};
    return true;
}

char *lines_next(struct lines *lines) {
    struct span line;
    if (!line_take(&lines->rest, &line, &lines->number))
        return NULL;
    lines->text[line.end - lines->text] = '\0';
    return lines->text + (line.at - lines->text);
}

bool lines_title(struct lines *lines, const char *title, unsigned *number) {
    const char *line = lines_next(lines);
    if (!line)
        return parse_fail(lines->error, lines->number,
                          "found the end of the file, expected \"%s\" and a number", title);
    size_t size = strlen(title);
    *number = !strncmp(line, title, size) && line[size] == ' ' ? small_number(line + size + 1) : 0;
    return *number || parse_fail(lines->error, lines->number,
                                 "found \"%.60s\", expected \"%s\" and a number", line, title);
}

bool lines_format(struct lines *lines, const char *title) {
    unsigned version = 0;
    return lines_title(lines, title, &version) &&
           (version == 1 ||
            parse_fail(lines->error, lines->number, "found format %u, expected 1", version));
}

bool lines_fields(struct lines *lines, char *line, char **fields, size_t count) {
    size_t found = 0;
    for (; line; found++) {
        char *field = strsep(&line, "\t");
        if (!*field)
            return parse_fail(lines->error, lines->number, "field %zu is empty", found + 1);
        if (found < count)
            fields[found] = field;
    }
    if (found == count)
        return true;
    parse_fail(lines->error, lines->number, "found %zu fields, expected %zu with tabs between",
               found, count);
    return false;
}

unsigned small_number(const char *text) {
    size_t digits = strspn(text, "0123456789");
    return digits <= 6 && !text[digits] ? (unsigned)strtoul(text, NULL, 10) : 0;
}

int name_index(const char *const *names, const char *word, size_t size) {
    for (int i = 0; names[i]; i++)
        if (strlen(names[i]) == size && !memcmp(names[i], word, size))
            return i;
    return -1;
}
