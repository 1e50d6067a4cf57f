//! Puts the markup, the style, the script and the data into one file.

use super::data::Page;

const MARKUP: &str = include_str!("page.html");

const STYLES: [&str; 8] = [
    include_str!("style/base.css"),
    include_str!("style/states.css"),
    include_str!("style/layout.css"),
    include_str!("style/overview.css"),
    include_str!("style/lists.css"),
    include_str!("style/pictures.css"),
    include_str!("style/matrix.css"),
    include_str!("style/details.css"),
];

/// Each comes after those that it imports. They share one scope in the page.
const MODULES: &[&str] = &[
    include_str!("script/dom.js"),
    include_str!("script/route.js"),
    include_str!("script/data.js"),
    include_str!("script/marks.js"),
    include_str!("script/graph.js"),
    include_str!("script/findings.js"),
    include_str!("script/overview.js"),
    include_str!("script/blocks.js"),
    include_str!("script/components.js"),
    include_str!("script/outlines.js"),
    include_str!("script/pictures.js"),
    include_str!("script/grid.js"),
    include_str!("script/matrix.js"),
    include_str!("script/lists.js"),
    include_str!("script/details.js"),
    include_str!("script/controls.js"),
    include_str!("script/panes.js"),
    include_str!("script/main.js"),
];

pub(super) fn assemble(page: &Page) -> String {
    let json = serde_json::to_string(page).expect("the data has only plain keys");
    // With no `<`, nothing in the data can end its element.
    let json = json.replace('<', "\\u003c");
    let script: String = MODULES.iter().flat_map(|it| without_linkage(it)).collect();
    let scripts = format!(
        "<script id=\"data\" type=\"application/json\">{json}</script>\n\
         <script type=\"module\">\n{script}</script>"
    );
    MARKUP
        .replacen(
            "<!--style-->",
            &format!("<style>\n{}</style>", STYLES.concat()),
            1,
        )
        .replacen("<!--script-->", &scripts, 1)
}

/// A module's lines, without its `import` statements and `export` keywords.
fn without_linkage(module: &str) -> impl Iterator<Item = &str> {
    let mut in_import = false;
    module.split_inclusive('\n').filter_map(move |line| {
        let is_import = in_import || line.starts_with("import ");
        in_import = is_import && !line.trim_end().ends_with(';');
        (!is_import).then(|| line.strip_prefix("export ").unwrap_or(line))
    })
}
