/* The runner's manifest, baselines, result tables, records, approvals, commands and JSON. What is
 * printed from a parsed file parses again, and prints the same. */
#include "compat/approvals.h"
#include "compat/record.h"
#include "conform/discriminators.h"
#include "conform/expectation.h"
#include "parts.h"
#include "runner/process/words.h"
#include "runner/report/html.h"
#include "runner/stored/baseline.h"
#include "runner/stored/manifest.h"

#include <stdlib.h>
#include <string.h>

static bool explained(bool parsed, const struct parse_error *error) {
    REQUIRE(parsed || (*error->message && memchr(error->message, 0, sizeof error->message)));
    return parsed;
}

static bool reprint_baseline(const char *bytes, size_t size, FILE *out) {
    struct baseline baseline;
    struct parse_error error;
    bool parsed = explained(baseline_parse(bytes, size, &baseline, &error), &error);
    if (parsed)
        baseline_print(out, &baseline);
    return parsed;
}

static void try_page(const struct run_table *table, struct notes notes) {
    struct text_buffer page;
    html_print(text_open(&page), table, &(struct references){.llvm = notes});
    text_close(&page);
    REQUIRE(!strstr(page.text, "<injected"));
    free(page.text);
}

static bool reprint_table(const char *bytes, size_t size, FILE *out) {
    struct run_table table;
    struct parse_error error;
    bool parsed = explained(table_parse(bytes, size, &table, &error), &error);
    if (parsed) {
        table_print(out, &table);
        try_page(&table, (struct notes){0});
    }
    return parsed;
}

static void require_fixed_point(bool (*reprint)(const char *, size_t, FILE *), const char *bytes,
                                size_t size) {
    struct text_buffer first, second;
    bool parsed = reprint(bytes, size, text_open(&first));
    text_close(&first);
    if (parsed) {
        REQUIRE(reprint(first.text, first.size, text_open(&second)));
        text_close(&second);
        REQUIRE(strcmp(first.text, second.text) == 0);
        free(second.text);
    }
    free(first.text);
}

static void try_manifest(const char *bytes, size_t size) {
    struct manifest manifest;
    struct parse_error error;
    if (explained(manifest_parse(bytes, size, &manifest, &error), &error))
        for (size_t i = 0; i < manifest.count; i++) {
            const struct vector *vector = &manifest.vectors[i];
            REQUIRE(i == 0 || strcmp(vector[-1].id, vector->id) < 0);
            REQUIRE(*vector->file && (vector->vector_class > VECTOR_INVALID || vector->expected));
        }
}

static void try_record(const char *bytes, size_t size) {
    struct record record;
    struct parse_error error;
    if (explained(record_parse(bytes, size, &record, &error), &error))
        REQUIRE(record.suite > 0 && record.feed != SPROF42_FORMAT_UNKNOWN);
}

static void try_approvals(const char *bytes, size_t size) {
    struct approvals approvals;
    struct parse_error error;
    if (explained(approvals_parse(bytes, size, &approvals, &error), &error) && approvals.count) {
        const char *last = approvals.lines[approvals.count - 1];
        REQUIRE(!strpbrk(last, "#\r\n") && last[strlen(last) - 1] == ']');
        REQUIRE(approvals_have(&approvals, last) && approvals_resemble(&approvals, last));
    }
}

/* MemorySanitizer raises false alarms inside the system's json-c. */
#ifdef SPROF42_MEMORY_SANITIZER
#define JSON_CAN_RUN false
#else
#define JSON_CAN_RUN true
#endif

/* One document can be both a report and the notes on it. */
static void try_report(const char *bytes, size_t size) {
    struct run_table table;
    struct notes notes;
    struct parse_error error;
    explained(notes_parse(bytes, size, &notes, &error), &error);
    if (explained(report_parse(bytes, size, &table, &error), &error)) {
        notes_describe(&notes, &table.runs[0]);
        notes_formats(&notes, table.runs[0].name);
        try_page(&table, notes);
    }
}

static void try_expectation(const char *bytes, size_t size) {
    struct expectation expectation;
    struct parse_error error;
    struct json_node root;
    bool is_json = explained(document_parse(bytes, size, &root, &error), &error);
    if (explained(expectation_parse(bytes, size, &expectation, &error), &error))
        REQUIRE(is_json && (expectation.profile || expectation.verdict != VERDICT_CONFORMS));
    else
        REQUIRE(!expectation.profile);
}

static void try_discriminators(const char *bytes, size_t size) {
    struct discriminators table = {0};
    struct parse_error error;
    if (explained(discriminators_parse(bytes, size, &table, &error), &error))
        REQUIRE(table.questions.count > 0 && table.questions.count <= 2 * table.row_count);
}

static void try_words(const char *bytes, size_t size) {
    struct words words;
    struct parse_error error;
    if (explained(words_parse(bytes, size, &words, &error), &error)) {
        REQUIRE(words.count > 0 && !words.list[words.count]);
        for (size_t i = 0; i < words.count; i++) {
            char *word = words_fill(&words, i, "/a b", "/'");
            REQUIRE(!strstr(words.list[i], "{in}") || (words.has_in && strstr(word, "/a b")));
        }
        REQUIRE(!strpbrk(words_line(&words, "/a b", "/'"), "\n\r\x1b"));
    }
}

void fuzz_runner_files(const char *bytes, size_t size) {
    scope_begin();
    oracle_step("baseline");
    require_fixed_point(reprint_baseline, bytes, size);
    oracle_step("table");
    require_fixed_point(reprint_table, bytes, size);
    try_manifest(bytes, size);
    try_record(bytes, size);
    try_approvals(bytes, size);
    try_words(bytes, size);
    if (JSON_CAN_RUN) {
        try_report(bytes, size);
        try_expectation(bytes, size);
    }
    try_discriminators(bytes, size);
    scope_end();
}
