//! Writes `.picture` and `.click` files in the folder that `$EVENTCOV_PICTURES` names.
//!
//! Each begins with a line that holds its version and a line of JSON. A picture goes on in
//! little-endian binary: each mesh's vertices (four `f32`, four `u8`) and indices (`u32`), then the
//! atlas as runs (a `u32` of empty texels, a `u32` of others, and four `u8` for each of those).

use std::env;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write as _};
use std::path::{Path, PathBuf};

use super::super::json::{List, Member, Quoted};
use super::super::trace;
use super::lens::{Bounds, Exposure, Mesh, Placed};
use crate::driver::{Drawn, Occurrence};

/// The longest text that can be a widget's label, in bytes.
const LONGEST_LABEL: usize = 200;

/// A widget in a picture.
pub(super) struct Subject<'a> {
    pub(super) id: u64,
    /// In its layer's points.
    pub(super) rect: Bounds,
    pub(super) site: Option<&'a Drawn>,
}

/// All the processes of a run share the folder, so another may have taken this picture.
pub(super) fn wants_picture(name: u64) -> bool {
    path(name, "picture").is_some_and(|path| !path.exists())
}

pub(super) fn store_picture<'a>(
    name: u64,
    screen: u64,
    exposure: &Exposure,
    subjects: impl Iterator<Item = Subject<'a>>,
) {
    let widgets: Vec<_> = subjects.map(|one| describe(&one, exposure)).collect();
    let meshes: Vec<_> = exposure.meshes.iter().map(describe_mesh).collect();
    let mut bytes = format!(
        "{{\"picture\":1}}\n{{\"view\":{},\"pixels_per_point\":{},\"backdrop\":{},\"atlas\":[{},{}],\
         \"screen\":{screen},\"widgets\":{},\"meshes\":{}}}\n",
        List(&finite(exposure.view)),
        exposure.pixels_per_point,
        List(&exposure.backdrop),
        exposure.atlas_width,
        exposure.atlas.len() / exposure.atlas_width.max(1),
        List(&widgets),
        List(&meshes),
    )
    .into_bytes();
    for mesh in &exposure.meshes {
        for (coordinates, colour) in &mesh.vertices {
            bytes.extend_from_slice(coordinates.map(f32::to_le_bytes).as_flattened());
            bytes.extend_from_slice(colour);
        }
        bytes.extend(mesh.indices.iter().flat_map(|index| index.to_le_bytes()));
    }
    let mut rest = exposure.atlas.as_slice();
    while !rest.is_empty() {
        let is_empty = |texel: &&[u8; 4]| **texel == [0; 4];
        let empty = rest.iter().take_while(is_empty).count();
        let inked = rest[empty..].iter().take_while(|it| !is_empty(it)).count();
        bytes.extend((empty as u32).to_le_bytes());
        bytes.extend((inked as u32).to_le_bytes());
        bytes.extend_from_slice(rest[empty..][..inked].as_flattened());
        rest = &rest[empty + inked..];
    }
    store(name, "picture", &bytes);
}

/// Stores that a click on a widget ran a handler.
pub(super) fn store_click(name: u64, screen: u64, widget: &Placed, event: &Occurrence) {
    let text = format!(
        "{{\"click\":1}}\n{{\"screen\":{screen},\"id\":{},\"rect\":{},\"site\":{},\"uses\":{}{}}}\n",
        widget.id,
        List(&finite(widget.rect)),
        event.site,
        List(&event.uses),
        Member("label", event.label.as_deref().map(Quoted)),
    );
    store(name, "click", text.as_bytes());
}

fn describe(subject: &Subject<'_>, exposure: &Exposure) -> String {
    let [scale, x, y] = exposure.transform;
    let [left, top, right, bottom] = subject.rect.map(|edge| edge * scale);
    let rect = finite([left + x, top + y, right + x, bottom + y]);
    let is_label = |([x, y], text): &&([f32; 2], String)| {
        (rect[0]..rect[2]).contains(x)
            && (rect[1]..rect[3]).contains(y)
            && (1..=LONGEST_LABEL).contains(&text.len())
    };
    let texts = exposure.texts.iter().filter(is_label).take(4);
    let texts: Vec<_> = texts.map(|(_, text)| Quoted(text)).collect();
    format!(
        "{{\"id\":{},\"rect\":{},\"texts\":{}{}{}}}",
        subject.id,
        List(&rect),
        List(&texts),
        Member("site", subject.site.map(|drawn| drawn.site)),
        Member("uses", subject.site.map(|drawn| List(&drawn.uses))),
    )
}

fn describe_mesh(mesh: &Mesh) -> String {
    format!(
        "{{\"clip\":{},\"uses_atlas\":{},\"vertices\":{},\"indices\":{}}}",
        List(&finite(mesh.clip)),
        mesh.uses_atlas,
        mesh.vertices.len(),
        mesh.indices.len(),
    )
}

/// JSON has no infinity and no NaN.
fn finite(bounds: Bounds) -> Bounds {
    bounds.map(|edge| {
        if edge.is_nan() {
            0.0
        } else {
            edge.clamp(-1e6, 1e6)
        }
    })
}

/// The first process to make a file keeps it. A picture that is lost costs no coverage.
fn store(name: u64, extension: &str, bytes: &[u8]) {
    if let Some(path) = path(name, extension)
        && let Err(error) = write_new(&path, bytes)
        && error.kind() != ErrorKind::AlreadyExists
    {
        trace::complain(format_args!("cannot write {}: {error}", path.display()));
    }
}

fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(bytes)
}

fn path(name: u64, extension: &str) -> Option<PathBuf> {
    let folder = env::var_os("EVENTCOV_PICTURES").filter(|folder| !folder.is_empty())?;
    Some(PathBuf::from(folder).join(format!("{name:016x}.{extension}")))
}
