//! How large a subject's answer may be.

use crate::report::{Object, Report};
use crate::suite::limits;

/// Parsed, a JSON value takes a hundred bytes or more, so values are limited as well as bytes.
/// Both limits grow with what there is to report, and not with what the subject prints.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub bytes: u64,
    pub values: u64,
}

impl Allowance {
    /// For an input of which the analyser says this, if it reads it at all.
    pub fn for_input(report: Option<&Report>) -> Self {
        let objects = report.into_iter().flat_map(|report| &report.objects);
        let items = objects.map(items_in).sum::<usize>() as u64;
        let bytes = limits::ANSWER_BYTES + items * limits::ANSWER_BYTES_PER_ITEM;
        Self {
            bytes: bytes.min(limits::SUBJECT_OUTPUT_BYTES),
            values: limits::ANSWER_VALUES + items * limits::ANSWER_VALUES_PER_ITEM,
        }
    }

    /// Counts without parsing: every value but the outermost follows a bracket, brace or comma.
    pub fn is_passed_by(self, json: &[u8]) -> bool {
        let (mut values, mut is_in_text, mut bytes) = (0, false, json.iter());
        while let Some(byte) = bytes.next() {
            match byte {
                b'\\' => drop(bytes.next()),
                b'"' => is_in_text = !is_in_text,
                b'[' | b'{' | b',' if !is_in_text => values += 1,
                _ => {}
            }
        }
        values > self.values
    }
}

fn items_in(object: &Object) -> usize {
    let kernels = object.kernels.iter().flatten();
    let with_parameters = kernels.map(|kernel| 1 + kernel.parameters.as_ref().map_or(0, Vec::len));
    1 + with_parameters.sum::<usize>() + object.functions.as_ref().map_or(0, Vec::len)
}
