#include "support/options.h"

#include "support/describe.h"
#include "support/exit.h"
#include "support/memory.h"
#include "support/parallel.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_JOBS = 1024
};

int option_next(int argc, char **argv, const char *letters, const struct option *table,
                const char *help) {
    char all_letters[64];
    snprintf(all_letters, sizeof all_letters, ":h%s", letters);
    opterr = 0;
    int option = getopt_long(argc, argv, all_letters, table, NULL);
    if (option == 'h') {
        fputs(help, stdout);
        if (strstr(help, " FEATURES  ")) {
            fputs("\nFeatures: ", stdout);
            print_features(stdout, UINT32_MAX);
            putchar('\n');
        }
        exit(fflush(stdout) ? EXIT_TROUBLE : EXIT_DONE);
    }
    if (option == ':')
        usage_error("%s needs a value", argv[optind - 1]);
    if (option != '?')
        return option;
    if (!optopt)
        usage_error("unknown option %s", argv[optind - 1]);
    if (strncmp(argv[optind - 1], "--", 2) == 0 && strchr(argv[optind - 1], '='))
        for (; table->name; table++)
            if (table->val == optopt && table->has_arg == no_argument)
                usage_error("--%s takes no value", table->name);
    usage_error("unknown option -%c", optopt);
}

char **option_operands(int argc, char **argv, int count, const char *what) {
    if (argc - optind < count)
        usage_error("expected %s", what);
    if (argc - optind > count)
        usage_error("unexpected argument %s; expected %s", argv[optind + count], what);
    return argv + optind;
}

struct sprof42_options options_default(void) {
    struct sprof42_options options = SPROF42_OPTIONS_INIT;
    options.reallocate = memory_reallocate;
    options.start_task = thread_start;
    options.finish_task = thread_finish;
    /* On failure the seed stays 0, and the library picks one. */
    (void)!getentropy(&options.hash_seed, sizeof options.hash_seed);
    return options;
}

bool option_limit(int option, struct sprof42_options *options) {
    switch (option) {
    case OPTION_MAX_INPUT:
        options->max_input = option_size("--max-input", optarg, UINT64_MAX);
        return true;
    case OPTION_MAX_INFLATED:
        options->max_inflated = option_size("--max-inflated", optarg, UINT64_MAX);
        return true;
    case OPTION_MAX_DEPTH:
        options->max_depth = (uint32_t)option_number("--max-depth", optarg, 1, UINT32_MAX);
        return true;
    case OPTION_MAX_NAME:
        options->max_name = (uint32_t)option_size("--max-name", optarg, UINT32_MAX);
        return true;
    case OPTION_MAX_REPEATS:
        options->max_repeats = option_number("--max-repeats", optarg, 1, UINT64_MAX);
        return true;
    case OPTION_JOBS:
        jobs_allow((unsigned)option_number("--jobs", optarg, 1, MOST_JOBS));
        return true;
    default:
        return false;
    }
}

/* Returns what follows the number, or NULL if there is none that fits 64 bits. */
static const char *leading_number(const char *text, uint64_t *value) {
    char *end;
    errno = 0;
    *value = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    return isdigit((unsigned char)text[0]) && !errno ? end : NULL;
}

uint64_t option_number(const char *name, const char *text, uint64_t min, uint64_t max) {
    uint64_t value;
    const char *rest = leading_number(text, &value);
    if (!rest || *rest || value < min || value > max)
        usage_error("%s: expected a whole number from %" PRIu64 " to %" PRIu64 ", found '%s'", name,
                    min, max, text);
    return value;
}

uint64_t option_size(const char *name, const char *text, uint64_t max) {
    static const char units[] = "KMG";
    uint64_t value;
    const char *rest = leading_number(text, &value);
    const char *unit = rest && *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    int shift = unit ? 10 * (int)(unit + 1 - units) : 0;
    if (!rest || rest[unit ? 1 : 0] || !value || value > max >> shift)
        usage_error("%s: expected from 1 to %" PRIu64 " bytes, such as 4096 or 64M, found '%s'",
                    name, max, text);
    return value << shift;
}

double option_percentage(const char *name, const char *text) {
    char *end;
    double value = strtod(text, &end);
    bool plain = end > text && end == text + strspn(text, "0123456789.");
    if (!plain || (*end && strcmp(end, "%") != 0) || value > 100)
        usage_error("%s: expected a percentage from 0 to 100, found '%s'", name, text);
    return value;
}

/* The list, which is NULL at first, with one more word. */
static char *with_word(const char *list, const char *word) {
    return pool_format(&command_pool, "%s%s%s", list ? list : "", list ? ", " : "", word);
}

int option_choice(const char *name, const char *text, const char *const *choices) {
    const char *known = NULL;
    for (int i = 0; choices[i]; i++) {
        if (strcmp(text, choices[i]) == 0)
            return i;
        known = with_word(known, choices[i]);
    }
    usage_error("%s: found '%s', expected one of %s", name, text, known);
}

static enum sprof42_format format_named(const char *name, const char *text, bool to_write) {
    const char *known = NULL;
    const struct sprof42_format_facts *facts;
    for (enum sprof42_format f = SPROF42_TEXT; (facts = sprof42_format_facts(f)); f++) {
        if (to_write && !facts->writable)
            continue;
        if (strcmp(text, facts->name) == 0)
            return f;
        known = with_word(known, facts->name);
    }
    usage_error("%s: %s format '%s', expected one of %s", name,
                to_write ? "cannot write the" : "unknown", text, known);
}

enum sprof42_format option_writable_format(const char *name, const char *text) {
    return format_named(name, text, true);
}

bool option_item(const char **list, char item[OPTION_ITEM_SIZE]) {
    if (!*list)
        return false;
    size_t length = strcspn(*list, ",");
    snprintf(item, OPTION_ITEM_SIZE, "%.*s", (int)length, *list);
    *list = (*list)[length] ? *list + length + 1 : NULL;
    return true;
}

uint32_t option_formats(const char *name, const char *text) {
    uint32_t formats = 0;
    for (char item[OPTION_ITEM_SIZE]; option_item(&text, item);)
        formats |= 1U << format_named(name, item, false);
    return formats;
}

uint32_t option_feature_bits(const char *name, const char *text, const char *other) {
    const char *names[34] = {other};
    for (unsigned i = 0; i < 32; i++)
        names[i + 1] = sprof42_feature_name(1U << i);
    uint32_t bits = 0;
    for (char item[OPTION_ITEM_SIZE]; option_item(&text, item);) {
        int choice = option_choice(name, item, names + !other) + !other;
        bits |= 1U << (choice ? choice - 1 : 31);
    }
    return bits;
}

const struct sprof42_consumer *option_consumer(const char *text) {
    const struct sprof42_consumer *consumer;
    enum sprof42_status status = sprof42_consumer_find(text, &consumer);
    if (status == SPROF42_OK)
        return consumer;
    if (status != SPROF42_UNSUPPORTED)
        usage_error("--for: found '%s', expected llvm-N or gcc-N, such as llvm-22", text);
    const char *known = NULL;
    for (size_t i = 0; (consumer = sprof42_consumer_at(i)); i++)
        known = with_word(known, consumer->name);
    exit(complain(EXIT_NO_VERDICT, "no verdict for %s, which was never run; known releases are %s",
                  text, known));
}
