//! Colour images in each format.

use geons_io::{Grid, Photo};
use png::{BitDepth, ColorType};

const SIZE: Grid = Grid { width: 2, height: 1 };

fn png(color: ColorType, depth: BitDepth, samples: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    file
}

#[track_caller]
fn assert_decodes(file: &[u8], pixels: [[u8; 3]; 2]) {
    assert_eq!(Photo::decode(file), Photo::new(SIZE, pixels.into()));
}

#[test]
fn grey_becomes_colour_and_alpha_is_dropped() {
    assert_decodes(&png(ColorType::Grayscale, BitDepth::Eight, &[1, 200]), [[1; 3], [200; 3]]);
    assert_decodes(&png(ColorType::Rgba, BitDepth::Eight, &[1, 2, 3, 4, 5, 6, 7, 8]), [[1, 2, 3], [5, 6, 7]]);
}

#[test]
fn sixteen_bits_keep_the_highest_eight_in_use() {
    assert_decodes(&png(ColorType::Grayscale, BitDepth::Sixteen, &[0xAB, 0xCD, 0x01, 0x23]), [[0xAB; 3], [0x01; 3]]);
    let twelve_bits = [0x0A, 0xBC, 0xFF, 0xFF, 0x01, 0x23, 0xFF, 0xFF];
    assert_decodes(&png(ColorType::GrayscaleAlpha, BitDepth::Sixteen, &twelve_bits), [[0xAB; 3], [0x12; 3]]);
}

#[cfg(feature = "more-formats")]
#[test]
fn tiff_is_read_in_eight_and_sixteen_bits_but_not_as_floats() {
    use tiff::encoder::colortype::{Gray16, Gray32Float, RGB8};
    macro_rules! tiff {
        ($color:ty, $samples:expr) => {{
            let mut file = std::io::Cursor::new(Vec::new());
            tiff::encoder::TiffEncoder::new(&mut file).unwrap().write_image::<$color>(2, 1, &$samples).unwrap();
            file.into_inner()
        }};
    }
    assert_decodes(&tiff!(RGB8, [1, 2, 3, 4, 5, 6]), [[1, 2, 3], [4, 5, 6]]);
    assert_decodes(&tiff!(Gray16, [0xABCD, 0x0123]), [[0xAB; 3], [0x01; 3]]);
    assert!(Photo::decode(&tiff!(Gray32Float, [0.5, 1.0])).unwrap_err().to_string().contains("Save it as PNG"));
}

#[test]
fn what_is_no_whole_photo_is_refused() {
    let whole = png(ColorType::Grayscale, BitDepth::Eight, &[1, 200]);
    assert!(Photo::decode(&whole[..40]).unwrap_err().to_string().contains("cannot decode it as PNG"));
    assert!(Photo::decode(b"BM").unwrap_err().to_string().contains("neither PNG, JPEG nor TIFF"));
    assert!(
        Photo::new(SIZE, vec![[0; 3]; 3]).is_err() && Photo::new(Grid { width: 0, height: 0 }, Vec::new()).is_err()
    );
}
