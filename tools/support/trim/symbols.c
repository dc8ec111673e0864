/* The symbol list of an output. Clang takes a function as never run if this list has its name and
 * the rest of the profile does not. */
#include "support/copy.h"
#include "support/describe.h"
#include "support/load.h"
#include "support/samples/weights.h"
#include "support/trim/trim.h"

#include <sprof42_lookup.h>
#include <string.h>

/* ---- Adding ---- */

struct adder {
    struct sprof42_profile *profile;
    enum sprof42_status status;
    size_t mangled, unfit;
    char example[100]; /* the first that is unfit */
};

/* Only Objective-C's symbols, such as "-[A b]", have a blank. */
static bool may_be_symbol(struct sprof42_name name) {
    bool has_blank = memchr(name.text, ' ', name.size) || memchr(name.text, '\t', name.size);
    return has_blank ? name.text[1] == '[' : !sprof42_name_looks_demangled(name);
}

static void add_symbol(void *context, struct sprof42_name name) {
    struct adder *adder = context;
    if (!may_be_symbol(name) && !adder->unfit++)
        sprof42_escape(name.text, name.size, adder->example, sizeof adder->example);
    adder->mangled += name.size > 2 && name.text[0] == '_' && strchr("ZR", name.text[1]);
    if (adder->status == SPROF42_OK)
        adder->status = sprof42_profile_add_symbol(adder->profile, name);
}

int symbols_add(struct sprof42_profile *profile, const char *path) {
    struct adder adder = {.profile = profile};
    int status = symbol_list_load(path, add_symbol, &adder);
    if (status)
        return status;
    if (adder.unfit > adder.mangled)
        return complain(EXIT_TROUBLE,
                        "%s lists '%s', which clang never looks up; expected a linkage name on "
                        "each line, or what nm prints without -C",
                        path, adder.example);
    return complain_of(adder.status, path);
}

/* ---- Functions that ran ---- */

struct key_table names_in_use(const struct sprof42_profile *profile) {
    struct sprof42_view view = sprof42_profile_view(profile);
    bool *used = LASTING(bool, view.name_count);
    for (size_t f = 0; f < view.function_count; f++) {
        size_t count;
        const struct sprof42_frame *frames =
            sprof42_profile_frames(profile, view.functions[f].context, &count);
        for (size_t i = 0; i < count; i++)
            used[frames[i].name] = true;
        FOR_EACH_BODY (body, &view.instances[view.functions[f].instance]) {
            used[body->name] = true;
            for (uint32_t r = body->first_record; r < body->first_record + body->record_count; r++)
                for (uint32_t t = 0; t < view.records[r].target_count; t++)
                    used[view.targets[view.records[r].first_target + t].name] = true;
        }
    }
    struct key_table hashes = {0};
    for (uint32_t i = 0; i < view.name_count; i++)
        if (used[i])
            key_table_add(&command_pool, &hashes,
                          sprof42_name_md5(sprof42_profile_name(profile, i)));
    return hashes;
}

static bool is_lost(const struct key_table *before, const struct key_table *after,
                    struct sprof42_name name) {
    uint64_t hash = sprof42_name_md5(name);
    return key_table_find(before, hash) != SPROF42_NONE &&
           key_table_find(after, hash) == SPROF42_NONE;
}

static bool stays_listed(void *lost, enum copy_item item, size_t index) {
    return item != COPY_SYMBOL || !((bool *)lost)[index];
}

int symbols_unlist(struct sprof42_profile **profile, struct key_table ran, const char *subject,
                   const struct sprof42_options *options) {
    const struct sprof42_lookup *clang = sprof42_lookup_of(SPROF42_LLVM, 0);
    struct key_table named = names_in_use(*profile);
    size_t symbol_count = sprof42_profile_view(*profile).symbol_count, lost_count = 0;
    bool *lost = LASTING(bool, symbol_count);
    for (size_t i = 0; i < symbol_count; i++) {
        struct sprof42_name symbol = sprof42_profile_symbol(*profile, i);
        lost[i] = is_lost(&ran, &named, symbol) ||
                  is_lost(&ran, &named, sprof42_lookup_name(clang, symbol));
        lost_count += lost[i];
    }
    if (!lost_count)
        return EXIT_DONE;
    narrate_if_written(
        "the symbol list lost %zu removed function%s, which clang would take as never run",
        lost_count, plural(lost_count));
    return profile_change(profile, (struct copy_plan){.context = lost, .keeps = stays_listed},
                          subject, options);
}
