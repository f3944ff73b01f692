about: A compressed entry whose data or sizes are wrong. A reader must not trust a size, or use what did unpack.
tags: [container, compression]
class: damaged
matrix:
  codec: {lz4: {mode: speed, other: 0x8011}, zstd: {mode: size, other: 0x2011}}
  fault:
    data: {at: 80, write: {hex: ff ff ff ff ff ff ff ff}, limitations: [{code: decompression_failed}]}
    other-codec: {at: 56, write: {u64: "${codec.other}"}, limitations: [{code: decompression_failed}]}
    unknown-codec: {at: 56, write: {u64: 0x1000000011}, limitations: [{code: unknown_flag}]}
    no-codec: {at: 56, write: {u64: 0x11}, limitations: [{code: malformed_entry}]}
    packed-size-short: {at: 32, write: {u32: 100}, limitations: [{code: unaccounted_bytes}, {code: decompression_failed}]}
    packed-size-outside: {at: 32, write: {u32: 0x7000}, limitations: [{code: malformed_entry}]}
    unpacked-size-short: {at: 72, write: {u64: 100}, limitations: [{code: decompression_failed}]}
    unpacked-size-long: {at: 72, write: {u64: 0x7000}, limitations: [{code: decompression_failed}]}
    unpacked-size-exabyte: {at: 72, write: {u64: 0x1000000000000000}, limitations: [{code: limit_exceeded}]}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: k.cubin}
  - nvfatbin:
      version: "13.4.92"
      options: [-compress-all, "-compress-mode=${codec.mode}"]
      add: [{cubin: k.cubin, arch: "80"}, {ptx: k.ptx, arch: "80"}]
      output: k.fatbin
  - patch: {input: k.fatbin, at: "${fault.at}", write: "${fault.write}", output: damaged.fatbin}
expect:
  objects:
    - {kind: cubin, target: sm_80, limitations: "${fault.limitations}", kernels: null}
    - {kind: ptx, inspection: complete, kernels: [{name: k}]}
