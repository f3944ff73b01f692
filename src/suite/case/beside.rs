//! Source files that lie beside a case.

use std::path::Path;

use indexmap::IndexMap;

use super::expansion::Account;
use super::{Case, Home};
use crate::suite::limits;
use crate::suite::yaml::{self, Content, Mistake, Node};

/// A stranger's case may be saved among the user's own files, so it can name nothing but sources.
const EXTENSIONS: [&str; 10] = [
    "ptx", "cu", "cuh", "ll", "h", "hpp", "inl", "cpp", "cc", "cxx",
];

/// Whether this is the relative path of a source, which does not leave its folder.
pub(crate) fn is_source_name(name: &str) -> bool {
    let is_plain = |part: &str| {
        part.starts_with(|c: char| c.is_alphanumeric() || c == '_')
            && part
                .chars()
                .all(|c| c.is_alphanumeric() || "._-+ ".contains(c))
    };
    let extension = Path::new(name).extension().unwrap_or_default();
    name.split('/').all(is_plain)
        && EXTENSIONS
            .iter()
            .any(|it| extension.eq_ignore_ascii_case(it))
}

/// A source as any editor may have saved it, with plain line ends. A comment in an older encoding
/// loses its letters.
pub(crate) fn text_of(bytes: &[u8]) -> String {
    yaml::decode(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes).replace("\r\n", "\n"))
}

impl Case {
    /// The name and text of each source that lies beside it.
    pub(crate) fn sources(&self) -> IndexMap<&str, &str> {
        let of_fixtures = self.fixtures.iter().flat_map(|fixture| {
            let text = |name: &String| fixture.recipe()?.files.get(name)?.as_text();
            fixture
                .sources
                .iter()
                .filter_map(move |name| Some((name.as_str(), text(name)?)))
        });
        of_fixtures.collect()
    }

    /// The paths of those sources in the case's corpus.
    pub(crate) fn source_files(&self) -> impl Iterator<Item = String> {
        (self.sources().into_keys()).map(|name| format!("{}/{name}", self.home.folder.display()))
    }
}

/// Adds the files that `sources` names to the case's `files`, so that they count in its digest.
pub(super) fn read_into(
    case: &mut Node,
    home: &Home,
    account: &mut Account<'_>,
) -> Result<(), Mistake> {
    let Some(sources) = case.get("sources") else {
        return Ok(());
    };
    let mut files = case
        .get("files")
        .map_or(Vec::new(), |it| it.pairs().to_vec());
    for node in sources.items() {
        let name = node.text().unwrap_or_default();
        let fault = if !is_source_name(name) {
            format!(
                "is not a source beside the case (.{})",
                EXTENSIONS.join(", .")
            )
        } else if files.iter().any(|(known, _)| known.text() == Some(name)) {
            "is named twice".to_owned()
        } else if files.len() > limits::SOURCE_FILES {
            format!("is above the limit of {} files", limits::SOURCE_FILES)
        } else {
            let bytes = home
                .store
                .read(home.folder.join(name))
                .map_err(|it| node.mistake(it))?;
            account
                .spend_bytes(bytes.len())
                .map_err(|it| node.mistake(it))?;
            files.push((node.clone(), Node::scalar(node.at, text_of(&bytes))));
            continue;
        };
        return Err(node.mistake(format!("{name:?} {fault}")));
    }
    let (at, content) = (sources.at, Content::Map(files));
    if let Content::Map(keys) = &mut case.content {
        keys.retain(|(key, _)| key.text() != Some("files"));
        keys.push((Node::scalar(at, "files"), Node { at, content }));
    }
    Ok(())
}
