/* Leaves out ever shorter runs of items, as long as the input fails alike. */
#include "runner/compat/shrink.h"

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
    struct group *group; /* its verdict is that on `best` */
    struct input best;
    struct meaning meaning; /* of `best` */
    unsigned tries;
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
    struct verdict verdict = {0};
    if (!meaning.info.verdict || meaning.info.verdict == s->meaning.info.verdict) {
        s->tries++;
        change_try(s->run, candidate, &verdict);
    }
    bool alike = group_covers(s->group, &verdict);
    meaning_free(alike ? &s->meaning : &meaning);
    input_close(alike ? &s->best : &candidate);
    if (alike) {
        s->best = candidate;
        s->meaning = meaning;
        s->group->verdict = verdict;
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

static void show_best(struct shrinker *s) {
    struct input text = {0};
    if (s->meaning.info.format != SPROF42_TEXT && s->meaning.profile)
        text =
            meaning_write(s->meaning.profile, SPROF42_TEXT, SPROF42_ENCODE_PRESERVE, SPROF42_LOSSY);
    struct input shown = s->meaning.info.format == SPROF42_TEXT ? s->best : text;
    size_t room = sizeof s->group->input - sizeof "...";
    snprintf(s->group->input, sizeof s->group->input, "%.*s%s",
             (int)(shown.size < room ? shown.size : room), shown.data ? shown.data : "",
             shown.size > room ? "..." : "");
    input_close(&text);
}

static void shrink(struct shrinker *s) {
    /* Writing a profile anew mends repeats and odd spelling, which may be the very cause. */
    if (try_candidate(s, cut_input(s, &(struct cut){0}))) {
        for (enum item item = ITEM_FUNCTION; item < ITEM_LINE; item++)
            shrink_items(s, item);
    }
    shrink_items(s, ITEM_LINE);
    s->group->shrunk_size = s->best.size;
}

/* An input that is the example of several groups carries the result of the first. */
static bool is_first_use(const struct groups *groups, const struct group *group) {
    for (const struct group *earlier = groups->list; earlier < group; earlier++)
        if (earlier->example == group->example)
            return false;
    return true;
}

static void shrink_example(void *context, size_t index) {
    const struct run *run = context;
    const struct gate *gate = run->context;
    struct group *group = &gate->groups.list[index];
    struct trial *trial = group->example;
    struct shrinker s = {.run = run, .group = group, .best = trial_input(run, trial)};
    meaning_read(s.best, &s.meaning);
    if (index < gate->shrink && gate->old.list && group->standing == STANDING_FAILED &&
        !trial->result.fatal && trial->result.outcome != OUTCOME_ACCEPTED)
        shrink(&s);
    show_best(&s);
    if (group->shrunk_size && is_first_use(&gate->groups, group)) {
        memcpy(trial->result.shrunk, group->input, sizeof trial->result.shrunk);
        trial->result.shrunk_size = group->shrunk_size;
        trial_keep(run, trial, "shrunk", s.best);
    }
    meaning_free(&s.meaning);
    input_close(&s.best);
}

int shrink_examples(struct run *run) {
    const struct gate *gate = run->context;
    return pool_run(gate->groups.count, run->settings->jobs, shrink_example, run, "shrinking");
}
