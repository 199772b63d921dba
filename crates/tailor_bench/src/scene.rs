//! Benchmark scenes, and the parser of their text format.
//!
//! A file starts with `clothscene 1`. Each later line is one word and its numbers, in SI units
//! with Y up: first the settings, named as the fields of [`Scene`], then for each cloth the line
//! `cloth` followed by any of these.
//!
//! | line | meaning |
//! | --- | --- |
//! | `v X Y Z`, `t A B C`, `p I` | a vertex, a triangle, a pin; indices from 0 within the cloth |
//! | `plane Y`, `sphere X Y Z R`, `capsule X Y Z X Y Z R` | a [`Collider`] |
//! | `sway X Y Z HZ` | the [`Sway`] of its pins and colliders |

use std::{f32::consts::TAU, str::FromStr};

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::Vec3;

/// Some cloths, their fabric, and how long to run them.
#[derive(Clone, Debug)]
pub struct Scene {
    pub frames: u32,
    /// Seconds per frame.
    pub dt: f32,
    /// In m/s².
    pub gravity: Vec3,
    /// In kg/m².
    pub density: f32,
    /// Bending rigidity, in N·m.
    pub bending: f32,
    /// The distance that cloth keeps from colliders and from itself, in metres.
    pub thickness: f32,
    /// Coulomb's coefficient.
    pub friction: f32,
    pub self_collision: bool,
    pub cloths: Vec<Cloth>,
}

/// One cloth. It meets its own colliders only, and no other cloth.
#[derive(Clone, Debug, Default)]
pub struct Cloth {
    /// Both the rest shape and the start.
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    pub pins: Vec<u32>,
    pub colliders: Vec<Collider>,
    pub sway: Option<Sway>,
}

/// A solid obstacle, where it is at time zero.
#[derive(Clone, Copy, Debug)]
pub enum Collider {
    /// Everything below `height`.
    Plane {
        height: f32,
    },
    Sphere {
        centre: Vec3,
        radius: f32,
    },
    Capsule {
        ends: [Vec3; 2],
        radius: f32,
    },
    /// A lumpy ball of 50,000 triangles. Only built-in scenes have one.
    Boulder {
        centre: Vec3,
        radius: f32,
    },
}

/// A to-and-fro motion that starts at rest.
#[derive(Clone, Copy, Debug)]
pub struct Sway {
    /// Half of the travel.
    pub amplitude: Vec3,
    /// In Hz.
    pub frequency: f32,
}

impl Sway {
    /// How far pins and colliders have moved by `time`.
    pub fn offset(&self, time: f32) -> Vec3 {
        self.amplitude * (1.0 - (TAU * self.frequency * time).cos())
    }
}

impl Default for Scene {
    /// Four seconds of a light cotton. A file's settings replace these.
    fn default() -> Self {
        Self {
            frames: 240,
            dt: 1.0 / 60.0,
            gravity: Vec3::new(0.0, -9.81, 0.0),
            density: 0.2,
            bending: 1e-5,
            thickness: 0.005,
            friction: 0.5,
            self_collision: false,
            cloths: Vec::new(),
        }
    }
}

impl Scene {
    /// The vertices of all cloths together.
    pub fn vertex_count(&self) -> usize {
        self.cloths.iter().map(|cloth| cloth.vertices.len()).sum()
    }

    /// Reads the `clothscene 1` format. Errors name the line.
    pub fn parse(text: &str) -> Result<Self> {
        let lines: Vec<Line> = (1..)
            .zip(text.lines())
            .filter_map(|(number, text)| Line::split(number, text))
            .collect();
        let (header, lines) = lines.split_first().context("the file is empty")?;
        ensure!(
            header.word == "clothscene" && header.values == ["1"],
            "line {}: expected `clothscene 1`",
            header.number
        );

        let mut scene = Self::default();
        for section in lines.chunk_by(|_, next| next.word != "cloth") {
            if section[0].word == "cloth" {
                scene.cloths.push(Cloth::parse(section)?);
            } else {
                for line in section {
                    scene.set(line).with_context(|| line.label())?;
                }
            }
        }
        ensure!(!scene.cloths.is_empty(), "the scene has no `cloth`");
        Ok(scene)
    }

    fn set(&mut self, line: &Line) -> Result<()> {
        match line.word {
            "frames" => {
                [self.frames] = line.numbers()?;
                ensure!(self.frames > 0, "must be at least 1");
            }
            "dt" => self.dt = positive(line.real()?)?,
            "gravity" => self.gravity = line.reals()?.into(),
            "density" => self.density = positive(line.real()?)?,
            "bending" => self.bending = not_negative(line.real()?)?,
            "thickness" => self.thickness = not_negative(line.real()?)?,
            "friction" => self.friction = not_negative(line.real()?)?,
            "self_collision" => {
                self.self_collision = match line.values[..] {
                    ["0"] => false,
                    ["1"] => true,
                    _ => bail!("must be 0 or 1"),
                }
            }
            _ => bail!("not a setting, and no `cloth` has started"),
        }
        Ok(())
    }
}

impl Cloth {
    /// Reads a `cloth` line and the lines under it.
    fn parse(section: &[Line]) -> Result<Self> {
        let vertex_count = section.iter().filter(|line| line.word == "v").count();
        let mut cloth = Self::default();
        for line in section {
            cloth
                .add(line, vertex_count)
                .with_context(|| line.label())?;
        }
        ensure!(
            !cloth.triangles.is_empty(),
            "{}: has no triangles",
            section[0].label()
        );
        Ok(cloth)
    }

    fn add(&mut self, line: &Line, vertex_count: usize) -> Result<()> {
        match line.word {
            "cloth" => ensure!(line.values.is_empty(), "takes no numbers"),
            "v" => self.vertices.push(line.reals()?.into()),
            "t" => {
                let [a, b, c] = line.indices(vertex_count)?;
                ensure!(a != b && b != c && c != a, "names a vertex twice");
                self.triangles.push([a, b, c]);
            }
            "p" => self.pins.extend(line.indices::<1>(vertex_count)?),
            "plane" => self.colliders.push(Collider::Plane {
                height: line.real()?,
            }),
            "sphere" => {
                let [x, y, z, radius] = line.reals()?;
                self.colliders.push(Collider::Sphere {
                    centre: Vec3::new(x, y, z),
                    radius: positive(radius)?,
                });
            }
            "capsule" => {
                let [ax, ay, az, bx, by, bz, radius] = line.reals()?;
                self.colliders.push(Collider::Capsule {
                    ends: [Vec3::new(ax, ay, az), Vec3::new(bx, by, bz)],
                    radius: positive(radius)?,
                });
            }
            "sway" => {
                let [x, y, z, frequency] = line.reals()?;
                ensure!(self.sway.is_none(), "this cloth already sways");
                self.sway = Some(Sway {
                    amplitude: Vec3::new(x, y, z),
                    frequency,
                });
            }
            _ => bail!("not a part of a cloth; settings go before the first `cloth`"),
        }
        Ok(())
    }
}

struct Line<'a> {
    number: usize,
    word: &'a str,
    values: Vec<&'a str>,
}

impl<'a> Line<'a> {
    /// `None` for a blank line.
    fn split(number: usize, text: &'a str) -> Option<Self> {
        let mut words = text.split_whitespace();
        Some(Self {
            number,
            word: words.next()?,
            values: words.collect(),
        })
    }

    fn label(&self) -> String {
        format!("line {}, `{}`", self.number, self.word)
    }

    fn numbers<T: FromStr, const N: usize>(&self) -> Result<[T; N]> {
        let numbers: Vec<T> = self
            .values
            .iter()
            .map(|value| {
                value
                    .parse()
                    .map_err(|_| anyhow!("`{value}` is not a valid number here"))
            })
            .collect::<Result<_>>()?;
        numbers
            .try_into()
            .map_err(|_| anyhow!("has {} numbers, but takes {N}", self.values.len()))
    }

    fn reals<const N: usize>(&self) -> Result<[f32; N]> {
        let reals: [f32; N] = self.numbers()?;
        ensure!(
            reals.iter().all(|real| real.is_finite()),
            "numbers must be finite"
        );
        Ok(reals)
    }

    fn real(&self) -> Result<f32> {
        self.reals().map(|[real]| real)
    }

    fn indices<const N: usize>(&self, vertex_count: usize) -> Result<[u32; N]> {
        let indices: [u32; N] = self.numbers()?;
        for index in indices {
            ensure!(
                (index as usize) < vertex_count,
                "there is no vertex {index}: the cloth has {vertex_count}"
            );
        }
        Ok(indices)
    }
}

fn positive(value: f32) -> Result<f32> {
    ensure!(value > 0.0, "{value} is not above zero");
    Ok(value)
}

fn not_negative(value: f32) -> Result<f32> {
    ensure!(value >= 0.0, "{value} is negative");
    Ok(value)
}
