//! Arguments that name a corpus, some of its fixtures, or a case.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fatconf::suite::case::{Case, Class, Fixture, is_case_file};
use fatconf::suite::corpus::{CompressedFiles, Corpus, Filter};
use fatconf::suite::draft::is_case;
use fatconf_producers::Trust;

use crate::cli::drafting::argument;

static BUILT_IN: CompressedFiles = include!(concat!(env!("OUT_DIR"), "/corpus.rs"));

#[derive(clap::Args)]
pub struct CorpusArg {
    /// A corpus's folder [default: the built-in corpus to read, and ./corpus to change]
    #[arg(long, value_name = "DIR", global = true)]
    corpus: Option<PathBuf>,
}

impl CorpusArg {
    pub fn open(&self) -> anyhow::Result<Corpus> {
        Ok(match &self.corpus {
            Some(folder) => Corpus::open(folder)?,
            None => Corpus::compressed(BUILT_IN).context("the built-in corpus is broken")?,
        })
    }

    /// The folder to change: the one that was named, or the corpus of the checkout that we are in.
    pub fn writable(&self) -> anyhow::Result<&Path> {
        let here = Some(Path::new("corpus")).filter(|here| here.join("cases").is_dir());
        (self.corpus.as_deref().or(here))
            .context("the built-in corpus cannot be changed; name a folder with --corpus DIR")
    }
}

#[derive(clap::Args)]
pub struct FilterArgs {
    /// A fixture's id, or text that ids must contain
    filter: Option<String>,
    /// Only fixtures with this tag. Give it again to require another
    #[arg(long)]
    tag: Vec<String>,
    /// Only fixtures of this class
    #[arg(long, value_parser = one_of(Class::ALL, Class::name))]
    class: Option<Class>,
    /// Only fixtures whose origin contains this text
    #[arg(long, value_name = "TEXT")]
    origin: Option<String>,
}

impl From<FilterArgs> for Filter {
    fn from(args: FilterArgs) -> Self {
        let mut filter = Self::default();
        filter.id = args.filter.unwrap_or_default();
        filter.tags = args.tag;
        filter.class = args.class;
        filter.origin = args.origin;
        filter
    }
}

#[derive(clap::Args)]
pub struct CaseArgs {
    /// A YAML file, or the id of a case or a fixture in the corpus
    case: PathBuf,
    #[command(flatten)]
    corpus: CorpusArg,
    /// Allow nvcc steps and larger builds, and let compilers read any file. The built-in corpus is always trusted
    #[arg(long)]
    trust: bool,
}

/// A case, and those of its fixtures that were asked for.
pub struct Chosen {
    pub case: Case,
    pub fixtures: Vec<Fixture>,
    pub trust: Trust,
    /// The corpus that the case is in, unless it is a lone file.
    pub corpus: Option<Corpus>,
}

impl Chosen {
    /// All the fixtures of a case that is in no corpus.
    pub fn whole(case: Case, trust: Trust) -> Self {
        Self {
            fixtures: case.fixtures.clone(),
            case,
            trust,
            corpus: None,
        }
    }
}

impl CaseArgs {
    pub fn trust(&self) -> Trust {
        self.trust.into()
    }

    /// The argument, unless it is an id. A name that ends like a source's is a file, even a missing one.
    pub fn file(&self) -> Option<&Path> {
        let ends_in = |wanted| self.case.extension().is_some_and(|it| it == wanted);
        let is_lone_name = self.case.components().count() == 1;
        let is_file = is_case_file(&self.case)
            || self.case == Path::new("-")
            || self.case.exists() && !self.case.is_dir()
            || is_lone_name
                && ["ptx", "cu", "ll", "md", "cubin", "fatbin"]
                    .into_iter()
                    .any(ends_in);
        is_file.then_some(&self.case)
    }

    pub fn load(&self) -> anyhow::Result<Chosen> {
        if let Some(file) = self.file() {
            ensure!(
                is_case(file) || !file.is_file(),
                "{} is not a case; `fatconf repro FILE --save CASE.yaml` makes one of it",
                file.display()
            );
            return Ok(Chosen::whole(Case::load(file)?, self.trust()));
        }
        let corpus = self.corpus.open()?;
        let (case, fixtures) = corpus.find(&self.case.to_string_lossy())?;
        Ok(Chosen {
            case: case.clone(),
            fixtures: fixtures.into_iter().cloned().collect(),
            trust: (self.trust || corpus.folder().is_none()).into(),
            corpus: Some(corpus),
        })
    }

    /// The same arguments, quoted, for someone else to run: a lone case goes by its file's name,
    /// and a drafted one by `drafted`.
    pub fn arguments(&self, chosen: &Chosen, drafted: Option<&Path>) -> Vec<String> {
        let name = self.case.file_name().filter(|_| chosen.corpus.is_none());
        let mut arguments = vec![argument(
            drafted.or(name.map(Path::new)).unwrap_or(&self.case),
        )];
        arguments.extend(chosen.corpus.as_ref().and_then(Corpus::argument));
        arguments.extend(self.trust.then(|| "--trust".to_owned()));
        arguments
    }
}

/// Parses one of an enum's names, and lists them in the help.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|&value| name(value))).try_map(move |text| {
        let found = all.iter().copied().find(|&value| name(value) == text);
        found.ok_or("unknown name")
    })
}
