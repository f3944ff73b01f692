//! Source code that a case is made from.

use std::fs;
use std::path::Path;

use indexmap::IndexMap;

use super::statements::{End, Piece, split};
use crate::report::{CodeVersion, Target};
use crate::suite::case::beside;
use crate::suite::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Ptx,
    Cuda,
    LlvmIr,
}

impl Language {
    pub fn of_name(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "ptx" => Some(Self::Ptx),
            "cu" | "cuh" | "cpp" | "cc" | "cxx" | "h" | "hpp" => Some(Self::Cuda),
            "ll" => Some(Self::LlvmIr),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Ptx => "PTX",
            Self::Cuda => "CUDA C++",
            Self::LlvmIr => "LLVM IR",
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Ptx => "ptx",
            Self::Cuda => "cu",
            Self::LlvmIr => "ll",
        }
    }
}

/// One source, with plain line ends.
#[derive(Clone, Debug)]
pub(crate) struct Code {
    pub language: Language,
    pub text: String,
    /// The user's own headers, by the names under which they are included.
    pub headers: IndexMap<String, String>,
}

impl Code {
    pub fn new(language: Language, text: &str) -> Self {
        Self {
            language,
            text: format!("{}\n", text.trim_end_matches(['\0', '\n'])),
            headers: IndexMap::new(),
        }
    }

    /// Adds each header that is included in quotes and that `find` has, and what those include.
    pub fn with_headers(mut self, find: impl Fn(&str) -> Option<String>) -> Self {
        let mut wanted = quoted_includes(&self.text);
        while let Some(name) = wanted
            .pop()
            .filter(|_| self.headers.len() < limits::SOURCE_FILES)
        {
            if !self.headers.contains_key(&name)
                && beside::is_source_name(&name)
                && let Some(text) = find(&name)
            {
                let folder = name
                    .rsplit_once('/')
                    .map_or(String::new(), |(it, _)| format!("{it}/"));
                let inner = quoted_includes(&text).into_iter();
                wanted.extend(inner.flat_map(|inner| [format!("{folder}{inner}"), inner]));
                self.headers.insert(name, text);
            }
        }
        self
    }

    /// Adds the headers that lie in a folder. A link could lead anywhere, so none is followed.
    pub fn with_headers_in(self, folder: &Path) -> Self {
        let folder = folder.join(".").canonicalize().unwrap_or_default();
        self.with_headers(|name| {
            let path = folder.join(name);
            let is_plain = path.canonicalize().is_ok_and(|real| real == path);
            let size = fs::metadata(&path)
                .ok()
                .filter(|it| is_plain && it.is_file())?
                .len();
            let bytes = (size <= limits::YAML_BYTES).then(|| fs::read(&path).ok())??;
            Some(beside::text_of(&bytes))
        })
    }

    /// What PTX names in `.target`, as it is spelled.
    pub fn ptx_target(&self) -> Option<Target> {
        self.words_after(".target")
            .find_map(|word| word.parse().ok())
    }

    pub fn ptx_version(&self) -> Option<CodeVersion> {
        let (major, minor) = self.words_after(".version").next()?.split_once('.')?;
        Some(CodeVersion::new(major.parse().ok()?, minor.parse().ok()?))
    }

    /// A case's expectations come from its source, so the analyser is not asked.
    fn words_after(&self, directive: &str) -> impl Iterator<Item = &str> {
        let lines = self.text.lines().filter(|_| self.language == Language::Ptx);
        let code = lines.filter_map(|line| line.split("//").next());
        let words = code
            .flat_map(|line| line.split([' ', '\t', ',']))
            .filter(|word| !word.is_empty());
        words
            .skip_while(move |word| *word != directive)
            .skip(1)
            .take(4)
    }

    /// The source without its host functions and the headers for those, if it has any.
    pub fn device_part(&self) -> Option<Self> {
        let pieces = split(self.text.as_bytes(), 0..self.text.len(), End::Statement);
        let is_for_host = |piece: &&Piece| {
            let whole = self.text[piece.span.clone()].trim();
            let Some(body) = piece.braces.first() else {
                return is_host_include(whole) || whole == "using namespace std;";
            };
            let head = &self.text[piece.span.start..body.start];
            let others = ["__global__", "__device__", "constexpr", "namespace"];
            let is_function = !piece.parentheses.is_empty() && !whole.ends_with(';');
            // A macro in capitals may hide `__device__`.
            let is_macro = |word: &str| {
                word.len() > 2 && word.chars().all(|c| c == '_' || c.is_ascii_uppercase())
            };
            let before_list = head.split('(').next().unwrap_or(head);
            is_function
                && !others.iter().any(|word| head.contains(word))
                && !before_list.split_whitespace().any(is_macro)
        };
        let kept: Vec<_> = pieces.iter().filter(|piece| !is_for_host(piece)).collect();
        let text: String = kept
            .iter()
            .map(|piece| &self.text[piece.span.clone()])
            .collect();
        (self.language == Language::Cuda && kept.len() < pieces.len()).then(|| Self {
            text: format!("{}\n", text.trim_start_matches('\n')),
            ..self.clone()
        })
    }
}

fn included(line: &str) -> Option<&str> {
    let directive = line.trim_start().strip_prefix('#')?.trim_start();
    Some(directive.strip_prefix("include")?.trim_start())
}

fn quoted_includes(text: &str) -> Vec<String> {
    let names = text
        .lines()
        .filter_map(|line| included(line)?.strip_prefix('"')?.split('"').next());
    names.rev().map(str::to_owned).collect()
}

fn is_host_include(line: &str) -> bool {
    const HOST_ONLY: &str = "algorithm chrono fstream functional iomanip iostream map memory numeric \
        random sstream stdexcept string thread time.h unistd.h unordered_map vector sys/time.h nvrtc.h";
    let name = included(line).and_then(|rest| rest.strip_prefix('<')?.split('>').next());
    HOST_ONLY.split(' ').any(|known| Some(known) == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn host_functions_and_their_headers_are_left_out() {
        let device = "#include <cuda_fp16.h>\nstruct __align__(8) S { int a; };\nHD int twice(int a) { return 2 * a; }\n\
                      __global__ void k(S s) {}\n"
            .replace("HD", "HOST_DEVICE");
        let whole = format!("#include <iostream>\n{device}int main() {{ k<<<1, 1>>>(S{{}}); }}\n");
        let part = Code::new(Language::Cuda, &whole).device_part().unwrap();
        assert_eq!(part.text, device);
        assert!(part.device_part().is_none());
    }

    #[test]
    fn only_plain_headers_are_taken_along() {
        let text =
            "#include \"a.h\"\n#include \"../b.h\"\n#include \"/c.h\"\n#include \"id_rsa\"\n";
        let code =
            Code::new(Language::Cuda, text).with_headers(|_| Some("# include \"d/e.cuh\"".into()));
        assert_eq!(Vec::from_iter(code.headers.keys())[..2], ["a.h", "d/e.cuh"]);
    }
}
