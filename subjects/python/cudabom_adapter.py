"""cudabom as a subject: `cudabom scan --format json`, under the report's names."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

CUDABOM = Path(sys.executable).with_name("cudabom")
# Its exit status for an input that it cannot read.
INPUT_ERROR = 3


def main(path: str) -> int:
    scan = subprocess.run([CUDABOM, "scan", "--format", "json", path], stdout=subprocess.PIPE)
    if scan.returncode != 0:
        return 2 if scan.returncode == INPUT_ERROR else 1
    units = [unit for file in json.loads(scan.stdout)["files"] for unit in gpu_code(file)]
    report: Json = {"objects": [found for unit in units for found in objects(unit)]}
    if any(unit.get("truncated") for unit in units):
        report["coverage"] = {"payloads": "partial"}
    json.dump(report, sys.stdout)
    return 0


def gpu_code(file: Json) -> list[Json]:
    """The fatbinaries or the PTX module of one file, which may be a member of the input."""
    embedded = [fatbin["facts"] for fatbin in file.get("embedded_fatbins", [])]
    return [file["gpu_code"], *embedded] if "gpu_code" in file else embedded


def objects(unit: Json) -> list[Json]:
    if unit.get("gpu_code_kind") == "ptx":
        number = next(iter(unit["targets"]), None)
        return [{"kind": "ptx", "compression": "none", "target": target(number)}]
    return [
        {
            "kind": entry["kind"] if entry["kind"] in ("ptx", "cubin") else "unknown",
            # It names no codec. Today's default is the reading that is most in its favour.
            "compression": "zstd" if entry["compressed"] else "none",
            "target": target(entry.get("sm_arch")),
        }
        for entry in unit["entries"]
    ]


def target(number: int | None) -> str | None:
    return None if number is None else f"sm_{number}"


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
