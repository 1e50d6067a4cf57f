//! Paints egui's triangles as its own renderers do: premultiplied, and blended in gamma space.

use std::array;

use super::picture_file::{Atlas, Mesh, PictureFile, Vertex};

/// Positions are snapped to this fraction of a pixel, so that neighbours share edges exactly.
const SUBPIXELS: i64 = 256;
/// Keeps the products of snapped positions within an `i64`.
const FARTHEST_PIXEL: f32 = 1e6;
/// Stands in for the application's own images.
const PLACEHOLDER: [f32; 4] = [48.0, 48.0, 48.0, 96.0];

type Point = [i64; 2];

/// An opaque image.
pub(super) struct Canvas {
    size: [usize; 2],
    pixels: Vec<[u8; 3]>,
}

impl Canvas {
    /// Gives `None` if the picture is damaged.
    pub(super) fn of(picture: &PictureFile) -> Option<Self> {
        let size = picture.size()?;
        let (meshes, atlas) = picture.decode()?;
        let [red, green, blue, _] = picture.head.backdrop;
        let mut canvas = Self {
            size,
            pixels: vec![[red, green, blue]; size[0] * size[1]],
        };
        let origin = picture.pixel_view();
        let to_pixels = |point: [f32; 2]| {
            array::from_fn(|axis| point[axis] * picture.head.pixels_per_point - origin[axis])
        };
        for mesh in &meshes {
            canvas.paint(mesh, &atlas, to_pixels);
        }
        Some(canvas)
    }

    pub(super) fn to_png(&self) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        let [width, height] = self.size.map(|length| length as u32);
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header().ok()?;
        writer.write_image_data(self.pixels.as_flattened()).ok()?;
        writer.finish().ok()?;
        Some(bytes)
    }

    fn paint(&mut self, mesh: &Mesh, atlas: &Atlas, to_pixels: impl Fn([f32; 2]) -> [f32; 2]) {
        let [left, top, right, bottom] = mesh.clip;
        let clip = [[left, top], [right, bottom]].map(|corner| {
            let corner = to_pixels(corner);
            array::from_fn(|axis| (corner[axis].round() as i64).clamp(0, self.size[axis] as i64))
        });
        let snap = |pixel: f32| {
            (pixel.clamp(-FARTHEST_PIXEL, FARTHEST_PIXEL) * SUBPIXELS as f32).round() as i64
        };
        let texel = |uv| match mesh.uses_atlas {
            true => sample(atlas, uv),
            false => PLACEHOLDER,
        };
        for vertices in &mesh.triangles {
            let corners = vertices.map(|vertex| to_pixels(vertex.position).map(snap));
            let shade = |weights| shade(vertices, weights, texel);
            let [a, b, c] = vertices.map(|vertex| (vertex.uv, vertex.colour));
            // Most pixels are those of plain fills.
            let plain = (a == b && b == c).then(|| shade([1.0, 0.0, 0.0]));
            for_each_pixel(corners, clip, |[x, y], weights| {
                let source = plain.unwrap_or_else(|| shade(weights));
                let pixel = &mut self.pixels[y as usize * self.size[0] + x as usize];
                let kept = 1.0 - source[3] / 255.0;
                for channel in 0..3 {
                    pixel[channel] =
                        (source[channel] + f32::from(pixel[channel]) * kept + 0.5) as u8;
                }
            });
        }
    }
}

/// Visits the pixels whose centres the triangle holds, with the weights of its corners. A centre on
/// an edge belongs to exactly one of the two triangles that share it.
fn for_each_pixel(corners: [Point; 3], clip: [Point; 2], mut visit: impl FnMut(Point, [f32; 3])) {
    let [a, b, c] = corners;
    let area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    if area == 0 {
        return;
    }
    // egui winds its triangles both ways.
    let edges = [(b, c), (c, a), (a, b)].map(|(from, to)| {
        let step = [from[1] - to[1], to[0] - from[0]].map(|step| step * area.signum());
        let least = i64::from(step < [0, 0]);
        (from, step, least)
    });
    let span = |axis: usize| {
        let first = a[axis].min(b[axis]).min(c[axis]).div_euclid(SUBPIXELS);
        let last = a[axis].max(b[axis]).max(c[axis]).div_euclid(SUBPIXELS);
        first.max(clip[0][axis])..clip[1][axis].min(last + 1)
    };
    let centre = |pixel: i64| pixel * SUBPIXELS + SUBPIXELS / 2;
    let scale = 1.0 / area.abs() as f32;
    for y in span(1) {
        // Each edge cuts the row at one end. Rounded corners make many long, thin triangles.
        let mut row = span(0);
        let at_first_pixel = edges.map(|(from, step, least)| {
            let side = step[0] * (centre(0) - from[0]) + step[1] * (centre(y) - from[1]);
            let (room, per_pixel) = (side - least, step[0] * SUBPIXELS);
            match per_pixel.signum() {
                1 => row.start = row.start.max(-room.div_euclid(per_pixel)),
                -1 => row.end = row.end.min(room.div_euclid(-per_pixel) + 1),
                _ if room < 0 => row.end = i64::MIN,
                _ => {}
            }
            (side, per_pixel)
        });
        for x in row {
            let weight = |edge: usize| {
                let (side, per_pixel) = at_first_pixel[edge];
                (side + per_pixel * x) as f32 * scale
            };
            visit([x, y], [weight(0), weight(1), weight(2)]);
        }
    }
}

fn shade(
    vertices: &[Vertex; 3],
    weights: [f32; 3],
    texel: impl Fn([f32; 2]) -> [f32; 4],
) -> [f32; 4] {
    let [a, b, c] = vertices;
    let mix = |a: f32, b: f32, c: f32| a * weights[0] + b * weights[1] + c * weights[2];
    let texel = texel(array::from_fn(|i| mix(a.uv[i], b.uv[i], c.uv[i])));
    array::from_fn(|i| {
        mix(a.colour[i].into(), b.colour[i].into(), c.colour[i].into()) * texel[i] / 255.0
    })
}

/// Filters bilinearly, and repeats the edges.
fn sample(atlas: &Atlas, uv: [f32; 2]) -> [f32; 4] {
    let neighbours = |axis: usize| {
        let last = atlas.size[axis] - 1;
        let position = (uv[axis] * atlas.size[axis] as f32 - 0.5).max(0.0);
        let first = (position as usize).min(last);
        let share = position.fract();
        [(first, 1.0 - share), (last.min(first + 1), share)]
    };
    let mut sum = [0.0; 4];
    for (y, vertical) in neighbours(1) {
        for (x, horizontal) in neighbours(0) {
            let texel = atlas.texels[y * atlas.size[0] + x];
            for channel in 0..4 {
                sum[channel] += f32::from(texel[channel]) * vertical * horizontal;
            }
        }
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    fn visits(triangles: &[[Point; 3]], clip: [Point; 2]) -> [[u8; 8]; 8] {
        let mut counts = [[0; 8]; 8];
        for &corners in triangles {
            for_each_pixel(corners, clip, |[x, y], weights| {
                assert!((weights.iter().sum::<f32>() - 1.0).abs() < 1e-5);
                assert!(weights.iter().all(|&weight| weight >= 0.0));
                counts[y as usize][x as usize] += 1;
            });
        }
        counts
    }

    #[test]
    fn a_fan_paints_each_pixel_once_however_it_is_wound() {
        // The hub is on a pixel's centre, and so are the spokes.
        let at = |x: i64, y: i64| [x * SUBPIXELS + 128, y * SUBPIXELS + 128];
        let rim = [
            (-2, -2),
            (3, -2),
            (8, -2),
            (8, 3),
            (8, 8),
            (3, 8),
            (-2, 8),
            (-2, 3),
        ];
        let fan = (0..rim.len()).map(|index| {
            let [a, b] = [rim[index], rim[(index + 1) % rim.len()]].map(|(x, y)| at(x, y));
            match index % 3 {
                0 => [at(3, 3), b, a],
                _ => [at(3, 3), a, b],
            }
        });
        let fan: Vec<_> = fan.collect();
        assert_eq!(visits(&fan, [[0, 0], [8, 8]]), [[1; 8]; 8]);

        let mut clipped = [[0; 8]; 8];
        clipped[2][1..4].fill(1);
        assert_eq!(visits(&fan, [[1, 2], [4, 3]]), clipped);
    }

    #[test]
    fn a_texel_is_exact_at_its_centre_and_mixed_beside_it() {
        let atlas = Atlas {
            size: [2, 1],
            texels: vec![[200; 4], [100; 4]],
        };
        let alpha = |u| sample(&atlas, [u, 0.5])[3];
        let expected = [200.0, 200.0, 150.0, 100.0, 100.0];
        assert_eq!([0.0, 0.25, 0.5, 0.75, 9.0].map(alpha), expected);
    }
}
