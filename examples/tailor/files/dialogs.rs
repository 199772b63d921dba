//! The system's file dialogs.

use bevy::tasks::{IoTaskPool, Task};
use rfd::AsyncFileDialog;

use super::{Request, reading::has_extension, writing::with_extension};
use crate::session::Session;

#[derive(Clone, Copy)]
pub enum Dialog {
    Open,
    Add,
    Body,
    Texture,
    SaveAs,
    /// With this extension.
    Export(&'static str),
}

impl Dialog {
    pub(super) fn show(self, session: &Session) -> Task<Option<Request>> {
        const READ: &[&str] = &["ron", "json", "svg", "obj", "gltf", "glb"];
        let (title, kind, extensions): (_, _, &[&str]) = match self {
            Self::Open => ("Open", "Patterns and meshes", READ),
            Self::Add => ("Add pieces", "Patterns and meshes", READ),
            Self::Body => ("Choose a body", "Meshes", &READ[3..]),
            Self::Texture => ("Choose a texture", "Pictures", &["png", "jpg", "jpeg"]),
            Self::SaveAs => ("Save as", "Garments", &["ron"]),
            Self::Export(extension) => ("Export", extension, &[extension]),
        };
        // Filters tell cases apart on Linux.
        let extensions = Vec::from_iter(
            extensions
                .iter()
                .flat_map(|it| [it.to_string(), it.to_uppercase()]),
        );
        let mut dialog = AsyncFileDialog::new()
            .set_title(title)
            .add_filter(kind, &extensions);
        if let Some(folder) = session.path.as_ref().and_then(|path| path.parent()) {
            dialog = dialog.set_directory(folder);
        }
        let name = session.name.clone();
        IoTaskPool::get().spawn(async move {
            let extension = match self {
                Self::SaveAs => "garment.ron",
                Self::Export(extension) => extension,
                Self::Open => return Some(Request::Open(dialog.pick_file().await?.into())),
                Self::Add => return Some(Request::Add(dialog.pick_file().await?.into())),
                Self::Body => return Some(Request::Body(dialog.pick_file().await?.into())),
                Self::Texture => return Some(Request::Texture(dialog.pick_file().await?.into())),
            };
            let chosen = dialog
                .set_file_name(format!("{name}.{extension}"))
                .save_file()
                .await?;
            let path = match self {
                Self::Export(_) if !has_extension(chosen.path(), &[extension]) => {
                    chosen.path().with_added_extension(extension)
                }
                _ => with_extension(chosen.path().into()),
            };
            // The dialog has asked about replacing only the name that was typed.
            Some(if path == chosen.path() {
                Request::Overwrite(path)
            } else {
                Request::Write(path)
            })
        })
    }
}
