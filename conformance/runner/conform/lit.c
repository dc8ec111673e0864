#include "runner/conform/lit.h"

#include "runner/conform/notes.h"
#include "runner/process/pool.h"
#include "runner/run/run.h"
#include "support/escape.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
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

static const char standalone[] =
    "# Makes this folder a test suite of its own. Within LLVM's tests, delete this file.\n"
    "import os\n"
    "import resource\n"
    "import sys\n\n"
    "import lit.formats\n\n"
    "config.name = \"SampleProfileConformance\"\n"
    "config.test_format = lit.formats.ShTest()\n"
    "config.test_source_root = os.path.dirname(__file__)\n\n"
    "# llvm-profdata, FileCheck and not come from --path, then from beside lit, then from PATH.\n"
    "beside_lit = os.path.dirname(os.path.realpath(sys.argv[0]))\n"
    "config.environment[\"PATH\"] = os.pathsep.join([*lit_config.path, beside_lit, "
    "config.environment[\"PATH\"]])\n"
    "config.environment[\"LLVM_DISABLE_SYMBOLIZATION\"] = \"1\"\n\n"
    "# Some vectors claim huge sizes. The limit makes their results the same on every machine.\n"
    "# A sanitizer build needs -Dmax_memory=none.\n"
    "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
    "if lit_config.params.get(\"max_memory\") != \"none\":\n"
    "    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))\n";

static const char features[] =
    "}\n\n"
    "config.suffixes = [\".test\"]\n"
    "config.excludes = [\"Inputs\"]\n"
    "try:\n"
    "    version = subprocess.check_output([\"llvm-profdata\", \"--version\"], "
    "env=config.environment, text=True)\n"
    "    major = int(re.search(r\"LLVM version (\\d+)\", version)[1])\n"
    "except (OSError, subprocess.CalledProcessError, TypeError):\n"
    "    major = 0\n"
    "if major < min(FORMATS):\n"
    "    lit_config.fatal(f\"found no llvm-profdata of release {min(FORMATS)} or later; name its "
    "folder with --path\")\n\n"
    "# A later release is expected to behave as the last recorded one.\n"
    "release = min(major, max(FORMATS))\n"
    "config.available_features.add(f\"llvm-profdata-{release}\")\n"
    "config.available_features.update(f\"sample-profile-{name}\" for name in FORMATS[release])\n";

static void print_local_config(FILE *stream, const struct export *export) {
    fputs("# Tells the tests which release they run, and which formats it reads.\n"
          "import re\nimport subprocess\n\nFORMATS = {\n",
          stream);
    for (size_t i = 0; i < export->release_count; i++) {
        fprintf(stream, "    %zu: [", FIRST_RELEASE + i);
        const char *comma = "";
        const struct sprof42_format_facts *facts;
        for (unsigned format = SPROF42_TEXT; (facts = sprof42_format_facts(format)); format++) {
            if (export->formats[i] >> format & 1) {
                fprintf(stream, "%s\"%s\"", comma, facts->name);
                comma = ", ";
            }
        }
        fputs("],\n", stream);
    }
    fputs(features, stream);
}

static void print_standalone_config(FILE *stream, const struct export *export) {
    (void)export;
    fputs(standalone, stream);
}

static int write_config(const struct export *export, const char *name,
                        void (*print)(FILE *, const struct export *)) {
    char *path = must_format("%s/%s", export->folder, name);
    struct output output;
    int status = output_open(path, false, &output);
    if (!status) {
        print(output.stream, export);
        status = output_commit(&output);
    }
    free(path);
    return status;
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
    char *folder = must_format("%s/%s", test->folder, subfolder);
    char *path = must_format("%s/%s%s", folder, test->name, suffix);
    if ((mkdir(test->folder, 0777) && errno != EEXIST) || (mkdir(folder, 0777) && errno != EEXIST))
        pool_abort("cannot create %s: %s", folder, strerror(errno));
    must_write(path, bytes);
    free(path);
    free(folder);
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
        char release[24];
        snprintf(release, sizeof release, "%zu", FIRST_RELEASE + i);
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
static void read_content(const struct run *run, const struct vector *vector,
                         struct meaning *content) {
    struct input bytes = suite_file(run, vector->expected);
    meaning_read(bytes, content);
    input_close(&bytes);
    if (content->profile && vector->features & SPROF42_HASHED) {
        bytes = meaning_write(content->profile, SPROF42_EXT103, SPROF42_ENCODE_MD5, SPROF42_LOSSY);
        meaning_free(content);
        meaning_read(bytes, content);
        input_close(&bytes);
    }
    if (!content->profile)
        pool_abort("%s/%s: %s", run->suite, vector->expected, content->error.text);
}

static void print_content(const struct test *test, const struct run *run) {
    struct meaning content;
    read_content(run, test->vector, &content);
    bool empty = !sprof42_profile_view(content.profile).function_count;
    struct input bytes = meaning_write(content.profile, SPROF42_TEXT, 0, SPROF42_LOSSY);
    if (bytes.data || empty) {
        print_checks(test, bytes);
    } else {
        bytes = meaning_write(content.profile, SPROF42_EXT103, 0, SPROF42_LOSSY);
        print_comparison(test, bytes);
    }
    input_close(&bytes);
    meaning_free(&content);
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
        pool_abort("found the id %s, expected FORMAT/NAME in small letters, digits, - and .",
                   vector->id);
    if (trial->selected) {
        struct text_buffer text;
        const char *slash = strchr(vector->id, '/');
        struct test test = {
            .stream = text_open(&text),
            .vector = vector,
            .folder = must_format("%s/%.*s", export->folder, (int)(slash - vector->id), vector->id),
            .name = slash + 1,
            .suffix = vector->format == SPROF42_TEXT ? ".proftext" : ".bin"};
        write_file(&test, "Inputs", test.suffix, in);
        print_purpose(&test, run->manifest.version);
        print_conditions(&test, export);
        if (vector->expected) {
            print_content(&test, run);
        } else {
            print_run(&test, TO_TEXT);
            fputc('\n', test.stream);
        }
        char *whole = text_close(&text);
        write_file(&test, ".", ".test", (struct input){.data = whole, .size = text.size});
        free(whole);
        free(test.folder);
    }
    input_close(&in);
}

/* ---- The export ---- */

static int load_releases(struct export *export) {
    char *path = installed_path(INSTALLED_NOTES);
    int status = notes_load(path, true, &export->notes);
    for (; !status && export->release_count < MAX_RELEASES; export->release_count++) {
        char run[40];
        snprintf(run, sizeof run, "%zu reader", FIRST_RELEASE + export->release_count);
        export->formats[export->release_count] = notes_formats(&export->notes, run);
        if (!export->formats[export->release_count])
            break;
    }
    if (!status && !export->release_count)
        status = complain(EXIT_TROUBLE, "%s has no run of release %d", path, FIRST_RELEASE);
    free(path);
    return status;
}

/* Tests of an earlier export would stay among the new ones, and other files could be overwritten.
 */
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
        status = run_judge(&run, export_vector);
    size_t count = run.totals[STANDING_PASSED];
    if (!status && !count)
        status = complain(EXIT_TROUBLE, "--features leaves out every vector that is selected");
    if (!status)
        status = write_config(&export, "lit.local.cfg", print_local_config);
    if (!status)
        status = write_config(&export, "lit.cfg.py", print_standalone_config);
    if (!status) {
        printf("wrote %zu test%s of suite %u to ", count, count == 1 ? "" : "s",
               run.manifest.version);
        escape_string(stdout, ESCAPE_TERMINAL, folder);
        putchar('\n');
    }
    run_free(&run);
    notes_free(&export.notes);
    return status;
}
