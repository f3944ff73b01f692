"""PTX from Triton."""

import os
from random import Random
from typing import Any

import triton
from kernel_source import define
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

EXTENSION = ".ptx"
IMPORTS = "import triton\nimport triton.language as tl\n"
KERNELS = """
@triton.jit
def scale(data, count, factor, negate, step):
    tl.store(data + count + step, tl.where(negate, -factor, factor))

@triton.jit(noinline=True)
def put(place, value):
    tl.store(place, value)

@triton.jit
def clustered(out, value):
    put(out, value)

@triton.jit
def fetch(out, tensor):
    tl.store(out + tl.arange(0, 32), tensor.load([0]))
"""
SCALARS = ["i1", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "fp16", "bf16", "fp32", "fp64"]


def ptx(kernel: Any, types: list[Any], arch: int, lines: bool, **options: Any) -> bytes:
    os.environ["TRITON_DISABLE_LINE_INFO"] = "0" if lines else "1"
    source = ASTSource(kernel, dict(zip(kernel.arg_names, types, strict=True)))
    compiled = triton.compile(source, target=GPUTarget("cuda", arch, 32), options=options)
    return str(compiled.asm["ptx"]).replace(os.getcwd() + "/", "").encode()


def kept() -> dict[str, bytes]:
    kernels = define(IMPORTS + KERNELS)
    return {
        "scalars.ptx": ptx(kernels.scale, ["*fp32", "i32", "fp32", "i1", "i16"], 80, True, num_warps=2),
        "cluster.ptx": ptx(kernels.clustered, ["*i64", "i64"], 90, False, num_ctas=2, maxnreg=64),
        "descriptor.ptx": ptx(kernels.fetch, ["*fp32", "tensordesc<fp32[32]>"], 100, False, num_warps=1),
    }


def varied(random: Random) -> bytes:
    arch = random.choice([80, 86, 89, 90, 100, 120])
    types: list[Any] = ["*fp32"]
    body = ["total = tl.zeros([32], tl.float32)"]
    for index in range(1, random.randint(1, 12)):
        scalar = random.choice(SCALARS)
        kind, value = random.choice(
            [
                (scalar, "p{}"),
                (scalar, "p{}"),
                (f"*{scalar}", "tl.load(p{} + tl.arange(0, 32))"),
                ((scalar, "*fp32"), "p{}[0]"),
                ("tensordesc<fp32[32]>", "p{}.load([0])"),
            ]
        )
        types.append(kind)
        if random.random() < 0.8:
            body.append(f"total += {value.format(index)}.to(tl.float32)")
    body.append(random.choice(["tl.store(p0 + tl.arange(0, 32), total)", "put(p0, tl.sum(total))"]))
    names = ", ".join(f"p{index}" for index in range(len(types)))
    source = f"\n@triton.jit\ndef k({names}):\n" + "".join(f"    {line}\n" for line in body)
    return ptx(
        define(IMPORTS + KERNELS + source).k,
        types,
        arch,
        lines=random.random() < 0.5,
        num_warps=random.choice([1, 2, 4, 8, 16]),
        num_ctas=random.choice([1, 1, 2]) if arch in (90, 100) else 1,
        maxnreg=random.choice([None, None, 32, 64]),
        debug=random.random() < 0.2,
    )
