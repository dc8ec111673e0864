/* Holds the codec to the manifest, and the manifest to the rule table. Run it in the source root.
 *   test_vectors           every vector, then the coverage of the rules
 *   test_vectors RULE      only the vectors that break that rule
 *   test_vectors --rules   lists the rules, each with its class and whether a file can break it
 */
#include <sprof42.h>

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FOLDER "conformance/vectors/"
#define COUNT(array) (sizeof(array) / sizeof(array)[0])
#define BIT(format) (UINT32_C(1) << (format))

enum {
    MAX_RULES = 256,
    MAX_FILE = 1 << 17,
    CELL = 128,
};

struct row {
    char id[CELL], format[CELL], class_name[CELL], rule[CELL], place[CELL];
    char file[CELL], expected[CELL], features[CELL];
};

struct run {
    const struct row *row;
    const struct sprof42_rule *broken; /* NULL for a valid vector */
    bool found;
    char rules[4 * CELL];     /* all that its expectation names, each in quotes */
    bool reported[MAX_RULES]; /* by index in the rule table */
};

struct sides {
    uint32_t good, bad; /* formats */
};

/* Files at these limits would take from 500 kB to 4 GiB, so the limit comes down to the file. */
static const struct lowered {
    const char *rule, *file;
    uint64_t needed;
} lowered_limits[] = {
    {"LIMIT-NAME", "text/example.prof", 4},
    {"LIMIT-NAME", "raw101/example.bin", 4},
    {"LIMIT-NAME", "raw102/example.bin", 4},
    {"LIMIT-NAME", "raw103/example.bin", 4},
    {"LIMIT-NAME", "raw104/example.bin", 4},
    {"LIMIT-NAME", "gcov704/example.bin", 4},
    {"LIMIT-NAME", "gcov1/example.bin", 4},
    {"LIMIT-NAME", "gcov2/example.bin", 4},
    {"LIMIT-NAME", "gcov3/example.bin", 4},
    {"LIMIT-NAME", "gcov3/last-file-in-use.bin", 7}, /* a path */
    {"LIMIT-DEPTH", "text/recursive-inlining.prof", 2},
    {"LIMIT-INFLATED", "ext103/compressed.bin", 85 + 18 + 1 + 36 + 5},
    {"LIMIT-INFLATED", "ext104/compressed.bin", 85 + 18 + 1 + 36 + 5},
    {"LIMIT-INPUT", "raw102/example.bin", 64},
};

static int failures;

__attribute__((format(printf, 2, 3))) static void fail(const char *id, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("FAIL %s: ", id);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
    failures++;
}

static FILE *open_file(const char *name) {
    char path[2 * CELL];
    snprintf(path, sizeof path, FOLDER "%s", name);
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        perror(path);
        exit(2);
    }
    return stream;
}

/* A block of the exact size, so that a sanitizer sees any read past the end. */
static void *read_file(const char *name, size_t *size) {
    static char buffer[MAX_FILE];
    FILE *stream = open_file(name);
    *size = fread(buffer, 1, sizeof buffer, stream);
    fclose(stream);
    void *data = malloc(*size ? *size : 1);
    if (!data || *size == sizeof buffer) {
        fprintf(stderr, "%s is too large for a vector\n", name);
        exit(2);
    }
    return memcpy(data, buffer, *size);
}

static int gravity(enum sprof42_class rule_class) {
    switch (rule_class) {
    case SPROF42_CLASS_MALFORMED:
    case SPROF42_CLASS_INVALID:
    case SPROF42_CLASS_UNSUPPORTED:
        return 3;
    case SPROF42_CLASS_SUSPICIOUS:
        return 2;
    default:
        return rule_class == SPROF42_CLASS_NONCANONICAL;
    }
}

static void spell_place(const struct sprof42_finding *finding, char out[CELL]) {
    if (finding->place == SPROF42_PLACE_LINE)
        snprintf(out, CELL, "%" PRIu64 ":%" PRIu64, finding->line, finding->column);
    else if (finding->place == SPROF42_PLACE_OFFSET)
        snprintf(out, CELL, "0x%" PRIx64, finding->offset);
    else if (finding->place == SPROF42_PLACE_INFLATED)
        snprintf(out, CELL, "%" PRIu32 "+0x%" PRIx64, finding->section, finding->offset);
    else
        snprintf(out, CELL, "-");
}

static size_t index_of(const struct sprof42_rule *rule) {
    size_t index = 0;
    while (sprof42_rule_at(index) != rule)
        index++;
    return index;
}

/* The manifest has only the first rule that a vector breaks, and its expectation has them all. */
static void read_expected_rules(struct run *run) {
    char name[CELL + sizeof ".json"], line[sizeof run->rules];
    snprintf(name, sizeof name, "%s.json", run->row->id);
    FILE *stream = open_file(name);
    while (!run->rules[0] && fgets(line, sizeof line, stream)) {
        const char *list = strstr(line, "\"rules\": [");
        if (list)
            snprintf(run->rules, sizeof run->rules, "%.*s", (int)strcspn(list, "]"), list);
    }
    fclose(stream);
}

static bool is_expected(const struct run *run, const struct sprof42_rule *rule) {
    char quoted[CELL];
    snprintf(quoted, sizeof quoted, "\"%s\"", rule->id);
    return strstr(run->rules, quoted);
}

/* Beside the expected rules, a wrong label also shows as damage, a misplaced section is out of
 * order with several others, and an old dialect brings several notes. */
static bool may_accompany(const struct sprof42_rule *other, const struct sprof42_rule *broken) {
    if (strcmp(broken->id, "FILE-MISLABELLED") == 0)
        return true;
    if (other == broken)
        return gravity(broken->rule_class) < 3 || strcmp(broken->id, "SECTION-ORDER") == 0;
    return gravity(other->rule_class) < 2 &&
           gravity(other->rule_class) <= gravity(broken->rule_class);
}

static void on_finding(void *context, const struct sprof42_finding *finding) {
    struct run *run = context;
    char place[CELL];
    spell_place(finding, place);
    run->reported[index_of(finding->rule)] = true;
    if (run->broken && finding->rule != run->broken && is_expected(run, finding->rule))
        return;
    if (run->broken && finding->rule == run->broken && !run->found) {
        run->found = true;
        if (strcmp(run->row->place, "*") != 0 && strcmp(place, run->row->place) != 0)
            fail(run->row->id, "%s is at %s, expected %s: %s", finding->rule->id, place,
                 run->row->place, finding->message);
    } else if (!run->broken || !may_accompany(finding->rule, run->broken)) {
        fail(run->row->id, "unexpected %s at %s: %s", finding->rule->id, place, finding->message);
    }
}

static void on_difference(void *context, const struct sprof42_difference *difference) {
    const struct run *run = context;
    fail(run->row->id, "%s %s of %s is %" PRIu64 "%s, expected %" PRIu64 "%s", difference->what,
         difference->name, difference->function, difference->value[0],
         difference->present[0] ? "" : " (absent)", difference->value[1],
         difference->present[1] ? "" : " (absent)");
}

static void verify_meaning(struct run *run, const void *data, size_t size) {
    struct sprof42_options options = SPROF42_OPTIONS_INIT;
    options.context = run;
    struct sprof42_profile *actual = NULL, *expected = NULL;
    size_t expected_size;
    void *expected_data = read_file(run->row->expected, &expected_size);
    if (sprof42_decode(expected_data, expected_size, &options, NULL, &expected) != SPROF42_OK)
        fail(run->row->id, "%s does not conform", run->row->expected);
    options.tolerance = SPROF42_LOSSY;
    if (sprof42_decode(data, size, &options, NULL, &actual) != SPROF42_OK)
        fail(run->row->id, "cannot be decoded");
    uint64_t differences;
    if (actual && expected &&
        sprof42_diff(actual, expected, SPROF42_HASHED, &options, on_difference, &differences))
        fail(run->row->id, "cannot be compared");
    sprof42_profile_free(actual);
    sprof42_profile_free(expected);
    free(expected_data);
}

static void verify_features(const struct row *row, uint32_t features) {
    for (uint32_t bit = 1; bit <= SPROF42_TIMESTAMPS; bit <<= 1) {
        const char *name = sprof42_feature_name(bit);
        if (bit & (SPROF42_TOTALS | SPROF42_WIDE_DISCRIMINATORS)) /* no reader may lack these */
            continue;
        /* Text needs these for a metadata line even where the line means nothing. */
        bool spelt =
            strcmp(row->format, "text") == 0 && bit & (SPROF42_PROBES | SPROF42_ATTRIBUTES);
        if (strstr(row->features, name) ? !(features & bit) && !spelt : features & bit)
            fail(row->id, "the feature %s is %s", name, features & bit ? "not listed" : "absent");
    }
}

static enum sprof42_status verdict_of(const struct sprof42_rule *broken) {
    if (!broken || gravity(broken->rule_class) < 3)
        return SPROF42_OK;
    if (broken->rule_class == SPROF42_CLASS_UNSUPPORTED)
        return strncmp(broken->id, "LIMIT-", 6) ? SPROF42_UNSUPPORTED : SPROF42_LIMIT;
    return broken->rule_class == SPROF42_CLASS_INVALID ? SPROF42_INVALID : SPROF42_MALFORMED;
}

static enum sprof42_format verify(const struct row *row, const struct sprof42_rule *broken,
                                  struct sprof42_options options) {
    struct run run = {.row = row, .broken = broken};
    if (row->class_name[0])
        read_expected_rules(&run);
    options.context = &run;
    options.on_finding = on_finding;
    size_t size;
    void *data = read_file(row->file, &size);
    struct sprof42_info info;
    enum sprof42_status verdict = sprof42_check(data, size, &options, &info);
    if (verdict != verdict_of(broken))
        fail(row->id, "the verdict is \"%s\", expected \"%s\"", sprof42_status_text(verdict),
             sprof42_status_text(verdict_of(broken)));
    if (broken && !run.found)
        fail(row->id, "%s is not reported", broken->id);
    const struct sprof42_rule *rule;
    bool has_unsupported_part = false;
    for (size_t i = 0; (rule = sprof42_rule_at(i)); i++) {
        if (rule == broken || !is_expected(&run, rule))
            continue;
        has_unsupported_part |= rule->rule_class == SPROF42_CLASS_UNSUPPORTED;
        if (!run.reported[i])
            fail(row->id, "its further rule %s is missed", rule->id);
    }
    if (row->format[0] && info.format != sprof42_format_find(row->format))
        fail(row->id, "the format is %s", sprof42_format_facts(info.format)->name);
    if (strcmp(row->expected, "-") != 0 && !has_unsupported_part) {
        verify_meaning(&run, data, size);
        verify_features(row, info.features);
    }
    free(data);
    return info.format;
}

static struct sides *sides_of(const struct sprof42_rule *rule) {
    static struct sides sides[MAX_RULES];
    return &sides[index_of(rule)];
}

static void verify_row(const struct row *row, const char *only) {
    const struct sprof42_rule *rule = sprof42_rule_find(row->rule);
    bool valid = strcmp(row->class_name, "valid") == 0;
    if (only && (valid || strcmp(only, row->rule) != 0))
        return;
    if (!rule && !(valid && strcmp(row->rule, "-") == 0)) {
        fail(row->id, "there is no rule %s", row->rule);
        return;
    }
    if (!valid && strcmp(row->class_name, sprof42_class_name(rule->rule_class)) != 0)
        fail(row->id, "%s is not of class %s", rule->id, row->class_name);
    verify(row, valid ? NULL : rule, (struct sprof42_options)SPROF42_OPTIONS_INIT);

    uint32_t format = BIT(sprof42_format_find(row->format));
    if (!valid && !(rule->formats & format))
        fail(row->id, "by the rule table, no %s file can break %s", row->format, rule->id);
    if (!valid)
        sides_of(rule)->bad |= format;
    else if (rule) /* a file on the good side of a rule about unknown formats has a known one */
        sides_of(rule)->good |= format | BIT(SPROF42_FORMAT_UNKNOWN);
    /* Where no flag can excuse it, the largest discriminator earns the note DISC-WIDE. */
    if (strstr(row->id, "/discriminators-max"))
        sides_of(sprof42_rule_find("NUM-RANGE"))->good |= format;
}

static void verify_lowered(const struct lowered *test) {
    const struct sprof42_rule *rule = sprof42_rule_find(test->rule);
    struct row row = {.place = "*", .expected = "-"};
    snprintf(row.file, CELL, "%s", test->file);
    for (uint64_t limit = test->needed - 1; limit <= test->needed; limit++) {
        struct sprof42_options options = SPROF42_OPTIONS_INIT;
        options.max_input = strcmp(test->rule, "LIMIT-INPUT") ? 0 : limit;
        options.max_inflated = strcmp(test->rule, "LIMIT-INFLATED") ? 0 : limit;
        options.max_depth = strcmp(test->rule, "LIMIT-DEPTH") ? 0 : (uint32_t)limit;
        options.max_name = strcmp(test->rule, "LIMIT-NAME") ? 0 : (uint32_t)limit;
        snprintf(row.id, CELL, "%s with %s at %" PRIu64, test->file, test->rule, limit);
        if (limit < test->needed)
            sides_of(rule)->bad |= BIT(verify(&row, rule, options));
        else
            sides_of(rule)->good |= BIT(verify(&row, NULL, options));
    }
}

static void verify_coverage(void) {
    const struct sprof42_rule *rule;
    const struct sprof42_format_facts *facts;
    for (size_t i = 0; (rule = sprof42_rule_at(i)); i++) {
        for (unsigned format = 0; (facts = sprof42_format_facts(format)); format++) {
            if (rule->formats & ~sides_of(rule)->good & BIT(format))
                fail(rule->id, "no %s vector is on its good side", facts->name);
            if (rule->formats & ~sides_of(rule)->bad & BIT(format))
                fail(rule->id, "no %s vector breaks it", facts->name);
        }
    }
}

static void list_rules(void) {
    const struct sprof42_rule *rule;
    for (size_t i = 0; (rule = sprof42_rule_at(i)); i++) {
        bool by_file =
            rule->formats || strcmp(rule->id, "LIMIT-INPUT") == 0; /* before any format */
        printf("%s %s %s\n", rule->id, sprof42_class_name(rule->rule_class),
               by_file ? "file" : "no-file");
    }
}

int main(int argc, char **argv) {
    const char *only = argc > 1 ? argv[1] : NULL;
    if (only && strcmp(only, "--rules") == 0) {
        list_rules();
        return 0;
    }
    FILE *manifest = open_file("manifest.tsv");
    char line[10 * CELL];
    for (unsigned number = 1; fgets(line, sizeof line, manifest); number++) {
        struct row row;
        if (number <= 2)
            continue;
        if (sscanf(line, "%127s %127s %127s %127s %127s %127s %127s %127s", row.id, row.format,
                   row.class_name, row.rule, row.place, row.file, row.expected, row.features) == 8)
            verify_row(&row, only);
        else
            fail("manifest.tsv", "line %u has too few columns", number);
    }
    fclose(manifest);
    for (size_t i = 0; i < COUNT(lowered_limits); i++) {
        if (!only || strcmp(only, lowered_limits[i].rule) == 0)
            verify_lowered(&lowered_limits[i]);
    }
    if (!only)
        verify_coverage();
    return failures > 0;
}
