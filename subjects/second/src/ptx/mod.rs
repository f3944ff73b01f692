//! A PTX module: its header, and the signatures of its functions.

mod parameters;
mod tokens;

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::Findings;
use crate::bytes::{Read, require, text};
use crate::catalogue::{Mistake::*, Quantity, Quantity::*};
use crate::fatbin::architecture;
use parameters::Layout;
use tokens::{Tokens, skip_blanks};

const TARGET_OPTIONS: [&str; 4] = [
    "texmode_unified",
    "texmode_independent",
    "debug",
    "map_f64_to_f32",
];

pub fn is_ptx(file: &[u8]) -> bool {
    skip_blanks(file).is_ok_and(|rest| {
        let preamble = (file.len() - rest.len()) as u64;
        rest.starts_with(b".version") && PtxPreamble.keep(preamble) == preamble
    })
}

pub fn read(module: &[u8], found: &mut Findings) -> Read<Value> {
    require(is_ptx(module), "PTX does not start with its version")?;
    let mut tokens = Tokens::new(module)?;
    let mut object = header(&mut tokens)?;
    let version = &object["ptx"]["version"];
    let is_old = version["major"] == 1 && version["minor"].as_u64() < Some(4);
    let (mut kernels, mut functions) = (Vec::<Value>::new(), Vec::new());
    let (mut linkage, mut declared, mut bounds) = ("local", HashMap::new(), Value::Null);
    while !tokens.peek().is_empty() {
        match tokens.take()? {
            b".visible" | b".extern" => linkage = "global",
            b".weak" => linkage = PtxWeakIsGlobal.gives("global", "weak"),
            b";" => linkage = LinkageLeaks.gives(linkage, "local"),
            b"{" if !NoModuleBraces.made() => tokens.close(b"{", b"}")?,
            b"{" | b"}" | b".version" | b".target" => return Err("PTX has a stray token"),
            keyword @ (b".entry" | b".func") => {
                let is_kernel = keyword == b".entry";
                let (name, mut layout) = signature(&mut tokens, is_kernel)?;
                let earlier = if is_kernel && DirectivesLeak.made() {
                    bounds
                } else {
                    Value::Null
                };
                bounds = directives(&mut tokens, earlier)?;
                let own = std::mem::replace(&mut linkage, "local");
                let first = *declared.entry(name).or_insert(own);
                let linkage = if own == "local" { first } else { own };
                if tokens.accept("{") {
                    if is_kernel {
                        layout.read_body(&mut tokens, is_old)?;
                    }
                    tokens.close(b"{", b"}")?;
                } else {
                    require(!is_kernel || tokens.accept(";"), "a kernel has no body")?;
                    if !DeclarationsListed.made() {
                        continue;
                    }
                }
                if !is_kernel {
                    functions.push(json!({"name": text(name), "linkage": linkage}));
                } else if linkage == "global" || !VisibleOnly.made() {
                    let kernel = kernels.push_mut(bounds.clone());
                    kernel["name"] = json!(text(name));
                    kernel["linkage"] = json!(linkage);
                    found.has_unread |= !layout.is_settled();
                    layout.describe(kernel);
                }
            }
            _ => {}
        }
    }
    kernels.truncate(PtxKernels.fit(&kernels).len());
    object["kernels"] = Value::Array(kernels);
    object["functions"] = json!(PtxFunctions.fit(&functions));
    Ok(object)
}

fn header(tokens: &mut Tokens) -> Read<Value> {
    tokens.expect(".version")?;
    let version = text(tokens.take()?);
    let numbers =
        |(major, minor): (&str, &str)| major.parse::<u16>().ok().zip(minor.parse::<u16>().ok());
    let (major, minor) = (version.split_once('.').and_then(numbers)).ok_or("no version")?;
    let (mut targets, mut options) = (Vec::new(), Vec::new());
    while tokens.accept(".target") || tokens.accept(",") {
        let word = text(tokens.take()?);
        if TARGET_OPTIONS.contains(&word.as_str()) && !NoTargetOptions.made() {
            options.push(word);
        } else {
            let target = json!(word);
            let (number, _) = architecture(&target).ok_or("a target is not known")?;
            let is_cut = number > 99 && TargetTwoDigits.made();
            targets.push(if is_cut {
                json!(format!("sm_{}", number / 10))
            } else {
                target
            });
        }
    }
    let target = FirstTarget.gives(targets.first(), targets.last());
    let target = HighestTarget.gives(targets.iter().max_by_key(|t| architecture(t)), target);
    let address_size = tokens.accept(".address_size").then(|| tokens.number());
    require(
        address_size.is_some() || !AddressSizeRequired.made(),
        "no address size",
    )?;
    Ok(json!({
        "payload_target": target.ok_or("PTX has no target")?,
        "ptx": {
            "version": {"major": major, "minor": minor},
            "address_size": address_size.transpose()?,
            "target_options": options,
        },
    }))
}

fn signature<'a>(tokens: &mut Tokens<'a>, is_kernel: bool) -> Read<(&'a [u8], Layout)> {
    if tokens.peek() == b".attribute" && !NoFunctionAttribute.made() {
        tokens.take()?;
        tokens.expect("(")?;
        tokens.close(b"(", b")")?;
    }
    if !is_kernel && !NoResults.made() && tokens.accept("(") {
        tokens.close(b"(", b")")?;
    }
    let (name, mut layout) = (tokens.name()?, Layout::default());
    if !tokens.accept("(") {
        require(!(is_kernel && ListRequired.made()), "no parameter list")?;
    } else if is_kernel {
        layout.read_list(tokens)?;
    } else {
        tokens.close(b"(", b")")?;
    }
    Ok((name, layout))
}

/// The directives between a signature and its body, added to `earlier` ones.
fn directives(tokens: &mut Tokens, earlier: Value) -> Read<Value> {
    let mut kernel = earlier;
    for key in [
        "max_threads",
        "required_threads",
        "min_blocks",
        "max_registers",
        "cluster",
    ] {
        kernel[key] = kernel[key].take();
    }
    loop {
        if tokens.accept(".maxntid") {
            let bound = dimensions(tokens, PtxThreads)?;
            if kernel["max_threads"].is_null() || !FirstBound.made() {
                kernel["max_threads"] = bound;
            }
        } else if tokens.accept(".reqntid") {
            kernel["required_threads"] = dimensions(tokens, PtxThreads)?;
        } else if tokens.accept(".minnctapersm")
            || !NoMaxnctapersm.made() && tokens.accept(".maxnctapersm")
        {
            kernel["min_blocks"] = json!(PtxBlocks.keep(tokens.number()?));
        } else if tokens.accept(".maxnreg") {
            kernel["max_registers"] = json!(PtxRegisters.keep(tokens.number()?));
        } else if tokens.accept(".reqnctapercluster") {
            set_cluster(&mut kernel, "shape", dimensions(tokens, PtxCluster)?);
        } else if tokens.accept(".maxclusterrank") {
            set_cluster(
                &mut kernel,
                "max_rank",
                json!(PtxCluster.keep(tokens.number()?)),
            );
        } else if tokens.accept(".explicitcluster") {
            set_cluster(&mut kernel, "explicit", json!(true));
        } else if !NoBlocksAreClusters.made() && tokens.accept(".blocksareclusters") {
            set_cluster(&mut kernel, "blocks_are_clusters", json!(true));
        } else if tokens.accept(".abi_preserve") || tokens.accept(".abi_preserve_control") {
            tokens.number()?;
        } else if tokens.accept(".pragma") {
            while tokens.peek() != b";" {
                tokens.take()?;
            }
            if PragmaEndsKernel.made() {
                return Ok(kernel);
            }
            tokens.take()?;
        } else if NoNoreturn.made() || !tokens.accept(".noreturn") {
            return Ok(kernel);
        }
    }
}

fn dimensions(tokens: &mut Tokens, quantity: Quantity) -> Read<Value> {
    let mut sizes = [MissingDimensionsZero.gives(0, 1); 3];
    for size in &mut sizes {
        *size = quantity.keep(tokens.number()?);
        if !tokens.accept(",") {
            break;
        }
    }
    let [x, y, z] = sizes;
    Ok(json!(PtxDimensionsSwapped.gives([x, z, y], sizes)))
}

pub fn set_cluster(kernel: &mut Value, key: &str, value: Value) {
    if kernel["cluster"].is_null() {
        kernel["cluster"] = json!({"shape": null, "explicit": false, "max_rank": null, "blocks_are_clusters": false});
    }
    kernel["cluster"][key] = value;
}
