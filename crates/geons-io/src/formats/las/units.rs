//! The units of a LAS file's coordinate system, from its well-known text or its GeoTIFF keys.

use super::header::Header;
use super::unsigned;
use crate::Unit;
use crate::error::{Error, Result};

/// The unit of x and y, and the unit of z, where the file says.
pub(super) fn of(header: &Header) -> Result<(Option<Unit>, Option<Unit>)> {
    let text = header.record("LASF_Projection", 2112).map(|text| String::from_utf8_lossy(text).to_uppercase());
    if let Some(text) = text.filter(|text| text.contains('[')) {
        let vertical = ["VERT_CS[", "VERTCS[", "VERTCRS["].iter().find_map(|keyword| text.find(keyword));
        let (horizontal, vertical) = text.split_at(vertical.unwrap_or(text.len()));
        if horizontal.contains("GEOGC") && !horizontal.contains("PROJC") {
            return Err(Error::in_degrees());
        }
        return Ok((last_unit(horizontal), last_unit(vertical)));
    }
    // Each key is four 16-bit numbers: its id, 0 if its value follows, a count, and the value.
    let keys = header.record("LASF_Projection", 34735).unwrap_or_default();
    let key = |id: usize| {
        let entry = keys.as_chunks::<8>().0.iter().skip(1).find(|entry| unsigned::<4>(*entry, 0) == Ok(id))?;
        unsigned::<2>(entry, 6).ok()
    };
    let unit = |id| match key(id)? {
        9001 => Some(Unit::Metre),
        9002 => Some(Unit::Foot),
        9003 => Some(Unit::UsSurveyFoot),
        _ => None,
    };
    let (model_type, projected_system, linear_units, vertical_units) = (1024, 3072, 3076, 4099);
    if key(model_type) == Some(2) && key(projected_system).is_none() {
        return Err(Error::in_degrees());
    }
    Ok((unit(linear_units), unit(vertical_units)))
}

/// Of `UNIT["name",metres]`. A projected system's own unit comes after those of the system that it is based on.
fn last_unit(text: &str) -> Option<Unit> {
    let mut parts = text.rsplit_once("UNIT[")?.1.split([',', ']']);
    let (name, metres) = (parts.next()?, parts.next()?.trim().parse::<f64>().ok()?);
    // Some writers give this name with a length of 1.
    if name.contains("US SURVEY") {
        return Some(Unit::UsSurveyFoot);
    }
    Unit::ALL.into_iter().find(|unit| (unit.metres() / metres - 1.0).abs() < 1e-6)
}
