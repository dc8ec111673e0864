#include "runner/compat/record.h"

#include "runner/compat/digest.h"
#include "runner/process/pool.h"
#include "runner/process/subject.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TITLE "# sprof42 record"

static bool read_record(struct lines *lines, struct record *record) {
    if (!lines_format(lines, TITLE) || !lines_title(lines, "suite", &record->suite))
        return false;
    const char *line = lines_next(lines);
    record->feed =
        line && !strncmp(line, "feed ", 5) ? sprof42_format_find(line + 5) : SPROF42_FORMAT_UNKNOWN;
    if (!record->feed)
        return parse_fail(lines->error, lines->number, "expected \"feed\" and a format");
    line = lines_next(lines);
    record->decoded = line && !strcmp(line, "decoded");
    return true;
}

bool record_parse(const char *bytes, size_t size, struct record *record,
                  struct parse_error *error) {
    struct lines lines;
    bool good = lines_open(&lines, bytes, size, error) && read_record(&lines, record);
    free(lines.text);
    return good;
}

int record_open(const char *folder, struct record *record) {
    char *path = must_format("%s/record", folder);
    struct input bytes;
    struct parse_error error;
    int status = input_read(path, 0, &bytes);
    if (status)
        status = complain(EXIT_TROUBLE, "cannot read %s: %s; expected a folder that --record wrote",
                          path, strerror(status));
    else if (!record_parse(bytes.data, bytes.size, record, &error))
        status = parse_complain(path, &error);
    input_close(&bytes);
    free(path);
    return status;
}

int record_create(const char *folder) {
    if (mkdir(folder, 0777) && errno != EEXIST)
        return complain(EXIT_TROUBLE, "cannot create %s: %s", folder, strerror(errno));
    return EXIT_DONE;
}

int record_close(const char *folder, struct record record) {
    char *path = must_format("%s/record", folder);
    struct output output;
    int status = output_open(path, false, &output);
    if (!status) {
        fprintf(output.stream, TITLE " 1\nsuite %u\nfeed %s\n%s", record.suite,
                sprof42_format_facts(record.feed)->name, record.decoded ? "decoded\n" : "");
        status = output_commit(&output);
    }
    free(path);
    return status;
}

/* Only the last part of the id counts, so that the user's files may move. */
static char *path_of(const char *folder, const char *id, struct input in, const char *kind) {
    const char *slash = strrchr(id, '/');
    char name[81];
    snprintf(name, sizeof name, "%s", slash ? slash + 1 : id);
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at))
            *at = '-';
    return must_format("%s/%s-%016" PRIx64 ".%s", folder, name, digest_of(in), kind);
}

static bool load(char *path, struct input *bytes) {
    int error = input_read(path, 0, bytes);
    if (error && error != ENOENT)
        pool_abort("cannot read %s: %s", path, strerror(error));
    free(path);
    return !error;
}

/* Removes the file if there are no bytes, which an earlier recording may have had. */
static void save(char *path, struct input bytes) {
    struct output output;
    if (!bytes.data)
        unlink(path);
    else if (output_open(path, false, &output) ||
             (output_write(&output, bytes.data, bytes.size), output_commit(&output)))
        pool_abort("the record is incomplete");
    free(path);
}

bool recording_load(const char *folder, const char *id, struct input in, struct recording *out) {
    struct input mark;
    bool refused = load(path_of(folder, id, in, "refused"), &mark);
    input_close(&mark);
    load(path_of(folder, id, in, "reread"), &out->reread);
    return load(path_of(folder, id, in, "out"), &out->output) || refused;
}

void recording_save(const char *folder, const char *id, struct input in, struct recording made) {
    save(path_of(folder, id, in, "out"), made.output);
    save(path_of(folder, id, in, "reread"), made.reread);
    save(path_of(folder, id, in, "refused"), (struct input){.data = made.output.data ? NULL : ""});
}
