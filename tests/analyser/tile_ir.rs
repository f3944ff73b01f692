//! Tile IR that no pinned producer writes: device functions, rare attributes, and excess.

use fatconf::analyser::Options;
use fatconf::analyser::limits::{MAX_ATTRIBUTE_DEPTH, MAX_ITEMS};
use fatconf::report::{Code, Linkage, Object};

use crate::support::{codes, inspect, inspect_with, kernel_names};

const REAL: &[u8] = include_bytes!("../../corpus/fixtures/kinds/tile-ir/bare.tilebc");

/// Indices into the types that `module` writes.
const I8: u8 = 0;
const F32: u8 = 1;
const SCALAR: u8 = 2;
const SIGNATURE: u8 = 3;

const PRIVATE: u8 = 1;
const KERNEL: u8 = 2;
const HINTS: u8 = 4;
/// A length, and `return`.
const BODY: &[u8] = &[3, 0x5c, 0, 0];
const EMPTY_ARRAY: &[u8] = &[6, 0];

fn leb128(mut value: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    [bytes, vec![value as u8]].concat()
}

fn table(items: &[&[u8]]) -> Vec<u8> {
    let mut bytes = vec![items.len() as u8, 0xcb, 0xcb, 0xcb];
    let mut start = 0_u32;
    for item in items {
        bytes.extend(start.to_le_bytes());
        start += item.len() as u32;
    }
    [bytes, items.concat()].concat()
}

/// Functions are named `a`, `b` and `c` in turn, and take `parameters` scalars of type f32. Each
/// item of `functions` is its flags, and all that follows its location.
fn module(minor: u8, parameters: usize, functions: &[(u8, &[&[u8]])]) -> Vec<u8> {
    let signature = [
        vec![0x10],
        leb128(parameters),
        vec![SCALAR; parameters],
        vec![0],
    ]
    .concat();
    let mut entries = vec![functions.len() as u8];
    for (name, (flags, rest)) in (0..).zip(functions) {
        entries.extend([name, SIGNATURE, *flags, 0]);
        entries.extend(rest.concat());
    }
    let mut bytes = [&b"\x7fTileIR\0"[..], &[13, minor, 0, 0]].concat();
    for (id, section) in [
        (2, entries),
        (5, table(&[&[0x01], &[0x07], &[0x0d, F32, 0], &signature])),
        (1, table(&[b"a", b"b", b"c"])),
    ] {
        bytes.extend([vec![0x80 | id], leb128(section.len()), vec![8]].concat());
        bytes.resize(bytes.len().next_multiple_of(8), 0xcb);
        bytes.extend(section);
    }
    [bytes, vec![0]].concat()
}

/// A kernel with these hints, and one after it that is found only if they are skipped exactly.
fn with_hints(hints: &[u8]) -> Vec<u8> {
    module(1, 1, &[(KERNEL | HINTS, &[hints, BODY]), (KERNEL, &[BODY])])
}

fn complete(bytes: Vec<u8>) -> Object {
    let mut report = inspect(bytes);
    assert_eq!(Vec::from_iter(report.all_limitations()), Vec::<&_>::new());
    report.objects.remove(0)
}

#[test]
fn functions_are_kernels_definitions_or_external() {
    let object = complete(module(
        5,
        2,
        &[
            (0, &[EMPTY_ARRAY, &[0], EMPTY_ARRAY]),
            (PRIVATE, &[EMPTY_ARRAY, BODY]),
            (KERNEL, &[&[11, 0], EMPTY_ARRAY, BODY]),
        ],
    ));
    assert_eq!(object.undefined.unwrap(), ["a"]);
    let [function] = &object.functions.unwrap()[..] else {
        panic!("one function is defined");
    };
    assert_eq!(
        (&function.name[..], function.linkage),
        ("b", Some(Linkage::Local))
    );
    let kernel = &object.kernels.unwrap()[0];
    assert_eq!((&kernel.name[..], kernel.parameter_bytes), ("c", Some(8)));
}

#[test]
fn every_kind_of_attribute_is_skipped_exactly() {
    for attribute in [
        &[1, I8, 0x81, 0x01][..],
        &[2, I8, 0xff],
        &[2, F32, 0x80, 0x80, 0x01],
        &[3, 1],
        &[4, F32],
        &[5, 0],
        &[6, 2, 3, 0, 3, 1],
        &[7, SCALAR, 0],
        &[8, 16, 0b11, 2, 4],
        &[8, 16, 0],
        &[9, 1, 4, 0, 0, 0, 0, 0, 0, 0],
        &[12, 0b10, 0x80, 0x01],
    ] {
        let hints = [&[11, 1, 0, 10, 1, 1], attribute].concat();
        let kernels = complete(with_hints(&hints)).kernels.unwrap();
        assert_eq!(kernels.len(), 2, "{attribute:?}");
    }
}

#[test]
fn an_unknown_attribute_keeps_the_kernel_that_has_it() {
    let report = inspect(with_hints(&[11, 1, 0, 0x7f]));
    assert_eq!(codes(&report), [Code::UnknownTileIr]);
    assert_eq!(kernel_names(&report), ["a"]);
    assert_eq!(report.objects[0].undefined, None);
}

#[test]
fn nesting_is_limited() {
    let nested = |depth: usize| with_hints(&[[6, 1].repeat(depth - 1), vec![3, 0]].concat());
    complete(nested(MAX_ATTRIBUTE_DEPTH));
    let report = inspect(nested(MAX_ATTRIBUTE_DEPTH + 1));
    assert_eq!(codes(&report), [Code::LimitExceeded]);
}

#[test]
fn one_type_for_many_kernels_counts_each_time() {
    let kernels = [(KERNEL, &[BODY][..]); 2];
    let report = inspect(module(1, MAX_ITEMS / 2, &kernels));
    assert_eq!(codes(&report), [Code::LimitExceeded]);
}

#[test]
fn no_cut_is_complete() {
    for length in 8..REAL.len() {
        assert!(!inspect(&REAL[..length]).coverage.is_complete(), "{length}");
    }
}

#[test]
fn only_zeros_may_follow_the_end() {
    complete([REAL, &[0; 7]].concat());
    assert_eq!(
        codes(&inspect([REAL, REAL].concat())),
        [Code::UnaccountedBytes]
    );
}

#[test]
fn a_kernels_digest_covers_the_constants_that_its_body_refers_to() {
    let mut options = Options::default();
    options.digests = true;
    let digest = |bytes: &[u8]| {
        let kernels = inspect_with(bytes, &options).objects.remove(0).kernels;
        kernels.unwrap().remove(0).code_sha256.unwrap()
    };
    // The length and the bytes of the 1 that the kernel stores.
    let one = memchr::memmem::find(REAL, &[4, 1, 0, 0, 0]).unwrap();
    let mut changed = REAL.to_vec();
    changed[one + 1] = 2;
    assert_ne!(digest(REAL), digest(&changed));
}
