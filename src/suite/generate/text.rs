//! Writes a module as PTX.

use super::model::{
    Directive, Header, Item, ItemKind, Kernel, Linkage, Module, Parameter, ParameterKind,
    Prototype, Statement,
};
use super::random::Random;

const BLANKS: [&str; 7] = ["\n", "\r\n", "\t", "  ", "\n\n\t", " \u{c}", " \u{1a}"];

/// nvFatbin 13 leaves nothing in a comment's place, so each has a blank beside it.
const COMMENTS: [&str; 6] = [
    " /* .entry ghost() { ret; } */ ",
    " /* { /* \n .target sm_52 **/ ",
    " // .visible .entry ghost(.param .u32 p) {\n",
    " // } /*\r\n",
    " // no continuation \\\n",
    " /* , .param .u64 ghost ) ; */ ",
];

/// Each release of nvFatbin breaks a module with the other's comment: 12 cuts the line at `//`,
/// and 13 takes `/*/` for a whole comment.
const COMMENT_FOR_CUDA_12: &str = " /*/ } */ ";
const COMMENT_FOR_CUDA_13: &str = " /* } // */ ";

pub fn ptx(module: &Module) -> String {
    let (first_line, awkward_comment) = match module.packing.packer.is_cuda_13() {
        true => ("", COMMENT_FOR_CUDA_13),
        false => ("// nvFatbin 12 loses this line.\n", COMMENT_FOR_CUDA_12),
    };
    let mut writer = Writer {
        text: first_line.to_owned(),
        noise: module.header.noise.map(Random::new),
        awkward_comment,
    };
    writer.header(&module.header);
    for (index, item) in module.items.iter().enumerate() {
        writer.noise = item.noise.map(Random::new);
        writer.line_break();
        writer.item(&module.header, item, index);
    }
    writer.text + "\n"
}

/// Joins tokens, with what the noise puts between them.
struct Writer {
    text: String,
    noise: Option<Random>,
    awkward_comment: &'static str,
}

impl Writer {
    fn header(&mut self, header: &Header) {
        // The number must be on the directive's line.
        self.token(&format!(".version {}.{}", header.isa / 10, header.isa % 10));
        self.line_break();
        self.token(".target");
        if let Some(overridden) = header.overridden {
            self.token(&format!("sm_{overridden}"));
            let joint = self.choose([",", ".target"]);
            self.token(joint);
        }
        let spelling = if header.says_compute { "compute" } else { "sm" };
        self.token(&format!("{spelling}_{}", header.target));
        if header.independent_textures {
            self.tokens(", texmode_independent");
        }
        if header.has_address_size {
            self.line_break();
            self.token(".address_size");
            self.number(64);
        }
    }

    fn item(&mut self, header: &Header, item: &Item, index: usize) {
        let (name, number) = (item.name(), (index + 1).to_string());
        match &item.kind {
            ItemKind::Kernel(kernel) if header.has_body_parameters() => {
                self.kernel_with_body_parameters(item, kernel);
            }
            ItemKind::Kernel(kernel) => self.kernel(item, kernel),
            ItemKind::Function {
                results,
                parameters,
                directives,
                prototype,
            } => {
                let signature = format!(".func {results} {name} {parameters} {directives}");
                self.declare(item, *prototype, |it| it.tokens(&signature));
                self.tokens("{ ret ; }");
            }
            ItemKind::Global(bytes) => self.array(".global", &name, *bytes),
            ItemKind::Constant(bytes) => self.array(".const", &name, *bytes),
            ItemKind::Table(word) => {
                self.tokens(&format!(".visible .global .b8 {name} [ ] = {{"));
                (self.text).extend(word.to_string().bytes().map(|byte| format!("{byte},")));
                self.tokens("0 } ;");
            }
            ItemKind::Comment(word) => {
                let (open, close) = self.choose([("/*", "*/"), ("//", "\n")]);
                self.text += &format!(" {open} {word} .entry ghost() {{ ret; }} {close} ");
            }
            ItemKind::Source(source) => {
                self.tokens(&format!(
                    ".file {number} \"k.ir\" .nv_intermediate_source_section {{ .code_block {{ \
                     .ir_name: \"ir\" .sourceFileName: {number} .source_begin"
                ));
                self.text += &format!("\n{source}\n.source_end\n");
                self.tokens("} }");
            }
            ItemKind::Decoy(text) | ItemKind::External(text) => {
                self.tokens(&text.replace("INDEX", &number).replace("NAME", &name));
            }
        }
    }

    fn array(&mut self, space: &str, name: &str, bytes: u32) {
        self.tokens(&format!(".visible {space} .b8 {name} ["));
        self.number(bytes);
        self.tokens("] ;");
    }

    fn linkage(&mut self, item: &Item) {
        self.tokens(match item.linkage {
            Linkage::Local => "",
            Linkage::Global => ".visible",
            Linkage::Weak => ".weak",
        });
    }

    /// Writes a function up to its body, after its prototype if it has one.
    fn declare(
        &mut self,
        item: &Item,
        prototype: Option<Prototype>,
        signature: impl Fn(&mut Self),
    ) {
        self.linkage(item);
        signature(self);
        let Some(prototype) = prototype else { return };
        self.tokens(if prototype.has_semicolon { ";" } else { "" });
        self.line_break();
        if !prototype.alone_has_linkage {
            self.linkage(item);
        }
        signature(self);
    }

    fn kernel(&mut self, item: &Item, kernel: &Kernel) {
        self.declare(item, kernel.prototype, |it| it.signature(item, kernel));
        (kernel.directives.iter()).for_each(|directive| self.directive(directive));
        self.token("{");
        (kernel.statements.iter()).for_each(|statement| self.statement(item, *statement));
        self.tokens("ret ; }");
    }

    fn kernel_with_body_parameters(&mut self, item: &Item, kernel: &Kernel) {
        self.tokens(&format!(".entry {} {{", item.name()));
        for (ordinal, parameter) in kernel.parameters.iter().enumerate() {
            self.parameter(item, parameter, ordinal);
            self.token(";");
            if self.choose([false, true]) {
                self.tokens(&format!(".reg .u32 r{ordinal} ;"));
            }
        }
        self.tokens("exit ; }");
    }

    fn signature(&mut self, item: &Item, kernel: &Kernel) {
        self.tokens(&format!(".entry {}", item.name()));
        if kernel.parameters.is_empty() && self.choose([false, true]) {
            return;
        }
        self.token("(");
        for (ordinal, parameter) in kernel.parameters.iter().enumerate() {
            if ordinal > 0 {
                self.token(",");
            }
            self.parameter(item, parameter, ordinal);
        }
        self.token(")");
    }

    fn parameter(&mut self, item: &Item, parameter: &Parameter, ordinal: usize) {
        let before = parameter.alignments.len().min(self.choose([0, 0, 0, 1]));
        let (before, after) = parameter.alignments.split_at(before);
        self.tokens(if parameter.is_hidden { ".hidden" } else { "" });
        self.alignments(before);
        self.token(".param");
        self.alignments(after);
        match parameter.kind {
            ParameterKind::Scalar(element)
            | ParameterKind::Array {
                element, lanes: 1, ..
            } => {
                self.token(element.name);
            }
            ParameterKind::Array { element, lanes, .. } => {
                self.tokens(&format!(".v{lanes} {}", element.name));
            }
            ParameterKind::Pointer {
                directive,
                pointee_alignment,
                ..
            } => {
                self.tokens(&format!(".u64 .ptr {directive}"));
                self.alignments(pointee_alignment.as_slice());
            }
            ParameterKind::Reference { directive, .. } => self.token(directive),
        }
        // ptxas writes a wrong record for a parameter that has the name of another kernel's reference.
        self.token(&match parameter.is_reference() {
            true => format!("r{}_{ordinal}", item.number),
            false => format!("p{ordinal}"),
        });
        if let ParameterKind::Array { count, .. } = parameter.kind {
            self.token("[");
            self.number(count);
            self.token("]");
        }
    }

    fn alignments(&mut self, alignments: &[u32]) {
        for &alignment in alignments {
            self.token(".align");
            self.number(alignment);
        }
    }

    fn directive(&mut self, directive: &Directive) {
        let (name, numbers): (_, &[u32]) = match directive {
            Directive::MaxThreads(shape) => (".maxntid", shape),
            Directive::RequiredThreads(shape) => (".reqntid", shape),
            Directive::MinBlocks(count) => (".minnctapersm", &[*count]),
            Directive::MaxRegisters(count) => (".maxnreg", &[*count]),
            Directive::ClusterShape(shape) => (".reqnctapercluster", shape),
            Directive::ExplicitCluster => (".explicitcluster", &[]),
            Directive::MaxClusterRank(rank) => (".maxclusterrank", &[*rank]),
            Directive::BlocksAreClusters => (".blocksareclusters", &[]),
            Directive::Decoy(text) => (*text, &[]),
        };
        self.tokens(name);
        for (index, &number) in numbers.iter().enumerate() {
            if index > 0 {
                self.token(",");
            }
            self.number(number);
        }
    }

    fn statement(&mut self, item: &Item, statement: Statement) {
        // Of two kernels on one line, ptxas loses one's variable if the names are the same.
        let own = |name| format!("{name}{}", item.number);
        let each = |count, text: fn(u32) -> String| String::from_iter((0..count).map(text));
        // ptxas cannot know what the clock says, so it keeps all code that depends on it.
        let code = match statement {
            Statement::Shared(bytes) => {
                let tile = own("tile");
                let declared = format!(".shared .b8 {tile} [ {bytes} ] ;");
                return self.tokens(&format!(
                    "{declared} st.volatile.shared.u8 [ {tile} ] , 1 ;"
                ));
            }
            Statement::Barrier(number) => return self.tokens(&format!("bar.sync {number} ;")),
            Statement::Decoy(text) => return self.tokens(text),
            Statement::Stack(words) => {
                let frame = own("frame");
                format!(
                    ".local .b64 {frame}[{words}]; .reg .u64 %at, %any; mov.u64 %any, %clock64;\n\
                     mov.u64 %at, {frame}; add.u64 %at, %at, %any; st.local.u64 [{frame}], %any;\n\
                     ld.local.u64 %at, [%at]; st.volatile.global.u64 [%any], %at;"
                )
            }
            Statement::LiveValues(count) => format!(
                ".reg .u64 %at; .reg .u32 %v<{count}>; mov.u64 %at, %clock64;\n{}{}",
                each(count, |it| format!(
                    "ld.volatile.global.u32 %v{it}, [%at];\n"
                )),
                each(count, |it| format!(
                    "st.volatile.global.u32 [%at], %v{it};\n"
                )),
            ),
            Statement::Exits(count) => format!(
                ".reg .u32 %any; .reg .pred %is; mov.u32 %any, %clock;\n{}",
                each(count, |it| format!(
                    "setp.eq.u32 %is, %any, {it}; @%is exit; pmevent 1;\n"
                )),
            ),
            Statement::BranchTable(count) => format!(
                ".reg .u32 %any; mov.u32 %any, %clock; table: .branchtargets {}on;\n\
                 brx.idx %any, table; off: trap; on: pmevent 1;",
                "off, ".repeat(count as usize),
            ),
            Statement::Blocks(depth) => ["{", "}"].map(|it| it.repeat(depth as usize)).concat(),
        };
        self.tokens("{");
        self.text += &format!(" {code} ");
        self.tokens("}");
    }

    fn number(&mut self, value: u32) {
        let spelled = self.choose([
            format!("{value}"),
            match value {
                32 => "WARP_SZ".to_owned(),
                _ => format!("{value}"),
            },
            format!("{value:#x}"),
            format!("0{value:o}"),
            format!("{value:#b}"),
            format!("{value}U"),
        ]);
        self.token(&spelled);
    }

    /// The first choice is the plain one.
    fn choose<T, const N: usize>(&mut self, choices: [T; N]) -> T {
        let plain = self.noise.is_none();
        let choices = choices.into_iter().take(if plain { 1 } else { N });
        self.noise
            .as_mut()
            .unwrap_or(&mut Random::new(0))
            .pick(choices)
    }

    fn line_break(&mut self) {
        let gap = self.choose(["\n", " "]);
        self.text += gap;
    }

    fn tokens(&mut self, tokens: &str) {
        tokens
            .split_whitespace()
            .for_each(|token| self.token(token));
    }

    fn token(&mut self, token: &str) {
        let gap = self.gap_before(token);
        self.text.extend([gap, token]);
    }

    fn gap_before(&mut self, token: &str) -> &'static str {
        let is_mark = |c: char| "()[]{},;=".contains(c);
        let is_apart = self.text.is_empty() || self.text.ends_with(char::is_whitespace);
        let Some(random) = &mut self.noise else {
            let hugs = self.text.ends_with(['(', '[']) || "()[],;".contains(token);
            return if is_apart || hugs { "" } else { " " };
        };
        let last_word = || self.text.rsplit(char::is_whitespace).next();
        let follows_directive = || last_word().is_some_and(|word| word.starts_with('.'));
        let may_touch = self.text.ends_with(is_mark)
            || token.starts_with(is_mark)
            || (token.starts_with('.') && follows_directive());
        match random.within(1..=12) {
            1 => random.pick(COMMENTS.into_iter().chain([self.awkward_comment])),
            2 | 3 => random.pick(BLANKS),
            4..=7 if is_apart || may_touch => "",
            _ => " ",
        }
    }
}
