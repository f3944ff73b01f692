//! The table of `.nv.info` attributes.

use super::records::Format::{self, Byte, Flag, Half, Sized};
use super::records::Record;

pub const MAX_THREADS: u8 = 0x05;
pub const PARAM_CBANK: u8 = 0x0a;
pub const REQNTID: u8 = 0x10;
pub const MIN_STACK_SIZE: u8 = 0x12;
pub const KPARAM_INFO: u8 = 0x17;
pub const CBANK_PARAM_SIZE: u8 = 0x19;
pub const MAXREG_COUNT: u8 = 0x1b;
pub const REGCOUNT: u8 = 0x2f;
pub const CTA_PER_CLUSTER: u8 = 0x3d;
pub const EXPLICIT_CLUSTER: u8 = 0x3e;
pub const MAX_CLUSTER_RANK: u8 = 0x3f;
pub const KPARAM_INFO_V2: u8 = 0x45;
pub const NUM_BARRIERS: u8 = 0x4c;
pub const BLOCKS_ARE_CLUSTERS: u8 = 0x5b;

pub const FRAME_SIZE: u8 = 0x11;
const CRS_STACK_SIZE: u8 = 0x1e;
pub const MAX_STACK_SIZE: u8 = 0x23;
const SW_WAR: u8 = 0x36;
const CUDA_API_VERSION: u8 = 0x37;
const LANGUAGE: u8 = 0x66;

/// The attributes that list nothing but offsets of instructions.
const INSTRUCTION_OFFSETS: [u8; 7] = [0x1c, 0x1d, 0x25, 0x27, 0x28, 0x31, 0x46];

/// The name that the pinned cuobjdump gives an attribute id, such as `EIATTR_KPARAM_INFO`.
pub fn attribute_name(id: u8) -> Option<&'static str> {
    lookup(id)?.0
}

/// Whether the pinned cuobjdump names an attribute id, or a pinned producer writes it.
pub fn is_known_attribute(id: u8) -> bool {
    lookup(id).is_some()
}

/// Whether a known attribute may have this format. One that was never seen may have any.
pub(super) fn allows_format(id: u8, format: Format) -> bool {
    lookup(id).is_some_and(|(_, seen)| seen.is_none_or(|seen| seen == format))
}

/// The payload's length, for the attributes whose values are read.
pub(super) fn payload_length(id: u8) -> Option<usize> {
    let is_skipped = matches!(
        id,
        FRAME_SIZE | CRS_STACK_SIZE | MAX_STACK_SIZE | SW_WAR | CUDA_API_VERSION | LANGUAGE
    );
    fixed_length(id).filter(|_| !is_skipped)
}

/// Whether a producer could have written this payload. If not, the record's length is probably
/// wrong, and it has swallowed others.
pub(super) fn is_plausible(record: Record) -> bool {
    let (payload, id) = (record.payload(), record.id);
    let (words, rest) = payload.as_chunks::<4>();
    let mut words = words.iter().map(|&word| u32::from_le_bytes(word));
    match fixed_length(id) {
        Some(length) => payload.len() == length,
        None if !rest.is_empty() => false,
        // Instruction offsets are multiples of 8. The header of a swallowed record is not, as its
        // first byte is a format of 1 to 4.
        None if INSTRUCTION_OFFSETS.contains(&id) => words.all(|at| at.is_multiple_of(8)),
        None => !words.any(is_header_of_fixed_length),
    }
}

/// The lengths are those in every cubin of the corpus and of `corpus/shipped.yaml`.
fn fixed_length(id: u8) -> Option<usize> {
    match id {
        CRS_STACK_SIZE | SW_WAR | CUDA_API_VERSION | MAX_CLUSTER_RANK | LANGUAGE => Some(4),
        PARAM_CBANK | FRAME_SIZE | MIN_STACK_SIZE | MAX_STACK_SIZE | REGCOUNT => Some(8),
        MAX_THREADS | REQNTID | CTA_PER_CLUSTER | KPARAM_INFO | KPARAM_INFO_V2 => Some(12),
        _ => None,
    }
}

fn is_header_of_fixed_length(word: u32) -> bool {
    let [format, id, length, high] = word.to_le_bytes();
    (format, high) == (4, 0) && fixed_length(id) == Some(length.into())
}

/// The name, and the format in which producers were seen to write it.
fn lookup(id: u8) -> Option<(Option<&'static str>, Option<Format>)> {
    Some(match id {
        0x00 => (Some("EIATTR_ERROR"), None),
        0x01 => (Some("EIATTR_PAD"), None),
        0x02 => (Some("EIATTR_IMAGE_SLOT"), None),
        0x03 => (Some("EIATTR_JUMPTABLE_RELOCS"), None),
        0x04 => (Some("EIATTR_CTAIDZ_USED"), Some(Flag)),
        0x05 => (Some("EIATTR_MAX_THREADS"), Some(Sized)),
        0x06 => (Some("EIATTR_IMAGE_OFFSET"), None),
        0x07 => (Some("EIATTR_IMAGE_SIZE"), None),
        0x08 => (Some("EIATTR_TEXTURE_NORMALIZED"), None),
        0x09 => (Some("EIATTR_SAMPLER_INIT"), None),
        0x0a => (Some("EIATTR_PARAM_CBANK"), Some(Sized)),
        0x0b => (Some("EIATTR_SMEM_PARAM_OFFSETS"), None),
        0x0c => (Some("EIATTR_CBANK_PARAM_OFFSETS"), None),
        0x0d => (Some("EIATTR_SYNC_STACK"), None),
        0x0e => (Some("EIATTR_TEXID_SAMPID_MAP"), None),
        0x0f => (Some("EIATTR_EXTERNS"), Some(Sized)),
        0x10 => (Some("EIATTR_REQNTID"), Some(Sized)),
        0x11 => (Some("EIATTR_FRAME_SIZE"), Some(Sized)),
        0x12 => (Some("EIATTR_MIN_STACK_SIZE"), Some(Sized)),
        0x13 => (Some("EIATTR_SAMPLER_FORCE_UNNORMALIZED"), None),
        0x14 => (Some("EIATTR_BINDLESS_IMAGE_OFFSETS"), None),
        0x15 => (Some("EIATTR_BINDLESS_TEXTURE_BANK"), Some(Byte)),
        0x16 => (Some("EIATTR_BINDLESS_SURFACE_BANK"), Some(Byte)),
        0x17 => (Some("EIATTR_KPARAM_INFO"), Some(Sized)),
        0x18 => (Some("EIATTR_SMEM_PARAM_SIZE"), None),
        0x19 => (Some("EIATTR_CBANK_PARAM_SIZE"), Some(Half)),
        0x1a => (Some("EIATTR_QUERY_NUMATTRIB"), None),
        0x1b => (Some("EIATTR_MAXREG_COUNT"), Some(Half)),
        0x1c => (Some("EIATTR_EXIT_INSTR_OFFSETS"), Some(Sized)),
        0x1d => (Some("EIATTR_S2RCTAID_INSTR_OFFSETS"), Some(Sized)),
        0x1e => (Some("EIATTR_CRS_STACK_SIZE"), Some(Sized)),
        0x1f => (Some("EIATTR_NEED_CNP_WRAPPER"), None),
        0x20 => (Some("EIATTR_NEED_CNP_PATCH"), None),
        0x21 => (Some("EIATTR_EXPLICIT_CACHING"), None),
        0x22 => (Some("EIATTR_ISTYPEP_USED"), None),
        0x23 => (Some("EIATTR_MAX_STACK_SIZE"), Some(Sized)),
        0x24 => (Some("EIATTR_SUQ_USED"), None),
        0x25 => (Some("EIATTR_LD_CACHEMOD_INSTR_OFFSETS"), None),
        0x26 => (Some("EIATTR_LOAD_CACHE_REQUEST"), None),
        0x27 => (Some("EIATTR_ATOM_SYS_INSTR_OFFSETS"), Some(Sized)),
        0x28 => (Some("EIATTR_COOP_GROUP_INSTR_OFFSETS"), Some(Sized)),
        0x29 => (Some("EIATTR_COOP_GROUP_MASK_REGIDS"), Some(Sized)),
        0x2a => (None, Some(Flag)),
        0x2b => (Some("EIATTR_WMMA_USED"), Some(Flag)),
        0x2c => (Some("EIATTR_HAS_PRE_V10_OBJECT"), None),
        0x2d => (Some("EIATTR_ATOMF16_EMUL_INSTR_OFFSETS"), None),
        0x2e => (Some("EIATTR_ATOM16_EMUL_INSTR_REG_MAP"), None),
        0x2f => (Some("EIATTR_REGCOUNT"), Some(Sized)),
        0x30 => (None, Some(Flag)),
        0x31 => (Some("EIATTR_INT_WARP_WIDE_INSTR_OFFSETS"), Some(Sized)),
        0x32 => (Some("EIATTR_SHARED_SCRATCH"), None),
        0x33 => (Some("EIATTR_STATISTICS"), None),
        0x34 => (Some("EIATTR_INDIRECT_BRANCH_TARGETS"), Some(Sized)),
        0x35 => (None, Some(Flag)),
        0x36 => (Some("EIATTR_SW_WAR"), Some(Sized)),
        0x37 => (Some("EIATTR_CUDA_API_VERSION"), Some(Sized)),
        0x38 => (Some("EIATTR_NUM_MBARRIERS"), Some(Half)),
        0x39 => (Some("EIATTR_MBARRIER_INSTR_OFFSETS"), Some(Sized)),
        0x3a => (Some("EIATTR_COROUTINE_RESUME_ID_OFFSETS"), None),
        0x3b => (Some("EIATTR_SAM_REGION_STACK_SIZE"), None),
        0x3c => (Some("EIATTR_PER_REG_TARGET_PERF_STATS"), None),
        0x3d => (Some("EIATTR_CTA_PER_CLUSTER"), Some(Sized)),
        0x3e => (Some("EIATTR_EXPLICIT_CLUSTER"), Some(Flag)),
        0x3f => (Some("EIATTR_MAX_CLUSTER_RANK"), Some(Sized)),
        0x40 => (Some("EIATTR_INSTR_REG_MAP"), Some(Sized)),
        0x41 => (Some("EIATTR_RESERVED_SMEM_USED"), Some(Flag)),
        0x42 => (Some("EIATTR_RESERVED_SMEM_0_SIZE"), None),
        0x43 => (Some("EIATTR_UCODE_SECTION_DATA"), None),
        0x44 => (Some("EIATTR_UNUSED_LOAD_BYTE_OFFSET"), Some(Sized)),
        0x45 => (Some("EIATTR_KPARAM_INFO_V2"), Some(Sized)),
        0x46 => (Some("EIATTR_SYSCALL_OFFSETS"), Some(Sized)),
        0x48 => (Some("EIATTR_GRAPHICS_GLOBAL_CBANK"), None),
        0x49 => (Some("EIATTR_SHADER_TYPE"), None),
        0x4a => (Some("EIATTR_VRC_CTA_INIT_COUNT"), Some(Byte)),
        0x4b => (Some("EIATTR_TOOLS_PATCH_FUNC"), None),
        0x4c => (Some("EIATTR_NUM_BARRIERS"), Some(Byte)),
        0x4d => (Some("EIATTR_TEXMODE_INDEPENDENT"), None),
        0x4e => (Some("EIATTR_PERF_STATISTICS"), None),
        0x4f => (Some("EIATTR_AT_ENTRY_FRAGMENTS"), Some(Sized)),
        0x50 => (Some("EIATTR_SPARSE_MMA_MASK"), Some(Half)),
        0x51 => (Some("EIATTR_TCGEN05_1CTA_USED"), Some(Flag)),
        0x52 => (Some("EIATTR_TCGEN05_2CTA_USED"), Some(Flag)),
        0x53 => (Some("EIATTR_GEN_ERRBAR_AT_EXIT"), None),
        0x54 => (Some("EIATTR_REG_RECONFIG"), Some(Flag)),
        0x55 => (Some("EIATTR_ANNOTATIONS"), Some(Sized)),
        0x57 => (Some("EIATTR_STACK_CANARY_TRAP_OFFSETS"), None),
        0x58 => (Some("EIATTR_STUB_FUNCTION_KIND"), None),
        0x59 => (Some("EIATTR_LOCAL_CTA_ASYNC_STORE_OFFSETS"), None),
        0x5a => (None, Some(Sized)),
        0x5b => (Some("EIATTR_BLOCKS_ARE_CLUSTERS"), Some(Flag)),
        0x5c => (Some("EIATTR_SANITIZE"), None),
        0x5d => (Some("EIATTR_SYSCALLS_FALLBACK"), None),
        0x5e => (Some("EIATTR_CUDA_REQ"), None),
        0x5f => (None, Some(Half)),
        0x61 => (Some("EIATTR_RTCORE_ENTRY"), None),
        0x62 => (Some("EIATTR_CLUSTER_LAUNCH_CONTROL_USED"), Some(Flag)),
        0x64 => (Some("EIATTR_MIN_PER_CTA_MEMORY_SIZE"), None),
        0x65 => (Some("EIATTR_IGNOREOOB_CP_ASYNC_BULK_INSTR_OFFSETS"), None),
        0x66 => (Some("EIATTR_LANGUAGE"), Some(Sized)),
        0x67 => (None, Some(Byte)),
        0x68 => (Some("EIATTR_GRID_ATTRIBUTES"), None),
        0x69 => (Some("EIATTR_STACK_OFFSET"), None),
        0x6a => (Some("EIATTR_RT_LIVESTATE_SASS_MAP"), None),
        0x6b => (Some("EIATTR_NVSAL_SW_WAR"), Some(Half)),
        0x6c => (Some("EIATTR_INSTR_OFFSETS"), None),
        0x6d => (Some("EIATTR_PREEXIT_USED"), Some(Byte)),
        _ => return None,
    })
}
