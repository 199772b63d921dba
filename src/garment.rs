//! Sewing patterns as assets, and characters that wear them.

use std::sync::Arc;

use bevy::{
    asset::{AssetLoader, LoadContext, LoadState, RenderAssetUsages, io::Reader},
    mesh::{Indices, PrimitiveTopology, skinning::SkinnedMeshInverseBindposes},
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use tailor_garment::{Body, Draped, Garment, TriangleMesh};

use crate::{
    Cloth, ClothFault, ClothSystems, Fabric, SkinFromBody,
    build::Sewn,
    character::{Bodies, BodyKey, take_skins},
    error::Faults,
};

/// A garment is fitted again when its wearer's scale has changed by this share.
const SCALE_TOLERANCE: f32 = 0.01;

pub(crate) fn plugin(app: &mut App) {
    app.init_asset::<GarmentAsset>()
        .register_asset_reflect::<GarmentAsset>()
        .register_asset_loader(GarmentLoader)
        .register_type::<Wear>()
        .add_systems(
            PostUpdate,
            fit_garments.in_set(ClothSystems::Build).before(take_skins),
        );
}

/// A `.garment.ron` file, or a [`Garment`] made in code.
#[derive(Asset, Reflect, Clone, Debug)]
#[reflect(opaque, Clone)]
pub struct GarmentAsset(pub Arc<Garment>);

/// Has the character that is this entity's parent wear a garment, fitted to its body and bind pose.
///
/// Fitting runs in the background: at once on the body that the garment was saved on, and in seconds
/// on any other. It runs again when the file or the body changes. The entity then gets its mesh, with
/// the pieces' colours as vertex colours, its [`Fabric`] and its transform. Give it a material, and
/// give the character a [`BodyCollider`](crate::BodyCollider).
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Clone, PartialEq)]
#[require(Cloth, SkinFromBody, Fitting)]
pub struct Wear(pub Handle<GarmentAsset>);

#[derive(TypePath)]
struct GarmentLoader;

impl AssetLoader for GarmentLoader {
    type Asset = GarmentAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<GarmentAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(GarmentAsset(
            Garment::parse(&bytes, context.path().path())?.into(),
        ))
    }

    fn extensions(&self) -> &[&str] {
        &["garment.ron"]
    }
}

/// What was last fitted, to what, and the work on it.
#[derive(Component, Default)]
struct Fitting {
    garment: Option<Arc<Garment>>,
    body: BodyKey,
    scale: f32,
    task: Option<Task<Result<Fitted, ClothFault>>>,
}

struct Fitted {
    mesh: Mesh,
    sewn: Sewn,
    fabric: Fabric,
    faults: Vec<String>,
}

#[expect(clippy::too_many_arguments, reason = "a system's parameters")]
fn fit_garments(
    mut worn: Query<(Entity, &Wear, &ChildOf, &mut Fitting)>,
    transforms: Query<&GlobalTransform>,
    bodies: Bodies,
    garments: Res<Assets<GarmentAsset>>,
    server: Res<AssetServer>,
    bindposes: Res<Assets<SkinnedMeshInverseBindposes>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut faults: Faults,
    mut commands: Commands,
) {
    for (entity, Wear(handle), child, mut fitting) in &mut worn {
        let Some(GarmentAsset(garment)) = garments.get(handle) else {
            if let LoadState::Failed(error) = server.load_state(handle) {
                faults.report(entity, ClothFault::Garment(error.to_string()));
            }
            continue;
        };
        let Ok(scale) = transforms
            .get(child.parent())
            .map(|wearer| wearer.affine().matrix3.y_axis.length())
        else {
            continue;
        };
        let has_new_body =
            bodies.refresh_key(child.parent(), &mut fitting.body, (&meshes, &bindposes));
        let is_current = fitting
            .garment
            .as_ref()
            .is_some_and(|fitted| Arc::ptr_eq(fitted, garment))
            && (scale / fitting.scale - 1.0).abs() < SCALE_TOLERANCE;
        if !fitting.body.is_empty() && (has_new_body || !is_current) {
            let body = faults.check(
                entity,
                bodies.read(child.parent(), &fitting.body, (&meshes, &bindposes)),
            );
            (fitting.garment, fitting.scale) = (Some(garment.clone()), scale);
            fitting.task = body.map(|body| {
                let positions = body
                    .positions
                    .iter()
                    .map(|position| position * scale)
                    .collect();
                let (garment, body) = (
                    garment.clone(),
                    TriangleMesh {
                        positions,
                        uvs: None,
                        triangles: body.triangles,
                    },
                );
                AsyncComputeTaskPool::get().spawn(async move { fit(&garment, &body) })
            });
        }

        let Some(fitted) = fitting.task.as_mut().and_then(check_ready) else {
            continue;
        };
        fitting.task = None;
        if let Some(Fitted {
            mesh,
            sewn,
            fabric,
            faults: flaws,
        }) = faults.check(entity, fitted)
        {
            if !flaws.is_empty() {
                faults.report(entity, ClothFault::Garment(flaws.join("; ")));
            }
            // Patterns are in metres, whatever the character's own units.
            let transform = Transform::from_scale(Vec3::splat(fitting.scale.recip()));
            commands
                .entity(entity)
                .try_insert((Mesh3d(meshes.add(mesh)), sewn, fabric, transform));
        }
    }
}

fn fit(garment: &Garment, body: &TriangleMesh) -> Result<Fitted, ClothFault> {
    let draped = Body::new(body).and_then(|body| {
        body.doubt()
            .inspect(|doubt| warn!("a garment's wearer: {doubt}"));
        garment.wear(&body)
    });
    let Draped { mesh, report } = draped.map_err(|error| ClothFault::Garment(error.to_string()))?;
    let mut colors = vec![Vec4::ONE; mesh.positions.len()];
    for part in &mesh.parts {
        colors[part.vertices.clone()]
            .fill(LinearRgba::from(Srgba::from_u8_array_no_alpha(part.color)).to_vec4());
    }
    Ok(Fitted {
        sewn: Sewn {
            mesh: mesh.cloth_mesh()?.into(),
            held: mesh
                .pins
                .iter()
                .map(|pin| (pin.vertex, pin.slack))
                .collect(),
        },
        fabric: Fabric::of(mesh.fabric()),
        faults: report.faults,
        // With no normals of its own, it is drawn with the cloth's, which are smooth across seams.
        mesh: Mesh::new(
            PrimitiveTopology::TriangleList,
            RenderAssetUsages::default(),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, mesh.uvs())
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, mesh.positions)
        .with_inserted_indices(Indices::U32(mesh.triangles.into_flattened())),
    })
}
