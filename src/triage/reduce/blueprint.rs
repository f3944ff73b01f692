//! A recipe that builds and packs new kernels as an input's own were.

use fatconf_producers::{Pins, Tool};
use serde_json::{Value, json};

use super::signature::Signature;
use crate::report::{Compression, ElfType, Format, Kind, Object, Target};
use crate::suite::Error;
use crate::suite::draft::{Sketch, default_version, newest_ptx};

/// A section that holds a library's constants, where cuobjdump does not look.
const HIDING_SECTION: &str = ".rodata";

#[derive(Clone, Debug)]
pub(super) struct Blueprint {
    pub modules: Vec<Module>,
    /// Holds the place of the first object. No text is taken from it.
    first: Object,
    format: Format,
    nvfatbin: String,
}

#[derive(Clone, Debug)]
pub(super) struct Module {
    pub kernels: Vec<Signature>,
    /// Variables and device functions.
    pub declarations: Vec<String>,
    header: String,
    /// The step's keys. None for PTX, which is packed as it is.
    ptxas: Option<Value>,
    target: Target,
}

impl Blueprint {
    /// None unless all the objects are PTX or cubins of a known target.
    pub(super) fn of(objects: &[Object], format: Format, pins: &Pins) -> Option<Self> {
        let modules: Vec<_> = objects
            .iter()
            .map(|it| Module::of(it, pins))
            .collect::<Option<_>>()?;
        Some(Self {
            first: objects.first()?.clone(),
            nvfatbin: default_version(pins, Tool::NvFatbin, modules[0].target),
            modules,
            format,
        })
    }

    pub(super) fn sketch(&self) -> Result<Sketch, Error> {
        let (mut sketch, mut entries) = (Sketch::default(), Vec::new());
        let (entry, location) = (&self.first.entry, &self.first.entry.location);
        for (index, module) in self.modules.iter().enumerate() {
            let stem = numbered("k", index);
            let mut file = format!("{stem}.ptx");
            sketch.files.insert(file.clone(), module.to_ptx());
            if let Some(mut step) = module.ptxas.clone() {
                step["input"] = file.into();
                file = sketch.push("ptxas", step, &format!("{stem}.cubin"));
            }
            let kind = if module.ptxas.is_some() {
                Kind::Cubin
            } else {
                Kind::Ptx
            };
            let mut known = json!({"kind": kind});
            if entry.compression != Compression::None {
                known["compression"] = json!(entry.compression);
            }
            if !location.declared {
                known["location"] = json!({"declared": false});
            }
            known["kernels"] = module.known_kernels();
            sketch.known.push(known);
            entries.push((kind, file, module.target));
        }
        let mut file = entries[0].1.clone();
        if entry.header.is_some() || entries.len() > 1 {
            let debug = entry
                .header
                .as_ref()
                .is_some_and(|it| it.debug)
                .then_some("-g");
            let more = Vec::from_iter(
                debug
                    .into_iter()
                    .chain(location.group_member.map(|_| "-concat")),
            );
            file = sketch.pack(&self.nvfatbin, entry.compression, &more, &entries)?;
        } else if entry.compression == Compression::Zstd {
            file = sketch.push("zstd", json!({"input": file}), "k.zst");
        }
        if location.section.is_some() || self.format == Format::Elf {
            let (step, section, output) = match self.format {
                Format::Pe => ("pe", ".nv_fatb", "k.dll"),
                Format::Coff => ("coff", ".nv_fatbin", "k.obj"),
                _ => ("elf", ".nv_fatbin", "k.so"),
            };
            let section = match location.section.as_deref() {
                _ if !location.declared => HIDING_SECTION,
                Some("__nv_relfatbin") => "__nv_relfatbin",
                _ => section,
            };
            file = sketch.push(
                step,
                json!({"sections": [{"name": section, "parts": [file]}]}),
                output,
            );
        }
        match self.format {
            Format::Archive => drop(sketch.push("ar", json!({"members": [file]}), "k.a")),
            _ if !location.members.is_empty() => {
                drop(sketch.push("zip", json!({"members": [file]}), "k.zip"))
            }
            _ if sketch.steps.is_empty() => {
                drop(sketch.push("concat", json!({"parts": [file]}), "fixture.ptx"))
            }
            _ => {}
        }
        Ok(sketch)
    }
}

impl Module {
    fn of(object: &Object, pins: &Pins) -> Option<Self> {
        let own = object.payload_target.or(object.entry.target)?;
        let declared = object.entry.target.unwrap_or(own);
        let target = Target::sm(declared.number, declared.suffix);
        let (version, written, ptxas) = match (&object.cubin, &object.ptx) {
            (Some(cubin), _) => {
                let toolkit = cubin
                    .toolkit
                    .and_then(|it| pins.newest(Tool::Ptxas, &it.to_string()).ok());
                let same_abi = || {
                    pins.newest(Tool::Ptxas, "12")
                        .ok()
                        .filter(|_| cubin.abi < 8 && target.number >= 50)
                };
                let release = toolkit.or_else(same_abi).map(|it| it.version);
                let release = release.unwrap_or_else(|| default_version(pins, Tool::Ptxas, target));
                let mut step = json!({"version": release, "input": "", "arch": target});
                match cubin.elf_type {
                    Some(ElfType::Relocatable) => step["options"] = json!(["-c"]),
                    Some(ElfType::ExtensibleWholeProgram) => step["options"] = json!(["-ewp"]),
                    _ => {}
                }
                let older = cubin.virtual_architecture.filter(|&it| it < target.number);
                (
                    newest_ptx(&release)?,
                    older.map_or(target, |it| Target::sm(it, None)),
                    Some(step),
                )
            }
            (None, Some(ptx)) => (ptx.version?, own, None),
            (None, None) => return None,
        };
        let kernels = object
            .kernels
            .iter()
            .flatten()
            .take(super::limits::KERNELS_REBUILT);
        Some(Self {
            kernels: kernels
                .map(|kernel| Signature::of(kernel, target))
                .collect(),
            declarations: declarations(object),
            header: format!(".version {version}\n.target {written}\n.address_size 64\n"),
            ptxas,
            target,
        })
    }

    fn to_ptx(&self) -> String {
        let kernels = self.kernels.iter().enumerate();
        let kernels = kernels.map(|(index, kernel)| kernel.to_ptx(&numbered("k", index)));
        let declarations = self.declarations.iter().map(|line| format!("{line}\n"));
        [self.header.clone()]
            .into_iter()
            .chain(declarations)
            .chain(kernels)
            .collect()
    }

    /// ptxas reorders kernels, so a cubin's are expected by name only if there is just one.
    fn known_kernels(&self) -> Value {
        let describe = |(index, kernel): (usize, &Signature)| {
            let parameters = Vec::from_iter(kernel.sizes().map(|size| json!({"size": size})));
            match self.ptxas.is_none() || self.kernels.len() == 1 {
                true => json!({"name": numbered("k", index), "parameters": parameters}),
                false => json!({}),
            }
        };
        self.kernels.iter().enumerate().map(describe).collect()
    }
}

fn declarations(object: &Object) -> Vec<String> {
    let cubin = object.cubin.iter();
    let globals = cubin.clone().map(|it| ("global", it.global_bytes));
    let constants = cubin
        .flat_map(|it| &it.constant_banks)
        .filter(|it| it.bank == 3);
    let variables = globals
        .chain(constants.map(|it| ("const", it.bytes)))
        .filter(|it| it.1 > 0);
    let variables =
        variables.map(|(space, bytes)| format!(".visible .{space} .b8 {space}_data[{bytes}];"));
    let function = object.functions.iter().flatten().next();
    variables
        .chain(function.map(|_| ".visible .func f() { ret; }".to_owned()))
        .collect()
}

fn numbered(stem: &str, index: usize) -> String {
    match index {
        0 => stem.to_owned(),
        _ => format!("{stem}{index}"),
    }
}
