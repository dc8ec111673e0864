/* LLVM's own reader of sample profiles, behind a C interface. */
#ifndef FUZZ_LLVM_READER_H
#define FUZZ_LLVM_READER_H

#include "sprof42.h"

#ifdef __cplusplus
extern "C" {
#endif

unsigned llvm_major_version(void);
/* What LLVM takes the file to mean; NULL if it refuses the file. Like llvm-profdata it reads the
 * whole file. With `as_compiler` it is given a module, and finds that module's functions through
 * the offset table. */
struct sprof42_profile *llvm_read(const uint8_t *data, size_t size, bool as_compiler);

#ifdef __cplusplus
}
#endif

#endif
