#include "runner/compat/approvals.h"

#include "support/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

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

bool approvals_parse(const char *bytes, size_t size, struct approvals *approvals,
                     struct parse_error *error) {
    struct lines lines;
    bool opened = lines_open(&lines, bytes, size, error);
    *approvals = (struct approvals){.text = lines.text};
    if (!opened)
        return false;
    approvals->lines = calloc(lines.count, sizeof *approvals->lines);
    if (!approvals->lines)
        return parse_fail(error, 0, "out of memory");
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

void approvals_free(struct approvals *approvals) {
    free(approvals->text);
    free(approvals->lines);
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

int approvals_load(const char *path, bool may_be_absent, struct approvals *approvals) {
    struct input bytes;
    struct parse_error error;
    int status = input_read(path, 0, &bytes);
    if (status == ENOENT && may_be_absent)
        status = EXIT_DONE;
    else if (status)
        status =
            complain(EXIT_TROUBLE, "cannot read the approvals %s: %s%s", path,
                     input_error_text(status), status == ENOENT ? "; an empty file will do" : "");
    else if (!approvals_parse(bytes.data, bytes.size, approvals, &error))
        status = parse_complain(path, &error);
    input_close(&bytes);
    return status;
}

int approvals_add(const char *path, const char *line) {
    struct input before;
    int error = input_read(path, 0, &before);
    if (error && error != ENOENT)
        return complain(EXIT_TROUBLE, "cannot read %s: %s", path, input_error_text(error));
    struct output output;
    int status = output_open(path, false, &output);
    if (!status) {
        size_t size = error ? 0 : before.size;
        if (size)
            output_write(&output, before.data, size);
        fprintf(output.stream, "%s%s\n", size && before.data[size - 1] != '\n' ? "\n" : "", line);
        status = output_commit(&output);
    }
    input_close(&before);
    return status;
}
