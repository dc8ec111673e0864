/* A file can use one long name many times over, so names are compared by hashes that are each
 * computed once. */
#include "show/show.h"

#include <string.h>

struct typed_frame {
    struct pattern name;
    unsigned long line, discriminator;
};

struct chooser {
    const struct sprof42_profile *profile;
    uint64_t *hashes; /* by name; 0 until it is needed */
    LIST(struct typed_frame) frames;
};

static struct pattern name_between(const char *start, const char *end) {
    return pattern_of(pool_text(&command_pool, start, (size_t)(end - start)));
}

static void parse_context(struct chooser *chooser, const char *text) {
    const char *end = text + strlen(text);
    if (end - text >= 2 && text[0] == '[' && end[-1] == ']')
        text++, end--;
    for (const char *colon; (colon = strchr(text, ':'));) {
        char *rest;
        struct typed_frame frame = {.name = name_between(text, colon),
                                    .line = strtoul(colon + 1, &rest, 10)};
        if (*rest == '.')
            frame.discriminator = strtoul(rest + 1, &rest, 10);
        if (strncmp(rest, " @ ", 3) != 0)
            break;
        POOL_ADD(&command_pool, chooser->frames, frame);
        text = rest + 3;
    }
    POOL_ADD(&command_pool, chooser->frames, (struct typed_frame){.name = name_between(text, end)});
}

static bool name_is(const struct chooser *chooser, uint32_t name, const struct pattern *typed) {
    if (!chooser->hashes[name])
        chooser->hashes[name] = sprof42_name_md5(sprof42_profile_name(chooser->profile, name));
    return pattern_is(typed, chooser->hashes[name]);
}

static bool context_is_wanted(const struct chooser *chooser, uint32_t context) {
    size_t count;
    const struct sprof42_frame *frames = sprof42_profile_frames(chooser->profile, context, &count);
    if (count != chooser->frames.count)
        return false;
    for (size_t i = 0; i < count; i++) {
        const struct typed_frame *typed = &chooser->frames.items[i];
        if (typed->line != frames[i].location.line ||
            typed->discriminator != frames[i].location.discriminator ||
            !name_is(chooser, frames[i].name, &typed->name))
            return false;
    }
    return true;
}

size_t choose_functions(const struct sprof42_profile *profile, const char *wanted, size_t *chosen) {
    struct sprof42_view view = sprof42_profile_view(profile);
    struct chooser chooser = {.profile = profile, .hashes = LASTING(uint64_t, view.name_count)};
    struct pattern whole = pattern_of(wanted);
    parse_context(&chooser, wanted);
    size_t count = 0;
    for (size_t i = 0; i < view.function_count; i++) {
        const struct sprof42_function *function = &view.functions[chosen[i]];
        if (name_is(&chooser, view.instances[function->instance].name, &whole) ||
            context_is_wanted(&chooser, function->context))
            chosen[count++] = chosen[i];
    }
    return count;
}
