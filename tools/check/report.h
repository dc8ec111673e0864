/* The four forms of the report of `check`, on standard output. */
#ifndef CHECK_REPORT_H
#define CHECK_REPORT_H

#include "program/include/program.h"
#include "support/findings.h"
#include "support/json.h"
#include "support/junit.h"

enum report_form {
    REPORT_TEXT,
    REPORT_JSON,
    REPORT_JUNIT,
    REPORT_GITHUB,
};

/* What is known about one file. */
struct outcome {
    const char *path;
    const char *verdict;
    const char *trouble; /* why it could not be read or judged, where no finding says so */
    struct sprof42_info info;
    bool decoded; /* to its end, so that the counts in `info` are whole */
    bool compared;
    struct fit fit;                  /* if `compared` */
    uint64_t counts[SEVERITY_COUNT]; /* of the findings that were reported */
    int exit_status;
};

struct report {
    enum report_form form;
    const char *last_fix; /* in this file */
    struct json json;
    struct junit junit;
    struct text_buffer findings; /* of this file, for its JUnit case */
};

enum {
    SHOWN_NAME_SIZE = 200,
};

/* Printable and shortened, or the hash in decimal. Returns `out`. */
const char *shown_name(struct sprof42_name name, char out[SHOWN_NAME_SIZE]);
bool share_is_unknown(struct fit_share share);
/* Of what could be judged. */
double share_percent(struct fit_share share);

void report_begin(struct report *report, enum report_form form);
void report_file(struct report *report, const char *path);
void report_finding(struct report *report, const char *path, enum severity severity,
                    const struct sprof42_finding *finding);
void report_verdict(struct report *report, const struct outcome *outcome);
void report_end(struct report *report);

#endif
