//! Watches one program, and reads what it prints.

use std::convert::Infallible;
use std::fmt;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use crate::{Group, Limits, limits, platform};

/// How long the pipes of an ended program may stay open, held by a process that left its group.
const DRAIN_TIME: Duration = Duration::from_secs(2);
const SHORTEST_POLL: Duration = Duration::from_micros(100);
pub const LONGEST_POLL: Duration = Duration::from_millis(20);
/// How far the readers of a program's pipes may get ahead.
pub const QUEUED_CHUNKS: usize = 16;

/// How a program ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// By itself, with this status.
    Exited(i32),
    /// By this signal.
    Signalled(i32),
    /// It was stopped after this long.
    TimedOut(Duration),
    /// It was stopped for printing more than this many bytes.
    TooMuchOutput(u64),
}

impl From<ExitStatus> for Ending {
    fn from(status: ExitStatus) -> Self {
        match status.code() {
            Some(code) => Self::Exited(code),
            None => Self::Signalled(platform::signal(status)),
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exited(code) => write!(f, "exited with status {code}"),
            Self::Signalled(signal) => match platform::signal_name(signal) {
                Some(name) => write!(f, "was killed by signal {signal} ({name})"),
                None => write!(f, "was killed by signal {signal}"),
            },
            Self::TimedOut(time) => write!(f, "timed out after {} s", time.as_secs_f64()),
            Self::TooMuchOutput(bytes) => write!(f, "printed more than {bytes} bytes"),
        }
    }
}

/// A program that has ended, and what it printed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finished {
    /// How it ended.
    pub ending: Ending,
    /// Its standard output.
    pub stdout: Vec<u8>,
    /// Its standard error.
    pub stderr: Vec<u8>,
}

impl Finished {
    /// Whether it exited with status 0.
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    /// The program's own words, short enough to quote: standard error, else standard output.
    pub fn message(&self) -> String {
        let has_stderr = !self.stderr.trim_ascii().is_empty();
        Self::quote(&String::from_utf8_lossy(if has_stderr {
            &self.stderr
        } else {
            &self.stdout
        }))
    }

    /// Some words of a program, cut as [`message`](Self::message) cuts them.
    #[doc(hidden)]
    pub fn quote(text: &str) -> String {
        let mut lines = text.lines().filter(|line| !line.trim().is_empty());
        let cut = |line: &str| String::from_iter(line.chars().take(limits::QUOTED_LINE_CHARS));
        let mut quoted = Vec::from_iter(lines.by_ref().take(limits::QUOTED_LINES).map(cut));
        // Python names its error on the last line.
        let last = text
            .starts_with("Traceback")
            .then(|| lines.next_back())
            .flatten();
        if let omitted @ 1.. = lines.count() {
            quoted.push(format!("({omitted} more lines)"));
        }
        quoted.extend(last.map(cut));
        quoted.join("\n")
    }
}

/// Runs a command with no input, and collects what it prints.
///
/// An error means that it could not be started or watched. Anything that it does is an [`Ending`].
pub fn run(command: &mut Command, limits: &Limits) -> io::Result<Finished> {
    let mut streams = [Vec::new(), Vec::new()];
    let group = Group::spawn(with_pipes(command), limits)?;
    let watched = watch(group, limits, |stream, chunk| {
        append(&mut streams[stream as usize], chunk, limits).map_break(Stop::<Infallible>::Limit)
    })?;
    let (Ok(ending) | Err(Stop::Limit(ending))) = watched;
    let [stdout, stderr] = streams;
    Ok(Finished {
        ending,
        stdout,
        stderr,
    })
}

pub fn with_pipes(command: &mut Command) -> &mut Command {
    command.stdin(Stdio::null());
    command.stdout(Stdio::piped()).stderr(Stdio::piped())
}

pub fn read_lines<B>(
    group: Group,
    limits: &Limits,
    mut on_line: impl FnMut(&[u8]) -> ControlFlow<B>,
) -> io::Result<ControlFlow<B, Finished>> {
    let (mut line, mut stderr) = (Vec::new(), Vec::new());
    let watched = watch(group, limits, |stream, chunk| {
        if stream == Stream::Stderr {
            stderr.extend_from_slice(chunk);
            stderr.drain(..stderr.len().saturating_sub(limits::STDERR_TAIL_BYTES));
            return ControlFlow::Continue(());
        }
        for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
            append(&mut line, piece, limits).map_break(Stop::Limit)?;
            if line.pop_if(|last| *last == b'\n').is_some() {
                on_line(&line).map_break(Stop::Caller)?;
                line.clear();
            }
        }
        ControlFlow::Continue(())
    })?;
    let ending = match watched {
        Err(Stop::Caller(reason)) => return Ok(ControlFlow::Break(reason)),
        Err(Stop::Limit(ending)) => ending,
        Ok(ending) => {
            if !line.is_empty()
                && let ControlFlow::Break(reason) = on_line(&line)
            {
                return Ok(ControlFlow::Break(reason));
            }
            ending
        }
    };
    Ok(ControlFlow::Continue(Finished {
        ending,
        stdout: Vec::new(),
        stderr,
    }))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

pub type Chunk = (Stream, Vec<u8>);

/// Why a program did not get to end by itself.
enum Stop<B> {
    Limit(Ending),
    Caller(B),
}

fn append(kept: &mut Vec<u8>, chunk: &[u8], limits: &Limits) -> ControlFlow<Ending> {
    let room = usize::try_from(limits.output_bytes).unwrap_or(usize::MAX) - kept.len();
    kept.extend_from_slice(&chunk[..chunk.len().min(room)]);
    if chunk.len() > room {
        return ControlFlow::Break(Ending::TooMuchOutput(limits.output_bytes));
    }
    ControlFlow::Continue(())
}

fn watch<B>(
    mut group: Group,
    limits: &Limits,
    mut on_chunk: impl FnMut(Stream, &[u8]) -> ControlFlow<Stop<B>>,
) -> io::Result<Result<Ending, Stop<B>>> {
    let chunks = read_in_background(&mut group)?;
    let start = Instant::now();
    let mut pause = SHORTEST_POLL;
    let ending = loop {
        if let Some(status) = group.leader().try_wait()? {
            break Ok(status.into());
        } else if start.elapsed() >= limits.time {
            break Err(Stop::Limit(Ending::TimedOut(limits.time)));
        }
        match chunks.recv_timeout(LONGEST_POLL) {
            Ok((stream, chunk)) => {
                if let ControlFlow::Break(stop) = on_chunk(stream, &chunk) {
                    return Ok(Err(stop));
                }
            }
            Err(RecvTimeoutError::Timeout) => {}
            // Closed pipes nearly always mean that the exit is moments away.
            Err(RecvTimeoutError::Disconnected) => {
                thread::sleep(pause);
                pause = LONGEST_POLL.min(pause * 2);
            }
        }
    };
    drop(group);
    // Only time spent waiting counts, so a slow `on_chunk` loses no output.
    let mut patience = DRAIN_TIME;
    while !patience.is_zero() {
        let start = Instant::now();
        let Ok((stream, chunk)) = chunks.recv_timeout(patience) else {
            break;
        };
        patience = patience.saturating_sub(start.elapsed().max(SHORTEST_POLL));
        if let ControlFlow::Break(stop) = on_chunk(stream, &chunk) {
            return Ok(ending.and(Err(stop)));
        }
    }
    Ok(ending)
}

pub fn read_in_background(group: &mut Group) -> io::Result<Receiver<Chunk>> {
    let (sender, chunks) = mpsc::sync_channel(QUEUED_CHUNKS);
    forward(group.leader().stdout.take(), Stream::Stdout, sender.clone())?;
    forward(group.leader().stderr.take(), Stream::Stderr, sender)?;
    Ok(chunks)
}

fn forward(
    pipe: Option<impl Read + Send + 'static>,
    stream: Stream,
    sender: SyncSender<Chunk>,
) -> io::Result<()> {
    let mut pipe = pipe.ok_or(io::ErrorKind::BrokenPipe)?;
    let pump = move || {
        let mut buffer = vec![0; 1 << 16];
        loop {
            match pipe.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(count @ 1..) if sender.send((stream, buffer[..count].to_vec())).is_ok() => {}
                _ => return,
            }
        }
    };
    thread::Builder::new().spawn(pump).map(drop)
}

#[test]
fn a_long_traceback_keeps_its_error() {
    let text = format!("Traceback:\n{}KeyError: 69\n", "  frame\n".repeat(30));
    assert!(Finished::quote(&text).ends_with("  frame\n(11 more lines)\nKeyError: 69"));
}
