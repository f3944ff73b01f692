//! The links on a project's page of a package index, in its JSON and HTML forms.

use percent_encoding::percent_decode_str;
use serde::Deserialize;

#[derive(Debug, PartialEq, Eq, Deserialize)]
pub struct Link {
    #[serde(rename = "filename")]
    pub file: String,
    pub url: String,
}

/// The page's links, made absolute. `base` is where the page was found, after redirects. Links to
/// the server of `requested` get its login, and no others do.
pub fn parse(page: &str, base: &str, requested: &str) -> Result<Vec<Link>, String> {
    #[derive(Deserialize)]
    struct JsonPage {
        files: Vec<Link>,
    }

    let page = page.trim_start_matches('\u{feff}').trim_start();
    let mut links = if page.starts_with('{') {
        let page: JsonPage = serde_json::from_str(page)
            .map_err(|error| format!("it is not a page of the Simple API: {error}"))?;
        page.files
    } else {
        hrefs(page).map(link_to).collect()
    };
    let (requested_server, _) = split_server(requested);
    for link in &mut links {
        link.url = resolve(base, &link.url);
        let (server, path) = split_server(&link.url);
        if server == without_login(requested_server) {
            link.url = format!("{requested_server}{path}");
        }
    }
    Ok(links)
}

pub fn is_http(url: &str) -> bool {
    url.starts_with("http://") || url.starts_with("https://")
}

/// The URL as it may be shown.
pub fn without_login(url: &str) -> String {
    let (server, path) = split_server(url);
    match (server.split_once("://"), server.rsplit_once('@')) {
        (Some((scheme, _)), Some((_, host))) => format!("{scheme}://{host}{path}"),
        _ => url.to_owned(),
    }
}

fn hrefs(html: &str) -> impl Iterator<Item = String> {
    let is_anchor = |tag: &&str| matches!(tag.as_bytes(), [b'a' | b'A', b'\t'..=b' ', ..]);
    html.split('<').filter(is_anchor).filter_map(|tag| {
        let name = tag.to_ascii_lowercase().find("href")?;
        let value = tag[name + "href".len()..].trim_start().strip_prefix('=')?;
        let value = value.trim_start();
        let url = match value.chars().next()? {
            quote @ ('"' | '\'') => value[1..].split(quote).next(),
            _ => value.split([' ', '\t', '\r', '\n', '>']).next(),
        };
        url.map(|url| url.replace("&amp;", "&"))
    })
}

fn link_to(url: String) -> Link {
    let path = url.split(['#', '?']).next().unwrap_or_default();
    let file = path.rsplit('/').next().unwrap_or_default();
    let file = percent_decode_str(file).decode_utf8_lossy().into_owned();
    Link { file, url }
}

fn resolve(base: &str, link: &str) -> String {
    let link = link.split('#').next().unwrap_or_default();
    if is_http(link) {
        return link.to_owned();
    }
    let (server, base_path) = split_server(base.split('?').next().unwrap_or_default());
    if link.starts_with("//") {
        return format!("{}:{link}", server.split(':').next().unwrap_or_default());
    } else if link.starts_with('/') {
        return format!("{server}{link}");
    }
    let mut folders: Vec<_> = base_path.split('/').skip(1).collect();
    folders.pop();
    for segment in link.split('/') {
        match segment {
            "." => {}
            ".." => drop(folders.pop()),
            name => folders.push(name),
        }
    }
    format!("{server}/{}", folders.join("/"))
}

/// Splits before the path: `http://user@host:1` and `/a/b`.
fn split_server(url: &str) -> (&str, &str) {
    let host = url.find("://").map_or(0, |at| at + "://".len());
    url.split_at(url[host..].find('/').map_or(url.len(), |at| host + at))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: &str = "https://index.invalid/simple/p/";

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
            assert_eq!(resolve(PAGE, link), expected);
        }
    }

    #[test]
    fn html_may_quote_and_escape_in_any_way() {
        let html =
            "<A\nHREF='a%2Bb.whl?x&amp;y'>x</A><abbr href=no><a data-x=\">=3\" href = c.whl>";
        let links = parse(html, PAGE, PAGE).unwrap();
        let files: Vec<_> = links.iter().map(|link| &link.file).collect();
        assert_eq!(files, ["a+b.whl", "c.whl"]);
        assert_eq!(links[0].url, format!("{PAGE}a%2Bb.whl?x&y"));
    }

    #[test]
    fn a_login_goes_to_its_own_server_only_and_is_never_shown() {
        let requested = "https://me:secret@index.invalid/simple/p/";
        let html = r#"<a href="/a.whl"></a><a href="https://files.invalid/b.whl"></a>"#;
        let links = parse(html, PAGE, requested).unwrap();
        assert_eq!(links[0].url, "https://me:secret@index.invalid/a.whl");
        assert_eq!(links[1].url, "https://files.invalid/b.whl");
        assert_eq!(without_login(requested), PAGE);
    }
}
