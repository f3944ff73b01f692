//! `fatconf corpus show`

use std::io::{self, Write};

use fatconf::suite::case::{Case, Expected, Fixture, OracleDiffers};
use fatconf::suite::corpus::{Corpus, Locked};
use fatconf::text::printable_lines;
use fatconf_producers::Recipe;
use serde::Serialize;
use serde_json::Value;

use super::Listed;
use crate::cli::output::{print_json, stdout};

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(flatten)]
    listed: Listed<'a>,
    case: &'a str,
    recipe: Option<&'a Recipe>,
    expect: Option<&'a Value>,
    drafted_from: Option<&'a str>,
    oracle_differs: &'a [OracleDiffers],
    lock: &'a Locked,
    recording: Option<String>,
    compiler_recording: Option<String>,
}

pub fn run(corpus: &Corpus, id: &str, json: bool) -> anyhow::Result<()> {
    let (case, fixtures) = corpus.find(id)?;
    if json {
        let shown = fixtures.iter().map(|fixture| shown(corpus, fixture));
        return Ok(match &shown.collect::<Result<Vec<_>, _>>()?[..] {
            [one] if one.listed.id == id => print_json(one),
            all => print_json(&all),
        }?);
    }
    let mut out = stdout();
    for fixture in fixtures {
        write_fixture(&mut out, corpus, fixture)?;
    }
    write_case(&mut out, case)?;
    Ok(out.flush()?)
}

fn shown<'a>(corpus: &'a Corpus, fixture: &'a Fixture) -> anyhow::Result<Shown<'a>> {
    let stored = fixture
        .is_stored()
        .then(|| corpus.stored(fixture))
        .transpose()?;
    Ok(Shown {
        listed: Listed::new(corpus, fixture)?,
        case: &fixture.case,
        recipe: fixture.recipe(),
        expect: fixture.expect(),
        drafted_from: fixture.drafted_from.as_deref(),
        oracle_differs: &fixture.oracle_differs,
        lock: corpus.locked(fixture)?,
        compiler_recording: (stored.as_ref()).and_then(|it| it.compiler_recording.clone()),
        recording: stored.map(|stored| stored.recording),
    })
}

fn write_fixture(out: &mut impl Write, corpus: &Corpus, fixture: &Fixture) -> anyhow::Result<()> {
    let locked = corpus.locked(fixture)?;
    let mut repeat = vec![format!("fatconf repro {}", fixture.id)];
    repeat.extend(corpus.argument());
    let tools: Vec<_> = locked.tools.keys().map(String::as_str).collect();
    let refusal = match fixture.expected {
        Expected::AnalyserRefusal => Some("the analyser cannot tell its format".to_owned()),
        _ => locked.refusal.clone(),
    };
    let lines = [
        ("about", Some(fixture.about.clone())),
        ("origin", fixture.origin.clone()),
        ("class", Some(fixture.class.to_string())),
        ("tags", Some(fixture.tags.join(", "))),
        ("bytes", locked.bytes.map(|bytes| bytes.to_string())),
        ("sha256", locked.sha256.clone()),
        ("tools", Some(tools.join(", "))),
        ("refused", refusal),
        (
            "drafted",
            fixture
                .drafted_from
                .as_ref()
                .map(|tool| format!("from {tool}, and not checked")),
        ),
        ("repeat", Some(repeat.join(" "))),
    ];
    writeln!(out, "{}", fixture.id)?;
    for (label, text) in lines {
        if let Some(text) = text.filter(|text| !text.is_empty()) {
            writeln!(
                out,
                "  {label:<8} {}",
                printable_lines(&text).replace('\n', "\n           ")
            )?;
        }
    }
    Ok(writeln!(out)?)
}

fn write_case(out: &mut impl Write, case: &Case) -> io::Result<()> {
    writeln!(out, "The case {}:\n", case.id)?;
    let text = printable_lines(&case.text().replace('\t', "    "));
    text.lines()
        .try_for_each(|line| writeln!(out, "{}", format!("  {line}").trim_end()))
}
