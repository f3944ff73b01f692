about: A cubin with a V2 parameter reads the same under each codec. Drivers before R550 cannot unpack zstd.
origin: ollama/ollama#12258
tags: [parameters, compression]
matrix:
  codec:
    none: {options: ["-compress=false"]}
    lz4: {options: ["-compress-all", "-compress-mode=speed"]}
    zstd: {options: ["-compress-all", "-compress-mode=size"]}
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .entry k(.param .align 4 .b8 blob[20000]) { ret; }
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_80, output: k.cubin}
  - nvfatbin:
      version: "13.4.92"
      options: ["-64", "${codec.options}"]
      add: [{cubin: k.cubin, arch: "80", id: k}]
      output: k.fatbin
differ_only_in: [objects.compression]
expect:
  objects:
    - kind: cubin
      compression: ${codec}
      target: sm_80
      target_consistency: consistent
      kernels:
        - name: k
          parameter_bytes: 20000
          parameters: [{ordinal: 0, offset: 0, size: 20000, record: v2}]
  coverage: {payloads: complete, kernels: complete}
