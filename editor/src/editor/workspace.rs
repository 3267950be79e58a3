use std::sync::Arc;

use riposte_assets::{Assets, Project};
use riposte_game::{Game, Setup};
use riposte_script::Stage;
use riposte_shell::{Playing, usual_slots};
use riposte_world::{EntityId, Error, Registry, Result, SceneEntity, World, files};

use super::{declared::Declared, document::Document, imports::Imports, log::Log, preview::Preview};

/// All that the panes share.
pub(super) struct Workspace {
    pub(super) assets: Assets,
    pub(super) registry: Arc<Registry>,
    pub(super) document: Document,
    pub(super) preview: Preview,
    pub(super) playing: Option<Playing>,
    pub(super) selected: Option<EntityId>,
    pub(super) log: Log,
    pub(super) imports: Imports,
    pub(super) declared: Declared,
    /// The project's files, as last listed.
    pub(super) files: Vec<String>,
}

impl Workspace {
    pub(super) fn open(project: Project) -> Result<Self> {
        let document = Document::open(&project, project.start_scene())?;
        let (files, assets, registry) =
            (project.files(), Assets::new(project), Arc::new(riposte_game::registry()));
        let preview = Preview::new(Stage::new(assets.clone(), registry.clone(), document.path()));
        let (log, imports, declared) = Default::default();
        Ok(Self {
            assets,
            registry,
            document,
            preview,
            playing: None,
            selected: None,
            log,
            imports,
            declared,
            files,
        })
    }

    pub(super) fn is_editing(&self) -> bool {
        self.playing.is_none()
    }

    pub(super) fn selection(&self) -> Option<&SceneEntity> {
        self.document.entity(self.selected.as_ref()?)
    }

    /// Looks at the world that is on show: the game's, or else the preview's.
    pub(super) fn with_world<R>(&self, look: impl FnOnce(&World) -> R) -> R {
        match &self.playing {
            Some(playing) => look(&playing.game.world()),
            None => look(&self.preview.stage.world),
        }
    }

    /// Brings the preview, the imports and the console up to date.
    pub(super) fn catch_up(&mut self) {
        if let Some(path) =
            self.imports.poll(&self.assets).and_then(|outcome| self.log.check(outcome))
        {
            self.log.say(format!("Imported {path}. Drag it from Assets into the viewport."));
            self.list_files();
        }
        let played = self.playing.iter_mut().flat_map(Playing::take_messages);
        played
            .chain(self.preview.follow(&mut self.document))
            .for_each(|message| self.log.add(message));
        self.playing.take_if(|playing| playing.game.has_quit());
    }

    /// Returns whether the list changed.
    pub(super) fn list_files(&mut self) -> bool {
        std::mem::replace(&mut self.files, self.assets.project().files()) != self.files
    }

    /// Starts a game on the scene as it is, saved or not; or ends it, which leaves the scene as it was.
    pub(super) fn toggle_play(&mut self) {
        if self.playing.take().is_none() {
            let mut setup = Setup::default();
            (setup.registry, setup.scene_file) =
                (self.registry.clone(), self.document.path().to_owned());
            setup.slots = usual_slots(self.assets.project());
            self.assets.reload_changed();
            self.log.lines.clear();
            self.playing = self
                .log
                .check(Game::start(self.assets.clone(), self.document.scene(), setup))
                .map(Playing::new);
        }
    }

    /// Returns whether it worked.
    pub(super) fn save(&mut self) -> bool {
        let saved = self.log.check(self.document.save(self.assets.project())).is_some();
        if saved {
            self.log.say(format!("Saved {}", self.document.path()));
        }
        saved
    }

    /// Writes unsaved work to a new file beside its scene, for when the user can no longer be asked.
    pub(super) fn rescue(&mut self) -> Result<Option<String>> {
        if self.document.is_saved() {
            return Ok(None);
        }
        let stem = self.document.path().trim_end_matches(".scene.json");
        let mut names = (1..).map(|number| format!("{stem}.rescued-{number}.scene.json"));
        let copy = names
            .find(|name| !self.assets.project().root().join(name).exists())
            .unwrap_or_default();
        self.create_file(&copy, &self.document.scene().to_text()).map(|()| Some(copy))
    }

    /// Drops the open scene, whatever its state, if the other can be read.
    pub(super) fn open_scene(&mut self, path: &str) {
        if let Some(document) = self.log.check(Document::open(self.assets.project(), path)) {
            (self.document, self.selected, self.playing) = (document, None, None);
        }
    }

    /// Adds a file to the project, unless one is already there.
    pub(super) fn create_file(&mut self, path: &str, text: &str) -> Result<()> {
        let file = self.assets.project().resolve(path)?;
        if file.exists() {
            return Err(Error::new("already exists; choose another name").in_file(path));
        }
        files::write(&file, text.as_bytes())?;
        self.list_files();
        Ok(())
    }
}
