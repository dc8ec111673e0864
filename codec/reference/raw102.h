/* The reference codec: raw binary sample profiles of version 102, and nothing else. Read it beside
 * SPEC.md, in this order. The layout has five points, and the code marks each with its number.
 *
 *   raw102.h  section 2         the data model
 *   read.c    sections 3 and 4  1: the magic; 2: the version; 3: head samples only at top level
 *   sort.c    section 10        4: sorted call targets
 *   write.c   section 4         the same grammar, written: points 1 to 4 for a producer
 *   probe.c   section 12.2      5: the bit packing of probe discriminators
 *
 * With main.c, `cc -std=c11 *.c -o raw102` builds the command. */
#ifndef RAW102_H
#define RAW102_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define RAW102_MAGIC UINT64_C(0x5350524f463432ff) /* "SPROF42", then the format byte of raw */
#define RAW102_VERSION 102
#define RAW102_MAX_INPUT (UINT64_C(4) << 30) /* the three limits of section 13 */
#define RAW102_MAX_NAME (1 << 20)
#define RAW102_MAX_DEPTH 1000

/* In the data model, each `offset` says where the item began in the file, for error reports. */
struct raw102_name {
    size_t offset;
    size_t index; /* its place in the sorted name table */
    bool used;    /* whether a body or a call target of the file has this name */
    char text[];
};

struct raw102_location {
    uint16_t line; /* the distance from the function's first line */
    uint32_t discriminator;
};

/* How often the call at a record went to one function. */
struct raw102_target {
    size_t offset;
    struct raw102_name *name;
    uint64_t count;
};

/* How often one location was sampled. */
struct raw102_record {
    size_t offset;
    struct raw102_location location;
    uint64_t count;
    struct raw102_target *targets;
    size_t target_count;
};

struct raw102_body {
    struct raw102_name *name;
    uint64_t total;
    struct raw102_record *records;
    size_t record_count;
    struct raw102_inlinee *inlinees;
    size_t inlinee_count;
};

/* A function that was inlined at a location of its caller. It has no head count. */
struct raw102_inlinee {
    size_t offset;
    struct raw102_location location;
    struct raw102_body body;
};

struct raw102_function {
    size_t offset;
    uint64_t head; /* how often the function was entered */
    struct raw102_body body;
};

struct raw102_profile {
    struct raw102_name **names; /* the name table, which owns the names */
    size_t name_count;
    struct raw102_function *functions;
    size_t function_count;
};

/* The values are the command's exit statuses. */
enum raw102_status {
    RAW102_OK = 0,
    RAW102_NONCONFORMING = 1,
    RAW102_NO_VERDICT = 3, /* another format or version, a limit, or no memory */
};

struct raw102_result {
    enum raw102_status status;
    const char *rule; /* an id of section 14; NULL if all is well or memory ran out */
    size_t offset;
    char message[128];
};

/* Reads a conforming file into canonical form, or gives one fault and leaves the profile empty.
 * Rules that a conforming file may break, such as those on order, are not reported. */
struct raw102_result raw102_read(const uint8_t *data, size_t size, struct raw102_profile *profile);

/* Puts every list into canonical order, and refuses a list that has an item twice. */
struct raw102_result raw102_sort(struct raw102_profile *profile);

/* Writes a profile, in canonical form if it is sorted. The caller checks `out` for errors. */
void raw102_write(const struct raw102_profile *profile, FILE *out);

void raw102_free(struct raw102_profile *profile);

struct raw102_probe {
    uint32_t index;      /* from 1 */
    uint32_t type;       /* 0 block, 1 indirect call, 2 direct call */
    uint32_t attributes; /* three flags */
    uint32_t factor;     /* the percentage of the probe's executions that this copy stands for */
    bool has_base;
    uint32_t base; /* the DWARF base discriminator, if `has_base` */
};

/* False if the discriminator is no probe. The fields are as stored, even if out of range. */
bool raw102_probe_unpack(uint32_t discriminator, struct raw102_probe *probe);

/* False if a field is out of range. Nothing is cut to fit. */
bool raw102_probe_pack(struct raw102_probe probe, uint32_t *discriminator);

#endif
