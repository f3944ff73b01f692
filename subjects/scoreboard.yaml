# The readers that `cargo xtask scoreboard` runs. See docs/scoreboard.md.

- name: fatconf
  source: analyser

# The build for Linux reads no Windows files. It declares no fields, since it gives kernels for cubins and none for PTX.
- name: cuobjdump
  source: oracle
  supports:
    inputs: [fatbin, cubin, elf, archive]
    declared_only: true

- name: cubloaty
  source: pip
  supports:
    inputs: [fatbin, cubin, elf, archive]
    kinds: [ptx, cubin, lto_ir]
    fields: [objects.kind, objects.compression, objects.target, objects.kernels.name]
  faults:
    - about: Drops the `a` of a bare sm_90a cubin from ptxas 12.9
      fixture: target/ptxas-12-abi7/90a
      result: wrong
      evidence: expected "sm_90a", found "sm_90"
    - about: Drops the `a` of a bare sm_100a cubin from ptxas 12.9
      fixture: target/ptxas-12-abi8/100/a
      result: wrong
      evidence: expected "sm_100a", found "sm_100"

- name: cudabom
  source: pip
  supports:
    inputs: [fatbin, cubin, ptx, elf, archive, zip]
    kinds: [ptx, cubin]
    fields: [objects.kind, objects.compression, objects.target]
  faults:
    - about: Calls an LZ4 entry uncompressed
      fixture: parameters/packed/lz4
      result: wrong
      evidence: expected "lz4", found "none"
    - about: Calls a zstd entry uncompressed
      fixture: parameters/packed/zstd
      result: wrong
      evidence: expected "zstd", found "none"
    - about: Loses `a`
      fixture: target/spelling/sm/90a
      result: wrong
      evidence: expected "sm_90a", found "sm_90"
    - about: Loses `f`
      fixture: target/family/12.9.86/fatbin
      result: wrong
      evidence: expected "sm_120f", found "sm_120"
    - about: Misses a bare cubin
      fixture: container/standalone/cubin
      result: wrong
      evidence: 'objects.0: missing'

- name: fatbinary
  source: cargo
  supports:
    inputs: [fatbin]
    fields:
      - objects.kind
      - objects.compression
      - objects.target
      - objects.header.code_version
      - objects.header.identifier
      - objects.header.options
      - objects.header.host
      - objects.header.address_bits
      - objects.header.debug
      - objects.sha256
  faults:
    - about: Returns a raw zstd frame as decompressed
      fixture: parameters/packed/zstd
      result: wrong
      evidence: objects.0.sha256
    - about: Loses `a`
      fixture: target/spelling/sm/90a
      result: wrong
      evidence: expected "sm_90a", found "sm_90"
    - about: Loses `f`
      fixture: target/family/12.9.86/fatbin
      result: wrong
      evidence: expected "sm_120f", found "sm_120"

- name: cuda_parsers
  source: cargo
  supports:
    inputs: [fatbin, cubin]
    kinds: [cubin]
    fields:
      - objects.kind
      - objects.kernels.name
      - objects.kernels.parameter_count
      - objects.kernels.parameters.ordinal
      - objects.kernels.parameters.offset
      - objects.kernels.parameters.size
  faults:
    - about: Fails on attribute 0x45
      fixture: parameters/size/12.9.86/20000
      result: refused
      evidence: variant id = 69 on
    - about: Fails on attribute 0x50
      fixture: target/family/12.9.86/cubin
      result: refused
      evidence: variant id = 80 on
    - about: Fails on attribute 0x66
      fixture: parameters/size/13.4.92/16
      result: refused
      evidence: variant id = 102 on
    - about: Panics on zstd
      fixture: parameters/packed/zstd
      result: crash
      evidence: Decompression failed

# Debian's llvm-19.
- name: llvm-readobj
  source: {llvm: 19}
  batch: true
  supports:
    inputs: [cubin]
    fields: [objects.kind, objects.target, objects.cubin.abi, objects.cubin.elf_bits, objects.kernels.name, objects.kernels.linkage]
  faults:
    - about: Drops the `a` of sm_90a
      fixture: target/ptxas-12-abi7/90a
      result: wrong
      evidence: expected "sm_90a", found "sm_90"

# It declares no fields, since the adapter loads only the first kernels of a large cubin.
- name: tinygrad
  source: pip
  batch: true
  supports:
    inputs: [cubin]
  faults:
    - about: Takes an unbounded stack for 4,294,967,295 bytes
      fixture: resources/recursion/11.8.89
      result: wrong
      evidence: found 4294967295
