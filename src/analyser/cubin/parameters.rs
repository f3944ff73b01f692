//! A kernel's parameter records, and the check that they add up.
//!
//! The check needs no knowledge of a record that is missing, so it also catches the next version.

use super::attributes::{CBANK_PARAM_SIZE, KPARAM_INFO, KPARAM_INFO_V2, PARAM_CBANK};
use super::records::Record;
use crate::report::{Parameter, ParameterRecord, Space};

/// A reference takes no bytes, but still rounds the running offset up to this.
pub const REFERENCE_ALIGNMENT: u64 = 4;
const RECORD_BYTES: usize = 12;
/// What a reference has in place of an offset.
const NO_OFFSET: u32 = 0xffff;
/// Above this total, ptxas writes V2 records. Up to it, only for a kernel with hidden parameters.
const MAX_V1_BYTES: u64 = 4352;
/// Where parameters start in the constant bank on sm_90. That target aligns their address and not
/// their offset, so the recorded size can be up to this much below the total by which ptxas chose
/// between V1 and V2.
const SM_90_START: u64 = 0x210;

#[derive(Default)]
pub struct Parameters {
    pub list: Vec<Parameter>,
    /// `CBANK_PARAM_SIZE`.
    declared_bytes: Option<u64>,
    /// The same size again, from `PARAM_CBANK`.
    bank_bytes: Option<u64>,
    /// Where `PARAM_CBANK` says that they start.
    bank_start: u64,
    undecodable: Option<String>,
    /// The ordinal and offset of each other record, read as if it were a parameter record. They
    /// reveal a parameter whose attribute id was corrupted.
    lookalikes: Vec<(u32, u64)>,
}

impl Parameters {
    /// Takes the record in, if it is about parameters.
    pub fn add(&mut self, record: Record) {
        match record.id {
            CBANK_PARAM_SIZE => self.declared_bytes = Some(record.value.into()),
            PARAM_CBANK => {
                let [_, place] = record.words();
                self.bank_start = (place & 0xffff).into();
                self.bank_bytes = Some((place >> 16).into());
            }
            KPARAM_INFO | KPARAM_INFO_V2 => self.add_parameter(record),
            _ if record.payload().len() == RECORD_BYTES => {
                if let [0, place, _] = record.words() {
                    self.lookalikes.push((place & 0xffff, (place >> 16).into()));
                }
            }
            _ => {}
        }
    }

    fn add_parameter(&mut self, record: Record) {
        let [_, place, word] = record.words();
        let (version, size, log_alignment, space) = match record.id {
            KPARAM_INFO => (
                ParameterRecord::V1,
                word >> 18,
                word & 0xff,
                (word >> 8) & 0xf,
            ),
            _ => (
                ParameterRecord::V2,
                word & 0xffff,
                (word >> 16) & 0xff,
                (word >> 24) & 0xf,
            ),
        };
        let ordinal = place & 0xffff;
        let (known_space, alignment) = (decode_space(space), 1_u64.checked_shl(log_alignment));
        if (space != 0 && known_space.is_none()) || alignment.is_none() {
            self.undecodable = Some(format!(
                "parameter {ordinal} has an unknown space or alignment"
            ));
        }
        self.list.push(Parameter {
            ordinal,
            offset: (place >> 16 != NO_OFFSET).then_some((place >> 16).into()),
            size: Some(size.into()),
            record: version,
            space: known_space,
            pointee_alignment: alignment.filter(|&alignment| alignment > 1),
        });
    }

    /// The size of the block, if the records say.
    pub fn recorded_bytes(&self) -> Option<u64> {
        self.declared_bytes.or(self.bank_bytes)
    }

    /// Whether the kernel has hidden parameters, which take bytes and have no record. Call it only
    /// after `sort_and_check` has passed. In a kernel above `MAX_V1_BYTES`, any padding could be
    /// one.
    pub fn has_hidden(&self) -> Option<bool> {
        let passed: u64 = self.list.iter().filter_map(|it| it.size).sum();
        if self.must_have_hidden() {
            Some(true)
        } else {
            (!self.is_v2() || self.declared_bytes == Some(passed)).then_some(false)
        }
    }

    fn must_have_hidden(&self) -> bool {
        let slack = match self.bank_start {
            SM_90_START => SM_90_START,
            _ => 0,
        };
        self.is_v2() && (self.declared_bytes).is_some_and(|bytes| bytes + slack <= MAX_V1_BYTES)
    }

    fn is_v2(&self) -> bool {
        (self.list.first()).is_some_and(|first| first.record == ParameterRecord::V2)
    }

    /// Sorts the parameters, and says why if they do not add up.
    pub fn sort_and_check(&mut self) -> Result<(), String> {
        self.list.sort_by_key(|parameter| parameter.ordinal);
        if let Some(cause) = self.undecodable.take() {
            return Err(cause);
        }
        let mut end = 0;
        for (expected, parameter) in (0..).zip(&self.list) {
            let Parameter {
                ordinal,
                offset,
                size,
                record,
                ..
            } = *parameter;
            if ordinal != expected {
                return Err(format!(
                    "parameter {ordinal} stands where {expected} should"
                ));
            }
            if record != self.list[0].record {
                return Err("its parameter records are of two versions".into());
            }
            match (offset, size.unwrap_or(0)) {
                (None, 0) => {}
                (None, size) => return Err(format!("reference {ordinal} has a size of {size}")),
                (Some(_), 0) => return Err(format!("parameter {ordinal} has no size")),
                (Some(offset), size) if offset >= end => end = offset + size,
                (Some(_), _) => return Err(format!("parameter {ordinal} overlaps an earlier one")),
            }
        }
        self.check_end(end)
    }

    fn check_end(&self, end: u64) -> Result<(), String> {
        let declared = self.declared_bytes.unwrap_or(0);
        // Below sm_90, a reference at the end counts its rounding into the size.
        let ends_in_reference = self.list.last().is_some_and(|last| last.offset.is_none());
        let is_rounded = ends_in_reference && declared == end.next_multiple_of(REFERENCE_ALIGNMENT);
        // A hidden last parameter looks exactly like a lost last record. So a gap at the end is
        // accepted only if the kernel must have hidden parameters, and no record of another id
        // looks like the missing one.
        let is_next = |&(ordinal, offset): &(u32, u64)| {
            ordinal as usize == self.list.len() && (end..declared).contains(&offset)
        };
        let ends_in_hidden =
            declared > end && self.must_have_hidden() && !self.lookalikes.iter().any(is_next);
        if declared != end && !is_rounded && !ends_in_hidden {
            return Err(format!(
                "its parameters end at {end}, but {declared} bytes are declared"
            ));
        }
        match self.bank_bytes {
            Some(bank) if bank != declared => Err(format!(
                "its parameters are declared as {declared} bytes and as {bank}"
            )),
            _ => Ok(()),
        }
    }
}

fn decode_space(space: u32) -> Option<Space> {
    Some(match space {
        1 => Space::Local,
        2 => Space::Shared,
        3 => Space::Const,
        4 => Space::Global,
        5 => Space::Generic,
        6 => Space::Texture,
        7 => Space::Surface,
        8 => Space::Sampler,
        _ => return None,
    })
}
