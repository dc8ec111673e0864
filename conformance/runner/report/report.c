#include "runner/report/report.h"

static int write_report(const struct run *run, const char *path, report_printer *print) {
    struct output output;
    int status = output_open(path, false, &output);
    if (status)
        return status;
    print(output.stream, run);
    return output_commit(&output);
}

int reports_write(const struct run *run, report_printer *const *printers) {
    const struct settings *settings = run->settings;
    int status = EXIT_DONE;
    if (settings->report_path)
        status = write_report(run, NULL, printers[REPORT_TEXT]);
    return exit_worst(status, write_report(run, settings->report_path, printers[settings->report]));
}
