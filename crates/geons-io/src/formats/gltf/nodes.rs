//! Where a glTF scene draws each vertex: by its node, by each of that node's instances, or by its skin's joints at rest.

use std::rc::Rc;

use glam::{DAffine3, DMat4, DQuat, DVec3};

use super::buffers::{Buffer, Values};
use super::item;
use super::schema::{Document, Instancing, Node, Primitive, Skin};
use crate::error::{Result, bail};
use crate::limits;

/// In one file.
const MOST_INSTANCES: usize = 1 << 22;

/// How a mesh gets into the scene.
#[derive(Clone)]
pub(super) enum Placing {
    /// `scene_from_mesh`.
    Whole(DAffine3),
    /// The same for each joint. The standard has a skinned mesh ignore its own node.
    Skinned(Rc<[DAffine3]>),
}

/// Each mesh that the scene shows, and where. A file without scenes shows each mesh as it is.
pub(super) fn instances(document: &Document, buffers: &[Buffer]) -> Result<Vec<(usize, Placing)>> {
    if document.scenes.is_empty() {
        return Ok((0..document.meshes.len()).map(|mesh| (mesh, Placing::Whole(DAffine3::IDENTITY))).collect());
    }
    let roots = &item(&document.scenes, document.scene, "scene")?.nodes;
    let mut pending: Vec<_> = roots.iter().rev().map(|&root| (root, DAffine3::IDENTITY)).collect();
    let (mut shown, mut poses) = (Vec::new(), vec![None; document.nodes.len()]);
    while let Some((index, scene_from_parent)) = pending.pop() {
        let node = item(&document.nodes, index, "node")?;
        let scene_from_node = scene_from_parent * parent_from_node(node);
        if poses[index].replace(scene_from_node).is_some() {
            bail!("node {index} has two parents, or is its own ancestor");
        }
        shown.extend(node.mesh.map(|mesh| (mesh, node, scene_from_node)));
        pending.extend(node.children.iter().rev().map(|&child| (child, scene_from_node)));
    }
    let (mut instances, mut skins) = (Vec::new(), vec![None::<Placing>; document.skins.len()]);
    for (mesh, node, scene_from_node) in shown {
        item(&document.meshes, mesh, "mesh")?;
        if let Some(index) = node.skin {
            let skin = item(&document.skins, index, "skin")?;
            let placing = skins[index].take().map_or_else(|| joints(skin, &poses, document, buffers), Ok)?;
            instances.push((mesh, skins[index].insert(placing).clone()));
        } else if let Some(instancing) = &node.extensions.instancing {
            instances.extend(
                copies(instancing, document, buffers)?
                    .map(|copy| (mesh, Placing::Whole(scene_from_node * copy)))
                    .take(MOST_INSTANCES + 1),
            );
        } else {
            instances.push((mesh, Placing::Whole(scene_from_node)));
        }
        limits::check(instances.len(), MOST_INSTANCES, "copies of meshes")?;
    }
    Ok(instances)
}

fn parent_from_node(node: &Node) -> DAffine3 {
    match node.matrix {
        Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(&matrix)),
        None => composed(node.scale, node.rotation, Some(node.translation)),
    }
}

fn composed(scale: Option<[f64; 3]>, rotation: Option<[f64; 4]>, translation: Option<[f64; 3]>) -> DAffine3 {
    let rotation = rotation.map_or(DQuat::IDENTITY, |rotation| DQuat::from_array(rotation).normalize());
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation,
        translation.unwrap_or_default().into(),
    )
}

/// `poses` has `scene_from_node` for each node in the scene.
fn joints(skin: &Skin, poses: &[Option<DAffine3>], document: &Document, buffers: &[Buffer]) -> Result<Placing> {
    let binds = skin.inverse_bind_matrices.map(|accessor| Values::of(document, buffers, accessor, 16)).transpose()?;
    if binds.as_ref().is_some_and(|binds| binds.count < skin.joints.len()) {
        bail!("a skin has fewer inverse bind matrices than joints");
    }
    let joint = |(index, &node): (usize, &usize)| {
        let Some(pose) = item(poses, node, "node")? else { bail!("node {node} is a joint, but not in the scene") };
        Ok(binds
            .as_ref()
            .map_or(*pose, |binds| *pose * DAffine3::from_mat4(DMat4::from_cols_array(&binds.array(index)))))
    };
    Ok(Placing::Skinned(skin.joints.iter().enumerate().map(joint).collect::<Result<_>>()?))
}

/// Each one's `node_from_mesh`.
fn copies<'a>(
    instancing: &Instancing,
    document: &Document,
    buffers: &'a [Buffer],
) -> Result<impl Iterator<Item = DAffine3> + use<'a>> {
    let values = |name: &str, components| {
        instancing.attributes.get(name).map(|&own| Values::of(document, buffers, own, components)).transpose()
    };
    let (scales, rotations, shifts) = (values("SCALE", 3)?, values("ROTATION", 4)?, values("TRANSLATION", 3)?);
    let count = [&scales, &rotations, &shifts].into_iter().flatten().map(|own| own.count).min().unwrap_or(1);
    Ok((0..count).map(move |index| {
        let [scale, shift] = [&scales, &shifts].map(|own| own.as_ref().map(|own| own.array(index)));
        composed(scale, rotations.as_ref().map(|own| own.array(index)), shift)
    }))
}

impl Placing {
    /// `scene_from_mesh` for each of a primitive's `count` vertices, or one for all.
    pub fn of_vertices(
        &self,
        primitive: &Primitive,
        count: usize,
        document: &Document,
        buffers: &[Buffer],
    ) -> Result<Vec<DAffine3>> {
        let (attributes, joints) = match self {
            Self::Whole(scene_from_mesh) => return Ok(vec![*scene_from_mesh]),
            Self::Skinned(joints) => (&primitive.attributes, joints),
        };
        let sets = [attributes.joints_0.zip(attributes.weights_0), attributes.joints_1.zip(attributes.weights_1)];
        let mut sums = limits::tabulate(count, |_| DMat4::ZERO)?;
        for (indices, weights) in sets.into_iter().flatten() {
            let (indices, weights) =
                (Values::of(document, buffers, indices, 4)?, Values::of(document, buffers, weights, 4)?);
            for (vertex, sum) in sums.iter_mut().enumerate().take(indices.count.min(weights.count)) {
                for (joint, weight) in
                    indices.array::<4>(vertex).into_iter().zip(weights.array::<4>(vertex)).filter(|own| own.1 > 0.0)
                {
                    *sum += DMat4::from(*item(joints, joint as usize, "joint")?) * weight;
                }
            }
        }
        // The last element is the sum of the weights. A vertex that has none stays where it is.
        let normalised =
            |sum: DMat4| if sum.w_axis.w > 0.0 { DAffine3::from_mat4(sum / sum.w_axis.w) } else { DAffine3::IDENTITY };
        Ok(sums.into_iter().map(normalised).collect())
    }
}
