about: >
  Long comments, strings, initialisers and runs of blanks. A reader that gives up inside one finds a kernel that is not
  there, or loses the one after it.
tags: [values, ptx, syntax]
matrix:
  long:
    preamble: {first: {repeat: {count: "${count}", text: "// x\n"}}, then: ""}
    line-comment: {first: "", then: ["//", "${count.text}", " .entry no() { ret; }\n"]}
    block-comment: {first: "", then: ["/*", "${count.text}", "\n.entry no() { ret; } */\n"]}
    string: {first: "", then: ['.file 1 "', "${count.text}", " .entry no() { ret; }\"\n"]}
    initialiser: {first: "", then: [".global .b8 table[] = {", {repeat: {count: "${count}", text: "1,"}}, "2}; "]}
    blanks: {first: "", then: {repeat: {count: "${count}", text: " "}}}
  count:
    300: {text: {repeat: {count: 300, text: x}}}
    70000: {text: {repeat: {count: 70000, text: x}}}
files:
  k.ptx: ["${long.first}", ".version 8.8\n.target sm_80\n.address_size 64\n", "${long.then}", ".visible .entry k(.param .u32 n) { ret; }\n"]
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: accepted.cubin}
  - concat: {parts: k.ptx, output: fixture.ptx}
expect:
  objects: [{kind: ptx, target: sm_80, kernels: [{name: k, linkage: global, parameters: [{offset: 0, size: 4}]}]}]
