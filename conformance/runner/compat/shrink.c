/* Making the input of a failure small: leave out ever shorter runs of items while it fails alike.
 */
#include "runner/compat/change.h"
#include "runner/compat/gate.h"
#include "runner/process/pool.h"
#include "runner/profiles/rebuild.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_TRIES = 250
};

struct shrinker {
    const struct run *run;
    const char *cause;
    struct input best;
    struct meaning meaning; /* of `best` */
    unsigned tries;
};

struct picks {
    const struct run *run;
    size_t *indices, count;
};

static struct input cut_lines(struct input text, struct cut *cut) {
    char *data = must_allocate(text.size, 1);
    size_t size = 0;
    bool keep = true;
    for (size_t i = 0; i < text.size; i++) {
        if (!i || text.data[i - 1] == '\n')
            keep = cut_keeps(cut, ITEM_LINE);
        if (keep)
            data[size++] = text.data[i];
    }
    return (struct input){.data = data, .size = size};
}

/* `data` is NULL if the result cannot be written. */
static struct input cut_input(const struct shrinker *s, struct cut *cut) {
    enum sprof42_format format = s->meaning.info.format;
    if (cut->item == ITEM_LINE)
        return format == SPROF42_TEXT ? cut_lines(s->best, cut) : (struct input){0};
    struct sprof42_profile *copy = s->meaning.profile ? profile_cut(s->meaning.profile, cut) : NULL;
    struct input bytes = {0};
    if (copy)
        bytes = meaning_write(
            copy, sprof42_format_facts(format)->writable ? format : s->run->settings->feed,
            SPROF42_ENCODE_PRESERVE, SPROF42_LOSSY);
    sprof42_profile_free(copy);
    return bytes;
}

/* Takes over the candidate, and makes it the best if it is no more broken and fails alike. */
static bool try_candidate(struct shrinker *s, struct input candidate) {
    if (!candidate.data)
        return false;
    struct meaning meaning;
    meaning_read(candidate, &meaning);
    struct result result = {0};
    if (!meaning.info.verdict || meaning.info.verdict == s->meaning.info.verdict) {
        s->tries++;
        change_try(s->run, candidate, &result);
    }
    bool alike = outcome_fails(result.outcome) && !strcmp(result.cause, s->cause);
    meaning_free(alike ? &s->meaning : &meaning);
    input_close(alike ? &s->best : &candidate);
    if (alike) {
        s->best = candidate;
        s->meaning = meaning;
    }
    return alike;
}

static size_t count_items(const struct shrinker *s, enum item item) {
    struct cut nothing = {.item = item};
    struct input same = cut_input(s, &nothing);
    input_close(&same);
    return nothing.seen;
}

static void shrink_items(struct shrinker *s, enum item item) {
    size_t count = count_items(s, item);
    for (size_t run = count; run && count; run = run == 1 ? 0 : (run + 1) / 2) {
        for (size_t from = 0; from < count && s->tries < MAX_TRIES;) {
            if (try_candidate(s, cut_input(s, &(struct cut){item, from, from + run, 0})))
                count = count_items(s, item);
            else
                from += run;
        }
    }
}

static void show_shrunk(struct shrinker *s, struct result *result) {
    struct input text = {0};
    if (s->meaning.info.format != SPROF42_TEXT && s->meaning.profile)
        text =
            meaning_write(s->meaning.profile, SPROF42_TEXT, SPROF42_ENCODE_PRESERVE, SPROF42_LOSSY);
    struct input shown = s->meaning.info.format == SPROF42_TEXT ? s->best : text;
    size_t room = sizeof result->shrunk - sizeof "...";
    snprintf(result->shrunk, sizeof result->shrunk, "%.*s%s",
             (int)(shown.size < room ? shown.size : room), shown.data ? shown.data : "",
             shown.size > room ? "..." : "");
    result->shrunk_size = s->best.size;
    input_close(&text);
}

static void shrink_one(void *context, size_t index) {
    const struct picks *picks = context;
    struct trial *trial = &picks->run->trials[picks->indices[index]];
    struct shrinker s = {
        .run = picks->run, .cause = trial->result.cause, .best = trial_input(picks->run, trial)};
    meaning_read(s.best, &s.meaning);
    /* Writing a profile anew mends repeats and odd spelling, which may be the very cause. */
    if (try_candidate(&s, cut_input(&s, &(struct cut){0}))) {
        for (enum item item = ITEM_FUNCTION; item < ITEM_LINE; item++)
            shrink_items(&s, item);
    }
    shrink_items(&s, ITEM_LINE);
    show_shrunk(&s, &trial->result);
    trial_keep(picks->run, trial, "shrunk", s.best);
    meaning_free(&s.meaning);
    input_close(&s.best);
}

/* Of failures with one cause the smallest is picked, but one of the user's own files comes first.
 */
static bool is_better(const struct trial *a, const struct trial *b) {
    if ((a->source == SOURCE_FILE) != (b->source == SOURCE_FILE))
        return a->source == SOURCE_FILE;
    return a->result.input_size < b->result.input_size;
}

int shrink_failures(struct run *run) {
    const struct gate *gate = run->context;
    struct picks picks = {run, must_allocate(gate->shrink, sizeof(size_t)), 0};
    for (size_t i = 0; i < run->count; i++) {
        const struct trial *trial = &run->trials[i];
        if (!trial->selected || trial->standing != STANDING_FAILED || trial->result.fatal ||
            !outcome_fails(trial->result.outcome))
            continue;
        size_t slot = 0;
        while (slot < picks.count &&
               strcmp(run->trials[picks.indices[slot]].result.cause, trial->result.cause) != 0)
            slot++;
        if (slot == picks.count && slot < gate->shrink)
            picks.indices[picks.count++] = i;
        else if (slot < picks.count && is_better(trial, &run->trials[picks.indices[slot]]))
            picks.indices[slot] = i;
    }
    int status = pool_run(picks.count, run->settings->jobs, shrink_one, &picks, "shrinking");
    free(picks.indices);
    return status;
}
