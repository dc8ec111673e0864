/* What shared code may know about a format. The rows are in formats/formats.c. */
#ifndef SPROF42_FORMAT_H
#define SPROF42_FORMAT_H

#include "core/base.h"

struct decoder;
struct encoder;
struct layout;
struct output;

/* Releases from `first` to `last`, in tenths: 38 is 3.8, and 120 is 12. All zero is no release. */
struct release_span {
    unsigned first, last;
};

/* As `last`: every measured release from `first` on, so that a new one needs no change here. */
enum {
    NEWEST = 9999
};

struct read_by {
    struct release_span llvm, gcc;
};

/* Formats that share a reader and a writer, and differ by version. */
struct family {
    enum sprof42_format_family id;
    const char *title;       /* "raw binary" */
    uint64_t magic;          /* 0 for text */
    unsigned version_offset; /* where the version stands, after an unpadded magic */
    uint32_t encode_flags;   /* those that it takes besides SPROF42_ENCODE_PRESERVE */
    bool sorted_by_name;     /* functions and call targets, rather than by count */
    bool empty_name_first;   /* its name table starts with "", whether or not that is used */
    void (*read)(struct decoder *d);
    /* Reports the features of the profile that the format cannot hold. */
    void (*judge_losses)(struct encoder *e);
    /* Reports the names that it cannot hold, and fills in the canonical layout. */
    void (*plan)(struct encoder *e, struct layout *layout);
    /* Follows the encoder's layout, and decides nothing. */
    void (*write)(struct encoder *e, struct output *o);
};

struct format {
    enum sprof42_format id;
    struct sprof42_format_facts facts;
    const struct family *family;
    uint32_t version;
    const char *version_name; /* if it is not the version in decimal */
    bool has_summary;
    bool head_in_every_body; /* rather than once, before each top-level body */
    bool padded_strings;     /* to whole words of 4 bytes */
    bool needs_modules;      /* the file cannot end after the functions */
    struct read_by read_by;
    const char *phrase; /* after "llvm-22 does not read", if it is not the title */
};

static inline bool format_is_binary(const struct format *format) {
    return format->family->magic != 0;
}

static inline bool format_holds(const struct format *format, uint32_t feature) {
    return format->facts.features & feature;
}

#endif
