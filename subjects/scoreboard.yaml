# The readers that `cargo xtask scoreboard` runs. See docs/scoreboard.md.

- name: fatconf
  source: analyser

# It declares no fields, since it gives kernels for cubins and none for PTX.
- name: cuobjdump
  source: oracle
  supports:
    inputs: [fatbin, cubin, elf, pe, coff, archive]
    declared_only: true

- name: cubloaty
  source: pip
  supports:
    inputs: [fatbin, cubin, elf, archive]
    fields: [objects.kind, objects.compression, objects.target, objects.kernels.name]

- name: cudabom
  source: pip
  supports:
    inputs: [fatbin, cubin, ptx, elf, pe, archive, zip]
    fields: [objects.kind, objects.compression, objects.target]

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
