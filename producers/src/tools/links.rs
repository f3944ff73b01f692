//! The links on a project's page of a package index, in its JSON and HTML forms.

use html5gum::{DefaultEmitter, Token, Tokenizer};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use url::Url;

#[derive(Debug, PartialEq, Eq)]
pub struct Link {
    pub file: String,
    pub url: Url,
    /// What the index says the file's digest is.
    pub sha256: Option<String>,
}

/// The page's links, made absolute. `base` is where the page was found, after redirects.
pub fn parse(page: &str, base: &Url) -> Result<Vec<Link>, String> {
    let page = page.trim_start_matches('\u{feff}').trim_start();
    if !page.starts_with('{') {
        return Ok(of_html(page, base));
    }
    of_json(page, base).map_err(|error| format!("it is not a page of the Simple API: {error}"))
}

fn of_json(page: &str, base: &Url) -> serde_json::Result<Vec<Link>> {
    #[derive(Deserialize)]
    struct Page {
        files: Vec<File>,
    }
    #[derive(Deserialize)]
    struct File {
        filename: String,
        url: String,
        hashes: Option<Hashes>,
    }
    #[derive(Deserialize)]
    struct Hashes {
        sha256: Option<String>,
    }

    let page: Page = serde_json::from_str(page)?;
    let links = page.files.into_iter().filter_map(|file| {
        let link = Link::to(base.join(&file.url).ok()?)?;
        Some(Link {
            file: file.filename,
            sha256: (file.hashes.and_then(|hashes| hashes.sha256)).or(link.sha256),
            url: link.url,
        })
    });
    Ok(links.collect())
}

fn of_html(page: &str, base: &Url) -> Vec<Link> {
    let mut emitter = DefaultEmitter::<()>::default();
    // The text of a script is not markup.
    emitter.naively_switch_states(true);
    let (mut declared_base, mut anchors) = (None, Vec::new());
    for Ok(token) in Tokenizer::new_with_emitter(page, emitter) {
        if let Token::StartTag(tag) = token
            && let Some(href) = tag.attributes.get(b"href".as_slice())
        {
            let href = String::from_utf8_lossy(&href.value).into_owned();
            match tag.name.as_slice() {
                b"a" => anchors.push(href),
                b"base" if declared_base.is_none() => declared_base = base.join(&href).ok(),
                _ => {}
            }
        }
    }
    let base = declared_base.as_ref().unwrap_or(base);
    let urls = anchors.iter().filter_map(|href| base.join(href).ok());
    urls.filter_map(Link::to).collect()
}

impl Link {
    fn to(mut url: Url) -> Option<Self> {
        let file = url.path_segments()?.next_back()?;
        let file = percent_decode_str(file).decode_utf8_lossy().into_owned();
        let mut facts = url.fragment().unwrap_or_default().split('&');
        let sha256 = facts.find_map(|fact| Some(fact.strip_prefix("sha256=")?.to_owned()));
        url.set_fragment(None);
        Some(Self { file, url, sha256 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn links(page: &str) -> Vec<Link> {
        parse(page, &"https://index.invalid/simple/p/".parse().unwrap()).unwrap()
    }

    #[test]
    fn links_resolve_against_the_page() {
        for (link, expected) in [
            ("a.whl#sha256=00", "https://index.invalid/simple/p/a.whl"),
            ("../../f/./a.whl", "https://index.invalid/f/a.whl"),
            ("../../../../a.whl", "https://index.invalid/a.whl"),
            ("/f/a.whl?x=1", "https://index.invalid/f/a.whl?x=1"),
            ("//files.invalid/a.whl", "https://files.invalid/a.whl"),
            ("http://files.invalid/a.whl", "http://files.invalid/a.whl"),
        ] {
            assert_eq!(
                links(&format!("<a href='{link}'>"))[0].url.as_str(),
                expected
            );
        }
    }

    #[test]
    fn html_may_quote_and_escape_in_any_way() {
        let html =
            "<A\nHREF='a%2Bb.whl?x&amp;y'>x</A><abbr href=no><a data-x=\">=3\" href = c.whl>";
        let links = links(html);
        let files: Vec<_> = links.iter().map(|link| &link.file).collect();
        assert_eq!(files, ["a+b.whl", "c.whl"]);
        assert_eq!(links[0].url.query(), Some("x&y"));
    }
}
