#include "drift/builds.h"

#include "describe.h"

#include <inttypes.h>
#include <string.h>

/* The inputs of a merge are often of very different sizes, and only the extremes are worth a word.
 */
enum {
    FAR_FEWER = 100 /* times */
};

static void warn(const char *path, char *cause) {
    if (cause)
        complain(EXIT_DONE, "warning: %s seems to be from another build: %s", path, cause);
    free(cause);
}

void builds_add(struct builds *builds, const char *path, const struct sprof42_profile *profile,
                const struct sprof42_info *info) {
    if (!builds->inputs.count)
        builds->census.keying = keying_new(builds->by_md5 || info->features & SPROF42_HASHED);
    struct survey survey = survey_of(profile, info->format, builds->census.keying);
    if (builds->inputs.count) {
        const char *earlier =
            builds->inputs.count == 1 ? builds->inputs.items[0].path : "the earlier inputs";
        struct contrast contrast = census_compare(&builds->census, &survey, earlier, "this input");
        warn(path, contrast.renamed);
        warn(path, contrast.discriminators);
    }
    census_add(&builds->census, &survey);
    survey_free(&survey);
    LIST_ADD(builds->inputs, (struct build_input){path, info->samples});
}

static int by_samples(const void *first, const void *second) {
    const struct build_input *a = first, *b = second;
    return a->samples != b->samples ? ORDER(a->samples, b->samples) : strcmp(a->path, b->path);
}

static void warn_of_small_inputs(const struct build_input *inputs, size_t count) {
    uint64_t median = inputs[count / 2].samples;
    size_t small = 0;
    while (median >= FAR_FEWER && inputs[small].samples <= median / FAR_FEWER)
        small++;
    char others[64] = "";
    if (small > 1)
        snprintf(others, sizeof others, " (and %zu more input%s like it)", small - 1,
                 plural(small - 1));
    if (small)
        complain(EXIT_DONE,
                 "warning: %s has far fewer samples than most inputs: %" PRIu64 " against %" PRIu64
                 "%s",
                 inputs[0].path, inputs[0].samples, median, others);
}

void builds_end(struct builds *builds) {
    LIST_SORT(builds->inputs, by_samples);
    if (builds->inputs.count)
        warn_of_small_inputs(builds->inputs.items, builds->inputs.count);
    free(builds->inputs.items);
    census_free(&builds->census);
}
