//! The cuda_parsers crate as a subject.

use std::collections::BTreeMap;
use std::process::ExitCode;

use cuda_parsers::cubin::{NVInfoAttribute, NVInfoItem, NVInfoSvalValue, NVInfoValue};
use cuda_parsers::{cubin, fatbin};
use fatconf_adapters::{Objects, serve};
use serde_json::{Value, json};

/// Textures, surfaces and samplers, whose offset a report gives as null.
const REFERENCE_SPACES: [u8; 3] = [6, 7, 8];

fn main() -> ExitCode {
    serve(read)
}

fn read(bytes: &[u8]) -> Objects {
    if !starts_like_a_fatbinary(bytes) {
        return Ok(vec![object(cubin::parse(bytes)?)]);
    }
    // SAFETY: none. The crate takes a bare pointer and trusts the sizes in the file. What comes of
    // that is its result, and this process does nothing else.
    let by_architecture = unsafe { fatbin::parse(bytes.as_ptr()) };
    // It keeps no order, so the usual one, ascending, is the best that can be done.
    let ascending = BTreeMap::from_iter(by_architecture);
    Ok(ascending.into_values().map(object).collect())
}

fn starts_like_a_fatbinary(bytes: &[u8]) -> bool {
    const HEADER_BYTES: usize = 16;
    bytes.len() >= HEADER_BYTES && fatbin::is_fatbin(bytes.as_ptr().cast())
}

fn object(sections: impl IntoIterator<Item = (String, Vec<NVInfoItem>)>) -> Value {
    let sections = BTreeMap::from_iter(sections);
    let kernels = sections.iter().filter(|(_, items)| is_kernel(items));
    let kernels = kernels.map(|(section, items)| kernel(section, items));
    json!({"kind": "cubin", "kernels": kernels.collect::<Vec<_>>()})
}

/// The crate lists all functions, and does not say which are kernels. It should not be marked
/// down for that, so an attribute that device functions lack decides.
fn is_kernel(items: &[NVInfoItem]) -> bool {
    (items.iter()).any(|item| item.attribute == NVInfoAttribute::EIATTR_MAXREG_COUNT)
}

fn kernel(section: &str, items: &[NVInfoItem]) -> Value {
    let mut parameters: Vec<_> = items.iter().filter_map(parameter).collect();
    parameters.sort_by_key(|parameter| parameter["ordinal"].as_u64());
    json!({
        "name": section.strip_prefix(".nv.info."),
        "parameter_count": parameters.len(),
        "parameters": parameters,
    })
}

fn parameter(item: &NVInfoItem) -> Option<Value> {
    let NVInfoValue::SVal(sized) = &item.value else {
        return None;
    };
    match sized.value {
        NVInfoSvalValue::KParamInfoValue {
            ordinal,
            offset,
            size_bytes,
            space,
            ..
        } => {
            let offset = (!REFERENCE_SPACES.contains(&space)).then_some(offset);
            Some(json!({"ordinal": ordinal, "offset": offset, "size": size_bytes}))
        }
        _ => None,
    }
}
