#include "formats/shared/fields.h"

void report_range(struct cursor *c, const uint8_t *start, const char *field, uint64_t value,
                  uint32_t limit) {
    report(c->findings, limit == MAX_LINE ? RULE_LINE_RANGE : RULE_NUM_RANGE,
           cursor_place(c, start), "%s is %" PRIu64 ", above the limit of %" PRIu32, field, value,
           limit);
    c->flaws++;
}
