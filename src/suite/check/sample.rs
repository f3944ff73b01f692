//! Which cubins get the slow `-elf` dump, and which modules are compiled.

use std::collections::BTreeMap;

use super::{Options, Sample, Sampling};
use crate::analyser::Listed;
use crate::report::{Entry, Kind, Location};
use crate::suite::compiler::Language;
use crate::suite::limits::{
    QUICK_SAMPLE_BYTES, QUICK_SAMPLE_CUBINS, QUICK_SAMPLE_MODULE_BYTES, QUICK_SAMPLE_MODULES,
};

pub fn choose<'a>(
    listed: &'a [Listed],
    options: &Options,
    compiles: bool,
) -> (Vec<&'a Location>, Sample) {
    let cubins = in_turns(listed, options.seed, |kind| kind == Kind::Cubin);
    let modules = in_turns(listed, options.seed, is_compiled);
    let (all_cubins, all_modules) = (cubins.len(), modules.len());
    let (cubins, mut modules) = match options.sampling {
        Sampling::Quick => (quick_cubins(cubins), quick_modules(modules)),
        Sampling::Count(count) => {
            let first = |all: Vec<_>| all.into_iter().take(count).collect();
            (first(cubins), first(modules))
        }
        Sampling::All => (cubins, modules),
    };
    modules.retain(|_| compiles);
    let sample = Sample {
        seed: options.seed,
        cubins: all_cubins,
        chosen: cubins.len(),
        modules: all_modules,
        modules_chosen: modules.len(),
    };
    (
        cubins
            .into_iter()
            .chain(modules)
            .map(|it| &it.location)
            .collect(),
        sample,
    )
}

/// LTO-IR is not: the analyser has nothing to set against its facts.
pub fn is_compiled(kind: Kind) -> bool {
    Language::of(kind).is_some_and(|language| language != Language::LtoIr)
}

/// The first cubin whatever its size, and each later one that still fits.
fn quick_cubins(cubins: Vec<&Entry>) -> Vec<&Entry> {
    let Some((&first, later)) = cubins.split_first() else {
        return cubins;
    };
    let later = within(QUICK_SAMPLE_BYTES.saturating_sub(bytes(first)), later);
    [first]
        .into_iter()
        .chain(later)
        .take(QUICK_SAMPLE_CUBINS)
        .collect()
}

/// The modules that fit, or else the smallest. A large one takes a minute.
fn quick_modules(modules: Vec<&Entry>) -> Vec<&Entry> {
    let smallest = modules.iter().map(|it| bytes(it)).min().unwrap_or(0);
    let fitting = within(QUICK_SAMPLE_MODULE_BYTES.max(smallest), &modules);
    fitting.take(QUICK_SAMPLE_MODULES).collect()
}

fn within<'a>(mut budget: u64, entries: &[&'a Entry]) -> impl Iterator<Item = &'a Entry> {
    entries.iter().copied().filter(move |entry| {
        let left = budget.checked_sub(bytes(entry));
        budget = left.unwrap_or(budget);
        left.is_some()
    })
}

fn bytes(entry: &Entry) -> u64 {
    entry.unpacked_bytes.unwrap_or(entry.stored_bytes)
}

/// The entries of some kinds, shuffled and then taken in turn from each target, declared and hidden apart: formats
/// change with the target, and hidden code has records that declared code lacks.
fn in_turns(listed: &[Listed], seed: u64, takes: fn(Kind) -> bool) -> Vec<&Entry> {
    let mut strata = BTreeMap::<_, Vec<_>>::new();
    for Listed { entry, .. } in listed.iter().filter(|it| takes(it.entry.kind)) {
        let stratum = strata.entry((entry.location.declared, entry.target));
        stratum.or_default().push(entry);
    }
    let mut random = fastrand::Rng::with_seed(seed);
    let mut by_turn = Vec::new();
    for mut cubins in strata.into_values() {
        random.shuffle(&mut cubins);
        let place_in_turn = random.u64(..);
        by_turn.extend((0_usize..).map(|turn| (turn, place_in_turn)).zip(cubins));
    }
    by_turn.sort_by_key(|(turn, _)| *turn);
    by_turn.into_iter().map(|(_, cubin)| cubin).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::{Compression, Target};

    /// Ninety cubins for sm_80, nine for sm_90, and a hidden one for sm_80.
    fn cubins(bytes: u64) -> Vec<Listed> {
        let cubin = |offset| Entry {
            kind: Kind::Cubin,
            location: Location {
                members: Vec::new(),
                section: None,
                declared: offset != 99,
                container: None,
                group_member: None,
                offset,
            },
            compression: Compression::None,
            target: Some(Target::sm(
                if (90..99).contains(&offset) { 90 } else { 80 },
                None,
            )),
            stored_bytes: 1,
            unpacked_bytes: Some(bytes),
            header: None,
        };
        let listed = |entry| Listed {
            entry,
            limitations: Vec::new(),
        };
        (0..100).map(cubin).map(listed).collect()
    }

    fn offsets(sampling: Sampling, seed: u64, bytes: u64) -> Vec<u64> {
        let options = Options {
            sampling,
            seed,
            jobs: None,
        };
        let cubins = cubins(bytes);
        let mut offsets: Vec<_> =
            (choose(&cubins, &options, true).0.iter().map(|it| it.offset)).collect();
        offsets.sort_unstable();
        offsets
    }

    #[test]
    fn a_small_sample_reaches_each_target_and_hidden_code() {
        for seed in 0..10 {
            let offsets = offsets(Sampling::Count(3), seed, 1);
            assert!(matches!(offsets[..], [0..90, 90..99, 99]), "{offsets:?}");
        }
    }

    #[test]
    fn the_quick_sample_of_modules_is_those_that_fit_or_else_the_smallest() {
        let chosen = |mebibytes: &[u64]| {
            let mut modules = cubins(0);
            modules.truncate(mebibytes.len());
            for (module, size) in modules.iter_mut().zip(mebibytes) {
                (module.entry.kind, module.entry.unpacked_bytes) = (Kind::Ptx, Some(size << 20));
            }
            let (chosen, _) = choose(&modules, &Options::default(), true);
            let mut offsets: Vec<_> = chosen.iter().map(|it| it.offset).collect();
            offsets.sort_unstable();
            offsets
        };
        assert_eq!(chosen(&[30, 1, 2]), [1, 2]);
        assert_eq!(chosen(&[30, 9, 20]), [1]);
    }

    #[test]
    fn the_seed_alone_chooses_the_sample() {
        let sample = |seed| offsets(Sampling::Quick, seed, 1);
        assert_eq!(sample(1), sample(1));
        assert_ne!(sample(1), sample(2));
    }

    #[test]
    fn only_the_quick_sample_minds_sizes_and_it_is_never_empty() {
        let count = |sampling, mebibytes: u64| offsets(sampling, 0, mebibytes << 20).len();
        assert_eq!(
            [1, 20, 100].map(|size| count(Sampling::Quick, size)),
            [32, 3, 1]
        );
        assert_eq!(count(Sampling::Count(40), 100), 40);
        assert_eq!(count(Sampling::All, 100), 100);
    }
}
