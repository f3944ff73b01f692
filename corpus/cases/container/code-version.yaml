about: The code version is stored minor first. nvFatbin takes it from the first `.version` that it sees, even in a comment.
tags: [container, header]
matrix:
  first-line:
    empty: {text: "", major: 8, minor: 7}
    comment: {text: // .version 7.1, major: 7, minor: 1}
    two-digits: {text: // .version 10.12, major: 10, minor: 1}
files:
  k.ptx: "${first-line.text}\n.version 8.7\n.target sm_80\n.address_size 64\n.visible .entry versioned() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", options: [-compress=false], add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
differ_only_in: [objects.header.code_version]
expect:
  objects:
    - kind: ptx
      header: {code_version: {major: "${first-line.major}", minor: "${first-line.minor}"}}
      ptx: {version: {major: 8, minor: 7}}
