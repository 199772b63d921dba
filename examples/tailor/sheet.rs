//! Where panels lie in the pattern view: over the body from the front, and beside that from behind.

use bevy::{math::Affine2, prelude::*};
use bevy_egui::egui::{self, Pos2, pos2};
use tailor_garment::{Hit, Piece, Placement, Workbench};

/// New panels start this far from the body's axis, in metres.
const STAND_OFF: f32 = 0.22;

#[derive(Clone, Copy, Default)]
pub struct Sheet {
    /// On the screen: the floor, between the two halves.
    pub origin: Pos2,
    /// Pixels to a metre.
    pub scale: f32,
    /// From the origin to the body's axis in each half, in metres.
    pub half_width: f32,
}

/// From a panel's coordinates to the screen.
#[derive(Clone, Copy)]
pub struct Frame(Affine2);

impl Frame {
    pub fn to_screen(self, point: Vec2) -> Pos2 {
        let at = self.0.transform_point2(point);
        pos2(at.x, at.y)
    }

    pub fn to_panel(self, at: Pos2) -> Vec2 {
        self.0.inverse().transform_point2(Vec2::new(at.x, at.y))
    }
}

impl Sheet {
    /// One that shows the body and every panel in `view`, with its origin relative to that.
    pub fn fitted(bench: &Workbench, view: egui::Vec2) -> Self {
        let body = bench
            .model()
            .map_or(Vec3::new(0.5, 1.6, 0.0), |model| model.mesh.bounds().1);
        let mut reach = (Vec2::ZERO, body.truncate().max(Vec2::splat(0.5)));
        for (piece, part) in bench.garment().pieces.iter().zip(&bench.mesh().parts) {
            let flat = bench.mesh().flat[part.vertices.clone()]
                .iter()
                .filter(|_| piece.panel().is_some());
            let upright = upright(&piece.placement, middle(piece)).0;
            reach = flat
                .map(|&it| upright.transform_point2(it))
                .fold(reach, |(low, high), at| (low.min(at), high.max(at)));
        }
        let half_width = reach.1.x.max(-reach.0.x) + 0.02;
        let scale = (view.x / (4.0 * half_width)).min(view.y / (reach.1.y - reach.0.y + 0.3));
        let origin = pos2(
            view.x / 2.0,
            view.y / 2.0 + scale * reach.0.y.midpoint(reach.1.y),
        );
        Self {
            origin,
            scale,
            half_width,
        }
    }

    pub fn frame(&self, piece: &Piece) -> Frame {
        self.frame_about(&piece.placement, middle(piece))
    }

    pub fn frame_about(&self, placement: &Placement, middle: Vec2) -> Frame {
        let (upright, is_back) = upright(placement, middle);
        Frame(self.half(is_back).0 * upright)
    }

    /// The half that a piece is in.
    pub fn half_of(&self, piece: &Piece) -> Frame {
        self.half(upright(&piece.placement, middle(piece)).1)
    }

    /// From the world's X and Y.
    pub fn half(&self, is_back: bool) -> Frame {
        let side = if is_back { -1.0 } else { 1.0 };
        let axis = Vec2::new(
            self.origin.x - side * self.half_width * self.scale,
            self.origin.y,
        );
        Frame(
            Affine2::from_translation(axis)
                * Affine2::from_scale(Vec2::new(side, -1.0) * self.scale),
        )
    }

    /// For a panel that is drawn here: before the body or behind it, facing out.
    pub fn placement_at(&self, at: Pos2) -> Placement {
        match at.x > self.origin.x {
            true => Placement {
                rotation: Vec3::Y * 180.0,
                ..Placement::at(Vec3::NEG_Z * STAND_OFF)
            },
            false => Placement::at(Vec3::Z * STAND_OFF),
        }
    }

    /// On the topmost panel that is within `slop` pixels.
    pub fn hit(&self, bench: &Workbench, at: Pos2, slop: f32) -> Option<Hit> {
        let pieces = bench.garment().pieces.iter().enumerate().rev();
        (pieces.filter(|(_, piece)| !piece.hidden)).find_map(|(index, piece)| {
            bench.hit_on_panel(index, self.frame(piece).to_panel(at), slop / self.scale)
        })
    }
}

/// A panel's origin may be far outside it.
fn middle(piece: &Piece) -> Vec2 {
    let edges = piece.panel().map_or(&[][..], |panel| &panel.outline.edges);
    edges
        .iter()
        .map(|edge| edge.start / edges.len() as f32)
        .sum()
}

/// Turns a panel about its `middle` to face the front, and tells whether it is behind the body.
fn upright(placement: &Placement, middle: Vec2) -> (Affine2, bool) {
    let turn = placement.quat();
    let up = (turn * Vec3::Y).truncate().normalize_or(Vec2::Y);
    let flat = Mat2::from_cols(-up.perp() * (turn * Vec3::Z).z.signum(), up);
    let place = placement.translation + turn * middle.extend(0.0);
    (
        Affine2::from_mat2_translation(flat, place.truncate() - flat * middle),
        place.z < 0.0,
    )
}
