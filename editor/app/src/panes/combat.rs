//! One fighter's play: what it asked for, entered, paid and suffered, over plots of its health and stamina.

use egui::{
    Align2, Color32, FontId, Id, Painter, Rect, ScrollArea, Sense, Shape, Stroke, Ui, pos2, vec2,
};
use egui_phosphor::regular as icons;
use riposte_world::{EntityId, TICKS_PER_SECOND};

use crate::{
    dialogs::Purpose,
    play::journal::{Entry, Track},
    theme, widgets,
    workspace::{Pane, PaneKind, PaneUi, Region, Workspace},
};

pub(super) const PANE: PaneKind =
    PaneKind::of::<CombatPane>(Pane("Combat"), icons::SWORD, Region::Bottom);

const LANE: f32 = 17.0;
const LABELS: f32 = 62.0;
const FONT: FontId = FontId::proportional(11.0);
/// Each with its colour, and the starts of the names of its events. The last takes all others.
const LANES: [(&str, Color32, &[&str]); 6] = [
    ("Input", theme::TEXT, &["action_asked", "action_refused", "locked"]),
    ("State", theme::PREFAB, &["state"]),
    ("Windows", theme::FAINT, &["window"]),
    ("Stamina", theme::PLAYING, &["stamina"]),
    ("Recovery", theme::ACCENT, &["recovery"]),
    ("Hits", theme::ERROR, &[""]),
];

pub(crate) struct CombatPane {
    chosen: Option<EntityId>,
    /// How much is in sight.
    seconds: f32,
    /// How many ticks the chart has been dragged back from the latest.
    behind: f32,
}

impl Default for CombatPane {
    fn default() -> Self {
        Self { chosen: None, seconds: 5.0, behind: 0.0 }
    }
}

/// What would crowd the chart is in the list alone.
fn lane_of(entry: &Entry) -> Option<usize> {
    let lane =
        LANES.iter().position(|(.., starts)| starts.iter().any(|it| entry.event.starts_with(it)));
    let is_minor_window =
        entry.event.starts_with("window") && ["travel", "cancel"].contains(&entry.subject.as_str());
    lane.filter(|_| {
        !is_minor_window && !["action_started", "action_ended"].contains(&entry.event.as_str())
    })
}

fn describe(Entry { tick, event, subject, cause, amount, other, .. }: &Entry) -> String {
    let amount = amount.map(|it| format!("{it:.1}")).unwrap_or_default();
    let cause = if cause.is_empty() || event == "state_entered" {
        String::new()
    } else {
        format!("({cause})")
    };
    let words = [&event.replace('_', " "), subject, &amount, &cause, other];
    words
        .into_iter()
        .filter(|it| !it.is_empty())
        .fold(format!("{tick:5} "), |line, word| line + " " + word)
}

fn caption(entry: &Entry) -> String {
    match (entry.event.split_once('_'), entry.amount) {
        (Some(("stamina", how)), Some(amount)) => {
            format!("{}{amount:.1} {}", if how == "spent" { '-' } else { '+' }, entry.cause)
        }
        (Some(("recovery", how)), _) => how.into(),
        (Some(("window", "closed")), _) => String::new(),
        (Some(("action", "refused")), _) => format!("× {}", entry.cause),
        (Some(("damage", "changed")), Some(amount)) => format!("{} {amount:.1}", entry.cause),
        (Some(("effect", how)), _) => format!("{} {how}", entry.cause),
        (Some(("action" | "state" | "window", _)), _) => entry.subject.clone(),
        (_, amount) => format!(
            "{} {}",
            entry.event.replace('_', " "),
            amount.map(|it| format!("{it:.0}")).unwrap_or_default()
        ),
    }
}

fn plot(painter: &Painter, area: Rect, track: &Track, first: u64, x: impl Fn(u64) -> f32) {
    let samples = track.samples.range(track.samples.partition_point(|it| it.tick < first)..);
    for (index, (name, color)) in
        [("Health", theme::ERROR), ("Stamina", theme::PLAYING)].into_iter().enumerate()
    {
        let points = samples.clone().map(|it| {
            pos2(x(it.tick), area.bottom() - area.height() * it.levels[index] / track.maxima[index])
        });
        painter.add(Shape::line(
            points.take_while(|it| it.x <= area.right()).collect(),
            Stroke::new(1.5, color),
        ));
        let level = track.samples.back().map_or(0.0, |it| it.levels[index]);
        painter.text(
            pos2(area.left() - LABELS + 6.0, area.top() + 28.0 * index as f32),
            Align2::LEFT_TOP,
            format!("{name}\n{level:.1}"),
            FONT,
            color,
        );
    }
}

impl CombatPane {
    /// Returns a tick that was clicked.
    fn chart(&mut self, ui: &mut Ui, track: &Track) -> Option<u64> {
        let (response, painter) =
            ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        if response.contains_pointer() {
            self.seconds = (self.seconds
                * (ui.input(|input| input.smooth_scroll_delta.y) * -0.003).exp())
            .clamp(0.5, 120.0);
        }
        let (area, span) = (
            response.rect.shrink(6.0).with_min_x(response.rect.left() + LABELS),
            self.seconds * TICKS_PER_SECOND as f32,
        );
        let latest_start =
            track.samples.back().map_or(0, |it| it.tick.saturating_sub((span * 0.93) as u64));
        self.behind = (self.behind + response.drag_delta().x * span / area.width().max(1.0))
            .clamp(0.0, latest_start as f32);
        let first = latest_start.saturating_sub(self.behind as u64);
        let x = |tick: u64| area.left() + (tick as f32 - first as f32) / span * area.width();
        painter.rect_filled(response.rect, 4.0, theme::WELL);
        let step = u64::from(TICKS_PER_SECOND) * (self.seconds / 10.0).ceil() as u64;
        for tick in
            (first.div_ceil(step)..).map(|it| it * step).take_while(|it| *it < first + span as u64)
        {
            painter.vline(x(tick), area.y_range(), Stroke::new(1.0, theme::RAISED));
            painter.text(
                pos2(x(tick) + 3.0, area.bottom()),
                Align2::LEFT_BOTTOM,
                tick,
                FONT,
                theme::FAINT,
            );
        }
        plot(
            &painter,
            area.with_min_y((area.top() + LANE * LANES.len() as f32 + 6.0).min(area.bottom())),
            track,
            first,
            x,
        );
        let (mut clicked, mut next) = (None, [area.right(); LANES.len()]);
        let [start, end] = [first, first + span as u64]
            .map(|tick| track.entries.partition_point(|it| it.tick < tick));
        for (index, entry, lane) in track
            .entries
            .iter()
            .enumerate()
            .take(end)
            .skip(start)
            .rev()
            .take(600)
            .filter_map(|(index, it)| Some((index, it, lane_of(it)?)))
        {
            let (mark, text) = (
                Rect::from_min_size(
                    pos2(x(entry.tick) - 1.0, area.top() + LANE * lane as f32),
                    vec2(2.0, LANE - 3.0),
                ),
                caption(entry),
            );
            painter.rect_filled(mark, 0.0, LANES[lane].1);
            if !text.is_empty() {
                let room = mark.with_max_x(std::mem::replace(&mut next[lane], mark.left()));
                painter.with_clip_rect(room).text(
                    mark.right_center() + vec2(2.0, 0.0),
                    Align2::LEFT_CENTER,
                    text,
                    FONT,
                    LANES[lane].1,
                );
            }
            if ui
                .interact(mark.expand2(vec2(3.0, 0.0)), Id::new(("entry", index)), Sense::CLICK)
                .on_hover_ui(|ui| drop(ui.label(describe(entry))))
                .clicked()
            {
                clicked = Some(entry.tick);
            }
        }
        for (lane, (name, color, _)) in LANES.into_iter().enumerate() {
            painter.text(
                pos2(response.rect.left() + 6.0, area.top() + LANE * lane as f32),
                Align2::LEFT_TOP,
                name,
                FONT,
                color,
            );
        }
        clicked
    }
}

impl PaneUi for CombatPane {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let tracks = &workspace.journal().tracks;
        let wanted = [self.chosen.as_ref(), workspace.selection.primary()]
            .into_iter()
            .flatten()
            .find_map(|id| tracks.get(id));
        let Some(track) = wanted.or(tracks.values().next()) else {
            return widgets::hint(
                ui,
                "Play a scene that has a fighter, and its timeline shows here.",
            );
        };
        let (mut exports, mut sought) = (false, None);
        egui::Panel::right("entries")
            .default_size(330.0)
            .frame(egui::Frame::new().inner_margin(egui::Margin::symmetric(6, 0)))
            .show(ui, |ui| {
                ui.horizontal(|ui| {
                    let all = |ui: &mut Ui| {
                        widgets::choices(
                            ui,
                            &track.name,
                            tracks.iter().map(|(id, it)| (it.name.clone(), id.clone())).collect(),
                        )
                    };
                    self.chosen = widgets::drop_down(ui, "Whose timeline", &track.name, 160.0, all)
                        .1
                        .or(self.chosen.take());
                    exports = widgets::button(ui, icons::EXPORT, "Export CSV…").clicked();
                });
                ui.spacing_mut().item_spacing.y = 0.0;
                ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show_rows(
                    ui,
                    16.0,
                    track.entries.len(),
                    |ui, shown| {
                        for entry in track.entries.range(shown) {
                            let text = egui::RichText::new(describe(entry))
                                .monospace()
                                .size(11.0)
                                .color(lane_of(entry).map_or(theme::TEXT, |it| LANES[it].1));
                            let row = ui.allocate_ui_with_layout(
                                vec2(ui.available_width(), 16.0),
                                egui::Layout::left_to_right(egui::Align::Center),
                                |ui| ui.add(egui::Label::new(text).truncate().sense(Sense::CLICK)),
                            );
                            sought = row.inner.clicked().then_some(entry.tick).or(sought);
                        }
                    },
                );
            });
        if let Some((tick, session)) = self.chart(ui, track).or(sought).zip(workspace.play.as_mut())
        {
            session.seek(tick);
        }
        if exports {
            workspace.ask_name(Purpose::Journal);
        }
    }
}
