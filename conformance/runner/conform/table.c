#include "runner/conform/table.h"

#include "runner/stored/ids.h"
#include "support/escape.h"

#include <stdlib.h>
#include <string.h>

#define TITLE "# sprof42 results"
#define HEADER "id\tclass\trule"

static bool read_row(struct lines *lines, char *line, size_t run_count, struct table_row *row) {
    char *field[3 + TABLE_MAX_RUNS];
    if (!lines_fields(lines, line, field, 3 + run_count))
        return false;
    /* Any other byte would be printed escaped, and so sort elsewhere. */
    for (const char *at = field[0]; *at; at++)
        if (*at < ' ' || *at > '~')
            return parse_fail(lines->error, lines->number,
                              "found the id \"%.80s\", expected printable ASCII", field[0]);
    *row = (struct table_row){.id = field[0], .vector_class = field[1], .rule = field[2]};
    for (size_t run = 0; run < run_count; run++) {
        const char *name = field[3 + run];
        int outcome = strcmp(name, "-") ? name_index(outcome_names, name, strlen(name)) : 0;
        if (outcome < 0)
            return parse_fail(lines->error, lines->number,
                              "found \"%.80s\", expected an outcome, such as pass", name);
        row->outcomes[run] = (uint8_t)outcome;
    }
    return true;
}

bool table_parse(const char *bytes, size_t size, struct table *table, struct parse_error *error) {
    struct lines lines;
    bool opened = lines_open(&lines, bytes, size, error);
    *table = (struct table){.text = lines.text};
    if (!opened || !lines_format(&lines, TITLE))
        return false;
    char *line = lines_next(&lines);
    if (!line || strncmp(line, HEADER "\t", sizeof HEADER) != 0)
        return parse_fail(error, lines.number, "expected the columns id, class, rule and a run");
    for (line += sizeof HEADER; line && table->run_count < TABLE_MAX_RUNS;)
        table->runs[table->run_count++] = strsep(&line, "\t");
    if (line)
        return parse_fail(error, lines.number, "found more than %d runs", TABLE_MAX_RUNS);
    table->rows = calloc(lines.count, sizeof *table->rows);
    if (!table->rows)
        return parse_fail(error, 0, "out of memory");
    while ((line = lines_next(&lines)))
        if (!read_row(&lines, line, table->run_count, &table->rows[table->count++]))
            return false;
    const char *twice = sort_by_id(table->rows, table->count, sizeof *table->rows);
    return !twice || parse_fail(error, 0, "%.100s has two rows, expected one", twice);
}

void table_free(struct table *table) {
    free(table->text);
    free(table->rows);
}

bool table_join(struct table *into, const struct table *from) {
    if (into->run_count + from->run_count > TABLE_MAX_RUNS)
        return false;
    size_t sorted = into->count;
    into->rows = must_have(reallocarray(into->rows, sorted + from->count + 1, sizeof *into->rows));
    for (size_t i = 0; i < from->count; i++) {
        const struct table_row *source = &from->rows[i];
        struct table_row *row = find_by_id(source->id, into->rows, sorted, sizeof *row);
        if (!row) {
            row = &into->rows[into->count++];
            *row = *source;
            memset(row->outcomes, OUTCOME_SKIPPED, sizeof row->outcomes);
        }
        memcpy(row->outcomes + into->run_count, source->outcomes, from->run_count);
    }
    for (size_t run = 0; run < from->run_count; run++)
        into->runs[into->run_count++] = from->runs[run];
    sort_by_id(into->rows, into->count, sizeof *into->rows);
    return true;
}

static void print_field(FILE *stream, const char *text) {
    fputc('\t', stream);
    escape_string(stream, ESCAPE_TERMINAL, text);
}

void table_print(FILE *stream, const struct table *table) {
    fputs(TITLE " 1\n" HEADER, stream);
    for (size_t run = 0; run < table->run_count; run++)
        print_field(stream, table->runs[run]);
    fputc('\n', stream);
    for (const struct table_row *row = table->rows; row < table->rows + table->count; row++) {
        escape_string(stream, ESCAPE_TERMINAL, row->id);
        print_field(stream, row->vector_class);
        print_field(stream, row->rule);
        for (size_t run = 0; run < table->run_count; run++)
            print_field(stream, row->outcomes[run] ? outcome_names[row->outcomes[run]] : "-");
        fputc('\n', stream);
    }
}
