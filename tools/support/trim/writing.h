/* What `convert` and `merge` share: the options that shape the output, and writing it. */
#ifndef TOOLS_WRITING_H
#define TOOLS_WRITING_H

#include "support/options.h"
#include "support/remap.h"
#include "support/series.h"
#include "support/trim/trim.h"

struct writing {
    struct sprof42_options options; /* without the consumer, who is not to judge the inputs */
    const struct sprof42_consumer *consumer;
    enum sprof42_format format;
    uint32_t flags;
    const char *path, *symbol_list;
    struct remap remap; /* it applies to each input, so that a merge can join two builds */
    struct trim trim;
};

/* Each flag option yields this plus its SPROF42_ENCODE_* bit. */
enum {
    OPTION_ENCODE_FLAG = 0x2000
};

/* clang-format off */
#define WRITING_LETTERS "o:"
#define WRITING_OPTIONS \
    {"to", required_argument, NULL, 't'}, \
    {"output", required_argument, NULL, 'o'}, \
    {"for", required_argument, NULL, 'f'}, \
    {"lossy", no_argument, NULL, 'l'}, \
    {"remap", required_argument, NULL, 'r'}, \
    {"symbol-list", required_argument, NULL, 's'}, \
    {"preserve", no_argument, NULL, OPTION_ENCODE_FLAG | SPROF42_ENCODE_PRESERVE}, \
    {"md5", no_argument, NULL, OPTION_ENCODE_FLAG | SPROF42_ENCODE_MD5}, \
    {"compress", no_argument, NULL, OPTION_ENCODE_FLAG | SPROF42_ENCODE_COMPRESS}, \
    {"fs", no_argument, NULL, OPTION_ENCODE_FLAG | SPROF42_ENCODE_FS}, \
    {"partial", no_argument, NULL, OPTION_ENCODE_FLAG | SPROF42_ENCODE_PARTIAL}, \
    {"split", no_argument, NULL, OPTION_ENCODE_FLAG | SPROF42_ENCODE_SPLIT}, \
    {"function", required_argument, NULL, 'k'}, \
    {"no-function", required_argument, NULL, 'n'}, \
    {"keep-top", required_argument, NULL, 'T'}, \
    {"flatten", no_argument, NULL, 'F'}, \
    {"drop", required_argument, NULL, 'd'}, \
    LIMIT_OPTIONS

#define WRITING_HELP \
    "  --to FORMAT            text, raw102, raw103, ext103, ext104, gcov1, gcov2 or gcov3\n" \
    "  -o, --output OUT       replaced only once complete; default: standard output\n" \
    "  --for RELEASE          write what llvm-N or gcc-N reads, or refuse; --to is then optional\n" \
    "  --lossy                accept losses, and inputs that cannot be repaired\n" \
    "  --remap FILE           rename functions; each line has an old and a new linkage name\n" \
    "  --preserve             keep the order, summary and sections as read\n" \
    "\nFor ext103 and ext104 only:\n" \
    "  --md5                  store names as MD5 hashes\n" \
    "  --compress             compress every section\n" \
    "  --fs                   mark the discriminators as flow-sensitive\n" \
    "  --partial              mark the profile as partial\n" \
    "  --symbol-list FILE     add these names, one on each line, to the symbol list\n" \
    "  --split                keep functions without inlinees in sections of their own\n" \
    "\nTrimming, in this order; each step says what share of the counts it removed:\n" \
    "  --flatten              move inlinees and contexts into the top-level functions\n" \
    "  --function GLOB        keep only the top-level functions that match; may be repeated\n" \
    "  --no-function GLOB     remove those that match; may be repeated\n" \
    "  --keep-top N           keep only the N hottest\n" \
    "  --drop FEATURES        remove these, or call targets, such as targets,symbols,vtables\n" \
    "\n" LIMIT_HELP
/* clang-format on */

struct writing writing_default(void);
/* Takes one of WRITING_OPTIONS. */
void writing_option(struct writing *writing, int option);
/* After the last option: chooses the format if none was given, and exits if the options clash. */
void writing_settle(struct writing *writing);
/* profile_take() of an input, which may be one of several that are `merged`. Free *profile,
 * whatever the exit status. */
int writing_load(struct writing *writing, struct opened *opened, bool merged,
                 struct sprof42_info *info, struct sprof42_profile **profile);
/* Trims *profile, which may replace it, and writes it. Findings are said to be about `subject`.
 * Returns an exit status. */
int writing_run(const struct writing *writing, struct sprof42_profile **profile,
                const char *subject);

#endif
