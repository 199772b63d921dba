//! A mesh whose edges can be split, collapsed and flipped. It need not be manifold.

use glam::Vec3;

use super::{Surface, area_normal, corners};

/// The cosine between the normals on either side of a pressed fold is below this.
const PRESSED: f32 = -0.95;

pub(super) struct EditableMesh {
    pub positions: Vec<Vec3>,
    /// Those that are in no fan are gone.
    triangles: Vec<[u32; 3]>,
    /// The triangles round each vertex.
    fans: Vec<Vec<u32>>,
}

impl EditableMesh {
    pub fn new(positions: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        let mut mesh = Self {
            positions: positions.to_vec(),
            triangles: Vec::with_capacity(triangles.len()),
            fans: vec![Vec::new(); positions.len()],
        };
        triangles.iter().for_each(|&triangle| mesh.add(triangle));
        mesh
    }

    pub fn position(&self, vertex: u32) -> Vec3 {
        self.positions[vertex as usize]
    }

    pub fn length(&self, [a, b]: [u32; 2]) -> f32 {
        self.position(a).distance(self.position(b))
    }

    pub fn normal(&self, triangle: [u32; 3]) -> Vec3 {
        area_normal(corners(&self.positions, triangle))
    }

    /// The triangles round a vertex, each turned to start with it.
    pub fn fan(&self, vertex: u32) -> impl Iterator<Item = [u32; 3]> + Clone {
        self.fans[vertex as usize].iter().map(move |&triangle| {
            match self.triangles[triangle as usize] {
                [a, b, c] if b == vertex => [b, c, a],
                [a, b, c] if c == vertex => [c, a, b],
                first => first,
            }
        })
    }

    /// The other ends of a vertex's edges, once for each triangle on the edge.
    pub fn ring(&self, vertex: u32) -> impl Iterator<Item = u32> + Clone {
        self.fan(vertex).flat_map(|[_, b, c]| [b, c])
    }

    /// The number of triangles on an edge.
    pub fn sides(&self, [a, b]: [u32; 2]) -> usize {
        self.ring(a).filter(|&other| other == b).count()
    }

    /// Whether an edge is a line to keep: an open border, a junction of more than two triangles, or
    /// a fold that is pressed flat.
    pub fn is_border(&self, [a, b]: [u32; 2]) -> bool {
        let mut sides = self.fan(a).filter(|triangle| triangle.contains(&b));
        let (Some(first), Some(second), None) = (sides.next(), sides.next(), sides.next()) else {
            return true;
        };
        let (first, second) = (self.normal(first), self.normal(second));
        first.dot(second) < PRESSED * first.length() * second.length()
    }

    /// The neighbours along [borders](Self::is_border).
    pub fn border_neighbours(&self, vertex: u32) -> Vec<u32> {
        let on_border = |&other: &u32| self.is_border([vertex, other]);
        let mut neighbours = Vec::from_iter(self.ring(vertex).filter(on_border));
        neighbours.sort_unstable();
        neighbours.dedup();
        neighbours
    }

    /// Each edge once.
    pub fn edges(&self) -> Vec<[u32; 2]> {
        let (mut edges, mut above) = (Vec::new(), Vec::new());
        for vertex in 0..self.positions.len() as u32 {
            above.extend(self.ring(vertex).filter(|&other| other > vertex));
            above.sort_unstable();
            above.dedup();
            edges.extend(above.drain(..).map(|other| [vertex, other]));
        }
        edges
    }

    /// Adds a vertex in the middle of an edge.
    pub fn split(&mut self, [a, b]: [u32; 2]) {
        let middle = self.positions.len() as u32;
        self.positions
            .push(self.position(a).midpoint(self.position(b)));
        self.fans.push(Vec::new());
        while let Some(triangle) = self.take([a, b]) {
            self.add(replaced(triangle, a, middle));
            self.add(replaced(triangle, b, middle));
        }
    }

    /// Whether merging an edge's ends keeps the topology: the link condition.
    pub fn can_collapse(&self, [gone, kept]: [u32; 2]) -> bool {
        let shares = |vertex, a, b| self.fan(vertex).any(|t| t.contains(&a) && t.contains(&b));
        let pinches = |other: u32| {
            other != kept && self.sides([kept, other]) > 0 && !shares(gone, kept, other)
        };
        let loses_an_edge = |[_, b, c]: [u32; 3]| {
            if b == kept || c == kept {
                self.sides([gone, b + c - kept]) + self.sides([b, c]) == 2
            } else {
                shares(kept, b, c)
            }
        };
        !self.ring(gone).any(pinches) && !self.fan(gone).any(loses_an_edge)
    }

    pub fn collapse(&mut self, [gone, kept]: [u32; 2]) {
        while self.take([gone, kept]).is_some() {}
        for index in std::mem::take(&mut self.fans[gone as usize]) {
            let triangle = &mut self.triangles[index as usize];
            *triangle = replaced(*triangle, gone, kept);
            self.fans[kept as usize].push(index);
        }
    }

    /// The corners to the left and right of an edge.
    pub fn wings(&self, [a, b]: [u32; 2]) -> Option<[u32; 2]> {
        let left = self.fan(a).find(|t| t[1] == b)?[2];
        Some([left, self.fan(a).find(|t| t[2] == b)?[1]])
    }

    pub fn can_flip(&self, edge: [u32; 2], wings @ [left, right]: [u32; 2]) -> bool {
        left != right && !self.is_border(edge) && self.sides(wings) == 0
    }

    pub fn flip(&mut self, [a, b]: [u32; 2], [left, right]: [u32; 2]) {
        while self.take([a, b]).is_some() {}
        self.add([a, right, left]);
        self.add([b, left, right]);
    }

    pub fn into_surface(self) -> Surface {
        let mut surface = Surface::default();
        let mut numbers = vec![0; self.positions.len()];
        for vertex in (0..self.positions.len()).filter(|&v| !self.fans[v].is_empty()) {
            numbers[vertex] = surface.positions.len() as u32;
            surface.positions.push(self.positions[vertex]);
            let completed = self.fan(vertex as u32).filter(|&[a, b, c]| a > b.max(c));
            surface
                .triangles
                .extend(completed.map(|t| t.map(|v| numbers[v as usize])));
        }
        surface
    }

    fn add(&mut self, triangle: [u32; 3]) {
        for vertex in triangle {
            self.fans[vertex as usize].push(self.triangles.len() as u32);
        }
        self.triangles.push(triangle);
    }

    /// Removes one triangle on an edge.
    fn take(&mut self, [a, b]: [u32; 2]) -> Option<[u32; 3]> {
        let on_edge = |&&index: &&u32| self.triangles[index as usize].contains(&b);
        let index = *self.fans[a as usize].iter().find(on_edge)?;
        let triangle = self.triangles[index as usize];
        for vertex in triangle {
            self.fans[vertex as usize].retain(|&other| other != index);
        }
        Some(triangle)
    }
}

fn replaced(triangle: [u32; 3], old: u32, new: u32) -> [u32; 3] {
    triangle.map(|vertex| if vertex == old { new } else { vertex })
}
