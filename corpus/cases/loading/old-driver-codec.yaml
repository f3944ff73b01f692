about: A sound fatbinary is an "invalid image" to drivers before R550 if it uses zstd. With LZ4 it loads.
origin: ollama/ollama#12258
tags: [loading, compression]
matrix:
  codec:
    lz4: {mode: speed, verdict: cubin, error: null}
    zstd: {mode: size, verdict: fails, error: 200}
files:
  k.ptx: ".version 8.8\n.target sm_86\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - ptxas: {version: "12.9.86", input: k.ptx, arch: sm_86, output: k.cubin}
  - nvfatbin: {version: "12.9.82", options: [-compress-all, "-compress-mode=${codec.mode}"], add: [{cubin: k.cubin, arch: "86"}], output: k.fatbin}
differ_only_in: [objects.compression]
loads:
  - {gpu: 8.6, driver: 535, verdict: "${codec.verdict}", error: "${codec.error}"}
  - {gpu: 8.6, driver: 550, verdict: cubin}
expect:
  objects: [{kind: cubin, target: sm_86, compression: "${codec}"}]
