//! The outlines of all panels, marked at every place that must get a vertex.

use glam::{DVec2, Vec2};

use crate::{Garment, Piece, Run, document::Trace};

/// Marks closer than this, in metres, are one.
pub const SAME_PLACE: f64 = 2e-5;
/// An outline that turns by less than this, in radians, has no corner there.
const CORNER: f64 = 0.3;
/// A mark is handed on through at most this many seams, as through the layers of a pleat.
const LAYERS: usize = 6;

/// A panel's outline or one of its holes.
pub struct Ring {
    pub piece: usize,
    /// The panel's number for the ring's first edge.
    pub first_edge: usize,
    pub trace: Trace,
    /// Sorted distances, from zero to the ring's whole length. Intervals lie between them.
    pub marks: Vec<f64>,
}

impl Ring {
    fn mark(&mut self, distance: f64) -> bool {
        let index = (self.marks).partition_point(|&mark| mark < distance - SAME_PLACE);
        let is_new = (self.marks.get(index)).is_some_and(|&mark| mark > distance + SAME_PLACE);
        if is_new {
            self.marks.insert(index, distance);
        }
        is_new
    }

    pub fn interval_at(&self, distance: f64) -> usize {
        let after = self.marks.partition_point(|&mark| mark <= distance);
        after.clamp(1, self.marks.len() - 1) - 1
    }
}

/// A run, as distances round a ring.
#[derive(Clone, Copy)]
pub struct Span {
    pub ring: usize,
    from: f64,
    to: f64,
    /// Where it starts and ends, as fractions of its chain.
    shares: [f64; 2],
}

impl Span {
    /// The fraction of the chain that is at `distance`, if this span covers that.
    pub fn share(&self, distance: f64) -> Option<f64> {
        let (low, high) = (self.from.min(self.to), self.from.max(self.to));
        let along = ((distance - self.from).abs() / (high - low).max(SAME_PLACE)).min(1.0);
        (low - SAME_PLACE..=high + SAME_PLACE)
            .contains(&distance)
            .then(|| self.shares[0] + along * (self.shares[1] - self.shares[0]))
    }
}

/// One side of a seam.
pub struct Chain(pub Vec<Span>);

impl Chain {
    /// The ring and the distance round it at a fraction of the chain.
    pub fn at(&self, share: f64) -> (usize, f64) {
        let index = self.0.partition_point(|span| span.shares[1] < share);
        let span = self.0[index.min(self.0.len() - 1)];
        let [start, end] = span.shares;
        let along = ((share - start) / (end - start).max(1e-12)).clamp(0.0, 1.0);
        (span.ring, span.from + along * (span.to - span.from))
    }

    /// The fractions of the chain at which it has marks.
    pub fn marks(&self, rings: &[Ring]) -> Vec<f64> {
        let on_span = |span: &Span| {
            let marks = rings[span.ring].marks.iter();
            Vec::from_iter(marks.filter_map(|&mark| span.share(mark)))
        };
        self.0.iter().flat_map(on_span).collect()
    }
}

pub struct Rings {
    /// In the order of their pieces.
    pub rings: Vec<Ring>,
    /// Those that are on panels alone.
    pub seams: Vec<[Chain; 2]>,
}

impl Rings {
    /// Folds and cuts that end within `snap` of an outline are taken to end on it.
    pub fn new(garment: &Garment, snap: f64) -> Self {
        let mut this = Self {
            rings: Vec::new(),
            seams: Vec::new(),
        };
        for (index, piece) in garment.pieces.iter().enumerate() {
            this.add_piece(index, piece, snap);
        }
        for seam in garment
            .seams
            .iter()
            .filter(|seam| seam.is_on_panels(garment))
        {
            let sides = [&seam.a, &seam.b].map(|runs| this.chain(runs));
            for span in sides.iter().flat_map(|side| &side.0) {
                this.rings[span.ring].mark(span.from);
                this.rings[span.ring].mark(span.to);
            }
            this.seams.push(sides);
        }
        for _ in 0..LAYERS {
            if !this.hand_marks_across_seams() {
                break;
            }
        }
        this
    }

    fn add_piece(&mut self, index: usize, piece: &Piece, snap: f64) {
        let Some(panel) = piece.panel() else { return };
        let mut first_edge = 0;
        for outline in panel.outlines() {
            let trace = Trace::new(outline);
            let is_corner = |&at: &f64| trace.turn(at, snap / 4.0).abs() > CORNER;
            let corners = Vec::from_iter(trace.corners.iter().copied().filter(is_corner));
            let mut ring = Ring {
                piece: index,
                first_edge,
                marks: vec![0.0, trace.length()],
                trace,
            };
            for corner in corners {
                ring.mark(corner);
            }
            first_edge += outline.edges.len();
            self.rings.push(ring);
        }
        for point in panel.line_points() {
            if let Some((ring, distance)) = self.snap(index, point, snap) {
                self.rings[ring].mark(distance);
            }
        }
    }

    /// The indices of a piece's rings.
    pub fn of(&self, piece: usize) -> std::ops::Range<usize> {
        let start = |piece| self.rings.partition_point(|ring| ring.piece < piece);
        start(piece)..start(piece + 1)
    }

    /// The ring within `reach` of a point of a panel, and the distance round it.
    pub fn snap(&self, piece: usize, point: Vec2, reach: f64) -> Option<(usize, f64)> {
        self.of(piece).find_map(|ring| {
            let (distance, gap) = self.rings[ring].trace.nearest(DVec2::from(point));
            (gap < reach).then_some((ring, distance))
        })
    }

    pub fn chain(&self, runs: &[Run]) -> Chain {
        let mut length = 0.0;
        let mut spans = Vec::from_iter(runs.iter().map(|run| {
            let key = |ring: &Ring| (ring.piece, ring.first_edge);
            let ring = (self.rings).partition_point(|ring| key(ring) <= (run.piece, run.edge)) - 1;
            let Ring {
                trace, first_edge, ..
            } = &self.rings[ring];
            let [from, to] = [run.from, run.to].map(|at| trace.along(run.edge - first_edge, at));
            let start = length;
            length += (to - from).abs();
            Span {
                ring,
                from,
                to,
                shares: [start, length],
            }
        }));
        for span in &mut spans {
            span.shares = span.shares.map(|at| at / length.max(SAME_PLACE));
        }
        Chain(spans)
    }

    /// Gives each side of each seam the other's marks. Returns whether to go on.
    fn hand_marks_across_seams(&mut self) -> bool {
        let mut added = 0;
        for [a, b] in &self.seams {
            for (from, to) in [(a, b), (b, a)] {
                for share in from.marks(&self.rings) {
                    let (ring, distance) = to.at(share);
                    added += usize::from(self.rings[ring].mark(distance));
                }
                // Seams that overlap in a circle would multiply the marks without end.
                if added > Garment::MAX_PARTS {
                    return false;
                }
            }
        }
        added > 0
    }
}
