// Builds: f32, f64, exact-if-fused
/*
 * The machine that runs dev.himada.ops.formula.AccumulatorCode. A strip goes through the whole program. A run of light instructions
 * takes it a block at a time, in registers, so that decoding an instruction is shared among many vectors. Nothing is fused.
 */
#include "angles.h"

#define STRIP (STRIP_BYTES / (int64_t)sizeof(real))

/* See dev.himada.ops.formula.Total. */
#define LARGE_SUM 0x1p960

/* Half of the registers. Only AVX-512 and NEON have 32. */
#if defined(__AVX512F__) || defined(__aarch64__)
#define BLOCK_VECTORS 16
#else
#define BLOCK_VECTORS 8
#endif

struct instruction {
    uint8_t opcode;
    uint8_t map;
    uint16_t a;
    uint16_t b;
    uint16_t c;
};

/* The start of the words that dev.himada.kernels.natives.NativeInterpreter passes. Each of its other tables has an offset. */
struct header {
    /* The next instruction, and the range of the strip that it is for. They let a run go on after Java has done a step. */
    int64_t next;
    int64_t first;
    int64_t end;
    /* Whether outputs may bypass the caches. */
    int64_t streams;
    /* The lines of each operand that are prefetched in one burst. */
    int64_t prefetched;
    int64_t operands_at, input_count, operand_count, slot_count, numbers_at, totals_at, strips_at;
    /* The operand that the strips are aligned in, or -1. */
    int64_t aligned;
    fold_kernel *sum, *min, *max, *peak;
    union {
        unary_kernel *unary;
        zip_kernel *binary;
    } maps[MAP_COUNT];
    struct instruction code[];
};

/* A number fills the low end of a word. */
union number {
    real value;
    int64_t word;
};

/* A compiled run of light instructions. It takes the bytes of some whole vectors, and streams to an address that has no bit of a mask. */
typedef void routine(cell *const *strips, const union number *numbers, int64_t bytes, intptr_t unaligned);

struct machine {
    /* Where the strip lies in each operand and slot. */
    cell **strips;
    const union number *numbers;
    bool streams;
};

/* A whole number of vectors, or a part of one. */
struct block {
    int vectors;
    int64_t part;
    int64_t at;
};

#define EACH_VECTOR UNROLL for (int j = 0; j < block.vectors; j++)

INLINE vec one_where(mask m) { return v_keep_where(m, v_set(1)); }

INLINE vec at_most(vec x, vec y) { return one_where(mask_or(v_below(x, y), v_equal(x, y))); }

INLINE vec compute(int operation, vec x, vec a, vec b) {
    switch (operation) {
    case DO_LOAD: return a;
    case DO_LOAD_PRODUCT: return a * b;
    case DO_ADD: return x + a;
    case DO_SUBTRACT: return x - a;
    case DO_SUBTRACT_FROM: return a - x;
    case DO_MULTIPLY: return x * a;
    case DO_DIVIDE: return x / a;
    case DO_DIVIDE_INTO: return a / x;
    case DO_MINIMUM: return f_minimum(x, a);
    case DO_MAXIMUM: return f_maximum(x, a);
    case DO_LESS: return one_where(v_below(x, a));
    case DO_GREATER: return one_where(v_below(a, x));
    case DO_LESS_OR_EQUAL: return at_most(x, a);
    case DO_GREATER_OR_EQUAL: return at_most(a, x);
    case DO_EQUAL: return one_where(v_equal(x, a));
    case DO_NOT_EQUAL: return v_zero_where(v_equal(x, a), v_set(1));
    case DO_NEGATE: return f_negate(x);
    case DO_ABS: return f_abs(x);
    case DO_RELU: return f_relu(x);
    case DO_SQRT: return f_sqrt(x);
    case DO_WHERE: return v_select(v_equal(x, v_set(0)), b, a);
    case DO_PLUS_PRODUCT: return x + a * b;
    case DO_MINUS_PRODUCT: return x - a * b;
    default: return a * b - x;
    }
}

/* The compiler would otherwise keep each vector's offset in a register of its own, and run out of them. */
INLINE cell *find(struct machine m, struct block block, int place) {
    cell *p = m.strips[place] + block.at;
    __asm__("" : "+r"(p));
    return p;
}

INLINE vec fetch(struct machine m, struct block block, bool number, int place, const cell *p, int j) {
    return number ? v_set(m.numbers[place].value) : block.part ? v_load_part(p, block.part) : v_load(p + j * WIDTH);
}

INLINE void execute(struct machine m, struct block block, int operation, int numbers, const struct instruction *i, vec *x) {
    const cell *a = numbers & 1 ? 0 : find(m, block, i->a), *b = numbers & 2 ? 0 : find(m, block, i->b);
    EACH_VECTOR { x[j] = compute(operation, x[j], fetch(m, block, numbers & 1, i->a, a, j), fetch(m, block, numbers & 2, i->b, b, j)); }
}

INLINE void store(struct machine m, struct block block, bool last, int place, const vec *x) {
    cell *p = find(m, block, place);
    (void)last;
    if (block.part) {
        v_store_part(p, block.part, x[0]);
#if HAS_STREAM
    } else if (last && m.streams && (uintptr_t)p % sizeof(vec) == 0) {
        EACH_VECTOR { v_stream(p + j * WIDTH, x[j]); }
#endif
    } else {
        EACH_VECTOR { v_store(p + j * WIDTH, x[j]); }
    }
}

/* The compiler drops the fetch of an operand that an operation ignores. */
#define FORM(operation, numbers) \
    case 4 * operation + numbers: execute(m, block, operation, numbers, i, x); break;
#define ON_ONE(operation) FORM(operation, 0) FORM(operation, 1)
#define ON_TWO(operation) ON_ONE(operation) FORM(operation, 2) FORM(operation, 3)

/* Returns the first instruction that is not light. */
INLINE const struct instruction *run_block(struct machine m, struct block block, const struct instruction *i) {
    vec x[BLOCK_VECTORS];
    EACH_VECTOR { x[j] = v_set(0); }
    for (;; i++) {
        switch (i->opcode) {
            /* clang-format off */
            ON_ONE(DO_LOAD) ON_ONE(DO_ADD) ON_ONE(DO_SUBTRACT) ON_ONE(DO_SUBTRACT_FROM) ON_ONE(DO_MULTIPLY) ON_ONE(DO_DIVIDE)
            ON_ONE(DO_DIVIDE_INTO) ON_ONE(DO_MINIMUM) ON_ONE(DO_MAXIMUM) ON_ONE(DO_LESS) ON_ONE(DO_GREATER) ON_ONE(DO_LESS_OR_EQUAL)
            ON_ONE(DO_GREATER_OR_EQUAL) ON_ONE(DO_EQUAL) ON_ONE(DO_NOT_EQUAL)
            FORM(DO_NEGATE, 0) FORM(DO_ABS, 0) FORM(DO_RELU, 0) FORM(DO_SQRT, 0)
            ON_TWO(DO_LOAD_PRODUCT) ON_TWO(DO_WHERE) ON_TWO(DO_PLUS_PRODUCT) ON_TWO(DO_MINUS_PRODUCT) ON_TWO(DO_PRODUCT_MINUS)
            /* clang-format on */
            case 4
            * DO_STORE:
            store(m, block, false, i->a, x);
            break;
        case 4 * DO_STORE_LAST: store(m, block, true, i->a, x); break;
        default: return i;
        }
    }
}

NOINLINE const struct instruction *run_light(const struct machine *machine, const struct instruction *first, int64_t at, int64_t n) {
    struct machine m = *machine;
    const struct instruction *after = first;
    for (; at + BLOCK_VECTORS * WIDTH <= n; at += BLOCK_VECTORS * WIDTH) {
        after = run_block(m, (struct block){BLOCK_VECTORS, 0, at}, first);
    }
    for (; at + 4 * WIDTH <= n; at += 4 * WIDTH) {
        after = run_block(m, (struct block){4, 0, at}, first);
    }
    for (; at < n; at += WIDTH) {
        int64_t part = least(n - at, WIDTH);
        if (part < 1) {
            __builtin_unreachable();
        }
        after = run_block(m, (struct block){1, part, at}, first);
    }
    return after;
}

/* The routine's address follows, and then the instructions that it stands for, which are left to do a last part of a vector. */
INLINE const struct instruction *run_compiled(const struct machine *m, const struct instruction *i, int64_t n) {
    int64_t whole = n & -WIDTH;
    if (whole > 0) {
        routine *loop;
        __builtin_memcpy(&loop, i + 1, sizeof loop);
        loop(m->strips, m->numbers, whole * (int64_t)sizeof(real), m->streams ? (intptr_t)sizeof(vec) - 1 : -1);
    }
    return whole < n ? run_light(m, i + 2, whole, n) : i + 2 + i->c;
}

INLINE double extreme(bool greatest, double total, double x) {
    vec a = v_set((real)total), b = v_set((real)x);
    return (greatest ? v_max(a, b) : v_min(a, b))[0];
}

INLINE double angle_limit(int map) {
#if REDUCES_WIDE_ANGLES
    return map == MAP_TAN ? ANGLE_LIMIT : WIDE_ANGLE_LIMIT / 2;
#else
    (void)map;
    return ANGLE_LIMIT;
#endif
}

/*
 * Memory would be idle during a function. So on large operands a function is called on a quarter of the strip at a time, and before
 * each call some lines of the operands' next strips are requested, which are too few to make it wait. Returns the next line.
 */
INLINE int64_t call(const struct header *h, const struct machine *m, const struct instruction *i, int64_t n, int64_t line) {
    int64_t step = h->prefetched > 0 ? STRIP / PREFETCH_BURSTS : n;
    for (int64_t at = 0; at < n; at += step) {
        for (int64_t end = least(line + h->prefetched, STRIP_BYTES / 64); line < end; line++) {
            for (int64_t o = 0; o < (m->streams ? h->input_count : h->operand_count); o++) {
                __builtin_prefetch((const void *)((uintptr_t)m->strips[o] + (uintptr_t)(STRIP_BYTES + 64 * line)), 0, 2);
            }
        }
        if (i->opcode / 4 == DO_CALL) {
            h->maps[i->map].unary(m->strips[i->a], at, m->strips[i->c], at, least(step, n - at), 0, 0);
        } else {
            h->maps[i->map].binary(m->strips[i->a], at, m->strips[i->b], at, m->strips[i->c], at, least(step, n - at), 0);
        }
    }
    return line;
}

/* Runs the rest of the program on one strip. Returns the step that Java must do before it can go on, or -1. */
INLINE int64_t run_strip(struct header *h, const struct machine *m, double *totals) {
    int64_t n = h->end - h->first, line = 0;
    for (const struct instruction *i = h->code + h->next;; i++) {
        int64_t folded = 0;
        if (i->opcode == 4 * DO_COMPILED) {
            folded = i->b & LOOP_FOLDS && n >= WIDTH ? (n & -WIDTH) - WIDTH : 0;
            i = run_compiled(m, i, n);
        } else if (i->opcode < 4 * DO_COMPILED) {
            i = run_light(m, i, 0, n);
        }
        const cell *a = m->strips[i->a];
        h->next = i - h->code + 1;
        switch (i->opcode / 4) {
        case DO_CALL:
        case DO_CALL_BINARY: line = call(h, m, i, n, line); break;
        case DO_SUM: totals[i->b] += h->sum(a, folded, n - folded); break;
        case DO_MIN: totals[i->b] = extreme(false, totals[i->b], h->min(a, 0, n)); break;
        case DO_MAX: totals[i->b] = extreme(true, totals[i->b], h->max(a, 0, n)); break;
        case DO_MEAN: {
            double sum = h->sum(a, 0, n);
            if (!(__builtin_fabs(sum) <= LARGE_SUM) && !__builtin_isnan(totals[i->b])) {
                return i->c;
            }
            totals[i->b] += sum;
            break;
        }
        case DO_CHECK_ANGLES:
            if (h->peak(a, 0, n) > angle_limit(i->map)) {
                h->next++;
                return i->c;
            }
            break;
        case DO_RETURN: return i->c;
        default: return -1;
        }
    }
}

/* A program that is one compiled loop, and uses no slot, has no need of strips. */
INLINE int64_t end_of_strip(const struct header *h, int64_t n) {
    int64_t left = n - h->first;
    return h->first + (left <= STRIP ? left : h->code->opcode == 4 * DO_COMPILED && h->code->b & LOOP_ANY_LENGTH ? left & -WIDTH : STRIP);
}

/*
 * An operand has two words, for its base and its offset. The first strip may be cut short so that the others are aligned in one
 * operand, unless that would change the order of a sum.
 */
EXPORT formula_kernel KERNEL(formula);
EXPORT int64_t KERNEL(formula)(int64_t *words, cell *slots, cell *b0, cell *b1, cell *b2, cell *b3, cell *b4, cell *b5, cell *b6, cell *b7,
                               int64_t n) {
    cell *const bases[] = {b0, b1, b2, b3, b4, b5, b6, b7};
    struct header *h = (struct header *)words;
    const int64_t *operands = words + h->operands_at, count = h->operand_count, aligned = h->aligned;
    struct machine m = {(cell **)(words + h->strips_at), (const union number *)(words + h->numbers_at), h->streams};
    for (int64_t s = 0; s < h->slot_count; s++) {
        m.strips[count + s] = slots + s * STRIP;
    }
    if (h->end == 0) {
        int64_t head = aligned < 0 || n < 2 * STRIP ? 0 : before_boundary(bases[operands[2 * aligned]] + operands[2 * aligned + 1]);
        h->end = head > 0 ? head : end_of_strip(h, n);
    }
    int64_t step = -1;
    while (h->first < n) {
        for (int64_t o = 0; o < count; o++) {
            m.strips[o] = bases[operands[2 * o]] + operands[2 * o + 1] + h->first;
        }
        step = run_strip(h, &m, (double *)(words + h->totals_at));
        if (step >= 0) {
            break;
        }
        h->next = 0;
        h->first = h->end;
        h->end = end_of_strip(h, n);
    }
#if HAS_STREAM
    if (m.streams) {
        end_stream();
    }
#endif
    return step;
}
