#include "support/commands.h"
#include "support/describe.h"
#include "support/files.h"
#include "support/options.h"
#include "support/programs.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

static const char help[] =
    "usage: sprof42 locate --binary ELF [ADDRESS]... [OPTION]...\n"
    "Print the function, inline path and location at which a sample at each address belongs.\n"
    "Addresses are hexadecimal, as nm and objdump print them. Without any, or for '-', they are\n"
    "read from standard input. The exit status is 1 if an address has no location, and 3 if\n"
    "the program cannot show it.\n"
    "\n"
    "  --binary ELF           the linked program or shared object\n"
    "  --debug-dir DIR        look here too for its separate debug file\n"
    "  --probes               print the pseudo probes at the address, not its line\n"
    "  --json                 print one JSON object\n"
    "\nExample:\n"
    "  sprof42 locate --binary app 0x401136\n";

typedef LIST(uint64_t) address_list;

struct locator {
    struct program *program;
    enum program_places kind;
    bool as_json;
    struct json json;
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

/* ---- One place ---- */

static void print_function(struct sprof42_name name, enum escape_style style) {
    if (name.text)
        escape_string(stdout, style, name.text);
    else
        printf("%" PRIu64, name.md5);
}

static const char *probe_type_name(enum sprof42_probe_type type) {
    static const char *const names[] = {"block", "indirect call", "direct call"};
    return names[type];
}

static void print_text(const struct locator *locator, uint64_t address,
                       const struct program_place *place) {
    printf("0x%" PRIx64 ": ", address);
    for (size_t i = 0; i < place->depth; i++) {
        fputs(i ? " > " : "", stdout);
        print_function(place->frames[i].function, ESCAPE_TERMINAL);
        putchar(':');
        print_location(stdout, place->frames[i].location);
    }
    if (locator->kind == PROGRAM_PROBES)
        printf(" (%s", probe_type_name(place->probe_type));
    else
        printf(" (line %" PRIu32, place->source_line);
    if (place->factor > 1)
        printf(", duplication factor %" PRIu32, place->factor);
    puts(")");
}

static void print_json(struct locator *locator, const struct program_place *place) {
    struct json *json = &locator->json;
    json_object(json, NULL);
    json_array(json, "frames");
    for (size_t i = 0; i < place->depth; i++) {
        json_object(json, NULL);
        json_begin_text(json, "function");
        print_function(place->frames[i].function, ESCAPE_JSON);
        json_end_text(json);
        json_location(json, place->frames[i].location);
        json_end_object(json);
    }
    json_end_array(json);
    if (locator->kind == PROGRAM_PROBES) {
        json_text(json, "type", probe_type_name(place->probe_type));
    } else {
        json_number(json, "source_line", place->source_line);
        json_number(json, "factor", place->factor);
    }
    json_end_object(json);
}

/* ---- One address ---- */

static int locate(struct locator *locator, uint64_t address) {
    struct program_answer answer;
    if (program_locate(locator->program, locator->kind, address, &answer))
        return complain(EXIT_NO_VERDICT, "out of memory");
    if (locator->as_json) {
        json_line(&locator->json);
        json_object(&locator->json, NULL);
        json_begin_text(&locator->json, "address");
        printf("0x%" PRIx64, address);
        json_end_text(&locator->json);
        json_array(&locator->json, "locations");
        for (size_t i = 0; i < answer.count; i++)
            print_json(locator, &answer.places[i]);
        json_end_array(&locator->json);
        json_end_object(&locator->json);
    } else {
        for (size_t i = 0; i < answer.count; i++)
            print_text(locator, address, &answer.places[i]);
        if (!answer.count)
            printf("0x%" PRIx64 ": no %s\n", address,
                   locator->kind == PROGRAM_PROBES ? "probe" : "location");
    }
    if (answer.unknown)
        return complain(EXIT_NO_VERDICT, "0x%" PRIx64 ": %s", address, answer.unknown);
    return answer.count ? EXIT_DONE : EXIT_FAILED;
}

/* ---- The command ---- */

static int locate_all(struct locator *locator, const char *binary, const address_list *addresses) {
    const char *lack = program_lacks_places(locator->program, locator->kind);
    if (lack)
        return complain(EXIT_NO_VERDICT, "%s: %s", binary, lack);
    if (locator->as_json) {
        json_object(&locator->json, NULL);
        json_array(&locator->json, "addresses");
    }
    int status = EXIT_DONE;
    for (size_t i = 0; i < addresses->count; i++)
        status = exit_worst(status, locate(locator, addresses->items[i]));
    if (locator->as_json) {
        json_line(&locator->json);
        json_end_array(&locator->json);
        json_end_object(&locator->json);
    }
    return status;
}

int command_locate(int argc, char **argv) {
    static const struct option table[] = {
        {"binary", required_argument, NULL, 'b'},
        {"debug-dir", required_argument, NULL, 'd'},
        {"probes", no_argument, NULL, 'p'},
        {"json", no_argument, NULL, 'j'},
        OPTIONS_END,
    };
    struct locator locator = {.json.stream = stdout};
    const char *binary = NULL;
    struct program_sources sources = {.binaries = {&binary, 1, 1}, .with_addresses = true};
    for (int option; (option = option_next(argc, argv, "", table, help)) != -1;) {
        if (option == 'b' && binary)
            usage_error("give one --binary: an address belongs to one file");
        binary = option == 'b' ? optarg : binary;
        sources.debug_dir = option == 'd' ? optarg : sources.debug_dir;
        locator.kind = option == 'p' ? PROGRAM_PROBES : locator.kind;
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
        status = locate_all(&locator, binary, &addresses);
    program_close(locator.program);
    free(addresses.items);
    return status;
}
