//! Whether an entry's architecture suits a GPU.

use super::Gpu;
use super::candidate::Candidate;
use super::tables::{FAMILIES, INTEGRATED_GPUS, REFUSED_CUBINS, RENAMED};
use crate::report::{Kind, Suffix, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fit {
    Yes,
    /// No source settles it, for this reason.
    Unconfirmed(&'static str),
    No,
}

impl Fit {
    pub(super) fn of(entry: &Candidate, gpu: Gpu) -> Self {
        let rule = match entry.kind {
            Kind::Cubin => cubin,
            Kind::Ptx | Kind::RelocatablePtx => ptx,
            _ => return Self::Unconfirmed("no rule for loading this kind of entry is confirmed"),
        };
        let Some(target) = entry.target.filter(|target| target.number != 0) else {
            return Self::Unconfirmed("it names no architecture");
        };
        match (rule(target, gpu), entry.conflicting_target) {
            (Self::No, Some(inner)) if rule(inner, gpu) != Self::No => {
                Self::Unconfirmed("its payload names another architecture, which would suit")
            }
            (fit, _) => fit,
        }
    }
}

impl From<bool> for Fit {
    fn from(fits: bool) -> Self {
        if fits { Self::Yes } else { Self::No }
    }
}

/// Whether a cubin for the target is known to run on the GPU.
pub(crate) fn cubin_runs_on(target: Target, gpu: Gpu) -> bool {
    cubin(target, gpu) == Fit::Yes
}

const RENAMING: Fit = Fit::Unconfirmed("CUDA 13.0 renamed sm_101 to sm_110");

fn cubin(target: Target, gpu: Gpu) -> Fit {
    let pair = (target.number, gpu.number);
    if pair == RENAMED || (pair.1, pair.0) == RENAMED {
        return RENAMING;
    }
    if let Some(suffix) = target.suffix {
        return specific(target.number, suffix, gpu);
    }
    if target.number == gpu.number {
        Fit::Yes
    } else if !is_later_minor(target.number, gpu) || REFUSED_CUBINS.contains(&pair) {
        Fit::No
    } else if INTEGRATED_GPUS.contains(&target.number) || INTEGRATED_GPUS.contains(&gpu.number) {
        Fit::Unconfirmed("integrated GPUs are not promised to share cubins with others")
    } else {
        Fit::Yes
    }
}

fn ptx(target: Target, gpu: Gpu) -> Fit {
    let (old, new) = RENAMED;
    match (target.number, gpu.number) {
        pair if pair == (old, new) => Fit::Yes,
        pair if pair == (new, old) => RENAMING,
        (number, _) => match target.suffix {
            Some(suffix) => specific(number, suffix, gpu),
            None => Fit::from(number <= gpu.number),
        },
    }
}

/// The rule for `a` and `f` targets, which is the same for cubins and PTX.
fn specific(number: u32, suffix: Suffix, gpu: Gpu) -> Fit {
    if number == gpu.number || suffix == Suffix::Architecture {
        return Fit::from(number == gpu.number);
    }
    match FAMILIES.iter().find(|(family, _)| *family == number) {
        Some((_, members)) if gpu.is_known() => Fit::from(members.contains(&gpu.number)),
        _ if is_later_minor(number, gpu) => {
            Fit::Unconfirmed("families can grow, and the table of them lacks this pair")
        }
        _ => Fit::No,
    }
}

fn is_later_minor(number: u32, gpu: Gpu) -> bool {
    number / 10 == gpu.number / 10 && number < gpu.number
}
