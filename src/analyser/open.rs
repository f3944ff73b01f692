//! A worker's job: unpack what is stored, and turn it into objects.

use std::sync::{Condvar, Mutex, PoisonError};

use super::bytes::{first_nonzero, sha256};
use super::faults::{Faults, too_many_items};
use super::limits::{MAX_ITEMS, MAX_KEPT_BUFFER, MAX_LARGE_BUFFERS};
use super::payload::{self, Payload};
use super::stored::Stored;
use super::unpack::{Failure, Unpacker};
use super::{Found, Listed, Options, consistency, demangle};
use crate::report::{Code, Completeness, Compression, Limitation, Object, TargetConsistency};

pub struct Opener<'a> {
    pub options: &'a Options,
    large_buffers: &'a LargeBuffers,
    unpacker: Unpacker,
}

impl<'a> Opener<'a> {
    pub fn new(options: &'a Options, large_buffers: &'a LargeBuffers) -> Self {
        Self {
            options,
            large_buffers,
            unpacker: Unpacker::default(),
        }
    }

    pub fn open(&mut self, mut stored: Stored, mut emit: impl FnMut(Found<'_>)) {
        let filter = &self.options.filter;
        if !(stored.parts.iter()).any(|part| filter.takes_target(part.listed.entry.target)) {
            return;
        }
        let (view, data) = (stored.file.clone(), stored.data.take());
        let packed = data
            .as_ref()
            .filter(|data| data.compression != Compression::None);
        let _lease = packed.and_then(|data| self.large_buffers.lease(data.unpacked.bound()));
        let unpacked = data.as_ref().and_then(|data| {
            let result = self.unpacker.unpack(view.bytes(), data);
            let failure = |Failure { code, cause }| Limitation::new(code, data.range.start, cause);
            result.map_err(|cause| stored.limit(&failure(cause))).ok()
        });
        if let Some(unpacked) = unpacked {
            check_gaps_between_members(&mut stored, unpacked);
        }
        // A fault in an uncompressed payload can be given an offset in the file.
        let raw_start = data
            .as_ref()
            .filter(|_| packed.is_none())
            .map(|data| data.range.start);
        let mut items = 0;
        for mut part in stored.parts {
            let slice = part.slice.unwrap_or(0..unpacked.map_or(0, <[u8]>::len));
            let start = raw_start.map(|start| start + slice.start);
            let bytes = unpacked.and_then(|unpacked| unpacked.get(slice));
            // A payload that is empty because of a reported fault gets no parse error on top.
            let mut bytes = bytes.filter(|b| !b.is_empty() || part.listed.limitations.is_empty());
            if items >= MAX_ITEMS {
                bytes = None;
                (part.listed.limitations).push(too_many_items(stored.extent.start));
            }
            let (object, payload) = read_object(part.listed, bytes, start, self.options);
            items += count_items(&object);
            if let Some(object) = narrow(object, self.options) {
                emit(Found {
                    object,
                    payload,
                    file: view.bytes(),
                    container: stored.container.clone(),
                    entry: stored.extent.clone(),
                });
            }
        }
        self.unpacker.trim();
        view.note_read(stored.extent.len());
    }
}

fn count_items(object: &Object) -> usize {
    let kernels = object.kernels.iter().flatten();
    let with_parameters = kernels.map(|kernel| 1 + kernel.parameters.as_ref().map_or(0, Vec::len));
    with_parameters.sum::<usize>()
        + object.functions.as_ref().map_or(0, Vec::len)
        + object.undefined.as_ref().map_or(0, Vec::len)
        + (object.cubin.as_ref()).map_or(0, |cubin| cubin.unknown_records.len())
}

/// Bytes of a group that lie in no member are reported on the member before them.
fn check_gaps_between_members(stored: &mut Stored, unpacked: &[u8]) {
    let mut end = unpacked.len();
    for (index, part) in stored.parts.iter_mut().enumerate().rev() {
        let Some(slice) = part.slice.clone() else {
            return;
        };
        let before = if index == 0 { 0..slice.start } else { 0..0 };
        for gap in [before, slice.end..end] {
            // A member's size includes its padding, so not even zeros lie between members.
            let is_first_fault = !gap.is_empty() && part.listed.limitations.is_empty();
            if is_first_fault || unpacked.get(gap.clone()).and_then(first_nonzero).is_some() {
                let message = format!("bytes {gap:?} of the unpacked group are in no member");
                let limitation =
                    Limitation::new(Code::UnaccountedBytes, stored.extent.start, message);
                part.listed.limitations.push(limitation);
            }
        }
        end = slice.start;
    }
}

/// The object, and its payload without padding.
fn read_object<'a>(
    listed: Listed,
    bytes: Option<&'a [u8]>,
    raw_start: Option<usize>,
    options: &Options,
) -> (Object, Option<&'a [u8]>) {
    let Listed {
        mut entry,
        mut limitations,
    } = listed;
    let mut faults = Faults::default();
    let payload = bytes.map_or_else(Payload::default, |bytes| {
        payload::read(entry.kind, bytes, options.digests, &mut faults)
    });
    limitations.extend(faults.finish().into_iter().map(|mut fault| {
        match raw_start {
            Some(start) => fault.offset += start as u64,
            None => {
                fault.message += &format!(" (at {} in the unpacked payload)", fault.offset);
                fault.offset = entry.location.offset;
            }
        }
        fault
    }));
    let mut target_consistency = TargetConsistency::Unchecked;
    if entry.header.is_none() {
        entry.target = payload.target;
    } else if let (Some(declared), Some(own)) = (entry.target, payload.target) {
        target_consistency = consistency::compare(entry.kind, declared, own);
        if target_consistency == TargetConsistency::Conflict {
            let message = format!("the entry declares {declared}, but its payload says {own}");
            let offset = entry.location.offset as usize;
            limitations.push(Limitation::new(Code::TargetConflict, offset, message));
        }
    }
    let bytes = bytes.map(|bytes| &bytes[..payload.length]);
    let object = Object {
        entry,
        payload_target: payload.target,
        target_consistency,
        inspection: Completeness::of(&limitations),
        limitations,
        sha256: bytes.filter(|_| options.digests).map(sha256),
        cubin: payload.cubin,
        ptx: payload.ptx,
        tile_ir: payload.tile_ir,
        kernels: payload.kernels,
        functions: payload.functions,
        undefined: payload.undefined,
        non_ascii: payload.non_ascii,
    };
    (object, bytes)
}

/// Applies the filter, and adds C++ names to what remains.
fn narrow(mut object: Object, options: &Options) -> Option<Object> {
    let filter = &options.filter;
    if !filter.takes_target(object.entry.target) {
        return None;
    }
    let by_name = !filter.kernels.is_empty();
    if let Some(kernels) = object
        .kernels
        .as_mut()
        .filter(|_| by_name || options.demangle)
    {
        kernels.retain_mut(|kernel| {
            let demangled = demangle(&kernel.name);
            let taken = filter.takes_kernel(kernel, demangled.as_deref());
            kernel.demangled = demangled.filter(|_| options.demangle);
            taken
        });
    }
    let has_kernels = object
        .kernels
        .as_ref()
        .is_some_and(|kernels| !kernels.is_empty());
    let may_hide_kernels = object
        .limitations
        .iter()
        .any(|l| l.code.can_touch_kernels());
    if by_name && !has_kernels && !may_hide_kernels {
        return None;
    }
    if options.demangle {
        for function in object.functions.iter_mut().flatten() {
            function.demangled = demangle(&function.name);
        }
    }
    Some(object)
}

/// Makes workers take turns with large payloads, so that memory follows the largest one and not
/// the number of workers.
#[derive(Default)]
pub struct LargeBuffers {
    leased: Mutex<usize>,
    returned: Condvar,
}

struct Lease<'a> {
    from: &'a LargeBuffers,
    bytes: usize,
}

impl LargeBuffers {
    fn lease(&self, bytes: u64) -> Option<Lease<'_>> {
        let bytes = Some(bytes as usize).filter(|&bytes| bytes > MAX_KEPT_BUFFER)?;
        let leased = self.leased.lock().unwrap_or_else(PoisonError::into_inner);
        let is_full = |leased: &mut usize| *leased > 0 && *leased + bytes > MAX_LARGE_BUFFERS;
        let waited = self.returned.wait_while(leased, is_full);
        *waited.unwrap_or_else(PoisonError::into_inner) += bytes;
        Some(Lease { from: self, bytes })
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        *self
            .from
            .leased
            .lock()
            .unwrap_or_else(PoisonError::into_inner) -= self.bytes;
        self.from.returned.notify_all();
    }
}
