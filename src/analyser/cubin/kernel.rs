//! Puts a kernel's facts together from its symbol, its sections and its records.

use std::collections::HashMap;

use super::attributes as id;
use super::elf::{Elf, malformed};
use super::identity::Abi;
use super::memory::Attached;
use super::parameters::Parameters;
use super::reader::Reader;
use super::records::Record;
use super::symbols::Defined;
use crate::analyser::bytes::{excerpt, sha256, text};
use crate::report::{Code, Kernel};

const UNBOUNDED_STACK: u32 = u32::MAX;

/// What the file's own `.nv.info` says of each function, by symbol index.
#[derive(Default)]
pub struct Usage {
    registers: HashMap<u32, u32>,
    stack: HashMap<u32, u32>,
    /// Whether all records could be read. If not, a missing record may lie in the unread part.
    pub is_whole: bool,
}

impl Usage {
    pub fn add(&mut self, record: Record) {
        let [symbol, value] = record.words();
        match record.id {
            // cuobjdump treats a count of 0 as absent, and then takes it from the code section.
            id::REGCOUNT if value > 0 => self.registers.insert(symbol, value),
            id::MIN_STACK_SIZE => self.stack.insert(symbol, value),
            _ => None,
        };
    }
}

pub struct Context<'a> {
    pub abi: Abi,
    pub elf: &'a Elf<'a>,
    pub usage: &'a Usage,
    pub digests: bool,
}

pub fn read(
    context: &Context,
    symbol: &Defined,
    attached: &Attached,
    reader: &mut Reader,
) -> Kernel {
    let Context { elf, usage, .. } = context;
    let code = &elf.sections[symbol.section];
    let otherwise = |value| usage.is_whole.then_some(value);
    let stack = usage.stack.get(&symbol.index).copied().or(otherwise(0));
    let may_copy = reader.may_read(attached.constant_banks.len() * 16, code.offset);
    let mut constant_banks = may_copy.then(|| attached.constant_banks.clone());
    constant_banks
        .iter_mut()
        .for_each(|banks| banks.sort_unstable());
    let mut kernel = Kernel {
        name: text(symbol.name),
        linkage: symbol.linkage,
        registers: usage
            .registers
            .get(&symbol.index)
            .copied()
            .or(otherwise(code.info >> 24)),
        shared_bytes: Some(attached.shared_bytes),
        stack_bytes: stack
            .filter(|&bytes| bytes != UNBOUNDED_STACK)
            .map(u64::from),
        local_bytes: Some(attached.local_bytes),
        constant_banks,
        code_bytes: code.data.map(|bytes| bytes.len() as u64),
        code_sha256: (code.data)
            .filter(|bytes| context.digests && reader.may_read(bytes.len(), code.offset))
            .map(sha256),
        ..Kernel::default()
    };
    let &[info] = &attached.info_sections[..] else {
        let (name, count) = (excerpt(symbol.name), attached.info_sections.len());
        reader.faults.push(malformed(
            code.offset,
            format!("kernel {name} has {count} attribute sections"),
        ));
        return kernel;
    };
    let info = &elf.sections[info];
    let mut parameters = Parameters::default();
    let is_whole = reader.read(info, |record| {
        parameters.add(record);
        add_launch_fact(&mut kernel, record);
    });
    let checked = parameters.sort_and_check();
    // A damaged record list already has a limitation, which explains any missing parameter.
    if let (true, Err(cause)) = (is_whole, &checked) {
        reader.fault(Code::InconsistentParameters, info.offset, info, cause);
    }
    let has_all = is_whole && checked.is_ok();
    kernel.parameter_bytes = parameters.recorded_bytes().or(has_all.then_some(0));
    kernel.parameter_count = has_all.then_some(parameters.list.len() as u32);
    kernel.has_hidden_parameters = parameters.has_hidden().filter(|_| has_all);
    kernel.parameters = (has_all || !parameters.list.is_empty()).then_some(parameters.list);
    kernel.barriers = kernel.barriers.or(match context.abi {
        Abi::Seven => Some((code.flags >> 20) as u32 & 0x7f),
        Abi::Eight => is_whole.then_some(0),
    });
    kernel
}

fn add_launch_fact(kernel: &mut Kernel, record: Record) {
    let cluster = &mut kernel.cluster;
    match record.id {
        id::MAX_THREADS => kernel.max_threads = Some(record.words()),
        id::REQNTID => kernel.required_threads = Some(record.words()),
        id::MAXREG_COUNT => kernel.max_registers = Some(record.value.into()),
        id::NUM_BARRIERS => kernel.barriers = Some(record.value.into()),
        id::CTA_PER_CLUSTER => cluster.get_or_insert_default().shape = Some(record.words()),
        id::EXPLICIT_CLUSTER => cluster.get_or_insert_default().explicit = true,
        id::MAX_CLUSTER_RANK => {
            cluster.get_or_insert_default().max_rank = Some(record.words::<1>()[0])
        }
        id::BLOCKS_ARE_CLUSTERS => cluster.get_or_insert_default().blocks_are_clusters = true,
        _ => {}
    }
}
