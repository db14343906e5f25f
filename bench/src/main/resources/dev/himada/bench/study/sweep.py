"""NumPy's side of the sweep. It reads a family and a shape on each line, and answers with a call's time in nanoseconds, or NaN."""

import sys
import time
from collections.abc import Callable
from functools import lru_cache

import numpy as np

COUNT = 10
TURN_SECONDS = 0.003
UNARY = {"abs", "negate", "sqrt", "exp", "tanh", "log", "sin", "cos"}
BINARY = {"add", "subtract", "multiply", "divide"}


@lru_cache(maxsize=1)
def call(family: str, shape: str) -> Callable[[], object] | None:
    """Returns NumPy's equivalent of a family, with its output given wherever it takes one."""
    name, kind = family.split(".")
    dtype = np.float32 if kind == "f32" else np.float64
    sides = [int(side) for side in shape.split("x")]
    random = np.random.default_rng(1)

    def values(*size: int) -> np.ndarray:
        return random.uniform(0 if name in ("sqrt", "log") else -1, 1, size).astype(dtype)

    a, b = values(*sides[:2]), values(*sides[1:]) if len(sides) > 1 else values(*sides)
    out, down, across = np.zeros_like(a), np.zeros(a.shape[-1], dtype), np.zeros(len(a), dtype)
    if name in UNARY:
        unary = np.negative if name == "negate" else getattr(np, name)
        return lambda: unary(a, out=out)
    if name.removeprefix("broadcast-") in BINARY:
        binary = getattr(np, name.removeprefix("broadcast-"))
        return lambda: binary(a, b, out=out)
    if name in ("matmul", "matmul-packed", "score-dot", "gram", "transpose"):
        left, right = (a.T, a) if name == "gram" else (a, b.T.copy().T if name == "score-dot" else b)
        result = a.T.copy() if name == "transpose" else left @ right
        return (lambda: np.copyto(result, a.T)) if name == "transpose" else lambda: np.matmul(left, right, out=result)
    if name == "conv1d":
        signal, taps = values(sum(sides) - 1), values(sides[0])
        return lambda: np.correlate(signal, taps, "valid")
    ids = random.integers(len(a), size=len(a)) if name == "gather" else np.arange(len(a)) % min(COUNT, len(a))

    def largest() -> np.ndarray:
        best = np.argpartition(a, -COUNT)[-COUNT:]
        return best[np.argsort(-a[best])]

    def sort() -> None:
        np.copyto(out, a)
        out.sort()

    calls: dict[str, Callable[[], object]] = {
        "dot": lambda: a @ b,
        "sum": a.sum,
        "min": a.min,
        "max": a.max,
        "argmax": a.argmax,
        "argmin": a.argmin,
        "mean": a.mean,
        "variance": a.var,
        "norm": lambda: np.linalg.norm(a),
        "clamp": lambda: np.clip(a, -0.5, 0.5, out=out),
        "scale": lambda: np.multiply(a, 0.75, out=out),
        "relu": lambda: np.maximum(a, 0, out=out),
        "gemv": lambda: np.matmul(a, b, out=across),
        "argmax-rows": lambda: a.argmax(axis=1),
        "argmin-rows": lambda: a.argmin(axis=1),
        "sum-columns": lambda: a.sum(axis=0, out=down),
        "mean-columns": lambda: a.mean(axis=0, out=down),
        "variance-columns": lambda: a.var(axis=0, out=down),
        "sum-rows": lambda: a.sum(axis=1, out=across),
        "norm-rows": lambda: np.sqrt(np.einsum("ij,ij->i", a, a), out=across),
        "scatter-add": lambda: np.add.at(out, ids, a),
        "gather": lambda: a.take(ids, axis=0, out=out, mode="clip"),
        "cumsum": lambda: np.cumsum(a, out=out),
        "sort": sort,
        "largest": largest,
    }
    return calls.get(name)


for line in sys.stdin:
    work, done = call(*line.split()), 0
    start = time.perf_counter()
    while (elapsed := time.perf_counter() - start) < TURN_SECONDS and work:
        work()
        done += 1
    print("nanos", 1e9 * elapsed / done if done else "NaN", flush=True)
