//! Finds what is broken in a project, without playing it.

mod fighters;

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use riposte_ai::Brain;
use riposte_assets::{Assets, MaterialFile, Project, has_extension, split_model_path};
use riposte_dialogue::{Character, Ink, InkSource};
use riposte_effects::Effect;
use riposte_script::{Script, Scripts, mentions, module_paths, module_properties};
use riposte_sim::{Sequence, Simulation, Slots, TrackKind};
use riposte_terrain::{BUILT_IN_PLANTS, Foliage};
use riposte_world::{Component, Entity, Error, FieldKind, Registry, Result, Scene, Widget, fail};
use serde_json::Value;

use crate::{Game, Interactor, Setup};

/// Gathers broken references, bad values and syntax errors.
pub struct Checker<'a> {
    assets: &'a Assets,
    setup: &'a Setup,
    files: Vec<String>,
    /// The properties of each script that name files, each with whether it does so as a module.
    file_properties: BTreeMap<String, Vec<(String, bool)>>,
    problems: Vec<Error>,
}

/// Files and folders that would be one and the same on Windows and macOS.
fn twins(files: &[String]) -> Vec<Error> {
    let (mut first, mut problems) = (BTreeMap::new(), Vec::new());
    for file in files {
        let mut paths = file.match_indices('/').map(|(end, _)| &file[..end]).chain([file.as_str()]);
        problems.extend(paths.find_map(|path| {
            let twin = *first.entry(path.to_lowercase()).or_insert(path);
            (twin != path).then(|| {
                Error::new(format!("differs from `{twin}` only in letter case; rename one"))
                    .in_file(path)
            })
        }));
    }
    problems
}

/// Whether a field that can name a file names none, or something that the engine has by itself.
pub fn needs_no_file(component: &str, field: &str, path: &str) -> bool {
    path.is_empty()
        || match (component, field) {
            (Brain::NAME, _) => Brain::built_in(path).is_some(),
            (Foliage::NAME, _) => BUILT_IN_PLANTS.contains(&path),
            (_, "effect") => Effect::built_in().iter().any(|it| it.0 == path),
            (Widget::NAME, _) => path.starts_with(Slots::PICTURE_PREFIX),
            _ => false,
        }
}

impl<'a> Checker<'a> {
    /// Starts with the project's settings, its first scene, and each path that only letter case sets apart.
    pub fn new(assets: &'a Assets, setup: &'a Setup) -> Self {
        let (project, files) = (assets.project(), assets.project().files());
        let problems = twins(&files);
        let mut checker = Self { assets, setup, files, file_properties: BTreeMap::new(), problems };
        match checker.find(project.start_scene()) {
            Ok(()) => checker.scene(project.start_scene()),
            Err(error) => checker
                .problems
                .push(Error::new(format!("start_scene: {error}")).in_file(Project::FILE)),
        }
        if let Some(script) = project.save_migration() {
            checker.problems.extend(checker.migration(script).err());
        }
        checker
    }

    /// Takes the outcome of reading a file.
    pub fn parse<T>(&mut self, read: impl FnOnce(&Assets) -> Result<T>) {
        self.problems.extend(read(self.assets).err());
    }

    /// Each problem, once.
    pub fn finish(mut self) -> Vec<Error> {
        let mut seen = HashSet::new();
        self.problems.retain(|problem| seen.insert(problem.to_string()));
        self.problems
    }

    fn migration(&self, script: &str) -> Result<()> {
        let in_settings =
            |error| Error::new(format!("save_migration: {error}")).in_file(Project::FILE);
        self.find(script).map_err(in_settings)?;
        let mut game = Game::assemble(
            self.assets.clone(),
            &Scene::default(),
            self.setup.clone(),
            Default::default(),
        )?;
        let latest = self.assets.project().save_version();
        match game.scripts.migration_versions(script)?.iter().find(|it| !(2..=latest).contains(*it))
        {
            Some(idle) => {
                let cause =
                    format!("its step {idle} would never run, since `save_version` is {latest}");
                Err(Error::new(cause).in_file(script))
            }
            None => Ok(()),
        }
    }

    /// Refuses the wrong letter case also where the file system would not.
    fn find(&self, path: &str) -> Result<()> {
        let (project, path) =
            (self.assets.project(), split_model_path(path).map_or(path, |(file, _)| file));
        let is_exact = self.files.iter().any(|file| file == path);
        if !is_exact && self.files.iter().any(|file| file.to_lowercase() == path.to_lowercase()) {
            return Err(project.missing(path));
        }
        project.find(path).map(drop)
    }

    /// Checks a file, and that the files exist which reading it lists.
    pub fn named(&mut self, file: &str, read: impl FnOnce(&Assets) -> Result<Vec<String>>) {
        let named =
            read(self.assets).map_err(|error| self.problems.push(error)).unwrap_or_default();
        let missing = Vec::from_iter(
            named.iter().filter(|it| !it.is_empty()).filter_map(|it| self.find(it).err()),
        );
        self.problems.extend(missing.into_iter().map(|error| Error::new(error).in_file(file)));
    }

    /// Compiles a story, unless it is part of another, and checks the recordings and the cards that its tags name.
    pub fn story(&mut self, file: &str) {
        let source = |path: &str| self.assets.required::<InkSource>(path);
        let includes = |other: &String| {
            source(other).is_ok_and(|it| {
                it.includes().iter().any(|name| InkSource::beside(other, name) == file)
            })
        };
        let is_part = self
            .files
            .iter()
            .filter(|it| *it != file && has_extension(it, Ink::EXTENSION))
            .any(includes);
        let mut problems = Vec::from_iter(if is_part {
            source(file).err()
        } else {
            Ink::at(self.assets, file).and_then(|_| Ink::find(self.assets, file)).err()
        });
        if let Ok(source) = source(file) {
            let voices =
                source.tagged("voice").into_iter().map(|(line, path)| (line, self.find(&path)));
            let cards = source
                .tagged("talk")
                .into_iter()
                .map(|(line, card)| (line, Character::of(self.assets, &card).map(drop)));
            problems.extend(voices.chain(cards).filter_map(|(line, found)| {
                Some(Error::new(found.err()?).in_file(file).at_line(line))
            }));
        }
        self.problems.extend(problems);
    }

    /// Checks an effect, and that its images exist.
    pub fn effect(&mut self, file: &str) {
        let images_exist = |effect: Arc<Effect>| {
            let mut images =
                effect.emitters.iter().map(|it| &*it.image).filter(|it| !it.is_empty());
            images.try_for_each(|it| self.find(it).map_err(|error| Error::new(error).in_file(file)))
        };
        self.problems.extend(Effect::of(self.assets, file).and_then(images_exist).err());
    }

    /// Checks a sequence, the fields that it keys, and that its sounds exist.
    pub fn sequence(&mut self, file: &str) {
        let check = |sequence: Arc<Sequence>| {
            for (index, track) in sequence.tracks.iter().enumerate() {
                let blame = |error| Error::new(format!("tracks[{index}]: {error}")).in_file(file);
                match track.kind {
                    TrackKind::Field => track.field_in(&self.setup.registry).map(drop),
                    TrackKind::Sound => track
                        .keys
                        .iter()
                        .filter(|key| !key.text().is_empty())
                        .try_for_each(|key| self.find(key.text())),
                    _ => Ok(()),
                }
                .map_err(blame)?;
            }
            Ok(())
        };
        self.problems.extend(self.assets.required(file).and_then(check).err());
    }

    /// Checks a material, and the files that it names.
    pub fn material(&mut self, file: &str) {
        let exist = |material: Arc<MaterialFile>| {
            material
                .files()
                .iter()
                .try_for_each(|it| self.find(it).map_err(|error| Error::new(error).in_file(file)))
        };
        self.problems.extend(
            self.assets
                .material(file)
                .and_then(|_| self.assets.required(file))
                .and_then(exist)
                .err(),
        );
    }

    /// Checks the syntax of a script, and that the files that it names exist.
    pub fn script(&mut self, file: &str) {
        let read = self
            .assets
            .project()
            .read(file, |text| Scripts::check_syntax(file, text).map(|()| mentions(text)));
        for mention in read.map_err(|error| self.problems.push(error)).unwrap_or_default() {
            let outcomes: Vec<_> = mention.paths.iter().map(|path| self.find(path)).collect();
            if let (false, Some(Err(error))) =
                (outcomes.iter().any(Result::is_ok), outcomes.first())
            {
                self.problems.push(Error::new(error).in_file(file).at_line(mention.line));
            }
        }
    }

    /// Starts a game on a scene or a prefab, and checks the files that it names.
    pub fn scene(&mut self, file: &str) {
        let open = || {
            let scene = self.assets.required::<Scene>(file)?;
            if file.to_lowercase().ends_with(".prefab.json") {
                scene.root()?;
            }
            Game::assemble(
                self.assets.clone(),
                &scene,
                Setup { scene_file: file.into(), ..self.setup.clone() },
                Default::default(),
            )
        };
        let mut game = match open() {
            Ok(game) => game,
            Err(error) => return self.problems.push(error.in_file(file)),
        };
        let mut missing = Vec::new();
        game.with_sim(|sim| {
            let joints = riposte_animation::Animation::missing_joints(&sim.world);
            self.problems.extend(joints.into_iter().map(|error| error.in_file(file)));
            for entity in sim.world.in_order::<()>() {
                let blame = |error: Error| sim.world.blame(entity, error).in_file(file);
                for (place, path) in self.named_files(sim, entity) {
                    if let Err(error) = self.find(&path) {
                        self.problems.push(blame(Error::new(error).within(place)));
                        missing.push(path);
                    }
                }
                self.problems.extend(check_action(sim, entity).err().map(blame));
                // A missing file has been reported above.
                let staging = sim.check_staging(entity).err().filter(|it| it.file().is_none());
                self.problems.extend(staging.map(blame));
                self.problems.extend(
                    sim.check_loot(entity).err().filter(|it| it.file().is_none()).map(blame),
                );
                self.problems.extend(fighters::check(sim, entity).err().map(blame));
            }
        });
        // The game's own error for a missing file does not say who asked for it.
        let is_new = |error: &Error| {
            !missing
                .iter()
                .any(|path| error.file().is_some_and(|it| path.starts_with(&*it.to_string_lossy())))
        };
        self.problems.extend(game.take_errors().into_iter().filter(is_new));
    }

    /// The paths in an entity's components, each with the field that holds it.
    fn named_files(
        &mut self,
        Simulation { world, registry, .. }: &Simulation,
        entity: Entity,
    ) -> Vec<(String, String)> {
        let mut named = Vec::new();
        let mut add = |owner: &str, name: &str, value: Option<&Value>| {
            let path = value.and_then(Value::as_str).filter(|it| !needs_no_file(owner, name, it));
            named.extend(path.map(|path| (format!("{owner}.{name}"), path.to_owned())));
        };
        for component in registry.types() {
            let fields = component.read(world, entity).unwrap_or_default();
            for field in
                component.fields().iter().filter(|it| matches!(it.kind, FieldKind::File(_)))
            {
                add(component.name(), &field.name, fields.get(&field.name));
            }
        }
        if let Ok(script) = world.ecs.get::<&Script>(entity) {
            let declared = || naming_properties(self.assets, registry, &script.path);
            let declared =
                self.file_properties.entry(script.path.to_string()).or_insert_with(declared);
            for (name, is_module) in declared.clone() {
                let mut value = script.properties.get(&name).cloned();
                if is_module
                    && let Some(Value::String(text)) = &mut value
                    && !text.is_empty()
                {
                    let paths = module_paths(text);
                    *text =
                        paths.iter().find(|it| self.find(it).is_ok()).unwrap_or(&paths[0]).clone();
                }
                add("script.properties", &name, value.as_ref());
            }
        }
        named
    }
}

fn naming_properties(
    assets: &Assets,
    registry: &Arc<Registry>,
    script: &str,
) -> Vec<(String, bool)> {
    let modules =
        assets.project().read(script, |text| Ok(module_properties(text))).unwrap_or_default();
    let declared = Scripts::properties(assets, registry.clone(), script).into_iter().flatten();
    let naming = declared.filter_map(|property| {
        let is_module = modules.contains(&property.field.name);
        (is_module || matches!(property.field.kind, FieldKind::File(_)))
            .then_some((property.field.name, is_module))
    });
    naming.collect()
}

fn check_action(sim: &Simulation, entity: Entity) -> Result<()> {
    match sim.world.ecs.get::<&Interactor>(entity).map(|it| sim.actions.get(&it.action)) {
        Ok(Err(error)) => fail!("interactor.action: {error}"),
        _ => Ok(()),
    }
}
