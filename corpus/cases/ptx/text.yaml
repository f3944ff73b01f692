about: One module, written in each way that ptxas accepts. Only a tokeniser finds the same kernel in all of them.
tags: [ptx, syntax]
matrix:
  text:
    plain: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u64 a) { ret; }\n"
    one-line: ".version 8.8 .target sm_80 .address_size 64 .visible .entry k(.param .u64 a) { ret; }"
    crlf: ".version 8.8\r\n.target sm_80\r\n.address_size 64\r\n.visible .entry k(.param .u64 a) { ret; }\r\n"
    cr: ".version 8.8\r.target sm_80\r.address_size 64\r.visible .entry k(.param .u64 a) { ret; }\r"
    form-feed: ".version 8.8\f.target sm_80\f.address_size 64\f.visible\t.entry\tk(.param .u64 a)\f{ ret; }"
    token-a-line: ".version 8.8\n.target\nsm_80\n.address_size\n64\n.visible\n.entry\nk\n(\n.param\n.u64\na\n)\n{\nret;\n}\n"
    no-blanks: ".version 8.8\n.target sm_80\n.address_size 64\n.visible.entry k(.param.u64 a){ret;}"
    comments-as-blanks: ".version 8.8\n.target/**/sm_80\n.address_size 64\n.visible/*,*/.entry/*(*/k(/*)*/.param .u64//\na){ret;}"
    leading-comments: "// .version 7.0\n/* .target sm_50 */\n\n.version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u64 a) { ret; }\n"
    padded-version: ".version 08.08\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u64 a) { ret; }\n"
    hex-address-size: ".version 8.8\n.target sm_80\n.address_size 0x40\n.visible .entry k(.param .u64 a) { ret; }\n"
files:
  k.ptx: ${text}
steps:
  - ptxas: {version: "13.4.92", input: k.ptx, arch: sm_80, output: accepted.cubin}
  - concat: {parts: k.ptx, output: fixture.ptx}
expect:
  objects:
    - kind: ptx
      target: sm_80
      ptx: {version: {major: 8, minor: 8}, address_size: 64}
      kernels: [{name: k, linkage: global, parameters: [{offset: 0, size: 8, record: ptx}]}]
