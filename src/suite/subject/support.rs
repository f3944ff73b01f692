//! What a subject says it can read.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::analyser::Source;
use crate::report::field::{Field, Level};
use crate::report::{Format, Kind};
use crate::suite::{Error, REPORT_SHAPE};

/// The inputs and fields that a subject supports. An empty list declares nothing, and so restricts
/// nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Support {
    /// The outermost formats that it takes. Other fixtures are unsupported, and it is not run.
    pub inputs: Vec<Format>,
    /// The kinds of object that it reports. It need not list others.
    pub kinds: Vec<Kind>,
    /// The fields that it reports, as dotted paths without indices; each includes what is inside
    /// it. Others are not scored, and leaving out one of these is wrong.
    pub fields: Vec<String>,
    /// It looks in fatbinary sections only, so need not list hidden objects. A report can also say
    /// this itself, with `coverage.search: declared`.
    pub declared_only: bool,
    /// A level whose fields, and those of the levels below it, count as listed in `fields`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
}

impl Support {
    /// Refuses a field that reports do not have.
    pub fn validate(&self) -> Result<(), Error> {
        self.fields.iter().try_for_each(|field| {
            let invalid = |cause| format!("{field} is not a field of the report: {cause}");
            (REPORT_SHAPE.field(field).map(drop)).map_err(|cause| Error::Invalid(invalid(cause)))
        })
    }

    /// The arguments of `fatconf run` that declare this.
    pub(crate) fn arguments(&self) -> impl Iterator<Item = String> {
        let lists = [
            ("--inputs", self.inputs.iter().map(|f| f.name()).collect()),
            ("--kinds", self.kinds.iter().map(|k| k.name()).collect()),
            (
                "--fields",
                Vec::from_iter(self.fields.iter().map(String::as_str)),
            ),
        ];
        (lists.into_iter().filter(|(_, names)| !names.is_empty()))
            .map(|(flag, names)| format!("{flag} {}", names.join(",")))
            .chain(self.level.map(|level| format!("--level {level}")))
            .chain(self.declared_only.then(|| "--declared".to_owned()))
    }

    /// Whether the input's format is among the declared ones.
    pub(crate) fn takes(&self, bytes: &[u8]) -> bool {
        self.inputs.is_empty()
            || Source::from_bytes("input", bytes.to_vec())
                .is_ok_and(|source| self.inputs.contains(&source.input(false).format))
    }

    pub(crate) fn lists(&self, kind: Option<&str>) -> bool {
        self.kinds.is_empty() || kind.is_none_or(|kind| self.kinds.iter().any(|k| k.name() == kind))
    }

    /// The fields that were declared, with all that is inside them and the lists and maps around.
    pub(super) fn promised(&self) -> BTreeSet<Field> {
        let named: Vec<_> = self
            .fields
            .iter()
            .filter_map(|it| Field::named(it))
            .collect();
        let is_promised = |field: &Field| {
            (named.iter()).any(|own| field.is_within(*own) || own.is_within(*field))
                || field
                    .row()
                    .level
                    .is_some_and(|level| Some(level) <= self.level)
        };
        Field::all().filter(is_promised).collect()
    }
}
