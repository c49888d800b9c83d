//! A screened field together with its games, so that any player or game of it can be looked into.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::analysis::{Analysed, Rules, Side, problems};
use crate::assess::review::Review;
use crate::assess::{Assessment, OwnFits, Screening, by_player};
use crate::fit::Fit;
use crate::problem::{Subject, Who};
use crate::season::EventScores;
use crate::workflow::{Assessed, Complaints};

pub(crate) struct Standings {
    pub screening: Screening,
    pub games: Analysed,
    pub fit: Arc<Fit>,
    own_fits: OwnFits,
    rules: Rules,
    /// Each player's sides, without turns, by their index.
    sides: HashMap<Option<usize>, Vec<Side>>,
    pub(super) deeper: Option<Deeper>,
    /// The indices of the players whose deeper check has not ended.
    pub(super) awaiting: HashSet<usize>,
}

/// What the screening's deeper checks rest on.
pub(super) struct Deeper {
    pub games: Analysed,
    pub fit: Arc<Fit>,
    pub rules: Rules,
}

impl Standings {
    pub(super) fn new(
        screening: Screening,
        games: Analysed,
        fit: Arc<Fit>,
        own_fits: OwnFits,
        rules: Rules,
    ) -> Standings {
        let sides = by_player(games.sides_without_turns())
            .into_iter()
            .map(|sides| (sides[0].player_index, sides))
            .collect();
        Standings { screening, games, fit, own_fits, rules, sides, deeper: None, awaiting: HashSet::new() }
    }

    /// The first player for whom `is_meant` holds.
    pub fn player(&self, is_meant: impl Fn(&Assessment) -> bool) -> Option<&Assessment> {
        self.screening.players.iter().map(|player| &player.assessment).find(|player| is_meant(player))
    }

    /// The player with this name or FIDE id, as a user would type it.
    pub fn find(&self, query: &str) -> anyhow::Result<&Assessment> {
        let players = self.games.corpus().players();
        let seats = players.find(query)?.seats();
        let found =
            self.player(|player| self.sides_of(player).iter().any(|side| seats.contains(&side.index())));
        found.ok_or_else(|| anyhow::anyhow!("the moves of {query} are not among those that were screened"))
    }

    /// The sides of one of its players, without turns.
    pub fn sides_of(&self, player: &Assessment) -> &[Side] {
        &self.sides[&player.player_index]
    }

    /// The analysis that leads for a player, with their result in it: the deeper check, if they have had one.
    fn leading<'a>(&'a self, player: &'a Assessment) -> (&'a Assessment, &'a Analysed, &'a Fit, &'a Rules) {
        match self.screening.deeper_result(player).zip(self.deeper.as_ref()) {
            Some((again, Deeper { games, fit, rules })) => (again, games, fit, rules),
            None => {
                let own_fit = player.player_index.and_then(|index| self.own_fits.get(&index));
                (player, &self.games, own_fit.unwrap_or(&self.fit), &self.rules)
            }
        }
    }

    /// The players whose deeper check has not ended.
    pub fn due(&self) -> Vec<Who> {
        let all = self.screening.players.iter().map(|own| &own.assessment);
        let due = all.filter(|own| own.player_index.is_some_and(|index| self.awaiting.contains(&index)));
        due.map(Assessment::who).collect()
    }

    /// The fit of the deeper checks, if there are any.
    pub fn deeper_fit(&self) -> Option<&Fit> {
        self.deeper.as_ref().map(|deeper| &*deeper.fit)
    }

    /// Each player's scores, as a season's register takes them.
    pub fn scores(&self) -> EventScores {
        let players =
            self.screening.players.iter().map(|own| (&own.assessment, self.sides_of(&own.assessment)));
        EventScores::of(players, self.games.judge(), self.own_fits.is_empty().then_some(&self.fit))
    }

    /// One of its players, with all that their own report shows. All of that is from the analysis that leads.
    pub fn in_detail(&self, player: &Assessment, complaints: Complaints) -> Assessed {
        let (leading, games, fit, rules) = self.leading(player);
        let (sides, mut found) = (games.with_turns(self.sides_of(player), rules), leading.clone());
        let of_field = self
            .screening
            .warnings
            .iter()
            .filter(|own| own.subject == Subject::Everyone && !own.sums_up_input);
        found
            .warnings
            .extend(of_field.cloned().chain(problems::of_result(self.games.corpus(), player.player_index)));
        let mut found = Assessed::in_detail(found, (games, &sides), (Some(fit), rules.clone()), complaints);
        found.details.first = (!std::ptr::eq(leading, player)).then(|| player.clone().into());
        found.details.awaits_deeper = player.player_index.is_some_and(|index| self.awaiting.contains(&index));
        found
    }

    /// The player's opponent in the game with this index, if they are screened too.
    pub fn opponent(&self, player: &Assessment, game: usize) -> Option<&Assessment> {
        let is_in_game = |other: &Assessment| self.sides_of(other).iter().any(|side| side.game_index == game);
        self.player(|other| other.player_index != player.player_index && is_in_game(other))
    }

    /// One of a player's games, with the moves of both sides, each by the standard of their own rating.
    pub fn review(&self, player: &Assessment, game: usize) -> Option<Review> {
        let of = |player: &Assessment| {
            let (leading, games, fit, rules) = self.leading(player);
            let sides = games.with_turns(self.sides_of(player), rules);
            let side = sides.iter().find(|side| side.game_index == game)?;
            Some(Review::of(games, side, leading, Some(fit)))
        };
        let mut review = of(player)?;
        self.opponent(player, game).and_then(of).into_iter().for_each(|other| review.add(other));
        Some(review)
    }
}
