about: In a data section too, text that is not understood makes the report partial. It is not taken for the module's end.
tags: [hidden, host, ptx]
class: damaged
matrix:
  text:
    directive-last: {text: ".futuristic 3;", code: unknown_directive, functions: []}
    directive-before-function: {text: ".futuristic 3;\n.func f() { ret; }", code: unknown_directive, functions: [{name: f}]}
    word-before-function: {text: "futuristic;\n.func f() { ret; }", code: malformed_ptx, functions: [{name: f}]}
    control-before-function: {text: "\x01\n.func f() { ret; }", code: malformed_ptx, functions: [{name: f}]}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n${text.text}\n\0"
steps:
  - elf: {sections: [{name: .rodata, parts: [k.ptx]}], output: program.so}
expect:
  objects:
    - kind: ptx
      location: {declared: false}
      limitations: [{code: "${text.code}"}]
      kernels: [{name: k}]
      functions: ${text.functions}
