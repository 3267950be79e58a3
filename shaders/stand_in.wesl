// A far plant is one card, with a picture of it from the nearest of some directions. This matches `outdoors/stand_in.rs`.

import package::deform::{Vertex, own_axes};
import package::lens::lens;
import package::maths::PI;

const VIEWS = vec2f(8.0, 3.0);
// From one row of views to the next, in radians.
const CLIMB = 0.6;

// A card's vertices all lie at the model's middle. Their second coordinates are its radius and half its height.
@if(STAND_IN)
fn turned(vertex: Vertex) -> Vertex {
    let middle = vec4f(vertex.position, 1.0) * mat3x4f(vertex.row_x, vertex.row_y, vertex.row_z);
    let to_viewer = normalize((lens.viewer.xyz - middle * lens.viewer.w) * own_axes(vertex) + vec3f(0.0, 0.0, 1e-5));
    let column = (round(atan2(to_viewer.x, to_viewer.z) / (2.0 * PI) * VIEWS.x) + VIEWS.x) % VIEWS.x;
    let row = clamp(round(asin(clamp(to_viewer.y, -1.0, 1.0)) / CLIMB), 0.0, VIEWS.y - 1.0);
    let half = vec2f(vertex.second_uv.x, dot(vertex.second_uv, vec2f(sin(row * CLIMB), cos(row * CLIMB))));
    let right = normalize(vec3f(to_viewer.z, 0.0, -to_viewer.x));
    let corner = (vertex.uv * 2.0 - 1.0) * half;
    var out = vertex;
    out.position += right * corner.x - cross(to_viewer, right) * corner.y;
    out.uv = (vec2f(column, row) + vertex.uv) / VIEWS;
    return out;
}
