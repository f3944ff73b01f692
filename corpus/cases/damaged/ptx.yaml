about: >
  PTX that ptxas rejects, because it breaks the grammar or uses a word that is not known. The text after a sound kernel
  could hide another. Each is here for ptxas to refuse, and as a fixture.
tags: [ptx, syntax]
class: damaged
matrix:
  fault:
    unclosed-comment: {text: "/* .entry lost() { ret; }", code: malformed_ptx, words: EOF}
    unclosed-string: {text: '.file 1 "a\"b"', code: malformed_ptx, words: syntax}
    stray-brace: {text: "}", code: malformed_ptx, words: syntax}
    cut-in-name: {text: .visible .entry, code: malformed_ptx, words: syntax}
    cut-in-list: {text: ".entry j(.param .u32 a, .param", code: malformed_ptx, words: syntax}
    cut-in-body: {text: ".entry j() { ret;", code: malformed_ptx, words: syntax}
    trailing-comma: {text: ".entry j(.param .u32 a,) { ret; }", code: malformed_ptx, words: syntax}
    unsized-array: {text: ".entry j(.param .b8 a[]) { ret; }", code: malformed_ptx, words: incomplete}
    two-dimensions: {text: ".entry j(.param .b8 a[2][3]) { ret; }", code: malformed_ptx, words: syntax}
    expression: {text: ".entry j(.param .b8 a[2*3]) { ret; }", code: malformed_ptx, words: syntax}
    name-range: {text: ".entry j(.param .u32 a<3>) { ret; }", code: malformed_ptx, words: syntax}
    late-target: {text: .target sm_90, code: malformed_ptx, words: syntax}
    second-version: {text: .version 8.7, code: malformed_ptx, words: syntax}
    preprocessor: {text: '#include "more.ptx"', code: malformed_ptx, words: syntax}
    unknown-type: {text: ".entry j(.param .u256 a) { ret; }", code: unknown_directive, words: syntax}
    unknown-kernel-directive: {text: ".entry j() .maxwarps 4 { ret; }", code: unknown_directive, words: syntax}
    unknown-module-directive: {text: ".kernel j() { ret; }", code: unknown_directive, words: syntax}
  side:
    ptxas: {step: {ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}}, refusal: "${fault.words}"}
    text: {step: {concat: {parts: k.ptx, output: damaged.ptx}}, refusal: null}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n${fault.text}\n"
steps: ["${side.step}"]
producer_refuses: ${side.refusal}
expect:
  objects: [{kind: ptx, limitations: [{code: "${fault.code}"}]}]
  coverage: {payloads: partial, kernels: partial}
