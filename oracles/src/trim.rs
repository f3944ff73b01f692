//! Which lines of a dump go into a recording.
//!
//! Only whole parts that the parsers never read are dropped: machine code, relocations, debug
//! information, variables, and the entry headers that every dump repeats. A strange line in a part
//! that is read stays, for the parser to refuse.

use crate::Dump;
use crate::parse::{self, elf, symbols};

pub struct Trimmer {
    dump: Dump,
    part: Part,
    after_blank: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    EntryHeader,
    /// What follows an entry's header: all of a dump but `-elf`, which has the parts below.
    Body,
    Attributes {
        read: bool,
    },
    Code,
    Note,
    Unread,
}

impl Trimmer {
    pub fn new(dump: Dump) -> Self {
        Self {
            dump,
            part: Part::Body,
            after_blank: true,
        }
    }

    pub fn keeps(&mut self, line: &str) -> bool {
        if self.dump == Dump::Entries {
            return true;
        }
        let after_blank = std::mem::replace(&mut self.after_blank, line.is_empty());
        if line.is_empty() || (after_blank && line.starts_with("member ")) {
            return false;
        }
        if after_blank && parse::title(line).is_some() {
            self.part = Part::EntryHeader;
            return true;
        }
        if self.part == Part::EntryHeader && after_blank {
            self.part = Part::Body;
        }
        match (self.part, self.dump) {
            (Part::EntryHeader, _) => false,
            (_, Dump::Symbols) => !symbols::is_of_another_type(line),
            (_, Dump::Elf) => self.keeps_of_elf(line, after_blank),
            _ => true,
        }
    }

    fn keeps_of_elf(&mut self, line: &str, after_blank: bool) -> bool {
        if self.part == Part::Body {
            self.part = Part::Unread;
            return true;
        }
        if after_blank && !line.starts_with('\t') {
            self.part = part_under(line);
            return self.part != Part::Unread;
        }
        match self.part {
            Part::Attributes { read } => {
                if let Some(name) = line.strip_prefix(elf::ATTRIBUTE) {
                    let read = elf::Attribute::named(name).is_some();
                    self.part = Part::Attributes { read };
                    return true;
                }
                read && !line.starts_with("\t<0x") && !line.starts_with("\tFormat:")
            }
            Part::Code => {
                self.part = Part::Unread;
                !line.starts_with("lmem=")
            }
            Part::Note => line.starts_with(elf::VIRTUAL_ARCHITECTURE),
            _ => false,
        }
    }
}

fn part_under(heading: &str) -> Part {
    if heading.starts_with(elf::ATTRIBUTES_HEADING) {
        Part::Attributes { read: false }
    } else if heading.starts_with(elf::CODE_HEADING) {
        Part::Code
    } else if elf::NOTE_HEADINGS.contains(&heading) {
        Part::Note
    } else {
        Part::Unread
    }
}
