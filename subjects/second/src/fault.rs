//! The switch that plants a fault.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt;

use crate::catalogue::{Mistake, Quantity};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Mistake(Mistake),
    TooSmall(Quantity, Room),
}

/// What a reader keeps a quantity in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Room {
    /// An unsigned number of so many bits.
    Bits(u32),
    /// A signed number of so many bits.
    Signed(u32),
    /// A buffer or an array of this length. What does not fit is dropped.
    AtMost(u64),
}

thread_local! {
    static PLANTED: RefCell<Vec<Fault>> = const { RefCell::new(Vec::new()) };
    static REACHED: RefCell<BTreeSet<Fault>> = const { RefCell::new(BTreeSet::new()) };
}

pub fn plant(faults: Vec<Fault>) {
    PLANTED.set(faults);
}

/// The faults that were asked about since the last call.
pub fn take_reached() -> BTreeSet<Fault> {
    REACHED.take()
}

impl Fault {
    pub fn all() -> impl Iterator<Item = Self> {
        let rooms = |&quantity: &Quantity| {
            (quantity.rooms().iter()).map(move |&room| Self::TooSmall(quantity, room))
        };
        let mistakes = Mistake::ALL.iter().copied().map(Self::Mistake);
        Quantity::ALL.iter().flat_map(rooms).chain(mistakes)
    }

    pub fn description(self) -> String {
        match self {
            Self::Mistake(mistake) => mistake.description().trim().to_owned(),
            Self::TooSmall(quantity, room) => {
                let quantity = quantity.description().trim();
                match room {
                    Room::Bits(bits) => format!("{quantity} It is kept in {bits} bits."),
                    Room::Signed(bits) => format!("{quantity} It is kept in {bits} signed bits."),
                    Room::AtMost(most) => format!("{quantity} There is room for {most}."),
                }
            }
        }
    }

    fn is_planted(self) -> bool {
        PLANTED.with_borrow(|planted| {
            if planted.is_empty() {
                REACHED.with_borrow_mut(|reached| reached.insert(self));
            }
            planted.contains(&self)
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mistake(mistake) => write!(out, "{mistake:?}"),
            Self::TooSmall(quantity, Room::Bits(bits)) => write!(out, "{quantity:?}-u{bits}"),
            Self::TooSmall(quantity, Room::Signed(bits)) => write!(out, "{quantity:?}-i{bits}"),
            Self::TooSmall(quantity, Room::AtMost(most)) => write!(out, "{quantity:?}-max{most}"),
        }
    }
}

impl Mistake {
    /// Whether the reader makes this mistake.
    pub fn made(self) -> bool {
        Fault::Mistake(self).is_planted()
    }

    /// The wrong value if the reader makes this mistake, and otherwise the right one.
    pub fn gives<T: PartialEq>(self, wrong: T, right: T) -> T {
        if wrong != right && self.made() {
            wrong
        } else {
            right
        }
    }
}

impl Quantity {
    /// The value as the reader keeps it.
    pub fn keep(self, value: u64) -> u64 {
        for &room in self.rooms() {
            let kept = match room {
                Room::Bits(bits) => value & ((1 << bits) - 1),
                Room::Signed(bits) => ((value as i64) << (64 - bits) >> (64 - bits)) as u64,
                Room::AtMost(most) => value.min(most),
            };
            if kept != value && Fault::TooSmall(self, room).is_planted() {
                return kept;
            }
        }
        value
    }

    /// As many of the items as the reader has room for.
    pub fn fit<T>(self, items: &[T]) -> &[T] {
        (items.get(..self.keep(items.len() as u64) as usize)).unwrap_or_default()
    }

    /// Whether there is room for one more after so many.
    pub fn has_room(self, count: usize) -> bool {
        self.keep(count as u64 + 1) == count as u64 + 1
    }
}
