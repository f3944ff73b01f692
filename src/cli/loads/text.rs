//! The readable answer of `fatconf loads`.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io::{self, Write};

use fatconf::loads::{
    Breach, GpuSummary, Library, LoadVerdict, ModulePrediction, Prediction, Support,
};
use fatconf::text::printable;
use indexmap::IndexMap;

use super::{Findings, caveat};
use crate::cli::names::{NAME_WIDTH, file_name, long_name, short_name, with_demangled_names};
use crate::cli::output::{Table, or_dash, stdout};
use crate::cli::overview::{counted, place};

/// How many of each are shown.
#[derive(Clone, Copy)]
struct Room {
    libraries: usize,
    reasons: usize,
    modules: usize,
    kernels: usize,
    targets: usize,
}

impl Room {
    const ALL: Self = Self::of([usize::MAX; 5]);
    const ONE_GPU: Self = Self::of([8, 4, 1, 3, 4]);
    const SEVERAL_GPUS: Self = Self::of([0, 2, 1, 0, 3]);

    const fn of([libraries, reasons, modules, kernels, targets]: [usize; 5]) -> Self {
        Self {
            libraries,
            reasons,
            modules,
            kernels,
            targets,
        }
    }
}

struct Page<'a, W> {
    out: W,
    findings: &'a Findings<'a>,
    room: Room,
    shows_all: bool,
}

pub fn print(findings: &Findings<'_>, shows_all: bool) -> io::Result<()> {
    let is_for_one_gpu = findings.predictions.len() == 1;
    let mut page = Page {
        out: stdout(),
        findings,
        room: match (shows_all, is_for_one_gpu) {
            (true, _) => Room::ALL,
            (false, true) => Room::ONE_GPU,
            (false, false) => Room::SEVERAL_GPUS,
        },
        shows_all,
    };
    if let Some(breaches) = &findings.breaches {
        page.write_gate(breaches)?;
    }
    // A gate that asks about no GPU has had its answer.
    if !is_for_one_gpu && (findings.breaches.is_none() || !findings.predictions.is_empty()) {
        page.write_gpu_table()?;
        page.write_library_table()?;
    }
    for (prediction, summary) in findings.predictions.iter().zip(&findings.summaries) {
        if is_for_one_gpu || shows_all || summary.support != Support::All {
            page.write_gpu(prediction, summary)?;
        }
    }
    let mut out = page.out;
    for note in &findings.notes {
        writeln!(out, "{}", printable(note))?;
    }
    if let count @ 1.. = findings.modules.skipped() {
        writeln!(out, "Empty or already linked modules, not judged: {count}.")?;
    }
    writeln!(out, "{}", caveat())?;
    out.flush()
}

impl<W: Write> Page<'_, W> {
    fn write_gate(&mut self, breaches: &[Breach<'_>]) -> io::Result<()> {
        let room = self.room.reasons.max(8);
        match (self.findings.passes(), breaches) {
            (true, _) => writeln!(self.out, "The gate passes.")?,
            (false, []) => writeln!(self.out, "The gate fails, as a load does.")?,
            (false, _) => writeln!(self.out, "The gate fails.")?,
        }
        for breach in breaches.iter().take(room) {
            write!(
                self.out,
                "  --{}: {}",
                breach.demand,
                printable(&breach.message)
            )?;
            match breach.modules.len() {
                0 => writeln!(self.out)?,
                count => writeln!(self.out, ", in {}", counted(count as u64, "module"))?,
            }
            let shown = breach.modules.iter().map(|module| {
                let kernel = module
                    .kernel
                    .map(|it| format!(", with {}", name(it, self.shows_all)));
                place(&module.location.to_location()) + &kernel.unwrap_or_default()
            });
            write_some(&mut self.out, "module", self.room.modules.max(2), shown)?;
        }
        write_rest(&mut self.out, "  ", breaches.len(), room, "failure")?;
        writeln!(self.out)
    }

    fn write_gpu_table(&mut self) -> io::Result<()> {
        let mut table = Table::new(&["GPU", "SUPPORT", "KERNELS", "OLDEST DRIVER", "MODULES"]);
        for summary in &self.findings.summaries {
            table.row([
                summary.gpu.to_string(),
                summary.support.to_string(),
                format!("{} of {}", summary.loading_kernels, summary.kernels),
                or_dash(summary.outcome.oldest_driver),
                module_counts(summary),
            ]);
        }
        table.write(&mut self.out)?;
        writeln!(self.out)
    }

    /// For each library, the GPUs that it supports.
    fn write_library_table(&mut self) -> io::Result<()> {
        let (findings, libraries) = (self.findings, self.findings.modules.libraries());
        if libraries.len() < 2 {
            return Ok(());
        }
        let room = self.room.libraries.max(Room::ONE_GPU.libraries);
        let mut table = Table::new(&["LIBRARY", "ALL LOADS ON", "SOME ON", "UNKNOWN ON"]);
        for library in libraries.iter().take(room) {
            let support = |all: &GpuSummary| library.predict(all.gpu, findings.driver).support();
            let supports = Vec::from_iter(findings.summaries.iter().map(|it| (it, support(it))));
            let with = |wanted| {
                let runs = supports.chunk_by(|a, b| a.1 == b.1 && findings.predictions.is_empty());
                let runs = runs.filter(|run| run[0].1 == wanted).map(|run| match run {
                    [first, .., last] => format!("{}-{}", first.0.gpu, last.0.gpu),
                    _ => run[0].0.gpu.to_string(),
                });
                or_dash(Some(Vec::from_iter(runs).join(" ")).filter(|it| !it.is_empty()))
            };
            let gpus = [Support::All, Support::Some, Support::Unknown].map(with);
            table.row([self.library_name(library)].into_iter().chain(gpus));
        }
        table.write(&mut self.out)?;
        write_rest(&mut self.out, "", libraries.len(), room, "file")?;
        writeln!(self.out)
    }

    fn write_gpu(&mut self, prediction: &Prediction<'_>, summary: &GpuSummary) -> io::Result<()> {
        write!(self.out, "GPU {}", summary.gpu)?;
        match (self.findings.driver, summary.outcome.oldest_driver) {
            (Some(driver), _) => write!(self.out, ", driver {driver}")?,
            (None, Some(oldest)) if summary.loading_modules() > 0 => {
                write!(self.out, ", driver from {oldest}")?;
            }
            (None, _) => {}
        }
        writeln!(
            self.out,
            ": support {}, {}",
            summary.support,
            how_much_loads(summary)
        )?;
        self.write_libraries(summary)?;

        let (for_others, rest): (Vec<_>, Vec<_>) =
            (prediction.modules.iter()).partition(|module| module.for_other_gpus);
        let mut by_reason: IndexMap<_, Vec<_>> = IndexMap::new();
        for module in rest {
            by_reason.entry(&module.reason).or_default().push(module);
        }
        by_reason.sort_by_key(|_, alike| Reverse((alike[0].outcome.verdict, alike.len())));
        let groups = Vec::from_iter(by_reason.into_values());
        let troubles = groups.partition_point(|it| it[0].outcome.verdict >= LoadVerdict::Unknown);
        let (troubles, loading) = groups.split_at(troubles);
        for alike in troubles.iter().take(self.room.reasons) {
            self.write_alike(alike, summary.modules())?;
        }
        write_rest(
            &mut self.out,
            "  ",
            troubles.len(),
            self.room.reasons,
            "reason",
        )?;
        if summary.modules() == 1 && !for_others.is_empty() {
            self.write_alike(&for_others, 1)?;
        } else if !for_others.is_empty() {
            self.write_for_other_gpus(&for_others, summary.support)?;
        }
        if self.findings.predictions.len() == 1 || self.shows_all {
            for alike in loading.iter().take(self.room.reasons) {
                self.write_alike(alike, summary.modules())?;
            }
            write_rest(
                &mut self.out,
                "  ",
                loading.len(),
                self.room.reasons,
                "target",
            )?;
        }
        writeln!(self.out)
    }

    /// The libraries by their support on one GPU, those that load first.
    fn write_libraries(&mut self, all: &GpuSummary) -> io::Result<()> {
        let libraries = self.findings.modules.libraries();
        if libraries.len() < 2 || self.room.libraries == 0 {
            return Ok(());
        }
        let predict =
            |library: &'_ Library| library.predict(all.gpu, self.findings.driver).summary();
        let mut judged = Vec::from_iter(libraries.iter().map(|it| (it, predict(it))));
        judged.sort_by_key(|(_, summary)| summary.support);
        let mut table = Table::new(&["", "SUPPORT", "MODULES", "KERNELS", "LIBRARY"]);
        let alike = Vec::from_iter(judged.chunk_by(|a, b| a.1.support == b.1.support));
        let fits = libraries.len() / 2 <= self.room.libraries;
        let room = if fits {
            usize::MAX
        } else {
            (2 * self.room.libraries) / alike.len()
        };
        for alike in alike {
            for (library, summary) in alike.iter().take(room) {
                table.row([
                    String::new(),
                    summary.support.to_string(),
                    format!("{} of {}", summary.loading_modules(), summary.modules()),
                    format!("{} of {}", summary.loading_kernels, summary.kernels),
                    self.library_name(library),
                ]);
            }
            if let more @ 1.. = alike.len().saturating_sub(room) {
                let support = alike[0].1.support.to_string();
                table.row(["", &support, "", "", &format!("and {more} more")]);
            }
        }
        table.write(&mut self.out)
    }

    /// Modules with one reason.
    fn write_alike(&mut self, alike: &[&ModulePrediction<'_>], total: usize) -> io::Result<()> {
        let (first, shows_all) = (alike[0], self.shows_all);
        write!(self.out, "  {}", first.outcome.verdict)?;
        if let Some(error) = first.outcome.error {
            write!(self.out, " with {error}")?;
        }
        if total > 1 {
            write!(self.out, ", {}", counted(alike.len() as u64, "module"))?;
        }
        let readable = |text| with_demangled_names(text, |symbol| name(symbol, shows_all));
        writeln!(self.out, ": {}", printable(&readable(&first.reason)))?;
        if first.outcome.verdict < LoadVerdict::Unknown {
            return Ok(());
        }
        if let Some(remedy) = &first.remedy {
            writeln!(self.out, "    remedy: {}", printable(remedy))?;
        }
        if total > 1 {
            let places = Vec::from_iter(alike.iter().filter_map(|module| module.place));
            let places = places.iter().map(|shared| place(&shared.to_location()));
            write_some(&mut self.out, "module", self.room.modules, places)?;
        }
        let kernels: BTreeSet<_> = alike.iter().flat_map(|module| module.kernels).collect();
        let names = kernels.into_iter().map(|kernel| name(kernel, shows_all));
        write_some(&mut self.out, "kernel", self.room.kernels, names)
    }

    /// Large libraries have many such modules, and never use them on this GPU.
    fn write_for_other_gpus(
        &mut self,
        modules: &[&ModulePrediction<'_>],
        support: Support,
    ) -> io::Result<()> {
        let mut by_targets: IndexMap<_, Vec<_>> = IndexMap::new();
        for &module in modules {
            by_targets.entry(module.targets).or_default().push(module);
        }
        by_targets.sort_by_key(|_, alike| Reverse(alike.len()));
        if self.shows_all {
            return (by_targets.values()).try_for_each(|alike| self.write_alike(alike, usize::MAX));
        }
        let shown = (by_targets.iter().take(self.room.targets)).map(|(targets, alike)| {
            let targets = Vec::from_iter(targets.iter().map(ToString::to_string));
            format!("{} for {}", alike.len(), targets.join("+"))
        });
        let mut groups = Vec::from_iter(shown);
        let others: usize = by_targets
            .values()
            .skip(self.room.targets)
            .map(Vec::len)
            .sum();
        groups.extend((others > 0).then(|| format!("{others} for others")));
        let count = counted(modules.len() as u64, "module");
        let groups = groups.join(", ");
        writeln!(
            self.out,
            "  built for other GPUs alone (error 209), {count}: {groups}"
        )?;
        match modules[0]
            .remedy
            .as_ref()
            .filter(|_| support == Support::None)
        {
            Some(remedy) => writeln!(self.out, "    remedy: {remedy}"),
            None => Ok(()),
        }
    }

    fn library_name(&self, library: &Library) -> String {
        file_name(&self.findings.input.path, library.members())
    }
}

fn name(symbol: &str, is_whole: bool) -> String {
    match is_whole {
        true => long_name(symbol),
        false => short_name(symbol, NAME_WIDTH),
    }
}

fn how_much_loads(summary: &GpuSummary) -> String {
    format!(
        "{} of {} and {} of {} load",
        summary.loading_modules(),
        counted(summary.modules() as u64, "module"),
        summary.loading_kernels,
        counted(summary.kernels as u64, "kernel"),
    )
}

/// Such as `3 cubin, 1 fails, 40 for other GPUs`.
fn module_counts(summary: &GpuSummary) -> String {
    let for_others = summary.modules_for_other_gpus;
    let by_verdict = summary
        .module_counts
        .iter()
        .map(|(&verdict, &count)| match verdict {
            LoadVerdict::Fails => (count - for_others, "fail"),
            _ => (count, verdict.name()),
        });
    let counts = by_verdict.chain([(for_others, "for other GPUs")]);
    let counts = counts.filter(|&(count, _)| count > 0);
    Vec::from_iter(counts.map(|(count, what)| format!("{count} {what}"))).join(", ")
}

/// One line for each. The last says how many are left out.
fn write_some(
    out: &mut impl Write,
    noun: &str,
    limit: usize,
    names: impl ExactSizeIterator<Item = String>,
) -> io::Result<()> {
    let count = names.len();
    for (index, name) in names.take(limit).enumerate() {
        write!(out, "    {noun}: {}", printable(&name))?;
        match count - index - 1 {
            more @ 1.. if index + 1 == limit => writeln!(out, " (and {more} more)")?,
            _ => writeln!(out)?,
        }
    }
    Ok(())
}

fn write_rest(
    out: &mut impl Write,
    indent: &str,
    count: usize,
    shown: usize,
    noun: &str,
) -> io::Result<()> {
    match count.saturating_sub(shown) {
        0 => Ok(()),
        more => {
            let more = counted(more as u64, &format!("more {noun}"));
            writeln!(out, "{indent}and {more}, which --all shows")
        }
    }
}
