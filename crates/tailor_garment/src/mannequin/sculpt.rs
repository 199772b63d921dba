//! The reference figure as an approximate signed distance field.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::{
    curve,
    skeleton::{ARM_AXIS, ARM_ROOT},
};

/// The height of the reference figure.
pub(super) const HEIGHT: f32 = 1.72;

/// The head and the feet have no part in the surface this far away, and are not worked out there.
const FAR: f32 = 0.12;

/// A cross-section: its height, middle in x, half width, back and front.
type Section = [f32; 5];

const TORSO: &[Section] = &[
    [0.795, 0.0, 0.040, -0.035, 0.030],
    [0.840, 0.0, 0.115, -0.075, 0.062],
    [0.900, 0.0, 0.150, -0.090, 0.080],
    [0.970, 0.0, 0.150, -0.088, 0.089],
    [1.030, 0.0, 0.137, -0.073, 0.089],
    [1.095, 0.0, 0.122, -0.068, 0.087],
    [1.160, 0.0, 0.128, -0.075, 0.093],
    [1.240, 0.0, 0.139, -0.094, 0.097],
    [1.320, 0.0, 0.146, -0.105, 0.083],
    [1.380, 0.0, 0.140, -0.099, 0.052],
    [1.425, 0.0, 0.095, -0.083, 0.020],
    [1.460, 0.0, 0.040, -0.060, 0.000],
];

const HEAD: &[Section] = &[
    [1.494, 0.0, 0.018, 0.042, 0.076],
    [1.512, 0.0, 0.039, 0.005, 0.089],
    [1.540, 0.0, 0.056, -0.035, 0.094],
    [1.580, 0.0, 0.068, -0.066, 0.097],
    [1.625, 0.0, 0.071, -0.080, 0.091],
    [1.660, 0.0, 0.055, -0.065, 0.072],
];

const LEG: &[Section] = &[
    [0.030, 0.125, 0.026, -0.054, 0.014],
    [0.075, 0.125, 0.029, -0.053, 0.018],
    [0.130, 0.123, 0.027, -0.050, 0.010],
    [0.240, 0.119, 0.041, -0.065, 0.020],
    [0.345, 0.116, 0.054, -0.080, 0.033],
    [0.430, 0.110, 0.048, -0.058, 0.042],
    [0.490, 0.107, 0.049, -0.044, 0.057],
    [0.580, 0.105, 0.059, -0.049, 0.068],
    [0.700, 0.102, 0.075, -0.070, 0.083],
    [0.800, 0.097, 0.079, -0.080, 0.084],
    [0.890, 0.088, 0.076, -0.072, 0.072],
    [0.960, 0.076, 0.066, -0.055, 0.058],
    [1.040, 0.055, 0.050, -0.040, 0.040],
];

/// Heights are distances along the arm, and x is towards the back of the hand.
const ARM: &[Section] = &[
    [0.000, 0.000, 0.040, -0.042, 0.042],
    [0.060, 0.002, 0.046, -0.048, 0.046],
    [0.170, 0.000, 0.039, -0.045, 0.042],
    [0.275, 0.000, 0.032, -0.037, 0.030],
    [0.345, 0.000, 0.035, -0.037, 0.037],
    [0.440, 0.000, 0.025, -0.028, 0.029],
    [0.510, 0.000, 0.018, -0.023, 0.024],
    [0.555, 0.000, 0.019, -0.033, 0.034],
    [0.605, 0.000, 0.017, -0.038, 0.040],
    [0.650, -0.007, 0.015, -0.033, 0.036],
    [0.690, -0.018, 0.013, -0.016, 0.028],
];

/// The distances to the trunk, to the nearer arm and to the nearer leg.
pub(super) fn parts(point: Vec3) -> [f32; 3] {
    let point = point.with_x(point.x.abs());
    [trunk(point), arm(point), leg(point)]
}

/// Negative inside the figure.
pub(super) fn distance(point: Vec3) -> f32 {
    let [trunk, arm, leg] = parts(point);
    blend(blend(trunk, leg, 0.026), arm, 0.026)
}

fn trunk(p: Vec3) -> f32 {
    // A rounded fold at the middle bridges the two sides, as on a dress form.
    let bridged = p.with_x(p.x.hypot(0.03));
    let bust = ellipsoid(
        bridged - vec3(0.066, 1.258, 0.058),
        vec3(0.062, 0.066, 0.06),
    );
    let seat = ellipsoid(
        bridged - vec3(0.055, 0.895, -0.034),
        vec3(0.088, 0.105, 0.078),
    );
    let slope = cone(
        p,
        [vec3(0.02, 1.425, -0.04), vec3(0.15, 1.378, -0.027)],
        [0.036, 0.034],
    );
    let neck = cone(
        p,
        [vec3(0.0, 1.43, -0.03), vec3(0.0, 1.56, -0.004)],
        [0.049, 0.044],
    );
    let torso = blend(blend(loft(TORSO, p), bust, 0.045), seat, 0.035);
    let body = blend(blend(torso, slope, 0.025), neck, 0.025);
    if p.y < HEAD[0][0] - FAR {
        return body;
    }
    let skull = ellipsoid(p - vec3(0.0, 1.636, 0.0), vec3(0.074, 0.084, 0.093));
    blend(body, blend(loft(HEAD, p), skull, 0.008), 0.014)
}

fn arm(point: Vec3) -> f32 {
    let offset = point - ARM_ROOT;
    let p = vec3(
        offset.dot(Vec3::Z.cross(ARM_AXIS)),
        offset.dot(ARM_AXIS),
        offset.z,
    );
    let thumb = cone(
        p,
        [vec3(-0.004, 0.545, 0.016), vec3(-0.018, 0.605, 0.048)],
        [0.019, 0.015],
    );
    blend(blend(loft(ARM, p), p.length() - 0.04, 0.01), thumb, 0.014)
}

fn leg(p: Vec3) -> f32 {
    if p.y > 0.1 + FAR {
        return loft(LEG, p);
    }
    let heel = vec3(0.125, 0.026, -0.032);
    let inner = cone(p, [heel, vec3(0.120, 0.012, 0.155)], [0.033, 0.019]);
    let outer = cone(p, [heel, vec3(0.153, 0.010, 0.122)], [0.030, 0.018]);
    let instep = cone(
        p,
        [vec3(0.125, 0.066, -0.008), vec3(0.134, 0.012, 0.13)],
        [0.027, 0.019],
    );
    let foot = blend(blend(inner, outer, 0.012), instep, 0.016);
    -blend(-blend(loft(LEG, p), foot, 0.014), p.y, 0.008)
}

/// A union with a fillet about `width` wide.
fn blend(a: f32, b: f32, width: f32) -> f32 {
    let overlap = (1.0 - (a - b).abs() / (1.5 * width)).max(0.0);
    a.min(b) - overlap.powi(3) * width / 4.0
}

/// A stack of ellipses, with rounded ends.
fn loft(sections: &[Section], point: Vec3) -> f32 {
    let [_, x, half_width, back, front] = curve::sample(sections, point.y);
    let radii = vec2(half_width, 0.5 * (front - back));
    let offset = point.xz() - vec2(x, 0.5 * (front + back));
    let side = ellipse(offset, radii);
    let end = (sections[0][0] - point.y).max(point.y - sections[sections.len() - 1][0]);
    -blend(-side, -end, 0.012)
}

fn ellipse(offset: Vec2, radii: Vec2) -> f32 {
    ellipsoid(offset.extend(0.0), radii.extend(1.0))
}

/// First-order distance: the level over the length of its gradient.
fn ellipsoid(offset: Vec3, radii: Vec3) -> f32 {
    let (direction, level) = (offset / radii).normalize_and_length();
    (level - 1.0) / (direction / radii).length()
}

/// A tapered capsule.
fn cone(point: Vec3, [start, end]: [Vec3; 2], radii: [f32; 2]) -> f32 {
    let t = ((point - start).dot(end - start) / start.distance_squared(end)).clamp(0.0, 1.0);
    point.distance(start.lerp(end, t)) - radii[0] - (radii[1] - radii[0]) * t
}
