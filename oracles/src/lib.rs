//! Runs cuobjdump and turns its text into facts.
