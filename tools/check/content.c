/* What a profile's own counts show: where they are, and whether the profile is nearly empty. */
#include "check/inspection.h"

#include <inttypes.h>
#include <sprof42_lookup.h>

#include <string.h>

enum {
    /* One sample with branch records gives counts that add up to about as much. */
    FEW_COUNTS = 100,
    START_UP_PERCENT = 90,
};

static bool is_start_up(struct sprof42_name name) {
    static const char *const starts[] = {
        "_start",      "_init",         "_dl_",          "dl_main",
        "__libc_csu_", "__libc_start_", "__libc_init",   "__static_initialization",
        "frame_dummy", "call_init",     "_GLOBAL__sub_", "register_tm_clones",
        "do_lookup_x", "_GLOBAL__I_",   "__cxx_global_", "_Z41__static_initialization"};
    for (size_t i = 0; name.text && i < ARRAY_SIZE(starts); i++)
        if (name.size >= strlen(starts[i]) && memcmp(name.text, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

static fit_sum counts_of(const struct sprof42_view *view, const struct sprof42_instance *body) {
    fit_sum counts = 0;
    for (uint32_t i = 0; i < body->record_count; i++)
        counts += view->records[body->first_record + i].count;
    return counts;
}

struct content content_of(const struct sprof42_profile *profile,
                          const struct sprof42_consumer *consumer) {
    const struct sprof42_lookup *lookup = sprof42_lookup_of(consumer->family, consumer->major);
    struct sprof42_view view = sprof42_profile_view(profile);
    struct content content = {0};
    for (size_t i = 0; i < view.function_count; i++) {
        const struct sprof42_instance *top = &view.instances[view.functions[i].instance];
        const struct sprof42_instance *skipped_until = top;
        fit_sum counts = 0;
        for (const struct sprof42_instance *body = top; body < top + top->extent; body++) {
            fit_sum own = counts_of(&view, body);
            if (!body->total && body >= skipped_until)
                skipped_until = body + body->extent;
            content.zero_total += body < skipped_until ? own : 0;
            counts += own;
        }
        struct sprof42_name name = sprof42_profile_name(profile, top->name);
        content.counts += counts;
        content.start_up += is_start_up(name) ? counts : 0;
        content.unfound += name.text && !sprof42_lookup_finds(lookup, name) ? counts : 0;
    }
    return content;
}

void tell_content(struct inspection *inspection) {
    const struct content *content = &inspection->content;
    if (content->counts < FEW_COUNTS)
        add_remark(inspection, (struct remark){.rule = "FIT-FEW-SAMPLES"},
                   "the profile is nearly empty: its record counts add up to %" PRIu64
                   "; the recording was too short, or few of its samples were in this program",
                   (uint64_t)content->counts);
    double start_up = fit_percent(content->start_up, content->counts);
    if (start_up >= (double)START_UP_PERCENT)
        add_remark(inspection, (struct remark){.rule = "FIT-START-UP"},
                   "%.2f%% of the record counts are in start-up code, which runs before main",
                   start_up);
}
