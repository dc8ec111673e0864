#include "runner/conform/matrix.h"

#include "runner/conform/html.h"
#include "runner/run/trials.h"

#include <stdlib.h>
#include <string.h>

struct results {
    struct table table;
    struct notes notes;
};

/* The notes on NAME.tsv, if there are any, are NAME.notes.json. */
static int load_notes(const char *path, struct results *results) {
    const char *suffix = strrchr(path, '.');
    if (!suffix || strcmp(suffix, ".tsv") != 0)
        return EXIT_DONE;
    char *beside = must_format("%.*s.notes.json", (int)(suffix - path), path);
    int status = notes_load(beside, false, &results->notes);
    for (size_t run = 0; !status && run < results->table.run_count; run++)
        notes_describe(&results->notes, &results->table.runs[run]);
    free(beside);
    return status;
}

static int load_results(const char *path, struct results *results) {
    struct input bytes;
    struct parse_error error;
    int status = input_open(path, 0, &bytes);
    if (!status && !(document_is_json(bytes.data, bytes.size) ? report_parse : table_parse)(
                       bytes.data, bytes.size, &results->table, &error))
        status = parse_complain(path, &error);
    input_close(&bytes);
    return status ? status : load_notes(path, results);
}

/* Without a suite the page only lacks its vectors, so one that was not asked for may be missing. */
static int load_references(const struct settings *settings, struct references *references) {
    char *notes = installed_path(INSTALLED_NOTES);
    char *manifest = must_format("%s/manifest.tsv", references->suite);
    struct input bytes = {0};
    struct parse_error error;
    int status = notes_load(notes, false, &references->llvm);
    if (!status && settings->suite)
        status = input_open(manifest, 0, &bytes);
    else if (!status && input_read(manifest, 0, &bytes))
        bytes = (struct input){0};
    if (!status && bytes.data &&
        !manifest_parse(bytes.data, bytes.size, &references->manifest, &error))
        status = parse_complain(manifest, &error);
    input_close(&bytes);
    free(manifest);
    free(notes);
    return status;
}

static int write_table(const struct settings *settings, const struct table *table) {
    bool html = settings->report != REPORT_TSV;
    char *suite = suite_folder(settings);
    struct references references = {.suite = suite};
    struct output output;
    int status = html ? load_references(settings, &references) : EXIT_DONE;
    if (!status)
        status = output_open(settings->report_path, false, &output);
    if (!status) {
        if (html)
            html_print(output.stream, table, &references);
        else
            table_print(output.stream, table);
        status = output_commit(&output);
    }
    notes_free(&references.llvm);
    manifest_free(&references.manifest);
    free(suite);
    return status;
}

int matrix_write(const struct settings *settings, char **paths, size_t count) {
    struct table joined = {0};
    struct results *results = must_allocate(count, sizeof *results);
    int status = EXIT_DONE;
    for (size_t i = 0; !status && i < count; i++) {
        status = load_results(paths[i], &results[i]);
        if (!status && !table_join(&joined, &results[i].table))
            status = complain(EXIT_TROUBLE, "%s: a matrix has at most %d runs", paths[i],
                              TABLE_MAX_RUNS);
    }
    if (!status)
        status = write_table(settings, &joined);
    for (size_t i = 0; i < count; i++) {
        table_free(&results[i].table);
        notes_free(&results[i].notes);
    }
    free(results);
    table_free(&joined);
    return status;
}
