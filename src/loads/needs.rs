//! What an entry asks of the driver.

use super::candidate::Candidate;
use super::module::Module;
use super::tables::{CUBIN_FLOORS, GROUP_DRIVER, RELEASES, Release, ZSTD_FLOOR};
use super::{Driver, Gpu, LoadError};
use crate::report::{CodeVersion, Kind};

const OLDEST: &Release = &RELEASES[0];
const NEWEST: &Release = &RELEASES[RELEASES.len() - 1];
const ASK_BY_CUDA: &str = "give the CUDA version that nvidia-smi shows, with --cuda";

/// Why an entry that suits the GPU may not load.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Obstacle {
    Doubt(String),
    Refusal(Option<LoadError>, String),
}

impl Obstacle {
    /// The first refusal, or else the first doubt.
    pub(super) fn gravest(obstacles: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        let obstacles = obstacles.into_iter().flatten();
        obstacles.min_by_key(|obstacle| matches!(obstacle, Self::Doubt(_)))
    }
}

/// One thing that the driver must know.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Need {
    Zstd,
    /// Other entries of the container use it.
    ZstdBeside,
    PtxVersion(CodeVersion),
    /// Cubins from this CUDA release, if the cubin names one.
    Toolkit(Option<CodeVersion>),
    Group,
    Gpu,
}

/// What the tables say about the first driver that meets a need.
#[derive(Clone, Copy, Debug)]
enum Floor {
    Exactly(Driver),
    /// This one does, and older ones may.
    AtMost(Driver),
    /// None in the tables does.
    Beyond,
}

/// All that one entry needs on one GPU, in the order in which a driver would meet it.
pub(super) struct Needs {
    needs: Vec<Need>,
    gpu: Gpu,
}

impl Needs {
    pub(super) fn of(entry: &Candidate, module: &Module, gpu: Gpu) -> Self {
        let needs = [
            entry.zstd.then_some(Need::Zstd),
            (module.has_zstd && !entry.zstd).then_some(Need::ZstdBeside),
            entry.grouped.then_some(Need::Group),
            entry.ptx_version().map(Need::PtxVersion),
            (entry.kind == Kind::Cubin).then_some(Need::Toolkit(entry.toolkit)),
            Some(Need::Gpu),
        ];
        let needs = needs.into_iter().flatten().collect();
        Self { needs, gpu }
    }

    /// The oldest driver that is known to meet them all.
    pub(super) fn oldest_driver(&self) -> Option<Driver> {
        let floors = self.needs.iter().map(|need| match need.floor(self.gpu) {
            Floor::Exactly(driver) | Floor::AtMost(driver) => Some(driver),
            Floor::Beyond => None,
        });
        floors.collect::<Option<Vec<_>>>()?.into_iter().max()
    }

    pub(super) fn obstacle(&self, driver: Option<Driver>) -> Option<Obstacle> {
        let unmet = self
            .needs
            .iter()
            .map(|need| need.obstacle(self.gpu, driver));
        Obstacle::gravest(unmet.chain([self.outlived(driver)]))
    }

    /// The needs that stand in the way with this driver.
    pub(super) fn unmet(&self, driver: Option<Driver>) -> Vec<Need> {
        let is_unmet = |need: &Need| need.obstacle(self.gpu, driver).is_some();
        self.needs.iter().copied().filter(is_unmet).collect()
    }

    /// What is open about a GPU that the compilers dropped before the driver's release.
    fn outlived(&self, driver: Option<Driver>) -> Option<Obstacle> {
        let (gpu, last) = (self.gpu, self.gpu.last_toolkit()?);
        driver?.release().filter(|release| release.cuda > last)?;
        let last_isa = RELEASES.iter().find(|release| release.cuda == last)?.ptx;
        let is_later_ptx = |need: &Need| matches!(*need, Need::PtxVersion(isa) if isa > last_isa);
        let what = match gpu.last_driver() {
            None => "a later driver",
            Some(_) if self.needs.iter().any(is_later_ptx) => "later PTX",
            Some(_) => return None,
        };
        Some(Obstacle::Doubt(format!(
            "CUDA {last} was the last to build for GPU {gpu}, and {what} is not confirmed to work"
        )))
    }
}

impl Need {
    fn floor(self, gpu: Gpu) -> Floor {
        let before_the_tables = Floor::AtMost(OLDEST.driver.branch());
        match self {
            Self::Zstd => Floor::Exactly(ZSTD_FLOOR),
            Self::ZstdBeside => Floor::AtMost(ZSTD_FLOOR),
            Self::Group => Floor::AtMost(GROUP_DRIVER),
            Self::PtxVersion(version) if version < OLDEST.ptx => before_the_tables,
            Self::PtxVersion(version) => Release::first_with_ptx(version)
                .map_or(Floor::Beyond, |release| Floor::Exactly(release.driver)),
            Self::Toolkit(Some(toolkit)) if toolkit < OLDEST.cuda => before_the_tables,
            Self::Toolkit(Some(toolkit)) => cubin_floor(toolkit),
            Self::Toolkit(None) => Floor::AtMost(CUBIN_FLOORS[CUBIN_FLOORS.len() - 1].1),
            Self::Gpu => match gpu.first_release() {
                Some(release) => Floor::AtMost(release.driver.branch()),
                None if gpu.is_known() => before_the_tables,
                None => Floor::Beyond,
            },
        }
    }

    fn obstacle(self, gpu: Gpu, driver: Option<Driver>) -> Option<Obstacle> {
        let what = || self.describe(gpu);
        match (self.floor(gpu), driver) {
            (Floor::Exactly(floor), Some(driver)) if !driver.reaches(floor) => {
                let need = format!("{} needs driver {floor}", what());
                Some(match self.why_number_misleads(gpu, driver, floor) {
                    Some(why) => Obstacle::Doubt(format!("{need}, and {why}: {ASK_BY_CUDA}")),
                    None => self.refusal(need, gpu, driver),
                })
            }
            (Floor::AtMost(floor), Some(driver)) if !driver.reaches(floor) => {
                Some(Obstacle::Doubt(format!(
                    "{} is not confirmed to work before driver {floor}",
                    what()
                )))
            }
            (Floor::Beyond, Some(driver))
                if driver.branch() <= NEWEST.driver.branch() && self != Self::Gpu =>
            {
                let need = format!("{} needs a driver after {}", what(), NEWEST.driver.branch());
                Some(self.refusal(need, gpu, driver))
            }
            (Floor::Beyond, _) => Some(Obstacle::Doubt(format!("{} is not in the tables", what()))),
            _ => None,
        }
    }

    /// Why a driver whose number is below the floor may have the floor's CUDA version all the same.
    fn why_number_misleads(self, gpu: Gpu, driver: Driver, floor: Driver) -> Option<String> {
        let release = driver.release()?;
        let is_listed = release.driver.branch() == driver.branch();
        let is_same_major = floor.release()?.cuda.major == release.cuda.major;
        if gpu.is_integrated() && !is_listed && is_same_major {
            Some(format!("a Jetson's {driver} is numbered apart"))
        } else if matches!(self, Self::PtxVersion(_)) && driver.branch() == floor.branch() {
            Some(format!("the earlier build {driver} may know it too"))
        } else {
            None
        }
    }

    fn refusal(self, need: String, gpu: Gpu, driver: Driver) -> Obstacle {
        let (error, reason) = match self {
            Self::Zstd => (Some(LoadError::InvalidImage), need),
            Self::PtxVersion(_) => {
                let known = match driver.release() {
                    Some(release) => format!("PTX up to {}", release.ptx),
                    None => format!("only PTX before {}", OLDEST.ptx),
                };
                let reason = format!("{need}, and driver {driver} knows {known}");
                (Some(LoadError::UnsupportedPtxVersion), reason)
            }
            _ => (None, need),
        };
        let is_in_reach = matches!(self.floor(gpu), Floor::Exactly(floor) if gpu.is_kept_by(floor));
        let reason = match gpu.last_driver().filter(|_| !is_in_reach) {
            Some(last) => format!("{reason}; GPU {gpu} has no driver after {last}"),
            None => reason,
        };
        Obstacle::Refusal(error, reason)
    }

    fn describe(self, gpu: Gpu) -> String {
        match self {
            Self::Zstd => "zstd compression".to_owned(),
            Self::ZstdBeside => "a container whose other entries use zstd".to_owned(),
            Self::PtxVersion(version) => format!("PTX {version}"),
            Self::Toolkit(Some(toolkit)) => format!("code from CUDA {toolkit}"),
            Self::Toolkit(None) => "code from an unnamed CUDA release".to_owned(),
            Self::Group => "a -concat group".to_owned(),
            Self::Gpu => format!("GPU {gpu}"),
        }
    }
}

impl Release {
    pub(super) fn first_with_ptx(version: CodeVersion) -> Option<&'static Self> {
        RELEASES.iter().find(|release| release.ptx >= version)
    }
}

fn cubin_floor(toolkit: CodeVersion) -> Floor {
    let Some(&(_, floor)) = (CUBIN_FLOORS.iter()).find(|(major, _)| *major == toolkit.major) else {
        return Floor::Beyond;
    };
    // CUDA 11.0 came with a driver that is older than the floor for the rest of 11.x.
    let own = RELEASES.iter().find(|release| release.cuda == toolkit);
    Floor::Exactly(own.map_or(floor, |release| release.driver.min(floor)))
}
