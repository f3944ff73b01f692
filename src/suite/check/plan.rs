//! Which of cuobjdump's entries each object stands for, and which objects are in the sample.

use std::collections::{BTreeMap, HashMap, HashSet};

use fatconf_oracles::facts::{Entry, Refusal};
use serde_json::{Value, json};

use super::walks::{Region, Walk};
use super::{Options, Sample, carve, sample};
use crate::analyser::Listed;
use crate::compare::align;
use crate::report::Location;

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
    pub fn new(listed: &'a [Listed], walks: &'a [Walk], options: &Options, compiles: bool) -> Self {
        let (sampled, sample) = sample::choose(listed, options, compiles);
        let mut plan = Self {
            roles: HashMap::new(),
            sampled: sampled.into_iter().map(key).collect(),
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
        let theirs = entries.iter().map(|(_, it)| outline(it).to_string());
        let ours = (objects.iter())
            .map(|it| json!({"kind": it.entry.kind, "target": it.entry.target}).to_string());
        let pairs = align(&Vec::from_iter(theirs), &Vec::from_iter(ours));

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
