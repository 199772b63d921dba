//! Hands a meshed garment to the solver.

use tailor_solver::{ClothMesh, Fabric, FaceScale, MeshError};

use super::GarmentMesh;

impl GarmentMesh {
    /// The fabric to simulate it in: that of its largest piece.
    pub fn fabric(&self) -> Fabric {
        let largest = self.parts.iter().max_by_key(|part| part.triangles.len());
        largest.map_or_else(Fabric::default, |part| part.fabric.fabric())
    }

    /// Rest data for the sewn garment, with these vertex indices, starting at these positions. It
    /// has the grain, gathers, elastic and creases, and how each piece differs from the
    /// [fabric](Self::fabric).
    pub fn cloth_mesh(&self) -> Result<ClothMesh, MeshError> {
        self.cloth_mesh_of(|_| true, Some(&self.sewn))
    }

    /// For some of the parts only.
    pub(crate) fn cloth_mesh_of(
        &self,
        includes: impl Fn(usize) -> bool,
        joined: Option<&[u32]>,
    ) -> Result<ClothMesh, MeshError> {
        let base = self.fabric();
        let (mut triangles, mut rest, mut scales) = (Vec::new(), Vec::new(), Vec::new());
        for (_, part) in self.parts.iter().enumerate().filter(|it| includes(it.0)) {
            let own = part.fabric.fabric();
            let ratio = |of: fn(&Fabric) -> f32| {
                let bounded = |fabric| of(fabric).clamp(1e-9, 1e9);
                bounded(&own) / bounded(&base)
            };
            let bounded = |scale: f32| scale.clamp(0.01, 100.0);
            let stiffening = self.stiffening[part.triangles.clone()].iter();
            scales.extend(stiffening.map(|stiffening| FaceScale {
                // Interfacing has weight too.
                density: bounded(ratio(|it| it.density) * stiffening.sqrt().clamp(1.0, 4.0)),
                bending: bounded(ratio(|it| it.warp_bending + it.weft_bending) * stiffening),
                stretch: bounded(ratio(|it| it.warp_stretch + it.weft_stretch) * stiffening),
            }));
            triangles.extend(&self.triangles[part.triangles.clone()]);
            rest.extend(&self.rest[part.triangles.clone()]);
        }
        let mut mesh = ClothMesh::from_panels(&self.positions, &triangles, &rest)?;
        if let Some(joined) = joined {
            mesh = mesh.with_joined_vertices(joined)?;
        }
        if scales.iter().any(|&scale| scale != FaceScale::default()) {
            mesh = mesh.with_face_scales(&scales)?;
        }
        let modelled = self.parts.iter().filter(|part| part.grain.is_none());
        let mut creases = Vec::from_iter(modelled.flat_map(|part| self.modelled_creases(part)));
        creases.extend(&self.creases);
        if !creases.is_empty() {
            // Cloth has a thickness, so it cannot fold quite flat.
            let valleys = creases.iter().map(|it| (it.0, -it.1.clamp(-2.8, 2.8)));
            mesh = mesh.with_creases(&Vec::from_iter(valleys))?;
        }
        Ok(mesh)
    }
}
