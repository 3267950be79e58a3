//! Sentence models of the BERT and XLM-RoBERTa families, as sentence-transformers publishes them.

mod encoder;
mod hub;
mod install;
mod pooling;
mod weights;

use std::{
    collections::HashMap,
    env,
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use riposte_dialogue::{Character, Hearing};
use riposte_world::{Error, Result, files, json};
use tokenizers::{Tokenizer, TruncationParams};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use encoder::Encoder;
use pooling::Pooling;
use weights::Weights;

const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];
/// The vectors of examples, kept beside the model: each is a text's hash, and then its numbers.
const KEPT_VECTORS: &str = "examples.bin";
const MOST_KEPT: usize = 20_000;
const MOST_TOKENS: usize = 128;
/// How many sentences share each product of matrices.
const BATCH: usize = 32;

/// Turns sentences into vectors that lie close where the meanings do.
pub struct SentenceModel {
    folder: PathBuf,
    tokenizer: Tokenizer,
    encoder: Encoder,
    pooling: Pooling,
}

impl SentenceModel {
    /// The model that is installed unless another is named.
    pub const USUAL: &str = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2";

    /// Where games look for it: `RIPOSTE_SENTENCE_MODEL`, or else the user's data folder.
    pub fn usual_folder() -> Option<PathBuf> {
        let given = env::var_os("RIPOSTE_SENTENCE_MODEL").map(PathBuf::from);
        given.or(dirs::data_dir().map(|it| it.join("riposte").join("sentence_model")))
    }

    /// Loads a folder with `config.json`, `tokenizer.json` and `model.safetensors`, and with the
    /// pooling that its `1_Pooling/config.json` declares, or else the mean.
    pub fn open(folder: &Path) -> Result<Self> {
        let pooling = Pooling::declared_in(folder)?;
        let [config, tokenizer, weights] = FILES.map(|it| folder.join(it));
        let config =
            json::parse(&files::read_text(&config)?).map_err(|error| error.in_file(&config))?;
        let encoder = Weights::open(&weights).and_then(|it| Encoder::new(&config, it));
        let encoder = encoder.map_err(|error| error.in_file(&weights))?;
        let blame = |error| Error::new(error).in_file(&tokenizer);
        let mut tokenizer = Tokenizer::from_bytes(files::read(&tokenizer)?).map_err(blame)?;
        let truncation = TruncationParams { max_length: MOST_TOKENS, ..Default::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(blame)?;
        Ok(Self { folder: folder.into(), tokenizer, encoder, pooling })
    }

    /// A vector of length 1 for each sentence, pooled from its first 128 tokens.
    pub fn embed(&self, sentences: &[&str]) -> Result<Vec<Vec<f32>>> {
        let tokens = |it: &&str| {
            Ok(self.tokenizer.encode_fast(*it, true).map_err(Error::new)?.get_ids().to_vec())
        };
        let batch = |some: &[&str]| {
            self.encoder.embed(&some.iter().map(tokens).collect::<Result<Vec<_>>>()?, self.pooling)
        };
        let all: Result<Vec<_>> = sentences.par_chunks(BATCH).map(batch).collect();
        Ok(all.map_err(|error| error.in_file(&self.folder))?.concat())
    }

    /// A character's classifier. Its examples' vectors are kept in the model's folder, if that can be written.
    pub fn hearing(&self, character: &Character) -> Result<Hearing> {
        Hearing::with_meaning(character, |sentences| {
            let (file, size) = (self.folder.join(KEPT_VECTORS), 8 + 4 * self.encoder.width());
            let mut bytes = files::read(&file).unwrap_or_default();
            if !bytes.len().is_multiple_of(size) || bytes.len() > MOST_KEPT * size {
                bytes.clear();
            }
            let key =
                |it: &str| xxh3_64_with_seed(it.as_bytes(), self.pooling as u64).to_le_bytes();
            let records = bytes.chunks_exact(size).filter_map(|it| it.split_first_chunk());
            let mut known =
                HashMap::<_, _>::from_iter(records.map(|(key, it)| (*key, weights::floats(it))));
            let new = Vec::from_iter(
                sentences.iter().copied().filter(|it| !known.contains_key(&key(it))),
            );
            for (sentence, vector) in new.iter().zip(self.embed(&new)?) {
                bytes.extend(
                    key(sentence).into_iter().chain(vector.iter().flat_map(|it| it.to_le_bytes())),
                );
                known.insert(key(sentence), vector);
            }
            if !new.is_empty() {
                files::write(&file, &bytes).ok();
            }
            Ok(sentences.iter().map(|it| known[&key(it)].clone()).collect())
        })
    }
}
