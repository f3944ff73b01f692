//! Locations that are cheap to keep by the hundred thousand.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::Location;

/// A [`Location`] that shares its names with those of its neighbours, and has the same JSON.
///
/// A small zip file can put 100,000 objects under 30 KB of nested names. A `Location` for each
/// would copy those.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SharedLocation {
    members: Arc<[Arc<str>]>,
    section: Option<Arc<str>>,
    /// With no members and no section.
    rest: Location,
}

impl SharedLocation {
    /// `previous` is the location before this one in the input.
    pub fn after(previous: Option<&Self>, location: &Location) -> Self {
        let share = |name: &str, earlier: Option<&Arc<str>>| match earlier {
            Some(earlier) if **earlier == *name => Arc::clone(earlier),
            _ => name.into(),
        };
        let members = match previous {
            Some(previous) if previous.is_in(&location.members) => Arc::clone(&previous.members),
            _ => (location.members.iter().enumerate())
                .map(|(depth, name)| share(name, previous.and_then(|p| p.members.get(depth))))
                .collect(),
        };
        let section = (location.section.as_deref())
            .map(|name| share(name, previous.and_then(|p| p.section.as_ref())));
        let rest = Location {
            members: Vec::new(),
            section: None,
            ..*location
        };
        Self {
            members,
            section,
            rest,
        }
    }

    /// A copy with names of its own.
    pub fn to_location(&self) -> Location {
        Location {
            members: self.members.iter().map(|name| name.to_string()).collect(),
            section: self.section.as_deref().map(str::to_owned),
            ..self.rest
        }
    }

    /// The path through wheels and archives, outermost first.
    pub fn members(&self) -> &Arc<[Arc<str>]> {
        &self.members
    }

    /// Whether it lies in the file with this path.
    pub fn is_in(&self, members: &[String]) -> bool {
        (self.members.iter().map(|name| &**name)).eq(members)
    }

    /// The fatbinary's index, unique in the input.
    pub fn container(&self) -> Option<u64> {
        self.rest.container
    }

    /// Where the entry header or the bare payload starts, in the innermost file.
    pub fn offset(&self) -> u64 {
        self.rest.offset
    }
}

impl Serialize for SharedLocation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_location().serialize(serializer)
    }
}
