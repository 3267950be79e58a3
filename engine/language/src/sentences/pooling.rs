//! How the states of a sentence's tokens become one vector, as the model's files declare it.

use std::path::Path;

use ndarray::{Array1, ArrayView2, Axis};
use riposte_world::{Error, Result, fail, files, json};
use serde::Deserialize;
use serde_json::{Map, Value};

/// A plain encoder has neither, and sentence-transformers then takes the mean.
pub(super) const FILES: [&str; 2] = ["modules.json", "1_Pooling/config.json"];

/// Each mode's name, the flag that stands for it in older files, and what it comes to.
const MODES: [(&str, &str, Pooling); 6] = [
    ("mean", "pooling_mode_mean_tokens", Pooling::Mean),
    // It differs from the mean only in length.
    ("mean_sqrt_len_tokens", "pooling_mode_mean_sqrt_len_tokens", Pooling::Mean),
    ("weightedmean", "pooling_mode_weightedmean_tokens", Pooling::WeightedMean),
    ("cls", "pooling_mode_cls_token", Pooling::First),
    ("lasttoken", "pooling_mode_lasttoken", Pooling::Last),
    ("max", "pooling_mode_max_tokens", Pooling::Max),
];

/// The numbers seed the keys of stored vectors, so they must stay as they are.
#[derive(Clone, Copy)]
pub(super) enum Pooling {
    Mean = 0,
    WeightedMean = 1,
    First = 2,
    Last = 3,
    Max = 4,
}

#[derive(Deserialize)]
struct Module {
    #[serde(rename = "type")]
    class: String,
    #[serde(default)]
    path: String,
}

/// Refuses a module that cannot be run, and says whether one of them pools.
fn check_modules(text: &str) -> Result<bool> {
    let mut has_pooling = false;
    for Module { class, path } in json::parse::<Vec<Module>>(text)? {
        match (class.rsplit('.').next().unwrap_or_default(), path.as_str()) {
            ("Transformer" | "Normalize", _) => {}
            ("Pooling", "1_Pooling") => has_pooling = true,
            (name, _) => fail!(
                "has a {name} module in `{path}`; only Transformer, Pooling in `1_Pooling`, and Normalize can be run"
            ),
        }
    }
    Ok(has_pooling)
}

impl Pooling {
    pub(super) fn declared_in(folder: &Path) -> Result<Self> {
        let [modules, config] = FILES.map(|it| folder.join(it));
        let is_listed = modules.exists()
            && check_modules(&files::read_text(&modules)?).map_err(|it| it.in_file(&modules))?;
        if !is_listed && !config.exists() {
            return Ok(Self::Mean);
        }
        Self::parse(&files::read_text(&config)?).map_err(|error| error.in_file(&config))
    }

    fn parse(text: &str) -> Result<Self> {
        let config: Map<String, Value> = json::parse(text)?;
        let declared: Vec<String> = match config.get("pooling_mode") {
            Some(Value::String(name)) => vec![name.clone()],
            Some(names) => json::from_value(names.clone())?,
            None => {
                let flags = config.iter().filter(|(_, value)| **value == true).map(|(key, _)| key);
                flags.filter(|key| key.starts_with("pooling_mode_")).cloned().collect()
            }
        };
        match declared.as_slice() {
            [] => Ok(Self::Mean),
            [mode] => MODES
                .into_iter()
                .find_map(|(name, flag, pooling)| (mode == name || mode == flag).then_some(pooling))
                .ok_or_else(|| Error::new(format!("the pooling `{mode}` cannot be run"))),
            several => fail!("joins {}; only one pooling can be run", several.join(" and ")),
        }
    }

    /// A vector of length 1, from a row for each token. With no token, it is zero.
    pub(super) fn pool(self, states: ArrayView2<f32>) -> Vec<f32> {
        let count = states.nrows();
        let pooled = match self {
            _ if count == 0 => Array1::zeros(states.ncols()),
            Self::Mean => states.sum_axis(Axis(0)),
            Self::WeightedMean => Array1::from_iter((1..=count).map(|it| it as f32)).dot(&states),
            Self::First => states.row(0).to_owned(),
            Self::Last => states.row(count - 1).to_owned(),
            Self::Max => states.fold_axis(Axis(0), f32::MIN, |most, it| most.max(*it)),
        };
        (&pooled / pooled.dot(&pooled).sqrt().max(f32::MIN_POSITIVE)).to_vec()
    }
}
