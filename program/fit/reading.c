/* Applies the rewritings of the mistakes that a reading assumes. The compiler's has none. */
#include "program/fit/judge.h"

struct reading compilers_reading(const struct judge *judge) {
    return (struct reading){.judge = judge, .probes = judge->view.features & SPROF42_PROBES};
}

/* Takes the first row out of a set of them. */
static const struct mistake *take_first(const struct reading *reading, uint32_t *rows) {
    const struct mistake *first = &reading->table[__builtin_ctz(*rows)];
    *rows &= *rows - 1;
    return first;
}

void reading_move(const struct reading *reading, struct place *place) {
    for (uint32_t rows = reading->mistakes; rows;) {
        const struct mistake *mistake = take_first(reading, &rows);
        if (mistake->move)
            mistake->move(reading, place);
    }
}

static const struct function *renamed(const struct reading *reading, const struct resolved *name) {
    for (uint32_t rows = reading->mistakes; rows;) {
        const struct mistake *mistake = take_first(reading, &rows);
        if (mistake->rename && mistake->rename(name))
            return mistake->rename(name);
    }
    return NULL;
}

const struct function *reading_top(const struct reading *reading, const struct resolved *name) {
    if (name->top || !reading->without_starts)
        return name->top ? name->top : renamed(reading, name);
    /* A build without start lines has no linkage names either. */
    const struct function *meant = by_identifier(reading->judge, name->md5);
    return with_flag(meant, BODY_START) ? NULL : meant;
}

const struct function *reading_inlinee(const struct reading *reading, const struct resolved *name) {
    return name->inlinee ? name->inlinee : renamed(reading, name);
}

bool reading_finds_alike(const struct reading *reading, const struct resolved *name,
                         const struct function *callee) {
    for (uint32_t rows = reading->mistakes; rows;) {
        const struct mistake *mistake = take_first(reading, &rows);
        if ((mistake->rename && mistake->rename(name) == callee) ||
            (mistake->is_alike && mistake->is_alike(name, callee)))
            return true;
    }
    return false;
}
