#include "check/inspection.h"

#include <stdarg.h>
#include <string.h>

void inspection_add(struct inspection *inspection, const struct sprof42_finding *finding,
                    enum severity at_most, const char *fix) {
    enum severity severity;
    if (input_changed(
            &inspection->opened->input)) /* what is found from here on is not about the file */
        return;
    inspection->partly_unknown |= finding->rule->rule_class == SPROF42_CLASS_UNSUPPORTED;
    if (!selection_grade(inspection->selection, finding->rule, at_most, &severity))
        return;
    inspection->has_unfound |= strcmp(finding->rule->id, "PORT-LOOKUP") == 0;
    inspection->outcome.counts[severity] += finding->count;
    struct sprof42_rule rule = *finding->rule;
    struct sprof42_finding reported = *finding;
    rule.fix = fix ? fix : rule.fix;
    reported.rule = &rule;
    report_finding(inspection->report, inspection->outcome.path, severity, &reported);
}

void add_remark(struct inspection *inspection, struct remark remark, const char *format, ...) {
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    struct sprof42_finding finding = {.rule = sprof42_rule_find(remark.rule),
                                      .message = message,
                                      .function = remark.function ? remark.function : "",
                                      .count = remark.count ? remark.count : 1};
    inspection_add(inspection, &finding, remark.at_most, remark.fix);
}
