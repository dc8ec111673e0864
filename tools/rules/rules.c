#include "support/commands.h"
#include "support/describe.h"
#include "support/options.h"

#include <strings.h>

static const char help[] = "usage: sprof42 rules [RULE | CLASS] [--json]\n"
                           "List all rules or those of a class, or explain one.\n"
                           "\n"
                           "  --json                 print one JSON object\n"
                           "\nExample:\n"
                           "  sprof42 rules ORDER-TARGETS\n";

static word_list format_names(uint32_t formats) {
    word_list names = {0};
    for (enum sprof42_format f = SPROF42_FORMAT_UNKNOWN; sprof42_format_facts(f); f++)
        if (formats >> f & 1)
            POOL_ADD(&command_pool, names, sprof42_format_facts(f)->name);
    return names;
}

static void explain(const struct sprof42_rule *rule) {
    printf("%s (%s)\n%s\n\nWhy:     %s\nFix:     %s\n", rule->id,
           sprof42_class_name(rule->rule_class), rule->statement, rule->reason, rule->fix);
    if (rule->formats) {
        fputs("Formats: ", stdout);
        print_words(stdout, format_names(rule->formats));
        putchar('\n');
    }
    if (rule->rule_class == SPROF42_CLASS_INVALID)
        puts(rule->repairable ? "Repair:  `convert` and `merge` repair it, with a warning."
                              : "Repair:  `convert` and `merge` need --lossy.");
}

static void print_json(struct json *json, const struct sprof42_rule *rule, bool first) {
    if (first) {
        json_object(json, NULL);
        json_array(json, "rules");
    }
    json_line(json);
    json_object(json, NULL);
    json_text(json, "id", rule->id);
    json_text(json, "class", sprof42_class_name(rule->rule_class));
    json_bool(json, "repairable", rule->repairable);
    json_words(json, "formats", format_names(rule->formats));
    json_text(json, "statement", rule->statement);
    json_text(json, "reason", rule->reason);
    json_text(json, "fix", rule->fix);
    json_end_object(json);
}

int command_rules(int argc, char **argv) {
    static const struct option table[] = {{"json", no_argument, NULL, 'j'}, OPTIONS_END};
    bool json = false, found = false;
    while (option_next(argc, argv, "", table, help) != -1)
        json = true;
    const char *wanted = optind < argc ? *option_operands(argc, argv, 1, "one RULE") : NULL;

    struct json writer = {.stream = stdout};
    const struct sprof42_rule *rule;
    for (size_t i = 0; (rule = sprof42_rule_at(i)); i++) {
        const char *class_name = sprof42_class_name(rule->rule_class);
        bool named = wanted && strcasecmp(wanted, rule->id) == 0;
        if (wanted && !named && strcasecmp(wanted, class_name) != 0)
            continue;
        if (json)
            print_json(&writer, rule, !found);
        else if (named)
            explain(rule);
        else
            printf("%-22s %-14s %s\n", rule->id, class_name, rule->statement);
        found = true;
    }
    if (!found)
        return complain(EXIT_TROUBLE, "unknown rule or class '%s'; `sprof42 rules` lists them",
                        wanted);
    if (json) {
        json_line(&writer);
        json_end_array(&writer);
        json_end_object(&writer);
    }
    return EXIT_DONE;
}
