about: A thin archive names its members and does not hold them. Alone, it cannot be said to have no GPU code.
tags: [host, archive]
class: unspecified
files:
  libk.a: "!<thin>\nabsent.o/       0           0     0     644     1000      `\n"
steps:
  - concat: {parts: libk.a, output: fixture.a}
expect:
  objects: []
  limitations: [{code: unreadable_member}]
