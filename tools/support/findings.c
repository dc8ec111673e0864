#include "support/findings.h"

#include "support/exit.h"
#include "support/progress.h"

#include <inttypes.h>

const char *severity_name(enum severity severity) {
    static const char *const names[] = {"error", "unsupported", "warning", "note"};
    return names[severity];
}

enum severity severity_of(enum sprof42_class rule_class) {
    switch (rule_class) {
    case SPROF42_CLASS_SUSPICIOUS:
        return SEVERITY_WARNING;
    case SPROF42_CLASS_NONCANONICAL:
    case SPROF42_CLASS_INFORMATIVE:
        return SEVERITY_NOTE;
    case SPROF42_CLASS_UNSUPPORTED:
        return SEVERITY_UNSUPPORTED;
    default:
        return SEVERITY_ERROR;
    }
}

const char *verdict_name(enum sprof42_status status) {
    if (status == SPROF42_OK)
        return "conforms";
    return status == SPROF42_MALFORMED || status == SPROF42_INVALID ? "nonconforming"
                                                                    : "unsupported";
}

const char *finding_place(const struct sprof42_finding *finding, char out[PLACE_SIZE]) {
    out[0] = '\0';
    if (finding->place == SPROF42_PLACE_LINE)
        snprintf(out, PLACE_SIZE, "%" PRIu64 ":%" PRIu64, finding->line, finding->column);
    else if (finding->place == SPROF42_PLACE_OFFSET)
        snprintf(out, PLACE_SIZE, "0x%" PRIx64, finding->offset);
    else if (finding->place == SPROF42_PLACE_INFLATED)
        snprintf(out, PLACE_SIZE, "section %" PRIu32 "+0x%" PRIx64, finding->section,
                 finding->offset);
    return out;
}

void finding_describe(FILE *stream, enum escape_style style,
                      const struct sprof42_finding *finding) {
    if (*finding->function) {
        fputs("in ", stream);
        escape_string(stream, style, finding->function);
        fputs(": ", stream);
    }
    escape_string(stream, style, finding->message);
    if (finding->count > 1)
        fprintf(stream, " (and %" PRIu64 " more like it)", finding->count - 1);
    fprintf(stream, " [%s]", finding->rule->id);
}

void finding_print(FILE *stream, enum escape_style style, const char *path, enum severity severity,
                   const struct sprof42_finding *finding) {
    char place[PLACE_SIZE];
    finding_place(finding, place);
    progress_clear();
    escape_string(stream, style, path);
    fprintf(stream, "%s%s: %s: ", *place ? ":" : "", place, severity_name(severity));
    finding_describe(stream, style, finding);
    fputc('\n', stream);
}

void finding_print_fix(FILE *stream, enum escape_style style, const struct sprof42_rule *rule) {
    fputs("  fix: ", stream);
    escape_string(stream, style, rule->fix);
    fputc('\n', stream);
}

bool difference_has_value(const struct sprof42_difference *difference) {
    enum sprof42_difference_kind kind = difference->kind;
    return kind != SPROF42_DIFFERENT_FEATURE && kind != SPROF42_DIFFERENT_SYMBOL &&
           kind != SPROF42_DIFFERENT_VTABLE_SITE && kind != SPROF42_DIFFERENT_FILE;
}
