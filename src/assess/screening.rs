//! The result for a whole field: every player, ranked, beside what chance alone gives in a field of that size.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal};

use super::attention::{Attention, LARGE_FIELD};
use super::sections::{Division, is_field};
use super::{Assessment, FieldEffect};
use crate::analysis::Judge;
use crate::games::occasion::name_of_events;
use crate::problem::{Kind, Problem};
use crate::scoring::NOTABLE_Z;
use crate::stats::normal::{chance_of_any, sidak_z};

/// One player's assessment, set in their field.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ScreenedPlayer {
    /// The player's own result.
    #[serde(flatten)]
    pub assessment: Assessment,
    /// The z that is as rare for one player as this player's is for the highest of their section; at least 0.
    pub adjusted_z: Option<f64>,
    /// The name of their section, if there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    #[serde(skip)]
    pub(super) section_index: usize,
}

/// Players who are compared with each other: those of one event, or of several that have much the same players.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Section {
    /// Its name, if any of its events has one.
    pub name: Option<String>,
    /// Its events.
    pub events: Vec<String>,
    /// How many of its players have a z.
    pub field: usize,
    /// Whether they are a field. If these are a few players' own games, each is taken to have been picked from 200.
    pub is_field: bool,
    /// How many are above the screening's threshold.
    pub flags: usize,
    /// How many would be on average, if all were ordinary.
    pub flags_by_chance: f64,
    /// The chance that at least one would be.
    pub chance_of_a_flag: f64,
    /// The median of its players' field effects.
    pub field_effect: Option<FieldEffect>,
}

/// The highest players of a screening, assessed again under a deeper plan.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FollowUp {
    /// The engine and the deeper plan.
    pub judge: Judge,
    /// How to read their z, in words.
    pub note: &'static str,
    /// The players, in the screening's order.
    pub players: Vec<ScreenedPlayer>,
}

/// Every player of a field, ranked by overall z. It is no verdict on any of them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Screening {
    /// The events of the games.
    pub events: Vec<String>,
    /// The sections. Each is a field of its own, and the counts that follow are of all together.
    pub sections: Vec<Section>,
    /// How many players have a z.
    pub field: usize,
    /// The z above which a player counts among the `flags`.
    pub threshold: f64,
    /// How many players are above the threshold.
    pub flags: usize,
    /// How many would be on average, if all were ordinary.
    pub flags_by_chance: f64,
    /// The chance that at least one would be.
    pub chance_of_a_flag: f64,
    /// How many players have the warning [`Kind::FarBelow`].
    pub far_below: usize,
    /// The points that were added to the ratings: any that were stated, and the median of the players' field effects.
    pub offset: Option<f64>,
    /// The standard error of that field effect.
    pub offset_se: Option<f64>,
    /// Whether the expectations come from fits made on this field.
    pub calibrated_on_field: bool,
    /// The engine and plan.
    pub judge: Judge,
    /// What limits the whole result. Each player has further warnings of their own.
    pub warnings: Vec<Problem>,
    /// The players, with the highest z first and those without one last.
    pub players: Vec<ScreenedPlayer>,
    /// The deeper look at the highest players, if one was asked for and could be made.
    pub follow_up: Option<FollowUp>,
}

/// A section, with its players in the screening's order.
#[derive(Clone, Copy)]
pub(crate) struct Peers<'a> {
    pub section: &'a Section,
    pub screening: &'a Screening,
    index: usize,
}

impl<'a> Peers<'a> {
    pub fn players(self) -> impl Iterator<Item = &'a ScreenedPlayer> + Clone {
        self.screening.players.iter().filter(move |player| player.section_index == self.index)
    }

    pub fn assessments(self) -> impl Iterator<Item = &'a Assessment> + Clone {
        self.players().map(|player| &player.assessment)
    }

    /// How many have a z, if they are a field.
    pub fn size(self) -> Option<usize> {
        self.section.is_field.then_some(self.section.field)
    }

    /// A player's result in the analysis that leads for them.
    pub fn leading(self, player: &'a Assessment) -> &'a Assessment {
        self.screening.deeper_result(player).unwrap_or(player)
    }

    pub fn attention(self, player: &'a Assessment) -> Attention {
        Attention::of(self.leading(player), self.size())
    }
}

impl Section {
    fn of(events: Vec<String>, scores: impl Iterator<Item = f64> + Clone) -> Section {
        let field = scores.clone().count();
        Section {
            name: name_of_events(&events),
            events,
            field,
            is_field: true,
            flags: scores.filter(|&z| z > NOTABLE_Z).count(),
            flags_by_chance: field as f64 * Normal::standard().sf(NOTABLE_Z),
            chance_of_a_flag: chance_of_any(NOTABLE_Z, field),
            field_effect: None,
        }
    }
}

impl ScreenedPlayer {
    /// Sets a player in the section with this index.
    pub(super) fn in_section(assessment: Assessment, sections: &[Section], index: usize) -> ScreenedPlayer {
        let Section { field, is_field, .. } = sections[index];
        ScreenedPlayer {
            adjusted_z: assessment
                .z
                .map(|z| sidak_z(z, if is_field { field } else { field.max(LARGE_FIELD) })),
            section: sections[index].name.clone().filter(|_| sections.len() > 1),
            section_index: index,
            assessment,
        }
    }
}

impl Screening {
    /// `division` has the players in the order of the `assessments`.
    pub(super) fn of(assessments: Vec<Assessment>, division: Division, judge: &Judge) -> Screening {
        let mut players = Vec::from_iter(assessments.into_iter().zip(division.of_player));
        let key = |assessment: &Assessment| assessment.z.unwrap_or(f64::NEG_INFINITY);
        players.sort_by(|(a, _), (b, _)| key(b).total_cmp(&key(a)).then_with(|| a.player.cmp(&b.player)));
        let scores = || players.iter().filter_map(|(assessment, section)| Some((assessment.z?, *section)));
        let sections = Vec::from_iter(division.events.into_iter().enumerate().map(|(index, events)| {
            let effects =
                players.iter().filter(|(_, own)| *own == index).filter_map(|(own, _)| own.field_effect);
            let scores = scores().filter(|&(_, section)| section == index).map(|(z, _)| z);
            let games = players.iter().filter(|(_, own)| *own == index).map(|(own, _)| own.games);
            let is_field = is_field(games.filter(|&games| games > 0)) && scores.clone().count() > 1;
            Section { field_effect: FieldEffect::median(effects), is_field, ..Section::of(events, scores) }
        }));
        let Section { field, flags, flags_by_chance, chance_of_a_flag, .. } =
            Section::of(Vec::new(), scores().map(|(z, _)| z));
        Screening {
            events: Vec::new(),
            field,
            threshold: NOTABLE_Z,
            flags,
            flags_by_chance,
            chance_of_a_flag,
            far_below: players
                .iter()
                .flat_map(|(assessment, _)| &assessment.warnings)
                .filter(|warning| warning.kind == Kind::FarBelow)
                .count(),
            offset: None,
            offset_se: None,
            calibrated_on_field: false,
            judge: judge.clone(),
            warnings: Vec::new(),
            players: players
                .into_iter()
                .map(|(assessment, section)| ScreenedPlayer::in_section(assessment, &sections, section))
                .collect(),
            sections,
            follow_up: None,
        }
    }

    /// Each section with its players.
    pub(crate) fn fields(&self) -> impl Iterator<Item = Peers<'_>> {
        self.sections.iter().enumerate().map(|(index, section)| Peers { section, screening: self, index })
    }

    /// The result of the deeper look at one of its players, if there is one.
    pub(crate) fn followed_up(&self, player: &Assessment) -> Option<&ScreenedPlayer> {
        self.follow_up
            .as_ref()?
            .players
            .iter()
            .find(|again| again.assessment.player_index == player.player_index)
    }

    /// The same, if it has a z, which then takes the place of the first.
    pub(crate) fn deeper_result(&self, player: &Assessment) -> Option<&Assessment> {
        self.followed_up(player).map(|again| &again.assessment).filter(|again| again.z.is_some())
    }

    /// The field in which one of its players is.
    pub(crate) fn peers_of(&self, player: &ScreenedPlayer) -> Peers<'_> {
        Peers { section: &self.sections[player.section_index], screening: self, index: player.section_index }
    }

    /// The same for a player who must first be found.
    pub(crate) fn field_of(&self, player: &Assessment) -> Option<Peers<'_>> {
        let own = self.players.iter().find(|own| own.assessment.player_index == player.player_index)?;
        Some(self.peers_of(own))
    }
}
