//! A digest of a PTX kernel's body that depends on nothing outside it.
//!
//! nvcc numbers labels through the whole module, so one new kernel changes the text of all that
//! follow. Packing removes comments and indentation.

use std::collections::HashMap;

use sha2::{Digest, Sha256};

use super::kernels::identity;
use crate::analyser::ptx_outline;

/// How the names begin that nvcc numbers.
const NUMBERED: [&str; 3] = ["$L__", "__local_depot", "prototype_"];

/// One digest for each kernel, in source order.
pub(super) fn body_digests(text: &[u8]) -> impl Iterator<Item = String> {
    let kernels = ptx_outline(text).into_iter().filter(|f| f.is_kernel);
    kernels.map(|kernel| body_digest(&String::from_utf8_lossy(&text[kernel.span])))
}

fn body_digest(kernel: &str) -> String {
    let mut hasher = Sha256::new();
    let mut numbered = HashMap::new();
    for token in tokens(kernel).skip_while(|&token| token != "{") {
        if NUMBERED.iter().any(|start| token.starts_with(start)) {
            let next = numbered.len();
            hasher.update(numbered.entry(token).or_insert(next).to_le_bytes());
        } else {
            hasher.update(identity(token).as_bytes());
        }
        hasher.update(b" ");
    }
    hex::encode(hasher.finalize())
}

/// Words, strings and single signs, without comments and white space.
fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    let all = std::iter::from_fn(move || {
        text = text.trim_start();
        let through = |from: usize, end: &str| Some(from + text[from..].find(end)? + end.len());
        let length = match text.as_bytes() {
            [] => return None,
            [b'/', b'/', ..] => text.find(['\n', '\r']),
            [b'/', b'*', ..] => through(2, "*/"),
            [b'"', ..] => through(1, "\""),
            _ if text.starts_with(is_in_word) => text.find(|c| !is_in_word(c)),
            _ => text.chars().next().map(char::len_utf8),
        };
        let token;
        (token, text) = text.split_at(length.unwrap_or(text.len()));
        Some(token)
    });
    all.filter(|token| !token.starts_with("//") && !token.starts_with("/*"))
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '$' | '%')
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
        assert_eq!(body_digest(LOOP), body_digest(&moved));
    }

    #[test]
    fn another_branch_target_or_instruction_does() {
        for (old, new) in [("bra $L__BB0_2", "bra $L__BB0_1"), ("ret", "exit")] {
            assert_ne!(body_digest(LOOP), body_digest(&LOOP.replace(old, new)));
        }
    }
}
