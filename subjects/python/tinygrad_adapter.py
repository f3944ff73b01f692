"""tinygrad's cubin loader as a batch subject.

`NVProgram` reads one kernel, whose name it is told, as it uploads the cubin. Here it gets a device
that does nothing, and is stopped once it has read the file. The names come from the sections that
its ELF loader lists: every kernel has a `.nv.constant0.NAME`, and no other function does.
"""

import json
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from tinygrad.runtime.ops_nv import NVProgram
from tinygrad.runtime.support.elf import elf_loader

BANK = ".nv.constant0."
# What it adds to each kernel's stack.
RESERVED_STACK = 0x240
# It reads the whole file again for each kernel, so later ones are only named.
LOADED_KERNELS = 16


class FinishedReading(Exception):
    """Raised by the first call that the loader makes after it has read the file."""


def stop(_: int) -> None:
    raise FinishedReading


DEVICE = SimpleNamespace(
    renderer=None,
    iface=SimpleNamespace(compute_class=0),
    allocator=SimpleNamespace(alloc=lambda *_: SimpleNamespace(va_addr=0)),
    _ensure_has_local_memory=stop,
)


def load(cubin: bytes, name: str) -> dict[str, Any]:
    program = NVProgram.__new__(NVProgram)
    try:
        program.__init__(DEVICE, SimpleNamespace(name=name, lib=cubin))
    except FinishedReading:
        pass
    return {"name": name, "registers": program.regs_usage, "stack_bytes": program.lcmem_usage - RESERVED_STACK}


def report(cubin: bytes) -> dict[str, Any]:
    sections = elf_loader(cubin)[1]
    names = [section.name.removeprefix(BANK) for section in sections if section.name.startswith(BANK)]
    kernels = [load(cubin, name) if at < LOADED_KERNELS else {"name": name} for at, name in enumerate(names)]
    return {"objects": [{"kind": "cubin", "kernels": kernels}]}


if __name__ == "__main__":
    for line in sys.stdin:
        try:
            answer = report(Path(line.rstrip("\n")).read_bytes())
        except (AssertionError, RuntimeError) as error:  # What it raises on purpose.
            answer = {"refused": str(error)}
        print(json.dumps(answer), flush=True)
