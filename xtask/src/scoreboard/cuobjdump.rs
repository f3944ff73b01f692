//! The pinned cuobjdump as a subject.

use std::path::Path;
use std::{env, process};

use anyhow::Context;
use fatconf::suite::oracle;
use fatconf_oracles::Cuobjdump;
use fatconf_producers::{Tool, Toolbox};
use serde_json::json;

const CRASH: i32 = 1;
const REFUSAL: i32 = 2;

pub fn fetch() -> anyhow::Result<Cuobjdump> {
    let program = Toolbox::from_env()?.fetch(Tool::Cuobjdump, oracle::RELEASE)?;
    Ok(Cuobjdump::at(program))
}

/// The adapter is this program. The input's path goes after these words.
pub fn command() -> anyhow::Result<String> {
    let program = env::current_exe().context("cannot find xtask itself")?;
    let program = (program.strip_prefix(env::current_dir()?)).unwrap_or(&program);
    let program = program.to_str().context("xtask's path is not UTF-8")?;
    let program = shlex::try_quote(program)?;
    Ok(format!("{program} scoreboard --ask-cuobjdump"))
}

/// Follows the subject protocol. If any dump fails, cuobjdump has refused the file.
pub fn answer(file: &Path) -> anyhow::Result<bool> {
    // An error of ours must not exit with 2 as usual, or it would count as cuobjdump's refusal.
    let facts = fetch().and_then(|cuobjdump| Ok(cuobjdump.record(file)?.facts()?));
    let facts = facts.unwrap_or_else(|error| leave(CRASH, format!("{error:#}")));
    if let Some(crash) = facts.refusals.iter().find(|it| it.status.is_none()) {
        leave(CRASH, crash);
    }
    let report = match facts.refusals.first() {
        None => oracle::as_report(&facts),
        Some(refusal) if refusal.found_no_code() => json!({"objects": []}),
        Some(refusal) => leave(REFUSAL, refusal),
    };
    println!("{report}");
    Ok(true)
}

fn leave(status: i32, words: impl ToString) -> ! {
    eprintln!("{}", words.to_string());
    process::exit(status)
}
