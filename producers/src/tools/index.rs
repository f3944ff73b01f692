//! The route through a package index, by the Simple API.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::thread;

use ureq::http::{Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::WithoutBody;
use ureq::{Agent, Body, RequestBuilder, ResponseExt};

use super::error::{Context, ToolError};
use super::links::{self, Link};
use super::pin::Wanted;
use super::routes::Arrival;
use super::{Progress, Settings};
use crate::limits;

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
    if !links::is_http(index_url) {
        return Err(ToolError::BadSetting {
            name: "FATCONF_INDEX_URL",
            reason: "it must begin with http:// or https://".to_owned(),
        });
    }
    let client = Client::new(settings, progress, wanted.label());
    let page = format!("{}/{}/", index_url.trim_end_matches('/'), wanted.package);
    let origin = links::without_login(index_url);
    progress.note(&client.label, &format!("downloading from {origin}"));

    let listed = client.retrying(&page, || client.links(&page))?;
    let Some(link) = listed.into_iter().find(|link| wanted.is(&link.file)) else {
        progress.note(&client.label, "the index does not list this wheel");
        return Ok(None);
    };
    let path = staging.join(&link.file);
    File::create(&path).context("create", &path)?;
    client.retrying(&link.url, || client.save(&link.url, &path))?;
    Ok(Some(Arrival { path, origin }))
}

struct Client<'a> {
    agent: Agent,
    settings: &'a Settings,
    progress: &'a Progress,
    label: String,
}

impl<'a> Client<'a> {
    fn new(settings: &'a Settings, progress: &'a Progress, label: String) -> Self {
        let silence = Some(settings.network_silence);
        let system_roots = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        let config = Agent::config_builder()
            .user_agent(concat!("fatconf/", env!("CARGO_PKG_VERSION")))
            .tls_config(system_roots.build())
            .redirect_auth_headers(ureq::config::RedirectAuthHeaders::SameHost)
            .timeout_global(Some(limits::DOWNLOAD_TIME))
            .timeout_resolve(silence)
            .timeout_connect(silence)
            .timeout_per_read(silence)
            .timeout_per_write(silence);
        Self {
            agent: config.build().new_agent(),
            settings,
            progress,
            label,
        }
    }

    /// A proxy from the environment could not reach a server on this machine.
    fn get(&self, url: &str) -> RequestBuilder<WithoutBody> {
        let request = self.agent.get(url);
        match request.uri_ref().and_then(|uri| uri.host()) {
            Some("localhost" | "127.0.0.1" | "[::1]") => request.config().proxy(None).build(),
            _ => request,
        }
    }

    fn links(&self, page: &str) -> Result<Vec<Link>, Fault> {
        let mut response = match self.get(page).header("Accept", PAGE_TYPES).call() {
            Err(ureq::Error::StatusCode(404 | 410)) => return Ok(Vec::new()),
            response => response?,
        };
        let base = response.get_uri().to_string();
        let mut text = Vec::new();
        receive(&mut response, &mut text, limits::INDEX_PAGE_BYTES)?;
        links::parse(&String::from_utf8_lossy(&text), &base, page).map_err(Fault::Lasting)
    }

    fn save(&self, url: &str, path: &Path) -> Result<(), Fault> {
        // A wheel is compressed already, and the bar needs its true length.
        let request = self.get(url).header("Accept-Encoding", "identity");
        let mut response = request.call()?;
        let bar = (self.progress).bar(&self.label, response.body().content_length());
        let mut file = bar.wrap_write(File::create(path)?);
        receive(&mut response, &mut file, limits::WHEEL_BYTES)
    }

    fn retrying<T>(
        &self,
        url: &str,
        attempt: impl Fn() -> Result<T, Fault>,
    ) -> Result<T, ToolError> {
        let mut attempts = 0;
        let reason = loop {
            attempts += 1;
            match attempt() {
                Ok(value) => return Ok(value),
                Err(Fault::Lasting(reason)) => break reason,
                Err(Fault::Passing(reason)) if attempts == limits::DOWNLOAD_ATTEMPTS => {
                    break format!("{reason} ({attempts} attempts)");
                }
                Err(Fault::Passing(reason)) => {
                    (self.progress).note(&self.label, &format!("{reason}; trying again"));
                    thread::sleep(self.settings.retry_pause * (1 << (attempts - 1)));
                }
            }
        };
        let url = links::without_login(url);
        Err(ToolError::Download { url, reason })
    }
}

fn receive(
    response: &mut Response<Body>,
    to: &mut impl io::Write,
    limit: u64,
) -> Result<(), Fault> {
    if io::copy(&mut response.body_mut().as_reader().take(limit + 1), to)? > limit {
        return Err(Fault::Lasting(format!("it is over {limit} bytes long")));
    }
    Ok(())
}

/// Why one attempt failed, and whether another might do better.
enum Fault {
    Passing(String),
    Lasting(String),
}

impl From<ureq::Error> for Fault {
    fn from(error: ureq::Error) -> Self {
        match error {
            ureq::Error::StatusCode(code) => {
                let status = StatusCode::from_u16(code).map_or(code.to_string(), |s| s.to_string());
                let reason = format!("the server answered {status}");
                match code {
                    408 | 429 | 500.. => Self::Passing(reason),
                    _ => Self::Lasting(reason),
                }
            }
            ureq::Error::Timeout(_) => Self::Passing("the server timed out".to_owned()),
            ureq::Error::Io(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Self::Passing("the download was cut short".to_owned())
            }
            ureq::Error::Io(error) => Self::Passing(error.to_string()),
            ureq::Error::HostNotFound | ureq::Error::ConnectionFailed => {
                Self::Passing(error.to_string())
            }
            // Its message would repeat the URL, login and all.
            ureq::Error::BadUri(_) => Self::Lasting("the URL is not valid".to_owned()),
            other => Self::Lasting(other.to_string()),
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        ureq::Error::from(error).into()
    }
}
