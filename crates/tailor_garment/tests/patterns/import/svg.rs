//! SVG as drawing programs write it.

use glam::vec2;
use tailor_garment::*;

use crate::support::*;

const PAGE: &str = "width='500mm' height='500mm' viewBox='0 0 500 500'";

fn svg(size: &str, content: &str) -> Result<Garment, ReadError> {
    let text = format!("<svg xmlns='http://www.w3.org/2000/svg' {size}>{content}</svg>");
    Garment::parse(text.as_bytes(), "a.svg")
}

#[test]
fn svg_is_read_at_true_size_in_any_unit() {
    for size in [
        "width='254mm' height='254mm' viewBox='0 0 96 96'",
        "width='10in' height='10in' viewBox='0 0 96 96'",
        "width='960' height='960' viewBox='0 0 96 96'",
    ] {
        let content = "<g id='front' transform='scale(2)'><path d='M0 0 H24 L0 12 z'/></g>";
        let mut garment = svg(size, content).unwrap();
        assert_eq!(garment.pieces[0].name, "front");
        let outline = &panel(&mut garment).outline;
        assert_near(outline.area(), 0.127 * 0.0635 / 2.0, 1e-7);
        assert!(outline.edges[0].start.abs_diff_eq(vec2(0.0, 0.254), 1e-6));
    }
}

#[test]
fn svg_keeps_holes_and_drops_markings() {
    let content = "<rect width='500' height='500' fill='white'/>
        <path d='M40 40 H260 V260 H40 Z' stroke='red' stroke-dasharray='2 1'/>
        <path d='M50 50 H250 V250 H50 Z M100 150 a50 50 0 0 0 100 0 a50 50 0 0 0 -100 0'/>
        <rect x='60' y='60' width='30' height='30'/><circle cx='300' cy='300' r='3'/>
        <path d='M300 50 V250' stroke='red'/><text>Front</text>";
    let garment = svg(PAGE, content).unwrap();
    assert_eq!(garment.pieces.len(), 1);
    assert_near(
        flat_area(&garment.mesh(0.01).unwrap()),
        0.04 - 0.007854,
        1e-4,
    );
    assert_fails(
        svg(PAGE, "<path d='M0 0 H99 V99' stroke='red'/>"),
        "no closed",
    );
}

#[test]
fn svg_gives_the_panels_that_a_viewer_shows() {
    // `SQUARE` is 400 cm². Each panel is given as its area in cm², and its number of holes.
    let cases: [(&str, &[(f32, usize)]); 13] = [
        ("SQUARE <path d='M50 50H250V250H50Z' fill='red'/>", &[(400.0, 0)]),
        ("SQUARE <path d='M99 250l20-99 20 99z M99 50l20 70 20-70z'/>", &[(400.0, 0)]),
        ("SQUARE <rect x='250' y='50' width='50' height='200'/>", &[(400.0, 0), (100.0, 0)]),
        ("SQUARE <rect x='300' width='99' height='99' opacity='0'/>", &[(400.0, 0)]),
        ("SQUARE <rect x='5' y='5' width='490' height='490' stroke='red'/>", &[(400.0, 0)]),
        (
            "SQUARE <marker id='m' markerWidth='9' markerHeight='9'><path d='M0 0L9 4L0 9Z'/></marker>
            <path d='M300 99V300' stroke='red' style='stroke-width:4;marker-end:url(#m)'/>",
            &[(400.0, 0)],
        ),
        ("<path d='m50 50h200.1v200h-200v-199.9' stroke='red'/>", &[(400.0, 0)]),
        ("<path d='M50 50H250V250H50'/>", &[(400.0, 0)]),
        ("<path d='M50 250C350 50 350 450 50 250Z'/>", &[(180.0, 0)]),
        ("<path d='M0 0H500V500H0Z M100 100V200H200V100Z'/>", &[(2500.0, 1)]),
        ("<path d='M50 50H450V450H50Z M100 100H400V400H100Z'/>", &[(1600.0, 0)]),
        (
            "<path d='M50 50H450V450H50Z M100 100H400V400H100Z' fill-rule='evenodd'/>
            <rect x='200' y='200' width='50' height='50'/>",
            &[(1600.0, 1), (25.0, 0)],
        ),
        (
            "<path id='a' d='M0 0H100V200Z'/><use href='#a' transform='translate(400) scale(-1 1)'/>",
            &[(100.0, 0), (100.0, 0)],
        ),
    ];
    for (content, expected) in cases {
        let square = "<path d='M50 50H250V250H50Z' fill='none' stroke='black'/>";
        let garment = svg(PAGE, &content.replace("SQUARE", square)).unwrap();
        let panels = garment.pieces.iter().filter_map(Piece::panel);
        let found = panels.map(|it| ((it.outline.area() * 1e4).round(), it.holes.len()));
        assert_eq!(Vec::from_iter(found), expected, "{content}");
        garment.mesh(0.02).unwrap();
    }
}

#[test]
fn svg_that_multiplies_itself_is_refused() {
    let mut content = format!("<path id='0' d='M0 0{}'/>", "l1 1".repeat(10_000));
    for level in 0..5 {
        let copies = format!("<use href='#{level}'/>").repeat(10);
        content += &format!("<g id='{}'>{copies}</g>", level + 1);
    }
    assert_fails(svg(PAGE, &content), "<use> elements expand it");
}
