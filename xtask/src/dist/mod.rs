//! `cargo xtask dist`

mod archive;
mod glibc;
mod man;
mod wheel;

use std::fs;
use std::io::ErrorKind;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use sha2::{Digest, Sha256};

use crate::workspace;

/// Holds the build's tools and its unfinished files.
const FOLDER: &str = "target/dist";
const TARGET: &str = "x86_64-unknown-linux-gnu";
/// The oldest glibc that Rust supports. The wheels of the libraries that workers load ask for no more.
const GLIBC_FLOOR: glibc::Version = glibc::Version(2, 17, 0);
const WHEEL_BYTES_LIMIT: usize = 15_000_000;

/// Build the wheel and the archive of a release
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask dist -o dist")]
pub struct Args {
    /// The folder to write, which must be new or empty
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

/// A file of a release, or a member of its archive.
struct File {
    name: String,
    bytes: Vec<u8>,
}

pub fn run(args: Args) -> anyhow::Result<bool> {
    ensure!(
        cfg!(all(target_os = "linux", target_arch = "x86_64")),
        "a release is built on Linux x86-64"
    );
    ensure_vacant(&args.output)?;
    let folder = workspace::root().join(FOLDER);
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {FOLDER}"))?;
    let scratch = tempfile::tempdir_in(&folder)?;

    let wheel = wheel::build(scratch.path())?;
    // The archive takes the wheel's own program, so one check covers both.
    let program = wheel::unpack_program(&wheel, scratch.path())?;
    let faults = faults(&wheel, &fs::read(&program)?, GLIBC_FLOOR)?;
    if !faults.is_empty() {
        faults.iter().for_each(|fault| println!("{fault}"));
        println!("FAILED: nothing was written");
        return Ok(false);
    }

    let mut files = vec![wheel, archive::build(&program)?];
    files.push(checksums(&files));
    write_folder(&args.output, &files)
        .with_context(|| format!("cannot write {}", args.output.display()))?;
    for File { name, bytes } in &files {
        println!("{:>9}  {}", bytes.len(), args.output.join(name).display());
    }
    println!("The program needs glibc {GLIBC_FLOOR} or later.");
    Ok(true)
}

fn faults(wheel: &File, program: &[u8], floor: glibc::Version) -> anyhow::Result<Vec<String>> {
    let mut faults = glibc::faults(program, floor).context("cannot read the program's symbols")?;
    let size = wheel.bytes.len();
    if size >= WHEEL_BYTES_LIMIT {
        faults.push(format!(
            "the wheel has {size} bytes, and must stay under {WHEEL_BYTES_LIMIT}"
        ));
    }
    Ok(faults)
}

/// In the format of `sha256sum`.
fn checksums(files: &[File]) -> File {
    let line = |file: &File| {
        let digest = hex::encode(Sha256::digest(&file.bytes));
        format!("{digest}  {}\n", file.name)
    };
    File {
        name: "SHA256SUMS".to_owned(),
        bytes: files.iter().map(line).collect::<String>().into(),
    }
}

/// Refuses before the build what [`write_folder`] would refuse after it.
fn ensure_vacant(folder: &Path) -> anyhow::Result<()> {
    let name = folder.display();
    match fs::read_dir(folder).map(|mut entries| entries.next().is_none()) {
        Ok(is_empty) => ensure!(is_empty, "{name} is not empty; name a new folder"),
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(error).context(format!("cannot write into {name}")),
    }
    Ok(())
}

/// The folder appears by one rename, with all of its files.
fn write_folder(folder: &Path, files: &[File]) -> anyhow::Result<()> {
    // A rename does not follow a link to the folder.
    let folder = fs::canonicalize(folder).or_else(|_| std::path::absolute(folder))?;
    let parent = folder.parent().context("it has no parent")?;
    fs::create_dir_all(parent)?;
    let staging = tempfile::Builder::new()
        .permissions(fs::Permissions::from_mode(0o777))
        .tempdir_in(parent)?;
    for file in files {
        fs::write(staging.path().join(&file.name), &file.bytes)?;
    }
    Ok(fs::rename(staging.path(), folder)?)
}

/// What the program prints for these arguments.
fn output_of(program: &Path, arguments: &[&str]) -> anyhow::Result<String> {
    let mut command = Command::new(program);
    command.args(arguments).stderr(Stdio::inherit());
    let output = (command.output()).with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(name: &str, size: usize) -> File {
        File {
            name: name.to_owned(),
            bytes: vec![0; size],
        }
    }

    #[test]
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    fn a_wheel_of_15_mb_is_a_fault() {
        let program = fs::read(std::env::current_exe().unwrap()).unwrap();
        let faults = |size| faults(&file("a.whl", size), &program, glibc::Version(3, 0, 0));
        assert_eq!(faults(14_999_999).unwrap(), [""; 0]);
        assert_eq!(
            faults(15_000_000).unwrap(),
            ["the wheel has 15000000 bytes, and must stay under 15000000"]
        );
    }

    #[test]
    fn the_folder_is_written_whole_or_not_at_all() {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("a release");
        let count = |folder: &Path| fs::read_dir(folder).unwrap().count();

        write_folder(&folder, &[file("a", 1), file("no/folder", 1)]).unwrap_err();
        assert_eq!(count(parent.path()), 0);

        ensure_vacant(&folder).unwrap();
        write_folder(&folder, &[file("a", 1), file("b", 1)]).unwrap();
        ensure_vacant(&folder).unwrap_err();
        write_folder(&folder, &[file("c", 1)]).unwrap_err();
        assert_eq!((count(parent.path()), count(&folder)), (1, 2));
    }

    #[test]
    fn the_manual_states_the_floor() {
        let page = fs::read_to_string(workspace::root().join("docs/install.md")).unwrap();
        assert!(page.contains(&format!("glibc {GLIBC_FLOOR} or later")));
    }
}
