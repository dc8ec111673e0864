/* The canonical tables and summary of a binary file. */
#ifndef SPROF42_PLAN_H
#define SPROF42_PLAN_H

#include "formats/shared/encoder.h"

/* Lists the names in use, and the paths of the files of `names`, in canonical order. */
INTERNAL void plan_names(struct encoder *e, id_list *names);
INTERNAL void plan_paths(struct encoder *e, const id_list *names, id_list *paths);
/* Fills in the tables of names and contexts, and makes the encoder use the layout. */
INTERNAL void plan_tables(struct encoder *e, struct layout *layout);
/* The summary is that of what the file will hold, which may lack the inlinees' attributes. */
INTERNAL void plan_summary(struct encoder *e, struct layout *layout, bool inlinee_attributes);

#endif
