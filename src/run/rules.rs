//! [`Rules`]: a selection of rulesets that has been loaded, layered and checked.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use super::armies::{ArmyStack, VariantCache};
use super::compile::compile;
use super::{CombatFile, outdated};
use crate::check::Program;
use crate::combat::fold_key;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::layer::{self, Origin, Switch};
use crate::load::{self, Loader, RELEASES, Release, Stack, shipped};
use crate::results::Identity;
use crate::syntax::Examples;

/// Which rulesets to combine, and which of their groups to switch on or off.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    pub(crate) names: Vec<String>,
    pub(crate) switches: Vec<Switch>,
}

impl Selection {
    /// Selects rulesets, each by a shipped name or a path. An empty list selects the default ruleset.
    pub fn new(rulesets: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { names: rulesets.into_iter().map(Into::into).collect(), switches: Vec::new() }
    }

    /// Switches a ruling, house rule or special rule on.
    #[must_use]
    pub fn with(self, group: &str) -> Self {
        self.with_switch(Switch { name: fold_key(group), on: true })
    }

    /// Switches a ruling, house rule or special rule off.
    #[must_use]
    pub fn without(self, group: &str) -> Self {
        self.with_switch(Switch { name: fold_key(group), on: false })
    }

    /// Adds the switches of a combat file's `with` and `without`, except for groups that are switched already.
    #[must_use]
    pub fn for_combat(mut self, file: &CombatFile) -> Self {
        for (name, on) in &file.0.switches {
            if !self.has_switch(&name.text) {
                self.switches.push(Switch { name: name.text.clone(), on: *on });
            }
        }
        self
    }

    pub(crate) fn has_switch(&self, group: &str) -> bool {
        self.switches.iter().any(|switch| switch.name == group)
    }

    /// Adds a switch, replacing any earlier one for the same group.
    fn with_switch(mut self, switch: Switch) -> Self {
        self.switches.retain(|earlier| earlier.name != switch.name);
        self.switches.push(switch);
        self
    }
}

/// Options for [`Rules::load_with`]. The default is what [`Rules::load`] does.
#[derive(Clone, Copy, Default)]
pub struct LoadOptions {
    /// Whether to parse the examples in shipped files. Those in users' files are always parsed.
    pub shipped_examples: Examples,
    /// Returns rules even if they have errors, which are then among their warnings. Such rules must not be run.
    pub allow_errors: bool,
}

/// Rules that are ready to use. A clone is cheap, and threads may share them.
#[derive(Clone, Debug)]
pub struct Rules(Arc<RulesData>, VariantCache);

#[derive(Debug)]
struct RulesData {
    program: Program,
    selection: Selection,
    warnings: Diagnostics,
    /// Computed on first use.
    fingerprint: OnceLock<String>,
    /// The cache of [`Rules::without_patch`].
    unpatched: Mutex<FxHashMap<Origin, Option<Arc<Program>>>>,
    armies: ArmyStack,
    /// How many groups the printed names of a combat have switched on.
    army_rules: usize,
}

impl RulesData {
    fn new(program: Program, selection: Selection, warnings: Diagnostics) -> Self {
        Self {
            program,
            selection,
            warnings,
            fingerprint: OnceLock::new(),
            unpatched: Mutex::default(),
            armies: ArmyStack::new(),
            army_rules: 0,
        }
    }
}

/// A selection that has been loaded and checked on one version of the shipped rules.
struct Attempt {
    stack: Arc<Stack>,
    program: Option<Program>,
    diagnostics: Diagnostics,
}

impl Attempt {
    /// Fails if the files cannot be made into a stack.
    fn new(
        release: Option<&'static Release>,
        selection: &Selection,
        loader: &dyn Loader,
        shipped_examples: Examples,
    ) -> Result<Self, Diagnostics> {
        let mut diagnostics = Diagnostics::default();
        let default = [shipped::DEFAULT.to_owned()];
        let names = if selection.names.is_empty() { &default[..] } else { &selection.names };
        let Some(stack) = load::load_on(release, names, shipped_examples, loader, &mut diagnostics) else {
            return Err(diagnostics);
        };
        layer::check_size(&stack)?;
        stack.check_one_edition()?;
        let attempt = Self::compile(stack, selection, diagnostics.clone());
        // A pack or a switch may name one of the army rules, which are not loaded until something needs them.
        let unknown_names = |it: &Self| {
            it.diagnostics.iter().filter(|it| ["unknown_group", "misfit"].contains(&it.code())).count()
        };
        if unknown_names(&attempt) > 0
            && let Some(stack) = attempt.stack.with_armies(&mut diagnostics)
        {
            let with_armies = Self::compile(stack, selection, diagnostics);
            if unknown_names(&with_armies) < unknown_names(&attempt) {
                return Ok(with_armies);
            }
        }
        Ok(attempt)
    }

    fn compile(stack: Stack, selection: &Selection, mut diagnostics: Diagnostics) -> Self {
        let stack = Arc::new(stack);
        let program = compile(&stack, &selection.switches, &mut diagnostics);
        Self { stack, program, diagnostics }
    }

    fn unmet_needs(&self, selection: &Selection) -> Vec<Diagnostic> {
        outdated::unmet_needs(self.program.as_ref(), &selection.switches, &self.diagnostics)
    }
}

impl Rules {
    /// Loads a shipped ruleset.
    ///
    /// # Errors
    /// If no shipped ruleset has that name.
    pub fn shipped(name: &str) -> Result<Self, Diagnostics> {
        Self::load(&Selection::new([name]), &Vec::<Source>::new())
    }

    /// Loads rulesets, with all that they extend and include.
    ///
    /// # Errors
    /// Every mistake in the files.
    pub fn load(selection: &Selection, loader: &dyn Loader) -> Result<Self, Diagnostics> {
        Self::load_with(selection, loader, LoadOptions::default())
    }

    /// Like [`load`](Self::load), with options.
    pub(crate) fn load_with(
        selection: &Selection,
        loader: &dyn Loader,
        options: LoadOptions,
    ) -> Result<Self, Diagnostics> {
        let attempt = |release| Attempt::new(release, selection, loader, options.shipped_examples);
        let mut chosen = attempt(None)?;
        if outdated::may_need_release(&chosen.stack, &selection.switches, &chosen.diagnostics) {
            let unmet = chosen.unmet_needs(selection);
            for release in RELEASES.iter().filter(|_| !unmet.is_empty()) {
                let Ok(mut older) = attempt(Some(release)) else { continue };
                let remaining = older.unmet_needs(selection);
                if remaining.is_empty() {
                    older.diagnostics.push(outdated::warning(release, &older.stack, &unmet));
                    chosen = older;
                    break;
                }
                chosen.diagnostics = outdated::advise(release, &chosen.diagnostics, &remaining);
            }
        }
        let rules = Self::finish(chosen.program, selection.clone(), chosen.diagnostics)?;
        if options.allow_errors { Ok(rules) } else { rules.reject_errors() }
    }

    /// Layers and checks a stack. It fails only if the checker produces no program: other errors are left among
    /// the warnings.
    fn compile(
        stack: &Arc<Stack>,
        selection: Selection,
        mut diagnostics: Diagnostics,
    ) -> Result<Self, Diagnostics> {
        let program = compile(stack, &selection.switches, &mut diagnostics);
        Self::finish(program, selection, diagnostics)
    }

    fn finish(
        program: Option<Program>,
        selection: Selection,
        mut diagnostics: Diagnostics,
    ) -> Result<Self, Diagnostics> {
        let Some(program) = program else { return Err(diagnostics) };
        if selection.switches.is_empty() && !diagnostics.has_errors() {
            program.rulebook.check_expected_fingerprint(&mut diagnostics);
        }
        Ok(Self::from_program(program, selection, diagnostics))
    }

    fn reject_errors(self) -> Result<Self, Diagnostics> {
        if self.warnings().has_errors() { Err(self.warnings().clone()) } else { Ok(self) }
    }

    pub(crate) fn from_program(program: Program, selection: Selection, warnings: Diagnostics) -> Self {
        Self(Arc::new(RulesData::new(program, selection, warnings)), VariantCache::default())
    }

    /// Returns the same selection on a stack in which a combat's printed names have switched on some more groups.
    pub(super) fn on_stack(&self, stack: Arc<Stack>, army_rules: usize) -> Result<Self, Diagnostics> {
        let mut diagnostics = self.warnings().empty_with_suppressions();
        match compile(&stack, &self.selection().switches, &mut diagnostics) {
            Some(program) if !diagnostics.has_errors() => {
                let data = RulesData::new(program, self.selection().clone(), self.warnings().clone());
                Ok(Self(Arc::new(RulesData { army_rules, ..data }), VariantCache::default()))
            }
            _ => Err(diagnostics),
        }
    }

    pub(super) fn army_stack(&self) -> &ArmyStack {
        &self.0.armies
    }

    pub(super) fn variant_cache(&self) -> &VariantCache {
        &self.1
    }

    /// Returns a clone whose army rules are freed when it is dropped, for a job that is alone in needing them.
    pub(crate) fn with_own_cache(&self) -> Self {
        Self(Arc::clone(&self.0), VariantCache::default())
    }

    /// The warnings that were found while the rules were loaded and checked.
    pub fn warnings(&self) -> &Diagnostics {
        &self.0.warnings
    }

    /// The name, version and fingerprint of the rules, and the groups that were switched.
    pub fn identity(&self) -> Identity {
        let RulesData { program, selection, fingerprint, .. } = &*self.0;
        let stack = &program.rulebook.stack;
        let roots: Vec<_> = stack.roots.iter().map(|root| &stack.layers[*root]).collect();
        let switches = || selection.switches.iter();
        Identity {
            name: roots.iter().map(|layer| layer.name.text.as_str()).collect::<Vec<_>>().join(" + "),
            version: if let [root] = roots[..] { root.version.clone() } else { None },
            fingerprint: fingerprint.get_or_init(|| program.rulebook.fingerprint()).clone(),
            default: selection.names.is_empty(),
            with: switches().filter(|switch| switch.on).map(|switch| switch.name.clone()).collect(),
            without: switches().filter(|switch| !switch.on).map(|switch| switch.name.clone()).collect(),
            also_with: program.rulebook.knock_ons(true),
            also_without: program.rulebook.knock_ons(false),
            army_rules: self.0.army_rules,
            release: stack.release.map(|release| release.version.to_owned()),
        }
    }

    pub(crate) fn selection(&self) -> &Selection {
        &self.0.selection
    }

    pub(crate) fn program(&self) -> &Program {
        &self.0.program
    }

    /// Returns a program that scores as these rules would if one group or pack amended nothing. The patch's own
    /// definitions stay. Returns `None` if what is left does not check.
    pub(super) fn without_patch(&self, patch: Origin) -> Option<Arc<Program>> {
        let program = self.program();
        let build = || {
            let rulebook = program
                .rulebook
                .without(|definition, origin, _| origin == patch && definition.origin != patch);
            program.for_scoring(rulebook).map(Arc::new)
        };
        self.0.unpatched.lock().ok()?.entry(patch).or_insert_with(build).clone()
    }

    /// Returns the rules that some layers and their bases make by themselves, with no group switched.
    pub(crate) fn of_layers(&self, tops: &[usize]) -> Result<Self, Diagnostics> {
        let stack = Arc::new(self.program().rulebook.stack.subset(tops));
        let selection = Selection::new(&self.selection().names);
        Self::compile(&stack, selection, Diagnostics::default())?.reject_errors()
    }

    /// Returns the same rules with one group switched off.
    pub(crate) fn without_group(&self, group: &str) -> Result<Self, Diagnostics> {
        let selection = self.selection().clone().without(group);
        Self::compile(&self.program().rulebook.stack, selection, Diagnostics::default())?.reject_errors()
    }

    /// Returns the same layers under the switches of another selection.
    pub(crate) fn with_selection(&self, selection: Selection) -> Result<Self, Diagnostics> {
        let stack = &self.program().rulebook.stack;
        Self::compile(stack, selection, self.warnings().empty_with_suppressions())?.reject_errors()
    }

    /// Returns the same rules with one more group switched on. If the user's own switches rule that group out, they
    /// are set aside.
    pub(crate) fn with_group(&self, group: &str) -> Result<Self, Diagnostics> {
        let selection = self.selection();
        let compile = |selection: Selection| self.with_selection(selection.with(group));
        compile(selection.clone()).or_else(|errors| {
            let is_ruled_out =
                !selection.switches.is_empty() && errors.iter().any(|error| error.code() == "bad_switch");
            if is_ruled_out { compile(Selection::new(&selection.names)) } else { Err(errors) }
        })
    }
}
