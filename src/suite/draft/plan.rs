//! Chooses the producers and the target for a source, and says why.

use fatconf_producers::{Pins, Tool, Trust};
use serde_json::{Value, json};

use super::code::{Code, Language};
use super::mentions::Mentions;
use super::sketch::Sketch;
use crate::report::{CodeVersion, Compression, Kind, Target};
use crate::suite::{Error, oracle};

const DEFAULT_TARGET: Target = Target::sm(80, None);
/// The LLVM release in each pinned wheel of Zig.
const LLVM_IN_ZIG: [(&str, &str); 2] = [("18", "0.13"), ("22", "0.17")];

/// How to build a source. What is left open is taken from the text, or else has a default.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Choices {
    /// Producers, each with a pinned version or its beginning, such as `12.9`.
    pub tools: Vec<(Tool, String)>,
    /// A real target gives a cubin, and a virtual one PTX.
    pub arch: Option<Target>,
    /// Whether to pack the result in a fatbinary.
    pub pack: Option<bool>,
    /// The codec of that fatbinary's entry. The default is none.
    pub codec: Option<Compression>,
    /// Options for the first producer, in place of those that the text mentions.
    pub options: Vec<String>,
    /// Which of a report's sources to take, from 1.
    pub block: Option<usize>,
}

impl Choices {
    fn version(&self, tool: Tool) -> Option<&str> {
        let chosen = self.tools.iter().find(|it| it.0 == tool);
        chosen.map(|(_, version)| version.as_str())
    }
}

pub(super) struct Planner<'a> {
    pub choices: &'a Choices,
    pub mentions: &'a Mentions,
    pub pins: &'a Pins,
    pub trust: Trust,
    /// What was decided for the user, in words.
    pub assumed: Vec<String>,
}

impl Planner<'_> {
    /// The recipe for a source whose file is named `STEM.EXTENSION`.
    pub fn sketch(&mut self, code: &Code, stem: &str) -> Result<Sketch, Error> {
        let compiler = self.compiler(code)?;
        let device_part = code.device_part().filter(|_| compiler != Some(Tool::Nvcc));
        if device_part.is_some() {
            self.assume("host code is left out; nvcc would compile it all, with --trust");
        }
        let code = device_part.as_ref().unwrap_or(code);
        let packs = self.packs(code);
        let arch = self.arch(code);
        let real = Target::sm(arch.number, arch.suffix);
        let chose_ptxas = self.choices.version(Tool::Ptxas).is_some();
        let packs_text = packs && compiler.is_none() && !self.mentions_packed_cubin();
        let makes_cubin = chose_ptxas || arch == real && !packs_text;
        let assembles =
            makes_cubin && (chose_ptxas || matches!(compiler, None | Some(Tool::Clang)));

        let mut file = format!("{stem}.{}", code.language.extension());
        let mut sketch = Sketch::default();
        sketch.files.insert(file.clone(), code.text.clone());
        sketch.files.extend(code.headers.clone());
        if let Some(tool) = compiler {
            let to_cubin = makes_cubin && !assembles;
            let step = self.compile(tool, code, &file, real, to_cubin)?;
            file = sketch.push(
                tool.name(),
                step,
                if to_cubin { "k.cubin" } else { "k.ptx" },
            );
        }
        if assembles {
            let mut version = self.version(Tool::Ptxas, real)?;
            let takes = |release: &String| newest_ptx(release) >= code.ptx_version();
            let later = self
                .pins
                .versions(Tool::Ptxas)
                .pop()
                .filter(|newest| takes(newest));
            let is_open = !chose_ptxas && self.mentions.version(Tool::Ptxas).is_none();
            if let Some(later) =
                later.filter(|_| is_open && !takes(&version) && version.starts_with("13."))
            {
                self.assumed.pop();
                self.assume(format!("ptxas {later}, which knows this `.version`"));
                version = later;
            }
            let mut step = json!({"version": version, "input": file, "arch": real});
            self.add_options(Tool::Ptxas, &mut step, compiler.is_none());
            file = sketch.push("ptxas", step, "k.cubin");
        }
        let kind = if makes_cubin { Kind::Cubin } else { Kind::Ptx };
        let mut known = json!({"kind": kind});
        if let Some(own) = code.ptx_target().filter(|_| !makes_cubin) {
            known["payload_target"] = json!(own);
            if packs {
                let agree = own.same_architecture(real);
                known["target_consistency"] = json!(if agree { "consistent" } else { "conflict" });
            }
        }
        if packs {
            let version = self.version(Tool::NvFatbin, real)?;
            if kind == Kind::Ptx && version.starts_with("12.") && compiler.is_none() {
                self.assume("the PTX begins with an empty line, as nvFatbin 12 drops the first");
                sketch.files[0].insert(0, '\n');
            }
            let codec = self.choices.codec.unwrap_or(Compression::None);
            known["compression"] = json!(codec);
            sketch.pack(&version, codec, &[], &[(kind, file, real)])?;
        } else if sketch.steps.is_empty() {
            sketch.push("concat", json!({"parts": [file]}), "fixture.ptx");
        }
        sketch.known = vec![known];
        Ok(sketch)
    }

    fn assume(&mut self, words: impl ToString) {
        self.assumed.push(words.to_string());
    }

    /// What turns the source into PTX or a cubin. PTX needs none.
    fn compiler(&mut self, code: &Code) -> Result<Option<Tool>, Error> {
        const ALL: [Tool; 3] = [Tool::Nvrtc, Tool::Nvcc, Tool::Clang];
        let chosen = ALL
            .into_iter()
            .find(|&tool| self.choices.version(tool).is_some());
        let tool = match (code.language, chosen) {
            (Language::Ptx, None) => return Ok(None),
            (Language::LlvmIr, None | Some(Tool::Clang)) => Tool::Clang,
            (Language::Cuda, Some(tool)) => tool,
            (Language::Cuda, None) => {
                let for_host_code = code.device_part().map(|_| Tool::Nvcc);
                self.unless_unusable(self.mentions.first_of(&ALL).or(for_host_code))
            }
            (language, Some(tool)) => {
                return Err(Error::Invalid(format!(
                    "{tool} does not compile {}",
                    language.name()
                )));
            }
        };
        Ok(Some(tool))
    }

    /// NVRTC has nvcc's compiler, and stands in where nvcc cannot be had.
    fn unless_unusable(&mut self, wanted: Option<Tool>) -> Tool {
        if wanted != Some(Tool::Nvcc) {
            return wanted.unwrap_or(Tool::Nvrtc);
        }
        let version = self.mentions.version(Tool::Nvcc);
        let why = if version.is_some_and(|it| self.nearest(Tool::Nvcc, it).is_none()) {
            "that release of nvcc has no wheels"
        } else if self.trust == Trust::Untrusted {
            "nvcc needs --trust"
        } else {
            return Tool::Nvcc;
        };
        if self.mentions.first_of(&[Tool::Nvcc]).is_some() {
            self.assume(format!("NVRTC in place of nvcc, since {why}"));
        }
        Tool::Nvrtc
    }

    fn mentions_packed_cubin(&self) -> bool {
        self.choices.pack.is_none()
            && self.mentions.first_of(&[Tool::Ptxas, Tool::NvFatbin]) == Some(Tool::Ptxas)
    }

    fn packs(&mut self, code: &Code) -> bool {
        let chosen = self
            .choices
            .pack
            .or(self.choices.version(Tool::NvFatbin).map(|_| true));
        let mentioned = match self.mentions.first_of(&[Tool::Ptxas, Tool::NvFatbin]) {
            Some(Tool::NvFatbin) => true,
            Some(_) => false,
            None => self.mentions.fatbinary && code.language == Language::Ptx,
        };
        if chosen.is_none() && mentioned {
            self.assume("a fatbinary, which the text speaks of; --no-pack makes none");
        }
        chosen.unwrap_or(mentioned)
    }

    fn arch(&mut self, code: &Code) -> Target {
        if let Some(chosen) = self.choices.arch {
            return chosen;
        }
        let real = |target: Target| Target::sm(target.number, target.suffix);
        let (arch, why) = (self
            .mentions
            .arch_option
            .map(|it| (it, "from an option in the text")))
        .or(code.ptx_target().map(|it| (real(it), "from `.target`")))
        .or(self
            .mentions
            .target
            .map(|it| (real(it), "which the text mentions")))
        .unwrap_or((DEFAULT_TARGET, "the default"));
        self.assume(format!("{arch}, {why}"));
        arch
    }

    fn version(&mut self, tool: Tool, target: Target) -> Result<String, Error> {
        if let Some(chosen) = self.choices.version(tool) {
            let release = self.pins.newest(tool, zig_version(tool, chosen));
            return Ok(release.map_err(Error::tool)?.version);
        }
        let mentioned = self.mentions.version(tool);
        let (version, why) = match (mentioned, mentioned.and_then(|it| self.nearest(tool, it))) {
            (Some(it), Some(version)) if it == version => {
                (version, "which the text mentions".to_owned())
            }
            (Some(it), Some(version)) => (version, format!("the pin for the {it} in the text")),
            (Some(it), None) => (
                default_version(self.pins, tool, target),
                format!("as the {it} in the text has no pin"),
            ),
            (None, _) => (
                default_version(self.pins, tool, target),
                format!("the default for {target}"),
            ),
        };
        self.assume(format!("{tool} {version}, {why}"));
        Ok(version)
    }

    /// That version, or another patch of its release.
    fn nearest(&self, tool: Tool, version: &str) -> Option<String> {
        let version = zig_version(tool, version);
        let series = version.splitn(3, '.').take(2).collect::<Vec<_>>().join(".");
        let release = self
            .pins
            .newest(tool, version)
            .or_else(|_| self.pins.newest(tool, &series));
        Some(release.ok()?.version)
    }

    fn compile(
        &mut self,
        tool: Tool,
        code: &Code,
        file: &str,
        real: Target,
        to_cubin: bool,
    ) -> Result<Value, Error> {
        let arch = match to_cubin || tool == Tool::Clang {
            true => real.to_string(),
            false => real.to_string().replace("sm_", "compute_"),
        };
        let mut step = json!({"version": self.version(tool, real)?, "input": file, "arch": arch});
        if tool == Tool::Nvrtc && !code.headers.is_empty() {
            step["headers"] = code.headers.keys().cloned().collect();
        }
        if tool == Tool::Nvcc {
            step["options"] = json!([if to_cubin { "-cubin" } else { "-ptx" }]);
            if code.text.replace([' ', '\n'], "").contains("namespace{") {
                // The names in an anonymous namespace would change with each run.
                push_option(&mut step, "-frandom-seed=1");
            }
        }
        self.add_options(tool, &mut step, true);
        Ok(step)
    }

    /// The user's options go to the first producer. A mentioned one is taken if the tool allows it.
    fn add_options(&mut self, tool: Tool, step: &mut Value, is_first: bool) {
        if is_first && !self.choices.options.is_empty() {
            return self
                .choices
                .options
                .iter()
                .for_each(|option| push_option(step, option));
        }
        let is_for_tool = |of| of == tool || (of, tool) == (Tool::Nvcc, Tool::Nvrtc);
        for (_, option) in self.mentions.options.iter().filter(|it| is_for_tool(it.0)) {
            let mut trial = json!({"version": "", "input": "k", "arch": "sm_80"});
            push_option(&mut trial, option);
            let mut sketch = Sketch::default();
            sketch.files.insert("k".to_owned(), String::new());
            sketch.push(tool.name(), trial, "out");
            if sketch
                .recipe()
                .is_ok_and(|it| it.validate(Trust::Trusted).is_ok())
            {
                push_option(step, option);
                self.assumed
                    .push(format!("{option}, from a command line in the text"));
            }
        }
    }
}

fn push_option(step: &mut Value, option: &str) {
    match &mut step["options"] {
        Value::Array(options) => options.push(option.into()),
        none => *none = json!([option]),
    }
}

fn zig_version(tool: Tool, version: &str) -> &str {
    let pair = LLVM_IN_ZIG
        .iter()
        .find(|(llvm, _)| tool == Tool::Clang && *llvm == version);
    pair.map_or(version, |(_, zig)| zig)
}

/// The release of the oracle, which cannot read all that later ones write, unless it has dropped the
/// target. A tool without such a release has its newest.
pub(crate) fn default_version(pins: &Pins, tool: Tool, target: Target) -> String {
    let series = match (tool, target.number) {
        (Tool::Ptxas | Tool::Nvrtc, ..50) => "11",
        (Tool::Ptxas | Tool::Nvrtc, ..75 | 101) => "12",
        _ => oracle::RELEASE,
    };
    let release = pins.newest(tool, series).map(|release| release.version);
    release.unwrap_or_else(|_| pins.versions(tool).pop().unwrap_or_default())
}

/// The last PTX version that a release of ptxas takes. CUDA 12.6 added none, and 12.7 was skipped.
pub(crate) fn newest_ptx(release: &str) -> Option<CodeVersion> {
    let mut numbers = release.split('.').map(str::parse::<u16>);
    let (major, minor) = (numbers.next()?.ok()?, numbers.next()?.ok()?);
    let lag = u16::from(major == 12 && minor >= 6);
    Some(CodeVersion::new(major.checked_sub(4)?, minor - lag))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PTX: &str = ".version 7.0\n.target compute_60\n.entry k() { ret; }";
    const CUDA: &str = "__global__ void k() {}";

    /// Each step's name, version and output.
    fn steps(language: Language, text: &str, report: &str, choose: fn(&mut Choices)) -> String {
        let mut choices = Choices::default();
        choose(&mut choices);
        let mut planner = Planner {
            choices: &choices,
            mentions: &Mentions::in_text(report),
            pins: &Pins::built_in(),
            trust: Trust::Untrusted,
            assumed: Vec::new(),
        };
        let recipe = planner
            .sketch(&Code::new(language, text), "k")
            .unwrap()
            .recipe()
            .unwrap();
        let steps = recipe.steps.iter().map(|step| {
            let version = step.tool().map_or("", |(_, version)| version);
            format!("{} {version} {}", step.name(), step.output())
        });
        steps.collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn ptx_is_assembled_packed_or_left_alone() {
        let of = |report, choose| steps(Language::Ptx, PTX, report, choose);
        assert_eq!(of("", |_| ()), "ptxas 12.9.86 k.cubin");
        assert_eq!(of("ptxas 12.4.99", |_| ()), "ptxas 12.4.131 k.cubin");
        assert_eq!(of("nvFatbin 13.4.92", |_| ()), "nvfatbin 13.4.92 k.fatbin");
        assert_eq!(
            of("nvFatbin", |it| it.pack = Some(false)),
            "ptxas 12.9.86 k.cubin"
        );
        assert_eq!(
            of("", |it| it.arch = "compute_60".parse().ok()),
            "concat  fixture.ptx"
        );
        let overruled = of("ptxas 12.4", |it| {
            it.tools = vec![(Tool::Ptxas, "11".into())]
        });
        assert_eq!(overruled, "ptxas 11.8.89 k.cubin");
    }

    #[test]
    fn nvrtc_stands_in_for_an_nvcc_without_wheels() {
        let of = |report, choose| steps(Language::Cuda, CUDA, report, choose);
        assert_eq!(
            of("nvcc 12.9 -arch=compute_80", |_| ()),
            "nvrtc 12.9.86 k.ptx"
        );
        let with_ptxas = of("clang 18", |it| {
            it.tools = vec![(Tool::Ptxas, "12.9".into())]
        });
        assert_eq!(with_ptxas, "clang 0.13.0 k.ptx, ptxas 12.9.86 k.cubin");
    }
}
