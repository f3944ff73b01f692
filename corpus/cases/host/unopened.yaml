about: An archive or a compression format that is recognised and not opened may hold anything.
tags: [host, zip]
class: unspecified
matrix:
  format:
    7z: 37 7a bc af 27 1c 00 04
    rpm: ed ab ee db 03 00 00 00
    lz4: 04 22 4d 18 64 40 a7
    squashfs: 68 73 71 73 02 00 00 00
  place:
    alone: {output: {concat: {parts: packed, output: k.packed}}}
    in-a-wheel: {output: {zip: {members: [packed], output: k.whl}}}
files:
  packed: [{hex: "${format}"}, "what follows the signature is not looked at"]
steps:
  - ${place.output}
expect:
  objects: []
  limitations: [{code: unopened_member}]
