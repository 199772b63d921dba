//! Smooth normals, for drawing.

use glam::Vec4;

use super::Cloth;
use crate::simd::*;

impl Cloth {
    /// Each particle's unit normal, on the side that [`ClothMesh::triangles`](crate::ClothMesh::triangles)
    /// face. It is zero where the cloth has shrunk to a line.
    pub fn normals(&mut self) -> &[Vec4] {
        self.update_normals();
        &each(&self.normals)[..self.mesh.particle_count()]
    }

    /// The [`points`](Self::points) and the [`normals`](Self::normals) together.
    pub fn surface(&mut self) -> (&[Vec4], &[Vec4]) {
        self.update_normals();
        (
            self.points(),
            &each(&self.normals)[..self.mesh.particle_count()],
        )
    }

    fn update_normals(&mut self) {
        if std::mem::replace(&mut self.normals_are_current, true) {
            return;
        }
        self.normals.clear();
        self.normals.resize(self.position.len(), Block::default());
        let (positions, normals) = (each(&self.position), &mut self.normals[..]);
        kernel!(simd => {
            for batch in self.mesh.faces() {
                let [a, b, c] = batch.gather_all(simd, positions);
                let weighted = (b.xyz - a.xyz).cross(c.xyz - a.xyz);
                for corner in 0..3 {
                    batch.accumulate(each_mut(normals), corner, weighted);
                }
            }
            for block in normals {
                let sum = block.load(simd);
                block.store(Points { xyz: sum.xyz * sum.xyz.length().recip(), w: sum.w });
            }
        });
    }
}
