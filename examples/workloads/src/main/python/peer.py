"""The NumPy, Faiss and PyTorch side of the comparison. It reads a task on each line, and answers with its time in nanoseconds."""

import gzip
import itertools
import os
import sys
import time
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

BATCH_QUERIES = 256
ITERATIONS = 5
PENALTY = 1e6
QUERIES = 64
TURN_SECONDS = 0.03


@cache
def images() -> np.ndarray:
    with gzip.open(os.environ["FASHION_MNIST"]) as file:
        return np.frombuffer(file.read(), np.uint8, offset=16).reshape(-1, 784).astype(np.float32)


@cache
def standardised() -> np.ndarray:
    return np.zeros_like(images())


def k_means(centres: int) -> float:
    import faiss

    x = images()
    clustering = faiss.Kmeans(x.shape[1], centres, niter=ITERATIONS, max_points_per_centroid=len(x))
    clustering.train(x, init_centroids=x[:centres])
    return clustering.iteration_stats[-1]["time"] / ITERATIONS


def covariance() -> float:
    x, z = images(), standardised()
    start = time.perf_counter()
    np.subtract(x, x.mean(axis=0), out=z)
    z /= np.sqrt(np.einsum("ij,ij->j", z, z) / len(z))
    _ = z.T @ z / len(z)
    return time.perf_counter() - start


@cache
def one_hot() -> np.ndarray:
    with gzip.open(os.path.join(os.path.dirname(os.environ["FASHION_MNIST"]), "train-labels-idx1-ubyte.gz")) as file:
        return np.eye(10, dtype=np.float32)[np.frombuffer(file.read(), np.uint8, offset=8)]


def ridge(x: np.ndarray) -> tuple[np.ndarray, float]:
    """Returns the weights, and the time that they took."""
    from scipy.linalg import solve

    y = one_hot()
    start = time.perf_counter()
    gram = x.T @ x
    gram.flat[:: len(gram) + 1] += PENALTY
    return solve(gram, (y.T @ x).T, assume_a="pos"), time.perf_counter() - start


def ridge_error(text: str) -> str:
    exact = ridge(images().astype(np.float64))[0].ravel()
    sides = np.array(text.split(","), float), ridge(images())[0].ravel()
    ours, theirs = (np.linalg.norm(weights - exact) / np.linalg.norm(exact) for weights in sides)
    return f"The weights differ from SciPy's in f64 by {ours:.1e} of their norm, and SciPy's own in f32 by {theirs:.1e}."


@cache
def lapack(method: str, n: int) -> Callable[[], object]:
    """Returns a call of a LAPACK driver, on a copy of a matrix that is stored by columns already."""
    from scipy.linalg import lapack as routines

    m = 2 * n if method == "qr" else n
    random = np.random.default_rng(n)
    a, b = random.uniform(-1, 1, (n, m)).T, random.uniform(-1, 1, m)
    if method == "cholesky":
        np.fill_diagonal(a, n)
    work = np.empty_like(a)
    options = {"lower": True} if method == "cholesky" else {"lwork": 128 * m} if method == "qr" else {}
    driver = {"cholesky": routines.dposv, "lu": routines.dgesv, "qr": routines.dgels}[method]

    def call() -> None:
        np.copyto(work, a)
        assert driver(work, b, overwrite_a=True, **options)[-1] == 0

    return call


@cache
def flat(cols: int, file: str) -> Callable[[], object]:
    """Returns Faiss's top-10 for the next of the queries that end a file. Its inner product is the cosine of unit vectors."""
    import faiss

    rows = np.fromfile(file, np.float32).reshape(-1, cols)
    index = faiss.IndexFlatL2(cols) if file.endswith("fashion.f32") else faiss.IndexFlatIP(cols)
    index.add(rows[:-QUERIES])
    queries = itertools.cycle(rows[-QUERIES:, np.newaxis])
    return lambda: index.search(next(queries), 10)


@cache
def batch_index(metric: str, corpus: str) -> tuple[Any, np.ndarray]:
    """Returns Faiss's flat index of a corpus, given as its columns and its file, and the queries that end it."""
    import faiss

    cols, file = corpus.split(" ", 1)
    rows = np.fromfile(file, np.float32).reshape(-1, int(cols))
    if metric == "COSINE":
        faiss.normalize_L2(rows)
    index = (faiss.IndexFlatL2 if metric == "SQUARED_DISTANCE" else faiss.IndexFlatIP)(int(cols))
    index.add(rows[:-BATCH_QUERIES])
    return index, rows[-BATCH_QUERIES:].copy()


def batch(metric: str, count: str, way: str, corpus: str) -> Callable[[], object]:
    import faiss

    index, queries = batch_index(metric, corpus)
    faiss.cvar.distance_compute_blas_threshold = 1 if way == "product" else BATCH_QUERIES + 1
    return lambda: index.search(queries[-int(count) :], 10)


@cache
def bf16(shape: str, way: str) -> Callable[[], object]:
    """Returns one of PyTorch's ways to multiply bf16 matrices. Only `linear` has its weights packed in advance."""
    import torch

    m, k, n = map(int, shape.split("x"))
    a, weights = (torch.empty(rows, k).uniform_(-1, 1).bfloat16() for rows in (m, n))
    if way == "linear":
        packed = torch.ops.mkldnn._reorder_linear_weight(weights, m)
        return lambda: torch.ops.mkldnn._linear_pointwise(a, packed, None, "none", [], "")
    b = weights.t() if way == "mm-transposed" else weights.t().contiguous()
    out = a @ b
    return lambda: torch.mm(a, b, out=out)


@cache
def decoding(kind: str, way: str) -> Callable[[], object]:
    """Returns one of PyTorch's ways to write a token's attention. Its narrow cache is in bf16, for which it has the faster kernels."""
    import torch

    dtype = torch.float32 if kind == "f32" else torch.bfloat16
    attend = torch.nn.functional.scaled_dot_product_attention
    q = torch.rand(1, 2, 7, 64).to(dtype)
    caches = itertools.cycle([tuple(torch.rand(2, 1, 2, 4096, 64).to(dtype)) for _ in range(96)])
    ways: dict[str, Callable[[Any, Any], object]] = {
        "grouped": lambda k, v: attend(q.view(1, 14, 1, 64), k, v, enable_gqa=True),
        "tokens": lambda k, v: attend(q, k, v),
        "products": lambda k, v: (q / 8 @ k.mT).softmax(-1) @ v,
    }
    return lambda: ways[way](*next(caches))


def repeated(call: Callable[[], object]) -> float:
    calls, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < TURN_SECONDS:
        for _ in range(1 + calls // 4):
            call()
        calls += 1 + calls // 4
    return elapsed / calls


for line in sys.stdin:
    task, *size = line.rstrip("\n").split(" ", 2)
    if task == "k-means":
        seconds = k_means(int(size[0]))
    elif task == "covariance":
        seconds = covariance()
    elif task == "ridge":
        seconds = ridge(images())[1]
    elif task == "ridge-error":
        print("error", ridge_error(size[0]), flush=True)
        continue
    elif task == "solve":
        seconds = repeated(lapack(size[0], int(size[1])))
    elif task == "batch":
        seconds = repeated(batch(*size[0].split(","), size[1]))
    elif task == "formula":
        # formulas.py is run ahead of this file.
        seconds = repeated(formula(" ".join(size)))
    elif task == "gpu":
        # So is gpu.py.
        seconds = repeated(on_gpu(*size))
    elif task == "decoding":
        seconds = repeated(decoding(*size))
    elif task == "bf16":
        seconds = repeated(bf16(*size))
    else:
        seconds = repeated(flat(int(size[0]), size[1]))
    print("nanos", 1e9 * seconds, flush=True)
