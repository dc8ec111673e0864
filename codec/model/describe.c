/* Names, locations, inline chains and features as they appear in findings. */
#include "model/profile.h"

#include <stdio.h>

/* A longer chain shows its first link and its last few. Five links fit CHAIN_CAPACITY. */
enum {
    LAST_LINKS = 4
};

struct shown show_name(const struct sprof42_profile *p, uint32_t id) {
    if (id == NONE)
        return (struct shown){"?"};
    struct sprof42_name name = table_get(&p->names, id);
    if (name.text)
        return name.size ? show_bytes(name.text, name.size) : (struct shown){"\"\""};
    struct shown shown;
    snprintf(shown.text, sizeof shown.text, "%" PRIu64, name.md5);
    return shown;
}

struct shown show_location(struct sprof42_location location) {
    struct shown shown;
    int size = snprintf(shown.text, sizeof shown.text, "%" PRIu32, location.line);
    if (location.discriminator)
        snprintf(shown.text + size, sizeof shown.text - (size_t)size, ".%" PRIu32,
                 location.discriminator);
    return shown;
}

static void describe_add(char out[CHAIN_CAPACITY], const char *text) {
    strncat(out, text, CHAIN_CAPACITY - 1 - strlen(out));
}

void chain_describe(const void *subject, char out[CHAIN_CAPACITY]) {
    const struct chain *chain = subject;
    const struct sprof42_instance *instances = chain->store->instances.at;
    size_t frame_count;
    const struct sprof42_frame *frames =
        sprof42_profile_frames(chain->profile, chain->context, &frame_count);
    size_t callers = frame_count ? frame_count - 1 : 0;
    size_t links = chain->path.count ? callers + chain->path.count : 0;
    out[0] = '\0';
    for (size_t i = 0; i < links; i++) {
        if (i == 0 && frames)
            describe_add(out, "[");
        if (i == 1 && links > 1 + LAST_LINKS) {
            i = links - LAST_LINKS;
            describe_add(out, callers > 0 && i > callers ? "...] ... " : "... ");
        }
        bool caller = i < callers;
        uint32_t name = caller ? frames[i].name : instances[chain->path.at[i - callers]].name;
        describe_add(out, show_name(chain->profile, name).text);
        if (i == callers && frames)
            describe_add(out, "]");
        if (i + 1 == links)
            break;
        struct sprof42_location call =
            caller ? frames[i].location : instances[chain->path.at[i + 1 - callers]].location;
        describe_add(out, ":");
        describe_add(out, show_location(call).text);
        describe_add(out, caller ? " @ " : " > ");
    }
}

void findings_follow(struct findings *f, const struct chain *chain) {
    f->describe = chain_describe;
    f->subject = chain;
}

const char *sprof42_feature_name(uint32_t feature) {
    static const char *const names[] = {"contexts",
                                        "probes",
                                        "attributes",
                                        "vtables",
                                        "symbols",
                                        "hashed",
                                        "fs",
                                        "partial",
                                        "preinlined",
                                        "totals",
                                        "wide-discriminators",
                                        "files",
                                        "timestamps"};
    for (size_t i = 0; i < ARRAY_SIZE(names); i++)
        if (feature == 1U << i)
            return names[i];
    return NULL;
}
