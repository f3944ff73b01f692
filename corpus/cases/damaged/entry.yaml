about: An entry with a kind, a flag or a field that no producer writes. The next entry is still read.
tags: [container, flags]
class: damaged
matrix:
  fault:
    kind-0x04: {at: 16, write: {u16: 0x04}, kind: unknown, code: unknown_kind}
    kind-0x10: {at: 16, write: {u16: 0x10}, kind: unknown, code: unknown_kind}
    kind-0x20: {at: 16, write: {u16: 0x20}, kind: unknown, code: unknown_kind}
    kind-0x200: {at: 16, write: {u16: 0x200}, kind: unknown, code: unknown_kind}
    flag-0x4000: {at: 56, write: {u64: 0x4011}, kind: cubin, code: unknown_flag}
    flag-bit-40: {at: 56, write: {u64: 0x10000000011}, kind: cubin, code: unknown_flag}
    obfuscated: {at: 56, write: {u64: 0x10011}, kind: cubin, code: obfuscated}
    two-hosts: {at: 56, write: {u64: 0x51}, kind: cubin, code: malformed_entry}
    identifier-outside: {at: 48, write: [{u32: 0x7000}, {u32: 4}], kind: cubin, code: malformed_entry}
    descriptor-outside: {at: 36, write: {u32: 0x7000}, kind: cubin, code: malformed_entry}
    version: {at: 18, write: {u16: 0x0201}, kind: cubin, code: malformed_entry}
    key-without-flag: {at: 64, write: {u64: 1}, kind: cubin, code: malformed_entry}
    other-number: {at: 44, write: {u32: 90}, kind: cubin, code: target_conflict}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: k.cubin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: k.cubin, arch: "80"}, {ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - patch: {input: k.fatbin, at: "${fault.at}", write: "${fault.write}", output: damaged.fatbin}
oracle_differs:
  - {field: objects.compression, reason: cuobjdump takes this flag for a codec. No pinned producer sets it., when: {fault: flag-0x4000}}
  - {field: objects.sha256, reason: cuobjdump ignores the flag and extracts the stored bytes., when: {fault: obfuscated}}
expect:
  objects:
    - {kind: "${fault.kind}", limitations: [{code: "${fault.code}"}]}
    - {kind: ptx, inspection: complete, kernels: [{name: k}]}
