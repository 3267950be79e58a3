//! Installing sentence models, with one that is small enough to work out by hand.

use std::{
    collections::HashMap,
    fs,
    process::{Command, Stdio},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use riposte_language::SentenceModel;
use serde_json::{Map, Value, json};

use super::mock::{Mock, Reply, header};
use crate::support::{Outcome, Sandbox, assert_close, assert_contains, riposte, wait_until};

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const TOKEN: &str = "hf_test0123456789";
const POOLING: &str = "1_Pooling/config.json";
const WEIGHTS: &str = "model.safetensors";

type Files = HashMap<&'static str, Vec<u8>>;

/// A BERT with no layers, whose states for `a` and `b` are (1, 1, -1, -1) and (1, -1, 1, -1).
fn tiny_model() -> Files {
    let (mut tensors, mut data) = (Map::new(), Vec::new());
    for (name, shape, numbers) in [
        ("word_embeddings.weight", vec![2, 4], vec![1f32, 1., -1., -1., 1., -1., 1., -1.]),
        ("position_embeddings.weight", vec![8, 4], vec![0.; 32]),
        ("token_type_embeddings.weight", vec![1, 4], vec![0.; 4]),
        ("LayerNorm.weight", vec![4], vec![1.; 4]),
        ("LayerNorm.bias", vec![4], vec![0.; 4]),
    ] {
        let start = data.len();
        data.extend(numbers.into_iter().flat_map(f32::to_le_bytes));
        let tensor = json!({ "dtype": "F32", "shape": shape, "data_offsets": [start, data.len()] });
        tensors.insert(format!("embeddings.{name}"), tensor);
    }
    let head = Value::from(tensors).to_string();
    let config = json!({
        "model_type": "bert", "hidden_act": "gelu", "hidden_size": 4, "intermediate_size": 4,
        "num_attention_heads": 1, "num_hidden_layers": 0, "layer_norm_eps": 1e-12, "pad_token_id": 0,
    });
    let tokenizer = json!({
        "pre_tokenizer": { "type": "Whitespace" },
        "model": { "type": "WordLevel", "vocab": { "a": 0, "b": 1 }, "unk_token": "a" },
    });
    Files::from([
        ("config.json", config.to_string().into()),
        ("tokenizer.json", tokenizer.to_string().into()),
        (WEIGHTS, [&(head.len() as u64).to_le_bytes(), head.as_bytes(), &data].concat()),
    ])
}

fn with(name: &'static str, content: &Value) -> Files {
    let mut files = tiny_model();
    files.insert(name, content.to_string().into());
    files
}

fn response(status: u16, headers: &str, length: usize, body: &[u8]) -> Reply {
    let head = format!("HTTP/1.1 {status} X\r\n{headers}Content-Length: {length}\r\n\r\n");
    Reply::Raw([head.as_bytes(), body].concat())
}

fn path(head: &str) -> &str {
    head.split(' ').nth(1).unwrap()
}

/// Answers as a mirror that describes a file only to HEAD, and hangs up after `most` bytes of the weights.
fn serve(files: &Files, head: &str, etag: &str, most: usize) -> Reply {
    let name = path(head).split_once("/resolve/").unwrap().1.split_once('/').unwrap().1;
    let Some(bytes) = files.get(name) else { return response(404, "", 0, b"") };
    if head.starts_with("HEAD") {
        let etag = if name == WEIGHTS { etag } else { name };
        let headers = format!("X-Repo-Commit: {COMMIT}\r\nETag: \"{etag}\"\r\n");
        return response(200, &headers, bytes.len(), b"");
    } else if name != WEIGHTS {
        return response(200, "", bytes.len(), bytes);
    }
    let mut headers = String::new();
    let range = header(head, "range").map(|it| it.trim_matches(|it: char| !it.is_ascii_digit()));
    let (start, size) = (range.map_or(0, |it| it.parse::<usize>().unwrap()), bytes.len());
    if start > 0 {
        headers += &format!("Content-Range: bytes {start}-{}/{size}\r\n", size - 1);
    }
    let body = &bytes[start..size.min(start.saturating_add(most))];
    response(if start > 0 { 206 } else { 200 }, &headers, size - start, body)
}

fn hub_with(files: Files) -> Mock {
    Mock::answering(move |head, _, _| serve(&files, head, "one", usize::MAX))
}

fn paths(hub: &Mock) -> Vec<String> {
    hub.record.lock().unwrap().requests.iter().map(|(head, _)| path(head).into()).collect()
}

/// The range that each download of the weights asked for.
fn ranges(hub: &Mock) -> Vec<String> {
    let requests = &hub.record.lock().unwrap().requests;
    let downloads = requests.iter().filter(|(head, _)| is_for_weights(head));
    downloads.map(|(head, _)| header(head, "range").unwrap_or_default().into()).collect()
}

fn is_for_weights(head: &str) -> bool {
    head.starts_with("GET") && path(head).ends_with(WEIGHTS)
}

fn get_model(home: &Sandbox, hub: &Mock, source: &str) -> Command {
    let mut command = riposte();
    command.args(["get-model", source, "--json"]).current_dir(&home.root);
    command.env("RIPOSTE_SENTENCE_MODEL", "data/model").env("HF_ENDPOINT", &hub.url);
    command.env_remove("HF_TOKEN");
    command
}

fn install(home: &Sandbox, hub: &Mock) -> Outcome {
    Outcome::of(&mut get_model(home, hub, "me/tiny"))
}

/// What lies in the data folder.
fn left(home: &Sandbox) -> Vec<String> {
    let entries = fs::read_dir(home.root.join("data")).unwrap();
    entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect()
}

fn installed_weights(home: &Sandbox) -> Vec<u8> {
    fs::read(home.root.join("data/model").join(WEIGHTS)).unwrap()
}

#[test]
fn a_model_is_pooled_as_it_declares() {
    let home = Sandbox::new();
    let older = json!({ "pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false });
    for (files, direction) in [
        (with(POOLING, &older), [1f32, 1., -1., -1.]),
        // The model before it leaves no pooling behind.
        (tiny_model(), [1., 0., 0., -1.]),
        (with(POOLING, &json!({ "pooling_mode": "cls" })), [1., 1., -1., -1.]),
        (with(POOLING, &json!({ "pooling_mode": "lasttoken" })), [1., -1., 1., -1.]),
        (with(POOLING, &json!({ "pooling_mode": ["max"] })), [1., 1., 1., -1.]),
        (with(POOLING, &json!({ "pooling_mode": "weightedmean" })), [3., -1., 1., -3.]),
    ] {
        install(&home, &hub_with(files)).json();
        let model = SentenceModel::open(&home.root.join("data/model")).unwrap();
        let length = direction.iter().map(|it| it * it).sum::<f32>().sqrt();
        for (found, expected) in model.embed(&["a b"]).unwrap()[0].iter().zip(direction) {
            assert_close(*found, expected / length, 1e-5);
        }
    }
}

#[test]
fn a_model_that_cannot_be_run_as_declared_is_refused_before_its_weights() {
    let dense = json!([{ "path": "2_Dense", "type": "sentence_transformers.models.Dense" }]);
    let listed = json!([{ "path": "1_Pooling", "type": "sentence_transformers.models.Pooling" }]);
    for (files, expected) in [
        (with("modules.json", &dense), ["me/tiny/modules.json", "Dense"]),
        (with("modules.json", &listed), [POOLING, "no such file"]),
        (with(POOLING, &json!({ "pooling_mode": ["cls", "max"] })), [POOLING, "cls and max"]),
        (with(POOLING, &json!({ "pooling_mode": "median" })), [POOLING, "`median`"]),
    ] {
        let (home, hub) = (Sandbox::new(), hub_with(files));
        install(&home, &hub).assert_refused(&expected);
        assert!(ranges(&hub).is_empty() && left(&home).is_empty());
    }
}

#[test]
fn all_files_come_from_one_commit_which_is_reported() {
    let (home, hub) = (Sandbox::new(), hub_with(with("modules.json", &json!([]))));
    assert_eq!(install(&home, &hub).json()["source"], format!("me/tiny@{COMMIT}"));
    assert_eq!(paths(&hub)[0], "/me/tiny/resolve/main/modules.json");
    assert!(paths(&hub)[1..].iter().all(|it| it.contains(COMMIT)), "{:?}", paths(&hub));

    for (source, revision) in
        [("me/tiny@refs/pr/1", "/refs%2Fpr%2F1/"), (SentenceModel::USUAL, "/4328cf26")]
    {
        let hub = hub_with(tiny_model());
        Outcome::of(&mut get_model(&home, &hub, source)).json();
        assert_contains(&paths(&hub)[0], revision);
    }
}

#[test]
fn a_broken_download_is_resumed_and_then_leaves_nothing_behind() {
    let home = Sandbox::new();
    let failing = Mock::answering(|head, _, _| serve(&tiny_model(), head, "one", 50));
    install(&home, &failing).assert_refused(&[WEIGHTS, "broke off", "model.incomplete"]);
    assert_eq!(ranges(&failing), ["", "bytes=50-", "bytes=100-"]);

    let hub = hub_with(tiny_model());
    install(&home, &hub).json();
    assert_eq!(ranges(&hub), ["bytes=150-"]);
    assert_eq!(
        (installed_weights(&home), left(&home)),
        (tiny_model()[WEIGHTS].clone(), vec!["model".into()])
    );
}

#[test]
fn a_killed_download_is_resumed_and_shuts_out_a_second_while_it_runs() {
    let (home, tries) = (Sandbox::new(), Arc::new(AtomicUsize::new(0)));
    let counted = tries.clone();
    let stalling = Mock::answering(move |head, _, _| {
        if is_for_weights(head) && counted.fetch_add(1, Ordering::Relaxed) > 0 {
            return Reply::Silence;
        }
        serve(&tiny_model(), head, "one", 50)
    });
    let mut child = get_model(&home, &stalling, "me/tiny").stderr(Stdio::null()).spawn().unwrap();
    wait_until("the download stalls", || tries.load(Ordering::Relaxed) == 2);
    let hub = hub_with(tiny_model());
    let second = install(&home, &hub);
    child.kill().unwrap();
    child.wait().unwrap();
    second.assert_refused(&["another get-model"]);

    install(&home, &hub).json();
    assert_eq!(ranges(&hub), ["bytes=50-"]);
    assert_eq!(left(&home), ["model"]);
}

#[test]
fn part_of_another_file_is_not_resumed() {
    let home = Sandbox::new();
    let other = with(WEIGHTS, &json!("x".repeat(400)));
    let failing = Mock::answering(move |head, _, _| serve(&other, head, "other", 50));
    install(&home, &failing).assert_refused(&["broke off"]);
    install(&home, &hub_with(tiny_model())).json();
    assert_eq!(installed_weights(&home), tiny_model()[WEIGHTS]);
}

#[test]
fn weights_are_held_to_the_hub_s_checksum() {
    const SHA256_OF_ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    for (bytes, cause) in [("abd", "SHA-256"), ("abc", "not a whole safetensors file")] {
        let (home, mut files) = (Sandbox::new(), tiny_model());
        files.insert(WEIGHTS, bytes.into());
        let hub = Mock::answering(move |head, _, _| serve(&files, head, SHA256_OF_ABC, usize::MAX));
        install(&home, &hub).assert_refused(&[WEIGHTS, cause]);
        assert!(left(&home).is_empty());
    }
}

#[test]
fn the_token_goes_to_the_hub_and_not_to_its_storage_or_a_proxy() {
    let storage =
        Mock::answering(|head, _, _| serve(&tiny_model(), head, &"f".repeat(64), usize::MAX));
    let storage_url = storage.url.clone();
    let hub = Mock::answering(move |head, _, _| {
        let redirect =
            |to: &str| response(307, &format!("Location: {to}{}\r\n", path(head)), 0, b"");
        if header(head, "authorization") != Some(&format!("Bearer {TOKEN}")) {
            response(401, "", 0, b"")
        } else if path(head).starts_with("/moved") {
            redirect(&storage_url)
        } else {
            redirect("/moved")
        }
    });
    let (home, proxy) = (Sandbox::new(), Mock::new(&[Reply::HangUp]));
    install(&home, &hub).assert_refused(&["401", "HF_TOKEN"]);
    let mut command = get_model(&home, &hub, "me/tiny");
    command.env("ALL_PROXY", &proxy.url).env_remove("NO_PROXY").env_remove("no_proxy");
    Outcome::of(command.env("HF_TOKEN", TOKEN)).json();
    assert_eq!((storage.headers("authorization"), proxy.count()), (vec![String::new(); 10], 0));
}
