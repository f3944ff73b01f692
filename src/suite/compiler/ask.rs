//! Compiling a payload with a pinned release, and asking cuobjdump about the cubin.

use std::borrow::Cow;
use std::collections::hash_map::{Entry, HashMap};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use fatconf_oracles::{Cuobjdump, Dump, Facts};
use fatconf_producers::{BuildError, Pins, Recipe, Settings, Tool, Toolbox, Trust};
use indexmap::IndexMap;
use memchr::memmem;
use serde_json::json;

use super::{Answer, Attempt, Compilation, Compilations, Cubin, Language};
use crate::analyser::{Found, Options, Source, sha256};
use crate::report::Target;
use crate::suite::check::container_header;
use crate::suite::error::with_causes;
use crate::suite::files::ScratchFile;
use crate::suite::{Error, limits};

/// A compiler, and the oldest architecture that it compiles for.
type Release = (&'static str, u32);

/// The releases that are asked first, in order. Older ones take PTX that has since been outlawed.
const PTXAS: &[Release] = &[("13.5.37", 75), ("12.9.86", 50), ("11.8.89", 35)];
const TILEIRAS: &[Release] = &[("13.5.37", 80)];
const NVJITLINK: &[Release] = &[("13.4.92", 75)];
/// The cuobjdump for their cubins. 13.4 stops at the line tables that ptxas 13.5 writes.
const READER: &str = "13.5.76";

/// What a compiler is given for one object.
pub(crate) struct Payload<'a> {
    language: Language,
    bytes: Cow<'a, [u8]>,
    target: Option<Target>,
}

impl<'a> Payload<'a> {
    /// `None` for a cubin, and for what could not be unpacked.
    pub fn of(found: &Found<'a>) -> Option<Self> {
        let entry = &found.object.entry;
        let language = Language::of(entry.kind)?;
        let is_own_entry = entry.header.is_some() && entry.location.group_member.is_none();
        // Only nvJitLink can unscramble LTO-IR, so it gets the entry as it is stored.
        let bytes = if language == Language::LtoIr && is_own_entry {
            let stored = &found.file[found.entry.clone()];
            Cow::Owned([&container_header(stored.len()), stored].concat())
        } else if language == Language::TileIr && found.object.kernels.is_none() {
            Cow::Borrowed(without_padding(found.payload?))
        } else {
            Cow::Borrowed(found.payload?)
        };
        Some(Self {
            language,
            bytes,
            target: found.object.payload_target.or(entry.target),
        })
    }

    /// An editor may add the mark to a source file. ptxas refuses it, and it changes no fact.
    pub fn without_byte_order_mark(mut self) -> Self {
        if let Cow::Borrowed(bytes) = &mut self.bytes {
            *bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        }
        self
    }

    fn into_owned(self) -> Payload<'static> {
        Payload {
            bytes: Cow::Owned(self.bytes.into_owned()),
            ..self
        }
    }

    fn recipe(&self, version: &str, target: Target, is_whole_program: bool) -> Recipe {
        let (compiler, file) = (self.language.compiler(), self.language.file_name());
        let options = self.language.options(is_whole_program);
        let mut step = json!({"version": version, "arch": target, "options": options, "output": "output.cubin"});
        match compiler {
            Tool::NvJitLink => step["inputs"] = json!([file]),
            _ => step["input"] = json!(file),
        }
        let content = match std::str::from_utf8(&self.bytes) {
            Ok(text) => json!({"text": text}),
            Err(_) => json!({"hex": hex::encode(&self.bytes)}),
        };
        let recipe = json!({"files": {file: content}, "steps": [{compiler.name(): step}]});
        serde_json::from_value(recipe).expect("the oracle's recipe is sound")
    }

    /// The cubin's functions that are the compiler's own, such as its routine for division.
    fn lacks(&self, facts: &Facts) -> Vec<String> {
        let functions = facts
            .entries
            .iter()
            .flat_map(|it| it.cubin.functions.iter().flatten());
        (functions.map(|function| &function.name))
            .filter(|name| name.starts_with("__cuda") || name.starts_with('$'))
            .filter(|name| memmem::find(&self.bytes, name.as_bytes()).is_none())
            .cloned()
            .collect()
    }

    /// The targets to try, in order. Tile IR has one layout on every GPU, and not every operation.
    fn targets(&self, oldest: u32) -> Vec<Target> {
        let plain = |number| Target::sm(number, None);
        match (self.language, self.target) {
            (Language::TileIr, _) => vec![plain(100), plain(120)],
            (Language::LtoIr, None) => vec![plain(121), "sm_90a".parse().expect("a target")],
            (_, Some(own)) if own.number >= oldest => vec![Target::sm(own.number, own.suffix)],
            _ => vec![plain(oldest)],
        }
    }

    /// A second target, on which a parameter that is aligned above 16 bytes lies elsewhere. The
    /// parameters of sm_90 start 16 bytes after a multiple of 32, and those of no other GPU do.
    fn contrast_to(&self, first: Target) -> Option<Target> {
        let may_differ = match self.language {
            Language::Ptx => may_over_align(&self.bytes),
            Language::LtoIr => true,
            Language::TileIr => false,
        };
        let number = match (first.number, first.suffix) {
            (90, None) => 100,
            (90, Some(_)) => return None,
            _ => 90,
        };
        may_differ.then_some(Target::sm(number, None))
    }
}

/// Tile IR ends in one zero, and tileiras refuses more. The analyser cannot tell where bytecode
/// ends that it does not read.
fn without_padding(bytecode: &[u8]) -> &[u8] {
    let end = bytecode
        .iter()
        .rposition(|&byte| byte != 0)
        .map_or(0, |last| last + 2);
    bytecode.get(..end).unwrap_or(bytecode)
}

/// Whether some `.param` has an alignment that is not plainly 16 or less. A wrong yes costs time.
fn may_over_align(ptx: &[u8]) -> bool {
    let text = String::from_utf8_lossy(ptx);
    let is_small = |after: &str| {
        let mut words = after
            .trim_start()
            .split(|c: char| !c.is_ascii_alphanumeric());
        matches!(words.next(), Some("1" | "2" | "4" | "8" | "16"))
    };
    let mut declarations = text.split([',', ';']).filter(|it| it.contains(".param"));
    declarations.any(|declaration| !declaration.split(".align").skip(1).all(is_small))
}

/// The pinned compilers. Each is fetched when a payload first needs it.
pub(crate) struct Compilers {
    settings: Settings,
    trust: Trust,
    /// Many fixtures pack the same source.
    known: Mutex<HashMap<Key, Compilation>>,
    /// Why a release could not be fetched, so that a download does not fail anew for each payload.
    unavailable: Mutex<HashMap<(Tool, String), String>>,
}

/// A payload's digest and target.
type Key = (String, Option<Target>);

impl Compilers {
    pub fn new(toolbox: &Toolbox, trust: Trust) -> Self {
        Self {
            settings: toolbox.settings().clone(),
            trust,
            known: Mutex::default(),
            unavailable: Mutex::default(),
        }
    }

    /// Compiles the payloads of a fixture, each once.
    pub fn record(&self, name: &str, bytes: &[u8]) -> Result<Compilations, Error> {
        let (outline, payloads) = distinct_payloads(name, bytes);
        let compiled = payloads.into_iter().map(|(key, (payload, positions))| {
            let known = self.known().get(&key).cloned();
            let compilation = known.map_or_else(|| self.compile(&payload), Ok)?;
            self.known().insert(key, compilation.clone());
            Ok((positions, compilation))
        });
        Ok(Compilations {
            payloads: compiled.collect::<Result<_, Error>>()?,
            ..outline
        })
    }

    /// Asks one release after another until one accepts the payload. A refusal is an answer, and an
    /// error means that a compiler could not be asked.
    pub fn compile(&self, payload: &Payload<'_>) -> Result<Compilation, Error> {
        let language = payload.language;
        let toolbox = self.toolbox_for(payload)?;
        let mut refusals = Vec::new();
        for (release, reader) in releases(language, toolbox.pins()) {
            let attempt = |target| self.attempt(&toolbox, payload, [&release.0, &reader], target);
            for target in payload.targets(release.1) {
                let first = attempt(target)?;
                if first.refusal().is_some() {
                    refusals.push(first);
                    continue;
                }
                // If the payload does not compile for the second target, it has one layout.
                let second = payload.contrast_to(target).map(attempt).transpose()?;
                let second = second.filter(|it| it.refusal().is_none());
                let attempts = [first].into_iter().chain(second).collect();
                return Ok(Compilation { language, attempts });
            }
        }
        // A release that lacks the target never looked at the payload.
        refusals.sort_by_key(|it| it.refusal().is_some_and(|words| words.contains("gpu-name")));
        refusals.truncate(1);
        Ok(Compilation {
            language,
            attempts: refusals,
        })
    }

    /// A toolbox that allows time in proportion to the payload, unless the user set a time.
    fn toolbox_for(&self, payload: &Payload<'_>) -> Result<Toolbox, Error> {
        let megabytes = u32::try_from(payload.bytes.len() >> 20).unwrap_or(u32::MAX);
        let time = limits::COMPILE_TIME + limits::COMPILE_TIME_PER_MEGABYTE * megabytes;
        let mut settings = self.settings.clone();
        settings.build_time.get_or_insert(time);
        Toolbox::new(settings).map_err(Error::tool)
    }

    /// The compiler runs as a recipe's step does: confined, and within limits.
    fn attempt(
        &self,
        toolbox: &Toolbox,
        payload: &Payload<'_>,
        [version, reader]: [&str; 2],
        target: Target,
    ) -> Result<Attempt, Error> {
        // All that trust allows ptxas is to put other files' sizes into line information, which
        // nobody sees here. Triton's PTX, for one, names its sources by absolute path.
        let trust = match payload.language {
            Language::Ptx => Trust::Trusted,
            _ => self.trust,
        };
        self.fetch(toolbox, payload.language.compiler(), version)?;
        let build = |is_whole| {
            payload
                .recipe(version, target, is_whole)
                .build(toolbox, trust)
        };
        let relocatable = build(false);
        // ptxas has no `-c` for PTX from before ISA 3.1.
        let is_whole_program = matches!(&relocatable, Err(BuildError::Refused(it)) if it.message.contains("Compile only"));
        let built = if is_whole_program {
            build(true)
        } else {
            relocatable
        };
        let answer = match built {
            Ok(built) => {
                let file = ScratchFile::new("cubin", built.bytes())?;
                let program = self.fetch(toolbox, Tool::Cuobjdump, reader)?;
                let dumps = [Dump::Symbols, Dump::Elf];
                let recording = Cuobjdump::at(program).record_only(file.path(), &dumps);
                let mut cubin = recording.and_then(Cubin::read).map_err(Error::tool)?;
                cubin.added = payload.lacks(&cubin.facts);
                Answer::Cubin(cubin)
            }
            Err(BuildError::Refused(failure)) => Answer::Refused(failure.message),
            Err(BuildError::Crashed(_)) => Answer::Refused("it crashed".to_owned()),
            Err(error) => return Err(Error::tool(error)),
        };
        Ok(Attempt {
            version: version.to_owned(),
            target,
            is_whole_program,
            answer,
        })
    }

    fn fetch(&self, toolbox: &Toolbox, tool: Tool, version: &str) -> Result<PathBuf, Error> {
        let mut unavailable = self
            .unavailable
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        match unavailable.entry((tool, version.to_owned())) {
            Entry::Occupied(why) => Err(Error::Tool(why.get().clone())),
            Entry::Vacant(place) => (toolbox.fetch(tool, version))
                .map_err(|cause| Error::Tool(place.insert(with_causes(&cause)).clone())),
        }
    }

    fn known(&self) -> MutexGuard<'_, HashMap<Key, Compilation>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The counts of a file's objects, and its payloads with the positions of their objects.
fn distinct_payloads(
    name: &str,
    bytes: &[u8],
) -> (Compilations, IndexMap<Key, (Payload<'static>, Vec<usize>)>) {
    let mut payloads = IndexMap::<_, (_, Vec<_>)>::new();
    let Ok(source) = Source::from_bytes(name, bytes.to_vec()) else {
        return (Compilations::default(), payloads);
    };
    let options = Options {
        jobs: Some(NonZeroUsize::MIN),
        ..Options::default()
    };
    let (mut outline, mut room) = (Compilations::default(), limits::COMPILED_BYTES_PER_FIXTURE);
    let owned = |found: Found<'_>| {
        let kernels = found.object.kernels.as_ref().map_or(0, Vec::len);
        Payload::of(&found).map(|payload| (payload.into_owned(), kernels))
    };
    source.stream(&options, owned, |payload| {
        if let Some((payload, kernels)) = payload {
            let key = (sha256(&payload.bytes), payload.target);
            if let Some((_, positions)) = payloads.get_mut(&key) {
                positions.push(outline.objects);
            } else if payloads.len() < limits::COMPILED_PER_FIXTURE
                && payload.bytes.len() <= room
                && kernels <= limits::COMPILED_KERNELS
            {
                room -= payload.bytes.len();
                payloads.insert(key, (payload, vec![outline.objects]));
            } else {
                outline.passed_over += 1;
            }
        }
        outline.objects += 1;
        ControlFlow::Continue(())
    });
    (outline, payloads)
}

/// Each release to ask, with the cuobjdump that reads its cubins. After the usual ones comes the
/// newest pin, if it is of a later CUDA.
fn releases(language: Language, pins: &Pins) -> Vec<((String, u32), String)> {
    let usual = match language {
        Language::Ptx => PTXAS,
        Language::TileIr => TILEIRAS,
        Language::LtoIr => NVJITLINK,
    };
    let with_reader =
        |&(version, oldest): &Release| ((version.to_owned(), oldest), READER.to_owned());
    let minor = |version: &str| version.rsplit_once('.').map(|(minor, _)| minor.to_owned());
    let (first, oldest) = usual[0];
    let newest = |tool| pins.versions(tool).pop();
    let later = newest(language.compiler()).filter(|version| minor(version) != minor(first));
    let later = later
        .map(|version| (version, oldest))
        .zip(newest(Tool::Cuobjdump));
    usual.iter().map(with_reader).chain(later).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_large_alignment_on_a_parameter_calls_for_a_second_target() {
        let says = |text: &str| may_over_align(text.as_bytes());
        assert!(says(".entry k(.param .u8 a, .param .align 64 .b8 b[64])"));
        assert!(says(".entry k(.align\n0x20 .param.b8 b[64])"));
        assert!(says(".entry k(.param .align 160 .b8 b[1])"));
        assert!(!says(
            ".shared .align 128 .b8 s[4]; .entry k(.param.align 16.b8 b[64])"
        ));
    }

    #[test]
    fn every_release_that_is_asked_is_pinned() {
        let pins = Pins::built_in();
        let tools = [
            (Tool::Ptxas, PTXAS),
            (Tool::Tileiras, TILEIRAS),
            (Tool::NvJitLink, NVJITLINK),
        ];
        for (tool, releases) in tools {
            for (version, _) in releases {
                assert!(
                    !pins.release(tool, version).unwrap().on_demand,
                    "{tool} {version}"
                );
            }
        }
    }
}
