"""PyTorch's side of the jobs in GpuTasks.java, with the same shapes. It is run ahead of peer.py."""

from collections.abc import Callable
from functools import cache
from typing import Any


def encoder(torch: Any, dtype: Any) -> Callable[[], object]:
    """Returns MiniLM on 256 sentences of 64 tokens. Its time does not depend on the weights, so those are random."""
    functional = torch.nn.functional

    def weights(*shape: int) -> Any:
        return torch.randn(*shape, device="cuda", dtype=dtype) / shape[-1] ** 0.5

    words, positions, gain, shift = weights(30522, 384), weights(64, 384), weights(384), weights(384)
    shapes = [(1152, 384), (384, 384), (1536, 384), (384, 1536)]
    layers = [[(weights(*shape), weights(shape[0])) for shape in shapes] for _ in range(6)]
    ids = torch.randint(30522, (256, 64))

    def norm(x: Any) -> Any:
        return functional.layer_norm(x, (384,), gain, shift, 1e-12)

    @torch.inference_mode()
    def embed() -> object:
        x = norm(words[ids.cuda()] + positions)
        for projection, mix, up, down in layers:
            q, k, v = functional.linear(x, *projection).view(256, 64, 3, 12, 32).permute(2, 0, 3, 1, 4)
            attended = functional.scaled_dot_product_attention(q, k, v).transpose(1, 2).reshape(256, 64, 384)
            x = norm(x + functional.linear(attended, *mix))
            x = norm(x + functional.linear(functional.gelu(functional.linear(x, *up)), *down))
        return functional.normalize(x.mean(dim=1).float()).cpu()

    return embed


@cache
def on_gpu(job: str, variant: str) -> Callable[[], object]:
    import torch

    def chain(a: Any, b: Any) -> Any:
        return torch.tanh(a * b + a) * torch.exp(-b)

    def black_scholes(spot: Any, strike: Any, years: Any) -> Any:
        spread = 0.3 * torch.sqrt(years)
        d = (torch.log(spot / strike) + (0.02 + 0.5 * 0.3 * 0.3) * years) / spread
        owed = strike * torch.exp(-0.02 * years)
        call = spot * torch.special.ndtr(d) - owed * torch.special.ndtr(d - spread)
        return call, call - spot + owed

    def top(queries: Any, corpus: Any) -> Any:
        return [part.cpu() for part in (queries @ corpus.T).topk(10)]

    work: Callable[..., object]
    if job == "sentences":
        work, operands = encoder(torch, torch.float32 if variant == "f32" else torch.bfloat16), []
    elif job == "top-10":
        work, operands = top, [torch.randn(rows, 384, device="cuda") for rows in (int(variant), 1_000_000)]
    elif job == "matmul":
        work, operands = torch.mm, [torch.randn(int(variant), int(variant), device="cuda") for _ in range(2)]
    else:
        work = torch.compile(chain if job == "chain" else black_scholes)
        operands = [0.5 + torch.rand(1 << 26, device="cuda") for _ in range(2 if job == "chain" else 3)]
    return lambda: (work(*operands), torch.cuda.synchronize())
