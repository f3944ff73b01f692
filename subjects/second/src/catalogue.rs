//! The faults that can be planted. Where a public report suggested one, it is named.

use crate::fault::Room::{self, AtMost, Bits, Signed};

macro_rules! described {
    ($sort:ident: $($(#[doc = $line:literal])+ $name:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $sort { $($(#[doc = $line])+ $name,)* }

        impl $sort {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn description(self) -> &'static str {
                match self { $(Self::$name => concat!($($line),+),)* }
            }
        }
    };
}

macro_rules! quantities {
    ($($(#[doc = $line:tt])+ $name:ident: $rooms:expr,)*) => {
        described!(Quantity: $($(#[doc = $line])+ $name,)*);

        impl Quantity {
            /// The places too small for it, each of which is a fault.
            pub fn rooms(self) -> &'static [Room] {
                match self { $(Self::$name => &$rooms,)* }
            }
        }
    };
}

quantities! {
    /// A container's size.
    ContainerSize: [Bits(16), Bits(20), Bits(24)],
    /// The containers of one section or file.
    Containers: [AtMost(16), AtMost(256), AtMost(1024)],
    /// The zeros between two containers.
    ContainerGap: [AtMost(8), AtMost(255)],
    /// The entries of one container.
    Entries: [AtMost(16), AtMost(256), AtMost(1024)],
    /// An entry's kind.
    EntryKind: [Bits(8), Signed(8)],
    /// An entry header's size.
    EntryHeaderSize: [Bits(8), Bits(12), Bits(16)],
    /// An entry's stored size.
    StoredSize: [Signed(16), Bits(16), Bits(20), Bits(24)],
    /// An entry's compressed size.
    CompressedSize: [Signed(16), Bits(16)],
    /// An entry's unpacked size (vosen/ZLUDA#388).
    UnpackedSize: [Bits(16), Bits(20), Bits(24)],
    /// How many times larger than its compressed size a payload is.
    CompressionRatio: [AtMost(16), AtMost(200), AtMost(1000)],
    /// An entry's architecture number.
    EntryArchitecture: [Bits(8)],
    /// An entry's flags.
    EntryFlags: [Bits(16), Bits(24)],
    /// The major number of an entry's code version.
    CodeMajor: [Bits(8)],
    /// The length of an entry's identifier.
    IdentifierLength: [AtMost(63), Bits(8), AtMost(1023), AtMost(4095), Bits(16)],
    /// The length of an entry's options.
    OptionsLength: [AtMost(63), Bits(8), AtMost(1023), AtMost(4095), Bits(16)],
    /// The offset of an entry's options.
    OptionsOffset: [Bits(8), Bits(16)],
    /// The members of a group.
    GroupMembers: [AtMost(8), AtMost(64), Bits(8)],
    /// A member's offset in its group.
    GroupOffset: [Bits(16), Bits(20)],
    /// The length of a run of LZ4 literals (n-eiling/cuda-fatbin-decompression#1).
    Lz4Literals: [Bits(8), Bits(12), Bits(16)],
    /// The length of an LZ4 match.
    Lz4Match: [Bits(8), Signed(16), Bits(16), Bits(20)],
    /// The distance of an LZ4 match.
    Lz4Distance: [Bits(12), Signed(16)],
    /// The blocks of a zstd frame.
    ZstdBlocks: [AtMost(1), AtMost(16)],
    /// A zstd block's stored size.
    ZstdBlockSize: [Bits(13), Bits(16)],
    /// The literals of a zstd block.
    ZstdLiterals: [Bits(12), Bits(14), Bits(16)],
    /// The sequences of a zstd block.
    ZstdSequences: [Bits(7), Bits(12)],
    /// The window of a zstd frame (KillingSpark/zstd-rs#119).
    ZstdWindow: [AtMost(1 << 17), AtMost(1 << 20)],
    /// The offset of a cubin's section table.
    SectionTableOffset: [Bits(16), Bits(20), Bits(24)],
    /// The sections of a cubin.
    Sections: [AtMost(64), Bits(8), AtMost(4096), Signed(16), Bits(16)],
    /// The offset of a cubin's section.
    SectionOffset: [Bits(16), Bits(20), Bits(24)],
    /// The offset of a cubin section's name.
    SectionNameOffset: [Bits(12), Bits(16), Bits(20)],
    /// The length of a cubin section's name.
    SectionNameLength: [AtMost(63), AtMost(255), AtMost(1023), AtMost(4095)],
    /// The index of the code section that another section belongs to.
    SectionOwner: [Bits(8), Signed(16), Bits(16)],
    /// The symbols of a cubin.
    Symbols: [Bits(8), AtMost(4096), Bits(16)],
    /// The offset of a symbol's name.
    SymbolNameOffset: [Bits(12), Bits(16), Bits(20)],
    /// The length of a symbol's name.
    SymbolNameLength: [AtMost(63), AtMost(127), AtMost(255), AtMost(1023), AtMost(4095), Bits(16)],
    /// A symbol's section index.
    SymbolSection: [Bits(8), Signed(16)],
    /// The symbol index in a record of registers or stack.
    RecordSymbol: [Bits(8), Bits(12), Signed(16), Bits(16)],
    /// The length of an attribute record.
    RecordLength: [Signed(8), Bits(8), AtMost(1024), Signed(16)],
    /// The size of a section of attribute records.
    RecordSectionSize: [Bits(12), Bits(16)],
    /// The length of a note.
    NoteLength: [Bits(8)],
    /// The kernels of a cubin.
    CubinKernels: [AtMost(64), AtMost(256), AtMost(1024), AtMost(4096)],
    /// The device functions of a cubin.
    CubinFunctions: [AtMost(16), AtMost(256)],
    /// A parameter's ordinal in a V1 record.
    OrdinalV1: [Bits(8), Bits(12)],
    /// A parameter's ordinal in a V2 record.
    OrdinalV2: [Bits(8), Bits(12)],
    /// A parameter's offset in a V1 record.
    OffsetV1: [Bits(8), Bits(12)],
    /// A parameter's offset in a V2 record.
    OffsetV2: [Bits(12), Bits(14), Signed(16)],
    /// A parameter's size in a V1 record (RWTH-ACS/cricket#28).
    SizeV1: [Bits(8), Bits(12)],
    /// A parameter's size in a V2 record.
    SizeV2: [Bits(12), Bits(14)],
    /// The size of a kernel's parameters in a cubin.
    ParameterBytes: [Bits(12), Bits(14), Signed(16)],
    /// The logarithm of a pointee's alignment.
    PointeeLog: [Bits(3), Bits(4)],
    /// A kernel's registers.
    Registers: [Bits(6), Signed(8)],
    /// A kernel's limit on registers, in a cubin.
    RegisterLimit: [Signed(8)],
    /// A kernel's shared memory (tinygrad/tinygrad#6956).
    SharedBytes: [Signed(16), Bits(16), Bits(17)],
    /// A kernel's stack.
    StackBytes: [Bits(12), Signed(16), Bits(16), Bits(18)],
    /// A kernel's local memory.
    LocalBytes: [Bits(8), Bits(16)],
    /// A constant bank of one kernel.
    KernelBankBytes: [Bits(12), Signed(16)],
    /// A constant bank of the module.
    ModuleBankBytes: [Bits(12), Signed(16), Bits(16)],
    /// A cubin's global memory.
    GlobalBytes: [Bits(16), Bits(24), Signed(32), Bits(32)],
    /// A kernel's barriers.
    Barriers: [Bits(4)],
    /// The first dimension of a launch bound in a cubin.
    ThreadsX: [Bits(8), Bits(10)],
    /// A later dimension of a launch bound in a cubin.
    ThreadsYZ: [Bits(6), Bits(8), Bits(10)],
    /// A dimension of a cluster, or its rank, in a cubin.
    ClusterSize: [Bits(3), Bits(4), Bits(8)],
    /// The length of a PTX module.
    PtxLength: [Bits(16), Bits(20), Bits(24)],
    /// The length of a line of PTX.
    PtxLineLength: [AtMost(255), AtMost(4095), AtMost(65535)],
    /// The length of a name in PTX.
    PtxNameLength: [AtMost(63), AtMost(255), AtMost(1023), AtMost(4095), Bits(16)],
    /// The length of a string in PTX.
    PtxStringLength: [AtMost(255), AtMost(4095)],
    /// The bytes before `.version`.
    PtxPreamble: [AtMost(256), AtMost(4096), AtMost(65536)],
    /// The depth of braces in PTX.
    PtxDepth: [AtMost(8), Bits(8)],
    /// The kernels of a PTX module.
    PtxKernels: [AtMost(64), AtMost(256), AtMost(1024), AtMost(4096)],
    /// The device functions of a PTX module.
    PtxFunctions: [AtMost(16), AtMost(256)],
    /// The parameters of a kernel in PTX.
    PtxParameters: [AtMost(32), AtMost(256), AtMost(4096)],
    /// An array's length in PTX.
    PtxArrayLength: [Bits(8), Bits(12), Bits(14)],
    /// A parameter's offset in PTX.
    PtxOffset: [Bits(8), Bits(12), Bits(14)],
    /// A pointee's alignment in PTX.
    PtxPointee: [Bits(8), Bits(16)],
    /// A dimension of a launch bound in PTX.
    PtxThreads: [Bits(8), Bits(10)],
    /// `.maxnreg`.
    PtxRegisters: [Signed(8)],
    /// `.minnctapersm`.
    PtxBlocks: [Bits(4), Bits(5)],
    /// A dimension of a cluster, or its rank, in PTX.
    PtxCluster: [Bits(3), Bits(4)],
    /// The offset of a host ELF file's section table.
    HostTableOffset: [Bits(16), Bits(20), Bits(24)],
    /// The sections of a host ELF file.
    HostSections: [AtMost(32), Bits(8), AtMost(4096)],
    /// The offset of a host ELF file's section.
    HostSectionOffset: [Bits(16), Bits(20), Bits(24)],
    /// The size of a host ELF file's section.
    HostSectionSize: [Bits(16), Bits(20), Bits(24)],
    /// The offset of the name of a host ELF file's section.
    HostNameOffset: [Bits(8), Bits(16)],
    /// The sections of a PE or COFF file.
    WindowsSections: [AtMost(16), Bits(8)],
    /// The offset of a section in a PE or COFF file.
    WindowsSectionOffset: [Bits(16)],
    /// The size of a section in a PE or COFF file.
    WindowsSectionSize: [Bits(16)],
    /// The members of an archive.
    ArchiveMembers: [AtMost(16), AtMost(256)],
    /// The size of an archive's member.
    ArchiveMemberSize: [Bits(16), Bits(24)],
    /// The length of the name of an archive's member.
    ArchiveNameLength: [AtMost(63), AtMost(255)],
    /// The offset of a long name in an archive.
    ArchiveNameOffset: [Bits(8), Bits(12)],
    /// The members of a zip file.
    ZipMembers: [AtMost(16), Bits(8)],
    /// The unpacked size of a zip file's member.
    ZipMemberSize: [Bits(16), Bits(24)],
    /// The offset of a zip file's member.
    ZipMemberOffset: [Bits(16)],
    /// The length of the name of a zip file's member.
    ZipNameLength: [AtMost(63), Bits(8)],
}

described! { Mistake:
    /// Only the first container is read.
    FirstContainerOnly,
    /// A container without entries ends the walk (utcs-scea/ava#177).
    StopAtEmptyContainer,
    /// A container's size is taken to include its header.
    ContainerSizeHasHeader,
    /// The next container is looked for at a multiple of 16.
    ContainersAlignedTo16,
    /// Containers are found by searching for the magic number, also inside payloads.
    ScanForMagic,
    /// An entry's header is taken to end after its last string.
    HeaderSizeDerived,
    /// The next entry is taken to follow the compressed size, without padding.
    EntryPaddingIgnored,
    /// An uncompressed entry after a compressed one ends the walk
    /// (n-eiling/cuda-fatbin-decompression#2).
    StopAtUncompressed,
    /// The first compressed entry's codec is used for the whole container.
    OneCodecPerContainer,
    /// Every compressed entry is taken for LZ4.
    AlwaysLz4,
    /// An entry counts as compressed only if that made it smaller.
    CompressedOnlyIfSmaller,
    /// The decoder is given the padding too.
    PaddingDecoded,
    /// Trailing zeros are stripped from the stored bytes to find the compressed ones.
    PaddingStripped,
    /// The code version's major number is read first.
    CodeVersionSwapped,
    /// The identifier is taken to start at offset 64.
    IdentifierAt64,
    /// The options are taken to start at offset 72.
    OptionsAt72,
    /// Blanks around the options are dropped.
    OptionsTrimmed,
    /// The identifier is decoded as Latin-1.
    IdentifierLatin1,
    /// The identifier ends at its first blank.
    IdentifierEndsAtBlank,
    /// The entry's suffix `a` is ignored.
    EntrySuffixAIgnored,
    /// The entry's suffix `f` is ignored.
    EntrySuffixFIgnored,
    /// The debug flag is ignored.
    DebugFlagIgnored,
    /// Every entry is taken to be 64-bit.
    Always64Bit,
    /// macOS and Windows are mixed up.
    HostsSwapped,
    /// Relocatable PTX is called PTX.
    RelocatablePtxIsPtx,
    /// An obfuscated payload is given to the decoder.
    ObfuscationIgnored,
    /// Of entries with one kind and target, only the first is kept.
    DuplicatesDropped,
    /// Objects are sorted by target.
    EntriesSorted,
    /// The entry's target is repeated as the payload's.
    PayloadTargetFromEntry,
    /// A conflict in the suffix alone is missed.
    SuffixConflictMissed,
    /// Only a payload newer than its entry is a conflict.
    OlderPayloadIsConsistent,
    /// `compute_80` in an entry for `sm_80` is called a conflict (morluto/rea#6625).
    SynonymConflicts,
    /// A group's member headers are all taken to be as long as the first.
    GroupHeadersAlike,
    /// A group's members are given no codec.
    GroupCodecLost,
    /// The digest of PTX includes its NUL.
    PtxDigestHasNul,
    /// An uncompressed cubin's digest includes its padding.
    CubinDigestHasPadding,
    /// A cubin is taken to end with its section table.
    CubinEndsAtSectionTable,
    /// A cubin is taken to end with its program headers.
    CubinEndsAtProgramHeaders,
    /// Bytes between containers are skipped in silence.
    JunkSkipped,
    /// Unknown entry flags are passed over.
    UnknownFlagIgnored,
    /// The unpacked size is not compared with the declared one.
    UnpackedSizeUnchecked,
    /// An LZ4 match that overlaps its source is copied as a block.
    Lz4OverlapCopied,
    /// An LZ4 literal length has one extra byte at most.
    Lz4OneLiteralByte,
    /// An LZ4 match length has one extra byte at most.
    Lz4OneMatchByte,
    /// A zero that ends an LZ4 literal length after 255 is not consumed.
    Lz4LiteralsEndAt255,
    /// A zero that ends an LZ4 match length after 255 is not consumed.
    Lz4MatchEndsAt255,
    /// An LZ4 token of zero is taken for the end.
    Lz4ZeroTokenEnds,
    /// An LZ4 match may not start at the first byte of the output.
    Lz4DistanceOffByOne,
    /// The largest LZ4 distance, 65,535, is refused.
    Lz4LargestDistance,
    /// Raw zstd blocks are not implemented.
    ZstdNoRawBlock,
    /// Run-length zstd blocks are not implemented.
    ZstdNoRunBlock,
    /// Raw zstd literals are not implemented.
    ZstdNoRawLiterals,
    /// zstd literals that reuse the last Huffman table are not implemented.
    ZstdNoTreelessLiterals,
    /// Run-length tables of zstd sequences are not implemented.
    ZstdNoRunTable,
    /// Repeated tables of zstd sequences are not implemented.
    ZstdNoRepeatedTable,
    /// A compressed zstd block without sequences is not implemented.
    ZstdNoEmptySequences,
    /// Every zstd frame is taken to be a single segment.
    ZstdNoWindowByte,
    /// A zstd content size of two bytes lacks its 256 (klauspost/compress#180).
    ZstdSizeBias,
    /// Every cubin is taken for ELF64.
    AlwaysElf64,
    /// `e_version` must be 1.
    ElfVersionChecked,
    /// A section table must be aligned to 8.
    SectionTableAligned,
    /// A section count of 0 is believed (eliben/pyelftools#330).
    ExtendedCountIgnored,
    /// A symbol's extended section index is not looked up.
    ExtendedIndexIgnored,
    /// A symbol's section index from 0xff00 is always taken for a reserved one.
    HighIndexReserved,
    /// The section names are taken from section 1.
    NamesInSection1,
    /// The symbol table is taken to be section 3.
    SymbolsInSection3,
    /// Symbol names are looked up among the section names.
    OneStringTable,
    /// Sections with no bytes of a private type must lie inside the file.
    PrivateSectionsHaveBytes,
    /// The layout of the header's flags is chosen by their low byte, and not by the ABI.
    LayoutByArchitecture,
    /// ABI 2 is refused.
    Abi2Refused,
    /// ABI 7's virtual architecture is taken for the real one.
    VirtualIsReal,
    /// Flag 0x800 means `a` on every architecture.
    SuffixFlagAnywhere,
    /// Flag 0x8 of ABI 8 is ignored.
    SuffixFlagIgnored,
    /// The suffix in `.nv.compat` is ignored.
    CompatIgnored,
    /// The presence of the suffix's record in `.nv.compat` means `a`.
    CompatValueIgnored,
    /// The note's section is found by the top byte of the header's flags.
    NoteIndexFromFlags,
    /// Only global symbols are kernels.
    GlobalKernelsOnly,
    /// Weak symbols are called global.
    WeakIsGlobal,
    /// Every function is a kernel.
    FunctionsAreKernels,
    /// `st_other` must be exactly the entry bit.
    EntryBitExact,
    /// Undefined symbols are listed (mikex86/LibreCuda#10).
    UndefinedListed,
    /// Names that begin with `$` are skipped.
    DollarNamesSkipped,
    /// Names that begin with `__` are skipped.
    ReservedNamesSkipped,
    /// A kernel's sections are found by the start of their names.
    SectionByPrefix,
    /// A kernel's sections are found by the end of their names.
    SectionBySuffix,
    /// A kernel's sections are found by name, without regard to case.
    SectionIgnoresCase,
    /// A kernel's sections are found by the first 255 bytes of its name.
    SectionByFirst255,
    /// Mercury's records are read too.
    MercuryRecordsRead,
    /// Mercury's copies count as global memory.
    MercuryGlobalsCounted,
    /// Registers come from the code section's header alone.
    RegistersFromSection,
    /// Registers come from their record alone.
    RegistersFromRecord,
    /// The code section's register count outranks the record.
    SectionRegistersFirst,
    /// The module's last record of registers counts for every kernel.
    LastRegistersForAll,
    /// The module's last record of stack counts for every kernel.
    LastStackForAll,
    /// The frame size is reported as the stack.
    FrameIsStack,
    /// An unbounded stack is reported as a number.
    UnboundedStackIsNumber,
    /// Shared memory counts only in a section of type NOBITS.
    SharedOnlyNobits,
    /// 1,024 reserved bytes are taken off shared memory.
    ReservedSharedRemoved,
    /// Initialised global memory is left out.
    GlobalInitIgnored,
    /// Only bank 0 of a kernel is listed.
    OnlyBank0,
    /// A bank's number has one digit.
    BankOneDigit,
    /// Bank 0 is taken to be 0x160 bytes and the parameters (tinygrad/tinygrad#9275).
    Bank0Derived,
    /// Barriers come from their record alone.
    BarriersFromRecord,
    /// Barriers come from the section's flags alone.
    BarriersFromFlags,
    /// A byte record's value is read as 16 bits, and a 16-bit record's as a byte.
    RecordFormatsSwapped,
    /// A record without a value ends its section.
    StopAtValuelessRecord,
    /// Only the ids that cuobjdump names are accepted (mikex86/LibreCuda#10).
    UnnamedIdsRefused,
    /// Only ids up to 0x5f are accepted.
    NewIdsRefused,
    /// Unknown attributes are passed over.
    UnknownAttributeIgnored,
    /// Records after the exit offsets are not read.
    StopAtExitOffsets,
    /// V2 parameter records are passed over.
    V2Ignored,
    /// V2 parameter records are decoded as V1.
    V2AsV1,
    /// Parameter records are taken to descend.
    ParametersDescend,
    /// The size of the parameters is the sum of their sizes.
    ParameterBytesSummed,
    /// The size of the parameters is rounded up to 4.
    ParameterBytesRounded,
    /// A reference's offset of 0xffff is reported.
    ReferenceHasOffset,
    /// The space in a parameter record has three bits.
    SpaceThreeBits,
    /// Parameter records are not checked against each other.
    ParametersUnchecked,
    /// `.reqntid` is reported as the maximum.
    RequiredIsMaximum,
    /// The y and z of a launch bound in a cubin are swapped.
    ThreadsSwapped,
    /// The y and z of a cluster in a cubin are swapped.
    ClusterSwapped,
    /// A kernel without launch bounds keeps the previous kernel's.
    BoundsLeak,
    /// A kernel without shared memory keeps the previous kernel's.
    SharedLeaks,
    /// Block comments are not known.
    NoBlockComments,
    /// Block comments nest.
    CommentsNest,
    /// `/*/` is a whole comment.
    CommentEndsAtOnce,
    /// A backslash continues a line comment.
    CommentContinued,
    /// Strings have escapes.
    StringEscapes,
    /// Strings are not known.
    NoStrings,
    /// A carriage return is no blank.
    NoCarriageReturn,
    /// A tab is no blank.
    NoTab,
    /// A form feed is no blank.
    NoFormFeed,
    /// PTX must be ASCII.
    AsciiOnly,
    /// Line markers are not known.
    NoLineMarkers,
    /// Directives need blanks between them.
    DirectivesNeedBlanks,
    /// `$` ends a name.
    NoDollarInNames,
    /// `%` cannot begin a name.
    NoPercentInNames,
    /// `010` is ten.
    NoOctal,
    /// Hexadecimal numbers are not known.
    NoHexadecimal,
    /// Hexadecimal digits must be lower case.
    NoUpperHexadecimal,
    /// Binary numbers are not known.
    NoBinary,
    /// The suffix `U` is not known.
    NoUnsignedSuffix,
    /// Of several targets, the first counts.
    FirstTarget,
    /// Of several targets, the highest counts.
    HighestTarget,
    /// A target has two digits.
    TargetTwoDigits,
    /// A target's options are not known.
    NoTargetOptions,
    /// `.address_size` is required.
    AddressSizeRequired,
    /// Declarations are listed as definitions.
    DeclarationsListed,
    /// Only `.visible` kernels are listed.
    VisibleOnly,
    /// `.weak` is called global in PTX.
    PtxWeakIsGlobal,
    /// A variable's linkage passes on to the next function.
    LinkageLeaks,
    /// A function's results are not known.
    NoResults,
    /// `.attribute` after `.func` is not known.
    NoFunctionAttribute,
    /// `.noreturn` is not known.
    NoNoreturn,
    /// An empty list of parameters is refused (gpgpu-sim/gpgpu-sim_distribution#60).
    NoEmptyList,
    /// A kernel needs a list of parameters.
    ListRequired,
    /// The `;` of a pragma ends the kernel.
    PragmaEndsKernel,
    /// The first `}` ends a body.
    NoNestedBraces,
    /// Braces outside a function are not known.
    NoModuleBraces,
    /// A `.param` in the body is never a parameter.
    BodyParametersIgnored,
    /// A `.param` in the body is always a parameter.
    BodyParametersCounted,
    /// `.ptr` is not known (lshqqytiger/ZLUDA#79).
    NoPointers,
    /// `.ptr` needs a space.
    PointerNeedsSpace,
    /// A pointee's alignment moves the parameter.
    PointeeAlignsParameter,
    /// `.align` can lower the natural alignment.
    AlignLowers,
    /// Of several `.align`, the last counts.
    LastAlign,
    /// `.align 16` is treated as 8.
    AlignAtMost8,
    /// An array's length is taken for its size.
    ArrayOfBytes,
    /// An array is aligned to its whole size.
    ArrayAlignedToSize,
    /// `.v2` is not known.
    NoV2,
    /// `.v4` is not known.
    NoV4,
    /// Every parameter is aligned to 4 at least.
    AlignAtLeast4,
    /// The parameters are padded at the end.
    TailPadded,
    /// A reference takes eight bytes.
    ReferenceIsPointer,
    /// `.s8` is missing from the table of types.
    NoS8,
    /// `.s16` is missing from the table of types.
    NoS16,
    /// `.b16` is missing from the table of types.
    NoB16,
    /// `.f16` is missing from the table of types.
    NoF16,
    /// `.s32` is missing from the table of types.
    NoS32,
    /// `.s64` is missing from the table of types.
    NoS64,
    /// `.f64` is missing from the table of types.
    NoF64,
    /// `.b128` is missing from the table of types.
    NoB128,
    /// `.surfref` is missing from the table of types.
    NoSurfref,
    /// `.samplerref` is missing from the table of types.
    NoSamplerref,
    /// `.ptr .local` is called generic.
    LocalIsGeneric,
    /// A launch bound's missing dimensions are 0.
    MissingDimensionsZero,
    /// The y and z of a launch bound or a cluster in PTX are swapped.
    PtxDimensionsSwapped,
    /// Of two `.maxntid`, the first counts.
    FirstBound,
    /// `.maxnctapersm` is not known.
    NoMaxnctapersm,
    /// `.blocksareclusters` is not known.
    NoBlocksAreClusters,
    /// A kernel keeps the previous kernel's directives.
    DirectivesLeak,
    /// A body that is never closed is accepted.
    OpenBodyAccepted,
    /// `__nv_relfatbin` is not read.
    RelocatableSectionIgnored,
    /// `__nv_relfatbin` is read only if there is no `.nv_fatbin`.
    RelocatableSectionIsFallback,
    /// Only the first section of each name is read.
    FirstSectionOfName,
    /// Any section whose name begins with `.nv_fatbin` is read.
    HostSectionByPrefix,
    /// A host section's address is taken for its offset.
    AddressIsOffset,
    /// The last section is taken to hold the section names.
    NamesInLastSection,
    /// Executables at a fixed address are refused.
    NoExecutables,
    /// Only x86-64 host files are read.
    OnlyX86,
    /// The PE header is taken to be at 0x80.
    PeHeaderAt128,
    /// A PE section's address is taken for its offset.
    PeAddressIsOffset,
    /// Long section names in COFF are not looked up.
    NoCoffLongNames,
    /// An archive's members are not padded to even offsets.
    ArchiveUnpadded,
    /// GNU's long member names are not looked up.
    NoLongNames,
    /// BSD's long member names are not known.
    NoBsdNames,
    /// A member's name ends at its first blank.
    MemberNameEndsAtBlank,
    /// Of an archive's members with one name, only the first is read.
    DuplicateMembersDropped,
    /// A member without GPU code ends the archive.
    StopAtPlainMember,
    /// Stored zip members are not known.
    NoStoredMembers,
    /// Only zip members whose names end in `.so` are read.
    ZipByExtension,
    /// A zip member's checksum is not compared.
    ZipChecksumUnchecked,
    /// An archive inside another is not opened.
    NoNesting,
}
