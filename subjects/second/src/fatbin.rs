//! Containers, their entries and groups, and bare payloads.

use std::borrow::Cow;

use serde_json::{Value, json};

use crate::bytes::{Read, is_zeros, number, part, require, rest, sha256, text, until_nul};
use crate::catalogue::{Mistake::*, Quantity::*};
use crate::{Findings, cubin, lz4, ptx, zstd_frame};

pub const MAGIC: [u8; 4] = 0xBA55_ED50_u32.to_le_bytes();

const GROUP: u64 = 0x100;
const LZ4: u64 = 0x2000;
const ZSTD: u64 = 0x8000;
const OBFUSCATED: u64 = 0x1_0000;
const KNOWN_FLAGS: u64 = 0x131_a07f;
const LARGEST_PAYLOAD: u64 = 1 << 30;

/// The containers of a file or a section, which starts at `base` in its file.
pub fn containers(bytes: &[u8], base: u64, found: &mut Findings) -> Read<()> {
    let mut at = 0;
    for count in 0.. {
        let zeros = rest(bytes, at)?.iter().take_while(|&&b| b == 0).count() as u64;
        if at + zeros == bytes.len() as u64 || !Containers.has_room(count) {
            break;
        }
        at += ContainerGap.keep(zeros);
        at = ContainersAlignedTo16.gives(at.next_multiple_of(16), at);
        if !rest(bytes, at)?.starts_with(&MAGIC) && JunkSkipped.made() {
            let Some(junk) = find_magic(rest(bytes, at)?) else {
                break;
            };
            at += junk;
        }
        let start = [&MAGIC[..], &[1, 0, 16, 0]].concat();
        require(part(bytes, at, 8)? == start, "no container starts here")?;
        let size = ContainerSize.keep(number(bytes, at + 8, 8)?);
        let size = ContainerSizeHasHeader.gives(size.saturating_sub(16), size);
        let body = part(bytes, at + 16, size)?;
        entries(body, base + at + 16, found)?;
        found.containers += 1;
        if FirstContainerOnly.made() || size == 0 && StopAtEmptyContainer.made() {
            break;
        }
        at += 16 + ScanForMagic.gives(find_magic(body).unwrap_or(size), size);
    }
    Ok(())
}

fn find_magic(bytes: &[u8]) -> Option<u64> {
    (bytes.windows(4).position(|window| window == MAGIC)).map(|at| at as u64)
}

fn entries(body: &[u8], base: u64, found: &mut Findings) -> Read<()> {
    let (mut at, mut count, mut first_codec) = (0, 0, 0);
    let first_object = found.objects.len();
    while at < body.len() as u64 && Entries.has_room(count) {
        let entry = rest(body, at)?;
        let is_group = EntryKind.keep(number(entry, 0, 2)?) == GROUP;
        let mut header_size = EntryHeaderSize.keep(number(entry, 4, 4)?);
        if !is_group {
            header_size = HeaderSizeDerived.gives(strings_end(entry)?, header_size);
        }
        let header = part(entry, 0, header_size)?;
        let stored = part(entry, header_size, StoredSize.keep(number(header, 8, 8)?))?;
        let flags = EntryFlags.keep(number(header, 40, 8)?);
        let is_known = flags & !KNOWN_FLAGS == 0 || UnknownFlagIgnored.made();
        require(is_known, "an entry has an unknown flag")?;
        let mut codec = flags & (LZ4 | ZSTD);
        if first_codec == 0 {
            first_codec = codec;
        } else if codec != 0 {
            codec = OneCodecPerContainer.gives(first_codec, codec);
        } else if StopAtUncompressed.made() {
            break;
        }
        let is_opaque = flags & OBFUSCATED != 0 && !ObfuscationIgnored.made();
        let payload = (!is_opaque).then(|| unpack(header, stored, codec));
        let payload = payload.transpose()?;
        if is_group {
            let payload = payload.ok_or("a group is obfuscated")?;
            group(header, &payload, codec, base + at, found)?;
        } else {
            object(header, payload.as_deref(), codec, base + at, found)?;
        }
        let compressed = number(header, 16, 4)?;
        at += header_size
            + match codec {
                0 => stored.len() as u64,
                _ => EntryPaddingIgnored.gives(compressed, stored.len() as u64),
            };
        count += 1;
    }
    let mut objects = found.objects.split_off(first_object);
    if objects.len() > 1 && EntriesSorted.made() {
        objects.sort_by_key(|object| architecture(&object["target"]));
    }
    if objects.len() > 1 && DuplicatesDropped.made() {
        objects.dedup_by(|a, b| a["kind"] == b["kind"] && a["target"] == b["target"]);
    }
    found.objects.extend(objects);
    Ok(())
}

fn unpack<'a>(header: &[u8], stored: &'a [u8], codec: u64) -> Read<Cow<'a, [u8]>> {
    let length = CompressedSize.keep(number(header, 16, 4)?);
    let size = UnpackedSize.keep(number(header, 56, 8)?);
    if codec == 0 || size <= length && CompressedOnlyIfSmaller.made() {
        return Ok(stored.into());
    }
    require(size <= LARGEST_PAYLOAD, "a payload is too large")?;
    require(is_zeros(rest(stored, length)?), "bytes follow a payload")?;
    let ratio = size / length.max(1);
    require(CompressionRatio.keep(ratio) == ratio, "a payload is a bomb")?;
    let stripped = stored.iter().rposition(|&b| b != 0).map_or(0, |at| at + 1);
    let length = PaddingStripped.gives(stripped as u64, length);
    let packed = part(stored, 0, PaddingDecoded.gives(stored.len() as u64, length))?;
    let payload = match AlwaysLz4.gives(LZ4, codec) {
        LZ4 => lz4::decode(packed, size)?,
        ZSTD => zstd_frame::decode(packed, size)?,
        _ => return Err("an entry has two codecs"),
    };
    let is_whole = payload.len() as u64 == size || UnpackedSizeUnchecked.made();
    require(is_whole, "a payload has another size than declared")?;
    Ok(payload.into())
}

/// Where a header would end if nothing but padding followed its last string.
fn strings_end(header: &[u8]) -> Read<u64> {
    let end_of = |at| match number(header, at, 4)? {
        0 => Ok(0),
        offset => Ok(offset + number(header, at + 4, 4)? + 1),
    };
    let descriptor_end: Read<u64> = match number(header, 20, 4)? {
        0 => Ok(0),
        at => end_of(at).map(|end| end.max(at + 8)),
    };
    Ok(end_of(32)?.max(descriptor_end?).max(64).next_multiple_of(8))
}

fn group(header: &[u8], payload: &[u8], codec: u64, at: u64, found: &mut Findings) -> Read<()> {
    let mut table = part(header, 72, number(header, 68, 4)?.wrapping_sub(8))?;
    let (first_length, mut end) = (strings_end(table)?, 0);
    let count = number(header, 64, 4)?;
    for index in 0..GroupMembers.keep(count) {
        let length = GroupHeadersAlike.gives(first_length, strings_end(table)?);
        let member = part(table, 0, length)?;
        let (offset, size) = (number(member, 4, 4)?, number(member, 8, 8)?);
        require(offset == end, "a group's members do not follow each other")?;
        end += size;
        let bytes = part(payload, GroupOffset.keep(offset), size)?;
        let codec = GroupCodecLost.gives(0, codec);
        object(member, Some(bytes), codec, at, found)?["location"]["group_member"] = json!(index);
        table = rest(table, length)?;
        require(
            index + 1 < count || table.is_empty(),
            "a member is unlisted",
        )?;
    }
    Ok(())
}

fn object<'a>(
    header: &[u8],
    payload: Option<&[u8]>,
    codec: u64,
    offset: u64,
    found: &'a mut Findings,
) -> Read<&'a mut Value> {
    let kind = match EntryKind.keep(number(header, 0, 2)?) {
        0x01 => "ptx",
        0x02 => "cubin",
        0x08 => "lto_ir",
        0x40 => RelocatablePtxIsPtx.gives("ptx", "relocatable_ptx"),
        0x80 => "tile_ir",
        _ => return Err("an entry's kind is not known"),
    };
    let flags = EntryFlags.keep(number(header, 40, 8)?);
    let suffix = match flags >> 20 & 3 {
        0 => "",
        1 => EntrySuffixAIgnored.gives("", "a"),
        2 => EntrySuffixFIgnored.gives("", "f"),
        _ => return Err("an entry has two suffixes"),
    };
    let number = EntryArchitecture.keep(number(header, 28, 4)?);
    let mut object = open(kind, payload, offset, found)?;
    object["target"] = json!(format!("sm_{number}{suffix}"));
    object["header"] = describe(header, kind, flags)?;
    object["location"]["container"] = json!(found.containers);
    object["compression"] = json!(match codec {
        0 => "none",
        LZ4 => "lz4",
        _ => "zstd",
    });
    if object.get("payload_target").is_some() {
        if PayloadTargetFromEntry.made() {
            object["payload_target"] = object["target"].clone();
        }
        let (own_number, own_suffix) = architecture(&object["payload_target"]).unwrap_or_default();
        let is_virtual = (object["payload_target"].as_str()).is_some_and(|t| t.starts_with('c'));
        let is_unsaid_family = kind == "cubin" && suffix == "f" && own_suffix.is_empty();
        let conflict = own_number != number
            && !(own_number < number && OlderPayloadIsConsistent.made())
            || own_suffix != suffix && !is_unsaid_family && !SuffixConflictMissed.made()
            || is_virtual && SynonymConflicts.made();
        object["target_consistency"] = json!(if conflict { "conflict" } else { "consistent" });
        found.has_conflict |= conflict;
    }
    Ok(found.objects.push_mut(object))
}

/// A cubin or PTX that is a file of its own.
pub fn bare(kind: &str, file: &[u8], found: &mut Findings) -> Read<()> {
    let mut object = open(kind, Some(file), 0, found)?;
    object["target"] = object["payload_target"].clone();
    object["compression"] = json!("none");
    object["target_consistency"] = json!("unchecked");
    found.objects.push(object);
    Ok(())
}

fn open(kind: &str, payload: Option<&[u8]>, offset: u64, found: &mut Findings) -> Read<Value> {
    let (mut object, payload, length) = match (kind, payload) {
        ("cubin", Some(bytes)) => {
            let (object, length) = cubin::read(bytes)?;
            let hashed = CubinDigestHasPadding.gives(bytes.len() as u64, length);
            (object, bytes, [length, hashed])
        }
        ("ptx" | "relocatable_ptx", Some(bytes)) => {
            let length = until_nul(bytes).len() as u64;
            let object = ptx::read(part(bytes, 0, PtxLength.keep(length))?, found)?;
            let hashed = PtxDigestHasNul.gives((length + 1).min(bytes.len() as u64), length);
            (object, bytes, [length, hashed])
        }
        _ => {
            found.has_unread = true;
            (json!({}), &[][..], [0, 0])
        }
    };
    let [length, hashed] = length;
    require(is_zeros(rest(payload, length)?), "bytes follow a payload")?;
    if length > 0 {
        object["sha256"] = json!(sha256(part(payload, 0, hashed)?));
    }
    object["kind"] = json!(kind);
    object["location"] = json!({
        "members": found.members, "section": found.section, "declared": true, "offset": offset,
        "container": null, "group_member": null,
    });
    Ok(object)
}

/// The number and the suffix of a target such as `sm_90a`.
pub fn architecture(target: &Value) -> Option<(u64, String)> {
    let (_, name) = target.as_str()?.split_once('_')?;
    let digits = name.trim_end_matches(['a', 'f']);
    Some((digits.parse().ok()?, name[digits.len()..].to_owned()))
}

fn describe(header: &[u8], kind: &str, flags: u64) -> Read<Value> {
    let (minor, major) = (number(header, 24, 2)?, number(header, 26, 2)?);
    let (minor, major) = CodeVersionSwapped.gives((major, minor), (minor, CodeMajor.keep(major)));
    let identifier = match number(header, 32, 4)? {
        0 => None,
        at => {
            let length = IdentifierLength.keep(number(header, 36, 4)?);
            let bytes = part(header, IdentifierAt64.gives(64, at), length)?;
            let name =
                IdentifierLatin1.gives(bytes.iter().map(|&b| b as char).collect(), text(bytes));
            let first_word = name.split(' ').next().unwrap_or_default().to_owned();
            Some(IdentifierEndsAtBlank.gives(first_word, name))
        }
    };
    let options = match number(header, 20, 4)? {
        at if at == 0 || kind == "cubin" || number(header, at, 4)? == 0 => None,
        at => {
            let offset = OptionsAt72.gives(72, OptionsOffset.keep(number(header, at, 4)?));
            let length = OptionsLength.keep(number(header, at + 4, 4)?);
            let options = text(part(header, offset, length)?);
            Some(OptionsTrimmed.gives(options.trim().to_owned(), options))
        }
    };
    let host = match flags & 0x70 {
        0x10 => Some("linux"),
        0x20 => Some(HostsSwapped.gives("windows", "mac")),
        0x40 => Some(HostsSwapped.gives("mac", "windows")),
        _ => None,
    };
    Ok(json!({
        "code_version": {"major": major, "minor": minor},
        "identifier": identifier, "options": options, "host": host,
        "address_bits": Always64Bit.gives(64, 32 << (flags & 1)),
        "debug": DebugFlagIgnored.gives(false, flags & 2 != 0),
        "cuda": flags & 4 != 0, "opencl": flags & 8 != 0,
        "obfuscated": flags & OBFUSCATED != 0, "mercury": flags >> 24 & 1 != 0,
    }))
}
