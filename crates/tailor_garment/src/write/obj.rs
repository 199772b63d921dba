//! Wavefront OBJ.

use crate::GarmentMesh;

impl GarmentMesh {
    /// An OBJ file in metres, with one `v` for each sewn vertex, its place in the flat panel as
    /// `vt`, and a group for each piece.
    pub fn to_obj(&self) -> String {
        let mut lines = Vec::new();
        let mut numbers = vec![0; self.positions.len()];
        for (vertex, (at, &first)) in self.positions.iter().zip(&self.sewn).enumerate() {
            numbers[vertex] = if first as usize == vertex {
                lines.push(format!("v {:.6} {:.6} {:.6}\n", at.x, at.y, at.z));
                lines.len()
            } else {
                numbers[first as usize]
            };
        }
        lines.extend((self.flat.iter()).map(|at| format!("vt {:.6} {:.6}\n", at.x, at.y)));
        for part in &self.parts {
            // OBJ has no quoting: these would end the name, the line or both.
            let is_special = |c: char| c.is_whitespace() || c.is_control() || "#\\".contains(c);
            lines.push(format!("g {}\n", part.name.replace(is_special, "_")));
            for corners in &self.triangles[part.triangles.clone()] {
                let [a, b, c] = corners.map(|vertex| numbers[vertex as usize]);
                let [u, v, w] = corners.map(|vertex| vertex + 1);
                if a != b && b != c && c != a {
                    lines.push(format!("f {a}/{u} {b}/{v} {c}/{w}\n"));
                }
            }
        }
        lines.concat()
    }
}
