//! Keeps the panels that were last meshed, so that an edit pays only for those that it changes.

use std::sync::Arc;

use super::panel::PanelMesh;

/// Results of one step of meshing, by all that went into them.
#[derive(Debug)]
pub struct Memo<K> {
    /// With whether each has been asked for since the last sweep.
    entries: Vec<(K, Arc<PanelMesh>, bool)>,
}

impl<K> Default for Memo<K> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
        }
    }
}

impl<K: PartialEq> Memo<K> {
    pub fn get<E>(
        &mut self,
        key: K,
        make: impl FnOnce(&K) -> Result<PanelMesh, E>,
    ) -> Result<Arc<PanelMesh>, E> {
        if let Some((_, mesh, is_used)) = self.entries.iter_mut().find(|entry| entry.0 == key) {
            *is_used = true;
            return Ok(mesh.clone());
        }
        let mesh = Arc::new(make(&key)?);
        self.entries.push((key, mesh.clone(), true));
        Ok(mesh)
    }

    /// Forgets what has not been asked for since the last call.
    pub fn sweep(&mut self) {
        self.entries
            .retain_mut(|entry| std::mem::take(&mut entry.2));
    }
}
