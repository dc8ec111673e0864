/* The files that the command reads, which no output may replace. */
#include "support/files.h"

#include "program/base/table.h"
#include "support/exit.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct key_table files;
static LIST(bool) is_protected; /* by number in `files` */

/* The time tells a file from a later one that is given the same inode. */
static uint64_t key_of(const struct stat *file) {
    const uint64_t identity[] = {file->st_dev, file->st_ino, (uint64_t)file->st_mtim.tv_sec,
                                 (uint64_t)file->st_mtim.tv_nsec};
    return sprof42_name_md5((struct sprof42_name){(const char *)identity, sizeof identity, 0});
}

static void mark(const char *path, bool protect) {
    struct stat file;
    if (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &file) : stat(path, &file))
        return;
    uint32_t number = key_table_add(&command_pool, &files, key_of(&file));
    if (number == is_protected.count)
        POOL_ADD(&command_pool, is_protected, protect);
    is_protected.items[number] = protect;
}

void file_protect(const char *path) {
    mark(path, true);
}

void file_unprotect(const char *path) {
    mark(path, false);
}

bool file_is_protected(const char *path) {
    struct stat file;
    if (stat(path, &file) || !S_ISREG(file.st_mode))
        return false;
    uint32_t number = key_table_find(&files, key_of(&file));
    return number != SPROF42_NONE && is_protected.items[number];
}
