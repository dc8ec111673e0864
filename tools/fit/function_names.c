#include "fit/function_names.h"

#include "fit/program/program.h"

int function_names_load(const char *binary, const char *symbols,
                        void (*on_name)(void *context, struct sprof42_name name), void *context) {
    struct program program = {0};
    struct program_sources sources = {.binaries = {&binary, binary ? 1 : 0, 1}, .symbols = symbols};
    int status = program_load(&program, &sources);
    for (size_t i = 0; !status && i < program.functions.count; i++)
        if (program.functions.items[i].name)
            on_name(context, sprof42_name_of(program.functions.items[i].name));
    program_free(&program);
    return status;
}
