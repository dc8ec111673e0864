#include "runner/stored/baseline.h"

#include "runner/stored/ids.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define TITLE "# sprof42 baseline"

const char *const mode_names[] = {"reader",         "writer",   "compat",   "checker",
                                  "discriminators", "producer", "compiler", NULL};

/* The next word of *rest, or NULL where the line ends or a comment starts. */
static char *next_word(char **rest) {
    if (!*rest)
        return NULL;
    *rest += strspn(*rest, " \t");
    return **rest && **rest != '#' ? strsep(rest, " \t") : NULL;
}

static bool read_entry(struct lines *lines, char *line, struct known_failure *entry) {
    entry->id = next_word(&line);
    char *outcomes = next_word(&line);
    if (!outcomes)
        return parse_fail(lines->error, lines->number,
                          "found only \"%.80s\", expected an id and the kind of failure",
                          entry->id);
    while (outcomes) {
        const char *name = strsep(&outcomes, ",");
        int outcome = name_index(outcome_names, name, strlen(name));
        if (outcome <= OUTCOME_SKIPPED)
            return parse_fail(lines->error, lines->number,
                              "found \"%.80s\", expected a kind of failure, such as crash", name);
        entry->outcomes |= UINT32_C(1) << outcome;
    }
    const char *word = next_word(&line);
    if (word && strlen(word) == 16 && strspn(word, "0123456789abcdef") == 16) {
        entry->digest = strtoull(word, NULL, 16);
        word = next_word(&line);
    }
    entry->comment = line && *line ? line : NULL;
    return !word || parse_fail(lines->error, lines->number,
                               "found \"%.80s\", expected a digest, a # or the line's end", word);
}

/* The next line that is no comment. Comments join the block at *above, which lies before them. */
static char *next_line(struct lines *lines, char **above) {
    char *line, *end = *above ? strchr(*above, '\0') : NULL;
    while ((line = lines_next(lines)) && *(line += strspn(line, " \t")) == '#') {
        size_t size = strlen(line);
        if (end)
            *end++ = '\n';
        else
            *above = end = line;
        end = (char *)memmove(end, line, size + 1) + size;
    }
    return line;
}

/* The value of the line "KEY VALUE" that must come next, or "". */
static const char *read_setting(struct lines *lines, const char *key, char **above) {
    char *line = next_line(lines, above);
    const char *found = next_word(&line);
    const char *value = next_word(&line);
    return value && !strcmp(found, key) && !next_word(&line) ? value : "";
}

bool baseline_parse(const char *bytes, size_t size, void *into, struct parse_error *error) {
    struct baseline *baseline = into;
    struct lines lines;
    *baseline = (struct baseline){0};
    if (!scoped_lines(&lines, bytes, size, error) || !lines_format(&lines, TITLE))
        return false;
    char *above = NULL;
    baseline->suite = small_number(read_setting(&lines, "suite", &above));
    if (!baseline->suite)
        return parse_fail(error, lines.number, "expected \"suite\" and the suite's version");
    const char *name = read_setting(&lines, "mode", &above);
    int mode = name_index(mode_names, name, strlen(name));
    if (mode < 0)
        return parse_fail(error, lines.number,
                          "expected \"mode\" and a mode, such as reader or compat");
    baseline->mode = (enum mode)mode;
    baseline->entries = pool_allocate(scope, lines.count, sizeof *baseline->entries);
    for (char *line; (line = next_line(&lines, &above)); above = NULL) {
        struct known_failure *entry = &baseline->entries[baseline->count++];
        entry->above = above;
        if (!read_entry(&lines, line, entry))
            return false;
    }
    baseline->below = above;
    const char *twice = sort_by_id(baseline->entries, baseline->count, sizeof *baseline->entries);
    return !twice || parse_fail(error, 0, "%.100s is listed twice, expected once", twice);
}

void outcomes_print(FILE *stream, uint32_t outcomes) {
    for (unsigned i = 0; i < OUTCOME_COUNT; i++)
        if (outcomes >> i & 1)
            fprintf(stream, "%s%s", outcome_names[i], outcomes >> i > 1 ? "," : "");
}

void baseline_print(FILE *stream, const struct baseline *baseline) {
    fprintf(stream, TITLE " 1\nsuite %u\nmode %s\n", baseline->suite, mode_names[baseline->mode]);
    for (size_t i = 0; i < baseline->count; i++) {
        const struct known_failure *entry = &baseline->entries[i];
        if (entry->above)
            fprintf(stream, "%s\n", entry->above);
        fprintf(stream, "%s ", entry->id);
        outcomes_print(stream, entry->outcomes);
        if (entry->digest)
            fprintf(stream, " %016" PRIx64, entry->digest);
        if (entry->comment)
            fprintf(stream, " %s", entry->comment);
        fputc('\n', stream);
    }
    if (baseline->below)
        fprintf(stream, "%s\n", baseline->below);
}
