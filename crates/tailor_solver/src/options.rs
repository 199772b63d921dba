//! How a cloth is simulated, as opposed to what it is made of.

use crate::ValueError;

/// How a cloth is simulated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClothOptions {
    /// How much unwanted stretch is traded for speed.
    pub quality: Quality,
    /// How the cloth resists folding.
    pub bending: BendingModel,
    /// The distance kept from colliders and from cloth, in metres. From cloth it is at most about a
    /// third of the edge length, and edges may come 40 % closer to each other than that.
    pub margin: f32,
    /// Whether the cloth collides with itself.
    pub self_collision: bool,
    /// Which colliders and other cloths it meets.
    pub groups: CollisionGroups,
    /// Where cloths of different layers touch, the higher one ends up outside, even if it starts
    /// inside. The outside of a garment is the side away from what it wraps round, however it is
    /// wound. The outside of any other cloth is the side that its triangles face.
    pub layer: i32,
    /// A factor on the air's force along its flow.
    pub drag: f32,
    /// A factor on the air's force across its flow.
    pub lift: f32,
    /// How much higher the pressure is inside the cloth than outside, in Pa. For closed cloth.
    pub pressure: f32,
    /// The strain at which the cloth tears, if it does.
    pub tear_strain: Option<f32>,
    /// Whether the cloth stops costing time once it is still.
    pub sleep: bool,
}

impl ClothOptions {
    /// The defaults, usable in constants.
    pub const DEFAULT: Self = Self {
        quality: Quality::Medium,
        bending: BendingModel::Isometric,
        margin: 0.005,
        self_collision: true,
        groups: CollisionGroups::ALL,
        layer: 0,
        drag: 1.0,
        lift: 1.0,
        pressure: 0.0,
        tear_strain: None,
        sleep: true,
    };

    pub(crate) fn check(&self) -> Result<(), ValueError> {
        if let Quality::Substeps(count) = self.quality {
            ValueError::check("the number of substeps", count as f32, 1.0..=10_000.0)?;
        }
        ValueError::check("the drag", self.drag, 0.0..=100.0)?;
        ValueError::check("the lift", self.lift, 0.0..=100.0)?;
        ValueError::check("the pressure", self.pressure, -1e5..=1e5)?;
        ValueError::check(
            "the strain to tear at",
            self.tear_strain.unwrap_or(1.0),
            0.01..=100.0,
        )?;
        ValueError::check("the contact margin", self.margin, 0.0..=10.0)
    }
}

impl Default for ClothOptions {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// How much cloth may stretch beyond what its fabric would. The solver takes the substeps that this
/// needs under the present load.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quality {
    /// About 2 % on average.
    Low,
    /// Under 1 % on average, and under 5 % in 99 of 100 edges.
    #[default]
    Medium,
    /// About 0.25 % on average.
    High,
    /// This many substeps in each 1/60 s, whatever the load.
    Substeps(u32),
}

/// How cloth resists folding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BendingModel {
    /// A spring across each edge. Cheaper, but soft in gentle curves, and it cannot tell a fold
    /// from its mirror image.
    Fast,
    /// The fabric's true rigidity at any resolution, about each edge's own signed rest angle.
    #[default]
    Isometric,
}

/// Two things collide if each is a member of a group that the other's filter lets through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CollisionGroups {
    /// One bit for each group that this belongs to.
    pub memberships: u32,
    /// One bit for each group that this collides with.
    pub filter: u32,
}

impl CollisionGroups {
    /// In every group, and colliding with all of them.
    pub const ALL: Self = Self {
        memberships: u32::MAX,
        filter: u32::MAX,
    };

    pub(crate) fn meets(self, other: Self) -> bool {
        self.memberships & other.filter != 0 && other.memberships & self.filter != 0
    }
}

impl Default for CollisionGroups {
    fn default() -> Self {
        Self::ALL
    }
}
