//! The `.picture` and `.click` files from which the command paints the interface.
//!
//! Each begins with a line that holds its version and a line of JSON. A picture goes on in
//! little-endian binary: each mesh's vertices (four `f32`, four `u8`) and indices (`u32`), then the
//! atlas as runs (a `u32` of empty texels, a `u32` of others, and four `u8` for each of those).

use crate::SiteKey;
use crate::json::object;
use crate::version::Format;

/// The format of a picture. Its name is also the file's extension.
pub const PICTURE: Format = Format {
    name: "picture",
    version: 1,
};
/// The format of a click, likewise.
pub const CLICK: Format = Format {
    name: "click",
    version: 1,
};

/// Left, top, right and bottom, in points.
pub type Bounds = [f32; 4];
/// Premultiplied sRGBA.
pub type Rgba = [u8; 4];

/// Describes one layer of one frame, with the layers behind it.
#[derive(Debug)]
#[cfg_attr(feature = "read", derive(serde::Deserialize))]
pub struct PictureHead {
    /// The part of the screen.
    pub view: Bounds,
    /// Physical pixels per point.
    pub pixels_per_point: f32,
    /// The colour behind everything.
    pub backdrop: Rgba,
    /// The width and height of the font atlas.
    pub atlas: [usize; 2],
    /// The same for layers with the same clickable widgets.
    pub screen: u64,
    /// The widgets of the layer that are annotated or sense clicks.
    pub widgets: Vec<PicturedWidget>,
    /// The meshes, back to front.
    pub meshes: Vec<MeshHead>,
}

/// A widget in a picture.
#[derive(Debug)]
#[cfg_attr(feature = "read", derive(serde::Deserialize))]
pub struct PicturedWidget {
    /// The value of its `Id`.
    pub id: u64,
    /// Where it is on the screen.
    pub rect: Bounds,
    /// What is written on it.
    pub texts: Vec<String>,
    /// Its site, if it has one.
    pub site: Option<SiteKey>,
    /// The `uses` scopes around that.
    #[cfg_attr(feature = "read", serde(default))]
    pub uses: Vec<SiteKey>,
}

/// Describes triangles that share a texture and a clip rectangle.
#[derive(Debug)]
#[cfg_attr(feature = "read", derive(serde::Deserialize))]
pub struct MeshHead {
    /// Nothing is painted outside it.
    pub clip: Bounds,
    /// The texture is the font atlas. egui hands the others to the integration and keeps no copy.
    pub uses_atlas: bool,
    /// The number of vertices.
    pub vertices: usize,
    /// The number of indices, three for each triangle.
    pub indices: usize,
}

/// A click on a widget ran a handler.
#[derive(Debug)]
#[cfg_attr(feature = "read", derive(serde::Deserialize))]
pub struct Click {
    /// The [`PictureHead::screen`] that it was made on.
    pub screen: u64,
    /// The value of the widget's `Id`.
    pub id: u64,
    /// Where the widget is.
    pub rect: Bounds,
    /// The handler.
    pub site: SiteKey,
    /// The `uses` scopes around that.
    pub uses: Vec<SiteKey>,
    /// The label that fired, if known.
    pub label: Option<String>,
}

object!(PictureHead {
    view,
    pixels_per_point,
    backdrop,
    atlas,
    screen,
    widgets,
    meshes
});
object!(PicturedWidget { id, rect, texts, site: ?, uses: ? });
object!(MeshHead {
    clip,
    uses_atlas,
    vertices,
    indices
});
object!(Click { screen, id, rect, site, uses, label: ? });
