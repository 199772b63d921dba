//! Operations on single vertices.

use rustc_hash::FxHashSet;

use super::{Edit, EditError};
use crate::{Anchor, Dab, Form, Pin, Spot, meshing::Spots};

impl Edit<'_> {
    /// Adds an attach pair, or takes it out if it is there.
    pub fn attach(&mut self, a: u32, b: u32) -> Result<(), EditError> {
        let pair = self.two_spots(a, b)?;
        match (self.mesh().pairs.iter()).position(|&it| it == [a, b] || it == [b, a]) {
            Some(index) => self.detach(index)?,
            None => self.garment.pairs.push(pair),
        }
        Ok(())
    }

    /// Takes out an attach pair.
    pub fn detach(&mut self, pair: usize) -> Result<(), EditError> {
        (self.garment.pairs.get(pair)).ok_or(EditError::Missing("pair", pair))?;
        self.garment.pairs.remove(pair);
        Ok(())
    }

    /// Moves a vertex on to another in the layout and makes them one. Its faces grow to reach.
    pub fn expand(&mut self, vertex: u32, onto: u32) -> Result<(), EditError> {
        let merge = self.two_spots(vertex, onto)?;
        self.garment.merges.push(merge);
        Ok(())
    }

    fn two_spots(&self, a: u32, b: u32) -> Result<[(usize, Spot); 2], EditError> {
        if a == b {
            return Err(EditError::Pointless("that is the same vertex twice"));
        }
        Ok([self.spot(a)?, self.spot(b)?])
    }

    /// Pins vertices, each with the distance in metres that it may stray.
    pub fn pin(&mut self, vertices: &[(u32, f32)], to: Anchor) -> Result<(), EditError> {
        self.unpin(&Vec::from_iter(vertices.iter().map(|it| it.0)))?;
        for &(vertex, slack) in vertices {
            let (piece, at) = self.spot(vertex)?;
            (self.piece(piece)?.pins).push(Pin {
                at,
                radius: 0.0,
                to,
                slack,
            });
        }
        Ok(())
    }

    /// Takes out the pins that hold these vertices, or any that they are sewn to.
    pub fn unpin(&mut self, vertices: &[u32]) -> Result<(), EditError> {
        self.check_numbering()?;
        vertices
            .iter()
            .try_for_each(|&vertex| self.spot(vertex).map(drop))?;
        let (mesh, spots) = (self.bench.mesh(), Spots::new(self.bench.mesh()));
        let freed = FxHashSet::from_iter(vertices.iter().map(|&it| mesh.sewn[it as usize]));
        for (index, piece) in self
            .garment
            .pieces
            .iter_mut()
            .enumerate()
            .take(mesh.parts.len())
        {
            let is_freed = |vertex: &u32| freed.contains(&mesh.sewn[*vertex as usize]);
            piece
                .pins
                .retain(|pin| !spots.held(mesh, index, pin).iter().any(is_freed));
        }
        Ok(())
    }

    /// Multiplies the rest lengths at a vertex by `scale`, fading out to `radius` metres from it.
    pub fn shrink(&mut self, vertex: u32, radius: f32, scale: f32) -> Result<(), EditError> {
        let (piece, at) = self.spot(vertex)?;
        self.piece(piece)?.dabs.push(Dab { at, radius, scale });
        Ok(())
    }

    /// Takes out the shrinking that is centred within `radius` metres of a vertex.
    pub fn unshrink(&mut self, vertex: u32, radius: f32) -> Result<(), EditError> {
        let (piece, _) = self.spot(vertex)?;
        let (mesh, spots) = (self.bench.mesh(), Spots::new(self.bench.mesh()));
        let place = |vertex: u32| mesh.local[vertex as usize];
        (self.piece(piece)?.dabs)
            .retain(|dab| place(spots.find(mesh, piece, dab.at)).distance(place(vertex)) > radius);
        Ok(())
    }

    /// Deletes a vertex with its faces, and whatever was on it.
    pub fn remove_vertex(&mut self, vertex: u32) -> Result<(), EditError> {
        let (piece, spot) = self.spot(vertex)?;
        let (mesh, spots) = (self.bench.mesh(), Spots::new(self.bench.mesh()));
        match (&mut self.piece(piece)?.form, spot) {
            (Form::Panel(panel), Spot::Flat(point)) => {
                panel.removed.push(point);
                let is_kept = |spot| spots.find(mesh, piece, spot) != vertex;
                self.garment
                    .remap_spots(piece, |spot| is_kept(spot).then_some((piece, spot)));
                Ok(())
            }
            _ => self.remove_mesh_vertex(piece, vertex - mesh.parts[piece].vertices.start as u32),
        }
    }
}
