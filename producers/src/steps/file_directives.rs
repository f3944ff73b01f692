//! The paths in PTX's `.file` directives.
//!
//! ptxas before 13 looks each one up, and puts the file's size and time into line information.
//! Landlock does not hide those.

use std::path::{Component, Path};

use memchr::{memchr, memmem};

use crate::Trust;
use crate::recipe::{Bench, Fault, FileName, Text};

const DEBUG_OPTIONS: [&str; 4] = ["-g", "--device-debug", "-lineinfo", "--generate-line-info"];

/// Refuses a stranger's PTX if the line information made from it could describe a file that is not
/// the recipe's.
pub fn check(bench: &Bench<'_>, input: &FileName, options: &[Text]) -> Result<(), Fault> {
    let ptx = bench.files.get(input)?;
    let has_debug_option = options
        .iter()
        .any(|option| DEBUG_OPTIONS.contains(&&**option));
    // `.target sm_80, debug` and a `.debug_` section ask for it without an option.
    let asks_for_lines = has_debug_option || memmem::find(ptx, b"debug").is_some();
    if bench.trust == Trust::Trusted || !asks_for_lines {
        return Ok(());
    }
    // NVRTC runs in `/`, and so calls the recipe's `k.cu` `/k.cu`.
    let is_from_nvrtc = |path: &str| {
        let own = path.strip_prefix('/').map(FileName::new);
        own.is_some_and(|name| bench.files.get(&name).is_ok()) && !Path::new(path).exists()
    };
    match paths(ptx).find(|path| leads_outside(path) && !is_from_nvrtc(path)) {
        Some(path) => Err(Fault::Forbidden(refusal(&path))),
        None => Ok(()),
    }
}

pub fn refusal(path: &str) -> String {
    format!(
        "`.file` names `{path}`, whose size and time would enter the line information: \
         make the path relative to the case, or pass --trust"
    )
}

fn leads_outside(path: &str) -> bool {
    let is_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    !Path::new(path).components().all(is_inside)
}

/// The string after each `.file`. One in a comment counts too: telling comments from code as ptxas
/// does would take its lexer, and a mistake there would hide a directive.
pub fn paths(ptx: &[u8]) -> impl Iterator<Item = String> {
    // Comments that hold `.file` over and over would make the search quadratic.
    let mut steps_left = ptx.len().saturating_mul(4);
    memmem::find_iter(ptx, b".file").filter_map(move |at| {
        let rest = &ptx[at + b".file".len()..];
        let rest = &rest[..rest.len().min(steps_left)];
        let (path, looked_at) = string_after_index(rest);
        steps_left -= looked_at;
        match path {
            _ if steps_left == 0 => Some("/".to_owned()),
            path => path.map(|path| String::from_utf8_lossy(path).into_owned()),
        }
    })
}

/// The string that follows blanks, comments and a number, and how many bytes it took to tell.
fn string_after_index(text: &[u8]) -> (Option<&[u8]>, usize) {
    let mut at = 0;
    loop {
        let rest = &text[at..];
        let length = match rest {
            [b'"', string @ ..] => {
                let length = memchr(b'"', string).unwrap_or(string.len());
                return (Some(&string[..length]), at + 1 + length);
            }
            [b'/', b'*', comment @ ..] => memmem::find(comment, b"*/").map(|end| end + 4),
            // ptxas takes `# 1 "name"` for a line marker.
            [b'/', b'/', ..] | [b'#', ..] => memchr(b'\n', rest),
            [] | [b';' | b'{' | b'}', ..] => return (None, at),
            _ => Some(1),
        };
        at += length.unwrap_or(rest.len());
    }
}
