#include "support/copy.h"

#include "support/bodies.h"
#include "support/load.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    ATTRIBUTE_SHOULD_INLINE = 0x2
};

static bool keeps(const struct copier *c, enum copy_item item, size_t index) {
    return !c->plan.keeps || c->plan.keeps(c->plan.context, item, index);
}

/* The `count` indices from `first` in the order to copy them, for free(). NULL if they ascend. */
static uint32_t *order_of(const struct copier *c, uint32_t first, size_t count) {
    if (!c->plan.reorder)
        return NULL;
    uint32_t *order = must_allocate(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        order[i] = first + i;
    c->plan.reorder(c->plan.context, order, count);
    return order;
}

static char *new_spelling(const struct copier *c, struct sprof42_name name) {
    char *text = c->plan.rename ? c->plan.rename(c->plan.context, name) : NULL;
    if (!text && !name.text && c->plan.drop & SPROF42_HASHED)
        return must_format("%" PRIu64, name.md5);
    return text;
}

static struct sprof42_name copy_name(const struct copier *c, uint32_t name) {
    return c->renamed && c->renamed[name] ? sprof42_name_of(c->renamed[name])
                                          : sprof42_profile_name(c->from, name);
}

static struct sprof42_location copy_location(const struct copier *c,
                                             struct sprof42_location location) {
    if (c->plan.drop & SPROF42_WIDE_DISCRIMINATORS && location.discriminator > UINT16_MAX)
        location.discriminator &= sprof42_fs_mask(SPROF42_FS_BASE);
    return location;
}

static void copy_targets(const struct copier *c, const struct sprof42_record *record) {
    uint32_t *order = order_of(c, record->first_target, record->target_count);
    for (uint32_t i = 0; i < record->target_count; i++) {
        uint32_t index = order ? order[i] : record->first_target + i;
        const struct sprof42_target *target = &c->view.targets[index];
        if (!keeps(c, COPY_TARGET, index))
            continue;
        if (c->renamed && c->renamed[target->name])
            sprof42_builder_target(c->builder, copy_name(c, target->name), target->count);
        else
            sprof42_builder_inherited_target(c->builder, target->name, target->count);
    }
    free(order);
}

void copy_records(const struct copier *c, const struct sprof42_instance *body) {
    uint32_t count = body->record_count + (c->plan.drop & SPROF42_VTABLES ? 0 : body->vtable_count);
    uint32_t first = body->first_record, first_site = first + body->record_count;
    uint32_t *order = order_of(c, first, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = order ? order[i] : first + i;
        const struct sprof42_record *record = &c->view.records[index];
        bool is_site = index >= first_site;
        if (!keeps(c, COPY_RECORD, index))
            continue;
        if (is_site)
            sprof42_builder_vtable_site(c->builder, copy_location(c, record->location));
        else
            sprof42_builder_record(c->builder, copy_location(c, record->location), record->count);
        if (record->target_count && (is_site || !(c->plan.drop & DROP_TARGETS)))
            copy_targets(c, record);
    }
    free(order);
}

static void copy_body(const struct copier *c, const struct sprof42_instance *body) {
    uint32_t attributes = c->plan.drop & SPROF42_ATTRIBUTES ? 0 : body->attributes;
    if (c->plan.drop & SPROF42_PREINLINED)
        attributes &= ~(uint32_t)ATTRIBUTE_SHOULD_INLINE;
    copy_records(c, body);
    sprof42_builder_metadata(c->builder, c->plan.drop & SPROF42_PROBES ? 0 : body->checksum,
                             attributes);
}

/* The totals of `top` and of the bodies below it, in their order. For free(). */
static uint64_t *copy_totals(const struct copier *c, const struct sprof42_instance *top) {
    uint64_t *totals = must_allocate(top->extent, sizeof *totals);
    for (uint32_t i = top->extent; i-- > 0;) {
        const struct sprof42_instance *body = top + i;
        if (!(c->plan.drop & SPROF42_TOTALS)) {
            totals[i] = body->total;
            continue;
        }
        for (uint32_t r = 0; r < body->record_count; r++)
            totals[i] = saturating_add(totals[i], c->view.records[body->first_record + r].count);
        FOR_EACH_INLINEE (inlinee, body)
            totals[i] = saturating_add(totals[i], totals[inlinee - top]);
    }
    return totals;
}

/* Pushes the inlinees of a body so that the first to copy is on top. Returns the new height. */
static size_t push_inlinees(const struct copier *c, const struct sprof42_instance *body,
                            uint32_t *stack, size_t height) {
    size_t count = 0;
    FOR_EACH_INLINEE (inlinee, body)
        count++;
    size_t slot = height + count;
    FOR_EACH_INLINEE (inlinee, body)
        stack[--slot] = (uint32_t)(inlinee - c->view.instances);
    if (c->plan.reorder)
        c->plan.reorder(c->plan.context, stack + height, count);
    return height + count;
}

static void copy_function(const struct copier *c, size_t index) {
    const struct sprof42_function *function = &c->view.functions[index];
    size_t frame_count;
    const struct sprof42_frame *frames =
        sprof42_profile_frames(c->from, function->context, &frame_count);
    for (size_t i = 0; i + 1 < frame_count && !(c->plan.drop & SPROF42_CONTEXTS); i++)
        sprof42_builder_caller(c->builder, copy_name(c, frames[i].name),
                               copy_location(c, frames[i].location));

    const struct sprof42_instance *top = &c->view.instances[function->instance];
    uint64_t *totals = copy_totals(c, top);
    sprof42_builder_function(c->builder, copy_name(c, top->name), totals[0], function->head);
    if (c->view.features & ~c->plan.drop & SPROF42_TIMESTAMPS)
        sprof42_builder_timestamp(c->builder, sprof42_profile_timestamp(c->from, index));
    copy_body(c, top);
    uint32_t *stack = must_allocate(top->extent, sizeof *stack), depth = 0;
    for (size_t height = push_inlinees(c, top, stack, 0); height;) {
        const struct sprof42_instance *body = &c->view.instances[stack[--height]];
        if (!keeps(c, COPY_INLINEE, stack[height]))
            continue;
        for (; depth >= body->depth; depth--)
            sprof42_builder_leave(c->builder);
        depth = body->depth;
        sprof42_builder_enter(c->builder, copy_location(c, body->location),
                              copy_name(c, body->name), totals[body - top]);
        copy_body(c, body);
        height = push_inlinees(c, body, stack, height);
    }
    free(stack);
    free(totals);
}

static void copy_functions(const struct copier *c) {
    uint32_t *order = order_of(c, 0, c->view.function_count);
    for (size_t i = 0; i < c->view.function_count; i++)
        if (keeps(c, COPY_FUNCTION, order ? order[i] : i))
            copy_function(c, order ? order[i] : i);
    free(order);
}

static enum sprof42_status copy_symbols(const struct copier *c, struct sprof42_profile *copy) {
    enum sprof42_status status = SPROF42_OK;
    for (size_t i = 0; i < c->view.symbol_count && !status; i++) {
        struct sprof42_name symbol = sprof42_profile_symbol(c->from, i);
        char *renamed = new_spelling(c, symbol);
        if (!(c->plan.drop & SPROF42_SYMBOLS) && keeps(c, COPY_SYMBOL, i))
            status = sprof42_profile_add_symbol(copy, renamed ? sprof42_name_of(renamed) : symbol);
        free(renamed);
    }
    return status;
}

enum sprof42_status profile_copy(const struct sprof42_profile *from, struct copy_plan plan,
                                 const struct sprof42_options *options,
                                 struct sprof42_profile **out) {
    struct copier c = {plan, from, sprof42_profile_view(from), sprof42_builder_new(options), NULL};
    sprof42_builder_inherit(c.builder, from, plan.drop | SPROF42_SYMBOLS);
    if (plan.rename || plan.drop & SPROF42_HASHED)
        c.renamed = must_allocate(c.view.name_count, sizeof *c.renamed);
    for (uint32_t name = 0; name < c.view.name_count; name++) {
        struct sprof42_name path = sprof42_profile_file(from, name);
        if (c.renamed)
            c.renamed[name] = new_spelling(&c, sprof42_profile_name(from, name));
        if (path.text && !(plan.drop & SPROF42_FILES))
            sprof42_builder_file(c.builder, copy_name(&c, name), path);
    }
    if (plan.make_functions)
        plan.make_functions(plan.context, &c);
    else
        copy_functions(&c);
    for (size_t name = 0; c.renamed && name < c.view.name_count; name++)
        free(c.renamed[name]);
    free(c.renamed);

    enum sprof42_status status = sprof42_builder_finish(c.builder, out);
    if (!status)
        status = copy_symbols(&c, *out);
    if (status) {
        sprof42_profile_free(*out);
        *out = NULL;
    }
    return status;
}

int profile_change(struct sprof42_profile **profile, struct copy_plan plan, const char *subject,
                   const struct sprof42_options *options) {
    struct narrator narrator;
    struct sprof42_options narrated = narrate(options, subject, &narrator);
    narrator.only_looking = true; /* the warnings were given when the inputs were read */
    struct sprof42_profile *old = *profile;
    enum sprof42_status status = profile_copy(old, plan, &narrated, profile);
    sprof42_profile_free(old);
    return status ? complain_of(status, subject) : profile_normalize(*profile, subject, options);
}
