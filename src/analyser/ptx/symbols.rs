//! The names that a module declares, defines, and needs from elsewhere.

use std::collections::{BTreeSet, HashMap};

use memchr::memmem;

use super::lexer::{Lexer, Token, malformed};
use crate::analyser::bytes::{excerpt, text};
use crate::analyser::faults::{Faults, too_many_items};
use crate::analyser::limits::MAX_ITEMS;
use crate::report::{Limitation, Linkage};

/// Up to this many names, a search for each is faster than making tokens of a body.
const MAX_SEARCHED_NAMES: usize = 8;

/// The start of a statement.
#[derive(Clone, Copy)]
pub struct Opening {
    pub start: usize,
    /// `None` for `.extern`.
    pub linkage: Option<Linkage>,
}

impl Opening {
    /// Reads a linkage, if there is one.
    pub fn read(lexer: &mut Lexer) -> Self {
        let start = lexer.start;
        let linkage = match lexer.token {
            Token::Directive(b".visible" | b".common") => Some(Linkage::Global),
            Token::Directive(b".weak") => Some(Linkage::Weak),
            Token::Directive(b".extern") => None,
            _ => {
                let linkage = Some(Linkage::Local);
                return Self { start, linkage };
            }
        };
        lexer.advance();
        Self { start, linkage }
    }
}

#[derive(Clone, Copy)]
enum State {
    /// A prototype that promises a definition in this module.
    Promised {
        opening: Opening,
        has_semicolon: bool,
    },
    External,
    Defined,
}

/// How a body can refer to an external name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    AsItIs,
    /// `g<4>` declares `g0` to `g3`.
    WithNumber,
}

#[derive(Default)]
pub struct Symbols<'a> {
    states: HashMap<&'a [u8], State>,
    /// ptxas makes a symbol for one of these only if the module uses it.
    unused: HashMap<&'a [u8], Use>,
    needed: BTreeSet<&'a [u8]>,
}

impl<'a> Symbols<'a> {
    /// Notes a function's prototype.
    pub fn declare(&mut self, name: &'a [u8], opening: Opening, has_semicolon: bool) {
        if self.states.contains_key(name) {
            return;
        }
        let state = match opening.linkage {
            Some(_) => State::Promised {
                opening,
                has_semicolon,
            },
            None => {
                self.need_if_used(name, Use::AsItIs);
                State::External
            }
        };
        self.states.insert(name, state);
    }

    /// Notes a function's body, and returns its linkage. One that states none has its prototype's.
    pub fn define_function(
        &mut self,
        name: &'a [u8],
        opening: Opening,
        faults: &mut Faults,
    ) -> Option<Linkage> {
        let earlier = self.states.insert(name, State::Defined);
        let mut fault = |cause| {
            let message = format!("{} {cause}", excerpt(name));
            faults.push(malformed(opening.start, message));
        };
        if opening.linkage.is_none() {
            fault("is `.extern`, but has a body");
        }
        match earlier {
            Some(State::Defined) => fault("is defined twice"),
            Some(State::Promised { opening: first, .. })
                if opening.linkage == Some(Linkage::Local) =>
            {
                return first.linkage;
            }
            _ => {}
        }
        opening.linkage
    }

    /// Notes a variable or an alias.
    pub fn define(&mut self, name: &'a [u8]) {
        self.states.insert(name, State::Defined);
    }

    pub fn need(&mut self, name: &'a [u8]) {
        self.needed.insert(name);
    }

    pub fn need_if_used(&mut self, name: &'a [u8], how: Use) {
        self.unused.insert(name, how);
    }

    /// False only if the text cannot add to what is needed.
    pub fn may_be_used_in(&self, text: &[u8]) -> bool {
        self.unused.len() > MAX_SEARCHED_NAMES
            || (self.unused.keys()).any(|name| memmem::find(text, name).is_some())
    }

    /// Notes a name in a body or an initialiser.
    pub fn mention(&mut self, name: &'a [u8]) {
        let digits = name.iter().rev().take_while(|b| b.is_ascii_digit()).count();
        if self.unused.get(name) == Some(&Use::AsItIs) {
            self.unused.remove(name);
            // Each body now iterates over the table, in time that follows its capacity.
            if self.unused.len() == MAX_SEARCHED_NAMES {
                self.unused.shrink_to_fit();
            }
            self.need(name);
        } else if digits > 0
            && self.unused.get(&name[..name.len() - digits]) == Some(&Use::WithNumber)
        {
            self.need(name);
        }
    }

    pub fn check_room(&self, at: usize) -> Result<(), Limitation> {
        match self
            .states
            .len()
            .max(self.unused.len())
            .max(self.needed.len())
        {
            ..=MAX_ITEMS => Ok(()),
            _ => Err(too_many_items(at)),
        }
    }

    /// The names that are needed or promised and not defined, sorted, and the functions among them.
    pub fn undefined(mut self, faults: &mut Faults) -> (Vec<String>, Vec<String>) {
        let mut cut = Vec::new();
        for (&name, &state) in &self.states {
            match state {
                State::Defined => drop(self.needed.remove(name)),
                State::Promised {
                    opening,
                    has_semicolon,
                } => {
                    self.needed.insert(name);
                    cut.extend((!has_semicolon).then_some((opening.start, name)));
                }
                State::External => {}
            }
        }
        // A signature that has lost its body looks like a prototype without a `;`.
        cut.sort_unstable();
        for (at, name) in cut {
            faults.push(malformed(at, format!("{} has no body", excerpt(name))));
        }
        let all = self.needed.iter().copied();
        let functions = all.clone().filter(|name| self.states.contains_key(name));
        (all.map(text).collect(), functions.map(text).collect())
    }
}
