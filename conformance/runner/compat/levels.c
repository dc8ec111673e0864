/* The old side is the measure of everything. A reading by the new side, or of the new output, must
 * be what the old side reads in its own output, except where it is closer to the input. */
#include "runner/compat/levels.h"

#include "runner/compat/bytes.h"
#include "runner/compat/digest.h"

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

static bool is_wanted(const struct change *change, enum aspect level) {
    return change->levels >> level & 1;
}

static bool has_held(const struct change *change, enum aspect aspect) {
    return change->verdict->held >> aspect & 1;
}

static bool is_broken(const struct change *change, enum aspect aspect) {
    return change->verdict->broken >> aspect & 1;
}

static void hold(struct change *change, enum aspect aspect) {
    if (!is_broken(change, aspect))
        change->verdict->held |= 1U << aspect;
}

static enum likeness liken(const struct change *change, const struct reading *old,
                           const struct reading *new, struct contrast *contrast) {
    if (readings_identical(old, new))
        return SAME;
    if (!is_understood(old) || !is_understood(new))
        return UNREADABLE;
    if (readings_agree(old, new, contrast))
        return SAME;
    return reading_mends(old, new, &change->input) ? MENDED : DAMAGED;
}

/* Whether that side's converter, given the old output, writes something of that meaning too. */
static bool is_rewriting_by(const struct change *change, const struct side *side,
                            const struct reading *reading) {
    if (!side->converter)
        return false;
    struct reading rewritten;
    struct contrast unused;
    reading_run(side->converter, side->limits, change->old.output.attempt.output, &rewritten);
    bool same = liken(change, &rewritten, reading, &unused) == SAME;
    reading_free(&rewritten);
    return same;
}

/* Compares a reading with what the old side reads in its own output. A side that has no decoder
 * shows its reading by writing the file again, which may lose more. So unless both have one, the
 * old output itself is a measure too. */
static enum likeness measure(struct change *change, const struct reading *reading,
                             struct contrast *contrast) {
    struct side *old = &change->old;
    bool by_decoders = old->decodes && reading->is_decoded && is_written(side_own(old));
    enum likeness direct =
        by_decoders ? UNREADABLE : liken(change, &old->output, reading, contrast);
    if (direct == SAME)
        return SAME;
    const struct reading *own = side_own(old);
    if (!is_written(own))
        return direct == UNREADABLE ? NO_MEASURE : direct;
    if (!is_written(reading))
        return REFUSED;
    struct contrast other;
    enum likeness reread = liken(change, own, reading, direct == UNREADABLE ? contrast : &other);
    enum likeness best = reread < direct ? reread : direct;
    if (best >= DAMAGED && old->decodes && !reading->is_decoded &&
        is_rewriting_by(change, old, reading))
        return SAME;
    if (best == DAMAGED && !old->decodes && reading->is_decoded &&
        liken(change, &old->output, own, &other) != SAME &&
        is_rewriting_by(change, &change->new, own))
        return ENTANGLED;
    return best;
}

/* ---- Faults ---- */

static void break_by_contrast(struct change *change, enum aspect aspect, const char *cause,
                              const struct contrast *contrast) {
    struct fault *fault =
        aspect == ASPECT_MEANING
            ? verdict_break(change->verdict, aspect, "%s %s", cause, contrast->items)
            : verdict_break(change->verdict, aspect, "%s", cause);
    append(fault->detail, sizeof fault->detail, "%s", contrast->text);
    verdict_pin(change->verdict, contrast->digest);
}

/* A refusal looks the same for any change, so only the outputs can tell one change from the next.
 */
static void break_by_refusal(struct change *change, enum aspect aspect, const char *cause,
                             const struct reading *refusal) {
    struct fault *fault = verdict_break(change->verdict, aspect, "%s", cause);
    append(fault->detail, sizeof fault->detail, "%s", refusal->attempt.account);
    verdict_pin(change->verdict, digest_of(change->old.output.attempt.output));
    verdict_pin(change->verdict, digest_of(change->new.output.attempt.output));
}

/* Fails the input because `aspect` needs a file that sprof42 cannot read. That is `reading`, which
 * `reader` wrote, or else the old side's. */
static void give_up(struct change *change, enum aspect aspect, const struct side *reader,
                    const struct reading *reading) {
    const struct sprof42_info *old = &change->old.output.meaning.info;
    if (change->old_format && old->format == change->old_format &&
        old->verdict == SPROF42_MALFORMED)
        return; /* the old side breaks its own format on this input, so there is no measure */
    change->verdict->obscured |= 1U << aspect;
    /* A broken file of a known format has failed already, and no decoder would help. */
    if (is_broken(change, ASPECT_UNJUDGED) ||
        (is_broken(change, ASPECT_CONFORMANCE) && change->new.output.meaning.info.format))
        return;
    if (is_understood(reading)) {
        reader = &change->old;
        reading = is_written(side_own(&change->old)) ? &change->old.own : &change->old.output;
    }
    const char *name = reader == &change->old ? "old" : "new";
    struct fault *fault = verdict_break(
        change->verdict, ASPECT_UNJUDGED,
        reader->decodes ? "sprof42 cannot read what --%s-decode writes for the %s side"
                        : "without --%s-decode, sprof42 cannot read what the %s side writes",
        name, name);
    append(fault->detail, sizeof fault->detail, "%s", reading->meaning.error.text);
}

static void ask_for_old_decoder(struct change *change, enum aspect aspect) {
    change->verdict->obscured |= 1U << aspect;
    if (is_broken(change, ASPECT_UNJUDGED))
        return;
    struct fault *fault = verdict_break(
        change->verdict, ASPECT_UNJUDGED,
        "without --old-decode, the old side's reading cannot be told from its writing");
    append(fault->detail, sizeof fault->detail,
           "both converters change the old output alike, and --new-decode shows a third meaning");
}

/* ---- Conformance ---- */

/* A rule that makes `new` nonconforming and that `old` keeps, or NULL. */
static const struct sprof42_rule *gained_rule(const struct reading *old,
                                              const struct reading *new) {
    if (!is_understood(old) && old->meaning.info.verdict != SPROF42_UNSUPPORTED)
        return NULL;
    for (size_t i = 0; i < new->meaning.broken_count; i++) {
        const struct sprof42_rule *rule = new->meaning.broken[i];
        if ((rule->rule_class == SPROF42_CLASS_MALFORMED ||
             rule->rule_class == SPROF42_CLASS_INVALID) &&
            !meaning_breaks(&old->meaning, rule))
            return rule;
    }
    return NULL;
}

static void compare_conformance(struct change *change, const struct reading *old,
                                const struct reading *new, const char *how) {
    const struct sprof42_rule *rule = gained_rule(old, new);
    if (!rule || is_broken(change, ASPECT_CONFORMANCE))
        return;
    struct fault *fault = verdict_break(change->verdict, ASPECT_CONFORMANCE,
                                        "the new output%s does not conform (%s)", how, rule->id);
    append(fault->detail, sizeof fault->detail, "%s",
           new->meaning.error.rule == rule ? new->meaning.error.text : rule->statement);
    verdict_pin(change->verdict, digest_of(new->attempt.output));
}

static void judge_conformance(struct change *change, const struct reading *relabelled) {
    struct side *old = &change->old, *new = &change->new;
    const struct sprof42_info *info = &new->output.meaning.info;
    /* With a decoder, a magic that we do not know is a new format and not a broken file. */
    bool is_foreign = info->verdict == SPROF42_UNSUPPORTED || (!info->format && new->decodes);
    struct contrast unused;
    if (!is_foreign)
        compare_conformance(change, &old->output, &new->output, "");
    else if (liken(change, &old->output, relabelled, &unused) == SAME)
        compare_conformance(change, &old->output, relabelled, ", read as the old version,");
    else if (!readings_identical(&old->output, &new->output))
        change->verdict->obscured |= 1U << ASPECT_CONFORMANCE;
    if (is_foreign && old->decodes && new->decodes)
        compare_conformance(change, side_own(old), side_own(new), ", as decoded,");
}

/* ---- Meaning ---- */

/* Losing what the old side keeps fails at every level; mending only breaks the level `meaning`. */
static void settle_meaning(struct change *change, enum likeness likeness,
                           const struct contrast *contrast) {
    if (likeness == DAMAGED)
        break_by_contrast(change, ASPECT_MEANING, "the new side changes", contrast);
    else if (likeness == MENDED && is_wanted(change, ASPECT_MEANING))
        break_by_contrast(change, ASPECT_MEANING, "the new side is truer to the input in",
                          contrast);
    else if (likeness == SAME || likeness == MENDED)
        hold(change, ASPECT_MEANING);
}

/* A decoder cannot show a feature that its format lacks, so it cannot vouch for one. */
static bool is_decoder_blind(struct change *change) {
    const struct side *old = &change->old;
    const struct reading *known = is_understood(&old->output) ? &old->output : &change->input;
    if (!is_understood(known))
        return false;
    uint32_t missed = known->meaning.info.features & (change->new.own.blind | old->own.blind) &
                      ~beyond_format(change->input.meaning.info.format) & ~(uint32_t)SPROF42_HASHED;
    if (!missed)
        return false;
    struct fault *fault =
        verdict_break(change->verdict, ASPECT_UNJUDGED, "a decoder writes a format that lacks %s",
                      sprof42_feature_name(missed & -missed));
    append(fault->detail, sizeof fault->detail,
           "let it write ext103, or leave that out with --features");
    change->verdict->obscured |= 1U << ASPECT_MEANING;
    return true;
}

/* Whether the new side refuses its own output for no better reason than the old side has. */
static bool is_refusal_shared(struct change *change) {
    if (change->old.decodes || !change->new.decodes)
        return true;
    struct reading crossing;
    side_read(&change->new, &change->old.output, &crossing);
    bool refused = !is_written(&crossing);
    reading_free(&crossing);
    return refused;
}

/* Judges what the new side reads in its own output, or failing a decoder what sprof42 reads there.
 */
static void judge_own_reading(struct change *change, const struct reading *reading) {
    struct contrast contrast;
    enum likeness likeness = measure(change, reading, &contrast);
    bool is_settled = has_held(change, ASPECT_MEANING);
    if (likeness == NO_MEASURE && is_written(reading))
        likeness = UNREADABLE;
    else if (likeness == NO_MEASURE && !is_refusal_shared(change))
        likeness = REFUSED;

    if (likeness == REFUSED)
        break_by_refusal(change, ASPECT_MEANING, "the new side refuses its own output", reading);
    else if (likeness == ENTANGLED)
        ask_for_old_decoder(change, ASPECT_MEANING);
    else if (likeness == DAMAGED && is_settled)
        break_by_contrast(change, ASPECT_MEANING, "the new side misreads its own", &contrast);
    else if (is_settled || likeness == NO_MEASURE)
        return;
    else if (likeness == UNREADABLE)
        give_up(change, ASPECT_MEANING, &change->new, reading);
    else if (likeness == DAMAGED || !is_decoder_blind(change))
        settle_meaning(change, likeness, &contrast);
}

/* An unknown version often keeps the layout, and then says more than "cannot be read". */
static void add_hint(struct change *change, const struct reading *relabelled) {
    struct contrast contrast;
    if (liken(change, &change->old.output, relabelled, &contrast) != DAMAGED)
        return;
    struct fault *fault = &change->verdict->faults[ASPECT_UNJUDGED];
    append(fault->cause, sizeof fault->cause, "; read as the old version, it has other %s",
           contrast.items);
    snprintf(fault->detail, sizeof fault->detail, "%s", contrast.text);
}

/* Decoders that leave something out hide its loss. The new output, read as the old version, shows
 * the loss. It is no mere new layout if the old side cannot tell that copy from its own output. */
static void judge_undecoded(struct change *change, const struct reading *relabelled) {
    struct side *old = &change->old;
    struct contrast contrast, unused;
    if (!side_can_read(old) || liken(change, &old->output, relabelled, &contrast) != DAMAGED)
        return;
    struct reading reading;
    side_read(old, relabelled, &reading);
    if (liken(change, side_own(old), &reading, &unused) == SAME)
        break_by_contrast(change, ASPECT_MEANING, "unseen by the decoders, the new side changes",
                          &contrast);
    reading_free(&reading);
}

static void judge_meaning(struct change *change, const struct reading *relabelled) {
    struct side *old = &change->old, *new = &change->new;
    struct contrast contrast;
    settle_meaning(change, liken(change, &old->output, &new->output, &contrast), &contrast);
    if (is_broken(change, ASPECT_MEANING))
        return;
    bool rereads =
        change->levels & READING_LEVELS && !readings_identical(&old->output, &new->output);
    if (!new->decodes && !has_held(change, ASPECT_MEANING))
        judge_own_reading(change, &new->output);
    else if (new->decodes || rereads)
        judge_own_reading(change, side_own(new));
    if (has_held(change, ASPECT_MEANING))
        judge_undecoded(change, relabelled);
}

/* ---- The crossings ---- */

static void settle_crossing(struct change *change, enum aspect level, const struct side *reader,
                            const struct reading *reading) {
    bool by_old = level == ASPECT_OLD_READS_NEW;
    struct contrast contrast;
    enum likeness likeness = measure(change, reading, &contrast);
    /* An old side that only writes is no excuse for a new one that reads to refuse a good file. */
    if (likeness == NO_MEASURE && !by_old && !is_written(reading) &&
        change->old.output.meaning.info.verdict == SPROF42_OK && is_written(side_own(&change->new)))
        likeness = REFUSED;
    /* A converter that is its own decoder may undo in writing what it did wrong in reading. */
    bool may_cancel = !by_old && !reader->decodes && !has_held(change, ASPECT_MEANING);
    if (likeness == REFUSED)
        break_by_refusal(change, level,
                         by_old ? "the old side refuses the new output"
                                : "the new side refuses the old output",
                         reading);
    else if (likeness == DAMAGED)
        break_by_contrast(change, level,
                          by_old ? "the old side misreads the new output"
                                 : "the new side misreads the old output",
                          &contrast);
    else if (likeness == ENTANGLED)
        ask_for_old_decoder(change, level);
    else if (likeness == UNREADABLE)
        give_up(change, level, reader, reading);
    else if (likeness != NO_MEASURE && may_cancel)
        change->verdict->obscured |= 1U << level;
    else if (likeness != NO_MEASURE)
        hold(change, level);
}

static void judge_crossing(struct change *change, enum aspect level, struct side *reader,
                           const struct side *writer) {
    if (!is_wanted(change, level) || !side_can_read(reader))
        return;
    if (readings_identical(&reader->output, &writer->output)) {
        settle_crossing(change, level, reader, side_own(reader));
        return;
    }
    struct reading reading;
    side_read(reader, &writer->output, &reading);
    settle_crossing(change, level, reader, &reading);
    reading_free(&reading);
}

void levels_judge(struct change *change) {
    struct side *old = &change->old, *new = &change->new;
    struct reading relabelled;
    bytes_relabel(&old->output, &new->output, &relabelled);
    judge_conformance(change, &relabelled);
    judge_crossing(change, ASPECT_OLD_READS_NEW, old, new);
    /* Where only `bytes` or `old-reads-new` is asked for, that level vouches for an output that
     * nothing else can read. */
    bool is_vouched = !new->decodes && !is_understood(&new->output) &&
                      (change->levels == 1U << ASPECT_BYTES ||
                       (has_held(change, ASPECT_OLD_READS_NEW) &&
                        !(change->levels & (1U << ASPECT_MEANING | 1U << ASPECT_NEW_READS_OLD))));
    if (!is_vouched)
        judge_meaning(change, &relabelled);
    judge_crossing(change, ASPECT_NEW_READS_OLD, new, old);
    if (is_broken(change, ASPECT_UNJUDGED) && !new->decodes)
        add_hint(change, &relabelled);
    if (is_wanted(change, ASPECT_BYTES) && readings_identical(&old->output, &new->output))
        hold(change, ASPECT_BYTES);
    else if (is_wanted(change, ASPECT_BYTES))
        bytes_explain(&old->output, &new->output, &relabelled, change->verdict);
    reading_free(&relabelled);

    struct contrast unused;
    const struct reading *kept = old->decodes ? side_own(old) : &old->output;
    change->verdict->old_is_lossy = is_understood(&change->input) && is_understood(kept) &&
                                    !readings_agree(&change->input, kept, &unused);
}
