#include "runner/conform/notes.h"

#include "support/files.h"

#include <errno.h>
#include <string.h>

bool notes_parse(const char *bytes, size_t size, struct notes *notes, struct parse_error *error) {
    if (document_parse(bytes, size, &notes->root, error)) {
        struct node schema = node_member(&notes->root, "schema");
        node_number(&schema, 1, 1);
    }
    bool parsed = node_ok(&notes->root);
    notes->root.error = NULL; /* from here on, what is missing reads as empty */
    return parsed;
}

int notes_load(const char *path, bool required, struct notes *notes) {
    struct input bytes;
    struct parse_error error;
    *notes = (struct notes){0};
    int status = input_read(path, 0, &bytes);
    if (status == ENOENT && !required)
        status = EXIT_DONE;
    else if (status)
        status = complain(EXIT_TROUBLE, "cannot read %s: %s", path, input_error_text(status));
    else if (!notes_parse(bytes.data, bytes.size, notes, &error))
        status = parse_complain(path, &error);
    input_close(&bytes);
    return status;
}

void notes_free(struct notes *notes) {
    document_free(&notes->root);
}

static struct node entry_of(const struct notes *notes, const char *part, const char *key) {
    struct node entries = node_member(&notes->root, part);
    return (struct node){.value = node_member(&entries, key).value};
}

bool notes_describe(const struct notes *notes, struct table_run *run) {
    struct node entry = entry_of(notes, "runs", run->name);
    if (!entry.value)
        return false;
    struct node mode = node_member(&entry, "mode"), suite = node_member(&entry, "suite");
    run->mode = (enum mode)node_choice(&mode, mode_names, "a mode");
    run->suite = node_number(&suite, 1, UINT32_MAX);
    run->subject = member_text(&entry, "subject");
    run->release = member_text(&entry, "release");
    run->command = member_text(&entry, "command");
    run->notes = notes;
    return true;
}

uint32_t notes_formats(const struct notes *notes, const char *run) {
    struct node entry = entry_of(notes, "runs", run), list = node_member(&entry, "formats");
    uint32_t formats = 0;
    for (size_t i = 0; i < node_length(&list); i++) {
        struct node name = node_element(&list, i);
        formats |= 1U << sprof42_format_find(node_text(&name));
    }
    return formats;
}

static bool is_failure(const struct node *entry, struct failure failure) {
    if (strcmp(member_text(entry, "mode"), mode_names[failure.mode]) != 0 ||
        (failure.outcome &&
         strcmp(member_text(entry, "outcome"), outcome_names[failure.outcome]) != 0))
        return false;
    struct node releases = node_member(entry, "releases");
    for (size_t i = 0; i < node_length(&releases); i++) {
        struct node release = node_element(&releases, i);
        if (!failure.release || !strcmp(node_text(&release), failure.release))
            return true;
    }
    return false;
}

bool notes_find(const struct notes *notes, struct failure failure, struct erratum *erratum) {
    struct node entries = entry_of(notes, "failures", failure.input);
    /* The newest releases come last. */
    for (size_t i = node_length(&entries); i-- > 0;) {
        struct node entry = node_element(&entries, i);
        if (is_failure(&entry, failure)) {
            const char *id = member_text(&entry, "erratum");
            struct node described = entry_of(notes, "errata", id);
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
