//! The command line.

use std::{num::NonZero, path::PathBuf};

use clap::{
    Parser,
    builder::{PossibleValuesParser, TypedValueParser},
};
use tailor_garment::{Draft, FabricChoice};

/// Sews patterns and drapes them on a body.
///
/// For each pattern it writes an .obj, a .glb, a .png of the front and back, and a .json report.
/// It exits with 0 if every drape is good, 1 if any is not, and 2 if it could not start.
#[derive(Debug, Parser)]
#[command(name = "tailor-drape", version)]
pub struct Options {
    /// Patterns: GarmentCode .json or .garment.ron
    #[arg(value_name = "PATTERN", required_unless_present = "draft")]
    pub patterns: Vec<PathBuf>,
    /// One of our own patterns; can be repeated
    #[arg(long, value_name = "NAME", value_parser = one_of(&Draft::ALL))]
    pub draft: Vec<(&'static str, Draft)>,
    /// The folder to write to
    #[arg(long, short, value_name = "DIR")]
    pub out: PathBuf,
    /// An .obj, .gltf or .glb in metres, Y up, facing +Z [default: our mannequin]
    #[arg(long, value_name = "FILE")]
    pub body: Option<PathBuf>,
    /// The fabric of every piece [default: the pattern's own, or poplin]
    #[arg(long, value_name = "NAME", value_parser = one_of(&FabricChoice::PRESETS))]
    pub fabric: Option<(&'static str, FabricChoice)>,
    /// The mesh's edge length, in millimetres [default: the pattern's own, or 15]
    #[arg(long, value_name = "MM", value_parser = edge)]
    pub edge: Option<f32>,
    /// Do not resize garments that were made for another body
    #[arg(long)]
    pub keep_size: bool,
    /// Also write a .garment.ron with the draped state, for games
    #[arg(long)]
    pub garment: bool,
    /// Also write the flat pattern as a .pattern.svg, with this seam allowance in millimetres
    #[arg(long, value_name = "MM")]
    pub svg: Option<f32>,
    /// How many patterns to drape at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    /// Drape again what is already finished, and overwrite a .json that is not a report
    #[arg(long)]
    pub force: bool,
}

fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = (&'static str, T)> {
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).try_map(|name| {
        let found = choices.iter().find(|choice| choice.0 == name);
        found.copied().ok_or("it is not one of the choices")
    })
}

fn edge(text: &str) -> Result<f32, &'static str> {
    let millimetres = text.parse().ok().filter(|it| (1.0..=1000.0).contains(it));
    millimetres.ok_or("it must be from 1 to 1000, in millimetres")
}
