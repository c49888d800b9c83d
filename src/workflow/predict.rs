//! Each legal move's probability in one position, with the reasons for it.

use serde::Serialize;
use shakmaty::Position;

use super::error::require;
use super::expectation::Expected;
use super::job::{Job, runs};
use super::{EngineSettings, Expectation};
use crate::analysis::Situation;
use crate::fit::catalogue::CLASSICAL_FIDE;
use crate::games::{Game, Tags, notation, start};
use crate::model::choice::Reasons;
use crate::problem::{Kind, Problem};
use crate::rating::ModelRating;

/// Says how likely each legal move is in one position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Predict {
    /// A position as FEN, or `startpos`.
    pub fen: String,
    /// Moves that are played from there first, such as `e4 e5 Nf3`. The last moves sharpen the prediction.
    pub moves: String,
    /// That of the player to move. Stated parameters need none.
    pub rating: Option<u16>,
    /// What to expect of a player.
    pub expectation: Expectation,
    /// The engine.
    pub engine: EngineSettings,
}

runs!(Predict => Prediction);

impl Predict {
    /// A prediction for a player of this rating.
    pub fn new(fen: impl Into<String>, rating: u16) -> Predict {
        let (moves, expectation, engine) = Default::default();
        Predict { fen: fen.into(), moves, rating: Some(rating), expectation, engine }
    }

    fn game(&self) -> Result<Game, String> {
        let start = if self.fen == "startpos" {
            Ok(shakmaty::Chess::default())
        } else {
            start::from_fen(&self.fen, false)
        };
        let mut game = Game::new(Tags::default(), start.map_err(|error| error.to_string())?, Vec::new());
        let mut position = game.start.clone();
        for word in notation::typed_moves(&self.moves) {
            let played = notation::parse_move(&position, word)
                .map_err(|error| format!("among the moves, \"{word}\" {error}"))?;
            position.play_unchecked(played);
            game.moves.push(played);
        }
        Ok(game)
    }

    fn work(self, job: &Job) -> anyhow::Result<Prediction> {
        let game = self.game().map_err(Problem::bad_request)?;
        require(
            self.rating.is_some() || matches!(self.expectation, Expectation::Stated { .. }),
            "give the player's rating",
        )?;
        self.expectation.check()?;
        let mut analyzer = self.engine.needing(self.expectation.clone()).analyzer(None, job)?;
        let situation = analyzer.situation(&game)?;
        let expected =
            self.expectation.resolve(analyzer.judge(), CLASSICAL_FIDE)?.for_judge(analyzer.judge())?;
        let prediction = Prediction::new(&expected, &situation, self.rating);
        job.report(prediction.warnings.clone());
        Ok(prediction)
    }
}

/// Each legal move's probability.
#[derive(Debug, Serialize)]
pub struct Prediction {
    rating: Option<u16>,
    fit: Option<String>,
    /// Likeliest first.
    pub moves: Vec<PredictedMove>,
    warnings: Vec<Problem>,
}

/// One legal move.
#[derive(Debug, Serialize)]
pub struct PredictedMove {
    /// In UCI notation.
    #[serde(rename = "move")]
    pub uci: String,
    /// In standard algebraic notation.
    pub san: String,
    /// Its chance of being played.
    pub probability: f64,
    /// In centipawns for the side to move.
    pub value: i16,
    engine_rank: usize,
    /// Each reason's part in the log-odds against the average candidate.
    pub(crate) reasons: Reasons,
}

impl Prediction {
    fn new(expected: &Expected, situation: &Situation, rating: Option<u16>) -> Prediction {
        let (predictor, fit) = (expected.predictor(), expected.fit());
        let asked = f64::from(rating.unwrap_or_default());
        let elo = fit.map_or(asked, |fit| asked.clamp(fit.ratings[0], fit.ratings[1]));
        let p = predictor.predict(situation, ModelRating(elo));
        let reasons = predictor.model.reasons(situation, &p, ModelRating(elo));
        let candidate = |(index, (uci, san)): (usize, (String, String))| PredictedMove {
            uci,
            san,
            probability: p[index],
            value: situation.spread().values()[index],
            engine_rank: index + 1,
            reasons: reasons.as_ref().map(|reasons| reasons[index].clone()).unwrap_or_default(),
        };
        let mut moves: Vec<PredictedMove> =
            situation.uci().into_iter().zip(situation.san()).enumerate().map(candidate).collect();
        moves.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        let warnings = fit.into_iter().flat_map(|fit| {
            let (first, decided) =
                (fit.rules.first_move, situation.spread().best().unsigned_abs() > fit.rules.max_advantage);
            let outside =
                format!("the rating {asked} is outside the fit, so this is the prediction for {elo}");
            let early = format!("the fit knows no opening theory, and was made on moves from {first} on");
            [
                (elo != asked, Kind::NearestRating, outside),
                (situation.move_number() < first, Kind::Opening, early),
                (decided, Kind::Decided, "the fit was not made on positions as one-sided as this".to_owned()),
            ]
        });
        Prediction {
            rating: rating.map(|_| elo as u16),
            fit: fit.map(|fit| fit.name.clone()),
            moves,
            warnings: warnings
                .filter_map(|(holds, kind, message)| holds.then(|| Problem::new(kind, message)))
                .collect(),
        }
    }
}
