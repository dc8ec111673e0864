#include "support/programs.h"

#include "support/load.h"

struct listed {
    struct pool pool;
    LIST(struct sprof42_name) names;
};

static void add_name(void *context, struct sprof42_name name) {
    struct listed *listed = context;
    name.text = pool_text(&listed->pool, name.text, name.size);
    POOL_ADD(&listed->pool, listed->names, name);
}

int program_load(struct program **program, const struct program_sources *sources) {
    struct listed listed = {.pool = must_pool()};
    int status =
        sources->symbols ? symbol_list_load(sources->symbols, add_name, &listed) : EXIT_DONE;
    struct program_inputs inputs = {.binaries = sources->binaries.items,
                                    .binary_count = sources->binaries.count,
                                    .debug_dir = sources->debug_dir,
                                    .names = listed.names.items,
                                    .name_count = listed.names.count,
                                    .with_addresses = sources->with_addresses};
    for (size_t i = 0; i < inputs.binary_count; i++)
        file_protect(inputs.binaries[i]);
    struct program_error error;
    enum sprof42_status opened = status ? SPROF42_OK : program_open(&inputs, program, &error);
    if (opened)
        status = complain(opened == SPROF42_NO_MEMORY ? EXIT_NO_VERDICT : EXIT_TROUBLE, "%s",
                          error.message);
    pool_empty(&listed.pool);
    return status;
}
