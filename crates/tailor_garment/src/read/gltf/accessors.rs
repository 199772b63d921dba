//! Loads buffers and reads typed values out of them.

use std::path::Path;

use glam::Mat4;
use gltf::{
    Accessor, Document,
    accessor::{DataType, Dimensions, Item, Iter},
    buffer::{Data, Source, View},
};

use crate::read::{Cause, MAX_ELEMENTS, file};

/// The bytes of every buffer of a document.
pub struct Buffers(Vec<Vec<u8>>);

impl Buffers {
    pub fn load(
        document: &Document,
        mut blob: Option<Vec<u8>>,
        folder: &Path,
    ) -> Result<Self, Cause> {
        let lengths = document.buffers().map(|buffer| buffer.length() as u64);
        let bytes = lengths.fold(0, u64::saturating_add);
        file::check_size(bytes.max(1), file::MAX_MESH_BYTES)?;
        let buffers = document.buffers().map(|buffer| match buffer.source() {
            // The gltf crate would read any size of file, and not say which one is missing.
            Source::Uri(uri) if !uri.starts_with("data:") => {
                let name = urlencoding::decode(uri)
                    .map_err(|_| Cause::InvalidGltf(format!("the URI `{uri}` is not UTF-8")))?;
                let path = folder.join(&*name);
                file::read_start(&path, buffer.length() as u64).map_err(|cause| Cause::Buffer {
                    path,
                    cause: cause.into(),
                })
            }
            embedded => Ok(Data::from_source_and_blob(embedded, None, &mut blob)?.0),
        });
        buffers.collect::<Result<_, _>>().map(Self)
    }

    /// A vector of `N` numbers for each of `count` vertices, whatever type they are stored in.
    pub fn attribute<const N: usize, V>(
        &self,
        accessor: &Accessor,
        count: usize,
    ) -> Result<Vec<V>, Cause>
    where
        V: From<[f32; N]>,
        [i8; N]: Item,
        [u8; N]: Item,
        [i16; N]: Item,
        [u16; N]: Item,
        [f32; N]: Item,
    {
        if accessor.count() != count {
            return Err(invalid(
                accessor,
                "does not have one element for each vertex",
            ));
        }
        if accessor.dimensions().multiplicity() != N {
            return Err(invalid(accessor, WRONG_TYPE));
        }
        match accessor.data_type() {
            DataType::I8 => self.integers(accessor, i8::MAX),
            DataType::U8 => self.integers(accessor, u8::MAX),
            DataType::I16 => self.integers(accessor, i16::MAX),
            DataType::U16 => self.integers(accessor, u16::MAX),
            DataType::F32 => Ok(self.elements::<[f32; N]>(accessor)?.map(V::from).collect()),
            DataType::U32 => Err(invalid(accessor, WRONG_TYPE)),
        }
    }

    /// Indices that are all below `vertex_count`.
    pub fn indices(&self, accessor: &Accessor, vertex_count: usize) -> Result<Vec<u32>, Cause> {
        let indices: Vec<u32> = match (accessor.dimensions(), accessor.data_type()) {
            (Dimensions::Scalar, DataType::U8) => {
                self.elements::<u8>(accessor)?.map(u32::from).collect()
            }
            (Dimensions::Scalar, DataType::U16) => {
                self.elements::<u16>(accessor)?.map(u32::from).collect()
            }
            (Dimensions::Scalar, DataType::U32) => self.elements(accessor)?.collect(),
            _ => return Err(invalid(accessor, WRONG_TYPE)),
        };
        match indices
            .iter()
            .find(|&&index| index as usize >= vertex_count)
        {
            Some(index) => Err(invalid(
                accessor,
                &format!("has the index {index}, but there are {vertex_count} vertices"),
            )),
            None => Ok(indices),
        }
    }

    pub fn matrices(&self, accessor: &Accessor) -> Result<Vec<Mat4>, Cause> {
        if (accessor.dimensions(), accessor.data_type()) != (Dimensions::Mat4, DataType::F32) {
            return Err(invalid(accessor, WRONG_TYPE));
        }
        Ok(self
            .elements(accessor)?
            .map(|columns| Mat4::from_cols_array_2d(&columns))
            .collect())
    }

    /// Converts to floats; `max` is the stored value that stands for 1 if they are normalised.
    fn integers<T, const N: usize, V>(&self, accessor: &Accessor, max: T) -> Result<Vec<V>, Cause>
    where
        T: Copy + Into<f32>,
        [T; N]: Item,
        V: From<[f32; N]>,
    {
        let normalised = accessor.normalized();
        let convert = |integer: T| {
            if normalised {
                (integer.into() / max.into()).max(-1.0)
            } else {
                integer.into()
            }
        };
        Ok(self
            .elements::<[T; N]>(accessor)?
            .map(|vector| vector.map(convert).into())
            .collect())
    }

    /// The gltf crate's iterator, after the checks that it leaves to arithmetic and assertions.
    fn elements<T: Item>(&self, accessor: &Accessor) -> Result<Iter<'_, T>, Cause> {
        let count = accessor.count();
        if count > 3 * MAX_ELEMENTS {
            return Err(Cause::TooManyElements);
        }
        if count == 0 {
            return Err(invalid(accessor, "is empty"));
        }
        let size = size_of::<T>();
        let dense_fits = accessor
            .view()
            .is_none_or(|view| self.holds(&view, accessor.offset(), size));
        let sparse_fits = accessor.sparse().is_none_or(|sparse| {
            let (indices, values) = (sparse.indices(), sparse.values());
            (1..=count).contains(&sparse.count())
                && self.holds(
                    &indices.view(),
                    indices.offset(),
                    indices.index_type().size(),
                )
                && self.holds(&values.view(), values.offset(), size)
        });
        (dense_fits && sparse_fits)
            .then(|| Iter::new(accessor.clone(), |buffer| Some(&self.0[buffer.index()][..])))
            .flatten()
            .ok_or_else(|| invalid(accessor, "does not fit its buffer"))
    }

    /// Whether the view lies in its buffer, reaches `offset`, and keeps its elements apart.
    fn holds(&self, view: &View, offset: usize, element_size: usize) -> bool {
        view.offset().saturating_add(view.length()) <= self.0[view.buffer().index()].len()
            && offset <= view.length()
            && view.stride().is_none_or(|stride| stride >= element_size)
    }
}

const WRONG_TYPE: &str = "has the wrong type for its use";

fn invalid(accessor: &Accessor, problem: &str) -> Cause {
    Cause::InvalidGltf(format!("accessor {} {problem}", accessor.index()))
}
