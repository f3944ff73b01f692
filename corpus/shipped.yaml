# Real wheels for `cargo xtask shipped`. They are fetched on demand and never committed.
#
# `expect` holds counts that were taken with cuobjdump or a separate walk, never from the analyser.
# They are summed over the wheel's files whose path ends in `file`, or over all of them.
# Any limitation fails the run, unless `allow` gives its code, the number of objects and the reason.
schema: 1
wheels:
  - name: nvjpeg
    about: CUDA 13, for every current target.
    whole: true
    small: true
    pin:
      package: nvidia-nvjpeg
      version: "13.2.3.58"
      file: nvidia_nvjpeg-13.2.3.58-py3-none-manylinux2014_x86_64.manylinux_2_17_x86_64.whl
      sha256: 552b30b11ac8e2bbfb18fd8de31e48756188ebf9b84a8c342a88f07f81a6cdf1
    expect:
      - declared: {cubins: 121, ptx: 10, cubin_kernels: 2750}

  - name: nvjpeg-cu12
    about: Both ELF ABIs in one library.
    small: true
    pin:
      package: nvidia-nvjpeg-cu12
      version: "12.4.0.76"
      file: nvidia_nvjpeg_cu12-12.4.0.76-py3-none-manylinux2014_x86_64.manylinux_2_17_x86_64.whl
      sha256: 3888f10b32fbd58e80166c48e01073732d752fa5f167b7cb5b9615f1c6375a20

  - name: nvjpeg-cu11
    about: Entries for sm_35, which make cuobjdump refuse the whole library.
    small: true
    pin:
      package: nvidia-nvjpeg-cu11
      version: "11.9.0.86"
      file: nvidia_nvjpeg_cu11-11.9.0.86-py3-none-manylinux2014_x86_64.whl
      sha256: 124e204cb7520b9ec7456d879ef96f80a7821c3c64b0e6c89d70d84825036b3c
    expect:
      - declared: {cubins: 108, ptx: 8}

  - name: nvjpeg-windows
    about: A DLL, in which cuobjdump sees no device code.
    small: true
    pin:
      package: nvidia-nvjpeg
      version: "13.3.2.43"
      file: nvidia_nvjpeg-13.3.2.43-py3-none-win_amd64.whl
      sha256: 5c6486662a9006535b86550c9b33d25f23ca912eb41e191d113cea04ba33faea
    expect:
      - declared: {cubins: 100, ptx: 10}

  - name: nvjpeg-aarch64
    about: An AArch64 library, with zeros between its containers.
    small: true
    pin:
      package: nvidia-nvjpeg
      version: "13.3.2.43"
      file: nvidia_nvjpeg-13.3.2.43-py3-none-manylinux2014_aarch64.manylinux_2_17_aarch64.whl
      sha256: 3846e2e5d38487fd94cb870d0a9a865782bf9b54cade15467defcf51dc68cc2e

  - name: bitsandbytes
    about: One source, built by seven toolkits. cuobjdump refuses six cubins of the 12.1 build, whose `sh_link` misses the symbol table.
    whole: true
    pin:
      package: bitsandbytes
      version: "0.50.2"
      file: bitsandbytes-0.50.2-py3-none-manylinux_2_24_x86_64.whl
      sha256: 55348a9a4a21bfd99cf8c7b32fe67b4030ae5c2a05738e03c1747f65fa6ec283

  - name: cupy
    about: Extension modules among many files without GPU code.
    whole: true
    pin:
      package: cupy-cuda12x
      version: "14.2.0"
      file: cupy_cuda12x-14.2.0-cp311-cp311-manylinux2014_x86_64.whl
      sha256: 5fe2366cc5c61a7ee4a527ce1e8951cb89092d0fb0b5830623cf114d1942c585

  - name: curand
    about: Cubins of many megabytes.
    whole: true
    pin:
      package: nvidia-curand
      version: "10.4.4.72"
      file: nvidia_curand-10.4.4.72-py3-none-manylinux_2_27_x86_64.whl
      sha256: 25c3457ae7a224fdd484dab90b0fc5dc0e842fab5db3012afa4a5bd2af4eb7e5

  - name: nccl
    about: Relocatable code beside linked code.
    pin:
      package: nvidia-nccl-cu12
      version: "2.32.3"
      file: nvidia_nccl_cu12-2.32.3-py3-none-manylinux_2_27_x86_64.whl
      sha256: bb94b2348e4861d5e8aa00b36c3d12d9bdf9c6369b82cbb723de0b582280a21c
    expect:
      - file: libnccl.so.2
        declared: {cubins: 1315, ptx: 183}
    allow:
      - code: opaque_payload
        count: 1
        reason: libnccl_device.ltoir is LTO-IR.
      - code: unopened_member
        count: 1
        reason: libnccl_device.bc is LLVM bitcode for the GPU.

  - name: cublas
    about: Hidden containers and bare zstd cubins, where V2 parameter records ship.
    pin:
      package: nvidia-cublas
      version: "13.10.0.20"
      file: nvidia_cublas-13.10.0.20-py3-none-manylinux1_x86_64.manylinux_2_5_x86_64.whl
      sha256: dcc6d63884c53d07e267ce7e6feac17b2538cebaafec5db865736c3e28e4dc84
    expect:
      - file: libcublasLt.so.13
        declared: {cubins: 5367, ptx: 299}
        hidden: {containers: 299, bare_cubins: 409}
    allow:
      - code: undetermined_offset
        count: 2
        reason: One PTX entry in each library has parameters aligned to 64 or 128, whose offsets depend on the GPU.

  - name: cublas-cu12
    about: The largest library, with both codecs.
    pin:
      package: nvidia-cublas-cu12
      version: "12.9.1.4"
      file: nvidia_cublas_cu12-12.9.1.4-py3-none-manylinux_2_27_x86_64.whl
      sha256: 453611eb21a7c1f2c2156ed9f3a45b691deda0440ec550860290dc901af5b4c2
    expect:
      - file: libcublasLt.so.12
        declared: {cubins: 5839, ptx: 130}
        hidden: {containers: 469, bare_cubins: 405}
