#include "conform/tasks.h"

#include "runner/report/html.h"

#include <string.h>

struct results {
    struct run_table table;
    struct notes notes;
};

/* The notes on NAME.tsv, if there are any, are NAME.notes.json. */
static int load_notes(const char *path, struct results *results) {
    const char *suffix = strrchr(path, '.');
    if (!suffix || strcmp(suffix, ".tsv") != 0)
        return EXIT_DONE;
    char *beside = pool_format(scope, "%.*s.notes.json", (int)(suffix - path), path);
    int status = stored_load(beside, NULL, notes_parse, &results->notes);
    for (size_t run = 0; !status && run < results->table.run_count; run++)
        notes_describe(&results->notes, &results->table.runs[run]);
    return status;
}

static bool read_results(const char *bytes, size_t size, void *into, struct parse_error *error) {
    return (document_is_json(bytes, size) ? report_parse : table_parse)(bytes, size, into, error);
}

static int write_table(const struct settings *settings, const struct run_table *table) {
    struct text_buffer text;
    if (settings->report == REPORT_TSV) {
        table_print(text_open(&text), table);
    } else {
        struct references references;
        int status = references_load(suite_folder(settings), settings->suite, &references);
        if (status)
            return status;
        html_print(text_open(&text), table, &references);
    }
    return stored_save(settings->report_path, scoped_text(&text));
}

int matrix_write(const struct settings *settings, char **paths, size_t count) {
    struct run_table joined = {0};
    struct results *results = pool_allocate(scope, count, sizeof *results);
    int status = EXIT_DONE;
    for (size_t i = 0; !status && i < count; i++) {
        status = stored_load(paths[i], "", read_results, &results[i].table);
        if (!status)
            status = load_notes(paths[i], &results[i]);
        if (!status && !table_join(&joined, &results[i].table))
            status = complain(EXIT_TROUBLE, "%s: a matrix has at most %d runs", paths[i],
                              TABLE_MAX_RUNS);
    }
    return status ? status : write_table(settings, &joined);
}
