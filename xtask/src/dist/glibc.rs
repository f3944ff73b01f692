//! What a program needs from the system's C library, read from its dynamic symbols.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Context, ensure};
use object::elf::DT_NEEDED;
use object::read::elf::{ElfFile64, Sym};
use object::{Endianness, SymbolIndex};

/// The libraries that every system with glibc has.
const SYSTEM_LIBRARIES: [&str; 8] = [
    "ld-linux-x86-64.so.2",
    "libc.so.6",
    "libdl.so.2",
    "libgcc_s.so.1",
    "libm.so.6",
    "libpthread.so.0",
    "librt.so.1",
    "libutil.so.1",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32, pub u32);

impl Version {
    fn parse(text: &str) -> Option<Self> {
        let numbers: Option<Vec<u32>> = text.split('.').map(|it| it.parse().ok()).collect();
        match numbers?[..] {
            [major, minor] => Some(Self(major, minor, 0)),
            [major, minor, patch] => Some(Self(major, minor, patch)),
            _ => None,
        }
    }

    /// A name without a number, such as `GLIBC_ABI_DT_RELR`, is not known to be in any release.
    fn lacks(self, symbol_version: &str) -> bool {
        (symbol_version.strip_prefix("GLIBC_"))
            .is_some_and(|number| Self::parse(number).is_none_or(|needed| needed > self))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self(major, minor, 0) => write!(f, "{major}.{minor}"),
            Self(major, minor, patch) => write!(f, "{major}.{minor}.{patch}"),
        }
    }
}

/// The reasons why the program would not start on a system that has only this glibc.
pub fn faults(program: &[u8], floor: Version) -> anyhow::Result<Vec<String>> {
    let elf = ElfFile64::<Endianness>::parse(program)?;
    let mut faults = Vec::new();
    for library in libraries(&elf)? {
        if !SYSTEM_LIBRARIES.contains(&library) {
            faults.push(format!(
                "the program needs {library}, which is not in glibc"
            ));
        }
    }
    for (version, symbols) in symbols_by_version(&elf)? {
        if floor.lacks(version) {
            faults.push(format!(
                "the program needs {version}, which glibc {floor} lacks (symbols: {})",
                symbols.join(", ")
            ));
        }
    }
    Ok(faults)
}

fn libraries<'a>(elf: &ElfFile64<'a>) -> anyhow::Result<Vec<&'a str>> {
    let table = (elf.elf_section_table()).dynamic_table(elf.endian(), elf.data())?;
    let needed = table.iter().filter(|entry| entry.tag == DT_NEEDED);
    needed
        .map(|entry| Ok(str::from_utf8(table.string(entry)?)?))
        .collect()
}

/// The loader demands every version in `.gnu.version_r`, even one that no symbol has.
fn symbols_by_version<'a>(elf: &ElfFile64<'a>) -> anyhow::Result<BTreeMap<&'a str, Vec<&'a str>>> {
    let (endian, data, sections) = (elf.endian(), elf.data(), elf.elf_section_table());
    let (mut needs, link) = (sections.gnu_verneed(endian, data)?).context("it has no versions")?;
    let strings = sections.strings(endian, data, link)?;
    let mut versions = BTreeMap::new();
    while let Some((_, mut names)) = needs.next()? {
        while let Some(name) = names.next()? {
            versions.insert(str::from_utf8(name.name(endian, strings)?)?, Vec::new());
        }
    }
    ensure!(
        versions.keys().any(|name| name.starts_with("GLIBC_")),
        "it is not linked against glibc"
    );

    let table = sections.versions(endian, data)?.unwrap_or_default();
    let symbols = elf.elf_dynamic_symbol_table();
    for (index, symbol) in symbols.iter().enumerate() {
        let index = table.version_index(endian, SymbolIndex(index)).index();
        if let Some(version) = table.version(index)?
            && let Some(names) = versions.get_mut(str::from_utf8(version.name())?)
        {
            names.push(str::from_utf8(symbol.name(endian, symbols.strings())?)?);
        }
    }
    Ok(versions)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_compare_as_numbers() {
        let floor = Version(2, 17, 0);
        for version in ["GLIBC_2.2.5", "GLIBC_2.9", "GLIBC_2.17", "GCC_3.0"] {
            assert!(!floor.lacks(version), "{version}");
        }
        for version in ["GLIBC_2.18", "GLIBC_2.100", "GLIBC_ABI_DT_RELR"] {
            assert!(floor.lacks(version), "{version}");
        }
    }

    #[test]
    #[cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]
    fn a_newer_symbol_and_a_foreign_library_are_each_a_fault() {
        let mut program = std::fs::read(std::env::current_exe().unwrap()).unwrap();
        assert_eq!(faults(&program, Version(3, 0, 0)).unwrap(), [""; 0]);

        // Every program that is linked against glibc 2.14 or later takes its `memcpy`.
        let found = faults(&program, Version(2, 13, 0)).unwrap();
        let fault = "the program needs GLIBC_2.14, which glibc 2.13 lacks (symbols: memcpy)";
        assert!(found.iter().any(|it| it == fault), "{found:?}");

        let name = program.windows(10).position(|it| it == b"libc.so.6\0");
        program[name.unwrap() + 3] = b'z';
        assert_eq!(
            faults(&program, Version(3, 0, 0)).unwrap(),
            ["the program needs libz.so.6, which is not in glibc"]
        );
    }
}
