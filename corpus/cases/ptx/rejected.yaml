about: >
  Declarations that ptxas rejects for their meaning. A reader need not check as much, but must survive them. Each is here
  twice: once for ptxas to refuse, and once as a fixture.
tags: [ptx, refusal]
class: unspecified
matrix:
  fault:
    duplicate: {text: ".entry k() { ret; }\n.entry k() { ret; }", words: Duplicate}
    external-with-body: {text: ".extern .entry k() { ret; }", words: conflicts}
    never-defined: {text: ".visible .entry k();", words: Unresolved}
    two-linkages: {text: ".visible .weak .entry k() { ret; }", words: syntax}
    both-thread-bounds: {text: ".entry k() .maxntid 32 .reqntid 32 { ret; }", words: Conflicting}
    maxnctapersm: {text: ".entry k() .maxnctapersm 2 { ret; }", words: Deprecated}
    underscore-name: {text: ".entry _() { ret; }", words: syntax}
    predicate: {text: ".entry k(.param .pred a) { ret; }", words: Predicate}
    packed-halves: {text: ".entry k(.param .f16x2 a) { ret; }", words: cannot be allocated}
    register: {text: ".entry k(.reg .u32 a) { ret; }", words: state space}
    lone-vector: {text: ".entry k(.param .v2 .u32 a) { ret; }", words: cannot be allocated}
    empty-array: {text: ".entry k(.param .b8 a[0]) { ret; }", words: incomplete}
    align-3: {text: ".entry k(.param .align 3 .b8 a[3]) { ret; }", words: power of two}
    sampler-in-unified-mode: {text: ".entry k(.param .samplerref a) { ret; }", words: texmode_unified}
  side:
    ptxas: {step: {ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}}, refusal: "${fault.words}"}
    text: {step: {concat: {parts: k.ptx, output: fixture.ptx}}, refusal: null}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n${fault.text}\n"
steps: ["${side.step}"]
producer_refuses: ${side.refusal}
# The header is sound, whatever a reader makes of the rest.
expect:
  objects: [{kind: ptx, payload_target: sm_80, ptx: {version: {major: 8, minor: 8}, address_size: 64, target_options: []}}]
