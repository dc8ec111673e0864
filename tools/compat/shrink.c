/* Leaves out ever shorter runs of items, as long as the input fails alike. */
#include "compat/gate.h"

#include "compat/change.h"
#include "compat/feed.h"
#include "compat/sizes.h"
#include "runner/process/workers.h"
#include "support/copy.h"

#include <string.h>

enum {
    MAX_TRIES = 250,
    SMALL_SIZE = 4,              /* a fault that begins by this size is not about size */
    TEXT_LINE = COPY_SYMBOL + 1, /* one more kind of item */
};

/* Leaves out the items of one kind from number `from` up to `to`. `seen` counts that kind. */
struct cut {
    unsigned item;
    size_t from, to, seen;
};

static bool cut_keeps(void *context, enum copy_item item, size_t index) {
    struct cut *cut = context;
    if (item != cut->item)
        return true;
    index = cut->seen++; /* the view's own index also counts unused items */
    return index < cut->from || index >= cut->to;
}

struct shrinker {
    const struct run *run;
    struct cause_group *group; /* its verdict is that on `best` */
    struct input best;
    struct file_meaning meaning; /* of `best` */
    struct pool *memory;         /* that holds both, once `best` is a candidate */
    unsigned tries;
};

static struct input cut_lines(struct input text, struct cut *cut) {
    char *data = pool_allocate(scope, text.size, 1);
    size_t size = 0;
    bool keep = true;
    for (size_t i = 0; i < text.size; i++) {
        if (!i || text.data[i - 1] == '\n')
            keep = cut_keeps(cut, cut->item, 0);
        if (keep)
            data[size++] = text.data[i];
    }
    return (struct input){.data = data, .size = size};
}

/* `data` is NULL if the result cannot be written. */
static struct input cut_input(const struct shrinker *s, struct cut *cut) {
    enum sprof42_format format = s->meaning.info.format;
    if (cut->item == TEXT_LINE)
        return format == SPROF42_TEXT ? cut_lines(s->best, cut) : (struct input){0};
    struct sprof42_profile *copy = NULL;
    struct copy_plan plan = {.context = cut, .keeps = cut_keeps};
    struct input bytes = {0};
    if (s->meaning.profile && !profile_copy(s->meaning.profile, plan, NULL, &copy))
        bytes =
            meaning_write(scoped_profile(copy),
                          sprof42_format_facts(format)->writable ? format : s->run->settings->feed,
                          SPROF42_ENCODE_PRESERVE, SPROF42_LOSSY);
    return bytes;
}

/* Makes the candidate the best if it is no more broken and fails alike. Ends the scope in which
 * the candidate was made. */
static bool try_candidate(struct shrinker *s, struct input candidate) {
    struct file_meaning meaning =
        candidate.data ? meaning_read(candidate) : (struct file_meaning){0};
    struct compat_verdict verdict = {0};
    if (candidate.data &&
        (!meaning.info.verdict || meaning.info.verdict == s->meaning.info.verdict)) {
        s->tries++;
        change_try(s->run, candidate, &verdict);
    }
    struct pool *memory = scope_leave();
    bool alike = group_covers(s->group, &verdict);
    pool_release(alike ? s->memory : memory);
    if (alike) {
        s->best = candidate;
        s->meaning = meaning;
        s->memory = memory;
        s->group->verdict = verdict;
    }
    return alike;
}

static bool try_cut(struct shrinker *s, struct cut cut) {
    scope_begin();
    return try_candidate(s, cut_input(s, &cut));
}

static size_t count_items(const struct shrinker *s, unsigned item) {
    struct cut nothing = {.item = item};
    scope_begin();
    cut_input(s, &nothing);
    scope_end();
    return nothing.seen;
}

static void shrink_items(struct shrinker *s, unsigned item) {
    size_t count = count_items(s, item);
    for (size_t run = count; run && count; run = run == 1 ? 0 : (run + 1) / 2) {
        for (size_t from = 0; from < count && s->tries < MAX_TRIES;) {
            if (try_cut(s, (struct cut){item, from, from + run, 0}))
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
}

/* Halves the range of sizes until it has one that fails while the size below it does not. */
static uint32_t find_onset(struct shrinker *s, const struct trial *trial) {
    uint32_t passes = 0, fails = (uint32_t)trial->seed;
    while (fails - passes > 1) {
        uint32_t size = passes ? passes + (fails - passes) / 2 : 1;
        scope_begin();
        *(try_candidate(s, sized_profile(trial->recipe, size, trial->format)) ? &fails : &passes) =
            size;
    }
    return fails;
}

static void shrink(struct shrinker *s) {
    const struct trial *trial = s->group->example;
    uint32_t onset = trial->source == SOURCE_SIZED ? find_onset(s, trial) : 0;
    if (onset > SMALL_SIZE) {
        s->group->onset = onset;
        s->group->shrunk_size = s->best.size;
        return;
    }
    /* Copying a profile removes repeats and odd spelling. If those are the cause, only cut lines.
     */
    if (try_cut(s, (struct cut){0})) {
        for (unsigned item = COPY_FUNCTION; item < TEXT_LINE; item++)
            shrink_items(s, item);
    }
    shrink_items(s, TEXT_LINE);
    s->group->shrunk_size = s->best.size;
}

/* An input that is the example of several groups carries the result of the first. */
static bool is_first_use(const struct cause_groups *groups, const struct cause_group *group) {
    for (const struct cause_group *earlier = groups->list; earlier < group; earlier++)
        if (earlier->example == group->example)
            return false;
    return true;
}

static void shrink_example(void *context, size_t index) {
    const struct run *run = context;
    const struct gate *gate = run->context;
    struct cause_group *group = &gate->groups.list[index];
    struct trial *trial = group->example;
    struct shrinker s = {.run = run, .group = group, .best = feed_input(run, trial)};
    s.meaning = meaning_read(s.best);
    if (index < gate->shrink && gate->old.list && group->standing == STANDING_FAILED &&
        !trial->result.fatal && trial->result.outcome != OUTCOME_ACCEPTED &&
        trial->source != SOURCE_DAMAGED)
        shrink(&s);
    show_best(&s);
    if (group->shrunk_size && is_first_use(&gate->groups, group)) {
        memcpy(trial->result.shrunk, group->input, sizeof trial->result.shrunk);
        trial->result.shrunk_size = group->shrunk_size;
        trial_keep(run, trial, "shrunk", s.best);
    }
}

int shrink_examples(struct run *run) {
    const struct gate *gate = run->context;
    return workers_run(gate->groups.count, run->settings->jobs, shrink_example, run, "shrinking");
}
