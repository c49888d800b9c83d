//! One player's result, with all that their own report shows beyond the assessment.

use serde::Serialize;

use crate::analysis::{Analysed, Rules, Side};
use crate::assess::review::Review;
use crate::assess::{Assessment, OtherEngine, Sensitivity};
use crate::fit::{Fit, track_record::TrackRecord};
use crate::games::case_file::CaseFile;
use crate::games::correction::Stamp;
use crate::games::{Game, Rounds};
use crate::problem::Problem;

/// One player's result.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Assessed {
    /// The figures, and every warning that concerns this player.
    #[serde(flatten)]
    pub assessment: Assessment,
    /// How firm the overall z is, if that was asked for and there is one.
    #[serde(rename = "scrutiny", skip_serializing_if = "Option::is_none")]
    pub sensitivity: Option<Sensitivity>,
    /// The rules by which turns counted.
    #[serde(skip)]
    pub rules: Rules,
    /// Empty unless the sensitivity was asked for.
    #[serde(skip)]
    pub(crate) details: Details,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Details {
    /// Each game, move by move.
    pub reviews: Vec<Review>,
    /// What the fit's validation saw.
    pub record: Option<TrackRecord>,
    /// If this is a deeper check: the result of the first analysis.
    pub first: Option<Box<Assessment>>,
    /// Whether a deeper check has begun, and has not ended.
    pub awaits_deeper: bool,
    pub complaints: Complaints,
}

/// What the officer has said of one player.
#[derive(Clone, Debug, Default)]
pub(crate) struct Complaints {
    /// The ids of the games that were complained of, and the rounds.
    pub games: Vec<String>,
    pub rounds: Option<Rounds>,
    /// When the games were last marked.
    pub marked: Option<Stamp>,
    pub opinion: Option<String>,
    /// The case files that all this is from.
    pub cases: Vec<CaseFile>,
}

impl Complaints {
    /// What the `cases` say of the player with this index.
    pub fn of(cases: &[CaseFile], games: &Analysed, player: Option<usize>) -> Complaints {
        let Some(player) = player.filter(|_| !cases.is_empty()) else { return Complaints::default() };
        let (players, all) = (games.corpus().players(), Vec::from_iter(games.corpus().games()));
        let own =
            Vec::from_iter(cases.iter().filter(|case| case.is_of(&players.all()[player], &players, &all)));
        let opinions = Vec::from_iter(own.iter().filter_map(|case| case.opinion.as_deref()));
        Complaints {
            games: own.iter().flat_map(|case| case.complained_among(&all)).collect(),
            rounds: None,
            marked: own.iter().filter_map(|case| case.marked).max_by_key(|stamp| stamp.at),
            opinion: (!opinions.is_empty()).then(|| opinions.join("\n\n")),
            cases: own.into_iter().cloned().collect(),
        }
    }

    /// Adds the games of these rounds, which must pick some of the player's `sides`, all of one event.
    pub fn with_rounds(self, rounds: Option<Rounds>, sides: &[Side]) -> Result<Complaints, Problem> {
        let Some(own) = &rounds else { return Ok(self) };
        let meant = Vec::from_iter(sides.iter().filter(|side| own.has(&side.game) == Some(true)));
        match meant.first() {
            None => Err(Problem::bad_request("the player has no game in the rounds that were complained of")),
            Some(first) if meant.iter().any(|side| side.game.event() != first.game.event()) => {
                Err(Problem::bad_request(
                    "several of the player's events have the rounds that were complained of; mark the games in the application",
                ))
            }
            Some(_) => Ok(Complaints { rounds, ..self }),
        }
    }

    pub fn has(&self, game: &Game) -> bool {
        game.listings.iter().any(|id| self.games.contains(id))
            || self.rounds.as_ref().is_some_and(|rounds| rounds.has(game) == Some(true))
    }
}

impl Assessed {
    /// Adds what a report shows beyond the assessment of these `sides`.
    pub(super) fn in_detail(
        assessment: Assessment,
        (games, sides): (&Analysed, &[Side]),
        (fit, rules): (Option<&Fit>, Rules),
        complaints: Complaints,
    ) -> Assessed {
        let scrutinise = |fit| {
            Sensitivity::of(fit, &Vec::from_iter(sides), &assessment, &|side| complaints.has(&side.game))
        };
        let (sensitivity, reviews) = rayon::join(
            || fit.filter(|_| assessment.z.is_some()).map(scrutinise),
            || Review::of_all(games, sides, &assessment, fit),
        );
        let record = fit.and_then(|fit| fit.validation.clone());
        Assessed {
            assessment,
            sensitivity,
            rules,
            details: Details { reviews, record, complaints, ..Details::default() },
        }
    }

    /// Adds the same player's result under another engine.
    pub(crate) fn set_beside(&mut self, other: Option<OtherEngine>) {
        self.sensitivity.iter_mut().for_each(|own| own.other_engine.clone_from(&other));
    }
}
