#include "support/series.h"

#include "support/parallel.h"
#include "support/progress.h"

#include <pthread.h>
#include <string.h>
#include <time.h>

enum {
    /* A check keeps next to nothing, so threads may run on past a large file. */
    CHECKS_AHEAD_FOR_EACH_JOB = 4,
    MOST_OPEN_FILES = 256,
};

/* It ends when it finds no work, so that its core can serve the files that are left. */
struct helper {
    struct series *series;
    void *thread;
    bool working;
};

struct series {
    struct pool *pool;
    const char *const *paths;
    size_t count, taken;
    struct sprof42_options options;
    enum early_work work;
    size_t window;        /* so many files are open at once, */
    struct opened *slots; /* each at its index modulo that */
    struct helper *helpers;
    size_t helper_count;

    pthread_mutex_t lock; /* of what follows, of each `is_done` and of each `working` */
    pthread_cond_t one_done;
    size_t opened, claimed;
};

/* ---- Early work ---- */

static _Thread_local bool may_print;

static void keep_finding(void *context, const struct sprof42_finding *finding) {
    struct opened *opened = context;
    struct sprof42_finding copy = *finding;
    copy.message = pool_text(&opened->pool, finding->message, strlen(finding->message));
    copy.function = pool_text(&opened->pool, finding->function, strlen(finding->function));
    POOL_ADD(&opened->pool, opened->findings, copy);
}

static void on_progress(void *context, uint64_t done, uint64_t total) {
    struct opened *opened = context;
    input_release(&opened->input, done);
    opened->bytes_done = done;
    if (may_print)
        progress_show(opened->path, done, total);
}

static enum sprof42_status decode_now(struct opened *opened, const struct sprof42_options *options,
                                      struct sprof42_info *info, struct sprof42_profile **out) {
    const struct input *input = &opened->input;
    return out ? sprof42_decode(input->data, input->size, options, info, out)
               : sprof42_check(input->data, input->size, options, info);
}

/* Call it with the lock held. False if no file waits. */
static bool work_on_next(struct series *series) {
    if (series->claimed == series->opened)
        return false;
    struct opened *opened = &series->slots[series->claimed++ % series->window];
    pthread_mutex_unlock(&series->lock);
    struct sprof42_options options = series->options;
    options.context = opened;
    options.on_finding = keep_finding;
    options.on_progress = on_progress;
    if (!opened->error)
        opened->status = decode_now(opened, &options, &opened->info,
                                    series->work == EARLY_DECODE ? &opened->profile : NULL);
    pthread_mutex_lock(&series->lock);
    opened->is_done = true;
    pthread_cond_signal(&series->one_done);
    return true;
}

static void help(void *argument) {
    struct helper *helper = argument;
    pthread_mutex_lock(&helper->series->lock);
    while (work_on_next(helper->series))
        continue;
    helper->working = false;
    pthread_mutex_unlock(&helper->series->lock);
}

/* Call it with the lock held. */
static void wait_a_while(struct series *series, const struct opened *opened) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec++;
    if (pthread_cond_timedwait(&series->one_done, &series->lock, &until))
        progress_show(opened->path, opened->bytes_done, opened->input.size);
}

/* Works, or waits, until that file is done, and leaves the helpers to go on with the others. */
static void work_until_done(struct series *series, const struct opened *opened, size_t open_count) {
    pthread_mutex_lock(&series->lock);
    series->opened = open_count;
    size_t wanted = open_count - series->claimed - (series->claimed == series->taken);
    for (size_t i = 0; i < series->helper_count && wanted; i++) {
        struct helper *helper = &series->helpers[i];
        if (helper->working)
            continue;
        if (helper->thread)
            thread_finish(NULL, helper->thread);
        *helper = (struct helper){.series = series};
        helper->thread = thread_start(NULL, help, helper);
        helper->working = helper->thread != NULL;
        wanted--;
    }
    while (!opened->is_done)
        if (!work_on_next(series))
            wait_a_while(series, opened);
    pthread_mutex_unlock(&series->lock);
}

/* ---- In order ---- */

struct series *series_open(const char *const *paths, size_t count,
                           const struct sprof42_options *options, enum early_work work) {
    struct pool *pool = pool_within(&command_pool);
    struct series *series = pool_allocate(pool, 1, sizeof *series);
    size_t jobs = work == EARLY_NOTHING || count < 2 ? 1 : jobs_allowed();
    size_t window = work == EARLY_CHECK && jobs > 1 ? CHECKS_AHEAD_FOR_EACH_JOB * jobs : jobs;
    *series = (struct series){.pool = pool,
                              .paths = paths,
                              .count = count,
                              .options = *options,
                              .work = work,
                              .window = window < MOST_OPEN_FILES ? window : MOST_OPEN_FILES,
                              .helper_count = jobs - 1,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .one_done = PTHREAD_COND_INITIALIZER};
    series->slots = pool_allocate(pool, series->window, sizeof *series->slots);
    series->helpers = pool_allocate(pool, series->helper_count, sizeof *series->helpers);
    may_print = true;
    return series;
}

static void empty_slot(struct opened *opened) {
    input_changed(&opened->input); /* which no longer matters */
    input_close(&opened->input);
    sprof42_profile_free(opened->profile);
    pool_empty(&opened->pool);
}

struct opened *series_next(struct series *series) {
    size_t next = series->opened;
    for (; next < series->count && next < series->taken + series->window; next++) {
        struct opened *slot = &series->slots[next % series->window];
        empty_slot(slot);
        *slot = (struct opened){.path = series->paths[next], .pool = must_pool()};
        slot->error = input_read(slot->path, series->options.max_input, &slot->input);
    }
    struct opened *opened = &series->slots[series->taken % series->window];
    if (series->helper_count)
        work_until_done(series, opened, next);
    else
        series->opened = next;
    series->taken++;
    return opened;
}

void series_close(struct series *series) {
    pthread_mutex_lock(&series->lock);
    series->opened = series->claimed;
    pthread_mutex_unlock(&series->lock);
    for (size_t i = 0; i < series->helper_count; i++)
        if (series->helpers[i].thread)
            thread_finish(NULL, series->helpers[i].thread);
    for (size_t i = 0; i < series->window; i++)
        empty_slot(&series->slots[i]);
    pool_release(series->pool);
}

enum sprof42_status opened_decode(struct opened *opened, const struct sprof42_options *options,
                                  struct sprof42_info *info, struct sprof42_profile **out) {
    if (!opened->is_done)
        return decode_now(opened, options, info, out);
    for (size_t i = 0; i < opened->findings.count; i++)
        options->on_finding(options->context, &opened->findings.items[i]);
    *info = opened->info;
    if (out) {
        *out = opened->profile;
        opened->profile = NULL;
    }
    return opened->status;
}
