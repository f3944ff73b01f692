//! Finds each object's counterpart in the other input.
//!
//! Between two releases entries move and containers are renumbered, so a place says little. The
//! strongest evidence is used first, and file order only breaks ties.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::hash::Hash;

use super::side::Item;
use crate::triage::symbols::identity;

/// A kernel that more objects than this define says nothing about which of them belong together.
const MAX_TELLING_DEFINITIONS: usize = 32;

#[derive(Clone, Copy)]
pub(super) enum Pair<'a> {
    Both(&'a Item, &'a Item),
    Removed(&'a Item),
    Added(&'a Item),
}

impl<'a> Pair<'a> {
    pub(super) fn before(self) -> Option<&'a Item> {
        match self {
            Self::Both(old, _) | Self::Removed(old) => Some(old),
            Self::Added(_) => None,
        }
    }

    pub(super) fn after(self) -> Option<&'a Item> {
        match self {
            Self::Both(_, new) | Self::Added(new) => Some(new),
            Self::Removed(_) => None,
        }
    }
}

/// The pairs, in one list for each kind and target. `is_all` says that the inputs have no other
/// objects.
pub(super) fn pair<'a>(old: &'a [Item], new: &'a [Item], is_all: bool) -> Vec<Vec<Pair<'a>>> {
    // Whoever compares two lone cubins wants their kernels compared, whatever their targets.
    if let ([old], [new]) = (old, new)
        && old.kind == new.kind
        && is_all
    {
        return vec![vec![Pair::Both(old, new)]];
    }
    let mut groups: BTreeMap<_, Group<'a>> = BTreeMap::new();
    let key = |item: &Item| (item.kind, item.facts.target);
    for item in old {
        groups.entry(key(item)).or_default().old.push(Some(item));
    }
    for item in new {
        let group = groups.entry(key(item)).or_default();
        group.new.push(Pair::Added(item));
    }
    groups.into_values().map(Group::pair).collect()
}

/// Objects of one kind and target.
#[derive(Default)]
struct Group<'a> {
    /// None once it is taken.
    old: Vec<Option<&'a Item>>,
    /// `Added` until a counterpart is found.
    new: Vec<Pair<'a>>,
}

impl<'a> Group<'a> {
    fn pair(mut self) -> Vec<Pair<'a>> {
        self.pair_equal(|item| Some((&item.facts.sha256, item.location.members())));
        self.pair_equal(|item| Some(&item.facts.sha256));
        self.pair_equal(|item| Some((kernel_code(item)?, names(item))));
        self.pair_equal(|item| Some((names(item), &item.identifier, item.location.members())));
        self.pair_equal(|item| Some(names(item)));
        self.pair_overlapping();
        self.pair_equal(|item| item.identifier.as_ref());
        if self.free_old().count() == 1 && self.free_new().count() == 1 {
            self.pair_equal(|_| Some(()));
        }
        let removed = self.old.into_iter().flatten().map(Pair::Removed);
        removed.chain(self.new).collect()
    }

    /// Pairs objects with equal keys, in file order.
    fn pair_equal<K: Eq + Hash>(&mut self, key: impl Fn(&'a Item) -> Option<K>) {
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (index, key) in self.free_old().filter_map(|(i, old)| Some((i, key(old)?))) {
            waiting.entry(key).or_default().push_back(index);
        }
        for (new, item) in Vec::from_iter(self.free_new()) {
            if let Some(old) = key(item).and_then(|key| waiting.get_mut(&key)?.pop_front()) {
                self.join(old, new);
            }
        }
    }

    /// Pairs objects that share kernels, those that share most first.
    fn pair_overlapping(&mut self) {
        let mut definitions: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, item) in self.free_old() {
            for name in names(item) {
                definitions.entry(name).or_default().push(index);
            }
        }
        definitions.retain(|_, objects| objects.len() <= MAX_TELLING_DEFINITIONS);
        let mut shared: BTreeMap<(usize, usize), usize> = BTreeMap::new();
        for (new, item) in self.free_new() {
            for &old in names(item)
                .iter()
                .filter_map(|n| definitions.get(n))
                .flatten()
            {
                *shared.entry((old, new)).or_default() += 1;
            }
        }
        let mut ranked = Vec::from_iter(shared);
        ranked.sort_by_key(|&(_, count)| Reverse(count));
        for ((old, new), _) in ranked {
            self.join(old, new);
        }
    }

    /// Does nothing if either is taken.
    fn join(&mut self, old: usize, new: usize) {
        if let Pair::Added(after) = self.new[new]
            && let Some(before) = self.old[old].take()
        {
            self.new[new] = Pair::Both(before, after);
        }
    }

    fn free_old(&self) -> impl Iterator<Item = (usize, &'a Item)> {
        (self.old.iter().enumerate()).filter_map(|(index, &item)| Some((index, item?)))
    }

    fn free_new(&self) -> impl Iterator<Item = (usize, &'a Item)> {
        (self.new.iter().enumerate()).filter_map(|(index, pair)| match *pair {
            Pair::Added(item) => Some((index, item)),
            _ => None,
        })
    }
}

fn names(item: &Item) -> BTreeSet<Cow<'_, str>> {
    item.kernels().iter().map(|k| identity(&k.name)).collect()
}

fn kernel_code(item: &Item) -> Option<BTreeSet<&str>> {
    let digests = item.kernels().iter().map(|k| k.code_sha256.as_deref());
    digests
        .collect::<Option<BTreeSet<_>>>()
        .filter(|code| !code.is_empty())
}
