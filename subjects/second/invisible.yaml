# Faults that no valid file can show, and why. `cargo xtask plant` fails on any other survivor.
BankOneDigit: >-
  The producers use banks 0 to 4. ptxas refuses a definition in a numbered bank, and none of 8,668 shipped cubins has another.
EntryBitExact: >-
  PTX has no way to give a kernel a visibility, so st_other is 0x10 from all 17 releases, from nvlink, and in 8,668 shipped cubins.
