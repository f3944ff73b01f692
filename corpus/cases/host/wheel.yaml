about: GPU code inside a library inside a wheel, for a family of GPUs.
origin: flashinfer-ai/flashinfer#3294
tags: [host, zip, loading]
matrix:
  method: [deflated, stored]
files:
  k.ptx: ".version 8.8\n.target sm_120f\n.address_size 64\n.visible .entry k() { ret; }\n"
  __init__.py: "# No GPU code here.\n"
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_120f, output: k.cubin}
  - nvfatbin: {version: "13.4.92", add: [{cubin: k.cubin, arch: 120f}], output: k.fatbin}
  - elf: {sections: [{name: .nv_fatbin, parts: k.fatbin}], output: libk.so}
  - zip: {method: "${method}", members: [{name: pkg/__init__.py, file: __init__.py}, {name: pkg/lib/libk.so, file: libk.so}], output: pkg.whl}
loads:
  - {gpu: 12.1, driver: 580, verdict: cubin}
  - {gpu: 12.0, driver: 580, verdict: cubin}
  - {gpu: 10.0, driver: 580, verdict: fails, error: 209}
expect:
  input: {format: zip}
  objects:
    - {kind: cubin, target: sm_120f, location: {members: [pkg/lib/libk.so], section: .nv_fatbin, declared: true}, kernels: [{name: k}]}
