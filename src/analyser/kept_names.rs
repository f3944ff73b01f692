//! A budget for the names that a caller keeps.
//!
//! Each [`Location`] has its own copy of the names of the members around it. That costs a caller
//! who drops each object nothing, but one who keeps them all could be made to hold gigabytes.

use std::ops::ControlFlow;

use super::limits::{MAX_KEPT_NAME_BYTES, ORDINARY_PLACE_BYTES};
use crate::report::{Code, Limitation, Location};

/// The locations that a caller holds on to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keeps {
    Nothing,
    #[cfg(feature = "suite")]
    EachFile,
    EachObject,
}

pub(super) struct KeptNames {
    keeps: Keeps,
    bytes: usize,
    last_file: Vec<String>,
    pub exceeded: Option<Limitation>,
}

impl KeptNames {
    pub fn new(keeps: Keeps) -> Self {
        Self {
            keeps,
            bytes: 0,
            last_file: Vec::new(),
            exceeded: None,
        }
    }

    pub fn charge(&mut self, location: &Location) -> ControlFlow<()> {
        let is_kept = self.keeps == Keeps::EachObject
            || self.keeps != Keeps::Nothing && self.last_file != location.members;
        if !is_kept {
            return ControlFlow::Continue(());
        }
        self.last_file.clone_from(&location.members);
        let names = location.members.iter().chain(&location.section);
        self.bytes += (names.map(String::len).sum::<usize>()).saturating_sub(ORDINARY_PLACE_BYTES);
        if self.bytes <= MAX_KEPT_NAME_BYTES {
            return ControlFlow::Continue(());
        }
        let message = format!(
            "reading stopped: the long names of members, repeated for what is in them, pass the \
             limit of {MAX_KEPT_NAME_BYTES} bytes"
        );
        self.exceeded = Some(Limitation {
            members: location.members.clone(),
            ..Limitation::new(Code::LimitExceeded, location.offset as usize, message)
        });
        ControlFlow::Break(())
    }
}
