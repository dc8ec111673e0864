#include "program/counts/judging.h"

#include <inttypes.h>

enum {
    SHOWN_NAME_SIZE = 100,
};

void faults_add(struct faults *faults, uint32_t item, double size) {
    struct fault fault = {size, item};
    faults->wrong += size;
    for (size_t i = 0; i < EXAMPLES; i++) {
        if (fault.size > faults->worst[i].size) {
            struct fault lesser = faults->worst[i];
            faults->worst[i] = fault;
            fault = lesser;
        }
    }
}

double faults_share(const struct faults *faults) {
    return faults->all > 0 ? faults->wrong / faults->all : 0;
}

void report_counts(struct judging *judging, const char *rule, const char *message) {
    const struct sprof42_options *options = judging->request->options;
    struct sprof42_finding finding = {
        .rule = sprof42_rule_find(rule), .message = message, .function = "", .count = 1};
    options->on_finding(options->context, &finding);
}

void report_faults(struct judging *judging, const char *rule, const struct faults *faults,
                   const char *what, const char *(*describe)(void *context, uint32_t item),
                   void *context) {
    const char *message =
        pool_format(&judging->pool, "%.2f%% %s", 100 * faults_share(faults), what);
    for (size_t i = 0; i < EXAMPLES && faults->worst[i].size > 0; i++)
        message = pool_format(&judging->pool, "%s%s%s", message,
                              i ? ", " : "; worst: ", describe(context, faults->worst[i].item));
    report_counts(judging, rule, message);
}

const char *name_text(struct pool *pool, struct sprof42_name name) {
    if (!name.text)
        return pool_format(pool, "%" PRIu64, name.md5);
    return sprof42_escape(name.text, name.size, pool_allocate(pool, SHOWN_NAME_SIZE, 1),
                          SHOWN_NAME_SIZE);
}

const char *location_text(struct pool *pool, struct sprof42_location location) {
    return location.discriminator
               ? pool_format(pool, "%" PRIu32 ".%" PRIu32, location.line, location.discriminator)
               : pool_format(pool, "%" PRIu32, location.line);
}

uint32_t function_by_any_name(const struct program *program, uint32_t function) {
    const struct function *all = program->functions.items;
    bool is_plain_name =
        (all[function].flags & (NAME_IDENTIFIER | NAME_AMBIGUOUS | NAME_DEFINED | NAME_STEM)) ==
        NAME_IDENTIFIER;
    function = all[is_plain_name ? all[function].example : function].through_uniq;
    return all[function].alias_of == SPROF42_NONE ? function
                                                  : all[all[function].alias_of].through_uniq;
}

uint32_t function_of_name(const struct judging *judging, uint32_t name) {
    const struct program *program = judging->request->program;
    const struct function *function =
        program_find_name(program, sprof42_profile_name(judging->request->profile, name));
    return function ? (uint32_t)(function - program->functions.items) : SPROF42_NONE;
}
