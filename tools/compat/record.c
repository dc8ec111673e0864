#include "compat/record.h"

#include "compat/verdict.h"
#include "runner/process/workers.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TITLE "# sprof42 record"

bool record_parse(const char *bytes, size_t size, void *into, struct parse_error *error) {
    struct record *record = into;
    struct lines lines;
    *record = (struct record){0};
    if (!scoped_lines(&lines, bytes, size, error) || !lines_format(&lines, TITLE) ||
        !lines_title(&lines, "suite", &record->suite))
        return false;
    const char *line = lines_next(&lines);
    record->feed =
        line && !strncmp(line, "feed ", 5) ? sprof42_format_find(line + 5) : SPROF42_FORMAT_UNKNOWN;
    if (!record->feed)
        return parse_fail(error, lines.number, "expected \"feed\" and a format");
    while ((line = lines_next(&lines))) {
        record->decoded |= !strcmp(line, "decoded");
        if (!strncmp(line, "reads ", 6))
            record->formats |= 1U << sprof42_format_find(line + 6);
    }
    return true;
}

int record_open(const char *folder, struct record *record) {
    char *path = pool_format(scope, "%s/record", folder);
    return stored_load(path, "; expected a folder that --record wrote", record_parse, record);
}

int record_create(const char *folder) {
    if (mkdir(folder, 0777) && errno != EEXIST)
        return complain(EXIT_TROUBLE, "cannot create %s: %s", folder, strerror(errno));
    return EXIT_DONE;
}

int record_close(const char *folder, struct record record) {
    char *path = pool_format(scope, "%s/record", folder);
    struct text_buffer text;
    fprintf(text_open(&text), TITLE " 1\nsuite %u\nfeed %s\n%s", record.suite,
            sprof42_format_facts(record.feed)->name, record.decoded ? "decoded\n" : "");
    for (enum sprof42_format format = SPROF42_TEXT; sprof42_format_facts(format); format++)
        if (record.formats >> format & 1)
            fprintf(text.stream, "reads %s\n", sprof42_format_facts(format)->name);
    return stored_update(path, scoped_text(&text));
}

/* Only the last part of the id counts, so that the user's files may move. */
static char *path_of(const char *folder, const char *id, struct input in, const char *kind) {
    const char *slash = strrchr(id, '/');
    char name[81];
    snprintf(name, sizeof name, "%s", slash ? slash + 1 : id);
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at))
            *at = '-';
    return pool_format(scope, "%s/%s-%016" PRIx64 ".%s", folder, name, digest_of(in), kind);
}

static bool load(char *path, struct input *bytes) {
    int error = scoped_read(path, 0, bytes);
    if (error && error != ENOENT)
        worker_abort("cannot read %s: %s", path, strerror(error));
    return !error;
}

/* Removes the file if there are no bytes, which an earlier recording may have had. */
static void save(char *path, struct input bytes) {
    struct output output;
    file_unprotect(path);
    if (!bytes.data)
        unlink(path);
    else if (output_open(path, false, &output) ||
             (output_write(&output, bytes.data, bytes.size), output_commit(&output)))
        worker_abort("the record is incomplete");
}

bool recording_load(const char *folder, const char *id, struct input in, struct recording *out) {
    struct input mark;
    bool refused = load(path_of(folder, id, in, "refused"), &mark);
    load(path_of(folder, id, in, "reread"), &out->reread);
    return load(path_of(folder, id, in, "out"), &out->output) || refused;
}

void recording_save(const char *folder, const char *id, struct input in, struct recording made) {
    save(path_of(folder, id, in, "out"), made.output);
    save(path_of(folder, id, in, "reread"), made.reread);
    save(path_of(folder, id, in, "refused"), (struct input){.data = made.output.data ? NULL : ""});
}
