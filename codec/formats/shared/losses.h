/* What an output format cannot hold. Each family's `judge_losses` and `plan` choose from these. */
#ifndef SPROF42_LOSSES_H
#define SPROF42_LOSSES_H

#include "formats/shared/encoder.h"

/* If `lost`, reports that the format cannot hold `what`. */
INTERNAL void report_loss(struct encoder *e, bool lost, const char *what);
/* Reports each feature of the profile that is neither the format's nor `implied` by another. */
INTERNAL void judge_features(struct encoder *e, uint32_t implied);
/* Reports what the input had that means nothing to a compiler, and that is not kept. */
INTERNAL void judge_details(struct encoder *e);
/* All that a binary format without flags or metadata loses. */
INTERNAL void judge_plain_losses(struct encoder *e);
/* For names that are written as their MD5. */
INTERNAL void judge_hashing(struct encoder *e);
/* Turns each hashed name into the real name that spells it in decimal, which sorts differently.
 * False if some hash is left, because the profile has that real name too. */
INTERNAL bool spell_hashes(struct encoder *e);

#endif
