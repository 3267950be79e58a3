//! How alike two texts are by their words and their parts, in any script.

use std::collections::BTreeMap;

/// The weight of each feature, by its hash.
type Features = BTreeMap<u64, f32>;

fn features(text: &str) -> Features {
    let mut all = Features::new();
    let mut add = |feature: String, weight: f32| {
        *all.entry(xxhash_rust::xxh3::xxh3_64(feature.as_bytes())).or_default() += weight;
    };
    let text = text.to_lowercase().replace(['\'', '’'], "");
    let words =
        Vec::from_iter(text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()));
    for word in &words {
        add(format!("word {word}"), 1.0);
        // A Hangul syllable says as much as two or three Latin letters.
        let lengths = if word.is_ascii() { 3..=4 } else { 1..=3 };
        let letters = Vec::from_iter(format!("<{word}>").chars());
        let parts =
            lengths.flat_map(|it| letters.windows(it)).filter(|it| !matches!(it, ['<' | '>']));
        let parts = Vec::from_iter(parts.map(String::from_iter));
        let weight = (parts.len() as f32).sqrt().recip();
        parts.into_iter().for_each(|part| add(part, weight));
    }
    words.windows(2).for_each(|pair| add(format!("pair {}", pair.join(" ")), 0.7));
    "?{/:="
        .chars()
        .filter(|it| text.contains(*it))
        .for_each(|mark| add(format!("mark {mark}"), 1.0));
    all
}

/// The features of the examples, weighted by how rare they are.
pub(super) struct Lexicon {
    /// For each feature, the examples that have it, each with its weight there.
    holders: BTreeMap<u64, Vec<(usize, f32)>>,
    count: usize,
}

impl Lexicon {
    pub(super) fn new(texts: &[&str]) -> Self {
        let all = Vec::from_iter(texts.iter().map(|it| features(it)));
        let mut lexicon = Self { holders: BTreeMap::new(), count: texts.len() };
        for feature in all.iter().flat_map(Features::keys) {
            lexicon.holders.entry(*feature).or_default().push((0, 0.0));
        }
        let weighted = Vec::from_iter(all.into_iter().map(|it| lexicon.weigh(it)));
        lexicon.holders.values_mut().for_each(Vec::clear);
        for (index, features) in weighted.into_iter().enumerate() {
            for (feature, weight) in features {
                lexicon.holders.entry(feature).or_default().push((index, weight));
            }
        }
        lexicon
    }

    /// To a length of 1. Unknown features count too, so that strange text is like no example.
    fn weigh(&self, mut features: Features) -> Features {
        for (feature, weight) in &mut features {
            let holders = self.holders.get(feature).map_or(0, Vec::len);
            *weight *= libm::logf((self.count + 1) as f32 / (holders + 1) as f32) + 1.0;
        }
        let length = features.values().map(|it| it * it).sum::<f32>().sqrt();
        features.values_mut().for_each(|it| *it /= length);
        features
    }

    /// The cosine between a text and each example.
    pub(super) fn likeness(&self, text: &str) -> Vec<f32> {
        let mut all = vec![0.0; self.count];
        for (feature, weight) in self.weigh(features(text)) {
            for (index, theirs) in self.holders.get(&feature).into_iter().flatten() {
                all[*index] += weight * theirs;
            }
        }
        all
    }
}
