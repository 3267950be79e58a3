use std::{collections::HashSet, path::PathBuf, sync::Arc};

use riposte_animation::Animation;
use riposte_assets::{Assets, Loading, Panorama, ProbeGrid, Project, has_extension};
use riposte_gpu::{Gpu, Options};
use riposte_render::{Quality, Renderer, bake_volumes};
use riposte_shell::print_line;
use riposte_sim::{Message, Simulation, Subscene};
use riposte_world::{Entity, Error, LightVolume, Probe, Result, Scene, fail, files};

/// What is wider was not baked, and may be someone's only copy of a sky.
const WIDEST_BAKED: u32 = 256;

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder
    #[arg(default_value = ".")]
    project: PathBuf,
    /// The one scene to bake, by its path in the project [default: all]
    #[arg(long, value_name = "FILE")]
    scene: Option<String>,
}

fn file_of(sim: &Simulation, entity: Entity, taken: &mut HashSet<Arc<str>>) -> Result<Arc<str>> {
    let file = sim.world.ecs.get::<&Probe>(entity).map_err(Error::new)?.file.clone();
    if !file.to_lowercase().ends_with(Panorama::EXTENSION) {
        fail!("needs a `probe.file` that ends in .hdr; the editor's Bake probes gives it one");
    } else if !taken.insert(file.clone()) {
        fail!("shares {file} with another probe; give each its own");
    } else if sim.assets.project().resolve(&file)?.exists()
        && sim.assets.binary::<Panorama>(&file)?.size()[0] > WIDEST_BAKED
    {
        fail!("would overwrite {file}, which is no baked probe");
    }
    Ok(file)
}

fn file_of_volume(
    sim: &Simulation,
    entity: Entity,
    taken: &mut HashSet<Arc<str>>,
) -> Result<Arc<str>> {
    let file = sim.world.ecs.get::<&LightVolume>(entity).map_err(Error::new)?.file.clone();
    if !has_extension(&file, ProbeGrid::EXTENSION) {
        fail!(
            "needs a `light_volume.file` that ends in .probes; the editor's Bake probes gives it one"
        );
    } else if !taken.insert(file.clone()) {
        fail!("shares {file} with another light volume; give each its own");
    }
    Ok(file)
}

/// They are lit by the scene that holds them. Every copy shades and bounces light, and the first one's files are baked.
fn add_subscenes(sim: &mut Simulation) -> Result<()> {
    let (mut done, mut scenes) = (HashSet::new(), HashSet::new());
    let mut pending = sim.world.in_order::<&Subscene>();
    while !pending.is_empty() {
        for holder in pending {
            done.insert(holder);
            let path = sim.world.ecs.get::<&Subscene>(holder).map_err(Error::new)?.scene.clone();
            let is_first = scenes.insert(path.clone());
            let is_copy =
                |it: Entity| sim.world.ecs.get::<&Subscene>(it).is_ok_and(|it| it.scene == path);
            let holds_itself = sim.world.lineage(holder).filter(|it| is_copy(*it)).count() > 1;
            let Some(id) = sim.world.id(holder).filter(|_| !path.is_empty() && !holds_itself)
            else {
                continue;
            };
            let mut scene = Subscene::read(&sim.assets, &sim.registry, &path, &id)?;
            for record in scene.entities.iter_mut().filter(|_| !is_first) {
                record.components.retain(|name, _| name != "probe" && name != "light_volume");
            }
            scene
                .spawn(&mut sim.world, &sim.registry)
                .into_iter()
                .next()
                .map_or(Ok(()), |it| Err(it.in_file(&*path)))?;
        }
        pending = sim.world.in_order::<&Subscene>();
        pending.retain(|it| !done.contains(it));
    }
    Ok(())
}

/// Writes the file of each of a scene's probes and light volumes, and returns their paths. No script runs.
pub fn bake(assets: Assets, scene: &Scene, path: &str) -> Result<Vec<Arc<str>>> {
    let mut sim = Simulation::new(assets, Arc::new(riposte_game::registry()), path);
    let (scene, mut problems) = sim.expand(scene);
    problems.extend(scene.spawn(&mut sim.world, &sim.registry));
    add_subscenes(&mut sim)?;
    let (probes, mut taken) = (sim.world.in_order::<&Probe>(), HashSet::new());
    let volumes = sim.world.in_order::<&LightVolume>();
    if probes.is_empty() && volumes.is_empty() {
        return Ok(Vec::new());
    }
    let named = |it: &Entity| {
        file_of(&sim, *it, &mut taken).map_err(|error| sim.world.blame(*it, error).in_file(path))
    };
    let mut paths = probes.iter().map(named).collect::<Result<Vec<_>>>()?;
    for &volume in &volumes {
        paths.push(
            file_of_volume(&sim, volume, &mut taken)
                .map_err(|error| sim.world.blame(volume, error).in_file(path))?,
        );
    }
    sim.report(problems);
    sim.follow_components(Loading::Wait);
    sim.animation.settle(&mut sim.world, &());
    Animation::present(&mut sim.world, 1.0);
    if let Some(Message::Error(error)) =
        sim.messages.iter().find(|it| matches!(it, Message::Error(_)))
    {
        return Err(error.clone());
    }
    for (file, (_, grid)) in paths[probes.len()..]
        .iter()
        .zip(bake_volumes(&sim.world).map_err(|error| error.in_file(path))?)
    {
        files::write(&sim.assets.project().resolve(file)?, &grid.to_bytes())?;
    }
    if probes.is_empty() {
        return Ok(paths);
    }
    let baked = Gpu::headless(&Options::from_env()).and_then(|mut gpu| {
        Renderer::with_quality(gpu.device(), Quality::Medium)?.bake(&mut gpu, &sim.world)
    });
    for (file, (_, panorama)) in paths.iter().zip(baked.map_err(Error::new)?) {
        files::write(&sim.assets.project().resolve(file)?, &panorama.to_bytes()?)?;
    }
    Ok(paths)
}

pub(crate) fn run(args: &Args, json: bool) -> anyhow::Result<()> {
    let assets = Assets::new(Project::open(&args.project)?);
    let mut scenes = assets.project().files();
    scenes.retain(|it| it.to_lowercase().ends_with(".scene.json"));
    let held = |path: &String| -> Vec<String> {
        let scene = assets.project().read(path, Scene::parse).unwrap_or_default();
        let named =
            scene.entities.iter().filter_map(|it| it.components.get("subscene")?["scene"].as_str());
        named.map(str::to_owned).collect()
    };
    let subscenes = HashSet::<_>::from_iter(scenes.iter().flat_map(held));
    scenes.retain(|it| !subscenes.contains(it));
    let mut written = Vec::new();
    for path in args.scene.clone().map_or(scenes, |it| vec![it]) {
        written.extend(bake(assets.clone(), &*assets.required(&path)?, &path)?);
    }
    match (json, written.is_empty()) {
        (true, _) => print_line(serde_json::json!({ "baked": written })),
        (false, true) => print_line("There are no probes to bake."),
        (false, false) => written.iter().for_each(|it| print_line(format_args!("Wrote {it}"))),
    }
    Ok(())
}
