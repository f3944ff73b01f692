//! What would make a module load. No remedy names a driver or a toolkit that lacks the GPU, or a
//! rebuild whose result the driver would refuse in turn.

use super::Driver;
use super::candidate::{Candidate, DoubtSource};
use super::needs::{Need, Obstacle};
use super::rules::Load;
use super::tables::{RELEASES, ZSTD_FLOOR, ZSTD_LINKER};
use crate::report::{CodeVersion, Kind};

const REPACK: &str = "pack with --compress-mode=speed or none";

impl Load<'_> {
    /// For a chosen entry that does not load, or may not.
    pub(super) fn remedy(&self, chosen: &Candidate) -> Option<String> {
        match chosen.doubt.as_ref().map(|doubt| doubt.source) {
            Some(DoubtSource::Unlinked) if chosen.zstd => {
                return Some(format!(
                    "link with CUDA {ZSTD_LINKER} or later, or {REPACK}"
                ));
            }
            Some(_) => return None,
            None => {}
        }
        let newer = |oldest: &Driver| self.driver.is_some_and(|driver| !driver.reaches(*oldest));
        let update = (self.oldest_driver(chosen).filter(newer)).map(|oldest| self.update(oldest));
        let mend = self.flaws(chosen).filter_map(|flaw| flaw.remedy.clone());
        let changes = Vec::from_iter(mend.chain(self.rebuild(chosen))).join(", and ");
        let ways = update
            .into_iter()
            .chain((!changes.is_empty()).then_some(changes));
        Some(Vec::from_iter(ways).join(", or ")).filter(|ways| !ways.is_empty())
    }

    /// For a module in which nothing is known to suit.
    pub(super) fn add_a_cubin(&self) -> String {
        let mut remedy = format!("rebuild with {} added", self.gencode());
        let first = self.gpu.first_release();
        let lacks_gpu = (self.driver.zip(first))
            .filter(|(driver, first)| !driver.reaches(first.driver.branch()));
        let newest = match lacks_gpu {
            Some((_, first)) => Some(first.cuda),
            None => self.newest_toolkit(),
        };
        let oldest = first.map(|release| release.cuda);
        let made_with = self
            .module
            .entries
            .iter()
            .filter_map(Candidate::made_with)
            .max();
        let suits = |toolkit| {
            oldest.is_none_or(|it| it <= toolkit) && newest.is_none_or(|it| toolkit <= it)
        };
        if !made_with.is_some_and(suits) {
            remedy += &match (oldest, newest) {
                (Some(oldest), Some(newest)) if oldest == newest => {
                    format!(", using CUDA {oldest}")
                }
                (Some(oldest), Some(newest)) => format!(", using CUDA {oldest} to {newest}"),
                (Some(oldest), None) => format!(", using CUDA {oldest} or later"),
                (None, Some(newest)) => format!(", using CUDA {newest} or earlier"),
                (None, None) => String::new(),
            };
        }
        if let Some((_, first)) = lacks_gpu {
            remedy += &format!(", and {}", self.update(first.driver.branch()));
        } else if self.module.has_zstd && self.lacks_zstd() {
            remedy += &format!(", and {REPACK}");
        }
        remedy
    }

    /// For relocatable code that a device link for other targets left out.
    pub(super) fn link_as_compiled(&self) -> String {
        let cubins = self
            .module
            .entries
            .iter()
            .filter(|it| it.kind == Kind::Cubin);
        let example = cubins.filter_map(|cubin| cubin.target).next();
        let example = example.map(|target| format!(", such as -arch={target}"));
        format!(
            "give the link step (nvcc -dlink) the target flags of the compile step{}",
            example.unwrap_or_default()
        )
    }

    fn update(&self, oldest: Driver) -> String {
        match self.gpu.last_driver() {
            Some(last) if oldest.branch() == last => format!("update the driver to branch {last}"),
            Some(last) => format!("update the driver to {oldest} or later, up to branch {last}"),
            None => format!("update the driver to {oldest} or later"),
        }
    }

    /// A rebuild that this driver would take, if the driver's age is what stands in the way.
    fn rebuild(&self, chosen: &Candidate) -> Option<String> {
        let needs = self.needs(chosen);
        let unmet = needs.unmet(self.driver);
        let is_refused = matches!(needs.obstacle(self.driver), Some(Obstacle::Refusal(..)));
        if !is_refused || unmet.contains(&Need::Gpu) {
            return None;
        }
        let suits = (chosen.made_with().zip(self.newest_toolkit()))
            .is_some_and(|(toolkit, newest)| toolkit <= newest);
        Some(match unmet[..] {
            [Need::Zstd] => REPACK.to_owned(),
            [Need::PtxVersion(_)] if suits => format!("add a cubin with {}", self.gencode()),
            _ => format!("rebuild with CUDA {}", self.gpu.compiler(self.driver)?),
        })
    }

    /// The newest CUDA release that builds for the GPU, and whose cubins the driver takes.
    fn newest_toolkit(&self) -> Option<CodeVersion> {
        let major = self
            .driver
            .and_then(Driver::release)
            .map(|it| it.cuda.major);
        let is_closed = |&major: &u16| RELEASES.iter().any(|it| it.cuda.major > major);
        let of_driver = (major.filter(is_closed))
            .and_then(|major| RELEASES.iter().rfind(|it| it.cuda.major == major));
        let limits = [of_driver.map(|it| it.cuda), self.gpu.last_toolkit()];
        limits.into_iter().flatten().min()
    }

    fn lacks_zstd(&self) -> bool {
        (self.driver).is_some_and(|driver| !driver.reaches(ZSTD_FLOOR))
    }

    fn gencode(&self) -> String {
        let gpu = self.gpu;
        format!("-gencode arch=compute_{},code={}", gpu.number, gpu.target())
    }
}
