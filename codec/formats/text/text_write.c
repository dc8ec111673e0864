#include "formats/shared/encoder.h"
#include "formats/text/text.h"

/* A body whose inlinees are being written. */
struct text_body {
    uint32_t instance;
    uint32_t first_waiting, next_waiting; /* its vtable sites that follow inlinees */
};

struct text_writer {
    struct encoder *e;
    const struct store *store;
    struct output *o;
    VECTOR(struct text_body) open;
    id_list waiting;
    keyed_list sites;
    VECTOR(const char *) stand_ins; /* by name: how its stand-in starts, once that is needed */
};

enum {
    MAX_LOCATION_BYTES = 2 * MAX_DECIMAL_BYTES + 1,
    SHORT_INDENT = 16,
    NAMES_AHEAD = 8
};

/* Each spell_ function writes at `at`, and gives the end. */
HOT char *spell_number(char *at, uint64_t value) {
    return at + format_decimal(at, value);
}

HOT char *spell_location(char *at, struct sprof42_location location) {
    at = spell_number(at, location.line);
    if (!location.discriminator)
        return at;
    *at = '.';
    return spell_number(at + 1, location.discriminator);
}

HOT void text_put_number(struct output *o, uint64_t value) {
    char *at = output_claim(o, MAX_DECIMAL_BYTES);
    if (at)
        output_keep(o, spell_number(at, value));
}

HOT void text_put_location(struct output *o, struct sprof42_location location) {
    char *at = output_claim(o, MAX_LOCATION_BYTES);
    if (at)
        output_keep(o, spell_location(at, location));
}

HOT void text_put_indent(struct output *o, uint32_t depth) {
    char *at = output_claim(o, (size_t)depth + SHORT_INDENT);
    if (!at)
        return;
    memset(at, ' ', SHORT_INDENT); /* one store, where a length that varies would be a call */
    if (depth > SHORT_INDENT)
        memset(at, ' ', depth);
    output_keep(o, at + depth);
}

HOT void text_put_start(struct output *o, uint32_t depth, struct sprof42_location location) {
    text_put_indent(o, depth);
    text_put_location(o, location);
    output_text(o, ": ");
}

/* Names lie scattered, so ask early for the entry of a later one and the text of a nearer one. */
HOT void expect_names(const struct text_writer *w, uint32_t later, uint32_t nearer) {
    const struct table_entry *entries = w->e->profile->names.entries.at;
    __builtin_prefetch(&entries[later]);
    table_expect_text(&entries[nearer]);
}

/* Releases misread names that are empty or hold a space or a colon, so a stand-in does the same. */
static const char *stand_in_start(struct sprof42_name name) {
    if (name.size == 0)
        return "";
    return memchr(name.text, ' ', name.size)   ? "n "
           : memchr(name.text, ':', name.size) ? "n:n"
                                               : "n";
}

static void text_put_stand_in(struct text_writer *w, uint32_t id) {
    if (!COVER(w->e->memory, w->stand_ins, (size_t)id + 1))
        return;
    const char **start = &w->stand_ins.at[id];
    if (!*start)
        *start = stand_in_start(table_get(&w->e->profile->names, id));
    output_text(w->o, *start);
    if (**start)
        text_put_number(w->o, id);
}

HOT void text_put_name(struct text_writer *w, uint32_t id) {
    if (w->e->flags & ENCODE_SPECIMEN)
        text_put_stand_in(w, id);
    else
        write_name(w->e, w->o, id);
}

HOT void text_put_item(struct text_writer *w, uint32_t name, uint64_t count) {
    text_put_name(w, name);
    output_byte(w->o, ':');
    text_put_number(w->o, count);
}

static void text_put_record(struct text_writer *w, uint32_t depth, uint32_t index,
                            enum record_list list) {
    const struct sprof42_record *record = &w->store->records.at[index];
    const struct sprof42_target *targets = w->store->targets.at;
    text_put_start(w->o, depth, record->location);
    if (list == VTABLE_SITES)
        output_text(w->o, "vtables");
    else
        text_put_number(w->o, record->count);
    for (uint32_t t = record->first_target; t < record->first_target + record->target_count; t++) {
        if (t + NAMES_AHEAD < w->store->targets.count)
            expect_names(w, targets[t + NAMES_AHEAD].name, targets[t + NAMES_AHEAD / 2].name);
        output_byte(w->o, ' ');
        text_put_item(w, targets[t].name, targets[t].count);
    }
    if (list == VTABLE_SITES)
        output_byte(w->o, ' ');
    output_byte(w->o, '\n');
}

static uint64_t text_record_key(const struct text_writer *w, uint32_t index) {
    return location_key(w->store->records.at[index].location);
}

/* Writes the records, and among them the vtable sites, except those that go after inlinees. */
static void text_put_records(struct text_writer *w, uint32_t index) {
    const struct sprof42_instance *instances = w->store->instances.at, *body = &instances[index];
    uint32_t record = body->first_record, sites = record + body->record_count;
    uint32_t child = index + 1, children_end = index + body->extent, depth = body->depth + 1;
    /* Even canonical text lists sites out of order, and preserving it leaves them so. */
    w->sites.count = 0;
    for (uint32_t site = sites; site < sites + body->vtable_count; site++)
        (void)PUSH(w->e->memory, w->sites, (struct keyed){text_record_key(w, site), 0, site});
    sort_keyed(w->e->memory, &w->sites, 0);
    for (size_t i = 0; i < w->sites.count; i++) {
        uint64_t key = w->sites.at[i].key;
        uint32_t site = w->sites.at[i].index;
        bool has_record = false;
        for (; record < sites && text_record_key(w, record) <= key; record++) {
            has_record = text_record_key(w, record) == key;
            text_put_record(w, depth, record, BODY_RECORDS);
        }
        while (child < children_end && location_key(instances[child].location) < key)
            child += instances[child].extent;
        if (!has_record && child < children_end && location_key(instances[child].location) == key)
            (void)PUSH(w->e->memory, w->waiting, site);
        else
            text_put_record(w, depth, site, VTABLE_SITES);
    }
    for (; record < sites; record++)
        text_put_record(w, depth, record, BODY_RECORDS);
}

/* Writes the innermost body's waiting vtable sites whose location is below `key`. */
static void text_put_waiting(struct text_writer *w, uint64_t key) {
    for (uint32_t *next = &LAST(w->open).next_waiting;
         *next < w->waiting.count && text_record_key(w, w->waiting.at[*next]) < key; ++*next)
        text_put_record(w, (uint32_t)w->open.count, w->waiting.at[*next], VTABLE_SITES);
}

static void text_put_metadata(struct text_writer *w, const char *label, uint64_t value) {
    text_put_indent(w->o, (uint32_t)w->open.count);
    output_text(w->o, label);
    text_put_number(w->o, value);
    output_byte(w->o, '\n');
}

static void text_close_bodies(struct text_writer *w, uint32_t depth) {
    for (; w->open.count > depth; w->open.count--) {
        const struct sprof42_instance *instance = &w->store->instances.at[LAST(w->open).instance];
        text_put_waiting(w, UINT64_MAX);
        w->waiting.count = LAST(w->open).first_waiting;
        if (w->e->features & HAS_TOP_CHECKSUM)
            text_put_metadata(w, "!CFGChecksum: ", instance->checksum);
        if (instance->attributes)
            text_put_metadata(w, "!Attributes: ", instance->attributes);
    }
}

static void text_put_header(struct text_writer *w, struct sprof42_function function) {
    const struct sprof42_instance *root = &w->store->instances.at[function.instance];
    size_t count;
    const struct sprof42_frame *frames =
        sprof42_profile_frames(w->e->profile, function.context, &count);
    if (frames)
        output_byte(w->o, '[');
    for (size_t i = 0; i + 1 < count; i++) {
        text_put_name(w, frames[i].name);
        output_byte(w->o, ':');
        text_put_location(w->o, frames[i].location);
        output_text(w->o, " @ ");
    }
    text_put_name(w, root->name);
    if (frames)
        output_byte(w->o, ']');
    output_byte(w->o, ':');
    text_put_number(w->o, root->total);
    output_byte(w->o, ':');
    text_put_number(w->o, function.head);
}

static void text_put_function(struct text_writer *w, struct sprof42_function function) {
    uint32_t end = function.instance + w->store->instances.at[function.instance].extent;
    for (uint32_t i = function.instance; i < end && output_ok(w->o); i++) {
        const struct sprof42_instance *instance = &w->store->instances.at[i];
        if (i + NAMES_AHEAD < w->store->instances.count)
            expect_names(w, instance[NAMES_AHEAD].name, instance[NAMES_AHEAD / 2].name);
        if (instance->depth == 0) {
            text_put_header(w, function);
        } else {
            text_close_bodies(w, instance->depth);
            text_put_waiting(w, location_key(instance->location));
            text_put_start(w->o, instance->depth, instance->location);
            text_put_item(w, instance->name, instance->total);
        }
        output_byte(w->o, '\n');
        uint32_t waiting = (uint32_t)w->waiting.count;
        (void)PUSH(w->e->memory, w->open, (struct text_body){i, waiting, waiting});
        text_put_records(w, i);
    }
    text_close_bodies(w, 0);
}

void text_write(struct encoder *e, struct output *o) {
    struct text_writer w = {.e = e, .store = &e->profile->store, .o = o};
    for (size_t i = 0; i < w.store->functions.count && output_ok(o); i++) {
        text_put_function(&w, w.store->functions.at[i]);
        encoder_advance(e);
    }
    RELEASE(e->memory, w.open);
    RELEASE(e->memory, w.waiting);
    RELEASE(e->memory, w.sites);
    RELEASE(e->memory, w.stand_ins);
}
