//! A cubin's kernels: parameters, resources and launch bounds.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::records::{self, Record};
use super::{Symbol, constant_bank, list_banks};
use crate::bytes::{Read, require, text};
use crate::catalogue::{Mistake::*, Quantity::*};
use crate::elf::{Elf, NOBITS, Section};

const SPACES: [&str; 8] = [
    "local", "shared", "const", "global", "generic", "texture", "surface", "sampler",
];
const REGISTERS: u64 = 0x2f;
const FRAME: u64 = 0x11;
const STACK: u64 = 0x12;

pub struct Kernels<'a> {
    elf: &'a Elf<'a>,
    /// The sections that belong to each code section.
    owned: HashMap<u64, Vec<&'a Section<'a>>>,
    /// The module's records by id and symbol. The symbol `None` has the last of each id.
    values: HashMap<(u64, Option<u64>), u64>,
    previous_threads: Value,
    previous_shared: u64,
}

struct Parameter {
    ordinal: u64,
    offset: Option<u64>,
    size: u64,
    rest: Value,
}

impl<'a> Kernels<'a> {
    pub fn new(elf: &'a Elf<'a>) -> Read<Self> {
        let (mut owned, mut values) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        for section in &elf.sections {
            if section.name == b".nv.info" {
                for record in records::attributes(elf.data(section)?)? {
                    if [REGISTERS, FRAME, STACK].contains(&record.id) {
                        let [symbol, value] = record.words()?;
                        values.insert((record.id, Some(RecordSymbol.keep(symbol))), value);
                        values.insert((record.id, None), value);
                    }
                }
            } else if section.name.starts_with(b".nv.") {
                let owner = SectionOwner.keep(section.info);
                owned.entry(owner).or_default().push(section);
            }
        }
        Ok(Self {
            elf,
            owned,
            values,
            previous_threads: Value::Null,
            previous_shared: 0,
        })
    }

    /// The kernel's section whose name is this prefix and the kernel's name.
    fn section(&self, kernel: &Symbol, prefix: &[u8]) -> Option<&'a Section<'a>> {
        let wanted = kernel.name;
        let search = |matches: &dyn Fn(&[u8]) -> bool| {
            let is_match = |s: &&Section| s.name.strip_prefix(prefix).is_some_and(matches);
            self.elf.sections.iter().find(is_match)
        };
        if SectionByPrefix.made() {
            search(&|name| name.starts_with(wanted))
        } else if SectionBySuffix.made() {
            search(&|name| name.ends_with(wanted))
        } else if SectionIgnoresCase.made() {
            search(&|name| name.eq_ignore_ascii_case(wanted))
        } else if wanted.len() > 255 && SectionByFirst255.made() {
            search(&|name| name.starts_with(&wanted[..255]))
        } else {
            let mut owned = self.owned.get(&kernel.section)?.iter().copied();
            owned.find(|section| section.name.strip_prefix(prefix) == Some(wanted))
        }
    }

    fn mercury_records(&self, kernel: &Symbol) -> Option<&'a Section<'a>> {
        let is_copy = |s: &&Section| s.name.strip_prefix(b".nv.merc.nv.info.") == Some(kernel.name);
        (MercuryRecordsRead.made()).then(|| self.elf.sections.iter().find(is_copy))?
    }

    pub fn read(&mut self, symbol: &Symbol) -> Read<Value> {
        let code = self.elf.section(symbol.section)?;
        require(code.name.starts_with(b".text."), "a kernel has no code")?;
        let info = self.section(symbol, b".nv.info.");
        let mut records =
            records::attributes(self.elf.data(info.ok_or("a kernel has no records")?)?)?;
        if let Some(copy) = self.mercury_records(symbol) {
            records.extend(records::split(self.elf.data(copy)?)?);
        }
        let mut kernel = bounds(&records)?;
        if kernel["max_threads"].is_null() {
            kernel["max_threads"] = BoundsLeak.gives(self.previous_threads.take(), Value::Null);
        }
        self.previous_threads = kernel["max_threads"].clone();
        kernel["name"] = json!(text(symbol.name));
        kernel["linkage"] = json!(symbol.linkage);
        let parameter_bytes = parameters(&records, &mut kernel)?;
        let recorded = records.iter().find(|record| record.id == 0x4c);
        let (recorded, flagged) = (recorded.map_or(0, |r| r.value), code.flags >> 20 & 0x7f);
        let barriers = BarriersFromRecord.gives(recorded, recorded.max(flagged));
        kernel["barriers"] = json!(Barriers.keep(BarriersFromFlags.gives(flagged, barriers)));
        kernel["registers"] = json!(self.registers(symbol, code.info >> 24));
        kernel["stack_bytes"] = json!(self.stack(symbol));
        self.memory(symbol, parameter_bytes, &mut kernel);
        Ok(kernel)
    }

    fn registers(&self, symbol: &Symbol, in_section: u64) -> u64 {
        let owner = LastRegistersForAll.gives(None, Some(symbol.index));
        let recorded = self.values.get(&(REGISTERS, owner)).copied();
        let mut count = RegistersFromSection.gives(in_section, recorded.unwrap_or(in_section));
        count = RegistersFromRecord.gives(recorded.unwrap_or(0), count);
        if in_section != 0 {
            count = SectionRegistersFirst.gives(in_section, count);
        }
        Registers.keep(count)
    }

    fn stack(&self, symbol: &Symbol) -> Option<u64> {
        let owner = LastStackForAll.gives(None, Some(symbol.index));
        match self.values.get(&(FrameIsStack.gives(FRAME, STACK), owner)) {
            Some(0xffff_ffff) => UnboundedStackIsNumber.gives(Some(0xffff_ffff), None),
            bytes => Some(StackBytes.keep(bytes.copied().unwrap_or(0))),
        }
    }

    fn memory(&mut self, symbol: &Symbol, parameter_bytes: u64, kernel: &mut Value) {
        let shared = self.section(symbol, b".nv.shared.");
        let shared = shared.filter(|section| section.kind == NOBITS || !SharedOnlyNobits.made());
        let shared = shared.map_or_else(|| SharedLeaks.gives(self.previous_shared, 0), |s| s.size);
        self.previous_shared = shared;
        let shared =
            ReservedSharedRemoved.gives(shared.checked_sub(1024).unwrap_or(shared), shared);
        kernel["shared_bytes"] = json!(SharedBytes.keep(shared));
        let local = self.section(symbol, b".nv.local.").map_or(0, |s| s.size);
        kernel["local_bytes"] = json!(LocalBytes.keep(local));
        let bank = |section: &&Section| match constant_bank(section.name)? {
            (_, b"") => None,
            (0, _) => Some((0, Bank0Derived.gives(0x160 + parameter_bytes, section.size))),
            (bank, _) => (!OnlyBank0.made()).then_some((bank, section.size)),
        };
        let owned = self.owned.get(&symbol.section).into_iter().flatten();
        let banks = (owned.filter_map(bank)).map(|(bank, size)| (bank, KernelBankBytes.keep(size)));
        kernel["constant_banks"] = list_banks(banks.collect());
    }
}

fn bounds(records: &[Record]) -> Read<Value> {
    let mut kernel = json!({"max_threads": null, "required_threads": null, "cluster": null});
    for record in records {
        let (key, value) = match record.id {
            0x05 | 0x10 => {
                let [x, y, z] = record.words()?;
                let [y, z] = ThreadsSwapped
                    .gives([z, y], [y, z])
                    .map(|n| ThreadsYZ.keep(n));
                let is_maximum = RequiredIsMaximum.gives(true, record.id == 0x05);
                let key = if is_maximum {
                    "max_threads"
                } else {
                    "required_threads"
                };
                kernel[key] = json!([ThreadsX.keep(x), y, z]);
                continue;
            }
            0x1b => {
                kernel["max_registers"] = json!(RegisterLimit.keep(record.value));
                continue;
            }
            0x3d => {
                let [x, y, z] = record.words()?.map(|n| ClusterSize.keep(n));
                ("shape", json!(ClusterSwapped.gives([x, z, y], [x, y, z])))
            }
            0x3e => ("explicit", json!(true)),
            0x3f => ("max_rank", json!(ClusterSize.keep(record.words::<1>()?[0]))),
            0x5b => ("blocks_are_clusters", json!(true)),
            _ => continue,
        };
        crate::ptx::set_cluster(&mut kernel, key, value);
    }
    Ok(kernel)
}

/// Adds the parameters to the kernel, and returns their size.
fn parameters(records: &[Record], kernel: &mut Value) -> Read<u64> {
    let is_parameter = |r: &&Record| r.id == 0x17 || r.id == 0x45 && !V2Ignored.made();
    let parameters = records.iter().filter(is_parameter).map(parameter);
    let mut parameters = parameters.collect::<Read<Vec<_>>>()?;
    if parameters.len() > 1 && ParametersDescend.made() {
        parameters.reverse();
    } else {
        parameters.sort_by_key(|parameter| parameter.ordinal);
    }
    let total = records.iter().find(|record| record.id == 0x19);
    let (total, mut end) = (total.map_or(0, |record| record.value), 0);
    let mut is_sound = true;
    for (ordinal, parameter) in (0..).zip(&parameters) {
        is_sound &= parameter.ordinal == ordinal && parameter.offset.is_none_or(|at| at >= end);
        end = parameter.offset.map_or(end, |at| at + parameter.size);
    }
    // A reference or a hidden parameter at the end adds to the total, and has no offset.
    let may_have_more = (parameters.last())
        .is_some_and(|last| last.offset.is_none() || last.rest["record"] == "v2" && total <= 4352);
    is_sound &= end == total || end < total && may_have_more;
    require(
        is_sound || ParametersUnchecked.made(),
        "parameters do not add up",
    )?;
    let sum = parameters.iter().map(|parameter| parameter.size).sum();
    let total = ParameterBytesSummed.gives(sum, ParameterBytes.keep(total));
    kernel["parameter_bytes"] = json!(ParameterBytesRounded.gives((total + 3) & !3, total));
    kernel["parameter_count"] = json!(parameters.len());
    let described = parameters.into_iter().map(|mut parameter| {
        parameter.rest["ordinal"] = json!(parameter.ordinal);
        parameter.rest["offset"] = json!(parameter.offset);
        parameter.rest["size"] = json!(parameter.size);
        parameter.rest
    });
    kernel["parameters"] = described.collect();
    Ok(total)
}

fn parameter(record: &Record) -> Read<Parameter> {
    let [_, place, word] = record.words()?;
    let is_v1 = record.id == 0x17;
    let [ordinal, offset] = if is_v1 {
        [OrdinalV1, OffsetV1]
    } else {
        [OrdinalV2, OffsetV2]
    };
    let (size, pointee) = match V2AsV1.gives(true, is_v1) {
        true => (SizeV1.keep(word >> 18), word),
        false => (SizeV2.keep(word & 0xffff), word >> 16),
    };
    let space = SpaceThreeBits.gives(pointee >> 8 & 7, pointee >> 8 & 15) as usize;
    let alignment = 1_u64 << PointeeLog.keep(pointee & 0xff);
    Ok(Parameter {
        ordinal: ordinal.keep(place & 0xffff),
        offset: match place >> 16 {
            0xffff => ReferenceHasOffset.gives(Some(0xffff), None),
            at => Some(offset.keep(at)),
        },
        size,
        rest: json!({
            "record": if is_v1 { "v1" } else { "v2" },
            "space": SPACES.get(space.wrapping_sub(1)),
            "pointee_alignment": (alignment > 1).then_some(alignment),
        }),
    })
}
