use riposte_assets::{Model, Topology};
use riposte_shell::print_line;
use riposte_world::{Bounds, json::to_value};
use serde_json::{Map, Value, json};

use crate::posed_model::{self, PosedModel};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    posed: posed_model::Args,
}

pub(crate) fn run(args: &Args, as_json: bool) -> anyhow::Result<()> {
    let PosedModel { assets, model, pose } = args.posed.load()?;
    let bounds = Some(model.bounds(&model.parts, &pose)).filter(|bounds| !bounds.is_empty());
    let humanoid = riposte_animation::humanoid_joints(&assets, &args.posed.model)?;
    if !as_json {
        print_summary(&model, bounds, &humanoid);
        return Ok(());
    }
    let mut nodes: Vec<_> = model.nodes.iter().zip(&pose.nodes).collect();
    nodes.sort_by_key(|(node, _)| node.index_in_file);
    let places = nodes
        .iter()
        .map(|(node, place)| (node.index_in_file.to_string(), to_value(&place.translation)));
    let clips = model
        .clips
        .iter()
        .map(|clip| json!({ "name": clip.name, "duration": to_value(&clip.duration) }));
    let (vertices, triangles) = count_geometry(&model);
    print_line(json!({
        "nodes": places.collect::<Map<_, _>>(),
        "bounds": to_value(&bounds.map(|bounds| [bounds.min, bounds.max])),
        "node_names": nodes.iter().map(|(node, _)| node.name.as_str()).collect::<Value>(),
        "clips": clips.collect::<Value>(),
        "vertices": vertices,
        "triangles": triangles,
        "skins": model.skins.iter().map(|skin| json!({ "joints": skin.joints.len() })).collect::<Value>(),
        "morph_targets": model.morph_names,
        "cameras": model.cameras.len(),
        "lights": model.lights.len(),
        "humanoid": humanoid.into_iter().map(|(role, joint)| (role, json!(joint))).collect::<Map<_, _>>(),
        "warnings": model.warnings,
    }));
    Ok(())
}

/// The vertices and triangles that the scene draws.
fn count_geometry(model: &Model) -> (usize, usize) {
    let (mut vertices, mut triangles) = (0, 0);
    for part in &model.parts {
        for primitive in &model.primitives[part.primitives.clone()] {
            vertices += primitive.positions.len() * part.copies.len();
            if primitive.topology == Topology::Triangles {
                triangles += primitive.indices.len() / 3 * part.copies.len();
            }
        }
    }
    (vertices, triangles)
}

fn print_summary(model: &Model, bounds: Option<Bounds>, humanoid: &[(String, Option<String>)]) {
    let (vertices, triangles) = count_geometry(model);
    print_line(format_args!(
        "Nodes: {}\nVertices: {vertices}\nTriangles: {triangles}",
        model.nodes.len()
    ));
    if let Some(bounds) = bounds {
        print_line(format_args!(
            "Size: {:.3} m, from {:.3} to {:.3}",
            bounds.size(),
            bounds.min,
            bounds.max
        ));
    }
    let meshes = model.parts.iter().map(|part| model.nodes[part.node].name.as_str());
    let meshes = Vec::from_iter(meshes.filter(|name| !name.is_empty()));
    if !meshes.is_empty() {
        print_line(format_args!("Meshes: {}", meshes.join(", ")));
    }
    for (index, skin) in model.skins.iter().enumerate() {
        print_line(format_args!("Skin {index}: {} joints", skin.joints.len()));
    }
    if !model.morph_names.is_empty() {
        print_line(format_args!("Morph targets: {}", model.morph_names.join(", ")));
    }
    for (what, count) in [("Cameras", model.cameras.len()), ("Lights", model.lights.len())] {
        if count > 0 {
            print_line(format_args!("{what}: {count}"));
        }
    }
    for (index, clip) in model.clips.iter().enumerate() {
        print_line(format_args!("Clip {index}: {} ({:.2} s)", clip.name, clip.duration));
    }
    if !model.skins.is_empty() {
        let known = humanoid
            .iter()
            .filter_map(|(role, joint)| Some(format!("{role} = {}", joint.as_ref()?)));
        let missing =
            humanoid.iter().filter(|(_, joint)| joint.is_none()).map(|(role, _)| role.as_str());
        print_line(format_args!("Humanoid roles: {}", known.collect::<Vec<_>>().join(", ")));
        print_line(format_args!("Roles with no joint: {}", missing.collect::<Vec<_>>().join(", ")));
    }
}
