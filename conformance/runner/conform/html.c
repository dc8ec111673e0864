/* The matrix of rules against runs: one page, with no script and nothing to fetch. */
#include "runner/conform/table.h"
#include "support/escape.h"

#include <stdlib.h>
#include <string.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>Sample profile conformance</title>\n<style>\n"
    "body{font:14px/1.4 system-ui,sans-serif;margin:1.5em;color:#1c2026;background:#fff}\n"
    "h1{font-size:1.4em;margin:0 0 .3em}p{max-width:62em;margin:.5em 0}\n"
    "p span{padding:.15em .5em;white-space:nowrap;line-height:2}\n"
    "table{border-spacing:1px;font-size:12px;margin-top:1em}\n"
    "td{text-align:center;padding:3px;min-width:2.4em}\n"
    "th{background:#fff;font-weight:400;padding:3px 8px;text-align:left}\n"
    "tbody th{position:sticky;left:0;white-space:nowrap}\n"
    "thead th{position:sticky;top:0;z-index:1;vertical-align:bottom;font-weight:600;padding:4px}\n"
    "thead div{writing-mode:vertical-rl;rotate:180deg;margin:auto;max-height:16em}\n"
    "summary{cursor:pointer;font-weight:600}\n"
    ".rule p{white-space:normal;width:22em;font-weight:400}\n"
    ".input{display:none}tbody:has([open]) .input{display:table-row}\n"
    ".input th{padding-left:2em;color:#4a5260}.total th{font-weight:600}\n"
    ".n{background:#f0f1f3;color:#5b6370}.p{background:#d5efdc;color:#17592b}\n"
    ".r{background:#fdeeb3}.w{background:#f9bb8b}.c{background:#a82330;color:#fff}\n"
    "</style>\n</head>\n<body>\n<h1>Sample profile conformance</h1>\n"
    "<p>A column is one run of <code>sprof42 conform</code>. A cell counts the inputs of a rule "
    "that failed, in the colour of the gravest. Open a rule to see those inputs, and point at a "
    "cell for the kinds of failure.</p>\n"
    "<p><span class=\"p\">&#10003; all that ran passed</span> "
    "<span class=\"r\">refused a good input, or strayed from canonical form</span> "
    "<span class=\"w\">accepted a malformed input, or gave a wrong result</span> "
    "<span class=\"c\">crashed, hung or flooded</span> "
    "<span class=\"n\">&#8211; none ran</span></p>\n<table>\n";

/* From best to worst; each is the class of a cell. */
static const char grades[] = "nprwc";

static int grade_of(enum outcome outcome) {
    if (!outcome_fails(outcome))
        return outcome == OUTCOME_PASS;
    if (outcome <= OUTCOME_FLOOD)
        return 4;
    bool mild = outcome == OUTCOME_REJECTED || outcome == OUTCOME_BYTES ||
                (outcome >= OUTCOME_NONDETERMINISTIC && outcome <= OUTCOME_NONCANONICAL);
    return mild ? 2 : 3;
}

static void print_cell(FILE *stream, const struct table_row *rows, size_t count, size_t run) {
    size_t outcomes[OUTCOME_COUNT] = {0}, failures = 0;
    int grade = 0;
    for (size_t i = 0; i < count; i++) {
        enum outcome outcome = rows[i].outcomes[run];
        outcomes[outcome]++;
        failures += outcome_fails(outcome);
        grade = grade_of(outcome) > grade ? grade_of(outcome) : grade;
    }
    fprintf(stream, "<td class=%c", grades[grade]);
    if (!failures) {
        fputs(grade ? ">&#10003;" : ">&#8211;", stream);
        return;
    }
    const char *before = " title=\"";
    for (unsigned i = OUTCOME_PASS; i < OUTCOME_COUNT; i++) {
        if (outcomes[i]) {
            fprintf(stream, "%s%zu %s", before, outcomes[i], outcome_names[i]);
            before = ", ";
        }
    }
    fprintf(stream, "\">%zu", failures);
}

static void print_cells(FILE *stream, const struct table *table, const struct table_row *rows,
                        size_t count) {
    for (size_t run = 0; run < table->run_count; run++)
        print_cell(stream, rows, count, run);
    fputc('\n', stream);
}

static bool fails_anywhere(const struct table *table, const struct table_row *row) {
    for (size_t run = 0; run < table->run_count; run++)
        if (outcome_fails(row->outcomes[run]))
            return true;
    return false;
}

static void print_rule(FILE *stream, const struct table *table, const struct table_row *rows,
                       size_t count) {
    fputs("<tbody><tr class=rule><th scope=row><details><summary>", stream);
    escape_string(stream, ESCAPE_XML, strcmp(rows->rule, "-") ? rows->rule : "Other inputs");
    fputs("</summary><p>", stream);
    const struct sprof42_rule *rule = sprof42_rule_find(rows->rule);
    escape_string(stream, ESCAPE_XML, rule ? rule->statement : "");
    fprintf(stream, "</details><td>%zu", count);
    print_cells(stream, table, rows, count);
    for (const struct table_row *row = rows; row < rows + count; row++) {
        if (!fails_anywhere(table, row))
            continue;
        fputs("<tr class=input><th scope=row>", stream);
        escape_string(stream, ESCAPE_XML, row->id);
        fputs("<td>", stream);
        escape_string(stream, ESCAPE_XML, row->vector_class);
        print_cells(stream, table, row, 1);
    }
}

static void print_heading(FILE *stream, const struct table *table) {
    fputs("<thead><tr><th>Rule<th>Inputs", stream);
    for (size_t run = 0; run < table->run_count; run++) {
        fputs("<th scope=col><div>", stream);
        escape_string(stream, ESCAPE_XML, table->runs[run]);
        fputs("</div>", stream);
    }
    fputs("\n<tbody class=total><tr><th scope=row>Passed<td>", stream);
    for (size_t run = 0; run < table->run_count; run++) {
        size_t passed = 0;
        for (size_t i = 0; i < table->count; i++)
            passed += table->rows[i].outcomes[run] == OUTCOME_PASS;
        fprintf(stream, "<td>%zu", passed);
    }
    fprintf(stream, "\n<tr><th scope=row>Failed<td>%zu", table->count);
    print_cells(stream, table, table->rows, table->count);
}

static int compare_rules(const void *left, const void *right) {
    const struct table_row *a = left, *b = right;
    int order = strcmp(a->rule, b->rule);
    return order ? order : strcmp(a->id, b->id);
}

void table_print_html(FILE *stream, const struct table *table) {
    struct table_row *rows = must_allocate(table->count, sizeof *rows);
    for (size_t i = 0; i < table->count; i++)
        rows[i] = table->rows[i];
    qsort(rows, table->count, sizeof *rows, compare_rules);
    fputs(head, stream);
    print_heading(stream, table);
    for (size_t first = 0, end = 0; first < table->count; first = end) {
        while (end < table->count && !strcmp(rows[end].rule, rows[first].rule))
            end++;
        print_rule(stream, table, rows + first, end - first);
    }
    fputs("</table>\n</body>\n</html>\n", stream);
    free(rows);
}
