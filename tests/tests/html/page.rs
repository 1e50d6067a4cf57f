//! Reads the data of a page back.

use base64::Engine as _;
use eventcov_tests::Project;
use serde_json::Value;

/// Where `--html` writes.
pub(crate) const REPORT: &str = "target/eventcov/report.html";

/// Left, top, width and height.
type Rect = [f64; 4];

/// The first application of a page.
pub(crate) struct Page(pub(crate) Value);

pub(crate) struct Image {
    pub(crate) size: [usize; 2],
    pixels: Vec<u8>,
}

impl Page {
    pub(crate) fn parse(html: &str) -> Self {
        let (_, rest) = html.split_once(r#"type="application/json">"#).unwrap();
        let (json, _) = rest.split_once("</script>").unwrap();
        Self(serde_json::from_str::<Value>(json).unwrap()["applications"][0].take())
    }

    /// Runs the command, and reads the page that it prints.
    pub(crate) fn of(project: &Project, line: &str) -> Self {
        Self::parse(
            &project
                .run(&format!("{line} --format html"))
                .exits(0)
                .stdout,
        )
    }

    pub(crate) fn list(&self, name: &str) -> &[Value] {
        self.0[name].as_array().unwrap()
    }

    pub(crate) fn id(&self, position: usize) -> &str {
        self.0["events"][position]["id"].as_str().unwrap()
    }

    pub(crate) fn event(&self, id: &str) -> &Value {
        let found = self.list("events").iter().find(|event| event["id"] == id);
        found.unwrap_or_else(|| panic!("no event {id}"))
    }

    /// The letter for the pair of this event with each.
    pub(crate) fn followers(&self, first: usize) -> Vec<char> {
        let mut rest = self.0["events"][first]["followers"].as_str().unwrap();
        let mut letters = Vec::new();
        while let Some(letter) = rest.chars().next() {
            let after = rest[1..].trim_start_matches(|it: char| it.is_ascii_digit());
            let count = rest[1..rest.len() - after.len()].parse().unwrap_or(1);
            letters.extend(vec![letter; count]);
            rest = after;
        }
        letters
    }

    /// A scope's picture, and each event that is outlined in it.
    pub(crate) fn picture(&self, title: &str) -> Option<(Image, Vec<(&str, Rect)>)> {
        let scope = self.list("scopes").iter().find(|it| it["title"] == title);
        let picture = scope.unwrap().get("picture")?;
        let outlines: Vec<(usize, Rect)> =
            serde_json::from_value(picture["outlines"].clone()).unwrap();
        let outlines = outlines.into_iter().map(|(at, rect)| (self.id(at), rect));
        let url = &self.list("images")[picture["image"].as_u64().unwrap() as usize]["url"];
        Some((Image::decode(url.as_str().unwrap()), outlines.collect()))
    }
}

impl Image {
    fn decode(url: &str) -> Self {
        let encoded = url.strip_prefix("data:image/png;base64,").unwrap();
        let bytes = base64::engine::general_purpose::STANDARD.decode(encoded);
        let decoder = png::Decoder::new(std::io::Cursor::new(bytes.unwrap()));
        let mut reader = decoder.read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut pixels).unwrap();
        let size = [frame.width, frame.height].map(|length| length as usize);
        Self { size, pixels }
    }

    /// The pixels of a rectangle, without the `inset` next to its edges.
    pub(crate) fn inside(&self, rect: Rect, inset: usize) -> Vec<[u8; 3]> {
        let [left, top, width, height] = rect.map(|length| length as usize);
        let rows = self.pixels.as_chunks().0.chunks(self.size[0]);
        let rows = rows.take(top + height - inset).skip(top + inset);
        Vec::from_iter(
            rows.flat_map(|row| &row[left + inset..left + width - inset])
                .copied(),
        )
    }
}
