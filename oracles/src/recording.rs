//! cuobjdump's words about one file, and the text that stores them.
//!
//! ```text
//! fatconf oracle recording 1
//! cuobjdump 13.4.92
//!
//! $ cuobjdump -all -lelf -lptx input.bin
//! | a line of standard output
//! ! a line of standard error
//! = the SHA-256 and the name of a file that it wrote
//! exit 0
//! ```

use std::fmt::{self, Write};

use serde::Serialize;

use crate::facts::Refusal;
use crate::{Error, Facts, Result, parse};

const SIGNATURE: &str = "fatconf oracle recording ";
const FORMAT: u32 = 1;

/// The name under which cuobjdump sees every input.
pub(crate) const INPUT_NAME: &str = "input.bin";

/// What cuobjdump printed about one file, less paths and bulk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recording {
    version: String,
    pub(crate) runs: Vec<Run>,
}

/// One question to cuobjdump. Each is a run of its own, since one can fail where the others work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Dump {
    /// No option: each entry's header.
    Entries,
    /// `-lelf -lptx`: the payloads' names, which hold each cubin's own target.
    List,
    /// `-symbols`: kernels and device functions.
    Symbols,
    /// `-res-usage`: registers and memory.
    Resources,
    /// `-elf`: the ELF header, parameters and launch bounds. By far the slowest.
    Elf,
    /// `-xelf all -xptx all`: the payloads, of which digests are kept.
    Payloads,
}

impl Dump {
    /// Every dump, in the order in which they are taken.
    pub const ALL: &[Self] = &[
        Self::Entries,
        Self::List,
        Self::Symbols,
        Self::Resources,
        Self::Elf,
        Self::Payloads,
    ];

    pub(crate) fn arguments(self) -> &'static [&'static str] {
        match self {
            Self::Entries => &["-all"],
            Self::List => &["-all", "-lelf", "-lptx"],
            Self::Symbols => &["-all", "-symbols"],
            Self::Resources => &["-all", "-res-usage"],
            Self::Elf => &["-all", "-elf"],
            Self::Payloads => &["-all", "-xelf", "all", "-xptx", "all"],
        }
    }

    fn prompt(self) -> String {
        format!("$ {self} {INPUT_NAME}")
    }
}

/// The command, without its file.
impl fmt::Display for Dump {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "cuobjdump {}", self.arguments().join(" "))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub dump: Dump,
    pub stdout: Vec<String>,
    pub stderr: Vec<String>,
    pub digests: Vec<Digest>,
    pub exit: Exit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Digest {
    pub sha256: String,
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Code(i32),
    /// Ended by a signal. Which one can vary from run to run.
    Crashed,
}

impl Exit {
    pub const SUCCESS: Self = Self::Code(0);
}

impl Run {
    pub fn failed(&self) -> bool {
        self.exit != Exit::SUCCESS
    }

    /// Whether it failed before it came to any entry.
    pub fn is_outright_refusal(&self) -> bool {
        self.failed() && !self.stdout.iter().any(|line| parse::title(line).is_some())
    }

    pub fn refusal(&self) -> Option<Refusal> {
        let last_words = self.stderr.iter().rfind(|line| !line.trim().is_empty());
        // The line starts with the program's name and a severity.
        let last_words = last_words.map(|line| line.split_once(": ").map_or(&**line, |it| it.1));
        let (status, message) = match self.exit {
            Exit::SUCCESS => return None,
            Exit::Code(code) => (Some(code), last_words.unwrap_or("it gave no reason")),
            Exit::Crashed => (None, "it crashed"),
        };
        Some(Refusal {
            dump: self.dump,
            status,
            message: message.to_owned(),
        })
    }
}

impl Recording {
    pub(crate) fn new(version: &str) -> Self {
        Self {
            version: version.to_owned(),
            runs: Vec::new(),
        }
    }

    /// The release of cuobjdump that spoke, such as `13.4.92`.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// What the words say. A line that is not understood, in a part that is read, is an error.
    pub fn facts(&self) -> Result<Facts> {
        parse::facts(self)
    }

    pub(crate) fn run(&self, dump: Dump) -> Option<&Run> {
        self.runs.iter().find(|run| run.dump == dump)
    }

    /// The recording as readable text, free of control codes other than tab and newline.
    pub fn to_text(&self) -> String {
        let mut text = format!("{SIGNATURE}{FORMAT}\ncuobjdump {}\n", self.version);
        for run in &self.runs {
            text += &format!("\n{}\n", run.dump.prompt());
            for line in &run.stdout {
                push_line(&mut text, '|', line);
            }
            for line in &run.stderr {
                push_line(&mut text, '!', line);
            }
            for Digest { sha256, name } in &run.digests {
                push_line(&mut text, '=', &format!("{sha256} {name}"));
            }
            text += &match run.exit {
                Exit::Code(code) => format!("exit {code}\n"),
                Exit::Crashed => "crashed\n".to_owned(),
            };
        }
        text
    }

    /// Reads what [`to_text`](Self::to_text) wrote.
    pub fn from_text(text: &str) -> Result<Self> {
        let mut lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
        let mut next_after = |prefix| lines.next()?.0.strip_prefix(prefix);
        match next_after(SIGNATURE).and_then(|format| format.parse().ok()) {
            Some(FORMAT) => {}
            Some(format) if format > FORMAT => return Err(Error::NewerFormat(format)),
            _ => return Err(malformed(1, format!("expected `{SIGNATURE}{FORMAT}`"))),
        }
        let version = next_after("cuobjdump ");
        let version = version.ok_or_else(|| malformed(2, "expected cuobjdump's version"))?;
        let mut recording = Self::new(version);
        while let Some((line, number)) = lines.find(|(line, _)| !line.is_empty()) {
            let dump = Dump::ALL.iter().find(|dump| dump.prompt() == line);
            let dump = dump.filter(|&&dump| recording.run(dump).is_none());
            let dump = *dump.ok_or_else(|| malformed(number, "expected the next command"))?;
            recording.runs.push(read_run(dump, number, &mut lines)?);
        }
        match recording.run(Dump::Entries) {
            Some(_) => Ok(recording),
            None => Err(malformed(3, format!("`{}` is missing", Dump::Entries))),
        }
    }
}

fn read_run<'a>(
    dump: Dump,
    start: usize,
    lines: impl Iterator<Item = (&'a str, usize)>,
) -> Result<Run> {
    let mut run = Run {
        dump,
        stdout: Vec::new(),
        stderr: Vec::new(),
        digests: Vec::new(),
        exit: Exit::Crashed,
    };
    for (line, number) in lines {
        let unknown = || malformed(number, format!("{line:?} is no line of a recording"));
        let (mark, rest) = line.split_once(' ').unwrap_or((line, ""));
        let rest = unescape(rest).ok_or_else(unknown)?;
        match mark {
            "|" => run.stdout.push(rest),
            "!" => run.stderr.push(rest),
            "=" => {
                let (sha256, name) = rest.split_once(' ').ok_or_else(unknown)?;
                let (sha256, name) = (sha256.to_owned(), name.to_owned());
                run.digests.push(Digest { sha256, name });
            }
            "exit" => {
                run.exit = Exit::Code(rest.parse().map_err(|_| unknown())?);
                return Ok(run);
            }
            "crashed" => return Ok(run),
            _ => return Err(unknown()),
        }
    }
    Err(malformed(start, "the text ends before this command does"))
}

fn malformed(line: usize, cause: impl Into<String>) -> Error {
    let cause = cause.into();
    Error::MalformedRecording { line, cause }
}

fn push_line(text: &mut String, mark: char, line: &str) {
    text.push(mark);
    if !line.is_empty() {
        text.push(' ');
    }
    for character in line.chars() {
        if character == '\\' || (character.is_control() && character != '\t') {
            write!(text, "\\x{:02x}", u32::from(character)).expect("a string takes any text");
        } else {
            text.push(character);
        }
    }
    text.push('\n');
}

fn unescape(line: &str) -> Option<String> {
    let mut pieces = line.split('\\');
    let mut text = pieces.next()?.to_owned();
    for piece in pieces {
        let (code, rest) = piece.strip_prefix('x')?.split_at_checked(2)?;
        text.push(u8::from_str_radix(code, 16).ok()?.into());
        text.push_str(rest);
    }
    Some(text)
}
