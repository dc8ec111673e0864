#include "model/sources.h"

uint32_t sources_file(const struct sources *s, uint32_t name) {
    return name < s->files.count && s->files.at[name] ? s->files.at[name] - 1 : NONE;
}

uint64_t sources_timestamp(const struct sources *s, uint32_t name) {
    return name < s->timestamps.count ? s->timestamps.at[name] : 0;
}

void sources_set_file(struct memory *m, struct sources *s, uint32_t name, uint32_t path) {
    if (path == sources_file(s, name) || !COVER(m, s->files, (size_t)name + 1))
        return;
    s->known_files -= s->files.at[name] != 0;
    s->files.at[name] = path == NONE ? 0 : path + 1;
    s->known_files += s->files.at[name] != 0;
}

void sources_add_timestamp(struct memory *m, struct sources *s, uint32_t name, uint64_t timestamp) {
    uint64_t known = sources_timestamp(s, name);
    if (timestamp && (!known || timestamp < known) && COVER(m, s->timestamps, (size_t)name + 1))
        s->timestamps.at[name] = timestamp;
}

void sources_keep_files(struct memory *m, struct sources *s, const byte_list *used) {
    for (uint32_t name = 0; name < s->files.count; name++)
        if (name >= used->count || !used->at[name])
            sources_set_file(m, s, name, NONE);
}

uint32_t sources_features(const struct sources *s) {
    return (s->known_files ? SPROF42_FILES : 0U) | (s->timestamps.count ? SPROF42_TIMESTAMPS : 0U);
}

void sources_free(struct memory *m, struct sources *s) {
    table_release(m, &s->paths);
    RELEASE(m, s->files);
    RELEASE(m, s->timestamps);
}

struct sprof42_name path_base_name(struct sprof42_name path) {
    size_t start = path.size;
    while (start > 0 && path.text[start - 1] != '/')
        start--;
    return (struct sprof42_name){path.text + start, path.size - start, 0};
}
