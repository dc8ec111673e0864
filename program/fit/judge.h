/* What the parts of the judgement share.
 *
 * What the compiler does: resolve.c finds the program's function for each name, places.c finds a
 * location in that function, inlining.c says whether a call is inlined in time, and walk.c uses
 * them to give every record a verdict. Which mistake explains the misses: mistakes.c has a row for
 * each, with the help of namesakes.c and shifts.c, and causes.c walks again under each row to see
 * whether the profile then fits.
 */
#ifndef FIT_JUDGE_H
#define FIT_JUDGE_H

#include "program/read/program.h"

/* In the order of the four standings below. verdicts.c says what each one means. */
enum verdict {
    USABLE,

    UNKNOWN_NAME,
    UNKNOWN_BODY,
    UNKNOWN_START,
    UNKNOWN_DISCRIMINATOR,
    UNKNOWN_CHECKSUM,
    UNKNOWN_HEAD_ZERO,
    UNKNOWN_SHARED_NAME,
    UNKNOWN_PLAIN_INLINEE,
    UNKNOWN_NAMELESS,
    UNKNOWN_CALL,
    UNKNOWN_DEPTH,
    UNKNOWN_VANISHED,
    UNKNOWN_FORCED,

    AT_LINE_ZERO,
    LIKE_LINE_ZERO,

    MISS_FUNCTION,
    MISS_SUFFIX,
    MISS_SHARED_NAME,
    MISS_VERSIONS,
    MISS_RUST_DOTS,
    MISS_OUTLINED_PART,
    MISS_UNIQ_FLAG,
    MISS_VARIANT,
    MISS_INLINEE,
    MISS_WRAPPER,
    MISS_ALIAS,
    MISS_OTHER_UNIT,
    MISS_IN_ITSELF,
    MISS_TOO_DEEP,
    MISS_PLAIN_INLINEE,
    MISS_NAMELESS,
    MISS_STALE,
    MISS_NO_PROBES,
    MISS_PROBE_BUILD,
    MISS_TOTAL_ZERO,
    MISS_GCC_NAME,
    MISS_GCC_RECORD,
    MISS_FILE_NAME,
    MISS_NO_STARTS,
    MISS_PLACE,
    VERDICT_COUNT,
};

/* On one path, each outranks those before it. */
enum standing {
    HIT,
    UNKNOWN,
    LEFT_OUT,
    MISS,
};

static inline enum standing standing_of(enum verdict verdict) {
    if (verdict >= AT_LINE_ZERO)
        return verdict >= MISS_FUNCTION ? MISS : LEFT_OUT;
    return verdict == USABLE ? HIT : UNKNOWN;
}

static inline bool is_miss(enum verdict verdict) {
    return standing_of(verdict) == MISS;
}

struct verdict_row {
    struct fit_wording cause; /* without a rule if the verdict is no cause in itself */
    const char *unknowable;   /* for what is unknown, why */
    bool is_placed;           /* the program has the record's location */
    bool is_open;             /* a mistake may explain it */
    bool is_about_name;       /* the match share counts it too */
};

extern const struct verdict_row verdict_rows[VERDICT_COUNT];

/* One name of the profile. A function is NULL where the program has none. */
struct resolved {
    struct sprof42_name name;
    struct sprof42_name unqualified; /* empty for a mangled or hashed name */
    uint64_t md5;
    enum verdict verdict;                 /* as a top-level function */
    const struct function *top, *inlinee; /* as the compiler looks each up */
    const struct function *other_uniq, *other_hash, *other_signature;
    bool has_body, is_callee;
    bool is_plain;   /* "work", which GCC takes for _Z4worki */
    bool is_unified; /* C4 or D4, by which GCC describes all variants of a constructor */
    const struct resolved *hider; /* a later name that GCC takes for this one, or NULL */
    bool in_other_file;           /* than any that defines it, by the file name in the profile */
};

struct judge {
    struct pool *pool;
    const struct program *program;
    const struct sprof42_profile *profile;
    struct sprof42_view view;
    const struct sprof42_lookup *lookup;
    struct resolved *names;
    struct facts *facts;
    bool strips_uniq;          /* clang takes .__uniq.N off the program's names */
    bool lacks_discriminators; /* a build too large to have none by chance */
    bool made_without_starts;  /* the profile is of this build, which has no start lines */
};

static inline bool has_habit(const struct judge *judge, enum sprof42_habit habit) {
    return judge->lookup->habits & habit;
}

static inline size_t index_of(const struct judge *judge, const struct function *function) {
    return (size_t)(function - judge->program->functions.items);
}

static inline const struct function *with_flag(const struct function *function, uint32_t flags) {
    return function && function->flags & flags ? function : NULL;
}

/* Offsets from 32768 on stand for lines above the start. */
static inline int32_t signed_offset(uint32_t line) {
    return line > INT16_MAX ? (int32_t)line - (LINE_MASK + 1) : (int32_t)line;
}

/* ---- facts.c: questions about one function, each answered in constant time ---- */

enum fact {
    HAS_LINE_ZERO_AT, /* an offset */
    HAS_CHECKSUM,
    HAS_UNIT,
    HAS_FILE, /* the MD5 of a base name, or 0 for an unknown file */
};

struct facts *facts_new(const struct judge *judge);
bool function_has(const struct judge *judge, const struct function *function, enum fact fact,
                  uint64_t value);

/* A call among the caller's `sites`, of that function or one with the same stem, or for NULL an
 * indirect call. The discriminator SPROF42_NONE stands for any. */
const struct site *function_call(const struct judge *judge, const struct function *caller,
                                 const site_set *sites, const struct function *callee,
                                 struct sprof42_location location);

/* ---- resolve.c ---- */

void resolve_names(struct judge *judge);
/* Whether the compiler takes the name for that callee of the program. */
bool names_callee(const struct judge *judge, const struct resolved *name,
                  const struct function *callee);
/* The one function that has this identifier, or if there are several an entry without a body. */
const struct function *by_identifier(const struct judge *judge, uint64_t md5);

/* ---- namesakes.c ---- */

/* Finds for each name that the program lacks a function whose name is nearly the same. */
void find_namesakes(struct judge *judge);
bool differs_in_hash(const struct resolved *name, const struct function *function);
bool differs_in_signature(const struct resolved *name, const struct function *function);
bool is_short_name_of(const struct resolved *name, const struct function *function);

/* ---- mistakes.c and reading.c ---- */

/* In the program, the offsets of one function from `from` on are `by` greater. */
struct shift {
    int32_t from, by;
};

/* A way to read the profile: as the compiler does, or as if it had some mistakes. */
struct reading {
    const struct judge *judge;
    const struct mistake *table;
    uint32_t mistakes;          /* a bit for each row of the table */
    bool probes;                /* locations are probe ids */
    bool without_starts;        /* offsets are line numbers where the program has no start line */
    const struct shift *shifts; /* by function, or NULL */
};

/* A record, or with `callee` an inlinee or a frame of a context, and where to look for it. */
struct place {
    const struct function *function;
    struct sprof42_location location;
    const struct resolved *callee;
    const struct resolved *caller; /* of the function on this path, or NULL */
    const site_set *sites;
    bool any_discriminator, in_context;
    bool is_blurred; /* the record stands for several locations */
};

/* What a mistake's precondition looks at. */
struct trial {
    struct reading reading; /* so far; the precondition adds what the mistake needs */
    bool has_inlinees, has_discriminators;
    bool has_discriminator_1;    /* the commonest base, and a number that no encoding gives */
    const struct shifts *shifts; /* NULL until they are needed */
};

/* Any function may be NULL. */
struct mistake {
    struct fit_wording cause;
    bool is_local;       /* to some functions, rather than a habit of the producer */
    bool spoils_records; /* so that a body is of no use even to the function itself */
    bool (*may_apply)(struct trial *trial);
    bool (*is_evident)(const struct trial *trial); /* then one record proves it */
    /* The rewriting: of a place, of a name that the program lacks, and of a name at a call. */
    void (*move)(const struct reading *reading, struct place *place);
    const struct function *(*rename)(const struct resolved *name);
    bool (*is_alike)(const struct resolved *name, const struct function *callee);
};

/* NULL past the last. The more particular come first. */
const struct mistake *mistake_at(size_t index);
struct reading compilers_reading(const struct judge *judge);
void reading_move(const struct reading *reading, struct place *place);
const struct function *reading_top(const struct reading *reading, const struct resolved *name);
const struct function *reading_inlinee(const struct reading *reading, const struct resolved *name);
bool reading_finds_alike(const struct reading *reading, const struct resolved *name,
                         const struct function *callee);

/* ---- shifts.c ---- */

struct shifts {
    const struct shift *by_function;
    bool is_habit; /* many functions are shifted as a whole, so no edit did it */
};

/* Finds for each function the shift under which its locations fit. */
const struct shifts *shifts_find(const struct reading *reading);

/* ---- places.c ---- */

struct found_place {
    enum verdict verdict;
    uint32_t line;                 /* the program's offset or probe id */
    bool is_moved;                 /* by the reading */
    const struct function *callee; /* if the program shows it at that place */
};

/* USABLE if the function's locations can be compared at all. */
enum verdict body_verdict(const struct reading *reading, const struct function *function);
struct found_place place_find(const struct reading *reading, struct place place);

/* ---- walk.c ---- */

/* The verdict on a path. */
struct ruling {
    enum verdict verdict;
    uint32_t blamed; /* unless that is USABLE, the depth of the body or record that decided it */
    /* What becomes of the counts. It is better than `verdict` where the compiler gives a body that
     * it cannot place in its caller to the function itself. */
    enum verdict outcome;
    bool may_be_lost; /* all the same: the function may be always_inline, or have another name */
    bool is_moved;    /* the reading has changed a location on it */
};

/* A function, an inlinee or a calling frame, as the walk has entered it. */
struct body {
    const struct sprof42_instance *instance; /* NULL for a calling frame */
    const struct resolved *name;
    const struct function *function;
    struct sprof42_location call;       /* in the caller, as the profile has it */
    uint32_t call_line;                 /* the same as the program has it */
    uint32_t least_rounds, most_rounds; /* of inlining that GCC needs to get here */
    enum verdict name_verdict;
    bool stale;
    struct ruling ruling; /* on the whole path down to here */
    uint32_t line_zero;   /* an offset that stood for source line 0 in another build, or NONE */
};

struct judged_record {
    const struct body *path; /* from the outermost, to the record's own at `depth` */
    uint32_t depth;
    size_t number; /* from 0, the same in every walk */
    const struct sprof42_record *record;
    uint32_t line; /* as the program has it */
    struct ruling ruling;
};

/* Any callback may be NULL. */
struct visitor {
    void *context;
    void (*on_body)(void *context, const struct body *body); /* not for calling frames */
    void (*on_record)(void *context, const struct judged_record *record);
    void (*on_place)(void *context, struct place place, enum verdict verdict);
};

void walk_profile(const struct reading *reading, const struct visitor *visitor);

/* ---- inlining.c ---- */

/* For a body that has a function. `top` starts the path. Sets the body's rounds. */
enum verdict inlining_verdict(const struct judge *judge, const struct body *top,
                              const struct body *caller, struct body *body);
/* Whether the compiler may have inlined every call of the function before it reads the profile. */
bool may_vanish(const struct judge *judge, const struct body *body);
/* Whether always_inline may have had that effect, whatever the function's size. */
bool may_vanish_by_force(const struct judge *judge, const struct body *body);

/* ---- match.c, usable.c and causes.c, which fill in the result ---- */

void judge_match(const struct judge *judge, const struct fit_request *request, struct fit *fit);
void judge_usable(struct judge *judge, const struct fit_request *request, struct fit *fit);

typedef LIST(struct fit_cause) cause_list;

/* Adds the causes of the misses, and sets for each name the index of its own. With `in_full`, a
 * small one deserves a warning too if it accounts for much of the misses. */
void explain_misses(const struct judge *judge, struct fit_share usable, bool in_full,
                    cause_list *causes, uint32_t *cause_of_name);

#endif
