//! The cache, the folder of wheels, and pins.

use std::time::{Duration, SystemTime};
use std::{fs, thread};

use fatconf_producers::{Pin, Pins, Tool, WheelSource};

use crate::support::{FILE, Machine, PTXAS, VERSION, assert_says};

#[test]
fn only_what_the_tool_needs_is_unpacked_and_the_cache_then_serves_alone() {
    let mut machine = Machine::new().stocked();
    machine.assert_fetches();
    assert_eq!(machine.cached_files(), ["manifest.json", FILE, "ptxas"]);
    machine.settings.wheels = None;
    machine.settings.offline = true;
    machine.assert_fetches();
}

#[test]
fn offline_names_the_wheel_to_bring() {
    let mut machine = Machine::new();
    machine.settings.offline = true;
    machine.assert_fails_cleanly(&format!("{FILE} is not in the cache"));
}

#[test]
fn a_wrong_digest_is_an_error_even_if_another_route_is_left() {
    let mut machine = Machine::new();
    machine.stock(b"something else");
    machine.assert_fails_cleanly(&format!("not {}", machine.pin.sha256));
}

#[test]
fn a_wheel_with_an_escaping_path_is_not_unpacked() {
    for name in ["../x", "/x", "nvidia/cu99/../../../x", "..\\x", "C:/x"] {
        let machine = Machine::with_wheel(&[(PTXAS, "the tool"), (name, "")]).stocked();
        assert_says(machine.fetch(), &format!("`{name}` escapes"));
        assert_eq!(machine.cached_files(), [FILE]);
    }
}

#[test]
fn a_wheel_without_the_tool_is_an_error() {
    let machine = Machine::with_wheel(&[("nvidia/cu99/bin/other", "")]).stocked();
    assert_says(machine.fetch(), "it holds no ptxas");
}

#[test]
fn a_changed_tool_or_wheel_in_the_cache_is_replaced() {
    let machine = Machine::new().stocked();
    let tool = machine.fetch().unwrap();
    fs::write(&tool, "THE TOOL").unwrap();
    let later = SystemTime::now() + Duration::from_secs(1);
    fs::File::open(&tool).unwrap().set_modified(later).unwrap();
    fs::write(machine.toolbox().wheel(&machine.pin).unwrap(), "cut").unwrap();
    machine.assert_fetches();
}

#[test]
fn runs_at_once_all_get_the_whole_tool() {
    let machine = Machine::new().stocked();
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| machine.assert_fetches());
        }
    });
    assert_eq!(machine.cached_files(), ["manifest.json", FILE, "ptxas"]);
}

#[test]
fn an_unpinned_version_lists_the_pinned_ones() {
    let result = Machine::new().toolbox().fetch(Tool::Cuobjdump, "1.0");
    assert_says(
        result,
        "cuobjdump 1.0 is not pinned (pinned: 13.4.92, 13.5.76",
    );
}

#[test]
fn a_pin_cannot_name_a_path() {
    let machine = Machine::new();
    let file = format!("../{FILE}");
    let pin = Pin {
        file,
        ..machine.pin.clone()
    };
    assert_says(machine.toolbox().wheel(&pin), "its name is not");
}

#[test]
fn a_wheel_is_taken_in_from_a_file_or_by_name() {
    let mut machine = Machine::new();
    let path = machine.stock(&machine.wheel.clone());
    let (package, version) = ("NVIDIA_cuda.nvcc".into(), VERSION.into());
    for source in [
        WheelSource::File(path),
        WheelSource::Named { package, version },
    ] {
        assert_eq!(machine.toolbox().take_in(&source).unwrap(), machine.pin);
    }
    assert_eq!(machine.cached_files(), [FILE]);
}

#[test]
fn a_release_is_never_pinned_to_other_bytes() {
    let machine = Machine::new();
    let before = fs::read(&machine.settings.pins).unwrap();
    let built_in = Pins::built_in().release(Tool::Ptxas, "12.9.86").unwrap();
    for pin in [&machine.pin, &built_in.pins[0]] {
        let sha256 = "0".repeat(64);
        let other = Pin {
            sha256,
            ..pin.clone()
        };
        let result = Pins::record(&machine.settings.pins, &other, &[]);
        assert_says(result, "already pinned to other bytes");
    }
    assert_eq!(fs::read(&machine.settings.pins).unwrap(), before);
}
