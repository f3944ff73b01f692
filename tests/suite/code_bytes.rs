//! Recordings leave out cuobjdump's section table, so `code_bytes` is held to another ELF reader.

use std::path::Path;

use fatconf::analyser::{Options, Source};
use fatconf::report::Format;
use fatconf::suite::case::Class;
use fatconf::suite::corpus::Corpus;
use object::{Object, ObjectSection};

#[test]
fn code_bytes_is_the_size_of_the_kernels_text_section() {
    let corpus = Corpus::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus")).unwrap();
    let mut compared = 0;
    for fixture in (corpus.fixtures()).filter(|it| it.is_stored() && it.class == Class::Valid) {
        let bytes = corpus.stored_bytes(fixture).unwrap();
        let source = Source::from_bytes(&fixture.id, bytes.to_vec()).unwrap();
        if source.input(false).format != Format::Cubin {
            continue;
        }
        let elf = object::File::parse(&*bytes).unwrap();
        let report = source.inspect(&Options::default());
        for kernel in report.objects[0].kernels.iter().flatten().take(20) {
            let section = elf.section_by_name(&format!(".text.{}", kernel.name));
            assert_eq!(
                kernel.code_bytes,
                section.map(|it| it.size()),
                "{}",
                fixture.id
            );
            compared += 1;
        }
    }
    assert!(compared > 300, "{compared}");
}
