/* Command-line options. Every function here exits through usage_error() on a bad value. */
#ifndef SUPPORT_OPTIONS_H
#define SUPPORT_OPTIONS_H

#include <getopt.h>
#include <sprof42.h>

enum shared_option {
    OPTION_MAX_INPUT = 0x1000,
    OPTION_MAX_INFLATED,
    OPTION_MAX_DEPTH,
    OPTION_MAX_NAME,
    OPTION_MAX_REPEATS,
    OPTION_JOBS,
};

/* clang-format off */
/* The last rows of every option table. */
#define OPTIONS_END {"help", no_argument, NULL, 'h'}, {NULL, 0, NULL, 0}

/* Rows for a subcommand that reads profiles; pass what they yield to option_limit(). */
#define LIMIT_OPTIONS \
    {"max-input", required_argument, NULL, OPTION_MAX_INPUT}, \
    {"max-inflated", required_argument, NULL, OPTION_MAX_INFLATED}, \
    {"max-depth", required_argument, NULL, OPTION_MAX_DEPTH}, \
    {"max-name", required_argument, NULL, OPTION_MAX_NAME}, \
    {"max-repeats", required_argument, NULL, OPTION_MAX_REPEATS}, \
    {"jobs", required_argument, NULL, OPTION_JOBS}

#define LIMIT_HELP \
    "Limits (SIZE is in bytes, or ends in K, M or G):\n" \
    "  --max-input SIZE       of an input file (4G)\n" \
    "  --max-inflated SIZE    of its compressed sections together (100 times the file,\n" \
    "                         from 32M to 4G)\n" \
    "  --max-depth N          nested inlinees, and frames in a context (1000)\n" \
    "  --max-name SIZE        of a name (1M)\n" \
    "  --max-repeats N        findings of one rule before the rest fold into one (3)\n" \
    "  --jobs N               threads, which never change the output (the usable cores)\n"
/* clang-format on */

/* getopt_long() that also answers -h and --help with `help` and exits, and refuses unknown options.
 * A help that has an option with FEATURES is followed by their names. `letters` are the short
 * options, such as "o:" or "". Returns -1 at the end. */
int option_next(int argc, char **argv, const char *letters, const struct option *table,
                const char *help);
/* After the options: requires exactly `count` operands, called `what`, and returns the first. */
char **option_operands(int argc, char **argv, int count, const char *what);

/* The library's defaults, with a random hash seed. */
struct sprof42_options options_default(void);
/* If `option` is one of LIMIT_OPTIONS, stores `optarg` and returns true. */
bool option_limit(int option, struct sprof42_options *options);

enum {
    OPTION_ITEM_SIZE = 128
};
/* Takes the next item of a comma-separated value; false at the end. A long item is cut. */
bool option_item(const char **list, char item[OPTION_ITEM_SIZE]);

/* In these, `name` is the option as the user knows it, such as "--top". */

/* Decimal, or hexadecimal after 0x, from `min` to `max`. */
uint64_t option_number(const char *name, const char *text, uint64_t min, uint64_t max);
/* From 1 to `max`, with an optional K, M or G. */
uint64_t option_size(const char *name, const char *text, uint64_t max);
/* From 0 to 100, with an optional fraction and %. */
double option_percentage(const char *name, const char *text);
/* The index of `text` among `choices`, which end with NULL. */
int option_choice(const char *name, const char *text, const char *const *choices);
enum sprof42_format option_writable_format(const char *name, const char *text);
/* A comma-separated list, as bits `1 << format`. */
uint32_t option_formats(const char *name, const char *text);
/* A comma-separated list of features, as their bits. `other` is NULL, or a word for bit 31. */
uint32_t option_feature_bits(const char *name, const char *text, const char *other);
/* The value of --for. Exits with EXIT_NO_VERDICT for a release that was never run. */
const struct sprof42_consumer *option_consumer(const char *text);

#endif
