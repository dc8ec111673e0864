/* The runner's manifest, baselines, result tables, records and commands. What is printed from a
 * parsed file parses again, and prints the same. */
#include "parts.h"
#include "runner/compat/record.h"
#include "runner/conform/table.h"
#include "runner/process/words.h"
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
    baseline_free(&baseline);
    return parsed;
}

static bool reprint_table(const char *bytes, size_t size, FILE *out) {
    struct table table;
    struct parse_error error;
    bool parsed = explained(table_parse(bytes, size, &table, &error), &error);
    if (parsed) {
        struct capture page;
        table_print(out, &table);
        table_print_html(capture_start(&page), &table);
        capture_end(&page);
        REQUIRE(!strstr(page.text, "<injected"));
        free(page.text);
    }
    table_free(&table);
    return parsed;
}

static void require_fixed_point(bool (*reprint)(const char *, size_t, FILE *), const char *bytes,
                                size_t size) {
    struct capture first, second;
    bool parsed = reprint(bytes, size, capture_start(&first));
    capture_end(&first);
    if (parsed) {
        REQUIRE(reprint(first.text, first.size, capture_start(&second)));
        capture_end(&second);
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
    manifest_free(&manifest);
}

static void try_record(const char *bytes, size_t size) {
    struct record record;
    struct parse_error error;
    if (explained(record_parse(bytes, size, &record, &error), &error))
        REQUIRE(record.suite > 0 && record.feed != SPROF42_FORMAT_UNKNOWN);
}

static void try_words(const char *bytes, size_t size) {
    struct words words;
    struct parse_error error;
    if (explained(words_parse(bytes, size, &words, &error), &error)) {
        REQUIRE(words.count > 0 && !words.list[words.count]);
        for (size_t i = 0; i < words.count; i++) {
            char *word = words_fill(&words, i, "/a b", "/'");
            REQUIRE(!strstr(words.list[i], "{in}") || (words.has_in && strstr(word, "/a b")));
            free(word);
        }
        struct capture line;
        words_print(capture_start(&line), &words, "/a b", "/'");
        capture_end(&line);
        REQUIRE(!strpbrk(line.text, "\n\r\x1b"));
        free(line.text);
    }
    words_free(&words);
}

void fuzz_runner_files(const char *bytes, size_t size) {
    oracle_step("baseline");
    require_fixed_point(reprint_baseline, bytes, size);
    oracle_step("table");
    require_fixed_point(reprint_table, bytes, size);
    try_manifest(bytes, size);
    try_record(bytes, size);
    try_words(bytes, size);
}
