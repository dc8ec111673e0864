/* Reading compiled programs, and judging profiles against them. This is all that the command uses
 * of program/. It is internal to sprof42 and is not installed. Nothing here prints, exits or reads
 * the environment. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include <sprof42.h>

/* ---- Reading a program ---- */

struct program;

struct program_inputs {
    const char *const *binaries;
    size_t binary_count;
    const char *debug_dir; /* searched for separate debug files, before the system's; or NULL */

    const struct sprof42_name *names; /* of functions, in place of binaries */
    size_t name_count;

    bool with_addresses; /* keep what leads from an address to a location, for one binary */
};

struct program_error {
    char message[4096];
};

/* Gives SPROF42_OK, SPROF42_NO_MEMORY, or SPROF42_MALFORMED for a file that cannot be read. Debug
 * information that is missing or damaged is no failure: it makes answers unknown. */
enum sprof42_status program_open(const struct program_inputs *inputs, struct program **out,
                                 struct program_error *error);
/* NULL is harmless. */
void program_close(struct program *program);

/* Passes on every name once: those of symbols, of inlined and called functions and of probe
 * descriptors, and their forms without suffixes. They last as long as the program. */
void program_each_name(const struct program *program,
                       void (*on_name)(void *context, struct sprof42_name name), void *context);

/* ---- From an address to a location ---- */

enum program_places {
    PROGRAM_LINES,
    PROGRAM_PROBES,
};

struct program_frame {
    struct sprof42_name function; /* only a hash, if a late pass made it without a descriptor */
    struct sprof42_location location;
};

struct program_place {
    const struct program_frame *frames; /* outermost first */
    size_t depth;
    uint32_t source_line, factor;       /* of a line */
    enum sprof42_probe_type probe_type; /* of a probe */
};

/* An address has several places if it has several probes, or if a linker folded functions. */
struct program_answer {
    const struct program_place *places;
    size_t count;
    const char *unknown; /* why places may be missing here, or NULL */
};

/* Why no address of the program has places of that kind, or NULL. */
const char *program_lacks_places(const struct program *program, enum program_places kind);
/* The answer lasts until the next call. Gives SPROF42_OK or SPROF42_NO_MEMORY. */
enum sprof42_status program_locate(struct program *program, enum program_places kind,
                                   uint64_t address, struct program_answer *answer);

/* ---- Judging a profile against a program ----
 * docs/fit.md defines the shares and the causes. */

enum {
    FIT_EXAMPLES = 3,
};

/* Exact: 2^32 counts of 64 bits fit, with room to scale them to hundredths of a percent. */
__extension__ typedef unsigned __int128 fit_sum;

/* What is neither a hit nor unknown is a miss. */
struct fit_share {
    fit_sum all, hits, unknown;
};

/* Whose loss it is. */
enum fit_party {
    FIT_UNCLEAR,
    FIT_PRODUCER,
    FIT_BUILD,
    FIT_COMPILER,
};

/* A function alone, a record in it, or a call in it. */
struct fit_example {
    uint64_t count; /* 0 if there is no such example */
    struct sprof42_name function, callee;
    bool has_location, has_callee;
    struct sprof42_location location;
    const char *file; /* or NULL */
    int64_t line;     /* in that file; for a probe, the start of its function */
    int32_t moved;    /* by how many lines the program's offset differs */
    /* The program's name for the last function if that differs, or the one that hides it. */
    struct sprof42_name other;
    bool is_hidden;
};

struct fit_wording {
    const char *rule; /* its id */
    enum fit_party party;
    const char *phrase; /* follows "N% of the record counts" */
    const char *fix;    /* NULL if that of the rule holds */
};

struct fit_cause {
    struct fit_wording wording;
    bool deserves_warning; /* false if it is negligible, or if `absentees` has its functions */
    bool is_about_names;   /* the match share counts it too */
    fit_sum counts;        /* that it is about */
    fit_sum lost;          /* those of them that the compiler cannot use */
    fit_sum rescued;       /* those that it gives to their function, out of their context */
    fit_sum in_doubt;      /* those for which the program cannot show whether it does that */
    fit_sum misplaced;     /* others, which it applies to the wrong code */
    struct fit_example examples[FIT_EXAMPLES]; /* the hottest first */
};

/* All bodies of one name, inlined or not. */
struct fit_function {
    struct sprof42_name name;
    struct fit_share usable;
    const struct fit_cause *cause; /* of its hottest record that is lost, or NULL */
};

/* A function of the profile that the program lacks, or has with another checksum. */
struct fit_absentee {
    struct sprof42_name name;
    fit_sum totals;
    const char *likely_cause; /* NULL if it is stale */
    const char *namesake;     /* a name in the program that bears that out, or NULL */
    uint64_t checksum, program_checksum;
};

/* The totals that are in functions which exist and are not stale. */
struct fit_match {
    struct fit_share share;
    const char *unknowable; /* why some are unknown */
    fit_sum missing, missing_inlinees, stale;
    fit_sum suffixed; /* hits under names that clang does not look up, if no compiler was named */
    bool lacks_checksums; /* the program does, so that none was compared */
    uint64_t functions, missing_functions, stale_functions;
    const struct fit_absentee *absentees; /* the missing and the stale, the hottest first */
};

/* A source file with so many stale functions that clang refuses to compile it. */
struct fit_refusal {
    uint64_t hot, stale; /* `stale` is 0 if there is none */
    const char *file;    /* NULL if the program does not show its files, so that there may be one */
};

enum fit_choice {
    FIT_NAMED,   /* in the request */
    FIT_BUILDER, /* it built the code that has the most counts */
    FIT_ASSUMED, /* the program names no release that was measured; this one reads the format */
};

struct fit {
    const struct sprof42_consumer *consumer;
    enum fit_choice choice;
    struct fit_match match;
    struct fit_share usable;    /* of the record counts */
    const char *unknowable;     /* why some of them are unknown, or NULL */
    const char *unknowable_fix; /* NULL if better debug information would help */
    fit_sum left_out;           /* at source line 0 */
    fit_sum unmatched;          /* the misses that `match` counts too, as missing or stale */
    struct fit_refusal refusal;
    const struct fit_cause *causes;
    const struct fit_function *functions; /* the hottest first */
    size_t cause_count, function_count;
    struct fit_memory *memory;
};

struct fit_request {
    const struct program *program;
    struct sprof42_profile *profile; /* it is not changed */
    enum sprof42_format format;
    const struct sprof42_consumer *consumer; /* NULL to take it from the program */
    bool by_function;                        /* fill in `functions` */
    double min_usable; /* if the share is below this, small causes deserve a warning too */
};

/* Gives SPROF42_OK or SPROF42_NO_MEMORY. Call fit_release() after either. The result points into
 * the program and the profile. */
enum sprof42_status fit_judge(const struct fit_request *request, struct fit *fit);
void fit_release(struct fit *fit);

/* Rounded down to hundredths, and 0 of nothing. */
double fit_percent(fit_sum part, fit_sum whole);

#endif
