//! Rules that have been loaded, laid and checked.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use crate::check::{self, Program};
use crate::combat::fold_key;
use crate::diagnostic::{Diagnostics, Source};
use crate::layer::{self, Origin, Switch};
use crate::load::{self, Loader, Stack, shipped};
use crate::results::Identity;

/// Which rulesets to combine, and which of their groups to switch on or off.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    pub(crate) names: Vec<String>,
    pub(crate) switches: Vec<Switch>,
}

impl Selection {
    /// Each is a shipped name or a path. With none, the default ruleset is used.
    pub fn new(rulesets: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { names: rulesets.into_iter().map(Into::into).collect(), switches: Vec::new() }
    }

    /// Switches a ruling, house rule or special rule on.
    #[must_use]
    pub fn with(self, group: &str) -> Self {
        self.switched(group, true)
    }

    /// Switches one off.
    #[must_use]
    pub fn without(self, group: &str) -> Self {
        self.switched(group, false)
    }

    fn switched(mut self, group: &str, on: bool) -> Self {
        let name = fold_key(group);
        self.switches.retain(|switch| switch.name != name);
        self.switches.push(Switch { name, on });
        self
    }
}

/// Rules that are ready to use. A clone is cheap, and threads may share them.
#[derive(Clone, Debug)]
pub struct Rules(Arc<RulesData>);

#[derive(Debug)]
struct RulesData {
    program: Program,
    selection: Selection,
    warnings: Diagnostics,
    fingerprint: OnceLock<String>,
    unpatched: Mutex<FxHashMap<Origin, Option<Arc<Program>>>>,
}

impl Rules {
    /// Loads a shipped ruleset.
    ///
    /// # Errors
    /// If none has that name.
    pub fn shipped(name: &str) -> Result<Self, Diagnostics> {
        Self::load(&Selection::new([name]), &Vec::<Source>::new())
    }

    /// Loads rulesets, with all that they extend and include.
    ///
    /// # Errors
    /// Every mistake in the files.
    pub fn load(selection: &Selection, loader: &dyn Loader) -> Result<Self, Diagnostics> {
        Self::load_some(selection, true, loader)
    }

    /// The same, with or without the shipped examples, which only the tools read.
    pub(crate) fn load_some(
        selection: &Selection,
        examples: bool,
        loader: &dyn Loader,
    ) -> Result<Self, Diagnostics> {
        Self::load_anyway(selection, examples, loader)?.sound()
    }

    /// Gives rules even if they have errors, which are then among their warnings. Such rules must not be run.
    pub(crate) fn load_anyway(
        selection: &Selection,
        examples: bool,
        loader: &dyn Loader,
    ) -> Result<Self, Diagnostics> {
        let mut diagnostics = Diagnostics::default();
        let default = [shipped::DEFAULT.to_owned()];
        let names = if selection.names.is_empty() { &default[..] } else { &selection.names };
        let Some(stack) = load::load_some(names, examples, loader, &mut diagnostics) else {
            return Err(diagnostics);
        };
        layer::check_size(&stack)?;
        Self::lay_anyway(Arc::new(stack), selection.clone(), diagnostics)
    }

    fn lay_anyway(
        stack: Arc<Stack>,
        selection: Selection,
        mut diagnostics: Diagnostics,
    ) -> Result<Self, Diagnostics> {
        let rulebook = layer::lay(stack, &selection.switches, &mut diagnostics);
        let program = check::check_anyway(rulebook, &mut diagnostics);
        diagnostics.sort();
        let Some(program) = program else { return Err(diagnostics) };
        if selection.switches.is_empty() && !diagnostics.has_errors() {
            program.rulebook.check_promise(&mut diagnostics);
        }
        Ok(Self::of(program, selection, diagnostics))
    }

    fn sound(self) -> Result<Self, Diagnostics> {
        if self.warnings().has_errors() { Err(self.warnings().clone()) } else { Ok(self) }
    }

    pub(crate) fn of(program: Program, selection: Selection, warnings: Diagnostics) -> Self {
        Self(Arc::new(RulesData {
            program,
            selection,
            warnings,
            fingerprint: OnceLock::new(),
            unpatched: Mutex::default(),
        }))
    }

    /// What may not be as the rules' authors meant.
    pub fn warnings(&self) -> &Diagnostics {
        &self.0.warnings
    }

    /// Their name, version and fingerprint.
    pub fn identity(&self) -> Identity {
        let RulesData { program, selection, fingerprint, .. } = &*self.0;
        let stack = &program.rulebook.stack;
        let roots: Vec<_> = stack.roots.iter().map(|root| &stack.layers[*root]).collect();
        let switched =
            |on: bool| selection.switches.iter().filter(|it| it.on == on).map(|it| it.name.clone()).collect();
        Identity {
            name: roots.iter().map(|layer| layer.name.text.as_str()).collect::<Vec<_>>().join(" + "),
            version: if let [root] = roots[..] { root.version.clone() } else { None },
            fingerprint: fingerprint.get_or_init(|| program.rulebook.fingerprint()).clone(),
            default: selection.names.is_empty(),
            with: switched(true),
            without: switched(false),
        }
    }

    pub(crate) fn program(&self) -> &Program {
        &self.0.program
    }

    /// A program that scores as these rules would if one group or pack amended nothing.
    pub(super) fn unpatched(&self, patch: Origin) -> Option<Arc<Program>> {
        let program = self.program();
        let make = || {
            let rulebook = program
                .rulebook
                .without(|definition, origin, _| origin == patch && definition.origin != patch);
            program.scoring(rulebook).map(Arc::new)
        };
        self.0.unpatched.lock().ok()?.entry(patch).or_insert_with(make).clone()
    }

    /// The rules that the first so many layers make by themselves.
    pub(crate) fn lowest(&self, count: usize) -> Result<Self, Diagnostics> {
        let stack = Arc::new(self.program().rulebook.stack.lowest(count));
        Self::lay_anyway(stack, Selection::default(), Diagnostics::default())?.sound()
    }

    /// The same rules with one more group on.
    pub(crate) fn with(&self, group: &str) -> Result<Self, Diagnostics> {
        let stack = Arc::clone(&self.program().rulebook.stack);
        Self::lay_anyway(stack, self.0.selection.clone().with(group), self.warnings().fresh())?.sound()
    }
}
