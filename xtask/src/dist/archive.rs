//! The archive for users without Python, laid out as a prefix such as `~/.local`.

use std::fs;
use std::path::Path;

use anyhow::Context;
use flate2::Compression;
use flate2::write::GzEncoder;

use super::{File, TARGET, man, output_of};
use crate::workspace;

const PROGRAM: &str = "bin/fatconf";
const COMPLETIONS: [(&str, &str); 3] = [
    ("bash", "share/bash-completion/completions/fatconf"),
    ("fish", "share/fish/vendor_completions.d/fatconf.fish"),
    ("zsh", "share/zsh/site-functions/_fatconf"),
];
const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];

pub fn build(program: &Path) -> anyhow::Result<File> {
    let stem = format!("fatconf-{}-{TARGET}", env!("CARGO_PKG_VERSION"));
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::best()));
    let mut add = |name: &str, bytes: &[u8]| {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(if name == PROGRAM { 0o755 } else { 0o644 });
        // A fixed date keeps the archive reproducible. GNU tar warns about a date of 0.
        header.set_mtime(tar::DETERMINISTIC_TIMESTAMP);
        header.set_uid(0);
        header.set_gid(0);
        archive.append_data(&mut header, format!("{stem}/{name}"), bytes)
    };

    add(PROGRAM, &fs::read(program)?)?;
    for (shell, name) in COMPLETIONS {
        let script = output_of(program, &["completions", shell])?;
        add(name, script.as_bytes())?;
    }
    let page = man::page(&|command| output_of(program, &[command, &["--help"]].concat()))?;
    add("share/man/man1/fatconf.1", page.as_bytes())?;
    for name in LICENCES {
        let text = fs::read(workspace::root().join(name)).context(name)?;
        add(&format!("share/doc/fatconf/{name}"), &text)?;
    }
    Ok(File {
        name: format!("{stem}.tar.gz"),
        bytes: archive.into_inner()?.finish()?,
    })
}
