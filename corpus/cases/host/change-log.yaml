about: A compressed member that is no GPU code leaves the report complete.
tags: [host, zip, stream, empty]
files:
  changelog: {repeat: {count: 50, text: "Release {i} fixes a fault.\n"}}
steps:
  - gzip: {input: changelog, output: changelog.gz}
  - zip: {members: [changelog.gz], output: k.whl}
expect:
  objects: []
  limitations: []
