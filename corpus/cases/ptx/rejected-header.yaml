about: Headers that ptxas rejects, and that a reader must survive. Each is here for ptxas to refuse, and as a fixture.
tags: [ptx, refusal]
class: unspecified
matrix:
  header:
    byte-order-mark: {text: "\uFEFF.version 8.8\n.target sm_80", words: non-ASCII, target: sm_80}
    unknown-version: {text: ".version 7.9\n.target sm_80", words: Unsupported .version, target: sm_80}
    version-too-old: {text: ".version 6.0\n.target sm_80", words: does not support, target: sm_80}
    version-on-next-line: {text: ".version\n8.8\n.target sm_80", words: Missing .version, target: sm_80}
    target-first: {text: ".target sm_80\n.version 8.8", words: Missing .version, target: sm_80}
    unknown-target: {text: ".version 8.8\n.target sm_74", words: Unsupported .target, target: sm_74}
    option-first: {text: ".version 8.8\n.target texmode_unified, sm_80", words: not defined, target: sm_80}
    both-texture-modes: {text: ".version 8.8\n.target sm_80, texmode_unified, texmode_independent", words: Conflicting, target: sm_80}
    debug-without-information: {text: ".version 8.8\n.target sm_80, debug", words: Debug information, target: sm_80}
    body-parameter-in-1.4: {text: ".version 1.4\n.target sm_13\n.entry j { .param .u32 a; exit; }", words: parameter list, target: sm_13}
    list-in-1.3: {text: ".version 1.3\n.target sm_13\n.entry j(.param .u32 a) { exit; }", words: 1.4 or later, target: sm_13}
  side:
    ptxas: {step: {ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: k.cubin}}, refusal: "${header.words}"}
    text: {step: {concat: {parts: k.ptx, output: fixture.ptx}}, refusal: null}
files:
  k.ptx: "${header.text}\n.entry k { exit; }\n"
steps: ["${side.step}"]
producer_refuses: ${side.refusal}
expect:
  input: {format: ptx}
  objects: [{kind: ptx, payload_target: "${header.target}"}]
