//! Things that cloth cannot enter.

mod geometry;
mod groups;
mod set;
mod sync;

use bevy::prelude::*;
pub(crate) use groups::Groups;
pub(crate) use sync::{
    Colliders, gather_colliders, remove_body_collider, remove_collider, remove_disabled_colliders,
    return_impulses,
};

/// Keeps cloth out of a shape. It follows the entity's transform, scale included, and drags cloth
/// along by friction.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Clone, PartialEq)]
#[require(Transform)]
pub struct ClothCollider {
    /// Each shape, and its place on the entity.
    pub parts: Vec<(ColliderShape, Isometry3d)>,
    /// A Coulomb coefficient to use in place of each fabric's own.
    pub friction: Option<f32>,
}

/// A shape for a [`ClothCollider`], about its own origin. Sizes are as in Bevy's primitives.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[reflect(Clone, PartialEq)]
pub enum ColliderShape {
    /// Everything below y = 0.
    Plane,
    /// A ball.
    Sphere {
        /// In metres.
        radius: f32,
    },
    /// Two balls on the Y axis, and all between them.
    Capsule {
        /// Of the lower ball and the upper one.
        radii: [f32; 2],
        /// Between their centres.
        length: f32,
    },
    /// A box.
    Cuboid {
        /// The length of each side.
        size: Vec3,
    },
    /// The entity's own [`Mesh3d`], which may be skinned or changed every frame. Closed pieces are
    /// solid, and open ones have two sides.
    Mesh,
    /// The convex hull of the entity's own [`Mesh3d`].
    MeshHull,
    /// Like [`Mesh`](Self::Mesh), for these triangles.
    Triangles {
        /// In metres.
        positions: Vec<Vec3>,
        /// Indices into `positions`.
        triangles: Vec<[u32; 3]>,
    },
    /// The convex hull of these points.
    Hull(Vec<Vec3>),
}

impl ClothCollider {
    /// One shape, at the entity's origin.
    pub fn new(shape: ColliderShape) -> Self {
        Self {
            parts: vec![(shape, Isometry3d::IDENTITY)],
            friction: None,
        }
    }

    /// A floor without end, through the entity's origin.
    pub fn plane() -> Self {
        Self::new(ColliderShape::Plane)
    }

    /// A ball.
    pub fn sphere(radius: f32) -> Self {
        Self::new(ColliderShape::Sphere { radius })
    }

    /// A capsule along Y. `length` is without the caps.
    pub fn capsule(radius: f32, length: f32) -> Self {
        Self::tapered_capsule(radius, radius, length)
    }

    /// A capsule along Y whose ends differ, as a limb's do.
    pub fn tapered_capsule(bottom_radius: f32, top_radius: f32, length: f32) -> Self {
        Self::new(ColliderShape::Capsule {
            radii: [bottom_radius, top_radius],
            length,
        })
    }

    /// A box with sides of these lengths.
    pub fn cuboid(x: f32, y: f32, z: f32) -> Self {
        Self::new(ColliderShape::Cuboid {
            size: Vec3::new(x, y, z),
        })
    }

    /// The entity's own [`Mesh3d`].
    pub fn mesh() -> Self {
        Self::new(ColliderShape::Mesh)
    }

    /// The convex hull of the entity's own [`Mesh3d`].
    pub fn convex_hull() -> Self {
        Self::new(ColliderShape::MeshHull)
    }

    /// Sets a friction coefficient to use in place of each fabric's own.
    pub fn with_friction(mut self, friction: f32) -> Self {
        self.friction = Some(friction);
        self
    }
}

/// Keeps cloth out of an animated character: all skinned meshes under this entity that are not cloth.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone, PartialEq)]
#[require(Transform)]
pub enum BodyCollider {
    /// The meshes as they are skinned. Nothing pokes through.
    #[default]
    Mesh,
    /// Capsules fitted to the joints. Cheaper, but the skin may show through close-fitting cloth.
    Capsules,
}

/// Makes a [`ClothCollider`] a rigid body that cloth can push and hold. This is how a physics engine
/// meets cloth.
///
/// Each frame, after the engine has moved the entity and before [`ClothSystems::Gather`](crate::ClothSystems),
/// write the body's state here. After [`ClothSystems::Solve`](crate::ClothSystems), apply `impulse` and
/// `angular_impulse` to it. All is along the world's axes.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone, PartialEq)]
pub struct ClothBody {
    /// In 1/kg.
    pub inverse_mass: f32,
    /// About the centre of mass, in 1/(kg·m²).
    pub inverse_inertia: Mat3,
    /// In the world.
    pub center_of_mass: Vec3,
    /// Of the centre of mass, in m/s.
    pub linear_velocity: Vec3,
    /// In rad/s.
    pub angular_velocity: Vec3,
    /// What it does when it touches nothing, such as fall, in m/s².
    pub acceleration: Vec3,
    /// Written by the plugin: what cloth did to the body in this frame, in N·s.
    pub impulse: Vec3,
    /// Written by the plugin: likewise about the centre of mass, in N·m·s.
    pub angular_impulse: Vec3,
}
