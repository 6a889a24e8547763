//! Small cases filled with special values.

use std::time::Duration;

use super::{Phase, large, rare};
use crate::engine::Session;
use crate::engine::rare::{Rules, SpecialValues};
use crate::model::{PhaseName, Result};

pub(super) const PHASE: Phase = Phase {
    name: PhaseName::Special,
    share: |problem| large::share(problem, 2500, 5000),
    obstacle: rare::obstacle,
    run,
    summary: |session, tally| rare::unless_untaped(session, tally.run.in_words(session.format())),
};

const SERIES: u64 = 3;

fn run(session: &mut Session, until: Duration) -> Result<()> {
    if !session.rare.has_started(PHASE.name) {
        let rules = Rules {
            reruns: false,
            ..session.rare_rules()
        };
        session.start_exploring(SpecialValues::default(), rules, SERIES);
    }
    session.explore(until.saturating_sub(session.clock()))
}
