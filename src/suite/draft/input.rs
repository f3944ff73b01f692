//! Tells what a file that came with a report is, and reads it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::code::{Code, Language};
use super::mentions::Mentions;
use super::report_text::{self, Content};
use crate::analyser::Source;
use crate::report::Format;
use crate::suite::case::{beside, is_case_file};
use crate::suite::{Error, limits};

pub(super) enum Input {
    Code(Code, Mentions),
    Binary(Vec<u8>),
    /// The text of a case.
    Case(String),
}

/// Whether a file is a case, by its name or else by its keys.
pub fn is_case(path: &Path) -> bool {
    let is_small = path
        .metadata()
        .is_ok_and(|it| it.is_file() && it.len() <= limits::YAML_BYTES);
    let has_keys = || {
        let text = std::fs::read(path).map(|bytes| beside::text_of(&bytes));
        text.is_ok_and(|text| report_text::is_case(&text) && !text.contains("\n```"))
    };
    is_case_file(path) || is_small && has_keys()
}

/// `-` is standard input. `assumed` hears which part of a report was taken.
pub(super) fn read(
    path: &Path,
    block: Option<usize>,
    assumed: &mut Vec<String>,
) -> Result<Input, Error> {
    let bytes = bytes_of(path)?;
    let source = Source::from_bytes("input", bytes.clone());
    let format = source.ok().map(|source| source.input(false).format);
    let is_utf16 = matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    let text_end = bytes
        .iter()
        .rposition(|&byte| byte != 0)
        .map_or(0, |last| last + 1);
    if format.is_some_and(|it| it != Format::Ptx) || !is_utf16 && bytes[..text_end].contains(&0) {
        return Ok(Input::Binary(bytes));
    }
    if bytes.len() as u64 > limits::YAML_BYTES {
        return Err(too_large(path, limits::YAML_BYTES));
    }
    let text = beside::text_of(&bytes[..if is_utf16 { bytes.len() } else { text_end }]);
    let language = Language::of_name(path).or(format.map(|_| Language::Ptx));
    let Some(language) = language.filter(|_| block.is_none()) else {
        return from_report(path, &text, block, assumed);
    };
    // A source speaks of its tools in comments, and LLVM IR of its target in attributes.
    let comments = text
        .lines()
        .filter(|line| language == Language::LlvmIr || line.trim_start().starts_with("//"));
    let mut mentions = Mentions::in_text(&Vec::from_iter(comments).join("\n"));
    mentions.fatbinary = false;
    let code = Code::new(language, &text).with_headers_in(&path.with_file_name(""));
    Ok(Input::Code(code, mentions))
}

fn from_report(
    path: &Path,
    text: &str,
    block: Option<usize>,
    assumed: &mut Vec<String>,
) -> Result<Input, Error> {
    let mut sources = report_text::sources(text);
    let (count, number, name) = (sources.len(), block.unwrap_or(1), path.display());
    if count == 0 {
        return Err(Error::Invalid(format!(
            "{name} holds no source: found no PTX, CUDA C++ or LLVM IR in its code blocks, \
             here-documents or text, and it is neither a case nor a binary"
        )));
    } else if !(1..=count).contains(&number) {
        return Err(Error::Invalid(format!(
            "{name} has no source {number}: it has {count}"
        )));
    }
    let quoted = sources.swap_remove(number - 1);
    let place = match count {
        1 => format!("near line {}", quoted.line),
        _ => format!(
            "near line {}, source {number} of {count}; --block picks another",
            quoted.line
        ),
    };
    let mentions = Mentions::in_text(text);
    let code = match quoted.content {
        Content::Case(case) => {
            assumed.push(format!("the case {place}"));
            return Ok(Input::Case(case));
        }
        Content::Code(code) => code,
        Content::PtxExcerpt(excerpt) => {
            let target = mentions.arch_option.or(mentions.target);
            let target = target.map_or("sm_80".to_owned(), |it| it.to_string());
            assumed.push(format!(
                "`.version 8.8` and `.target {target}` before the excerpt"
            ));
            let header = format!(".version 8.8\n.target {target}\n.address_size 64\n");
            Code::new(Language::Ptx, &(header + &excerpt))
        }
    };
    assumed.insert(0, format!("the {} {place}", code.language.name()));
    Ok(Input::Code(code, mentions))
}

fn bytes_of(path: &Path) -> Result<Vec<u8>, Error> {
    let read = || -> io::Result<Vec<u8>> {
        let file: Box<dyn Read> = match path == Path::new("-") {
            true => Box::new(io::stdin()),
            false => Box::new(File::open(path)?),
        };
        let mut bytes = Vec::new();
        file.take(limits::ATTACHED_BYTES + 1)
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    match read().map_err(Error::reading(path))? {
        bytes if bytes.len() as u64 > limits::ATTACHED_BYTES => {
            Err(too_large(path, limits::ATTACHED_BYTES))
        }
        bytes => Ok(bytes),
    }
}

fn too_large(path: &Path, limit: u64) -> Error {
    let (path, limit) = (path.display(), limit >> 20);
    Error::Invalid(format!(
        "{path} is above the limit of {limit} MiB; shrink it with `fatconf reduce`"
    ))
}
