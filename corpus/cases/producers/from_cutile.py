"""Tile IR bytecode from cuTile."""

from io import BytesIO
from random import Random
from typing import Any

import cuda.tile as ct
from cuda.tile import compilation
from kernel_source import define

EXTENSION = ".tilebc"
IMPORTS = "import cuda.tile as ct\n"
KERNELS = """
@ct.kernel(occupancy=2)
def shift(vector, by, enabled):
    if enabled:
        ct.store(vector, (0,), ct.load(vector, (0,), (16,)) + ct.astype(by, ct.float32))

@ct.kernel
def square(matrix):
    tile = ct.load(matrix, (0, ct.bid(0)), (64, 64))
    product = ct.mma(tile, tile, ct.zeros((64, 64), ct.float32))
    ct.store(matrix, (1, ct.bid(0)), product.astype(ct.float16))
"""
SCALARS = [ct.bool_, ct.int8, ct.uint8, ct.int16, ct.int32, ct.int64, ct.float16, ct.bfloat16, ct.float32, ct.float64]


def array(element: Any, rank: int, index: Any = ct.int32) -> Any:
    """A dense array, aligned well enough for tensor descriptors."""
    return compilation.ArrayConstraint(
        element,
        rank,
        index_dtype=index,
        stride_lower_bound_incl=0,
        alias_groups=(),
        may_alias_internally=False,
        stride_constant=[None] * (rank - 1) + [1],
        stride_divisible_by=[16] * (rank - 1) + [1],
        shape_divisible_by=16,
        base_addr_divisible_by=16,
    )


def bytecode(kernel: Any, signatures: dict[str, list[Any]], version: str, arch: int, lines: bool) -> bytes:
    convention = compilation.CallingConvention.cutile_python_v1()
    output = BytesIO()
    compilation.export_kernel(
        kernel,
        [compilation.KernelSignature(types, convention, symbol=name) for name, types in signatures.items()],
        output,
        gpu_code=f"sm_{arch}",
        output_format="tileir_bytecode",
        bytecode_version=version,
        debug_info="line" if lines else "none",
    )
    return output.getvalue()


def kept() -> dict[str, bytes]:
    kernels = define(IMPORTS + KERNELS)
    flag = compilation.ScalarConstraint(ct.bool_)
    shifts = {
        "by_half": [array(ct.float32, 1), compilation.ScalarConstraint(ct.float16), flag],
        "by_long": [array(ct.float32, 1), compilation.ScalarConstraint(ct.int64), flag],
    }
    return {
        "shift.tilebc": bytecode(kernels.shift, shifts, "13.1", 100, lines=True),
        "square.tilebc": bytecode(kernels.square, {"square": [array(ct.float16, 2)]}, "13.5", 120, lines=False),
    }


def varied(random: Random) -> bytes:
    uses = random.choices(["scalar", "scalar", "vector", "matrix", "list"], k=random.randint(0, 8))
    values = {
        "scalar": "p{}",
        "vector": "ct.load(p{}, (0,), (32,))",
        "matrix": "ct.load(p{}, (0, 0), (32, 32))",
        "list": "ct.load(p{}[0], (0,), (32,))",
    }

    def constraint(use: str) -> Any:
        element = random.choice(SCALARS)
        if use == "scalar":
            return compilation.ScalarConstraint(element)
        if use == "list":
            return compilation.ListConstraint(array(element, 1), alias_groups=(), elements_may_alias=False)
        return array(element, 2 if use == "matrix" else 1)

    body = ["total = ct.zeros((32, 32), ct.float32)"]
    body += [f"total += ct.astype({values[use].format(index)}, ct.float32)" for index, use in enumerate(uses)]
    body.append("ct.store(out, (ct.bid(0), 0), total)")
    hints = random.choice(["", "occupancy=4", "num_ctas=2", "num_ctas=2, occupancy=1", "opt_level=0"])
    names = ", ".join(["out", *(f"p{index}" for index in range(len(uses)))])
    source = f"@ct.kernel({hints})\ndef k({names}):\n" + "".join(f"    {line}\n" for line in body)
    signatures = {f"k{n}": [array(ct.float32, 2), *map(constraint, uses)] for n in range(random.randint(1, 2))}
    version = random.choice(["13.1", "13.2", "13.3", "13.4", "13.5"])
    arch = random.choice([100, 120])
    return bytecode(define(IMPORTS + source).k, signatures, version, arch, lines=random.random() < 0.5)
