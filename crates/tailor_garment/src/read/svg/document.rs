//! Parses an SVG file into paths, within limits.

use std::collections::HashMap;

use usvg::{
    Tree,
    roxmltree::{Document, ParsingOptions},
};

use crate::read::Cause;

/// Room for a scanned pattern behind the outlines.
pub const MAX_BYTES: u64 = 64 << 20;
/// The most that groups may nest.
const MAX_DEPTH: u32 = 128;
/// What an element counts for, beyond the text of its attributes.
const ELEMENT_BYTES: usize = 32;

pub fn parse(text: &str) -> Result<Tree, Cause> {
    let xml_options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    let xml =
        Document::parse_with_options(text, xml_options).map_err(usvg::Error::ParsingFailed)?;
    check_expansion(&xml)?;
    // An <image> must not make us open other files.
    let mut resolvers = usvg::Resolvers::default();
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    resolvers.image_href.resolve_data = Box::new(|_, _, _, _| None);
    let options = usvg::Options {
        max_depth: MAX_DEPTH,
        // Arrowheads would become paths like any other.
        style_sheet: Some("* { marker: none !important }".into()),
        ..usvg::Options::default()
    };
    Ok(Tree::from_xmltree(&xml, &options, &resolvers)?)
}

/// usvg limits how many elements `<use>` copies, but not how large they are.
fn check_expansion(xml: &Document) -> Result<(), Cause> {
    let mut by_id = HashMap::new();
    for node in xml.descendants() {
        by_id.entry(node.attribute("id")).or_insert(node);
    }
    let (mut pending, mut bytes) = (vec![xml.root_element()], 0);
    while let Some(top) = pending.pop() {
        for node in top.descendants() {
            let values = node.attributes().map(|attribute| attribute.value().len());
            bytes += ELEMENT_BYTES + values.sum::<usize>();
            let is_use = node.tag_name().name() == "use";
            let links = node.attributes().filter(|it| is_use && it.name() == "href");
            pending.extend(links.filter_map(|it| by_id.get(&Some(it.value().strip_prefix('#')?))));
        }
        if bytes as u64 > 2 * MAX_BYTES {
            return Err(Cause::SvgExpands(2 * MAX_BYTES));
        }
    }
    Ok(())
}
