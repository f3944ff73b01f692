//! `cargo xtask regen-corpus`

use fatconf::suite::corpus::Regeneration;
use fatconf::text::printable;
use fatconf_producers::{Toolbox, Trust};

use crate::workspace;

/// Rebuild fixtures, recordings and the lock from the cases
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask regen-corpus target/synonym")]
pub struct Args {
    /// A fixture's id, or text that ids must contain. Nothing else is touched
    filter: Option<String>,
    /// Write nothing, and exit 1 if anything would change
    #[arg(long)]
    check: bool,
    /// Also build the large on-demand fixtures whose recipes have not changed
    #[arg(long)]
    on_demand: bool,
}

pub fn run(args: Args) -> anyhow::Result<bool> {
    let toolbox = Toolbox::from_env()?;
    let mut regeneration = Regeneration::new(&toolbox, Trust::Trusted);
    regeneration.filter = args.filter.as_deref().unwrap_or_default();
    regeneration.check = args.check;
    regeneration.on_demand = args.on_demand;
    regeneration.progress = &|line| eprintln!("{line}");
    let regenerated = regeneration.run(&workspace::root().join("corpus"))?;
    for change in &regenerated.changes {
        println!("{:<8} corpus/{}", change.kind, printable(&change.file));
    }
    println!("{regenerated}");
    Ok(!regenerated.drifted())
}
