//! Every link in the README and the manual leads somewhere.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{BrokenLink, Event, LinkType, Options, Parser, Tag, TagEnd};
use walkdir::WalkDir;

#[test]
fn every_link_in_the_readme_and_the_manual_resolves() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = WalkDir::new(root.join("docs")).sort_by_file_name();
    let manual = manual.into_iter().map(|entry| entry.unwrap().into_path());
    let pages: Vec<_> = (manual.chain([root.join("README.md")]))
        .filter(|path| is_markdown(path))
        .collect();
    assert!(pages.len() > 1, "the manual was not found");
    let broken: Vec<_> = pages.iter().flat_map(|it| broken_links(root, it)).collect();
    assert!(broken.is_empty(), "\n{}", broken.join("\n"));
}

#[test]
fn each_kind_of_broken_link_is_found() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("checkout");
    fs::create_dir(&root).unwrap();
    fs::write(folder.path().join("outside.md"), "").unwrap();
    let other = "# What `size` can't see\r\n# Again\r\n# Again\r\n```sh\r\n# comment\r\n```\r\n";
    fs::write(root.join("b.md"), other).unwrap();
    let page = "\
# Here
[a](#here) [b](b.md#what-size-cant-see) [c](b.md#again-1) [d](https://example.com/x) `[e](code.md)` a[0]

| Table |
|---|
| [f](c.md) ![g](c.png) |

[h](#there) [i](b.md#comment) [j](b.md#again-2) [k](../outside.md) [l][undefined]
";
    fs::write(root.join("a.md"), page).unwrap();
    assert_eq!(
        broken_links(&root, &root.join("a.md")),
        [
            "a.md:6: c.md: no such file",
            "a.md:6: c.png: no such file",
            "a.md:8: #there: no such heading",
            "a.md:8: b.md#comment: no such heading",
            "a.md:8: b.md#again-2: no such heading",
            "a.md:8: ../outside.md: outside the repository",
            "a.md:8: undefined: no such reference",
        ]
    );
}

fn broken_links(root: &Path, page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let name = page.strip_prefix(root).unwrap().display();
    // `[text][name]` without a definition is a mistake, and a lone `[text]` is only text.
    let keep_undefined = |link: BrokenLink<'_>| {
        (link.link_type != LinkType::Shortcut).then(|| (link.reference.into_static(), "".into()))
    };
    let events =
        Parser::new_with_broken_link_callback(&text, Options::ENABLE_TABLES, Some(keep_undefined));
    let mut broken = Vec::new();
    for (event, range) in events.into_offset_iter() {
        let Event::Start(
            Tag::Link {
                link_type,
                dest_url,
                ..
            }
            | Tag::Image {
                link_type,
                dest_url,
                ..
            },
        ) = event
        else {
            continue;
        };
        let resolved = match link_type {
            LinkType::ReferenceUnknown | LinkType::CollapsedUnknown => Err("no such reference"),
            // The first tier has no network.
            _ if dest_url.contains("://") => Ok(()),
            _ => resolve(root, page, &dest_url),
        };
        if let Err(reason) = resolved {
            let line = text[..range.start].matches('\n').count() + 1;
            broken.push(format!("{name}:{line}: {dest_url}: {reason}"));
        }
    }
    broken
}

fn resolve(root: &Path, page: &Path, link: &str) -> Result<(), &'static str> {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target: PathBuf = match file {
        "" => page.to_owned(),
        file => page.parent().unwrap().join(file),
    };
    let target = target.canonicalize().map_err(|_| "no such file")?;
    if !target.starts_with(root.canonicalize().unwrap()) {
        return Err("outside the repository");
    }
    if anchor.is_empty() || is_markdown(&target) && anchors(&target).contains(anchor) {
        return Ok(());
    }
    Err("no such heading")
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &Path) -> BTreeSet<String> {
    let mut anchors = BTreeSet::new();
    let mut heading = String::new();
    for event in Parser::new_ext(&fs::read_to_string(page).unwrap(), Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(text) | Event::Code(text) => heading += &text,
            Event::End(TagEnd::Heading(_)) => {
                let mut slug = heading.to_lowercase().replace(' ', "-");
                slug.retain(|it| it.is_alphanumeric() || matches!(it, '-' | '_'));
                let (mut anchor, mut repeats) = (slug.clone(), 0);
                while !anchors.insert(anchor) {
                    repeats += 1;
                    anchor = format!("{slug}-{repeats}");
                }
            }
            _ => {}
        }
    }
    anchors
}

fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "md")
}
