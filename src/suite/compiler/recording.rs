//! The text in which a corpus keeps what the compilers said.
//!
//! ```text
//! fatconf compiler recording 1
//! objects 3
//!
//! payload of 0 2
//! ptxas 13.5.37 sm_80 -c -O0
//! + __cuda_sm20_div_u64
//!   fatconf oracle recording 1
//!   ...
//!
//! payload of 1
//! ptxas 13.5.37 sm_90 -c -O0
//! ! ptxas input.ptx, line 4; fatal   : Parsing error near ')': syntax error
//! ```

use fatconf_oracles::Recording;

use super::{Answer, Attempt, Compilation, Compilations, Cubin, Language};
use crate::analyser::limits::MAX_ITEMS;
use crate::suite::error::with_causes;
use crate::text::printable;

const SIGNATURE: &str = "fatconf compiler recording ";
const FORMAT: u32 = 1;
const OBJECTS: &str = "objects ";
const PAYLOAD: &str = "payload of";
/// What starts a line of cuobjdump's recording, of a refusal, and of a function that was added.
const DUMP: &str = "  ";
const COMPLAINT: &str = "! ";
const ADDED: &str = "+ ";

impl Compilations {
    /// `None` if nothing was compiled.
    pub fn to_text(&self) -> Option<String> {
        let mut text = format!("{SIGNATURE}{FORMAT}\n{OBJECTS}{}\n", self.objects);
        for (positions, compilation) in &self.payloads {
            let positions: String = positions.iter().map(|it| format!(" {it}")).collect();
            text += &format!("\n{PAYLOAD}{positions}\n");
            let language = compilation.language;
            for attempt in &compilation.attempts {
                let (tool, options) = (
                    language.compiler(),
                    language.options(attempt.is_whole_program).join(" "),
                );
                text += &format!("{tool} {} {} {options}\n", attempt.version, attempt.target);
                text += &attempt.answer.to_text();
            }
        }
        (!self.payloads.is_empty()).then_some(text)
    }

    /// Reads what [`to_text`](Self::to_text) wrote.
    pub fn from_text(text: &str) -> Result<Self, String> {
        let mut lines = text.trim_start_matches('\u{feff}').lines();
        let mut number_after = |prefix| lines.next()?.strip_prefix(prefix)?.parse::<usize>().ok();
        match number_after(SIGNATURE) {
            Some(format) if format == FORMAT as usize => {}
            Some(format) => {
                return Err(format!(
                    "it has format {format}, which needs a newer fatconf"
                ));
            }
            None => return Err(format!("it does not begin with `{SIGNATURE}{FORMAT}`")),
        }
        let objects = number_after(OBJECTS).filter(|&count| count <= MAX_ITEMS);
        let objects = objects.ok_or("its second line is not a number of objects")?;
        let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
        let payloads = lines.chunk_by(|_, next| !next.starts_with(PAYLOAD));
        let payloads = payloads.map(|lines| payload(lines, objects));
        Ok(Self {
            objects,
            passed_over: 0,
            payloads: payloads.collect::<Result<_, _>>()?,
        })
    }
}

impl Answer {
    fn to_text(&self) -> String {
        let marked = |mark: &str, text: &str| -> String {
            let lines = text.lines().filter(|line| !line.is_empty());
            lines.map(|line| format!("{mark}{line}\n")).collect()
        };
        match self {
            Self::Cubin(cubin) => {
                marked(ADDED, &cubin.added.join("\n")) + &marked(DUMP, &cubin.recording.to_text())
            }
            Self::Refused(words) => {
                let lines: Vec<_> = words.lines().map(printable).collect();
                marked(COMPLAINT, &lines.join("\n"))
            }
        }
    }
}

fn payload(lines: &[&str], objects: usize) -> Result<(Vec<usize>, Compilation), String> {
    let unknown = || {
        format!(
            "{:?} does not name objects that a compiler's run follows",
            lines[0]
        )
    };
    let positions = lines[0].strip_prefix(PAYLOAD).ok_or_else(unknown)?;
    let positions = (positions.split_whitespace())
        .map(|word| {
            word.parse()
                .ok()
                .filter(|&at| at < objects)
                .ok_or_else(unknown)
        })
        .collect::<Result<_, _>>()?;
    let continues = |line: &str| {
        [DUMP, COMPLAINT, ADDED]
            .iter()
            .any(|mark| line.starts_with(mark))
    };
    let runs = lines[1..].chunk_by(|_, next| continues(next));
    let (languages, attempts): (Vec<_>, _) = runs.map(attempt).collect::<Result<_, _>>()?;
    let language = *languages.first().ok_or_else(unknown)?;
    Ok((positions, Compilation { language, attempts }))
}

fn attempt(lines: &[&str]) -> Result<(Language, Attempt), String> {
    let unknown = || format!("{:?} is not a compiler's run", lines[0]);
    let words: Vec<_> = lines[0].split(' ').collect();
    let [tool, version, target, ref options @ ..] = words[..] else {
        return Err(unknown());
    };
    let language = Language::ALL
        .into_iter()
        .find(|it| it.compiler().name() == tool);
    let language = language.ok_or_else(unknown)?;
    let marked = |mark| -> Vec<_> {
        lines
            .iter()
            .filter_map(|it| it.strip_prefix(mark))
            .collect()
    };
    let answer = match (&marked(DUMP)[..], &marked(COMPLAINT)[..]) {
        ([], words @ [_, ..]) => Answer::Refused(words.join("\n")),
        (dump @ [_, ..], []) => {
            let cubin = Recording::from_text(&dump.join("\n")).and_then(Cubin::read);
            Answer::Cubin(Cubin {
                added: marked(ADDED).into_iter().map(str::to_owned).collect(),
                ..cubin.map_err(|error| with_causes(&error))?
            })
        }
        _ => return Err(unknown()),
    };
    let attempt = Attempt {
        version: version.to_owned(),
        target: target.parse().map_err(|_| unknown())?,
        is_whole_program: options != language.options(false),
        answer,
    };
    Ok((language, attempt))
}
