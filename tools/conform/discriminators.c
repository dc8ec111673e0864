#include "conform/discriminators.h"

#include "conform/judge.h"
#include "runner/stored/document.h"

#include <stdlib.h>
#include <string.h>

enum column {
    KIND,
    USE,
    RELEASES,
    VALUE,
    INDEX, /* this and all after it are the fields of a value */
    TYPE,
    ATTRIBUTES,
    FACTOR,
    BASE,
    DUPLICATION,
    COPY,
    PASSES,
    COLUMNS
};

#define LETTERS "abcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"

/* `open` and `close` make JSON of a cell. */
static const struct {
    const char *name, *characters, *open, *close;
} columns[COLUMNS] = {
    {"kind", LETTERS, "\"", "\""},   {"use", LETTERS, "", ""},   {"releases", DIGITS "-", "", ""},
    {"value", DIGITS, "", ""},       {"index", DIGITS, "", ""},  {"type", LETTERS, "\"", "\""},
    {"attributes", DIGITS, "", ""},  {"factor", DIGITS, "", ""}, {"base", DIGITS, "", ""},
    {"duplication", DIGITS, "", ""}, {"copy", DIGITS, "", ""},   {"passes", DIGITS ",", "[", "]"},
};

enum use {
    USE_BOTH,
    USE_DECODE,
    USE_REFUSED,
};

struct discriminator_row {
    char *cells[COLUMNS]; /* NULL where empty */
    enum use use;
    bool flow_sensitive;
    unsigned first, last; /* releases */
};

/* ---- The table ---- */

static bool read_row(struct lines *lines, char *line, struct discriminator_row *row) {
    static const char *const uses[] = {"both", "decode", "refused", NULL};
    if (!lines_fields(lines, line, row->cells, COLUMNS))
        return false;
    for (size_t i = 0; i < COLUMNS; i++) {
        const char *cell = row->cells[i];
        if (i >= VALUE && !strcmp(cell, "-"))
            row->cells[i] = NULL;
        else if (cell[strspn(cell, columns[i].characters)])
            return parse_fail(lines->error, lines->number, "found \"%.60s\", expected the %s", cell,
                              columns[i].name);
    }
    char *last = row->cells[RELEASES];
    row->first = small_number(strsep(&last, "-"));
    row->last = last ? small_number(last) : row->first;
    if (!row->first || row->last < row->first)
        return parse_fail(lines->error, lines->number, "expected releases such as 12-18");
    int use = name_index(uses, row->cells[USE], strlen(row->cells[USE]));
    if (use < 0 || (use == USE_REFUSED) != !row->cells[VALUE])
        return parse_fail(lines->error, lines->number,
                          "expected the use both or decode with a value, or refused without one");
    row->use = (enum use)use;
    row->flow_sensitive = !strcmp(row->cells[KIND], "fs");
    return true;
}

static bool read_header(struct lines *lines) {
    char *line = lines_next(lines), *names[COLUMNS];
    bool right = line && lines_fields(lines, line, names, COLUMNS);
    for (size_t i = 0; right && i < COLUMNS; i++)
        right = !strcmp(names[i], columns[i].name);
    return right || parse_fail(lines->error, lines->number,
                               "expected the column names, from kind to passes");
}

/* ---- Questions ---- */

static char *cell_as_json(const struct discriminator_row *row, size_t column) {
    const char *cell = row->cells[column];
    return cell ? pool_format(scope, "%s%s%s", columns[column].open, cell, columns[column].close)
                : NULL;
}

static void add_question(struct discriminators *table, const struct discriminator_row *row,
                         bool decode) {
    const char *operation = decode ? "decode" : "encode";
    struct text_buffer id, request;
    FILE *name = text_open(&id), *json = text_open(&request);
    fprintf(name, "%s/%s", operation, row->cells[KIND]);
    fprintf(json, "{\"operation\": \"%s\", \"release\": %u", operation, table->release);
    if (decode) {
        fprintf(name, "-%s", row->cells[VALUE]);
        fprintf(json, ", \"flow_sensitive\": %s, \"value\": %s",
                row->flow_sensitive ? "true" : "false", row->cells[VALUE]);
    } else {
        fprintf(json, ", \"kind\": \"%s\"", row->cells[KIND]);
    }
    for (size_t i = INDEX; !decode && i < COLUMNS; i++) {
        char *value = cell_as_json(row, i);
        if (value) {
            fprintf(name, "-%s", row->cells[i]);
            fprintf(json, ", \"%s\": %s", columns[i].name, value);
        }
    }
    fputs("}\n", json);
    char *bytes = scoped_text(&request);
    struct trial question = {scoped_text(&id),
                             SOURCE_QUESTION,
                             .recipe = row,
                             .file = {.data = bytes, .size = request.size},
                             .formats = UNKNOWN_FORMAT,
                             .simplest = !table->questions.count};
    POOL_ADD(scope, table->questions, question);
}

bool discriminators_parse(const char *bytes, size_t size, void *into, struct parse_error *error) {
    struct discriminators *table = into;
    unsigned release = table->release;
    struct lines lines;
    if (!scoped_lines(&lines, bytes, size, error) ||
        !lines_format(&lines, "# sprof42 discriminators") || !read_header(&lines))
        return false;
    table->rows = pool_allocate(scope, lines.count, sizeof *table->rows);
    for (char *line; (line = lines_next(&lines));) {
        struct discriminator_row *row = &table->rows[table->row_count++];
        if (!read_row(&lines, line, row))
            return false;
        if (!release && row->last > table->release)
            table->release = row->last;
    }
    for (size_t i = 0; i < table->row_count; i++) {
        const struct discriminator_row *row = &table->rows[i];
        if (table->release < row->first || table->release > row->last)
            continue;
        if (row->use != USE_REFUSED)
            add_question(table, row, true);
        if (row->use != USE_DECODE)
            add_question(table, row, false);
    }
    return table->questions.count ||
           parse_fail(error, 0, "no row is about release %u of LLVM", table->release);
}

int discriminators_load(struct run *run, unsigned release) {
    struct discriminators table = {.release = release};
    char *path = pool_format(scope, "%s/discriminators.tsv", suite_folder(run->settings));
    int status = stored_load(path, "", discriminators_parse, &table);
    run->questions.items = table.questions.items;
    run->questions.count = table.questions.count;
    return status;
}

/* ---- Answers ---- */

static bool matches(const struct json_node *answer, const struct discriminator_row *row,
                    size_t column, struct result *result) {
    struct json_node member = node_member(answer, columns[column].name);
    char *expected = cell_as_json(row, column);
    bool same = expected ? !strcmp(node_spelling(&member), expected) : !member.value;
    if (!same)
        result_set(result, OUTCOME_WRONG_VALUE, "%s: found %.60s, expected %s", member.key,
                   node_spelling(&member), expected ? expected : "nothing");
    return same;
}

static void judge_answer(struct trial *trial, struct input output) {
    const struct discriminator_row *row = trial->recipe;
    struct json_node answer;
    struct parse_error error;
    if (!document_parse(output.data, output.size, &answer, &error)) {
        judge_bad_json(&trial->result, &error);
    } else if (!strncmp(trial->id, "encode", strlen("encode"))) {
        matches(&answer, row, VALUE, &trial->result);
    } else {
        bool same = matches(&answer, row, KIND, &trial->result);
        for (size_t i = INDEX; same && i < COLUMNS; i++)
            same = matches(&answer, row, i, &trial->result);
    }
}

void judge_discriminators(const struct run *run, struct trial *trial,
                          const struct attempt *attempt) {
    const struct discriminator_row *row = trial->recipe;
    trial->result.outcome = OUTCOME_PASS;
    if (attempt->outcome != OUTCOME_PASS) {
        if (attempt->outcome != OUTCOME_REJECTED || row->use != USE_REFUSED)
            judge_ending(run, trial, attempt);
    } else if (row->use == USE_REFUSED) {
        result_set(&trial->result, OUTCOME_ACCEPTED, "exit 0 on fields that no value can hold");
    } else if (has_output(attempt, &trial->result)) {
        judge_answer(trial, attempt->output);
    }
}
