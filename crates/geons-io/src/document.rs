//! JSON, YAML, XML and `key=value` text as one kind of tree.

use serde_json::{Map, Value};
use yaml_rust2::parser::{Event, Parser};

use crate::error::{Error, Result, bail};
use crate::limits;

/// Tells the syntax by how the text starts. Only JSON has typed values; the others' are strings.
pub(crate) fn parse(text: &str) -> Result<Value> {
    let start = text.trim_start();
    if start.starts_with(['{', '[', '/']) {
        serde_json::from_str(text).map_err(|cause| Error::new(format!("invalid JSON: {cause}")))
    } else if start.starts_with('<') {
        let xml = roxmltree::Document::parse(start).map_err(|cause| Error::new(format!("invalid XML: {cause}")))?;
        xml_value(xml.root_element(), 0)
    } else if start.split(['\n', '\r']).next().is_some_and(|line| line.contains('=') && !line.contains([':', '#'])) {
        let pairs = text.split(['\n', '\r']).filter_map(|line| line.split_once('='));
        Ok(Value::Object(pairs.map(|(key, value)| (key.trim().to_owned(), value.trim().into())).collect()))
    } else {
        // OpenCV's first line is not YAML. As a comment, it keeps the lines' numbers.
        yaml(&text.replacen("%YAML:", "#", 1))
    }
}

fn check_nesting(depth: usize) -> Result<()> {
    limits::check(depth, limits::NESTING, "levels of nesting")
}

fn xml_value(element: roxmltree::Node, depth: usize) -> Result<Value> {
    check_nesting(depth)?;
    let children = element.children().filter(roxmltree::Node::is_element);
    let entries = children.map(|child| Ok((child.tag_name().name().to_owned(), xml_value(child, depth + 1)?)));
    let entries: Map<String, Value> = entries.collect::<Result<_>>()?;
    Ok(if entries.is_empty() { element.text().unwrap_or_default().trim().into() } else { entries.into() })
}

/// The first document. Built from events, since a loader would expand aliases without bound.
pub(crate) fn yaml(text: &str) -> Result<Value> {
    limits::check(text.len(), limits::YAML_BYTES, "bytes of YAML")?;
    let mut parser = Parser::new_from_str(text);
    // The items so far of each open sequence or mapping; a mapping's keys and values alternate.
    let mut open: Vec<Vec<Value>> = Vec::new();
    loop {
        let (event, place) = parser.next_token().map_err(|cause| Error::new(format!("invalid YAML: {cause}")))?;
        let value = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push(Vec::new());
                check_nesting(open.len())?;
                continue;
            }
            Event::SequenceEnd => open.pop().unwrap_or_default().into(),
            Event::MappingEnd => {
                let mut items = open.pop().unwrap_or_default().into_iter();
                let entry = || Some((items.next()?.as_str().unwrap_or_default().to_owned(), items.next()?));
                Value::Object(std::iter::from_fn(entry).collect())
            }
            Event::Scalar(text, ..) => text.into(),
            Event::Alias(_) => bail!("line {}: YAML aliases are not followed; write the value out", place.line()),
            Event::StreamEnd => return Ok(Value::Null),
            _ => continue,
        };
        match open.last_mut() {
            Some(items) => items.push(value),
            None => return Ok(value),
        }
    }
}
