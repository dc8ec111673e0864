#include "support/remap.h"

#include "support/copy.h"
#include "support/files.h"
#include "support/lists.h"
#include "support/text.h"

#include <string.h>

static bool add_pair(void *context, struct sprof42_name old, struct sprof42_name new) {
    struct remap *remap = context;
    const char *text = pool_text(&command_pool, new.text, new.size);
    uint32_t number = key_table_add(&command_pool, &remap->olds, sprof42_name_md5(old));
    if (number == remap->news.count)
        POOL_ADD(&command_pool, remap->news, text);
    return strcmp(remap->news.items[number], text) == 0;
}

int remap_load(struct remap *remap) {
    struct input input;
    struct parse_error error;
    int status = input_open(remap->path, 0, &input);
    if (!status && !rename_list_parse(input.data, input.size, add_pair, remap, &error))
        status = parse_complain(remap->path, &error);
    input_close(&input);
    return status;
}

static char *new_name(void *context, struct sprof42_name name) {
    struct remap *remap = context;
    const char *dot = name.text ? memchr(name.text, '.', name.size) : NULL;
    uint32_t number = key_table_find(&remap->olds, sprof42_name_md5(name));
    int suffix = 0;
    if (number == SPROF42_NONE && dot) {
        struct sprof42_name stem = {name.text, (size_t)(dot - name.text), 0};
        number = key_table_find(&remap->olds, sprof42_name_md5(stem));
        suffix = (int)(name.size - stem.size);
    }
    if (number == SPROF42_NONE)
        return NULL;
    remap->renamed++;
    return must_format("%s%.*s", remap->news.items[number], suffix, dot ? dot : "");
}

int remap_apply(struct remap *remap, struct sprof42_profile **profile, const char *subject,
                const struct sprof42_options *options) {
    return profile_change(profile, (struct copy_plan){.context = remap, .rename = new_name},
                          subject, options);
}

void remap_conclude(const struct remap *remap) {
    if (remap->path && !remap->renamed)
        complain(EXIT_DONE,
                 "warning: %s renames nothing; each line has a linkage name of the profile, and "
                 "then its new name",
                 remap->path);
}
