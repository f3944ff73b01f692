//! `fatconf corpus list`

use std::io::Write;

use fatconf::suite::case::Fixture;
use fatconf::suite::corpus::{Corpus, Filter};
use fatconf::text::printable;
use fatconf::triage::find::Clue;
use fatconf::triage::survey::Feature;

use super::{FilterArgs, Listed};
use crate::cli::output::{Table, or_dash, print_json, stdout};
use crate::cli::overview::counted;

/// List the fixtures, or find those that a report talks about
#[derive(clap::Args)]
#[command(
    mut_arg("filter", |arg| arg.help(
        "Text that ids must contain. If none does: the start of a SHA-256, an attribute's name or id, \
         a toolkit, a target, or any feature that `survey` counts"
    )),
    after_help = "Examples:\n  fatconf corpus list --class damaged\n  fatconf corpus list KPARAM_INFO_V2 --with codec=zstd"
)]
pub struct Args {
    #[command(flatten)]
    filter: FilterArgs,
    /// Only fixtures with this feature, as `survey` writes it: target=sm_90a. May be given again
    #[arg(long, value_name = "FEATURE")]
    with: Vec<Feature>,
    /// Include those that are not stored: the large on-demand ones, and producers' refusals
    #[arg(long)]
    all: bool,
}

pub fn run(corpus: &Corpus, args: Args, json: bool) -> anyhow::Result<()> {
    let (mut fixtures, remark) = select(corpus, args.filter.into(), args.all)?;
    for feature in args.with {
        fixtures = Clue::from(feature).select(corpus, &fixtures)?;
    }
    let listed = fixtures.iter().map(|fixture| Listed::new(corpus, fixture));
    let listed = listed.collect::<Result<Vec<_>, _>>()?;
    if json {
        return Ok(print_json(&listed)?);
    }
    let mut table = Table::new(&["id", "class", "bytes", "tags", "origin"]);
    for fixture in &listed {
        let (bytes, origin) = (or_dash(fixture.bytes), or_dash(fixture.origin));
        table.row([
            fixture.id,
            fixture.class.name(),
            &bytes,
            &fixture.tags.join(","),
            &origin,
        ]);
    }
    let mut out = stdout();
    table.write(&mut out)?;
    writeln!(
        out,
        "\n{}{}",
        counted(listed.len() as u64, "fixture"),
        printable(&remark)
    )?;
    Ok(out.flush()?)
}

/// The fixtures, and how the filter's text was understood if it could be more than a part of an id.
fn select(
    corpus: &Corpus,
    mut filter: Filter,
    all: bool,
) -> anyhow::Result<(Vec<&Fixture>, String)> {
    let listed = |filter: &Filter| {
        Vec::from_iter(
            corpus
                .select(filter)
                .into_iter()
                .filter(|it| all || it.is_stored()),
        )
    };
    let is_in_an_id = corpus
        .fixtures()
        .any(|fixture| fixture.id.contains(&filter.id));
    Ok(match (Clue::parse(&filter.id), is_in_an_id) {
        (Ok(Some(clue)), true) => (
            listed(&filter),
            format!(" by id. To search their content, ask for {clue}"),
        ),
        (_, true) | (Ok(None), _) => (listed(&filter), String::new()),
        (Err(mistake), false) => return Err(mistake.into()),
        (Ok(Some(clue)), false) => {
            filter.id.clear();
            (
                clue.select(corpus, &listed(&filter))?,
                format!(" with {clue}"),
            )
        }
    })
}
