//! The sections of the manual that results point to.

const FORMATS: (&str, &str) = ("docs/formats.md", include_str!("../../docs/formats.md"));
const REPORT: (&str, &str) = ("docs/report.md", include_str!("../../docs/report.md"));

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Page {
    Fatbinary,
    Groups,
    HostFiles,
    Cubin,
    Attributes,
    Parameters,
    Ptx,
    TileIr,
    Inputs,
    Fields,
    Coverage,
}

impl Page {
    pub const ALL: [Self; 11] = [
        Self::Fatbinary,
        Self::Groups,
        Self::HostFiles,
        Self::Cubin,
        Self::Attributes,
        Self::Parameters,
        Self::Ptx,
        Self::TileIr,
        Self::Inputs,
        Self::Fields,
        Self::Coverage,
    ];

    fn place(self) -> ((&'static str, &'static str), &'static str) {
        match self {
            Self::Fatbinary => (FORMATS, "Fatbinary"),
            Self::Groups => (FORMATS, "Groups"),
            Self::HostFiles => (FORMATS, "Host files"),
            Self::Cubin => (FORMATS, "Cubin"),
            Self::Attributes => (FORMATS, "Attributes"),
            Self::Parameters => (FORMATS, "Parameters"),
            Self::Ptx => (FORMATS, "PTX"),
            Self::TileIr => (FORMATS, "Tile IR"),
            Self::Inputs => (REPORT, "Inputs"),
            Self::Fields => (REPORT, "Fields"),
            Self::Coverage => (REPORT, "Coverage"),
        }
    }

    /// Its path from the root of the repository, with the anchor.
    pub fn link(self) -> String {
        let ((path, _), heading) = self.place();
        format!("{path}#{}", heading.to_lowercase().replace(' ', "-"))
    }

    /// Its Markdown, up to the next heading.
    pub fn text(self) -> String {
        let ((_, file), heading) = self.place();
        let is_own =
            |line: &&str| line.starts_with('#') && line.trim_start_matches(['#', ' ']) == heading;
        let lines = file.lines().skip_while(|line| !is_own(line)).skip(2);
        Vec::from_iter(lines.take_while(|line| !line.starts_with("##"))).join("\n")
    }
}

#[test]
fn every_page_is_in_the_manual() {
    for page in Page::ALL {
        assert!(page.text().len() > 100, "{}", page.link());
    }
}
