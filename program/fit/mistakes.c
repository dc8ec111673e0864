/* The mistakes that may explain a profile's misses. Each is one row at the end of this file: its
 * rule, the precondition for trying it, and how it rewrites the profile. */
#include "program/fit/judge.h"

#include "program/read/names.h"

enum {
    STARTS_TRIED = 8, /* of the local functions that share a name */
    PROBE_LAYOUT = 19,
};

/* ---- Preconditions ---- */

static bool with_probes(struct trial *trial) {
    return trial->reading.probes;
}

static bool with_lines(struct trial *trial) {
    return !trial->reading.probes;
}

static bool with_inlinees(struct trial *trial) {
    return trial->has_inlinees;
}

static bool with_inlined_lines(struct trial *trial) {
    return with_lines(trial) && trial->has_inlinees;
}

static bool without_inlinees(struct trial *trial) {
    return with_lines(trial) && !trial->has_inlinees;
}

static bool without_discriminators(struct trial *trial) {
    return with_lines(trial) && !trial->has_discriminators;
}

static bool without_fs_flag(struct trial *trial) {
    const struct judge *judge = trial->reading.judge;
    return judge->program->built_by.flow_sensitive && !(judge->view.features & SPROF42_FS);
}

/* An encoded discriminator is often another block's base, so that few records miss although many
 * are misplaced. */
static bool looks_encoded(const struct trial *trial) {
    return trial->has_discriminators && !trial->has_discriminator_1;
}

static bool swap_kinds(struct trial *trial) {
    const struct program *program = trial->reading.judge->program;
    trial->reading.probes = !trial->reading.probes;
    return program->has_probes && program->has_lines;
}

static bool take_shifts(struct trial *trial) {
    if (trial->reading.probes || trial->reading.shifts)
        return false;
    if (!trial->shifts)
        trial->shifts = shifts_find(&trial->reading);
    trial->reading.shifts = trial->shifts->by_function;
    return true;
}

static bool with_many_shifted(struct trial *trial) {
    return take_shifts(trial) && trial->shifts->is_habit;
}

static bool with_few_shifted(struct trial *trial) {
    return take_shifts(trial) && !trial->shifts->is_habit;
}

/* ---- Rewriting a name ---- */

static const struct function *to_other_uniq(const struct resolved *name) {
    return name->other_uniq;
}

static const struct function *to_other_hash(const struct resolved *name) {
    return name->other_hash;
}

static const struct function *to_other_signature(const struct resolved *name) {
    return name->other_signature;
}

/* Static functions of several files may share an identifier, which the call tells apart. */
static bool differs_in_uniq(const struct resolved *name, const struct function *callee) {
    return name->other_uniq && callee->flags & NAME_WITH_UNIQ &&
           (name->other_uniq->stem == callee->stem || is_short_name_of(name, callee));
}

static bool differs_in_variant(const struct resolved *name, const struct function *callee) {
    return name->name.text && callee->name &&
           name_is_variant_of(name->name, sprof42_name_of(callee->name));
}

/* ---- Rewriting a place ---- */

static void unpack_probe(const struct reading *reading, struct place *place) {
    (void)reading;
    struct sprof42_probe probe;
    if (sprof42_probe_decode(place->location.discriminator, PROBE_LAYOUT, &probe))
        place->location = (struct sprof42_location){.line = probe.index & LINE_MASK};
}

static void raise_id(const struct reading *reading, struct place *place) {
    (void)reading;
    place->location.line = (place->location.line + 1) & LINE_MASK;
}

static void lower_id(const struct reading *reading, struct place *place) {
    (void)reading;
    place->location.line = (place->location.line - 1) & LINE_MASK;
}

static void mask_discriminator(const struct reading *reading, struct place *place) {
    (void)reading;
    place->location.discriminator &= sprof42_fs_mask(SPROF42_FS_BASE);
}

static void decode_discriminator(const struct reading *reading, struct place *place) {
    const struct sprof42_lookup *lookup = reading->judge->lookup;
    struct compiler compiler = place->function->compiler;
    compiler.flow_sensitive = false;
    if (compiler.family == lookup->family)
        place->location.discriminator =
            lookup_discriminator(compiler, place->location.discriminator).base;
}

static void allow_any_discriminator(const struct reading *reading, struct place *place) {
    (void)reading;
    struct site_range sites = sites_on_line(place->sites, place->location.line);
    place->is_blurred = !place->callee && sites_any(sites) && sites.end[-1].discriminator;
    place->any_discriminator = true;
}

static void subtract_start(const struct reading *reading, struct place *place) {
    (void)reading;
    const struct function *function = place->function;
    uint32_t line = place->location.line;
    for (size_t i = 0; i < function->definitions.count && i < STARTS_TRIED; i++) {
        place->location.line = (line - function->definitions.items[i].start) & LINE_MASK;
        if (sites_any(sites_on_line(&function->lines, place->location.line)))
            break;
    }
}

/* Backwards, each frame calls the one before it, and the first holds the sample. */
static void reverse_stack(const struct reading *reading, struct place *place) {
    (void)reading;
    place->callee = place->caller;
}

static void take_inner_line(const struct reading *reading, struct place *place) {
    (void)reading;
    const site_set *inner = &place->function->inner_lines;
    if (!place->callee && sites_any(sites_on_line(inner, place->location.line))) {
        place->sites = inner;
        place->any_discriminator = true;
    }
}

/* The location must be that of the callee's start, or one of the callee's own. */
static void move_to_call(const struct reading *reading, struct place *place) {
    static const site_set nowhere;
    const struct judge *judge = reading->judge;
    const struct function *caller = place->function;
    const struct function *callee = place->callee ? reading_inlinee(reading, place->callee) : NULL;
    if (!callee || !callee->definitions.count || !caller->definitions.count)
        return;
    uint32_t line = place->location.line;
    uint32_t source_line = caller->definitions.items[0].start + line;
    uint32_t in_callee = (source_line - callee->definitions.items[0].start) & LINE_MASK;
    bool is_callees = !line || !in_callee || sites_any(sites_on_line(&callee->lines, line)) ||
                      sites_any(sites_on_line(&callee->lines, in_callee)) ||
                      function_has(judge, callee, HAS_LINE_ZERO_AT, line);
    const struct callee *call = program_callee(judge->program, caller, callee);
    place->any_discriminator = true;
    if (is_callees && call)
        place->location = (struct sprof42_location){.line = call->line};
    else
        place->sites = &nowhere;
}

static void shift_line(const struct reading *reading, struct place *place) {
    struct shift shift = reading->shifts[index_of(reading->judge, place->function)];
    if (signed_offset(place->location.line) >= shift.from)
        place->location.line = (place->location.line + (uint32_t)shift.by) & LINE_MASK;
}

/* ---- The table ----
 * A later row must fit clearly better than an earlier one, and rewrites a place after it. */

static const struct mistake mistakes[] = {
    {{"FIT-UNIQ", FIT_BUILD, "are under names that differ from the program's in a .__uniq. suffix",
      NULL},
     .is_local = true,
     .rename = to_other_uniq,
     .is_alike = differs_in_uniq},
    {{"FIT-RUST-HASH", FIT_BUILD,
      "are under Rust names that differ from the program's in their hash", NULL},
     .is_local = true,
     .rename = to_other_hash,
     .is_alike = differs_in_hash},
    {{"FIT-INLINEE-NAME", FIT_PRODUCER,
      "are in constructors or destructors under another variant than the debug information has",
      "Write the DW_AT_linkage_name of the inlined call's origin unchanged, even C4 or D4."},
     .is_local = true,
     .may_apply = with_inlinees,
     .is_alike = differs_in_variant},
    {{"FIT-SIGNATURE", FIT_BUILD, "are in functions whose signatures have changed", NULL},
     .is_local = true,
     .rename = to_other_signature,
     .is_alike = differs_in_signature},
    {{"FIT-INLINEE-NAME", FIT_PRODUCER, "are in inlinees with short or demangled names", NULL},
     .is_local = true,
     .may_apply = with_inlinees,
     .is_alike = is_short_name_of},
    {{"FIT-PROBE-KIND", FIT_PRODUCER,
      "fit only if probe ids and line offsets change places: a profile has checksums exactly if it "
      "holds probe ids",
      NULL},
     .may_apply = swap_kinds},
    {{"FIT-PROBE-PACKED", FIT_PRODUCER,
      "fit only if their discriminators are unpacked as call probes", NULL},
     .may_apply = with_probes,
     .move = unpack_probe},
    {{"FIT-DISC-FLAG", FIT_PRODUCER,
      "fit only if their discriminators are masked as flow-sensitive, and the profile has no such "
      "flag",
      NULL},
     .may_apply = without_fs_flag,
     .move = mask_discriminator},
    {{"FIT-DISC-ENCODED", FIT_PRODUCER, "fit only if their discriminators are decoded", NULL},
     .may_apply = with_lines,
     .is_evident = looks_encoded,
     .move = decode_discriminator},
    {{"FIT-DISC-DROPPED", FIT_PRODUCER, "fit only with a discriminator, and the profile has none",
      NULL},
     .may_apply = without_discriminators,
     .move = allow_any_discriminator},
    {{"FIT-ABSOLUTE-LINES", FIT_PRODUCER,
      "fit only if their locations are read as line numbers, not as offsets", NULL},
     .may_apply = with_lines,
     .move = subtract_start},
    {{"FIT-STACK-REVERSED", FIT_PRODUCER, "fit only if their inline stacks are read backwards",
      NULL},
     .spoils_records = true,
     .may_apply = with_inlinees,
     .move = reverse_stack},
    {{"FIT-STACK-IGNORED", FIT_PRODUCER,
      "are at lines of inlined functions, and the profile has no inlinees", NULL},
     .may_apply = without_inlinees,
     .move = take_inner_line},
    {{"FIT-CALLEE-LINE", FIT_PRODUCER,
      "are in inlinees that are at a line of the callee, not at the call", NULL},
     .may_apply = with_inlined_lines,
     .move = move_to_call},
    {{"FIT-PROBE-IDS", FIT_PRODUCER, "fit only if every probe id is 1 higher", NULL},
     .may_apply = with_probes,
     .move = raise_id},
    {{"FIT-PROBE-IDS", FIT_PRODUCER, "fit only if every probe id is 1 lower", NULL},
     .may_apply = with_probes,
     .move = lower_id},
    {{"FIT-START-LINE", FIT_PRODUCER,
      "fit only if the offsets of many functions count from another line", NULL},
     .may_apply = with_many_shifted,
     .move = shift_line},
    {{"FIT-SOURCE-MOVED", FIT_BUILD, "fit only if lines have moved within their function", NULL},
     .is_local = true,
     .may_apply = with_few_shifted,
     .move = shift_line},
};

const struct mistake *mistake_at(size_t index) {
    return index < ARRAY_SIZE(mistakes) ? &mistakes[index] : NULL;
}
