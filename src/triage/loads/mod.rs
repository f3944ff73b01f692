//! [`crate::loads`] for a file, which takes the analyser to read and ptxas to compile.

mod compile;

use std::ops::ControlFlow;

use crate::analyser::{self, Options, Source, demangle};
use crate::loads::Gathered;
pub use crate::loads::{LoadVerdict as Verdict, *};
use crate::report::{Limitation, Search};

pub use compile::CompileError;

impl Modules {
    /// Reads an input's modules, keeping little of each. `progress` hears of each object.
    pub fn read(source: &Source, search: Search, progress: impl FnMut()) -> Self {
        let (gathered, limitations) = gather(source, search, progress);
        gathered.finish(&limitations)
    }

    /// Like [`read`](Self::read), but a fault of this machine is an error, and not damage.
    pub fn try_read(
        source: &Source,
        search: Search,
        progress: impl FnMut(),
    ) -> Result<Self, analyser::Error> {
        let (gathered, limitations) = gather(source, search, progress);
        source.check_finished(&limitations)?;
        Ok(gathered.finish(&limitations))
    }

    /// Keeps to the files whose path has one of `members`, if any is given. Leaves out the modules
    /// whose path, or the mangled or C++ name of one of whose kernels, has one of `except`.
    pub fn select(&mut self, source: &Source, members: &[String], except: &[String]) {
        let has_one = |name: &str, texts: &[String]| texts.iter().any(|text| name.contains(text));
        self.retain_libraries(|path| {
            let path = match path {
                [] => source.input(false).path,
                _ => path.join("/"),
            };
            (members.is_empty() || has_one(&path, members)) && !has_one(&path, except)
        });
        self.forget_damage_in(|path| has_one(&path.join("/"), except));
        let is_excepted = |kernel: &String| {
            has_one(kernel, except) || demangle(kernel).is_some_and(|name| has_one(&name, except))
        };
        self.retain_modules(|kernels| except.is_empty() || !kernels.iter().any(is_excepted));
    }
}

fn options(search: Search) -> Options {
    Options {
        search,
        ..Options::default()
    }
}

fn gather(
    source: &Source,
    search: Search,
    mut progress: impl FnMut(),
) -> (Gathered, Vec<Limitation>) {
    let mut gathered = Gathered::default();
    let each = |object| {
        progress();
        gathered.add(&object);
        ControlFlow::Continue(())
    };
    let summary = source.stream(&options(search), |found| found.object, each);
    (gathered, summary.limitations)
}
