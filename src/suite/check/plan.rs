//! Which of cuobjdump's entries each object stands for, and which cubins are in the sample.

use std::collections::{BTreeMap, HashMap, HashSet};

use fatconf_oracles::facts::{Entry, Refusal};
use serde_json::{Value, json};

use super::walks::{Region, Walk};
use super::{Options, Sample, carve};
use crate::analyser::Listed;
use crate::report::{Kind, Location};
use crate::suite::oracle::align;

pub struct Plan<'a> {
    roles: HashMap<Key<'a>, Role<'a>>,
    sampled: HashSet<Key<'a>>,
    /// cuobjdump's entries that the analyser has no object for, with the path to their file.
    pub missed: Vec<(&'a [String], &'a Entry)>,
    pub sample: Sample,
}

/// How an object stands to cuobjdump's walk.
#[derive(Clone, Copy)]
pub enum Role<'a> {
    /// The walk came to it.
    Walked(&'a Entry, &'a [Refusal]),
    /// The walk went through its file and did not come to it.
    Extra,
    /// No walk could read it.
    Unwalked,
}

type Key<'a> = (&'a [String], Option<u64>, u64, Option<u32>);

fn key(at: &Location) -> Key<'_> {
    (&at.members, at.container, at.offset, at.group_member)
}

impl<'a> Plan<'a> {
    pub fn new(listed: &'a [Listed], walks: &'a [Walk], options: &Options) -> Self {
        let (sampled, sample) = choose_sample(listed, options);
        let mut plan = Self {
            roles: HashMap::new(),
            sampled,
            missed: Vec::new(),
            sample,
        };
        let mut objects = HashMap::<_, Vec<_>>::new();
        for object in listed {
            let location = &object.entry.location;
            // Hidden bare payloads are in no carved copy.
            if location.declared || location.container.is_some() {
                (objects.entry(Region::of(location)).or_default()).push(object);
            }
        }
        // An archive can have several members of one name, which reports cannot tell apart.
        let mut regions = BTreeMap::<_, Vec<_>>::new();
        for walk in walks {
            regions.entry(&walk.region).or_default().push(walk);
        }
        for (region, walks) in regions {
            if walks.iter().all(|walk| walk.entries.is_some()) {
                plan.pair(region, objects.remove(region).unwrap_or_default(), &walks);
            }
        }
        plan
    }

    pub fn role(&self, location: &'a Location) -> Role<'a> {
        *self.roles.get(&key(location)).unwrap_or(&Role::Unwalked)
    }

    pub fn is_sampled(&self, location: &'a Location) -> bool {
        self.sampled.contains(&key(location))
    }

    fn pair(&mut self, region: &'a Region, mut objects: Vec<&'a Listed>, walks: &[&'a Walk]) {
        carve::sort_as_walked(&mut objects);
        let entries_of = |&walk: &&'a Walk| walk.entries.iter().flatten().map(move |it| (walk, it));
        let entries: Vec<_> = walks.iter().flat_map(entries_of).collect();
        let pairs = align(
            &entries
                .iter()
                .map(|(_, it)| outline(it))
                .collect::<Vec<_>>(),
            &(objects
                .iter()
                .map(|it| json!({"kind": it.entry.kind, "target": it.entry.target})))
            .collect::<Vec<_>>(),
        );

        let keys = objects.iter().map(|object| key(&object.entry.location));
        self.roles.extend(keys.map(|key| (key, Role::Extra)));
        for ((walk, entry), pair) in entries.into_iter().zip(pairs) {
            let Some(object) = pair.map(|position| objects[position]) else {
                self.missed.push((&region.members, entry));
                continue;
            };
            let role = if walk.blanked.contains(&object.entry.location.offset) {
                Role::Unwalked
            } else {
                Role::Walked(entry, &walk.refusals)
            };
            self.roles.insert(key(&object.entry.location), role);
        }
    }
}

/// What tells an entry from its neighbours before any payload is opened.
pub fn outline(entry: &Entry) -> Value {
    let header = entry.header.as_ref();
    let target = header.map_or(entry.cubin.target, |header| header.target);
    json!({"kind": entry.kind, "target": target})
}

/// Takes cubins in turn from each target, declared and hidden apart, since formats change with the
/// target and hidden code has records that declared code lacks.
fn choose_sample<'a>(listed: &'a [Listed], options: &Options) -> (HashSet<Key<'a>>, Sample) {
    let mut strata = BTreeMap::<_, Vec<_>>::new();
    for Listed { entry, .. } in listed.iter().filter(|it| it.entry.kind == Kind::Cubin) {
        let stratum = strata.entry((entry.location.declared, entry.target));
        stratum.or_default().push(key(&entry.location));
    }
    let mut random = fastrand::Rng::with_seed(options.seed);
    let mut by_turn = Vec::new();
    for mut cubins in strata.into_values() {
        random.shuffle(&mut cubins);
        let place_in_turn = random.u64(..);
        by_turn.extend((0_usize..).map(|turn| (turn, place_in_turn)).zip(cubins));
    }
    by_turn.sort_unstable();
    let cubins = by_turn.len();
    by_turn.truncate(options.sample.unwrap_or(cubins));
    let sample = Sample {
        seed: options.seed,
        cubins,
        chosen: by_turn.len(),
    };
    (by_turn.into_iter().map(|(_, key)| key).collect(), sample)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::{self, Compression, Target};

    /// Ninety cubins for sm_80, nine for sm_90, and a hidden one for sm_80.
    fn cubins() -> Vec<Listed> {
        let cubin = |offset| report::Entry {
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
            unpacked_bytes: None,
            header: None,
        };
        let listed = |entry| Listed {
            entry,
            limitations: Vec::new(),
        };
        (0..100).map(cubin).map(listed).collect()
    }

    fn sampled_offsets(sample: Option<usize>, seed: u64) -> Vec<u64> {
        let options = Options {
            sample,
            seed,
            jobs: None,
        };
        let cubins = cubins();
        let (keys, _) = choose_sample(&cubins, &options);
        let mut offsets: Vec<_> = keys.into_iter().map(|(_, _, offset, _)| offset).collect();
        offsets.sort_unstable();
        offsets
    }

    #[test]
    fn a_small_sample_reaches_each_target_and_hidden_code() {
        for seed in 0..10 {
            assert!(matches!(
                sampled_offsets(Some(3), seed)[..],
                [0..90, 90..99, 99]
            ));
        }
    }

    #[test]
    fn the_seed_alone_chooses_the_sample() {
        assert_eq!(sampled_offsets(Some(9), 1), sampled_offsets(Some(9), 1));
        assert_ne!(sampled_offsets(Some(9), 1), sampled_offsets(Some(9), 2));
        assert_eq!(sampled_offsets(None, 1).len(), 100);
    }
}
