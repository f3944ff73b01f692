about: A reader has to stop somewhere in archives within archives, and must say that it did.
tags: [host, zip, limits]
class: unspecified
files:
  inner.zip: ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry deep() { ret; }\n"
steps: {repeat: 40, item: {zip: {method: stored, members: [inner.zip], output: inner.zip}}}
expect:
  limitations: [{code: limit_exceeded}]
