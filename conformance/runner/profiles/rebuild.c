#include "runner/profiles/rebuild.h"

#include "runner/process/pool.h"
#include "runner/profiles/meaning.h"
#include "runner/profiles/random.h"
#include "support/exit.h"

#include <stdlib.h>

struct copier {
    const struct sprof42_profile *profile;
    struct sprof42_view view;
    struct sprof42_builder *builder;
    struct cut *cut;
    bool shuffle;
    uint64_t state;
};

bool cut_keeps(struct cut *cut, enum item item) {
    if (item != cut->item)
        return true;
    size_t number = cut->seen++;
    return number < cut->from || number >= cut->to;
}

/* Sattolo's shuffle, which moves every element. */
static void mix(struct copier *c, uint32_t *list, size_t count) {
    for (size_t left = count; c->shuffle && left > 1; left--) {
        size_t other = random_below(&c->state, left - 1);
        uint32_t last = list[left - 1];
        list[left - 1] = list[other];
        list[other] = last;
    }
}

/* `count` indices from `first`, in the order to copy them; for free(). */
static uint32_t *order_of(struct copier *c, uint32_t first, size_t count) {
    uint32_t *list = must_allocate(count, sizeof *list);
    for (uint32_t i = 0; i < count; i++)
        list[i] = first + i;
    mix(c, list, count);
    return list;
}

static struct sprof42_name name_of(const struct copier *c, uint32_t name) {
    return sprof42_profile_name(c->profile, name);
}

static void copy_targets(struct copier *c, const struct sprof42_record *record) {
    uint32_t *order = order_of(c, record->first_target, record->target_count);
    for (uint32_t i = 0; i < record->target_count; i++) {
        const struct sprof42_target *target = &c->view.targets[order[i]];
        if (cut_keeps(c->cut, ITEM_TARGET))
            sprof42_builder_target(c->builder, name_of(c, target->name), target->count);
    }
    free(order);
}

static void copy_body(struct copier *c, const struct sprof42_instance *body) {
    uint32_t count = body->record_count + body->vtable_count;
    uint32_t *order = order_of(c, body->first_record, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct sprof42_record *record = &c->view.records[order[i]];
        if (!cut_keeps(c->cut, ITEM_RECORD))
            continue;
        if (order[i] - body->first_record < body->record_count)
            sprof42_builder_record(c->builder, record->location, record->count);
        else
            sprof42_builder_vtable_site(c->builder, record->location);
        copy_targets(c, record);
    }
    free(order);
    if (body->checksum || body->attributes)
        sprof42_builder_metadata(c->builder, body->checksum, body->attributes);
}

/* Pushes the inlinees of a body so that the first to copy is on top. Returns the new height. */
static size_t push_inlinees(struct copier *c, uint32_t index, uint32_t *stack, size_t height) {
    const struct sprof42_instance *all = c->view.instances;
    uint32_t end = index + all[index].extent;
    size_t count = 0;
    for (uint32_t child = index + 1; child < end; child += all[child].extent)
        count++;
    size_t slot = height + count;
    for (uint32_t child = index + 1; child < end; child += all[child].extent)
        stack[--slot] = child;
    mix(c, stack + height, count);
    return height + count;
}

static void copy_function(struct copier *c, const struct sprof42_function *function) {
    if (function->context != SPROF42_NONE) {
        size_t count;
        const struct sprof42_frame *frames =
            sprof42_profile_frames(c->profile, function->context, &count);
        for (size_t i = 0; i + 1 < count; i++)
            sprof42_builder_caller(c->builder, name_of(c, frames[i].name), frames[i].location);
    }
    const struct sprof42_instance *body = &c->view.instances[function->instance];
    sprof42_builder_function(c->builder, name_of(c, body->name), body->total, function->head);
    sprof42_builder_timestamp(
        c->builder, sprof42_profile_timestamp(c->profile, (size_t)(function - c->view.functions)));
    copy_body(c, body);
    uint32_t *stack = must_allocate(body->extent, sizeof *stack), depth = 0;
    for (size_t height = push_inlinees(c, function->instance, stack, 0); height;) {
        uint32_t index = stack[--height];
        body = &c->view.instances[index];
        if (!cut_keeps(c->cut, ITEM_INLINEE))
            continue;
        for (; depth >= body->depth; depth--)
            sprof42_builder_leave(c->builder);
        depth = body->depth;
        sprof42_builder_enter(c->builder, body->location, name_of(c, body->name), body->total);
        copy_body(c, body);
        height = push_inlinees(c, index, stack, height);
    }
    free(stack);
}

static void copy_files(struct copier *c) {
    for (uint32_t name = 0; name < c->view.name_count; name++) {
        struct sprof42_name path = sprof42_profile_file(c->profile, name);
        if (path.text)
            sprof42_builder_file(c->builder, name_of(c, name), path);
    }
}

static struct sprof42_profile *rebuild(const struct sprof42_profile *profile, struct cut *cut,
                                       bool shuffle) {
    struct copier c = {
        profile, sprof42_profile_view(profile), sprof42_builder_new(NULL), cut, shuffle, 0};
    sprof42_builder_features(c.builder, c.view.features);
    uint32_t *order = order_of(&c, 0, c.view.function_count);
    for (size_t i = 0; i < c.view.function_count; i++)
        if (cut_keeps(cut, ITEM_FUNCTION))
            copy_function(&c, &c.view.functions[order[i]]);
    free(order);
    copy_files(&c);
    struct sprof42_profile *copy;
    enum sprof42_status status = sprof42_builder_finish(c.builder, &copy);
    for (size_t i = 0; !status && i < c.view.symbol_count; i++)
        if (cut_keeps(cut, ITEM_SYMBOL))
            status = sprof42_profile_add_symbol(copy, sprof42_profile_symbol(c.profile, i));
    if (status)
        sprof42_profile_free(copy);
    return status ? NULL : copy;
}

struct sprof42_profile *profile_cut(const struct sprof42_profile *profile, struct cut *cut) {
    return rebuild(profile, cut, false);
}

struct sprof42_profile *profile_shuffled(const struct sprof42_profile *profile) {
    return rebuild(profile, &(struct cut){0}, true);
}

struct input file_shuffled(struct input file, enum sprof42_format format) {
    struct meaning given;
    meaning_read(file, &given);
    struct sprof42_profile *copy = given.profile ? profile_shuffled(given.profile) : NULL;
    struct input bytes = {0};
    if (copy)
        bytes = meaning_write(copy, format, SPROF42_ENCODE_PRESERVE, SPROF42_EXACT);
    if (!bytes.data)
        pool_abort("cannot shuffle a profile");
    sprof42_profile_free(copy);
    meaning_free(&given);
    return bytes;
}
