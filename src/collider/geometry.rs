//! One solver collider, and how it follows its entity.

use bevy::{math::Affine3A, prelude::*};
use tailor_solver::{Collider, ColliderMesh, Shape, Skin};

use crate::{
    ClothFault, ColliderShape,
    character::{Body, BodyMesh},
    mesh_data,
    morph::Morphs,
    placement::{Bone, Placement, Transforms, pose_bones, stretches_agree},
};

/// A shape is made again when its scale has changed by this share.
const SCALE_TOLERANCE: f32 = 1e-3;

pub(super) enum Geometry {
    /// Anything but triangles and the entity's mesh.
    Solid(ColliderShape),
    /// `positions` are as last given to the solver, before the stretch.
    Triangles {
        positions: Vec<Vec3>,
        triangles: Vec<[u32; 3]>,
    },
    Skinned {
        skin: Skin,
        bones: Vec<Bone>,
        triangles: Vec<[u32; 3]>,
        vertex_count: usize,
        morphs: Vec<(Entity, Morphs)>,
    },
}

pub(super) struct Part {
    pub bone: Bone,
    pub geometry: Geometry,
    /// The stretch that the solver's shape has.
    stretch: Mat3,
}

#[derive(Default)]
pub(crate) struct Scratch {
    matrices: Vec<Affine3A>,
    positions: Vec<Vec3>,
}

impl Geometry {
    /// `mesh` is the entity's own.
    pub fn of(shape: &ColliderShape, mesh: Option<BodyMesh>) -> Result<Self, ClothFault> {
        let own = || {
            mesh.ok_or(ClothFault::Unreadable(
                "is missing: a mesh collider needs a Mesh3d".into(),
            ))
        };
        Ok(match shape {
            ColliderShape::Triangles {
                positions,
                triangles,
            } => Self::Triangles {
                positions: positions.clone(),
                triangles: triangles.clone(),
            },
            ColliderShape::MeshHull => Self::Solid(ColliderShape::Hull(
                mesh_data::positions(own()?.mesh)?.to_vec(),
            )),
            ColliderShape::Mesh => match own()? {
                BodyMesh {
                    mesh,
                    bones: None,
                    morph_weights: [],
                    ..
                } => Self::Triangles {
                    triangles: mesh_data::triangles(mesh)?,
                    positions: mesh_data::positions(mesh)?.to_vec(),
                },
                animated => {
                    let mut body = Body::default();
                    body.add(animated, Affine3A::IDENTITY)?;
                    Self::of_body(body)?
                }
            },
            solid => Self::Solid(solid.clone()),
        })
    }

    pub fn of_body(body: Body) -> Result<Self, ClothFault> {
        Ok(Self::Skinned {
            skin: body.skin()?,
            vertex_count: body.positions.len(),
            bones: body.bones,
            triangles: body.triangles,
            morphs: body.morphs,
        })
    }
}

impl Part {
    /// The part, and the collider that it keeps up to date.
    pub fn new(
        mut bone: Bone,
        geometry: Geometry,
        transforms: &Transforms,
        scratch: &mut Scratch,
    ) -> Result<(Self, Collider), ClothFault> {
        // A skinned mesh goes where its joints go, whatever its entity does.
        if let Geometry::Skinned { skin, bones, .. } = &geometry {
            bone = bones[skin.main_joint()];
        }
        let placement = Placement::of(bone.affine(transforms)?)?;
        let part = Self {
            bone,
            geometry,
            stretch: placement.stretch,
        };
        let shape = match &part.geometry {
            Geometry::Solid(shape) => solid(shape, placement.stretch)?,
            Geometry::Triangles { triangles, .. } | Geometry::Skinned { triangles, .. } => {
                part.place_vertices(placement, transforms, scratch)?;
                Shape::Mesh(ColliderMesh::new(&scratch.positions, triangles)?.into())
            }
        };
        let collider = Collider::new(shape, placement.pose)?;
        Ok((part, collider))
    }

    pub fn has_moved(&self, transforms: &Transforms) -> bool {
        match &self.geometry {
            Geometry::Skinned { bones, morphs, .. } => {
                bones.iter().any(|bone| bone.has_moved(transforms))
                    || morphs.iter().any(|&(mesh, _)| transforms.has_morphed(mesh))
            }
            _ => self.bone.has_moved(transforms),
        }
    }

    /// Sends the collider to where its entity is. `has_deformed` says that its positions are new.
    pub fn follow(
        &mut self,
        collider: &mut Collider,
        has_deformed: bool,
        transforms: &Transforms,
        scratch: &mut Scratch,
    ) -> Result<(), ClothFault> {
        let placement = Placement::of(self.bone.affine(transforms)?)?;
        let has_rescaled = !stretches_agree(self.stretch, placement.stretch, SCALE_TOLERANCE);
        match &self.geometry {
            Geometry::Solid(shape) if has_rescaled => {
                collider.set_shape(solid(shape, placement.stretch)?)?
            }
            Geometry::Solid(_) => {}
            Geometry::Triangles { .. } if !has_rescaled && !has_deformed => {}
            _ => {
                self.place_vertices(placement, transforms, scratch)?;
                collider.deform_to(&scratch.positions)?;
            }
        }
        if has_rescaled {
            self.stretch = placement.stretch;
        }
        Ok(collider.move_to(placement.pose)?)
    }

    fn place_vertices(
        &self,
        Placement { pose, stretch }: Placement,
        transforms: &Transforms,
        scratch: &mut Scratch,
    ) -> Result<(), ClothFault> {
        scratch.positions.clear();
        match &self.geometry {
            Geometry::Solid(_) => {}
            Geometry::Triangles { positions, .. } => scratch
                .positions
                .extend(positions.iter().map(|&position| stretch * position)),
            Geometry::Skinned {
                skin,
                bones,
                vertex_count,
                morphs,
                ..
            } => {
                let to_own =
                    Affine3A::from_rotation_translation(pose.rotation, pose.translation.as_vec3())
                        .inverse();
                pose_bones(bones, to_own, transforms, &mut scratch.matrices)?;
                scratch.positions.resize(*vertex_count, Vec3::ZERO);
                skin.apply(&scratch.matrices, &mut scratch.positions, &mut []);
                for (mesh, morphs) in morphs {
                    let weights = transforms.morph_weights(*mesh);
                    morphs.apply(weights, skin, &scratch.matrices, &mut scratch.positions);
                }
            }
        }
        Ok(())
    }
}

/// A solid under a stretch: still a primitive where it can be, and otherwise a hull.
fn solid(shape: &ColliderShape, stretch: Mat3) -> Result<Shape, ClothFault> {
    let scale = Vec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
    let is_square = stretches_agree(Mat3::from_diagonal(scale), stretch, 0.01);
    let is_even = is_square && scale.abs().max_element() < 1.01 * scale.abs().min_element();
    let (scale, ball) = (scale.abs(), || {
        Sphere::new(1.0)
            .mesh()
            .ico(3)
            .expect("three subdivisions are few enough")
    });
    let hull = |points: &mut dyn Iterator<Item = Vec3>| {
        Ok(Shape::Mesh(
            ColliderMesh::convex_hull(&Vec::from_iter(points.map(|point| stretch * point)))?.into(),
        ))
    };
    match *shape {
        ColliderShape::Plane => Ok(Shape::Plane),
        ColliderShape::Sphere { radius } if is_even => Ok(Shape::Sphere {
            radius: radius * scale.y,
        }),
        ColliderShape::Sphere { radius } => solid(
            &ColliderShape::Capsule {
                radii: [radius; 2],
                length: 0.0,
            },
            stretch,
        ),
        ColliderShape::Capsule {
            radii: [low, high],
            length,
        } if is_even && low == high => Ok(Shape::Capsule {
            radius: low * scale.y,
            half_length: length / 2.0 * scale.y,
        }),
        ColliderShape::Capsule { radii, length } if is_even => Ok(Shape::TaperedCapsule {
            radii: radii.map(|radius| radius * scale.y),
            half_length: length / 2.0 * scale.y,
        }),
        ColliderShape::Capsule {
            radii: [low, high],
            length,
        } => {
            let ends = |&point: &Vec3| {
                [
                    point * low - Vec3::Y * length / 2.0,
                    point * high + Vec3::Y * length / 2.0,
                ]
            };
            hull(&mut mesh_data::positions(&ball())?.iter().flat_map(ends))
        }
        ColliderShape::Cuboid { size } if is_square => Ok(Shape::Cuboid {
            half_size: size * scale / 2.0,
        }),
        ColliderShape::Cuboid { size } => hull(
            &mut mesh_data::positions(&Cuboid::from_size(size).into())?
                .iter()
                .copied(),
        ),
        ColliderShape::Hull(ref points) => hull(&mut points.iter().copied()),
        ColliderShape::Mesh | ColliderShape::MeshHull | ColliderShape::Triangles { .. } => {
            unreachable!("`Geometry::of` has replaced it")
        }
    }
}
