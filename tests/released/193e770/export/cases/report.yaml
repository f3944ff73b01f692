about: A binary that came with a report.
origin: example/reader#1
tags:
- attached
class: valid
attached:
  file: report.cubin
  sha256: 3391fde94906ce5c33f72986b75e25d88bec2098c5b4bba94257060155fdb620
drafted_from: cuobjdump 13.4.92
expect:
  objects:
  - kind: cubin
    target: sm_80
    payload_target: sm_80
    kernels:
    - name: alone
      parameter_bytes: 4
      parameter_count: 1
      parameters:
      - ordinal: 0
        offset: 0
        size: 4
        record: v1
