"""llvm-readobj as a batch subject. The program's name is the only argument.

It does not know which functions are kernels, so this takes those with 0x10 in `st_other`.
"""

import json
import re
import subprocess
import sys
from typing import Any

Json = dict[str, Any]

KERNEL_BIT = 0x10


def report(program: str, path: str) -> Json:
    command = [program, "--elf-output-style=JSON", "--file-header", "--symbols", path]
    dump = subprocess.run(command, capture_output=True, check=False, errors="replace")
    if dump.returncode < 0:
        sys.exit(f"{program} was killed by signal {-dump.returncode}")
    if dump.returncode > 0:
        return {"refused": dump.stderr}
    [file] = json.loads(dump.stdout)
    header = file["ElfHeader"]
    symbols = [entry["Symbol"] for entry in file.get("Symbols", [])]
    cubin = {
        "kind": "cubin",
        "target": target([flag["Name"] for flag in header["Flags"]["Flags"]]),
        "cubin": {"abi": header["Ident"]["ABIVersion"], "elf_bits": 32 * header["Ident"]["Class"]["Value"]},
        "kernels": [kernel(symbol) for symbol in symbols if is_kernel(symbol)],
    }
    return {"objects": [cubin]}


def target(flags: list[str]) -> str | None:
    numbers = [match[1] for flag in flags if (match := re.fullmatch(r"EF_CUDA_SM(\d+)", flag))]
    suffix = "a" if any(flag.startswith("EF_CUDA_ACCELERATORS") for flag in flags) else ""
    return f"sm_{numbers[0]}{suffix}" if numbers else None


def is_kernel(symbol: Json) -> bool:
    is_defined = symbol["Type"]["Name"] == "Function" and symbol["Section"]["Value"] != 0
    return bool(is_defined and symbol["Other"]["Value"] & KERNEL_BIT)


def kernel(symbol: Json) -> Json:
    return {"name": symbol["Name"]["Name"], "linkage": symbol["Binding"]["Name"].lower()}


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(report(sys.argv[1], line.rstrip("\n"))), flush=True)
