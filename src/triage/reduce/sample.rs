//! Offers a large input in small parts, since its whole report would take a subject gigabytes.
//!
//! First come the smallest entries with each feature that a survey counts, because a reader's fault
//! mostly goes with one. Then come all entries, in file order.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::carve::{Placed, stop_if};
use super::{limits, pack};
use crate::analyser::{Found, Options, Source};
use crate::suite::Error;
use crate::triage::survey::Feature;

/// One entry in a container of its own, or one bare payload.
struct Part {
    bytes: Vec<u8>,
    is_container: bool,
    kernels: usize,
    unpacked_bytes: usize,
    members: Vec<String>,
    place: Range<usize>,
}

impl Part {
    fn of(found: &Found<'_>) -> Self {
        let placed = found.container.clone().map(|container| Placed {
            container,
            entry: found.entry.clone(),
        });
        Self {
            is_container: placed.is_some(),
            bytes: match placed {
                Some(placed) => pack::entries(found.file, &[placed]),
                None => found.file[found.entry.clone()].to_vec(),
            },
            kernels: found.object.kernels.as_ref().map_or(0, Vec::len),
            unpacked_bytes: found.payload.map_or(0, <[u8]>::len),
            members: found.object.entry.location.members.clone(),
            place: found.entry.clone(),
        }
    }
}

/// Offers parts until `shows` takes one, and says what that was.
pub(super) fn find(
    source: &Source,
    shows: impl FnMut(Vec<u8>) -> Result<bool, Error>,
) -> Result<Option<String>, Error> {
    let mut batch = Batch {
        parts: Vec::new(),
        shows,
    };
    let (examples, objects) = examples(source);
    let mut found = Ok(None);
    let mut offer = |part| {
        found = batch.add(part);
        stop_if(!matches!(found, Ok(None)))
    };
    if examples
        .into_iter()
        .map(Some)
        .chain([None])
        .try_for_each(&mut offer)
        .is_continue()
    {
        let mut flow = stop_if(false);
        let part = |found: Found<'_>| Part::of(&found);
        source.stream(&Options::default(), part, |part| {
            flow = offer(Some(Rc::new(part)));
            flow
        });
        if flow.is_continue() {
            let _ = offer(None);
        }
    }
    Ok(found?.map(|parts| {
        let members = &parts[0].members;
        let is_one_file = !members.is_empty() && parts.iter().all(|part| part.members == *members);
        let place = if is_one_file {
            format!(", in {}", members.join(": "))
        } else {
            String::new()
        };
        format!("{} of {objects} objects{place}", parts.len())
    }))
}

/// The smallest part with each feature, and the number of all objects.
fn examples(source: &Source) -> (Vec<Rc<Part>>, usize) {
    let (mut smallest, mut objects) = (BTreeMap::<Feature, Rc<Part>>::new(), 0);
    let size = |part: &Part| (part.kernels == 0, part.unpacked_bytes);
    let describe = |found: Found<'_>| {
        let is_small = found.entry.len() <= limits::BATCH_BYTES / 8;
        is_small.then(|| (Part::of(&found), Feature::all_of(&found.object)))
    };
    source.stream(&Options::default(), describe, |described| {
        objects += 1;
        if let Some((part, features)) = described {
            let part = Rc::new(part);
            for feature in features {
                if smallest
                    .get(&feature)
                    .is_none_or(|known| size(&part) < size(known))
                {
                    smallest.insert(feature, part.clone());
                }
            }
        }
        stop_if(false)
    });
    let mut examples = Vec::from_iter(smallest.into_values());
    examples.sort_by_key(|part| (part.unpacked_bytes, part.place.start));
    examples.dedup_by(|a, b| Rc::ptr_eq(a, b));
    (examples, objects)
}

struct Batch<F> {
    parts: Vec<Rc<Part>>,
    shows: F,
}

impl<F: FnMut(Vec<u8>) -> Result<bool, Error>> Batch<F> {
    /// Offers the batch once it is full, or on `None`. Returns the parts that showed the failure.
    fn add(&mut self, part: Option<Rc<Part>>) -> Result<Option<Vec<Rc<Part>>>, Error> {
        let is_last = part.is_none();
        match part {
            Some(part) if !part.is_container => return self.offer(vec![part]),
            // Each member of a group yields the whole group, which is added only once.
            Some(part)
                if self
                    .parts
                    .last()
                    .is_some_and(|it| (&it.place, &it.members) == (&part.place, &part.members)) => {
            }
            part => self.parts.extend(part),
        }
        let sum = |of: fn(&Part) -> usize| self.parts.iter().map(|part| of(part)).sum::<usize>();
        let is_full = sum(|it| it.kernels + 1) >= limits::BATCH_KERNELS
            || sum(|it| it.unpacked_bytes.max(it.bytes.len())) >= limits::BATCH_BYTES;
        if self.parts.is_empty() || !is_full && !is_last {
            return Ok(None);
        }
        let parts = std::mem::take(&mut self.parts);
        self.offer(parts)
    }

    fn offer(&mut self, parts: Vec<Rc<Part>>) -> Result<Option<Vec<Rc<Part>>>, Error> {
        let bytes = Vec::from_iter(parts.iter().map(|part| &part.bytes[..])).concat();
        Ok((self.shows)(bytes)?.then_some(parts))
    }
}
