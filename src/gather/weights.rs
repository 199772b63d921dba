//! Turns painted weights into pins and leashes.

use bevy::{mesh::VertexAttributeValues, prelude::*};
use tailor_solver::{Leash, MeshError, ValueError};

use crate::{ClothFault, ClothWeights, WeightSource, build::rest::RestData};

/// Weights from here up pin. Eight-bit paint that looks full is often a step short of it.
const PINNED: f32 = 0.99;

/// The simulated vertices that are pinned, and the leashes of the others.
pub(super) fn read(
    weights: &ClothWeights,
    rest: &RestData,
) -> Result<(Vec<u32>, Vec<Leash>), ClothFault> {
    let backstop = weights.backstop.unwrap_or(f32::INFINITY);
    ValueError::check(
        "the weights' max_distance",
        weights.max_distance,
        0.0..=f32::INFINITY,
    )?;
    ValueError::check("the weights' backstop", backstop, 0.0..=f32::INFINITY)?;
    let values = painted(&weights.source, rest)?;
    values
        .iter()
        .try_for_each(|&value| ValueError::check("a weight", value, f32::MIN..=f32::MAX))?;

    let (mut pinned, mut leashes) = (Vec::new(), Vec::new());
    let snapped = values
        .into_iter()
        .map(|value| if value >= PINNED { 1.0 } else { value.max(0.0) });
    for (vertex, weight) in (0..).zip(rest.carry(snapped.collect())) {
        if weight >= PINNED {
            pinned.push(vertex);
        } else {
            leashes.push(Leash {
                vertex,
                reach: (1.0 - weight) * weights.max_distance,
                backstop,
            });
        }
    }
    Ok((pinned, leashes))
}

/// What holds a garment up, unless weights take over.
pub(super) fn built_in(rest: &RestData) -> (Vec<u32>, Vec<Leash>) {
    let leash = |&(vertex, reach)| {
        Some(Leash {
            vertex: rest.simulated_vertex(vertex).ok()?,
            reach,
            backstop: f32::INFINITY,
        })
    };
    let (pinned, leashes): (Vec<_>, Vec<_>) = rest
        .held
        .iter()
        .filter_map(leash)
        .partition(|leash| leash.reach == 0.0);
    (pinned.iter().map(|leash| leash.vertex).collect(), leashes)
}

fn painted(source: &WeightSource, rest: &RestData) -> Result<Vec<f32>, ClothFault> {
    let (name, channel) = match source {
        WeightSource::Attribute(name) => (name.trim_start_matches('_'), 0),
        WeightSource::Color(channel) => {
            ValueError::check(
                "the weights' colour channel",
                f32::from(*channel),
                0.0..=3.0,
            )?;
            (Mesh::ATTRIBUTE_COLOR.name, usize::from(*channel))
        }
        WeightSource::Values(values) => {
            let (found, expected) = (values.len(), rest.source_vertex_count());
            return if found == expected {
                Ok(values.clone())
            } else {
                Err(MeshError::WrongCount {
                    name: "weights",
                    found,
                    expected,
                }
                .into())
            };
        }
    };
    match rest
        .mesh
        .attributes()
        .find(|(attribute, _)| attribute.name.trim_start_matches('_') == name)
    {
        Some((_, VertexAttributeValues::Float32(values))) => Ok(values.clone()),
        Some((_, VertexAttributeValues::Float32x4(values))) => {
            Ok(values.iter().map(|color| color[channel]).collect())
        }
        Some((attribute, _)) => Err(ClothFault::Unreadable(format!(
            "has {name} as {:?}, and weights are floats",
            attribute.format
        ))),
        None => Err(ClothFault::missing(
            "attribute",
            name,
            rest.mesh.attributes().map(|(attribute, _)| attribute.name),
        )),
    }
}
