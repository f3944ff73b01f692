//! What a stranger's case can make NVIDIA's tools do.

use std::io::Read;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use fatconf_process::{OwnTmp, confinement};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::capped;
use crate::support::{Run, command, write};

const KERNEL: &str = "extern \"C\" __global__ void k(int *p) { *p = 1; }\n";
const PTX: &str = ".version 7.0\n.target sm_80\n.address_size 64\n";

fn repro(folder: &Path, files: Value, steps: Value) -> Command {
    let case = json!({"about": "x", "files": files, "steps": steps, "expect": {}});
    let mut repro = command();
    repro.args(["repro", &write(folder, "case.yaml", case.to_string())]);
    repro
}

fn nvrtc(version: &str, options: &[&str]) -> Value {
    let step = json!({"version": version, "input": "k.cu", "arch": 80, "options": options, "output": "k.cubin"});
    json!([{"nvrtc": step}])
}

fn ptxas(version: &str, options: &[&str]) -> Value {
    let step = json!({"version": version, "input": "k.ptx", "arch": 80, "options": options, "output": "k.cubin"});
    json!([{"ptxas": step}])
}

/// Makes the kernel answer as one without Landlock does.
fn hide_landlock(command: &mut Command) {
    let step = |code: u32, jf, k| libc::sock_filter {
        code: code as u16,
        jt: 0,
        jf,
        k,
    };
    let mut filter = [
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(
            libc::BPF_JMP | libc::BPF_JEQ,
            1,
            libc::SYS_landlock_create_ruleset as u32,
        ),
        step(
            libc::BPF_RET,
            0,
            libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32,
        ),
        step(libc::BPF_RET, 0, libc::SECCOMP_RET_ALLOW),
    ];
    // SAFETY: the closure only makes system calls, on a filter that outlives them.
    unsafe {
        command.pre_exec(move || {
            let program = libc::sock_fprog {
                len: 4,
                filter: filter.as_mut_ptr(),
            };
            libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1_u64, 0_u64, 0_u64, 0_u64);
            match libc::prctl(
                libc::PR_SET_SECCOMP,
                u64::from(libc::SECCOMP_MODE_FILTER),
                &program,
            ) {
                0 => Ok(()),
                _ => Err(std::io::Error::last_os_error()),
            }
        })
    };
}

#[test]
fn without_landlock_a_compiler_needs_trust_and_the_message_says_why() {
    let folder = TempDir::new().unwrap();
    let case = || {
        repro(
            folder.path(),
            json!({"k.cu": KERNEL}),
            nvrtc("13.4.92", &[]),
        )
    };
    let (mut hidden, mut turned_off) = (case(), case());
    hide_landlock(hidden.env_remove("FATCONF_NO_LANDLOCK"));
    turned_off.env("FATCONF_NO_LANDLOCK", "1");
    for (mut command, why) in [
        (hidden, "this system does not enforce Landlock"),
        (turned_off, "FATCONF_NO_LANDLOCK turns Landlock off"),
    ] {
        let run = Run::of(&mut command).exits(2);
        assert!(
            run.stderr.contains(why) && run.stderr.contains("--trust"),
            "{run:?}"
        );
    }
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn without_landlock_tools_still_run() {
    let folder = TempDir::new().unwrap();
    let mut command = repro(
        folder.path(),
        json!({"k.cu": KERNEL}),
        nvrtc("13.4.92", &[]),
    );
    hide_landlock(command.arg("--trust"));
    Run::of(&mut command).exits(0);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_compiler_reads_other_files_only_with_trust() {
    let folder = TempDir::new().unwrap();
    let canary = write(folder.path(), "canary.h", "#error tweet\n");
    for version in ["12.9.86", "13.4.92"] {
        let case =
            |source: &str| repro(folder.path(), json!({"k.cu": source}), nvrtc(version, &[]));
        Run::of(&mut case(KERNEL)).exits(if confinement().is_ok() { 0 } else { 2 });
        for path in [&canary[..], &canary[1..]] {
            let run = Run::of(&mut case(&format!("#include \"{path}\"\n"))).exits(2);
            assert!(!run.stderr.contains("tweet"), "{run:?}");
        }
        let trusted = Run::of(case(&format!("#include \"{canary}\"\n")).arg("--trust"));
        assert!(trusted.exits(2).stderr.contains("tweet"));
    }
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn line_information_describes_other_files_only_with_trust() {
    let folder = TempDir::new().unwrap();
    let canary = write(folder.path(), "canary", "tweet");
    let ptx = format!("{PTX}.file 1 \"{canary}\"\n.entry k() {{ .loc 1 1 1\nret; }}\n");
    let source = format!("#line 1 \"{canary}\"\n{KERNEL}");
    for steps in [
        ptxas("11.8.89", &["-lineinfo"]),
        nvrtc("12.9.86", &["-lineinfo"]),
    ] {
        let mut command = repro(folder.path(), json!({"k.ptx": ptx, "k.cu": source}), steps);
        assert!(Run::of(&mut command).exits(2).stderr.contains("--trust"));
        Run::of(command.arg("--trust")).exits(0);
    }
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn nothing_of_a_case_is_loaded_as_a_library() {
    let folder = TempDir::new().unwrap();
    // The loader gives up on a file that is no library, so a tool that finds one cannot start.
    let mut files = json!({"k.ptx": format!("{PTX}.entry k() {{ ret; }}\n"), "k.cu": KERNEL});
    for name in ["libpthread.so.0", "librt.so.1", "libdl.so.2", "libm.so.6"] {
        files[name] = json!("a canary in place of a library ".repeat(10));
    }
    for steps in [ptxas("12.9.86", &[]), nvrtc("12.9.86", &[])] {
        let mut command = repro(folder.path(), files.clone(), steps);
        command.env("LD_LIBRARY_PATH", "/usr/local/cuda/lib64:");
        Run::of(command.args(confinement().is_err().then_some("--trust"))).exits(0);
    }
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn nvcc_gives_the_same_bytes_while_the_shared_folder_is_held() {
    let cache = fatconf_producers::Settings::from_env().unwrap().cache;
    let needed = [cache.as_path(), env!("CARGO_BIN_EXE_fatconf").as_ref()];
    if !OwnTmp::is_available() || needed.iter().any(|path| path.starts_with("/tmp")) {
        return eprintln!("skipped: the test cannot have a /tmp of its own here");
    }
    let folder = TempDir::new().unwrap();
    let step = json!({"version": "13.4.92", "input": "k.cu", "options": ["-fatbin", "-lineinfo"], "output": "k.fatbin"});
    let mut free = repro(
        folder.path(),
        json!({"k.cu": KERNEL}),
        json!([{"nvcc": step}]),
    );
    free.args(["--trust", "--json"]);
    // In a /tmp of its own, where both names are taken by what nobody can open or remove.
    let script = r#"case=$(cat "$2") && mount -t tmpfs none /tmp && printf %s "$case" >/tmp/case.yaml &&
        mkdir /tmp/fatconf-nvcc && mount -r -t tmpfs none /tmp/fatconf-nvcc &&
        ln -s fatconf-nvcc.lock /tmp/fatconf-nvcc.lock && TMPDIR=/tmp exec "$0" repro /tmp/case.yaml --trust --json"#;
    let mut held = Command::new("unshare");
    held.args(["-Urm", "sh", "-c", script])
        .arg(free.get_program())
        .args(free.get_args());
    let digest = |command| Run::of(command).exits(0).json()["fixtures"][0]["sha256"].clone();
    assert_eq!(digest(&mut held), digest(&mut free));
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn files_that_multiply_meet_the_budget_as_they_are_built() {
    let folder = TempDir::new().unwrap();
    let case = json!({
        "about": "x",
        "matrix": {"n": Vec::from_iter(0..64)},
        "files": {"a": {"zeros": 100_000}, "b": vec![json!({"file": "a"}); 500]},
        "steps": [{"concat": {"parts": "a", "output": "k.bin"}}],
        "class": "unspecified",
        "analyser_refuses": true,
    });
    write(folder.path(), "case.yaml", case.to_string());
    let run = Run::of(&mut capped(1024, folder.path(), &["repro", "case.yaml"])).exits(2);
    assert!(run.stderr.contains("512 MiB for one command"), "{run:?}");
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_fixture_of_too_many_kernels_is_refused_before_it_is_compared() {
    let folder = TempDir::new().unwrap();
    let kernels = json!({"repeat": {"count": 200_000, "text": ".entry k{i}(){ret;}\n"}});
    let steps = json!([{"concat": {"parts": "k.ptx", "output": "o.ptx"}}]);
    repro(folder.path(), json!({"k.ptx": [PTX, kernels]}), steps);
    for arguments in [
        &["repro", "case.yaml", "--trust"][..],
        &["corpus", "add", "case.yaml", "--corpus", "new"],
    ] {
        let run = Run::of(&mut capped(1024, folder.path(), arguments)).exits(2);
        assert!(run.stderr.contains("65536 objects and kernels"), "{run:?}");
    }
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn cuobjdump_cannot_fill_the_disk_with_a_payload() {
    let folder = TempDir::new().unwrap();
    let step = json!({"version": "13.4.92", "options": ["-compress-all"], "add": [{"ptx": "k.ptx", "arch": 80}], "output": "k.fatbin"});
    let files = json!({"k.ptx": format!("{PTX}.entry k() {{ ret; }}\n")});
    Run::of(
        repro(folder.path(), files, json!([{"nvfatbin": step}]))
            .arg("-o")
            .arg(folder.path()),
    )
    .exits(0);

    // The container's and the entry's headers, around a payload of 300 MiB.
    let mut bomb = std::fs::read(folder.path().join("case/k.fatbin")).unwrap()[..0x60].to_vec();
    let text = PTX.as_bytes().chain(std::io::repeat(b' ').take(300 << 20));
    let packed = zstd::encode_all(text, 1).unwrap();
    let padded = packed.len().next_multiple_of(8);
    for (at, number) in [
        (8, 0x50 + padded),
        (0x18, padded),
        (0x20, packed.len()),
        (0x48, PTX.len() + (300 << 20)),
    ] {
        bomb[at..at + 4].copy_from_slice(&(number as u32).to_le_bytes());
    }
    bomb.extend(packed);
    bomb.resize(0x60 + padded, 0);
    write(folder.path(), "bomb.fatbin", bomb);
    let arguments = [
        "corpus",
        "add",
        "bomb.fatbin",
        "--origin",
        "x",
        "--corpus",
        "new",
    ];
    let run = Run::of(&mut capped(1024, folder.path(), &arguments)).exits(2);
    assert!(run.stderr.contains("bytes in one file"), "{run:?}");
}
