//! The real scene as invisible meshes, for an engine to hide virtual things behind and to bounce them off.

use geons_detect::{Objects, RoomSurface};
use geons_io::{Artwork, Material, Mesh};
use geons_render::{Prop, box_mesh};
use glam::{Affine3A, DVec3};

/// One for each surface.
pub(super) fn occluders(found: &Objects) -> impl Iterator<Item = Prop> {
    let occluder = |(index, RoomSurface { outline, .. }): (usize, &RoomSurface)| {
        let corners: Vec<DVec3> = outline.iter().map(|corner| corner - found.scene.surface.origin).collect();
        invisible("occluder", index, geons_io::polygon_mesh(&corners))
    };
    found.surfaces.iter().enumerate().map(occluder)
}

/// One for each object: the cube from −½ to ½, which its node scales and moves.
pub(super) fn colliders(found: &Objects) -> impl Iterator<Item = Prop> {
    found.objects.iter().enumerate().map(|(index, object)| {
        let (corners, triangles) = box_mesh(Affine3A::IDENTITY);
        let (rotation, position) = (object.rotation.as_quat(), (object.center - found.scene.surface.origin).as_vec3());
        Prop { scale: object.size, rotation, position, ..invisible("collider", index, Mesh { corners, triangles }) }
    })
}

/// Its node is named by its `role` and `index`, and its material by its role.
fn invisible(role: &str, index: usize, mesh: Mesh) -> Prop {
    let mut material = Material::plain([255; 3]);
    material.0["pbrMetallicRoughness"]["baseColorFactor"][3] = 0.into();
    (material.0["name"], material.0["alphaMode"]) = (role.into(), "MASK".into());
    Prop::new(format!("{role}_{index}"), Artwork::default().with(mesh.into(), material), None)
}
