# /// script
# requires-python = ">=3.11"
# dependencies = [
#   "triton==3.9.0",
#   "numba==0.68.1",
#   "numba-cuda==0.30.4",
#   "nvidia-nvvm==13.4.92",
#   "nvidia-cuda-runtime==13.4.92",
#   "nvidia-cuda-nvrtc==13.4.92",
#   "cuda-tile==1.9.0",
#   "ziglang==0.17.1",
# ]
# ///
"""Compiles kernels with Triton, Numba, cuTile and LLVM. It needs no GPU.

`cases` rewrites the `files` that end triton.yaml, numba.yaml and cutile.yaml.
`varied DIR` writes modules with random signatures and options, for `fatconf check DIR/*`.
"""

import argparse
import importlib
import sys
import textwrap
from pathlib import Path
from random import Random

# A __pycache__ folder would be an orphan in the corpus.
sys.dont_write_bytecode = True

KEPT = ["triton", "numba", "cutile"]
MARK = "# emit.py writes the rest of this file.\n"


def as_yaml(name: str, content: bytes) -> str:
    if name.endswith(".ptx"):
        lines = (line.rstrip() for line in content.decode().strip().splitlines())
        # Line tables name the kernel's file by its full path.
        text = "\n".join(lines).replace("${", "$${").replace(f"{Path(__file__).resolve().parent}/", "")
        return f"  {name}: |\n{textwrap.indent(text, ' ' * 4)}\n"
    digits = textwrap.indent(textwrap.fill(content.hex(), 112), " " * 6)
    return f"  {name}:\n    hex: |\n{digits}\n"


def rewrite_case(producer: str) -> None:
    files = importlib.import_module(f"from_{producer}").kept()
    case = Path(__file__).with_name(f"{producer}.yaml")
    head = case.read_text().partition(MARK)[0]
    blocks = "".join(as_yaml(name, content) for name, content in files.items())
    case.write_text(f"{head}{MARK}files:\n{blocks}")


def write_varied(producer: str, folder: Path, count: int, seed: int) -> None:
    module = importlib.import_module(f"from_{producer}")
    folder.mkdir(parents=True, exist_ok=True)
    for index in range(count):
        content = module.varied(Random(f"{seed} {index}"))
        (folder / f"{producer}-{seed}-{index}{module.EXTENSION}").write_bytes(content)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--producer", choices=[*KEPT, "llvm"], help="only this one")
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("cases")
    varied = actions.add_parser("varied")
    varied.add_argument("folder", type=Path)
    varied.add_argument("--count", type=int, default=60, help="for each producer")
    varied.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    for producer in [args.producer] if args.producer else [*KEPT, "llvm"]:
        if args.action == "varied":
            write_varied(producer, args.folder, args.count, args.seed)
        elif producer in KEPT:
            rewrite_case(producer)


if __name__ == "__main__":
    main()
