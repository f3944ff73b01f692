//! `fatconf corpus list`, by what a report talks about.

use super::*;

fn ids(folder: &Path, line: &str) -> Vec<String> {
    let arguments = Vec::from_iter(["list", "--json"].into_iter().chain(line.split(' ')));
    let listed = corpus(folder, &arguments).exits(0).json();
    let ids = listed
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["id"].as_str().unwrap().to_owned());
    ids.collect()
}

#[test]
fn fixtures_are_found_by_digest_attribute_toolkit_and_feature() {
    const LARGE: &str = "parameters/size/12.9.86/20000";
    let small = SmallCorpus::new();
    let ids = |line| ids(&small.path, line);
    assert_eq!(ids("6daac86a…"), [LARGE]);
    let with_v2 = [LARGE, "parameters/size/13.4.92/20000"];
    for word in [
        "KPARAM_INFO_V2",
        "eiattr_kparam_info_v2",
        "0x45",
        "record=v2",
        "--with attribute=0x45",
    ] {
        assert_eq!(ids(word), with_v2, "{word}");
    }
    assert_eq!(ids("0x45 --with toolkit=12.9"), [LARGE]);
    assert_eq!(ids("kind=ptx"), ids("target/"));
    assert_eq!(ids("sm_120"), [""; 0]);
    corpus(&small.path, &["list", "codec=rar"]).exits(2);
}
