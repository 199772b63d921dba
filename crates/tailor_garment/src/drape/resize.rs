//! Grades a garment from one figure to another.

use glam::{FloatExt, Vec3};

use super::shoulders::sides_with_straps;
use crate::{Figure, Garment, Panel, PatternError, Piece, Placement};

/// Fine enough to tell where pieces are.
const ROUGH_EDGE: f32 = 0.05;
/// As shares of the stature: the underarm's level, how far above and below it cloth is lowered with
/// it, and the most that it is lowered.
const UNDERARM: f32 = 0.91;
const SCOOP_REACH: f32 = 0.14;
const DEEPEST_SCOOP: f32 = 0.08;

impl Garment {
    /// The garment graded and moved from its own [`figure`](Self::figure) to another: lengths follow
    /// the stature, and widths the girth at their height. Sleeveless armholes get deeper if the shoulders
    /// are narrow for the chest. Without a figure, it only takes this one.
    pub fn resized(&self, to: Figure) -> Result<Self, PatternError> {
        let mut garment = self.clone();
        let from = *garment.figure.get_or_insert(to);
        if from.is_like(&to) {
            return Ok(garment);
        }
        garment.figure = Some(to);
        // Folds and cuts that are close together may need the final edge length.
        let mesh = self.mesh(ROUGH_EDGE).or_else(|_| self.mesh(self.edge()))?;
        let sleeves = mesh.sleeves(&mesh.positions, &from);
        let is_sleeveless = sides_with_straps(&mesh, &mesh.positions, &from).len() == 2;
        let scoop = if is_sleeveless {
            scoop(&from, &to)
        } else {
            0.0
        };
        for (index, sleeve) in sleeves.into_iter().enumerate() {
            let grade = Grade {
                from,
                to,
                sleeve,
                scoop,
            };
            let piece = &self.pieces[index];
            garment.move_points(index, |point| grade.local(piece, point));
            garment.pieces[index].placement = grade.placement(piece.placement);
        }
        garment.keep_lines_on_outlines(self, true)?;
        // A straight cut stays straight, so an armhole that it passed close by may now be in its way.
        (garment.pieces.iter_mut().filter_map(Piece::panel_mut)).for_each(Panel::trim_lines);
        Ok(garment)
    }
}

/// Where the shoulders are narrow for the chest, a lowered arm sinks into the ribs, and would take
/// the cloth there with it. So armholes are cut deeper by this many metres.
fn scoop(from: &Figure, to: &Figure) -> f32 {
    let breadth = |figure: &Figure| figure.shoulder_width / figure.girths[0];
    let narrowing = 1.0 - breadth(to) / breadth(from);
    if to.shoulder_width > 0.0 && narrowing > 0.0 {
        (0.6 * (narrowing - 0.1)).clamp(0.0, DEEPEST_SCOOP) * to.stature
    } else {
        0.0
    }
}

struct Grade {
    from: Figure,
    to: Figure,
    sleeve: Option<f32>,
    /// How much lower the underarm is cut, in metres.
    scoop: f32,
}

impl Grade {
    /// What widths are multiplied by at a share of the stature.
    fn width(&self, level: f32) -> f32 {
        let length = self.to.stature / self.from.stature;
        let ratio = |to: f32, from: f32| {
            if to.min(from) > 0.0 {
                to / from
            } else {
                length
            }
        };
        let mut above = (1.0, ratio(self.to.shoulder_width, self.from.shoulder_width));
        for (index, below) in Figure::LEVELS.into_iter().enumerate() {
            // A waist or a seat need not be at the same level on both, so neighbours count too.
            let near = index.saturating_sub(1)..(index + 2).min(Figure::LEVELS.len());
            let ratios = near.map(|near| ratio(self.to.girths[near], self.from.girths[near]));
            let scale = ratios.fold(0.0, f32::max);
            if level > below {
                return scale.lerp(above.1, ((level - below) / (above.0 - below)).min(1.0));
            }
            above = (below, scale);
        }
        above.1
    }

    fn world(&self, point: Vec3) -> Vec3 {
        let (from, to) = (&self.from, &self.to);
        let (offset, length) = (point - from.shoulders, to.stature / from.stature);
        if let Some(side) = self.sleeve {
            let joint = |figure: &Figure| Vec3::X * side * figure.shoulder_width / 2.0;
            let scale = length.midpoint(self.width(Figure::LEVELS[0]));
            return to.shoulders + joint(to) + (offset - joint(from)) * scale;
        }
        let level = 1.0 + offset.y / from.stature;
        let width = self.width(level);
        let drop = self.scoop * (1.0 - (level - UNDERARM).abs() / SCOOP_REACH).max(0.0);
        to.shoulders + offset * Vec3::new(width, length, width) - Vec3::Y * drop
    }

    fn local(&self, piece: &Piece, point: Vec3) -> Vec3 {
        let (turn, origin) = (piece.placement.quat(), piece.placement.translation);
        turn.inverse() * (self.world(origin + turn * point) - self.world(origin))
    }

    fn placement(&self, old: Placement) -> Placement {
        let widest = Figure::LEVELS
            .map(|it| self.width(it))
            .into_iter()
            .fold(0.0, f32::max);
        Placement {
            translation: self.world(old.translation),
            wrap: old.wrap.map(|radius| radius * widest),
            ..old
        }
    }
}
