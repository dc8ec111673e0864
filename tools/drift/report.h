/* The report of `diff --similarity`, on standard output. */
#ifndef DRIFT_REPORT_H
#define DRIFT_REPORT_H

#include "drift/similarity.h"

enum change {
    CHANGE_VANISHED,
    CHANGE_APPEARED,
    CHANGE_MOVED,
    CHANGE_COUNT,
};

enum {
    MOST_CAUSES = 8
};

struct drift_request {
    char **paths;
    bool json, has_minimum;
    double minimum;
    uint64_t top; /* how many functions each list shows */
};

struct drift {
    struct drift_request request;
    struct sprof42_info infos[2];
    struct survey surveys[2];
    struct similarity similarity;
    bool flattened, passed;
    struct cause {
        const char *kind;
        char *message;
    } causes[MOST_CAUSES];
    size_t cause_count;
    struct change_list {
        const struct pairing *pairings; /* the most costly first */
        size_t count;
        double cost;
    } changes[CHANGE_COUNT];
};

void drift_print_text(const struct drift *drift);
void drift_print_json(const struct drift *drift);

#endif
