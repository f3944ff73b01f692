"""PTX from LLVM's own back end, by the clang in Zig's wheel."""

import subprocess
import sys
from random import Random

EXTENSION = ".ptx"
SCALARS = ["i1", "i8", "i16", "i32", "i64", "i128", "half", "bfloat", "float", "double"]
LINKAGES = ["", "", "", "weak", "weak_odr", "linkonce_odr", "internal"]


def value_type(random: Random, depth: int = 0) -> str:
    scalar = random.choice(SCALARS)
    form = random.choice(["scalar", "scalar", "pointer", "vector", *(["array", "struct"] if depth < 2 else [])])
    match form:
        case "pointer":
            return random.choice(["ptr", "ptr addrspace(1)", "ptr addrspace(3)", "ptr addrspace(4)"])
        case "vector":
            return f"<{random.choice([2, 3, 4, 8])} x {random.choice(['i8', 'i16', 'half', 'float', 'i64'])}>"
        case "array":
            return f"[{random.randint(1, 5)} x {value_type(random, depth + 1)}]"
        case "struct":
            fields = ", ".join(value_type(random, depth + 1) for _ in range(random.randint(1, 4)))
            return random.choice(["{{ {} }}", "<{{ {} }}>"]).format(fields)
    return scalar


def parameter(random: Random) -> str:
    alignment = random.choice([1, 2, 4, 8, 16, 16, 64])
    match random.choice(["value", "value", "value", "aligned", "copied"]):
        case "aligned":
            return f"ptr addrspace(1) noalias align {alignment}"
        case "copied":
            return f"ptr byval([{random.choice([1, 7, 24, 100, 4400])} x i8]) align {alignment}"
    return value_type(random)


def bounds(random: Random, arch: int) -> str:
    threads = random.choice(["32", "64,2", "8,4,2"])
    choices = [
        ["", f'"nvvm.maxntid"="{threads}"', f'"nvvm.reqntid"="{threads}"', '"nvvm.maxntid"="128" "nvvm.minctasm"="2"'],
        ["", "", '"nvvm.maxnreg"="40"'],
        ["", '"nvvm.cluster_dim"="2,1,1"', '"nvvm.cluster_dim"="0,0,0"', '"nvvm.maxclusterrank"="4"'],
    ]
    return " ".join(random.choice(group) for group in choices[: 3 if arch >= 90 else 2])


def varied(random: Random) -> bytes:
    arch = random.choice([70, 75, 80, 86, 90, 100, 120])
    passed = value_type(random)
    lines = [
        'target triple = "nvptx64-nvidia-cuda"',
        "@table = addrspace(1) global [2 x ptr] [ptr @helper, ptr @k0]",
        "declare void @elsewhere(i32, ...)",
        f"define {random.choice(LINKAGES)} {passed} @helper({passed} %v) noinline {{ ret {passed} %v }}",
    ]
    for index in range(random.randint(1, 4)):
        parameters = [parameter(random) for _ in range(random.randint(0, 9))]
        call = random.choice(
            [
                "",
                f"%r = call {passed} @helper({passed} zeroinitializer)",
                "call void (i32, ...) @elsewhere(i32 1, i64 2)",
            ]
        )
        signature = f"@k{index}({', '.join(parameters)}) {bounds(random, arch)}"
        lines.append(f"define {random.choice(LINKAGES)} ptx_kernel void {signature} {{\n{call}\nret void\n}}")
    command = [sys.executable, "-m", "ziglang", "clang", "--target=nvptx64-nvidia-cuda", f"-march=sm_{arch}"]
    command += ["--cuda-feature=+ptx88", random.choice(["-O0", "-O2"]), "-S", "-x", "ir", "-", "-o", "-"]
    return subprocess.run(command, input="\n".join(lines).encode(), stdout=subprocess.PIPE, check=True).stdout
