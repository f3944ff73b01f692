//! Writes a module as a case file.

use serde_json::{Value, json};

use super::model::{Form, Linking, Mode, Module, Payload, Wrapper};
use super::text;

const PTX: &str = "module.ptx";
const CUBIN: &str = "module.cubin";
const FATBIN: &str = "module.fatbin";
const OBJECT: &str = "module.o";
const ARCHIVE: &str = "module.a";

/// The case whose fixture is this form of the module.
pub fn yaml(module: &Module, form: Form, about: &str, expect: &Value) -> anyhow::Result<String> {
    let steps = match form {
        Form::Ptx => vec![json!({"concat": {"parts": [PTX], "output": "fixture.ptx"}})],
        Form::Cubin => assemble(module),
        Form::Packed => [assemble(module), pack(module)].concat(),
    };
    Ok(serde_saphyr::to_string(&json!({
        "about": about,
        "tags": ["generated"],
        "files": {PTX: text::ptx(module).replace("${", "$${")},
        "steps": steps,
        "expect": expect,
    }))?)
}

/// Where a form is among the files that the packed form's steps leave.
pub fn file_name(module: &Module, form: Form) -> &'static str {
    match (form, module.packing.wrapper) {
        (Form::Ptx, _) => PTX,
        (Form::Cubin, _) => CUBIN,
        (Form::Packed, Wrapper::None) => FATBIN,
        (Form::Packed, Wrapper::Object) => OBJECT,
        (Form::Packed, Wrapper::Archive) => ARCHIVE,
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

fn pack(module: &Module) -> Vec<Value> {
    let packing = &module.packing;
    let mode = match packing.mode {
        Mode::None => "-compress-mode=none",
        Mode::Default => "-compress-mode=default",
        Mode::Speed => "-compress-mode=speed",
        Mode::Balance => "-compress-mode=balance",
        Mode::Size => "-compress-mode=size",
    };
    let mut options = vec!["-64", mode];
    options.extend(packing.compress_all.then_some("-compress-all"));
    options.extend(packing.grouped.then_some("-concat"));
    let id = packing.identifier.unwrap_or_default();
    let add = packing.entries.iter().map(|payload| match payload {
        Payload::Ptx => json!({"ptx": PTX, "arch": module.header.target.to_string(), "id": id}),
        Payload::Cubin => json!({"cubin": CUBIN, "arch": module.real.to_string(), "id": id}),
    });
    let fatbin = json!({packing.packer.step: {
        "version": packing.packer.version,
        "options": options,
        "add": Vec::from_iter(add),
        "output": FATBIN,
    }});
    let section = json!({"name": ".nv_fatbin", "parts": [FATBIN]});
    let object = json!({"elf": {"sections": [section], "output": OBJECT}});
    let archive = json!({"ar": {"members": [OBJECT], "output": ARCHIVE}});
    match packing.wrapper {
        Wrapper::None => vec![fatbin],
        Wrapper::Object => vec![fatbin, object],
        Wrapper::Archive => vec![fatbin, object, archive],
    }
}
