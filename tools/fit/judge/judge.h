/* What the parts of the judgement share.
 *
 * resolve.c finds the program's function for each name, and places.c a location in that function.
 * walk.c uses both to give every record a verdict. match.c adds up the totals, and usable.c the
 * record counts. causes.c walks again under each explanation, to see whether the profile then fits.
 */
#ifndef FIT_JUDGE_JUDGE_H
#define FIT_JUDGE_JUDGE_H

#include "fit/fit.h"
#include "support/text.h"

enum verdict {
    USABLE,
    LEFT_OUT, /* at source line 0 */

    UNKNOWN_NAME,          /* perhaps inlined everywhere, in code without debug information */
    UNKNOWN_BODY,          /* the program has only a symbol for the function */
    UNKNOWN_START,         /* it has no start lines */
    UNKNOWN_DISCRIMINATOR, /* the line exists, and the program cannot show its discriminators */
    UNKNOWN_HEAD_ZERO,     /* the counts survive only if all are in loops, which do not show */

    MISS_FUNCTION,
    MISS_SUFFIX, /* the program has that name, and the compiler looks up a shorter one */
    MISS_UNIQ_FLAG,
    MISS_INLINEE,
    MISS_STALE,
    MISS_NO_PROBES,
    MISS_TOTAL_ZERO,
    MISS_GCC_NAME,
    MISS_GCC_RECORD,
    MISS_FILE_NAME,
    MISS_NO_STARTS, /* the profile was made from this build, which has no start lines */
    MISS_CALL,
    MISS_LOCATION,
    VERDICT_COUNT,
};

static inline bool is_miss(enum verdict verdict) {
    return verdict >= MISS_FUNCTION;
}

static inline bool is_unknown(enum verdict verdict) {
    return verdict >= UNKNOWN_NAME && !is_miss(verdict);
}

/* A mistake that a profile can be read as having. The more particular come first. */
enum explanation {
    AS_OTHER_UNIQ,
    AS_OTHER_SIGNATURE,
    AS_SHORT_NAMES,
    AS_OTHER_KIND, /* probe ids without checksums, or line offsets with them */
    AS_PACKED_PROBES,
    AS_FLOW_SENSITIVE,
    AS_ENCODED,
    AS_DROPPED,
    AS_ABSOLUTE,
    AS_REVERSED,
    AS_STACK_IGNORED,
    AS_CALLEE_LINE,
    AS_IDS_TOO_LOW,
    AS_IDS_TOO_HIGH,
    AS_WRONG_START,
    AS_SOURCE_MOVED,
    AS_WITHOUT_STARTS, /* tried on its own, before the others */
    EXPLANATION_COUNT,
};

/* In the program, the offsets of one function from `from` on are `by` greater. */
struct shift {
    int32_t from, by;
};

/* A way to read the profile. Zeroed, it is the compiler's. */
struct reading {
    uint32_t explanations;
    const struct shift *shifts; /* by function, for AS_WRONG_START and AS_SOURCE_MOVED */
};

static inline bool reads_as(const struct reading *reading, enum explanation explanation) {
    return reading->explanations >> explanation & 1;
}

/* One name of the profile. A function is NULL where the program has none. */
struct resolved {
    struct sprof42_name name;
    struct sprof42_name unqualified; /* empty for a mangled or hashed name */
    uint64_t md5;
    enum verdict verdict;                 /* as a top-level function */
    const struct function *top, *inlinee; /* as the compiler looks each up */
    const struct function *other_uniq, *other_signature;
    bool has_body, hidden; /* `hidden` from GCC by another name */
    bool in_other_file;    /* than any that defines it, by the file name in the profile */
};

struct judge {
    const struct program *program;
    const struct sprof42_profile *profile;
    const struct sprof42_options *options;
    const struct lookup *lookup;
    struct sprof42_view view;
    struct resolved *names;
    bool strips_uniq;          /* clang takes .__uniq.N off the program's names */
    bool lacks_discriminators; /* a build too large to have none by chance */
    bool made_without_starts;  /* see MISS_NO_STARTS */
};

/* ---- resolve.c ---- */

void resolve_names(struct judge *judge);
/* The function that a top-level name stands for under that reading, and the verdict on the name. */
enum verdict resolve_top(const struct judge *judge, const struct reading *reading,
                         const struct resolved *name, const struct function **function);
const struct function *resolve_inlinee(const struct reading *reading, const struct resolved *name);
bool names_callee(const struct judge *judge, const struct reading *reading,
                  const struct resolved *name, const struct function *callee);

/* ---- places.c ---- */

/* A record, or with `callee` an inlinee or a frame of a context. */
struct place {
    const struct function *function;
    struct sprof42_location location;
    const struct resolved *callee;
    bool in_context;
};

struct found_place {
    enum verdict verdict;
    uint32_t line;                 /* the program's offset or probe id, under that reading */
    const struct function *callee; /* if the program shows it at that place */
};

bool reads_probes(const struct judge *judge, const struct reading *reading);
/* USABLE if the function's locations can be compared at all. */
enum verdict body_verdict(const struct judge *judge, const struct reading *reading,
                          const struct function *function);
struct found_place place_find(const struct judge *judge, const struct reading *reading,
                              struct place place);

/* Offsets from 32768 on stand for lines above the start. */
static inline int32_t signed_offset(uint32_t line) {
    return line > INT16_MAX ? (int32_t)line - (LINE_MASK + 1) : (int32_t)line;
}

/* ---- walk.c ---- */

/* A function, an inlinee or a calling frame, as the walk has entered it. */
struct body {
    const struct sprof42_instance *instance; /* NULL for a calling frame */
    const struct resolved *name;
    const struct function *function;
    struct sprof42_location call; /* in the caller, as the profile has it */
    uint32_t call_line;           /* the same as the program has it */
    enum verdict name_verdict;
    bool stale;
    enum verdict verdict; /* on the whole path down to here */
    uint32_t blamed;      /* unless that is USABLE, the depth of the body that decided it */
    uint32_t line_zero;   /* an offset that stood for source line 0 in another build, or NONE */
};

struct judged_record {
    const struct body *path; /* from the outermost, to the record's own at `depth` */
    uint32_t depth;
    size_t number; /* from 0, the same in every walk */
    const struct sprof42_record *record;
    uint32_t line; /* as in struct found_place */
    enum verdict verdict;
    uint32_t blamed; /* as in struct body; depth + 1 for the record itself */
};

/* Any callback may be NULL. */
struct visitor {
    void *context;
    void (*on_body)(void *context, const struct body *body); /* not for calling frames */
    void (*on_record)(void *context, const struct judged_record *record);
    void (*on_place)(void *context, struct place place, enum verdict verdict);
};

void walk_profile(const struct judge *judge, const struct reading *reading,
                  const struct visitor *visitor);

/* ---- shifts.c ---- */

/* Finds for each function the shift under which its locations fit, for free(). Sets *explanation to
 * AS_WRONG_START if many functions are shifted as a whole, and otherwise to AS_SOURCE_MOVED. */
struct shift *shifts_find(const struct judge *judge, const struct reading *reading,
                          enum explanation *explanation);

/* ---- match.c, usable.c and causes.c, which report through fit.c ---- */

enum {
    SHOWN_NAME_SIZE = 200,
};

void judge_match(const struct judge *judge, struct fit *fit);
void judge_usable(struct judge *judge, struct fit *fit, double min_usable);
/* Warns of each cause of the misses. With `in_full`, also of a small one that accounts for a tenth
 * of them. */
void explain_misses(const struct judge *judge, struct share usable, bool in_full);

/* `about` may be NULL. */
void say(const struct judge *judge, const char *rule, const struct resolved *about, uint64_t count,
         const char *format, ...) PRINTF_LIKE(5, 6);
/* The same for a message in an open buffer, which it closes. */
void say_written(const struct judge *judge, const char *rule, struct text_buffer *message);
/* Printable and shortened, or the hash in decimal. Returns `out`. */
const char *shown_name(struct sprof42_name name, char out[SHOWN_NAME_SIZE]);

#endif
