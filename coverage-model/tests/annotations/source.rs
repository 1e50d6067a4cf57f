//! Sites as the macros would declare them.

use eventcov_model::EventEntry;
use eventcov_model::annotations::{Assembly, AssemblyOptions, Site, SiteKey};
use serde_json::{Value, json};

/// One site a line. A site's key is its line.
#[derive(Default)]
pub(crate) struct Source {
    pub(crate) sites: Vec<Site>,
}

impl Source {
    pub(crate) fn add(&mut self, place: Value, role: Value) -> SiteKey {
        let line = self.sites.len() as u64 + 1;
        let declaration = json!({
            "file": "src/lib.rs", "line": line, "column": 1, "lines": [line, line],
            "place": place, "role": role,
        });
        let site =
            json!({"key": line, "package": "app", "crate": "app", "declaration": declaration});
        self.sites.push(serde_json::from_value(site).unwrap());
        line
    }

    pub(crate) fn event(&mut self, place: Value, options: Value) -> SiteKey {
        self.add(place, json!({"event": options}))
    }

    pub(crate) fn assemble(&self) -> Assembly {
        let options = AssemblyOptions {
            own_package: "app".to_owned(),
            ..AssemblyOptions::default()
        };
        Assembly::new("app", &self.sites, &options)
    }

    /// The assembly of sites that must have no error or warning.
    #[track_caller]
    pub(crate) fn assemble_cleanly(&self) -> Assembly {
        let assembly = self.assemble();
        assert_eq!(assembly.diagnostics(), []);
        assembly
    }
}

pub(crate) fn ids(assembly: &Assembly) -> Vec<&str> {
    assembly
        .model_file()
        .events
        .iter()
        .map(|event| &*event.id)
        .collect()
}

#[track_caller]
pub(crate) fn entry<'a>(assembly: &'a Assembly, id: &str) -> &'a EventEntry {
    let found = assembly
        .model_file()
        .events
        .iter()
        .find(|event| event.id == id);
    found.unwrap_or_else(|| panic!("no {id} among {:?}", ids(assembly)))
}
