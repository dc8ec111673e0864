#include "compat/damage.h"

#include <string.h>

enum {
    /* A reader that reads past its input may end in another way on each run. So a difference
     * between the sides must show this many times in a row. */
    ROUNDS = 5,
    TAIL = 8, /* the last places are always tried */
};

#define PLAIN "main:410:1\n 1: 10\n 2.4: 200 f:150 g:50\n 3: g:200\n  1: 200\nf:150:150\n 0: 150\n"
#define WITH_METADATA                                                                              \
    "[main:2 @ f]:9:4\n 1: 9 g:2\n !CFGChecksum: 281479271677951\n !Attributes: 1\n"

const struct damage_kind damage_kinds[] = {
    {"cut", PLAIN, 0, true, 128},
    {"cut-metadata", WITH_METADATA, SPROF42_CONTEXTS | SPROF42_PROBES | SPROF42_ATTRIBUTES, true,
     24},
    {"corrupt", PLAIN, 0, false, 64},
    {0},
};

struct input damage_input(const struct damage_kind *kind, enum sprof42_format format) {
    struct input text = {.data = kind->profile, .size = strlen(kind->profile)};
    return meaning_write(meaning_read(text).profile, format, 0, SPROF42_EXACT);
}

struct reader {
    const struct damage_kind *kind;
    const struct words *command;
    const struct limits *limits;
    struct input file; /* its side's own output */
};

/* How a reader takes a damaged file, from best to worst. */
enum reaction {
    FINE,
    ACCEPTS_CUT,
    DIES,
};

/* With its top bit set, a byte makes a number large or joins it to the next. */
static struct input damaged(const struct reader *reader, size_t place) {
    char *data =
        memcpy(pool_allocate(scope, reader->file.size, 1), reader->file.data, reader->file.size);
    data[place] = (char)(data[place] == '\xff' ? 0 : 0xff);
    return (struct input){.data = data, .size = reader->kind->cuts ? place : reader->file.size};
}

/* Of `attempt`, only the outcome and the account last. */
static enum reaction react(const struct reader *reader, size_t place, struct attempt *attempt) {
    scope_begin();
    *attempt = subject_run(reader->command, reader->limits, damaged(reader, place));
    scope_end();
    if (outcome_is_breakdown(attempt->outcome))
        return DIES;
    return reader->kind->cuts && attempt->outcome == OUTCOME_PASS ? ACCEPTS_CUT : FINE;
}

/* The old reader, and how far it has been tried on its own output. */
struct old_reader {
    struct reader reader;
    bool same_layout; /* so that a place is the same field in both outputs */
    bool is_text;
    size_t tried, reactions[DIES + 1];
};

/* Whether the new reader's `count`-th reaction of that kind is worse than the old reader's. In
 * another layout no place has a counterpart. The old reader is then tried at every place: one death
 * excuses all, and each cut that it accepts excuses one. Text can be cut nearly anywhere. */
static bool is_worse(struct old_reader *old, const struct reader *new, size_t place,
                     enum reaction reaction, size_t count) {
    struct attempt unused;
    size_t needed = reaction == DIES || old->is_text ? 1 : count;
    while (!old->same_layout && old->reactions[reaction] < needed &&
           old->tried < old->reader.file.size)
        old->reactions[react(&old->reader, old->tried++, &unused)]++;
    if (!old->same_layout)
        return old->reactions[reaction] < needed && react(new, place, &unused) == reaction;
    for (int round = 0; round < ROUNDS; round++) {
        if (react(&old->reader, place, &unused) >= reaction ||
            react(new, place, &unused) != reaction)
            return false;
    }
    return true;
}

static void break_by_damage(const struct reader *new, size_t place, const struct attempt *attempt,
                            struct compat_verdict *verdict) {
    bool accepts = attempt->outcome == OUTCOME_PASS;
    char cause[CAUSE_SIZE] = "", detail[DETAIL_SIZE] = "";
    append(cause, CAUSE_SIZE, "only the new side %s its own output when that is %s",
           accepts                             ? "accepts"
           : attempt->outcome == OUTCOME_CRASH ? "crashes on"
                                               : "does not finish on",
           new->kind->cuts ? "cut" : "corrupt");
    append(detail, DETAIL_SIZE,
           new->kind->cuts ? "cut to %zu of %zu bytes: %s" : "with byte %zu of %zu changed: %s",
           place, new->file.size, attempt->account);
    verdict_break_input(verdict, accepts ? OUTCOME_ACCEPTED : attempt->outcome, cause, detail);
    verdict_pin(verdict, digest_of(new->file));
}

/* Spreads `most` places evenly over the file, or takes them all. */
static size_t place_at(size_t index, size_t most, size_t size) {
    if (size <= most)
        return index;
    return index + TAIL >= most ? size - (most - index) : index * (size - TAIL) / (most - TAIL);
}

void damage_judge(const struct run *run, struct trial *trial, const struct compat_change *change,
                  const struct words *old_reader, const struct words *new_reader,
                  struct compat_verdict *verdict) {
    const struct damage_kind *kind = trial->recipe;
    const struct compat_reading *before = &change->old.output, *after = &change->new.output;
    if (!old_reader->list || !is_written(&change->old.own) || !is_written(&change->new.own))
        return;
    struct reader new = {kind, new_reader, &run->settings->limits, after->attempt.output};
    struct old_reader old = {
        .reader = {kind, old_reader, new.limits, before->attempt.output},
        .same_layout =
            readings_identical(before, after) || (readings_identical(before, &change->relabelled) &&
                                                  before->attempt.output.size == new.file.size),
        .is_text = before->meaning.info.format == SPROF42_TEXT,
    };
    size_t reactions[DIES + 1] = {0};
    while (verdict->damaged < kind->most && verdict->damaged < new.file.size) {
        size_t place = place_at(verdict->damaged++, kind->most, new.file.size);
        struct attempt attempt;
        enum reaction reaction = react(&new, place, &attempt);
        if (reaction != FINE && is_worse(&old, &new, place, reaction, ++reactions[reaction])) {
            break_by_damage(&new, place, &attempt, verdict);
            trial->result.outcome = verdict->faults[ASPECT_INPUT].outcome;
            trial_keep(run, trial, "damaged", damaged(&new, place));
            return;
        }
        verdict->shared_deaths = reactions[DIES];
    }
}
