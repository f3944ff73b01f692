//! The steps of a recipe: NVIDIA's producers, wrappers and edits.

mod archive;
mod clang;
mod compress;
mod edit;
mod fatbinary;
pub(crate) mod file_directives;
mod host;
mod lld;
mod nvcc;
pub(crate) mod nvfatbin;
pub(crate) mod nvjitlink;
mod nvlink;
pub(crate) mod nvrtc;
mod options;
mod place;
mod ptxas;
mod tar;
mod tileiras;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::recipe::{Bench, Fault, FileName};
use crate::{Tool, Trust};

/// One step of a recipe. It is made by deserialising: a map whose one key names the step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Step(Kind);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(
    rename_all = "lowercase",
    expecting = "a map whose one key names the step"
)]
#[schemars(inline)]
enum Kind {
    Ptxas(ptxas::Ptxas),
    NvFatbin(nvfatbin::NvFatbin),
    Nvrtc(nvrtc::Nvrtc),
    Nvcc(nvcc::Nvcc),
    Fatbinary(fatbinary::Fatbinary),
    Nvlink(nvlink::Nvlink),
    NvJitLink(nvjitlink::NvJitLink),
    Tileiras(tileiras::Tileiras),
    Clang(clang::Clang),
    Lld(lld::Lld),
    Elf(host::Elf),
    Pe(host::Pe),
    Coff(host::Coff),
    Ar(archive::Ar),
    Zip(archive::Zip),
    Zstd(archive::Zstd),
    Tar(tar::Tar),
    Gzip(compress::Gzip),
    Xz(compress::Xz),
    Bzip2(compress::Bzip2),
    Zlib(compress::Zlib),
    Offload(host::Offload),
    Concat(edit::Concat),
    Patch(edit::Patch),
    Truncate(edit::Truncate),
}

impl Step {
    /// The step's key, such as `ptxas`.
    pub fn name(&self) -> &'static str {
        self.parts().0
    }

    /// The tool and version that it uses, if it is not a step of our own.
    pub fn tool(&self) -> Option<(Tool, &str)> {
        self.action().tool()
    }

    /// Makes it use another version of its tool. A step without a tool stays as it is.
    pub fn set_version(&mut self, version: &str) {
        let field = match &mut self.0 {
            Kind::Ptxas(step) => &mut step.version,
            Kind::NvFatbin(step) => &mut step.version,
            Kind::Nvrtc(step) => &mut step.version,
            Kind::Nvcc(step) => &mut step.version,
            Kind::Fatbinary(step) => &mut step.version,
            Kind::Nvlink(step) => &mut step.version,
            Kind::NvJitLink(step) => &mut step.version,
            Kind::Tileiras(step) => &mut step.version,
            Kind::Clang(step) => &mut step.version,
            Kind::Lld(step) => &mut step.version,
            _ => return,
        };
        version.clone_into(field);
    }

    /// The name of the file that it writes.
    pub fn output(&self) -> &str {
        self.action().output().as_str()
    }

    /// The tool's own command, quoted for a POSIX shell, if the step runs a program.
    pub fn command_line(&self) -> Option<String> {
        quoted(&self.action().command()?)
    }

    pub(crate) fn action(&self) -> &dyn Action {
        self.parts().1
    }

    fn parts(&self) -> (&'static str, &dyn Action) {
        match &self.0 {
            Kind::Ptxas(step) => ("ptxas", step),
            Kind::NvFatbin(step) => ("nvfatbin", step),
            Kind::Nvrtc(step) => ("nvrtc", step),
            Kind::Nvcc(step) => ("nvcc", step),
            Kind::Fatbinary(step) => ("fatbinary", step),
            Kind::Nvlink(step) => ("nvlink", step),
            Kind::NvJitLink(step) => ("nvjitlink", step),
            Kind::Tileiras(step) => ("tileiras", step),
            Kind::Clang(step) => ("clang", step),
            Kind::Lld(step) => ("lld", step),
            Kind::Elf(step) => ("elf", step),
            Kind::Pe(step) => ("pe", step),
            Kind::Coff(step) => ("coff", step),
            Kind::Ar(step) => ("ar", step),
            Kind::Zip(step) => ("zip", step),
            Kind::Zstd(step) => ("zstd", step),
            Kind::Tar(step) => ("tar", step),
            Kind::Gzip(step) => ("gzip", step),
            Kind::Xz(step) => ("xz", step),
            Kind::Bzip2(step) => ("bzip2", step),
            Kind::Zlib(step) => ("zlib", step),
            Kind::Offload(step) => ("offload", step),
            Kind::Concat(step) => ("concat", step),
            Kind::Patch(step) => ("patch", step),
            Kind::Truncate(step) => ("truncate", step),
        }
    }
}

/// What each kind of step does.
///
/// The lock holds a digest of each step as its case spells it, without defaults. So a change to a
/// field's default changes fixtures without marking them stale.
pub(crate) trait Action {
    /// Every file that it names, other than its output.
    fn inputs(&self) -> Vec<&FileName>;

    fn output(&self) -> &FileName;

    /// Makes the output's bytes.
    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault>;

    fn tool(&self) -> Option<(Tool, &str)> {
        None
    }

    /// The program's name and arguments.
    fn command(&self) -> Option<Vec<String>> {
        None
    }

    /// Checks what can be checked without the files.
    fn check(&self, _: Trust) -> Result<(), Fault> {
        Ok(())
    }
}

pub(crate) fn quoted(command: &[String]) -> Option<String> {
    shlex::try_join(command.iter().map(String::as_str)).ok()
}

fn require_trust(trust: Trust) -> Result<(), Fault> {
    match trust {
        Trust::Trusted => Ok(()),
        Trust::Untrusted => Err(Fault::Forbidden(
            "the host's compiler can read any file on this machine, so this step needs --trust"
                .into(),
        )),
    }
}

/// For a compiler that starts no program but its own: only confinement keeps `#include` in bounds.
fn require_trust_or_confinement(trust: Trust) -> Result<(), Fault> {
    match (trust, fatconf_process::confinement()) {
        (Trust::Untrusted, Err(why)) => Err(Fault::Forbidden(format!(
            "{why}, so a C++ compiler can read any file on this machine, and this step needs --trust"
        ))),
        _ => Ok(()),
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn strings(items: &[impl ToString]) -> impl Iterator<Item = String> {
    items.iter().map(ToString::to_string)
}
