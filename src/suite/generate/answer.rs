//! The right report for each form of a module, worked out from the model alone.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::layout::{self, Layout};
use super::model::{
    Directive, Form, Item, ItemKind, Kernel, Linking, Mode, Module, Packing, Parameter,
    ParameterKind, Payload, Statement,
};
use super::toolchains::Arch;

/// What sm_90 and later add to the shared memory of a kernel that has some, once it is linked.
const RESERVED_SHARED_BYTES: u32 = 1024;

/// A subset of the report. A cubin's kernels and functions are in no particular order.
pub fn report(module: &Module, form: Form) -> Value {
    let objects = match form {
        Form::Ptx => vec![bare(ptx(module))],
        Form::Cubin => vec![bare(cubin(module))],
        Form::Packed => entries(module),
    };
    let is_complete = objects.iter().all(|o| o["limitations"] == json!([]));
    let coverage = if is_complete { "complete" } else { "partial" };
    json!({
        "objects": objects,
        "coverage": {"payloads": coverage, "kernels": coverage},
        "limitations": [],
    })
}

fn bare(object: Value) -> Value {
    let target = object["payload_target"].clone();
    with(
        object,
        json!({"target": target, "target_consistency": "unchecked"}),
    )
}

fn with(mut map: Value, more: Value) -> Value {
    if let (Value::Object(map), Value::Object(more)) = (&mut map, more) {
        map.extend(more);
    }
    map
}

fn entries(module: &Module) -> Vec<Value> {
    let packing = &module.packing;
    let entry = |payload| {
        let (object, arch) = match payload {
            Payload::Ptx => (ptx(module), module.header.target),
            Payload::Cubin => (cubin(module), module.real),
        };
        let mut header = json!({
            "identifier": packing.identifier_text(),
            "debug": packing.is_debug,
        });
        if let (Payload::Ptx, Some(options)) = (payload, packing.options) {
            header["options"] = json!(options.to_string());
        }
        let fields = json!({
            "target": format!("sm_{arch}"),
            "target_consistency": "consistent",
            "compression": compression(packing, payload),
            "header": header,
        });
        with(object, fields)
    };
    let entries = Payload::ALL.map(entry);
    let payloads = module.payloads(Form::Packed).into_iter();
    payloads.map(|it| entries[it as usize].clone()).collect()
}

fn compression(packing: &Packing, payload: Payload) -> &'static str {
    let is_wanted = payload == Payload::Ptx
        || packing.compress_all
        || packing.is_debug
        || packing.is_in_group(payload);
    match packing.mode {
        Mode::Size => "zstd",
        Mode::None => "none",
        _ if !is_wanted => "none",
        Mode::Speed => "lz4",
        Mode::Default if !packing.packer.is_cuda_13() => "lz4",
        Mode::Default | Mode::Balance => "zstd",
    }
}

fn ptx(module: &Module) -> Value {
    let header = &module.header;
    let spelling = if header.says_compute { "compute" } else { "sm" };
    let over_aligned = module
        .kernels()
        .filter_map(|(_, k)| layout::first_over_aligned(&k.parameters));
    let limitations = over_aligned.map(|_| json!({"code": "undetermined_offset"}));
    json!({
        "kind": "ptx",
        "payload_target": format!("{spelling}_{}", header.target),
        "ptx": {
            "version": version(header.isa),
            "address_size": header.has_address_size.then_some(64),
            "target_options": Vec::from_iter(header.independent_textures.then_some("texmode_independent")),
        },
        "limitations": Vec::from_iter(limitations),
        "kernels": Vec::from_iter(module.kernels().map(|(item, k)| ptx_kernel(item, k))),
        "functions": functions(module),
        "undefined": undefined(module),
    })
}

fn cubin(module: &Module) -> Value {
    let Module { real, ptxas, .. } = module;
    let target = if real.suffix == "f" {
        Arch::plain(real.number)
    } else {
        *real
    };
    let is_relocatable = module.linking == Linking::Relocatable;
    let kernels = module
        .kernels()
        .map(|(item, k)| cubin_kernel(module, item, k));
    json!({
        "kind": "cubin",
        "payload_target": format!("sm_{target}"),
        "cubin": {
            "abi": if ptxas.toolkit >= 130 || real.number >= 100 { 8 } else { 7 },
            "elf_type": if is_relocatable { "relocatable" } else { "executable" },
            "toolkit": version(ptxas.toolkit),
            "virtual_architecture": module.header.target.number,
        },
        "limitations": [],
        "kernels": Vec::from_iter(kernels),
        // Nothing calls them, so they go once the program is whole.
        "functions": if is_relocatable { functions(module) } else { Vec::new() },
        "undefined": undefined(module),
    })
}

fn version(number: u32) -> Value {
    json!({"major": number / 10, "minor": number % 10})
}

fn symbol(item: &Item) -> Value {
    json!({"name": item.name(), "linkage": item.linkage})
}

fn functions(module: &Module) -> Vec<Value> {
    let is_function = |item: &&Item| matches!(item.kind, ItemKind::Function { .. });
    module
        .items
        .iter()
        .filter(is_function)
        .map(symbol)
        .collect()
}

fn undefined(module: &Module) -> BTreeSet<String> {
    let is_external = |item: &&Item| matches!(item.kind, ItemKind::External(_));
    let externals = module.items.iter().filter(is_external);
    externals.map(Item::name).collect()
}

fn ptx_kernel(item: &Item, kernel: &Kernel) -> Value {
    let layout = layout::in_ptx(&kernel.parameters);
    let facts = with(symbol(item), parameters(kernel, layout, "ptx", "const"));
    let hidden = json!({"has_hidden_parameters": kernel.has_hidden()});
    with(with(facts, hidden), directives(kernel))
}

fn cubin_kernel(module: &Module, item: &Item, kernel: &Kernel) -> Value {
    let layout = layout::in_cubin(&kernel.parameters, module.real, module.ptxas);
    let is_large = layout::is_large(&kernel.parameters);
    let record = if is_large || kernel.has_hidden() {
        "v2"
    } else {
        "v1"
    };
    // A large kernel has the same records with or without one in its padding.
    let has_padding = layout.bytes != Some(kernel.passed().map(Parameter::size).sum());
    let has_hidden = (!(is_large && has_padding)).then_some(kernel.has_hidden());
    let const_space = space_of_const_pointers(module, kernel);
    let mut launch = directives(kernel);
    if let Value::Object(launch) = &mut launch {
        launch.shift_remove("min_blocks");
        // Without `.maxnreg`, the limit is the assembler's choice.
        launch.retain(|key, value| key != "max_registers" || !value.is_null());
    }
    let parts = [
        parameters(kernel, layout, record, const_space),
        json!({"has_hidden_parameters": has_hidden}),
        launch,
        resources(module, kernel),
    ];
    parts.into_iter().fold(symbol(item), with)
}

/// Below sm_90, ptxas has constant banks for two such pointers. A third makes them all global: in
/// its kernel, or with `-c` in the whole module.
fn space_of_const_pointers(module: &Module, kernel: &Kernel) -> &'static str {
    let is_const = |p: &&Parameter| matches!(p.kind, ParameterKind::Pointer { space: "const", .. });
    let fits = |kernel: &Kernel| kernel.parameters.iter().filter(is_const).count() <= 2;
    let has_banks = match module.linking {
        _ if module.real.number >= 90 => false,
        Linking::WholeProgram => fits(kernel),
        _ => module.kernels().all(|(_, kernel)| fits(kernel)),
    };
    if has_banks { "const" } else { "global" }
}

fn parameters(kernel: &Kernel, layout: Layout, record: &str, const_space: &str) -> Value {
    let placed = kernel.parameters.iter().zip(layout.offsets);
    let passed = placed
        .filter(|(parameter, _)| !parameter.is_hidden)
        .enumerate();
    let parameters = passed.map(|(ordinal, (parameter, offset))| {
        let (space, pointee_alignment) = match parameter.kind {
            ParameterKind::Pointer {
                space,
                pointee_alignment,
                ..
            } => (Some(space), pointee_alignment),
            ParameterKind::Reference { space, .. } => (Some(space), None),
            _ => (None, None),
        };
        json!({
            "ordinal": ordinal,
            "offset": offset,
            "size": parameter.size(),
            "record": record,
            "space": space.map(|space| if space == "const" { const_space } else { space }),
            "pointee_alignment": pointee_alignment.filter(|&alignment| alignment > 1),
        })
    });
    json!({
        "parameter_bytes": layout.bytes,
        "parameter_count": kernel.passed().count(),
        "parameters": Vec::from_iter(parameters),
    })
}

fn directives(kernel: &Kernel) -> Value {
    let xyz = |given: &[u32]| json!([0, 1, 2].map(|axis| *given.get(axis).unwrap_or(&1)));
    let no_cluster =
        json!({"shape": null, "explicit": false, "max_rank": null, "blocks_are_clusters": false});
    let mut cluster = no_cluster.clone();
    let mut facts = json!({
        "max_threads": null, "required_threads": null, "min_blocks": null, "max_registers": null,
    });
    for directive in &kernel.directives {
        match directive {
            Directive::MaxThreads(shape) => facts["max_threads"] = xyz(shape),
            Directive::RequiredThreads(shape) => facts["required_threads"] = xyz(shape),
            Directive::MinBlocks(count) => facts["min_blocks"] = json!(count),
            Directive::MaxRegisters(count) => facts["max_registers"] = json!(count),
            Directive::ClusterShape(shape) => cluster["shape"] = xyz(shape),
            Directive::ExplicitCluster => cluster["explicit"] = json!(true),
            Directive::MaxClusterRank(rank) => cluster["max_rank"] = json!(rank),
            Directive::BlocksAreClusters => cluster["blocks_are_clusters"] = json!(true),
            Directive::Decoy(_) => {}
        }
    }
    facts["cluster"] = json!((cluster != no_cluster).then_some(cluster));
    facts
}

fn resources(module: &Module, kernel: &Kernel) -> Value {
    let is_linked = module.linking != Linking::Relocatable;
    let reserves = module.real.number >= 90 && is_linked;
    let (mut shared_bytes, mut barriers) = (0, 0);
    let (mut frame_bytes, mut may_spill) = (0, false);
    for statement in &kernel.statements {
        match *statement {
            Statement::Shared(bytes) if reserves => shared_bytes = bytes + RESERVED_SHARED_BYTES,
            Statement::Shared(bytes) => shared_bytes = bytes,
            Statement::Barrier(number) => barriers = number + 1,
            Statement::Stack(words) if is_linked => frame_bytes = words * 8,
            Statement::LiveValues(_) => may_spill = true,
            _ => {}
        }
    }
    let mut facts = json!({"shared_bytes": shared_bytes, "local_bytes": 0, "barriers": barriers});
    if !may_spill {
        facts["stack_bytes"] = json!(frame_bytes);
    }
    facts
}
