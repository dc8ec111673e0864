/* The cases of `conform --producer`, and the verdict on each. A recording is the file
 * CASE/KIND/FORM.txt, beside the `program` that it is of. */
#include "conform/producer.h"

#include "runner/process/workers.h"
#include "runner/stored/ids.h"

#include <glob.h>
#include <string.h>

/* The case that shows whether a producer reads a form of recording, for a kind of build. */
#define SIMPLEST "plain"

struct producer_case {
    char *folder;      /* of the build */
    char *simplest_id; /* of the same form and kind */
    bool gcc, probes;
};

void option_producer(const char *text, struct words *words) {
    option_words("--producer", text, words);
    if (words->has_in || !words->has_binary || !words->has_samples || !words->has_out)
        usage_error("--producer: expected a command with {binary} for the program, {samples} for "
                    "its recording and {out} for the profile to write, and without {in}");
}

/* Cuts the last part off a path, and returns it. */
static char *cut_last(char *path) {
    char *slash = strrchr(path, '/');
    *slash = '\0';
    return slash + 1;
}

static int add_case(struct run *run, char *path) {
    struct producer_case *one = pool_allocate(scope, 1, sizeof *one);
    struct input bytes;
    int status = input_open(path, 0, &bytes);
    char *form = cut_last(path);
    form[strcspn(form, ".")] = '\0';
    one->folder = pool_format(scope, "%s", path);
    const char *kind = cut_last(path);
    const char *name = cut_last(path);
    one->simplest_id = pool_format(scope, "from-%s/%s/" SIMPLEST, form, kind);
    one->gcc = !strcmp(kind, "gcc");
    one->probes = !strcmp(kind, "probes");
    struct trial question = {pool_format(scope, "from-%s/%s/%s", form, kind, name),
                             SOURCE_QUESTION,
                             .recipe = one,
                             .file = scoped_bytes(bytes),
                             .binary = pool_format(scope, "%s/program", one->folder),
                             .formats = UNKNOWN_FORMAT,
                             .simplest = !strcmp(name, SIMPLEST)};
    POOL_ADD(scope, run->questions, question);
    return status;
}

/* Finds the files that match a pattern within a folder, whose own name is no pattern. */
static bool find_files(const char *folder, const char *pattern, glob_t *found) {
    struct text_buffer whole;
    FILE *stream = text_open(&whole);
    for (; *folder; folder++)
        fprintf(stream, strchr("*?[\\", *folder) ? "\\%c" : "%c", *folder);
    fprintf(stream, "/%s", pattern);
    return !glob(scoped_text(&whole), 0, NULL, found);
}

int producer_cases_load(struct run *run) {
    char *folder = installed_path("producers");
    glob_t found;
    int status = find_files(folder, "*/*/*.txt", &found)
                     ? EXIT_DONE
                     : complain(EXIT_TROUBLE, "found no cases for producers in %s", folder);
    for (size_t i = 0; !status && i < found.gl_pathc; i++)
        status = add_case(run, found.gl_pathv[i]);
    globfree(&found);
    return status;
}

/* ---- The verdict ---- */

/* An expected profile starts with a comment that says what its case is about. */
static void compare_with(const char *path, const struct producer_case *one,
                         const struct file_meaning *found, struct result *result) {
    struct input bytes;
    struct file_meaning expected = {0};
    if (!scoped_read(path, 0, &bytes))
        expected = meaning_read(bytes);
    if (!expected.profile || !memchr(bytes.data, '\n', bytes.size))
        worker_abort("cannot read the expected profile %s", path);
    char text[REMARK_SIZE];
    if (producer_counts_match(expected.profile, found->profile, one->gcc, text))
        result_set(result, OUTCOME_PASS, "%s", "");
    else
        result_set(result, OUTCOME_MISCOUNTED, "%s.%.*s", text, (int)strcspn(bytes.data + 1, "\n"),
                   bytes.data + 1);
}

/* Each choice of right producers has an expected profile. Those of a build replace the case's.
 * The last, expected.prof, gives the message. */
static void judge_counts(const struct producer_case *one, const struct file_meaning *found,
                         struct result *result) {
    glob_t choices;
    if (!find_files(one->folder, "expected*.prof", &choices) &&
        !find_files(one->folder, "../expected*.prof", &choices))
        worker_abort("found no expected profile for %s", one->folder);
    for (size_t i = 0; result->outcome != OUTCOME_PASS && i < choices.gl_pathc; i++)
        compare_with(choices.gl_pathv[i], one, found, result);
    globfree(&choices);
}

/* Why the profile is not meant for this form of recording or this kind of build, or NULL. */
static const char *why_unrelated(const struct producer_case *one,
                                 const struct file_meaning *found) {
    enum sprof42_format format = found->info.format;
    if (!sprof42_profile_view(found->profile).function_count)
        return "wrote an empty profile";
    if (!one->gcc &&
        (format == SPROF42_GCOV1 || format == SPROF42_GCOV2 || format == SPROF42_GCOV3))
        return "wrote a profile that only GCC reads";
    return one->probes && !(found->info.features & SPROF42_PROBES) ? "wrote no probes" : NULL;
}

static void judge_output(struct trial *trial, struct input output) {
    const struct producer_case *one = trial->recipe;
    struct result *result = &trial->result;
    struct file_meaning found = meaning_read(output);
    const char *unrelated = found.profile ? why_unrelated(one, &found) : NULL;
    if (!found.profile) {
        result_set(result, OUTCOME_BAD_OUTPUT, "{out} cannot be read: %s", found.error.text);
    } else if (unrelated) {
        result_set(result, trial->simplest ? OUTCOME_NOT_IMPLEMENTED : OUTCOME_MISCOUNTED, "%s",
                   unrelated);
    } else if (found.error.rule) {
        result_set(result, OUTCOME_NONCONFORMING, "%s", found.error.text);
        result->rule = found.error.rule->id;
    } else {
        judge_counts(one, &found, result);
    }
}

bool producer_takes(const struct run *run, struct trial *trial) {
    const struct producer_case *one = trial->recipe;
    const struct trial *simplest =
        find_by_id(one->simplest_id, run->trials, run->count, sizeof *run->trials);
    if (!simplest || simplest == trial || simplest->result.outcome != OUTCOME_NOT_IMPLEMENTED)
        return true;
    result_set(&trial->result, OUTCOME_SKIPPED, "it does not implement %s", simplest->id);
    return false;
}

void judge_producer(const struct run *run, struct trial *trial, const struct attempt *attempt) {
    /* Most producers read one form, and give up on the others in whatever way. */
    bool gave_up = attempt->outcome != OUTCOME_PASS && attempt->outcome != OUTCOME_HANG;
    if (trial->simplest && gave_up) {
        review_first_attempt(&run->settings->subject, attempt);
        result_set(&trial->result, OUTCOME_NOT_IMPLEMENTED, "%s", attempt->account);
    } else if (attempt->outcome != OUTCOME_PASS) {
        judge_ending(run, trial, attempt);
    } else if (has_output(attempt, &trial->result)) {
        judge_output(trial, attempt->output);
    }
}
