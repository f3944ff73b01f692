schema: 1
failures:
  compiler/nvrtc-ptx/debug:
    result: refused
    reason: cannot read it
  compiler/nvrtc-ptx/line-information:
    result: refused
    reason: cannot read it
  compiler/nvrtc-ptx/with-nul:
    result: refused
    reason: cannot read it
  container/lone-member/fatbinary:
    result: refused
    reason: cannot read it
  container/lone-member/nvfatbin:
    result: refused
    reason: cannot read it
  container/several/after:
    result: refused
    reason: cannot read it
  container/several/between:
    result: refused
    reason: cannot read it
  container/several/none:
    result: refused
    reason: cannot read it
  hidden/ptx-text/c-strings:
    result: refused
    reason: cannot read it
  hidden/ptx-text/rust-strings:
    result: refused
    reason: cannot read it
  host/nested:
    result: refused
    reason: cannot read it
  host/text-member:
    result: refused
    reason: cannot read it
  kinds/relocatable-ptx/fatbinary:
    result: refused
    reason: cannot read it
  kinds/relocatable-ptx/nvfatbin:
    result: refused
    reason: cannot read it
  loading/dll-for-another-gpu:
    result: refused
    reason: cannot read it
  parameters/reference-between:
    result: refused
    reason: cannot read it
  report:
    result: refused
    reason: cannot read it
  resources/register-limit/255:
    result: refused
    reason: cannot read it
  resources/register-limit/64:
    result: refused
    reason: cannot read it
  resources/texture-use/sm_80:
    result: refused
    reason: cannot read it
  resources/texture-use/sm_90:
    result: refused
    reason: cannot read it
  target/conflict/80:
    result: refused
    reason: cannot read it
  target/conflict/90:
    result: refused
    reason: cannot read it
  target/synonym/compute_80:
    result: refused
    reason: cannot read it
  target/synonym/sm_80:
    result: refused
    reason: cannot read it
