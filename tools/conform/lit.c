#include "conform/tasks.h"

#include "lit_local_py.h"
#include "lit_standalone_py.h"
#include "runner/process/workers.h"
#include "runner/stored/notes.h"
#include "support/escape.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum {
    /* The tests expect its text to be canonical, which that of an older release need not be. */
    FIRST_RELEASE = 22,
    MAX_RELEASES = 32,
    /* In bytes. FileCheck takes minutes over one very long line. */
    LARGEST_INLINE = 4096,
};

struct export {
    const char *folder;
    struct notes notes;
    /* The releases from FIRST_RELEASE on whose failures are recorded, and the formats of each. */
    size_t release_count;
    uint32_t formats[MAX_RELEASES];
};

/* ---- The configuration ---- */

static char *local_config(const struct export *export) {
    struct text_buffer text;
    FILE *stream = text_open(&text);
    fprintf(stream, "%s\n\nconfigure(config, lit_config, {\n", lit_local_py);
    for (size_t i = 0; i < export->release_count; i++) {
        fprintf(stream, "    %zu: [", FIRST_RELEASE + i);
        const struct sprof42_format_facts *facts;
        for (unsigned format = SPROF42_TEXT; (facts = sprof42_format_facts(format)); format++)
            if (export->formats[i] >> format & 1)
                fprintf(stream, "\"%s\", ", facts->name);
        fputs("],\n", stream);
    }
    fputs("})\n", stream);
    return scoped_text(&text);
}

/* ---- One test ---- */

struct test {
    FILE *stream;
    const struct vector *vector;
    char *folder;     /* that of its format */
    const char *name; /* within that folder */
    const char *suffix;
};

/* Anything else could leave the folder, or be read as part of a command. */
static bool is_plain_id(const char *id) {
    const char *plain = "abcdefghijklmnopqrstuvwxyz0123456789-.";
    const char *slash = id + strspn(id, plain);
    return slash > id && *id != '.' && *slash == '/' && slash[1] &&
           !slash[1 + strspn(slash + 1, plain)];
}

static void write_file(const struct test *test, const char *subfolder, const char *suffix,
                       struct input bytes) {
    char *folder = pool_format(scope, "%s/%s", test->folder, subfolder);
    char *path = pool_format(scope, "%s/%s%s", folder, test->name, suffix);
    if ((mkdir(test->folder, 0777) && errno != EEXIST) || (mkdir(folder, 0777) && errno != EEXIST))
        worker_abort("cannot create %s: %s", folder, strerror(errno));
    must_write(path, bytes);
}

static void print_purpose(const struct test *test, unsigned suite) {
    const struct vector *vector = test->vector;
    const struct sprof42_rule *rule = sprof42_rule_find(vector->rule);
    const char *demand = "accept it with its content";
    if (vector->vector_class == VECTOR_INVALID)
        demand = "reject it, or accept it with its content";
    else if (vector->vector_class == VECTOR_MALFORMED)
        demand = "reject it";
    else if (vector->vector_class == VECTOR_UNSUPPORTED)
        demand = "not crash on it";
    fprintf(test->stream,
            "## %s, from suite %u of sprof42.\n## The file is %s, so a reader must %s.\n",
            vector->id, suite, vector_class_names[vector->vector_class], demand);
    if (rule)
        fprintf(test->stream, "## It %s %s: %s\n",
                vector->vector_class == VECTOR_VALID ? "lies on the good side of" : "breaks",
                rule->id, rule->statement);
    fputc('\n', test->stream);
}

static void print_conditions(const struct test *test, const struct export *export) {
    const struct vector *vector = test->vector;
    if (vector->format)
        fprintf(test->stream, "# REQUIRES: sample-profile-%s\n",
                sprof42_format_facts(vector->format)->name);
    bool unpredictable = notes_unpredictable(&export->notes, vector->id);
    for (size_t i = 0; i < export->release_count; i++) {
        char *release = pool_format(scope, "%zu", FIRST_RELEASE + i);
        struct erratum erratum;
        if (unpredictable) {
            fprintf(test->stream,
                    "## The result of release %s varies from run to run.\n"
                    "# UNSUPPORTED: llvm-profdata-%s\n",
                    release, release);
        } else if (notes_find(&export->notes, (struct failure){vector->id, MODE_READER, 0, release},
                              &erratum)) {
            fprintf(test->stream, "## Erratum %s: %s\n# XFAIL: llvm-profdata-%s\n", erratum.id,
                    erratum.text, release);
        }
    }
}

/* Starts a RUN line, which for a file that may be rejected goes on only if it was not. */
static void print_run(const struct test *test, const char *command) {
    fputs("# RUN: ", test->stream);
    if (test->vector->vector_class >= VECTOR_INVALID)
        fprintf(test->stream, "not llvm-profdata %s %%S/Inputs/%s%s", command, test->name,
                test->suffix);
    if (test->vector->vector_class == VECTOR_MALFORMED)
        return;
    if (test->vector->vector_class >= VECTOR_INVALID)
        fputs(" || \\\n# RUN:   ", test->stream);
    fprintf(test->stream, "llvm-profdata %s %%S/Inputs/%s%s", command, test->name, test->suffix);
}

#define TO_TEXT "merge --sample --text -o -"

/* lit reads nothing after "END.", so no name in the profile can become a command. */
static void print_checks(const struct test *test, struct input text) {
    print_run(test, TO_TEXT);
    if (!text.size) {
        fputs(" | count 0\n", test->stream);
        return;
    }
    if (text.size > LARGEST_INLINE) {
        write_file(test, "Inputs", ".expected.proftext", text);
        fprintf(test->stream, " | \\\n# RUN:   diff %%S/Inputs/%s.expected.proftext -\n",
                test->name);
        return;
    }
    fputs(" | \\\n# RUN:   FileCheck %s --match-full-lines --strict-whitespace "
          "--implicit-check-not={{.}}\n# END.\n\n",
          test->stream);
    const char *directive = "#      CHECK";
    for (const char *line = text.data, *end; line < text.data + text.size; line = end + 1) {
        end = memchr(line, '\n', text.size - (size_t)(line - text.data));
        size_t size = (size_t)(end - line);
        bool literal = memmem(line, size, "{{", 2) || memmem(line, size, "[[", 2);
        fprintf(test->stream, "%s%s:", directive, literal ? "{LITERAL}" : "");
        fwrite(line, 1, size + 1, test->stream);
        directive = "# CHECK-NEXT";
    }
}

static void print_comparison(const struct test *test, struct input expected) {
    write_file(test, "Inputs", ".expected.bin", expected);
    fprintf(
        test->stream,
        "## Text cannot hold this profile. It must show as a plain file with its content does,\n"
        "## and must not be written as text.\n"
        "# RUN: llvm-profdata show --sample %%S/Inputs/%s.expected.bin > %%t\n",
        test->name);
    print_run(test, "show --sample");
    fprintf(test->stream, " | diff %%t -\n# RUN: not llvm-profdata " TO_TEXT " %%S/Inputs/%s%s\n",
            test->name, test->suffix);
}

/* The content as the vector has it: where that has only the hashes of names, so has the result. */
static struct sprof42_profile *read_content(const struct run *run, const struct vector *vector) {
    struct file_meaning content = meaning_read(suite_file(run, vector->expected));
    if (content.profile && vector->features & SPROF42_HASHED)
        content = meaning_read(
            meaning_write(content.profile, SPROF42_EXT103, SPROF42_ENCODE_MD5, SPROF42_LOSSY));
    if (!content.profile)
        worker_abort("%s/%s: %s", run->suite, vector->expected, content.error.text);
    return content.profile;
}

static void print_content(const struct test *test, struct sprof42_profile *content) {
    bool empty = !sprof42_profile_view(content).function_count;
    struct input text = meaning_write(content, SPROF42_TEXT, 0, SPROF42_LOSSY);
    if (text.data || empty)
        print_checks(test, text);
    else
        print_comparison(test, meaning_write(content, SPROF42_EXT103, 0, SPROF42_LOSSY));
}

/* Stands in for a judge, so that vectors are selected as they are for a reader. */
static void export_vector(const struct run *run, struct trial *trial) {
    struct input in = trial_input(run, trial);
    if (!in.data)
        return;
    const struct export *export = run->context;
    const struct vector *vector = trial->vector;
    trial->result.outcome = OUTCOME_PASS;
    if (!is_plain_id(vector->id))
        worker_abort("found the id %s, expected FORMAT/NAME in small letters, digits, - and .",
                     vector->id);
    if (trial->selected) {
        struct text_buffer text;
        const char *slash = strchr(vector->id, '/');
        struct test test = {.stream = text_open(&text),
                            .vector = vector,
                            .folder = pool_format(scope, "%s/%.*s", export->folder,
                                                  (int)(slash - vector->id), vector->id),
                            .name = slash + 1,
                            .suffix = vector->format == SPROF42_TEXT ? ".proftext" : ".bin"};
        write_file(&test, "Inputs", test.suffix, in);
        print_purpose(&test, run->manifest.version);
        print_conditions(&test, export);
        if (vector->expected) {
            print_content(&test, read_content(run, vector));
        } else {
            print_run(&test, TO_TEXT);
            fputc('\n', test.stream);
        }
        char *whole = scoped_text(&text);
        write_file(&test, ".", ".test", (struct input){.data = whole, .size = text.size});
    }
}

/* ---- The export ---- */

static int load_releases(struct export *export) {
    int status = notes_load_installed(true, &export->notes);
    for (; !status && export->release_count < MAX_RELEASES; export->release_count++) {
        char *run = pool_format(scope, "%zu reader", FIRST_RELEASE + export->release_count);
        export->formats[export->release_count] = notes_formats(&export->notes, run);
        if (!export->formats[export->release_count])
            break;
    }
    if (!status && !export->release_count)
        status =
            complain(EXIT_TROUBLE, "the installed notes have no run of release %d", FIRST_RELEASE);
    return status;
}

/* In a folder with files, old tests would mix with new ones and other files could be replaced. */
static int make_empty_folder(const char *path) {
    DIR *folder = mkdir(path, 0777) && errno != EEXIST ? NULL : opendir(path);
    if (!folder)
        return complain(EXIT_TROUBLE, "cannot create the folder %s: %s", path, strerror(errno));
    size_t entries = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        entries += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    closedir(folder);
    return entries
               ? complain(EXIT_TROUBLE, "%s has files in it; expected a new or empty folder", path)
               : EXIT_DONE;
}

int lit_export(const struct settings *settings, const char *folder) {
    struct export export = {.folder = folder};
    struct run run = {.settings = settings, .context = &export};
    int status = load_releases(&export);
    if (!status)
        status = make_empty_folder(folder);
    if (!status)
        status = run_prepare(&run);
    if (!status)
        status = run_trials(&run, export_vector);
    size_t count = run.totals[STANDING_PASSED];
    if (!status && !count)
        status = complain(EXIT_TROUBLE, "--features leaves out every vector that is selected");
    if (!status)
        status = stored_save(pool_format(scope, "%s/lit.local.cfg", folder), local_config(&export));
    if (!status)
        status = stored_save(pool_format(scope, "%s/lit.cfg.py", folder), lit_standalone_py);
    if (!status) {
        printf("wrote %zu test%s of suite %u to ", count, count == 1 ? "" : "s",
               run.manifest.version);
        escape_string(stdout, ESCAPE_TERMINAL, folder);
        putchar('\n');
    }
    return status;
}
