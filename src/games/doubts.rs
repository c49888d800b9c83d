//! Warns where one person may have been taken for two, or two for one.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::name::Parts;
use super::{Player, Players};
use crate::parallel::Parallel;
use crate::problem::{Kind, Problem, Remedy, Subject, Who};

/// Within an event, each name is compared with this many predecessors in each of three sort orders. Comparing
/// all names that share a surname would take quadratic time.
const NEIGHBOURS: usize = 3;

/// An uncertain identity.
pub(crate) struct Doubt {
    /// The index of the player whom it concerns.
    pub player: usize,
    /// The index of another who may be the same person.
    pub may_be: Option<usize>,
    pub text: String,
}

impl Players {
    /// Warnings about uncertain identities: those that concern `player` or, for `None`, everyone's. In that
    /// case, similar names are compared only within an event.
    pub(crate) fn doubts(&self, player: Option<&Player>) -> Vec<Problem> {
        let all = self.all();
        let problem = |Doubt { player: one, may_be, text }| {
            let owner =
                all[one].disowned_id.and_then(|id| all.iter().position(|own| own.fide_id() == Some(id)));
            let concerned = [Some(one), may_be, all[one].namesake, owner].into_iter().flatten();
            let concerned = Subject::Players(concerned.map(|index| Who::of(&all[index])).collect());
            // A doubt about a player who is selected, or whose opponents are, bears on the whole selection.
            let subject = if player.is_some() { Subject::Everyone } else { concerned };
            Problem::new(Kind::Identity, text).with(Remedy::SettleNames).about(subject)
        };
        self.identity_doubts(player).into_iter().map(problem).collect()
    }

    /// The same, with the players' indices.
    pub(crate) fn identity_doubts(&self, player: Option<&Player>) -> Vec<Doubt> {
        let all = self.all();
        let parts: Vec<Parts> = all.iter().par_map(|one| Parts::of(one.name())).collect();
        let may_be_one = |&(a, b): &(usize, usize)| {
            let (one, other) = (&all[a], &all[b]);
            let have_met = || !one.events.is_disjoint(&other.events);
            let is_doubtful = match one.fide_id().zip(other.fide_id()) {
                Some(_) => one.name() == other.name() && have_met(),
                None => parts[a].is_compatible(&parts[b]) || parts[a].is_alike(&parts[b]) && have_met(),
            };
            is_doubtful
                && one.rounds.is_disjoint(&other.rounds)
                && one.namesake.is_none()
                && other.namesake.is_none()
        };
        let own = player.and_then(|player| all.iter().position(|one| std::ptr::eq(one, player)));
        let pairs: BTreeSet<(usize, usize)> = match own {
            Some(own) => (0..all.len())
                .filter(|&other| other != own)
                .map(|other| (own.min(other), own.max(other)))
                .filter(may_be_one)
                .collect(),
            None => neighbours(all, &parts)
                .into_iter()
                .par_map(|pair| Some(pair).filter(may_be_one))
                .flatten()
                .collect(),
        };
        let mut doubts = Vec::new();
        for (index, one) in all.iter().enumerate() {
            let is_own = own.is_none_or(|own| own == index);
            let mut doubt = |text| doubts.push(Doubt { player: index, may_be: None, text });
            if let Some(id) =
                one.disowned_id.filter(|&id| is_own || player.and_then(Player::fide_id) == Some(id))
            {
                doubt(format!(
                    "{one} has someone else's FIDE id, {id}, in a game, and is taken to be another player"
                ));
            }
            if let Some(first) = one.namesake.filter(|&first| is_own || own == Some(first)) {
                doubt(format!(
                    "{} and {one} sit at two boards in one round, so they are taken to be two players, and some games may be credited to the wrong one",
                    all[first]
                ));
            }
            if let Some(spelling) = one.stray_spelling.as_ref().filter(|_| is_own) {
                doubt(format!(
                    "{spelling} has the FIDE id of {one} in the same event, and is taken to be that player"
                ));
            }
        }
        doubts.extend(pairs.into_iter().map(|(a, b)| Doubt {
            player: b,
            may_be: Some(a),
            text: format!("{} and {} are taken to be two players", all[a], all[b]),
        }));
        doubts
    }
}

/// The pairs of players of one event whose names are close when sorted by surname, by given name,
/// or by their words in alphabetical order.
fn neighbours(all: &[Player], parts: &[Parts]) -> Vec<(usize, usize)> {
    let mut events: HashMap<u64, Vec<usize>> = HashMap::default();
    for (index, player) in all.iter().enumerate() {
        player.events.iter().for_each(|event| events.entry(*event).or_default().push(index));
    }
    let orders = |parts: &Parts| {
        let given = parts.words.iter().filter(|word| !parts.surname.contains(*word) || word.len() == 1);
        let given = given.map(String::as_str).collect::<Vec<_>>().join(" ");
        [format!("{} {given}", parts.surname), format!("{given} {}", parts.surname), parts.sorted().join(" ")]
    };
    let orders: Vec<[String; 3]> = parts.iter().par_map(orders).collect();
    let of_event = |(_, mut field): (u64, Vec<usize>)| {
        let mut pairs = Vec::new();
        for order in [0, 1, 2] {
            field.sort_by_key(|&index| &orders[index][order]);
            for (place, &one) in field.iter().enumerate() {
                pairs.extend(
                    field[place.saturating_sub(NEIGHBOURS)..place]
                        .iter()
                        .map(|&other| (one.min(other), one.max(other))),
                );
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    };
    events.into_iter().par_map(of_event).flatten().collect()
}
