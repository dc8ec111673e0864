/* Lists of symbols, inputs and renamed functions: what they pass on lies within the input. */
#include "support/lists.h"
#include "parts.h"

#include <string.h>

struct input {
    const char *next, *end; /* what is passed on comes in the order of the input */
};

static void require_within(struct input *input, const char *text, size_t size) {
    REQUIRE(text >= input->next && text <= input->end && size <= (size_t)(input->end - text));
    input->next = text + size;
}

static void on_symbol(void *context, struct sprof42_name name) {
    require_within(context, name.text, name.size);
    REQUIRE(name.size > 0 && !memchr(name.text, '\n', name.size) &&
            !memchr(name.text, 0, name.size));
}

static void on_input(void *context, struct weighted_path input) {
    require_within(context, input.path, input.size);
    REQUIRE(input.weight > 0 && input.size > 0);
}

static bool on_pair(void *context, struct sprof42_name old, struct sprof42_name new) {
    on_symbol(context, old);
    on_symbol(context, new);
    REQUIRE(!memchr(old.text, ' ', old.size) && !memchr(new.text, ' ', new.size));
    return old.size != new.size; /* so that a refusal is tried too */
}

static void require_explained(bool parsed, const struct parse_error *error, size_t size) {
    REQUIRE(parsed || (error->place <= size + 1 && oracle_printable(error->message)));
}

void fuzz_lists(const char *bytes, size_t size) {
    const struct input whole = {bytes, bytes + size};
    struct input input = whole;
    struct parse_error error;
    require_explained(symbol_list_parse(bytes, size, on_symbol, &input, &error), &error, size);
    input = whole;
    require_explained(input_list_parse(bytes, size, on_input, &input, &error), &error, size);
    input = whole;
    require_explained(rename_list_parse(bytes, size, on_pair, &input, &error), &error, size);
    struct weighted_path path;
    input = whole;
    if (size && !weighted_path_parse(bytes, size, &path))
        on_input(&input, path);
}
