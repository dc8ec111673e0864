/* Each case defines run(), which the start-up code calls once. */
#define KEPT __attribute__((noinline))
#define INLINED static inline __attribute__((always_inline))
#ifdef __clang__
#define UNROLLED_BY_4 _Pragma("clang loop unroll_count(4)")
#else
#define UNROLLED_BY_4 _Pragma("GCC unroll 4")
#endif

static volatile int sink;
