//! When to give shortest paths up for another engine. Work is as the meter counts it.

/// The most passes over the arcs that the searches may have in hand. The easy units go first, and what they save must
/// not be spent on a tail of searches that each spread over the network.
const RESERVE: f64 = 16.0;

/// The passes that routing all the flow earns. The other engines need a few hundred, and the simplex is slowest on just
/// the networks where single searches are long.
const EARNED: f64 = 400.0;

/// Work that is earned in step with the flow that has been routed.
pub(super) struct Patience {
    /// The work at which to give up.
    limit: f64,
    reserve: f64,
    reward: f64,
    /// Exact, so that a huge amount does not round away the units after it.
    units_left: i128,
}

impl Patience {
    /// For `units` of excess and deficit. `pass` is the work of a pass over the arcs.
    pub(super) fn new(units: i128, pass: u64, work: u64) -> Self {
        let reserve = RESERVE * pass as f64;
        let reward = EARNED * pass as f64 / units.max(1) as f64;
        Patience { limit: work as f64 + reserve, reserve, reward, units_left: units }
    }

    pub(super) fn note_routed(&mut self, units: i128, work: u64) {
        self.units_left -= units;
        self.limit = (self.limit + self.reward * units as f64).min(work as f64 + self.reserve);
    }

    /// A search takes about a pass at most, so the last few units cost no more than a new start.
    pub(super) fn is_spent(&self, work: u64) -> bool {
        work as f64 > self.limit && self.units_left > EARNED as i128
    }
}

#[cfg(test)]
mod tests {
    use super::Patience;

    const PASS: u64 = 1_000_000;

    /// The passes after which it gives up, if it does. Each stretch has so many searches of so much work.
    fn gives_up_after(stretches: &[(usize, u64)]) -> Option<u64> {
        let searches = || stretches.iter().flat_map(|&(count, work)| std::iter::repeat_n(work, count));
        let (mut patience, mut work) = (Patience::new(searches().count() as i128, PASS, 0), 0);
        for search in searches() {
            if patience.is_spent(work) {
                return Some(work / PASS);
            }
            work += search;
            patience.note_routed(1, work);
        }
        None
    }

    #[test]
    fn steady_progress_may_take_hundreds_of_passes() {
        assert_eq!(gives_up_after(&[(3000, PASS / 10)]), None);
    }

    #[test]
    fn an_easy_start_does_not_pay_for_a_long_dear_tail() {
        assert!(gives_up_after(&[(95_000, 10), (5000, PASS / 5)]).is_some_and(|passes| passes < 20));
    }

    #[test]
    fn a_huge_first_amount_does_not_hide_the_tail() {
        let mut patience = Patience::new((1 << 100) + 5000, PASS, 0);
        patience.note_routed(1 << 100, 0);
        assert!(patience.is_spent(20 * PASS));
    }

    #[test]
    fn a_short_dear_tail_is_finished() {
        assert_eq!(gives_up_after(&[(95_000, 10), (100, PASS)]), None);
    }
}
