#include "commands.h"
#include "describe.h"
#include "fit/program/program.h"
#include "support/files.h"
#include "support/options.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

static const char help[] =
    "usage: sprof42 locate --binary ELF [ADDRESS]... [OPTION]...\n"
    "Print the function, inline path and location at which a sample at each address belongs.\n"
    "Addresses are hexadecimal, as nm and objdump print them. Without any, or for '-', they are\n"
    "read from standard input. The exit status is 1 if an address has no location.\n"
    "\n"
    "  --binary ELF           the linked program or shared object\n"
    "  --debug-dir DIR        look here too for its separate debug file\n"
    "  --probes               print the pseudo probes at the address, not its line\n"
    "  --json                 print one JSON object\n"
    "\nExample:\n"
    "  sprof42 locate --binary app 0x401136\n";

typedef LIST(uint64_t) address_list;

struct locator {
    struct program program;
    bool probes, as_json;
    struct json json;
    LIST(struct copy) frames; /* outermost first; each `call` is the location in that frame */
};

/* ---- Addresses ---- */

static bool add_address(address_list *addresses, const char *text, size_t size) {
    char word[32], *end;
    if (!size || size >= sizeof word || !isxdigit((unsigned char)*text))
        return false;
    memcpy(word, text, size);
    word[size] = '\0';
    errno = 0;
    LIST_ADD(*addresses, strtoull(word, &end, 16));
    return !errno && end == word + size;
}

static int read_addresses(address_list *addresses) {
    struct input input;
    int status = input_open("-", 0, &input);
    if (status)
        return status;
    const char *at = input.data, *end = at + input.size;
    if (input.size >= 3 && memcmp(at, "\xef\xbb\xbf", 3) == 0)
        at += 3;
    for (size_t line = 1; !status && at < end;) {
        const char *word = at;
        while (at < end && !isspace((unsigned char)*at))
            at++;
        char shown[48];
        if (at == word)
            line += *at++ == '\n';
        else if (!add_address(addresses, word, (size_t)(at - word)))
            status = complain(
                EXIT_TROUBLE, "standard input:%zu: found '%s', expected a hexadecimal address%s",
                line, sprof42_escape(word, (size_t)(at - word), shown, sizeof shown),
                memchr(word, '\0', (size_t)(at - word)) ? " in UTF-8, not UTF-16" : "");
    }
    input_close(&input);
    return status;
}

/* ---- One location ---- */

static void collect_frames(struct locator *locator, const struct code_span *span) {
    const struct copy *copies = locator->program.copies.items;
    struct sprof42_location location = span->location;
    locator->frames.count = 0;
    for (uint32_t at = span->copy; at != SPROF42_NONE; at = copies[at].caller) {
        LIST_ADD(locator->frames, copies[at]);
        LIST_LAST(locator->frames).call = location;
        location = copies[at].call;
    }
    for (size_t i = 0, j = locator->frames.count - 1; i < j; i++, j--) {
        struct copy inner = locator->frames.items[i];
        locator->frames.items[i] = locator->frames.items[j];
        locator->frames.items[j] = inner;
    }
}

/* A function that a late pass made may have probes and no descriptor, and so only a hash. */
static void print_function(const struct locator *locator, const struct copy *frame,
                           enum escape_style style) {
    const struct function *function = program_function(&locator->program, frame->function);
    if (function->name)
        escape_string(stdout, style, function->name);
    else
        printf("%" PRIu64, function->md5);
}

static const char *probe_type_name(enum sprof42_probe_type type) {
    static const char *const names[] = {"block", "indirect call", "direct call"};
    return names[type];
}

static void print_text(const struct locator *locator, uint64_t address,
                       const struct code_span *span) {
    printf("0x%" PRIx64 ": ", address);
    for (size_t i = 0; i < locator->frames.count; i++) {
        fputs(i ? " > " : "", stdout);
        print_function(locator, &locator->frames.items[i], ESCAPE_TERMINAL);
        putchar(':');
        print_location(stdout, locator->frames.items[i].call);
    }
    if (locator->probes)
        printf(" (%s", probe_type_name(span->probe_type));
    else
        printf(" (line %" PRIu32, span->source_line);
    if (span->factor > 1)
        printf(", duplication factor %" PRIu32, span->factor);
    puts(")");
}

static void print_json(struct locator *locator, const struct code_span *span) {
    struct json *json = &locator->json;
    json_object(json, NULL);
    json_array(json, "frames");
    for (size_t i = 0; i < locator->frames.count; i++) {
        json_object(json, NULL);
        json_begin_text(json, "function");
        print_function(locator, &locator->frames.items[i], ESCAPE_JSON);
        json_end_text(json);
        json_location(json, locator->frames.items[i].call);
        json_end_object(json);
    }
    json_end_array(json);
    if (locator->probes) {
        json_text(json, "type", probe_type_name(span->probe_type));
    } else {
        json_number(json, "source_line", span->source_line);
        json_number(json, "factor", span->factor);
    }
    json_end_object(json);
}

/* ---- One address ---- */

/* The spans that hold the address: several probes, or several functions that a linker folded. */
static const struct code_span *spans_at(const span_list *spans, uint64_t address, size_t *count) {
    size_t low = 0, high = spans->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (spans->items[middle].low <= address)
            low = middle + 1;
        else
            high = middle;
    }
    while (low && spans->items[low - 1].high > address)
        low--;
    *count = high - low;
    return *count ? &spans->items[low] : NULL;
}

/* Returns whether the address has a location. */
static bool locate(struct locator *locator, uint64_t address) {
    const struct program *program = &locator->program;
    size_t count;
    const struct code_span *spans =
        spans_at(locator->probes ? &program->probe_spans : &program->line_spans, address, &count);
    if (locator->as_json) {
        json_line(&locator->json);
        json_object(&locator->json, NULL);
        json_begin_text(&locator->json, "address");
        printf("0x%" PRIx64, address);
        json_end_text(&locator->json);
        json_array(&locator->json, "locations");
    } else if (!count) {
        printf("0x%" PRIx64 ": no %s\n", address, locator->probes ? "probe" : "location");
    }
    for (size_t i = 0; i < count; i++) {
        collect_frames(locator, &spans[i]);
        if (locator->as_json)
            print_json(locator, &spans[i]);
        else
            print_text(locator, address, &spans[i]);
    }
    if (locator->as_json) {
        json_end_array(&locator->json);
        json_end_object(&locator->json);
    }
    return count > 0;
}

/* ---- The command ---- */

static int refuse_program(const struct locator *locator, const char *path) {
    const struct program *program = &locator->program;
    if (program->is_relocatable)
        return complain(EXIT_NO_VERDICT, "%s is an object file, whose code has no addresses yet",
                        path);
    if (locator->probes ? program->has_probes : program->has_lines)
        return EXIT_DONE;
    if (program->unreadable || (!locator->probes && *program->incomplete))
        return complain(EXIT_NO_VERDICT, "%s", program->incomplete);
    return complain(EXIT_NO_VERDICT, "%s has no %s", path,
                    locator->probes ? ".pseudo_probe section (-fpseudo-probe-for-profiling)"
                                    : "line table; try --probes");
}

static bool lacks_start_lines(const struct program *program) {
    for (size_t i = 0; i < program->functions.count; i++)
        if (program->functions.items[i].flags & BODY_START)
            return false;
    return true;
}

static int locate_all(struct locator *locator, const address_list *addresses) {
    const struct program *program = &locator->program;
    bool found_all = true;
    if (!locator->probes && lacks_start_lines(program))
        complain(EXIT_DONE, "warning: the program has no start lines, so these locations are line "
                            "numbers that clang will not find; add -fdebug-info-for-profiling");
    if (locator->as_json) {
        json_object(&locator->json, NULL);
        json_array(&locator->json, "addresses");
    }
    for (size_t i = 0; i < addresses->count; i++)
        found_all &= locate(locator, addresses->items[i]);
    if (locator->as_json) {
        json_line(&locator->json);
        json_end_array(&locator->json);
        json_end_object(&locator->json);
    }
    if (found_all)
        return EXIT_DONE;
    return program->unreadable ? complain(EXIT_NO_VERDICT, "%s", program->incomplete) : EXIT_FAILED;
}

int command_locate(int argc, char **argv) {
    static const struct option table[] = {
        {"binary", required_argument, NULL, 'b'},
        {"debug-dir", required_argument, NULL, 'd'},
        {"probes", no_argument, NULL, 'p'},
        {"json", no_argument, NULL, 'j'},
        OPTIONS_END,
    };
    struct locator locator = {.program.keeps_addresses = true, .json.stream = stdout};
    const char *binary = NULL;
    struct program_sources sources = {.binaries = {&binary, 1, 1}};
    for (int option; (option = option_next(argc, argv, "", table, help)) != -1;) {
        if (option == 'b' && binary)
            usage_error("give one --binary: an address belongs to one file");
        binary = option == 'b' ? optarg : binary;
        sources.debug_dir = option == 'd' ? optarg : sources.debug_dir;
        locator.probes |= option == 'p';
        locator.as_json |= option == 'j';
    }
    if (!binary)
        usage_error("expected --binary ELF");

    address_list addresses = {0};
    int status = optind == argc ? read_addresses(&addresses) : EXIT_DONE;
    for (int i = optind; !status && i < argc; i++)
        if (strcmp(argv[i], "-") == 0)
            status = read_addresses(&addresses);
        else if (!add_address(&addresses, argv[i], strlen(argv[i])))
            status = complain(EXIT_TROUBLE, "found '%s', expected a hexadecimal address", argv[i]);
    if (!status)
        status = program_load(&locator.program, &sources);
    if (!status)
        status = refuse_program(&locator, binary);
    if (!status)
        status = locate_all(&locator, &addresses);
    program_free(&locator.program);
    free(locator.frames.items);
    free(addresses.items);
    return status;
}
