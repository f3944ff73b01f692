//! Finds the sources in the text of a report, Markdown or plain. The text is only ever read.

use std::collections::HashMap;
use std::path::Path;

use super::code::{Code, Language};
use super::statements::{End, Piece, split};

/// A source in a report.
#[derive(Debug)]
pub(super) struct Quoted {
    /// The line on which its block begins, from 1.
    pub line: usize,
    pub content: Content,
}

#[derive(Debug)]
pub(super) enum Content {
    Code(Code),
    /// PTX without `.version`, which needs a header before it builds.
    PtxExcerpt(String),
    /// A case, as `repro --markdown` quotes it.
    Case(String),
}

struct Block {
    line: usize,
    /// The file that a here-document is written to.
    name: Option<String>,
    text: String,
    /// False for the whole report, in which code and prose are mixed.
    is_delimited: bool,
}

/// Whole sources in the order of the text, then excerpts.
pub(super) fn sources(report: &str) -> Vec<Quoted> {
    let lines = without_quote_marks(report);
    let mut blocks = fenced(&lines);
    if !blocks
        .iter()
        .any(|block| is_case(&block.text) || !code_in(block).is_empty())
    {
        let text = lines.join("\n");
        blocks = vec![Block {
            is_delimited: false,
            line: 1,
            name: None,
            text,
        }];
    }
    let documents = blocks.iter().flat_map(here_documents);
    let named: HashMap<_, _> = documents
        .filter_map(|it| Some((it.name?, it.text)))
        .collect();
    let mut found = Vec::new();
    for block in &blocks {
        if is_case(&block.text) {
            let content = Content::Case(block.text.clone());
            found.push(Quoted {
                line: block.line,
                content,
            });
            continue;
        }
        found.extend(code_in(block).into_iter().map(|mut quoted| {
            if let Content::Code(code) = &mut quoted.content {
                *code = code.clone().with_headers(|name| named.get(name).cloned());
            }
            quoted
        }));
    }
    found.sort_by_key(|quoted| matches!(quoted.content, Content::PtxExcerpt(_)));
    found
}

pub(super) fn is_case(text: &str) -> bool {
    let has = |key| text.lines().any(|line| line.starts_with(key));
    has("about:") && (has("steps:") || has("attached:"))
}

/// A script's here-documents and strings come before the block itself, which holds them too.
fn code_in(block: &Block) -> Vec<Quoted> {
    let recognised = |blocks: &[Block]| Vec::from_iter(blocks.iter().filter_map(recognise));
    let inner = [here_documents(block), strings(block)].map(|blocks| recognised(&blocks));
    let found = inner.into_iter().find(|found| !found.is_empty());
    found.unwrap_or_else(|| recognised(std::slice::from_ref(block)))
}

/// Mail and replies put `>` before each line, and web pages turn blanks into no-break spaces.
fn without_quote_marks(report: &str) -> Vec<String> {
    let unquoted = report.lines().map(|mut line| {
        while let Some(rest) = line.strip_prefix("> ").or((line == ">").then_some("")) {
            line = rest;
        }
        line.replace('\u{a0}', " ")
    });
    unquoted.collect()
}

fn fenced(lines: &[String]) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut lines = lines.iter().map(String::as_str).zip(1..);
    while let Some((opening, line)) = lines.next() {
        let opening = opening.trim_start();
        let Some(mark) = ['`', '~']
            .into_iter()
            .find(|&mark| opening.starts_with([mark]))
        else {
            continue;
        };
        let info = opening.trim_start_matches(mark);
        let fence = &opening[..opening.len() - info.len()];
        if fence.len() < 3 || info.contains('`') {
            continue;
        }
        let closes =
            |line: &str| line.trim().starts_with(fence) && line.trim().chars().all(|c| c == mark);
        let body = lines
            .by_ref()
            .map(|(line, _)| line)
            .take_while(|line| !closes(line));
        blocks.push(Block {
            is_delimited: true,
            line,
            name: None,
            text: dedent(body.collect()),
        });
    }
    blocks
}

fn here_documents(block: &Block) -> Vec<Block> {
    let mut documents = Vec::new();
    let lines: Vec<_> = block.text.lines().collect();
    let mut places: HashMap<_, Vec<_>> = HashMap::new();
    for (index, line) in lines.iter().enumerate() {
        places.entry(line.trim()).or_default().push(index);
    }
    let mut next = 0;
    for (index, command) in lines.iter().enumerate() {
        let Some((_, after)) = command.split_once("<<").filter(|_| index >= next) else {
            continue;
        };
        let word = after
            .trim_start_matches(['-', ' '])
            .split([' ', '>', '|'])
            .next()
            .unwrap_or("");
        let delimiter = word.trim_matches(['\'', '"', '\\']);
        let ends = places
            .get(delimiter)
            .filter(|_| delimiter.starts_with(char::is_alphabetic));
        let Some(&end) = ends.and_then(|ends| ends.get(ends.partition_point(|&at| at <= index)))
        else {
            continue;
        };
        let mut text = dedent(lines[index + 1..end].to_vec());
        if word == delimiter {
            text = text.replace("\\$", "$");
        }
        let mut words = command.split([' ', '>', '<', '\'', '"']);
        let name = words.find(|word| Language::of_name(Path::new(word)).is_some());
        let (line, name) = (
            block.line + index,
            name.map(|it| it.trim_start_matches("./").to_owned()),
        );
        documents.push(Block {
            is_delimited: true,
            line,
            name,
            text,
        });
        next = end;
    }
    documents
}

/// Python's triple quotes, C++'s raw strings, and literals with `\n`, of which neighbours join.
fn strings(block: &Block) -> Vec<Block> {
    let mut found = Vec::new();
    let mut add = |text: String| {
        found.push(Block {
            is_delimited: true,
            line: block.line,
            name: None,
            text,
        })
    };
    for (opening, closing) in [("\"\"\"", "\"\"\""), ("'''", "'''"), ("R\"(", ")\"")] {
        let mut rest = &*block.text;
        while let Some((inside, after)) = rest
            .split_once(opening)
            .and_then(|(_, it)| it.split_once(closing))
        {
            add(dedent(inside.trim_start_matches("\\\n").lines().collect()));
            rest = after;
        }
    }
    let literal = |line: &str| {
        let (start, quote) = line.char_indices().find(|(_, c)| matches!(c, '"' | '\''))?;
        let inside = &line[start + 1..];
        let mut ends = inside.match_indices(quote).map(|(end, _)| end);
        let inside = &inside[..ends.find(|&end| !inside[..end].ends_with('\\'))?];
        let escapes = [("\\n", "\n"), ("\\t", "\t"), ("\\\"", "\""), ("\\0", "")];
        Some(
            escapes
                .iter()
                .fold(inside.to_owned(), |text, (from, to)| text.replace(from, to)),
        )
    };
    let literals: Vec<_> = block.text.lines().map(literal).collect();
    for run in literals.split(Option::is_none) {
        let text: String = run.iter().flatten().map(String::as_str).collect();
        if text.contains('\n') {
            add(text);
        }
    }
    found
}

fn dedent(lines: Vec<&str>) -> String {
    let indent = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let filled = lines.iter().filter(|line| !line.trim().is_empty());
    let common = filled.map(indent).min().unwrap_or(0);
    let lines = lines.iter().map(|line| &line[common.min(indent(line))..]);
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// The code in a block, without the prose or the commands around it.
fn recognise(block: &Block) -> Option<Quoted> {
    let lines: Vec<_> = block.text.lines().collect();
    let find =
        |is_it: &dyn Fn(&str) -> bool| lines.iter().position(|line| is_it(line.trim_start()));
    let declares = |line: &str| line.starts_with('.') && line.contains(".entry ");
    let is_kernel = |line: &str| line.contains("__global__") && begins_cuda(line);
    let (first, content) = if let Some(first) = find(&|line| line.starts_with(".version")) {
        let text = up_to_last_brace(&lines[first..], &|line| line.starts_with(['.', '/', '#']))?;
        (first, Content::Code(Code::new(Language::Ptx, &text)))
    } else if find(&is_kernel).is_some() {
        // Guessing where C++ ends can go wrong, so a block with no command in it is taken whole.
        let is_command = |line: &str| ["$ ", "nvcc ", "./"].iter().any(|it| line.starts_with(it));
        let (first, text) = if block.is_delimited && find(&is_command).is_none() {
            (0, block.text.trim_start_matches('\n').to_owned())
        } else {
            let first = find(&begins_cuda)?;
            (
                first,
                up_to_last_brace(&lines[first..], &|line| !is_prose(line))?,
            )
        };
        (first, Content::Code(Code::new(Language::Cuda, &text)))
    } else if find(&|line| line.starts_with("define ")).is_some() && block.text.contains("ptx") {
        let is_ir = |line: &str| {
            line.starts_with(['!', '}'])
                || line.starts_with("attributes #")
                || line.starts_with("declare ")
        };
        let first = find(&|line| {
            ["target ", "define ", "@", "%"]
                .iter()
                .any(|it| line.starts_with(it))
        })?;
        let last = lines.iter().rposition(|line| is_ir(line.trim_start()))?;
        let text = dedent(lines.get(first..=last)?.to_vec());
        (first, Content::Code(Code::new(Language::LlvmIr, &text)))
    } else {
        let first = find(&declares)?;
        let text = up_to_last_brace(&lines[first..], &|line| line.starts_with(['.', '/']))?;
        (first, Content::PtxExcerpt(text))
    };
    let is_header =
        |name: &String| !name.ends_with(".cu") && !name.ends_with(".ptx") && !name.ends_with(".ll");
    let line = block.line + first;
    (!block.name.as_ref().is_some_and(is_header)).then_some(Quoted { line, content })
}

fn begins_cuda(line: &str) -> bool {
    const STARTS: &str = "#include #define #if #pragma __ extern template struct class union enum typedef \
        using namespace constexpr const static inline void";
    let first = line.split([' ', '<', '(']).next().unwrap_or("");
    let is_start =
        |start: &str| first == start || start.starts_with(['_', '#']) && first.starts_with(start);
    STARTS.split(' ').any(is_start) && !is_prose(line)
}

/// A sentence or a command has words, and none of the marks that code ends or goes on with.
fn is_prose(line: &str) -> bool {
    let is_aside = line.starts_with("//") || line.starts_with("/*") || line.starts_with('#');
    let is_signature =
        line.starts_with("__") || line.starts_with("template") || line.starts_with("extern");
    let is_sentence = line.ends_with(['.', ':', '?'])
        || !is_signature && !line.contains([';', '{', '(', '=']) && line.split(' ').count() > 3;
    !is_aside && (is_sentence || line.starts_with("$ ") || line.starts_with("nvcc "))
}

/// The statements from the first line on, while `is_code` holds for the line that begins each.
/// None if they define nothing.
fn up_to_last_brace(lines: &[&str], is_code: &dyn Fn(&str) -> bool) -> Option<String> {
    let text = lines.join("\n");
    let pieces = split(text.as_bytes(), 0..text.len(), End::Statement);
    let begins_as_code = |piece: &&Piece| {
        let first_line = text[piece.span.start..].trim_start().lines().next();
        is_code(first_line.unwrap_or("").trim_end())
    };
    let code: Vec<_> = pieces.iter().take_while(begins_as_code).collect();
    code.iter().find(|piece| !piece.braces.is_empty())?;
    let last = code
        .iter()
        .rfind(|piece| !text[piece.span.clone()].trim_start().starts_with("# "))?;
    Some(dedent(text[..last.span.end].lines().collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PTX: &str = ".version 8.8\n.target sm_80\n.visible .entry k() {\n$L: ret;\n}\n";
    const CUDA: &str = "#include <cuda_fp16.h>\n__global__ void k(half *x) {\n  *x = 1 << 2;\n}\n";

    fn texts(report: &str) -> Vec<String> {
        let text = |quoted: Quoted| match quoted.content {
            Content::Code(code) => code.text,
            Content::PtxExcerpt(text) | Content::Case(text) => text,
        };
        sources(report).into_iter().map(text).collect()
    }

    #[test]
    fn a_source_is_found_however_it_is_quoted() {
        for code in [PTX, CUDA] {
            let before =
                |mark: &str| String::from_iter(code.lines().map(|line| format!("{mark}{line}\n")));
            let literals = String::from_iter(code.lines().map(|line| format!("  \"{line}\\n\"\n")));
            for report in [
                format!("It fails:\n\n```ptx\n{code}```\nwith 12.9.\n```\nerror {{ }}\n```"),
                format!("1. Save\n   ~~~~\n{}   ~~~~\n", before("   ")),
                format!("> ```\n{}> ```\n", before("> ")),
                format!(
                    "This is the code that I use:\n\n{}\nIt is lost; see {{above}}.\n",
                    before("    ")
                ),
                format!("Hello,\n{code}\n# What happens\nThanks for the tool\n"),
                format!("```console\n$ cat k\n{code}$ ptxas k; echo {{}}\n```"),
                format!("```sh\ncat > k.cu <<'EOF'\n{code}EOF\nrm -rf x\n```"),
                format!(
                    "cat <<-END >k.ptx\n{}END\n",
                    before("\t").replace('$', "\\$")
                ),
                format!("```python\nsource = r\"\"\"\n{code}\"\"\"\nrun(source)\n```"),
                format!("```c\nconst char *source =\n{literals};\n```"),
                format!("printf '{}' > k\n", code.replace('\n', "\\n")),
            ] {
                assert_eq!(texts(&report), [code], "{report}");
            }
        }
    }

    #[test]
    fn a_block_of_cuda_is_taken_whole() {
        let code = format!(
            "float table[4];\nstatic inline unsigned long long\nf() {{ return 0; }}\n{CUDA}"
        );
        assert_eq!(texts(&format!("```cuda\n{code}```")), [code]);
    }

    #[test]
    fn talk_about_code_is_no_source() {
        let report = "My __global__ function (see .entry k) { is lost }.\n```\nk.cu(3): error\n```\n.version 8 is new.";
        assert_eq!(texts(report), [""; 0]);
    }

    #[test]
    fn an_excerpt_comes_after_a_whole_source() {
        let report = format!("```\n.entry k() {{ ret; }}\n```\n```\n{CUDA}```");
        assert_eq!(texts(&report), [CUDA, ".entry k() { ret; }\n"]);
    }

    #[test]
    fn a_header_in_a_here_document_goes_with_its_source() {
        let report = "cat > a.h <<E\nstruct A {};\nE\ncat > k.cu <<E\n#include \"a.h\"\n__global__ void k(A) {}\nE\n";
        let [
            Quoted {
                content: Content::Code(code),
                ..
            },
        ] = &sources(report)[..]
        else {
            panic!("not one source");
        };
        assert_eq!(code.headers["a.h"], "struct A {};\n");
    }
}
