//! Cuts PTX down to one kernel and the fewest parameters.

use std::collections::BTreeSet;
use std::ops::Range;

use memchr::{memchr, memmem};

use super::shrink::shrink;
use super::text::{self, is_among, replace};
use crate::analyser::{FunctionOutline, Options, Source, ptx_outline};
use crate::report::Code;
use crate::suite::Error;
use crate::suite::draft::statements::End;

const EMPTY_BODY: &[u8] = b"{\nret;\n}";

/// Offers smaller and smaller text to `holds`, and describes what is left. Code is cut before what
/// it refers to: kernels and bodies first, then functions, variables and parameters. Debug data
/// refers to a body's labels, so single statements are cut next, and then the passes repeat.
pub(super) fn reduce(
    text: Vec<u8>,
    holds: impl FnMut(&[u8]) -> Result<bool, Error>,
) -> Result<(Vec<u8>, String), Error> {
    let ((kernels, parameters), lines) = (count(&text), text::lines(&text));
    let mut editor = Editor {
        faults: faults(&text),
        text,
        holds,
    };
    let mut before = usize::MAX;
    while editor.text.len() < before {
        before = editor.text.len();
        editor.cut(1, b"", |text| spans(text, true))?;
        editor.cut(0, EMPTY_BODY, bodies)?;
        editor.cut(0, b"", |text| spans(text, false))?;
        editor.cut(0, b"\n", gaps)?;
        for kernel in 0..ptx_outline(&editor.text).len() {
            editor.cut_parameters(kernel)?;
        }
        if editor.text.len() == before {
            editor.cut_statements()?;
        }
    }
    let (kernels_left, parameters_left) = count(&editor.text);
    let lines_left = text::lines(&editor.text);
    let left = format!(
        "{kernels_left} of {kernels} kernels, {parameters_left} of {parameters} parameters, {lines_left} of {lines} lines"
    );
    Ok((editor.text, left))
}

struct Editor<F> {
    text: Vec<u8>,
    /// What was wrong with the text at first. An edit must not break it in a new way.
    faults: Option<BTreeSet<Code>>,
    holds: F,
}

impl<F: FnMut(&[u8]) -> Result<bool, Error>> Editor<F> {
    /// Replaces as many of the parts as can be spared, keeping at least `at_least`.
    fn cut(
        &mut self,
        at_least: usize,
        replacement: &[u8],
        parts: impl Fn(&[u8]) -> Vec<Range<usize>>,
    ) -> Result<(), Error> {
        let text = self.text.clone();
        let all = parts(&text);
        shrink(all.clone(), at_least, |kept| {
            let dropped = all.iter().filter(|part| !is_among(part, kept));
            self.offer(replace(&text, dropped.cloned(), replacement))
        })?;
        Ok(())
    }

    fn cut_parameters(&mut self, function: usize) -> Result<(), Error> {
        let text = self.text.clone();
        let outline = ptx_outline(&text).into_iter().nth(function);
        let all = outline.map_or_else(Vec::new, |outline| outline.parameters);
        shrink(all.clone(), 0, |kept| {
            self.offer(with_parameters(&text, &all, kept))
        })?;
        Ok(())
    }

    /// A kernel and its `ret` stay, so that what is left still looks like a module.
    fn cut_statements(&mut self) -> Result<(), Error> {
        let shape = |text: &[u8]| (count(text).0 > 0, memmem::find(text, b"ret;").is_some());
        let (start, before) = (header_end(&self.text), shape(&self.text));
        for end in [End::Statement, End::Line] {
            let text = self.text.clone();
            let mut holds = |text: &[u8]| Ok(shape(text) == before && self.offer(text.to_vec())?);
            text::reduce(text, start, (end, false), &mut holds)?;
        }
        Ok(())
    }

    fn offer(&mut self, text: Vec<u8>) -> Result<bool, Error> {
        let is_sound = match (faults(&text), &self.faults) {
            (Some(now), Some(before)) => now.is_subset(before),
            (_, before) => before.is_none(),
        };
        let holds = is_sound && (self.holds)(&text)?;
        if holds {
            self.text = text;
        }
        Ok(holds)
    }
}

/// None if the bytes are not taken for GPU code at all.
pub(super) fn faults(text: &[u8]) -> Option<BTreeSet<Code>> {
    let source = Source::from_bytes("PTX", text.to_vec()).ok()?;
    let report = source.inspect(&Options::default());
    Some(report.all_limitations().map(|fault| fault.code).collect())
}

/// The text with only some of one kernel's parameters. They form one list, or up to PTX 1.3 they
/// are statements of the body, such as `.param .u32 a, b;`.
fn with_parameters(text: &[u8], all: &[Range<usize>], kept: &[Range<usize>]) -> Vec<u8> {
    let after = |span: &Range<usize>| text[span.end..].trim_ascii_start();
    let lists = all.chunk_by(|span, _| !after(span).starts_with(b";"));
    let mut edited = text.to_vec();
    // Last to first, so that an edit does not move the spans still to be edited.
    for list in lists.rev() {
        let (first, last) = (&list[0], &list[list.len() - 1]);
        let left = list.iter().filter(|span| is_among(span, kept));
        let mut left = Vec::from_iter(left.map(|span| &text[span.clone()])).join(&b",\n"[..]);
        let mut end = last.end;
        if left.is_empty() && after(last).starts_with(b";") {
            end = text.len() - after(last).len() + 1;
        } else if left.first().is_some_and(|&byte| byte != b'.') {
            let name = text[first.clone()]
                .iter()
                .rposition(u8::is_ascii_whitespace);
            left = [&text[first.start..=first.start + name.unwrap_or(0)], &left].concat();
        }
        edited.splice(first.start..end, left);
    }
    edited
}

fn count(text: &[u8]) -> (usize, usize) {
    let outline = ptx_outline(text);
    let kernels = outline.iter().filter(|function| function.is_kernel);
    let parameters = kernels.clone().map(|kernel| kernel.parameters.len());
    (kernels.count(), parameters.sum())
}

fn spans(text: &[u8], of_kernels: bool) -> Vec<Range<usize>> {
    let functions = ptx_outline(text).into_iter();
    (functions
        .filter(|f| f.is_kernel == of_kernels)
        .map(|f| f.span))
    .collect()
}

fn bodies(text: &[u8]) -> Vec<Range<usize>> {
    let body = |function: FunctionOutline| {
        let after = (function.parameters.last()).map_or(function.span.start, |last| last.end);
        let brace = memchr(b'{', text.get(after..function.span.end)?)?;
        Some(after + brace..function.span.end).filter(|body| body.len() > EMPTY_BODY.len())
    };
    ptx_outline(text).into_iter().filter_map(body).collect()
}

fn header_end(text: &[u8]) -> usize {
    let preamble = &text[..ptx_outline(text)
        .first()
        .map_or(text.len(), |first| first.span.start)];
    let directive = [&b".address_size"[..], b".target"].map(|d| memmem::rfind(preamble, d));
    let last = directive.into_iter().flatten().max().unwrap_or(0);
    memchr(b'\n', &preamble[last..]).map_or(preamble.len(), |end| last + end)
}

/// What lies between the header and the functions: variables, declarations, comments and debug data.
fn gaps(text: &[u8]) -> Vec<Range<usize>> {
    let functions = Vec::from_iter(ptx_outline(text).into_iter().map(|f| f.span));
    let starts = [header_end(text)]
        .into_iter()
        .chain(functions.iter().map(|f| f.end));
    let ends = functions.iter().map(|f| f.start).chain([text.len()]);
    let gaps = starts.zip(ends).map(|(start, end)| start..end);
    gaps.filter(|gap| gap.len() > 1).collect()
}
