//! Each property damages every fixture, and returns the number of trials or the first failure.

use std::panic;

use fastrand::Rng;
use fatconf::report::{Completeness, Format, Kernel, Object, Parameter, Report, Space};

use crate::samples::{SAMPLES, Sample};
use crate::walker;

/// A report, `None` for a refusal, or the invariant that was broken.
pub type Outcome = Result<Option<Report>, String>;
pub type Reader = fn(&[u8]) -> Outcome;

pub fn cuts(reader: Reader) -> Result<usize, String> {
    for_each_round(|sample, random| {
        let (kept, lost) = sample.bytes.split_at(random.usize(..sample.bytes.len()));
        let leaves_valid_file = match sample.report.input.format {
            Format::Ptx => walker::ends_between_functions(kept),
            _ => walker::starts_with_container_or_member(lost),
        };
        let check = |report: &Report| {
            let mut objects = sample.report.objects.iter().enumerate();
            objects.try_for_each(|(index, before)| match report.objects.get(index) {
                // Code outside the fatbinary sections is found only if enough is left to confirm it.
                None if leaves_valid_file || !before.entry.location.declared => Ok(()),
                Some(after) if leaves_valid_file => keeps_kernels(kernels(after), Some(before)),
                after => keeps_kernels(kernels(before), after),
            })
        };
        let trial = read(reader, kept).and_then(|report| if_complete(sample, report, check));
        Some(trial.map_err(|failure| format!("cut to {} bytes: {failure}", kept.len())))
    })
}

pub fn rewritten_ids(reader: Reader) -> Result<usize, String> {
    for_each_round(|sample, random| {
        let mut places = walker::record_ids(&sample.bytes);
        if random.bool() {
            places.retain(|&at| walker::PARAMETER_IDS.contains(&sample.bytes[at]));
        }
        // An id that is known raises no alarm by itself, and most of those are below this.
        let last_id = if random.u8(..4) == 0 { u8::MAX } else { 0x6f };
        let (at, id) = (random.choice(places)?, random.u8(..=last_id));
        let mut bytes = sample.bytes.clone();
        bytes[at] = id;
        let check = |report: &Report| {
            let mut objects = sample.report.objects.iter().enumerate();
            objects
                .try_for_each(|(i, before)| keeps_kernels(kernels(before), report.objects.get(i)))
        };
        let trial = read(reader, &bytes).and_then(|report| if_complete(sample, report, check));
        Some(trial.map_err(|failure| format!("byte {at} set to {id:#04x}: {failure}")))
    })
}

/// The formats have no checksums, so a changed byte may well give other facts.
pub fn changed_bytes(reader: Reader) -> Result<usize, String> {
    for_each_round(|sample, random| {
        let mut bytes = sample.bytes.clone();
        let mut changes = Vec::new();
        for _ in 0..random.usize(1..=4) {
            // Headers and tables are at the two ends.
            let reach = random.choice([128, 1024, usize::MAX])?.min(bytes.len());
            let distance = random.usize(..reach);
            let at = if random.bool() {
                distance
            } else {
                bytes.len() - 1 - distance
            };
            let values = [0, 0xff, bytes[at] ^ (1 << random.u8(..8)), random.u8(..)];
            bytes[at] = random.choice(values)?;
            changes.push((at, bytes[at]));
        }
        let trial = read(reader, &bytes).map(drop);
        Some(trial.map_err(|failure| format!("(offset, byte) set to {changes:?}: {failure}")))
    })
}

/// `trial` returns `None` where it finds nothing to damage.
fn for_each_round(
    trial: impl Fn(&Sample, &mut Rng) -> Option<Result<(), String>>,
) -> Result<usize, String> {
    let mut trials = 0;
    for sample in &*SAMPLES {
        let mut random = sample.random();
        for outcome in (0..sample.rounds()).filter_map(|_| trial(sample, &mut random)) {
            outcome.map_err(|failure| format!("corpus/fixtures/{}, {failure}", sample.name))?;
            trials += 1;
        }
    }
    Ok(trials)
}

fn read(reader: Reader, bytes: &[u8]) -> Outcome {
    panic::catch_unwind(|| reader(bytes)).unwrap_or_else(|_| Err("the reader panicked".into()))
}

/// A fixture that is partial to begin with has no kernels to go by, and damage may even mend it.
fn if_complete(
    sample: &Sample,
    report: Option<Report>,
    check: impl Fn(&Report) -> Result<(), String>,
) -> Result<(), String> {
    let is_complete = |report: &Report| report.coverage.kernels == Completeness::Complete;
    let report = report.filter(|report| is_complete(report) && is_complete(&sample.report));
    report.map_or(Ok(()), |report| check(&report))
}

fn kernels(object: &Object) -> &[Kernel] {
    object.kernels.as_deref().unwrap_or_default()
}

fn keeps_kernels(wanted: &[Kernel], object: Option<&Object>) -> Result<(), String> {
    let found = object.map(kernels).unwrap_or_default();
    for (index, kernel) in wanted.iter().enumerate() {
        let lost = match found.get(index).filter(|it| it.name == kernel.name) {
            None => "kernel",
            Some(found) if visible_parameters(found) != visible_parameters(kernel) => {
                "a parameter of"
            }
            Some(_) => continue,
        };
        return Err(format!(
            "{lost} {} is lost, yet the report is complete",
            kernel.name
        ));
    }
    Ok(())
}

/// References at the end take no room, so the loss of one cannot be seen.
fn visible_parameters(kernel: &Kernel) -> &[Parameter] {
    let all = kernel.parameters.as_deref().unwrap_or_default();
    let last = all
        .iter()
        .rposition(|it| !it.space.is_some_and(Space::is_reference));
    &all[..last.map_or(0, |last| last + 1)]
}
