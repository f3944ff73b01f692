//! A reproduction as a block for an issue. Text from a case or a subject goes in code blocks only.

use std::io::{self, Write};

use fatconf::suite::case::Case;
use fatconf::suite::repro::Reproduction;
use fatconf::text::printable;

use super::text;

pub fn write(
    out: &mut impl Write,
    reproduction: &Reproduction,
    case: &Case,
    command: &str,
) -> io::Result<()> {
    writeln!(out, "### Reproduction of `{}`\n", case.id)?;
    let version = env!("CARGO_PKG_VERSION");
    writeln!(
        out,
        "{} To repeat this with fatconf {version}:\n",
        text::conclusion(reproduction)
    )?;
    write_code(out, "sh", command)?;
    writeln!(
        out,
        "| Fixture | Result | Bytes | SHA-256 |\n|---|---|---|---|"
    )?;
    for fixture in &reproduction.fixtures {
        let built = fixture.bytes.zip(fixture.sha256.as_ref());
        let built = built.map_or("| not built".to_owned(), |(bytes, sha256)| {
            format!("{bytes} | `{sha256}`")
        });
        writeln!(
            out,
            "| `{}` | {} | {built} |",
            fixture.id,
            text::verdict(fixture)
        )?;
    }
    writeln!(out, "\n| Tool | SHA-256 of its wheel |\n|---|---|")?;
    for (tool, sha256) in &reproduction.tools {
        writeln!(out, "| {tool} | `{sha256}` |")?;
    }
    writeln!(out)?;
    write_details(out, reproduction)?;
    writeln!(out, "<details><summary>The case</summary>\n")?;
    write_code(out, "yaml", case.text())?;
    writeln!(out, "</details>")
}

/// The fixtures that differ, or all if none does.
fn write_details(out: &mut impl Write, reproduction: &Reproduction) -> io::Result<()> {
    for fixture in reproduction
        .fixtures
        .iter()
        .filter(|f| reproduction.agrees || !f.agrees)
    {
        let mut facts = Vec::new();
        text::write_facts(&mut facts, fixture)?;
        writeln!(out, "#### `{}`\n", fixture.id)?;
        write_code(
            out,
            "text",
            String::from_utf8_lossy(&facts).trim_matches('\n'),
        )?;
    }
    (reproduction.controls.iter())
        .try_for_each(|failure| write_code(out, "text", &failure.to_string()))
}

/// The fence is longer than any run of backticks in the text, so the text cannot close it.
pub fn write_code(out: &mut impl Write, language: &str, text: &str) -> io::Result<()> {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest + 1));
    writeln!(out, "{fence}{language}")?;
    for line in text.lines() {
        // Tabs are part of a case's sources.
        let parts: Vec<_> = line.split('\t').map(printable).collect();
        writeln!(out, "{}", parts.join("\t"))?;
    }
    writeln!(out, "{fence}\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_cannot_close_its_fence() {
        let mut out = Vec::new();
        super::write_code(&mut out, "text", "```\n<b>\x1b").unwrap();
        assert_eq!(out, b"````text\n```\n<b>\\u{1b}\n````\n\n");
    }
}
