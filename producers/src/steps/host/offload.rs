//! The `offload` step.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Image;
use crate::recipe::{Bench, Fault, FileName, Text};
use crate::steps::Action;

const HEADER: usize = 32;
const ENTRY: usize = 40;
const STRING_PAIR: usize = 16;
const OFFLOAD_CUDA: usize = 2;

/// Wraps an image in an offload binary of version 1, as `clang-offload-packager` does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Offload {
    input: FileName,
    kind: ImageKind,
    /// Such as `sm_80`.
    arch: Text,
    /// The default is `nvptx64-nvidia-cuda`.
    #[serde(skip_serializing_if = "Option::is_none")]
    triple: Option<Text>,
    output: FileName,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum ImageKind {
    Object = 1,
    Bitcode = 2,
    Cubin = 3,
    Fatbinary = 4,
    Ptx = 5,
}

impl Action for Offload {
    fn inputs(&self) -> Vec<&FileName> {
        vec![&self.input]
    }

    fn output(&self) -> &FileName {
        &self.output
    }

    fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
        let content = bench.files.get(&self.input)?;
        let triple = self.triple.as_deref().unwrap_or("nvptx64-nvidia-cuda");
        let strings = ["triple", triple, "arch", &self.arch];
        let pairs = strings.len() / 2;
        let mut image = Image::default();
        image.pad_to(HEADER + ENTRY + pairs * STRING_PAIR + 1);
        let offsets = strings.map(|string| {
            let offset = image.len();
            image.bytes(string.as_bytes()).bytes(&[0]);
            offset
        });
        let start = image.align(8).len();
        let size = image.bytes(content).align(8).len();

        let mut headers = Image::default();
        headers.bytes(b"\x10\xff\x10\xad").ints::<4>(&[1]);
        headers.ints::<8>(&[size, HEADER, ENTRY]);
        headers.ints::<2>(&[self.kind as usize, OFFLOAD_CUDA]);
        headers.ints::<4>(&[0]);
        headers.ints::<8>(&[HEADER + ENTRY, pairs, start, content.len()]);
        headers.ints::<8>(&offsets);
        Ok(image.with_headers(&headers))
    }
}
