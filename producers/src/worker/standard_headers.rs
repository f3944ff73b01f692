//! Stand-ins for the standard headers that kernels often include, and that NVRTC lacks.

/// NVRTC has the device-side declarations of these built in, so their stand-ins are empty.
const BUILT_IN: &str = "assert.h cassert cstdio cstdlib cstring math.h stdio.h stdlib.h string.h";
const FROM_LIBCUDACXX: &str = "array cfloat climits cmath complex limits tuple type_traits utility";
const INTEGERS: &str = "cstddef cstdint inttypes.h stddef.h stdint.h";

/// Written out, since some releases' wheels have no libcu++. They match libcu++'s own.
const INTEGER_TYPES: [(&str, &str); 10] = [
    ("int8_t", "signed char"),
    ("int16_t", "short"),
    ("int32_t", "int"),
    ("int64_t", "long long"),
    ("intptr_t", "long long"),
    ("uint8_t", "unsigned char"),
    ("uint16_t", "unsigned short"),
    ("uint32_t", "unsigned"),
    ("uint64_t", "unsigned long long"),
    ("uintptr_t", "unsigned long long"),
];

/// The name and text of each stand-in that the source names. An unneeded one would shadow a header
/// of the same name inside libcu++.
pub fn included_by(source: &[u8]) -> Vec<(&'static str, String)> {
    let forward = |name: &str| {
        format!("#include <cuda/std/{name}>\nnamespace std {{ using namespace ::cuda::std; }}\n")
    };
    let define =
        |(name, kind)| format!("typedef {kind} {name};\nnamespace std {{ using ::{name}; }}\n");
    let integers = INTEGER_TYPES.map(define).concat() + "namespace std { using ::size_t; }\n";
    let source = String::from_utf8_lossy(source);
    (BUILT_IN.split(' ').map(|name| (name, String::new())))
        .chain(INTEGERS.split(' ').map(|name| (name, integers.clone())))
        .chain(FROM_LIBCUDACXX.split(' ').map(|name| (name, forward(name))))
        .chain([
            ("float.h", forward("cfloat")),
            ("limits.h", forward("climits")),
        ])
        .filter(|(name, _)| source.contains(&format!("<{name}>")))
        .collect()
}
