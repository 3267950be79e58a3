//! Tests' results as JUnit XML, with a suite for each file.

use std::{io, time::Duration};

use quick_xml::{
    Writer,
    events::{BytesDecl, BytesText, Event},
};
use riposte_game::TestOutcome;

/// XML 1.0 has no way to write these, even escaped.
fn legal(text: &str) -> String {
    text.replace(|it| matches!(it, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

fn summary(outcomes: &[TestOutcome]) -> [(&'static str, String); 4] {
    let failures = outcomes.iter().filter(|it| it.failure.is_some()).count();
    let time: Duration = outcomes.iter().map(|it| it.time).sum();
    [
        ("tests", outcomes.len().to_string()),
        ("failures", failures.to_string()),
        ("errors", "0".into()),
        ("time", format!("{:.3}", time.as_secs_f64())),
    ]
}

fn write_case(writer: &mut Writer<Vec<u8>>, outcome: &TestOutcome) -> io::Result<()> {
    let TestOutcome { test, failure, output, time, .. } = outcome;
    let name = if test.name.is_empty() { &test.file } else { &test.name };
    let attributes = [
        ("name", legal(name)),
        ("classname", legal(&test.file)),
        ("time", format!("{:.3}", time.as_secs_f64())),
    ];
    let case = writer
        .create_element("testcase")
        .with_attributes(attributes.iter().map(|it| (it.0, &*it.1)));
    let inside = |writer: &mut Writer<Vec<u8>>| {
        if let Some(error) = failure {
            let element = writer
                .create_element("failure")
                .with_attribute(("message", &*legal(&error.to_string())));
            element.write_text_content(BytesText::new(&legal(&format!(
                "{error}{}",
                error.trace_text()
            ))))?;
        }
        if !output.is_empty() {
            writer
                .create_element("system-out")
                .write_text_content(BytesText::new(&legal(&output.join("\n"))))?;
        }
        Ok(())
    };
    case.write_inner_content(inside).map(drop)
}

fn write_suite(writer: &mut Writer<Vec<u8>>, outcomes: &[TestOutcome]) -> io::Result<()> {
    let suite = writer
        .create_element("testsuite")
        .with_attribute(("name", &*legal(&outcomes[0].test.file)));
    let suite = suite.with_attributes(summary(outcomes).iter().map(|it| (it.0, &*it.1)));
    suite
        .write_inner_content(|writer| outcomes.iter().try_for_each(|it| write_case(writer, it)))
        .map(drop)
}

pub(super) fn document(outcomes: &[TestOutcome]) -> io::Result<Vec<u8>> {
    let mut writer = Writer::new_with_indent(Vec::new(), b' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let all = writer
        .create_element("testsuites")
        .with_attributes(summary(outcomes).iter().map(|it| (it.0, &*it.1)));
    let mut suites = outcomes.chunk_by(|a, b| a.test.file == b.test.file);
    all.write_inner_content(|writer| suites.try_for_each(|suite| write_suite(writer, suite)))?;
    Ok(writer.into_inner())
}
