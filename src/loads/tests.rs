use serde_json::json;

use super::*;
use crate::report::{
    Code, CodeVersion, Completeness, Compression, Cubin, ElfType, Entry, EntryHeader, Kernel,
    Limitation, Object, Ptx, TargetConsistency,
};

/// An entry of container 0 with one kernel, from words such as `cubin sm_80 12.9 zstd`: the kind,
/// the target, the toolkit or PTX version, and the codec if there is one.
fn entry(words: &str) -> Object {
    let words: Vec<_> = words.split(' ').collect();
    let kind = serde_json::from_value(json!(words[0])).unwrap();
    let target = words[1].parse().ok();
    let (major, minor) = words[2].split_once('.').unwrap();
    let version = CodeVersion::new(major.parse().unwrap(), minor.parse().unwrap());
    let codec = words.get(3).unwrap_or(&"none");
    Object {
        entry: Entry {
            kind,
            location: Location {
                members: Vec::new(),
                section: None,
                declared: true,
                container: Some(0),
                group_member: None,
                offset: 16,
            },
            compression: serde_json::from_value::<Compression>(json!(codec)).unwrap(),
            target,
            stored_bytes: 64,
            unpacked_bytes: None,
            header: Some(header(version)),
        },
        payload_target: target,
        target_consistency: TargetConsistency::Consistent,
        inspection: Completeness::Complete,
        limitations: Vec::new(),
        sha256: None,
        cubin: (kind == Kind::Cubin).then(|| cubin(version)),
        ptx: (kind == Kind::Ptx).then(|| Ptx {
            version: Some(version),
            ..Ptx::default()
        }),
        kernels: Some(vec![Kernel {
            name: "k".to_owned(),
            ..Kernel::default()
        }]),
        functions: Some(Vec::new()),
        tile_ir: None,
        undefined: None,
        non_ascii: None,
    }
}

fn header(code_version: CodeVersion) -> EntryHeader {
    EntryHeader {
        code_version,
        identifier: None,
        options: None,
        host: None,
        address_bits: 64,
        debug: false,
        cuda: false,
        opencl: false,
        obfuscated: false,
        mercury: false,
    }
}

fn cubin(toolkit: CodeVersion) -> Cubin {
    Cubin {
        abi: 7,
        elf_bits: 64,
        elf_type: Some(ElfType::Executable),
        virtual_architecture: None,
        toolkit: Some(toolkit),
        tool_options: None,
        mercury: false,
        global_bytes: 0,
        constant_banks: Vec::new(),
        attribute_ids: Vec::new(),
        unknown_records: Vec::new(),
    }
}

fn in_container(index: u64, mut object: Object) -> Object {
    object.entry.location.container = Some(index);
    object.entry.location.offset = 16 + 1000 * index;
    object
}

fn modules(objects: &[Object], limitations: &[Limitation]) -> Modules {
    Modules::of_objects(objects, limitations)
}

fn parse_question(question: &str) -> (Gpu, Option<Driver>) {
    let mut words = question.split(' ');
    let gpu = words.next().unwrap().parse().unwrap();
    (gpu, words.next().map(|driver| driver.parse().unwrap()))
}

/// The verdict and error for a question such as `8.6` or `8.6 550`.
fn answer(modules: &Modules, question: &str) -> String {
    let (gpu, driver) = parse_question(question);
    let Outcome { verdict, error, .. } = modules.predict(gpu, driver).outcome;
    match error {
        Some(error) => format!("{verdict} {}", u16::from(error)),
        None => verdict.to_string(),
    }
}

#[track_caller]
fn check(entries: &str, answers: &[(&str, &str)]) {
    let objects: Vec<_> = entries.split(", ").map(entry).collect();
    let modules = modules(&objects, &[]);
    for (question, expected) in answers {
        let answer = answer(&modules, question);
        assert_eq!(answer, *expected, "{entries} on {question}");
    }
}

const NO_IMAGE: &str = "fails 209";

#[test]
fn a_plain_cubin_runs_on_later_minors_of_its_major() {
    let answers = [("8.6", "cubin"), ("8.9", "cubin")];
    check("cubin sm_86 12.9", &answers);
    let answers = [("8.0", NO_IMAGE), ("9.0", NO_IMAGE), ("7.5", NO_IMAGE)];
    check("cubin sm_86 12.9", &answers);
}

#[test]
fn plain_ptx_runs_on_every_later_gpu() {
    let answers = [("7.5", NO_IMAGE), ("8.7", "jit"), ("12.1", "jit")];
    check("ptx compute_80 7.0", &answers);
}

#[test]
fn suffixes_narrow_cubins_and_ptx_alike() {
    for (kind, version, loads) in [("cubin", "12.9", "cubin"), ("ptx", "8.8", "jit")] {
        let one = |target| format!("{kind} {target} {version}");
        check(&one("sm_120a"), &[("12.0", loads), ("12.1", NO_IMAGE)]);
        check(&one("sm_120f"), &[("12.1", loads), ("12.5", "unknown")]);
        check(&one("sm_103f"), &[("10.0", NO_IMAGE), ("10.7", loads)]);
        for outsider in ["10.1", "11.0", "12.0"] {
            check(&one("sm_100f"), &[(outsider, NO_IMAGE)]);
        }
    }
}

#[test]
fn integrated_gpus_are_promised_their_own_cubins_only() {
    check("cubin sm_80 12.9", &[("8.7", NO_IMAGE), ("8.8", "unknown")]);
    check("cubin sm_80 12.9, ptx sm_80 8.0", &[("8.7", "jit")]);
    check("cubin sm_87 12.9", &[("8.7", "cubin"), ("8.9", "unknown")]);
    check("cubin sm_120 12.9", &[("12.1", "cubin")]);
}

#[test]
fn sm_101_is_sm_110_for_ptx_but_unconfirmed_for_cubins() {
    check("ptx sm_101a 8.8", &[("11.0", "jit"), ("10.3", NO_IMAGE)]);
    check("cubin sm_101 12.9", &[("11.0", "unknown")]);
    check(
        "cubin sm_100 12.9, cubin sm_120 12.9",
        &[("11.0", NO_IMAGE)],
    );
}

#[test]
fn ptx_needs_the_driver_of_its_version() {
    let too_new = "fails 222";
    check("ptx sm_86 8.8", &[("8.6 550", too_new), ("8.6 575", "jit")]);
    check("ptx sm_86 8.5", &[("8.6 550", too_new), ("8.6 555", "jit")]);
    let builds = [("8.6 550.40.07", "unknown"), ("8.6 550.54.14", "jit")];
    check("ptx sm_86 8.4", &builds);
    check(
        "ptx sm_86 9.9",
        &[("8.6 620", too_new), ("8.6 700", "unknown")],
    );
    check(
        "ptx sm_70 6.0",
        &[("7.0 418", "unknown"), ("7.0 450", "jit")],
    );
    let with_cubin = [("8.0 580", "cubin"), ("12.1 580", too_new)];
    check("cubin sm_80 13.3, ptx sm_80 9.3", &with_cubin);
}

#[test]
fn a_cubin_needs_a_driver_of_its_major_release() {
    check(
        "cubin sm_80 12.9",
        &[("8.0 525", "cubin"), ("8.0 520", "fails")],
    );
    check(
        "cubin sm_80 13.4",
        &[("8.0 580", "cubin"), ("8.0 575", "fails")],
    );
    check("cubin sm_80 11.0", &[("8.0 450.51.05", "cubin")]);
    check("cubin sm_80 11.8", &[("8.0 450.51.05", "fails")]);
}

#[test]
fn zstd_needs_driver_550() {
    let answers = [("8.0 535", "fails 200"), ("8.0 550", "cubin")];
    check("cubin sm_80 12.9 zstd", &answers);
    check("cubin sm_80 12.9 lz4", &[("8.0 535", "cubin")]);
    let mixed = "cubin sm_80 12.9, ptx sm_80 8.0 zstd";
    check(mixed, &[("8.0 535", "unknown")]);
}

#[test]
fn what_no_source_settles_is_unknown() {
    check(
        "ptx sm_80 7.0",
        &[("12.0 550", "unknown"), ("13.0", "unknown")],
    );
    check("lto_ir sm_80 1.67", &[("8.0", "unknown")]);
    check("lto_ir sm_80 1.67, cubin sm_80 12.9", &[("8.0", "cubin")]);
    check("relocatable_ptx sm_80 8.0", &[("8.0", "unknown")]);
    check("ptx sm_70 7.0, ptx sm_80 8.8", &[("8.6 550", "unknown")]);
    assert_eq!(answer(&modules(&[], &[]), "8.0"), "unknown");
}

#[test]
fn the_nearest_cubin_is_chosen_and_then_the_last_ptx() {
    let entries = "ptx sm_86 8.0, cubin sm_80 12.9, cubin sm_86 12.9, cubin sm_86 12.9, \
                   ptx sm_86 8.0, ptx sm_80 8.0";
    let objects: Vec<_> = entries.split(", ").map(entry).collect();
    let modules = modules(&objects, &[]);
    let chosen = |gpu: &str| modules.predict(gpu.parse().unwrap(), None).modules[0].chosen;
    let indices = ["8.0", "8.9", "9.0"].map(|gpu| chosen(gpu).unwrap().index);
    assert_eq!(indices, [1, 2, 4]);
}

#[test]
fn a_conflict_matters_wherever_either_target_suits() {
    let mut object = entry("cubin sm_90 12.9");
    object.payload_target = "sm_80".parse().ok();
    object.target_consistency = TargetConsistency::Conflict;
    object.limitations = vec![Limitation::new(Code::TargetConflict, 16, "they differ")];
    let beside_ptx = modules(&[object.clone(), entry("ptx sm_75 8.0")], &[]);
    let answers = ["8.0", "7.5"].map(|gpu| answer(&beside_ptx, gpu));
    assert_eq!(answers, ["unknown", "jit"]);
    let modules = modules(&[object], &[]);
    let answers = ["9.0", "8.0", "7.5"].map(|gpu| answer(&modules, gpu));
    assert_eq!(answers, ["unknown", "unknown", NO_IMAGE]);
}

#[test]
fn damage_makes_its_own_container_unknown() {
    let objects = [0, 1].map(|index| in_container(index, entry("cubin sm_80 12.9")));
    let cut = Limitation::new(Code::Truncated, 1500, "cut short");
    let modules = modules(&objects, &[cut]);
    let prediction = modules.predict("9.0".parse().unwrap(), None);
    let verdicts: Vec<_> = prediction
        .modules
        .iter()
        .map(|m| m.outcome.verdict)
        .collect();
    assert_eq!(verdicts, [LoadVerdict::Fails, LoadVerdict::Unknown]);
}

#[test]
fn an_unreadable_member_may_hide_a_module() {
    let lost = Limitation::new(Code::UnreadableMember, 100, "bad checksum");
    let modules = modules(&[entry("cubin sm_80 12.9")], &[lost]);
    assert_eq!(answer(&modules, "8.0"), "unknown");
    assert_eq!(answer(&modules, "9.0"), NO_IMAGE);
}

#[test]
fn the_empty_cubin_that_nvcc_adds_is_judged_only_when_alone() {
    let mut stub = entry("cubin sm_80 12.9");
    stub.kernels = Some(Vec::new());
    let program = modules(
        &[stub.clone(), in_container(1, entry("ptx sm_80 8.0"))],
        &[],
    );
    assert_eq!(
        (answer(&program, "9.0"), program.skipped()),
        ("jit".into(), 1)
    );
    assert_eq!(answer(&modules(&[stub], &[]), "9.0"), NO_IMAGE);
}

#[test]
fn relocatable_code_counts_through_the_linkers_output() {
    let relocatable = ["cubin sm_80 12.9", "ptx sm_80 8.0"].map(|words| {
        let mut object = in_container(1, entry(words));
        object.entry.location.section = Some("__nv_relfatbin".to_owned());
        object
    });
    assert_eq!(answer(&modules(&relocatable, &[]), "8.0"), "unknown");

    let linked = modules(
        &[&[entry("cubin sm_80 12.9")], &relocatable[..]].concat(),
        &[],
    );
    let answers = ["8.0", "9.0", "7.5"].map(|gpu| answer(&linked, gpu));
    assert_eq!(answers, ["cubin", "unknown", NO_IMAGE]);
}

/// The remedy for a question such as `8.6 550`.
fn remedy(entries: &str, question: &str) -> String {
    let objects: Vec<_> = entries.split(", ").map(entry).collect();
    let (gpu, driver) = parse_question(question);
    let modules = modules(&objects, &[]);
    let remedy = modules.predict(gpu, driver).modules[0].remedy.clone();
    remedy.unwrap_or_default()
}

#[test]
fn a_remedy_is_one_that_this_driver_and_gpu_would_take() {
    let add_86 = "-gencode arch=compute_86,code=sm_86";
    for (entries, question, expected) in [
        (
            "ptx sm_80 8.8",
            "8.6 550",
            &*format!("update the driver to 575.51.03 or later, or add a cubin with {add_86}"),
        ),
        // A cubin from CUDA 13 would be refused in turn, and so would this one without zstd.
        (
            "ptx sm_80 9.0",
            "8.6 550",
            "update the driver to 580.65.06 or later, or rebuild with CUDA 12.4",
        ),
        (
            "cubin sm_80 13.0 zstd",
            "8.6 535",
            "update the driver to 580 or later, or rebuild with CUDA 12.2",
        ),
        (
            "cubin sm_90 13.0",
            "8.6 550",
            &format!("rebuild with {add_86} added, using CUDA 11.1 to 12.9"),
        ),
        (
            "cubin sm_90 12.4",
            "8.6 550",
            &format!("rebuild with {add_86} added"),
        ),
        // No driver of these GPUs knows that ISA, or that codec.
        ("ptx sm_61 9.3", "6.1 550", "rebuild with CUDA 12.4"),
        ("ptx sm_61 9.3", "6.1", "rebuild with CUDA 12.9"),
        (
            "cubin sm_35 11.4 zstd",
            "3.5 470",
            "pack with --compress-mode=speed or none",
        ),
        ("cubin sm_61 12.9", "6.1 595", "use a driver of branch 580"),
    ] {
        assert_eq!(
            remedy(entries, question),
            expected,
            "{entries} on {question}"
        );
    }
}

#[test]
fn the_oldest_driver_loads_the_code_and_has_the_gpu() {
    for words in [
        "ptx sm_35 7.4",
        "ptx sm_35 8.0",
        "ptx sm_52 8.8",
        "ptx sm_52 9.3",
        "cubin sm_80 13.0 zstd",
    ] {
        let modules = modules(&[entry(words)], &[]);
        for gpu in Gpu::known() {
            let Some(oldest) = modules.predict(gpu, None).outcome.oldest_driver else {
                continue;
            };
            let verdict = modules.predict(gpu, Some(oldest)).outcome.verdict;
            assert!(verdict < LoadVerdict::Unknown, "{words} on {gpu}, {oldest}");
        }
    }
}

#[test]
fn support_is_none_where_only_variables_load() {
    let mut variables = in_container(1, entry("ptx sm_75 8.0"));
    variables.kernels = Some(Vec::new());
    let modules = modules(&[entry("cubin sm_80 12.9"), variables], &[]);
    let support = |gpu: &str| modules.predict(gpu.parse().unwrap(), None).support();
    let expected = [Support::All, Support::None, Support::Unknown];
    assert_eq!(["8.0", "9.0", "8.8"].map(support), expected);
}

#[test]
fn gpus_are_read_in_each_spelling() {
    for text in ["8.6", "86", "sm_86", "SM_86", "compute_86", " 8.6"] {
        assert_eq!(text.parse::<Gpu>().unwrap().to_string(), "8.6");
    }
    for text in [
        "", "8", "12", "8.", "8.10", ".86", "8.6.1", "8.é", "a100", "-86",
    ] {
        assert!(text.parse::<Gpu>().is_err(), "{text}");
    }
    let from_numbers: Vec<Gpu> = serde_json::from_value(json!([9.0, 90, "9.0a"])).unwrap();
    assert_eq!(json!(from_numbers), json!(["9.0", "9.0", "9.0"]));
}

#[test]
fn drivers_are_read_as_versions_or_cuda_releases() {
    for (text, shown) in [("R550", "550"), ("575.51.03", "575.51.03")] {
        assert_eq!(text.parse::<Driver>().unwrap().to_string(), shown);
    }
    for text in ["", "12.4", "550.", "550.1.2.3", "new"] {
        assert!(text.parse::<Driver>().is_err(), "{text}");
    }
    assert_eq!(Driver::for_cuda("12.4"), "550".parse());
    assert!(Driver::for_cuda("12.10").is_err());
    assert!(serde_json::from_value::<Driver>(json!(550.40)).is_err());
}

#[test]
fn the_releases_ascend() {
    let releases = tables::RELEASES;
    assert!(releases.is_sorted_by(|a, b| a.cuda < b.cuda && a.ptx <= b.ptx && a.driver < b.driver));
}
