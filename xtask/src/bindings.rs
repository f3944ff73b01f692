//! `cargo xtask bindings`

/// Regenerate nvfatbin-sys from the pinned wheel's header. Needs libclang.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask bindings --check")]
pub struct Args {
    /// Write nothing, and exit 1 if the committed bindings differ.
    #[arg(long)]
    check: bool,
}

/// Runs the task again with bindgen, which ordinary builds do without.
#[cfg(not(feature = "bindgen"))]
pub fn run(args: Args) -> anyhow::Result<bool> {
    use anyhow::Context;

    let status = crate::workspace::cargo()
        .args([
            "run",
            "--quiet",
            "--package",
            "xtask",
            "--features",
            "bindgen",
        ])
        .args(["--", "bindings"])
        .args(args.check.then_some("--check"))
        .status()
        .context("cannot run cargo")?;
    match status.code() {
        Some(0) => Ok(true),
        Some(1) => Ok(false),
        _ => anyhow::bail!("the bindings were not generated"),
    }
}

#[cfg(feature = "bindgen")]
pub use with_bindgen::run;

#[cfg(feature = "bindgen")]
mod with_bindgen {
    use std::{fs, panic};

    use anyhow::Context;
    use fatconf_producers::{Tool, Toolbox};

    /// The version whose header is read. Older libraries lack some of its functions.
    const VERSION: &str = "13.4.92";
    const BINDINGS: &str = "producers/nvfatbin-sys/src/bindings.rs";

    pub fn run(args: super::Args) -> anyhow::Result<bool> {
        let path = crate::workspace::root().join(BINDINGS);
        let fresh = generate()?;
        if fs::read_to_string(&path).is_ok_and(|old| old.replace('\r', "") == fresh) {
            eprintln!("{BINDINGS} is up to date");
        } else if args.check {
            eprintln!("{BINDINGS} is out of date: run `cargo xtask bindings`");
            return Ok(false);
        } else {
            fs::write(&path, fresh).with_context(|| format!("cannot write {BINDINGS}"))?;
            eprintln!("wrote {BINDINGS}");
        }
        Ok(true)
    }

    fn generate() -> anyhow::Result<String> {
        let library = Toolbox::from_env()?.fetch(Tool::NvFatbin, VERSION)?;
        let header = library.with_file_name("../include/nvFatbin.h");
        let builder = || {
            bindgen::builder()
                .header(header.to_string_lossy())
                .allowlist_item("nvFatbin.*")
                .dynamic_library_name("NvFatbin")
                .prepend_enum_name(false)
                // The comments are NVIDIA's text.
                .generate_comments(false)
                .layout_tests(false)
                .use_core()
                // Unlike rustfmt, this is pinned by Cargo.lock.
                .formatter(bindgen::Formatter::Prettyplease)
        };
        // bindgen panics when it cannot load libclang.
        let bindings = panic::catch_unwind(|| builder().generate().map(|made| made.to_string()));
        let bindings = bindings.ok();
        Ok(bindings.context("bindgen needs libclang (on Debian, libclang-dev)")??)
    }
}
