"""Turns the text of a formula into a call of NumPy, numexpr, Numba or JAX, each in its fastest form."""

import ctypes
import math
import os
import re
from collections.abc import Callable
from functools import cache

import numpy as np

Statements = list[list[str]]
Arrays = dict[str, np.ndarray]
THREADS = int(os.environ["OMP_NUM_THREADS"])


def on_numpy(statements: Statements, arrays: Arrays, _: str) -> Callable[[], object]:
    from scipy.special import ndtr

    # Without this, the C library returns each large temporary to the system, and the next one faults its pages in again.
    for option in (-1, -3):
        ctypes.CDLL(None).mallopt(option, 2**31 - 1)
    code = compile("\n".join(f"{name} = {value}" for name, value in statements), "formula", "exec")
    scope = vars(np) | {"normcdf": ndtr}
    return lambda: exec(code, scope, dict(arrays))


def on_numexpr(statements: Statements, arrays: Arrays, _: str) -> Callable[[], object]:
    """numexpr has no normal distribution function, so SciPy computes that, and NumPy's sum is faster than its own."""
    import numexpr
    from scipy.special import ndtr

    numexpr.set_num_threads(THREADS)
    scope, steps, real = dict(arrays), [], next(iter(arrays.values())).dtype.type

    def constant(number: re.Match[str]) -> str:
        scope[name := f"k{len(scope)}"] = real(number[0])
        return name

    def step(name: str, value: str, then: Callable[..., object] | None = None) -> str:
        out = scope.setdefault(name, np.empty_like(next(iter(arrays.values()))))
        steps.append((re.sub(r"\b\d[\d.]*(e-?\d+)?", constant, value).replace("asin", "arcsin"), out, then))
        return name

    for name, value in statements:
        if re.fullmatch(r"[\d.]+", value):
            scope[name] = real(value)
        elif value.startswith("sum("):
            step(name, value[3:], np.sum)
        else:
            step(name, re.sub(r"normcdf\(([^()]*)\)", lambda call: step(f"t{len(steps)}", call[1], lambda x: ndtr(x, out=x)), value))

    def run() -> None:
        for value, out, then in steps:
            numexpr.evaluate(value, scope, out=out)
            if then:
                then(out)

    return run


def on_numba(statements: Statements, arrays: Arrays, way: str) -> Callable[[], object]:
    import numba

    numba.set_num_threads(THREADS)
    real = next(iter(arrays.values())).dtype.type
    body = "\n        ".join(f"s += {value[3:]}" if value.startswith("sum(") else f"{name} = {value}" for name, value in statements)
    body = re.sub(rf"\b({'|'.join(arrays)})\b", r"\1[i]", re.sub(r"\b\d[\d.]*(e-?\d+)?", r"real(\g<0>)", body))
    inline = numba.njit(fastmath=True, inline="always")
    scope = vars(math) | {
        "real": real,
        "prange": numba.prange,
        "where": inline(lambda condition, a, b: a if condition else b),
        "normcdf": inline(lambda x: real(0.5) * math.erfc(x * real(-math.sqrt(0.5)))),
    }
    exec(f"def loop({', '.join(arrays)}):\n    s = real(0)\n    for i in prange(len({next(iter(arrays))})):\n        {body}\n    return s", scope)
    loop, operands = numba.njit(fastmath=True, error_model="numpy", parallel=way == "parallel")(scope["loop"]), tuple(arrays.values())
    return lambda: loop(*operands)


def on_jax(statements: Statements, arrays: Arrays, way: str) -> Callable[[], object]:
    """With `donated`, each result reuses the memory of the one before."""
    os.environ["XLA_FLAGS"] = "--xla_cpu_prefer_vector_width=512"
    import jax

    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    assigned = [name for name, _ in statements]
    results = [name for name in assigned if name in arrays] or assigned[-1:]
    inputs = [name for name in arrays if name not in assigned]
    lines = "; ".join(f"{name} = {value}" for name, value in statements)
    scope = vars(jax.numpy) | {"normcdf": lambda x: 0.5 * jax.lax.erfc(x * -math.sqrt(0.5))}
    exec(f"def whole(old, {', '.join(inputs)}): {lines}; return [{', '.join(results)}]", scope)
    operands = [jax.numpy.asarray(arrays[name]) for name in inputs]
    last = [scope["whole"](None, *operands) if way == "donated" else None]
    whole = jax.jit(scope["whole"], donate_argnums=0, keep_unused=True)

    def run() -> None:
        result = whole(last[0], *operands)
        result[0].block_until_ready()
        last[0] = result if way == "donated" else None

    return run


@cache
def formula(task: str) -> Callable[[], object]:
    """Takes a library, its way, a type, a length, the names of the arrays and the text, with bars between them."""
    library, way, kind, length, names, text = task.split("|")
    # JAX has no setting for its threads, and starts one for each processor that it may use.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:THREADS])
    random = np.random.default_rng(1)
    arrays = {name: random.uniform(0.5, 1.5, int(length)).astype(f"float{kind[1:]}") for name in names.split()}
    statements = [statement.split(" = ") for statement in text.split("; ")]
    return {"NumPy": on_numpy, "numexpr": on_numexpr, "Numba": on_numba, "JAX": on_jax}[library](statements, arrays, way)
