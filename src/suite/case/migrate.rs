//! Brings the expectations of a case that was written for an earlier release up to date. The file
//! and the lock stay as they are.

use serde_json::{Value, json};

use super::{Class, Expected, Fixture};
use crate::report::field::Field;
use crate::report::{Code, Kind};

/// Tile IR was once not read, and a case had to say so: `opaque_payload`, no kernels, and a partial
/// report. That was never a fact about the fixture. These claims go, so that a valid fixture must
/// now be complete unless the case gives another cause. All else that it declares still holds.
///
/// `making` is the text of the case's `steps` or `attached`, for objects whose kind is not given.
pub(super) fn read_tile_ir(fixture: &mut Fixture, making: &str) {
    let codes = fixture.codes();
    let Expected::Report(expect) = &mut fixture.expected else {
        return;
    };
    let has_kind = |kind: Kind| Field::Kind.has(expect, kind.name());
    let makes = |words: [&str; 2]| words.iter().any(|word| making.contains(word));
    let has_tile_ir = has_kind(Kind::TileIr) || makes(["tile_ir", "tilebc"]);
    let has_other_opaque =
        has_kind(Kind::LtoIr) || has_kind(Kind::Unknown) || makes(["lto_ir", "-dlto"]);
    let knows_tile_ir = [Code::MalformedTileIr, Code::UnknownTileIr].map(|c| codes.contains(&c));
    if !has_tile_ir || knows_tile_ir.contains(&true) {
        return;
    }
    let has_other_cause = fixture.class == Class::Damaged
        || has_other_opaque
        || codes.iter().any(|&code| code != Code::OpaquePayload)
        || Field::TargetConsistency.has(expect, "conflict");
    let is_tile_ir = |object: &&mut Value| match object.get("kind") {
        Some(kind) => kind == Kind::TileIr.name(),
        None => !has_other_opaque,
    };
    let objects = expect.get_mut("objects").and_then(Value::as_array_mut);
    for object in objects.into_iter().flatten().filter(is_tile_ir) {
        forget_that_it_was_opaque(object, fixture.class);
    }
    if !has_other_cause {
        for part in ["/coverage/payloads", "/coverage/kernels"] {
            if let Some(claim) = expect.pointer_mut(part) {
                *claim = json!("complete");
            }
        }
    }
}

fn forget_that_it_was_opaque(object: &mut Value, class: Class) {
    let Some(object) = object.as_object_mut() else {
        return;
    };
    let is_opaque = |limitation: &Value| limitation["code"] == Code::OpaquePayload.name();
    let listed = object.get_mut("limitations").and_then(Value::as_array_mut);
    let mut has_other_cause = false;
    if let Some(listed) = listed {
        // A payload that could not be unpacked was not opaque, and still has no kernels.
        if !listed.iter().any(is_opaque) {
            return;
        }
        listed.retain(|limitation| !is_opaque(limitation));
        has_other_cause = !listed.is_empty();
    }
    object.retain(|key, value| !(matches!(&key[..], "kernels" | "functions") && value.is_null()));
    if class == Class::Damaged {
        // The damage may now be seen in the payload as well, under a code that the case lacks.
        object.shift_remove("limitations");
        object.shift_remove("inspection");
    } else if !has_other_cause && object.contains_key("inspection") {
        object["inspection"] = json!("complete");
    }
}
