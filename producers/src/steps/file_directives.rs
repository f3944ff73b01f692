//! The paths in PTX's `.file` directives.
//!
//! ptxas before 13.4 looks each one up, and puts the file's size and time into the cubin, even with
//! no option that asks for line information. Landlock does not hide those.

use std::path::{Component, Path};

use memchr::{memchr, memmem};

use crate::Trust;
use crate::recipe::{Bench, Fault, FileName, Text};

const DEBUG_OPTIONS: [&str; 4] = ["-g", "--device-debug", "-lineinfo", "--generate-line-info"];

/// Whether the assembler in this release of CUDA looks the paths up.
pub fn looks_up(version: &str) -> bool {
    let mut parts = version.split('.').map(|part| part.parse::<u32>().ok());
    (parts.next().flatten(), parts.next().flatten()) < (Some(13), Some(4))
}

/// For a tool whose PTX input is compressed or generated, so that its paths cannot be checked: an
/// untrusted recipe may use only a release that does not look them up.
pub fn check_release(version: &str, trust: Trust) -> Result<(), Fault> {
    if trust == Trust::Trusted || !looks_up(version) {
        return Ok(());
    }
    let reason = "a release before 13.4 puts the size and time of any file that its input names \
        into line information, so this step needs --trust";
    Err(Fault::Forbidden(reason.to_owned()))
}

/// Refuses a stranger's PTX if the cubin made from it could describe a file that is not the
/// recipe's.
pub fn check(
    bench: &Bench<'_>,
    version: &str,
    input: &FileName,
    options: &[Text],
) -> Result<(), Fault> {
    if bench.trust == Trust::Trusted || !looks_up(version) {
        return Ok(());
    }
    let wants_lines = options
        .iter()
        .any(|option| DEBUG_OPTIONS.contains(&&**option));
    // NVRTC runs in `/`, and so calls the recipe's `k.cu` `/k.cu`.
    let is_own = |path: &str| bench.files.get(&FileName::new(&path[1..])).is_ok();
    // PTX from a bug report names the reporter's files. Those that do not exist here reveal
    // nothing.
    let is_harmless = |path: &str| is_absent(path.as_ref()) && (!wants_lines || is_own(path));
    let ptx = bench.files.get(input)?;
    match paths(ptx).find(|path| leads_outside(path) && !is_harmless(path)) {
        Some(path) => Err(Fault::Forbidden(refusal(&path))),
        None => Ok(()),
    }
}

pub fn refusal(path: &str) -> String {
    format!(
        "`.file` names `{path}`, whose size and time would enter the line information: \
         make the path relative, use CUDA 13.4 or later, or pass --trust"
    )
}

/// Whether the path certainly names no file. One under `/proc` or `/dev`, or one that is not valid
/// text, could name another file for the tool than for this process.
fn is_absent(path: &Path) -> bool {
    let is_plain = path.is_absolute()
        && !path.components().any(|part| part == Component::ParentDir)
        && !(path.starts_with("/proc") || path.starts_with("/dev"))
        && path.to_str().is_some_and(is_exact);
    is_plain && !path.exists()
}

/// Whether the text is the very bytes that the tool will use.
pub fn is_exact(path: &str) -> bool {
    !path.contains(['\0', char::REPLACEMENT_CHARACTER])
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
