//! Which groups an entity collides in.

use bevy::ecs::query::QueryData;

use crate::ClothGroups;

#[derive(QueryData)]
pub(crate) struct Groups {
    own: Option<&'static ClothGroups>,
    #[cfg(feature = "avian")]
    layers: Option<&'static avian3d::prelude::CollisionLayers>,
}

impl GroupsItem<'_, '_> {
    pub fn get(&self) -> ClothGroups {
        #[cfg(feature = "avian")]
        if let (None, Some(layers)) = (self.own, self.layers) {
            return ClothGroups::new(layers.memberships.0, layers.filters.0);
        }
        self.own.copied().unwrap_or_default()
    }
}
