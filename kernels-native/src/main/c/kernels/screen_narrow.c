// Builds: f32
/* The screens whose products are in bytes or in bf16. They take doubles too. */
#include "amx.h"

#if HAS_ENCODED
#define NARROW 1
#include "screen.h"

#define BYTES_FORM(extended) ((struct form){INT8, extended, false})
#define WORD(query) i_set(*(const loose_int *)(query))

/* The panels hold their bytes with the bias already, so the one that i_paired_dot would add is taken off for the compiler to cancel. */
REGISTER_TILE(byte_tile, ints, i_paired_dot(f.extended, sum, (ints)row ^ (int32_t)(PAIRED_BIAS * 0x01010101u), WORD(query)))

/* Without its extension, NEON multiplies bytes no faster than floats. */
#ifndef __aarch64__
REGISTER_PRODUCT(multiply_bytes, byte_tile, BYTES_FORM(false))
SCREEN_KERNEL(screen_int8, BYTES_FORM(false), multiply_bytes)
#endif

#ifdef EXTENDED
REGISTER_PRODUCT(multiply_bytes_extended, byte_tile, BYTES_FORM(true))
SCREEN_KERNEL(EXTENDED(screen_int8), BYTES_FORM(true), multiply_bytes_extended)
#endif

#if HAS_BF16_DOT
#define HALVES_FORM ((struct form){BF16, true, false})
REGISTER_TILE(half_tile, vec, v_bf16_dot(sum, WORD(query), (ints)row))
REGISTER_PRODUCT(multiply_halves, half_tile, HALVES_FORM)
SCREEN_KERNEL(screen_bf16_bf16dot, HALVES_FORM, multiply_halves)
#endif

#if HAS_AMX
/* Multiplies up to 32 queries by 32 rows at a time. Beyond the last query or row a tile holds anything, and its sums are not used. */
INLINE void multiply_in_amx(bool bytes, const struct screen *s, const cell *queries, int64_t count, int64_t rows) {
    int64_t pitch = s->pitch;
    uintptr_t next = s->stream->next, end = s->stream->end;
    CONFIGURE();
    for (int64_t first = 0; first < count; first += 2 * SIDE) {
        struct strips strips = {.rows = least(count - first, 2 * SIDE)};
        for (int64_t row = 0; row < rows; row += 2 * SIDE) {
            const cell *a = queries + first * pitch, *panel = s->panels + row * pitch;
            clear_sums();
            for (int64_t p = 0; p < s->depth; p += SIDE) {
                multiply_tiles(bytes, strips.rows, (const int8_t *)(a + p), 4 * pitch, 4 * SIDE * pitch, (const int8_t *)(panel + p * SIDE),
                               4 * SIDE * pitch);
                for (int line = 0; line < 4 && next < end; line++, next += 64) {
                    __builtin_prefetch((const void *)next, 0, 2);
                }
            }
            store_tiles(&strips, (int8_t *)(s->products + first * SCREEN_ROWS + row), 4 * SCREEN_ROWS);
        }
    }
    RELEASE();
    s->stream->next = next;
}

#define AMX_FORM(code) ((struct form){code, true, true})
#define AMX_BYTES(...) multiply_in_amx(true, __VA_ARGS__)
#define AMX_HALVES(...) multiply_in_amx(false, __VA_ARGS__)
SCREEN_KERNEL(screen_int8_amx, AMX_FORM(INT8), AMX_BYTES)
SCREEN_KERNEL(screen_bf16_amx, AMX_FORM(BF16), AMX_HALVES)
#endif
#endif
