#include "show/names.h"

#include <string.h>

struct naming naming_new(const struct sprof42_profile *profile) {
    size_t count = sprof42_profile_view(profile).name_count;
    struct naming naming = {.names = must_allocate(count, sizeof *naming.names),
                            .keying = keying_new(true)};
    for (uint32_t i = 0; i < count; i++) {
        naming.names[i] = sprof42_profile_name(profile, i);
        if (!naming.names[i].text &&
            key_table_add(&naming.hashes, key_of_name(naming.keying, naming.names[i])) ==
                naming.hash_indices.count)
            LIST_ADD(naming.hash_indices, i);
    }
    naming.unnamed = naming.hash_indices.count;
    return naming;
}

void naming_offer(void *context, struct sprof42_name name) {
    struct naming *naming = context;
    if (!naming->unnamed)
        return;
    uint32_t number = key_table_find(&naming->hashes, key_of_name(naming->keying, name));
    if (number == SPROF42_NONE)
        return;
    struct sprof42_name *known = &naming->names[naming->hash_indices.items[number]];
    if (known->text)
        return;
    char *copy = must_have(strndup(name.text, name.size));
    LIST_ADD(naming->copies, copy);
    *known = sprof42_name_of(copy);
    naming->unnamed--;
}

void naming_free(struct naming *naming) {
    for (size_t i = 0; i < naming->copies.count; i++)
        free(naming->copies.items[i]);
    free(naming->copies.items);
    free(naming->hash_indices.items);
    key_table_free(&naming->hashes);
    free(naming->names);
}
