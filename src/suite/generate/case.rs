//! The recipe of each form of a module, and its case file.

use std::path::Path;

use fatconf_producers::Recipe;
use serde_json::{Value, json};

use super::model::{Form, Linking, Mode, Module, Packing, Payload, Word};
use super::text;
use crate::report::Format;
use crate::suite::case::Case;
use crate::suite::draft::case_text;
use crate::suite::limits;

const PTX: &str = "module.ptx";
const CUBIN: &str = "module.cubin";
const FATBIN: &str = "module.fatbin";
const OBJECT: &str = "module.o";

/// The case whose fixture is this form of the module.
pub fn yaml(module: &Module, form: Form, about: &str, expect: &Value) -> String {
    let mut case = json!({
        "about": about,
        "tags": ["generated"],
        "files": {PTX: text::ptx(module)},
        "steps": steps(module, form),
    });
    if matches!(module.format(form), Format::Pe | Format::Coff) {
        let reason = "cuobjdump for Linux finds no device code in Windows files.";
        case["oracle_differs"] = json!([{"field": "objects", "reason": reason}]);
    }
    case["expect"] = expect.clone();
    let whole = case_text::write(&case_text::escaped(&case));
    let is_short = whole.len() as u64 <= limits::YAML_BYTES;
    if is_short && Case::in_folder("generated", &whole, Path::new("")).is_ok() {
        return whole;
    }
    // Many entries of many parameters are more than a case file may hold. The oracles give them.
    let objects = case["expect"]["objects"]
        .as_array_mut()
        .into_iter()
        .flatten();
    for object in objects.filter_map(Value::as_object_mut) {
        object.shift_remove("kernels");
    }
    case_text::write(&case_text::escaped(&case))
}

/// The recipe of a form. It makes the earlier forms on the way.
pub fn recipe(module: &Module, form: Form) -> Recipe {
    let recipe = json!({"files": {PTX: text::ptx(module)}, "steps": steps(module, form)});
    serde_json::from_value(recipe).expect("the generator's recipes are sound")
}

/// Where a form is among the files that a recipe leaves.
pub fn file_name(module: &Module, form: Form) -> String {
    format!("module.{}", extension(module.format(form)))
}

pub fn extension(format: Format) -> &'static str {
    match format {
        Format::Elf => "o",
        Format::Archive => "a",
        Format::Pe => "dll",
        Format::Coff => "obj",
        Format::Gzip => "gz",
        Format::Bzip2 => "bz2",
        Format::Zstd => "zst",
        format => format.name(),
    }
}

fn steps(module: &Module, form: Form) -> Vec<Value> {
    match form {
        Form::Ptx => vec![json!({"concat": {"parts": [PTX], "output": "fixture.ptx"}})],
        Form::Cubin => assemble(module),
        Form::Packed => [assemble(module), vec![pack(module)], wrap(module)].concat(),
    }
}

fn assemble(module: &Module) -> Vec<Value> {
    const PART: &str = "part.cubin";
    let (version, arch) = (module.ptxas.version, format!("sm_{}", module.real));
    let ptxas = |options: &[&str], output| {
        json!({"ptxas": {
            "version": version, "input": PTX, "arch": arch, "options": options, "output": output,
        }})
    };
    match module.linking {
        Linking::WholeProgram => vec![ptxas(&[], CUBIN)],
        Linking::Relocatable => vec![ptxas(&["-c"], CUBIN)],
        Linking::Linked => vec![
            ptxas(&["-c"], PART),
            json!({"nvlink": {"version": version, "inputs": [PART], "arch": arch, "output": CUBIN}}),
        ],
    }
}

fn pack(module: &Module) -> Value {
    let packing = &module.packing;
    let entry = |payload: &Payload| {
        let (mut entry, options) = match payload {
            Payload::Ptx => (
                json!({"ptx": PTX, "arch": module.header.target.to_string()}),
                packing.options,
            ),
            Payload::Cubin => (
                json!({"cubin": CUBIN, "arch": module.real.to_string()}),
                None,
            ),
        };
        let options = options.as_ref().map(Word::to_string);
        for (key, text) in [("id", packing.identifier_text()), ("options", options)] {
            if let Some(text) = text {
                entry[key] = json!(text);
            }
        }
        entry
    };
    json!({packing.packer.step: {
        "version": packing.packer.version,
        "options": packer_options(packing),
        "add": Vec::from_iter(packing.entries.iter().map(entry)),
        "output": FATBIN,
    }})
}

fn packer_options(packing: &Packing) -> Vec<&'static str> {
    let mode = match (packing.mode, packing.packer.has_modes()) {
        (Mode::None, false) => "-compress=false",
        (_, false) => "-compress=true",
        (Mode::None, _) => "-compress-mode=none",
        (Mode::Default, _) => "-compress-mode=default",
        (Mode::Speed, _) => "-compress-mode=speed",
        (Mode::Balance, _) => "-compress-mode=balance",
        (Mode::Size, _) => "-compress-mode=size",
    };
    let mut options = vec!["-64", mode];
    options.extend(packing.compress_all.then_some("-compress-all"));
    options.extend(packing.grouped.then_some("-concat"));
    options.extend(packing.is_debug.then_some("-g"));
    options
}

fn wrap(module: &Module) -> Vec<Value> {
    let (packing, output) = (&module.packing, file_name(module, Form::Packed));
    let parts = vec![FATBIN; packing.containers as usize];
    let data = json!({"name": ".data", "parts": [{"zeros": packing.padding}]});
    let sections = (packing.padding > 0).then_some(data).into_iter();
    let sections = Vec::from_iter(sections.chain([json!({"name": ".nv_fatbin", "parts": parts})]));
    let host = |step: &str, output: &str| json!({step: {"sections": sections, "output": output}});
    let archive = |step: &str| json!({step: {"members": [OBJECT], "output": output}});
    let step = packing.format.name();
    match packing.format {
        Format::Fatbin if parts.len() == 1 => Vec::new(),
        Format::Fatbin => vec![json!({"concat": {"parts": parts, "output": output}})],
        Format::Elf | Format::Pe | Format::Coff => vec![host(step, &output)],
        Format::Archive => vec![host("elf", OBJECT), archive("ar")],
        Format::Zip | Format::Tar => vec![host("elf", OBJECT), archive(step)],
        _ => vec![
            host("elf", OBJECT),
            json!({step: {"input": OBJECT, "output": output}}),
        ],
    }
}
