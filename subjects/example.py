"""A small subject: lists the entries of a bare fatbinary. See docs/subjects.md."""
import json
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

KINDS = {0x01: "ptx", 0x02: "cubin", 0x08: "lto_ir", 0x40: "relocatable_ptx", 0x80: "tile_ir"}

def entries(data: bytes) -> Iterator[dict[str, str]]:
    while data := data.lstrip(b"\0"):  # Containers follow each other, perhaps with padding.
        magic, _, start, size = struct.unpack_from("<IHHQ", data)
        if magic != 0xBA55ED50 or start < 16 or start + size > len(data):
            raise ValueError("not a whole fatbinary")
        body, data = data[start : start + size], data[start + size :]
        while body:
            kind, header, stored, number, flags = struct.unpack_from("<H2xIQ12xI8xQ", body)
            if kind not in KINDS or not 64 <= header <= len(body) - stored:
                raise ValueError(f"cannot read an entry of kind {kind:#x}")
            codec = "lz4" if flags & 0x2000 else "zstd" if flags & 0x8000 else "none"
            suffix = "a" if flags & 0x100000 else "f" if flags & 0x200000 else ""
            yield {"kind": KINDS[kind], "compression": codec, "target": f"sm_{number}{suffix}"}
            body = body[header + stored :]

try:
    print(json.dumps({"objects": list(entries(Path(sys.argv[1]).read_bytes()))}))
except (ValueError, struct.error) as error:
    print(error, file=sys.stderr)
    sys.exit(2)  # A refusal. Any other failure is a crash.
