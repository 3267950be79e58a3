//! Turns an FBX or OBJ file into a [`Model`]. ufbx parses it, checks its indices and bakes its curves.

mod clips;
mod materials;
mod meshes;
mod morphs;
mod search;
mod textures;

use std::io::Cursor;

use glam::{Affine3A, Quat, Vec3, Vec4};
use riposte_world::{Error, Result, Transform, fail};
use ufbx::{ErrorType, FileFormat};

use crate::{
    Model,
    decoding::{Budget, Bytes, LinkedFiles, Progress, images, push_node},
    has_extension,
};

const DEEPEST_NODE: u32 = 4096;
/// Unreal's names for meshes that only collide.
const COLLISION_PREFIXES: [&str; 4] = ["UCX_", "UBX_", "USP_", "UCP_"];

pub(crate) struct File {
    scene: ufbx::SceneRoot,
    /// For each of the scene's texture files, its bytes if they are found outside the model.
    images: Vec<Option<Bytes>>,
    warnings: Vec<String>,
}

/// ufbx takes its sines from the system, whose last bits differ. Rounding keeps them from clips.
fn real(number: f64) -> f32 {
    const STEPS: f64 = (1u64 << 30) as f64;
    ((number * STEPS).round() / STEPS) as f32 + 0.0
}

fn vector(raw: ufbx::Vec3) -> Vec3 {
    [raw.x, raw.y, raw.z].map(real).into()
}

fn rotation(raw: ufbx::Quat) -> Quat {
    Quat::from_vec4(Vec4::from([raw.x, raw.y, raw.z, raw.w].map(real)).normalize_or(Vec4::W))
}

fn matrix(m: &ufbx::Matrix) -> Affine3A {
    let numbers =
        [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
    Affine3A::from_cols_array(&numbers.map(real))
}

fn limited() -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: Budget::BYTES, ..Default::default() }
}

fn describe(error: ufbx::Error) -> Error {
    Error::new(match error.type_ {
        ErrorType::TruncatedFile | ErrorType::Io => "is cut short".into(),
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => {
            "the model would take more than the limit of 2 GiB once decoded".into()
        }
        ErrorType::UnrecognizedFileFormat => "is not an FBX model".into(),
        ErrorType::NodeDepthLimit => format!("its nodes are nested more than {DEEPEST_NODE} deep"),
        ErrorType::Unknown => "is damaged or cut short".into(),
        _ => format!("is damaged: {}", error.description.to_lowercase()),
    })
}

/// ufbx takes the end of a text file for the end of whatever is open.
fn is_closed(text: &[u8]) -> bool {
    let mut lines = text.rsplit(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let last = lines.find(|line| !matches!(line.first(), None | Some(b';' | 0)));
    last.is_some_and(|line| line.contains(&b'}'))
}

impl File {
    /// `name` is the file's own, without its folder.
    pub(crate) fn open(bytes: &[u8], name: &str, linked: &mut LinkedFiles) -> Result<Self> {
        let (is_obj, mut warnings) = (has_extension(name, "obj"), Vec::new());
        if bytes.is_empty() {
            fail!("is empty");
        }
        let mut library = None;
        let mut open_library = |path: &str, _: &ufbx::OpenFileInfo| {
            let found = search::find(linked, path, &["mtl"]).and_then(|it| linked.fetch(&it).ok());
            library.get_or_insert_with(|| path.to_owned());
            let bytes = found?;
            Some(ufbx::Stream::Read(Box::new(Cursor::new(bytes.to_vec()))))
        };
        let options = ufbx::LoadOpts {
            temp_allocator: limited(),
            result_allocator: limited(),
            filename: name.into(),
            path_separator: b'/',
            file_format: if is_obj { FileFormat::Obj } else { FileFormat::Unknown },
            no_format_from_extension: true,
            load_external_files: is_obj,
            ignore_missing_external_files: true,
            obj_search_mtl_by_filename: true,
            open_file_cb: ufbx::OpenFileCb::Mut(&mut open_library),
            // Good files too have corners with no normal or coordinates.
            index_error_handling: ufbx::IndexErrorHandling::NoIndex,
            node_depth_limit: DEEPEST_NODE,
            // Units and axes go into the root, so a clip's file and its character's agree below that.
            target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
            target_unit_meters: 1.0,
            inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
            use_blender_pbr_material: true,
            generate_missing_normals: true,
            normalize_normals: true,
            clean_skin_weights: true,
            ..Default::default()
        };
        let scene = ufbx::load_memory(bytes, options).map_err(describe)?;
        if is_obj && scene.meshes.iter().all(|mesh| mesh.num_triangles == 0) {
            fail!("is not an OBJ model: it has no faces");
        } else if scene.nodes.len() < 2 {
            fail!("is empty or cut short: it has no nodes");
        }
        if !is_obj && scene.metadata.ascii && !is_closed(bytes) {
            fail!("is cut short: it ends inside a section");
        }
        if scene.metadata.has_warning[ufbx::WarningType::MissingExternalFile as usize] {
            warnings.extend(library.map(|name| format!("its materials, `{name}`, were not found")));
        }
        let images = textures::fetch_all(&scene, linked, &mut warnings)?;
        Ok(Self { scene, images, warnings })
    }

    pub(crate) fn lacks_files(&self) -> bool {
        !self.warnings.is_empty()
    }

    pub(crate) fn decode(&self, progress: &Progress) -> Result<Model> {
        let (scene, budget) = (&*self.scene, Budget::default());
        progress.expect(scene.nodes.len() + scene.anim_stacks.len() + scene.materials.len());
        let mut model = Model { warnings: self.warnings.clone(), ..Model::default() };
        add_nodes(scene, &mut model)?;
        materials::read(self, &budget, &mut model, progress)?;
        images::drop_unused(&mut model);

        let mut meshes = meshes::Meshes::new(&budget);
        let mut shown: Vec<bool> = Vec::new();
        for node in &scene.nodes {
            let is_shown = node.parent.as_ref().is_none_or(|parent| {
                let is_coarser = parent.attrib_type == ufbx::ElementType::LodGroup
                    && index_of(&parent.children[0]) != index_of(node);
                shown[index_of(parent)] && !is_coarser
            });
            shown.push(is_shown);
            let only_collides =
                COLLISION_PREFIXES.iter().any(|it| node.element.name.starts_with(it));
            if let Some(mesh) =
                node.mesh.as_ref().filter(|_| is_shown && node.visible && !only_collides)
            {
                let place = match &*node.element.name {
                    "" => "its mesh".into(),
                    name => format!("mesh `{name}`"),
                };
                meshes.add_part(node, mesh, &mut model).map_err(|error| error.within(place))?;
            }
            progress.advance();
        }
        model.clips = clips::read(scene, &model, &budget, progress)?;
        Ok(model)
    }
}

/// A node's place in the model, which has them in ufbx's order.
fn index_of(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

fn add_nodes(scene: &ufbx::Scene, model: &mut Model) -> Result<()> {
    for (index, node) in scene.nodes.iter().enumerate() {
        let (name, local) = (&*node.element.name, &node.local_transform);
        let parent = node.parent.as_deref().map(index_of);
        if index_of(node) != index || parent.is_some_and(|parent| parent >= index) {
            fail!("node `{name}`: its parents form a cycle");
        }
        let rest = Transform {
            position: vector(local.translation),
            rotation: rotation(local.rotation),
            scale: vector(local.scale),
        };
        let morphs = morphs::channels(node).map(|it| (morphs::name_of(it), real(it.weight)));
        push_node(model, name, index, parent, rest, morphs)
            .map_err(|error| error.within(format_args!("node `{name}`")))?;
    }
    Ok(())
}
