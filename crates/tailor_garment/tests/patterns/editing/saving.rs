//! What a saved garment remembers of its body and its drape.

use super::*;

fn broad_body() -> Body {
    let size = Measurements {
        waist: 0.9,
        hips: 1.15,
        ..Measurements::default()
    };
    Body::new(&(&Mannequin::new(&size).unwrap()).into()).unwrap()
}

#[test]
fn a_drape_from_another_body_stays_that_bodys() {
    let (body, skirt) = (broad_body(), Draft::Skirt.draft(&MANNEQUIN).unwrap());
    let mut skirt = skirt.resized(body.figure()).unwrap();
    let draped = Draping::new(&skirt, &body, 0.03).unwrap().finish().unwrap();
    skirt.keep_drape(&draped.mesh, &body);

    let bench = Workbench::new(skirt.clone()).unwrap();
    let saved = bench.to_garment();
    assert!(saved.figure == skirt.figure && saved.drape == skirt.drape);
    assert_eq!(bench.trial().start().unwrap().stage(), Stage::Sewing);
}

#[test]
fn a_pattern_that_was_never_draped_is_saved_with_its_figure() {
    let bench = Workbench::new(garment([(rectangle(0.4, 0.5), Vec3::Y)])).unwrap();
    assert_eq!(bench.to_garment().figure, Some(BODY.figure()));
}

#[test]
fn a_draped_garment_can_be_emptied_and_saved() {
    let mut bench = tube();
    run(&mut bench, 1);
    let mut text = bench.to_garment().to_ron();
    (0..2).for_each(|_| bench.edit("Delete", |edit| edit.delete_piece(0)).unwrap());
    assert!(bench.to_garment().drape.is_none() && reopened(&bench).garment() == bench.garment());

    // A drape of no use does not keep the pattern from opening.
    text = text.replace("drape: Some((edge: 0.025", "drape: Some((edge: 0.0");
    assert!(text.contains("(edge: 0.0,"));
    let opened = Workbench::new(Garment::parse(text.as_bytes(), "a.garment.ron").unwrap());
    assert_eq!(opened.unwrap().mesh(), tube().mesh());
}
