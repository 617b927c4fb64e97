//! Uses every public item of this release. Written by `tests/releases/add`: never edit it.

#![allow(dead_code, deprecated, non_snake_case, clippy::all, reason = "it only has to compile")]

mod Combat {
    fn call_fight<'it>(
        it: &'it rankfile::Combat,
        options: &rankfile::Options,
    ) -> Result<rankfile::results::Fight, rankfile::Diagnostics> {
        <rankfile::Combat>::fight(it, options)
    }
    fn call_odds<'it>(
        it: &'it rankfile::Combat,
        options: &rankfile::Options,
    ) -> Result<rankfile::results::Odds, rankfile::Diagnostics> {
        <rankfile::Combat>::odds(it, options)
    }
    fn call_resolve<'it>(
        it: &'it rankfile::Combat,
        options: &rankfile::Options,
    ) -> Result<rankfile::results::Resolution, rankfile::Diagnostics> {
        <rankfile::Combat>::resolve(it, options)
    }
    fn call_scorer<'it>(
        it: &'it rankfile::Combat,
        open: &[(&str, &str)],
    ) -> Result<rankfile::Scorer<'it>, rankfile::Diagnostics> {
        <rankfile::Combat>::scorer(it, open)
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + Clone
                + std::fmt::Debug,
        >() {
        }
        implements::<rankfile::Combat>()
    };
}

mod CombatFile {
    fn call_read(source: &rankfile::Source) -> Result<rankfile::CombatFile, rankfile::Diagnostics> {
        <rankfile::CombatFile>::read(source)
    }
    fn call_rules<'it>(it: &'it rankfile::CombatFile) -> impl Iterator<Item = &'it str> {
        <rankfile::CombatFile>::rules(it)
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + Clone
                + std::fmt::Debug,
        >() {
        }
        implements::<rankfile::CombatFile>()
    };
}

mod Diagnostic {
    fn call_severity<'it>(it: &'it rankfile::Diagnostic) -> rankfile::Severity {
        <rankfile::Diagnostic>::severity(it)
    }
    fn call_code<'it>(it: &'it rankfile::Diagnostic) -> &'static str {
        <rankfile::Diagnostic>::code(it)
    }
    fn call_message<'it>(it: &'it rankfile::Diagnostic) -> &'it str {
        <rankfile::Diagnostic>::message(it)
    }
    fn call_advice<'it>(it: &'it rankfile::Diagnostic) -> Option<&'it str> {
        <rankfile::Diagnostic>::advice(it)
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + serde::Serialize
                + Clone
                + std::fmt::Debug
                + PartialEq,
        >() {
        }
        implements::<rankfile::Diagnostic>()
    };
}

mod Diagnostics {
    fn call_render<'it>(it: &'it rankfile::Diagnostics, width: usize, colour: bool) -> String {
        <rankfile::Diagnostics>::render(it, width, colour)
    }
    fn call_has_errors<'it>(it: &'it rankfile::Diagnostics) -> bool {
        <rankfile::Diagnostics>::has_errors(it)
    }
    fn call_is_empty<'it>(it: &'it rankfile::Diagnostics) -> bool {
        <rankfile::Diagnostics>::is_empty(it)
    }
    fn call_iter<'it>(it: &'it rankfile::Diagnostics) -> impl Iterator<Item = &'it rankfile::Diagnostic> {
        <rankfile::Diagnostics>::iter(it)
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + serde::Serialize
                + std::fmt::Display
                + std::fmt::Debug
                + Clone
                + Default
                + PartialEq
                + From<rankfile::Diagnostic>
                + std::error::Error,
        >() {
        }
        implements::<rankfile::Diagnostics>()
    };
}

mod Loader {
    struct Required;
    impl rankfile::Loader for Required {
        fn load(self: &Required, _: &str, _: Option<&rankfile::Source>) -> Result<rankfile::Source, String> {
            unreachable!()
        }
    }
    struct Overridden;
    impl rankfile::Loader for Overridden {
        fn load(
            self: &Overridden,
            _: &str,
            _: Option<&rankfile::Source>,
        ) -> Result<rankfile::Source, String> {
            unreachable!()
        }
        fn shipped(self: &Overridden, _: &str) -> Option<rankfile::Source> {
            unreachable!()
        }
        fn fetched(
            self: &Overridden,
            _: &str,
            _: &str,
            _: &rankfile::Source,
            _: &rankfile::Source,
        ) -> Result<Vec<rankfile::Source>, String> {
            unreachable!()
        }
    }
    fn as_object(_: &dyn rankfile::Loader) {}
    const _: fn() = || {
        fn implements<T: rankfile::Loader>() {}
        implements::<Vec<rankfile::Source>>()
    };
}

mod Options {
    fn field_rounds(it: rankfile::Options) -> rankfile::Rounds {
        it.rounds
    }
    fn field_seed(it: rankfile::Options) -> u64 {
        it.seed
    }
    fn field_explain(it: rankfile::Options) -> bool {
        it.explain
    }
    fn field_ask(it: rankfile::Options) -> Vec<String> {
        it.ask
    }
    fn field_effort(it: rankfile::Options) -> u32 {
        it.effort
    }
    fn field_progress(it: rankfile::Options) -> Option<std::sync::Arc<dyn Fn(f64) + Send + Sync>> {
        it.progress
    }
    const _: fn() = || {
        fn implements<T: Send + Sync + Unpin + Clone + Default>() {}
        implements::<rankfile::Options>()
    };
}

mod Rounds {
    fn build_AtMost(field_0: u32) -> rankfile::Rounds {
        rankfile::Rounds::AtMost { 0: field_0 }
    }
    fn build_Finish() -> rankfile::Rounds {
        rankfile::Rounds::Finish {}
    }
    fn variants(it: rankfile::Rounds) {
        match it {
            rankfile::Rounds::AtMost { 0: field_0, .. } => {
                let _: u32 = field_0;
            }
            rankfile::Rounds::Finish { .. } => {}
            _ => {}
        }
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + Clone
                + Copy
                + std::fmt::Debug
                + PartialEq
                + Eq,
        >() {
        }
        implements::<rankfile::Rounds>()
    };
}

mod Rules {
    fn call_combat<'it>(
        it: &'it rankfile::Rules,
        file: &rankfile::CombatFile,
    ) -> Result<rankfile::Combat, rankfile::Diagnostics> {
        <rankfile::Rules>::combat(it, file)
    }
    fn call_shipped(name: &str) -> Result<rankfile::Rules, rankfile::Diagnostics> {
        <rankfile::Rules>::shipped(name)
    }
    fn call_load(
        selection: &rankfile::Selection,
        loader: &dyn rankfile::Loader,
    ) -> Result<rankfile::Rules, rankfile::Diagnostics> {
        <rankfile::Rules>::load(selection, loader)
    }
    fn call_warnings<'it>(it: &'it rankfile::Rules) -> &'it rankfile::Diagnostics {
        <rankfile::Rules>::warnings(it)
    }
    fn call_identity<'it>(it: &'it rankfile::Rules) -> rankfile::results::Identity {
        <rankfile::Rules>::identity(it)
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + Clone
                + std::fmt::Debug,
        >() {
        }
        implements::<rankfile::Rules>()
    };
}

mod Scorer {
    fn call_score<'it>(
        it: &'it mut rankfile::Scorer<'static>,
        values: &[i64],
    ) -> Result<[i64; 2], rankfile::Diagnostics> {
        <rankfile::Scorer<'static>>::score(it, values)
    }
    const _: fn() = || {
        fn implements<T: Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
        implements::<rankfile::Scorer<'static>>()
    };
}

mod Selection {
    fn call_new(rulesets: impl IntoIterator<Item = impl Into<String>>) -> rankfile::Selection {
        <rankfile::Selection>::new(rulesets)
    }
    fn call_with(it: rankfile::Selection, group: &str) -> rankfile::Selection {
        <rankfile::Selection>::with(it, group)
    }
    fn call_without(it: rankfile::Selection, group: &str) -> rankfile::Selection {
        <rankfile::Selection>::without(it, group)
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + Clone
                + std::fmt::Debug
                + Default
                + PartialEq,
        >() {
        }
        implements::<rankfile::Selection>()
    };
}

mod Severity {
    fn build_Error() -> rankfile::Severity {
        rankfile::Severity::Error {}
    }
    fn build_Warning() -> rankfile::Severity {
        rankfile::Severity::Warning {}
    }
    fn variants(it: rankfile::Severity) {
        match it {
            rankfile::Severity::Error { .. } => {}
            rankfile::Severity::Warning { .. } => {}
        }
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + Clone
                + Copy
                + std::fmt::Debug
                + PartialEq
                + Eq,
        >() {
        }
        implements::<rankfile::Severity>()
    };
}

mod Source {
    fn call_new(name: impl Into<String>, text: impl Into<String>) -> rankfile::Source {
        <rankfile::Source>::new(name, text)
    }
    fn call_from_bytes(
        name: impl Into<String>,
        bytes: &[u8],
    ) -> Result<rankfile::Source, rankfile::Diagnostics> {
        <rankfile::Source>::from_bytes(name, bytes)
    }
    fn call_name<'it>(it: &'it rankfile::Source) -> &'it str {
        <rankfile::Source>::name(it)
    }
    fn call_text<'it>(it: &'it rankfile::Source) -> &'it str {
        <rankfile::Source>::text(it)
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + Clone
                + PartialEq
                + std::fmt::Debug,
        >() {
        }
        implements::<rankfile::Source>()
    };
}

mod results_Answer {
    fn field_ask(it: rankfile::results::Answer) -> String {
        it.ask
    }
    fn field_values(it: rankfile::results::Answer) -> Vec<rankfile::results::Chance<serde_json::Value>> {
        it.values
    }
    fn field_average(it: rankfile::results::Answer) -> Option<f64> {
        it.average
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + schemars::JsonSchema
                + Clone
                + std::fmt::Debug
                + serde::Serialize,
        >() {
        }
        implements::<rankfile::results::Answer>()
    };
}

mod results_Chance {
    fn field_value(it: rankfile::results::Chance<i64>) -> i64 {
        it.value
    }
    fn field_chance(it: rankfile::results::Chance<i64>) -> f64 {
        it.chance
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + schemars::JsonSchema
                + Clone
                + std::fmt::Debug
                + serde::Serialize,
        >() {
        }
        implements::<rankfile::results::Chance<i64>>()
    };
}

mod results_Change {
    fn field_kind(it: rankfile::results::Change) -> String {
        it.kind
    }
    fn field_name(it: rankfile::results::Change) -> String {
        it.name
    }
    fn field_title(it: rankfile::results::Change) -> String {
        it.title
    }
    fn field_source(it: rankfile::results::Change) -> Option<String> {
        it.source
    }
    fn field_place(it: rankfile::results::Change) -> String {
        it.place
    }
    fn field_points_without(it: rankfile::results::Change) -> i64 {
        it.points_without
    }
    fn field_added(it: rankfile::results::Change) -> bool {
        it.added
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + schemars::JsonSchema
                + Clone
                + std::fmt::Debug
                + serde::Serialize,
        >() {
        }
        implements::<rankfile::results::Change>()
    };
}

mod results_Engagement {
    fn field_unit(it: rankfile::results::Engagement) -> String {
        it.unit
    }
    fn field_attacks(it: rankfile::results::Engagement) -> String {
        it.attacks
    }
    fn field_arc(it: rankfile::results::Engagement) -> String {
        it.arc
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + schemars::JsonSchema
                + Clone
                + std::fmt::Debug
                + serde::Serialize,
        >() {
        }
        implements::<rankfile::results::Engagement>()
    };
}

mod results_Event {
    fn field_text(it: rankfile::results::Event) -> String {
        it.text
    }
    fn field_dice(it: rankfile::results::Event) -> Vec<String> {
        it.dice
    }
    fn field_successes(it: rankfile::results::Event) -> Option<usize> {
        it.successes
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + schemars::JsonSchema
                + Clone
                + std::fmt::Debug
                + serde::Serialize,
        >() {
        }
        implements::<rankfile::results::Event>()
    };
}

mod results_FORMAT {
    const _: u32 = rankfile::results::FORMAT;
}

mod results_Fates {
    fn field_chances(
        it: rankfile::results::Fates,
    ) -> indexmap::IndexMap<String, indexmap::IndexMap<String, f64>> {
        it.chances
    }
    fn field_averages(
        it: rankfile::results::Fates,
    ) -> indexmap::IndexMap<String, indexmap::IndexMap<String, f64>> {
        it.averages
    }
    fn field_titles(it: rankfile::results::Fates) -> indexmap::IndexMap<String, String> {
        it.titles
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + schemars::JsonSchema
                + Clone
                + std::fmt::Debug
                + Default
                + serde::Serialize,
        >() {
        }
        implements::<rankfile::results::Fates>()
    };
}

mod results_Fight {
    fn field_heading(it: rankfile::results::Fight) -> rankfile::results::Heading {
        it.heading
    }
    fn field_seed(it: rankfile::results::Fight) -> u64 {
        it.seed
    }
    fn field_rounds(it: rankfile::results::Fight) -> Vec<rankfile::results::Round> {
        it.rounds
    }
    fn field_over(it: rankfile::results::Fight) -> bool {
        it.over
    }
    fn call_render<'it>(it: &'it rankfile::results::Fight, width: usize, colour: bool) -> String {
        <rankfile::results::Fight>::render(it, width, colour)
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + schemars::JsonSchema
                + Clone
                + std::fmt::Debug
                + serde::Serialize
                + std::fmt::Display,
        >() {
        }
        implements::<rankfile::results::Fight>()
    };
}

mod results_Heading {
    fn field_format(it: rankfile::results::Heading) -> u32 {
        it.format
    }
    fn field_title(it: rankfile::results::Heading) -> Option<String> {
        it.title
    }
    fn field_rules(it: rankfile::results::Heading) -> rankfile::results::Identity {
        it.rules
    }
    fn field_engagements(it: rankfile::results::Heading) -> Vec<rankfile::results::Engagement> {
        it.engagements
    }
    fn field_bystanders(it: rankfile::results::Heading) -> Vec<String> {
        it.bystanders
    }
    fn field_warnings(it: rankfile::results::Heading) -> rankfile::Diagnostics {
        it.warnings
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + schemars::JsonSchema
                + Clone
                + std::fmt::Debug
                + serde::Serialize,
        >() {
        }
        implements::<rankfile::results::Heading>()
    };
}

mod results_Identity {
    fn field_name(it: rankfile::results::Identity) -> String {
        it.name
    }
    fn field_version(it: rankfile::results::Identity) -> Option<String> {
        it.version
    }
    fn field_fingerprint(it: rankfile::results::Identity) -> String {
        it.fingerprint
    }
    fn field_default(it: rankfile::results::Identity) -> bool {
        it.default
    }
    fn field_with(it: rankfile::results::Identity) -> Vec<String> {
        it.with
    }
    fn field_without(it: rankfile::results::Identity) -> Vec<String> {
        it.without
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + schemars::JsonSchema
                + Clone
                + std::fmt::Debug
                + serde::Serialize,
        >() {
        }
        implements::<rankfile::results::Identity>()
    };
}

mod results_Line {
    fn field_bonus(it: rankfile::results::Line) -> String {
        it.bonus
    }
    fn field_title(it: rankfile::results::Line) -> String {
        it.title
    }
    fn field_points(it: rankfile::results::Line) -> i64 {
        it.points
    }
    fn field_source(it: rankfile::results::Line) -> Option<String> {
        it.source
    }
    fn field_place(it: rankfile::results::Line) -> String {
        it.place
    }
    fn field_units(it: rankfile::results::Line) -> Vec<String> {
        it.units
    }
    fn field_reasons(it: rankfile::results::Line) -> Vec<rankfile::results::Reason> {
        it.reasons
    }
    fn field_changed_by(it: rankfile::results::Line) -> Vec<rankfile::results::Change> {
        it.changed_by
    }
    fn field_explanation(it: rankfile::results::Line) -> Vec<rankfile::results::Working> {
        it.explanation
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + schemars::JsonSchema
                + Clone
                + std::fmt::Debug
                + serde::Serialize,
        >() {
        }
        implements::<rankfile::results::Line>()
    };
}

mod results_Method {
    fn build_Exact() -> rankfile::results::Method {
        rankfile::results::Method::Exact {}
    }
    fn variants(it: rankfile::results::Method) {
        match it {
            rankfile::results::Method::Exact { .. } => {}
            rankfile::results::Method::Sampled { trials: field_trials, error: field_error, .. } => {
                let _: u64 = field_trials;
                let _: f64 = field_error;
            }
            _ => {}
        }
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + schemars::JsonSchema
                + Clone
                + Copy
                + std::fmt::Debug
                + PartialEq
                + serde::Serialize,
        >() {
        }
        implements::<rankfile::results::Method>()
    };
}

mod results_Need {
    fn field_step(it: rankfile::results::Need) -> String {
        it.step
    }
    fn field_unit(it: rankfile::results::Need) -> Option<String> {
        it.unit
    }
    fn field_owner(it: rankfile::results::Need) -> Option<String> {
        it.owner
    }
    fn field_key(it: rankfile::results::Need) -> String {
        it.key
    }
    fn field_title(it: rankfile::results::Need) -> String {
        it.title
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + schemars::JsonSchema
                + Clone
                + std::fmt::Debug
                + PartialEq
                + serde::Serialize,
        >() {
        }
        implements::<rankfile::results::Need>()
    };
}

mod results_Odds {
    fn field_heading(it: rankfile::results::Odds) -> rankfile::results::Heading {
        it.heading
    }
    fn field_method(it: rankfile::results::Odds) -> rankfile::results::Method {
        it.method
    }
    fn field_rounds(it: rankfile::results::Odds) -> Option<u32> {
        it.rounds
    }
    fn field_wins(it: rankfile::results::Odds) -> indexmap::IndexMap<String, f64> {
        it.wins
    }
    fn field_draw(it: rankfile::results::Odds) -> f64 {
        it.draw
    }
    fn field_margins(
        it: rankfile::results::Odds,
    ) -> indexmap::IndexMap<String, Vec<rankfile::results::Chance<i64>>> {
        it.margins
    }
    fn field_scores(it: rankfile::results::Odds) -> indexmap::IndexMap<String, f64> {
        it.scores
    }
    fn field_fates(it: rankfile::results::Odds) -> rankfile::results::Fates {
        it.fates
    }
    fn field_undecided(it: rankfile::results::Odds) -> f64 {
        it.undecided
    }
    fn field_average_rounds(it: rankfile::results::Odds) -> f64 {
        it.average_rounds
    }
    fn field_answers(it: rankfile::results::Odds) -> Vec<rankfile::results::Answer> {
        it.answers
    }
    fn call_render<'it>(it: &'it rankfile::results::Odds, width: usize, colour: bool) -> String {
        <rankfile::results::Odds>::render(it, width, colour)
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + schemars::JsonSchema
                + Clone
                + std::fmt::Debug
                + serde::Serialize
                + std::fmt::Display,
        >() {
        }
        implements::<rankfile::results::Odds>()
    };
}

mod results_Reason {
    fn field_text(it: rankfile::results::Reason) -> String {
        it.text
    }
    fn field_unit(it: rankfile::results::Reason) -> Option<String> {
        it.unit
    }
    fn field_denied(it: rankfile::results::Reason) -> bool {
        it.denied
    }
    fn field_place(it: rankfile::results::Reason) -> String {
        it.place
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + schemars::JsonSchema
                + Clone
                + std::fmt::Debug
                + serde::Serialize,
        >() {
        }
        implements::<rankfile::results::Reason>()
    };
}

mod results_Resolution {
    fn field_heading(it: rankfile::results::Resolution) -> rankfile::results::Heading {
        it.heading
    }
    fn field_sheet(it: rankfile::results::Resolution) -> rankfile::results::Sheet {
        it.sheet
    }
    fn field_steps(it: rankfile::results::Resolution) -> Vec<rankfile::results::Step> {
        it.steps
    }
    fn field_method(it: rankfile::results::Resolution) -> rankfile::results::Method {
        it.method
    }
    fn field_fates(it: rankfile::results::Resolution) -> rankfile::results::Fates {
        it.fates
    }
    fn field_needs(it: rankfile::results::Resolution) -> Vec<rankfile::results::Need> {
        it.needs
    }
    fn call_render<'it>(it: &'it rankfile::results::Resolution, width: usize, colour: bool) -> String {
        <rankfile::results::Resolution>::render(it, width, colour)
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + schemars::JsonSchema
                + Clone
                + std::fmt::Debug
                + serde::Serialize
                + std::fmt::Display,
        >() {
        }
        implements::<rankfile::results::Resolution>()
    };
}

mod results_Round {
    fn field_steps(it: rankfile::results::Round) -> Vec<rankfile::results::Step> {
        it.steps
    }
    fn field_sheet(it: rankfile::results::Round) -> rankfile::results::Sheet {
        it.sheet
    }
    fn field_fates(it: rankfile::results::Round) -> rankfile::results::Fates {
        it.fates
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + schemars::JsonSchema
                + Clone
                + std::fmt::Debug
                + serde::Serialize,
        >() {
        }
        implements::<rankfile::results::Round>()
    };
}

mod results_Sheet {
    fn field_sides(it: rankfile::results::Sheet) -> Vec<rankfile::results::Side> {
        it.sides
    }
    fn field_winner(it: rankfile::results::Sheet) -> Option<String> {
        it.winner
    }
    fn field_margin(it: rankfile::results::Sheet) -> i64 {
        it.margin
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + schemars::JsonSchema
                + Clone
                + std::fmt::Debug
                + serde::Serialize,
        >() {
        }
        implements::<rankfile::results::Sheet>()
    };
}

mod results_Side {
    fn field_name(it: rankfile::results::Side) -> String {
        it.name
    }
    fn field_score(it: rankfile::results::Side) -> i64 {
        it.score
    }
    fn field_lines(it: rankfile::results::Side) -> Vec<rankfile::results::Line> {
        it.lines
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + schemars::JsonSchema
                + Clone
                + std::fmt::Debug
                + serde::Serialize,
        >() {
        }
        implements::<rankfile::results::Side>()
    };
}

mod results_Step {
    fn field_step(it: rankfile::results::Step) -> String {
        it.step
    }
    fn field_title(it: rankfile::results::Step) -> String {
        it.title
    }
    fn field_events(it: rankfile::results::Step) -> Vec<rankfile::results::Event> {
        it.events
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + schemars::JsonSchema
                + Clone
                + std::fmt::Debug
                + serde::Serialize,
        >() {
        }
        implements::<rankfile::results::Step>()
    };
}

mod results_Working {
    fn field_depth(it: rankfile::results::Working) -> usize {
        it.depth
    }
    fn field_text(it: rankfile::results::Working) -> String {
        it.text
    }
    fn field_result(it: rankfile::results::Working) -> String {
        it.result
    }
    fn field_place(it: rankfile::results::Working) -> Option<String> {
        it.place
    }
    const _: fn() = || {
        fn implements<
            T: Send
                + Sync
                + Unpin
                + std::panic::UnwindSafe
                + std::panic::RefUnwindSafe
                + schemars::JsonSchema
                + Clone
                + std::fmt::Debug
                + serde::Serialize,
        >() {
        }
        implements::<rankfile::results::Working>()
    };
}
