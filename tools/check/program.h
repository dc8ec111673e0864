/* The functions of the program that a profile is for, found by the MD5 of a name. */
#ifndef CHECK_PROGRAM_H
#define CHECK_PROGRAM_H

#include <sprof42.h>

enum program_key {
    KEY_FUNCTION,     /* a name by which the compiler looks samples up */
    KEY_CLONE,        /* a name with a suffix that the compiler drops first */
    KEY_WITH_UNIQ,    /* a name up to the end of its .__uniq.N */
    KEY_WITHOUT_UNIQ, /* the same without that suffix */
    KEY_SOURCE_NAME,  /* the identifier in a mangled name */
    KEY_UNMANGLED,    /* an inlined C++ function of which only the identifier is known */
    KEY_DESCRIPTOR,   /* a probe descriptor */
};

struct program_entry {
    uint64_t md5;
    enum program_key key;
    uint64_t checksum; /* of a descriptor */
    char *symbol;      /* the whole name, for KEY_WITHOUT_UNIQ and KEY_SOURCE_NAME */
};

struct program {
    struct program_entry *entries;
    size_t count, capacity;
    bool is_elf, stripped, has_descriptors;
    bool knows_inlined;   /* functions without a symbol of their own are among the entries */
    bool demangled_names; /* as from nm -C */
};

/* Both return an exit status. Call program_free() whatever it is. */
int program_read_list(struct program *program, const char *path);
int program_read_elf(struct program *program, const char *path);
void program_free(struct program *program);
/* For a file that libelf has opened. Returns NULL, or what is wrong. */
struct Elf;
const char *program_elf_parse(struct program *program, struct Elf *elf);

/* For the two readers: add everything, then sort. */
void program_add_function(void *program, struct sprof42_name name);
void program_add_listed(void *program, struct sprof42_name name);
void program_add_unmangled(struct program *program, struct sprof42_name identifier);
void program_add_descriptor(struct program *program, uint64_t md5, uint64_t checksum);
void program_sort(struct program *program);

/* The first such entry, or NULL. */
const struct program_entry *program_find(const struct program *program, enum program_key key,
                                         uint64_t md5);
bool program_has_checksum(const struct program *program, uint64_t md5, uint64_t checksum);

/* What these take must be a real name. */
bool name_looks_demangled(struct sprof42_name name);
bool name_has_uniq(struct sprof42_name name);
/* Up to the first dot: "foo" for "foo.isra.0". */
struct sprof42_name name_stem(struct sprof42_name name);
/* "foo" for "_Z3fooi", "_ZL3fooi" and "_ZN2ns3fooEi"; empty for other names. */
struct sprof42_name name_identifier(struct sprof42_name name);

#endif
