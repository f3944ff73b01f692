//! What an entry asks of the driver.

use super::module::Candidate;
use super::tables::{CUBIN_FLOORS, GROUP_DRIVER, RELEASES, Release, ZSTD_FLOOR};
use super::{Driver, Gpu, LoadError};
use crate::report::{CodeVersion, Kind};

const OLDEST: &Release = &RELEASES[0];
const NEWEST: &Release = &RELEASES[RELEASES.len() - 1];

/// Why an entry that suits the GPU may not load.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Obstacle {
    Doubt(String),
    Refusal(Option<LoadError>, String),
}

/// One thing that the driver must know.
#[derive(Clone, Copy, Debug)]
enum Need {
    Zstd,
    PtxVersion(CodeVersion),
    /// Cubins from this CUDA release, if the cubin names one.
    Toolkit(Option<CodeVersion>),
    Group,
    Gpu(Gpu),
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

/// All that one entry needs, in the order in which a driver would meet it.
pub(super) struct Needs(Vec<Need>);

impl Needs {
    pub(super) fn of(entry: &Candidate, gpu: Gpu) -> Self {
        let needs = [
            entry.zstd.then_some(Need::Zstd),
            entry.grouped.then_some(Need::Group),
            entry.ptx_version.map(Need::PtxVersion),
            (entry.kind == Kind::Cubin).then_some(Need::Toolkit(entry.toolkit)),
            Some(Need::Gpu(gpu)),
        ];
        Self(needs.into_iter().flatten().collect())
    }

    /// The oldest driver that is known to meet them all.
    pub(super) fn oldest_driver(&self) -> Option<Driver> {
        let floors = self.0.iter().map(|need| match need.floor() {
            Floor::Exactly(driver) | Floor::AtMost(driver) => Some(driver),
            Floor::Beyond => None,
        });
        floors.collect::<Option<Vec<_>>>()?.into_iter().max()
    }

    /// The first refusal, or else the first doubt.
    pub(super) fn obstacle(&self, driver: Option<Driver>) -> Option<Obstacle> {
        let obstacles = self.0.iter().filter_map(|need| need.obstacle(driver));
        obstacles.min_by_key(|obstacle| matches!(obstacle, Obstacle::Doubt(_)))
    }
}

impl Need {
    fn floor(self) -> Floor {
        let before_the_tables = Floor::AtMost(OLDEST.driver.branch());
        match self {
            Self::Zstd => Floor::Exactly(ZSTD_FLOOR),
            Self::Group => Floor::AtMost(GROUP_DRIVER),
            Self::PtxVersion(version) if version < OLDEST.ptx => before_the_tables,
            Self::PtxVersion(version) => (RELEASES.iter())
                .find(|release| release.ptx >= version)
                .map_or(Floor::Beyond, |release| Floor::Exactly(release.driver)),
            Self::Toolkit(Some(toolkit)) if toolkit < OLDEST.cuda => before_the_tables,
            Self::Toolkit(Some(toolkit)) => cubin_floor(toolkit),
            Self::Toolkit(None) => Floor::AtMost(CUBIN_FLOORS[CUBIN_FLOORS.len() - 1].1),
            Self::Gpu(gpu) => match RELEASES.iter().find(|r| r.new_gpus.contains(&gpu.number)) {
                Some(release) => Floor::AtMost(release.driver.branch()),
                None if gpu.is_known() => before_the_tables,
                None => Floor::Beyond,
            },
        }
    }

    fn obstacle(self, driver: Option<Driver>) -> Option<Obstacle> {
        let what = self.describe();
        match (self.floor(), driver) {
            (Floor::Exactly(floor), Some(driver)) if !driver.reaches(floor) => {
                Some(self.refusal(format!("{what} needs driver {floor}"), driver))
            }
            (Floor::AtMost(floor), Some(driver)) if !driver.reaches(floor) => {
                Some(Obstacle::Doubt(format!(
                    "{what} is not confirmed to work before driver {floor}"
                )))
            }
            (Floor::Beyond, Some(driver))
                if driver.branch() <= NEWEST.driver.branch() && !matches!(self, Self::Gpu(_)) =>
            {
                let newest = NEWEST.driver.branch();
                Some(self.refusal(format!("{what} needs a driver after {newest}"), driver))
            }
            (Floor::Beyond, _) => Some(Obstacle::Doubt(format!("{what} is not in the tables"))),
            _ => None,
        }
    }

    fn refusal(self, need: String, driver: Driver) -> Obstacle {
        match self {
            Self::Zstd => Obstacle::Refusal(Some(LoadError::InvalidImage), need),
            Self::PtxVersion(_) => {
                let known = match RELEASES.iter().rfind(|r| driver.reaches(r.driver)) {
                    Some(release) => format!("PTX up to {}", release.ptx),
                    None => format!("only PTX before {}", OLDEST.ptx),
                };
                let reason = format!("{need}, and driver {driver} knows {known}");
                Obstacle::Refusal(Some(LoadError::UnsupportedPtxVersion), reason)
            }
            _ => Obstacle::Refusal(None, need),
        }
    }

    fn describe(self) -> String {
        match self {
            Self::Zstd => "zstd compression".to_owned(),
            Self::PtxVersion(version) => format!("PTX {version}"),
            Self::Toolkit(Some(toolkit)) => format!("code from CUDA {toolkit}"),
            Self::Toolkit(None) => "code from an unnamed CUDA release".to_owned(),
            Self::Group => "a -concat group".to_owned(),
            Self::Gpu(gpu) => format!("GPU {gpu}"),
        }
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
