//! A digest of a PTX kernel's body that depends on nothing outside it.
//!
//! nvcc numbers labels through the whole module, so one new kernel changes the text of all that
//! follow. Packing removes comments and indentation.

use std::collections::HashMap;

use crate::analyser::{ptx_outline, ptx_tokens, sha256};
use crate::triage::symbols::identity;

/// How the names begin that nvcc numbers.
const NUMBERED: [&[u8]; 3] = [b"$L__", b"__local_depot", b"prototype_"];
/// A name that nvcc made from a path has a marker and two hashes, so it is longer than this.
const LONGEST_PLAIN_TOKEN: usize = 12;

/// One digest for each kernel, in source order.
pub(super) fn body_digests(text: &[u8]) -> impl Iterator<Item = String> {
    let kernels = ptx_outline(text).into_iter().filter(|f| f.is_kernel);
    kernels.map(|kernel| body_digest(&text[kernel.span]))
}

fn body_digest(kernel: impl AsRef<[u8]>) -> String {
    let mut body = Vec::with_capacity(kernel.as_ref().len());
    let mut numbered = HashMap::new();
    for token in ptx_tokens(kernel.as_ref()).skip_while(|&token| token != b"{") {
        if NUMBERED.iter().any(|start| token.starts_with(start)) {
            let next = numbered.len();
            body.extend(format!("#{}", numbered.entry(token).or_insert(next)).bytes());
        } else if token.len() > LONGEST_PLAIN_TOKEN
            && let Ok(name) = str::from_utf8(token)
        {
            body.extend(identity(name).bytes());
        } else {
            body.extend(token);
        }
        body.push(b' ');
    }
    sha256(&body)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOOP: &str = ".entry k() {\n$L__BB0_1: @%p1 bra $L__BB0_2; $L__BB0_2: ret; }";

    #[test]
    fn numbering_comments_and_spacing_make_no_difference() {
        let moved = LOOP
            .replace("BB0", "BB7")
            .replace("; ", "; // a\n\t/* b */");
        assert_eq!(body_digest(LOOP), body_digest(moved));
    }

    #[test]
    fn a_carriage_return_ends_no_comment() {
        let with = |text| body_digest(format!(".entry k() {{ // a\r{text}\n ret; }}"));
        assert_eq!(with("one"), with("another"));
    }

    #[test]
    fn another_branch_target_or_instruction_does() {
        for (old, new) in [("bra $L__BB0_2", "bra $L__BB0_1"), ("ret", "exit")] {
            assert_ne!(body_digest(LOOP), body_digest(LOOP.replace(old, new)));
        }
    }
}
