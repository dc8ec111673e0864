#include "trim/copy.h"

#include "samples/weights.h"
#include "support/exit.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    ATTRIBUTE_SHOULD_INLINE = 0x2,
    DECIMAL_SIZE = sizeof "18446744073709551615",
};

/* The result may point into `digits`. */
static struct sprof42_name copy_name(const struct copy *copy, uint32_t index,
                                     char digits[DECIMAL_SIZE]) {
    struct sprof42_name name = sprof42_profile_name(copy->from, index);
    if (name.text || !(copy->drop & SPROF42_HASHED))
        return name;
    snprintf(digits, DECIMAL_SIZE, "%" PRIu64, name.md5);
    return sprof42_name_of(digits);
}

void copy_begin(struct copy *copy, struct rebuild how, const struct sprof42_profile *from,
                uint32_t drop) {
    *copy = (struct copy){.from = from, .view = sprof42_profile_view(from), .drop = drop};
    copy->options = narrate(how.options, how.subject, &copy->narrator);
    copy->narrator.only_looking = true; /* the warnings were given when the inputs were read */
    copy->builder = sprof42_builder_new(&copy->options);
    sprof42_builder_inherit(copy->builder, from, drop);
    if (!(copy->view.features & ~drop & SPROF42_FILES))
        return;
    char digits[DECIMAL_SIZE];
    for (uint32_t name = 0; name < copy->view.name_count; name++) {
        struct sprof42_name path = sprof42_profile_file(from, name);
        if (path.text)
            sprof42_builder_file(copy->builder, copy_name(copy, name, digits), path);
    }
}

int copy_finish(struct copy *copy, struct sprof42_profile **profile) {
    struct sprof42_profile *made;
    enum sprof42_status status = sprof42_builder_finish(copy->builder, &made);
    sprof42_profile_free(*profile);
    *profile = made;
    if (status == SPROF42_OK)
        return profile_normalize(made, copy->narrator.path, &copy->options);
    return complain(exit_of(status), "%s: %s", copy->narrator.path, sprof42_status_text(status));
}

static struct sprof42_location copy_location(const struct copy *copy,
                                             struct sprof42_location location) {
    if (copy->drop & SPROF42_WIDE_DISCRIMINATORS && location.discriminator > UINT16_MAX)
        location.discriminator &= sprof42_fs_mask(SPROF42_FS_BASE);
    return location;
}

static void copy_targets(const struct copy *copy, const struct sprof42_record *record) {
    char digits[DECIMAL_SIZE];
    for (uint32_t t = 0; t < record->target_count; t++) {
        const struct sprof42_target *target = &copy->view.targets[record->first_target + t];
        if (copy->drop & SPROF42_HASHED)
            sprof42_builder_target(copy->builder, copy_name(copy, target->name, digits),
                                   target->count);
        else
            sprof42_builder_inherited_target(copy->builder, target->name, target->count);
    }
}

void copy_records(const struct copy *copy, const struct sprof42_instance *body) {
    for (uint32_t r = 0; r < body->record_count; r++) {
        const struct sprof42_record *record = &copy->view.records[body->first_record + r];
        sprof42_builder_record(copy->builder, copy_location(copy, record->location), record->count);
        if (!(copy->drop & DROP_TARGETS))
            copy_targets(copy, record);
    }
    for (uint32_t v = 0; v < body->vtable_count && !(copy->drop & SPROF42_VTABLES); v++) {
        const struct sprof42_record *site =
            &copy->view.records[body->first_record + body->record_count + v];
        sprof42_builder_vtable_site(copy->builder, copy_location(copy, site->location));
        copy_targets(copy, site);
    }
}

static void copy_metadata(const struct copy *copy, const struct sprof42_instance *body) {
    uint32_t attributes = copy->drop & SPROF42_ATTRIBUTES ? 0 : body->attributes;
    if (copy->drop & SPROF42_PREINLINED)
        attributes &= ~(uint32_t)ATTRIBUTE_SHOULD_INLINE;
    sprof42_builder_metadata(copy->builder, copy->drop & SPROF42_PROBES ? 0 : body->checksum,
                             attributes);
}

/* The totals of `top` and of the bodies below it, in their order. For free(). */
static uint64_t *copy_totals(const struct copy *copy, const struct sprof42_instance *top) {
    uint64_t *totals = must_allocate(top->extent, sizeof *totals);
    for (uint32_t i = top->extent; i-- > 0;) {
        const struct sprof42_instance *body = top + i;
        if (!(copy->drop & SPROF42_TOTALS)) {
            totals[i] = body->total;
            continue;
        }
        for (uint32_t r = 0; r < body->record_count; r++)
            totals[i] = saturating_add(totals[i], copy->view.records[body->first_record + r].count);
        FOR_EACH_INLINEE (inlinee, body)
            totals[i] = saturating_add(totals[i], totals[inlinee - top]);
    }
    return totals;
}

static void copy_function(const struct copy *copy, const struct sprof42_function *function) {
    char digits[DECIMAL_SIZE];
    size_t frame_count;
    const struct sprof42_frame *frames =
        sprof42_profile_frames(copy->from, function->context, &frame_count);
    for (size_t i = 0; i + 1 < frame_count && !(copy->drop & SPROF42_CONTEXTS); i++)
        sprof42_builder_caller(copy->builder, copy_name(copy, frames[i].name, digits),
                               copy_location(copy, frames[i].location));

    const struct sprof42_instance *top = &copy->view.instances[function->instance];
    uint64_t *totals = copy_totals(copy, top);
    FOR_EACH_BODY (body, top) {
        struct sprof42_name name = copy_name(copy, body->name, digits);
        if (body == top) {
            sprof42_builder_function(copy->builder, name, totals[0], function->head);
        } else {
            for (uint32_t depth = body[-1].depth; depth >= body->depth; depth--)
                sprof42_builder_leave(copy->builder);
            sprof42_builder_enter(copy->builder, copy_location(copy, body->location), name,
                                  totals[body - top]);
        }
        copy_records(copy, body);
        copy_metadata(copy, body);
    }
    free(totals);
    if (copy->view.features & ~copy->drop & SPROF42_TIMESTAMPS)
        sprof42_builder_timestamp(
            copy->builder,
            sprof42_profile_timestamp(copy->from, (size_t)(function - copy->view.functions)));
}

int rebuild_without(struct rebuild how, const bool *kept, uint32_t drop,
                    struct sprof42_profile **profile) {
    struct copy copy;
    copy_begin(&copy, how, *profile, drop);
    for (size_t f = 0; f < copy.view.function_count; f++)
        if (!kept || kept[f])
            copy_function(&copy, &copy.view.functions[f]);
    return copy_finish(&copy, profile);
}
