/* Finding the separate debug file of a binary, in the places where gdb looks. */
#include "program/base/list.h"
#include "program/read/elf_file.h"

#include <elfutils/libdwelf.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

static const char system_folder[] = "/usr/lib/debug";

/* What a file must have to belong to the binary: its build id, or without one the CRC. */
struct wanted {
    struct pool *pool;
    const char *build_id;
    GElf_Word crc;
};

static bool has_crc(const char *path, GElf_Word wanted) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return false;
    unsigned char part[1 << 16];
    uLong crc = 0;
    while (!feof(stream) && !ferror(stream))
        crc = crc32_z(crc, part, fread(part, 1, sizeof part, stream));
    fclose(stream);
    return crc == wanted;
}

static struct elf_file *try_file(const struct wanted *wanted, const char *folder,
                                 const char *name) {
    const char *path = pool_format(wanted->pool, "%s/%s", folder, name);
    struct elf_file *file = elf_file_open(wanted->pool, path);
    if (!file->fault && elf_file_has_dwarf(file)) {
        const char *id = elf_file_build_id(file, wanted->pool);
        if (wanted->build_id ? id && strcmp(id, wanted->build_id) == 0 : has_crc(path, wanted->crc))
            return file;
    }
    pool_release(file);
    return NULL;
}

/* Below a folder of debug files, a file may be at the binary's whole path or at any end of it. */
static struct elf_file *try_below(const struct wanted *wanted, const char *root, const char *path) {
    struct elf_file *file = NULL;
    for (const char *slash = path; root && slash && !file; slash = strchr(slash + 1, '/'))
        file = try_file(wanted, root, slash + 1);
    return file;
}

struct elf_file *debug_file_open(struct elf_file *binary, const char *path, const char *debug_dir) {
    struct pool *pool = binary->pool;
    struct wanted wanted = {pool, elf_file_build_id(binary, pool), 0};
    struct elf_file *file = NULL;
    if (wanted.build_id) {
        const char *name =
            pool_format(pool, ".build-id/%.2s/%s.debug", wanted.build_id, wanted.build_id + 2);
        file = debug_dir ? try_file(&wanted, debug_dir, name) : NULL;
        file = file ? file : try_file(&wanted, system_folder, name);
    }

    char folder[PATH_MAX];
    const char *link = dwelf_elf_gnu_debuglink(binary->elf, &wanted.crc);
    if (file || !realpath(path, folder) || (!link && !wanted.build_id))
        return file;
    char *slash = strrchr(folder, '/');
    *slash = '\0';
    link = link ? link : pool_format(pool, "%s.debug", slash + 1);
    const char *beside = pool_format(pool, "%s/%s", folder, link);
    file = try_below(&wanted, debug_dir, beside);
    file = file ? file : try_file(&wanted, folder, link);
    file = file ? file : try_file(&wanted, pool_format(pool, "%s/.debug", folder), link);
    return file ? file : try_below(&wanted, system_folder, beside);
}
