#include "compat/approvals.h"

#include <string.h>
#include <unistd.h>

enum {
    DIGITS = 16,
    SUFFIX = DIGITS + sizeof " []" - 1,
};

static bool ends_with_digest(const char *line, size_t size) {
    if (size <= SUFFIX)
        return false;
    const char *suffix = line + size - SUFFIX;
    return !strncmp(suffix, " [", 2) && strspn(suffix + 2, "0123456789abcdef") == DIGITS &&
           line[size - 1] == ']';
}

bool approvals_parse(const char *bytes, size_t size, void *into, struct parse_error *error) {
    struct approvals *approvals = into;
    struct lines lines;
    *approvals = (struct approvals){0};
    if (!scoped_lines(&lines, bytes, size, error))
        return false;
    approvals->lines = pool_allocate(scope, lines.count, sizeof *approvals->lines);
    for (char *line; (line = lines_next(&lines));) {
        if (strchr(line, '\r'))
            return parse_fail(
                error, lines.number,
                "found a carriage return within a line; expected LF or CRLF line ends");
        line += strspn(line, " \t");
        size_t length = strcspn(line, "#");
        while (length && strchr(" \t", line[length - 1]))
            length--;
        line[length] = '\0';
        if (length && !ends_with_digest(line, length))
            return parse_fail(error, lines.number,
                              "found \"%.80s\", expected a line as compat prints it, which ends in "
                              "a digest in brackets, or a # comment",
                              line);
        if (length)
            approvals->lines[approvals->count++] = line;
    }
    return true;
}

bool approvals_have(const struct approvals *approvals, const char *line) {
    for (size_t i = 0; i < approvals->count; i++)
        if (!strcmp(approvals->lines[i], line))
            return true;
    return false;
}

bool approvals_resemble(const struct approvals *approvals, const char *line) {
    size_t size = strlen(line);
    for (size_t i = 0; i < approvals->count; i++)
        if (strlen(approvals->lines[i]) == size &&
            !memcmp(approvals->lines[i], line, size - SUFFIX))
            return true;
    return false;
}

int approvals_add(const char *path, const char *line) {
    struct input before = {0};
    int status = access(path, F_OK) ? EXIT_DONE : input_open(path, 0, &before);
    if (status)
        return status;
    const char *feed = before.size && before.data[before.size - 1] != '\n' ? "\n" : "";
    char *text = pool_format(scope, "%.*s%s%s\n", (int)before.size, before.size ? before.data : "",
                             feed, line);
    input_close(&before);
    return stored_update(path, text);
}
