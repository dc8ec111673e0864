/* Extensible files that differ from a canonical one in a few sections. That one has 339 bytes, and
 * the function f without samples.
 *
 * A letter stands for a section: s summary, n names, c contexts, b bodies, y symbols, o offsets and
 * m metadata. A capital is a second one of that type, and a digit is a section of the type with
 * that number. */
#ifndef SPROF42_TESTS_EXT_FILE_H
#define SPROF42_TESTS_EXT_FILE_H

#include "fixture.h"

#define CUTOFFS                                                                                    \
    "904e 0000  a08d06 0000  c09a0c 0000  e0a712 0000  80b518 0000  a0c21e 0000  c0cf24 0000 "     \
    "e0dc2a 0000  80ea30 0000  a0f736 0000  f0fd39 0000  b0b63c 0000  d8fc3c 0000  dc833d 0000 "   \
    "b6843d 0000  bf843d 0000 "
/* 85 bytes, for that many functions without samples. */
#define SUMMARY_OF(functions) "00 00 00 00" functions "10" CUTOFFS
/* 5 bytes. */
#define BODY_OF(key) "00" key "00 00 00 "
#define SPLIT .table = "snobOBym", .bytes = "snboBOym"
#define OF_LLVM_13 .table = "snobym", .bytes = "snbyom"

struct ext_file {
    /* Without `hex` a section keeps its content. With the compressed flag the content goes into a
     * stored block, unless it starts with "=". */
    struct ext_section {
        char letter;
        uint64_t flags;
        const char *hex;
    } with[9];
    const char *table, *bytes; /* the two orders, if they are not those of LLVM 22 */
    struct blob bodies;        /* if it is not empty, the bytes of b as they stand */
    struct {
        char letter;
        int offset, size;
    } misstated; /* by how much */
};

struct blob ext_bytes(const struct ext_file *file);
/* Checks the file, and gives the findings labels that name the section: "@n.flags" is in its entry
 * of the table, "@n+3" in its bytes and "@n/3" in its inflated content. */
enum sprof42_status ext_check(const struct ext_file *file);

void blob_uleb(struct blob *blob, uint64_t value);
/* The two sizes and the stream that zlib makes at that level. Frees the content. */
struct blob blob_packed(struct blob content, int level);

#endif
