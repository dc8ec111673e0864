#include "program/read/lookup.h"

#include "program/base/list.h"

enum {
    NEWEST_PROBE_LAYOUT = 19,
};

unsigned lookup_release(struct compiler compiler) {
    /* The releases of rustc 1.N from `first` to `last` come with that LLVM. */
    static const struct {
        unsigned first, last, llvm;
    } rustc[] = {{73, 77, 17}, {78, 81, 18}, {82, 86, 19},
                 {87, 90, 20}, {91, 94, 21}, {95, 95, 22}};
    for (size_t i = 0; i < ARRAY_SIZE(rustc); i++)
        if (compiler.rust_minor >= rustc[i].first && compiler.rust_minor <= rustc[i].last)
            return rustc[i].llvm;
    return compiler.major;
}

static struct decoded_discriminator with_base(uint32_t base, uint32_t factor) {
    return (struct decoded_discriminator){
        .written = base, .base = base, .factor = factor ? factor : 1};
}

static struct decoded_discriminator decode_llvm(struct compiler compiler, uint32_t number) {
    struct decoded_discriminator decoded;
    struct sprof42_probe probe;
    unsigned release = compiler.major ? compiler.major : NEWEST_PROBE_LAYOUT;
    if (compiler.flow_sensitive) {
        decoded = with_base(number & sprof42_fs_mask(SPROF42_FS_BASE), 1);
        decoded.written = number;
    } else if (sprof42_probe_decode(number, release, &probe)) {
        decoded = with_base(sprof42_probe_base(&probe, release), 1);
        decoded.is_probe = true;
    } else {
        struct sprof42_ordinary fields = sprof42_ordinary_decode(number);
        decoded = with_base(fields.base, fields.duplication);
    }
    return decoded;
}

struct decoded_discriminator lookup_discriminator(struct compiler compiler, uint32_t number) {
    const struct sprof42_lookup *row = sprof42_lookup_of(compiler.family, compiler.major);
    if (row->discriminators == SPROF42_DISCRIMINATORS_LLVM)
        return decode_llvm(compiler, number);
    if (row->discriminators == SPROF42_DISCRIMINATORS_NONE)
        return with_base(0, 1);
    struct sprof42_ordinary fields = sprof42_gcc_discriminator_decode(number, row->since);
    return with_base(fields.base, fields.duplication);
}
