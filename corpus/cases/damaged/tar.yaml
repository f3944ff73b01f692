about: A tar archive with one fault after its first member. Whatever is left of the second is still found.
tags: [host, tar]
class: damaged
matrix:
  fault:
    checksum:
      step: {patch: {input: k.tar, at: {find: second.fatbin}, write: S, output: damaged.tar}}
      second: [{kind: ptx, location: {declared: false}, kernels: [{name: k}]}]
      code: unreadable_member
    cut-between-members:
      step: {truncate: {input: k.tar, at: {find: second.fatbin}, output: damaged.tar}}
      second: []
      code: unreadable_member
    cut-after-a-header:
      step: {truncate: {input: k.tar, at: {find: second.fatbin, offset: 512}, output: damaged.tar}}
      second: []
      code: unreadable_member
    after-the-end:
      step: {concat: {parts: [k.tar, k.fatbin], output: damaged.tar}}
      second: [{kind: ptx, location: {members: [second.fatbin]}}, {kind: ptx, location: {declared: false}, kernels: [{name: k}]}]
      code: unaccounted_bytes
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - tar: {members: [{name: first.fatbin, file: k.fatbin}, {name: second.fatbin, file: k.fatbin}], output: k.tar}
  - ${fault.step}
expect:
  objects: [{kind: ptx, location: {members: [first.fatbin]}, kernels: [{name: k}]}, "${fault.second}"]
  limitations: [{code: "${fault.code}"}]
