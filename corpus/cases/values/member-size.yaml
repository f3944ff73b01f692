about: A member that passes a width, with another after it. The largest is an archive inside a wheel, where its zeros take no room.
tags: [values, host, large]
matrix:
  size:
    1048576: {last: {concat: {parts: libk.a, output: fixture.a}}, outer: []}
    16777216: {last: {zip: {members: [libk.a], output: k.whl}}, outer: [libk.a]}
files:
  k.ptx: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k(.param .u32 n) { ret; }\n"
steps:
  - nvfatbin: {version: "13.4.92", add: [{ptx: k.ptx, arch: "80"}], output: k.fatbin}
  - elf: {type: object, sections: [{name: .data, parts: {zeros: "${size}"}}, {name: .nv_fatbin, parts: k.fatbin}], output: large.o}
  - elf: {type: object, sections: [{name: .nv_fatbin, parts: k.fatbin}], output: after.o}
  - ar: {members: [large.o, after.o], output: libk.a}
  - ${size.last}
expect:
  objects:
    - {kind: ptx, location: {members: ["${size.outer}", large.o]}, kernels: [{name: k, parameter_bytes: 4}]}
    - {kind: ptx, location: {members: ["${size.outer}", after.o]}, kernels: [{name: k, parameter_bytes: 4}]}
