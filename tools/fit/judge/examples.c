#include "fit/judge/examples.h"

#include "describe.h"
#include "fit/names.h"

#include <inttypes.h>

static struct example example_of(const struct judged_record *judged, uint32_t blamed) {
    const struct body *body = &judged->path[blamed ? blamed - 1 : 0];
    struct example example = {.count = judged->record->count,
                              .name = body->name,
                              .function = body->function,
                              .has_location = blamed > 0};
    if (blamed > judged->depth) {
        example.location = judged->record->location;
        example.line = judged->line;
    } else if (blamed) {
        example.location = body[1].call;
        example.line = body[1].call_line;
        example.callee = body[1].name;
        example.called = body[1].function;
    }
    return example;
}

void examples_offer(struct examples *examples, const struct judged_record *judged,
                    uint32_t blamed) {
    struct example offered = example_of(judged, blamed), *items = examples->items;
    size_t at = 0;
    while (at + 1 < EXAMPLES && items[at].name != offered.name)
        at++;
    if (offered.count <= items[at].count)
        return;
    for (; at && items[at - 1].count < offered.count; at--)
        items[at] = items[at - 1];
    items[at] = offered;
}

/* Returns the separator for the next detail. A probe has no line, so its function's start serves.
 */
static const char *print_source(FILE *stream, const struct example *example, bool has_offset) {
    const struct function *function = example->function;
    if (!function || !function->definitions.count || !function->definitions.items[0].file)
        return " (";
    const struct definition *definition = &function->definitions.items[0];
    char file[SHOWN_NAME_SIZE];
    fprintf(stream, " (%s", shown_name(path_base(sprof42_name_of(definition->file)), file));
    int64_t line = (int64_t)definition->start + (has_offset ? signed_offset(example->line) : 0);
    if (line > 0)
        fprintf(stream, ":%" PRId64, line);
    return ", ";
}

static void print_example(FILE *stream, const struct judge *judge, const struct reading *reading,
                          const struct example *example) {
    char name[SHOWN_NAME_SIZE];
    fputs(shown_name(example->name->name, name), stream);
    if (example->has_location) {
        fputc(':', stream);
        print_location(stream, example->location);
    }
    if (example->callee)
        fprintf(stream, " > %s", shown_name(example->callee->name, name));
    const char *separator = print_source(stream, example, !reads_probes(judge, reading));

    const struct resolved *last = example->callee ? example->callee : example->name;
    const struct function *meant = example->callee ? example->called : example->function;
    if (meant && meant->flags & NAME_WITHOUT_UNIQ && !(meant->flags & NAME_STEM))
        meant = program_function(judge->program, meant->example);
    if (meant && meant->name && !last->top) {
        fprintf(stream, "%sthe program has %s", separator,
                shown_name(sprof42_name_of(meant->name), name));
        separator = ", ";
    }
    int32_t moved = signed_offset(example->line) - signed_offset(example->location.line);
    if (reading->shifts && moved) {
        fprintf(stream, "%soffset %+" PRId32, separator, moved);
        separator = ", ";
    }
    fprintf(stream, "%scount %" PRIu64 ")", separator, example->count);
}

void examples_print(FILE *stream, const struct judge *judge, const struct reading *reading,
                    const struct examples *examples) {
    for (size_t i = 0; i < EXAMPLES && examples->items[i].name; i++) {
        fputs(i ? ", " : "", stream);
        print_example(stream, judge, reading, &examples->items[i]);
    }
}
