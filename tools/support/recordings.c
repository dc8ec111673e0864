#include "support/recordings.h"

#include "support/exit.h"
#include "support/files.h"

#include "support/options.h"
#include "support/progress.h"
#include "support/text.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* A file, or the output of perf. */
struct stream {
    const char *path;
    FILE *file;
    pid_t perf; /* 0 for a file */
    uint64_t done, size;
    int error;
};

typedef LIST(struct recorded_build) build_list;

enum address_base option_address_base(const char *text) {
    return (enum address_base)(1 + option_choice("--addresses", text, address_base_names + 1));
}

/* ---- Running perf ---- */

/* `words[2]` is set to the option that names the input. */
static int perf_start(char **words, struct stream *stream) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return complain(EXIT_TROUBLE, "cannot run perf: %s", strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    words[2] = must_format("--input=%s", stream->path);
    int error = posix_spawnp(&stream->perf, words[0], &actions, NULL, words, environ);
    free(words[2]);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error) {
        close(ends[0]);
        return complain(EXIT_TROUBLE, "%s: only perf can read it, and perf cannot be run: %s",
                        stream->path, strerror(error));
    }
    stream->file = must_have(fdopen(ends[0], "r"));
    return EXIT_DONE;
}

/* If its output was not read to the end, perf is stopped, and its status says nothing. */
static int perf_finish(struct stream *stream, const char *subcommand) {
    bool was_read = feof(stream->file);
    int status = 0;
    if (!was_read)
        kill(stream->perf, SIGKILL);
    fclose(stream->file);
    while (waitpid(stream->perf, &status, 0) < 0 && errno == EINTR)
        continue;
    return was_read && status
               ? complain(EXIT_TROUBLE, "%s: perf %s failed", stream->path, subcommand)
               : EXIT_DONE;
}

/* Each line is "ID PATH", with spaces for the id of a file that has none. An entry's `id` is the
 * start of a block that holds its path too. */
static int perf_list_builds(const char *path, build_list *builds) {
    struct stream stream = {.path = path};
    int status = perf_start((char *[]){"perf", "buildid-list", NULL, NULL}, &stream);
    if (status)
        return status;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stream.file) > 0;) {
        char *end = line + strspn(line, "0123456789abcdef");
        if (end == line || *end != ' ')
            continue;
        *end++ = '\0';
        end[strcspn(end, "\n")] = '\0';
        LIST_ADD(*builds, (struct recorded_build){line, end + strspn(end, " ")});
        line = NULL;
    }
    free(line);
    return perf_finish(&stream, "buildid-list");
}

/* ---- Reading ---- */

static size_t read_some(void *context, char *bytes, size_t size) {
    struct stream *stream = context;
    size_t got = fread(bytes, 1, size, stream->file);
    stream->error = ferror(stream->file) ? errno : 0;
    stream->done += got;
    progress_show(stream->path, stream->done, stream->size);
    return got;
}

/* What the parser says of a stream that broke off would mislead, so that comes last. */
static int read_stream(struct recording *recording, struct stream *stream, build_list builds) {
    const char *name = stream->file == stdin ? "standard input" : stream->path;
    struct recording_source source = {name, read_some, stream, builds.items, builds.count};
    struct program_error error;
    enum sprof42_status status = recording_read(recording, &source, &error);
    progress_clear();
    if (stream->perf && perf_finish(stream, "script"))
        return EXIT_TROUBLE;
    if (stream->error)
        return complain(EXIT_TROUBLE, "%s: %s", name, strerror(stream->error));
    if (status == SPROF42_NO_MEMORY)
        return complain(EXIT_NO_VERDICT, "%s: out of memory", name);
    return status ? complain(EXIT_TROUBLE, "%s", error.message) : EXIT_DONE;
}

static int read_through_perf(struct recording *recording, const char *path) {
    char *script[] = {"perf",
                      "script",
                      NULL,
                      "-G",
                      "--show-mmap-events",
                      "--show-task-events",
                      "-F",
                      "pid,period,event,ip,brstack",
                      NULL};
    struct stream stream = {.path = path, .size = UINT64_MAX};
    build_list builds = {0};
    int status = perf_list_builds(path, &builds);
    if (!status)
        status = perf_start(script, &stream);
    if (!status)
        status = read_stream(recording, &stream, builds);
    for (size_t i = 0; i < builds.count; i++)
        free((char *)builds.items[i].id);
    free(builds.items);
    return status;
}

/* With --threads, perf record writes a folder that has the file "data". */
static bool is_perf_data(int descriptor) {
    char magic[8];
    return faccessat(descriptor, "data", F_OK, 0) == 0 ||
           (pread(descriptor, magic, sizeof magic, 0) == sizeof magic &&
            memcmp(magic, "PERFILE2", sizeof magic) == 0);
}

static int read_path(struct recording *recording, const char *path) {
    struct stream stream = {.path = path, .file = strcmp(path, "-") ? fopen(path, "re") : stdin};
    struct stat file;
    if (!stream.file || fstat(fileno(stream.file), &file) != 0)
        return complain(EXIT_TROUBLE, "%s: %s", path, strerror(errno));
    file_protect(path);
    stream.size = S_ISREG(file.st_mode) ? (uint64_t)file.st_size : UINT64_MAX;
    int status = stream.file != stdin && is_perf_data(fileno(stream.file))
                     ? read_through_perf(recording, path)
                     : read_stream(recording, &stream, (build_list){0});
    if (stream.file != stdin)
        fclose(stream.file);
    return status;
}

int recordings_load(struct recordings *recordings, const struct program *program) {
    recordings->sum = must_have(recording_new(program, recordings->base));
    int status = EXIT_DONE;
    for (size_t i = 0; i < recordings->paths.count && !status; i++) {
        progress_part(i + 1, recordings->paths.count);
        status = read_path(recordings->sum, recordings->paths.items[i]);
    }
    progress_part(1, 1);
    return status;
}

void recordings_free(struct recordings *recordings) {
    recording_free(recordings->sum);
    free(recordings->paths.items);
}
