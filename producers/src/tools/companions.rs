//! Finds the wheels that complete a tool's tree.
//!
//! NVIDIA's wheels name their companions without a version, and each package counts its patches
//! alone: nvcc 13.0.88 goes with the runtime 13.0.96 and CCCL 13.0.85.

use super::{Pin, Tool, ToolError, Toolbox, WheelSource};

impl Toolbox {
    /// Takes in the other wheels that `tool` needs beside `own`, apart from the packages of `given`.
    /// It is an error if `own` does not hold the tool, or if one of them cannot be had.
    pub fn take_in_companions(
        &self,
        tool: Tool,
        own: &Pin,
        given: &[Pin],
    ) -> Result<Vec<Pin>, ToolError> {
        if !tool.is_in(&own.package, &own.version) {
            return Err(ToolError::bad_wheel(
                &own.file,
                format!("it holds no {tool}"),
            ));
        }
        let known = self.pins().release(tool, &own.version);
        let known = known.map(|release| release.pins).unwrap_or_default();
        let wanted = companions(tool, &own.version).into_iter();
        wanted
            .filter(|(package, _)| given.iter().all(|pin| pin.package != *package))
            .map(
                |(package, version)| match known.iter().find(|pin| pin.package == package) {
                    Some(pin) => Ok(pin.clone()),
                    None => self.take_in(&WheelSource::Named { package, version }),
                },
            )
            .collect()
    }
}

/// Each package with its version, or with a series such as `13.0.*` for the last patch.
fn companions(tool: Tool, version: &str) -> Vec<(String, String)> {
    let mut numbers = version.split('.').map(|part| part.parse().unwrap_or(0));
    let (major, minor): (u32, u32) = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0));
    let series = format!("{major}.{minor}.*");
    // From CUDA 13.3, CCCL's wheel has its own version after the major: 3.4 goes with 13.4.
    let cccl = match (major, minor) {
        (13, 3..) => format!("13.3.{minor}.*"),
        _ => series.clone(),
    };
    let (same, series, cccl) = (version, &*series, &*cccl);
    let wheels: &[_] = match (tool, major, minor) {
        (Tool::Nvcc, ..) => &[
            ("cuda-cccl", cccl),
            ("cuda-crt", same),
            ("cuda-runtime", series),
            ("nvvm", same),
        ],
        (Tool::Tileiras, ..) => &[("cuda-nvcc", same), ("nvvm", same)],
        // CCCL has wheels from 11.8, and `crt/` lay in the compiler's wheel until 13.0.
        (Tool::Headers, 11, ..=7) => &[("cuda-runtime", series), ("cuda-nvcc", series)],
        (Tool::Headers, ..=12, _) => &[
            ("cuda-runtime", series),
            ("cuda-cccl", cccl),
            ("cuda-nvcc", series),
        ],
        (Tool::Headers, ..) => &[
            ("cuda-runtime", series),
            ("cuda-cccl", cccl),
            ("cuda-crt", series),
        ],
        _ => &[],
    };
    let suffix = match major {
        ..=12 => format!("-cu{major}"),
        _ => String::new(),
    };
    let named =
        |&(name, version): &(&str, &str)| (format!("nvidia-{name}{suffix}"), version.into());
    wheels.iter().map(named).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pins;
    use crate::tools::pin::Wanted;

    #[test]
    fn the_rules_find_every_companion_that_is_pinned() {
        let pins = Pins::built_in();
        let tools = [Tool::Nvcc, Tool::Tileiras, Tool::Headers];
        for release in tools.into_iter().flat_map(|tool| pins.releases(tool)) {
            let wanted = companions(release.tool, &release.version);
            let own = usize::from(release.tool != Tool::Headers);
            assert_eq!(wanted.len() + own, release.pins.len(), "{release:?}");
            for (package, version) in wanted {
                let wanted = Wanted::release(&package, &version).unwrap();
                assert!(
                    release.pins.iter().any(|pin| wanted.is(&pin.file)),
                    "{release:?}"
                );
            }
        }
    }
}
