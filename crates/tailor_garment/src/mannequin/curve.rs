//! Smooth curves through tables.

/// Interpolates `rows`, which are sorted by their first column, at that column's value `at`.
///
/// The curve is a monotone cubic (Fritsch and Butland 1984): it never overshoots, so equal keys
/// hold still. It is level at both ends, and constant beyond them.
pub(super) fn sample<const N: usize>(rows: &[[f32; N]], at: f32) -> [f32; N] {
    let last = rows.len() - 1;
    let next = rows.partition_point(|row| row[0] <= at).clamp(1, last);
    let (from, to) = (rows[next - 1], rows[next]);
    let span = to[0] - from[0];
    let t = ((at - from[0]) / span).clamp(0.0, 1.0);
    std::array::from_fn(|k| {
        let chord = |i: usize| (rows[i + 1][k] - rows[i][k]) / (rows[i + 1][0] - rows[i][0]);
        let slope = |i: usize| {
            if i == 0 || i == last {
                return 0.0;
            }
            let (before, after) = (chord(i - 1), chord(i));
            if before * after > 0.0 {
                2.0 * before * after / (before + after)
            } else {
                0.0
            }
        };
        hermite(
            [from[k], to[k]],
            [slope(next - 1) * span, slope(next) * span],
            t,
        )
    })
}

/// The cubic with the given values and slopes at `t` = 0 and 1.
pub(super) fn hermite([from, to]: [f32; 2], [leaving, arriving]: [f32; 2], t: f32) -> f32 {
    let rest = 1.0 - t;
    from + (to - from) * t * t * (3.0 - 2.0 * t) + t * rest * (leaving * rest - arriving * t)
}

/// Goes smoothly from 0 at `from` to 1 at `to`.
pub(super) fn ease(from: f32, to: f32, at: f32) -> f32 {
    hermite(
        [0.0, 1.0],
        [0.0; 2],
        ((at - from) / (to - from)).clamp(0.0, 1.0),
    )
}
