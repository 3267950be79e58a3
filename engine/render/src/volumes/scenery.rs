//! A world as rays see it in a bake: its solid triangles that have no joints, its terrain, its lamps and its sky.

use std::{collections::HashSet, f32::consts::PI, sync::Arc};

use glam::{Vec2, Vec3, Vec3Swizzles};
use rapier3d::parry::{
    bounding_volume::Aabb,
    partitioning::{Bvh, BvhBuildStrategy},
    query::Ray,
};
use riposte_assets::{Image, Material, Model, Pose, Texture, Topology, Visual};
use riposte_terrain::{Landscape, noise::smoothstep};
use riposte_world::{Entity, World, hit_triangle};

use crate::{
    Aids,
    culling::Frustum,
    lighting::Lighting,
    scene::Drawable,
    surroundings::{Source, Surroundings},
    variants::MaterialTraits,
};

/// How far off a surface a ray starts, in metres.
const LIFT: f32 = 0.004;

struct Face {
    corners: [Vec3; 3],
    /// Its mean colour, and the light that it gives off.
    albedo: Vec3,
    emitted: Vec3,
    is_double_sided: bool,
}

pub(super) struct Hit {
    pub(super) distance: f32,
    /// It faces the ray.
    pub(super) normal: Vec3,
    pub(super) albedo: Vec3,
    pub(super) emitted: Vec3,
    /// Whether it is a side that is not drawn.
    pub(super) is_back: bool,
}

pub(super) struct Scenery {
    faces: Vec<Face>,
    tree: Bvh,
    landscape: Arc<Landscape>,
    lighting: Lighting,
    sky: Source,
}

/// The mean of a map over a triangle. One that lies along the world's axes is taken whole.
fn mean_of(
    model: &Model,
    material: &Material,
    map: Option<Texture>,
    uvs: Option<[Vec2; 3]>,
) -> Vec3 {
    const SHARES: [[f32; 2]; 6] =
        [[0.15, 0.15], [0.7, 0.15], [0.15, 0.7], [0.42, 0.42], [0.42, 0.13], [0.13, 0.42]];
    let Some(map) = map else { return Vec3::ONE };
    let styling = material.styling.as_ref().filter(|it| !it.is_overlay);
    let image: &Image =
        styling.map_or_else(|| &model.images[map.image], |it| &it.images[map.image]);
    let whole = [Vec2::ZERO, Vec2::new(1.9, 0.3), Vec2::new(0.4, 1.7)];
    let [a, b, c] = uvs.filter(|_| !styling.is_some_and(|it| it.is_world_mapped)).unwrap_or(whole);
    let color = |[along, across]: [f32; 2]| {
        image.color_at(map.transform.transform_point2(a + (b - a) * along + (c - a) * across))
    };
    SHARES.into_iter().map(|it| color(it).truncate()).sum::<Vec3>() / SHARES.len() as f32
}

fn add_faces(visual: &Visual, pose: &Pose, faces: &mut Vec<Face>) {
    let model = visual.model();
    for part in visual.parts() {
        let is_mirrored = pose.nodes[part.node].matrix3.determinant() < 0.0;
        model.deform(part, pose, |primitive, positions| {
            let own = visual.repainted().iter().find(|it| it.0 == primitive.material);
            let material = own.map_or(&model.materials[primitive.material], |it| &it.1);
            if primitive.topology != Topology::Triangles || !MaterialTraits::of(material).is_solid()
            {
                return;
            }
            for &[a, b, c] in primitive.indices.as_chunks().0 {
                let indices = if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|it| it as usize);
                let uvs =
                    (!primitive.uvs[0].is_empty()).then(|| indices.map(|it| primitive.uvs[0][it]));
                let painted =
                    primitive.colors.get(indices[0]).map_or(Vec3::ONE, |it| it.truncate());
                let albedo = material.base_color.truncate()
                    * painted
                    * mean_of(model, material, material.base_color_map, uvs);
                let emitted =
                    material.emissive * mean_of(model, material, material.emissive_map, uvs);
                faces.push(Face {
                    corners: indices.map(|it| positions[it]),
                    albedo,
                    emitted,
                    is_double_sided: material.double_sided,
                });
            }
        });
    }
}

impl Scenery {
    pub(super) fn of(world: &World) -> Self {
        let (mut drawables, aids) = (world.ecs.query::<Drawable>(), Aids::default());
        let mut all = Vec::from_iter(&mut drawables);
        all.sort_by_key(|it| world.age(it.0));
        let skinned = HashSet::<Entity>::from_iter(
            all.iter().filter(|it| !it.1.model().skins.is_empty()).map(|it| it.0),
        );
        let (mut faces, mut spare) = (Vec::new(), Pose::default());
        for &(_, visual, place, own, _) in
            all.iter().filter(|it| !world.lineage(it.0).any(|above| skinned.contains(&above)))
        {
            add_faces(visual, crate::placing::pose_of(visual, place, own, &mut spare), &mut faces);
        }
        faces.retain(|face| face.corners.iter().all(|it| it.is_finite()));
        let boxes = Vec::from_iter(faces.iter().map(|it| Aabb::from_points(it.corners)));
        // High above any water, which would make a fog.
        let eye = Vec3::Y * 1e9;
        let mut lighting = Lighting::read((world, &all), eye, &Frustum::within(&[]), &aids);
        lighting.lights = crate::lighting::lamps(world, &all, &aids);
        let sky = Surroundings::read(
            world,
            (&lighting.environment, eye),
            &aids,
            Some(&Default::default()),
        )
        .0
        .pop();
        Self {
            tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes),
            faces,
            landscape: Landscape::of(world).cloned().unwrap_or_default(),
            lighting,
            sky: sky.map_or(Source::Colors([Vec3::ZERO; 3]), |it| it.1),
        }
    }

    pub(super) fn cast(&self, from: Vec3, direction: Vec3, length: f32) -> Option<Hit> {
        let meet = |index: u32| hit_triangle((from, direction), self.faces[index as usize].corners);
        let found =
            self.tree.cast_ray(&Ray::new(from, direction), length, |index, _| Some(meet(index)?.0));
        let mut best = found.and_then(|(index, distance)| {
            let (Face { corners: [a, b, c], albedo, emitted, is_double_sided }, (_, normal)) =
                (&self.faces[index as usize], meet(index)?);
            let is_back = !is_double_sided && (b - a).cross(c - a).dot(direction) > 0.0;
            (distance <= length).then_some(Hit {
                distance,
                normal,
                albedo: *albedo,
                emitted: *emitted,
                is_back,
            })
        });
        for ground in &self.landscape.grounds {
            if let Some((distance, normal)) =
                ground.cast_ray(from, direction, best.as_ref().map_or(length, |it| it.distance))
            {
                let layer =
                    ground.layer_at(ground.grid.from_world(from + direction * distance).xz());
                let painted = |it: &Arc<Material>| {
                    it.base_color.truncate()
                        * mean_of(&Model::default(), it, it.base_color_map, None)
                };
                let albedo =
                    layer.material.as_ref().map_or(layer.settings.color.to_linear(), painted);
                best = Some(Hit {
                    distance,
                    normal,
                    albedo,
                    emitted: Vec3::ZERO,
                    is_back: normal.y < 0.0,
                });
            }
        }
        best
    }

    pub(super) fn is_clear(
        &self,
        (position, normal): (Vec3, Vec3),
        direction: Vec3,
        length: f32,
    ) -> bool {
        self.cast(position + normal * LIFT, direction, length.min(f32::MAX)).is_none()
    }

    /// What a white surface sends back of the sun's and the lamps' light.
    pub(super) fn direct_light(&self, position: Vec3, normal: Vec3) -> Vec3 {
        let Lighting { to_sun, sunlight, lights, .. } = &self.lighting;
        let all =
            lights.iter().map(|it| it.arriving(position)).chain([(*to_sun, f32::MAX, *sunlight)]);
        // As in a picture, what lies right by a lamp does not shade it.
        let is_lit = |&(way, distance, light): &(Vec3, f32, Vec3)| {
            way.dot(normal) > 0.0
                && light != Vec3::ZERO
                && self.is_clear((position, normal), way, distance - crate::lamp_shadows::NEAR)
        };
        all.filter(is_lit).map(|(way, _, light)| light * way.dot(normal) / PI).sum()
    }

    /// As `shaders/atmosphere.wesl` has it.
    pub(super) fn sky_light(&self, direction: Vec3) -> Vec3 {
        let light = match &self.sky {
            Source::Colors([zenith, horizon, ground]) => horizon
                .lerp(*zenith, direction.y.max(0.0).sqrt())
                .lerp(*ground, smoothstep(0.0, 0.12, -direction.y)),
            Source::Picture(picture, turn) => {
                let [width, height] = picture.size();
                let across =
                    ((direction.x.atan2(-direction.z) + turn) / (2.0 * PI) + 0.5).rem_euclid(1.0);
                let [x, y] = [(across, width), (direction.y.clamp(-1.0, 1.0).acos() / PI, height)]
                    .map(|(share, side)| ((share * side as f32) as u32).min(side - 1));
                picture.light()[(y * width + x) as usize].into()
            }
        };
        light * self.lighting.environment.ambient * self.lighting.environment.sky_brightness
    }
}
