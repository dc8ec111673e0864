/* sprof42: a library that reads, checks and writes LLVM sample profiles.
 * SPEC.md defines the formats and rules.
 *
 * The library does no I/O and has no mutable globals. It starts no thread. Any calls may run at
 * once, as long as a profile or builder that one of them takes without `const` is in no other. No
 * call keeps a pointer to its input. Decoding or checking N bytes that inflate to M holds at most
 * SPROF42_MEMORY_BOUND(N + M) bytes. The bytes of a deflate stream are not promised.
 *
 * How this header grows. A program that was built against an earlier one keeps working.
 * - No function, member or enum value changes or goes away. Enums gain values at their end, and
 *   sets of flags gain bits, so give each switch a default.
 * - sprof42_options may gain members, since it carries its size. So may the structs that only the
 *   library makes and hands out one at a time: sprof42_format_facts, _rule, _finding, _consumer,
 *   _field and _difference. Do not make those yourself, or step from one to the next.
 * - Every other struct never grows, because callers allocate it, index it or take it by value. New
 *   data comes through new functions.
 *
 * How failure is told. A function that works on a file or a profile returns a status, and gives the
 * details as findings. The builder keeps its first failure for its last call. A look-up gives NULL
 * or false for what does not exist. Only the discriminator functions return a message.
 */
#ifndef SPROF42_H
#define SPROF42_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define SPROF42_API __attribute__((visibility("default")))
#define SPROF42_MUST_USE __attribute__((warn_unused_result))
#else
#define SPROF42_API
#define SPROF42_MUST_USE
#endif

#define SPROF42_VERSION "1.2.0"
#define SPROF42_SPEC_VERSION "1.2"
#define SPROF42_MEMORY_BOUND(bytes) (256 * (uint64_t)(bytes) + (1U << 20))
#define SPROF42_NONE UINT32_MAX /* an index that refers to nothing */

/* The version of the library that is linked. */
SPROF42_API const char *sprof42_version(void);

enum sprof42_status {
    SPROF42_OK,
    SPROF42_MALFORMED,    /* the input cannot be decoded */
    SPROF42_INVALID,      /* it can be decoded, and does not conform */
    SPROF42_UNSUPPORTED,  /* no verdict: an unknown version, flag, section or release */
    SPROF42_LIMIT,        /* no verdict: a limit was exceeded */
    SPROF42_NO_MEMORY,    /* no verdict */
    SPROF42_REFUSED,      /* data would be lost, or the consumer could not read the result */
    SPROF42_WRITE_FAILED, /* the write callback returned false */
    SPROF42_MISUSE,       /* an argument is out of range, or calls came in the wrong order */
};

SPROF42_API const char *sprof42_status_text(enum sprof42_status status);

/* ---- Formats ---- */

enum sprof42_format {
    SPROF42_FORMAT_UNKNOWN,
    SPROF42_TEXT,
    SPROF42_RAW101,
    SPROF42_RAW102,
    SPROF42_RAW103,
    SPROF42_COMPACT,
    SPROF42_EXT103,
    SPROF42_GCOV704,
    SPROF42_GCOV1,
    SPROF42_GCOV2,
    SPROF42_EXT104,
    SPROF42_GCOV3,
    SPROF42_RAW104,
};

/* Formats of one family share their magic, and differ by version. Ask for the family rather than
 * comparing formats by order: a new format goes at the end of its enum, whatever its family. */
enum sprof42_format_family {
    SPROF42_FAMILY_NONE,
    SPROF42_FAMILY_TEXT,
    SPROF42_FAMILY_RAW,
    SPROF42_FAMILY_COMPACT,
    SPROF42_FAMILY_EXT,
    SPROF42_FAMILY_GCC,
};

/* What a profile has, or a format can hold, beyond heads, records, call targets and inlinees. */
enum sprof42_feature {
    SPROF42_CONTEXTS = 1 << 0,
    SPROF42_PROBES = 1 << 1, /* probe-based: locations are probe ids, functions have checksums */
    SPROF42_ATTRIBUTES = 1 << 2,
    SPROF42_VTABLES = 1 << 3,
    SPROF42_SYMBOLS = 1 << 4, /* the profile symbol list */
    SPROF42_HASHED = 1 << 5,  /* names known only by their MD5 */
    SPROF42_FS = 1 << 6,      /* flow-sensitive discriminators */
    SPROF42_PARTIAL = 1 << 7,
    SPROF42_PREINLINED = 1 << 8,           /* the flag, or attribute 0x2 anywhere */
    SPROF42_TOTALS = 1 << 9,               /* totals other than the sum of records and inlinees */
    SPROF42_WIDE_DISCRIMINATORS = 1 << 10, /* above 65535 */
    SPROF42_FILES = 1 << 11,               /* the source files of names */
    SPROF42_TIMESTAMPS = 1 << 12,          /* when top-level functions first ran */
};

struct sprof42_format_facts {
    const char *name;  /* "raw102", as in options and reports; "unknown" */
    const char *title; /* "raw binary 102" */
    uint32_t features; /* what it can hold */
    bool writable;
};

/* NULL past the last format. */
SPROF42_API const struct sprof42_format_facts *sprof42_format_facts(enum sprof42_format format);
/* SPROF42_FORMAT_UNKNOWN if no format has that name. */
SPROF42_API enum sprof42_format sprof42_format_find(const char *name);
/* SPROF42_FAMILY_NONE for SPROF42_FORMAT_UNKNOWN, and past the last format. */
SPROF42_API enum sprof42_format_family sprof42_format_family_of(enum sprof42_format format);
/* The name of one feature bit, such as "contexts"; NULL for any other value. */
SPROF42_API const char *sprof42_feature_name(uint32_t feature);

/* The types of section in an extensible file, as stored. */
enum sprof42_section_type {
    SPROF42_SECTION_SUMMARY = 1,
    SPROF42_SECTION_NAMES = 2,
    SPROF42_SECTION_SYMBOLS = 3,
    SPROF42_SECTION_OFFSETS = 4,
    SPROF42_SECTION_METADATA = 5,
    SPROF42_SECTION_CONTEXTS = 6,
    SPROF42_SECTION_BODIES = 32,
};

/* The name of a type, such as "names"; NULL for an unknown one. */
SPROF42_API const char *sprof42_section_name(uint64_t type);
/* The name of one flag, such as "compressed" for 1; NULL if that type has no such flag. */
SPROF42_API const char *sprof42_section_flag_name(uint64_t type, uint64_t flag);

/* ---- Rules and findings ---- */

enum sprof42_class {
    SPROF42_CLASS_MALFORMED,
    SPROF42_CLASS_INVALID,
    SPROF42_CLASS_SUSPICIOUS,
    SPROF42_CLASS_NONCANONICAL,
    SPROF42_CLASS_INFORMATIVE,
    SPROF42_CLASS_PORTABILITY,
    SPROF42_CLASS_UNSUPPORTED,
    SPROF42_CLASS_LOSS, /* met while encoding, normalizing or merging */
    SPROF42_CLASS_GATE, /* a demand made on the command line; the library reports none */
};

struct sprof42_rule {
    const char *id; /* "ORDER-TARGETS"; never reused */
    enum sprof42_class rule_class;
    /* An invalid rule: SPROF42_REPAIR mends it. A loss: SPROF42_LOSSY accepts it. */
    bool repairable;
    uint32_t formats; /* bit `1 << format` for each format whose files can break it */
    const char *statement, *reason, *fix;
};

/* NULL past the last rule. Indices may change between releases; ids do not. */
SPROF42_API const struct sprof42_rule *sprof42_rule_at(size_t index);
SPROF42_API const struct sprof42_rule *sprof42_rule_find(const char *id);
/* "malformed", "invalid", "suspicious", "non-canonical" and so on; NULL past the last class. */
SPROF42_API const char *sprof42_class_name(enum sprof42_class rule_class);

enum sprof42_place {
    SPROF42_PLACE_NONE,     /* about the profile as a whole */
    SPROF42_PLACE_LINE,     /* `line` and `column`, in bytes, both from 1 */
    SPROF42_PLACE_OFFSET,   /* `offset` from the start of the file */
    SPROF42_PLACE_INFLATED, /* `offset` within the inflated payload of table entry `section` */
};

/* Valid during the callback only. Strings are printable UTF-8, with long names shortened. */
struct sprof42_finding {
    const struct sprof42_rule *rule;
    const char *message;  /* what was found and what was expected */
    const char *function; /* the function and inline chain, "main:3 > foo", or "" */
    enum sprof42_place place;
    uint64_t offset, line, column;
    uint32_t section; /* from 0 */
    uint64_t count;   /* how many occurrences it stands for: above 1 when repeats were folded */
};

/* Writes `size` bytes as printable UTF-8, NUL-terminated: a backslash is doubled, and each byte of
 * a control, invisible or ill-formed character becomes \xNN. If that takes more than `capacity`
 * (at least 8) the text is cut and ends in "...". 4 * size + 8 always suffices. Returns `out`. */
SPROF42_API char *sprof42_escape(const char *bytes, size_t size, char *out, size_t capacity);

/* How many of the first bytes are whole printable characters, which need no \xNN. A backslash is
 * printable. */
SPROF42_API size_t sprof42_printable_prefix(const char *bytes, size_t size);

/* ---- Consumers ---- */

enum sprof42_family {
    SPROF42_LLVM,
    SPROF42_GCC,
};

/* A release, its compiler included, whose behaviour has been measured. Take it from one of the next
 * two functions: one that the library does not list reads nothing. */
struct sprof42_consumer {
    const char *name; /* "llvm-3.8", "llvm-22", "gcc-12" */
    enum sprof42_family family;
    unsigned major, minor;
};

/* Oldest first within a family; NULL past the last. */
SPROF42_API const struct sprof42_consumer *sprof42_consumer_at(size_t index);
/* SPROF42_UNSUPPORTED for a release that was never run, SPROF42_MISUSE for any other name. */
SPROF42_API SPROF42_MUST_USE enum sprof42_status
sprof42_consumer_find(const char *name, const struct sprof42_consumer **out);
/* The writable format that suits the release best; SPROF42_FORMAT_UNKNOWN if it was never run. */
SPROF42_API enum sprof42_format sprof42_consumer_format(const struct sprof42_consumer *consumer);

/* ---- Options ---- */

/* A name is `size` bytes without NUL, not terminated; or, if `text` is NULL, only its MD5. */
struct sprof42_name {
    const char *text;
    size_t size;
    uint64_t md5; /* meaningful only if `text` is NULL */
};

SPROF42_API struct sprof42_name sprof42_name_of(const char *string);
SPROF42_API uint64_t sprof42_name_md5(struct sprof42_name name);
/* Whether a real name reads as source code rather than as a symbol, by the test of NAME-DEMANGLED.
 */
SPROF42_API bool sprof42_name_looks_demangled(struct sprof42_name name);

enum sprof42_coding {
    SPROF42_CODING_ULEB,
    SPROF42_CODING_U32,
    SPROF42_CODING_U64,
    SPROF42_CODING_STRING, /* its last byte is the NUL */
    SPROF42_CODING_BYTES,
    SPROF42_CODING_ZLIB, /* a stream that inflated to the `value` bytes at `inflated` */
};

/* One field of a binary file, named as in SPEC.md. Fields come in decoding order, which is not
 * always file order. None overlaps another, and bytes that could not be decoded have none. */
struct sprof42_field {
    const char *name;
    enum sprof42_coding coding;
    uint32_t section; /* the table entry that it lies in, from 0, or SPROF42_NONE */
    bool in_inflated; /* `offset` counts within that section's inflated payload, not the file */
    uint64_t offset, size, value;
    const uint8_t *bytes, *inflated;
    uint32_t depth;                     /* of inlining */
    const struct sprof42_name *meaning; /* what a name index refers to, or NULL */
};

enum sprof42_tolerance {
    SPROF42_EXACT,  /* only what conforms, and no loss */
    SPROF42_REPAIR, /* also invalid input whose rules are repairable */
    SPROF42_LOSSY,  /* also any invalid input, and the losses that leave a valid file */
};

/* Start from SPROF42_OPTIONS_INIT, since only the first `struct_size` bytes are read. A member left
 * 0 takes its default, and a NULL pointer to the whole stands for all defaults. Every callback
 * receives `context`. */
struct sprof42_options {
    size_t struct_size;
    void *context;
    void (*on_finding)(void *context, const struct sprof42_finding *finding);
    void (*on_field)(void *context, const struct sprof42_field *field);
    void (*on_progress)(void *context, uint64_t done, uint64_t total);
    /* Like realloc, and frees when `new_size` is 0. `allocator` must outlive what was made. */
    void *(*reallocate)(void *allocator, void *block, size_t old_size, size_t new_size);
    void *allocator;
    enum sprof42_tolerance tolerance;
    const struct sprof42_consumer *consumer; /* judge portability to this release */
    uint64_t max_input;                      /* bytes; 4 GiB */
    /* Bytes, all sections together; 100 times the input, but from 32 MiB to 4 GiB. */
    uint64_t max_inflated;
    uint32_t max_depth;   /* nested inlinees, and frames in a context; 1000 */
    uint32_t max_name;    /* bytes; 1 MiB */
    uint64_t max_repeats; /* findings of one rule before the rest fold into one; 3 */
    uint64_t hash_seed;   /* never changes a result; by default taken from an address */

    /* Lends the call further threads, which never change a result. `start_task` runs `task` on one
     * and returns anything but NULL, or returns NULL if none is free. `finish_task` gets that
     * value, and returns when the task has. Both receive `threads`. A task calls no callback but
     * `reallocate`, and never waits for the thread that started it. */
    void *(*start_task)(void *threads, void (*task)(void *argument), void *argument);
    void (*finish_task)(void *threads, void *started);
    void *threads;
};

#ifdef __cplusplus
#define SPROF42_OPTIONS_INIT                                                                       \
    {                                                                                              \
        sizeof(sprof42_options), {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, { \
        }                                                                                          \
    }
#else
#define SPROF42_OPTIONS_INIT                                                                       \
    { .struct_size = sizeof(struct sprof42_options) }
#endif

/* ---- Checking and decoding ---- */

/* What was learnt about a file, as far as it could be read. */
struct sprof42_info {
    enum sprof42_status verdict; /* what sprof42_check() returns */
    enum sprof42_format format;
    uint64_t version; /* as stored, even if unsupported; 0 for text */
    uint32_t features;
    uint64_t functions, inlinees, records, targets, names, symbols;
    uint64_t samples; /* the sum of all record counts, saturating */
    uint32_t depth;   /* of the deepest inlinee */
    uint64_t traits;  /* opaque, for sprof42_consumer_reads() */
};

struct sprof42_profile;

/* Judges data[0..size) against every rule, detecting the format, without keeping the profile.
 * SPROF42_OK means "conforms", whatever the tolerance and the consumer. `info` may be NULL. */
SPROF42_API SPROF42_MUST_USE enum sprof42_status
sprof42_check(const void *data, size_t size, const struct sprof42_options *options,
              struct sprof42_info *info);

/* Like sprof42_check(), with the same findings, and keeps the profile in file order. Returns
 * SPROF42_OK if the input is within the tolerance; then free *out with sprof42_profile_free().
 * Otherwise *out is NULL. */
SPROF42_API SPROF42_MUST_USE enum sprof42_status
sprof42_decode(const void *data, size_t size, const struct sprof42_options *options,
               struct sprof42_info *info, struct sprof42_profile **out);

SPROF42_API void sprof42_profile_free(struct sprof42_profile *profile);

/* Whether the file conforms and that release reads it as SPEC.md does. */
SPROF42_API bool sprof42_consumer_reads(const struct sprof42_consumer *consumer,
                                        const struct sprof42_info *info);

/* ---- Walking a profile ---- */

struct sprof42_location {
    uint32_t line; /* an offset from the function's first line, or a probe id; at most 65535 */
    uint32_t discriminator;
};

struct sprof42_target {
    uint64_t count;
    uint32_t name;
};

/* A body record with its call targets, or a vtable site (count 0) with its vtable counts. */
struct sprof42_record {
    struct sprof42_location location;
    uint64_t count;
    uint32_t first_target, target_count;
};

/* A function's body, or an inlinee's. Its inlinees follow it in preorder: the first is at index + 1
 * and each next one `extent` further on, up to index + `extent`. */
struct sprof42_instance {
    uint64_t total, checksum;
    struct sprof42_location location; /* of the call in its caller */
    uint32_t name, attributes;
    uint32_t depth;  /* 0 at top level */
    uint32_t extent; /* itself and all inlinees below it */
    uint32_t first_record, record_count;
    uint32_t vtable_count; /* these sites follow its records */
};

struct sprof42_function {
    uint64_t head;
    uint32_t instance;
    uint32_t context; /* SPROF42_NONE unless the profile has contexts */
};

struct sprof42_frame {
    uint32_t name;
    struct sprof42_location location; /* 0 in the last frame */
};

struct sprof42_section {
    uint64_t type, flags, offset, size;
};

/* Reach instances, records and targets through `functions`: the arrays may hold unused elements.
 * `records` and `targets` are never NULL, so the address of an empty range can be taken. */
struct sprof42_view {
    uint32_t features;
    size_t function_count, name_count, symbol_count, section_count;
    const struct sprof42_function *functions;
    const struct sprof42_instance *instances;
    const struct sprof42_record *records;
    const struct sprof42_target *targets;

    const struct sprof42_section *sections; /* of the extensible file that it was decoded from */
};

/* The pointers in these five results are valid until the profile is changed or freed. */
SPROF42_API struct sprof42_view sprof42_profile_view(const struct sprof42_profile *profile);
SPROF42_API struct sprof42_name sprof42_profile_name(const struct sprof42_profile *profile,
                                                     uint32_t name);
/* Symbols are apart from names: they are never hashed, and `index` is below symbol_count. */
SPROF42_API struct sprof42_name sprof42_profile_symbol(const struct sprof42_profile *profile,
                                                       size_t index);
/* The path of the source file that a name is from. Its `text` is NULL if the file is unknown. */
SPROF42_API struct sprof42_name sprof42_profile_file(const struct sprof42_profile *profile,
                                                     uint32_t name);
/* When the function with that index in the view first ran, or 0. Only their order has a meaning. */
SPROF42_API uint64_t sprof42_profile_timestamp(const struct sprof42_profile *profile,
                                               size_t function);
/* Outermost caller first. */
SPROF42_API const struct sprof42_frame *
sprof42_profile_frames(const struct sprof42_profile *profile, uint32_t context, size_t *count);

/* The least count of the summary's first entry at or above `cutoff`, which is in millionths of the
 * samples. The summary is a conforming file's own until the profile is changed or normalized, and
 * otherwise the one that encoding would write. SPROF42_UNSUPPORTED if it has no such entry. The
 * profile is not changed, but lends its memory: after SPROF42_NO_MEMORY it may only be freed. */
SPROF42_API SPROF42_MUST_USE enum sprof42_status
sprof42_profile_cutoff_count(struct sprof42_profile *profile, uint32_t cutoff, uint64_t *count);

/* ---- Building a profile ----
 * Items may come in any order, and repeats add up. The first failure sticks, later calls do
 * nothing, and sprof42_builder_finish() returns it, so only that call needs checking. A
 * call out of order is also the finding BUILDER-CALL. A real name and its MD5 are one name. Memory
 * follows the distinct items, so samples may come one at a time, as long as adding up their repeats
 * neither saturates a count nor meets two checksums or attribute sets for one body. */

struct sprof42_builder;

/* NULL when out of memory; every builder function accepts that. */
SPROF42_API struct sprof42_builder *sprof42_builder_new(const struct sprof42_options *options);
/* Adds a calling frame, outermost first, to the context of the next function. */
SPROF42_API void sprof42_builder_caller(struct sprof42_builder *builder, struct sprof42_name name,
                                        struct sprof42_location location);
/* Starts a top-level function, closing any that is open. */
SPROF42_API void sprof42_builder_function(struct sprof42_builder *builder, struct sprof42_name name,
                                          uint64_t total, uint64_t head);
/* Opens an inlinee within the open function or inlinee; sprof42_builder_leave() closes it. */
SPROF42_API void sprof42_builder_enter(struct sprof42_builder *builder,
                                       struct sprof42_location location, struct sprof42_name name,
                                       uint64_t total);
SPROF42_API void sprof42_builder_leave(struct sprof42_builder *builder);
SPROF42_API void sprof42_builder_record(struct sprof42_builder *builder,
                                        struct sprof42_location location, uint64_t count);
SPROF42_API void sprof42_builder_vtable_site(struct sprof42_builder *builder,
                                             struct sprof42_location location);
/* Adds a call target to the record, or a vtable count to the site, that was just added. */
SPROF42_API void sprof42_builder_target(struct sprof42_builder *builder, struct sprof42_name name,
                                        uint64_t count);
/* For the open function or inlinee. A checksum at top level makes the profile probe-based. */
SPROF42_API void sprof42_builder_metadata(struct sprof42_builder *builder, uint64_t checksum,
                                          uint32_t attributes);
/* Gives a name its source file, before or after the name is used. The last call for a name holds.
 */
SPROF42_API void sprof42_builder_file(struct sprof42_builder *builder, struct sprof42_name name,
                                      struct sprof42_name path);
/* For the open top-level function. Of several, the smallest that is not 0 holds. */
SPROF42_API void sprof42_builder_timestamp(struct sprof42_builder *builder, uint64_t timestamp);
/* Sets any of SPROF42_CONTEXTS, _PROBES, _FS, _PARTIAL and _PREINLINED, ignoring other bits. */
SPROF42_API void sprof42_builder_features(struct sprof42_builder *builder, uint32_t features);
/* For a changed copy of `from`: takes over its flags, its symbol list and the hints of its file
 * that no view shows, apart from the features in `drop`. A later call replaces only the names that
 * sprof42_builder_inherited_target() refers to. The builder may then keep repeats until it is twice
 * as large as `from`. */
SPROF42_API void sprof42_builder_inherit(struct sprof42_builder *builder,
                                         const struct sprof42_profile *from, uint32_t drop);
/* A faster sprof42_builder_target() for a name of that profile, given by its index there. Hashes
 * are not inherited if SPROF42_HASHED was dropped. */
SPROF42_API void sprof42_builder_inherited_target(struct sprof42_builder *builder, uint32_t name,
                                                  uint64_t count);
/* Frees the builder. On success *out has the items in the order given, except that many repeats may
 * have been added up, which reorders them. On failure *out is NULL. */
SPROF42_API SPROF42_MUST_USE enum sprof42_status
sprof42_builder_finish(struct sprof42_builder *builder, struct sprof42_profile **out);

/* Adds a real name to the symbol list. */
SPROF42_API SPROF42_MUST_USE enum sprof42_status
sprof42_profile_add_symbol(struct sprof42_profile *profile, struct sprof42_name name);

/* ---- Changing and comparing ----
 * After a failure to normalize or merge, or SPROF42_NO_MEMORY from any function that takes a
 * profile to change or encode, it may only be freed. A profile always keeps the allocator it was
 * made with. */

/* Adds up repeats and sorts into canonical order. Saturation is a loss. */
SPROF42_API SPROF42_MUST_USE enum sprof42_status
sprof42_normalize(struct sprof42_profile *profile, const struct sprof42_options *options);

/* Adds `weight` (at least 1) times `from` to another profile; start from an empty builder's.
 * Saturation and checksum conflicts are losses. Each function of `into` that `from` adds to is
 * written anew, so give many small profiles to sprof42_merge_many(). */
SPROF42_API SPROF42_MUST_USE enum sprof42_status
sprof42_merge(struct sprof42_profile *into, const struct sprof42_profile *from, uint64_t weight,
              const struct sprof42_options *options);

struct sprof42_addend {
    const struct sprof42_profile *profile;
    uint64_t weight;
    void *context; /* for the findings that this one causes, in place of that in the options */
    bool refused;  /* set by the call: it caused a loss that the tolerance does not accept */
};

/* Gives the sum and the findings of sprof42_merge() on each addend in turn, but writes each
 * function only once. Findings come by function, not by addend. */
SPROF42_API SPROF42_MUST_USE enum sprof42_status
sprof42_merge_many(struct sprof42_profile *into, struct sprof42_addend *addends, size_t count,
                   const struct sprof42_options *options);

enum sprof42_difference_kind {
    SPROF42_DIFFERENT_FEATURE,
    SPROF42_DIFFERENT_SYMBOL,
    SPROF42_DIFFERENT_FUNCTION,
    SPROF42_DIFFERENT_INLINEE,
    SPROF42_DIFFERENT_HEAD,
    SPROF42_DIFFERENT_TOTAL,
    SPROF42_DIFFERENT_CHECKSUM,
    SPROF42_DIFFERENT_ATTRIBUTES,
    SPROF42_DIFFERENT_RECORD,
    SPROF42_DIFFERENT_TARGET,
    SPROF42_DIFFERENT_VTABLE_SITE,
    SPROF42_DIFFERENT_VTABLE,
    SPROF42_DIFFERENT_TIMESTAMP,
    SPROF42_DIFFERENT_FILE,
};

/* Valid during the callback only. Strings are as in a finding, and "" where they do not apply. */
struct sprof42_difference {
    const char *what;     /* the name of `kind`, such as "record" or "vtable-site" */
    const char *function; /* and inline chain */
    const char *name;     /* of the feature, symbol, inlinee, target, vtable or file */
    bool has_location;
    struct sprof42_location location;
    bool present[2]; /* in `a`, in `b` */
    uint64_t value[2];
    /* For a file, `function` is a name of both profiles, and `name` the path that only one gives
     * it. */
    enum sprof42_difference_kind kind;
};

/* Compares by meaning, leaving out the features in `ignore`; a real name matches its MD5. With
 * SPROF42_HASHED ignored a name in decimal digits matches that hash too, and with SPROF42_CONTEXTS
 * ignored the contexts of a function are added up. The callback may be NULL. */
SPROF42_API SPROF42_MUST_USE enum sprof42_status
sprof42_diff(const struct sprof42_profile *a, const struct sprof42_profile *b, uint32_t ignore,
             const struct sprof42_options *options,
             void (*on_difference)(void *context, const struct sprof42_difference *difference),
             uint64_t *differences);

/* ---- Encoding ---- */

enum sprof42_encode_flag {
    /* Keep the profile's order, unless it has repeats or was changed. A conforming file that is
     * encoded in its own format, with no other flag, also keeps its tables and sections. */
    SPROF42_ENCODE_PRESERVE = 1 << 0,
    /* The rest are for SPROF42_FAMILY_EXT only. Names that were hashed stay hashed without a flag.
     */
    SPROF42_ENCODE_MD5 = 1 << 1,
    SPROF42_ENCODE_COMPRESS = 1 << 2,
    SPROF42_ENCODE_FS = 1 << 3,
    SPROF42_ENCODE_PARTIAL = 1 << 4,
    SPROF42_ENCODE_SPLIT = 1 << 5,
};

/* Normalizes the profile, unless preserving, and passes the file to `write` in pieces. Every loss
 * is a finding, and nothing is written if the result is SPROF42_REFUSED. With a consumer in
 * `options`, it writes the dialect that this release reads, or refuses. Unless preserving, it also
 * mends in the output what that release of GCC would misread, which is the warning PORT-ADAPTED.
 * The profile is normalized even if the call is refused. If that added up repeats at a loss, later
 * calls report LOSS-FEATURE for it. The limits in `options` do not apply to the output. */
SPROF42_API SPROF42_MUST_USE enum sprof42_status
sprof42_encode_to(struct sprof42_profile *profile, enum sprof42_format format, uint32_t flags,
                  const struct sprof42_options *options,
                  bool (*write)(void *sink, const void *bytes, size_t size), void *sink);

/* The same into one block of *size bytes from the allocator in `options`, by default for free().
 * On failure *data is NULL. */
SPROF42_API SPROF42_MUST_USE enum sprof42_status
sprof42_encode(struct sprof42_profile *profile, enum sprof42_format format, uint32_t flags,
               const struct sprof42_options *options, void **data, size_t *size);

/* ---- Discriminators ----
 * `release` is LLVM's major version, and one that is later than any measured counts as the newest.
 * A function that returns a string returns NULL on success, and otherwise a constant message that
 * names the field and its range. Nothing is ever cut to fit. */

enum sprof42_probe_type {
    SPROF42_PROBE_BLOCK,
    SPROF42_PROBE_INDIRECT_CALL,
    SPROF42_PROBE_DIRECT_CALL,
};

struct sprof42_probe {
    uint32_t index, type, attributes, factor;
    bool has_base; /* a DWARF base discriminator is stored; release 19 on */
    uint32_t base;
};

/* False if the value is no probe in that release. The fields are as stored, even out of range. */
SPROF42_API bool sprof42_probe_decode(uint32_t value, unsigned release, struct sprof42_probe *out);
SPROF42_API SPROF42_MUST_USE const char *sprof42_probe_encode(const struct sprof42_probe *probe,
                                                              unsigned release, uint32_t *out);
/* The base discriminator that the release derives from a probe. */
SPROF42_API uint32_t sprof42_probe_base(const struct sprof42_probe *probe, unsigned release);
/* Sets the distribution factor of a packed call probe to `share`, from 0 to 1. */
SPROF42_API SPROF42_MUST_USE const char *sprof42_probe_set_factor(uint32_t *value, float share);
/* The factor operand of a block probe for `share`, from 0 to 1. */
SPROF42_API SPROF42_MUST_USE const char *sprof42_probe_block_factor(float share, uint64_t *out);

/* As stored: a duplication factor of 0 stands for 1. */
struct sprof42_ordinary {
    uint32_t base, duplication, copy;
};

SPROF42_API struct sprof42_ordinary sprof42_ordinary_decode(uint32_t value);
SPROF42_API SPROF42_MUST_USE const char *sprof42_ordinary_encode(struct sprof42_ordinary fields,
                                                                 uint32_t *out);

/* GCC's discriminators, for its major version `release`. Before 16 the number is the base. */
SPROF42_API struct sprof42_ordinary sprof42_gcc_discriminator_decode(uint32_t value,
                                                                     unsigned release);
SPROF42_API SPROF42_MUST_USE const char *
sprof42_gcc_discriminator_encode(struct sprof42_ordinary fields, unsigned release, uint32_t *out);

enum sprof42_fs_pass {
    SPROF42_FS_BASE,
    SPROF42_FS_PASS1,
    SPROF42_FS_PASS2,
    SPROF42_FS_PASS3,
    SPROF42_FS_LAST,
};

/* The bits of a flow-sensitive discriminator up to and including that pass. */
SPROF42_API uint32_t sprof42_fs_mask(enum sprof42_fs_pass pass);
/* The bits of that pass alone, shifted down. */
SPROF42_API uint32_t sprof42_fs_field(uint32_t value, enum sprof42_fs_pass pass);

#ifdef __cplusplus
}
#endif

#endif
