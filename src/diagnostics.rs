//! Bevy diagnostics for cloth.

use bevy::{
    diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic},
    platform::time::Instant,
    prelude::*,
};

use crate::{ClothSystems, Cloths};

/// Reports what cloth costs to Bevy's diagnostics.
#[derive(Clone, Copy, Debug, Default)]
pub struct ClothDiagnosticsPlugin;

impl ClothDiagnosticsPlugin {
    /// Milliseconds from the start of [`ClothSystems::Build`] to the end of [`ClothSystems::WriteBack`].
    pub const TIME: DiagnosticPath = DiagnosticPath::const_new("cloth/time");
    /// Particles in all cloth.
    pub const PARTICLES: DiagnosticPath = DiagnosticPath::const_new("cloth/particles");
    /// Particles in cloth that is awake.
    pub const AWAKE_PARTICLES: DiagnosticPath = DiagnosticPath::const_new("cloth/awake_particles");
    /// Contacts of cloth with cloth and with colliders.
    pub const CONTACTS: DiagnosticPath = DiagnosticPath::const_new("cloth/contacts");
}

#[derive(Resource)]
struct Started(Instant);

impl Plugin for ClothDiagnosticsPlugin {
    fn build(&self, app: &mut App) {
        let start = |mut started: ResMut<Started>| started.0 = Instant::now();
        app.insert_resource(Started(Instant::now()))
            .register_diagnostic(Diagnostic::new(Self::TIME).with_suffix("ms"))
            .register_diagnostic(Diagnostic::new(Self::PARTICLES))
            .register_diagnostic(Diagnostic::new(Self::AWAKE_PARTICLES))
            .register_diagnostic(Diagnostic::new(Self::CONTACTS))
            .add_systems(
                PostUpdate,
                (
                    start
                        .in_set(ClothSystems::Build)
                        .before(crate::simulation::plan_frame),
                    measure.after(ClothSystems::WriteBack),
                ),
            );
    }
}

fn measure(started: Res<Started>, cloths: Res<Cloths>, mut diagnostics: Diagnostics) {
    let particles = |awake_only: bool| {
        let counted = cloths
            .iter()
            .filter(|(_, cloth)| !(awake_only && cloth.is_asleep()));
        counted
            .map(|(_, cloth)| cloth.particle_count())
            .sum::<usize>() as f64
    };
    diagnostics.add_measurement(&ClothDiagnosticsPlugin::TIME, || {
        started.0.elapsed().as_secs_f64() * 1e3
    });
    diagnostics.add_measurement(&ClothDiagnosticsPlugin::PARTICLES, || particles(false));
    diagnostics.add_measurement(&ClothDiagnosticsPlugin::AWAKE_PARTICLES, || particles(true));
    diagnostics.add_measurement(&ClothDiagnosticsPlugin::CONTACTS, || {
        cloths.contacts().count() as f64
    });
}
