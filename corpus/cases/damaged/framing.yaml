about: The second of two containers has a size or version that cannot be right. Every entry that is intact is still read.
tags: [container]
class: damaged
matrix:
  fault:
    container-version: {at: 4, write: {u16: 2}, code: malformed_container, readable: 2}
    container-header-size: {at: 6, write: {u16: 0}, code: malformed_container, readable: 2}
    container-size-huge: {at: 8, write: {u64: 0xfffffffffffffff8}, code: truncated, readable: 2}
    container-size-zero: {at: 8, write: {u64: 0}, code: unaccounted_bytes, readable: 2}
    entry-header-size-zero: {at: 20, write: {u32: 0}, code: malformed_entry, readable: 1}
    magic: {at: 0, write: {u32: 0xba55ed51}, code: unaccounted_bytes, readable: 2}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - patch: {input: k.fatbin, at: "${fault.at}", write: "${fault.write}", output: second.fatbin}
  - concat: {parts: [k.fatbin, second.fatbin], output: damaged.fatbin}
oracle_differs:
  - {field: objects, reason: cuobjdump lists an entry whose header says that it has no size., when: {fault: entry-header-size-zero}}
expect:
  objects: {repeat: "${fault.readable}", item: {kind: ptx, kernels: [{name: k}]}}
  limitations: [{code: "${fault.code}"}]
  coverage: {payloads: partial, kernels: partial}
