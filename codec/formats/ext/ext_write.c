#include "formats/ext/ext.h"
#include "formats/ext/ext_zlib.h"
#include "formats/ext/sections.h"
#include "formats/raw/body.h"
#include "formats/shared/fields.h"

/* The magic, the version and the count. */
enum {
    EXT_HEADER_SIZE = 18
};

struct ext_writer {
    struct encoder *e;
    const struct layout *layout;
    const struct store *store;
    number_list starts; /* by function: its offset within its section */
    enum body_tail tail;
};

static uint32_t ext_key_index(const struct ext_writer *w, uint32_t index) {
    struct sprof42_function function = w->store->functions.at[index];
    if (w->layout->spellings.count > 0)
        return w->e->name_indices.at[w->layout->spellings.at[index]];
    const id_list *indices =
        function.context == NONE ? &w->e->name_indices : &w->e->context_indices;
    return indices->at[function_key(w->store, function)];
}

static void ext_write_names(const struct ext_writer *w, struct output *o, uint64_t flags) {
    const id_list *names = &w->layout->names;
    output_uleb(o, names->count);
    if (!(flags & NAMES_FLAG_MD5))
        write_strings(w->e, o, names);
    for (size_t i = 0; flags & NAMES_FLAG_MD5 && i < names->count; i++) {
        uint64_t hash = sprof42_name_md5(table_get(&w->e->profile->names, names->at[i]));
        if (flags & NAMES_FLAG_FIXED)
            output_fixed(o, hash, 8);
        else
            output_uleb(o, hash);
    }
}

static void ext_write_symbols(const struct table *symbols, struct output *o) {
    for (uint32_t i = 0; i < symbols->entries.count; i++)
        output_string(o, table_get(symbols, i));
}

static void ext_write_contexts(const struct ext_writer *w, struct output *o) {
    output_uleb(o, w->layout->contexts.count);
    for (size_t i = 0; i < w->layout->contexts.count; i++) {
        size_t count;
        const struct sprof42_frame *frames =
            sprof42_profile_frames(w->e->profile, w->layout->contexts.at[i], &count);
        output_uleb(o, count);
        for (size_t f = 0; f < count; f++) {
            output_uleb(o, w->e->name_indices.at[frames[f].name]);
            write_location(o, frames[f].location);
        }
    }
}

static void ext_write_bodies(struct ext_writer *w, struct output *o, struct part part) {
    for (uint32_t i = part.first; i < part.first + part.count && output_ok(o); i++) {
        uint32_t function = w->layout->bodies.at[i];
        w->starts.at[function] = o->bytes.count;
        write_function(w->e, o, w->store->functions.at[function], ext_key_index(w, function),
                       w->tail);
    }
}

static void ext_write_offsets(const struct ext_writer *w, struct output *o, struct part part) {
    output_uleb(o, part.count);
    for (uint32_t i = part.first; i < part.first + part.count; i++) {
        output_uleb(o, ext_key_index(w, w->layout->offsets.at[i]));
        output_uleb(o, w->starts.at[w->layout->offsets.at[i]]);
    }
}

static void ext_write_metadata(const struct ext_writer *w, struct output *o, uint64_t flags) {
    const struct layout *layout = w->layout;
    for (size_t i = 0; i < layout->meta_order.count; i++) {
        const struct meta_entry *entry = &layout->metadata.at[layout->meta_order.at[i].index];
        output_uleb(o, ext_key_index(w, layout->meta_order.at[i].minor));
        /* The nested entries follow in preorder, so each entry adds its own to those left. */
        for (size_t left = 1; left > 0; entry++) {
            left = left - 1 + entry->nested;
            const struct sprof42_instance *instance = &w->store->instances.at[entry->instance];
            if (instance->depth > 0) {
                write_location(o, instance->location);
                output_uleb(o, w->e->name_indices.at[instance->name]);
            }
            if (flags & METADATA_FLAG_CHECKSUMS)
                output_uleb(o, instance->checksum);
            if (flags & METADATA_FLAG_ATTRIBUTES)
                output_uleb(o, instance->attributes);
            if (layout->nested_metadata)
                output_uleb(o, entry->nested);
        }
    }
}

static void ext_write_payload(struct ext_writer *w, struct output *o, size_t entry) {
    struct sprof42_section section = w->layout->sections.at[entry];
    struct part part = w->layout->parts.at[entry];
    if (part.absent)
        return;
    /* No default, so that the compiler asks for the writer of a new type. */
    switch ((enum sprof42_section_type)section.type) {
    case SPROF42_SECTION_SUMMARY:
        write_summary(w->e, o);
        break;
    case SPROF42_SECTION_NAMES:
        ext_write_names(w, o, section.flags);
        break;
    case SPROF42_SECTION_SYMBOLS:
        ext_write_symbols(&w->e->profile->symbols, o);
        break;
    case SPROF42_SECTION_OFFSETS:
        ext_write_offsets(w, o, part);
        break;
    case SPROF42_SECTION_METADATA:
        ext_write_metadata(w, o, section.flags);
        break;
    case SPROF42_SECTION_CONTEXTS:
        ext_write_contexts(w, o);
        break;
    case SPROF42_SECTION_BODIES:
        ext_write_bodies(w, o, part);
        break;
    }
    if (section.flags & FLAG_COMPRESSED && o->bytes.count > 0)
        ext_deflate(o, w->e->flags & SPROF42_ENCODE_PRESERVE);
}

/* A section as it will be in the file. */
struct ext_payload {
    struct output out;
    uint64_t offset;
};

static void ext_write_file(const struct encoder *e, struct ext_payload *payloads,
                           struct output *o) {
    const struct layout *layout = e->layout;
    uint64_t end = EXT_HEADER_SIZE + ENTRY_BYTES * (uint64_t)layout->sections.count;
    for (size_t i = 0; i < layout->byte_order.count; i++) {
        payloads[layout->byte_order.at[i]].offset = end;
        end += payloads[layout->byte_order.at[i]].out.bytes.count;
    }
    output_uleb(o, e->format->family->magic);
    output_uleb(o, e->format->version);
    output_fixed(o, layout->sections.count, 8);
    for (size_t i = 0; i < layout->sections.count; i++) {
        output_fixed(o, layout->sections.at[i].type, 8);
        output_fixed(o, layout->sections.at[i].flags, 8);
        output_fixed(o, payloads[i].offset, 8);
        output_fixed(o, payloads[i].out.bytes.count, 8);
    }
    for (size_t i = 0; i < layout->byte_order.count; i++) {
        const byte_list *bytes = &payloads[layout->byte_order.at[i]].out.bytes;
        output_bytes(o, bytes->at, bytes->count);
    }
}

void ext_write(struct encoder *e, struct output *o) {
    const struct layout *layout = e->layout;
    struct ext_writer w = {.e = e, .layout = layout, .store = &e->profile->store};
    VECTOR(struct ext_payload) payloads = {0};
    for (size_t i = 0; i < layout->sections.count; i++) {
        struct sprof42_section section = layout->sections.at[i];
        if (section.type == SPROF42_SECTION_SUMMARY && !layout->parts.at[i].absent &&
            section.flags & SUMMARY_FLAG_VTABLES)
            w.tail = BODY_WITH_VTABLES;
        (void)PUSH(e->memory, payloads,
                   (struct ext_payload){{.memory = e->memory}, section.offset});
    }
    /* Bodies come first, since the offset tables need their positions. */
    for (int pass = 0; pass < 2 && COVER(e->memory, w.starts, w.store->functions.count); pass++)
        for (size_t i = 0; i < payloads.count && !e->memory->failed; i++)
            if ((layout->sections.at[i].type == SPROF42_SECTION_BODIES) == (pass == 0))
                ext_write_payload(&w, &payloads.at[i].out, i);
    if (!e->memory->failed)
        ext_write_file(e, payloads.at, o);
    for (size_t i = 0; i < payloads.count; i++)
        RELEASE(e->memory, payloads.at[i].out.bytes);
    RELEASE(e->memory, payloads);
    RELEASE(e->memory, w.starts);
}
