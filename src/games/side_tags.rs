//! The tags that say who played one side of a game.
//!
//! A player who is renamed keeps their former names in a tag, so that what was said of them under those names
//! still finds them, in an analysis file too.

use super::{Color, Game, name};

/// What follows `White` or `Black` in the tags that go with the player, and not with the pieces.
const OF_PLAYER: [&str; 12] = [
    "",
    "Elo",
    "EloSource",
    "RatingDiff",
    "FideId",
    "BirthYear",
    "Formerly",
    "Title",
    "Team",
    "Country",
    "Fed",
    "Type",
];
/// Far below the limit on a tag, past which an analysis file could not be read again.
const MOST_FORMER_BYTES: usize = 2000;

fn tag_of(color: Color, suffix: &str) -> String {
    format!("{}{suffix}", color.pick("White", "Black"))
}

/// The side whose player a tag is about, and the rest of its name.
fn owner(tag: &str) -> Option<(Color, &str)> {
    let (side, suffix) = tag.split_at_checked("White".len())?;
    let color = Color::BOTH.into_iter().find(|color| side.eq_ignore_ascii_case(color.pick("White", "Black")));
    color.zip(OF_PLAYER.into_iter().find(|own| own.eq_ignore_ascii_case(suffix)))
}

impl Game {
    /// Sets the tag that ends in `suffix`. Without a value, it is marked as unknown.
    pub(crate) fn set_side_tag(&mut self, color: Color, suffix: &str, value: Option<impl ToString>) {
        let (tag, value) = (tag_of(color, suffix), value.map(|value| value.to_string()));
        if self.tag(&tag) != value.as_deref() {
            self.tags.set(&tag, value.as_deref().unwrap_or("?"));
        }
    }

    /// The names and FIDE ids that this side's player has had, the oldest first.
    pub(crate) fn former_names(&self, color: Color) -> impl Iterator<Item = &str> {
        self.tag(color.pick("WhiteFormerly", "BlackFormerly")).into_iter().flat_map(|all| all.split('|'))
    }

    /// The player's name before any list or correction changed it.
    pub(crate) fn first_name(&self, color: Color) -> &str {
        self.former_names(color).next().unwrap_or(self.name(color))
    }

    pub(crate) fn add_former_name(&mut self, color: Color, former: &str) {
        let mut all = Vec::from_iter(self.former_names(color));
        if !all.contains(&former) && former != "?" && former != self.name(color) {
            all.push(former);
            let all = all.join("|");
            if all.len() <= MOST_FORMER_BYTES {
                self.set_side_tag(color, "Formerly", Some(all));
            }
        }
    }

    /// Calls the same player by another name and, if there is one, another FIDE id.
    pub(crate) fn rename(&mut self, color: Color, name: &str, fide_id: Option<u64>) {
        let (old_name, old_id) = (self.name(color).to_owned(), self.fide_id(color));
        self.set_side_tag(color, "", Some(name));
        self.add_former_name(color, &old_name);
        if fide_id.is_some() && fide_id != old_id {
            self.set_side_tag(color, "FideId", fide_id);
            old_id.into_iter().for_each(|id| self.add_former_name(color, &id.to_string()));
        }
    }

    /// Gives each player the other's pieces.
    pub(crate) fn exchange_players(&mut self) {
        let turned =
            |tag: &str| owner(tag).map_or(tag.to_owned(), |(color, rest)| tag_of(color.other(), rest));
        let mut tags = super::Tags::default();
        self.tags.iter().for_each(|(tag, value)| tags.set(&turned(tag), value));
        self.tags = tags;
    }

    pub(crate) fn forget_player(&mut self, color: Color) {
        self.tags = self.tags.iter().filter(|(tag, _)| owner(tag).is_none_or(|own| own.0 != color)).collect();
    }

    /// Whether the player of this side may be the one of that side of another game.
    pub(crate) fn may_have_player_of(&self, color: Color, other: &Game, theirs: Color) -> bool {
        self.fide_id(color).is_some_and(|id| other.fide_id(theirs) == Some(id))
            || name::alike(self.name(color), other.name(theirs))
    }
}
