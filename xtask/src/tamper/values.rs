//! The wrong values that a field is given.

use std::collections::BTreeSet;

use super::fields::Field;

/// Values near the right one, the extremes, and those that the same field has elsewhere in the
/// file, which are the ones that look right. With `every_bit`, each single bit is flipped too.
pub fn wrong(field: &Field, all: &[Field], file: &[u8], every_bit: bool) -> BTreeSet<u64> {
    let (right, bits) = (field.read(file), field.width as u32 * 8);
    let mask = u64::MAX >> (64 - bits);
    let mut values = BTreeSet::from([0, mask, right.wrapping_add(1), right.wrapping_sub(1)]);

    let is_alike = |other: &&Field| (other.structure, other.name) == (field.structure, field.name);
    let alike = all.iter().filter(is_alike);
    let (before, after): (Vec<_>, Vec<_>) = alike.partition(|other| other.offset < field.offset);
    let is_choice = matches!(field.name, "sh_type" | "st_info" | "kind" | "format");
    let reach = if is_choice || every_bit {
        usize::MAX
    } else {
        1
    };
    let neighbours = (before.iter().rev().take(reach)).chain(after.iter().skip(1).take(reach));
    values.extend(neighbours.map(|other| other.read(file)));

    let flipped = |bit: u32| right ^ (1 << bit);
    match field.name {
        _ if every_bit => values.extend((0..bits).map(flipped)),
        "flags" | "e_flags" | "st_other" => values.extend((0..bits.min(32)).map(flipped)),
        // Write, allocate, execute, info link, compressed, the first barrier, and Mercury.
        "sh_flags" => values.extend([0, 1, 2, 6, 11, 20, 28].map(flipped)),
        _ => {}
    }
    // Lengths that keep their alignment, and so can swallow or shed whole records or entries.
    if field.name.contains("size") || field.name.contains("length") {
        values.extend([4, 8, 16].map(|step| right.wrapping_add(step)));
        values.extend([4, 8].map(|step| right.wrapping_sub(step)));
    }
    let values = values.into_iter().map(|value| value & mask);
    values.filter(|&value| value != right).collect()
}
