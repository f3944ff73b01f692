//! Drives Chromium by its DevTools protocol, over a pair of pipes.
//!
//! `FATCONF_CHROMIUM` names the program, if it is not `chromium` on `PATH`.

use std::env;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(90);
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync \
    --remote-debugging-pipe --window-size=1280,900";
/// Chromium takes commands on descriptor 3 and answers on 4.
const REDIRECTED: &str = r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >&2"#;

/// A browser with one tab.
pub struct Browser {
    process: Child,
    messages: Receiver<Value>,
    events: Vec<Value>,
    last_id: u64,
    session: Option<Value>,
    _profile: TempDir,
}

/// A key, by the code that the protocol wants for it.
#[derive(Clone, Copy, Debug)]
pub enum Key {
    Tab = 9,
    Enter = 13,
    Escape = 27,
    ArrowRight = 39,
    ArrowDown = 40,
}

impl Browser {
    /// Opens a file, and waits until it has loaded.
    pub fn open(page: &Path) -> Self {
        let mut browser = Self::start();
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": tab["targetId"], "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        let url = format!("file://{}", page.display());
        browser.load("Page.navigate", json!({"url": url}));
        browser
    }

    fn start() -> Self {
        let profile = TempDir::new().unwrap();
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        let mut process = Command::new("sh")
            .args(["-c", REDIRECTED])
            .arg(env::var_os("FATCONF_CHROMIUM").unwrap_or_else(|| "chromium".into()))
            .args(FLAGS.split(' '))
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            let mut texts = answers.split(0).map_while(Result::ok);
            texts.try_for_each(|text| sender.send(serde_json::from_slice(&text).unwrap()))
        });
        Self {
            process,
            messages,
            events: Vec::new(),
            last_id: 0,
            session: None,
            _profile: profile,
        }
    }

    pub fn reload(&mut self) {
        self.load("Page.reload", json!({}));
    }

    /// The value of a JavaScript expression.
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let parameters = json!({"expression": expression, "returnByValue": true});
        let mut answer = self.call("Runtime.evaluate", parameters);
        assert!(
            answer["exceptionDetails"].is_null(),
            "{expression}: {answer}"
        );
        answer["result"]["value"].take()
    }

    /// The text that each matching element shows, with single blanks between its words.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        let texts = format!(r"{all}.filter(e => e.checkVisibility()).map(e => e.innerText)");
        let texts: Vec<String> = serde_json::from_value(self.evaluate(&texts)).unwrap();
        let words = texts
            .iter()
            .map(|text| Vec::from_iter(text.split_whitespace()));
        words.map(|words| words.join(" ")).collect()
    }

    /// Presses the mouse's button over the middle of an element, whatever may lie on top of it.
    pub fn click(&mut self, selector: &str) {
        let middle = self.evaluate(&format!(
            "{{ const element = document.querySelector({});
               element.scrollIntoView({{block: 'center'}});
               const box = element.getBoundingClientRect();
               [box.x + box.width / 2, box.y + box.height / 2] }}",
            json!(selector)
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let (x, y) = (&middle[0], &middle[1]);
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn press(&mut self, key: Key) {
        let text = if let Key::Enter = key { "\r" } else { "" };
        for kind in ["keyDown", "keyUp"] {
            let (name, code) = (format!("{key:?}"), key as u8);
            let event =
                json!({"type": kind, "key": name, "windowsVirtualKeyCode": code, "text": text});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    pub fn type_text(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
    }

    /// Script errors, broken security rules, and requests for anything but the page itself.
    pub fn complaints(&self) -> Vec<&Value> {
        let is_complaint = |event: &&Value| match event["method"].as_str() {
            Some("Runtime.exceptionThrown" | "Log.entryAdded") => true,
            Some("Network.requestWillBeSent") => event["params"]["type"] != "Document",
            _ => false,
        };
        self.events.iter().filter(is_complaint).collect()
    }

    fn load(&mut self, method: &str, parameters: Value) {
        let earlier = self.events.len();
        self.call(method, parameters);
        while !(self.events[earlier..].iter()).any(|it| it["method"] == "Page.loadEventFired") {
            self.events.push(self.receive());
        }
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.last_id += 1;
        let mut command = json!({"id": self.last_id, "method": method, "params": parameters});
        if let Some(session) = &self.session {
            command["sessionId"] = session.clone();
        }
        // If Chromium is gone, `receive` says so in better words.
        let _ = write!(self.process.stdin.as_ref().unwrap(), "{command}\0");
        loop {
            let mut message = self.receive();
            if message["id"] == self.last_id {
                assert!(message["error"].is_null(), "{command}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    fn receive(&self) -> Value {
        let message = self.messages.recv_timeout(PATIENCE);
        message.expect("Chromium does not answer: install it, or set FATCONF_CHROMIUM")
    }
}

impl Drop for Browser {
    /// Chromium ends, with all its processes, once its pipe is closed.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        while self.messages.recv_timeout(PATIENCE).is_ok() {}
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
