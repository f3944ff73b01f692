//! The manual's counts that need no tool to check.

use std::fs;
use std::path::Path;

use fatconf::suite::corpus::Corpus;

#[test]
fn the_readme_counts_todays_fixtures() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let corpus = Corpus::open(&root.join("corpus")).unwrap();
    let stored = corpus.fixtures().filter(|it| it.is_stored()).count();
    let readme = fs::read_to_string(root.join("README.md")).unwrap();
    let sentence = format!(
        "The corpus has {},{:03} fixtures",
        stored / 1000,
        stored % 1000
    );
    assert!(
        readme.contains(&sentence),
        "README.md should say: {sentence}"
    );
}
