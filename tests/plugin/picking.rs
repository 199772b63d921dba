//! Real pointer input, through Bevy's picking.

use bevy::{
    camera::{CameraProjection, NormalizedRenderTarget, RenderTarget, RenderTargetInfo},
    picking::{
        InteractionPlugin, PickingPlugin,
        pointer::{Location, PointerAction, PointerId, PointerInput},
    },
    window::{PrimaryWindow, WindowRef},
};

use crate::support::*;

struct Desk {
    game: Game,
    camera: Entity,
    target: NormalizedRenderTarget,
    pointer: Vec2,
}

impl Desk {
    fn new(eye: Vec3) -> Self {
        let mut game = Game::with(60.0, |app| {
            _ = app.add_plugins((PickingPlugin, InteractionPlugin, ClothPickingPlugin))
        });
        let window = game.spawn((Window::default(), PrimaryWindow));
        let mut camera = Camera::default();
        camera.computed.target_info = Some(RenderTargetInfo {
            physical_size: UVec2::splat(700),
            scale_factor: 1.0,
        });
        camera.computed.clip_from_view = PerspectiveProjection::default().get_clip_from_view();
        let camera = game.spawn((
            camera,
            Transform::from_translation(eye).looking_at(Vec3::ZERO, Vec3::Y),
        ));
        game.spawn(PointerId::Mouse);
        game.insert_resource(AttachTool {
            enabled: true,
            first: None,
        });
        Self {
            game,
            camera,
            target: RenderTarget::Window(WindowRef::Primary)
                .normalize(Some(window))
                .unwrap(),
            pointer: Vec2::ZERO,
        }
    }

    fn send(&mut self, action: PointerAction) {
        let location = Location {
            target: self.target.clone(),
            position: self.pointer,
        };
        self.game
            .world_mut()
            .write_message(PointerInput::new(PointerId::Mouse, location, action));
        self.game.run(0.05);
    }

    fn point_at(&mut self, vertex: ClothVertex) {
        let camera = self.game.world().entity(self.camera);
        let point = self.game.drawn(vertex.entity)[vertex.index as usize];
        let to = camera
            .get::<Camera>()
            .unwrap()
            .world_to_viewport(camera.get().unwrap(), point)
            .unwrap();
        let delta = to - std::mem::replace(&mut self.pointer, to);
        self.send(PointerAction::Move { delta });
    }

    fn drag(&mut self, from: ClothVertex, to: ClothVertex) {
        self.point_at(from);
        self.send(PointerAction::Press(PointerButton::Primary));
        self.point_at(to);
        self.send(PointerAction::Release(PointerButton::Primary));
    }
}

#[test]
fn two_clicks_on_deformed_cloth_from_either_side_make_a_pair() {
    for side in [3.0, -3.0] {
        let mut desk = Desk::new(Vec3::Z * side);
        let sheet = desk.game.spawn_cloth(level(21), Pins::vertices(0..21));
        desk.game.run(4.0);
        desk.game.simulation().running = false;
        let [a, b] = [110, 390].map(|index| ClothVertex::new(sheet, index));
        desk.drag(b, a);
        assert_eq!(desk.game.world().resource::<AttachTool>().first, None);
        [a, b]
            .into_iter()
            .for_each(|vertex| desk.drag(vertex, vertex));
        assert_eq!(Vec::from_iter(desk.game.pairs().iter()), [[a, b]]);
        [b, a]
            .into_iter()
            .for_each(|vertex| desk.drag(vertex, vertex));
        assert_eq!(desk.game.pairs().iter().len(), 0);
    }
}
