#include "diff/drift.h"
#include "support/commands.h"
#include "support/describe.h"
#include "support/exit.h"
#include "support/findings.h"
#include "support/load.h"
#include "support/options.h"
#include "support/progress.h"

#include <inttypes.h>

static const char help[] =
    "usage: sprof42 diff A B [--ignore FEATURES | --similarity] [OPTION]...\n"
    "Compare two profiles by meaning, in any formats. A real name matches its MD5, and a count\n"
    "of 0 differs from an absent record. Exit 0, in silence, if they are equal.\n"
    "\n"
    "  --ignore FEATURES      leave these out, such as totals,symbols\n"
    "  --json                 print one JSON object\n"
    "\nInstead of every difference:\n"
    "  --similarity           say how alike they are, as `llvm-profdata overlap` does, and why\n"
    "  --min-similarity PERCENT  the same, and exit 1 below this, or if the counts of B are\n"
    "                         a hundredth of those of A or less\n"
    "  --top N                list N functions each that vanished, appeared and moved (4)\n"
    "\n" LIMIT_HELP "\nExamples:\n"
    "  sprof42 diff app.prof app.afdo\n"
    "  sprof42 diff last-week.afdo app.afdo --min-similarity 80\n";

enum {
    DEFAULT_TOP = 4 /* the report then fits a screen of 24 lines */
};

struct listing {
    char **paths;
    struct json json;
    bool started;
};

static void print_text(void *context, const struct sprof42_difference *difference) {
    struct listing *listing = context;
    progress_clear();
    for (int side = 0; side < 2 && !listing->started; side++) {
        fputs(side ? "B: " : "A: ", stdout);
        escape_string(stdout, ESCAPE_TERMINAL, listing->paths[side]);
        putchar('\n');
    }
    listing->started = true;
    escape_string(stdout, ESCAPE_TERMINAL, difference->function);
    printf("%s%s%s", *difference->function ? ": " : "", difference->what,
           *difference->name ? " " : "");
    escape_string(stdout, ESCAPE_TERMINAL, difference->name);
    if (difference->has_location) {
        fputs(" at ", stdout);
        print_location(stdout, difference->location);
    }
    for (int side = 0; side < 2; side++) {
        fputs(side ? ", " : ": ", stdout);
        if (difference->present[side] && difference_has_value(difference))
            printf("%" PRIu64, difference->value[side]);
        else
            fputs(difference->present[side] ? "present" : "absent", stdout);
        fputs(side ? " in B\n" : " in A", stdout);
    }
}

static void print_json(void *context, const struct sprof42_difference *difference) {
    struct json *json = &((struct listing *)context)->json;
    progress_clear();
    json_line(json);
    json_object(json, NULL);
    json_text(json, "what", difference->what);
    if (*difference->function)
        json_text(json, "function", difference->function);
    if (*difference->name)
        json_text(json, "name", difference->name);
    if (difference->has_location)
        json_location(json, difference->location);
    for (int side = 0; side < 2; side++) {
        const char *key = side ? "b" : "a";
        if (!difference->present[side])
            json_null(json, key);
        else if (difference_has_value(difference))
            json_count(json, key, difference->value[side]);
        else
            json_bool(json, key, true);
    }
    json_end_object(json);
}

static void begin_json(struct listing *listing) {
    json_object(&listing->json, NULL);
    json_text(&listing->json, "a", listing->paths[0]);
    json_text(&listing->json, "b", listing->paths[1]);
    json_array(&listing->json, "differences");
}

static void end_json(struct json *json, uint64_t differences, bool finished) {
    json_line(json);
    json_end_array(json);
    if (differences || finished)
        json_bool(json, "equal", differences == 0);
    else
        json_null(json, "equal");
    json_end_object(json);
}

static void show_progress(void *context, uint64_t done, uint64_t total) {
    (void)context;
    progress_show("comparing", done, total);
}

static int compare(char **paths, struct sprof42_profile *const *profiles, uint32_t ignore,
                   bool json, struct sprof42_options options) {
    struct listing listing = {.paths = paths, .json = {.stream = stdout}};
    options.context = &listing;
    options.on_progress = show_progress;
    options.tolerance = SPROF42_LOSSY;
    if (json)
        begin_json(&listing);
    uint64_t count = 0;
    enum sprof42_status status = sprof42_diff(profiles[0], profiles[1], ignore, &options,
                                              json ? print_json : print_text, &count);
    progress_clear();
    if (json)
        end_json(&listing.json, count, status == SPROF42_OK);
    else if (count)
        printf("%" PRIu64 " difference%s\n", count, plural(count));
    if (status != SPROF42_OK)
        return complain(exit_of(status), "cannot compare: %s", sprof42_status_text(status));
    return count ? EXIT_FAILED : EXIT_DONE;
}

int command_diff(int argc, char **argv) {
    static const struct option table[] = {
        {"ignore", required_argument, NULL, 'i'},
        {"json", no_argument, NULL, 'j'},
        {"similarity", no_argument, NULL, 's'},
        {"min-similarity", required_argument, NULL, 'm'},
        {"top", required_argument, NULL, 't'},
        LIMIT_OPTIONS,
        OPTIONS_END,
    };
    struct sprof42_options options = options_default();
    uint32_t ignore = 0;
    struct drift drift = {0};
    bool json = false, similarity = false;
    for (int option; (option = option_next(argc, argv, "", table, help)) != -1;) {
        if (option == 'i') {
            ignore |= option_feature_bits("--ignore", optarg, NULL);
        } else if (option == 's') {
            similarity = true;
        } else if (option == 'm') {
            drift.minimum = option_percentage("--min-similarity", optarg);
            similarity = drift.has_minimum = true;
        } else if (option == 't') {
            drift.top = option_number("--top", optarg, 1, UINT64_MAX);
        } else if (!option_limit(option, &options)) {
            json = true;
        }
    }
    char **paths = option_operands(argc, argv, 2, "two files");
    if (similarity && ignore)
        usage_error("--ignore does not go with --similarity, which looks only at the counts");
    if (drift.top && !similarity)
        usage_error("--top needs --similarity or --min-similarity");
    if (similarity) {
        drift.paths = paths;
        drift.json = json;
        drift.top = drift.top ? drift.top : DEFAULT_TOP;
        return drift_run(&drift, &options);
    }

    struct sprof42_profile *profiles[2];
    struct sprof42_info infos[2];
    int status = profiles_look_at((const char *const *)paths, 2, &options, infos, profiles);
    if (!status)
        status = compare(paths, profiles, ignore, json, options);
    sprof42_profile_free(profiles[0]);
    sprof42_profile_free(profiles[1]);
    return status;
}
