//! Blurs the sky and each probe for every roughness, when it has changed.

use std::rc::Rc;

use riposte_gpu::{Attachment, Binding, Device, Format, Image, Result};

use super::{Recorder, screens::Screen};
use crate::{
    shaders::features,
    surroundings::{Source, Surroundings},
    uniform::block,
};

/// These match `shaders/atlas.wesl`.
const WIDTH: u32 = 512;
const ROW_HEIGHT: u32 = 256;
/// For each level, of a picture. Three colours need far fewer.
const SAMPLES: [u32; 5] = [1, 32, 128, 512, 512];

#[derive(Default)]
pub(crate) struct Atlas {
    image: Option<Rc<Image>>,
    /// What each row is for, and whether it holds that yet.
    rows: Vec<Option<(Source, bool)>>,
}

impl Atlas {
    /// A source that is still wanted keeps its row.
    pub(crate) fn assign_rows(&mut self, device: &Device, wanted: &mut Surroundings) -> Result<()> {
        if self.rows.len() < wanted.0.len() {
            let size = [WIDTH, ROW_HEIGHT * wanted.0.len() as u32];
            self.image = Some(Image::target(device, "surroundings", size, Format::HDR, 1)?.into());
            self.rows = vec![None; wanted.0.len()];
        }
        for row in &mut self.rows {
            row.take_if(|(held, _)| wanted.0.iter().all(|it| it.1 != *held));
        }
        for (probe, source) in &mut wanted.0 {
            let known =
                self.rows.iter().position(|it| it.as_ref().is_some_and(|it| it.0 == *source));
            let row = known.or(self.rows.iter().position(Option::is_none)).unwrap_or_default();
            self.rows[row].get_or_insert((source.clone(), false));
            probe.row = row as f32;
        }
        Ok(())
    }
}

pub(crate) fn record(recorder: &mut Recorder) -> Result<Option<Rc<Image>>> {
    let Some(atlas) = recorder.tools.atlas.image.clone() else { return Ok(None) };
    for row in 0..recorder.tools.atlas.rows.len() {
        if let Some((source, false)) = recorder.tools.atlas.rows[row].clone() {
            fill_row(recorder, &atlas, row as u32, &source)?;
            recorder.tools.atlas.rows[row] = Some((source, true));
        }
    }
    Ok(Some(atlas))
}

fn fill_row(recorder: &mut Recorder, atlas: &Image, row: u32, source: &Source) -> Result<()> {
    let (picture, turn, divisor) = match source {
        Source::Picture(it, turn) => {
            (Some(recorder.tools.images.panorama(recorder.frame, it)?), *turn, 1)
        }
        Source::Colors(_) => (None, 0.0, 8),
    };
    let job = |(level, samples): (u32, u32)| {
        block(&[&[f32::from_bits(level), f32::from_bits(samples.div_ceil(divisor)), turn]])
    };
    let jobs =
        recorder.frame.stream("prefiltering", &Vec::from_iter((0..).zip(SAMPLES).map(job)))?;
    let (buffers, samplers) = (recorder.buffers.clone(), recorder.tools.samplers.clone());
    for level in 0..SAMPLES.len() {
        let mut bindings = vec![Binding::Buffer(&buffers.view), Binding::Block(&jobs, level)];
        if let Some(picture) = &picture {
            bindings.extend([Binding::Texture(picture), Binding::Sampler(&samplers.wrapping)]);
        }
        let corner = [WIDTH - (WIDTH >> level), row * ROW_HEIGHT];
        recorder.screen(Screen {
            name: "prefilter",
            shader: "prefilter",
            features: features(&[("PANORAMA", picture.is_some())]),
            writes: &[Attachment::Keep(atlas)],
            bindings: &bindings,
            area: Some([corner, [(ROW_HEIGHT >> level).max(32); 2]]),
            ..Screen::default()
        })?;
    }
    Ok(())
}
