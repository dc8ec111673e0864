/* A sorted profile to bytes: the grammar of SPEC.md section 4, as read.c has it. */
#include "raw102.h"

/* Always the shortest form, which is the canonical one. */
static void write_uleb(FILE *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        putc((int)(value & 0x7f) | 0x80, out);
    putc((int)value, out);
}

static void write_location(FILE *out, struct raw102_location location) {
    write_uleb(out, location.line);
    write_uleb(out, location.discriminator);
}

static void write_record(FILE *out, const struct raw102_record *record) {
    write_location(out, record->location);
    write_uleb(out, record->count);
    write_uleb(out, record->target_count);
    for (size_t i = 0; i < record->target_count; i++) { /* Point 4: as sort.c left them */
        write_uleb(out, record->targets[i].name->index);
        write_uleb(out, record->targets[i].count);
    }
}

static void write_body(FILE *out, const struct raw102_body *body) {
    write_uleb(out, body->name->index);
    write_uleb(out, body->total);
    write_uleb(out, body->record_count);
    for (size_t i = 0; i < body->record_count; i++)
        write_record(out, &body->records[i]);
    write_uleb(out, body->inlinee_count);
    for (size_t i = 0; i < body->inlinee_count; i++) {
        write_location(out, body->inlinees[i].location);
        write_body(out, &body->inlinees[i].body);
    }
}

void raw102_write(const struct raw102_profile *profile, FILE *out) {
    write_uleb(out, RAW102_MAGIC);   /* Point 1: a number, not the letters "SPROF42" */
    write_uleb(out, RAW102_VERSION); /* Point 2 */
    write_uleb(out, profile->name_count);
    for (size_t i = 0; i < profile->name_count; i++)
        fprintf(out, "%s%c", profile->names[i]->text, '\0');
    for (size_t i = 0; i < profile->function_count; i++) {
        write_uleb(out, profile->functions[i].head); /* Point 3: inlinees have none */
        write_body(out, &profile->functions[i].body);
    }
}
