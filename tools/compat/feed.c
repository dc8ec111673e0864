#include "compat/feed.h"

#include "compat/damage.h"
#include "compat/earlier.h"
#include "compat/sizes.h"
#include "runner/process/workers.h"
#include "runner/report/details.h"
#include "runner/stored/ids.h"

#include <string.h>

enum {
    FORMAT_BITS = 32,
    GENERATED_SHARE = 10, /* each other format gets a tenth of --generated */
};

/* The formats share their plain content, which --feed covers. What another format adds is its
 * sections and flags, and each set of features. The oldest vector with that set stands for it. */
static bool shows_its_format(const struct manifest *manifest, const struct vector *vector) {
    const char *name = strchrnul(vector->id, '/');
    if (vector->vector_class <= VECTOR_NONCANONICAL &&
        !strncmp(vector->rule, "SECTION-", strlen("SECTION-")))
        return true;
    if (vector->vector_class != VECTOR_VALID || !vector->features)
        return !strcmp(name, "/minimal") || !strcmp(name, "/example");
    for (const struct vector *other = manifest->vectors;
         other < manifest->vectors + manifest->count; other++)
        if (other->vector_class == VECTOR_VALID && other->format == vector->format &&
            other->features == vector->features &&
            (other->since != vector->since ? other->since < vector->since : other < vector))
            return false;
    return true;
}

static void add_sized(struct run *run, const struct size_kind *kind, uint32_t size,
                      enum sprof42_format format) {
    const char *prefix = format == run->settings->feed
                             ? ""
                             : pool_format(scope, "%s-", sprof42_format_facts(format)->name);
    char *id = pool_format(scope, "size/%s%s-%u", prefix, kind->name, size);
    trials_add(run, (struct trial){id, SOURCE_SIZED, .seed = size, .recipe = kind, .format = format,
                                   .features = kind->features});
}

/* A count of exactly 128 or 256 is the first to need another byte. */
static void add_sizes(struct run *run) {
    for (const struct size_kind *kind = size_kinds; kind->name; kind++) {
        enum sprof42_format format = run->settings->feed;
        if (kind->features & beyond_format(format))
            format = SPROF42_EXT103;
        add_sized(run, kind, 128, format);
        add_sized(run, kind, 256, format);
        add_sized(run, kind, kind->largest, format);
    }
}

static void add_other_formats(struct run *run) {
    for (size_t i = 0; i < run->manifest.count; i++) {
        const struct vector *vector = &run->manifest.vectors[i];
        if (vector->format == run->settings->feed || !shows_its_format(&run->manifest, vector))
            continue;
        struct trial *trial = trials_add_vector(run, vector);
        trial->format = vector->format;
        trial->simplest = false;
    }
    const struct sprof42_format_facts *facts;
    for (enum sprof42_format format = SPROF42_TEXT; (facts = sprof42_format_facts(format));
         format++) {
        if (!facts->writable || format == run->settings->feed || !run->settings->generated)
            continue;
        add_sized(run, &size_kinds[SIZE_OF_FUNCTIONS], 256, format);
        add_sized(run, &size_kinds[SIZE_OF_INLINEES], size_kinds[SIZE_OF_INLINEES].largest, format);
        for (unsigned seed = 1; seed <= run->settings->generated / GENERATED_SHARE; seed++) {
            char *id = pool_format(scope, "generated/%s-%u", facts->name, seed);
            trials_add(run, (struct trial){id, SOURCE_GENERATED, .seed = seed, .format = format});
        }
    }
}

int feed_list(struct run *run) {
    for (size_t i = 0; i < run->manifest.count; i++) {
        const struct vector *vector = &run->manifest.vectors[i];
        if (vector->expected ? vector->format == run->settings->feed
                             : vector->vector_class == VECTOR_MALFORMED && vector->format)
            trials_add_vector(run, vector);
    }
    trials_add_profiles(run, earlier_replaces);
    for (unsigned seed = 1; seed <= run->settings->generated; seed++)
        trials_add(run, (struct trial){pool_format(scope, "shuffled/%u", seed), SOURCE_SHUFFLED,
                                       .seed = seed});
    if (run->manifest.version >= SUITE_OF_1_2) {
        add_other_formats(run);
        if (run->settings->generated)
            add_sizes(run);
        for (const struct damage_kind *kind = damage_kinds; kind->name; kind++)
            trials_add(run,
                       (struct trial){pool_format(scope, "damaged/%s", kind->name), SOURCE_DAMAGED,
                                      .recipe = kind, .features = kind->features});
    }
    for (size_t i = 0; i < run->listed.count; i++)
        run->listed.items[i].since = earlier_since(&run->listed.items[i]);
    return EXIT_DONE;
}

/* ---- The formats that the old side reads ---- */

struct probe {
    const struct run *run;
    const struct words *command;
    uint32_t needed;
    bool *reads; /* by format, shared with the workers */
};

static void try_format(void *context, size_t format) {
    const struct probe *probe = context;
    if (!(probe->needed >> format & 1))
        return;
    const struct manifest *manifest = &probe->run->manifest;
    char *id =
        pool_format(scope, "%s/minimal", sprof42_format_facts((enum sprof42_format)format)->name);
    const struct vector *vector =
        find_by_id(id, manifest->vectors, manifest->count, sizeof *vector);
    if (!vector)
        return;
    struct input in = suite_file(probe->run, vector->file);
    probe->reads[format] =
        subject_run(probe->command, &probe->run->settings->limits, in).output.data;
}

int feed_probe(const struct run *run, const struct words *command, uint32_t *formats) {
    struct probe probe = {run, command, 0, shared_allocate(FORMAT_BITS, sizeof(bool))};
    FOR_SELECTED(run) {
        if (trial->format && trial->format != run->settings->feed)
            probe.needed |= 1U << trial->format;
    }
    int status = workers_run(probe.needed ? FORMAT_BITS : 0, run->settings->jobs, try_format,
                             &probe, "formats");
    for (unsigned format = 0; format < FORMAT_BITS; format++)
        *formats |= (uint32_t)probe.reads[format] << format;
    return status;
}

void feed_narrow(struct run *run, uint32_t formats) {
    formats |= 1U << run->settings->feed;
    for (struct trial *trial = run->trials; trial < run->trials + run->count; trial++)
        trial->selected &= !trial->format || formats >> trial->format & 1;
}

struct input feed_input(const struct run *run, struct trial *trial) {
    if (trial->source != SOURCE_SIZED && trial->source != SOURCE_DAMAGED)
        return trial_input(run, trial);
    if (!trial_is_claimed(run, trial, trial->features))
        return (struct input){0};
    struct input bytes = trial->source == SOURCE_SIZED
                             ? sized_profile(trial->recipe, (uint32_t)trial->seed, trial->format)
                             : damage_input(trial->recipe, run->settings->feed);
    if (!bytes.data)
        result_set(&trial->result, OUTCOME_SKIPPED, "the format of --feed cannot hold it");
    return bytes;
}
