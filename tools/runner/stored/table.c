#include "runner/stored/table.h"

#include "runner/stored/document.h"
#include "runner/stored/ids.h"
#include "support/escape.h"

#include <fnmatch.h>
#include <string.h>

#define TITLE "# sprof42 results"
#define HEADER "id\tclass\trule"

/* Any other byte in an id would be printed escaped, and so sort elsewhere. */
static bool is_printable(const char *id) {
    const char *at = id;
    while (*at >= ' ' && *at <= '~')
        at++;
    return at > id && !*at;
}

static bool sort_rows(struct run_table *table, struct parse_error *error) {
    const char *twice = sort_by_id(table->rows, table->count, sizeof *table->rows);
    return !twice || parse_fail(error, 0, "%.100s has two rows, expected one", twice);
}

size_t table_short_name(const struct table_run *run) {
    const char *space = strrchr(run->name, ' ');
    bool suffixed = space && space > run->name && !strcmp(space + 1, mode_names[run->mode]);
    return suffixed ? (size_t)(space - run->name) : strlen(run->name);
}

/* ---- The stored table ---- */

/* The inputs that a run had tell its mode. A checker has those of a reader, so its name says so. */
static enum mode mode_of(const struct run_table *table, size_t run) {
    struct table_run checker = {.name = table->runs[run].name, .mode = MODE_CHECKER};
    if (checker.name[table_short_name(&checker)])
        return MODE_CHECKER;
    bool vectors = false, profiles = false;
    for (const struct table_row *row = table->rows; row < table->rows + table->count; row++) {
        if (row->outcomes[run] == OUTCOME_SKIPPED)
            continue;
        if (row->outcomes[run] >= OUTCOME_MEANING)
            return MODE_COMPAT;
        if (!fnmatch("decode/*", row->id, 0) || !fnmatch("encode/*", row->id, 0))
            return MODE_DISCRIMINATORS;
        if (!fnmatch("*/few-functions", row->id, 0))
            return MODE_COMPILER;
        if (!fnmatch("from-*", row->id, 0))
            return MODE_PRODUCER;
        *(strcmp(row->vector_class, "-") ? &vectors : &profiles) = true;
    }
    if (!profiles)
        return MODE_READER;
    return vectors ? MODE_COMPAT : MODE_WRITER;
}

static bool read_row(struct lines *lines, char *line, size_t run_count, struct table_row *row) {
    char *field[3 + TABLE_MAX_RUNS];
    if (!lines_fields(lines, line, field, 3 + run_count))
        return false;
    if (!is_printable(field[0]))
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

bool table_parse(const char *bytes, size_t size, struct run_table *table,
                 struct parse_error *error) {
    struct lines lines;
    *table = (struct run_table){0};
    if (!scoped_lines(&lines, bytes, size, error) || !lines_format(&lines, TITLE))
        return false;
    char *line = lines_next(&lines);
    if (!line || strncmp(line, HEADER "\t", sizeof HEADER) != 0)
        return parse_fail(error, lines.number, "expected the columns id, class, rule and a run");
    for (line += sizeof HEADER; line && table->run_count < TABLE_MAX_RUNS;)
        table->runs[table->run_count++].name = strsep(&line, "\t");
    if (line)
        return parse_fail(error, lines.number, "found more than %d runs", TABLE_MAX_RUNS);
    table->rows = pool_allocate(scope, lines.count, sizeof *table->rows);
    while ((line = lines_next(&lines)))
        if (!read_row(&lines, line, table->run_count, &table->rows[table->count++]))
            return false;
    for (size_t run = 0; run < table->run_count; run++)
        table->runs[run].mode = mode_of(table, run);
    return sort_rows(table, error);
}

/* ---- A JSON report ---- */

static const char *optional_text(const struct json_node *owner, const char *key,
                                 const char *otherwise) {
    return node_member(owner, key).value ? member_text(owner, key) : otherwise;
}

static void read_result(const struct json_node *result, struct table_row *row) {
    struct json_node id = node_member(result, "id");
    row->id = node_text(&id);
    if (!is_printable(row->id))
        node_fail(&id, "printable ASCII");
    row->outcomes[0] =
        (uint8_t)member_choice(result, "outcome", outcome_names, "an outcome, such as pass");
    row->vector_class = optional_text(result, "class", "-");
    bool is_vector = strcmp(row->vector_class, "-") != 0;
    row->rule = is_vector ? optional_text(result, "rule", "-") : "-";
    row->output_rule = is_vector ? NULL : optional_text(result, "rule", NULL);
    /* A message starts with the outcome. */
    const char *colon = strstr(optional_text(result, "message", ""), ": ");
    row->message = colon ? colon + 2 : NULL;
}

static void read_report(const struct json_node *root, struct run_table *table) {
    struct table_run *run = &table->runs[table->run_count++];
    struct json_node name = node_member(root, "name");
    run->name = node_text(&name);
    if (!*run->name)
        node_fail(&name, "the subject's name");
    run->mode = (enum mode)member_choice(root, "mode", mode_names, "a mode, such as reader");
    run->suite = member_number(root, "suite", 1, UINT32_MAX);
    run->command = optional_text(root, "command", NULL);
    struct json_node results = node_member(root, "results");
    size_t count = node_length(&results);
    table->rows = pool_allocate(scope, count, sizeof *table->rows);
    for (; table->count < count && node_ok(root); table->count++) {
        struct json_node result = node_element(&results, table->count);
        read_result(&result, &table->rows[table->count]);
    }
}

bool report_parse(const char *bytes, size_t size, struct run_table *table,
                  struct parse_error *error) {
    struct json_node root;
    *table = (struct run_table){0};
    if (document_parse(bytes, size, &root, error))
        read_report(&root, table);
    return node_ok(&root) && sort_rows(table, error);
}

/* ---- Joining and printing ---- */

bool table_join(struct run_table *into, const struct run_table *from) {
    if (into->run_count + from->run_count > TABLE_MAX_RUNS)
        return false;
    size_t sorted = into->count;
    into->rows = pool_resize(scope, into->rows, sorted + from->count, sizeof *into->rows);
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
    for (size_t run = 0; run < from->run_count; run++) {
        into->runs[into->run_count] = from->runs[run];
        into->runs[into->run_count++].source = from;
    }
    sort_by_id(into->rows, into->count, sizeof *into->rows);
    return true;
}

static void print_field(FILE *stream, const char *text) {
    fputc('\t', stream);
    escape_string(stream, ESCAPE_TERMINAL, text);
}

void table_print(FILE *stream, const struct run_table *table) {
    fputs(TITLE " 1\n" HEADER, stream);
    for (const struct table_run *run = table->runs; run < table->runs + table->run_count; run++) {
        print_field(stream, run->name);
        if (run->mode == MODE_CHECKER && !run->name[table_short_name(run)])
            fputs(" checker", stream);
    }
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
