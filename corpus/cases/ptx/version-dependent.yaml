about: Text on which the versions of ptxas disagree.
tags: [ptx, syntax, refusal]
matrix:
  rule:
    trailing-nul-12: {ptxas: "12.9.86", text: "\0", refusal: null}
    trailing-nul-13: {ptxas: "13.4.92", text: "\0", refusal: Unexpected EOF}
    utf8-comment-12: {ptxas: "12.9.86", text: // é, refusal: non-ASCII}
    utf8-comment-11: {ptxas: "11.8.89", text: // é, refusal: null}
    b128-11: {ptxas: "11.8.89", text: ".entry j(.param .b128 a) { ret; }", refusal: b128}
    pointee-align-11: {ptxas: "11.8.89", text: ".entry j(.param .u64 .align 8 a) { ret; }", refusal: align}
files:
  k.ptx: ".version 7.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n${rule.text}"
steps:
  - ptxas: {version: "${rule.ptxas}", input: k.ptx, arch: sm_80, output: accepted.cubin}
  - concat: {parts: k.ptx, output: fixture.ptx}
producer_refuses: ${rule.refusal}
expect:
  objects: [{kind: ptx, kernels: [{name: k}]}]
