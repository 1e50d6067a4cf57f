//! Writes `.picture` and `.click` files in the folder that `$EVENTCOV_PICTURES` names.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write as _};
use std::path::{Path, PathBuf};

use eventcov_protocol::json::Json;
use eventcov_protocol::picture::{
    Bounds, CLICK, Click, MeshHead, PICTURE, PictureHead, PicturedWidget,
};
use eventcov_protocol::variables;
use eventcov_protocol::version::Format;

use super::super::trace;
use super::accessors::{Capture, Mesh};
use crate::driver::{Drawn, Occurrence, Placed};

/// The longest text that can be a widget's label, in bytes.
const LONGEST_LABEL: usize = 200;

/// A widget in a picture.
pub(super) struct Outline<'a> {
    pub(super) id: u64,
    /// In its layer's points.
    pub(super) rect: Bounds,
    pub(super) site: Option<&'a Drawn>,
}

/// All the processes of a run share the folder, so another may have taken this picture.
pub(super) fn wants_picture(name: u64) -> bool {
    path(name, PICTURE).is_some_and(|path| !path.exists())
}

pub(super) fn store_picture<'a>(
    name: u64,
    screen: u64,
    capture: &Capture,
    outlines: impl Iterator<Item = Outline<'a>>,
) {
    let head = PictureHead {
        view: capture.view,
        pixels_per_point: capture.pixels_per_point,
        backdrop: capture.backdrop,
        atlas: [
            capture.atlas_width,
            capture.atlas.len() / capture.atlas_width.max(1),
        ],
        screen,
        widgets: outlines.map(|one| describe(&one, capture)).collect(),
        meshes: capture.meshes.iter().map(describe_mesh).collect(),
    };
    let mut bytes = Vec::new();
    for mesh in &capture.meshes {
        for (coordinates, colour) in &mesh.vertices {
            bytes.extend_from_slice(coordinates.map(f32::to_le_bytes).as_flattened());
            bytes.extend_from_slice(colour);
        }
        bytes.extend(mesh.indices.iter().flat_map(|index| index.to_le_bytes()));
    }
    let mut rest = capture.atlas.as_slice();
    while !rest.is_empty() {
        let is_empty = |texel: &&[u8; 4]| **texel == [0; 4];
        let empty = rest.iter().take_while(is_empty).count();
        let inked = rest[empty..].iter().take_while(|it| !is_empty(it)).count();
        bytes.extend((empty as u32).to_le_bytes());
        bytes.extend((inked as u32).to_le_bytes());
        bytes.extend_from_slice(rest[empty..][..inked].as_flattened());
        rest = &rest[empty + inked..];
    }
    store(name, PICTURE, &head, &bytes);
}

/// Stores that a click on a widget ran a handler.
pub(super) fn store_click(name: u64, screen: u64, placed: &Placed, event: &Occurrence) {
    let click = Click {
        screen,
        id: placed.widget.id,
        rect: placed.in_view,
        site: event.site,
        uses: event.uses.clone(),
        label: event.label.clone(),
    };
    store(name, CLICK, &click, &[]);
}

fn describe(outline: &Outline<'_>, capture: &Capture) -> PicturedWidget {
    let [scale, x, y] = capture.transform;
    let [left, top, right, bottom] = outline.rect.map(|edge| edge * scale);
    let rect = [left + x, top + y, right + x, bottom + y];
    let is_label = |([x, y], text): &&([f32; 2], String)| {
        (rect[0]..rect[2]).contains(x)
            && (rect[1]..rect[3]).contains(y)
            && (1..=LONGEST_LABEL).contains(&text.len())
    };
    let texts = capture.texts.iter().filter(is_label).take(4);
    PicturedWidget {
        id: outline.id,
        rect,
        texts: texts.map(|(_, text)| text.clone()).collect(),
        site: outline.site.map(|drawn| drawn.site),
        uses: outline.site.map_or(Vec::new(), |drawn| drawn.uses.clone()),
    }
}

fn describe_mesh(mesh: &Mesh) -> MeshHead {
    MeshHead {
        clip: mesh.clip,
        uses_atlas: mesh.uses_atlas,
        vertices: mesh.vertices.len(),
        indices: mesh.indices.len(),
    }
}

/// The first process to make a file keeps it. A picture that is lost costs no coverage.
fn store(name: u64, format: Format, head: &dyn Json, body: &[u8]) {
    let head = format.header() + &head.to_json() + "\n";
    if let Some(path) = path(name, format)
        && let Err(error) = write_new(&path, &[head.as_bytes(), body].concat())
        && error.kind() != ErrorKind::AlreadyExists
    {
        trace::complain(format_args!("cannot write {}: {error}", path.display()));
    }
}

fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(bytes)
}

fn path(name: u64, format: Format) -> Option<PathBuf> {
    let folder = variables::value(variables::PICTURES)?;
    Some(PathBuf::from(folder).join(format!("{name:016x}.{}", format.name)))
}
