#include "support/commands.h"
#include "support/exit.h"
#include "support/json.h"
#include "support/options.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char help[] =
    "usage: sprof42 probe decode NUMBER [--fs] [--for RELEASE] [--json]\n"
    "       sprof42 probe encode --index N --type TYPE [--factor N] [--attributes N] [--base N]\n"
    "                            [--for llvm-N]\n"
    "       sprof42 probe encode [--base N] [--duplication N] [--copy N] [--for RELEASE]\n"
    "Decode a discriminator from debug information, or encode a pseudo probe or an ordinary one.\n"
    "Numbers are decimal, or hexadecimal after 0x. A field out of range is an error.\n"
    "\n"
    "  --for RELEASE          use the layout of llvm-N or gcc-N (llvm-22)\n"
    "  --fs                   decode it as flow-sensitive\n"
    "  --json                 print the decoded fields as a JSON object\n"
    "  --index N              the probe's id\n"
    "  --type TYPE            block, indirect or direct\n"
    "  --factor N             the probe's distribution factor, in percent (100)\n"
    "  --attributes N         the probe's attribute bits (0)\n"
    "  --base N               the base discriminator; in a probe, from llvm-19\n"
    "  --duplication N        the duplication factor; 0 stands for 1\n"
    "  --copy N               the copy id\n"
    "\nExample:\n"
    "  sprof42 probe decode 186646559\n";

enum {
    DEFAULT_RELEASE = 22,
    FIRST_WITH_FS = 13,
    FULL_FACTOR = 100,
};

/* A bit for each option, so that those which do not go together can be told. */
enum {
    FOR = 1 << 8,
    FS = 1 << 9,
    JSON = 1 << 10,
    INDEX = 1 << 11,
    TYPE = 1 << 12,
    FACTOR = 1 << 13,
    ATTRIBUTES = 1 << 14,
    BASE = 1 << 15,
    DUPLICATION = 1 << 16,
    COPY = 1 << 17,
};

static const struct option table[] = {
    {"for", required_argument, NULL, FOR},
    {"fs", no_argument, NULL, FS},
    {"json", no_argument, NULL, JSON},
    {"index", required_argument, NULL, INDEX},
    {"type", required_argument, NULL, TYPE},
    {"factor", required_argument, NULL, FACTOR},
    {"attributes", required_argument, NULL, ATTRIBUTES},
    {"base", required_argument, NULL, BASE},
    {"duplication", required_argument, NULL, DUPLICATION},
    {"copy", required_argument, NULL, COPY},
    OPTIONS_END,
};

static const char *const type_names[] = {"block", "indirect", "direct", NULL};

struct request {
    int given;
    enum sprof42_family family;
    unsigned release;
    struct sprof42_probe probe;
    struct sprof42_ordinary ordinary;
};

static uint32_t field(const char *name) {
    return (uint32_t)option_number(name, optarg, 0, UINT32_MAX);
}

static void take_option(struct request *request, int option) {
    request->given |= option;
    if (option == FOR) {
        const struct sprof42_consumer *consumer = option_consumer(optarg);
        request->family = consumer->family;
        request->release = consumer->major;
    } else if (option == INDEX) {
        request->probe.index = field("--index");
    } else if (option == TYPE) {
        request->probe.type = (uint32_t)option_choice("--type", optarg, type_names);
    } else if (option == FACTOR) {
        request->probe.factor = field("--factor");
    } else if (option == ATTRIBUTES) {
        request->probe.attributes = field("--attributes");
    } else if (option == BASE) {
        request->probe.base = request->ordinary.base = field("--base");
        request->probe.has_base = true;
    } else if (option == DUPLICATION) {
        request->ordinary.duplication = field("--duplication");
    } else if (option == COPY) {
        request->ordinary.copy = field("--copy");
    }
}

static void allow_only(const struct request *request, int allowed, const char *task) {
    for (const struct option *option = table; option->val != 'h'; option++)
        if (request->given & option->val & ~allowed)
            usage_error("--%s does not apply to %s", option->name, task);
}

static void print_probe(const struct sprof42_probe *probe, unsigned release, struct json *json) {
    static const char *const titles[] = {"block", "indirect call", "direct call"};
    uint32_t base = sprof42_probe_base(probe, release);
    if (!json) {
        printf("probe: index %" PRIu32 ", type %" PRIu32 " (%s), attributes %" PRIu32
               ", factor %" PRIu32 ", base %" PRIu32 " (%s)\n",
               probe->index, probe->type,
               probe->type < ARRAY_SIZE(titles) ? titles[probe->type] : "undefined",
               probe->attributes, probe->factor, base, probe->has_base ? "stored" : "derived");
        return;
    }
    json_text(json, "kind", "probe");
    json_number(json, "index", probe->index);
    json_number(json, "type", probe->type);
    json_number(json, "attributes", probe->attributes);
    json_number(json, "factor", probe->factor);
    json_number(json, "base", base);
    json_bool(json, "base_stored", probe->has_base);
}

static void print_ordinary(struct sprof42_ordinary fields, struct json *json) {
    if (!json) {
        printf("ordinary: base %" PRIu32 ", duplication %" PRIu32 "%s, copy %" PRIu32 "\n",
               fields.base, fields.duplication, fields.duplication ? "" : " (stands for 1)",
               fields.copy);
        return;
    }
    json_text(json, "kind", "ordinary");
    json_number(json, "base", fields.base);
    json_number(json, "duplication", fields.duplication);
    json_number(json, "copy", fields.copy);
}

static void print_flow_sensitive(uint32_t value, struct json *json) {
    uint32_t base = sprof42_fs_field(value, SPROF42_FS_BASE);
    if (!json) {
        printf("flow-sensitive: base %" PRIu32 ", passes", base);
        for (enum sprof42_fs_pass pass = SPROF42_FS_PASS1; pass <= SPROF42_FS_LAST; pass++)
            printf(" %" PRIu32 "%s", sprof42_fs_field(value, pass),
                   pass < SPROF42_FS_LAST ? "," : "\n");
        return;
    }
    print_ordinary((struct sprof42_ordinary){.base = base, .duplication = 1}, json);
    json_array(json, "passes");
    for (enum sprof42_fs_pass pass = SPROF42_FS_PASS1; pass <= SPROF42_FS_LAST; pass++)
        json_number(json, NULL, sprof42_fs_field(value, pass));
    json_end_array(json);
}

static int decode(const struct request *request, const char *number) {
    allow_only(request, FOR | FS | JSON, "decoding");
    uint32_t value = (uint32_t)option_number("NUMBER", number, 0, UINT32_MAX);
    struct json *json = request->given & JSON ? &(struct json){.stream = stdout} : NULL;
    struct sprof42_probe probe;
    if (request->given & FS && request->release < FIRST_WITH_FS)
        usage_error("flow-sensitive discriminators exist from llvm-%d", FIRST_WITH_FS);
    if (json)
        json_object(json, NULL);
    if (request->family == SPROF42_GCC)
        print_ordinary(sprof42_gcc_discriminator_decode(value, request->release), json);
    else if (request->given & FS)
        print_flow_sensitive(value, json);
    else if (sprof42_probe_decode(value, request->release, &probe))
        print_probe(&probe, request->release, json);
    else
        print_ordinary(sprof42_ordinary_decode(value), json);
    if (json)
        json_end_object(json);
    return EXIT_DONE;
}

static int encode(const struct request *request) {
    uint32_t value;
    const char *fault;
    if (request->given & (INDEX | TYPE | FACTOR | ATTRIBUTES)) {
        allow_only(request, FOR | INDEX | TYPE | FACTOR | ATTRIBUTES | BASE, "encoding a probe");
        if (!(request->given & INDEX && request->given & TYPE))
            usage_error("a probe needs --index and --type");
        fault = sprof42_probe_encode(&request->probe, request->release, &value);
    } else {
        allow_only(request, FOR | BASE | DUPLICATION | COPY, "encoding");
        fault = request->family == SPROF42_GCC
                    ? sprof42_gcc_discriminator_encode(request->ordinary, request->release, &value)
                    : sprof42_ordinary_encode(request->ordinary, &value);
    }
    if (fault)
        return complain(EXIT_TROUBLE, "cannot encode: %s", fault);
    printf("%" PRIu32 "\n", value);
    return EXIT_DONE;
}

int command_probe(int argc, char **argv) {
    struct request request = {.release = DEFAULT_RELEASE, .probe.factor = FULL_FACTOR};
    for (int option; (option = option_next(argc, argv, "", table, help)) != -1;)
        take_option(&request, option);
    if (request.family == SPROF42_GCC)
        allow_only(&request, FOR | JSON | BASE | DUPLICATION | COPY, "GCC; expected --for llvm-N");
    const char *action = optind < argc ? argv[optind++] : "";
    if (strcmp(action, "decode") == 0)
        return decode(&request, *option_operands(argc, argv, 1, "one NUMBER"));
    if (strcmp(action, "encode") != 0)
        usage_error("expected decode or encode");
    option_operands(argc, argv, 0, "only options");
    return encode(&request);
}
