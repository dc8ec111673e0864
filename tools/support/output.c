#include "support/files.h"

#include "support/exit.h"
#include "support/progress.h"
#include "support/temporary.h"
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40
};

/* ---- Finding out what a path stands for ---- */

/* `name` in the folder of `path`, for free(). */
static char *beside(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    int folder = slash && name[0] != '/' ? (int)(slash + 1 - path) : 0;
    return must_format("%.*s%s", folder, path, name);
}

/* The descriptor that a path such as /dev/fd/1 names, or -1. */
static int named_descriptor(const char *path) {
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < ARRAY_SIZE(folders); i++) {
        size_t length = strlen(folders[i]);
        if (strncmp(path, folders[i], length) != 0)
            continue;
        char *end;
        long fd = strtol(path + length, &end, 10);
        if (end > path + length && !*end && fd >= 0 && fd <= INT_MAX)
            return (int)fd;
    }
    return -1;
}

/* Unlike realpath(), this follows a link whose target does not exist yet, and stops at a
 * descriptor: the file behind /dev/stdout is the shell's to truncate or append to. */
static char *follow_links(const char *path) {
    char *current = must_have(strdup(path));
    for (int i = 0; i < MAX_LINKS && named_descriptor(current) < 0; i++) {
        char link[PATH_MAX + 1];
        ssize_t length = readlink(current, link, PATH_MAX);
        if (length < 0)
            break;
        link[length] = '\0';
        char *next = beside(current, link);
        free(current);
        current = next;
    }
    return current;
}

/* Takes `name`. */
static int create_temporary(struct output *output, char *name) {
    int fd = temporary_create(name);
    if (fd < 0)
        free(name);
    else
        output->temporary = name;
    return fd;
}

/* `old` is the file to be replaced, or NULL. */
static int open_temporary(struct output *output, const struct stat *old) {
    int fd = create_temporary(output, beside(output->target, ".sprof42-XXXXXX"));
    if (fd < 0)
        return -1;
    mode_t mask = umask(0);
    umask(mask);
    /* Only root may give a file away, and some file systems have no modes. */
    if (old && fchown(fd, old->st_uid, old->st_gid))
        (void)!fchown(fd, (uid_t)-1, old->st_gid);
    fchmod(fd, old ? old->st_mode & 0777 : 0666 & ~mask);
    return fd;
}

/* For a file that may be written although its folder may not, as in a read-only container. */
static int open_temporary_elsewhere(struct output *output) {
    const char *folder = getenv("TMPDIR");
    output->in_place = true;
    return create_temporary(output,
                            must_format("%s/.sprof42-XXXXXX", folder && *folder ? folder : "/tmp"));
}

/* Returns a descriptor, or -1 with errno set. */
static int open_path(struct output *output) {
    output->target = follow_links(output->path);
    int named = named_descriptor(output->target);
    if (named >= 0)
        return fcntl(named, F_DUPFD_CLOEXEC, 0);
    struct stat old;
    if (stat(output->path, &old))
        return errno == ENOENT && *output->path ? open_temporary(output, NULL) : -1;
    if (!S_ISREG(old.st_mode))
        return open(output->path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    /* A rename would replace even a file that its owner has made read-only. */
    if (access(output->path, W_OK))
        return -1;
    output->replaces = true;
    int fd = open_temporary(output, &old);
    return fd < 0 && (errno == EROFS || errno == EACCES) ? open_temporary_elsewhere(output) : fd;
}

/* ---- Putting the finished file in its place ---- */

/* Returns an errno value. Room is reserved first, so that a full disk leaves the old content. */
static int copy_over(int from, int to, bool *damaged) {
    struct stat file;
    if (fstat(from, &file))
        return errno;
    if (file.st_size && fallocate(to, FALLOC_FL_KEEP_SIZE, 0, file.st_size) && errno != EOPNOTSUPP)
        return errno;
    *damaged = true;
    for (off_t done = 0; done < file.st_size;) {
        ssize_t sent = sendfile(to, from, &done, INT_MAX);
        if (sent <= 0)
            return sent ? errno : EIO;
    }
    return ftruncate(to, file.st_size) || fsync(to) ? errno : 0;
}

/* Signals wait until the copy is complete. If it fails half way, the temporary file is kept. */
static int overwrite_target(struct output *output) {
    sigset_t all, earlier;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &earlier);
    bool damaged = false;
    int from = open(output->temporary, O_RDONLY | O_CLOEXEC);
    int to = from < 0 ? -1 : open(output->target, O_WRONLY | O_CLOEXEC);
    int error = to < 0 ? errno : copy_over(from, to, &damaged);
    if (to >= 0 && close(to) && !error)
        error = errno;
    if (from >= 0)
        close(from);
    if (error && damaged)
        complain(EXIT_TROUBLE, "%s is incomplete; the whole output is kept in %s", output->path,
                 output->temporary);
    else
        unlink(output->temporary);
    temporary_forget();
    free(output->temporary);
    output->temporary = NULL;
    sigprocmask(SIG_SETMASK, &earlier, NULL);
    return error;
}

/* No rename can replace a mount point, or another user's file in a folder such as /tmp. */
static int replace_target(struct output *output) {
    if (output->in_place)
        return overwrite_target(output);
    if (rename(output->temporary, output->target) == 0)
        return 0;
    return errno == EBUSY || errno == EPERM ? overwrite_target(output) : errno;
}

/* ---- The output ---- */

static void release(struct output *output) {
    if (output->temporary)
        temporary_forget();
    free(output->temporary);
    free(output->target);
    output->temporary = output->target = NULL;
}

static int fail(struct output *output, int error) {
    output_discard(output);
    return complain(EXIT_TROUBLE, "cannot write %s: %s", output->path, strerror(error));
}

int output_open(const char *path, bool binary, struct output *output) {
    bool standard = !path || strcmp(path, "-") == 0;
    *output = (struct output){.path = standard ? "standard output" : path};
    if (!standard && file_is_protected(path))
        return complain(EXIT_TROUBLE, "will not write over %s, which this command reads", path);
    fflush(stdout);
    int fd = standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) : open_path(output);
    if (fd < 0)
        return fail(output, errno);
    output->stream = fdopen(fd, "w");
    if (!output->stream) {
        int error = errno;
        close(fd);
        return fail(output, error);
    }
    if (binary && isatty(fd)) {
        output_discard(output);
        return complain(EXIT_TROUBLE, "will not write a binary profile to a terminal; use -o FILE");
    }
    return EXIT_DONE;
}

bool output_write(void *output, const void *bytes, size_t size) {
    struct output *to = output;
    if (!to->error && fwrite(bytes, 1, size, to->stream) != size)
        to->error = errno ? errno : EIO;
    return !to->error;
}

int output_commit(struct output *output) {
    progress_clear();
    int error = output->error;
    bool failed_before = ferror(output->stream);
    /* Otherwise a crash could leave the new name on a file whose bytes never reached the disk. */
    if (!error && output->replaces && (fflush(output->stream) || fsync(fileno(output->stream))))
        error = errno;
    if (fclose(output->stream) && !error)
        error = errno;
    output->stream = NULL;
    if (!error && failed_before)
        error = EIO;
    if (!error && output->temporary)
        error = replace_target(output);
    if (error)
        return fail(output, error);
    release(output);
    return EXIT_DONE;
}

void output_discard(struct output *output) {
    if (output->stream)
        fclose(output->stream);
    output->stream = NULL;
    if (output->temporary)
        unlink(output->temporary);
    release(output);
}
