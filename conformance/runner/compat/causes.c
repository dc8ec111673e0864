#include "runner/compat/causes.h"

#include "runner/compat/digest.h"
#include "runner/process/pool.h"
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

static struct causes list_causes(const struct run *run, const struct verdict *verdicts,
                                 bool prefer_files) {
    struct causes causes = {must_allocate(run->count * ASPECT_COUNT, sizeof *causes.list), 0};
    for (size_t i = 0; i < run->count; i++) {
        const struct trial *trial = &run->trials[i];
        if (!trial->selected || !needs_attention(trial))
            continue;
        for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
            if (!(verdicts[i].broken >> aspect & 1))
                continue;
            struct cause *cause =
                find_cause(&causes, (struct cause){aspect, verdicts[i].faults[aspect].cause,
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
    const struct group *a = left, *b = right;
    enum aspect first = gravest_of(a->aspects), second = gravest_of(b->aspects);
    if (a->standing != b->standing)
        return a->standing == STANDING_FAILED ? -1 : 1;
    if (first != second)
        return first < second ? -1 : 1;
    if (a->example->result.input_size != b->example->result.input_size)
        return a->example->result.input_size < b->example->result.input_size ? -1 : 1;
    return strcmp(a->verdict.faults[first].cause, b->verdict.faults[second].cause);
}

void groups_collect(const struct run *run, const struct verdict *verdicts, bool prefer_files,
                    struct groups *groups) {
    struct causes causes = list_causes(run, verdicts, prefer_files);
    *groups = (struct groups){.list = shared_allocate(causes.count, sizeof *groups->list),
                              .capacity = causes.count};
    for (const struct cause *cause = causes.list; cause < causes.list + causes.count; cause++) {
        struct group *group = groups->list, *end = group + groups->count;
        while (group < end && group->members != cause->members)
            group++;
        if (group == end) {
            *group = (struct group){.standing = cause->standing,
                                    .count = cause->count,
                                    .members = cause->members,
                                    .example = &run->trials[cause->example],
                                    .verdict = verdicts[cause->example]};
            groups->count++;
        }
        group->aspects |= 1U << cause->aspect;
    }
    qsort(groups->list, groups->count, sizeof *groups->list, compare_groups);
    free(causes.list);
}

void groups_free(struct groups *groups) {
    shared_free(groups->list, groups->capacity, sizeof *groups->list);
}

bool group_covers(const struct group *group, const struct verdict *verdict) {
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++)
        if (group->aspects >> aspect & 1 &&
            strcmp(group->verdict.faults[aspect].cause, verdict->faults[aspect].cause) != 0)
            return false;
    return true;
}

static void print_causes(FILE *stream, const struct groups *groups) {
    size_t count = 0;
    for (const struct group *group = groups->list; group < groups->list + groups->count; group++)
        for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++)
            if (group->aspects >> aspect & 1 && count++ < MOST_CAUSES)
                fprintf(stream, "%s%s", count > 1 ? "; " : "", group->verdict.faults[aspect].cause);
    if (count > MOST_CAUSES)
        fprintf(stream, "; and %zu more", count - MOST_CAUSES);
}

char *approval_of(const struct run *run, const struct verdict *verdicts,
                  const struct groups *groups) {
    uint64_t digest = 0; /* a sum, so that the names of the user's files do not count */
    FOR_SELECTED(run) {
        const struct verdict *verdict = &verdicts[trial - run->trials];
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
    return text_close(&line);
}
