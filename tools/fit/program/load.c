/* From the paths on the command line to a program. */
#include "fit/program/reading.h"

#include "support/load.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>

static int load_binary(struct program *program, const char *path, const char *debug_dir) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd < 0)
        return complain(EXIT_TROUBLE, "cannot read %s: %s", path, strerror(errno));
    const char *fault = binary_read(program, path, fd, debug_dir);
    return fault ? complain(EXIT_TROUBLE, "cannot read the binary %s: %s", path, fault) : EXIT_DONE;
}

static int load_list(struct program *program, const char *path) {
    int status = symbol_list_load(path, program_add_listed, program);
    if (!status && !program->functions.count)
        status = complain(EXIT_TROUBLE,
                          "%s lists no function; expected a name on each line, or "
                          "what nm prints for a binary that is not stripped",
                          path);
    program_lacks(program, false, "a list of symbols has no locations, which need --binary");
    return status;
}

int program_load(struct program *program, const struct program_sources *sources) {
    DIR *folder = sources->debug_dir ? opendir(sources->debug_dir) : NULL;
    if (folder)
        closedir(folder);
    else if (sources->debug_dir)
        return complain(EXIT_TROUBLE, "cannot read %s: %s", sources->debug_dir, strerror(errno));
    int status = sources->symbols ? load_list(program, sources->symbols) : EXIT_DONE;
    for (size_t i = 0; !status && i < sources->binaries.count; i++)
        status = load_binary(program, sources->binaries.items[i], sources->debug_dir);
    program_finish(program);
    return status;
}
