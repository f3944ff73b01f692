//! Hands on the attribute records that are understood, and accounts for all others.

use super::attributes::{
    KPARAM_INFO, KPARAM_INFO_V2, allows_format, attribute_name, is_known_attribute, is_plausible,
    payload_length,
};
use super::elf::Section;
use super::records::{Record, records};
use crate::analyser::bytes::{excerpt, text, until_nul};
use crate::analyser::faults::{Faults, too_many_items};
use crate::analyser::limits::{MAX_CUBIN_REREADS, MAX_ITEMS};
use crate::report::{Code, Limitation, UnknownRecord};

/// A record whose payload is shorter than this cannot have swallowed a parameter record.
const PARAMETER_RECORD_BYTES: usize = 16;

pub struct Reader<'a> {
    pub faults: &'a mut Faults,
    pub unknown_records: Vec<UnknownRecord>,
    seen: [bool; 256],
    /// The first record that is not plausible.
    doubt: Option<Limitation>,
    /// How many more bytes may be read. `None` once that has run out.
    allowance: Option<usize>,
    /// Functions, parameters and unknown records so far.
    items: usize,
}

impl<'a> Reader<'a> {
    pub fn new(cubin_bytes: usize, faults: &'a mut Faults) -> Self {
        Self {
            faults,
            unknown_records: Vec::new(),
            seen: [false; 256],
            doubt: None,
            allowance: Some(cubin_bytes.saturating_mul(MAX_CUBIN_REREADS)),
            items: 0,
        }
    }

    /// Whether `bytes` more are within the limit. The first refusal leaves a limitation.
    pub fn may_read(&mut self, bytes: usize, offset: usize) -> bool {
        let Some(allowance) = self.allowance else {
            return false;
        };
        self.allowance = allowance.checked_sub(bytes);
        if self.allowance.is_none() {
            let message =
                format!("the cubin's tables refer to more than {MAX_CUBIN_REREADS} times its size");
            self.faults.add(Code::LimitExceeded, offset, message);
        }
        self.allowance.is_some()
    }

    /// Whether one more item is within the limit. The first refusal ends all reading.
    pub fn may_keep(&mut self, offset: usize) -> bool {
        self.items += 1;
        if self.items > MAX_ITEMS && self.allowance.take().is_some() {
            self.faults.push(too_many_items(offset));
        }
        self.items <= MAX_ITEMS
    }

    /// Visits each well-formed record of a known id. Returns whether all records were met.
    pub fn read(&mut self, section: &Section, mut visit: impl FnMut(Record)) -> bool {
        let Some(bytes) = section
            .data
            .filter(|bytes| self.may_read(bytes.len(), section.offset))
        else {
            return false;
        };
        let mut is_whole = true;
        for record in records(bytes, section.offset) {
            let record = match record {
                Ok(record) => record,
                Err(broken) => {
                    self.fault(
                        Code::MalformedAttribute,
                        broken.offset,
                        section,
                        &broken.cause,
                    );
                    return false;
                }
            };
            let is_new = !std::mem::replace(&mut self.seen[usize::from(record.id)], true);
            let has_its_length =
                payload_length(record.id).is_none_or(|n| n == record.payload().len());
            let is_understood = allows_format(record.id, record.format) && has_its_length;
            if is_understood && !is_plausible(record) {
                is_whole &= record.payload().len() < PARAMETER_RECORD_BYTES;
                self.doubt(section, record);
            }
            let is_item = !is_understood || matches!(record.id, KPARAM_INFO | KPARAM_INFO_V2);
            if is_item && !self.may_keep(record.offset) {
                return false;
            }
            if is_understood {
                visit(record);
            } else {
                self.keep(section, record, is_new);
            }
        }
        is_whole
    }

    fn doubt(&mut self, section: &Section, record: Record) {
        self.doubt.get_or_insert_with(|| {
            let length = record.payload().len();
            let cause = format!("{} cannot have these {length} bytes", name_of(record.id));
            in_section(Code::MalformedAttribute, record.offset, section, &cause)
        });
    }

    /// Reports a record that was not plausible, unless another fault already explains it.
    pub fn report_doubt(&mut self) {
        if let Some(doubt) = self.doubt.take().filter(|_| self.faults.is_empty()) {
            self.faults.push(doubt);
        }
    }

    fn keep(&mut self, section: &Section, record: Record, is_new: bool) {
        let Record {
            id, offset, format, ..
        } = record;
        if is_known_attribute(id) {
            let (name, length) = (name_of(id), record.payload().len());
            let cause = format!("{name} is unexpectedly {format:?}, with {length} bytes");
            self.fault(Code::MalformedAttribute, offset, section, &cause);
        } else if is_new {
            self.fault(
                Code::UnknownAttribute,
                offset,
                section,
                &format!("attribute {id:#04x} is not known"),
            );
        }
        if self.allowance.is_none() {
            return;
        }
        let name = until_nul(section.name_onwards);
        if self.may_read(name.len(), offset) {
            self.unknown_records.push(UnknownRecord {
                section: text(name),
                id,
                offset: offset as u64,
                raw: hex::encode(record.raw),
            });
        }
    }

    pub fn fault(&mut self, code: Code, offset: usize, section: &Section, cause: &str) {
        self.faults.push(in_section(code, offset, section, cause));
    }

    pub fn attribute_ids(&self) -> Vec<u8> {
        (0..=u8::MAX)
            .filter(|&id| self.seen[usize::from(id)])
            .collect()
    }
}

fn name_of(id: u8) -> String {
    attribute_name(id).map_or_else(|| format!("attribute {id:#04x}"), Into::into)
}

fn in_section(code: Code, offset: usize, section: &Section, cause: &str) -> Limitation {
    let start = &section.name_onwards[..section.name_onwards.len().min(256)];
    let name = excerpt(until_nul(start));
    Limitation::new(code, offset, format!("{name}: {cause}"))
}
