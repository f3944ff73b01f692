//! Which cubins get the slow `-elf` dump.

use std::collections::BTreeMap;

use super::{Options, Sample, Sampling};
use crate::analyser::Listed;
use crate::report::{Entry, Kind, Location};
use crate::suite::limits::{QUICK_SAMPLE_BYTES, QUICK_SAMPLE_CUBINS};

pub fn choose<'a>(listed: &'a [Listed], options: &Options) -> (Vec<&'a Location>, Sample) {
    let cubins = in_turns(listed, options.seed);
    let total = cubins.len();
    let chosen: Vec<_> = match options.sampling {
        Sampling::Quick => within_budget(cubins).take(QUICK_SAMPLE_CUBINS).collect(),
        Sampling::Count(count) => cubins.into_iter().take(count).collect(),
        Sampling::All => cubins,
    };
    let sample = Sample {
        seed: options.seed,
        cubins: total,
        chosen: chosen.len(),
    };
    (chosen.into_iter().map(|it| &it.location).collect(), sample)
}

/// The first cubin whatever its size, and each later one that still fits.
fn within_budget(cubins: Vec<&Entry>) -> impl Iterator<Item = &Entry> {
    let mut left = None;
    cubins.into_iter().filter(move |cubin| {
        let bytes = cubin.unpacked_bytes.unwrap_or(cubin.stored_bytes);
        let fits = left.is_none_or(|left| bytes <= left);
        if fits {
            left = Some(left.unwrap_or(QUICK_SAMPLE_BYTES).saturating_sub(bytes));
        }
        fits
    })
}

/// The cubins, shuffled and then taken in turn from each target, declared and hidden apart: formats
/// change with the target, and hidden code has records that declared code lacks.
fn in_turns(listed: &[Listed], seed: u64) -> Vec<&Entry> {
    let mut strata = BTreeMap::<_, Vec<_>>::new();
    for Listed { entry, .. } in listed.iter().filter(|it| it.entry.kind == Kind::Cubin) {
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
            (choose(&cubins, &options).0.iter().map(|it| it.offset)).collect();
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
