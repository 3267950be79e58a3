use std::{collections::BTreeMap, rc::Rc, sync::Arc};

use riposte_assets::{Assets, DataFile, MaterialFile, Project, Stamp};
use riposte_kinds::FileKind;
use riposte_sim::{Message, Simulation};
use riposte_terrain::{Drafts, Tile, TileKey};
use riposte_world::{EntityId, Registry};

use crate::{
    declared::Declared,
    documents::{Documents, Open, Recovery, SceneContent, UndoTarget},
    files::{imports::Imports, moves::FileHistory},
    history::Link,
    log::Log,
    memory::{self, Home, Memory, SceneView},
    scene::{Preview, Selection},
};

/// A project, with its open documents, their histories, and the world that shows the current scene.
pub struct OpenProject {
    pub assets: Assets,
    pub registry: Arc<Registry>,
    /// The project's files, as last listed.
    pub files: Rc<[String]>,
    pub documents: Documents,
    pub(crate) file_history: FileHistory,
    pub(crate) links: Vec<Link>,
    pub undo_target: UndoTarget,
    pub recovery: Recovery,
    pub preview: Preview,
    pub selection: Selection,
    pub view: SceneView,
    pub home: Home,
    pub memory: Memory,
    pub log: Log,
    pub imports: Imports,
    pub declared: Declared,
    /// A scene stands still while it is played. What a play could not survive turns this off.
    pub is_played: bool,
    pub is_baking: bool,
    /// The latest duplicate's original, and its copy.
    pub(crate) repeat: Option<(EntityId, EntityId)>,
    /// The unsaved materials that the preview has been given, each with its state.
    material_drafts: Vec<(String, u64)>,
    settings_stamp: Stamp,
}

impl OpenProject {
    /// Writes nothing into the project. What cannot be opened is in the log.
    pub fn new(project: Project, home: Home) -> Self {
        let (mut log, folder) = (Log::default(), home.of_project(&project));
        let (assets, registry) = (Assets::new(project), Arc::new(riposte_game::registry()));
        let mut open = Self {
            memory: log.check(memory::read(&folder.join("memory.json"))).unwrap_or_default(),
            recovery: Recovery::new(&folder.join("unsaved")),
            preview: Preview::new(Simulation::new(assets.clone(), registry.clone(), ""), 0),
            settings_stamp: Stamp::of(assets.project().root().join(Project::FILE)),
            assets,
            registry,
            home,
            log,
            files: Rc::default(),
            documents: Documents::default(),
            file_history: FileHistory::default(),
            links: Vec::new(),
            undo_target: UndoTarget::Scene,
            selection: Selection::default(),
            view: SceneView::default(),
            imports: Imports::default(),
            declared: Declared::default(),
            is_played: false,
            is_baking: false,
            repeat: None,
            material_drafts: Vec::new(),
        };
        open.list_files();
        open.reopen_tabs();
        open
    }

    pub fn is_editing(&self) -> bool {
        !self.is_played
    }

    pub fn scene(&self) -> Option<&SceneContent> {
        self.documents.scenes.current().map(|it| it.content())
    }

    /// One that cannot be read shows as its file has it.
    fn draft_materials(&mut self) {
        let unsaved =
            self.documents.data[FileKind::Material].open.iter().filter(|it| !it.is_saved());
        let states = Vec::from_iter(unsaved.clone().map(|it| (it.path().to_owned(), it.state())));
        if std::mem::replace(&mut self.material_drafts, states) != self.material_drafts {
            let drafts = unsaved.filter_map(|it| {
                Some((
                    it.path().to_owned(),
                    Arc::new(MaterialFile::parse(&it.content().to_string()).ok()?),
                ))
            });
            self.assets.set_material_drafts(drafts.collect());
        }
    }

    /// The terrains' tiles that any open scene has changed.
    pub fn unsaved_tiles(&self) -> BTreeMap<TileKey, Arc<Tile>> {
        self.documents.scenes.open.iter().flat_map(|it| it.content().tiles.unsaved()).collect()
    }

    /// Brings the preview up to date.
    pub fn follow_documents(&mut self) {
        self.draft_materials();
        Drafts::set(&self.assets, self.unsaved_tiles());
        self.preview.subscenes.look_from(self.view.camera.pivot);
        let before = self.preview.structure;
        // A probe that is being baked has no file yet.
        let is_early = |it: &Message| matches!(it, Message::Warning(it) if it.file().is_some_and(|it| it.starts_with("assets/probes")));
        let messages = self.preview.follow(&self.documents.scenes).into_iter();
        messages.filter(|it| !self.is_baking || !is_early(it)).for_each(|it| self.log.add(it));
        self.unbury_camera();
        if self.preview.structure != before && self.is_editing() {
            self.selection.retain(|id| self.preview.sim.world.entity(id).is_some());
        }
    }

    /// Returns whether the list changed. Annotations are for the language server, and a terrain's tiles go with its file, so both are left out.
    pub fn list_files(&mut self) -> bool {
        let files = self
            .assets
            .project()
            .files()
            .into_iter()
            .filter(|it| !it.starts_with("scripts/types/") && !it.contains(".terrain/"));
        let files: Rc<[String]> = files.collect();
        let has_changed = files != self.files;
        if has_changed {
            self.files = files;
        }
        has_changed
    }

    /// Forgets every asset, and reads the settings again.
    pub fn reload_project(&mut self) {
        self.settings_stamp = Stamp::of(self.assets.project().root().join(Project::FILE));
        let project = self.log.check(Project::open(self.assets.project().root()));
        self.assets = Assets::new(project.unwrap_or(self.assets.project().clone()));
        self.preview = Preview::new(
            Simulation::new(self.assets.clone(), self.registry.clone(), ""),
            self.preview.revision + 1,
        );
        self.declared = Declared::default();
        self.material_drafts.clear();
        self.list_files();
        self.follow_documents();
    }

    /// Takes up what other programs have changed, and returns whether they had.
    pub fn follow_disk(&mut self) -> bool {
        let mut has_changed = self.list_files();
        if self.settings_stamp.is_stale() && self.is_editing() {
            self.reload_project();
        }
        self.assets.reload_changed();
        self.preview.subscenes.look_at_disk();
        for document in self.documents.all_mut() {
            has_changed |=
                self.log.check(document.follow_disk(self.assets.project())).unwrap_or(true);
        }
        has_changed
    }
}
