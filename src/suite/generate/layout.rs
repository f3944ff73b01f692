//! Where ptxas puts a kernel's parameters.

use super::model::Parameter;
use super::toolchains::{Arch, Ptxas};

/// Above this total, ptxas writes `EIATTR_KPARAM_INFO_V2`, and old PTX is refused.
pub const SMALL_LIMIT: u32 = 4352;
pub const LARGE_LIMIT: u32 = 32_764;
/// Up to this alignment, every GPU has the same offsets.
const PORTABLE_ALIGNMENT: u32 = 16;

pub struct Layout {
    /// One for each parameter. A reference has none.
    pub offsets: Vec<Option<u32>>,
    pub bytes: Option<u32>,
}

/// The total that the limits apply to: counted from 0, and blind to references.
pub fn nominal_bytes(parameters: &[Parameter]) -> u32 {
    nominal_ends(parameters).last().unwrap_or(0)
}

/// That total, after each parameter.
pub fn nominal_ends(parameters: &[Parameter]) -> impl Iterator<Item = u32> {
    parameters.iter().scan(0_u32, |end, parameter| {
        if !parameter.is_reference() {
            *end = end.next_multiple_of(parameter.alignment()) + parameter.size();
        }
        Some(*end)
    })
}

pub fn is_large(parameters: &[Parameter]) -> bool {
    nominal_bytes(parameters) > SMALL_LIMIT
}

/// The first parameter whose offset PTX alone does not determine.
pub fn first_over_aligned(parameters: &[Parameter]) -> Option<usize> {
    (parameters.iter()).position(|p| p.alignment() > PORTABLE_ALIGNMENT)
}

pub fn in_ptx(parameters: &[Parameter]) -> Layout {
    let (known, unknown) =
        parameters.split_at(first_over_aligned(parameters).unwrap_or(parameters.len()));
    let mut layout = from_base(known, 0, false);
    layout.offsets.resize(parameters.len(), None);
    layout.bytes = (layout.bytes).filter(|_| unknown.iter().all(Parameter::is_reference));
    layout
}

pub fn in_cubin(parameters: &[Parameter], real: Arch, ptxas: &Ptxas) -> Layout {
    // These GPUs align the address in the constant bank, and the others align the offset.
    let base = match real.number {
        ..70 if ptxas.toolkit < 118 => 0x140,
        70..90 if !is_large(parameters) => 0x160,
        90 => 0x210,
        _ => 0,
    };
    from_base(parameters, base, real.number < 90)
}

fn from_base(parameters: &[Parameter], base: u32, counts_last_reference: bool) -> Layout {
    let (mut address, mut end) = (base, base);
    let mut offsets = Vec::new();
    for parameter in parameters {
        address = address.next_multiple_of(parameter.alignment());
        offsets.push((!parameter.is_reference()).then_some(address - base));
        address += parameter.size();
        if counts_last_reference || !parameter.is_reference() {
            end = address;
        }
    }
    let bytes = Some(end - base);
    Layout { offsets, bytes }
}
