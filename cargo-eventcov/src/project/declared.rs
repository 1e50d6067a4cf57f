//! An application as it was declared, before its model is known to be sound.

use std::path::Path;

use eventcov_model::annotations::Assembly;
use eventcov_model::ranking::Relations;
use eventcov_model::{Diagnostic, Model};

use super::Context;
use crate::project::applications::Application;
use crate::project::audit::Audit;
use crate::support::error::{Error, Result};
use crate::support::{diagnostics, files, terminal};

#[derive(Debug)]
pub(crate) struct DeclaredApplication {
    pub(crate) name: String,
    /// There are none for `--model`.
    pub(crate) annotations: Option<Annotations>,
    /// The errors and warnings, errors first.
    pub(crate) diagnostics: Vec<Diagnostic>,
    model: Option<Model>,
}

#[derive(Debug)]
pub(crate) struct Annotations {
    pub(crate) application: Application,
    pub(crate) assembly: Assembly,
}

impl DeclaredApplication {
    /// Refuses a model with errors, so that no time is spent on tests that could not be counted.
    pub(crate) fn all_sound(context: &Context, applications: &[Application]) -> Result<Vec<Self>> {
        let sound = |application: &Application| {
            let declared = Self::of_annotations(application.clone());
            declared.model(context)?;
            Ok(declared)
        };
        applications.iter().map(sound).collect()
    }

    /// The one place where the command assembles a model.
    pub(crate) fn of_annotations(application: Application) -> Self {
        let assembly = Assembly::new(&application.name, &application.sites, &application.options);
        tracing::debug!(
            application = application.name,
            events = assembly.model_file().events.len(),
            "assembled the model"
        );
        let model = Model::new(assembly.model_file().clone());
        Self::new(
            application.name.clone(),
            model,
            Some(Annotations {
                application,
                assembly,
            }),
        )
    }

    /// Reads our own JSON, or GUITAR's XML.
    pub(crate) fn of_file(path: &Path) -> Result<Self> {
        let (file, text) = (path.to_string_lossy(), files::read_text(path)?);
        let model = if text.trim_start().starts_with('<') {
            Model::from_efg(&file, &text)
        } else {
            Model::from_json(&file, &text)
        };
        let name = match &model {
            Ok(model) => model.name().to_owned(),
            Err(_) => path.display().to_string(),
        };
        Ok(Self::new(name, model, None))
    }

    fn new(
        name: String,
        model: Result<Model, Vec<Diagnostic>>,
        annotations: Option<Annotations>,
    ) -> Self {
        let of_model = model.as_ref().map_or_else(Vec::as_slice, Model::warnings);
        let of_annotations = annotations.iter().flat_map(|it| it.assembly.diagnostics());
        let mut diagnostics: Vec<_> = of_annotations.chain(of_model).cloned().collect();
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
        let model = model
            .ok()
            .filter(|_| !diagnostics.iter().any(Diagnostic::is_error));
        Self {
            name,
            annotations,
            diagnostics,
            model,
        }
    }

    /// For what cannot be done with a model alone.
    pub(crate) fn application(&self) -> Result<&Application> {
        let application = self.annotations.as_ref().map(|it| &it.application);
        application.ok_or_else(|| {
            Error::input("this needs the application itself").help("run it without --model")
        })
    }

    pub(crate) fn assembly(&self) -> Option<&Assembly> {
        self.annotations.as_ref().map(|it| &it.assembly)
    }

    pub(crate) fn audit(&self) -> Option<&Audit> {
        self.annotations.as_ref()?.application.audit.as_ref()
    }

    /// Which events share state. A model file does not say.
    pub(crate) fn relations(&self) -> Relations {
        let known = self.model.as_ref().zip(self.audit());
        known.map_or_else(Relations::default, |(model, audit)| {
            Relations::new(model, &audit.state)
        })
    }

    /// The model, unless it has errors.
    pub(crate) fn sound_model(&self) -> Option<&Model> {
        self.model.as_ref()
    }

    /// The model. Its errors, if it has any, go to standard error.
    pub(crate) fn model(&self, context: &Context) -> Result<&Model> {
        self.model.as_ref().ok_or_else(|| {
            let errors =
                &self.diagnostics[..self.diagnostics.partition_point(Diagnostic::is_error)];
            terminal::eprint(&diagnostics::render(errors, &context.root));
            Error::input(format!("the model of `{}` has errors", self.name))
                .help("fix them as shown above; no figure can be trusted until then")
        })
    }
}
