// Morphing and skinning.
//
// SKINNED: joints move the vertex, not the instance's matrix.
// POSED: the skinning pass has placed it already.
// EXTRA: it has morph targets, or more than four influences.
// SHADED: it has a normal. FULL: it has a tangent, colours and two sets of coordinates.
// TERRAIN: it slides on to a coarser grid with distance. PLANT: it sways, and shrinks away at its reach.

import package::lens::lens;
import package::maths::unit;

struct Vertex {
    @location(0) position: vec3f,
    @if(SHADED) @location(1) normal: vec3f,
    @if(TEXTURED || FULL || CUSTOM || STYLED) @location(2) uv: vec2f,
    @if(SKINNED) @location(3) joints: vec4u,
    @if(SKINNED) @location(4) weights: vec4f,
    @if(FULL && SHADED) @location(5) tangent: vec4f,
    @if(FULL) @location(6) second_uv: vec2f,
    @if(FULL) @location(7) color: vec4f,
    @if(!SKINNED && !POSED) @location(8) row_x: vec4f,
    @if(!SKINNED && !POSED) @location(9) row_y: vec4f,
    @if(!SKINNED && !POSED) @location(10) row_z: vec4f,
    @if(SKINNED || POSED) @location(11) first_joint: u32,
    @if(WORLD && !SKINNED && !POSED) @location(11) is_carried: u32,
    @if(EXTRA) @location(12) first_weight: u32,
    @if(BLENDED) @location(13) opacity: f32,
    // In the terrain's own space. Its Y is how far above all of that it is.
    @if(TERRAIN) @location(12) eye: vec3f,
    @if(TERRAIN) @location(14) coarse: vec3f,
    // The distances between which it slides.
    @if(TERRAIN) @location(15) slide: vec2f,
    // How far it bends, how quickly, and from how far it is seen.
    @if(PLANT) @location(14) habit: vec3f,
    @if(PLANT) @location(15) tint: u32,
    @if(EXTRA || POSED) @builtin(vertex_index) index: u32,
}

// Three rows a joint, from the mesh's space to the world's, for every character in turn.
@group(0) @binding(1) var<storage> joint_rows: array<vec4f>;
@group(0) @binding(2) var<storage> morph_weights: array<f32>;

struct Extra {
    vertex_count: u32,
    influence_sets: u32,
    morph_targets: u32,
    // How many of position, normal and tangent each target moves.
    morph_streams: u32,
    // For each set, each vertex's joints and weights; then for each target, each vertex's streams.
    data: array<vec4f>,
}

@if(!POSED) @group(2) @binding(0) var<storage> extra: Extra;
@if(POSED) @group(2) @binding(0) var<storage> posed: array<Placed>;

struct Placed {
    position: vec3f,
    // From the mesh's units to metres.
    scale: f32,
    normal: vec3f,
    tangent: vec4f,
}

// An affine transform, with its rows as the columns: a point times this matrix is transformed.
fn joint(index: u32) -> mat3x4f {
    return mat3x4f(joint_rows[index * 3u], joint_rows[index * 3u + 1u], joint_rows[index * 3u + 2u]);
}

// Influences are sorted by weight, and most vertices have few.
fn blend(joints: vec4u, weights: vec4f) -> mat3x4f {
    var sum = joint(joints.x) * weights.x;
    if weights.y > 0.0 {
        sum += joint(joints.y) * weights.y;
    }
    if weights.z > 0.0 {
        sum += joint(joints.z) * weights.z;
    }
    if weights.w > 0.0 {
        sum += joint(joints.w) * weights.w;
    }
    return sum;
}

// How far a bough gives way to the first metres of the line of sight, so that a camera in a wood still sees its hero.
@if(PLANT)
fn yielding(foot: vec3f, offset: vec3f) -> vec2f {
    let sight = transpose(lens.offset_to_clip)[3].xyz * 6.0;
    let nearest = lens.eye + sight * saturate(dot(foot.xz - lens.eye.xz, sight.xz) / (dot(sight.xz, sight.xz) + 1e-4));
    let gap = length(nearest.xz - foot.xz) + 1e-4;
    let way = (nearest.xz - foot.xz) / gap;
    let excess = max(dot(offset.xz, way) - max(gap - 1.2, 0.45), 0.0);
    let is_eye = all(lens.viewer == vec4f(lens.eye, 1.0));
    return -way * excess * f32(is_eye) * (1.0 - smoothstep(2.0, 4.0, abs(foot.y + offset.y - nearest.y)));
}

@if(PLANT)
fn grown(vertex: Vertex) -> vec3f {
    let foot = vec3f(vertex.row_x.w, vertex.row_y.w, vertex.row_z.w);
    let size = saturate((1.0 - distance(foot, lens.eye) / vertex.habit.z) * 5.0);
    // Gusts run across the land, and each plant nods at its own pace in them.
    let gust = sin(lens.time * 1.1 - dot(foot.xz, unit(vec3f(lens.wind, 0.0)).xy) * 0.16) * 0.35 + 0.55;
    let nod = sin(lens.time * vertex.habit.y + (foot.x + foot.z) * 2.7 + vertex.position.x * 1.5) * 0.45;
    var bend = lens.wind * vertex.habit.x * vertex.position.y * max(vertex.position.y, 0.0) * gust * (1.0 + nod);
    let offset = vec4f(vertex.position, 0.0) * mat3x4f(vertex.row_x, vertex.row_y, vertex.row_z);
    bend += yielding(foot, offset) * f32(vertex.habit.x > 0.0) / length(vertex.row_x.xyz);
    return (vertex.position + vec3f(bend.x, 0.0, bend.y) * own_axes(vertex)) * size;
}

@if(POSED)
fn place(vertex: Vertex) -> Placed {
    return posed[vertex.first_joint + vertex.index];
}

@if(!POSED)
fn place(vertex: Vertex) -> Placed {
    var local = Placed(vertex.position, 1.0, vec3f(), vec4f());
    @if(SHADED) { local.normal = vertex.normal; }
    @if(FULL && SHADED) { local.tangent = vertex.tangent; }

    @if(TERRAIN) {
        let away = length(vec3f(vertex.position.xz - vertex.eye.xz, vertex.eye.y));
        let share = saturate((away - vertex.slide.x) / (vertex.slide.y - vertex.slide.x));
        // A coarser neighbour has the very same bits there, so no crack opens.
        local.position = select(mix(vertex.position, vertex.coarse, share), vertex.coarse, share >= 1.0);
    }
    @if(PLANT) { local.position = grown(vertex); }

    var rows: mat3x4f;
    @if(SKINNED) { rows = blend(vertex.joints + vertex.first_joint, vertex.weights); }
    @if(!SKINNED && !POSED) { rows = mat3x4f(vertex.row_x, vertex.row_y, vertex.row_z); }

    @if(SKINNED && EXTRA)
    for (var i = 0u; i < extra.influence_sets; i++) {
        let at = (i * extra.vertex_count + vertex.index) * 2u;
        rows += blend(vec4u(extra.data[at]) + vertex.first_joint, extra.data[at + 1u]);
    }

    @if(EXTRA)
    for (var i = 0u; i < extra.morph_targets; i++) {
        let weight = morph_weights[vertex.first_weight + i];
        if weight != 0.0 {
            let start = extra.influence_sets * extra.vertex_count * 2u;
            let at = start + (i * extra.vertex_count + vertex.index) * extra.morph_streams;
            local.position += extra.data[at].xyz * weight;
            if extra.morph_streams > 1u {
                local.normal += extra.data[at + 1u].xyz * weight;
            }
            if extra.morph_streams > 2u {
                local.tangent += extra.data[at + 2u] * weight;
            }
        }
    }

    // The cofactors keep normals right under uneven scale; a mirror's sign is undone.
    let cofactors = mat3x3f(
        cross(rows[1].xyz, rows[2].xyz),
        cross(rows[2].xyz, rows[0].xyz),
        cross(rows[0].xyz, rows[1].xyz),
    );
    let handedness = select(1.0, -1.0, dot(rows[0].xyz, cofactors[0]) < 0.0);
    return Placed(
        vec4f(local.position, 1.0) * rows,
        length(rows[0].xyz),
        unit(local.normal * cofactors) * handedness,
        vec4f(unit(vec4f(local.tangent.xyz, 0.0) * rows), local.tangent.w * handedness),
    );
}

// The way that an outline lies from a vertex. It is as far on every side, however the mesh is scaled.
@if(HULL)
fn outward(vertex: Vertex, placed: Placed) -> vec3f {
    var way = placed.normal;
    @if(!SKINNED && !POSED) {
        way = own_axes(vertex) * vertex.normal;
    }
    return way;
}

@if(!SKINNED && !POSED)
fn own_axes(vertex: Vertex) -> mat3x3f {
    let axes = transpose(mat3x3f(vertex.row_x.xyz, vertex.row_y.xyz, vertex.row_z.xyz));
    return mat3x3f(unit(axes[0]), unit(axes[1]), unit(axes[2]));
}

// The axes and the origin that world-mapped pictures keep to. For what can move, those are its own.
fn mapping_frame(vertex: Vertex) -> mat4x3f {
    var frame = mat4x3f(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), vec3f());
    @if(WORLD && !SKINNED && !POSED) {
        if vertex.is_carried != 0u {
            let axes = own_axes(vertex);
            frame = mat4x3f(axes[0], axes[1], axes[2], vec3f(vertex.row_x.w, vertex.row_y.w, vertex.row_z.w));
        }
    }
    return frame;
}

// Where a terrain's vertex has come to lie in its own space, seen from above.
@if(TERRAIN)
fn spot_of(vertex: Vertex, placed: Placed) -> vec2f {
    return ((placed.position - vec3f(vertex.row_x.w, vertex.row_y.w, vertex.row_z.w)) * own_axes(vertex)).xz;
}
