//! Reads the `.picture` and `.click` files that test processes store.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use eventcov_protocol::picture::{Bounds, CLICK, Click, MeshHead, PICTURE, PictureHead, Rgba};
use eventcov_protocol::version::Format;
use serde::de::DeserializeOwned;

use crate::support::error::{Error, Result};

/// No picture or atlas has more pixels, so a damaged size cannot exhaust the memory.
const MOST_PIXELS: usize = 1 << 26;

/// One layer of one frame, with the layers behind it.
#[derive(Debug)]
pub(super) struct PictureFile {
    pub(super) head: PictureHead,
    /// Decoded only for the pictures that the report shows.
    body: Vec<u8>,
}

pub(super) struct Mesh {
    pub(super) clip: Bounds,
    pub(super) uses_atlas: bool,
    pub(super) triangles: Vec<[Vertex; 3]>,
}

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub(super) position: [f32; 2],
    pub(super) uv: [f32; 2],
    pub(super) colour: Rgba,
}

/// It has at least one texel.
pub(super) struct Atlas {
    pub(super) size: [usize; 2],
    pub(super) texels: Vec<Rgba>,
}

pub(super) fn read_click(path: &Path) -> Result<Click> {
    read(path, CLICK).map(|(click, _)| click)
}

impl PictureFile {
    pub(super) fn read(path: &Path) -> Result<Self> {
        read(path, PICTURE).map(|(head, body)| Self { head, body })
    }

    /// Its width and height in pixels, unless they make no sense.
    pub(super) fn size(&self) -> Option<[usize; 2]> {
        let [left, top, right, bottom] = self.pixel_view();
        let size = [right - left, bottom - top].map(|length| length as usize);
        pixel_count(size).map(|_| size)
    }

    /// The view, widened to whole pixels so that text stays as sharp as egui drew it.
    pub(super) fn pixel_view(&self) -> Bounds {
        let [left, top, right, bottom] =
            self.head.view.map(|edge| edge * self.head.pixels_per_point);
        [left.floor(), top.floor(), right.ceil(), bottom.ceil()]
    }

    /// Gives `None` if the file is damaged.
    pub(super) fn decode(&self) -> Option<(Vec<Mesh>, Atlas)> {
        let mut body = Body(&self.body);
        let meshes = self.head.meshes.iter().map(|head| body.mesh(head));
        let meshes = meshes.collect::<Option<_>>()?;
        Some((meshes, body.atlas(self.head.atlas)?))
    }
}

pub(super) fn damaged(path: &Path) -> Error {
    Error::input("the file is damaged").in_file(path)
}

/// Reads the version and the line of JSON, and hands back the rest.
fn read<T: DeserializeOwned>(path: &Path, format: Format) -> Result<(T, Vec<u8>)> {
    let bytes = fs::read(path).map_err(|error| Error::io("read", path, &error))?;
    let mut parts = bytes.splitn(3, |&byte| byte == b'\n');
    let mut next = || parts.next().ok_or_else(|| damaged(path));
    let versions: BTreeMap<String, u64> = serde_json::from_slice(next()?).unwrap_or_default();
    let &version = versions.get(format.name).ok_or_else(|| damaged(path))?;
    format
        .check(version)
        .map_err(|error| Error::from(error).in_file(path))?;
    let head = serde_json::from_slice(next()?).map_err(|_| damaged(path))?;
    Ok((head, next()?.to_vec()))
}

fn pixel_count([width, height]: [usize; 2]) -> Option<usize> {
    let count = width.checked_mul(height)?;
    (1..=MOST_PIXELS).contains(&count).then_some(count)
}

struct Body<'a>(&'a [u8]);

impl<'a> Body<'a> {
    fn words(&mut self, count: usize) -> Option<&'a [[u8; 4]]> {
        let bytes = self.0.split_off(..count.checked_mul(4)?)?;
        Some(bytes.as_chunks().0)
    }

    fn number(&mut self) -> Option<usize> {
        Some(u32::from_le_bytes(self.words(1)?[0]) as usize)
    }

    fn mesh(&mut self, head: &MeshHead) -> Option<Mesh> {
        let (vertices, _) = self.words(head.vertices.checked_mul(5)?)?.as_chunks();
        let vertex = |index: [u8; 4]| {
            let &[x, y, u, v, colour] = vertices.get(u32::from_le_bytes(index) as usize)?;
            Some(Vertex {
                position: [x, y].map(f32::from_le_bytes),
                uv: [u, v].map(f32::from_le_bytes),
                colour,
            })
        };
        let (corners, _) = self.words(head.indices)?.as_chunks();
        let triangle = |&[a, b, c]: &[[u8; 4]; 3]| Some([vertex(a)?, vertex(b)?, vertex(c)?]);
        Some(Mesh {
            clip: head.clip,
            uses_atlas: head.uses_atlas,
            triangles: corners.iter().map(triangle).collect::<Option<_>>()?,
        })
    }

    fn atlas(&mut self, size: [usize; 2]) -> Option<Atlas> {
        let mut texels = vec![[0; 4]; pixel_count(size)?];
        let mut rest = texels.as_mut_slice();
        while !rest.is_empty() {
            let (empty, inked) = (self.number()?, self.number()?);
            rest.split_off_mut(..empty)?;
            rest.split_off_mut(..inked)?
                .copy_from_slice(self.words(inked)?);
        }
        Some(Atlas { size, texels })
    }
}
