#include "fixture.h"

struct sprof42_options options;
struct heap heap;
struct sighting seen[MAX_SIGHTINGS];
size_t seen_count;

void fixture_fail(const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fail_msg("%s", text);
    abort();
}

union block_header {
    size_t size;
    max_align_t alignment;
};

static void *heap_reallocate(void *allocator, void *block, size_t old_size, size_t new_size) {
    struct heap *h = allocator;
    union block_header *header = block ? (union block_header *)block - 1 : NULL;
    size_t size = header ? header->size : 0;
    require(size == old_size, "a block of %zu bytes is said to have %zu", size, old_size);
    if (new_size == 0) {
        h->bytes -= size;
        free(header);
        return NULL;
    }
    if (++h->calls == h->fail_at || (h->failed && h->keep_failing)) {
        h->failed = true;
        return NULL;
    }
    header = realloc(header, sizeof *header + new_size);
    require(header, "the machine refused %zu bytes", new_size);
    header->size = new_size;
    h->bytes += new_size - size;
    h->peak = h->bytes > h->peak ? h->bytes : h->peak;
    return header + 1;
}

static void log_finding(void *context, const struct sprof42_finding *f) {
    (void)context;
    require(seen_count < MAX_SIGHTINGS, "too many findings, the last being %s", f->rule->id);
    struct sighting *s = &seen[seen_count++];
    char place[48] = "", count[24] = "";
    if (f->place == SPROF42_PLACE_LINE)
        snprintf(place, sizeof place, "@%" PRIu64 ":%" PRIu64, f->line, f->column);
    else if (f->place == SPROF42_PLACE_OFFSET)
        snprintf(place, sizeof place, "@0x%" PRIx64, f->offset);
    else if (f->place == SPROF42_PLACE_INFLATED)
        snprintf(place, sizeof place, "@%" PRIu32 "+0x%" PRIx64, f->section, f->offset);
    if (f->count != 1)
        snprintf(count, sizeof count, "*%" PRIu64, f->count);
    s->finding = *f;
    snprintf(s->label, sizeof s->label, "%s%s%s", f->rule->id, place, count);
    snprintf(s->message, sizeof s->message, "%s", f->message);
    snprintf(s->function, sizeof s->function, "%s", f->function);
}

/* Lends no real thread, so that runs repeat exactly. A task runs at its start or at its finish, and
 * now and then none is free. */
struct lent {
    void (*task)(void *argument);
    void *argument;
};

static void *start_task(void *threads, void (*task)(void *argument), void *argument) {
    (void)threads;
    if (++heap.tasks % 7 == 0)
        return NULL;
    struct lent *lent = calloc(1, sizeof *lent);
    require(lent, "out of memory");
    if (heap.tasks % 3 == 0)
        task(argument);
    else
        *lent = (struct lent){task, argument};
    return lent;
}

static void finish_task(void *threads, void *started) {
    struct lent *lent = started;
    (void)threads;
    if (lent->task)
        lent->task(lent->argument);
    free(lent);
}

void fixture_reset(void) {
    options = (struct sprof42_options){.struct_size = sizeof options,
                                       .on_finding = log_finding,
                                       .reallocate = heap_reallocate,
                                       .allocator = &heap,
                                       .start_task = start_task,
                                       .finish_task = finish_task};
    seen_count = 0;
}

int fixture_setup(void **state) {
    (void)state;
    heap = (struct heap){0};
    fixture_reset();
    return 0;
}

int fixture_teardown(void **state) {
    (void)state;
    if (heap.bytes)
        print_error("%zu bytes were never freed\n", heap.bytes);
    return heap.bytes ? -1 : 0;
}

void expect_findings(const char *row, const char *labels) {
    bool claimed[MAX_SIGHTINGS] = {0};
    size_t wanted = 0, matched = 0;
    for (const char *at = labels; *at; wanted++) {
        size_t size = strcspn(at, " "), i = 0;
        while (i < seen_count && (claimed[i] || strlen(seen[i].label) != size ||
                                  strncmp(seen[i].label, at, size) != 0))
            i++;
        if (i < seen_count)
            matched += claimed[i] = true;
        at += size + (at[size] == ' ');
    }
    bool same = matched == wanted && matched == seen_count;
    for (size_t i = 0; !same && i < seen_count; i++)
        print_error("found %s: %s\n", seen[i].label, seen[i].message);
    require(same, "%s: expected the findings \"%s\"", row, labels);
    seen_count = 0;
}

void expect_messages(const char *row, const char *prefix, const char *lines) {
    struct blob found = {0};
    for (const struct sighting *s = seen; s < seen + seen_count; s++)
        if (strncmp(s->label, prefix, strlen(prefix)) == 0)
            blob_print(&found, "%s%s%s: %s\n", s->label, *s->function ? " in " : "", s->function,
                       s->message);
    blob_add(&found, "", 1);
    expect_text(row, (const char *)found.data, lines);
    free(found.data);
    seen_count = 0;
}

void expect_status(const char *row, enum sprof42_status found, enum sprof42_status expected) {
    require(found == expected, "%s: \"%s\", expected \"%s\"", row, sprof42_status_text(found),
            sprof42_status_text(expected));
}

void expect_text(const char *row, const char *found, const char *expected) {
    require(found && strcmp(found, expected) == 0, "%s: found\n%s\nexpected\n%s", row,
            found ? found : "NULL", expected);
}

void expect_number(const char *row, uint64_t found, uint64_t expected) {
    require(found == expected, "%s: %" PRIu64 ", expected %" PRIu64, row, found, expected);
}

void expect_mention(const char *row, const char *text, const char *part) {
    require(text && strstr(text, part), "%s: \"%s\" lacks \"%s\"", row, text ? text : "", part);
}

static struct sprof42_options silent_options(void) {
    return (struct sprof42_options){.struct_size = sizeof options,
                                    .reallocate = heap_reallocate,
                                    .allocator = &heap,
                                    .tolerance = SPROF42_LOSSY};
}

enum sprof42_status check(struct blob input, struct sprof42_info *info) {
    enum sprof42_status status = sprof42_check(input.data, input.size, &options, info);
    free(input.data);
    return status;
}

struct sprof42_profile *decode(struct blob input) {
    struct sprof42_options silent = silent_options();
    struct sprof42_profile *profile;
    enum sprof42_status status = sprof42_decode(input.data, input.size, &silent, NULL, &profile);
    require(!status, "cannot decode \"%.*s\": %s", (int)input.size, (const char *)input.data,
            sprof42_status_text(status));
    free(input.data);
    return profile;
}

struct sprof42_profile *parse(const char *text) {
    return decode(blob_text(text));
}

struct sprof42_profile *finish(struct sprof42_builder *builder) {
    struct sprof42_profile *profile;
    expect_status("finishing", sprof42_builder_finish(builder, &profile), SPROF42_OK);
    return profile;
}

static bool collect(void *blob, const void *bytes, size_t size) {
    blob_add(blob, bytes, size);
    return true;
}

enum sprof42_status encode(struct sprof42_profile *profile, enum sprof42_format format,
                           uint32_t flags, struct blob *out) {
    *out = (struct blob){0};
    return sprof42_encode_to(profile, format, flags, &options, collect, out);
}

struct blob encoded(struct sprof42_profile *profile, enum sprof42_format format, uint32_t flags) {
    struct sprof42_options silent = silent_options();
    struct blob out = {0};
    expect_status(sprof42_format_facts(format)->name,
                  sprof42_encode_to(profile, format, flags, &silent, collect, &out), SPROF42_OK);
    return out;
}

struct sprof42_profile *through(struct sprof42_profile *profile, enum sprof42_format format,
                                uint32_t flags) {
    struct blob file = encoded(profile, format, flags);
    sprof42_profile_free(profile);
    return decode(file);
}

void expect_profile(const char *row, struct sprof42_profile *profile, const char *text) {
    struct blob found = encoded(profile, SPROF42_TEXT, 0);
    blob_add(&found, "", 1);
    expect_text(row, (const char *)found.data, text);
    free(found.data);
    sprof42_profile_free(profile);
}
