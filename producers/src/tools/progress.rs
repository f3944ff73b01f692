//! Progress on standard error: bars on a terminal, plain lines otherwise.

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

#[derive(Debug)]
pub struct Progress {
    quiet: bool,
    bars: MultiProgress,
    seen: Mutex<HashSet<String>>,
}

impl Progress {
    pub fn new(quiet: bool) -> Self {
        let target = if quiet {
            ProgressDrawTarget::hidden()
        } else {
            ProgressDrawTarget::stderr()
        };
        Self {
            quiet,
            bars: MultiProgress::with_draw_target(target),
            seen: Mutex::default(),
        }
    }

    pub fn note(&self, subject: &str, text: &str) {
        if !self.quiet {
            let _ = (self.bars).suspend(|| writeln!(io::stderr(), "{subject}: {text}"));
        }
    }

    /// A note that is left out if this process has already dealt with the subject.
    pub fn note_if_first(&self, subject: &str, text: &str) {
        if self.mark(subject) {
            self.note(subject, text);
        }
    }

    /// Returns whether the subject is new.
    pub fn mark(&self, subject: &str) -> bool {
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        seen.insert(subject.to_owned())
    }

    /// A bar that counts bytes, and disappears when dropped.
    pub fn bar(&self, subject: &str, total: Option<u64>) -> ProgressBar {
        let template = match total {
            Some(_) => "{msg} [{bar:30}] {bytes} of {total_bytes}, {eta} left",
            None => "{msg} {spinner} {bytes}, {elapsed}",
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden())
            .with_style(style.progress_chars("=> "))
            .with_message(subject.to_owned())
            .with_finish(ProgressFinish::AndClear);
        let bar = self.bars.add(bar);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        bar
    }
}
