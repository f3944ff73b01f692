//! `cargo xtask bench`

mod inputs;
mod measure;
mod questions;
mod wrappings;

use std::path::PathBuf;

use anyhow::ensure;
use fatconf::suite::oracle::RELEASE;
use fatconf_producers::{Tool, Toolbox};
use inputs::Library;
use measure::{Cost, Job, Pair};
use serde::Serialize;

use crate::{manual, workspace};

const CUBLAS_LT: Library = Library {
    wheel: "cublas",
    name: "libcublasLt.so.13",
};
const CUBLAS: Library = Library {
    wheel: "cublas-cu12",
    name: "libcublas.so.12",
};
const NVJPEG: Library = Library {
    wheel: "nvjpeg",
    name: "libnvjpeg.so.13",
};

/// Our arguments, cuobjdump's, and how many times as fast we mean to be on two cores.
const RACES: [(Library, &str, &str, f64); 7] = [
    (CUBLAS_LT, "list --declared", "-all -lelf -lptx", 100.0),
    (
        CUBLAS_LT,
        "inspect --declared --json",
        "-all -res-usage",
        3.5,
    ),
    (CUBLAS_LT, "inspect --json", "-all -res-usage", 1.5),
    (CUBLAS, "list --declared", "-all -lelf -lptx", 30.0),
    (CUBLAS, "inspect --declared --json", "-all -res-usage", 3.5),
    (CUBLAS, "inspect --json", "-all -res-usage", 3.0),
    (NVJPEG, "inspect --json", "-elf", 50.0),
];
const MAX_MEBIBYTES: f64 = 256.0;
/// For ten times the input.
const MAX_GROWTH: f64 = 12.0;

/// Time fatconf against cuobjdump on shipped libraries; exit 1 if a goal is missed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask bench nvjpeg")]
pub struct Args {
    /// Only rows whose name contains this
    #[arg(default_value = "")]
    filter: String,
    /// Pairs of runs for each row
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(5..))]
    pairs: u8,
    /// Time this program, such as a wheel's, instead of a new release build
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
    /// Also rewrite the table in docs/performance.md
    #[arg(long, conflicts_with = "filter")]
    write_docs: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row {
    name: String,
    #[serde(flatten)]
    pair: Pair,
    goal: Option<Goal>,
}

/// A bound on the ratio of the second job's time to the first's.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Goal {
    AtLeast(f64),
    AtMost(f64),
}

struct Bench {
    args: Args,
    toolbox: Toolbox,
    fatconf: PathBuf,
    cuobjdump: PathBuf,
    rows: Vec<Row>,
}

pub fn run(args: Args) -> anyhow::Result<bool> {
    let toolbox = Toolbox::from_env()?;
    let mut bench = Bench {
        fatconf: (args.program.clone()).map_or_else(workspace::release_fatconf, Ok)?,
        args,
        cuobjdump: toolbox.fetch(Tool::Cuobjdump, RELEASE)?,
        toolbox,
        rows: Vec::new(),
    };
    bench.races()?;
    bench.wrappings()?;
    bench.floors()?;
    bench.growth()?;
    bench.questions()?;
    ensure!(
        !bench.rows.is_empty(),
        "no row's name contains {:?}",
        bench.args.filter
    );
    if bench.args.json {
        println!("{}", serde_json::to_string_pretty(&bench.rows)?);
    }
    if bench.args.write_docs {
        let headings = ["Two commands", "First", "Second", "Time ratio", "Goal"];
        let table = manual::markdown(headings, bench.rows.iter().map(Row::cells));
        manual::write("docs/performance.md", "bench", &table)?;
    }
    Ok(bench.rows.iter().all(Row::meets_goal))
}

impl Bench {
    fn races(&mut self) -> anyhow::Result<()> {
        for (library, ours, theirs, goal) in RACES {
            let name = format!("{}: {ours}, then cuobjdump {theirs}", library.name);
            self.row(name, Some(Goal::AtLeast(goal)), |bench| {
                let file = inputs::library(&bench.toolbox, library)?;
                Ok([
                    Job::new(&bench.fatconf, ours, &file),
                    Job::new(&bench.cuobjdump, theirs, &file),
                ])
            })?;
        }
        Ok(())
    }

    fn floors(&mut self) -> anyhow::Result<()> {
        for library in [CUBLAS_LT, CUBLAS] {
            let name = format!("{}: floor, then cuobjdump -all -res-usage", library.name);
            self.row(name, None, |bench| {
                let file = inputs::library(&bench.toolbox, library)?;
                let floor = workspace::release_example("bare_unpack")?;
                Ok([
                    Job::new(&floor, "", &file),
                    Job::new(&bench.cuobjdump, "-all -res-usage", &file),
                ])
            })?;
        }
        Ok(())
    }

    fn growth(&mut self) -> anyhow::Result<()> {
        let goal = Some(Goal::AtMost(MAX_GROWTH));
        let inspect =
            |bench: &Self, file: PathBuf| Job::new(&bench.fatconf, "inspect --json", &file);
        self.row(
            "growth: nvJPEG's entries 10 times, then 100 times".into(),
            goal,
            |bench| {
                let library = inputs::library(&bench.toolbox, NVJPEG)?;
                let job =
                    |times| inputs::repeated_containers(&library, times).map(|f| inspect(bench, f));
                Ok([job(10)?, job(100)?])
            },
        )?;
        self.row(
            "growth: 2,200 kernels in a cubin, then 22,000".into(),
            goal,
            |bench| {
                let job =
                    |count| inputs::many_kernels(&bench.toolbox, count).map(|f| inspect(bench, f));
                Ok([job(2_200)?, job(22_000)?])
            },
        )
    }

    fn row(
        &mut self,
        name: String,
        goal: Option<Goal>,
        jobs: impl FnOnce(&Self) -> anyhow::Result<[Job; 2]>,
    ) -> anyhow::Result<()> {
        if !name.contains(&self.args.filter) {
            return Ok(());
        }
        let [first, second] = jobs(self)?;
        let pair = first.against(&second, self.args.pairs.into())?;
        let row = Row { name, pair, goal };
        if !self.args.json {
            row.print();
        }
        self.rows.push(row);
        Ok(())
    }
}

impl Row {
    fn meets_goal(&self) -> bool {
        let Pair {
            first,
            second,
            time_ratio,
            ..
        } = self.pair;
        match self.goal {
            None => true,
            Some(Goal::AtLeast(ratio)) => time_ratio >= ratio && first.mebibytes <= MAX_MEBIBYTES,
            Some(Goal::AtMost(ratio)) => time_ratio <= ratio && second.mebibytes <= MAX_MEBIBYTES,
        }
    }

    fn cells(&self) -> Vec<String> {
        let cost = |cost: Cost| format!("{:.3} s, {:.0} MiB", cost.seconds, cost.mebibytes);
        let verdict = if self.meets_goal() { "met" } else { "MISSED" };
        let goal = match self.goal {
            None => String::new(),
            Some(Goal::AtLeast(ratio)) => format!("at least {ratio}: {verdict}"),
            Some(Goal::AtMost(ratio)) => format!("at most {ratio}: {verdict}"),
        };
        let ratio = format!("{:.2}", self.pair.time_ratio);
        vec![
            self.name.clone(),
            cost(self.pair.first),
            cost(self.pair.second),
            ratio,
            goal,
        ]
    }

    fn print(&self) {
        println!("{}\n  {}", self.name, self.cells()[1..].join(" | "));
    }
}
