# Compiler built-ins and one-line helpers that must be inlined into every kernel.
from libc.stdint cimport uint32_t, uint64_t

cdef extern from *:
    int popcount "__builtin_popcountll"(uint64_t word) noexcept nogil
    int lowest_bit "__builtin_ctzll"(uint64_t word) noexcept nogil
    void prefetch "__builtin_prefetch"(const void *address) noexcept nogil

cdef extern from *:
    "typedef uint64_t WordPair __attribute__((vector_size(16)));"
    ctypedef uint64_t WordPair  # one SSE or NEON register; a word beside it acts on both halves

cdef inline int encode(int literal) noexcept nogil:
    return 2 * literal if literal > 0 else 1 - 2 * literal

cdef inline int decode(int code) noexcept nogil:
    return -(code >> 1) if code & 1 else code >> 1

cdef inline uint64_t mix(uint64_t word) noexcept nogil:
    # SplitMix64's output function.
    word += 0x9E3779B97F4A7C15ULL
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBULL
    return word ^ (word >> 31)

cdef inline uint64_t hash_codes(int *codes, int size) noexcept nogil:
    cdef uint64_t digest = 0
    for i in range(size):
        digest = (digest + codes[i]) * 0x9E3779B97F4A7C15ULL
    return mix(digest)

cdef inline uint32_t draw(uint64_t *state) noexcept nogil:
    # The upper half of Knuth's 64-bit linear congruential generator.
    state[0] = state[0] * 6364136223846793005ULL + 1442695040888963407ULL
    return state[0] >> 32

cdef inline int draw_below(uint64_t *state, int bound) noexcept nogil:
    return (<uint64_t>draw(state) * bound) >> 32

cdef inline double draw_unit(uint64_t *state) noexcept nogil:
    return draw(state) / 4294967296.0
