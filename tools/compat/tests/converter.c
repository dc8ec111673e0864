/* A converter between text and raw 103, with changes that a maintainer might make to it.
 *
 * usage: converter CHANGES binary|text IN OUT
 *
 * CHANGES is a comma-separated list of the words that this file passes to changed(), or "none". */
#include <sprof42.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    VERSION_OFFSET = 9,
    OLD_VERSION = 103,
    NEW_VERSION = 120, /* one that no release has, and that fits a byte as well */
    LARGEST_FILE = 1 << 24,
};

enum stage {
    READING_OLD, /* a binary file of the old version */
    READING_NEW,
    WRITING,
};

static const char *changes;

static bool changed(const char *name) {
    size_t size = strlen(name);
    for (const char *at = changes; (at = strstr(at, name)); at++)
        if ((at == changes || at[-1] == ',') && (!at[size] || at[size] == ','))
            return true;
    return false;
}

static _Noreturn void fail(const char *why) {
    fprintf(stderr, "converter: %s\n", why);
    exit(1);
}

/* ---- Changes to the content ---- */

struct copy {
    const struct sprof42_profile *profile;
    struct sprof42_view view;
    struct sprof42_builder *builder;
    enum stage stage;
};

static bool writer_changed(const struct copy *copy, const char *name) {
    return copy->stage == WRITING && changed(name);
}

static bool reader_changed(const struct copy *copy, const char *name) {
    return copy->stage != WRITING && changed(name);
}

/* "repack" forgets that old files exist, and "repack-new" does not. Both swap bits 0 and 1. */
static struct sprof42_location location_of(const struct copy *copy, struct sprof42_location at) {
    uint32_t bits = at.discriminator;
    if (changed("repack") || (changed("repack-new") && copy->stage != READING_OLD))
        at.discriminator = (bits & ~3U) | (bits & 1) << 1 | (bits & 2) >> 1;
    if (reader_changed(copy, "read-lines-off"))
        at.line ^= 1;
    return at;
}

static uint64_t count_of(const struct copy *copy, uint64_t count) {
    bool cuts = writer_changed(copy, "cut-counts") || reader_changed(copy, "read-counts-cut");
    return cuts ? (uint32_t)count : count;
}

static struct sprof42_name name_of(const struct copy *copy, uint32_t index) {
    struct sprof42_name name = sprof42_profile_name(copy->profile, index);
    const char *dot = name.size > 1 ? memchr(name.text + 1, '.', name.size - 1) : NULL;
    if (dot && writer_changed(copy, "cut-suffixes"))
        name.size = (size_t)(dot - name.text);
    return name;
}

static void copy_records(const struct copy *copy, const struct sprof42_instance *body) {
    const struct sprof42_record *records = copy->view.records + body->first_record;
    for (uint32_t i = 0; i < body->record_count; i++) {
        const struct sprof42_record *record = &records[i];
        bool descends = i && record->location.line < record[-1].location.line;
        if ((!record->count && writer_changed(copy, "drop-zeros")) ||
            (descends && writer_changed(copy, "assume-sorted")))
            continue;
        sprof42_builder_record(copy->builder, location_of(copy, record->location),
                               count_of(copy, record->count));
        uint32_t kept = writer_changed(copy, "drop-targets") ? 0 : record->target_count;
        if (kept > 3 && writer_changed(copy, "three-targets"))
            kept = 3;
        for (uint32_t k = 0; k < kept; k++) {
            const struct sprof42_target *target = &copy->view.targets[record->first_target + k];
            sprof42_builder_target(copy->builder, name_of(copy, target->name), target->count);
        }
    }
}

static void copy_function(const struct copy *copy, const struct sprof42_function *function) {
    const struct sprof42_instance *top = &copy->view.instances[function->instance];
    sprof42_builder_function(copy->builder, name_of(copy, top->name), top->total,
                             writer_changed(copy, "drop-heads") ? 0 : function->head);
    copy_records(copy, top);
    uint32_t depth = 0;
    for (const struct sprof42_instance *body = top + 1; body < top + top->extent; body++) {
        if (body->depth > 1 && writer_changed(copy, "drop-nested"))
            continue;
        if (body->depth > 1 && changed("refuse-nested"))
            fail("inlinees are nested");
        if (body->depth > 1 && changed("crash-nested"))
            abort();
        for (; depth >= body->depth; depth--)
            sprof42_builder_leave(copy->builder);
        depth = body->depth;
        sprof42_builder_enter(copy->builder, location_of(copy, body->location),
                              name_of(copy, body->name), body->total);
        copy_records(copy, body);
    }
}

/* Frees the profile and returns a copy with the changes of that stage. */
static struct sprof42_profile *pass_through(struct sprof42_profile *profile, enum stage stage) {
    struct copy copy = {profile, sprof42_profile_view(profile), sprof42_builder_new(NULL), stage};
    for (size_t i = 0; i < copy.view.function_count; i++)
        copy_function(&copy, &copy.view.functions[i]);
    struct sprof42_profile *result;
    if (sprof42_builder_finish(copy.builder, &result))
        fail("cannot copy the profile");
    sprof42_profile_free(profile);
    return result;
}

/* ---- Reading ---- */

static struct sprof42_profile *parse(char *data, size_t size) {
    bool is_raw = size > VERSION_OFFSET && data[0] == '\xff';
    bool is_new = is_raw && data[VERSION_OFFSET] == NEW_VERSION && changed("bump");
    if (is_raw && !is_new && changed("forget-old"))
        fail("this version is too old");
    if (is_raw && changed("longer-header") && is_new == changed("bump")) {
        memmove(data + VERSION_OFFSET + 1, data + VERSION_OFFSET + 2, size - VERSION_OFFSET - 1);
        size--;
    }
    if (is_new)
        data[VERSION_OFFSET] = OLD_VERSION;

    struct sprof42_options options = SPROF42_OPTIONS_INIT;
    options.tolerance = SPROF42_LOSSY;
    struct sprof42_info info;
    struct sprof42_profile *profile;
    enum sprof42_status status = sprof42_decode(data, size, &options, &info, &profile);
    if (status == SPROF42_MALFORMED && is_new && changed("crash-damaged"))
        abort();
    if (status && is_new && changed("lenient-new"))
        status = sprof42_decode("f:0:0\n", 6, &options, &info, &profile);
    if (status == SPROF42_MALFORMED && changed(is_raw ? "lenient-binary" : "lenient-text"))
        status = sprof42_decode("f:0:0\n", 6, &options, &info, &profile);
    if (status)
        fail(status == SPROF42_UNSUPPORTED ? "unknown version" : "cannot read the input");
    if (info.format != SPROF42_TEXT && !is_raw)
        fail("unknown format");
    uint32_t plain = SPROF42_TOTALS | SPROF42_WIDE_DISCRIMINATORS;
    if (info.features & ~plain && !changed("accept-more"))
        fail("unknown feature");
    return is_raw ? pass_through(profile, is_new ? READING_NEW : READING_OLD) : profile;
}

static struct sprof42_profile *read_profile(const char *path) {
    static char data[LARGEST_FILE];
    FILE *file = fopen(path, "rb");
    if (!file)
        fail("cannot open the input");
    size_t size = fread(data, 1, sizeof data, file);
    fclose(file);
    return parse(data, size);
}

/* ---- Writing ---- */

static void write_field(void *file, const struct sprof42_field *field) {
    if (!strcmp(field->name, "version") && changed("bump"))
        fputc(NEW_VERSION, file);
    else if (!strcmp(field->name, "min_count") && changed("zero-thresholds"))
        fputc(0, file);
    else
        fwrite(field->bytes, 1, field->size, file);
    if (!strcmp(field->name, "version") && changed("longer-header"))
        fputc(7, file);
}

static void write_profile(struct sprof42_profile *profile, bool binary, FILE *file) {
    struct sprof42_options options = SPROF42_OPTIONS_INIT;
    options.tolerance = SPROF42_LOSSY;
    uint32_t flags = binary && changed("keep-order") ? SPROF42_ENCODE_PRESERVE : 0;
    void *data;
    size_t size;
    if (sprof42_encode(profile, binary ? SPROF42_RAW103 : SPROF42_TEXT, flags, &options, &data,
                       &size))
        fail("cannot write the profile");
    options.context = file;
    options.on_field = write_field;
    if (!binary)
        fwrite(data, 1, size, file);
    else if (sprof42_check(data, size, &options, NULL))
        fail("cannot rewrite the fields");
    if (binary && changed("pad"))
        fputc(0, file);
    free(data);
}

int main(int argc, char **argv) {
    if (argc != 5)
        fail("usage: converter CHANGES binary|text IN OUT");
    changes = argv[1];
    bool binary = !strcmp(argv[2], "binary");
    if (changed("chatter"))
        fprintf(stderr, "converting %s\n", argv[3]);
    struct sprof42_profile *profile = read_profile(argv[3]);
    if (binary)
        profile = pass_through(profile, WRITING);
    FILE *file = fopen(argv[4], "wb");
    if (!file)
        fail("cannot create the output");
    write_profile(profile, binary, file);
    sprof42_profile_free(profile);
    return fclose(file) != 0;
}
