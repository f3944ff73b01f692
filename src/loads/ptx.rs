//! Whether PTX compiles, as far as its header and its declarations tell.

use std::ops::Range;

use super::needs::Obstacle;
use super::ptx_tables::{
    ADDRESS_SIZE_ISA, LARGE_PARAMETERS, LAST_MINORS, LENIENT, MOST_PARAMETER_BYTES, Supplier,
    oldest_isa, parameter_limit, refusing_releases, supplier,
};
use super::tables::{RELEASES, Release};
use super::{Driver, LoadError};
use crate::report::{CodeVersion, Kernel, NonAscii, Object, Ptx, Target};

const EVERY_RELEASE: Range<CodeVersion> = CodeVersion::new(0, 0)..NEVER;
const NEVER: CodeVersion = CodeVersion::new(u16::MAX, 0);
/// How many undefined functions a reason names.
const NAMED: usize = 3;

/// Something for which the compilers of some releases refuse a module, or may.
#[derive(Clone, Debug)]
pub(super) struct Flaw {
    releases: Range<CodeVersion>,
    pub obstacle: Obstacle,
    /// How to mend the PTX.
    pub remedy: Option<String>,
}

impl Flaw {
    fn fatal(reason: String, remedy: String) -> Self {
        Self {
            releases: EVERY_RELEASE,
            obstacle: Obstacle::Refusal(Some(LoadError::InvalidPtx), reason),
            remedy: Some(remedy),
        }
    }

    fn doubt(reason: String) -> Self {
        Self {
            releases: EVERY_RELEASE,
            obstacle: Obstacle::Doubt(format!("{reason}; --compile would tell")),
            remedy: None,
        }
    }

    fn only_in(self, releases: Range<CodeVersion>) -> Self {
        Self { releases, ..self }
    }

    /// Whether it holds for a driver, or with none given for the newest.
    pub(super) fn holds_for(&self, driver: Option<Driver>) -> bool {
        match driver {
            None => self.releases.end == NEVER,
            Some(driver) => {
                let release = driver.release().map(|release| release.cuda);
                (self.releases).contains(&release.unwrap_or(EVERY_RELEASE.start))
            }
        }
    }

    /// The driver from which it never holds again.
    pub(super) fn gone_from(&self) -> Option<Driver> {
        let release = RELEASES.iter().find(|it| it.cuda >= self.releases.end);
        release.map(|release| release.driver.branch())
    }
}

pub(super) fn flaws(object: &Object) -> Vec<Flaw> {
    let (Some(ptx), Some(target)) = (&object.ptx, object.payload_target) else {
        return Vec::new();
    };
    let Some(isa) = ptx.version else {
        return Vec::new();
    };
    let kernels = object.kernels.as_deref().unwrap_or_default();
    let mut flaws = Vec::from_iter(object.non_ascii.map(outside_ascii));
    flaws.extend(no_such_version(isa));
    flaws.extend(unsupported_target(object, isa, target));
    flaws.extend(refused_directive(ptx, isa, target));
    let of_kernels = kernels
        .iter()
        .filter_map(|it| too_many_parameters(it, isa, target));
    flaws.extend(of_kernels.min_by_key(|flaw| flaw.remedy.is_none()));
    flaws.extend(undefined_functions(object, ptx));
    flaws.extend(perhaps_for_a_linker(object, ptx));
    flaws
}

fn outside_ascii(place: NonAscii) -> Flaw {
    let (first, taken_again) = refusing_releases(place);
    let which = match (place, taken_again) {
        (NonAscii::Code, _) => "in its code or as a byte order mark".to_owned(),
        (_, None) => format!("in a {place}, which compilers from CUDA {first} refuse"),
        (_, Some(again)) => {
            format!("in a {place}, which compilers from CUDA {first} and before {again} refuse")
        }
    };
    let reason = format!("it has a character outside ASCII {which}");
    Flaw::fatal(reason, "remove the character".to_owned())
        .only_in(first..taken_again.unwrap_or(NEVER))
}

fn no_such_version(isa: CodeVersion) -> Option<Flaw> {
    let exists = match usize::from(isa.major).checked_sub(1) {
        Some(index) => LAST_MINORS.get(index).is_none_or(|&last| isa.minor <= last),
        None => false,
    };
    (!exists).then(|| Flaw {
        releases: EVERY_RELEASE,
        obstacle: Obstacle::Refusal(
            Some(LoadError::UnsupportedPtxVersion),
            format!("there is no PTX {isa}"),
        ),
        remedy: None,
    })
}

fn unsupported_target(object: &Object, isa: CodeVersion, target: Target) -> Vec<Flaw> {
    let Some(oldest) = oldest_isa(target) else {
        // PTX from after the tables may have targets that they lack.
        let reason = format!("PTX {isa} has no target {target}");
        let flaw = Flaw::fatal(reason, "name an existing target".to_owned());
        return Vec::from_iter(Release::first_with_ptx(isa).map(|_| flaw));
    };
    if isa >= oldest {
        return Vec::new();
    }
    let reason =
        format!("`.version {isa}` is too old for `.target {target}`, which needs {oldest}");
    // ptxas makes this check at the first declaration, and the report does not list variables.
    let has_functions = object.kernels.iter().flatten().next().is_some()
        || object.functions.iter().flatten().next().is_some();
    if !has_functions {
        return vec![Flaw::doubt(reason)];
    }
    let flaw = Flaw::fatal(reason.clone(), format!("write {}", with_driver(oldest)));
    let (lenient_target, release) = LENIENT;
    if target.number != lenient_target {
        return vec![flaw];
    }
    let next = CodeVersion::new(release.major, release.minor + 1);
    vec![
        flaw.clone().only_in(EVERY_RELEASE.start..release),
        Flaw::doubt(reason).only_in(release..next),
        flaw.only_in(next..NEVER),
    ]
}

/// Such as "`.version 8.1` (driver 530 or later)".
fn with_driver(isa: CodeVersion) -> String {
    let driver = Release::first_with_ptx(isa).map(|release| release.driver.branch());
    let needs = driver.map(|driver| format!(" (driver {driver} or later)"));
    format!("`.version {isa}`{}", needs.unwrap_or_default())
}

fn refused_directive(ptx: &Ptx, isa: CodeVersion, target: Target) -> Option<Flaw> {
    const FIRST_WITH_DOUBLES: u32 = 13;
    let maps_doubles = ptx.target_options.iter().any(|it| it == "map_f64_to_f32");
    if ptx.address_size.is_some() && isa < ADDRESS_SIZE_ISA {
        let reason = format!("`.address_size` needs PTX {ADDRESS_SIZE_ISA}, and this is {isa}");
        Some(Flaw::fatal(
            reason,
            format!("write `.version {ADDRESS_SIZE_ISA}`"),
        ))
    } else if maps_doubles && target.number >= FIRST_WITH_DOUBLES {
        let reason = format!("`map_f64_to_f32` does not go with {target}");
        Some(Flaw::fatal(reason, "remove that option".to_owned()))
    } else {
        None
    }
}

fn too_many_parameters(kernel: &Kernel, isa: CodeVersion, target: Target) -> Option<Flaw> {
    let (name, limit) = (&kernel.name, parameter_limit(isa, target));
    let sizes = kernel.parameters.iter().flatten().filter_map(|it| it.size);
    let least = (kernel.parameter_bytes).unwrap_or_else(|| sizes.fold(0, u64::saturating_add));
    if least <= limit {
        // Offsets are open after a large alignment. A C++ type is no smaller than its padding.
        let may_exceed = kernel.parameter_bytes.is_none() && least > limit / 2;
        let reason = || format!("with padding, the parameters of {name} may exceed {limit} bytes");
        return may_exceed.then(|| Flaw::doubt(reason()));
    }
    let reason = format!(
        "{name} has {least} bytes of parameters, and PTX {isa} for {target} allows {limit}"
    );
    let mut remedy = "pass a pointer instead".to_owned();
    if least <= MOST_PARAMETER_BYTES && target.number >= LARGE_PARAMETERS.1 {
        remedy += &format!(", or write {}", with_driver(LARGE_PARAMETERS.0));
    }
    Some(Flaw::fatal(reason, remedy))
}

/// ptxas defines an `.extern` variable itself unless that is an array without a size, which the
/// report does not tell.
fn perhaps_for_a_linker(object: &Object, ptx: &Ptx) -> Option<Flaw> {
    let functions = ptx.undefined_functions.as_deref().unwrap_or_default();
    let mut names = object.undefined.iter().flatten();
    let reason = match names.find(|name| functions.binary_search(name).is_err()) {
        Some(variable) => format!("nothing defines the variable {variable}"),
        None if ptx.has_unified => "its `.unified` symbols need a linker".to_owned(),
        None => return None,
    };
    Some(Flaw::doubt(reason))
}

fn undefined_functions(object: &Object, ptx: &Ptx) -> Vec<Flaw> {
    let (mut flaws, mut missing, mut perhaps) = (Vec::new(), Vec::new(), None);
    for name in ptx.undefined_functions.iter().flatten() {
        match supplier(name) {
            Supplier::Nobody => missing.push(name.as_str()),
            Supplier::Perhaps => perhaps = Some(name),
            Supplier::Driver(first) if first == EVERY_RELEASE.start => {}
            Supplier::Driver(first) => {
                let reason = format!("it calls {name}, which drivers have only from CUDA {first}");
                let flaw = Flaw::fatal(reason, format!("do without {name}"));
                flaws.push(flaw.only_in(EVERY_RELEASE.start..first));
            }
        }
    }
    let unlisted = |name| Flaw::doubt(format!("it calls {name}, which the driver may define"));
    flaws.extend(perhaps.map(unlisted));
    if missing.is_empty() {
        return flaws;
    }
    let mut names = missing[..missing.len().min(NAMED)].join(", ");
    if missing.len() > NAMED {
        names += &format!(" and {} more", missing.len() - NAMED);
    }
    let reason = format!("it uses the function {names}, which nothing defines");
    let flaw = Flaw::fatal(reason, "link it with the code that defines that".to_owned());
    let options = (object.entry.header.iter()).filter_map(|header| header.options.as_deref());
    let is_for_a_linker = options.flat_map(str::split_whitespace).any(|option| {
        matches!(
            option,
            "-c" | "--compile-only" | "-ewp" | "--extensible-whole-program"
        )
    });
    flaws.push(match is_for_a_linker {
        true => Flaw {
            obstacle: Obstacle::Doubt(format!("it has yet to be linked with {names}")),
            ..flaw
        },
        false => flaw,
    });
    flaws
}
