//! Writes new PTX from what a report says of a kernel. It takes numbers only: no name and no code.

use crate::report::{Kernel, Linkage, Parameter, ParameterRecord, Space, Target};

/// Above this many bytes of parameters, ptxas writes V2 records.
const V1_LIMIT: u64 = 4352;
/// What sm_90 and later add to the shared memory of a linked kernel.
const RESERVED_SHARED_BYTES: u64 = 1024;

/// A kernel, in parts that can each be left out.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Signature {
    linkage: &'static str,
    pub parameters: Vec<Declaration>,
    pub directives: Vec<String>,
    pub body: Vec<String>,
}

/// A parameter: what stands before its name and after it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Declaration {
    before: String,
    after: String,
    /// None for one that a launch does not pass.
    pub size: Option<u64>,
}

impl Signature {
    pub(super) fn of(kernel: &Kernel, target: Target) -> Self {
        let all = kernel.parameters.as_deref().unwrap_or_default();
        let mut end = 0;
        let declare = |parameter: &Parameter| {
            let declaration = Declaration::of(parameter, end, target);
            end = (parameter.offset.unwrap_or(end)).saturating_add(parameter.size.unwrap_or(0));
            declaration
        };
        let mut parameters: Vec<_> = all.iter().map(declare).collect();
        let is_v2 = all.iter().any(|it| it.record == ParameterRecord::V2);
        if kernel.has_hidden_parameters == Some(true) || is_v2 && end <= V1_LIMIT {
            parameters.push(Declaration::hidden());
        }
        Self {
            linkage: match kernel.linkage {
                Some(Linkage::Local) => "",
                Some(Linkage::Weak) => ".weak ",
                _ => ".visible ",
            },
            parameters,
            directives: directives(kernel),
            body: body(kernel, target),
        }
    }

    /// The same with one array in place of all parameters, if they are many.
    pub(super) fn merged(&self) -> Option<Self> {
        let total = self.sizes().fold(0, u64::saturating_add);
        (self.parameters.len() > 2).then(|| Self {
            parameters: vec![Declaration::array(1, total)],
            ..self.clone()
        })
    }

    pub(super) fn sizes(&self) -> impl Iterator<Item = u64> {
        self.parameters.iter().filter_map(|it| it.size)
    }

    pub(super) fn to_ptx(&self, name: &str) -> String {
        let declarations = self.parameters.iter().enumerate();
        let declarations =
            declarations.map(|(index, it)| format!("{} p{index}{}", it.before, it.after));
        let list = match Vec::from_iter(declarations) {
            few if few.len() <= 2 => few.join(", "),
            many => format!("\n  {}", many.join(",\n  ")),
        };
        let directives = String::from_iter(self.directives.iter().map(|it| format!(" {it}")));
        let body = match &self.body[..] {
            [] => " ret; ".to_owned(),
            lines => format!("\n  {}\n  ret;\n", lines.join("\n  ")),
        };
        format!(
            "{}.entry {name}({list}){directives} {{{body}}}\n",
            self.linkage
        )
    }
}

impl Declaration {
    /// `end` is where the parameter before it ends.
    fn of(parameter: &Parameter, end: u64, target: Target) -> Self {
        let size = parameter.size.unwrap_or(4);
        let alignment = alignment(end, parameter.offset.unwrap_or(end), target);
        let is_scalar = matches!(size, 1 | 2 | 4 | 8)
            && alignment <= size
            && parameter.offset.unwrap_or(0).is_multiple_of(size);
        let kind = match parameter.space {
            Some(Space::Texture) => ".texref".to_owned(),
            Some(Space::Surface) => ".surfref".to_owned(),
            Some(Space::Sampler) => ".samplerref".to_owned(),
            _ if !is_scalar => return Self::array(alignment, size),
            Some(space) => {
                let space = if space == Space::Generic {
                    String::new()
                } else {
                    format!(" .{space}")
                };
                let pointee = parameter.pointee_alignment.unwrap_or(1);
                format!(".u{} .ptr{space} .align {pointee}", size * 8)
            }
            None => format!(".u{}", size * 8),
        };
        Self {
            before: format!(".param {kind}"),
            after: String::new(),
            size: Some(size),
        }
    }

    fn array(alignment: u64, size: u64) -> Self {
        Self {
            before: format!(".param .align {alignment} .b8"),
            after: format!("[{size}]"),
            size: Some(size),
        }
    }

    fn hidden() -> Self {
        Self {
            before: ".hidden .param .u64".to_owned(),
            after: String::new(),
            size: None,
        }
    }
}

/// The smallest alignment that leads from `end` to `offset`. Some GPUs align the place in the
/// constant bank, and not the offset in the block.
fn alignment(end: u64, offset: u64, target: Target) -> u64 {
    let base = match target.number {
        70..90 => 0x160,
        90 => 0x210,
        _ => 0,
    };
    let leads_there = |base: u64, alignment: u64| {
        end.saturating_add(base).checked_next_multiple_of(alignment) == offset.checked_add(base)
    };
    let smallest = |base| {
        (0..12)
            .map(|power| 1 << power)
            .find(|&it| leads_there(base, it))
    };
    smallest(base).or(smallest(0)).unwrap_or(1)
}

fn directives(kernel: &Kernel) -> Vec<String> {
    const NO_REGISTER_LIMIT: u32 = 255;
    let cluster = kernel.cluster.clone().unwrap_or_default();
    let shape =
        |name, shape: Option<[u32; 3]>| shape.map(|[x, y, z]| format!(".{name} {x}, {y}, {z}"));
    let number = |name, number: Option<u32>| number.map(|number| format!(".{name} {number}"));
    let flag = |name, is_set: bool| is_set.then(|| format!(".{name}"));
    let all = [
        shape("maxntid", kernel.max_threads),
        shape("reqntid", kernel.required_threads),
        number("minnctapersm", kernel.min_blocks),
        number(
            "maxnreg",
            kernel.max_registers.filter(|&it| it < NO_REGISTER_LIMIT),
        ),
        shape("reqnctapercluster", cluster.shape),
        flag("explicitcluster", cluster.explicit),
        number("maxclusterrank", cluster.max_rank),
        flag("blocksareclusters", cluster.blocks_are_clusters),
    ];
    all.into_iter().flatten().collect()
}

/// Statements that take the same shared memory, stack and barriers. Arrays are indexed by a
/// run-time value, or ptxas would optimise them away.
fn body(kernel: &Kernel, target: Target) -> Vec<String> {
    let reserved = if target.number >= 90 {
        RESERVED_SHARED_BYTES
    } else {
        0
    };
    let shared = kernel.shared_bytes.map(|bytes| {
        bytes
            .checked_sub(reserved)
            .filter(|&it| it > 0)
            .unwrap_or(bytes)
    });
    let array = |space, bytes: Option<u64>| {
        bytes.filter(|&bytes| bytes > 0).map(|bytes| {
            format!(
                "{{ .{space} .b8 a[{bytes}]; .reg .u32 i, p; mov.u32 i, %tid.x; mov.u32 p, a; add.u32 p, p, i; \
                 st.{space}.u8 [p], i; ld.{space}.u8 i, [a]; .reg .u64 out; cvt.u64.u32 out, i; st.u32 [out], i; }}"
            )
        })
    };
    let barrier = kernel.barriers.and_then(|count| count.checked_sub(1));
    let all = [
        array("shared", shared),
        array("local", kernel.stack_bytes),
        barrier.map(|last| format!("bar.sync {last};")),
    ];
    all.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::analyse;

    fn kernel(text: &str) -> Kernel {
        let text = format!(".version 8.8\n.target sm_80\n.address_size 64\n{text}");
        let mut report = analyse("k.ptx", text.as_bytes()).unwrap();
        let mut kernel = report.objects.remove(0).kernels.unwrap().remove(0);
        (kernel.name, kernel.code_sha256) = (String::new(), None);
        kernel
    }

    #[test]
    fn new_ptx_has_the_same_facts_and_none_of_the_names() {
        let original = kernel(
            ".weak .entry secret(.param .u8 secret_a, .param .align 16 .b8 secret_b[8], .param .align 1 .b8 c[4], \
             .param .u8 d, .param .align 1 .b8 e[2], .param .u64 .ptr .global .align 4 f, .param .texref g) \
             .maxntid 64, 2 .minnctapersm 3 .maxnreg 40 { ret; }",
        );
        let text = Signature::of(&original, Target::sm(80, None)).to_ptx("k");
        assert_eq!(kernel(&text), original, "{text}");
        assert!(!text.contains("secret"));
    }

    #[test]
    fn an_alignment_counts_from_the_bank_where_the_gpu_does() {
        assert_eq!(alignment(1, 48, Target::sm(90, None)), 64);
        assert_eq!(alignment(1, 64, Target::sm(100, None)), 64);
    }
}
