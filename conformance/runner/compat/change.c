/* The verdicts of `compat`. */
#include "runner/compat/change.h"

#include "runner/compat/gate.h"
#include "runner/compat/record.h"
#include "runner/process/pool.h"

#include <stdarg.h>
#include <string.h>

struct side {
    const struct words *words; /* NULL for a recorded side */
    struct attempt attempt;    /* on the input; it has an output exactly if it passed */
    struct input reread;       /* what it wrote on reading that output */
    bool has_reread;           /* that was tried */
    struct meaning meaning;    /* of the output */
};

struct change {
    const struct run *run;
    struct side old, new;
    struct result *result;
};

static void append(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);
static void append(char *text, size_t size, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

/* Like subject_run(), but exit 0 without an output is a failure. */
static void convert(const struct change *change, const struct side *side, struct input in,
                    struct attempt *attempt) {
    subject_run(side->words, &change->run->settings->limits, in, attempt);
    if (attempt->outcome == OUTCOME_PASS && !attempt->output.data) {
        attempt->outcome = OUTCOME_BAD_OUTPUT;
        append(attempt->account, sizeof attempt->account, ", and no {out}");
    }
}

static struct input reread(const struct change *change, struct side *side) {
    if (!side->has_reread && side->attempt.output.data) {
        struct attempt attempt;
        convert(change, side, side->attempt.output, &attempt);
        side->reread = attempt.output;
    }
    side->has_reread = true;
    return side->reread;
}

static void side_free(struct side *side) {
    meaning_free(&side->meaning);
    input_close(&side->reread);
    input_close(&side->attempt.output);
}

/* ---- The levels ---- */

static bool is_wanted(const struct change *change, enum outcome level) {
    const struct gate *gate = change->run->context;
    return !gate->levels || gate->levels >> level & 1;
}

/* `fault` is "" if the level holds. Levels are judged from the gravest on. */
static void settle(struct change *change, enum outcome level, const char *fault) {
    struct result *result = change->result;
    result->judged |= 1U << level;
    if (!result->outcome)
        result->outcome = OUTCOME_PASS;
    if (!*fault)
        return;
    if (result->broken)
        append(result->message, sizeof result->message, "; %s: ", outcome_names[level]);
    else
        result->outcome = level;
    append(result->message, sizeof result->message, "%s", fault);
    append(result->cause, sizeof result->cause, "%s ", outcome_names[level]);
    result->broken |= 1U << level;
}

/* Whether two files are the same, or can both be read and mean the same. */
static bool agree(struct input expected, struct input found, char text[REMARK_SIZE]) {
    *text = '\0';
    if (first_difference(expected, found) == SIZE_MAX)
        return true;
    struct meaning a, b;
    meaning_read(expected, &a);
    meaning_read(found, &b);
    if (a.profile && b.profile)
        meaning_equal(a.profile, b.profile, a.info.format == b.info.format ? 0 : SPROF42_HASHED,
                      text);
    else
        snprintf(text, REMARK_SIZE, "the bytes differ, and sprof42 cannot read the %s: %.300s",
                 b.profile ? "expected file" : "result", b.profile ? a.error.text : b.error.text);
    meaning_free(&a);
    meaning_free(&b);
    return !*text;
}

/* Whether `reader` makes of the other side's output what that output means. It is enough that it
 * does as well as the old side does on its own output, since only then did nothing change. */
static void judge_reading(struct change *change, enum outcome level, const struct side *reader,
                          const struct side *writer) {
    struct attempt attempt;
    convert(change, reader, writer->attempt.output, &attempt);
    char fault[REMARK_SIZE], unused[REMARK_SIZE];
    snprintf(fault, sizeof fault, "%s", attempt.account);
    if (attempt.output.data && agree(writer->attempt.output, attempt.output, fault)) {
        settle(change, level, "");
    } else if (reread(change, &change->old).data) {
        /* A format that sprof42 cannot read is still judged, by what the reader makes of each. */
        bool as_before =
            attempt.output.data &&
            (agree(change->old.reread, attempt.output, unused) ||
             (!reader->meaning.profile && agree(reader->attempt.output, attempt.output, unused)));
        settle(change, level, as_before ? "" : fault);
    }
    input_close(&attempt.output);
}

/* Names the rules that one side's output breaks and the other's does not. */
static void list_rules(const struct meaning *one, const struct meaning *other, const char *side,
                       char text[REMARK_SIZE]) {
    bool first = true;
    for (size_t i = 0; i < one->broken_count; i++) {
        bool shared = false;
        for (size_t k = 0; k < other->broken_count; k++)
            shared |= other->broken[k] == one->broken[i];
        if (shared)
            continue;
        append(text, REMARK_SIZE, first ? ", only the %s output breaks" : ",", side);
        append(text, REMARK_SIZE, " %s", one->broken[i]->id);
        first = false;
    }
}

static void judge_bytes(struct change *change) {
    const struct meaning *old = &change->old.meaning, *new = &change->new.meaning;
    size_t offset = first_difference(change->old.attempt.output, change->new.attempt.output);
    char why[REMARK_SIZE] = "", fault[REMARK_SIZE + 64] = "";
    if (old->info.format != new->info.format) {
        append(why, sizeof why, ", %s became %s", sprof42_format_facts(old->info.format)->name,
               sprof42_format_facts(new->info.format)->name);
    } else {
        list_rules(old, new, "old", why);
        list_rules(new, old, "new", why);
    }
    if (offset != SIZE_MAX)
        snprintf(fault, sizeof fault, "the outputs differ from offset 0x%zx%s", offset, why);
    settle(change, OUTCOME_BYTES, fault);
    append(change->result->cause, sizeof change->result->cause, "%s", why);
}

/* What a baseline pins, so that accepting one change does not accept the next. */
static uint64_t digest_of_change(struct change *change) {
    struct side *new = &change->new;
    if (!(change->result->broken & (1U << OUTCOME_BYTES | 1U << OUTCOME_MEANING)))
        return 0;
    struct input canonical = {0};
    if (!is_wanted(change, OUTCOME_BYTES) && new->meaning.profile)
        canonical = meaning_write(new->meaning.profile, SPROF42_EXT103, 0, SPROF42_LOSSY);
    uint64_t digest = digest_of(canonical.data ? canonical : new->attempt.output);
    input_close(&canonical);
    return digest;
}

static void judge_levels(struct change *change) {
    struct side *old = &change->old, *new = &change->new;
    meaning_read(old->attempt.output, &old->meaning);
    meaning_read(new->attempt.output, &new->meaning);
    if (is_wanted(change, OUTCOME_MEANING)) {
        char fault[REMARK_SIZE];
        agree(old->attempt.output, new->attempt.output, fault);
        settle(change, OUTCOME_MEANING, fault);
    }
    if (is_wanted(change, OUTCOME_NEW_READS_OLD))
        judge_reading(change, OUTCOME_NEW_READS_OLD, new, old);
    if (is_wanted(change, OUTCOME_OLD_READS_NEW) && old->words)
        judge_reading(change, OUTCOME_OLD_READS_NEW, old, new);
    if (is_wanted(change, OUTCOME_BYTES))
        judge_bytes(change);
    if (!change->result->judged)
        result_set(change->result, OUTCOME_SKIPPED, "the old side cannot read its own output");
    change->result->digest = digest_of_change(change);
}

/* A refusal breaks every level unless the old side failed too; a crash unless it crashed too. */
static void compare_sides(struct change *change) {
    const struct attempt *old = &change->old.attempt, *new = &change->new.attempt;
    struct result *result = change->result;
    bool died = new->outcome >= OUTCOME_CRASH &&new->outcome <= OUTCOME_FLOOD;
    if (old->output.data && new->output.data) {
        judge_levels(change);
    } else if (old->output.data ||
               (died && old->outcome == OUTCOME_REJECTED && change->old.words)) {
        result_set(result, new->outcome, "only the new side: %s", new->account);
        append(result->cause, sizeof result->cause, "%s", outcome_names[new->outcome]);
    } else {
        result_set(result, OUTCOME_SKIPPED, "the old side fails on it%s: %s",
                   new->output.data ? "" : ", as does the new", old->account);
    }
}

void change_try(const struct run *run, struct input in, struct result *result) {
    const struct gate *gate = run->context;
    struct change change = {run, {.words = &gate->old}, {.words = &run->settings->subject}, result};
    convert(&change, &change.old, in, &change.old.attempt);
    convert(&change, &change.new, in, &change.new.attempt);
    compare_sides(&change);
    side_free(&change.old);
    side_free(&change.new);
}

/* ---- A trial ---- */

/* False, with the outcome set, if there is no old side for this input. */
static bool take_old_side(struct change *change, struct trial *trial, struct input in) {
    const struct run *run = change->run;
    const struct gate *gate = run->context;
    struct side *old = &change->old;
    if (gate->old.list) {
        old->words = &gate->old;
        convert(change, old, in, &old->attempt);
        if (trial->simplest && !old->attempt.output.data)
            pool_abort("--old fails on the simplest %s profile: %s",
                       sprof42_format_facts(run->settings->feed)->name, old->attempt.account);
        return true;
    }
    if (!gate->against) {
        const struct attempt *new = &change->new.attempt;
        bool declined = !new->output.data && !trial->simplest;
        result_set(change->result, declined ? OUTCOME_SKIPPED : new->outcome, "%s", new->account);
        return false;
    }
    struct recording recording;
    bool found = recording_load(gate->against, trial->id, in, &recording);
    *old = (struct side){.attempt = {.account = "so says the record", .output = recording.output},
                         .reread = recording.reread,
                         .has_reread = true};
    if (!found && trial_since(trial) > gate->recorded_suite)
        result_set(change->result, OUTCOME_SKIPPED, "it is newer than the record");
    else if (!found)
        result_set(change->result, OUTCOME_UNRECORDED, "the record has nothing for this input");
    return found;
}

void judge_change(const struct run *run, struct trial *trial) {
    struct input in = trial_input(run, trial);
    if (!in.data)
        return;
    const struct gate *gate = run->context;
    struct change change = {run, {0}, {.words = &run->settings->subject}, &trial->result};
    struct attempt *new = &change.new.attempt;
    convert(&change, &change.new, in, new);
    if (trial->simplest)
        review_first_attempt(&run->settings->subject, new);
    if (take_old_side(&change, trial, in))
        compare_sides(&change);
    trial->result.fatal = trial->simplest && !new->output.data;
    trial->result.input_size = in.size;
    if (gate->record && !trial->result.fatal)
        recording_save(gate->record, trial->id, in,
                       (struct recording){new->output, reread(&change, &change.new)});
    trial_keep(run, trial, "in", in);
    trial_keep(run, trial, "old", change.old.attempt.output);
    trial_keep(run, trial, "new", new->output);
    side_free(&change.old);
    side_free(&change.new);
    input_close(&in);
}
