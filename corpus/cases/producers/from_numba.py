"""PTX from Numba."""

from random import Random
from typing import Any

import numpy
from kernel_source import define
from numba import cuda, from_dtype, types

EXTENSION = ".ptx"
IMPORTS = "from numba import cuda\n"
KERNELS = """
def fill(matrix, value, enabled):
    if enabled:
        matrix[0, 0] = value.real

def pair(out, both):
    out[0] = both[0] + both[1]

def add(left, right):
    return left + right
"""
SCALARS = [
    *(types.boolean, types.int8, types.uint8, types.int16, types.int32, types.uint32, types.int64),
    *(types.float32, types.float64, types.complex64, types.complex128),
]


def ptx(function: Any, parameters: list[Any], arch: int, **options: Any) -> bytes:
    options = {"device": False, "abi": "numba", "output": "ptx", **options}
    modules, _ = cuda.compile_all(function, tuple(parameters), cc=divmod(arch, 10), **options)
    return str(modules[0]).encode()


def kept() -> dict[str, bytes]:
    kernels = define(IMPORTS + KERNELS)
    both = types.Tuple([types.int8, types.float64])
    return {
        "array.ptx": ptx(kernels.fill, [types.float32[:, :], types.complex64, types.boolean], 80, lineinfo=True),
        "bounded.ptx": ptx(kernels.pair, [types.CPointer(types.float64), both], 90, launch_bounds=(128, 2, 4)),
        "function.ptx": ptx(kernels.add, [types.int32, types.int32], 75, device=True, abi="c"),
    }


def varied(random: Random) -> bytes:
    arch = random.choice([75, 80, 86, 89, 90, 100, 120])
    record = from_dtype(numpy.dtype([("a", "i1"), ("b", "f8")], align=random.random() < 0.5))
    parameters = [types.complex128[::1]]
    body = ["total = 0j"]
    for index in range(1, random.randint(1, 10)):
        scalar = random.choice(SCALARS)
        kind, value = random.choice(
            [
                (scalar, "p{}"),
                (scalar, "p{}"),
                (scalar[:], "p{}[0]"),
                (scalar[:, :, ::1], "p{}[0, 1, 2]"),
                (types.CPointer(types.int16), "p{}[0]"),
                (types.UniTuple(scalar, 3), "p{}[1]"),
                (types.Tuple([scalar, types.float64]), "p{}[0]"),
                (record, "p{}.a"),
            ]
        )
        parameters.append(kind)
        body.append(f"total += {value.format(index)}")
    body.append(random.choice(["p0[cuda.grid(1)] = total", "p0[0] = 1 / total", "print(total.real)"]))
    names = ", ".join(f"p{index}" for index in range(len(parameters)))
    source = f"def k({names}):\n" + "".join(f"    {line}\n" for line in body)
    bounds = [None, 64, (256, 2), *([(128, 1, 8)] if arch >= 90 else [])]
    options: dict[str, Any] = random.choice(
        [
            {"launch_bounds": random.choice(bounds)},
            {"launch_bounds": random.choice(bounds), "lineinfo": True},
            {"fastmath": True},
            {"debug": True, "opt": False},
            {"device": True},
        ]
    )
    return ptx(define(IMPORTS + source).k, parameters, arch, **options)
