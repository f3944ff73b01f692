//! `fatconf tools`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, iter};

use anyhow::{Context, bail};
use fatconf::text::{printable, printable_lines};
use fatconf_producers::{Pin, Pins, Release, Tool, Toolbox, WheelSource};
use serde::Serialize;

use super::Answer;
use super::output::{Table, print_json, stdout};

/// Manage the pinned NVIDIA tools.
#[derive(clap::Args)]
#[command(after_help = "Example:
  fatconf tools fetch ptxas 12.9.86

A wheel comes from the first of:
  the cache (FATCONF_CACHE, else the user's cache folder)
  a folder of wheels (FATCONF_WHEELS)
  a package index (FATCONF_INDEX_URL)
  your own `pip download`
FATCONF_OFFLINE=1 stops after the folder.")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// Print JSON.
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show what is pinned, and what is in the cache.
    #[command(after_help = "Example:\n  fatconf tools list ptxas")]
    List {
        /// Show this tool only.
        tool: Option<Tool>,
    },
    /// Put tools in the cache, so that later commands need no network.
    #[command(after_help = "Example:\n  fatconf tools fetch cuobjdump 13.4.92")]
    Fetch {
        /// The tool. The default is every tool.
        tool: Option<Tool>,
        /// Its version. The default is every version that is not pinned on demand.
        version: Option<String>,
        /// Also fetch the versions that are pinned on demand, for `bisect`.
        #[arg(long, conflicts_with = "version")]
        all: bool,
    },
    /// Print the path of a tool's program or library, and fetch it if need be.
    #[command(after_help = "Example:\n  \"$(fatconf tools path cuobjdump)\" -lelf libfoo.so")]
    Path {
        /// A tool that `tools list` shows, such as ptxas.
        tool: Tool,
        /// Its version. The default is the newest.
        version: Option<String>,
    },
    /// Take in a new release of a tool, by name or from a wheel.
    #[command(after_help = "Example:\n  fatconf tools pin ptxas 12.9.41")]
    Pin(PinArgs),
}

#[derive(clap::Args)]
struct PinArgs {
    /// A tool, a package, PACKAGE==VERSION or a wheel's path.
    what: String,
    /// The version of the tool or package.
    version: Option<String>,
    /// Another wheel that nvcc, tileiras or nvrtc needs, as PACKAGE==VERSION or a path, in place of
    /// the one that would be found.
    #[arg(long, value_name = "WHEEL")]
    with: Vec<String>,
    /// Where to record it. The default is producers/pins.json in a checkout, else your own pins.
    #[arg(long, value_name = "FILE")]
    pins: Option<PathBuf>,
}

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    release: Release,
    /// Where it is in the cache.
    path: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<Answer> {
    let toolbox = Toolbox::from_env()?;
    match args.action {
        Action::List { tool } => list(&toolbox, releases(&toolbox, tool), args.json)?,
        Action::Fetch { tool, version, all } => {
            let chosen = match (tool, version) {
                (Some(tool), Some(version)) => vec![toolbox.pins().release(tool, &version)?],
                _ => (releases(&toolbox, tool).into_iter())
                    .filter(|release| all || !release.on_demand)
                    .collect(),
            };
            for release in &chosen {
                toolbox.fetch(release.tool, &release.version)?;
            }
            list(&toolbox, chosen, args.json)?;
        }
        Action::Path { tool, version } => path(&toolbox, tool, version, args.json)?,
        Action::Pin(pin_args) => pin(&toolbox, &pin_args, args.json)?,
    }
    Ok(Answer::Yes)
}

fn releases(toolbox: &Toolbox, only: Option<Tool>) -> Vec<Release> {
    let tools = only.as_ref().map_or(Tool::ALL, std::slice::from_ref);
    (tools.iter().flat_map(|&tool| toolbox.pins().releases(tool))).collect()
}

fn list(toolbox: &Toolbox, releases: Vec<Release>, json: bool) -> anyhow::Result<()> {
    let row = |release| Row {
        path: toolbox.cached(&release),
        release,
    };
    let rows: Vec<_> = releases.into_iter().map(row).collect();
    if json {
        return Ok(print_json(&rows)?);
    }
    let mut table = Table::new(&["TOOL", "VERSION", "PACKAGE", "SHA-256", "STATE"]);
    for Row { release, path } in &rows {
        let pin = &release.pins[0];
        let package = match release.pins.len() - 1 {
            0 => pin.package.clone(),
            others => format!("{} and {others} more", pin.package),
        };
        let state = match path {
            Some(_) => "cached",
            None if release.on_demand => "on demand",
            None => "not fetched",
        };
        let name = release.tool.name();
        table.row([name, &release.version, &package, &pin.sha256[..16], state]);
    }
    let mut out = stdout();
    table.write(&mut out)?;
    Ok(out.flush()?)
}

fn path(toolbox: &Toolbox, tool: Tool, version: Option<String>, json: bool) -> anyhow::Result<()> {
    let version = version.or_else(|| toolbox.pins().versions(tool).pop());
    let release = (toolbox.pins()).release(tool, &version.unwrap_or_default())?;
    let path = toolbox.fetch(tool, &release.version)?;
    if json {
        let path = Some(path);
        return Ok(print_json(&Row { release, path })?);
    }
    let mut out = stdout();
    out.write_all(path.as_os_str().as_encoded_bytes())?;
    writeln!(out)?;
    Ok(out.flush()?)
}

fn pin(toolbox: &Toolbox, args: &PinArgs, json: bool) -> anyhow::Result<()> {
    let take_in = |what, version| anyhow::Ok(toolbox.take_in(&source(what, version)?)?);
    let wheel = take_in(&args.what, args.version.as_deref())?;
    let others = args.with.iter().map(|what| take_in(what, None));
    let mut others = others.collect::<anyhow::Result<Vec<_>>>()?;
    others.extend(companions(toolbox, &args.what, &wheel, &others)?);

    let own = &toolbox.settings().pins;
    let here = env::current_dir().context("cannot find the current folder")?;
    let in_checkout =
        Pins::file_of_checkout(&here).filter(|_| env::var_os("FATCONF_PINS").is_none());
    let file = (args.pins.as_ref().or(in_checkout.as_ref())).unwrap_or(own);
    let releases = Pins::record(file, &wheel, &others)?;
    if json {
        return Ok(print_json(
            &serde_json::json!({"file": file, "releases": releases}),
        )?);
    }
    let mut out = stdout();
    let tools: Vec<_> = releases.iter().map(|release| release.tool.name()).collect();
    let (tools, version) = (tools.join(", "), &releases[0].version);
    writeln!(out, "pinned {tools} {version} in {}", shown(file))?;
    for pin in iter::once(&wheel).chain(&others) {
        writeln!(out, "  {}  {}", pin.sha256, pin.file)?;
    }
    if Some(file) == in_checkout.as_ref() {
        writeln!(out, "The next build of fatconf carries it.")?;
    }
    Ok(out.flush()?)
}

/// The wheels that a tool needs beside its own, if a tool was named and not a package or a file.
fn companions(toolbox: &Toolbox, what: &str, own: &Pin, given: &[Pin]) -> anyhow::Result<Vec<Pin>> {
    let name = what.split_once("==").map_or(what, |(name, _)| name);
    match name.parse() {
        // NVRTC works without headers.
        Ok(Tool::Nvrtc) => {
            (toolbox.take_in_companions(Tool::Headers, own, given)).or_else(|error| {
                let error = printable_lines(&error.to_string());
                writeln!(
                    io::stderr(),
                    "warning: pinned without CUDA's headers: {error}"
                )?;
                Ok(Vec::new())
            })
        }
        Ok(tool) => (toolbox.take_in_companions(tool, own, given))
            .with_context(|| format!("cannot pin {tool} {}", own.version)),
        Err(_) => Ok(Vec::new()),
    }
}

fn source(what: &str, version: Option<&str>) -> anyhow::Result<WheelSource> {
    let (name, version) = match (what.split_once("=="), version) {
        _ if what.ends_with(".whl") && version.is_none() => {
            return Ok(WheelSource::File(what.into()));
        }
        (Some(pair), None) => pair,
        (None, Some(version)) => (what, version),
        _ => bail!("`{what}`: give a tool or package and its version, or the path of a wheel"),
    };
    let package = name.parse().map(|tool: Tool| tool.package(version));
    Ok(WheelSource::Named {
        package: package.unwrap_or_else(|_| name.to_owned()),
        version: version.to_owned(),
    })
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}
