//! The `tar` step.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tar::{Builder, EntryType, Header};

use super::archive::{Member, contents};
use super::{Action, is_default};
use crate::recipe::{Bench, Fault, FileName};

/// Makes a tar archive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tar {
    #[serde(default, skip_serializing_if = "is_default")]
    format: TarFormat,
    members: Vec<Member>,
    output: FileName,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum TarFormat {
    /// A long name is an entry of its own.
    #[default]
    Gnu,
    /// A long name is split in two at a `/`.
    Ustar,
    /// Each name is in an extended header.
    Pax,
}

impl Action for Tar {
    fn inputs(&self) -> Vec<&FileName> {
        self.members.iter().map(Member::file).collect()
    }

    fn output(&self) -> &FileName {
        &self.output
    }

    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        let mut archive = Builder::new(Vec::new());
        for (name, bytes) in contents(&self.members, &bench.files)? {
            let mut header = match self.format {
                TarFormat::Gnu => Header::new_gnu(),
                TarFormat::Ustar | TarFormat::Pax => Header::new_ustar(),
            };
            header.set_entry_type(EntryType::Regular);
            header.set_mode(0o644);
            header.set_uid(0);
            header.set_gid(0);
            header.set_size(bytes.len() as u64);
            let appended = match self.format {
                TarFormat::Gnu | TarFormat::Ustar => archive.append_data(&mut header, name, bytes),
                TarFormat::Pax => (archive.append_pax_extensions([("path", name.as_bytes())]))
                    .and_then(|()| archive.append_data(&mut header, "named-by-pax", bytes)),
            };
            appended.map_err(|error| Fault::Invalid(format!("member `{name}`: {error}")))?;
        }
        Ok(archive.into_inner()?)
    }
}
