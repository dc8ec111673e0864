#include "runner/compat/side.h"

struct side side_of(const struct limits *limits, const struct words *converter,
                    const struct words *decoder) {
    return (struct side){.limits = limits,
                         .converter = converter->list ? converter : NULL,
                         .decoder = decoder->list ? decoder : NULL,
                         .decodes = decoder->list != NULL};
}

void side_convert(struct side *side, struct input in) {
    reading_run(side->converter, side->limits, in, &side->output);
}

bool side_can_read(const struct side *side) {
    return side->converter || side->decoder;
}

void side_read(const struct side *side, const struct reading *file, struct reading *reading) {
    reading_run(side->decoder ? side->decoder : side->converter, side->limits, file->attempt.output,
                reading);
    if (side->decoder)
        reading_mark_decoded(reading);
}

const struct reading *side_own(struct side *side) {
    if (!side->has_own && is_written(&side->output))
        side_read(side, &side->output, &side->own);
    side->has_own = true;
    return &side->own;
}

void side_free(struct side *side) {
    reading_free(&side->output);
    reading_free(&side->own);
}
