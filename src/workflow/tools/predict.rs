//! Each legal move's probability in one position, with the reasons for it.

use serde::Serialize;

use crate::analysis::Situation;
use crate::fit::catalogue::CLASSICAL_FIDE;
use crate::games::Game;
use crate::model::choice::Reasons;
use crate::problem::{Kind, Problem};
use crate::rating::ModelRating;
use crate::workflow::expectation::Expected;
use crate::workflow::{EngineSettings, Expectation, Job};

pub(crate) struct Predict {
    /// The position is the one after its last move.
    pub game: Game,
    /// Stated parameters need none.
    pub rating: Option<u16>,
    pub expectation: Expectation,
    pub engine: EngineSettings,
}

impl Predict {
    pub fn work(self, job: &Job) -> anyhow::Result<Prediction> {
        self.expectation.check()?;
        let mut analyzer = self.engine.needing(self.expectation.clone()).analyzer(None, job)?;
        let situation = analyzer.situation(&self.game)?;
        let expected =
            self.expectation.resolve(analyzer.judge(), CLASSICAL_FIDE)?.for_judge(analyzer.judge())?;
        let prediction = Prediction::new(&expected, &situation, self.rating);
        job.report(prediction.warnings.clone());
        Ok(prediction)
    }
}

#[derive(Serialize)]
pub(crate) struct Prediction {
    rating: Option<u16>,
    fit: Option<String>,
    /// Likeliest first.
    pub moves: Vec<PredictedMove>,
    warnings: Vec<Problem>,
}

#[derive(Serialize)]
pub(crate) struct PredictedMove {
    #[serde(rename = "move")]
    uci: String,
    pub san: String,
    pub probability: f64,
    /// In centipawns for the side to move.
    pub value: i16,
    engine_rank: usize,
    /// Each reason's part in the log-odds against the average candidate.
    pub reasons: Reasons,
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
