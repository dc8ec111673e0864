/* Everything is compared with what the old side reads in its own output. The new side may differ
 * from that only by being closer to the input. */
#include "compat/levels.h"

#include "compat/bytes.h"
#include "compat/effects.h"

/* The first three go from best to worst. */
enum likeness {
    SAME,
    MENDED, /* it differs only where the old side departs from the input */
    DAMAGED,
    REFUSED,    /* the command wrote nothing */
    UNREADABLE, /* sprof42 cannot read what it wrote, or what it is to be compared with */
    NO_MEASURE, /* the old side cannot read its own output */
    ENTANGLED,  /* the old side has no decoder, and its writer may have caused the difference */
};

static bool is_wanted(const struct compat_change *change, enum aspect level) {
    return change->levels >> level & 1;
}

static bool has_held(const struct compat_verdict *verdict, enum aspect aspect) {
    return verdict->held >> aspect & 1;
}

static bool is_broken(const struct compat_verdict *verdict, enum aspect aspect) {
    return verdict->broken >> aspect & 1;
}

static void hold(struct compat_verdict *verdict, enum aspect aspect) {
    verdict->held |= 1U << aspect & ~verdict->broken;
}

static enum likeness liken(const struct compat_change *change, const struct compat_reading *old,
                           const struct compat_reading *new, struct compat_contrast *contrast) {
    if (readings_identical(old, new))
        return SAME;
    if (!is_understood(old) || !is_understood(new))
        return UNREADABLE;
    if (readings_agree(old, new, contrast))
        return SAME;
    return reading_mends(old, new, &change->input) ? MENDED : DAMAGED;
}

static bool are_same(const struct compat_change *change, const struct compat_reading *a,
                     const struct compat_reading *b) {
    struct compat_contrast unused;
    return liken(change, a, b, &unused) == SAME;
}

/* What one side reads in the output of the other. */
static const struct compat_reading *crossing_of(const struct compat_change *change,
                                                const struct compat_side *side) {
    return readings_identical(&change->old.output, &change->new.output) ? &side->own : &side->other;
}

/* Compares a reading with what the old side reads in its own output. A side that has no decoder
 * shows its reading by writing the file again, which may lose more. So unless both have a decoder,
 * a reading may also agree with the old output itself. */
static enum likeness measure(const struct compat_change *change,
                             const struct compat_reading *reading,
                             struct compat_contrast *contrast) {
    const struct compat_side *old = &change->old;
    bool by_decoders = old->decodes && reading->is_decoded && is_written(&old->own);
    enum likeness direct =
        by_decoders ? UNREADABLE : liken(change, &old->output, reading, contrast);
    if (direct == SAME)
        return SAME;
    if (!is_written(&old->own))
        return direct == UNREADABLE ? NO_MEASURE : direct;
    if (!is_written(reading))
        return REFUSED;
    struct compat_contrast other;
    enum likeness reread =
        liken(change, &old->own, reading, direct == UNREADABLE ? contrast : &other);
    enum likeness best = reread < direct ? reread : direct;
    /* Only the old side has a decoder, and its converter makes the same of the file. */
    if (best >= DAMAGED && !reading->is_decoded && are_same(change, &old->rewritten, reading))
        return SAME;
    /* Only the new side has a decoder, and both converters change the old output alike. */
    if (best == DAMAGED && reading->is_decoded && !are_same(change, &old->output, &old->own) &&
        are_same(change, &change->new.rewritten, &old->own))
        return ENTANGLED;
    return best;
}

/* ---- Faults ---- */

static void break_by_contrast(struct compat_verdict *verdict, enum aspect aspect, const char *cause,
                              const struct compat_contrast *contrast) {
    if (aspect == ASPECT_MEANING)
        verdict_break(verdict, aspect, contrast->text, "%s %s", cause, contrast->items);
    else
        verdict_break(verdict, aspect, contrast->text, "%s", cause);
    verdict->faults[aspect].effect = aspect == ASPECT_MEANING ? contrast->effect : NULL;
    verdict_pin(verdict, contrast->digest);
}

/* Every refusal looks alike, so an approval of one pins both outputs. */
static void break_by_refusal(const struct compat_change *change, struct compat_verdict *verdict,
                             enum aspect aspect, const char *cause,
                             const struct compat_reading *refusal) {
    verdict_break(verdict, aspect, refusal->attempt.account, "%s", cause);
    verdict_pin(verdict, digest_of(change->old.output.attempt.output));
    verdict_pin(verdict, digest_of(change->new.output.attempt.output));
}

/* Fails the input because `aspect` needs a file that sprof42 cannot read. That is `reading`, which
 * `reader` wrote, or else the old side's. */
static void give_up(const struct compat_change *change, struct compat_verdict *verdict,
                    enum aspect aspect, const struct compat_side *reader,
                    const struct compat_reading *reading) {
    const struct sprof42_info *old = &change->old.output.meaning.info;
    if (change->old_format && old->format == change->old_format &&
        old->verdict == SPROF42_MALFORMED)
        return; /* the old side breaks its own format on this input, so there is no measure */
    verdict->obscured |= 1U << aspect;
    /* A broken file of a known format has failed already, and no decoder would help. */
    if (is_broken(verdict, ASPECT_UNJUDGED) ||
        (is_broken(verdict, ASPECT_CONFORMANCE) && change->new.output.meaning.info.format))
        return;
    if (is_understood(reading)) {
        reader = &change->old;
        reading = is_written(&change->old.own) ? &change->old.own : &change->old.output;
    }
    const char *name = reader == &change->old ? "old" : "new";
    verdict_break(verdict, ASPECT_UNJUDGED, reading->meaning.error.text,
                  reader->decodes
                      ? "sprof42 cannot read what --%s-decode writes for the %s side"
                      : "without --%s-decode, sprof42 cannot read what the %s side writes",
                  name, name);
}

static void ask_for_old_decoder(struct compat_verdict *verdict, enum aspect aspect) {
    verdict->obscured |= 1U << aspect;
    if (is_broken(verdict, ASPECT_UNJUDGED))
        return;
    verdict_break(
        verdict, ASPECT_UNJUDGED,
        "both converters change the old output alike, and --new-decode shows a third meaning",
        "without --old-decode, the old side's reading cannot be told from its writing");
}

/* ---- Conformance ---- */

/* A rule that makes `new` nonconforming and that `old` keeps, or NULL. */
static const struct sprof42_rule *gained_rule(const struct compat_reading *old,
                                              const struct compat_reading *new) {
    if (!is_understood(old) && old->meaning.info.verdict != SPROF42_UNSUPPORTED)
        return NULL;
    for (size_t i = 0; i < new->meaning.broken_count; i++) {
        const struct sprof42_rule *rule = new->meaning.broken[i].rule;
        if ((rule->rule_class == SPROF42_CLASS_MALFORMED ||
             rule->rule_class == SPROF42_CLASS_INVALID) &&
            !meaning_breaks(&old->meaning, rule))
            return rule;
    }
    return NULL;
}

static void compare_conformance(struct compat_verdict *verdict, const struct compat_reading *old,
                                const struct compat_reading *new, const char *how) {
    const struct sprof42_rule *rule = gained_rule(old, new);
    if (!rule || is_broken(verdict, ASPECT_CONFORMANCE))
        return;
    verdict_break(verdict, ASPECT_CONFORMANCE, meaning_breaks(&new->meaning, rule),
                  "the new output%s does not conform (%s)", how, rule->id);
    verdict_pin(verdict, digest_of(new->attempt.output));
}

static void judge_conformance(const struct compat_change *change, struct compat_verdict *verdict) {
    const struct compat_side *old = &change->old, *new = &change->new;
    const struct sprof42_info *info = &new->output.meaning.info;
    /* With a decoder, a magic that we do not know is a new format and not a broken file. */
    bool is_foreign = info->verdict == SPROF42_UNSUPPORTED || (!info->format && new->decodes);
    if (!is_foreign)
        compare_conformance(verdict, &old->output, &new->output, "");
    else if (are_same(change, &old->output, &change->relabelled))
        compare_conformance(verdict, &old->output, &change->relabelled,
                            ", read as the old version,");
    else if (!readings_identical(&old->output, &new->output))
        verdict->obscured |= 1U << ASPECT_CONFORMANCE;
    if (is_foreign && old->decodes && new->decodes)
        compare_conformance(verdict, &old->own, &new->own, ", as decoded,");
}

/* ---- Meaning ---- */

/* Losing what the old side keeps fails at every level; mending only breaks the level `meaning`. */
static void settle_meaning(const struct compat_change *change, struct compat_verdict *verdict,
                           enum likeness likeness, const struct compat_contrast *contrast) {
    if (likeness == DAMAGED)
        break_by_contrast(verdict, ASPECT_MEANING, "the new side changes", contrast);
    else if (likeness == MENDED && is_wanted(change, ASPECT_MEANING))
        break_by_contrast(verdict, ASPECT_MEANING, "the new side is truer to the input in",
                          contrast);
    else if (likeness == SAME || likeness == MENDED)
        hold(verdict, ASPECT_MEANING);
}

/* A decoder cannot show a feature that its format lacks. Then only the new output, read as the old
 * version, can show that the feature is kept. */
static bool is_decoder_blind(const struct compat_change *change, struct compat_verdict *verdict) {
    const struct compat_side *old = &change->old;
    const struct compat_reading *known =
        is_understood(&old->output) ? &old->output : &change->input;
    if (!is_understood(known))
        return false;
    uint32_t missed = known->meaning.info.features & (change->new.own.blind | old->own.blind) &
                      ~beyond_format(change->input.meaning.info.format) & ~(uint32_t)SPROF42_HASHED;
    if (!missed || are_same(change, &old->output, &change->relabelled))
        return false;
    verdict_break(
        verdict, ASPECT_UNJUDGED, "let it write ext103, or leave that out with --features",
        "a decoder writes a format that lacks %s", sprof42_feature_name(missed & -missed));
    verdict->obscured |= 1U << ASPECT_MEANING;
    return true;
}

/* `reading` is what the new side reads in its own output, or else that output itself. */
static void judge_own_reading(const struct compat_change *change, struct compat_verdict *verdict,
                              const struct compat_reading *reading) {
    struct compat_contrast contrast;
    enum likeness likeness = measure(change, reading, &contrast);
    bool is_settled = has_held(verdict, ASPECT_MEANING);
    if (likeness == NO_MEASURE && is_written(reading))
        likeness = UNREADABLE;
    else if (likeness == NO_MEASURE && !change->old.decodes &&
             change->new.decodes &&is_written(crossing_of(change, &change->new)))
        likeness = REFUSED; /* its decoder does read the old output */

    if (likeness == REFUSED)
        break_by_refusal(change, verdict, ASPECT_MEANING, "the new side refuses its own output",
                         reading);
    else if (likeness == ENTANGLED)
        ask_for_old_decoder(verdict, ASPECT_MEANING);
    else if (likeness == DAMAGED && is_settled)
        break_by_contrast(verdict, ASPECT_MEANING, "the new side misreads its own", &contrast);
    else if (is_settled || likeness == NO_MEASURE)
        return;
    else if (likeness == UNREADABLE)
        give_up(change, verdict, ASPECT_MEANING, &change->new, reading);
    else if (likeness == DAMAGED || !is_decoder_blind(change, verdict))
        settle_meaning(change, verdict, likeness, &contrast);
}

/* A new version often keeps the old layout. The report can then say what has changed. */
static void add_hint(const struct compat_change *change, struct compat_verdict *verdict) {
    struct compat_contrast contrast;
    if (liken(change, &change->old.output, &change->relabelled, &contrast) != DAMAGED)
        return;
    struct fault *fault = &verdict->faults[ASPECT_UNJUDGED];
    append(fault->cause, sizeof fault->cause, "; read as the old version, it has other %s",
           contrast.items);
    snprintf(fault->detail, sizeof fault->detail, "%s", contrast.text);
}

/* Finds a loss that the decoders do not show: the relabelled output differs from the old one, and
 * yet the old side reads the same in both. A mere new layout would change what the old side reads.
 */
static void judge_undecoded(const struct compat_change *change, struct compat_verdict *verdict) {
    struct compat_contrast contrast;
    if (liken(change, &change->old.output, &change->relabelled, &contrast) == DAMAGED &&
        are_same(change, &change->old.own, &change->relabelled_read))
        break_by_contrast(verdict, ASPECT_MEANING, "unseen by the decoders, the new side changes",
                          &contrast);
}

static void judge_meaning(const struct compat_change *change, struct compat_verdict *verdict) {
    const struct compat_side *old = &change->old, *new = &change->new;
    struct compat_contrast contrast;
    settle_meaning(change, verdict, liken(change, &old->output, &new->output, &contrast),
                   &contrast);
    if (is_broken(verdict, ASPECT_MEANING))
        return;
    bool rereads =
        change->levels & READING_LEVELS && !readings_identical(&old->output, &new->output);
    if (!new->decodes && !has_held(verdict, ASPECT_MEANING))
        judge_own_reading(change, verdict, &new->output);
    else if (new->decodes || rereads)
        judge_own_reading(change, verdict, &new->own);
    if (has_held(verdict, ASPECT_MEANING))
        judge_undecoded(change, verdict);
}

/* ---- The crossings ---- */

static void judge_crossing(const struct compat_change *change, struct compat_verdict *verdict,
                           enum aspect level) {
    bool by_old = level == ASPECT_OLD_READS_NEW;
    const struct compat_side *reader = by_old ? &change->old : &change->new;
    if (!is_wanted(change, level) || !reader->can_read)
        return;
    const struct compat_reading *reading = crossing_of(change, reader);
    struct compat_contrast contrast;
    enum likeness likeness = measure(change, reading, &contrast);
    /* A new side that can read its own output must accept a conforming old output, even if the old
     * side cannot read at all. */
    if (likeness == NO_MEASURE && !by_old && !is_written(reading) &&
        change->old.output.meaning.info.verdict == SPROF42_OK && is_written(&change->new.own))
        likeness = REFUSED;
    /* A converter that is its own decoder may undo in writing what it did wrong in reading. */
    bool may_cancel = !by_old && !reader->decodes && !has_held(verdict, ASPECT_MEANING);
    if (likeness == REFUSED)
        break_by_refusal(change, verdict, level,
                         by_old ? "the old side refuses the new output"
                                : "the new side refuses the old output",
                         reading);
    else if (likeness == DAMAGED)
        break_by_contrast(verdict, level,
                          by_old ? "the old side misreads the new output"
                                 : "the new side misreads the old output",
                          &contrast);
    else if (likeness == ENTANGLED)
        ask_for_old_decoder(verdict, level);
    else if (likeness == UNREADABLE)
        give_up(change, verdict, level, reader, reading);
    else if (likeness != NO_MEASURE && may_cancel)
        verdict->obscured |= 1U << level;
    else if (likeness != NO_MEASURE)
        hold(verdict, level);
}

/* ---- What the counts do not show ---- */

static void judge_effects(const struct compat_change *change, struct compat_verdict *verdict) {
    const struct compat_reading *old = &change->old.output, *new = &change->new.output;
    if (!is_understood(new))
        new = &change->relabelled;
    struct compat_contrast contrast;
    if (has_held(verdict, ASPECT_MEANING) && is_understood(old) && is_understood(new) &&
        !readings_identical(old, new) && are_same(change, old, new) &&
        effects_differ(old, new, &change->input, &contrast)) {
        contrast.digest = digest_of_text(contrast.text);
        settle_meaning(change, verdict, contrast.mends ? MENDED : DAMAGED, &contrast);
    }
}

/* Whether only the new side can read the new output, although it claims the old version. */
static bool has_new_layout(const struct compat_change *change) {
    const struct compat_side *old = &change->old, *new = &change->new;
    const struct sprof42_info *before = &old->output.meaning.info,
                              *after = &new->output.meaning.info;
    struct compat_contrast unused;
    enum likeness likeness = liken(change, &old->output, &new->output, &unused);
    if (!is_understood(&old->output) || before->format != after->format ||
        before->version != after->version || likeness < DAMAGED ||
        are_same(change, &old->own, &old->other))
        return false;
    if (new->decodes)
        return are_same(change, old->decodes ? &old->own : &old->output, &new->own);
    return likeness == UNREADABLE && readings_identical(&new->output, &new->own);
}

/* What sprof42 makes of such bytes is noise, so the cause takes its place. */
static void name_new_layout(const struct compat_change *change, struct compat_verdict *verdict) {
    if (!(verdict->broken & (1U << ASPECT_MEANING | 1U << ASPECT_CONFORMANCE)) ||
        !has_new_layout(change))
        return;
    verdict->broken &= ~(1U << ASPECT_CONFORMANCE);
    verdict_break(verdict, ASPECT_MEANING,
                  "the new side reads its own output, which no longer follows that version's "
                  "specification; give the layout a new version",
                  "the layout of %s changed, but not its version number",
                  sprof42_format_facts(change->old.output.meaning.info.format)->name);
    verdict->faults[ASPECT_MEANING].effect =
        "every compiler that was built before the change refuses or misreads the file";
}

static void judge_levels(const struct compat_change *change, struct compat_verdict *verdict) {
    const struct compat_side *old = &change->old, *new = &change->new;
    judge_conformance(change, verdict);
    judge_crossing(change, verdict, ASPECT_OLD_READS_NEW);
    /* Where only `bytes` or `old-reads-new` is asked for, that level vouches for an output that
     * nothing else can read. */
    bool is_vouched = !new->decodes && !is_understood(&new->output) &&
                      (change->levels == 1U << ASPECT_BYTES ||
                       (has_held(verdict, ASPECT_OLD_READS_NEW) &&
                        !(change->levels & (1U << ASPECT_MEANING | 1U << ASPECT_NEW_READS_OLD))));
    if (!is_vouched)
        judge_meaning(change, verdict);
    judge_crossing(change, verdict, ASPECT_NEW_READS_OLD);
    if (is_broken(verdict, ASPECT_UNJUDGED) && !new->decodes)
        add_hint(change, verdict);
    if (is_wanted(change, ASPECT_BYTES) && readings_identical(&old->output, &new->output))
        hold(verdict, ASPECT_BYTES);
    else if (is_wanted(change, ASPECT_BYTES))
        bytes_explain(&old->output, &new->output, &change->relabelled, verdict);

    struct compat_contrast unused;
    const struct compat_reading *kept = old->decodes ? &old->own : &old->output;
    verdict->old_is_lossy = is_understood(&change->input) && is_understood(kept) &&
                            !readings_agree(&change->input, kept, &unused);
}

/* ---- Whether both sides take the input ---- */

void levels_decide(const struct compat_change *change, struct compat_verdict *verdict) {
    static const char *const causes[OUTCOME_COUNT] = {
        [OUTCOME_CRASH] = "only the new side crashes",
        [OUTCOME_HANG] = "only the new side hangs",
        [OUTCOME_FLOOD] = "only the new side writes without end",
        [OUTCOME_REJECTED] = "only the new side refuses the input",
        [OUTCOME_BAD_OUTPUT] = "only the new side writes no output",
    };
    const struct compat_reading *old = &change->old.output, *new = &change->new.output;
    const struct file_meaning *input = &change->input.meaning;
    enum run_outcome ending = new->attempt.outcome;
    bool old_refuses = old->attempt.outcome == OUTCOME_REJECTED;
    /* A record does not say whether the old side refused or died. */
    bool old_survives = is_written(old) || (old_refuses && change->old.converts);
    bool is_usable = is_written(old) && !change->is_malformed;
    bool must_refuse =
        change->is_malformed || (input->info.verdict == SPROF42_MALFORMED && input->info.format);
    if (must_refuse && old_refuses && new->attempt.exit_status == 0)
        verdict_break_input(verdict, OUTCOME_ACCEPTED,
                            "only the new side accepts a malformed input", input->error.text);
    else if (is_usable && is_written(new))
        judge_levels(change, verdict);
    else if (is_usable || (outcome_is_breakdown(ending) && old_survives))
        verdict_break_input(verdict, ending, causes[ending], new->attempt.account);
    verdict->earlier_broken = verdict->broken;
    verdict->earlier_fingerprint = verdict->fingerprint;
    if (is_usable && is_written(new)) {
        judge_effects(change, verdict);
        name_new_layout(change, verdict);
    }
}
