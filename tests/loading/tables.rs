//! Small modules at the edges of each table.

use fatconf::loads::{Gpu, LoadError, LoadVerdict, predict};

use super::{Module, Ptxas, Question, assert_agreement, releases};

const KERNEL: &str = ".entry k { ret; }";

fn module(version: &str, target: &str, rest: &str) -> Module {
    let text = format!(".version {version}\n.target {target}\n{rest}\n");
    Module::new(format!("{text:?}"), text).unwrap()
}

/// Each module with each release, on the first GPU that it suits.
fn with_every_release<'a>(modules: &'a [Module], releases: &'a [Ptxas]) -> Vec<Question<'a>> {
    let pairs = modules
        .iter()
        .flat_map(|module| releases.iter().map(move |it| (module, it)));
    let on_a_gpu = pairs.filter_map(|(module, ptxas)| {
        let suits =
            |gpu: &&Gpu| module.outcome(ptxas, **gpu).error != Some(LoadError::NoBinaryForGpu);
        Some((module, ptxas, *ptxas.gpus.iter().find(suits)?))
    });
    on_a_gpu.collect()
}

/// The versions or targets that the newest release lists.
fn listed(releases: &[Ptxas], option: &str) -> Vec<String> {
    let (_, list) = releases.last().unwrap().run(&[option], b"");
    list.split_whitespace().map(str::to_owned).collect()
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn each_target_has_its_oldest_isa() {
    let releases = releases();
    let versions = listed(&releases, "--list-version");
    let mut targets = listed(&releases, "--list-arch");
    let older = "10 11 12 13 20 21 30 32 35 37 50 52 53 60 61 62 70 72 82 101 101a 101f";
    targets.extend(older.split(' ').map(str::to_owned));
    let mut modules = Vec::new();
    for number in targets {
        let target = &format!("sm_{number}");
        let is_taken = |version: &String| {
            let report = module(version, target, KERNEL).report;
            Gpu::known().any(|gpu| predict(&report, gpu, None).verdict == LoadVerdict::Jit)
        };
        let oldest = versions.iter().position(is_taken).expect(target);
        let around = &versions[oldest.saturating_sub(1)..=oldest];
        modules.extend(around.iter().map(|version| module(version, target, KERNEL)));
    }
    // A release refuses a later ISA before it looks at the target, which the next test holds.
    let mut questions = with_every_release(&modules, &releases);
    questions.retain(|(module, ptxas, gpu)| {
        module.outcome(ptxas, *gpu).error != Some(LoadError::UnsupportedPtxVersion)
    });
    assert!(assert_agreement(&questions) > 900);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn each_release_knows_the_isas_of_its_driver() {
    let releases = releases();
    let mut versions = listed(&releases, "--list-version");
    versions.retain(|version| version.as_str() >= "7.7");
    versions.extend(["1.6", "2.4", "3.3", "4.4", "5.2", "6.6", "7.9", "8.9"].map(str::to_owned));
    let modules = Vec::from_iter(versions.iter().map(|it| module(it, "sm_10", KERNEL)));
    let questions = with_every_release(&modules, &releases);
    assert_eq!(assert_agreement(&questions), modules.len() * releases.len());
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn parameters_characters_and_calls_are_refused_where_ptxas_refuses_them() {
    let mut modules = Vec::new();
    for (version, target, limit) in [
        ("1.4", "sm_13", 256),
        ("1.5", "sm_13", 4352),
        ("8.0", "sm_70", 4352),
        ("8.1", "sm_62", 4352),
        ("8.1", "sm_70", 32764),
    ] {
        let kernel = |bytes| format!(".entry k(.param .b8 a[{bytes}]) {{ ret; }}");
        modules.extend([limit, limit + 1].map(|bytes| module(version, target, &kernel(bytes))));
    }
    let with = |text: &str| module("7.0", "sm_80", &format!(".address_size 64\n{text}"));
    for text in [
        "// é",
        "/* é */",
        ".file 1 \"é\"",
        ".entry j { é; }",
        ".func f();",
    ] {
        modules.push(with(&format!("{text}\n{KERNEL}")));
    }
    let marked = format!("\u{feff}.version 7.0\n.target sm_80\n{KERNEL}");
    modules.extend(Module::new("a byte order mark", marked));
    modules.push(module(
        "2.2",
        "sm_20",
        &format!(".address_size 64\n{KERNEL}"),
    ));
    modules.push(module("7.0", "sm_13, map_f64_to_f32", KERNEL));
    modules.push(module("7.0", "sm_74", KERNEL));
    let functions = "vprintf vfprintf malloc free __assertfail __profile __cuda_syscall_any \
        cudaGraphLaunch cudaGraphSetConditional cudaGraphKernelNodeSetParam \
        cudaGraphKernelNodeSetEnabled cudaGraphKernelNodeSetGridDim cudaGraphKernelNodeUpdatesApply \
        cudaFabricOpErrorStatusCount cudaFabricOpErrorStatusGet cudaDeviceMemcpyAsync \
        cudaDeviceMemcpyBatchAsync cudaResizeSharedMemory cudaLaunchDevice __nv_sinf";
    for name in functions.split(' ') {
        modules.push(with(&format!(
            ".extern .func {name}();\n.entry k {{ call {name}; ret; }}"
        )));
    }
    modules.push(with(&format!(".extern .func unused();\n{KERNEL}")));
    let releases = releases();
    let questions = with_every_release(&modules, &releases);
    assert!(assert_agreement(&questions) > questions.len() * 9 / 10);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn no_driver_compiles_for_a_gpu_that_its_ptxas_lacks() {
    let module = module("6.0", "sm_35", KERNEL);
    for ptxas in releases() {
        for gpu in Gpu::known().filter(|gpu| !ptxas.gpus.contains(gpu)) {
            // NVIDIA documents that R580 keeps the GPUs that CUDA 13.0 dropped.
            let is_kept = ptxas.version.starts_with("13.0.") && gpu < "7.2".parse().unwrap();
            let verdict = module.outcome(&ptxas, gpu).verdict;
            assert!(
                is_kept || verdict != LoadVerdict::Jit,
                "{gpu}, {}",
                ptxas.version
            );
        }
    }
}
