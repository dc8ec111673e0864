/* usage: show_program [--debug-dir DIR] BINARY...
 * Prints all that is read from the binaries as JSON: once with addresses, and once without. */
#include "program/read/program.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const struct program *program;

#define EACH(list) for (size_t i = 0; i < (list).count; i++)
#define COMMA (i ? ", " : "")
#define FLAG(name)                                                                                 \
    { name, #name }

static const char *name_of(uint32_t index) {
    const struct function *function = program_function(program, index);
    return !function ? "" : function->name ? function->name : "#";
}

static const char *or_empty(const char *text) {
    return text ? text : "";
}

static void show_flags(uint32_t flags) {
    static const struct {
        uint32_t bit;
        const char *name;
    } all[] = {
        FLAG(NAME_DEFINED),        FLAG(NAME_WITH_UNIQ),
        FLAG(NAME_WITHOUT_UNIQ),   FLAG(NAME_IDENTIFIER),
        FLAG(NAME_STEM),           FLAG(NAME_AMBIGUOUS),
        FLAG(NAME_UNMANGLED),      FLAG(NAME_CALLED),
        FLAG(NAME_SYMBOL),         FLAG(NAME_ALIASED),
        FLAG(BODY_LINES),          FLAG(BODY_START),
        FLAG(BODY_DISCRIMINATORS), FLAG(BODY_PACKED_PROBES),
        FLAG(BODY_LINE_ZERO),      FLAG(BODY_UNMANGLED_CALLEE),
        FLAG(BODY_OTHER_CHECKSUM), FLAG(BODY_CALL_SITES),
        FLAG(BODY_OUTLINED),       FLAG(BODY_NOT_DECLARED_INLINE),
    };
    const char *space = "";
    printf("\"flags\": \"");
    for (size_t i = 0; i < ARRAY_SIZE(all); i++)
        if (flags & all[i].bit) {
            printf("%s%s", space, all[i].name + strlen("NAME_"));
            space = " ";
        }
    printf("\"");
}

static void show_compiler(struct compiler compiler) {
    printf(", \"compiler\": \"%s-%u%s\"",
           compiler.rust_minor              ? "rustc"
           : compiler.family == SPROF42_GCC ? "gcc"
                                            : "llvm",
           compiler.rust_minor ? compiler.rust_minor : compiler.major,
           compiler.flow_sensitive ? " fs" : "");
}

static void show_location(struct sprof42_location location) {
    printf("%" PRIu32, location.line);
    if (location.discriminator)
        printf(".%" PRIu32, location.discriminator);
}

static void show_sites(const char *key, const site_set *sites) {
    static const char *const kinds[] = {"", " calls", " inlines"};
    printf(", \"%s\": [", key);
    EACH(*sites) {
        const struct site *site = &sites->items[i];
        printf("%s\"", COMMA);
        show_location((struct sprof42_location){site->line, site->discriminator});
        printf("%s%s%s\"", kinds[site->kind], site->callee == SPROF42_NONE ? "" : " ",
               name_of(site->callee));
    }
    printf("]");
}

static void show_function(const struct function *function) {
    show_flags(function->flags);
    show_compiler(function->compiler);
    printf(", \"short_name\": \"%s\", \"stem\": \"%s\", \"through_uniq\": \"%s\", "
           "\"example\": \"%s\", \"alias_of\": \"%s\", \"probe_counts\": [%u, %u, %u]",
           or_empty(function->short_name), name_of(function->stem), name_of(function->through_uniq),
           name_of(function->example), name_of(function->alias_of), function->probe_roots,
           function->block_probes, function->call_probes);
    show_sites("lines", &function->lines);
    show_sites("probes", &function->probes);
    show_sites("inner_lines", &function->inner_lines);
    printf(", \"callees\": [");
    const char *comma = "";
    EACH(program->functions)
    if (program_callee(program, function, &program->functions.items[i])) {
        printf("%s\"%s\"", comma, name_of((uint32_t)i));
        comma = ", ";
    }
    printf("], \"definitions\": [");
    EACH(function->definitions) {
        const struct definition *one = &function->definitions.items[i];
        printf("%s[%u, \"%s\", %u, %d]", COMMA, one->start, or_empty(one->file), one->unit,
               one->in_main_file);
    }
    printf("], \"checksums\": [");
    EACH(function->checksums)
    printf("%s%" PRIu64, COMMA, function->checksums.items[i]);
    printf("]");
}

/* The innermost frame comes first, and "?" stands for an offset from an unknown start. */
static void show_spans(const char *key, const span_list *spans) {
    printf(", \"%s\": [", key);
    EACH(*spans) {
        const struct code_span *span = &spans->items[i];
        struct sprof42_location location = span->location;
        printf("%s[%" PRIu64 ", %" PRIu64 ", \"", COMMA, span->low, span->high);
        for (uint32_t at = span->copy; at != SPROF42_NONE;) {
            const struct copy *copy = &program->copies.items[at];
            printf("%s%s:", at == span->copy ? "" : " in ", name_of(copy->function));
            if (copy->lacks_start)
                printf("?");
            else
                show_location(location);
            location = copy->call;
            at = copy->caller;
        }
        if (span->factor != 1)
            printf(" x%" PRIu32, span->factor);
        printf("\"]");
    }
    printf("]");
}

static void show_layout(const struct layout *layout) {
    printf(", \"first_loaded\": %" PRIu64 ", \"build_id\": \"%s\", \"is_fixed\": %d",
           layout->first_loaded, or_empty(layout->build_id), layout->is_fixed);
    printf(", \"symbols\": [");
    EACH(layout->symbols)
    printf("%s[\"%s\", %" PRIu64 "]", COMMA, name_of(layout->symbols.items[i].function),
           layout->symbols.items[i].address);
    printf("], \"segments\": [");
    EACH(layout->segments)
    printf("%s[%" PRIu64 ", %" PRIu64 ", %" PRIu64 "]", COMMA, layout->segments.items[i].offset,
           layout->segments.items[i].address, layout->segments.items[i].size);
    printf("]");
}

static void show(const struct program_inputs *inputs) {
    struct program *opened;
    struct program_error error;
    if (program_open(inputs, &opened, &error)) {
        printf("{\"error\": \"%s\"}\n", error.message);
        return;
    }
    program = opened;
    printf("{\"functions\": {");
    EACH(program->functions) {
        printf("%s\"%s\": {", COMMA, name_of((uint32_t)i));
        show_function(&program->functions.items[i]);
        printf("}");
    }
    printf("}, \"incomplete\": \"%s\", \"unreadable\": %d, \"is_relocatable\": %d, "
           "\"stripped\": %d, \"has_lines\": %d, \"has_discriminators\": %d, "
           "\"has_descriptors\": %d, \"has_probes\": %d, \"clang_rows\": %" PRIu64,
           program->incomplete, program->unreadable, program->is_relocatable, program->stripped,
           program->has_lines, program->has_discriminators, program->has_descriptors,
           program->has_probes, program->clang_rows);
    show_compiler(program->built_by);
    show_layout(&program->layout);
    show_spans("line_spans", &program->line_spans);
    show_spans("probe_spans", &program->probe_spans);
    printf("}\n");
    program_close(opened);
}

int main(int argc, char **argv) {
    int first = argc > 2 && strcmp(argv[1], "--debug-dir") == 0 ? 3 : 1;
    struct program_inputs inputs = {.binaries = (const char *const *)argv + first,
                                    .binary_count = (size_t)(argc - first),
                                    .debug_dir = first > 1 ? argv[2] : NULL,
                                    .with_addresses = true};
    show(&inputs);
    inputs.with_addresses = false;
    show(&inputs);
    return 0;
}
