//! The forward pass of a BERT encoder. XLM-RoBERTa differs only in where its positions start.

use ndarray::{Array1, Array2, s};
use riposte_world::{Result, fail};
use serde::Deserialize;

use super::{Pooling, Weights};

#[derive(Deserialize)]
pub(super) struct Config {
    model_type: String,
    hidden_act: String,
    hidden_size: usize,
    intermediate_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    layer_norm_eps: f32,
    pad_token_id: u16,
}

/// A dense layer, or the scale and shift after a normalisation.
struct Affine {
    weight: Array2<f32>,
    bias: Array1<f32>,
}

impl Affine {
    fn load(
        weights: &Weights,
        name: &str,
        [rows, columns]: [usize; 2],
        outputs: usize,
    ) -> Result<Self> {
        Ok(Self {
            weight: weights.rows(&format!("{name}.weight"), columns, Some(0..rows))?,
            bias: weights.row(&format!("{name}.bias"), outputs, 0)?,
        })
    }

    fn dense(&self, input: &Array2<f32>) -> Array2<f32> {
        input.dot(&self.weight.t()) + &self.bias
    }

    fn normalise(&self, mut input: Array2<f32>, epsilon: f32) -> Array2<f32> {
        for mut row in input.rows_mut() {
            row -= row.sum() / row.len() as f32;
            row /= (row.dot(&row) / row.len() as f32 + epsilon).sqrt();
        }
        input * &self.weight + &self.bias
    }
}

struct Layer {
    /// Of queries, keys and values.
    projections: [Affine; 3],
    merge: Affine,
    widen: Affine,
    narrow: Affine,
    norms: [Affine; 2],
}

pub(super) struct Encoder {
    weights: Weights,
    norm: Affine,
    layers: Vec<Layer>,
    heads: usize,
    first_position: usize,
    epsilon: f32,
}

impl Encoder {
    pub(super) fn new(config: &Config, weights: Weights) -> Result<Self> {
        let (width, inner, heads) =
            (config.hidden_size, config.intermediate_size, config.num_attention_heads);
        let first_position = match (config.model_type.as_str(), config.hidden_act.as_str()) {
            ("bert", "gelu") => 0,
            ("xlm-roberta" | "roberta", "gelu") => usize::from(config.pad_token_id) + 1,
            (kind, act) => fail!(
                "is of a {kind} model with {act}; only bert and xlm-roberta with gelu can be run"
            ),
        };
        if width == 0 || width.checked_rem(heads) != Some(0) {
            fail!("its width of {width} cannot be split among {heads} heads");
        }
        let norm =
            |name: &str| Affine::load(&weights, &format!("{name}.LayerNorm"), [1, width], width);
        let layer = |index| {
            let name = |part: &str| format!("encoder.layer.{index}.{part}");
            let dense =
                |part, shape: [usize; 2]| Affine::load(&weights, &name(part), shape, shape[0]);
            let square = |part| dense(part, [width; 2]);
            Ok(Layer {
                projections: [
                    square("attention.self.query")?,
                    square("attention.self.key")?,
                    square("attention.self.value")?,
                ],
                merge: square("attention.output.dense")?,
                widen: dense("intermediate.dense", [inner, width])?,
                narrow: dense("output.dense", [width, inner])?,
                norms: [norm(&name("attention.output"))?, norm(&name("output"))?],
            })
        };
        let (norm, layers) =
            (norm("embeddings")?, (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?);
        Ok(Self { weights, norm, layers, heads, first_position, epsilon: config.layer_norm_eps })
    }

    pub(super) fn width(&self) -> usize {
        self.norm.bias.len()
    }

    /// The tokens of all sentences are the rows of one matrix, and each attends within its own span.
    fn attend(&self, layer: &Layer, states: &Array2<f32>, spans: &[[usize; 2]]) -> Array2<f32> {
        let [queries, keys, values] = layer.projections.each_ref().map(|it| it.dense(states));
        let (mut mixed, size) = (Array2::zeros(states.dim()), self.width() / self.heads);
        for &[start, end] in spans {
            for head in 0..self.heads {
                let part = s![start..end, head * size..(head + 1) * size];
                let mut scores =
                    queries.slice(part).dot(&keys.slice(part).t()) / (size as f32).sqrt();
                for mut row in scores.rows_mut() {
                    let highest = row.fold(f32::MIN, |a, b| a.max(*b));
                    row.mapv_inplace(|it| (it - highest).exp());
                    row /= row.sum();
                }
                mixed.slice_mut(part).assign(&scores.dot(&values.slice(part)));
            }
        }
        layer.merge.dense(&mixed)
    }

    pub(super) fn embed(&self, sentences: &[Vec<u32>], pooling: Pooling) -> Result<Vec<Vec<f32>>> {
        let row = |table, at| {
            self.weights.row(&format!("embeddings.{table}_embeddings.weight"), self.width(), at)
        };
        let (mut states, mut spans) =
            (Array2::zeros((sentences.concat().len(), self.width())), Vec::new());
        let (kind, mut start) = (row("token_type", 0)?, 0);
        for tokens in sentences {
            for (place, token) in tokens.iter().enumerate() {
                let sum = row("word", *token as usize)?
                    + row("position", self.first_position + place)?
                    + &kind;
                states.row_mut(start + place).assign(&sum);
            }
            spans.push([start, start + tokens.len()]);
            start += tokens.len();
        }
        states = self.norm.normalise(states, self.epsilon);
        let gelu = |it: f32| it * 0.5 * (1.0 + libm::erff(it * std::f32::consts::FRAC_1_SQRT_2));
        for layer in &self.layers {
            states = layer.norms[0]
                .normalise(self.attend(layer, &states, &spans) + &states, self.epsilon);
            let wide = layer.widen.dense(&states).mapv_into(gelu);
            states = layer.norms[1].normalise(layer.narrow.dense(&wide) + &states, self.epsilon);
        }
        let pool = |[start, end]: [usize; 2]| pooling.pool(states.slice(s![start..end, ..]));
        Ok(spans.into_iter().map(pool).collect())
    }
}
