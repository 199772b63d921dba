//! The garment side of `bevy_tailor`, free of Bevy: reads OBJ and glTF meshes.
//!
//! ```no_run
//! let mut shirt = tailor_garment::read_mesh("shirt.obj")?;
//! shirt.fit(0.7);
//! # Ok::<(), tailor_garment::ReadError>(())
//! ```

mod mannequin;
mod mesh;
mod read;

pub use mannequin::{BodyPose, JOINT_COUNT, Joint, Landmarks, Mannequin, Measurements, Motion};
pub use mesh::TriangleMesh;
pub use read::{ReadError, read_mesh};
