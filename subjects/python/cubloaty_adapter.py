"""cubloaty as a subject.

Its command line adds up the objects of each architecture, which loses their order. This calls the
function behind the command line instead, which gives them one by one.
"""

import json
import re
import sys
from typing import Any

from cubloaty.analysis import Image, analyze_file

KINDS = {"sass": "cubin", "ptx": "ptx", "ltoir": "lto_ir"}


def main(path: str) -> int:
    try:
        images = analyze_file(path).images
    except (OSError, ValueError) as error:  # What its command line reports as a refusal.
        print(error, file=sys.stderr)
        return 2
    json.dump({"objects": [as_object(image) for image in images]}, sys.stdout)
    return 0


def as_object(image: Image) -> dict[str, Any]:
    found: dict[str, Any] = {
        "kind": KINDS.get(image.kind, "unknown"),
        "compression": image.compression or "none",
        # It spells an entry's target after the kind: compute_80 for PTX, lto_80 for LTO-IR.
        "target": re.sub(r"^[a-z]+_", "sm_", image.arch),
    }
    if image.opaque:
        return found | {"inspection": "partial", "kernels": None}
    functions = image.functions.values()
    return found | {"kernels": [{"name": f.name} for f in functions if f.is_kernel]}


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
