/* GCC's AutoFDO format: 32-bit words, with no stored totals. */
#ifndef SPROF42_GCC_H
#define SPROF42_GCC_H

#include "formats/shared/format.h"

#define GCOV_MAGIC 0x67636461U
#define GCOV_VERSION_704 0x3430372aU /* "*704" */
#define GCOV_TAG_SUMMARY 0xa8000000U /* version 3 only */
#define GCOV_TAG_NAMES 0xaa000000U
#define GCOV_TAG_FUNCTIONS 0xac000000U
#define GCOV_TAG_MODULES 0xae000000U
#define GCOV_TAG_WORKING_SET 0xaf000000U
#define GCOV_UNKNOWN_FILE 0xffffffffU

enum {
    GCOV_TARGET_KIND = 7,
    GCOV_WORKING_SET_ENTRIES = 128,
    GCOV_WORKING_SET_WORDS = 384
};

/* The words of each item, without the items within it. */
enum {
    GCOV_HEAD_WORDS = 2,
    GCOV_BODY_WORDS = 3,
    GCOV_RECORD_WORDS = 4,
    GCOV_TARGET_WORDS = 5
};

/* The words that a padded name takes. The length word counts so even where names are exact. */
static inline uint32_t gcc_name_words(size_t size) {
    return (uint32_t)(size / 4 + 1);
}

INTERNAL void gcc_read(struct decoder *d);
INTERNAL void gcc_plan(struct encoder *e, struct layout *layout);
INTERNAL void gcc_write(struct encoder *e, struct output *o);

#endif
