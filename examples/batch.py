import json
import sys
from pathlib import Path

for line in sys.stdin:
    data = Path(line.rstrip("\n")).read_bytes()
    if data[:4] == b"\x7fELF" and data[18:20] == b"\xbe\0":
        print(json.dumps({"objects": [{"kind": "cubin", "cubin": {"abi": data[8]}}]}), flush=True)
    else:
        print(json.dumps({"refused": "not a cubin"}), flush=True)
