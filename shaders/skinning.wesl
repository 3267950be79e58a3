// Places the vertices of characters. Each row of workgroups is one job.

import package::deform::{Placed, Vertex, place};

struct Job {
    first_joint: u32,
    first_weight: u32,
    first_posed: u32,
    vertex_count: u32,
}

@group(0) @binding(0) var<storage> jobs: array<Job>;
@group(0) @binding(3) var<storage, read_write> posed: array<Placed>;
// The words of `Vertex` and `Detail` in `vertex.rs`.
@group(1) @binding(0) var<storage> vertices: array<u32>;
@group(1) @binding(1) var<storage> details: array<f32>;

const VERTEX_WORDS = 14u;
const DETAIL_WORDS = 10u;

fn numbers(at: u32) -> vec4f {
    return bitcast<vec4f>(vec4u(vertices[at], vertices[at + 1u], vertices[at + 2u], vertices[at + 3u]));
}

@compute @workgroup_size(64)
fn compute(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let job = jobs[group.y];
    let index = group.x * 64u + lane;
    if index >= job.vertex_count {
        return;
    }
    let at = index * VERTEX_WORDS;
    let joints = vec2u(vertices[at + 3u], vertices[at + 4u]);
    var vertex: Vertex;
    vertex.position = numbers(at).xyz;
    vertex.joints = (joints.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu);
    vertex.weights = numbers(at + 5u);
    vertex.normal = numbers(at + 9u).xyz;
    vertex.first_joint = job.first_joint;
    @if(FULL) {
        let detail = index * DETAIL_WORDS;
        vertex.tangent = vec4f(details[detail], details[detail + 1u], details[detail + 2u], details[detail + 3u]);
    }
    @if(EXTRA) {
        vertex.first_weight = job.first_weight;
        vertex.index = index;
    }
    posed[job.first_posed + index] = place(vertex);
}
