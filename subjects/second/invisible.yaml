# Faults that no valid file can show, and why. `cargo xtask plant` fails on any other survivor.
{}
