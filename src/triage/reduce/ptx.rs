//! Cuts PTX down to one kernel and the fewest parameters.

use std::collections::BTreeSet;
use std::ops::Range;

use memchr::{memchr, memmem};

use super::shrink::shrink;
use crate::analyser::{FunctionOutline, Options, Source, ptx_outline};
use crate::report::Code;
use crate::suite::Error;

const EMPTY_BODY: &[u8] = b"{\nret;\n}";

/// Offers smaller and smaller text to `holds`, and says what is left. Users go before what they
/// use: kernels and bodies first, then functions, variables and parameters.
pub(super) fn reduce(
    text: Vec<u8>,
    holds: impl FnMut(&[u8]) -> Result<bool, Error>,
) -> Result<String, Error> {
    let (kernels, parameters) = count(&text);
    let mut editor = Editor {
        faults: faults(&text),
        text,
        holds,
    };
    editor.cut(1, b"", |text| spans(text, true))?;
    editor.cut(0, EMPTY_BODY, bodies)?;
    editor.cut(0, b"", |text| spans(text, false))?;
    editor.cut(0, b"\n", gaps)?;
    for kernel in 0..ptx_outline(&editor.text).len() {
        editor.cut_parameters(kernel)?;
    }
    let (kernels_left, parameters_left) = count(&editor.text);
    Ok(format!(
        "{kernels_left} of {kernels} kernels, {parameters_left} of {parameters} parameters"
    ))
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
            let is_kept =
                |part: &Range<usize>| (kept.binary_search_by_key(&part.start, |k| k.start)).is_ok();
            let dropped = all.iter().filter(|part| !is_kept(part));
            self.offer(replace(&text, dropped.cloned(), replacement))
        })?;
        Ok(())
    }

    fn cut_parameters(&mut self, function: usize) -> Result<(), Error> {
        let text = self.text.clone();
        let outline = ptx_outline(&text).into_iter().nth(function);
        let all = outline.map_or_else(Vec::new, |outline| outline.parameters);
        let (Some(first), Some(last)) = (all.first(), all.last()) else {
            return Ok(());
        };
        let list = first.start..last.end;
        // Up to PTX 1.3, parameters are statements of the body.
        let in_body = text[list.end..].trim_ascii_start().starts_with(b";");
        let separator: &[u8] = if in_body { b";\n" } else { b",\n" };
        shrink(all, 0, |kept| {
            let kept = Vec::from_iter(kept.iter().map(|span| &text[span.clone()]));
            self.offer(replace(&text, [list.clone()], &kept.join(separator)))
        })?;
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

/// None if the text is not taken for PTX at all.
fn faults(text: &[u8]) -> Option<BTreeSet<Code>> {
    let source = Source::from_bytes("PTX", text.to_vec()).ok()?;
    let report = source.inspect(&Options::default());
    Some(report.all_limitations().map(|fault| fault.code).collect())
}

fn replace(
    text: &[u8],
    spans: impl IntoIterator<Item = Range<usize>>,
    replacement: &[u8],
) -> Vec<u8> {
    let mut edited = Vec::new();
    let mut position = 0;
    for span in spans {
        edited.extend_from_slice(&text[position..span.start]);
        edited.extend_from_slice(replacement);
        position = span.end;
    }
    edited.extend_from_slice(&text[position..]);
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

/// What lies between the header and the functions: variables, declarations, comments and debug data.
fn gaps(text: &[u8]) -> Vec<Range<usize>> {
    let functions = Vec::from_iter(ptx_outline(text).into_iter().map(|f| f.span));
    let preamble = &text[..functions.first().map_or(text.len(), |first| first.start)];
    let directive = [&b".address_size"[..], b".target"].map(|d| memmem::rfind(preamble, d));
    let last = directive.into_iter().flatten().max().unwrap_or(0);
    let header_end = memchr(b'\n', &preamble[last..]).map_or(preamble.len(), |end| last + end);

    let starts = [header_end]
        .into_iter()
        .chain(functions.iter().map(|f| f.end));
    let ends = functions.iter().map(|f| f.start).chain([text.len()]);
    let gaps = starts.zip(ends).map(|(start, end)| start..end);
    gaps.filter(|gap| gap.len() > 1).collect()
}
