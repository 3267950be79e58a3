//! Controls that several panes use.

mod number;

use egui::{
    Align2, Atom, Button, Color32, ComboBox, Context, FontId, Id, Key, Modifiers, Painter, Popup,
    PopupCloseBehavior, Pos2, Rect, Response, RichText, ScrollArea, TextEdit, TextureId, Ui,
    WidgetInfo, WidgetType,
    text::{CCursor, CCursorRange},
};
use riposte_documents::Gesture;
use riposte_world::{Color, json};
use serde_json::Value;

use crate::theme;

pub(crate) use number::number;
pub(crate) use riposte_kinds::readable;

pub(crate) const NOTHING: &str = "(none)";
/// Stands for values that differ.
pub(crate) const MIXED: &str = "—";
/// A list that is longer than this can be searched.
const SHORT_LIST: usize = 10;

/// Gives a control the name that screen readers say, which has no icon in it.
pub(crate) fn named(response: Response, label: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, response.enabled(), label));
    response
}

/// Names a control that has a value, for screen readers.
pub(crate) fn label_of(response: Response, label: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(label));
    response
}

pub(crate) fn button(ui: &mut Ui, icon: &str, label: &str) -> Response {
    named(ui.button((icon, label)), label)
}

/// A button with only an icon. Its label is its tooltip.
pub(crate) fn tool(ui: &mut Ui, icon: &str, label: &str, is_on: bool) -> Response {
    let button = Button::selectable(is_on, RichText::new(icon).size(15.0));
    named(ui.add(button), label).on_hover_text(label).on_disabled_hover_text(label)
}

pub(crate) fn toggle(ui: &mut Ui, icon: &str, label: &str, is_on: &mut bool) {
    *is_on ^= tool(ui, icon, label, *is_on).clicked();
}

/// A line of a list, as wide as the list.
pub(crate) fn row(ui: &mut Ui, icon: &str, label: &str, is_chosen: bool) -> Response {
    let button = Button::selectable(is_chosen, (icon, label, Atom::grow())).truncate();
    named(ui.add(button.min_size([ui.available_width(), 0.0].into())), label)
}

/// A text field whose hint is also its name.
pub(crate) fn line(ui: &mut Ui, text: &mut String, hint: &str, width: f32) -> Response {
    label_of(
        ui.add(TextEdit::singleline(text).hint_text(hint.to_owned()).desired_width(width)),
        hint,
    )
}

/// Gives a text field the keyboard, so that typing replaces some of its characters.
pub(crate) fn select_text(context: &Context, field: Id, range: std::ops::Range<usize>) {
    let mut state = TextEdit::load_state(context, field).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(
        CCursor::new(range.start),
        CCursor::new(range.end),
    )));
    state.store(context, field);
    context.memory_mut(|memory| memory.request_focus(field));
}

pub(crate) fn is_entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter))
}

/// Whether Escape has just taken the keyboard from a text field. Call it once a frame.
///
/// egui 0.36 reports lost focus for two frames, and a number would take its text in the second, so
/// the key is pressed again for that.
pub(crate) fn is_escaping_a_field(context: &Context) -> bool {
    let id = Id::new("escape");
    let (had_field, was_escaping) =
        context.data(|data| data.get_temp(id)).unwrap_or((false, false));
    let is_escaping = had_field && context.input(|input| input.key_pressed(Key::Escape));
    let now = (context.text_edit_focused(), is_escaping);
    context.data_mut(|data| data.insert_temp(id, now));
    let again = egui::Event::Key {
        key: Key::Escape,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    context.input_mut(|input| input.events.extend(was_escaping.then_some(again)));
    is_escaping || was_escaping
}

/// Takes a key press, so that nothing else acts on it.
pub(crate) fn take_key(ui: &Ui, key: Key) -> bool {
    ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}

/// A text field that gives its text only when it is left, for names that others refer to.
pub(crate) fn committed_line(ui: &mut Ui, current: &str, hint: &str, width: f32) -> Option<String> {
    let id = ui.next_auto_id().with(current);
    let mut text = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| current.to_owned());
    let field = line(ui, &mut text, hint, width);
    let is_typing = field.has_focus();
    ui.data_mut(|data| {
        if is_typing {
            data.insert_temp(id, text.clone());
        } else {
            data.remove::<String>(id)
        }
    });
    let is_kept = field.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape));
    (is_kept && text.trim() != current).then(|| text.trim().to_owned())
}

/// A list, typed with commas. What is being typed is remembered, since it may end in one.
pub(crate) fn words(ui: &mut Ui, list: &[String], hint: &str) -> (Response, Option<Vec<String>>) {
    let split = |text: &str| {
        Vec::from_iter(
            text.split(',').map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned),
        )
    };
    let id = ui.next_auto_id().with("words");
    let typed = ui.data(|data| data.get_temp::<String>(id)).filter(|text| split(text) == list);
    let mut text = typed.unwrap_or_else(|| list.join(", "));
    let field = line(ui, &mut text, hint, f32::INFINITY);
    let changed = field.changed().then(|| split(&text));
    ui.data_mut(|data| data.insert_temp(id, text));
    (field, changed)
}

/// Whether a text has each word of a query in it, in any letter case.
pub(crate) fn matcher(query: &str) -> impl Fn(&str) -> bool + use<> {
    let words: Vec<_> = query.split_whitespace().map(str::to_lowercase).collect();
    move |text| {
        words.is_empty()
            || Some(text.to_lowercase())
                .is_some_and(|text| words.iter().all(|word| text.contains(word)))
    }
}

/// The inside of a popup list. Enter takes the first match of what has been typed.
pub(crate) fn choices<T>(ui: &mut Ui, current: &str, mut options: Vec<(String, T)>) -> Option<T> {
    let (id, pass) = (ui.id().with("query"), ui.ctx().cumulative_pass_nr());
    let known =
        ui.data(|data| data.get_temp::<(String, u64)>(id)).filter(|(_, shown)| shown + 1 >= pass);
    let (mut query, mut chosen) = (known.unwrap_or_default().0, None);
    let longest = options.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
    ui.set_min_width((longest as f32 * 7.0 + 30.0).clamp(140.0, 420.0));
    if options.len() > SHORT_LIST {
        let field = line(ui, &mut query, "Search the list", ui.min_size().x);
        chosen = (is_entered(&field) && !query.trim().is_empty()).then_some(0);
        field.request_focus();
        let matches = matcher(&query);
        options.retain(|(label, _)| matches(label));
        options.sort_by_key(|(label, _)| {
            !query.is_empty() && !label.eq_ignore_ascii_case(query.trim())
        });
    }
    ui.data_mut(|data| data.insert_temp(id, (query, pass)));
    let height = ui.spacing().interact_size.y;
    let wanted = (options.len() as f32 * (height + ui.spacing().item_spacing.y)).min(480.0);
    ScrollArea::vertical().min_scrolled_height(wanted).max_height(wanted).show_rows(
        ui,
        height,
        options.len(),
        |ui, shown| {
            for index in shown {
                let label = &options[index].0;
                chosen = ui
                    .selectable_label(label == current, label)
                    .clicked()
                    .then_some(index)
                    .or(chosen);
            }
        },
    );
    let (_, value) = options.into_iter().nth(chosen?)?;
    ui.close();
    Some(value)
}

/// A drop-down list, with a name for screen readers. It stays open while its inside is clicked.
pub(crate) fn drop_down<R>(
    ui: &mut Ui,
    name: &str,
    current: impl Into<RichText>,
    width: f32,
    inside: impl FnOnce(&mut Ui) -> Option<R>,
) -> (Response, Option<R>) {
    let list = ComboBox::from_id_salt((name, ui.next_auto_id()))
        .selected_text(current.into())
        .width(width)
        .height(f32::INFINITY)
        .truncate();
    let list = list.close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let list = ui
        .allocate_ui([width, ui.spacing().interact_size.y].into(), |ui| list.show_ui(ui, inside))
        .inner;
    (label_of(list.response, name), list.inner.flatten())
}

/// A drop-down list of names. They are asked for only while it is open.
pub(crate) fn pick(
    ui: &mut Ui,
    name: &str,
    current: &str,
    width: f32,
    names: impl FnOnce() -> Vec<String>,
) -> Option<String> {
    let shown = |name: &str| if name.is_empty() { NOTHING.to_owned() } else { name.to_owned() };
    let inside = |ui: &mut Ui| {
        choices(ui, &shown(current), names().into_iter().map(|it| (shown(&it), it)).collect())
    };
    drop_down(ui, name, shown(current), width, inside).1
}

/// A checkbox for each name, chosen or not. Returns the one that was changed, and its new state.
pub(crate) fn ticks<'a>(
    ui: &mut Ui,
    names: impl Iterator<Item = &'a String>,
    chosen: &'a [String],
) -> Option<(String, bool)> {
    let names =
        std::collections::BTreeSet::from_iter(names.chain(chosen).filter(|name| !name.is_empty()));
    let mut change = None;
    egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
        for name in names {
            let mut is_chosen = chosen.contains(name);
            if ui.checkbox(&mut is_chosen, name).changed() {
                change = Some((name.clone(), is_chosen));
            }
        }
    });
    change
}

pub(crate) fn problem(ui: &mut Ui, text: impl ToString) -> Response {
    ui.add(egui::Label::new(RichText::new(text.to_string()).color(theme::ERROR)).wrap())
}

/// What a pane says when it has nothing to show.
pub(crate) fn hint(ui: &mut Ui, text: &str) {
    ui.add_space(12.0);
    ui.vertical_centered(|ui| ui.weak(text));
}

/// The control that is being dragged or typed in, whose changes are one step.
pub(crate) fn gesture(context: &Context) -> Option<Gesture> {
    let dragged = context.dragged_id().or(context.drag_stopped_id());
    dragged.or(context.memory(|memory| memory.focused())).map(Gesture::of)
}

/// What has just been dropped on a control. A payload of another type is left for others.
pub(crate) fn dropped<T: Send + Sync + 'static>(response: &Response) -> Option<std::sync::Arc<T>> {
    response.dnd_hover_payload::<T>().and_then(|_| response.dnd_release_payload())
}

/// A button that opens a picker, and the colour in hex. Returns the new one in its file form, if it has changed.
pub(crate) fn color(ui: &mut Ui, value: &Value, label: &str, width: f32) -> Option<Value> {
    const HEX_WIDTH: f32 = 62.0;
    let Color(channels) = value
        .as_str()
        .and_then(Color::from_hex)
        .or(json::from_value(value.clone()).ok())
        .unwrap_or(Color::WHITE);
    let before = channels.map(|channel| (channel * 255.0).round() as u8);
    let mut bytes = before;
    ui.spacing_mut().interact_size.x = (width - HEX_WIDTH - 14.0).max(20.0);
    label_of(ui.color_edit_button_srgb(&mut bytes), label);
    let hex = format!("#{:02x}{:02x}{:02x}", before[0], before[1], before[2]);
    let typed = committed_line(ui, &hex, &format!("{label} in hex"), HEX_WIDTH)
        .and_then(|text| Color::from_hex(&text));
    // An open picker reports its own rounding as a change.
    typed
        .or((bytes != before).then(|| Color::from_bytes(bytes)))
        .map(|color| json::to_value(&color))
}

/// Whether a menu, a list or a picker is open. `any_popup_open` knows only of those drawn so far in this frame.
pub(crate) fn has_popup(context: &Context) -> bool {
    context.any_popup_open() || Popup::is_any_open(context)
}

/// Text on a dark ground, which can be read over any picture. Returns the room that it takes.
pub(crate) fn caption(
    painter: &Painter,
    place: Pos2,
    anchor: Align2,
    text: String,
    color: Color32,
) -> Rect {
    let text = painter.layout_no_wrap(text, FontId::proportional(11.5), color);
    let area = anchor.anchor_size(place, text.size());
    painter.rect_filled(area.expand(3.0), 3.0, Color32::from_black_alpha(170));
    painter.galley(area.min, text, color);
    area
}

/// The whole of a texture.
pub(crate) fn paint_texture(painter: &Painter, texture: TextureId, area: Rect) {
    painter.image(
        texture,
        area,
        Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)),
        Color32::WHITE,
    );
}

/// The button that gives a field its default again. Returns whether it was clicked.
pub(crate) fn reset(ui: &mut Ui, name: &str) -> bool {
    tool(ui, egui_phosphor::regular::ARROW_COUNTER_CLOCKWISE, &format!("Reset {name}"), false)
        .clicked()
}
