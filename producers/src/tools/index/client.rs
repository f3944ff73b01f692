//! HTTP as pip speaks it: logins, redirects and retries.

use std::io::{self, Read};
use std::thread;
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};
use url::Url;

use crate::{Settings, ToolError, limits};

pub struct Client<'a> {
    agent: Agent,
    /// Its login goes to its own scheme, host and port, and nowhere else.
    index: &'a Url,
    settings: &'a Settings,
    note: Box<dyn Fn(&str) + 'a>,
}

impl<'a> Client<'a> {
    /// `note` hears of each retry.
    pub fn new(index: &'a Url, settings: &'a Settings, note: impl Fn(&str) + 'a) -> Self {
        let silence = Some(settings.network_silence);
        let system_roots = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        let config = Agent::config_builder()
            .user_agent(concat!("fatconf/", env!("CARGO_PKG_VERSION")))
            .tls_config(system_roots.build())
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(limits::DOWNLOAD_TIME))
            .timeout_resolve(silence)
            .timeout_connect(silence)
            .timeout_per_read(silence)
            .timeout_per_write(silence);
        Self {
            agent: config.build().new_agent(),
            index,
            settings,
            note: Box::new(note),
        }
    }

    /// Follows redirects, and gives the URL that answered with its body.
    pub fn get(&self, url: &Url, header: (&str, &str)) -> Result<(Url, Body), Fault> {
        let mut url = url.clone();
        for _ in 0..=limits::REDIRECTS {
            let response = self.ask(&url, header)?;
            let status = response.status();
            if status.is_success() {
                return Ok((url, response.into_body()));
            }
            let reason = format!("the server answered {status}");
            url = match (status.as_u16(), text_of(&response, "Location")) {
                (300..=399, Some(location)) => url.join(&location).map_err(|error| {
                    Fault::Lasting(format!("{reason}, with a URL that is not valid: {error}"))
                })?,
                (404 | 410, _) => return Err(Fault::Absent(reason)),
                (408 | 429 | 500.., _) => {
                    return Err(Fault::Passing(reason, asked_pause(&response)));
                }
                _ => return Err(Fault::Lasting(reason)),
            };
        }
        let limit = limits::REDIRECTS;
        Err(Fault::Lasting(format!("more than {limit} redirects")))
    }

    fn ask(&self, url: &Url, (name, value): (&str, &str)) -> Result<Response<Body>, Fault> {
        let mut request = self.agent.get(without_login(url)).header(name, value);
        let of_index = || authorization(self.index).filter(|_| is_same_server(self.index, url));
        if let Some(login) = authorization(url).or_else(of_index) {
            request = request.header("Authorization", login);
        }
        // A proxy from the environment could not reach a server on this machine.
        if let Some("localhost" | "127.0.0.1" | "[::1]") = url.host_str() {
            request = request.config().proxy(None).build();
        }
        Ok(request.call()?)
    }

    pub fn retrying<T>(
        &self,
        url: &Url,
        attempt: impl Fn() -> Result<T, Fault>,
    ) -> Result<T, ToolError> {
        let mut attempts = 0;
        let reason = loop {
            attempts += 1;
            let (reason, asked) = match attempt() {
                Ok(value) => return Ok(value),
                Err(Fault::Lasting(reason) | Fault::Absent(reason)) => break reason,
                Err(Fault::Passing(reason, asked)) => (reason, asked),
            };
            let (pause, allowed) = match asked {
                Some(pause) if pause > limits::ASKED_PAUSE => {
                    break format!("{reason}, and asks to wait {} s", pause.as_secs());
                }
                Some(pause) => (pause, limits::ATTEMPTS_WHEN_ASKED),
                None => (
                    self.settings.retry_pause * (1 << (attempts - 1)),
                    limits::DOWNLOAD_ATTEMPTS,
                ),
            };
            if attempts >= allowed {
                break format!("{reason} ({attempts} attempts)");
            }
            (self.note)(&format!(
                "{reason}; trying again in {:.1} s",
                pause.as_secs_f64()
            ));
            thread::sleep(pause);
        };
        let url = without_login(url);
        Err(ToolError::Download { url, reason })
    }
}

/// The URL as it may be shown.
pub fn without_login(url: &Url) -> String {
    let mut url = url.clone();
    // These fail only for a URL that cannot have a login.
    let _ = url.set_password(None).and(url.set_username(""));
    url.into()
}

fn authorization(url: &Url) -> Option<String> {
    let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    let decoded = Vec::from_iter(percent_decode_str(&login));
    (login != ":").then(|| format!("Basic {}", BASE64_STANDARD.encode(decoded)))
}

/// A move from `http` to `https` on the usual ports stays with the same server.
fn is_same_server(index: &Url, url: &Url) -> bool {
    let is_upgrade = (index.scheme(), url.scheme()) == ("http", "https")
        && (index.host(), index.port(), None) == (url.host(), None, url.port());
    is_upgrade || index.origin() == url.origin()
}

fn text_of(response: &Response<Body>, header: &str) -> Option<String> {
    let value = response.headers().get(header)?;
    Some(String::from_utf8_lossy(value.as_bytes()).into_owned())
}

fn asked_pause(response: &Response<Body>) -> Option<Duration> {
    let value = text_of(response, "Retry-After")?;
    (value.parse().ok().map(Duration::from_secs)).or_else(|| {
        let date = httpdate::parse_http_date(&value).ok()?;
        Some(date.duration_since(SystemTime::now()).unwrap_or_default())
    })
}

pub fn receive(body: &mut Body, to: &mut impl io::Write, limit: u64) -> Result<(), Fault> {
    if io::copy(&mut body.as_reader().take(limit + 1), to)? > limit {
        return Err(Fault::Lasting(format!("it is over {limit} bytes long")));
    }
    Ok(())
}

/// Why one attempt failed.
pub enum Fault {
    /// Another might do better, after the pause that the server asked for, if any.
    Passing(String, Option<Duration>),
    Absent(String),
    Lasting(String),
}

impl From<ureq::Error> for Fault {
    fn from(error: ureq::Error) -> Self {
        let reason = match error {
            ureq::Error::Timeout(_) => "the server timed out".to_owned(),
            ureq::Error::Io(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                "the download was cut short".to_owned()
            }
            ureq::Error::Io(error) => error.to_string(),
            ureq::Error::HostNotFound | ureq::Error::ConnectionFailed => error.to_string(),
            other => return Self::Lasting(other.to_string()),
        };
        Self::Passing(reason, None)
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        ureq::Error::from(error).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_follows_only_a_move_to_https_on_the_same_host() {
        let follows =
            |from: &str, to: &str| is_same_server(&from.parse().unwrap(), &to.parse().unwrap());
        assert!(follows("http://index.invalid/a", "https://index.invalid/b"));
        assert!(follows(
            "https://index.invalid:443/a",
            "https://INDEX.invalid/b"
        ));
        assert!(!follows(
            "https://index.invalid/a",
            "http://index.invalid/a"
        ));
        assert!(!follows(
            "http://index.invalid/a",
            "https://index.invalid:1/a"
        ));
        assert!(!follows(
            "http://index.invalid/a",
            "https://files.invalid/a"
        ));
    }
}
