/* The parts of a function's name. Every function here takes a real name, not a hash, and returns a
 * part of it. */
#ifndef FIT_NAMES_H
#define FIT_NAMES_H

#include <sprof42.h>

/* Adds a number to a hash, which starts at 0. */
static inline uint64_t hash_step(uint64_t hash, uint64_t number) {
    hash = (hash ^ number) * UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ hash >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return (hash ^ hash >> 32) + 1;
}

bool name_equal(struct sprof42_name a, struct sprof42_name b);
bool name_contains(struct sprof42_name name, const char *part);
bool name_is_mangled(struct sprof42_name name);
bool name_has_uniq(struct sprof42_name name);

/* Up to the first dot: "foo" for "foo.isra.0". */
struct sprof42_name name_stem(struct sprof42_name name);
/* Up to the end of its .__uniq.N: "foo.__uniq.1" for "foo.__uniq.1.llvm.2". Otherwise the stem. */
struct sprof42_name name_through_uniq(struct sprof42_name name);
/* "foo" for "_Z3fooi", "_ZL3fooi" and "_ZN2ns3fooEi". Empty for a name that is not mangled, and
 * for one that takes a demangler, such as that of an operator or of a template's member. */
struct sprof42_name name_identifier(struct sprof42_name name);
/* "foo" for "int ns::foo<char>(int) const" and for "foo<char>". */
struct sprof42_name name_unqualified(struct sprof42_name name);
/* Whether two mangled names differ only in which variant of a constructor or destructor they are.
 */
bool name_is_variant_of(struct sprof42_name a, struct sprof42_name b);
/* Whether a mangled name seems to be that variant of a constructor or destructor, such as '2'. */
bool name_is_variant(struct sprof42_name name, char digit);
/* A number that two Rust names share if they differ only in their hashes. 0 for any other name. */
uint64_t name_rust_key(struct sprof42_name name);
/* What follows the last slash. */
struct sprof42_name path_base(struct sprof42_name path);

#endif
