//! The route through a package index, by the Simple API.

mod client;

use std::fs::File;
use std::path::Path;

use url::Url;

use super::error::{Context, ToolError};
use super::links::{self, Link};
use super::pin::{Wanted, sha256_of};
use super::routes::Arrival;
use super::{Progress, Settings};
use crate::limits;
use client::{Client, Fault, receive, without_login};

const PAGE_TYPES: &str = "application/vnd.pypi.simple.v1+json, \
    application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.1";

/// Downloads the wheel into `staging`, if the index lists it.
pub fn download(
    index_url: &str,
    wanted: &Wanted<'_>,
    staging: &Path,
    settings: &Settings,
    progress: &Progress,
) -> Result<Option<Arrival>, ToolError> {
    let index = parse_index(index_url)?;
    let mut page = index.clone();
    if let Ok(mut segments) = page.path_segments_mut() {
        segments.pop_if_empty().extend([&wanted.package, ""]);
    }
    let label = wanted.label();
    let client = Client::new(&index, settings, |note| progress.note(&label, note));
    let origin = without_login(&index);
    progress.note(&label, &format!("downloading from {origin}"));

    let listed = client.retrying(&page, || list(&client, &page))?;
    let Some(link) = wanted.best(listed, |link| link.file.clone()) else {
        progress.note(&label, "the index does not list this wheel");
        return Ok(None);
    };
    let path = staging.join(&link.file);
    File::create(&path).context("create", &path)?;
    client.retrying(&link.url, || {
        // A wheel is compressed already, and the bar needs its true length.
        let (_, mut body) = client.get(&link.url, ("Accept-Encoding", "identity"))?;
        let bar = progress.bar(&label, body.content_length());
        let mut file = bar.wrap_write(File::create(&path)?);
        receive(&mut body, &mut file, limits::WHEEL_BYTES)
    })?;
    // A pin outranks whatever the index says.
    if wanted.pin.is_none() {
        check_digest(&link, &path)?;
    }
    Ok(Some(Arrival { path, origin }))
}

fn parse_index(text: &str) -> Result<Url, ToolError> {
    // The text is not repeated, as it may hold a password.
    let reason = match Url::parse(text) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => return Ok(url),
        Ok(_) | Err(url::ParseError::RelativeUrlWithoutBase) => {
            "it must begin with http:// or https://".to_owned()
        }
        Err(error) => format!("it is not a valid URL: {error}"),
    };
    let name = "FATCONF_INDEX_URL";
    Err(ToolError::BadSetting { name, reason })
}

fn list(client: &Client<'_>, page: &Url) -> Result<Vec<Link>, Fault> {
    let (base, mut body) = match client.get(page, ("Accept", PAGE_TYPES)) {
        Err(Fault::Absent(_)) => return Ok(Vec::new()),
        found => found?,
    };
    let mut text = Vec::new();
    receive(&mut body, &mut text, limits::INDEX_PAGE_BYTES)?;
    links::parse(&String::from_utf8_lossy(&text), &base).map_err(Fault::Lasting)
}

fn check_digest(link: &Link, path: &Path) -> Result<(), ToolError> {
    let found = sha256_of(path).context("read", path)?;
    match &link.sha256 {
        Some(listed) if !listed.eq_ignore_ascii_case(&found) => {
            let reason = format!("its SHA-256 is {found}, but the index gives {listed}");
            Err(ToolError::bad_wheel(&link.file, reason))
        }
        _ => Ok(()),
    }
}
