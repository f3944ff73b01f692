about: A cubin's data holds a container's header. A reader that searches for magic numbers must not end the entry there.
tags: [container]
matrix:
  first: [80, 81]  # 80 completes the magic number, and 81 is the control.
files:
  k.ptx: |
    .version 8.8
    .target sm_80
    .address_size 64
    .visible .global .align 8 .b8 data[16] = {${first}, 237, 85, 186, 1, 0, 16, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    .visible .entry k() { ret; }
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}
  - nvfatbin: {version: "13.4.92", options: ["-compress=false"], add: [{cubin: k.cubin, arch: "80"}], output: k.fatbin}
expect:
  objects: [{kind: cubin, compression: none, cubin: {global_bytes: 16}, kernels: [{name: k}]}]
  coverage: {payloads: complete, kernels: complete}
