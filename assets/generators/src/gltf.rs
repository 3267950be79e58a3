use serde_json::{Value, json};

/// A glTF file under construction. Its JSON is open to any change, valid or not.
#[derive(Clone)]
pub struct Gltf {
    /// The document.
    pub json: Value,
    binary: Vec<u8>,
}

impl Default for Gltf {
    fn default() -> Self {
        Self {
            json: json!({ "asset": { "version": "2.0", "generator": "Riposte" } }),
            binary: Vec::new(),
        }
    }
}

fn append(list: &mut Value, item: Value) -> usize {
    let mut items = list.as_array_mut().map(std::mem::take).unwrap_or_default();
    items.push(item);
    let index = items.len() - 1;
    *list = items.into();
    index
}

fn type_name(width: usize) -> String {
    match width {
        1 => "SCALAR".into(),
        16 => "MAT4".into(),
        _ => format!("VEC{width}"),
    }
}

impl Gltf {
    /// Appends to one of the document's lists, such as `nodes`, and returns the new index.
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.json[list], item)
    }

    /// Adds a node under a parent or, given none, to the default scene.
    pub fn node(&mut self, parent: Option<usize>, node: Value) -> usize {
        let index = self.add("nodes", node);
        if self.json["scenes"].is_null() {
            self.json["scene"] = self.add("scenes", json!({})).into();
        }
        match parent {
            Some(parent) => append(&mut self.json["nodes"][parent]["children"], index.into()),
            None => append(&mut self.json["scenes"][0]["nodes"], index.into()),
        };
        index
    }

    /// Adds a buffer view of some bytes.
    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend_from_slice(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        self.add("bufferViews", view)
    }

    /// Adds an accessor of floats, `width` to an element.
    pub fn floats(&mut self, width: usize, numbers: &[f32]) -> usize {
        let extreme = |pick: fn(f32, f32) -> f32| -> Vec<_> {
            (0..width)
                .map(|lane| numbers.iter().copied().skip(lane).step_by(width).reduce(pick))
                .collect()
        };
        let accessor = json!({
            "bufferView": self.view(bytemuck::cast_slice(numbers)),
            "componentType": 5126,
            "count": numbers.len() / width,
            "type": type_name(width),
            "min": extreme(f32::min),
            "max": extreme(f32::max),
        });
        self.add("accessors", accessor)
    }

    /// Adds an accessor of 16-bit whole numbers, `width` to an element.
    pub fn shorts(&mut self, width: usize, numbers: &[u16]) -> usize {
        let view = self.view(bytemuck::cast_slice(numbers));
        let count = numbers.len() / width;
        self.add("accessors", json!({ "bufferView": view, "componentType": 5123, "count": count, "type": type_name(width) }))
    }

    /// Adds a track to the animation with a name, adding that too if need be.
    pub fn track(
        &mut self,
        clip: &str,
        node: usize,
        path: &str,
        interpolation: &str,
        times: &[f32],
        values: &[f32],
    ) {
        let known = self.json["animations"]
            .as_array()
            .and_then(|all| all.iter().position(|it| it["name"] == clip));
        let index = known.unwrap_or_else(|| self.add("animations", json!({ "name": clip })));
        let width = match path {
            "rotation" => 4,
            "weights" => 1,
            _ => 3,
        };
        let sampler = json!({ "input": self.floats(1, times), "output": self.floats(width, values), "interpolation": interpolation });
        let animation = &mut self.json["animations"][index];
        let sampler = append(&mut animation["samplers"], sampler);
        append(
            &mut animation["channels"],
            json!({ "sampler": sampler, "target": { "node": node, "path": path } }),
        );
    }

    /// The content of buffer 0.
    pub fn binary(&self) -> &[u8] {
        &self.binary
    }

    /// The bytes of a `.glb` file.
    pub fn to_glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let mut chunks = [&word(text.len()), b"JSON".as_slice(), &text].concat();
        if !self.binary.is_empty() {
            chunks.extend([&word(self.binary.len()), b"BIN\0".as_slice(), &self.binary].concat());
        }
        [b"glTF".as_slice(), &word(2), &word(12 + chunks.len()), &chunks].concat()
    }
}
