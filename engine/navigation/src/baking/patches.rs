//! The parts of a grid that no step joins.

use super::samples::Grid;

/// For each sample, the number of the patch that steps lead to. It is that of the patch's first sample.
pub(super) fn number(grid: &Grid) -> Vec<usize> {
    let (mut numbers, mut waiting) = (vec![usize::MAX; grid.samples.len()], Vec::new());
    for first in 0..numbers.len() {
        if numbers[first] != usize::MAX {
            continue;
        }
        numbers[first] = first;
        waiting.push(first);
        while let Some(index) = waiting.pop() {
            for next in grid.samples[index].neighbours() {
                if numbers[next] == usize::MAX {
                    numbers[next] = first;
                    waiting.push(next);
                }
            }
        }
    }
    numbers
}
