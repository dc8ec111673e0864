#include "support/samples/census.h"

#include <sprof42_lookup.h>
#include <stdio.h>
#include <string.h>

enum {
    SHOWN_SIZE = 80,
    /* Less than this share under renamed functions costs a build next to nothing. */
    RENAMED_FROM_PERCENT = 1,
    /* Production profiles with flow-sensitive discriminators have them on about a tenth of their
     * records. This share is well below that, and well above what other profiles have. */
    FLOW_FROM_PERCENT = 2,
    /* To lack them by chance, the other side must be so small that it would have had fewer. */
    FLOW_RECORDS_EXPECTED = 10,
    /* From this share on, a side of any size would have had some. */
    FLOW_PLAIN_PERCENT = 50,
    /* A profile of the other kind may have one wide discriminator in so many records. */
    RECORDS_PER_STRAY = 1000,
};

struct member {
    struct sprof42_name name;
    struct name_usage usage;
    uint64_t seen_in; /* the last comparison whose profile had it too */
};

/* The name without the suffixes that depend on the source's path or on the link. */
static struct sprof42_name stem_of(struct sprof42_name name) {
    /* GCC's f.part.0 is a piece of f that stands beside it in one build, and so no other f. */
    bool may_be_renamed = name.text && memchr(name.text, '.', name.size) &&
                          !memmem(name.text, name.size, ".part.", strlen(".part."));
    return may_be_renamed ? sprof42_lookup_inlinee(name, false) : name;
}

static bool has_suffix(struct sprof42_name name) {
    return stem_of(name).size != name.size;
}

static void add_usage(struct census *census, struct sprof42_name name, uint64_t key,
                      struct name_usage usage) {
    size_t number = key_table_add(&command_pool, &census->names, key);
    if (number == census->members.count) {
        name.text = name.text ? pool_text(&command_pool, name.text, name.size) : NULL;
        POOL_ADD(&command_pool, census->members, (struct member){.name = name});
        if (has_suffix(name) &&
            key_table_add(&command_pool, &census->stems,
                          key_of_name(census->keying, stem_of(name))) == census->stem_members.count)
            POOL_ADD(&command_pool, census->stem_members, number);
    }
    usage_add(&census->members.items[number].usage, usage);
}

static bool can_mark_fs(const struct survey *survey) {
    return sprof42_format_facts(survey->format)->features & SPROF42_FS &&
           survey->view.function_count;
}

void census_add(struct census *census, const struct survey *survey) {
    for (uint32_t i = 0; i < survey->view.name_count; i++)
        if (survey->usages[i].bodies)
            add_usage(census, sprof42_profile_name(survey->profile, i), survey->keys[i],
                      survey->usages[i]);
    census->samples += survey->weights.total;
    census->marked_fs |= can_mark_fs(survey) && survey->view.features & SPROF42_FS;
    census->unmarked_fs |= can_mark_fs(survey) && !(survey->view.features & SPROF42_FS);
}

void census_key_by_md5(struct census *census) {
    size_t count = census->members.count;
    census->keying.by_md5 = true;
    census->names = census->stems = (struct key_table){0};
    census->members.count = census->stem_members.count = 0;
    for (size_t i = 0; i < count; i++) {
        struct member member = census->members.items[i];
        add_usage(census, member.name, key_of_name(census->keying, member.name), member.usage);
    }
}

/* ---- Renamed functions ---- */

/* If the census lacks the name, the member that differs from it only in the suffix and that the
 * compared profile lacks. Otherwise NULL. */
static const struct member *former_self(const struct census *census, const struct survey *survey,
                                        uint32_t index) {
    uint64_t key = survey->keys[index];
    if (!survey->usages[index].bodies || key_table_find(&census->names, key) != SPROF42_NONE)
        return NULL;
    struct sprof42_name name = sprof42_profile_name(survey->profile, index), stem = stem_of(name);
    if (stem.size != name.size)
        key = key_of_name(census->keying, stem);
    uint32_t plain = key_table_find(&census->names, key);
    if (plain != SPROF42_NONE && census->members.items[plain].seen_in != census->comparisons)
        return &census->members.items[plain];
    uint32_t at = key_table_find(&census->stems, key);
    const struct member *suffixed =
        at == SPROF42_NONE ? NULL : &census->members.items[census->stem_members.items[at]];
    return suffixed && suffixed->seen_in != census->comparisons ? suffixed : NULL;
}

static const char *shown(struct sprof42_name name, size_t from) {
    return sprof42_escape(name.text + from, name.size - from, LASTING(char, SHOWN_SIZE),
                          SHOWN_SIZE);
}

static const char *suffix_text(struct sprof42_name name) {
    return has_suffix(name) ? shown(name, stem_of(name).size) : "no suffix";
}

/* Two runs of one build may each sample another local function of one name. So a renaming must
 * outweigh `same_suffix`, the counts under the suffixed names that both sides have. */
static char *find_renaming(const struct census *census, const struct survey *survey,
                           double same_suffix, const char *earlier, const char *later) {
    const struct sprof42_view *view = &survey->view;
    bool *renamed = LASTING(bool, view->name_count), any = false;
    for (uint32_t i = 0; i < view->name_count; i++) {
        renamed[i] = former_self(census, survey, i) != NULL;
        any |= renamed[i];
    }
    double samples = 0, most = 0;
    uint32_t example = SPROF42_NONE;
    for (size_t f = 0; f < view->function_count && any; f++) {
        uint32_t i = view->functions[f].instance, end = i + view->instances[i].extent;
        while (i < end) {
            const struct sprof42_instance *body = &view->instances[i];
            double weight = renamed[body->name] ? survey->weights.of[i] : 0;
            samples += weight;
            if (weight > most) {
                most = weight;
                example = body->name;
            }
            i += renamed[body->name] ? body->extent : 1;
        }
    }
    pool_release(renamed);
    double percent = percentage(samples, survey->weights.total);
    const struct member *member = percent >= (double)RENAMED_FROM_PERCENT && samples > same_suffix
                                      ? former_self(census, survey, example)
                                      : NULL;
    if (!member)
        return NULL;
    /* One of the two has a suffix, and so is no hash. */
    struct sprof42_name now = sprof42_profile_name(survey->profile, example);
    return pool_format(
        &command_pool,
        "%.1f%% of the counts of %s are in renamed functions: %s has %s in %s, and %s in %s",
        percent, later, shown(stem_of(has_suffix(now) ? now : member->name), 0),
        suffix_text(member->name), earlier, suffix_text(now), later);
}

/* ---- Discriminators ---- */

static double flow_percent(struct name_usage usage) {
    return percentage((double)usage.flow_records, (double)usage.records);
}

/* Whether one side has many flow-sensitive discriminators, and the other next to none, in enough
 * records that this is no chance. */
static bool only_first_is_flow_sensitive(struct name_usage first, struct name_usage second) {
    double percent = flow_percent(first), expected = percent / 100 * (double)second.records;
    bool telling =
        percent >= (double)FLOW_PLAIN_PERCENT ||
        (percent >= (double)FLOW_FROM_PERCENT && expected >= (double)FLOW_RECORDS_EXPECTED);
    return telling && second.records && second.flow_records <= second.records / RECORDS_PER_STRAY;
}

/* `shared` is the usage, in the census and in the survey, of the functions that both have. */
static char *find_other_discriminators(const struct census *census, const struct survey *survey,
                                       const struct name_usage shared[2],
                                       const char *const sides[2]) {
    for (int side = 0; side < 2; side++)
        if (only_first_is_flow_sensitive(shared[side], shared[!side]))
            return pool_format(
                &command_pool,
                "another kind of discriminator: %.1f%% of the records have one above 255, as "
                "flow-sensitive ones are, in %s, and %.1f%% in %s",
                flow_percent(shared[side]), sides[side], flow_percent(shared[!side]), sides[!side]);
    bool marked = survey->view.features & SPROF42_FS;
    if (!can_mark_fs(survey) || census->marked_fs == census->unmarked_fs ||
        census->marked_fs == marked)
        return NULL;
    return pool_format(&command_pool,
                       "another kind of discriminator: they are marked as flow-sensitive "
                       "in %s, and not in %s",
                       sides[marked], sides[!marked]);
}

struct census_contrast census_compare(struct census *census, const struct survey *survey,
                                      const char *earlier, const char *later) {
    struct census_contrast contrast = {0};
    struct name_usage shared[2] = {0};
    double same_suffix = 0;
    census->comparisons++;
    for (uint32_t i = 0; i < survey->view.name_count; i++) {
        struct name_usage usage = survey->usages[i];
        uint32_t number =
            usage.bodies ? key_table_find(&census->names, survey->keys[i]) : SPROF42_NONE;
        if (number == SPROF42_NONE)
            continue;
        struct member *member = &census->members.items[number];
        member->seen_in = census->comparisons;
        usage_add(&shared[0], member->usage);
        usage_add(&shared[1], usage);
        same_suffix += census->is_of_shards && has_suffix(member->name) ? usage.samples : 0;
        double before = percentage(member->usage.samples, census->samples);
        double now = percentage(usage.samples, survey->weights.total);
        contrast.same_functions += before < now ? before : now;
    }
    contrast.renamed = find_renaming(census, survey, same_suffix, earlier, later);
    contrast.discriminators =
        find_other_discriminators(census, survey, shared, (const char *[]){earlier, later});
    return contrast;
}
