//! The man page, made from the `--help` of every command.
//!
//! clap_mangen needs the program's `clap::Command`, so it would have to be linked into the program.

/// Gives the help of a command, such as `["corpus", "add"]`.
type Help<'a> = &'a dyn Fn(&[&str]) -> anyhow::Result<String>;

/// Where a description has a line of its own, clap indents it by this.
const DESCRIPTION_INDENT: &str = "          ";

pub fn page(help: Help<'_>) -> anyhow::Result<String> {
    let summary = help(&[])?;
    let summary = escape(summary.lines().next().unwrap_or_default());
    let version = env!("CARGO_PKG_VERSION");
    let mut page = format!(".TH FATCONF 1 \"\" \"fatconf {version}\"\n.nh\n.ad l\n");
    page += &format!(".SH NAME\nfatconf \\- {summary}\n");
    add_section(&mut page, &[], help)?;
    Ok(page)
}

/// Adds a command, and then its subcommands.
fn add_section(page: &mut String, command: &[&str], help: Help<'_>) -> anyhow::Result<()> {
    let title = match command {
        [] => "DESCRIPTION".to_owned(),
        words => format!("FATCONF {}", words.join(" ").to_uppercase()),
    };
    *page += &format!(".SH {}\n", escape(&title));
    let text = help(command)?;
    let mut subcommands = Vec::new();
    let mut heading = "";
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let words = line.trim();
        *page += &if !line.starts_with(' ') {
            heading = words.strip_suffix(':').unwrap_or_default();
            match heading {
                "" => format!(".PP\n{}\n", escape(words)),
                _ => format!(".SS {}\n", escape(heading)),
            }
        } else if !matches!(heading, "Commands" | "Arguments" | "Options") {
            format!(".nf\n{}\n.fi\n", escape(line))
        } else if line.starts_with(DESCRIPTION_INDENT) {
            format!("{}\n.br\n", escape(words))
        } else {
            let (term, description) = words.split_once("  ").unwrap_or((words, ""));
            if heading == "Commands" && term != "help" {
                subcommands.push(term);
            }
            let item = format!(".TP\n\\fB{}\\fR\n{}", escape(term), escape(description));
            format!("{}\n", item.trim_end())
        };
    }
    for name in subcommands {
        add_section(page, &[command, &[name]].concat(), help)?;
    }
    Ok(())
}

/// Keeps roff from reading text as a request, and from curling what a user would paste.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.trim().chars() {
        match character {
            '.' if escaped.is_empty() => escaped += "\\&.",
            '\\' => escaped += "\\e",
            '-' => escaped += "\\-",
            '\'' => escaped += "\\(aq",
            '"' => escaped += "\\(dq",
            '`' => escaped += "\\(ga",
            '~' => escaped += "\\(ti",
            ' '..='}' => escaped.push(character),
            _ => escaped += &format!("\\[u{:04X}]", u32::from(character)),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_subcommand_gets_a_section_and_text_stays_text() {
        let page = page(&|command| {
            Ok(String::from(match command {
                [] => "A suite\n\nCommands:\n  tools  Pins\n  help   Print this\n",
                ["tools"] => "Pins\n\nCommands:\n  pin  Add one\n",
                ["tools", "pin"] => {
                    "Options:\n      --with <X>\n          .so files\n\nExample:\n  pin 'a\\n'\n"
                }
                other => panic!("asked for {other:?}"),
            }))
        });
        let page = page.unwrap();
        assert!(page.contains(".SH NAME\nfatconf \\- A suite\n"), "{page}");
        assert!(page.contains(".TP\n\\fBpin\\fR\nAdd one\n"), "{page}");
        let last = r".SH FATCONF TOOLS PIN
.SS Options
.TP
\fB\-\-with <X>\fR
\&.so files
.br
.SS Example
.nf
pin \(aqa\en\(aq
.fi
";
        assert!(page.ends_with(last), "{page}");
    }
}
