//! Shares rest data between cloths, and builds the large ones in the background.

use std::sync::{Arc, Weak};

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};

use super::{
    Primitives,
    rest::{ProxySource, RestData, RestInput},
};
use crate::{ClothFault, ClothProxy};

/// Meshes with more vertices than this would stall a frame.
pub(super) const LARGE: usize = 5000;

/// All that rest data depends on, but for the stretch and the morph weights.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    mesh: AssetId<Mesh>,
    /// The meshes of its other [`Primitives`].
    others: Option<Arc<[Handle<Mesh>]>>,
    /// The given proxy, and the bits of the edge length asked for.
    proxy: Option<(Option<AssetId<Mesh>>, Option<u32>)>,
    pub weld: bool,
    pub joint_count: usize,
}

impl Recipe {
    pub fn new(
        mesh: AssetId<Mesh>,
        others: Option<&Primitives>,
        proxy: Option<&ClothProxy>,
        weld: bool,
        joint_count: usize,
    ) -> Self {
        let proxy = proxy.map(|proxy| match proxy {
            ClothProxy::Automatic => (None, None),
            ClothProxy::EdgeLength(length) => (None, Some(length.to_bits())),
            ClothProxy::Mesh(mesh) => (Some(mesh.id()), None),
        });
        Self {
            mesh,
            others: others.map(|others| others.meshes.clone()),
            proxy,
            weld,
            joint_count,
        }
    }

    pub fn primitives(&self) -> impl Iterator<Item = AssetId<Mesh>> {
        let others = self.others.as_deref().unwrap_or_default();
        [self.mesh].into_iter().chain(others.iter().map(Handle::id))
    }

    pub fn meshes(&self) -> impl Iterator<Item = AssetId<Mesh>> {
        self.primitives()
            .chain(self.proxy.and_then(|proxy| proxy.0))
    }

    /// `None` while a given proxy loads.
    pub fn proxy(&self, meshes: &Assets<Mesh>) -> Option<ProxySource> {
        Some(match self.proxy {
            None => ProxySource::None,
            Some((None, length)) => ProxySource::Generated(length.map(f32::from_bits)),
            Some((Some(mesh), _)) => ProxySource::Given(meshes.get(mesh)?.clone().into()),
        })
    }
}

type Built = Result<Arc<RestData>, ClothFault>;

enum Entry {
    Building(Task<Built>),
    Ready(Weak<RestData>),
    Failed(ClothFault),
}

#[derive(Resource, Default)]
pub(crate) struct RestCache {
    /// With whether a cloth has asked for it in this frame.
    entries: HashMap<(Recipe, Vec<i64>), (Entry, bool)>,
}

impl RestCache {
    /// The rest data, or `None` while it is on its way. `input` gives `None` while assets load.
    pub fn get(
        &mut self,
        recipe: &Recipe,
        stretch: Mat3,
        morph_weights: &[f32],
        input: impl FnOnce() -> Option<RestInput>,
    ) -> Option<Built> {
        // Rounding makes one key of one scale under different rotations.
        let values = stretch.as_ref().iter().chain(morph_weights);
        let rounded = values.map(|&value| (f64::from(value) * 1e5).round() as i64);
        let key = (recipe.clone(), rounded.collect());
        let entry = self.entries.get_mut(&key).map(|(entry, wanted)| {
            *wanted = true;
            entry
        });
        let built = match entry {
            Some(Entry::Failed(fault)) => return Some(Err(fault.clone())),
            Some(Entry::Ready(shared)) if let Some(shared) = shared.upgrade() => {
                return Some(Ok(shared));
            }
            Some(Entry::Building(task)) => check_ready(task)?,
            _ => {
                let input = input()?;
                let is_large = matches!(input.proxy, ProxySource::Generated(_))
                    || input.vertex_count() > LARGE;
                let build = || RestData::build(input).map(Arc::new);
                if is_large {
                    self.entries.insert(
                        key,
                        (
                            Entry::Building(AsyncComputeTaskPool::get().spawn(async { build() })),
                            true,
                        ),
                    );
                    return None;
                }
                build()
            }
        };
        let entry = built.as_ref().map_or_else(
            |fault| Entry::Failed(fault.clone()),
            |rest| Entry::Ready(Arc::downgrade(rest)),
        );
        self.entries.insert(key, (entry, true));
        Some(built)
    }

    /// Drops what no cloth uses or waits for, and what was made from a mesh that has been `modified`.
    pub fn prune(&mut self, modified: impl Fn(&Recipe) -> bool) {
        self.entries.retain(|(recipe, _), (entry, wanted)| {
            let in_use = matches!(entry, Entry::Ready(shared) if shared.strong_count() > 0);
            (std::mem::take(wanted) || in_use) && !modified(recipe)
        });
    }
}
