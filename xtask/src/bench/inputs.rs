//! The files that the benchmark reads, made once and kept under `target/`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::Context;
use fatconf::analyser::{Options, Source};
use fatconf_producers::{Recipe, Toolbox, Trust};
use serde_json::json;

use crate::{shipped, workspace};

/// A file in one of the wheels of `corpus/shipped.yaml`.
#[derive(Clone, Copy)]
pub struct Library {
    pub wheel: &'static str,
    pub name: &'static str,
}

pub fn library(toolbox: &Toolbox, library: Library) -> anyhow::Result<PathBuf> {
    let pin = shipped::pin(library.wheel)?;
    kept(&format!("{}-{}", pin.version, library.name), |file| {
        let mut wheel = zip::ZipArchive::new(File::open(toolbox.wheel(&pin)?)?)?;
        let is_wanted = |name: &str| Path::new(name).ends_with(library.name);
        let index = wheel
            .file_names()
            .position(|name| name.is_ok_and(|name| is_wanted(&name)));
        let index = index.with_context(|| format!("{} holds no {}", pin.file, library.name))?;
        io::copy(&mut wheel.by_index(index)?, file)?;
        Ok(())
    })
}

/// A `.tar.zst` archive of one library, as conda packages hold it.
pub fn tar_zst(library: &Path) -> anyhow::Result<PathBuf> {
    let name = library.file_name().context("a library has a name")?;
    kept(&format!("{}.tar.zst", name.display()), |file| {
        let mut archive = tar::Builder::new(zstd::Encoder::new(file, 0)?);
        archive.append_path_with_name(library, name)?;
        archive.into_inner()?.finish()?;
        Ok(())
    })
}

/// One cubin with this many kernels.
pub fn many_kernels(toolbox: &Toolbox, count: usize) -> anyhow::Result<PathBuf> {
    kept(&format!("kernels-{count}.cubin"), |file| {
        let kernels = (0..count).map(|n| format!(".visible .entry k{n}(.param .u32 a){{ret;}}\n"));
        let ptx = format!(
            ".version 8.8\n.target sm_80\n.address_size 64\n{}",
            kernels.collect::<String>()
        );
        let recipe: Recipe = serde_json::from_value(json!({
            "files": {"k.ptx": ptx},
            "steps": [{"ptxas": {"version": "12.9.86", "input": "k.ptx", "arch": "sm_80", "output": "k.cubin"}}],
        }))?;
        Ok(file.write_all(recipe.build(toolbox, Trust::Trusted)?.bytes())?)
    })
}

/// A bare fatbinary file that holds all of a library's containers, this many times.
pub fn repeated_containers(library: &Path, times: usize) -> anyhow::Result<PathBuf> {
    kept(&format!("containers-{times}.fatbin"), |file| {
        let source = Source::open(library)?;
        let mut containers = Vec::new();
        source.stream(
            &Options::default(),
            |found| found.container,
            |container| {
                containers.extend(container);
                ControlFlow::Continue(())
            },
        );
        containers.dedup();
        for container in containers.iter().cycle().take(containers.len() * times) {
            file.write_all(&source.bytes()[container.clone()])?;
        }
        Ok(())
    })
}

fn kept(name: &str, make: impl FnOnce(&mut File) -> anyhow::Result<()>) -> anyhow::Result<PathBuf> {
    let folder = workspace::root().join("target/bench");
    let path = folder.join(name);
    if !path.exists() {
        eprintln!("Preparing {name}");
        fs::create_dir_all(&folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(&folder)?;
        make(draft.as_file_mut()).with_context(|| format!("cannot make {name}"))?;
        // Writing back in the background would disturb the timing.
        draft.as_file().sync_all()?;
        draft.persist(&path)?;
    }
    Ok(path)
}
