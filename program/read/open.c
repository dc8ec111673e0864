/* From the inputs to a finished program. */
#include "program/read/reading.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

struct opening {
    const struct program_inputs *inputs;
    struct program *program;
    const char *fault;
};

static const char *read_binary(struct program *program, const char *path, const char *debug_dir) {
    struct binary binary = {.program = program,
                            .pool = pool_within(&program->pool),
                            .layout.path = pool_text(&program->pool, path, strlen(path))};
    const char *fault = elf_read(&binary, debug_dir);
    if (fault)
        return pool_format(&program->pool, "cannot read the binary %s: %s", path, fault);
    probes_tell_apart(&binary);
    pool_release(binary.pool);
    program->layout = binary.layout;
    program->is_elf = true;
    return NULL;
}

static const char *fault_of_folder(struct pool *pool, const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return pool_format(pool, "cannot read %s: %s", path, strerror(errno));
    closedir(folder);
    return NULL;
}

static void read_inputs(void *context) {
    struct opening *opening = context;
    const struct program_inputs *inputs = opening->inputs;
    struct program *program = opening->program;
    program->keeps_addresses = inputs->with_addresses;
    program->answer = pool_within(&program->pool);
    for (size_t i = 0; i < inputs->name_count; i++) {
        program->demangled_names |= sprof42_name_looks_demangled(inputs->names[i]);
        program_define(program, inputs->names[i]);
    }
    if (!inputs->binary_count)
        program_lacks(program, false, "a list of symbols has no locations, which need --binary");
    if (inputs->debug_dir)
        opening->fault = fault_of_folder(&program->pool, inputs->debug_dir);
    for (size_t i = 0; !opening->fault && i < inputs->binary_count; i++)
        opening->fault = read_binary(program, inputs->binaries[i], inputs->debug_dir);
    if (!opening->fault)
        program_finish(program);
}

enum sprof42_status program_open(const struct program_inputs *inputs, struct program **out,
                                 struct program_error *error) {
    struct opening opening = {inputs, calloc(1, sizeof **out), NULL};
    bool had_memory = opening.program && pool_try(&opening.program->pool, read_inputs, &opening);
    *out = had_memory && !opening.fault ? opening.program : NULL;
    if (*out)
        return SPROF42_OK;
    snprintf(error->message, sizeof error->message, "%s",
             had_memory ? opening.fault : "out of memory");
    program_close(opening.program);
    return had_memory ? SPROF42_MALFORMED : SPROF42_NO_MEMORY;
}

void program_close(struct program *program) {
    if (program)
        pool_empty(&program->pool);
    free(program);
}

void program_each_name(const struct program *program,
                       void (*on_name)(void *context, struct sprof42_name name), void *context) {
    for (size_t i = 0; i < program->functions.count; i++)
        if (program->functions.items[i].name)
            on_name(context, sprof42_name_of(program->functions.items[i].name));
}
