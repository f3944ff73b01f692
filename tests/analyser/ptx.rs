//! PTX as people save it, and PTX that is cut or wrong.

use fatconf::analyser::ptx_outline;
use fatconf::report::Code;

use crate::support::{PTX, codes, inspect, kernel_names};

fn module(body: &str) -> String {
    format!(".version 8.8\n.target sm_80\n{body}")
}

#[test]
fn a_bom_crlf_and_a_closing_nul_change_nothing() {
    let clean = inspect(PTX).objects.remove(0);
    for text in [
        format!("\u{feff}{PTX}"),
        PTX.replace('\n', "\r\n"),
        format!("{PTX}\0"),
    ] {
        let object = inspect(text.as_str()).objects.remove(0);
        assert_eq!(object.limitations, [], "{text:?}");
        assert_eq!(
            (object.kernels, object.ptx),
            (clean.kernels.clone(), clean.ptx.clone())
        );
    }
}

#[test]
fn a_fault_costs_no_later_kernel() {
    for (faulty, code) in [
        (".entry a(.param .u32 x,) { ret; }", Code::MalformedPtx),
        (".entry a(.param .u32 x[0]) { ret; }", Code::MalformedPtx),
        (
            ".entry a(.param .align 3 .u32 x) { ret; }",
            Code::MalformedPtx,
        ),
        (
            ".entry a(.param .u32 x[99999999999]) { ret; }",
            Code::MalformedPtx,
        ),
        (".entry a() { ret; ", Code::MalformedPtx),
        (
            ".global .u32 lacks_semicolon .entry a() { ret; }",
            Code::MalformedPtx,
        ),
        (".extern .entry a() { ret; }", Code::MalformedPtx),
        ("#define X 1\n.entry a() { ret; }", Code::MalformedPtx),
        (".entry a(.param .u24 x) { ret; }", Code::UnknownDirective),
        (".entry a() .futuristic 3 { ret; }", Code::UnknownDirective),
        (".futuristic x; .entry a() { ret; }", Code::UnknownDirective),
    ] {
        let report = inspect(module(&format!("{faulty}\n.entry b() {{ ret; }}")));
        assert_eq!(codes(&report), [code], "{faulty}");
        assert_eq!(kernel_names(&report), ["a", "b"], "{faulty}");
    }
}

#[test]
fn no_cut_inside_a_kernel_is_complete() {
    let kernel = ".visible .entry k(.param .u32 a, .param .b8 b[8]) .maxntid 8 { { ret; } }";
    for length in 1..kernel.len() {
        let report = inspect(module(&kernel[..length]));
        assert!(!report.coverage.is_complete(), "{}", &kernel[..length]);
    }
}

#[test]
fn what_follows_an_unknown_type_has_no_offset() {
    let report = inspect(module(
        ".entry k(.param .u32 a, .param .u24 b, .param .u32 c) { ret; }",
    ));
    let kernel = &report.objects[0].kernels.as_ref().unwrap()[0];
    let places: Vec<_> = kernel
        .parameters
        .iter()
        .flatten()
        .map(|p| (p.offset, p.size))
        .collect();
    assert_eq!(places, [(Some(0), Some(4)), (None, None), (None, Some(4))]);
    assert_eq!(kernel.parameter_bytes, None);
}

#[test]
fn text_after_a_nul_is_not_passed_over() {
    let report = inspect(format!("{PTX}\0.entry lost() {{ ret; }}"));
    assert_eq!(codes(&report), [Code::UnaccountedBytes]);
    assert_eq!(
        report.objects[0].limitations[0].offset,
        PTX.len() as u64 + 1
    );
}

#[test]
fn the_outline_spans_functions_and_parameters() {
    let text = module(
        ".func f() { ret; } /* gap */ .weak .entry k(.param .u8 a, .param .b8 b[2]) { ret; }\n",
    );
    let outline = ptx_outline(text.as_bytes());
    let spans: Vec<_> = outline
        .iter()
        .map(|f| (f.is_kernel, &text[f.span.clone()]))
        .collect();
    assert_eq!(
        spans,
        [
            (false, ".func f() { ret; }"),
            (
                true,
                ".weak .entry k(.param .u8 a, .param .b8 b[2]) { ret; }"
            )
        ]
    );
    let parameters: Vec<_> = outline[1]
        .parameters
        .iter()
        .map(|span| &text[span.clone()])
        .collect();
    assert_eq!(parameters, [".param .u8 a", ".param .b8 b[2]"]);
}

#[test]
fn a_promised_function_is_undefined_until_its_definition() {
    let promised = ".visible .func f();\n.entry k() { ret; }";
    let undefined = |body: &str| inspect(module(body)).objects.remove(0).undefined;
    assert_eq!(undefined(promised), Some(vec!["f".to_owned()]));
    let defined = format!("{promised} .func f() {{ ret; }}");
    assert_eq!(undefined(&defined), Some(vec![]));
    assert_eq!(undefined(&format!("{promised} .futuristic;")), None);
}

#[test]
fn each_of_many_external_functions_is_undefined_only_if_it_is_used() {
    let declarations: String = (10..40).map(|i| format!(".extern .func f{i}();")).collect();
    let kernels: String = (10..39)
        .map(|i| format!(".entry k{i}() {{ call f{i}; /* f39 */ call f390; }}"))
        .collect();
    let report = inspect(module(&(declarations + &kernels)));
    let used = Vec::from_iter((10..39).map(|i| format!("f{i}")));
    assert_eq!(report.objects[0].undefined, Some(used));
}

#[test]
fn source_text_saved_with_crlf_ends_at_its_mark() {
    let section = ".nv_intermediate_source_section { .code_block { .source_begin\n\
                   .entry ghost() {\n.source_end\n} }\n.entry k() { ret; }";
    let report = inspect(module(section).replace('\n', "\r\n"));
    assert_eq!((codes(&report), kernel_names(&report)), (vec![], vec!["k"]));
}
