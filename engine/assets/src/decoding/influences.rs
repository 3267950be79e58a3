use crate::Influences;

/// Stores the joints that move one of `count` vertices, each with a positive weight: heaviest first,
/// rescaled to sum to 1, and in as few sets as hold them.
pub(crate) fn set_influences(
    sets: &mut Vec<Vec<Influences>>,
    vertex: usize,
    count: usize,
    pulls: &mut [(u16, f32)],
) {
    pulls.sort_by(|a, b| b.1.total_cmp(&a.1));
    let total: f64 = pulls.iter().map(|pull| f64::from(pull.1)).sum();
    for (place, &(joint, weight)) in pulls.iter().enumerate() {
        if sets.len() <= place / 4 {
            sets.push(vec![Influences::default(); count]);
        }
        let set = &mut sets[place / 4][vertex];
        set.joints[place % 4] = joint;
        set.weights[place % 4] = (f64::from(weight) / total) as f32;
    }
}
