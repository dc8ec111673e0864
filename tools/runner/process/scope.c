#include "runner/process/scope.h"

#include <stdarg.h>
#include <string.h>

struct pool *scope = &command_pool;

void scope_begin(void) {
    scope = pool_within(scope);
}

struct pool *scope_leave(void) {
    struct pool *left = scope;
    scope = left->outer;
    return left;
}

void scope_end(void) {
    pool_release(scope_leave());
}

struct holder {
    void *thing;
    void (*release)(void *thing);
};

static void release_held(void *block) {
    const struct holder *holder = block;
    holder->release(holder->thing);
}

void *scoped(void *thing, void (*release)(void *thing)) {
    struct holder *holder = pool_holder(scope, sizeof *holder, release_held);
    *holder = (struct holder){thing, release};
    return thing;
}

static void release_bytes(void *bytes) {
    input_close(bytes);
}

struct input scoped_bytes(struct input bytes) {
    *(struct input *)pool_holder(scope, sizeof bytes, release_bytes) = bytes;
    return bytes;
}

static void release_profile(void *profile) {
    sprof42_profile_free(profile);
}

struct sprof42_profile *scoped_profile(struct sprof42_profile *profile) {
    return scoped(profile, release_profile);
}

char *scoped_text(struct text_buffer *buffer) {
    return scoped(text_close(buffer), free);
}

int scoped_read(const char *path, uint64_t limit, struct input *bytes) {
    int error = input_read(path, limit, bytes);
    scoped_bytes(*bytes);
    return error;
}

bool scoped_lines(struct lines *lines, const char *bytes, size_t size, struct parse_error *error) {
    bool opened = lines_open(lines, bytes, size, error);
    scoped(lines->text, free);
    return opened;
}

void append(char *text, size_t size, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}
