//! From examples to exact parts. Nothing is simulated or learnt.

use geons_detect::exact::{ExactDetector, KnownPart};
use geons_error::Result;
use geons_surface::Control;

use crate::examples::{Example, Examples};
use crate::progress::each;

/// One part for each exact example that is a mesh, and one for all the exact clouds of a category.
pub fn prepare_exact(examples: &Examples, control: &Control) -> Result<ExactDetector> {
    let mut groups: Vec<Vec<&Example>> = Vec::new();
    for example in examples.objects.iter().filter(|example| example.is_exact) {
        let are_captures = |group: &&mut Vec<&Example>| {
            group[0].category == example.category && [group[0], example].iter().all(|own| own.scan.triangles.is_empty())
        };
        match groups.iter_mut().find(are_captures) {
            Some(group) => group.push(example),
            None => groups.push(vec![example]),
        }
    }
    let parts = each(control, "preparing parts", &groups, |group| {
        let scans: Vec<_> = group.iter().map(|own| (own.name.as_str(), &own.scan)).collect();
        Ok(KnownPart::new(&examples.categories[group[0].category], &scans, group[0].file_unit))
    })?;
    Ok(ExactDetector { parts: parts.into_iter().collect::<Result<_>>()? })
}
