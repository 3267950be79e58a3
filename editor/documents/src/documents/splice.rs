//! Changes JSON text only where its value has changed, so that a file keeps its author's layout.

use std::collections::HashMap;

use riposte_world::json;
use serde_json::{Value, value::RawValue};

/// One field or item of the old text.
struct Member<'a> {
    key: String,
    /// All that lies between the member before it, or the bracket, and its value.
    gap: &'a str,
    value: &'a str,
}

impl<'a> Member<'a> {
    fn after_comma(&self) -> &'a str {
        self.gap.trim_start().strip_prefix(',').unwrap_or(self.gap)
    }

    /// The line break and indentation before it, or else the spaces.
    fn lead(&self) -> &'a str {
        let gap = self.after_comma();
        let blank = &gap[..gap.len() - gap.trim_start().len()];
        &blank[blank.rfind("\r\n").or(blank.rfind('\n')).unwrap_or(0)..]
    }
}

/// `old` is what the text stands for. It may have defaults that the text leaves out.
pub fn rewrite(text: &str, old: &Value, new: &Value) -> String {
    let start = text.len() - text.trim_start().len();
    let (value, lead) = (text.trim(), if text.contains("\r\n") { "\r\n" } else { "\n" });
    [&text[..start], &splice(value, Some(old), new, lead), &text[start + value.len()..]].concat()
}

fn fresh(value: &Value, lead: &str) -> String {
    if lead.contains('\n') {
        json::to_text(value).trim_end().replace('\n', lead)
    } else {
        value.to_string()
    }
}

/// The members of an object or list that has some, and what follows the last.
fn members(text: &str) -> Option<(Vec<Member<'_>>, &str)> {
    let mut raw: Vec<(String, &RawValue)> = match text.starts_with('{') {
        true => serde_json::from_str::<HashMap<_, _>>(text).ok()?.into_iter().collect(),
        false => serde_json::from_str::<Vec<_>>(text)
            .ok()?
            .into_iter()
            .map(|it| (String::new(), it))
            .collect(),
    };
    raw.sort_by_key(|(_, value)| value.get().as_ptr());
    let mut end = 1;
    let locate = |(key, value): (String, &RawValue)| {
        let start = value.get().as_ptr().addr() - text.as_ptr().addr();
        let gap = &text[std::mem::replace(&mut end, start + value.get().len())..start];
        Member { key, gap, value: &text[start..end] }
    };
    let members: Vec<_> = raw.into_iter().map(locate).collect();
    (!members.is_empty()).then(|| (members, &text[end..]))
}

fn splice(text: &str, old: Option<&Value>, new: &Value, lead: &str) -> String {
    if old == Some(new) {
        return text.into();
    }
    let Some((members, closing)) = members(text) else { return fresh(new, lead) };
    let inner = members[members.len() - 1].lead();
    let mut out = String::from(&text[..1]);
    let mut add = |member: Option<&Member>, value: &str| {
        let (gap, is_first) = (member.map_or(inner, |it| it.gap), out.len() == 1);
        match gap.trim_start().strip_prefix(',') {
            Some(rest) if is_first => out += rest,
            None if !is_first => out.extend([",", gap]),
            _ => out += gap,
        }
        out += value;
    };
    match (old, new) {
        (Some(Value::Object(old)), Value::Object(new)) if !new.is_empty() => {
            for member in &members {
                match (old.get(&member.key), new.get(&member.key)) {
                    (None, None) => add(Some(member), member.value),
                    (old, Some(new)) => {
                        add(Some(member), &splice(member.value, old, new, member.lead()))
                    }
                    (Some(_), None) => {}
                }
            }
            for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
                if members.iter().all(|member| member.key != *key) {
                    add(None, &format!("{}: {}", Value::from(key.as_str()), fresh(value, inner)));
                }
            }
        }
        (Some(Value::Array(old)), Value::Array(new))
            if old.len() == members.len() && !new.is_empty() =>
        {
            let by_id: HashMap<_, _> = old
                .iter()
                .enumerate()
                .filter_map(|(place, it)| Some((it["id"].as_str()?, place)))
                .collect();
            for (place, value) in new.iter().enumerate() {
                let place = value["id"].as_str().map_or(Some(place), |id| by_id.get(id).copied());
                match place.and_then(|place| members.get(place).zip(old.get(place))) {
                    Some((member, old)) => {
                        add(Some(member), &splice(member.value, Some(old), value, member.lead()))
                    }
                    None => add(None, &fresh(value, inner)),
                }
            }
        }
        _ => return fresh(new, lead),
    }
    out + closing
}
