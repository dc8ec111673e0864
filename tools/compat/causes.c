#include "compat/causes.h"

#include "runner/process/workers.h"
#include "runner/report/details.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_CAUSES = 8 /* that an approval names */
};

struct cause {
    enum aspect aspect;
    const char *text;
    enum standing standing;
    size_t count, example;
    uint64_t members;
};

struct causes {
    struct cause *list;
    size_t count;
};

static bool is_better_example(const struct trial *a, const struct trial *b, bool prefer_files) {
    if (prefer_files && (a->source == SOURCE_FILE) != (b->source == SOURCE_FILE))
        return a->source == SOURCE_FILE;
    /* The size at which a fault begins says more than a smaller file that happens to reach it. */
    bool is_large = a->result.input_size > SHRUNK_SIZE && b->result.input_size > SHRUNK_SIZE;
    if (is_large && (a->source == SOURCE_SIZED) != (b->source == SOURCE_SIZED))
        return a->source == SOURCE_SIZED;
    if (is_large && a->source == SOURCE_SIZED && a->recipe != b->recipe)
        return a->recipe < b->recipe; /* the plainest kinds come first in their table */
    return a->result.input_size < b->result.input_size;
}

/* Returns the cause in the list that equals `wanted`, which is added if it is new. */
static struct cause *find_cause(struct causes *causes, struct cause wanted) {
    for (struct cause *c = causes->list; c < causes->list + causes->count; c++)
        if (c->aspect == wanted.aspect && c->standing == wanted.standing &&
            !strcmp(c->text, wanted.text))
            return c;
    causes->list[causes->count] = wanted;
    return &causes->list[causes->count++];
}

static struct causes list_causes(const struct run *run, bool prefer_files) {
    struct causes causes = {pool_allocate(scope, run->count * ASPECT_COUNT, sizeof *causes.list),
                            0};
    for (size_t i = 0; i < run->count; i++) {
        const struct trial *trial = &run->trials[i];
        if (!trial->selected || !needs_attention(trial))
            continue;
        FOR_ASPECTS(trial->verdict->broken) {
            struct cause *cause =
                find_cause(&causes, (struct cause){aspect, trial->verdict->faults[aspect].cause,
                                                   trial->standing, .example = i});
            cause->count++;
            cause->members = digest_chain(cause->members, i);
            if (is_better_example(trial, &run->trials[cause->example], prefer_files))
                cause->example = i;
        }
    }
    return causes;
}

/* Failures before newer inputs, then the gravest, then the one with the smallest example. */
static int compare_groups(const void *left, const void *right) {
    const struct cause_group *a = left, *b = right;
    enum aspect first = gravest_of(a->aspects), second = gravest_of(b->aspects);
    if (a->standing != b->standing)
        return a->standing == STANDING_FAILED ? -1 : 1;
    if (first != second)
        return first < second ? -1 : 1;
    if (a->example->result.input_size != b->example->result.input_size)
        return a->example->result.input_size < b->example->result.input_size ? -1 : 1;
    return strcmp(a->verdict.faults[first].cause, b->verdict.faults[second].cause);
}

void groups_collect(const struct run *run, bool prefer_files, struct cause_groups *groups) {
    struct causes causes = list_causes(run, prefer_files);
    *groups = (struct cause_groups){.list = shared_allocate(causes.count, sizeof *groups->list)};
    for (const struct cause *cause = causes.list; cause < causes.list + causes.count; cause++) {
        struct cause_group *group = groups->list, *end = group + groups->count;
        while (group < end && group->members != cause->members)
            group++;
        if (group == end) {
            *group = (struct cause_group){.standing = cause->standing,
                                          .count = cause->count,
                                          .members = cause->members,
                                          .example = &run->trials[cause->example],
                                          .verdict = *run->trials[cause->example].verdict};
            groups->count++;
        }
        group->aspects |= 1U << cause->aspect;
    }
    qsort(groups->list, groups->count, sizeof *groups->list, compare_groups);
}

bool group_covers(const struct cause_group *group, const struct compat_verdict *verdict) {
    FOR_ASPECTS(group->aspects) {
        if (strcmp(group->verdict.faults[aspect].cause, verdict->faults[aspect].cause) != 0)
            return false;
    }
    return true;
}

static void print_causes(FILE *stream, const struct cause_groups *groups) {
    size_t count = 0;
    for (const struct cause_group *group = groups->list; group < groups->list + groups->count;
         group++)
        FOR_ASPECTS(group->aspects) {
            if (count++ < MOST_CAUSES)
                fprintf(stream, "%s%s", count > 1 ? "; " : "", group->verdict.faults[aspect].cause);
        }
    if (count > MOST_CAUSES)
        fprintf(stream, "; and %zu more", count - MOST_CAUSES);
}

char *approval_of(const struct run *run, const struct cause_groups *groups) {
    uint64_t digest = 0; /* a sum, so that renaming the user's files does not change it */
    FOR_SELECTED(run) {
        const struct compat_verdict *verdict = trial->verdict;
        if (verdict->broken >> ASPECT_UNJUDGED & 1 || trial->result.outcome == OUTCOME_UNRECORDED)
            return NULL;
        if (verdict->broken)
            digest += verdict->fingerprint;
    }
    if (!groups->count)
        return NULL;
    struct text_buffer line;
    print_causes(text_open(&line), groups);
    fprintf(line.stream, " [%016" PRIx64 "]", digest);
    return scoped_text(&line);
}
