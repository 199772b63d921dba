//! Walks the node hierarchy.

use glam::Mat4;
use gltf::{Document, Mesh, Node};

use crate::read::Cause;

/// The transform of every node, by index. Fails unless the nodes form separate trees.
pub fn world_transforms(document: &Document) -> Result<Vec<Mat4>, Cause> {
    let mut has_parent = vec![false; document.nodes().len()];
    for child in document.nodes().flat_map(|node| node.children()) {
        if std::mem::replace(&mut has_parent[child.index()], true) {
            return Err(Cause::InvalidGltf(format!(
                "node {} has two parents or is part of a cycle",
                child.index()
            )));
        }
    }

    let mut world = vec![None; has_parent.len()];
    let roots = document.nodes().filter(|node| !has_parent[node.index()]);
    let mut pending: Vec<_> = roots.map(|root| (root, Mat4::IDENTITY)).collect();
    while let Some((node, parent)) = pending.pop() {
        let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        world[node.index()] = Some(transform);
        pending.extend(node.children().map(|child| (child, transform)));
    }
    let in_cycle =
        |node| Cause::InvalidGltf(format!("node {node} is in or under a cycle of nodes"));
    world
        .into_iter()
        .enumerate()
        .map(|(node, transform)| transform.ok_or_else(|| in_cycle(node)))
        .collect()
}

/// The meshes of the scene with their nodes, depth first; without a scene, every mesh.
///
/// [`world_transforms`] must have ruled out cycles.
pub fn shown_meshes(document: &Document) -> Vec<(Mesh<'_>, Option<Node<'_>>)> {
    let Some(scene) = document
        .default_scene()
        .or_else(|| document.scenes().next())
    else {
        return document.meshes().map(|mesh| (mesh, None)).collect();
    };
    let (mut shown, mut is_seen) = (Vec::new(), vec![false; document.nodes().len()]);
    let mut pending: Vec<Node> = scene.nodes().collect();
    pending.reverse();
    while let Some(node) = pending.pop() {
        // A scene may list only roots, each once, but the validator does not check that.
        if std::mem::replace(&mut is_seen[node.index()], true) {
            continue;
        }
        let first_child = pending.len();
        pending.extend(node.children());
        pending[first_child..].reverse();
        shown.extend(node.mesh().map(|mesh| (mesh, Some(node))));
    }
    shown
}
