//! Runs the project's own effects over the finished picture.

use std::{rc::Rc, sync::Arc};

use riposte_assets::{Assets, PostCode, PostEffect};
use riposte_gpu::{Attachment, Binding, Image, Result};
use riposte_world::World;

use super::{Recorder, screens::Screen};
use crate::{Aids, uniform::block};

const NAME: &str = "post effects";

/// Those that are to run, in their order. One whose file is broken is left out.
pub(crate) fn wanted(world: &World, aids: &Aids) -> Vec<(Arc<PostCode>, PostEffect)> {
    let shown = world.in_order::<&PostEffect>().into_iter().filter(|it| !aids.hidden.contains(it));
    let all =
        shown.filter_map(|it| Some(PostEffect::clone(&*world.ecs.get::<&PostEffect>(it).ok()?)));
    all.filter(|it| it.enabled)
        .filter_map(|it| Some((world.resources.get::<Assets>()?.for_show(&it.path)?, it)))
        .collect()
}

pub(crate) struct Effects {
    all: Vec<(Arc<PostCode>, PostEffect)>,
    depth: Rc<Image>,
    /// What the picture is to be finished in.
    pub(crate) first: Rc<Image>,
}

/// One of two images like the last, which take turns.
fn between(recorder: &mut Recorder, turn: usize, last: &Image) -> Result<Rc<Image>> {
    recorder.kept((NAME, turn % 2), last.size(), |frame| {
        Image::target(frame.device(), NAME, last.size(), last.format(), 1)
    })
}

impl Effects {
    /// None if there are none.
    pub(crate) fn of(
        recorder: &mut Recorder,
        depth: Rc<Image>,
        last: &Image,
    ) -> Result<Option<Self>> {
        let all = wanted(recorder.request.world, recorder.request.aids);
        if all.is_empty() || recorder.plan.debug.is_some() {
            return Ok(None);
        }
        Ok(Some(Self { all, depth, first: between(recorder, 0, last)? }))
    }
}

pub(crate) fn record(recorder: &mut Recorder, effects: &Effects, last: &Image) -> Result<()> {
    let depth = super::backdrop::depth(recorder, NAME, &effects.depth)?;
    let settings = |it: &PostEffect| {
        block(&[&it.color.to_linear().extend(it.amount).to_array(), &it.values.to_array()])
    };
    let settings = recorder
        .frame
        .stream(NAME, &Vec::from_iter(effects.all.iter().map(|it| settings(&it.1))))?;
    let (buffers, samplers, mut source) =
        (recorder.buffers.clone(), recorder.tools.samplers.clone(), effects.first.clone());
    for (index, (code, _)) in effects.all.iter().enumerate() {
        let next = (index + 1 < effects.all.len())
            .then(|| between(recorder, index + 1, last))
            .transpose()?;
        recorder.screen(Screen {
            name: NAME,
            shader: "post",
            own: Some(code.0.clone()),
            writes: &[Attachment::Overwrite(next.as_deref().unwrap_or(last))],
            bindings: &[
                Binding::Buffer(&buffers.view),
                Binding::Block(&settings, index),
                Binding::Texture(&source),
                Binding::Texture(&depth),
                Binding::Sampler(&samplers.filtering),
            ],
            ..Screen::default()
        })?;
        source = next.unwrap_or(source);
    }
    Ok(())
}
