//! What holds for the report of any input, however damaged. The fuzz targets use this file too.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use fatconf::analyser::{Options, Source};
use fatconf::report::{Completeness, Entry, Kernel, Object, Report, TargetConsistency};

/// Returns the text of the condition as an error, unless it holds.
macro_rules! require {
    ($condition:expr) => {
        if !$condition {
            return Err(format!("`{}` does not hold", stringify!($condition)));
        }
    };
}

/// Options under which the analyser starts no thread, which would take most of the time.
pub fn options() -> Options {
    let mut options = Options::default();
    options.jobs = Some(NonZeroUsize::MIN);
    options
}

/// The report, or the invariant that it breaks.
pub fn inspect(source: &Source, options: &Options) -> Result<Report, String> {
    let report = source.inspect(options);
    check_report(&report)?;
    check_listing(source, options, &report)?;
    Ok(report)
}

pub fn check_report(report: &Report) -> Result<(), String> {
    let has_limitation = report.all_limitations().next().is_some();
    let may_lack_kernels = report.all_limitations().any(|l| l.code.can_touch_kernels());
    require!((report.coverage.payloads == Completeness::Partial) == has_limitation);
    require!((report.coverage.kernels == Completeness::Partial) == may_lack_kernels);
    for (index, object) in report.objects.iter().enumerate() {
        check_object(object).map_err(|broken| format!("object {index}: {broken}"))?;
    }
    Ok(())
}

fn check_object(object: &Object) -> Result<(), String> {
    let is_complete = object.inspection == Completeness::Complete;
    require!(is_complete == object.limitations.is_empty());
    require!(!(is_complete && object.target_consistency == TargetConsistency::Conflict));
    if object
        .limitations
        .iter()
        .any(|l| l.code.can_touch_kernels())
    {
        return Ok(());
    }
    let has_targets = object.entry.target.is_some() && object.payload_target.is_some();
    // Tile IR names no target.
    require!(has_targets != object.tile_ir.is_some());
    require!(object.kernels.is_some() && object.functions.is_some() && object.undefined.is_some());
    for kernel in object.kernels.iter().flatten() {
        check_whole_kernel(kernel).map_err(|broken| format!("{}: {broken}", kernel.name))?;
    }
    Ok(())
}

fn check_whole_kernel(kernel: &Kernel) -> Result<(), String> {
    require!(!kernel.name.is_empty());
    require!(kernel.parameters.is_some() && kernel.parameter_bytes.is_some());
    let parameters = kernel.parameters.as_deref().unwrap_or_default();
    require!(kernel.parameter_count == Some(parameters.len() as u32));
    let mut end = 0;
    for (ordinal, parameter) in (0..).zip(parameters) {
        require!(parameter.ordinal == ordinal);
        if parameter.offset.is_none() {
            require!(parameter.size == Some(0));
            continue;
        }
        require!(parameter.offset >= Some(end) && parameter.size > Some(0));
        end = parameter.offset.unwrap_or(0) + parameter.size.unwrap_or(0);
    }
    require!(kernel.parameter_bytes >= Some(end));
    Ok(())
}

/// `list` sees the objects that `inspect` does, and no fault that `inspect` misses.
fn check_listing(source: &Source, options: &Options, report: &Report) -> Result<(), String> {
    let mut listing = Vec::new();
    let (_, limitations) = source.list(options, |listed| {
        listing.push(listed);
        ControlFlow::Continue(())
    });
    require!(limitations == report.limitations);
    require!(listing.len() == report.objects.len());
    for (listed, object) in listing.iter().zip(&report.objects) {
        require!(is_same_entry(&listed.entry, &object.entry));
        require!(object.limitations.starts_with(&listed.limitations));
    }
    Ok(())
}

fn is_same_entry(listed: &Entry, inspected: &Entry) -> bool {
    let mut listed = listed.clone();
    // A bare payload's target may lie further in than a listing looks, or in data that is damaged.
    if listed.header.is_none() && (listed.target.is_none() || inspected.target.is_none()) {
        listed.target = inspected.target;
    }
    listed == *inspected
}
