/* Matching names between profiles by 64-bit keys. The seed is random, so no file can be made to
 * hold two names with one key, other than two whose MD5 hashes are equal. */
#ifndef SAMPLES_KEYS_H
#define SAMPLES_KEYS_H

#include <sprof42.h>

struct keying {
    uint64_t seed;
    bool by_md5; /* a real name has the key of its hash, which takes longer */
};

struct keying keying_new(bool by_md5);
uint64_t key_of_name(struct keying keying, struct sprof42_name name);
/* The key of a sequence, from the key of its beginning and the next item. */
uint64_t key_extend(uint64_t key, uint64_t item);

/* Gives each key a number, counting from 0. Start from all zeros. */
struct key_table {
    struct key_slot {
        uint64_t key;
        uint32_t number_plus_1;
    } * slots;
    size_t count, capacity;
};

/* The key's number. That of a new key is the former `count`. */
uint32_t key_table_add(struct key_table *table, uint64_t key);
/* SPROF42_NONE if the key was never added. */
uint32_t key_table_find(const struct key_table *table, uint64_t key);
void key_table_free(struct key_table *table);

#endif
