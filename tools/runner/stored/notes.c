#include "runner/stored/notes.h"

#include <string.h>

bool notes_parse(const char *bytes, size_t size, void *into, struct parse_error *error) {
    struct notes *notes = into;
    if (document_parse(bytes, size, &notes->root, error))
        member_number(&notes->root, "schema", 1, 1);
    bool parsed = node_ok(&notes->root);
    notes->root.error = NULL; /* from here on, what is missing reads as empty */
    return parsed;
}

int notes_load_installed(bool required, struct notes *notes) {
    return stored_load(installed_path("matrix.notes.json"), required ? "" : NULL, notes_parse,
                       notes);
}

static struct json_node entry_of(const struct notes *notes, const char *part, const char *key) {
    struct json_node entries = node_member(&notes->root, part);
    return (struct json_node){.value = node_member(&entries, key).value};
}

bool notes_describe(const struct notes *notes, struct table_run *run) {
    struct json_node entry = entry_of(notes, "runs", run->name);
    if (!entry.value)
        return false;
    run->mode = (enum mode)member_choice(&entry, "mode", mode_names, "a mode");
    run->suite = member_number(&entry, "suite", 1, UINT32_MAX);
    run->subject = member_text(&entry, "subject");
    run->release = member_text(&entry, "release");
    run->command = member_text(&entry, "command");
    run->notes = notes;
    return true;
}

uint32_t notes_formats(const struct notes *notes, const char *run) {
    struct json_node entry = entry_of(notes, "runs", run), list = node_member(&entry, "formats");
    uint32_t formats = 0;
    for (size_t i = 0; i < node_length(&list); i++) {
        struct json_node name = node_element(&list, i);
        formats |= 1U << sprof42_format_find(node_text(&name));
    }
    return formats;
}

static bool is_failure(const struct json_node *entry, struct failure failure) {
    if (strcmp(member_text(entry, "mode"), mode_names[failure.mode]) != 0 ||
        (failure.outcome &&
         strcmp(member_text(entry, "outcome"), outcome_names[failure.outcome]) != 0))
        return false;
    struct json_node releases = node_member(entry, "releases");
    for (size_t i = 0; i < node_length(&releases); i++) {
        struct json_node release = node_element(&releases, i);
        if (!failure.release || !strcmp(node_text(&release), failure.release))
            return true;
    }
    return false;
}

bool notes_find(const struct notes *notes, struct failure failure, struct erratum *erratum) {
    struct json_node entries = entry_of(notes, "failures", failure.input);
    /* The newest releases come last. */
    for (size_t i = node_length(&entries); i-- > 0;) {
        struct json_node entry = node_element(&entries, i);
        if (is_failure(&entry, failure)) {
            const char *id = member_text(&entry, "erratum");
            struct json_node described = entry_of(notes, "errata", id);
            *erratum = (struct erratum){id, member_text(&described, "releases"),
                                        member_text(&described, "text")};
            return true;
        }
    }
    return false;
}

bool notes_unpredictable(const struct notes *notes, const char *vector) {
    return entry_of(notes, "unpredictable", vector).value;
}
