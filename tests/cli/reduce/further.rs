//! Below one payload: functions of a cubin, statements of a source, and a case of new PTX. Also
//! long lists of members, and large inputs.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use super::*;

const SECRET: &str = "\
.version 8.8
.target sm_90
.address_size 64
.visible .entry secret_first(.param .u32 a) { ret; }
.visible .entry secret_large(.param .u64 .ptr .global .align 8 secret_a, .param .align 8 .b8 secret_b[9000]) .reqntid 64, 2 { ret; }
.visible .entry secret_last() { bar.sync 2; ret; }
";

fn zip_of(members: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        let stored =
            SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        zip.start_file(name, stored).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn module(name: &str) -> (String, Vec<u8>) {
    let text = format!(".version 8.0\n.target sm_80\n.entry {name}() {{ ret; }}\n");
    (format!("{name}.ptx"), text.into_bytes())
}

fn stage<'a>(json: &'a Value, name: &str) -> &'a str {
    let step = json["steps"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["stage"] == name);
    step.unwrap_or_else(|| panic!("{json}"))["kept"]
        .as_str()
        .unwrap()
}

#[test]
fn a_long_list_of_members_is_halved() {
    let scratch = Scratch::with(zip_of(
        (1000..1500).map(|number| module(&format!("k{number}"))),
    ));
    let json = scratch
        .reduce(&["--command", "grep -q k1499 {}", "--json"])
        .exits(0)
        .json();
    assert_eq!(stage(&json, "member"), "k1499.ptx");
    assert!(json["trials"].as_u64().unwrap() < 30, "{json}");
}

#[test]
fn two_members_that_fail_only_together_are_both_kept() {
    let scratch = Scratch::with(zip_of(["ka", "kb", "kc"].map(module)));
    let both = r#"sh -c 'grep -q "y ka(" "$0" && grep -q "y kc(" "$0"' {}"#;
    let json = scratch
        .reduce(&["--command", both, "--json", "-o", "out"])
        .exits(0)
        .json();
    assert_eq!(stage(&json, "member"), "2 of 3 members");
    assert_eq!(
        scratch.inspect("out")["objects"].as_array().unwrap().len(),
        2
    );
}

#[test]
fn a_subject_is_never_given_a_large_input_whole() {
    let members = [
        ("filler".to_owned(), vec![b'x'; 17 << 20]),
        ("k.fatbin".to_owned(), three_containers()),
    ];
    let scratch = Scratch::with(zip_of(members));
    let subject = reader("s/lz4/none/").replacen("'", r#"'wc -c < "$1" >> sizes; "#, 1);
    scratch
        .reduce(&["--subject", &subject, "-o", "out"])
        .exits(0);
    assert_eq!(scratch.inspect("out")["objects"][0]["compression"], "lz4");
    let sizes = String::from_utf8(scratch.read("sizes")).unwrap();
    assert!(sizes.lines().all(|size| size.trim().len() < 7), "{sizes}");
}

#[test]
fn a_cubin_is_cut_to_the_kernel_that_matters_with_its_facts_unchanged() {
    let scratch = Scratch::with(read("cubin/patched-code/original"));
    let before = scratch.inspect("input")["objects"][0]["kernels"].clone();
    for kernel in before.as_array().unwrap() {
        let command = format!("grep -q {} {{}}", kernel["name"]);
        scratch
            .reduce(&["--command", &command, "-o", "out"])
            .exits(0);
        assert_eq!(
            scratch.inspect("out")["objects"][0]["kernels"],
            json!([kernel])
        );
    }
}

#[test]
fn a_body_that_matters_is_cut_to_its_statement() {
    let body = "add.u32 r, r, 1;\n".repeat(200);
    let scratch = Scratch::with(PTX.replace(
        "third() {",
        &format!("third() {{\n{body}wanted_here;\n{body}"),
    ));
    scratch
        .reduce(&["--command", "grep -q wanted_here {}", "-o", "out"])
        .exits(0);
    let text = String::from_utf8(scratch.read("out")).unwrap();
    assert!(
        text.lines().count() < 8 && !text.contains("add.u32"),
        "{text}"
    );
}

#[test]
fn a_command_gets_a_cuda_source_itself() {
    let scratch = Scratch::with(
        "#include <a.h>\r\n__global__ void a() {}\r\n__global__ void b(int n, int wanted) { n++; }\r\n",
    );
    scratch.reduce(&["--command", "grep -q wanted {}"]).exits(0);
    assert_eq!(
        scratch.read("input.reduced.cu"),
        b"__global__ void b(int wanted) { }\n"
    );
}

/// A folder whose `input` is what `repro` builds from this PTX.
fn built(ptx: &str, options: &str, file: &str) -> Scratch {
    let scratch = Scratch::with(ptx);
    let line = format!("repro input -o kept {options}");
    Run::of(command().current_dir(&scratch.0).args(line.split(' '))).exits(0);
    write(
        scratch.0.path(),
        "input",
        scratch.read(&format!("kept/input/{file}")),
    );
    scratch
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn cuobjdump_reads_a_cut_cubin_as_the_analyser_does() {
    for options in [
        "--ptxas 12.9",
        "--arch sm_100",
        "--option -c",
        "--option -g --arch sm_120",
    ] {
        let scratch = built(SECRET, options, "k.cubin");
        let json = scratch
            .reduce(&[
                "--command",
                "grep -q secret_large {}",
                "-o",
                "out",
                "--json",
            ])
            .exits(0)
            .json();
        assert_eq!(stage(&json, "functions"), "1 of 3 functions");
        Run::of(command().current_dir(&scratch.0).args(["check", "out"])).exits(0);
    }
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_saved_case_shows_the_failure_and_none_of_the_names() {
    let v2 = "s/v2/v1/";
    for (edit, options, file, wanted) in [
        (v2, "--ptxas 12.9", "k.cubin", "\"12.9.86\""),
        (v2, "--arch sm_100", "k.cubin", "[9000]"),
        (
            "s/lz4/none/",
            "--ptxas 13.4 --codec lz4",
            "k.fatbin",
            "compression: lz4",
        ),
        (
            r"s/\(required_threads.: *\)\[/\1[7,/",
            "--ptxas 13.4",
            "k.cubin",
            "k() .reqntid 64, 2, 1",
        ),
        (
            r"s/\(barriers.: *\)3/\14/",
            "--ptxas 13.4",
            "k.cubin",
            "bar.sync 2",
        ),
    ] {
        let (scratch, subject) = (built(SECRET, options, file), reader(edit));
        scratch
            .reduce(&["--subject", &subject, "--save", "c.yaml"])
            .exits(0);
        let case = String::from_utf8(scratch.read("c.yaml")).unwrap();
        assert!(
            case.contains(wanted) && !case.contains("secret") && case.lines().count() < 30,
            "{case}"
        );
        let repro = |more: &[&str]| {
            Run::of(
                command()
                    .current_dir(&scratch.0)
                    .args(["repro", "c.yaml"])
                    .args(more),
            )
        };
        repro(&[]).exits(0);
        repro(&["--subject", &subject]).exits(1);
    }
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_failure_that_needs_a_name_keeps_the_smallest_binary() {
    let scratch = built(SECRET, "--ptxas 13.4", "k.cubin");
    let run = scratch
        .reduce(&["--subject", &reader("s/secret_last/x/"), "--save", "c.yaml"])
        .exits(1);
    assert!(run.stdout.contains("does not survive"), "{}", run.stdout);
    assert!(!scratch.0.path().join("c.yaml").exists());
    assert_eq!(
        scratch.inspect("input.reduced.cubin")["objects"][0]["kernels"][0]["name"],
        "secret_last"
    );
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_subject_gets_what_a_cuda_source_compiles_to() {
    let scratch = Scratch::with(
        "struct Large { int n; char bytes[5000]; };\n__device__ int twice(int a) { return 2 * a; }\n\
         __global__ void small(int *x) { *x = 1; }\n__global__ void large(int *x, Large l) { *x = twice(l.n); }\n",
    );
    scratch
        .reduce(&["--subject", &reader("s/v2/v1/"), "--trust", "-o", "out"])
        .exits(0);
    assert_eq!(
        scratch.read("out"),
        b"struct Large { char bytes[5000]; };\n__global__ void large(Large l) { }\n"
    );
}
