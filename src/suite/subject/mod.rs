//! Subjects: readers that are tested on fixtures.
//!
//! # The protocol
//!
//! A subject is a command such as `my-reader --json {}`. It is split into words as a shell would
//! split it, but no shell runs it. A word that is exactly `{}` becomes the path of a private copy
//! of the fixture. If there is no such word, `{}` is replaced inside words, as in `--file={}`.
//!
//! | The command | Its [`Reply`] |
//! |---|---|
//! | prints one JSON object and exits 0 | a report, or any subset of one |
//! | exits 2 | a refusal |
//! | outlasts its time | a time-out |
//! | exits otherwise, dies of a signal, prints too much, or prints no JSON object | a crash |
//!
//! It gets no standard input, and its standard error is only quoted. Every process that it leaves
//! in its process group is killed. [`Reference`] says how a reply is scored, and [`Support`] how a
//! subject declares what it reads.
//!
//! A [batch](Subject::batch) subject has no `{}`, and stays running. It reads one path a line, and
//! answers with one line of JSON: a report, or `{"refused": "why"}`.

mod allowance;
mod batch;
mod reference;
mod score;
mod support;
mod tally;

use std::panic;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use fatconf_producers::process::{self, Ending, Finished, Limits};
use serde_json::{Value, json};

pub use reference::Reference;
pub(crate) use score::Graded;
pub use score::{Grade, Grade as Verdict, Score};
pub use support::Support;
pub use tally::FieldCounts;
pub(crate) use tally::{Shortfall, Tally};

pub use crate::report::field::Level;

use super::case::Fixture;
use super::files::ScratchFile;
use super::{Error, analyse, limits, quote};
use allowance::Allowance;
use batch::Batch;

const PLACEHOLDER: &str = "{}";
const REFUSAL_STATUS: i32 = 2;

/// A reader under test: the analyser of this crate, or a command.
#[derive(Clone, Debug)]
pub struct Subject {
    command: Option<CommandLine>,
    time: Duration,
}

#[derive(Clone, Debug)]
struct CommandLine {
    text: String,
    words: Vec<String>,
    /// Its running copies, if it takes paths on its standard input.
    batch: Option<Arc<Batch>>,
}

/// What a subject made of one input.
#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    /// A report, or a subset of one.
    Report(Value),
    /// It would not read the input, and said this.
    Refused(String),
    /// It broke the protocol in this way.
    Crashed(String),
    /// It was stopped after this long.
    TimedOut(Duration),
}

impl Subject {
    /// The analyser of this crate, in this process.
    pub fn analyser() -> Self {
        Self {
            command: None,
            time: limits::SUBJECT_TIME,
        }
    }

    /// A command in which `{}` stands for the input's path.
    pub fn command(text: &str) -> Result<Self, Error> {
        Self::outside(text, None)
    }

    /// A command that reads one path a line, and answers each with one line. It is started once
    /// for each thread that asks at the same time, and again after it breaks the protocol.
    pub fn batch(text: &str) -> Result<Self, Error> {
        Self::outside(text, Some(Arc::default()))
    }

    fn outside(text: &str, batch: Option<Arc<Batch>>) -> Result<Self, Error> {
        let invalid = |why| Err(Error::Invalid(format!("the subject {text:?} {why}")));
        let Some(words) = shlex::split(text) else {
            return invalid("has a quote that is not closed");
        };
        let arguments = || words.iter().skip(1);
        if batch.is_none() && !arguments().any(|word| word.contains(PLACEHOLDER)) {
            return invalid(
                "needs `{}` where the input's path goes, as in 'my-reader {}', or --batch",
            );
        } else if batch.is_some() && arguments().any(|word| word == PLACEHOLDER) {
            return invalid("has `{}`, but with --batch it reads paths from its standard input");
        } else if words.is_empty() {
            return invalid("names no program");
        }
        let text = text.to_owned();
        Ok(Self {
            command: Some(CommandLine { text, words, batch }),
            ..Self::analyser()
        })
    }

    /// Gives a command this much time for each input.
    #[must_use]
    pub fn with_time_limit(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// The command as it was given, unless this is the analyser.
    pub fn command_line(&self) -> Option<&str> {
        self.command.as_ref().map(|command| command.text.as_str())
    }

    /// The arguments of fatconf's commands that name this subject.
    pub(crate) fn arguments(&self) -> impl Iterator<Item = String> {
        let command = self
            .command_line()
            .map(|text| format!("--subject {}", quote(text)));
        let batch =
            (self.command.as_ref()).and_then(|it| it.batch.as_ref().map(|_| "--batch".into()));
        let time = (self.time != limits::SUBJECT_TIME)
            .then(|| format!("--timeout {}", self.time.as_secs_f64()));
        command.into_iter().chain(batch).chain(time)
    }

    /// Has the subject read some bytes, in a file of this name. It is an error if the command
    /// cannot be started at all.
    pub fn ask(&self, bytes: &[u8], file_name: &str) -> Result<Reply, Error> {
        if self.command.is_none() {
            return Ok(ask_analyser(bytes, file_name));
        }
        let own = analyse(file_name, bytes).ok();
        self.ask_within(Allowance::for_input(own.as_ref()), bytes, file_name)
    }

    fn ask_within(&self, allowance: Allowance, bytes: &[u8], name: &str) -> Result<Reply, Error> {
        if let Some(CommandLine {
            words,
            batch: Some(batch),
            ..
        }) = &self.command
        {
            let file = ScratchFile::new(name, bytes)?;
            return batch.ask(words, &file, self.time, allowance);
        }
        Ok(Reply::of(
            &self.run_within(allowance.bytes, bytes, name)?,
            allowance,
        ))
    }

    /// Runs the command on some bytes, whatever it prints.
    pub(crate) fn run(&self, bytes: &[u8], file_name: &str) -> Result<Finished, Error> {
        self.run_within(limits::SUBJECT_OUTPUT_BYTES, bytes, file_name)
    }

    fn run_within(&self, output: u64, bytes: &[u8], file_name: &str) -> Result<Finished, Error> {
        let no_command = || Error::Invalid("the analyser is not a command".to_owned());
        let command = self.command.as_ref().ok_or_else(no_command)?;
        let file = ScratchFile::new(file_name, bytes)?;
        let mut limits = Limits::new(self.time);
        limits.output_bytes = output;
        let finished = process::run(&mut command.on(file.path()), &limits);
        let mut finished = finished.map_err(Error::io("run", Path::new(&command.words[0])))?;
        finished.stderr = file
            .unnamed_in(&String::from_utf8_lossy(&finished.stderr))
            .into();
        Ok(finished)
    }

    /// Scores the subject on any bytes, taking the analyser's report for the truth.
    pub fn differences(
        &self,
        bytes: &[u8],
        file_name: &str,
        support: &Support,
    ) -> Result<Score, Error> {
        Ok(self.against_analyser(bytes, file_name, support)?.score)
    }

    pub(crate) fn against_analyser(
        &self,
        bytes: &[u8],
        file_name: &str,
        support: &Support,
    ) -> Result<Graded, Error> {
        let report = analyse(file_name, bytes).map_err(|e| Error::Invalid(e.to_string()))?;
        let reply = match self.command {
            Some(_) => self.ask_within(Allowance::for_input(Some(&report)), bytes, file_name)?,
            None => Reply::Report(json!(report)),
        };
        Ok(Reference::of_report(&report).grade(&reply, support))
    }
}

/// The name of the file that a subject is handed. It may reach a shell, so it has none of a case's
/// text. Some readers go by the extension, so a well-known one is kept.
pub(crate) fn plain_name(fixture: &Fixture) -> String {
    const WELL_KNOWN: &str = "a bc bz2 conda cubin deb dll exe fatbin gz lib ltoir o obj ptx pyd \
                              so tar tgz tilebc whl xz zip zst";
    let own = fixture.file_name();
    let known = (WELL_KNOWN.split(' ')).find(|it| own.strip_prefix("fixture.") == Some(it));
    format!("fixture.{}", known.unwrap_or("bin"))
}

impl CommandLine {
    fn on(&self, input: &Path) -> Command {
        let arguments = &self.words[1..];
        let stands_alone = arguments.iter().any(|word| word == PLACEHOLDER);
        let mut command = Command::new(&self.words[0]);
        for word in arguments {
            match word.as_str() {
                PLACEHOLDER => command.arg(input),
                _ if stands_alone => command.arg(word),
                _ => command.arg(word.replace(PLACEHOLDER, &input.to_string_lossy())),
            };
        }
        command
    }
}

fn ask_analyser(bytes: &[u8], file_name: &str) -> Reply {
    match panic::catch_unwind(|| analyse(file_name, bytes)) {
        Ok(Ok(report)) => Reply::Report(json!(report)),
        Ok(Err(error)) => Reply::Refused(error.to_string()),
        Err(_) => Reply::Crashed("the analyser panicked".to_owned()),
    }
}

impl Reply {
    fn of(finished: &Finished, allowance: Allowance) -> Self {
        match finished.ending {
            Ending::Exited(0) => Self::parse(&finished.stdout, allowance, |cause| {
                format!("exited with 0, but printed no JSON: {cause}")
            }),
            Ending::Exited(REFUSAL_STATUS) => Self::Refused(finished.message()),
            _ => Self::of_failure(finished),
        }
    }

    fn of_failure(finished: &Finished) -> Self {
        match finished.ending {
            Ending::TimedOut(time) => Self::TimedOut(time),
            ending @ Ending::TooMuchOutput(_) => Self::Crashed(ending.to_string()),
            ending => Self::Crashed(match finished.message().as_str() {
                "" => ending.to_string(),
                words => format!("{ending}: {words}"),
            }),
        }
    }

    fn parse(
        answer: &[u8],
        allowance: Allowance,
        if_no_json: impl FnOnce(serde_json::Error) -> String,
    ) -> Self {
        if allowance.is_passed_by(answer) {
            return Self::Crashed(format!(
                "printed more than {} JSON values",
                allowance.values
            ));
        }
        let answer = answer.strip_prefix("\u{feff}".as_bytes()).unwrap_or(answer);
        match serde_json::from_slice(answer) {
            Ok(report @ Value::Object(_)) => Self::Report(report),
            Ok(_) => Self::Crashed("printed JSON that is not an object".to_owned()),
            Err(cause) => Self::Crashed(if_no_json(cause)),
        }
    }
}
