//! A project's own material shaders.

use std::sync::Arc;

use glam::Vec3;
use naga::{AddressSpace, SourceLocation, keywords::wgsl::BUILTIN_IDENTIFIERS, valid};
use riposte_world::{Color, Component, Error, Result, fail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{DataFile, ShaderParameter, shader_inputs};

const PRELUDE: &str = concat!(
    include_str!("../../../shaders/project.wgsl"),
    include_str!("../../../shaders/noise.wesl")
);
const LONGEST: usize = 256 << 10;
/// naga recurses once for each operator of a statement and each `else`, and would run out of stack.
const DEEPEST: usize = 250;
const FOREIGN: &str = "cannot have bindings, overrides or entry points of its own";
const SURFACE: &str = "fn surface(at: Point, given: Paint) -> Paint";
const DISPLACE: &str = "fn displace(at: Point) -> vec3f";
/// Calls a shader as the engine's own does, and under the same names.
const CALLER: &str = "
@vertex fn vertex() -> @builtin(position) vec4f { return vec4f(displace(Point()), 1.0); }
@fragment fn fragment() -> @location(0) f32 { let it: Paint = surface(Point(), Paint()); return it.alpha; }";

/// Runs a shader of the project's on the entity's model or shape.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Shader {
    /// The shader's WGSL file. With none, this component's other fields are passed to the shader that is named in the
    /// material's file.
    #[schemars(extend("extensions" = ["wgsl"]))]
    pub path: Arc<str>,
    /// The name of the material that it is for. Empty for all.
    pub material: String,
    /// Whether the shader's alpha makes the surface see-through. A transparent surface casts no shadow.
    pub transparent: bool,
    /// A colour for the shader to use as it likes. The shader reads it as `at.color`.
    pub color: Color,
    /// A number for the shader to use as it likes. The shader reads it as `at.amount`.
    pub amount: f32,
    /// Three numbers for the shader to use as it likes. The shader reads them as `at.values`.
    #[schemars(with = "[f32; 3]")]
    pub values: Vec3,
}

impl Component for Shader {
    const NAME: &str = "shader";
}

impl Default for Shader {
    fn default() -> Self {
        let (path, material, transparent, values) = Default::default();
        Self { path, material, transparent, color: Color::WHITE, amount: 1.0, values }
    }
}

/// A shader's file, found to compile.
#[derive(Debug, PartialEq)]
pub struct ShaderCode {
    source: String,
    displaces: bool,
    parameters: Vec<ShaderParameter>,
    textures: Vec<String>,
}

impl Eq for ShaderCode {}

impl std::hash::Hash for ShaderCode {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.source.hash(hasher);
    }
}

impl ShaderCode {
    /// What the name of its file ends in.
    pub const EXTENSION: &str = ".wgsl";

    /// How many parameters a material can set. Any more keep their own values.
    pub const MOST_PARAMETERS: usize = 16;
    /// How many textures it may declare.
    pub const MOST_TEXTURES: usize = 4;

    /// What a material can set.
    pub fn parameters(&self) -> &[ShaderParameter] {
        &self.parameters
    }

    /// The names of its textures, in the order of their bindings.
    pub fn textures(&self) -> &[String] {
        &self.textures
    }

    /// Gives its textures their bindings, in a module that its source is part of.
    pub fn bind(module: &mut naga::Module) -> Result<()> {
        shader_inputs::bind(module).map(drop)
    }

    /// WGSL that defines `Point`, `Paint`, `surface` and `displace`.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether it moves vertices.
    pub fn displaces(&self) -> bool {
        self.displaces
    }
}

fn check_depth(text: &str) -> Result<()> {
    let (mut operators, mut comments) = (0, 0_usize);
    for (number, line) in (1..).zip(text.lines()) {
        let mut rest = line.as_bytes();
        while let [first, after @ ..] = rest {
            rest = after;
            match (first, after.first()) {
                (b'/', Some(b'/')) if comments == 0 => break,
                (b'/', Some(b'*')) => (comments, rest) = (comments + 1, &after[1..]),
                (b'*', Some(b'/')) if comments > 0 => {
                    (comments, rest) = (comments - 1, &after[1..])
                }
                _ if comments > 0 => {}
                (b';', _) => operators = 0,
                (b'.', Some(b'0'..=b'9')) => {}
                _ => operators += usize::from(b"+-*/%&|^<>.([!~".contains(first)),
            }
            if operators > DEEPEST {
                let cause = format!("a statement is limited to {DEEPEST} operators and brackets");
                return Err(Error::new(cause).at_line(number));
            }
        }
    }
    if text.matches("else").count() > DEEPEST {
        fail!("is limited to {DEEPEST} of `else`");
    }
    Ok(())
}

/// The file's own text comes first, so that lines are numbered as in the file.
fn compile(text: &str, rest: &str, hint: &str) -> Result<(naga::Module, Vec<String>)> {
    let source = format!("{text}\n{rest}");
    let fault = |cause: String, place: Option<SourceLocation>| match place {
        Some(it) if it.offset as usize <= text.len() => {
            Error::new(cause).at_line(it.line_number as usize)
        }
        _ => Error::new(format!("{cause}; {hint}")),
    };
    let mut module = naga::front::wgsl::parse_str(&source).map_err(|error| {
        let places = error.labels().map(|(span, _)| span.location(&source));
        let own = places.into_iter().find(|it| it.offset as usize <= text.len());
        fault(error.message().into(), own)
    })?;
    let is_foreign = |it: &naga::GlobalVariable| {
        it.binding.is_some() || !matches!(it.space, AddressSpace::Private | AddressSpace::Handle)
    };
    if module.global_variables.iter().any(|(_, it)| is_foreign(it)) {
        fail!("{FOREIGN}");
    }
    let textures = shader_inputs::bind(&mut module)?;
    let mut validator =
        valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::empty());
    validator.validate(&module).map_err(|error| {
        let first: &dyn std::error::Error = error.as_inner();
        let causes = std::iter::successors(Some(first), |it| it.source()).map(|it| it.to_string());
        let innermost = error.spans().last().map(|(span, _)| span.location(&source));
        fault(Vec::from_iter(causes).join(": "), innermost)
    })?;
    Ok((module, textures))
}

/// Compiles a project's own code after what the engine declares for it. Also returns the names of its textures.
fn admit(text: &str, prelude: &str) -> Result<(naga::Module, Vec<String>)> {
    if text.len() > LONGEST {
        fail!("is longer than the limit of 256 KiB");
    }
    check_depth(text)?;
    let (module, textures) =
        compile(text, prelude, "is a brace missing, or a built-in name declared again?")?;

    if !(module.entry_points.is_empty() && module.overrides.is_empty()) {
        fail!("{FOREIGN}");
    }
    let declared = (module.functions.iter().map(|it| &it.1.name))
        .chain(module.constants.iter().map(|it| &it.1.name))
        .chain(module.global_variables.iter().map(|it| &it.1.name))
        .chain(module.types.iter().map(|it| &it.1.name));
    // The engine's own code, which this is joined to, would come to use them.
    let is_taken =
        |it: &&String| it.starts_with("package") || BUILTIN_IDENTIFIERS.contains(&it.as_str());
    if let Some(name) = declared.flatten().find(is_taken) {
        fail!("cannot declare `{name}`, which WGSL or the engine has a use for");
    }
    Ok((module, textures))
}

impl ShaderCode {
    /// That of a `post_effect`.
    pub(crate) fn parse_post(text: &str) -> Result<Self> {
        const POST: &str = "fn post(at: Pixel) -> vec3f";
        const PRELUDE: &str = concat!(
            include_str!("../../../shaders/project_post.wgsl"),
            include_str!("../../../shaders/noise.wesl")
        );
        // The engine's own shader has these.
        const READERS: &str = "fn scene_color(uv: vec2f) -> vec3f { return vec3f(); } fn scene_depth(uv: vec2f) -> f32 { return 0.0; }";
        const CALLER: &str = "@vertex fn vertex() -> @builtin(position) vec4f { return vec4f(); }
@fragment fn fragment() -> @location(0) vec4f { let it: vec3f = post(Pixel()); return vec4f(it, 1.0); }";
        let (_, textures) = admit(text, &format!("{PRELUDE}{READERS}"))?;
        if !textures.is_empty() {
            fail!("a post effect cannot have textures of its own");
        }
        compile(text, &format!("{PRELUDE}{READERS}{CALLER}"), &format!("it must define `{POST}`"))?;
        Ok(Self {
            source: format!("{text}\n{PRELUDE}"),
            displaces: false,
            parameters: Vec::new(),
            textures,
        })
    }
}

impl DataFile for ShaderCode {
    fn parse(text: &str) -> Result<Self> {
        let (module, textures) = admit(text, PRELUDE)?;
        let has = |name| module.functions.iter().any(|(_, it)| it.name.as_deref() == Some(name));
        let parameters = shader_inputs::parameters(&module);
        let mut rest = PRELUDE.to_owned() + &shader_inputs::loader(&parameters);
        match (has("surface"), has("displace")) {
            (false, false) => fail!("defines neither `{SURFACE}` nor `{DISPLACE}`"),
            (false, true) => rest += &format!("{SURFACE} {{ return given; }}"),
            (true, false) => rest += &format!("{DISPLACE} {{ return vec3f(); }}"),
            (true, true) => {}
        }
        compile(
            text,
            &format!("{rest}{CALLER}"),
            &format!("it may define `{SURFACE}` and `{DISPLACE}`"),
        )?;
        Ok(Self {
            source: format!("{text}\n{rest}"),
            displaces: has("displace"),
            parameters,
            textures,
        })
    }
}
