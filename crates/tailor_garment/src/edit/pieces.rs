//! Operations on whole pieces.

use glam::{Mat3, Quat, Vec3};

use super::{Edit, EditError, likely_unit};
use crate::{Bounds, Form, Garment, MeshPiece, Piece, Placement, Run, TriangleMesh};

/// The longest side that a modelled garment is expected to have, in metres.
const GARMENT_SIZE: f32 = 0.9;
/// Where a mesh is put when there is no body to put it on.
const MIDDLE: Vec3 = Vec3::new(0.0, 1.1, 0.0);

/// The way that [`Edit::mirror`] copies a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mirror {
    /// To the body's other side.
    LeftRight,
    /// From before the body to behind it, or back.
    FrontBack,
}

/// The Z of the middle of a mesh, for `height` below `top`. Arms and sleeves are left out, since they
/// may reach forwards.
fn trunk_depth(mesh: &TriangleMesh, top: Vec3, height: f32) -> f32 {
    let is_trunk =
        |at: &&Vec3| (at.x - top.x).abs() < 0.15 && (top.y - height..=top.y).contains(&at.y);
    let trunk = Bounds::of(mesh.positions.iter().filter(is_trunk).copied());
    Some(trunk.center().z)
        .filter(|it| it.is_finite())
        .unwrap_or(top.z)
}

impl Garment {
    /// `name`, with a number after it if a piece has it already.
    fn free_name(&self, name: &str) -> String {
        let numbered = (2..).map(|number| format!("{name} {number}"));
        let mut names = [name.to_owned()].into_iter().chain(numbered);
        names
            .find(|name| self.pieces.iter().all(|piece| piece.name != *name))
            .unwrap_or_default()
    }

    /// Only one piece, with its darts and its other references to itself.
    fn only(&self, piece: usize) -> Self {
        let mut garment = self.clone();
        (0..self.pieces.len())
            .rev()
            .filter(|&other| other != piece)
            .for_each(|other| garment.delete(other));
        garment
    }

    fn delete(&mut self, piece: usize) {
        self.unsew(piece);
        self.remap_spots(piece, |_| None);
        self.remap_edges(piece, |_| Vec::new());
        self.pieces.remove(piece);
        self.renumber_pieces(|other| other - usize::from(other > piece));
    }

    fn renumber_pieces(&mut self, number: impl Fn(usize) -> usize) {
        self.remap_runs(|run| {
            vec![Run {
                piece: number(run.piece),
                ..run
            }]
        });
        let ends = self.pairs.iter_mut().chain(&mut self.merges).flatten();
        ends.for_each(|end| end.0 = number(end.0));
    }
}

impl Edit<'_> {
    /// Adds a piece, under a name that no other has, and returns its index.
    pub fn add_piece(&mut self, piece: Piece) -> usize {
        let name = self.garment.free_name(&piece.name);
        self.garment.pieces.push(Piece { name, ..piece });
        self.garment.pieces.len() - 1
    }

    /// Adds the pieces and seams of another garment, and returns the index of the first.
    pub fn add_garment(&mut self, mut other: Garment) -> usize {
        let first = self.garment.pieces.len();
        other.renumber_pieces(|piece| first + piece);
        other
            .pieces
            .into_iter()
            .for_each(|piece| _ = self.add_piece(piece));
        self.garment.seams.extend(other.seams);
        self.garment.bands.extend(other.bands);
        self.garment.pairs.extend(other.pairs);
        self.garment.merges.extend(other.merges);
        first
    }

    /// Adds a modelled piece, in the [unit](super::UNITS) that gives it a garment's size. Unless it
    /// was modelled on the body, it is hung from the neck.
    pub fn add_mesh(&mut self, name: &str, mut mesh: TriangleMesh) -> usize {
        let unit = likely_unit(&mesh, GARMENT_SIZE);
        mesh.positions.iter_mut().for_each(|at| *at *= unit);
        mesh.wind_alike();
        let (low, high) = mesh.bounds();
        let middle = low.midpoint(high);
        let place = match self
            .bench
            .model()
            .map(|model| (model.body.figure(), &model.mesh))
        {
            Some((figure, _))
                if low.y >= 0.0
                    && high.y < 1.25 * figure.stature
                    && middle.with_y(0.0).length() < 0.1 =>
            {
                middle
            }
            Some((figure, body)) => {
                let top = figure.shoulders.y + 0.08 * figure.stature;
                let axis = figure.shoulders.with_y(top);
                let depth = trunk_depth(body, axis, high.y - low.y)
                    - trunk_depth(&mesh, middle.with_y(high.y), high.y - low.y);
                Vec3::new(axis.x, top - (high.y - middle.y), middle.z + depth)
            }
            None => MIDDLE,
        };
        // Its origin is at its middle, so that it stays in place when its unit is changed.
        mesh.positions.iter_mut().for_each(|at| *at -= middle);
        let form = Form::Mesh(MeshPiece {
            unit: Some(unit),
            ..mesh.into()
        });
        self.add_piece(Piece {
            placement: Placement::at(place),
            ..Piece::new(name, form)
        })
    }

    /// Takes a modelled piece's file to be in another unit, of so many metres.
    pub fn set_unit(&mut self, piece: usize, unit: f32) -> Result<(), EditError> {
        let Form::Mesh(mesh) = &mut self.piece(piece)?.form else {
            return Err(EditError::Pointless("a panel is always in metres"));
        };
        let factor = unit / mesh.unit.replace(unit).unwrap_or(1.0);
        self.scale(piece, Vec3::ZERO, Vec3::splat(factor))
    }

    /// Deletes a piece, with the seams and pairs that it was in.
    pub fn delete_piece(&mut self, piece: usize) -> Result<(), EditError> {
        self.piece(piece)?;
        self.garment.delete(piece);
        Ok(())
    }

    /// Adds a copy of a piece, with its darts and pins, a little further from the body.
    pub fn duplicate(&mut self, piece: usize) -> Result<usize, EditError> {
        let side = self.piece(piece)?.placement.translation.z.signum();
        let mut copy = self.garment.only(piece);
        copy.pieces[0].placement.translation += Vec3::new(0.05, 0.0, 0.08 * side);
        Ok(self.add_garment(copy))
    }

    /// Adds a piece's mirror image, with its darts and pins.
    pub fn mirror(&mut self, piece: usize, way: Mirror) -> Result<usize, EditError> {
        self.piece(piece)?;
        let mut copy = self.garment.only(piece);
        let flip = Vec3::new(-1.0, 1.0, 1.0);
        let outlines = copy.pieces[0]
            .panel()
            .map(|panel| Vec::from_iter(panel.outlines().cloned()));
        copy.move_points(0, |point| point * flip);
        let mut reversed = Vec::new();
        match &mut copy.pieces[0].form {
            Form::Mesh(mesh) => mesh.triangles.iter_mut().for_each(|it| it.swap(1, 2)),
            Form::Panel(panel) => {
                panel.grain = -panel.grain;
                // Running the other way keeps its right side out.
                for (outline, original) in panel.outlines_mut().zip(outlines.unwrap_or_default()) {
                    *outline = original.mirrored().reversed();
                    let edges = reversed.len()..reversed.len() + outline.edges.len();
                    reversed.extend(edges.rev());
                }
                copy.remap_edges(0, |edge| {
                    vec![([0.0, 1.0], Run::new(0, reversed[edge]).reversed())]
                });
            }
        }
        let mirror = if way == Mirror::LeftRight {
            flip
        } else {
            Vec3::new(1.0, 1.0, -1.0)
        };
        let placement = &mut copy.pieces[0].placement;
        let turn = Mat3::from_diagonal(mirror)
            * Mat3::from_quat(placement.quat())
            * Mat3::from_diagonal(flip);
        placement.set_quat(Quat::from_mat3(&turn));
        placement.translation *= mirror;
        Ok(self.add_garment(copy))
    }

    /// Scales a piece along its own axes, about a point in its own coordinates.
    pub fn scale(&mut self, piece: usize, about: Vec3, factors: Vec3) -> Result<(), EditError> {
        self.piece(piece)?;
        if factors.min_element() <= 0.0 {
            return Err(EditError::Pointless("a scale must be more than zero"));
        }
        self.garment
            .move_points(piece, |point| about + (point - about) * factors);
        Ok(())
    }

    /// Curves a piece round the body's upright axis, or flattens it if it is curved.
    pub fn wrap(&mut self, piece: usize) -> Result<(), EditError> {
        let axis = self
            .bench
            .model()
            .map_or(Vec3::ZERO, |it| it.body.figure().shoulders);
        let placement = &mut self.piece(piece)?.placement;
        if placement.wrap.take().is_none() {
            let offset = placement.quat().inverse() * (placement.translation - axis).with_y(0.0);
            if offset.z.abs() < 0.05 {
                return Err(EditError::Pointless(
                    "move it before or behind the body to wrap it",
                ));
            }
            // It curves about its origin, so that has to be in line with the axis.
            placement.translation -= placement.quat() * Vec3::X * offset.x;
            placement.wrap = Some(offset.z);
            self.garment
                .move_points(piece, |point| point + Vec3::X * offset.x);
        }
        Ok(())
    }
}
