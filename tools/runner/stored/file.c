#include "runner/stored/file.h"

#include <libgen.h>
#include <stdlib.h>

int stored_load(const char *path, const char *advice, stored_parser *parse, void *into) {
    struct input bytes;
    struct parse_error error;
    int status = input_read(path, 0, &bytes);
    if (!advice && (status == ENOENT || (!status && !bytes.size)))
        status = EXIT_DONE;
    else if (status)
        status = complain(EXIT_TROUBLE, "cannot read %s: %s%s", path, input_error_text(status),
                          status == ENOENT ? advice : "");
    else if (!parse(bytes.data, bytes.size, into, &error))
        status = parse_complain(path, &error);
    input_close(&bytes); /* now, since the command may replace the file */
    return status;
}

int stored_save(const char *path, const char *text) {
    struct output output;
    int status = output_open(path, false, &output);
    if (status)
        return status;
    fputs(text, output.stream);
    return output_commit(&output);
}

int stored_update(const char *path, const char *text) {
    file_unprotect(path);
    int status = stored_save(path, text);
    file_protect(path);
    return status;
}

char *installed_path(const char *name) {
    char *program = scoped(realpath("/proc/self/exe", NULL), free);
    char *path =
        pool_format(scope, "%s/" DATA_FROM_PROGRAM "/%s", program ? dirname(program) : ".", name);
    char *plain = scoped(realpath(path, NULL), free);
    return plain ? plain : path;
}
