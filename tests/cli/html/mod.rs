//! The HTML page.
#![cfg(unix)]

mod browser;

use std::fs;
use std::path::{Path, PathBuf};

use fatconf::suite::corpus::Corpus;
use fatconf::suite::html::Page;
use fatconf::suite::run::{Results, Run};
use fatconf::suite::subject::Subject;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{fatconf, root, write};
use browser::{Browser, Key};

/// Text that would end an element, start others, and stand in for the page's own placeholders.
const MARKUP: &str = "</script><img src=x onerror=document.body.remove()><!-- &amp; /* SCRIPT */";
const CASES: [&str; 2] = ["parameters/packed", "target/synonym"];

/// A corpus of two cases with markup in them, and a subject that answers with markup.
struct Setting {
    folder: TempDir,
    subject: String,
}

impl Setting {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        copy_cases(&folder.path().join("corpus"));
        let answer = json!({"objects": [{"compression": "lz4", "target": MARKUP}]});
        let answer = write(folder.path(), "<b>.json", answer.to_string());
        let subject = format!("sh -c 'cat \"$0\"' '{answer}' {{}}");
        Self { folder, subject }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn corpus(&self) -> Corpus {
        Corpus::open(&self.path("corpus")).unwrap()
    }

    fn results(&self, subject: Subject) -> Results {
        Run::new(subject).on(&self.corpus()).unwrap()
    }

    /// The page that `fatconf run` writes for the subject.
    fn page_of_run(&self) -> PathBuf {
        let [corpus, page] = ["corpus", "page.html"].map(|it| self.path(it).display().to_string());
        let subject = &self.subject;
        fatconf([
            "run",
            "--corpus",
            &corpus,
            "--subject",
            subject,
            "--html",
            &page,
        ])
        .exits(1);
        page.into()
    }

    /// A page on which the subject, as "liar", stands beside the analyser.
    fn page_of_two(&self) -> PathBuf {
        let ours = self.results(Subject::analyser());
        let theirs = self.results(Subject::command(&self.subject).unwrap());
        let page = Page::new("Two").with_subject("ours", &ours);
        let page = page.with_subject("liar", &theirs).render(&self.corpus());
        write(self.folder.path(), "two.html", page.unwrap()).into()
    }
}

fn copy_cases(to: &Path) {
    let from = root().join("corpus");
    for case in CASES {
        for folder in ["fixtures", "recordings"].map(|kind| Path::new(kind).join(case)) {
            fs::create_dir_all(to.join(&folder)).unwrap();
            for file in fs::read_dir(from.join(&folder)).unwrap().flatten() {
                fs::copy(file.path(), to.join(&folder).join(file.file_name())).unwrap();
            }
        }
        let file = format!("cases/{case}.yaml");
        let text = fs::read_to_string(from.join(&file)).unwrap();
        let tag = case.split('/').next().unwrap();
        let lines = text.lines().map(|line| match line.split_once(':') {
            Some(("origin", _)) => format!("origin: {}\n", json!(format!("{MARKUP}\u{202e}"))),
            Some(("tags", _)) => format!("tags: [{tag}]\n"),
            _ => format!("{line}\n"),
        });
        fs::create_dir_all(to.join("cases").join(tag)).unwrap();
        fs::write(to.join(file), String::from_iter(lines)).unwrap();
    }
    fs::copy(from.join("lock.json"), to.join("lock.json")).unwrap();
}

#[test]
fn text_from_cases_and_subjects_stays_inside_the_data() {
    let setting = Setting::new();
    let page = fs::read_to_string(setting.page_of_run()).unwrap();
    let (before, data) = page.split_once(r#"type="application/json">"#).unwrap();
    let (data, after) = data.split_once('<').unwrap();
    assert!(!before.contains("<img") && !after.contains("<img"));
    assert!(!page.contains("://"), "the page refers to nothing outside");

    let data: Value = serde_json::from_str(data).unwrap();
    assert_eq!(data["fixtures"].as_array().unwrap().len(), 5);
    assert_eq!(
        data["fixtures"][0]["origin"],
        format!("{MARKUP}\\u{{202e}}")
    );
    let subject = &data["subjects"][0];
    assert_eq!(subject["name"], setting.subject);
    let target = json!(["objects.0.target", "\"sm_80\"", json!(MARKUP).to_string()]);
    let differences = subject["results"][0]["differences"].as_array().unwrap();
    assert!(differences.contains(&target), "{differences:?}");
}

#[test]
fn results_of_another_corpus_are_refused() {
    let setting = Setting::new();
    let mut results = setting.results(Subject::analyser());
    results.fixtures[0].id = "no/such/fixture".to_owned();
    let error = Page::of_run(&results)
        .render(&setting.corpus())
        .unwrap_err();
    assert!(error.to_string().contains("this corpus lacks"), "{error}");
}

#[test]
#[ignore = "needs a browser"]
fn causes_come_first_and_open_their_fixtures_and_the_manual() {
    let setting = Setting::new();
    let mut browser = Browser::open(&setting.page_of_run());
    assert!(browser.texts("#matrix tbody tr").is_empty());
    let causes = browser.texts(".cause > p:first-child");
    assert_eq!(
        causes,
        ["target is wrong in all 5 fixtures where that can show"]
    );

    browser.click(".cause .links span:first-child button");
    assert_eq!(browser.texts("#cell .fixture > summary").len(), 5);
    browser.click("#close");
    browser.click(".cause .links span:last-child button");
    assert_eq!(browser.texts("#cell-title"), ["docs/report.md#fields"]);
    assert!(
        browser
            .texts("#cell .manual")
            .concat()
            .contains("payload_target")
    );
    assert_eq!(browser.complaints(), Vec::<&Value>::new());
}

#[test]
#[ignore = "needs a browser"]
fn a_cell_opens_the_recipe_the_differences_and_the_command_as_text() {
    let setting = Setting::new();
    let mut browser = Browser::open(&setting.page_of_run());
    browser.click("#table summary");
    assert_eq!(
        browser.texts("#matrix thead th"),
        ["Feature", &setting.subject]
    );
    assert!(browser.texts("#cell").is_empty());

    browser.click("#matrix tbody tr:first-child button");
    assert_eq!(browser.texts("#cell .fixture > summary").len(), 3);
    browser.click("#cell .fixture:last-child summary");
    let differences = browser.texts("#cell .fixture:last-child .differences tbody tr");
    let target = format!("objects.0.target \"sm_80\" \"{MARKUP}\"");
    assert!(differences.contains(&target), "{differences:?}");
    let fixture = browser.texts("#cell .fixture:last-child").concat();
    for part in [
        "objects.0.compression \"zstd\" \"lz4\"",
        "fatconf run parameters/packed/zstd --corpus",
        ".visible .entry k(",
        "-compress-mode=size",
        &format!("valid · parameters · {MARKUP}"),
    ] {
        assert!(fixture.contains(part), "{part} is not in {fixture}");
    }
    assert_eq!(
        browser.evaluate("document.querySelector('img, b')"),
        Value::Null
    );

    browser.click("#close");
    assert!(browser.texts("#cell").is_empty());
    assert_eq!(browser.complaints(), Vec::<&Value>::new());
}

#[test]
#[ignore = "needs a browser"]
fn filters_narrow_the_tables_and_survive_a_reload() {
    let setting = Setting::new();
    let mut browser = Browser::open(&setting.page_of_two());
    let rows = |browser: &mut Browser| browser.texts("#matrix tbody tr");
    let all = [
        "parameters 3 ✓ 3 pass ✗ 3 wrong",
        "target 2 ✓ 2 pass ✗ 2 wrong",
    ];
    browser.click("#table summary");
    assert_eq!(rows(&mut browser), all);

    browser.click("#subjects label:first-of-type input");
    browser.click("#search");
    browser.type_text("packed OBJECTS.0.compression");
    for _ in 0..2 {
        assert_eq!(rows(&mut browser), ["parameters 2 ✗ 2 wrong"]);
        assert_eq!(browser.texts("#totals tbody tr"), ["liar 0 2 0 0 0 0 0"]);
        assert_eq!(browser.texts("#status"), ["2 of 5 fixtures"]);
        browser.reload();
    }

    browser.click("#clear");
    assert_eq!(rows(&mut browser), all);
    assert_eq!(browser.complaints(), Vec::<&Value>::new());
}

#[test]
#[ignore = "needs a browser"]
fn the_keyboard_reaches_the_filters_and_every_cell() {
    use Key::*;
    let setting = Setting::new();
    let mut browser = Browser::open(&setting.page_of_two());
    browser.evaluate("[...document.querySelectorAll('#causes button')].pop().focus()");
    let mut press = |keys: &[Key], selector| {
        keys.iter().for_each(|&key| browser.press(key));
        browser.texts(selector)
    };
    // From the last cause to Search, Class, then Result, whose second choice is any failure.
    let failures = press(&[Tab, Tab, Tab, ArrowDown], "#totals tbody tr");
    assert_eq!(failures, ["ours 0 0 0 0 0 0 0", "liar 0 5 0 0 0 0 0"]);
    // On to Rows, whose second choice is cases, and then to Clear.
    let cases = press(&[Tab, ArrowDown], "#matrix tbody th");
    assert_eq!(cases, ["parameters/packed 3", "target/synonym 2"]);
    assert_eq!(press(&[Tab, Enter], "#matrix button").len(), 4);
    // Two subjects, the totals, the heading of the features, and their first cell.
    press(&[Tab, Tab, Tab, Tab, Tab, ArrowRight, ArrowDown], "body");
    assert_eq!(press(&[Enter], "#cell-title"), ["liar · target"]);
    assert_eq!(press(&[Escape], "#cell, #matrix :focus"), ["✗ 2 wrong"]);
}
