//! The route through a package index, against a server on the loopback interface.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use fatconf_producers::WheelSource;

use crate::support::{FILE, Machine, VERSION, assert_says};

/// Answers requests with the replies, in order, and passes on each request. An empty reply is silence.
fn serve(machine: &mut Machine, replies: Vec<Vec<u8>>) -> Receiver<String> {
    let (listener, address) = listen();
    machine.settings.index_url = Some(format!("http://me:secret@{address}/simple"));
    answer(listener, replies)
}

fn listen() -> (TcpListener, SocketAddr) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    (listener, address)
}

fn answer(listener: TcpListener, replies: Vec<Vec<u8>>) -> Receiver<String> {
    let (log, requests) = mpsc::channel();
    thread::spawn(move || {
        let mut silent = Vec::new();
        for (reply, stream) in replies.into_iter().zip(listener.incoming()) {
            let mut stream = stream.unwrap();
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let _ = log.send(lines.take_while(|line| !line.is_empty()).collect());
            let _ = stream.write_all(&reply);
            silent.extend(reply.is_empty().then_some(stream));
        }
        for stream in silent {
            BufReader::new(stream).lines().next();
        }
    });
    requests
}

fn reply(status: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let size = body.as_ref().len();
    let head = format!("HTTP/1.1 {status}\r\nContent-Length: {size}\r\nConnection: close\r\n\r\n");
    [head.as_bytes(), body.as_ref()].concat()
}

fn ok(body: impl AsRef<[u8]>) -> Vec<u8> {
    reply("200 OK", body)
}

fn html_page() -> Vec<u8> {
    ok(format!(
        r#"<a href="x.whl">x</a><a href="../../f/{FILE}#sha256=0">y</a>"#
    ))
}

fn cut(wheel: &[u8]) -> Vec<u8> {
    let whole = ok(wheel);
    whole[..whole.len() - 10].to_vec()
}

#[test]
fn both_forms_of_the_page_lead_to_the_wheel() {
    let json = format!(r#"{{"files": [{{"filename": "{FILE}", "url": "/f/{FILE}"}}]}}"#);
    for page in [html_page(), ok(json)] {
        let mut machine = Machine::new();
        let replies = vec![page, ok(&machine.wheel)];
        let requests = serve(&mut machine, replies);
        machine.assert_fetches();
        let (page, file) = (requests.recv().unwrap(), requests.recv().unwrap());
        assert!(page.starts_with("GET /simple/nvidia-cuda-nvcc/ "), "{page}");
        assert!(file.starts_with(&format!("GET /f/{FILE} ")), "{file}");
        assert!(file.contains("Basic bWU6c2VjcmV0"), "{file}");
    }
}

#[test]
fn links_count_from_where_a_redirect_led() {
    let mut machine = Machine::new();
    let moved = reply("301 Moved\r\nLocation: /a/b/c/", "");
    let replies = vec![moved, html_page(), ok(&machine.wheel)];
    let requests = serve(&mut machine, replies);
    machine.assert_fetches();
    assert!(requests.iter().nth(2).unwrap().starts_with("GET /a/f/"));
}

#[test]
fn passing_faults_are_tried_again() {
    let mut machine = Machine::new();
    let wheel = &machine.wheel;
    let replies = vec![reply("503 Busy", ""), html_page(), cut(wheel), ok(wheel)];
    serve(&mut machine, replies);
    machine.assert_fetches();
}

#[test]
fn a_download_that_is_always_cut_leaves_nothing() {
    let mut machine = Machine::new();
    let cut = cut(&machine.wheel);
    serve(
        &mut machine,
        vec![html_page(), cut.clone(), cut.clone(), cut],
    );
    machine.assert_fails_cleanly("cut short (3 attempts)");
}

#[test]
fn a_silent_server_times_out() {
    let mut machine = Machine::new();
    machine.settings.network_silence = Duration::from_millis(50);
    serve(&mut machine, vec![Vec::new(); 3]);
    machine.assert_fails_cleanly("timed out (3 attempts)");
}

#[test]
fn a_wrong_digest_leaves_nothing() {
    let mut machine = Machine::new();
    serve(&mut machine, vec![html_page(), ok("something else")]);
    machine.assert_fails_cleanly("does not match its pin");
}

#[test]
fn a_refusal_is_final_and_the_login_is_not_shown() {
    let mut machine = Machine::new();
    serve(&mut machine, vec![reply("403 Forbidden", "")]);
    let message = machine.fetch().unwrap_err().to_string();
    assert!(message.ends_with("answered 403 Forbidden"), "{message}");
    assert!(!message.contains("secret"), "{message}");
}

#[test]
fn an_index_without_the_wheel_passes_on_to_pip() {
    for page in [reply("404 Not Found", ""), ok("<a href=x.whl>")] {
        let mut machine = Machine::new();
        serve(&mut machine, vec![page]);
        machine.assert_fails_cleanly("found no pip");
    }
}

#[test]
fn the_folder_comes_first_and_offline_asks_no_index() {
    let mut stocked = Machine::new().stocked();
    let mut offline = Machine::new();
    offline.settings.offline = true;
    let logs = [&mut stocked, &mut offline].map(|machine| serve(machine, vec![html_page()]));
    stocked.assert_fetches();
    offline.assert_fails_cleanly("FATCONF_OFFLINE");
    assert!(logs.iter().all(|log| log.try_recv().is_err()));
}

#[test]
fn a_login_is_decoded_and_follows_a_redirect_to_its_own_server_only() {
    let mut machine = Machine::new();
    let ((index, here), (files, there)) = (listen(), listen());
    machine.settings.index_url = Some(format!("http://me%40x:a%2Fb@{here}/simple/"));
    let moved = |to: String| reply(&format!("302 Found\r\nLocation: {to}"), "");
    let replies = vec![
        moved(format!("http://{here}/a/b/c/")),
        html_page(),
        moved(format!("http://{there}/{FILE}")),
    ];
    let (index, files) = (
        answer(index, replies),
        answer(files, vec![ok(&machine.wheel)]),
    );
    machine.assert_fetches();
    // The base 64 of `me@x:a/b`.
    let with_login = index
        .iter()
        .filter(|asked| asked.contains("Basic bWVAeDphL2I="));
    assert_eq!(with_login.count(), 3);
    assert!(!files.recv().unwrap().contains("Basic"));
}

#[test]
fn links_are_read_as_a_browser_reads_them() {
    for (html, path) in [
        ("<a href='/f/FILE?a=1&#38;b=2'>", "/f/FILE?a=1&b=2"),
        ("<a href='&#x2F;f&#x2F;FILE'>", "/f/FILE"),
        (
            "<base href='/b/'><base href='/no/'><a href='f/FILE'>",
            "/b/f/FILE",
        ),
        ("<!-- <a href='/no/FILE'> --><a href='/f/FILE'>", "/f/FILE"),
        (
            "<script>'<a href=/no/FILE>'</script><a href='/f/FILE'>",
            "/f/FILE",
        ),
        (
            "<a data-requires-python='<4' data-href=no href='/f/FILE'>",
            "/f/FILE",
        ),
        ("<a href='/a b/FILE'>", "/a%20b/FILE"),
        ("<a href='/no/../f/FILE'>", "/f/FILE"),
    ] {
        let mut machine = Machine::new();
        let replies = vec![ok(html.replace("FILE", FILE)), ok(&machine.wheel)];
        let requests = serve(&mut machine, replies);
        machine.assert_fetches();
        let asked = requests.iter().nth(1).unwrap();
        let expected = format!("GET {} ", path.replace("FILE", FILE));
        assert!(asked.starts_with(&expected), "{html}: {asked}");
    }
}

#[test]
fn a_server_that_says_when_to_return_is_obeyed_within_a_limit() {
    let busy = |when: &str| reply(&format!("429 Too Many\r\nRetry-After: {when}"), "");
    let mut machine = Machine::new();
    // A pause this long shows that `Retry-After` is used in its place.
    machine.settings.retry_pause = Duration::from_secs(1 << 30);
    let mut replies = vec![busy("0"), busy("Thu, 01 Jan 2015 00:00:00 GMT"), busy("1")];
    replies.extend([html_page(), ok(&machine.wheel)]);
    serve(&mut machine, replies);
    machine.assert_fetches();

    let mut machine = Machine::new();
    serve(&mut machine, vec![busy("86400")]);
    machine.assert_fails_cleanly("asks to wait 86400 s");
}

#[test]
fn endless_redirects_end() {
    let mut machine = Machine::new();
    serve(
        &mut machine,
        vec![reply("302 Found\r\nLocation: /", ""); 31],
    );
    machine.assert_fails_cleanly("more than 30 redirects");
}

#[test]
fn a_new_wheel_must_have_the_digest_that_the_index_gives() {
    let json =
        r#"{"files": [{"filename": "FILE", "url": "/FILE", "hashes": {"sha256": "DIGEST"}}]}"#;
    for page in ["<a href='FILE#sha256=DIGEST'>", json] {
        let take_in = |digest: &dyn Fn(&Machine) -> String| {
            let mut machine = Machine::new();
            let page = page
                .replace("FILE", FILE)
                .replace("DIGEST", &digest(&machine));
            let replies = vec![ok(page), ok(&machine.wheel)];
            serve(&mut machine, replies);
            let (package, version) = (machine.pin.package.clone(), VERSION.to_owned());
            let pin = machine
                .toolbox()
                .take_in(&WheelSource::Named { package, version });
            assert_eq!(machine.cached_files().is_empty(), pin.is_err());
            pin
        };
        take_in(&|machine| machine.pin.sha256.to_uppercase()).unwrap();
        assert_says(take_in(&|_| "0".repeat(64)), "but the index gives 0000");
    }
}
