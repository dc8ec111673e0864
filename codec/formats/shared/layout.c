#include "formats/shared/layout.h"

void layout_release(struct memory *m, struct layout *layout) {
    RELEASE(m, layout->names);
    RELEASE(m, layout->contexts);
    RELEASE(m, layout->summary);
    RELEASE(m, layout->sections);
    RELEASE(m, layout->parts);
    RELEASE(m, layout->byte_order);
    RELEASE(m, layout->bodies);
    RELEASE(m, layout->offsets);
    RELEASE(m, layout->metadata);
    RELEASE(m, layout->meta_order);
    RELEASE(m, layout->spellings);
    RELEASE(m, layout->paths);
    RELEASE(m, layout->file_indices);
    RELEASE(m, layout->references);
    RELEASE(m, layout->trailer);
}

void layout_free(struct memory *m, struct layout *layout) {
    layout_release(m, layout);
    memory_free(m, layout, sizeof *layout);
}
