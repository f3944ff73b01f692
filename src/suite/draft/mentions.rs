//! The tools, versions, target and options that a report or a source's comments mention.

use fatconf_producers::Tool;

use crate::report::Target;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Mentions {
    /// In the order of their first mention, each with the first version that stands beside it.
    pub tools: Vec<(Tool, Option<String>)>,
    /// The version of the CUDA toolkit.
    pub cuda: Option<String>,
    /// The target of an option such as `-arch`.
    pub arch_option: Option<Target>,
    /// The first target that is named at all.
    pub target: Option<Target>,
    /// Options on a tool's command line that change its output.
    pub options: Vec<(Tool, String)>,
    /// Whether the text speaks of a fatbinary.
    pub fatbinary: bool,
}

/// How many words may lie between a name and its version, as in "ptxas from CUDA Toolkit 12.9".
const REACH: usize = 4;

impl Mentions {
    pub fn in_text(text: &str) -> Self {
        let mut mentions = Self::default();
        for line in text.replace("\\\n", " ").lines() {
            let is_gap = |c: char| !c.is_ascii_alphanumeric() && !"._-+".contains(c);
            let words = line.split(is_gap).map(|word| word.trim_end_matches('.'));
            let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
            // nvidia-smi's "CUDA Version" is the driver's, and says nothing of the compiler.
            if !line.contains("Driver Version") {
                (0..words.len()).for_each(|at| mentions.note_word(&words[at..]));
            }
            mentions.note_options(line);
        }
        mentions
    }

    /// The version that is mentioned for this tool, or else for the toolkit.
    pub fn version(&self, tool: Tool) -> Option<&str> {
        let of = |tool| self.tools.iter().find(|it| it.0 == tool)?.1.as_deref();
        match tool {
            Tool::Clang | Tool::NvFatbin => of(tool),
            _ => (of(tool).or(of(Tool::Nvcc)).or(of(Tool::Nvrtc))).or(self.cuda.as_deref()),
        }
    }

    /// Which of these tools is mentioned first.
    pub fn first_of(&self, tools: &[Tool]) -> Option<Tool> {
        self.tools
            .iter()
            .map(|it| it.0)
            .find(|tool| tools.contains(tool))
    }

    fn note_word(&mut self, words: &[&str]) {
        let word = words[0].to_ascii_lowercase();
        let after = &words[1..words.len().min(REACH + 2)];
        let near = after.iter().take_while(|word| tool_named(word).is_none());
        if let Some(tool) = tool_named(&word) {
            let version = match tool {
                Tool::Clang => word
                    .rsplit('-')
                    .take(1)
                    .chain(near.copied().take(2))
                    .find_map(llvm_version),
                _ => near
                    .filter_map(|word| cuda_version(word))
                    .max_by_key(String::len),
            };
            match self.tools.iter_mut().find(|it| it.0 == tool) {
                Some((_, known)) => *known = known.take().or(version),
                None => self.tools.push((tool, version)),
            }
        } else if word == "cuda" || word.starts_with("cuda-") || word == "toolkit" {
            let words = word.split('-').chain(near.copied());
            // Of equal lengths the last wins, so the nearest comes last.
            let versions: Vec<_> = words.filter_map(cuda_version).collect();
            self.cuda = self
                .cuda
                .take()
                .or(versions.into_iter().rev().max_by_key(String::len));
        }
        self.fatbinary |= word.contains("fatbin");
        self.target = self.target.or(word.parse().ok());
        if [
            "-arch",
            "--gpu-name",
            "--gpu-architecture",
            "-code",
            "code",
            "--cuda-gpu-arch",
            "--offload-arch",
            "-mcpu",
            "-march",
        ]
        .contains(&&*word)
        {
            self.arch_option = self
                .arch_option
                .or(after.first().and_then(|it| it.parse().ok()));
        }
    }

    fn note_options(&mut self, line: &str) {
        const FLAGS: &str = "-G -g -lineinfo -use_fast_math -rdc=true -dc -ewp -O0 -O1 -O2 -O3 \
            -expt-relaxed-constexpr -extended-lambda -std= -maxrregcount= -D";
        let mut words = line.split([' ', '\t', '`']);
        let Some(tool) = words.find_map(|word| tool_named(word.rsplit('/').next()?)) else {
            return;
        };
        for word in words.take_while(|word| !["&&", "|", ";"].contains(word)) {
            let short = word
                .strip_prefix('-')
                .filter(|rest| rest.starts_with('-'))
                .unwrap_or(word);
            let is =
                |flag: &str| short == flag || flag.ends_with(['=', 'D']) && short.starts_with(flag);
            let option = (tool, word.to_owned());
            let is_relocatable = tool == Tool::Ptxas && ["-c", "--compile-only"].contains(&word);
            let has_room = self.options.len() < super::limits::MENTIONED_OPTIONS;
            if (is_relocatable || FLAGS.split(' ').any(is))
                && has_room
                && !self.options.contains(&option)
            {
                self.options.push(option);
            }
        }
    }
}

fn tool_named(word: &str) -> Option<Tool> {
    let word = word.to_ascii_lowercase();
    let name = ["nvidia-", "cuda-", "lib"]
        .iter()
        .fold(&*word, |name, start| name.trim_start_matches(start));
    let names = [
        ("ptxas", Tool::Ptxas),
        ("nvrtc", Tool::Nvrtc),
        ("nvcc", Tool::Nvcc),
        ("nvfatbin", Tool::NvFatbin),
        ("clang", Tool::Clang),
        ("llvm", Tool::Clang),
    ];
    names
        .into_iter()
        .find(|(start, _)| name.starts_with(start))
        .map(|(_, tool)| tool)
}

/// `12.9`, `12.9.86` or `V12.9.86`. Lower numbers are PTX versions and compute capabilities.
fn cuda_version(word: &str) -> Option<String> {
    let version = word.trim_start_matches(['v', 'V']);
    let numbers: Vec<u16> = version
        .split('.')
        .map(|it| it.parse().ok())
        .collect::<Option<_>>()?;
    matches!(numbers[..], [10..=19, _] | [10..=19, _, _]).then(|| version.to_owned())
}

fn llvm_version(word: &str) -> Option<String> {
    let major = word.split('.').next()?;
    matches!(major.parse(), Ok(10..=49_u8)).then(|| major.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_found_as_people_and_tools_write_them() {
        for (text, version) in [
            ("built with `ptxas` 12.9.86.", "12.9.86"),
            ("ptxas (from CUDA Toolkit 12.4)", "12.4"),
            ("pip install nvidia-cuda-nvcc-cu12==12.9.86", "12.9.86"),
            (
                "// Cuda compilation tools, release 12.4, V12.4.131",
                "12.4.131",
            ),
            ("/usr/local/cuda-12.6/bin/ptxas k.ptx", "12.6"),
            (
                "| Driver Version: 580.1 CUDA Version: 13.0 |\nCUDA 12.1, PTX 8.1",
                "12.1",
            ),
            ("CUDA 13.0\n| ptxas | 12.8 |", "12.8"),
        ] {
            assert_eq!(
                Mentions::in_text(text).version(Tool::Ptxas),
                Some(version),
                "{text}"
            );
        }
        assert_eq!(
            Mentions::in_text("ptxas on an 8.6 GPU").version(Tool::Ptxas),
            None
        );
        assert_eq!(
            Mentions::in_text("clang-18").version(Tool::Clang),
            Some("18")
        );
    }

    #[test]
    fn a_command_line_gives_its_target_and_options() {
        let text = "Not on sm_75.\nnvcc -gencode arch=compute_90,code=sm_90a \\\n -G -I/x --std=c++20 k.cu && ls -g";
        let mentions = Mentions::in_text(text);
        assert_eq!(mentions.arch_option, "sm_90a".parse().ok());
        assert_eq!(mentions.target, "sm_75".parse().ok());
        let options = Vec::from_iter(mentions.options.iter().map(|it| &it.1));
        assert_eq!(options, ["-G", "--std=c++20"]);
    }
}
